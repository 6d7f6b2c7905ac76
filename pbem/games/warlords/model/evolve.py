"""Apply a fact to the table. No rule is consulted, so correcting a card never changes a game's past."""

from typing import Any

from msgspec.structs import replace

from pbem.engine import Fact, Seat, Setup
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import SEATING
from pbem.games.warlords.model.state import Action, Card, Checkpoint, Mind, Player, Snapshot, State, Turn, Zone

# Nothing that came before one of these can be taken back.
_FINAL = facts.PlayerEliminated, facts.TurnBegan, facts.Corrected
_ONLY_TOLD = (
    facts.CardsPassed,
    facts.DeckShuffled,
    facts.CoinFlipped,
    facts.TurnSkipped,
    facts.AttackMade,
    facts.DamagePrevented,
    facts.ActionTakenBack,
    facts.TriggersDropped,
    facts.Corrected,
)


def initial(setup: Setup) -> State:
    players = [Player(colour, mind=seat, decks=(seat,)) for seat, colour in enumerate(SEATING[len(setup.names)])]
    return State(setup, players, [Mind(seat) for seat in setup.seats], [[] for _ in setup.seats])


def cards_in(state: State, zone: Zone) -> list[Card]:
    if zone.kind == "hand":
        return state.minds[zone.index].hand
    return state.decks[zone.index] if zone.kind == "deck" else state.players[zone.index].discard


def evolve(state: State, fact: Fact) -> None:
    chapters = _pieces, _stack, _turns, _cards, _private
    if not isinstance(fact, _ONLY_TOLD) and not any(apply(state, fact) for apply in chapters):
        raise TypeError(f"no way to apply {fact!r}")
    if isinstance(fact, _FINAL) or (isinstance(fact, facts.PhaseBegan) and fact.phase == "mind point"):
        state.checkpoints = ()
    elif state.checkpoints and isinstance(fact, facts.ActionEnded | facts.MomentClosed | facts.ActionChanged):
        # From now on an answer to it goes back only with it.
        id = fact.action.id if isinstance(fact, facts.ActionChanged) else fact.action
        state.checkpoints = tuple(checkpoint for checkpoint in state.checkpoints if id not in checkpoint.under)


def _pieces(state: State, fact: Fact) -> bool:
    match fact:
        case facts.PieceStepped():
            _change(state, fact.piece, square=fact.square, moved=fact.moved)
            _note_deed(state, fact.piece)
        case facts.SpeedSet():
            _change(state, fact.piece, speed=fact.speed, warp=fact.warp)
        case facts.AllowanceSpent():
            _change(state, fact.piece, jumps=fact.jumps, attacks=fact.attacks)
        case facts.LifeChanged():
            _change(state, fact.piece, life=fact.life, struck_by=fact.by)
        case facts.PieceEntered(entered):
            state.pieces[entered.id] = entered
            state.turn, state.serial = replace(state.turn, it=entered.id), max(state.serial, entered.age)
            if not entered.is_warlord:
                state.summoned[entered.name] = state.summoned.get(entered.name, 0) + 1
        case facts.PieceReformed():
            _change(state, fact.piece, parts=fact.parts)
        case facts.MindMoved():
            if (lost := state.pieces[fact.piece].mind) is not None:
                state.minds[lost] = Mind(None)
            _change(state, fact.piece, mind=fact.mind)
        case facts.PieceJumped():
            _change(state, fact.piece, square=fact.square)
            if fact.how in ("warped", "jumped"):
                _note_deed(state, fact.piece)
        case facts.PieceRevealed():
            _change(state, fact.piece, square=fact.square, hidden=False)
        case facts.PieceSetAside():
            state.aside[fact.piece] = state.pieces.pop(fact.piece)
        case facts.PieceReturned():
            state.pieces[fact.piece] = replace(state.aside.pop(fact.piece), square=fact.square)
        case facts.ControlChanged():
            _change(state, fact.piece, controller=fact.controller)
            if (mind := state.pieces[fact.piece].mind) is not None:
                state.minds[mind].seat = fact.controller
        case facts.PieceLeft():
            gone = state.pieces.pop(fact.piece, None) or state.aside.pop(fact.piece)
            if gone.mind is not None:
                state.minds[gone.mind] = Mind(None)
        case facts.EffectBegan():
            state.effects.append(fact.effect)
            state.serial = fact.effect.id
        case facts.EffectChanged():
            state.effects = [fact.effect if effect.id == fact.effect.id else effect for effect in state.effects]
        case facts.EffectEnded():
            state.effects = [effect for effect in state.effects if effect.id != fact.effect]
        case _:
            return False
    return True


def _stack(state: State, fact: Fact) -> bool:
    match fact:
        case facts.ActionDeclared(action):
            it = state.turn.it if fact.response else _subject(state, action) or state.turn.it
            state.stack.append(action)
            state.serial = action.id
            state.turn = replace(state.turn, it=it, responses=state.turn.responses + fact.response)
            if action.kind == "attack" and action.piece:
                _note_deed(state, action.piece)
        case facts.MomentOpened():
            state.stack.append(fact.action)
        case facts.ActionChanged():
            state.stack = [fact.action if action.id == fact.action.id else action for action in state.stack]
        case facts.ActionEnded() | facts.MomentClosed():
            state.stack = [action for action in state.stack if action.id != fact.action]
        case facts.WindowClosed():
            state.stack = [replace(a, offered=True) if a.id == fact.action else a for a in state.stack]
            for seat in state.setup.seats:
                _choose(state, seat, asked=False)
        case facts.DiceRolled() | facts.RollRestored():
            state.roll = fact.roll
        case facts.Used():
            state.uses[fact.use.key] = fact.use
        case facts.Checkpointed():
            under = tuple(action.id for action in state.under_way)
            latest = Checkpoint(_snapshot(state), tuple(map(tuple, state.decks)), under, state.serial)
            state.checkpoints = (*state.checkpoints, latest) if fact.fast else (latest,)
        case facts.TableRestored():
            _restore(state, fact.snapshot)
            state.checkpoints, state.taken_back = state.checkpoints[: fact.kept], fact.actions
        case _:
            return False
    return True


def _turns(state: State, fact: Fact) -> bool:
    match fact:
        case facts.PhaseBegan():
            state.turn = replace(state.turn, phase=fact.phase)
        case facts.Scheduled():
            state.schedule = fact.schedule
        case facts.RoundBegan():
            state.players[fact.seat].round_began = state.turn.number + 1
        case facts.TurnBegan():
            state.turn, player = Turn(fact.number, fact.seat, opens_round=fact.opens_round), state.players[fact.seat]
            player.turns, player.previous_turn, player.turn_began = player.turns + 1, player.turn_began, fact.number
            for pieces in (state.pieces, state.aside):
                pieces.update(
                    {id: replace(p, speed=0, warp=False, moved=0, jumps=0, attacks=0) for id, p in pieces.items()}
                )
            for seat in state.setup.seats:
                _choose(state, seat, waits=0)
            recent = tuple(glimpse for glimpse in player.choices.glimpses if glimpse.turn >= player.previous_turn)
            _choose(state, fact.seat, snoozing=False, glimpses=recent)
        case facts.MindPointsChanged():
            state.minds[fact.mind].points = fact.points
        case facts.MindAwoke():
            state.minds.append(Mind(fact.seat))
        case facts.DiscountGained():
            state.turn = replace(state.turn, discount=fact.amount)
        case facts.BlockadesPlaced():
            state.blockades |= frozenset(fact.squares)
        case facts.PlayerEliminated():
            state.players[fact.seat].out, state.players[fact.seat].discard = True, []
        case _:
            return False
    return True


def _cards(state: State, fact: Fact) -> bool:
    match fact:
        case facts.CardsMoved():
            for card in fact.cards:
                _take(state, fact.source, card)
                cards_in(state, fact.target).append(card)
        case facts.CardPlaced():
            cards = cards_in(state, fact.zone)
            cards.insert(0 if fact.zone.kind == "deck" else len(cards), fact.card)
            if fact.zone.kind == "deck":
                state.known_on_top[fact.zone.index] = state.known_on_top.get(fact.zone.index, 0) + 1
        case facts.CardTaken():
            _take(state, fact.zone, fact.card)
        case facts.ZoneFilled():
            cards_in(state, fact.zone)[:] = fact.cards
            if fact.zone.kind == "deck":
                state.known_on_top.pop(fact.zone.index, None)
        case facts.DeckRedrawn():
            state.decks[fact.deck] = list(fact.cards)
        case facts.DecksAssigned():
            state.players[fact.seat].decks = fact.decks
        case _:
            return False
    return True


def _take(state: State, zone: Zone, card: Card) -> None:
    cards = cards_in(state, zone)
    place = cards.index(card)
    del cards[place]
    if zone.kind == "deck" and place < state.known_on_top.get(zone.index, 0):
        state.known_on_top[zone.index] -= 1


def _private(state: State, fact: Fact) -> bool:
    match fact:
        case facts.SeatAsked():
            _choose(state, fact.seat, asked=True, waits=state.players[fact.seat].choices.waits + 1)
        case facts.AskSet():
            _choose(state, fact.seat, ask=fact.when, ask_when=fact.cues, snoozing=fact.snoozing)
        case facts.StandingOrdersSet():
            _choose(state, fact.seat, standing=fact.standing)
        case facts.PreferencesSet():
            _choose(state, fact.seat, policy=fact.policy, preferences=fact.preferences)
        case facts.CardsGlimpsed():
            _choose(state, fact.seat, glimpses=(*state.players[fact.seat].choices.glimpses, fact.glimpse))
            if (zone := fact.glimpse.zone).kind == "deck" and len(fact.glimpse.cards) == 1:
                state.known_on_top[zone.index] = state.known_on_top.get(zone.index) or 1
        case facts.LairsSet():
            _choose(state, fact.seat, lairs=fact.lairs)
        case facts.DeckChosen():
            _choose(state, fact.seat, deck=fact.name, cards=fact.cards)
        case facts.BlockadesPlanned():
            _choose(state, fact.seat, blockades=fact.squares)
        case _:
            return False
    return True


def _change(state: State, piece: str, **changes: Any) -> None:
    state.pieces[piece] = replace(state.pieces[piece], **changes)


def _subject(state: State, action: Action) -> str | None:
    """The piece that acts, or the creature of one's own that an order, and not an answer, is aimed at."""
    if action.kind in ("move", "attack"):
        return action.piece
    aimed = state.pieces.get(action.marks[0].piece or "") if action.marks and not state.stack else None
    return aimed.id if aimed and aimed.controller == action.seat and not aimed.is_warlord else None


def _note_deed(state: State, id: str) -> None:
    if (piece := state.pieces.get(id)) and not piece.is_warlord and piece.controller == state.turn.seat:
        state.turn = replace(state.turn, creature_acted=True)


def _choose(state: State, seat: Seat, **changes: Any) -> None:
    state.players[seat].choices = replace(state.players[seat].choices, **changes)


def _snapshot(state: State) -> Snapshot:
    return Snapshot(
        pieces=tuple(state.pieces.values()),
        aside=tuple(state.aside.values()),
        effects=tuple(state.effects),
        holders=tuple(mind.seat for mind in state.minds),
        points=tuple(mind.points for mind in state.minds),
        hands=tuple(tuple(mind.hand) for mind in state.minds),
        discards=tuple(tuple(player.discard) for player in state.players),
        decks=tuple(player.decks for player in state.players),
        schedule=state.schedule,
        creature_acted=state.turn.creature_acted,
        uses=tuple(use for use in state.uses.values() if use.undoable),
    )


def _restore(state: State, snapshot: Snapshot) -> None:
    state.pieces = {piece.id: piece for piece in snapshot.pieces}
    state.aside = {piece.id: piece for piece in snapshot.aside}
    state.effects, state.schedule = list(snapshot.effects), snapshot.schedule
    state.turn = replace(state.turn, creature_acted=snapshot.creature_acted)
    state.uses = {use.key: use for use in (*(u for u in state.uses.values() if not u.undoable), *snapshot.uses)}
    state.minds = list(map(Mind, snapshot.holders, snapshot.points, map(list, snapshot.hands)))
    for player, discard, decks in zip(state.players, snapshot.discards, snapshot.decks, strict=True):
        player.discard, player.decks = list(discard), decks
