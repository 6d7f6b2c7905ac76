"""The counters and markers of the map's picture. Each is drawn around the centre of a hex."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from pbem.engine import Seat
from pbem.engine import picture as art
from pbem.engine.picture import BLOW, INK, WHITE, Key, label
from pbem.engine.svg import Point, line_through, placed, tag
from pbem.games.warleader.hexes import DIRECTIONS, Direction, Hex
from pbem.games.warleader.report import unit_line
from pbem.games.warleader.rules.queries import lead
from pbem.games.warleader.state import State, Unit, Works

RADIUS, HEIGHT = 26, 45
HEXAGON = "m-26 0l13-22.5h26l13 22.5l-13 22.5h-26z"
# Round against square, which is plain at any size.
LIVERIES = art.LIVERIES[0], art.Livery(art.LIVERIES[1].colour, art.LIVERIES[1].tint, WHITE, art.LIVERIES[2].shape)
_NOSE = "M0-29l11 14h-22z"
_STATES = {"shaken": "S", "broken": "B", "fleeing": "F"}
_GOLD = "#d9a400"


def hexside(direction: Direction, radius: float = RADIUS) -> list[Point]:
    angles = (math.radians(60 * DIRECTIONS.index(direction) + turn) for turn in (-30, 30))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]


def ring(colour: str, *, solid: bool = False) -> Element:
    if solid:
        return tag("path", d=f"M0 0{HEXAGON}", fill=colour, fill_opacity=0.75, stroke=INK, stroke_opacity=0.25)
    return tag("path", d=f"M0 0{HEXAGON}", fill="none", stroke=colour, stroke_width=4)


def objective(holder: Seat | None) -> Element:
    """Its holder's token stands in it."""
    held = None if holder is None else tag("g", LIVERIES[holder].token(), transform=placed((0, 0), 0.4))
    return tag("g", ring(_GOLD), tag("circle", r=13, fill="#ffe680", stroke=INK, stroke_width=1.5), held)


def works(built: Works) -> Element:
    def along(sides: tuple[Direction, ...], width: float, dashes: str | None) -> Element | None:
        d = "".join(line_through(hexside(side, RADIUS - 1)) for side in sides)
        return tag("path", d=d, stroke="#4a2c12", stroke_width=width, stroke_dasharray=dashes) if d else None

    return tag("g", along(built.stakes, 9, "2.5 3"), along(built.earthwork, 6, None))


def _nose(facing: Direction) -> Element:
    turn = f"rotate({60 * DIRECTIONS.index(facing)})"
    return tag("path", d=_NOSE, fill=INK, stroke=WHITE, stroke_width=1, transform=turn)


def stack(state: State, hex: Hex, centre: Point, reader: Seat | None) -> Iterator[Element]:
    """The lead unit, then the others as small counters at the corners behind it, where each can be clicked."""
    units = state.at(hex)
    first = lead(state, units)
    yield _counter(state, first, placed(centre, 0.98), reader, leads=True)
    for unit, across in zip((unit for unit in units if unit is not first), (-14, 14, 0, -7, 7), strict=False):
        down = -18 if first.facing in ("S", "SE", "SW") else 18
        yield _counter(state, unit, placed((centre[0] + across, centre[1] + down), 0.6), reader, leads=False)


def _counter(state: State, unit: Unit, transform: str, reader: Seat | None, *, leads: bool) -> Element:
    livery, own = LIVERIES[unit.seat], unit.seat == reader
    order = f"move {unit.id} to {{place}}" if state.turn.number else f"deploy {unit.id} at {{place}}"
    return tag(
        "g",
        tag("title", text=unit_line(state, unit)),
        _nose(unit.facing) if leads else None,
        livery.token() if unit.stands else livery.ghost(),
        None if leads else tag("path", d=livery.shape, fill="none", stroke=WHITE, stroke_width=2),
        label(state.data.roster[unit.id].code, (0, 0), 20, livery.ink if unit.stands else INK, bold=True, room=34),
        transform=transform,
        data_piece=unit.id,
        data_place=unit.hex,
        data_on_place=order if own else None,
        data_on_piece=f"attack {{piece}} with {unit.id}" if own and state.turn.number else None,
    )


def _letters(unit: Unit) -> str:
    return _STATES.get(unit.status, "") + "P" * ("pinned" in unit.markers)


def _badge(letters: str, at: Point, size: float = 16) -> Element:
    return art.pill(letters, at, size, BLOW if letters[0] in "BF" else INK, "#ffe680" if "S" in letters else WHITE)


def marks(state: State, hex: Hex) -> Element:
    """Morale and spells, which go over everything else. The badge is the lead unit's."""
    units = state.at(hex)
    first = lead(state, units)
    charmed = any(each.target == unit.id for each in state.lasting for unit in units)
    letters, corner = _letters(first), (-17 if first.facing in ("NE", "SE") else 17, -17)
    if len(units) > 1 and first.facing in ("S", "SE", "SW"):
        corner = corner[0], 17
    return tag("g", art.charm() if charmed else None, _badge(letters, corner) if letters else None)


def key(state: State) -> list[Key]:
    used = {letter for unit in state.units.values() for letter in _letters(unit)}
    meanings = {**{letter: status.title() for status, letter in _STATES.items()}, "P": "Pinned"}
    built = state.works.values()
    facing = tag("g", _nose("NE"), LIVERIES[0].token(WHITE), transform=placed((-2, 2), 0.8))
    return [
        *[(facing, "facing")] * bool(state.units),
        *((_badge(letter, (0, 0), 26), meaning) for letter, meaning in meanings.items() if letter in used),
        *[(_flat(works(Works("", stakes=("N",)))), "stakes")] * any(each.stakes for each in built),
        *[(_flat(works(Works("", earthwork=("N",)))), "earthwork")] * any(each.earthwork for each in built),
    ]


def _flat(northern: Element) -> Element:
    return tag("g", northern, transform=placed((0, 30), 1.4))
