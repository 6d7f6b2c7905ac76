"""Work out which piece or card a player meant, and judge the conditions of `if`."""

import operator
from typing import Literal

from pbem.engine import Condition, IllegalOrder, Order, Seat, listed
from pbem.games.warlords import orders
from pbem.games.warlords.figures import WARLORD
from pbem.games.warlords.orders import EVERYONE, IT, Named
from pbem.games.warlords.state import Card, Piece, State

_COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


def called(state: State, name: str, typed: str | None) -> bool:
    if typed is None or typed == name or typed in state.data.by_name or name == WARLORD:
        return typed in (None, name)
    return typed in name.title().replace("-", " ").split() or typed == name.removeprefix("The ")[0]


def matching(state: State, seat: Seat, named: Named) -> list[Piece]:
    def on_side(piece: Piece) -> bool:
        relation = "my" if piece.controller == seat else "enemy"
        return named.side in (None, relation, state.players[piece.controller].colour)

    return [
        piece
        for piece in state.pieces.values()
        if (piece.id == state.turn.it if named == IT else called(state, piece.name, named.name))
        and named.square in (None, piece.square)
        and (named.number is None or piece.id == f"{piece.name} {named.number}")
        and on_side(piece)
    ]


def find_piece(state: State, seat: Seat, named: Named, prefer: Literal["my", "enemy"]) -> Piece:
    """Of several that fit, take the one on the preferred side; of one's own, the one just summoned."""
    found = matching(state, seat, named)
    if not found:
        raise _missing(state, named)
    found = [piece for piece in found if (piece.controller == seat) == (prefer == "my")] or found
    newcomers = [piece for piece in found if piece.controller == seat and piece.arrived == state.turn.number]
    if len(found) > 1 and (not newcomers or len({piece.name for piece in found}) > 1):
        options = listed((f"{piece.id} at {piece.square}" for piece in found), "or")
        raise IllegalOrder("piece.ambiguous", f'"{named}" could be {options}. Say which.')
    return (newcomers or found)[-1]


def own_piece(state: State, seat: Seat, named: Named) -> Piece:
    piece = find_piece(state, seat, named, "my")
    if piece.controller != seat:
        raise IllegalOrder("piece.not_yours", f"{piece.id} obeys {state.setup.names[piece.controller]}, not you.")
    return piece


def _missing(state: State, named: Named) -> IllegalOrder:
    if not named.name:
        return IllegalOrder("piece.missing", f"No piece stands on {named.square}.")
    others = [f"{piece.id} at {piece.square}" for piece in state.pieces.values() if piece.name == named.name]
    aside = f" There is {listed(others)}." if others else ""
    return IllegalOrder("piece.missing", f'No piece on the board fits "{named}".{aside}')


def card_in_hand(state: State, seat: Seat, name: str) -> Card:
    hand = state.mind_of(seat).hand
    fitting = {card.name: card for card in reversed(hand) if called(state, card.name, name)}
    if len(fitting) == 1:
        return fitting.popitem()[1]
    if fitting:
        raise IllegalOrder("card.ambiguous", f'"{name}" could be {listed(sorted(fitting), "or")}. Say which.')
    held = listed(dict.fromkeys(card.name for card in hand)) or "nothing"
    raise IllegalOrder("card.not_in_hand", f"There is no {name} in your hand. You hold {held}.")


def check_names(state: State, seat: Seat, order: Order) -> None:
    """Whatever is rolled, a card must be in the hand, and a piece on the board or in the hand."""
    pieces: list[Named | None] = []
    match order:
        case orders.Summon() | orders.Discard():
            card_in_hand(state, seat, order.card)
        case orders.Cast():
            card_in_hand(state, seat, order.card)
            pieces = [order.target]
        case orders.Move():
            pieces = [order.piece, order.goal]
            if not order.toward and not order.goal.name and order.goal.square not in state.board - state.blockades:
                raise IllegalOrder("move.taken", f"No piece can ever stand on {order.goal}.")
        case orders.Attack():
            pieces = [order.target, order.attacker]
    to_come = {card.name for card in (*state.mind_of(seat).hand, *(casting.card for casting in state.stack))}
    for named in filter(None, pieces):
        if named in (IT, EVERYONE) or any(called(state, name, named.name) for name in to_come):
            continue
        if named.name and not matching(state, seat, Named(named.name, named.number)):
            raise _missing(state, named)


def holds(state: State, seat: Seat, condition: Condition) -> bool:
    match condition:
        case orders.MindPointsAre():
            return bool(_COMPARE[condition.comparison](state.mind_of(seat).points, condition.amount))
        case orders.IsAlive():
            return bool(_tested(state, seat, condition.piece)) == condition.alive
        case orders.LifeIs():
            compare = _COMPARE[condition.comparison]
            return any(compare(piece.life, condition.amount) for piece in _tested(state, seat, condition.piece))
    raise TypeError(f"no way to judge {condition!r}")


def _tested(state: State, seat: Seat, named: Named) -> list[Piece]:
    """A bare "Warlord" is one's own, since there is always another."""
    return [state.warlord_of(seat)] if named == Named("Warlord") else matching(state, seat, named)
