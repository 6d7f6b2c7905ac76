"""Which of their own units and cities a player means. Nothing else is looked at, so no error can leak."""

import operator
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from msgspec.structs import replace

from pbem.engine import Condition, IllegalOrder, Order, Seat, listed
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import is_hero
from pbem.games.lshtg.model.orders import ANYONE, EVERYONE, HERO, Command, Pick
from pbem.games.lshtg.model.pieces import City, Unit
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import sight

_COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


def is_square(text: str) -> bool:
    return bool(re.fullmatch("[1-9][0-9]?,[1-9][0-9]?", text))


def on_map(state: State, square: Square) -> Square:
    if square not in state.board:
        corner = f"{state.board.width},{state.board.height}"
        raise IllegalOrder("square.off_map", f"{square} is off the map, which runs from 1,1 to {corner}.")
    return square


def find_city(state: State, seat: Seat, name: str) -> City | None:
    key = name.casefold()
    cities = state.cities_of(seat)
    named = next((city for city in cities if key in (city.name.casefold(), city.square)), None)
    return named or next((city for city in cities if city.capital and key == "capital"), None)


def city(state: State, seat: Seat, name: str | None, order: Order) -> City:
    cities = state.cities_of(seat)
    names = [city.name for city in cities]
    if name and any(plan.name.casefold() == name.casefold() for plan in state.sides[seat].planned):
        raise IllegalOrder("city.planned", f"{name} is not founded yet. Your letter will say when it is.")
    if name is None:
        if len(cities) > 1:
            raise IllegalOrder(
                "city.which", f"Say which city: {listed(names[:12], 'or')}.", replace(order, city=names[0])
            )
        return cities[0]
    if found := find_city(state, seat, name):
        return found
    near = _nearest(name, names) or (names[0] if len(names) == 1 else None)
    reason = f'You have no city "{name}". Yours: {listed(names[:12])}.'
    raise IllegalOrder("city.unknown", reason, replace(order, city=near) if near else None)


def place(state: State, seat: Seat, name: str | orders.Aim) -> Square:
    """A square, or where a city, an army, a stack or a unit of the seat's is."""
    assert isinstance(name, str), "aiming.resolved makes a square of any other aim"
    if is_square(name):
        return on_map(state, name)
    if found := find_city(state, seat, name):
        return found.square
    if units := bearers(state, seat, name):
        return main_body(units)
    raise IllegalOrder("place.unknown", f'"{name}" is neither a square, such as 5,3, nor anything of yours.')


def bearers(state: State, seat: Seat, place: str) -> list[Unit]:
    """The units that a place's name means. There a type is written as one word."""
    kind = next((kind for kind in state.data.unit if kind.replace(" ", "") == place), place)
    return matching(state, seat, Pick(kind))


def main_body(units: Iterable[Unit]) -> Square:
    """The square with most of them, leaving out any that are still on their way to join."""
    weights: dict[Square, tuple[int, int]] = {}
    for unit in units:
        joined, everyone = weights.get(unit.square, (0, 0))
        weights[unit.square] = joined + (not (unit.task and unit.task.kind == "join")), everyone + 1
    return max(weights, key=weights.__getitem__)


def labels(units: Collection[Unit]) -> set[str]:
    return ({unit.name for unit in units} | {unit.stack for unit in units} | {unit.army for unit in units}) - {""}


def matching(state: State, seat: Seat, pick: Pick) -> list[Unit]:
    """All that fit, whatever the pick's count."""
    side = state.sides[seat]
    # "5 Warrior from North" are members of it, and not whoever stands beside it.
    members = side.called(pick.at or "")
    others = {unit.number for unit in members if unit.name.casefold() != (pick.at or "").casefold()}
    square = place(state, seat, pick.at) if pick.at and not others else None
    if re.fullmatch(r"U\d{1,9}", pick.name):
        unit = side.units.get(int(pick.name[1:]))
        return [unit] if unit and square in (None, unit.square) else []
    if pick.name not in (EVERYONE, HERO) and pick.name not in state.data.unit:
        called = side.called(pick.name) or _family(state, seat, pick.name)
        units = [unit for unit in called if square in (None, unit.square)]
    else:
        units = side.at(square) if square else list(side.units.values())
        if pick.name == HERO:
            units = [unit for unit in units if is_hero(state.data, unit)]
        elif pick.name != EVERYONE:
            units = [unit for unit in units if unit.kind == pick.name]
    if others:
        units = [unit for unit in units if unit.number in others]
    return [unit for unit in units if not unit.task and not unit.army] if pick.idle else units


def _family(state: State, seat: Seat, word: str) -> list[Unit]:
    """ "Golems" or "goblins": the units of every type that is so called, or that is of that race."""
    plural, singular = word.casefold(), {"elves": "elf"}.get(word.casefold(), word.casefold().removesuffix("s"))
    kinds = {
        figures.name
        for figures in state.data.units
        if figures.group != "hero"
        and (
            singular == figures.name.casefold().split()[-1]
            or singular in map(str.casefold, figures.races * (plural != singular))
        )
    }
    return [unit for unit in state.sides[seat].units.values() if unit.kind in kinds] if kinds else []


def picked(state: State, seat: Seat, order: Command, field: str = "who") -> list[Unit]:
    """Of more than are asked for, those with least to do go first, then the nearest, and leaders last."""
    picks: tuple[Pick, ...] = getattr(order, field)
    goal = getattr(order, "at", None) or getattr(order, "to", None)
    goal = goal if isinstance(goal, str) and is_square(goal) else None

    def reluctance(unit: Unit) -> tuple[int, ...]:
        far = distance(unit.square, goal) if goal else 0
        return bool(unit.task), bool(unit.army), unit.moved or unit.acted, far, bool(unit.lucky)

    spared: set[int] = set()
    if exceptions := tuple(replace(pick, but=False) for pick in picks if pick.but):
        try:
            spared = {unit.number for unit in picked(state, seat, replace(order, **{field: exceptions}), field)}
        except IllegalOrder as error:
            # Its suggestion would give the order to the very units that were to be left out.
            raise IllegalOrder(error.code, error.reason) from None
    chosen: dict[int, Unit] = {}
    for index, pick in enumerate(picks):
        if pick.but:
            continue

        def reworded(*others: Pick, index: int = index) -> Order | None:
            who = (*picks[:index], *others, *picks[index + 1 :])
            return replace(order, **{field: who}) if who and not who[0].but else None

        if not (units := matching(state, seat, pick)):
            reason, better = _missing(state, seat, pick)
            # Later in a turn it may simply have died, and the rest should still go.
            if better is None:
                raise IllegalOrder("units.none", reason, reworded(), shorten=True)
            raise IllegalOrder("units.none", reason, reworded(better))
        units = [unit for unit in units if unit.number not in spared]
        if pick.count:
            units = [unit for unit in units if unit.number not in chosen]
            if len(units) < pick.count:
                fewer = reworded(*([replace(pick, count=len(units))] if units else []))
                reason = f"You have only {len(units)} {replace(pick, count=None)}."
                raise IllegalOrder("units.too_few", reason, fewer, shorten=True)
            units.sort(key=reluctance)
        chosen.update((unit.number, unit) for unit in units[: pick.count])
    if not chosen:
        raise IllegalOrder("units.none", "The exceptions leave nobody.")
    return [chosen[number] for number in sorted(chosen)]


def _missing(state: State, seat: Seat, pick: Pick) -> tuple[str, Pick | None]:
    if (pick.at or pick.idle) and (elsewhere := matching(state, seat, Pick(pick.name))):
        squares = list(dict.fromkeys(unit.square for unit in elsewhere))
        reason = f"You have no {replace(pick, count=None)}. You have some at {listed(squares[:6])}."
        return reason, Pick(pick.name, at=squares[0]) if state.imagined else None
    if pick.name in state.data.unit or pick.name in (EVERYONE, HERO):
        return f"You have no {'units' if pick.name == EVERYONE else pick.name}.", None
    units = state.sides[seat].units.values()
    near = _nearest(pick.name, labels(units) | {unit.kind for unit in units}) if state.imagined else None
    return f'You have no unit, stack or army called "{pick.name}".', replace(pick, name=near) if near else None


def _nearest(typed: str, names: Iterable[str]) -> str | None:
    known = {word.casefold(): name for name in sorted(names) for word in (name, name.split()[0])}
    near = get_close_matches(typed.casefold(), known, 1, 0.7)
    return known[near[0]] if near else None


def claim(state: State, seat: Seat, name: str, reusing: str = "") -> str:
    """Check a new name. One that is only in use as the field `reusing` may be given again, spelt as before."""
    key = name.casefold()
    if re.fullmatch(r"[us]\d+", key) or is_square(name):
        raise IllegalOrder("name.reserved", f'"{name}" has the form of a number that the game gives out.')
    if key in (EVERYONE, HERO, ANYONE) or name in state.data.unit:
        raise IllegalOrder("name.reserved", f'"{name}" already means something in orders.')
    if any(city.name.casefold() == key for city in state.cities_of(seat)):
        raise IllegalOrder("name.taken", f'One of your cities is already called "{name}".')
    if any(plan.name.casefold() == key for plan in state.sides[seat].planned):
        raise IllegalOrder("name.taken", f'A city that you plan is already called "{name}".')
    if not (holders := state.sides[seat].called(name)):
        awaited = (army for city in state.cities_of(seat) for army in city.works.armies)
        return next((army for army in awaited if army.casefold() == key), name)
    if reusing and (spelt := str(getattr(holders[0], reusing))).casefold() == key:
        return spelt
    raise IllegalOrder("name.taken", f'You already have a unit, stack or army called "{name}".')


def holds(state: State, seat: Seat, condition: Condition) -> bool:
    match condition:
        case orders.EnemiesAt(square, compare, number):
            count = len(sight.enemies(state, seat, square))
            return sight.sees(state, seat, square) and bool(_COMPARE[compare](count, number))
        case orders.CoinIs(compare, number):
            return bool(_COMPARE[compare](state.sides[seat].coin, number))
        case orders.Strength(pick, compare, number):
            try:
                return bool(_COMPARE[compare](len(matching(state, seat, pick)), number))
            except IllegalOrder:
                return False
    raise TypeError(f"no way to judge {condition!r}")


def check_names(state: State, seat: Seat, order: Order, earlier: list[Order]) -> None:
    """For an order that the check could not reach: its squares are on the map, and its names are or will be in use."""
    coined = {str(getattr(other, field, "")).casefold() for other in earlier for field in ("name", "at")}
    coined |= {str(other.to).casefold() for other in earlier if isinstance(other, orders.Rally)}
    for value in (getattr(order, field, None) for field in ("at", "to", "via", "squares")):
        for square in value if isinstance(value, tuple) else (value,):
            if isinstance(square, str) and is_square(square):
                on_map(state, square)
    if isinstance(order, Command):
        for index, pick in enumerate(order.who):
            known = (
                pick.name in state.data.unit
                or pick.name.casefold() in {ANYONE, *coined}
                or re.fullmatch(r"[US]\d+", pick.name)
            )
            if not known and not matching(state, seat, Pick(pick.name)):
                reason, better = _missing(state, seat, Pick(pick.name))
                who = (*order.who[:index], replace(pick, name=better.name), *order.who[index + 1 :]) if better else None
                raise IllegalOrder("units.none", reason, replace(order, who=who) if who else None)
    name = getattr(order, "city", None) or EVERYONE
    if name.casefold() not in {EVERYONE, *coined} and not bearers(state, seat, name):
        city(state, seat, name, order)
