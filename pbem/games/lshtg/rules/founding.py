"""Cities that are founded by themselves, once there is the coin for them and a unit on the square."""

from collections.abc import Iterable

from pbem.engine import IllegalOrder, Seat, listed
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.pieces import PlannedCity
from pbem.games.lshtg.rules import cities, naming, production, sight
from pbem.games.lshtg.rules.draft import Draft


def order_of(plan: PlannedCity, *, waits: bool = False) -> orders.Found:
    return orders.Found(plan.name, plan.square, plan.level, plan.walls, waits)


def _set_plans(draft: Draft, seat: Seat, plans: Iterable[PlannedCity]) -> None:
    if (kept := tuple(plans)) != draft.state.sides[seat].planned:
        draft.record(facts.CitiesPlanned(seat, kept), seat)


def found(draft: Draft, seat: Seat, order: orders.Found) -> None:
    """It takes the place of any plan with the same name or square."""
    state, key = draft.state, order.name.casefold()
    others = [plan for plan in state.sides[seat].planned if plan.name.casefold() != key and plan.square != order.at]
    _set_plans(draft, seat, others)
    if not order.waits:
        return _found_now(draft, seat, order)
    square, name = naming.on_map(state, order.at), naming.claim(state, seat, order.name)
    if why := cities.unfit(sight.known_ground(state, seat, square), sight.known_city(state, seat, square)):
        raise IllegalOrder("found.barred", f"No city can be founded at {square}: {why}.")
    if len(others) >= orders.LONGEST_LIST:
        raise IllegalOrder("found.too_many", f"You can plan {orders.LONGEST_LIST} cities at most.")
    _set_plans(draft, seat, [*others, PlannedCity(name, square, order.level, order.walls)])
    return found_planned(draft, seat)


def _found_now(draft: Draft, seat: Seat, order: orders.Found) -> None:
    cities.found(draft, seat, order)
    production.open_works(draft, seat, order.at)


def cancel(draft: Draft, seat: Seat, order: orders.CancelFounding) -> None:
    plans = draft.state.sides[seat].planned
    kept = [plan for plan in plans if order.name and plan.name.casefold() != order.name.casefold()]
    if len(kept) == len(plans):
        names = listed(plan.name for plan in plans)
        reason = f'You plan no city called "{order.name}", only {names}.' if plans else "You plan no city."
        raise IllegalOrder("found.no_plan", reason)
    _set_plans(draft, seat, kept)


def found_planned(draft: Draft, seat: Seat) -> None:
    """Coin is saved for the first whose square is ready, so a cheaper one does not overtake it."""
    state, side = draft.state, draft.state.sides[seat]
    for plan in side.planned:
        if plan.square not in side.posts or cities.is_contested(state, seat, plan.square):
            continue
        if why := cities.unfit(state.ground(plan.square), state.cities.get(plan.square)):
            draft.tell(seat, "not founded", plan.square, plan.name, why)
        elif cities.founding_price(draft, seat, order_of(plan)) > side.coin:
            return
        _set_plans(draft, seat, (other for other in side.planned if other != plan))
        if not why:
            _found(draft, seat, plan)


def _found(draft: Draft, seat: Seat, plan: PlannedCity) -> None:
    try:
        _found_now(draft, seat, order_of(plan))
    except IllegalOrder as fault:
        # A captured city may have brought its name.
        draft.tell(seat, "not founded", plan.square, plan.name, fault.reason.rstrip("."))
