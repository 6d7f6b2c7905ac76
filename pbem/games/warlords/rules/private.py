"""Orders that only change a player's private settings."""

from typing import TypeVar

from pbem.engine import Consequences, Fact, IllegalOrder, Order, Seat, secret
from pbem.games.warlords.model import facts, orders
from pbem.games.warlords.model.state import State

T = TypeVar("T")

MOST_STANDING = 30
_NEVER_WAITS = ("enters", "rolls", "starts", "ends")


def set_privately(state: State, seat: Seat, order: Order) -> Consequences:
    return [secret(_change(state, seat, order), seat)]


def _change(state: State, seat: Seat, order: Order) -> Fact:
    now = state.players[seat].choices
    match order:
        case orders.SetAsk():
            return facts.AskSet(seat, order.when, (), False)
        case orders.Snooze():
            return facts.AskSet(seat, now.ask, now.ask_when, True)
        case orders.AskWhen(cue):
            if cue.does in _NEVER_WAITS or (cue.does == "moves" and state.pace != "full"):
                raise IllegalOrder("ask.never_waits", "This game never waits for that. A standing order can answer it.")
            return facts.AskSet(seat, now.ask, _added(now.ask_when, cue), False)
        case orders.Standing():
            return facts.StandingOrdersSet(seat, _added(now.standing, order))
        case orders.Cancel(number):
            if number is not None and not 1 <= number <= len(now.standing):
                raise IllegalOrder("standing.missing", f"You have no standing order {number}.")
            return facts.StandingOrdersSet(seat, now.standing[: number - 1] + now.standing[number:] if number else ())
        case orders.SetPolicy():
            return facts.PreferencesSet(seat, order.policy, now.preferences)
        case orders.Prefer():
            others = tuple(other for other in now.preferences if other.topic != order.topic)
            return facts.PreferencesSet(seat, now.policy, (*others, order) if order.targets or order.words else others)
    raise TypeError(f"no way to carry out {order!r}")


def _added(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    if item not in items and len(items) >= MOST_STANDING:
        raise IllegalOrder("standing.too_many", f"You may keep {MOST_STANDING} of those at most.")
    return items if item in items else (*items, item)
