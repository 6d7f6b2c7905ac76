"""The counters and markers of the map's picture. Each is drawn around the centre of a hex."""

import math
from collections.abc import Iterator
from itertools import cycle
from xml.etree.ElementTree import Element

from pbem.engine import Seat
from pbem.engine.render import (
    ATTACK,
    HEX_RADIUS,
    HEXAGON,
    INK,
    SIDE_STYLES,
    WHITE,
    Key,
    Point,
    SideStyle,
    clickable,
    label,
    line_through,
    pill,
    placed,
    ring,
    tag,
)
from pbem.games.warleader.model.hexes import DIRECTIONS, Direction, Hex
from pbem.games.warleader.model.state import State, Unit, Works
from pbem.games.warleader.reports.position import unit_row
from pbem.games.warleader.rules.queries import lead

# Round against square, which is plain at any size.
STYLES = SIDE_STYLES[0], SideStyle(SIDE_STYLES[1].colour, SIDE_STYLES[1].tint, WHITE, SIDE_STYLES[2].shape)
_NOSE = "M0-30l16 16h-32z"
# How far a counter stands back from the centre of its hex, to leave room for its nose.
_SET_BACK, _SCALE = 3.5, 0.88
_STATES = {"shaken": "S", "broken": "B", "fleeing": "F"}
_GOLD = "#d9a400"


def hexside(direction: Direction, radius: float = HEX_RADIUS) -> list[Point]:
    angles = (math.radians(60 * DIRECTIONS.index(direction) + turn) for turn in (-30, 30))
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]


def zone(seat: Seat) -> Element:
    return tag("path", d=f"M0 0{HEXAGON}", fill=STYLES[seat].colour, fill_opacity=0.16)


def objective(holder: Seat | None) -> Element:
    """Its holder's token stands in it."""
    held = None if holder is None else tag("g", STYLES[holder].token(), transform=placed((0, 3), 0.36))
    edge = tag("path", d=f"M0 0{HEXAGON}", fill="none", stroke=_GOLD, stroke_width=4)
    return tag("g", edge, tag("circle", cy=3, r=11, fill="#ffe680", stroke=INK, stroke_width=1.5), held)


def works(built: Works) -> Element:
    def along(sides: tuple[Direction, ...], width: float, dashes: str | None) -> Element | None:
        d = "".join(line_through(hexside(side, HEX_RADIUS - 1)) for side in sides)
        return tag("path", d=d, stroke="#4a2c12", stroke_width=width, stroke_dasharray=dashes) if d else None

    return tag("g", along(built.stakes, 9, "2.5 3"), along(built.earthwork, 6, None))


def _body(unit: Unit, side_style: SideStyle, *, leads: bool) -> Element:
    """Turned so that its nose points the way it faces."""
    nose = tag("path", d=_NOSE, fill=INK, stroke=WHITE, stroke_width=1.5)
    halo = tag("path", d=side_style.shape, stroke=WHITE, stroke_width=6)
    body = side_style.token() if unit.stands else side_style.ghost()
    return tag("g", nose if leads else halo, body, transform=f"rotate({60 * DIRECTIONS.index(unit.facing)})")


def _around(centre: Point, facing: Direction, degrees: float, reach: float) -> Point:
    angle = math.radians(60 * DIRECTIONS.index(facing) + degrees)
    return centre[0] + reach * math.sin(angle), centre[1] - reach * math.cos(angle)


def _corners(centre: Point, facing: Direction) -> list[Point]:
    """Rearmost first, and clear of the ends of the lead unit's name, which is always written level."""
    corners = (_around(centre, "N", degrees, 22) for degrees in (145, 215, 35, 325))
    return sorted(corners, key=lambda corner: round(math.dist(corner, _around(centre, facing, 180, 22))))


def stack(state: State, hex: Hex, centre: Point, reader: Seat | None) -> Iterator[Element]:
    """The lead unit, then the others as small counters at the corners behind it, where each can be clicked."""
    units = state.at(hex)
    first = lead(state, units)
    yield _counter(state, first, placed(_around(centre, first.facing, 180, _SET_BACK), _SCALE), reader, leads=True)
    for unit, corner in zip((unit for unit in units if unit is not first), cycle(_corners(centre, first.facing))):
        yield _counter(state, unit, placed(corner, 0.54), reader, leads=False)


def _counter(state: State, unit: Unit, transform: str, reader: Seat | None, *, leads: bool) -> Element:
    side_style, own = STYLES[unit.seat], unit.seat == reader
    order = f"move {unit.id} to {{place}}" if state.turn.number else f"deploy {unit.id} at {{place}}"
    return clickable(
        unit.id,
        unit.hex,
        _body(unit, side_style, leads=leads),
        label(state.data.roster[unit.id].code, (0, 0), 20, side_style.ink if unit.stands else INK, bold=True, room=37),
        None if leads or not _letters(unit) else _badge(_letters(unit), (18, 18), 20),
        transform=transform,
        title=unit_row(state, unit).line,
        on_place=order if own else None,
        on_piece=f"attack {{piece}} with {unit.id}" if own and state.turn.number else None,
    )


def _letters(unit: Unit) -> str:
    return "+".join(filter(None, (_STATES.get(unit.status), "P" * ("pinned" in unit.markers))))


def _badge(letters: str, at: Point, size: float = 15) -> Element:
    return pill(letters, at, size, ATTACK if letters[0] in "BF" else INK, "#ffe680" if "S" in letters else WHITE)


def lasting() -> Element:
    return tag("g", ring(), transform=placed((0, 0), 1.1))


def morale(state: State, hex: Hex) -> Element:
    """The lead unit's badge, which goes over everything else."""
    units = state.at(hex)
    first = lead(state, units)
    letters, corner = _letters(first), _corners((0, 0), first.facing)[min(3, len(units) - 1)]
    return tag("g", _badge(letters, corner) if letters else None)


def key(state: State) -> list[Key]:
    used = {letter for unit in state.units.values() for letter in _letters(unit)}
    meanings = {**{letter: status.title() for status, letter in _STATES.items()}, "P": "Pinned"}
    built = state.works.values()
    facing = tag("g", _body(Unit("", 0, "", "NE"), STYLES[0], leads=True), transform=placed((-3, 2), 0.85))
    return [
        *[(facing, "facing")] * bool(state.units),
        *((_badge(letter, (0, 0), 26), meaning) for letter, meaning in meanings.items() if letter in used),
        *[(_flat(works(Works("", stakes=("N",)))), "stakes")] * any(each.stakes for each in built),
        *[(_flat(works(Works("", earthwork=("N",)))), "earthwork")] * any(each.earthwork for each in built),
    ]


def _flat(northern: Element) -> Element:
    return tag("g", northern, transform=placed((0, 30), 1.4))
