"""The hex sheets as a picture: terrain, counters with their facing and morale, and what has just happened.

A map wider than a sheet is cut down to the columns where the armies are, as the one in text is.
Once they meet, a close-up follows, since a whole sheet is small on a phone.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle
from xml.etree.ElementTree import Element

from pbem.engine import Desk, Fact, Picture, Seat, counted, listed
from pbem.engine.render import (
    ATTACK,
    FAINT,
    HILL,
    INK,
    MAGIC,
    PLAIN,
    WATER,
    WIDTH,
    WOODS,
    Key,
    Panel,
    Point,
    TerrainStyle,
    arrow,
    attack_arrows,
    attack_key,
    cross,
    framed,
    label,
    line_through,
    move_key,
    overlay,
    placed,
    player_label,
    repeated,
    ring,
    runs,
    tag,
)
from pbem.games.warleader.model import facts, hexes
from pbem.games.warleader.model.figures import EDGES
from pbem.games.warleader.model.hexes import COLUMNS, Hex
from pbem.games.warleader.model.state import State
from pbem.games.warleader.model.view import View
from pbem.games.warleader.reports import counters
from pbem.games.warleader.reports.counters import STYLES
from pbem.games.warleader.reports.text_map import strips

# So many columns are still legible in one panel.
_WIDEST = 26
# The columns of a close-up, and how near an enemy must be to call for one.
_CLOSE_UP, _NEAR = 11, 3
_TERRAIN = {
    "clear": PLAIN,
    "hill": HILL,
    "woods": WOODS,
    "water": WATER,
    "village": TerrainStyle("#e3c4b4", "m-8 9v-11l8-7l8 7v11z", "#8a5540"),
    "marsh": TerrainStyle("#c3d8c4", "m-11 7h22m-11 0v-14m0 14l-7-11m7 11l7-11", "#557a66"),
    "ford": TerrainStyle("#d3e8f2", "m-12 0h3m7 0h4m7 0h3", "#4c7fa5"),
}
# For a module's own terrain.
_SPARE_TERRAIN = (
    TerrainStyle("#d9dfa4", "m-8 8v-16m8 16v-16m8 16v-16", "#7b8338"),
    TerrainStyle("#d8cfe0", "m-9-9l18 18m0-18l-18 18", "#76678a"),
    TerrainStyle("#cfcfcf", "m-8-8h16v16h-16z", "#6b6b6b"),
    TerrainStyle("#f0cfa0", "m0-10l10 10l-10 10l-10-10z", "#9a6c2a"),
)
_ROAD = "#cfae84"


def _window(state: State, columns: range, rows: range, top: float) -> Panel:
    return Panel(state.board.grid, columns, rows, top, margin=25, largest=math.inf)


def picture(desk: Desk[View], lately: Sequence[Fact]) -> Picture:
    state: State = desk.imagine()
    spare = cycle(_SPARE_TERRAIN)
    looks = {terrain.id: _TERRAIN.get(terrain.id) or next(spare) for terrain in state.data.module.terrain}
    news, parts, bottom = _Recent(state, lately), list[Element](), 0.0
    for columns in _windows(state):
        panel = _window(state, columns, range(state.board.rows), bottom)
        parts += [_panel(state, panel, looks, news, desk.seat), _coordinates(panel)]
        bottom = panel.bottom
    if near := _close_up(state, bottom + 26):
        parts += [label("Close-up of the fighting", (WIDTH / 2, bottom + 12), 19, bold=True)]
        parts += [_panel(state, near, looks, news, desk.seat), _coordinates(near)]
        bottom = near.bottom
    return framed(parts, bottom, _legend(desk, state, looks, news), _alt(state))


def _alt(state: State) -> str:
    when = f"in turn {state.turn.number}" if state.turn.number else "before the battle"
    armies = listed(f"{counted(len(state.army(s)), 'unit')} of the {state.data.sides[s]}" for s in (0, 1))
    return f"The map of {state.data.scenario.name} {when}, with {armies}."


def _windows(state: State) -> list[range]:
    board = state.board
    wanted = [*(unit.hex for unit in state.units.values()), *state.objectives]
    if not state.turn.number:
        armies = zip(state.data.scenario.armies, EDGES, strict=True)
        wanted += [hex for army, edge in armies for hex in board.zone(army, edge)]
    columns = [board.place[hex][0] for hex in wanted] or [0]
    first, last = max(0, min(columns) - 1), min(board.columns - 1, max(columns) + 1)
    return [range(first, last + 1)] if COLUMNS < last + 1 - first <= _WIDEST else strips(columns, board.columns)


def _close_up(state: State, top: float) -> Panel | None:
    """The few columns with most of the units that have an enemy near."""
    board, units = state.board, state.units.values()
    engaged = [
        board.place[unit.hex]
        for unit in units
        if any(other.seat != unit.seat and board.distance(unit.hex, other.hex) <= _NEAR for other in units)
    ]
    if not engaged:
        return None

    def busiest(places: Sequence[int]) -> list[int]:
        return max(([p for p in places if 0 <= p - first < _CLOSE_UP - 2] for first in sorted(places)), key=len)

    across = busiest([column for column, _ in engaged])
    left = max(0, min(board.columns - _CLOSE_UP, (min(across) + max(across) + 2 - _CLOSE_UP) // 2))
    down = busiest([row for column, row in engaged if column in across])
    return _window(
        state, range(left, left + _CLOSE_UP), range(max(0, min(down) - 1), min(board.rows, max(down) + 2)), top
    )


class _Recent:
    """Each stack's latest path, and every attack, spell and loss."""

    def __init__(self, state: State, lately: Sequence[Fact]) -> None:
        self.paths: dict[tuple[str, ...], list[Hex]] = {}
        self.blows: dict[tuple[Hex, Hex], str] = {}
        self.graves: list[Hex] = []
        last_seen: dict[str, Hex] = {}
        walking: set[tuple[str, ...]] = set()
        for fact in lately:
            match fact:
                case facts.TurnBegan():
                    walking.clear()
                case facts.Stepped():
                    if fact.units not in walking or self.paths[fact.units][-1] != fact.origin:
                        self.paths[fact.units] = [fact.origin]
                    self.paths[fact.units].append(fact.hex)
                    walking.add(fact.units)
                    last_seen |= dict.fromkeys(fact.units, fact.hex)
                case facts.AttackMade():
                    self.blows.setdefault((fact.odds.origin, fact.odds.hex), ATTACK)
                    last_seen |= dict.fromkeys(fact.odds.targets, fact.odds.hex)
                case facts.InvocationRolled():
                    self.blows[fact.hexes] = MAGIC
                case facts.UnitLeft() if fact.unit in last_seen and fact.unit in state.eliminated:
                    self.graves.append(last_seen[fact.unit])


def _panel(state: State, panel: Panel, looks: dict[str, TerrainStyle], news: _Recent, reader: Seat | None) -> Element:
    board = state.board
    shown = {hex: panel.centre(hex) for hex in board.place if hex in panel}
    by_terrain = defaultdict[str, list[Hex]](list)
    for hex in shown:
        by_terrain[board.terrain[hex].id].append(hex)

    scenery = [
        *(panel.put(counters.zone(reader or 0), hex) for hex in _zone(state, reader)),
        _roads(state, shown),
        *(looks[id].marks((shown[hex][0], shown[hex][1] + 4) for hex in some) for id, some in by_terrain.items()),
        _names(shown),
        *_seams(state, shown),
        *(panel.put(counters.objective(holder), hex) for hex, holder in state.objectives.items()),
        *(panel.put(counters.lasting(), hex) for hex in _enchanted(state)),
        *(panel.put(counters.works(works), hex) for hex, works in state.works.items()),
        *(panel.put(cross(), hex) for hex in news.graves),
        *(
            arrow([shown[hex] for hex in run], STYLES[state.data.roster[ids[0]].seat].line, 19)
            for ids, path in news.paths.items()
            for run in runs(path, shown.__contains__)
        ),
    ]
    within = [(a, b, colour) for (a, b), colour in news.blows.items() if a in shown and b in shown]
    blows = [
        attack_arrows([(shown[a], shown[b]) for a, b, its in within if its == colour], 21, colour)
        for colour in (MAGIC, ATTACK)
    ]
    stacks = [hex for hex in dict.fromkeys(unit.hex for unit in state.units.values()) if hex in shown]
    kinds = {hex: _kind(state, hex) for hex in shown}
    above = [
        *(heads for _, heads in blows),
        *(panel.put(counters.morale(state, hex), hex) for hex in stacks),
    ]
    return panel.group(
        panel.ground({hex: looks[id].fill for id, some in by_terrain.items() for hex in some}, kinds=kinds),
        overlay(*scenery, *(shafts for shafts, _ in blows)),
        *(counter for hex in stacks for counter in counters.stack(state, hex, shown[hex], reader)),
        overlay(*above),
    )


def _kind(state: State, hex: Hex) -> str:
    extras = {"road": state.board.roads, "objective": state.objectives, "works": state.works}
    return ", ".join([state.board.terrain[hex].id, *(name for name, hexes in extras.items() if hex in hexes)])


def _enchanted(state: State) -> list[Hex]:
    targets = (each.target for each in state.lasting)
    return [state.units[target].hex if target in state.units else target for target in targets]


def _zone(state: State, reader: Seat | None) -> list[Hex]:
    if reader is None or state.turn.number:
        return []
    return state.board.zone(state.data.scenario.armies[reader], EDGES[reader])


def _names(shown: dict[Hex, Point]) -> Element:
    """Rows zigzag, so that the edges alone would leave a player counting."""
    names = (tag("text", text=hex[1:], x=x, y=y - 11) for hex, (x, y) in shown.items())
    return tag("g", *names, font_size=12, fill=FAINT)


def _roads(state: State, shown: dict[Hex, Point]) -> Element | None:
    """Three road hexes that touch are joined by two lines, not by a triangle."""
    joined: dict[Hex, set[Hex]] = {hex: set() for hex in shown if hex in state.board.roads}
    d = repeated("h0", (shown[hex] for hex in joined))
    for direction in hexes.DIRECTIONS[:3]:
        for hex in joined:
            if (near := state.board.neighbours[hex].get(direction, "")) in joined and not joined[hex] & joined[near]:
                joined[hex].add(near)
                joined[near].add(hex)
                d += line_through([shown[hex], shown[near]])
    return _road(d) if d else None


def _road(d: str) -> Element:
    return tag("path", d=d, stroke=_ROAD, stroke_width=6, stroke_linecap="round")


def _seams(state: State, shown: dict[Hex, Point]) -> Iterator[Element]:
    """The hexsides between one sheet and the next."""
    d = "".join(
        line_through((x + across, y + down) for across, down in counters.hexside(direction))
        for hex, (x, y) in shown.items()
        for direction, near in state.board.neighbours[hex].items()
        if near[0] > hex[0] and near in shown
    )
    if d:
        yield tag("path", d=d, stroke=INK, stroke_width=2, stroke_opacity=0.6)


def _coordinates(panel: Panel) -> Element:
    return overlay(*panel.column_labels(min(16, math.floor(24 * panel.scale)), inset=2), *panel.row_labels(inset=1))


def _legend(desk: Desk[View], state: State, looks: dict[str, TerrainStyle], news: _Recent) -> list[list[Key]]:
    board, colours = state.board, set(news.blows.values())
    present = {terrain.id for terrain in board.terrain.values()}
    sides = [
        (STYLES[s].token(), f"{state.data.sides[s]}: {player_label(desk.setup.names[s], s == desk.seat)}")
        for s in (0, 1)
    ]
    happenings = [
        *[move_key()] * bool(news.paths),
        *[attack_key()] * (ATTACK in colours),
        *[attack_key("cast", MAGIC)] * (MAGIC in colours),
        *[(cross(), "lost")] * bool(news.graves),
        *[(ring(), "lasting spell")] * bool(state.lasting),
    ]
    zone = tag("g", counters.zone(desk.seat or 0), transform=placed((0, 0), 0.8))
    ground = [
        *(look.key(id) for id, look in looks.items() if id in present and look.mark),
        *[(_road("M-16 0h32"), "road")] * bool(board.roads),
        *[(tag("g", counters.objective(None), transform=placed((0, 0), 0.8)), "objective")] * bool(state.objectives),
        *[(zone, "where you may deploy")] * bool(_zone(state, desk.seat)),
    ]
    return [sides, [*counters.key(state), *happenings], ground]
