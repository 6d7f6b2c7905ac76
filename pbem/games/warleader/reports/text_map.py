"""The map as text, with five characters to a hex."""

from collections.abc import Iterable

from pbem.engine import Attachment, Block, Diagram, Paragraph, Row, Seat, Table
from pbem.engine.render import text_map
from pbem.games.warleader.model.hexes import COLUMNS, Hex
from pbem.games.warleader.model.state import State
from pbem.games.warleader.reports.reference import terrain_text
from pbem.games.warleader.rules.queries import lead

CELL = 5
MARGIN = 2


def _cell(state: State, hex: Hex, reader: Seat | None) -> str:
    if units := state.at(hex):
        unit = lead(state, units)
        code = state.data.roster[unit.id].code
        return code + unit.facing.lower() if unit.seat == (reader or 0) else code.lower() + unit.facing
    terrain = state.board.terrain[hex]
    side = " " if terrain.id == "clear" else terrain.symbol
    ground = side + ("=" if hex in state.board.roads else terrain.symbol) + side
    return f"*{ground}*" if hex in state.objectives else f" {ground} "


def _part(state: State, columns: range, rows: range, reader: Seat | None, footer: bool = True) -> Diagram:
    shown = (hex for hex, (column, row) in state.board.place.items() if column in columns and row in rows)
    cells = {hex: _cell(state, hex, reader).ljust(CELL) for hex in shown}
    return text_map(state.board.grid, cells, columns=columns, rows=rows, footer=footer)[0]


def strips(wanted: Iterable[int], width: int) -> list[range]:
    """As few windows of a sheet's width as will show these columns."""
    found, left = [], sorted(set(wanted))
    while left:
        shown = [column for column in left if column < left[0] + COLUMNS]
        start = max(0, min(width - COLUMNS, (shown[0] + shown[-1] + 1 - COLUMNS) // 2))
        found.append(range(start, start + COLUMNS))
        left = [column for column in left if column not in found[-1]]
    return found


def draw(state: State, reader: Seat | None, *, footer: bool = True) -> list[Block]:
    """A map of several sheets is cut down to the fighting, and attached whole."""
    board = state.board
    places = [board.place[hex] for hex in (*(u.hex for u in state.units.values()), *state.objectives)]
    whole = len(board.sheets) == 1 or not state.turn.number or not places
    blocks: list[Block] = []
    for columns in strips(range(board.columns) if whole else (column for column, _ in places), board.columns):
        used = [row for column, row in places if column in columns]
        rows = (
            range(board.rows) if whole else range(max(0, min(used) - MARGIN), min(board.rows, max(used) + MARGIN + 1))
        )
        blocks.append(_part(state, columns, rows, reader, footer))
    if len(board.sheets) > 1:
        lines = _part(state, range(board.columns), range(board.rows), reader).lines
        blocks.append(Attachment("map.txt", "\n".join(line.rstrip() for line in lines) + "\n", template=False))
    return blocks


def letters(state: State, reader: Seat | None) -> Block:
    mine = next(unit for unit in state.data.roster.values() if unit.seat == (reader or 0))
    whose = "Your units" if reader is not None else f"The {state.data.sides[0]}"
    text = (
        f"{whose} are in capitals, with their facing: {mine.code}ne is {mine.id} facing NE. A stack shows its lead "
        "unit. = is a road, and * * an objective."
    )
    return Paragraph(text, sketch=True)


def key(state: State) -> list[Block]:
    text = (
        f"North is up. A hex is its sheet, row and column: {state.board.sheets[0]}F10. A step along a road costs 1. "
        "Figures such as 7-3-4 are attack, defense and movement (AF, DF, MF). A GC is a body of troops, and an IC one "
        'person. Low rolls are good. Reply "help turn", "help Edge" or the like to have a word explained.'
    )
    chart = [(terrain.symbol, terrain_text(terrain)) for terrain in state.data.module.terrain if terrain.id != "clear"]
    rows = [Row(f"{symbol * 3} {line}", line.split(": ", 1)) for symbol, line in chart]
    return [Paragraph(text), *[Table(("Terrain", "Effect"), rows)] * bool(rows)]
