"""Apply a fact to the table. No rule is consulted, so correcting a card never changes a game's past."""

from typing import Any

from msgspec.structs import replace

from pbem.engine import Fact, Seat, Setup
from pbem.games.warlords import facts
from pbem.games.warlords.board import SEATING
from pbem.games.warlords.state import Mind, Player, Rolled, State, Turn


def initial(setup: Setup) -> State:
    players = [Player(colour, mind=seat, deck=seat) for seat, colour in enumerate(SEATING[len(setup.names)])]
    return State(setup, players, [Mind(seat) for seat in setup.seats], [[] for _ in setup.seats])


def evolve(state: State, fact: Fact) -> None:
    match fact:
        case facts.PieceStepped():
            _change(state, fact.piece, square=fact.square, moved=fact.moved)
            state.turn = replace(state.turn, it=fact.piece)
        case facts.PhaseBegan():
            state.turn = replace(state.turn, phase=fact.phase)
        case facts.DiceRolled():
            state.roll = Rolled(fact.total, fact.face)
        case facts.SpeedSet():
            _change(state, fact.piece, speed=fact.speed, warp=fact.warp)
        case facts.TurnBegan():
            state.turn = Turn(fact.number, fact.seat)
            state.players[fact.seat].turns += 1
            for piece in state.pieces:
                _change(state, piece, speed=0, moved=0, warp=False, attacks=0)
            for seat in state.setup.seats:
                _choose(state, seat, waits=0)
        case facts.MindPointsChanged():
            state.minds[fact.mind].points = fact.points
        case facts.DiscountGained():
            state.turn = replace(state.turn, discount=fact.amount)
        case facts.CardsDrawn():
            state.minds[fact.mind].hand += state.decks[fact.deck][: fact.count]
            del state.decks[fact.deck][: fact.count]
        case facts.CardShed():
            state.minds[fact.mind].hand.remove(fact.card)
        case facts.CardDiscarded():
            state.players[fact.seat].discard.append(fact.card)
        case facts.CardCast(mind, casting):
            state.minds[mind].hand.remove(casting.card)
            state.stack.append(casting)
            state.serial = casting.id
            state.turn = replace(state.turn, casters=(*state.turn.casters, casting.seat))
        case facts.SeatAsked():
            _choose(state, fact.seat, asked=True, waits=state.players[fact.seat].choices.waits + 1)
        case facts.WindowClosed():
            state.stack = [replace(c, offered=True) if c.id == fact.casting else c for c in state.stack]
            for seat in state.setup.seats:
                _choose(state, seat, asked=False)
        case facts.CastingEnded():
            state.stack = [casting for casting in state.stack if casting.id != fact.casting]
        case facts.PieceEntered(entered):
            state.pieces[entered.id] = entered
            state.turn = replace(state.turn, it=entered.id)
            if not entered.is_warlord:
                state.summoned[entered.name] = state.summoned.get(entered.name, 0) + 1
        case facts.PieceJumped():
            _change(state, fact.piece, square=fact.square, warp=state.pieces[fact.piece].warp and fact.how != "warp")
        case facts.AttackMade():
            _change(state, fact.piece, attacks=fact.attacks)
            state.turn = state.turn if fact.counter else replace(state.turn, it=fact.piece)
        case facts.LifeChanged():
            _change(state, fact.piece, life=fact.life)
        case facts.ControlChanged():
            _change(state, fact.piece, controller=fact.controller)
        case facts.PieceLeft():
            del state.pieces[fact.piece]
        case facts.EffectBegan():
            state.effects.append(fact.effect)
            state.serial = fact.effect.id
        case facts.EffectEnded():
            state.effects = [effect for effect in state.effects if effect.id != fact.effect]
        case facts.AskSet():
            _choose(state, fact.seat, ask=fact.when)
        case facts.DeckChosen():
            _choose(state, fact.seat, deck=fact.name, cards=fact.cards)
        case facts.DeckStacked():
            state.decks[fact.deck] = list(fact.cards)
        case facts.BlockadesPlanned():
            _choose(state, fact.seat, blockades=fact.squares)
        case facts.BlockadesPlaced():
            state.blockades |= frozenset(fact.squares)
        case facts.PlayerEliminated():
            player = state.players[fact.seat]
            player.out, player.discard = True, []
            state.minds[player.mind], state.decks[player.deck] = Mind(fact.seat), []
        case facts.CardsSeen() | facts.DeckShuffled() | facts.DamagePrevented():
            pass
        case _:
            raise TypeError(f"no way to apply {fact!r}")


def _change(state: State, piece: str, **changes: Any) -> None:
    state.pieces[piece] = replace(state.pieces[piece], **changes)


def _choose(state: State, seat: Seat, **changes: Any) -> None:
    state.players[seat].choices = replace(state.players[seat].choices, **changes)
