"""What a seat sees and remembers. Any rule that may refuse an order asks here, and never looks at the truth."""

from collections import Counter
from collections.abc import Iterable

from pbem.engine import Seat
from pbem.games.lshtg.model.board import LETTERS, Ground, Square, xy
from pbem.games.lshtg.model.pieces import City, Glimpse, Sighting, Unit
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State


def sees(state: State, seat: Seat, square: Square) -> bool:
    side, city = state.sides[seat], state.cities.get(square)
    return square in side.posts or square in side.scried or (city is not None and city.owner == seat)


def in_sight(state: State, seat: Seat) -> list[Square]:
    side = state.sides[seat]
    return sorted({*side.posts, *side.scried, *(city.square for city in state.cities_of(seat))}, key=xy)


def witnesses(state: State, square: Square) -> list[Seat]:
    return [seat for seat in state.living if sees(state, seat, square)]


def enemies(state: State, seat: Seat, square: Square) -> list[Unit]:
    """Those that the seat can see and attack."""
    if not sees(state, seat, square):
        return []
    others = (side for other, side in enumerate(state.sides) if other != seat and square in side.posts)
    return [unit for side in others for unit in side.at(square) if not unit.hidden]


def airborne(state: State, unit: Unit) -> bool:
    """In airspace as far as battle goes, which long legs are too."""
    if unit.aloft:
        return True
    mount = state.sides[unit.owner].units[unit.carrier] if unit.carrier else unit
    return mount.section == "outside" and not mount.kneeling and profile(state.data, mount).long_legs


def looks(state: State, units: Iterable[Unit]) -> tuple[Sighting, ...]:
    """Sorted by what shows, so that the order tells nothing of numbers or stacks."""
    alike = Counter(
        (u.owner, u.kind, u.level, u.wounds, u.section, airborne(state, u), u.lucky, bool(u.unkilled), u.hidden)
        for u in units
    )
    groups = sorted(alike.items(), key=lambda group: (*group[0][:6], group[0][6] or "", *group[0][7:]))
    return tuple(Sighting(key[0], key[1], count, *key[2:]) for key, count in groups)


def glimpse(state: State, seat: Seat, square: Square) -> Glimpse:
    """The square as the seat would see it now. Those who hide inside a city close their section, and so are known."""
    scried = square in state.sides[seat].scried
    others = (side for other, side in enumerate(state.sides) if other != seat and square in side.posts)
    present = (unit for side in others for unit in side.at(square))
    forces = looks(state, (unit for unit in present if scried or not unit.hidden or unit.section != "outside"))
    city = state.cities.get(square)
    return Glimpse(square, state.round, state.grounds.get(square), city and facade(city), forces)


def facade(city: City) -> City:
    """What anyone in its square can see of a city."""
    return City(
        city.square, city.name, city.owner, city.level, city.walls, city.garrison, city.capital, city.enhancements
    )


def known_ground(state: State, seat: Seat, square: Square) -> Ground:
    if sees(state, seat, square):
        return state.ground(square)
    memory = state.sides[seat].memories.get(square)
    if memory and memory.ground:
        return memory.ground
    first = (ground for ground in state.board.features if ground.square == square)
    return next(first, None) or Ground(square, state.board.terrain(square))


def known_city(state: State, seat: Seat, square: Square) -> City | None:
    if sees(state, seat, square):
        return state.cities.get(square)
    memory = state.sides[seat].memories.get(square)
    return memory.city if memory else None


def known_rows(state: State, seat: Seat) -> tuple[str, ...]:
    """The terrain as the seat believes it to be. Only a mined mountain ever changes."""
    rows = list(state.board.rows)
    for square, ground in state.grounds.items():
        x, y = xy(square)
        if rows[y - 1][x - 1] != LETTERS[ground.terrain]:
            letter = LETTERS[known_ground(state, seat, square).terrain]
            rows[y - 1] = rows[y - 1][: x - 1] + letter + rows[y - 1][x:]
    return tuple(rows)


def hostile_cities(state: State, seat: Seat) -> list[City]:
    """All that the seat knows of, whether or not they still stand."""
    remembered = [square for square, memory in state.sides[seat].memories.items() if memory.city]
    known = (known_city(state, seat, square) for square in sorted({*remembered, *state.cities}, key=xy))
    return [city for city in known if city and city.owner != seat]
