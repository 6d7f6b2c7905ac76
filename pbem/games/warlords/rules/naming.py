"""Work out which piece, card or spell a player meant, and judge the conditions of `if`."""

import operator
from typing import Any

from pbem.engine import Condition, IllegalOrder, Order, Seat, listed
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CASTLES
from pbem.games.warlords.model.figures import WARLORD
from pbem.games.warlords.model.orders import CASTLE, CREATURE, DECK, EVERYONE, IT, Named
from pbem.games.warlords.model.state import Card, Effect, Mark, Piece, State
from pbem.games.warlords.rules.zones import names_pile

COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


def called(state: State, name: str, typed: str | None) -> bool:
    if typed == CREATURE:
        return name != WARLORD and not state.is_spell(name)
    if typed is None or typed == name or typed in state.data.by_name or name == WARLORD:
        return typed in (None, name)
    return typed in name.title().replace("-", " ").split() or typed == name.removeprefix("The ")[0]


def on_side(state: State, seat: Seat, named: Named, whose: Seat | None) -> bool:
    if whose is None:
        return True
    return named.side in (None, "my" if whose == seat else "enemy", state.players[whose].colour)


def the_it(state: State) -> Mark:
    """In an answer, the piece that is acting or dying; otherwise the one last dealt with in this turn."""
    return Mark(piece=state.stack[-1].piece if state.stack else state.turn.it)


def fits_piece(state: State, seat: Seat, named: Named, piece: Piece) -> bool:
    if named == IT:
        return piece.id == the_it(state).piece
    return (
        any(called(state, part.name, named.name) for part in piece.parts)
        and (named.square is None or (named.square == piece.square and not piece.hidden))
        and (named.number is None or piece.id.endswith(f" {named.number}"))
        and on_side(state, seat, named, piece.controller)
    )


def fits_effect(state: State, seat: Seat, named: Named, effect: Effect) -> bool:
    bearer = state.pieces.get(effect.bearer or "")
    squares = [bearer.square] if bearer and not bearer.hidden else [mark.square for mark in effect.marks]
    return (
        any(called(state, name, named.name) for name in (effect.name, *(card.name for card in effect.cards)))
        and named.number in (None, effect.id)
        and (named.square is None or named.square in squares)
        and on_side(state, seat, named, effect.controller)
    )


def fits_mark(state: State, seat: Seat, named: Named, mark: Mark) -> bool:
    if mark.piece:
        return mark.piece in state.pieces and fits_piece(state, seat, named, state.pieces[mark.piece])
    if mark.square:
        ahead = state.stack[-1].squares[-1:] if state.stack else ()
        return named == Named(square=mark.square) or (named == IT and mark.square in ahead)
    if mark.deck is not None:
        return names_pile(state, seat, named, mark.deck)
    if effect := state.effect(mark.effect):
        return fits_effect(state, seat, named, effect)
    if action := state.action(mark.action):
        actor = state.pieces.get(action.piece or "")
        by_name = action.name and called(state, action.name, named.name) and named.number in (None, action.id)
        by_actor = actor and action.kind == "attack" and fits_piece(state, seat, named, actor)
        return named == IT or bool(by_actor) or bool(by_name and on_side(state, seat, named, action.seat))
    whose = mark.zone.seat if mark.zone else None
    return bool(
        mark.card and named.name and called(state, mark.card, named.name) and on_side(state, seat, named, whose)
    )


def side_of(state: State, mark: Mark) -> Seat | None:
    if piece := state.pieces.get(mark.piece or ""):
        return piece.controller
    if mark.deck is not None:
        return next((seat for seat in state.living if mark.deck in state.players[seat].decks), None)
    effect, action = state.effect(mark.effect), state.action(mark.action)
    return effect.controller if effect else action.seat if action else mark.zone.seat if mark.zone else None


def name_of(piece: Piece) -> Named:
    first, _, last = piece.id.rpartition(" ")
    colour: Any = first
    return Named(WARLORD, side=colour) if piece.is_warlord else Named(first, int(last))


def name_of_mark(state: State, mark: Mark) -> Named:
    """A name that is sure to mean this mark."""
    if piece := state.pieces.get(mark.piece or ""):
        return name_of(piece)
    if mark.deck is not None:
        return Named(DECK, mark.deck + 1)
    if effect := state.effect(mark.effect):
        return Named(effect.name, effect.id)
    if action := state.action(mark.action):
        actor = state.pieces.get(action.piece or "")
        twins = sum(other.name == action.name for other in state.stack) > 1
        if action.kind in ("card", "copy"):
            return Named(action.name, action.id if twins else None)
        return name_of(actor) if actor and action.kind == "attack" else IT
    seat = mark.zone.seat if mark.zone else None
    return Named(mark.card, side=None if seat is None else state.players[seat].colour, square=mark.square)


def matching(state: State, seat: Seat, named: Named) -> list[Piece]:
    return [piece for piece in state.pieces.values() if fits_piece(state, seat, named, piece)]


def pick(state: State, seat: Seat, named: Named, found: list[Mark], friendly: bool) -> Mark:
    """Of several that fit, take the one on the likelier side; of one's own pieces, the one just summoned."""
    found = [mark for mark in found if (side_of(state, mark) == seat) == friendly] or found
    pieces = [state.pieces[mark.piece] for mark in found if mark.piece]
    newcomers = [piece for piece in pieces if piece.controller == seat and piece.arrived == state.turn.number]
    if len(found) > 1 and newcomers and len({piece.name for piece in pieces}) == 1:
        return Mark(piece=newcomers[-1].id)
    # The newest action is the one being answered, and cards of one name are all alike.
    if len(found) == 1 or found[-1].action is not None or len({mark.card or mark for mark in found}) == 1:
        return found[-1]
    options = listed((_place(state, mark) for mark in found[:8]), "or")
    raise IllegalOrder("target.ambiguous", f'"{named}" could be {options}. Say which.')


def _place(state: State, mark: Mark) -> str:
    piece = state.pieces.get(mark.piece or "")
    return f"{piece.id} at {piece.square}" if piece and not piece.hidden else str(name_of_mark(state, mark))


def find_piece(state: State, seat: Seat, named: Named, *, friendly: bool = False) -> Piece:
    if not (found := matching(state, seat, named)):
        raise missing(state, named)
    piece = state.pieces[pick(state, seat, named, [Mark(piece=piece.id) for piece in found], friendly).piece or ""]
    if named == IT and not friendly and not state.stack and piece.controller == seat:
        raise IllegalOrder("target.own", f'"it" would be your own {piece.id}. Name the piece you mean.')
    if piece.hidden and not friendly:
        raise IllegalOrder("piece.hidden", f"{piece.id} is in hiding.")
    return piece


def own_piece(state: State, seat: Seat, named: Named) -> Piece:
    piece = find_piece(state, seat, named, friendly=True)
    if piece.controller != seat:
        raise IllegalOrder("piece.not_yours", f"{piece.id} obeys {state.setup.names[piece.controller]}, not you.")
    return piece


def goal_of(state: State, seat: Seat, named: Named) -> Named:
    """A castle as its square, and anything else as it is."""
    if named.name != CASTLE:
        return named
    seats = [other for other in state.living if on_side(state, seat, named, other)] if named.side else [seat]
    if len(seats) == 1:
        return Named(square=CASTLES[state.players[seats[0]].colour])
    colours = (state.players[other].colour for other in seats or state.living)
    castles = listed((f"{colour}'s on {CASTLES[colour]}" for colour in colours), "or")
    raise IllegalOrder("target.ambiguous", f"Say which castle: {castles}.")


def missing(state: State, named: Named) -> IllegalOrder:
    if not named.name:
        return IllegalOrder("piece.missing", f"No piece stands on {named.square}.")
    others = [_place(state, Mark(piece=piece.id)) for piece in state.pieces.values() if piece.name == named.name]
    aside = f" There is {listed(others)}." if others else ""
    return IllegalOrder("piece.missing", f'No piece on the board fits "{named}".{aside}')


def cards_held(state: State, seat: Seat, name: str) -> list[tuple[int, Card]]:
    """The card of this name in each of the seat's minds that has one: the copy least cast this turn."""
    held = [(mind, card) for mind in state.minds_of(seat) for card in state.minds[mind].hand]
    fitting = [(mind, card) for mind, card in held if called(state, card.name, name)]
    if not fitting:
        names = listed(dict.fromkeys(card.name for _, card in held)) or "nothing"
        raise IllegalOrder("card.not_in_hand", f"There is no {name} in your hand. You hold {names}.")
    if len(options := sorted({card.name for _, card in fitting})) > 1:
        raise IllegalOrder("card.ambiguous", f'"{name}" could be {listed(options, "or")}. Say which.')
    fitting.sort(key=lambda pair: (pair[0], pair[1].casts if pair[1].cast_on == state.turn.number else 0))
    return list({mind: (mind, card) for mind, card in reversed(fitting)}.values())[::-1]


def check_names(state: State, seat: Seat, order: Order, earlier: list[Order]) -> None:
    """Whatever is rolled, a card must be in a hand and a piece on the board, unless a card before could bring one."""
    match order:
        case orders.Move() if not order.toward and not order.goal.name:
            if order.goal.square not in state.board - state.blockades:
                raise IllegalOrder("move.taken", f"No piece can ever stand on {order.goal}.")
    if state.stack or any(
        isinstance(o, orders.Cast | orders.Activate) and type(o) is not orders.Summon for o in earlier
    ):
        return
    pieces: list[Named | None] = []
    match order:
        case orders.Cast() | orders.Discard():
            cards_held(state, seat, order.card)
        case orders.Move():
            pieces = [order.piece, goal_of(state, seat, order.goal)]
        case orders.Attack():
            pieces = [order.target, order.attacker]
    to_come = {card.name for mind in state.minds_of(seat) for card in state.minds[mind].hand}
    for named in filter(None, pieces):
        if named in (IT, EVERYONE) or any(called(state, name, named.name) for name in to_come):
            continue
        if named.name and not matching(state, seat, Named(named.name, named.number)):
            raise missing(state, named)


def holds(state: State, seat: Seat, condition: Condition) -> bool:
    match condition:
        case orders.MindPointsAre():
            return bool(COMPARE[condition.comparison](state.mind_of(seat).points, condition.amount))
        case orders.IsAlive():
            return bool(_tested(state, seat, condition.piece)) == condition.alive
        case orders.LifeIs():
            compare = COMPARE[condition.comparison]
            return any(compare(piece.life, condition.amount) for piece in _tested(state, seat, condition.piece))
    raise TypeError(f"no way to judge {condition!r}")


def _tested(state: State, seat: Seat, named: Named) -> list[Piece]:
    """A bare "Warlord" is one's own, since there is always another."""
    return [state.warlord_of(seat)] if named == Named(WARLORD) else matching(state, seat, named)
