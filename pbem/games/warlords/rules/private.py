"""Orders that only change a player's private settings."""

from typing import TypeVar

from msgspec.structs import replace

from pbem.engine import Consequences, Fact, IllegalOrder, Order, Seat, secret
from pbem.games.warlords.model import facts, orders
from pbem.games.warlords.model.state import State
from pbem.games.warlords.rules.repeating import doer_of

T = TypeVar("T")

MOST_STANDING = 30
_NEVER_WAITS = ("enters", "rolls", "starts", "ends", "every turn")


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
        case orders.Standing(orders.Cue(does="every turn")):
            new = _for_every_turn(order)
            kept = tuple(old for old in now.standing if not _is_same_job(old, new))
            return facts.StandingOrdersSet(seat, _added(kept, new))
        case orders.Standing(_, orders.Move() | orders.Attack()):
            raise IllegalOrder("standing.order", "A standing order casts a fast spell or uses an ability.")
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


def _for_every_turn(given: orders.Standing) -> orders.Standing:
    order = given.order
    if isinstance(order, orders.Cast) or given.condition:
        raise IllegalOrder(
            "standing.order", "A move, an attack or an ability can be for every turn, with no condition."
        )
    if isinstance(order, orders.Attack) and (not order.attacker or order.square or order.exit):
        plain = orders.Attack(order.target, order.attacker or orders.EVERYONE)
        reason = "An attack for every turn names its attacker, and no square."
        raise IllegalOrder("standing.order", reason, orders.Standing(orders.EVERY_TURN, plain, repeat=True))
    if orders.IT in (doer_of(order), getattr(order, "target", None), getattr(order, "goal", None)):
        raise IllegalOrder("standing.order", 'Name the piece: "it" would be another one each turn.')
    order = replace(order, toward=True) if isinstance(order, orders.Move) else order
    return orders.Standing(orders.EVERY_TURN, order, repeat=True)


def _is_same_job(old: orders.Standing, new: orders.Standing) -> bool:
    """A piece keeps one order for where it goes, and one for its ability."""
    is_alike = isinstance(old.order, orders.Activate) == isinstance(new.order, orders.Activate)
    return old.cue == new.cue and is_alike and doer_of(old.order) == doer_of(new.order)


def _added(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    if item not in items and len(items) >= MOST_STANDING:
        raise IllegalOrder("standing.too_many", f"You may keep {MOST_STANDING} of those at most.")
    return items if item in items else (*items, item)
