"""Fill in what an order leaves to the position, such as "Ben's capital" or who casts, from what the seat knows."""

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Order, Seat, listed
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, at, distance, xy
from pbem.games.lshtg.model.labels import handle, title
from pbem.games.lshtg.model.orders import ANYONE, LONGEST_LIST, Aim, CityCalled, Command, Pick
from pbem.games.lshtg.model.pieces import City
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import naming, sight


def resolved(state: State, seat: Seat, order: Order) -> Order:
    """The same order, with plain squares and units."""
    if isinstance(order, orders.Upgrade) and order.level:
        return _next_level(state, seat, order)
    if isinstance(order, orders.Standing) and any(pick.but for pick in order.who):
        raise IllegalOrder("policy.except", "A policy takes no exceptions. Give it to all, and then another to those.")
    if isinstance(order, orders.Disband):
        _spare_armies(state, seat, order)
    if isinstance(order, orders.Plan) and order.who == (Pick(ANYONE),):
        return _choosers(state, seat, order)
    if isinstance(order, orders.Cast) and order.who == (Pick(ANYONE),):
        order = _caster(state, seat, order)
    if isinstance(order, orders.KeepCasting) and order.who == (Pick(ANYONE),):
        return replace(order, who=_caster(state, seat, orders.Cast(order.who, order.spell)).who)
    if isinstance(order, orders.Move):
        aim = _abroad(state, seat, order.to) if isinstance(order.to, str) else order.to
        return _aimed(order, _square(state, seat, order, aim)) if aim else order
    if isinstance(order, orders.Attack | orders.Assault | orders.Work | orders.Cast) and order.aim:
        return _aimed(order, _square(state, seat, order, order.aim))
    return order


def _aimed(order: Command, square: Square) -> Order:
    return replace(order, to=square) if isinstance(order, orders.Move) else replace(order, at=square, aim=None)


def _next_level(state: State, seat: Seat, order: orders.Upgrade) -> Order:
    city, plain = naming.city(state, seat, order.city, order), orders.Upgrade(order.city)
    if order.level != city.level + 1:
        raise IllegalOrder("city.level", f"{city.name} is at level {city.level}, and each order adds one.", plain)
    return plain


def _spare_armies(state: State, seat: Seat, order: orders.Disband) -> None:
    """To "disband" an army may well mean only to break it up."""
    for pick in order.who:
        members = naming.matching(state, seat, pick)
        if not (pick.count or pick.but) and any(unit.army.casefold() == pick.name.casefold() for unit in members):
            sure = orders.Disband((replace(pick, count=len(members)),))
            reason = f'That would dismiss its units for good. If you mean that, write "{sure}". To break it up:'
            raise IllegalOrder("disband.army", reason, orders.Army((pick,)))


def _choosers(state: State, seat: Seat, order: orders.Plan) -> Order:
    units = state.sides[seat].units.values()
    waiting = [unit for unit in units if any(order.abilities[0] in owed.options for owed in unit.owed)]
    if not waiting:
        reason = f'Nobody has a choice of {order.abilities[0]} waiting. To plan ahead, write "plan WHO: ABILITY".'
        raise IllegalOrder("plan.nobody", reason)
    named = replace(order, who=tuple(Pick(handle(unit)) for unit in waiting[:LONGEST_LIST]))
    if len(waiting) > 1:
        raise IllegalOrder("plan.which", f"Say who: {listed(map(title, waiting[:6]), 'or')}.", named)
    later = (name for name in waiting[0].policy.plan if name not in order.abilities)
    return replace(named, abilities=(*order.abilities, *later)[:LONGEST_LIST])


def _caster(state: State, seat: Seat, order: orders.Cast) -> orders.Cast:
    units = state.sides[seat].units.values()
    able = [unit for unit in units if any(spell.name == order.spell for spell in profile(state.data, unit).spellbook)]
    if not able:
        raise IllegalOrder("cast.unknown", f"None of your units can cast {order.spell}.")
    named = replace(order, who=(Pick(handle(able[0])),))
    if len(able) > 1:
        raise IllegalOrder("cast.which", f"Say who casts it: {listed(map(title, able[:6]), 'or')}.", named)
    return named


def _abroad(state: State, seat: Seat, name: str) -> CityCalled | None:
    """On a march, a name of the seat's own comes before another's."""
    if naming.is_square(name) or naming.find_city(state, seat, name) or naming.bearers(state, seat, name):
        return None
    return CityCalled(name) if _cities(state, seat, CityCalled(name)) else None


def _square(state: State, seat: Seat, order: Command, aim: Aim) -> Square:
    match aim:
        case orders.CityCalled():
            squares = [city.square for city in _cities(state, seat, aim)]
            own = not (aim.owner or isinstance(order, orders.Assault)) and naming.find_city(state, seat, aim.name)
            squares += [own.square] if own else []
            known = [f"{city.name} ({city.square})" for city in sight.hostile_cities(state, seat)]
            lack = f'You know of no enemy city "{aim}". Those you know: {listed(known[:8])}.'
        case orders.Foes():
            squares, lack = _foes(state, seat, order, aim), f"You see no {aim}."
        case orders.Nearest():
            squares, lack = _nearest(state, seat, _start(state, seat, order, aim), aim), f"You know of no {aim.site}."
        case orders.Heading():
            squares, lack = _onward(state, _start(state, seat, order, aim), aim), f"{aim} is off the map."
    if not squares:
        raise IllegalOrder("place.unknown", lack)
    if len(squares) > 1:
        reason = f'"{aim}" could be {listed(squares[:6], "or")}. Give the square.'
        raise IllegalOrder("place.which", reason, _aimed(order, squares[0]))
    return squares[0]


def _cities(state: State, seat: Seat, aim: CityCalled) -> list[City]:
    def is_owner(city: City, typed: str) -> bool:
        name = "" if city.owner is None else state.setup.names[city.owner].casefold()
        return typed.casefold() in ("enemy", name, *name.split())

    def is_called(city: City) -> bool:
        name = aim.name.casefold()
        return name in (city.name.casefold(), "city") or (
            city.capital and city.owner in state.living and (name == "capital" or is_owner(city, name))
        )

    return [c for c in sight.hostile_cities(state, seat) if is_called(c) and is_owner(c, aim.owner or "enemy")]


def _foes(state: State, seat: Seat, order: Command, aim: orders.Foes) -> list[Square]:
    seen = {s: {unit.kind for unit in sight.enemies(state, seat, s)} for s in sight.in_sight(state, seat)}
    squares = [square for square, kinds in seen.items() if aim.kind in kinds and aim.at in (None, square)]
    if len(squares) == 1 and len(seen[squares[0]]) > 1:
        reason = f'An attack is on all at {squares[0]}, and others are there too. "target" sets whom it strikes first.'
        raise IllegalOrder("attack.mixed", reason, _aimed(order, squares[0]))
    return squares


def _start(state: State, seat: Seat, order: Command, aim: Aim) -> Square:
    first, *others = dict.fromkeys(unit.square for unit in naming.picked(state, seat, order))
    if others:
        raise IllegalOrder("place.apart", f'They are in several squares, so "{aim}" is no one place. Give the square.')
    return first


def _nearest(state: State, seat: Seat, start: Square, aim: orders.Nearest) -> list[Square]:
    for reach in range(max(state.board.width, state.board.height)):
        ring = (
            sight.known_ground(state, seat, s) for s in state.board.around(start, reach) if distance(s, start) == reach
        )
        if found := [ground.square for ground in ring if aim.site in (ground.site, ground.terrain)]:
            return found
    return []


def _onward(state: State, start: Square, aim: orders.Heading) -> list[Square]:
    (x, y), way = xy(start), aim.direction
    x += aim.steps * (("east" in way) - ("west" in way))
    y += aim.steps * (("south" in way) - ("north" in way))
    return [at(x, y)] if min(x, y) > 0 and at(x, y) in state.board else []
