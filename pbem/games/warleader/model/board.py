"""Mapsheets laid side by side: where each hex is, what it holds, and what it costs to enter (2.1, H2, H4)."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import cast

from pbem.engine.boards import Cell, HexGrid, Route, search
from pbem.games.warleader.model.figures import Army, Edge, Laid, Sheet, Terrain
from pbem.games.warleader.model.hexes import COLUMNS, ROWS, Direction, Hex

ROAD_COST = 1
DEPLOYMENT_ROWS = 3


def labels(span: str) -> Iterator[str]:
    """Every label in "A10-K10", or in any other block given by two corners."""
    corners = span.split("-")
    rows, columns = sorted(ROWS.index(c[0]) for c in corners), sorted(int(c[1:]) for c in corners)
    for row in ROWS[rows[0] : rows[-1] + 1]:
        yield from (f"{row}{column}" for column in range(columns[0], columns[-1] + 1))


class Board:
    def __init__(self, layout: tuple[tuple[Laid, ...], ...], sheets: Iterable[Sheet], chart: Iterable[Terrain]) -> None:
        by_number, by_symbol = {sheet.number: sheet for sheet in sheets}, {terrain.symbol: terrain for terrain in chart}
        self.columns, self.rows = COLUMNS * len(layout[0]), len(ROWS) * len(layout)
        self.sheets = sorted(laid.sheet for row in layout for laid in row)
        # Each hex's column and row, sheet by sheet.
        self.place: dict[Hex, Cell] = {}
        self.terrain: dict[Hex, Terrain] = {}
        self.roads: set[Hex] = set()
        for down, row in enumerate(layout):
            for across, laid in enumerate(row):
                self._lay(by_number[laid.sheet], laid.turned, across, down, by_symbol)
        names = {cell: (hex, hex[2:], hex[:2]) for hex, cell in self.place.items()}
        self.grid = HexGrid(self.columns, self.rows, naming=lambda column, row: names[column, row])
        self.distance = self.grid.distance
        self.neighbours = {hex: cast(dict[Direction, Hex], self.grid.neighbours(hex)) for hex in self.place}
        # On foot, then mounted: each hex that can be entered from here, with its direction and cost.
        self.exits = [{hex: self._exits(hex, mounted) for hex in self.place} for mounted in (False, True)]
        # The same steps, by the hex that they enter.
        self._entries: list[dict[Hex, list[tuple[Hex, int]]]] = [{hex: [] for hex in self.place} for _ in self.exits]
        for entries, exits in zip(self._entries, self.exits, strict=True):
            for origin, steps in exits.items():
                for _, hex, cost in steps:
                    entries[hex].append((origin, cost))
        self.costs_to = lru_cache(maxsize=128)(self._costs_to)

    def _lay(self, sheet: Sheet, turned: bool, across: int, down: int, by_symbol: dict[str, Terrain]) -> None:
        for y, symbols in enumerate(sheet.rows):
            for x, symbol in enumerate(symbols):
                hex = f"{sheet.number}{ROWS[y]}{x + 1}"
                column, row = (COLUMNS - 1 - x, len(ROWS) - 1 - y) if turned else (x, y)
                self.place[hex] = column + COLUMNS * across, row + len(ROWS) * down
                self.terrain[hex] = by_symbol[symbol]
        self.roads |= {f"{sheet.number}{label}" for span in sheet.roads for label in labels(span)}

    def _exits(self, hex: Hex, mounted: bool) -> list[tuple[Direction, Hex, int]]:
        return [(d, near, cost) for d, near in self.neighbours[hex].items() if (cost := self.cost(hex, near, mounted))]

    def along_road(self, origin: Hex, hex: Hex) -> bool:
        return origin in self.roads and hex in self.roads

    def cost(self, origin: Hex, hex: Hex, mounted: bool) -> int | None:
        """Movement points to step between neighbours, or None if that is barred."""
        if self.along_road(origin, hex):
            return ROAD_COST
        terrain = self.terrain[hex]
        cost = terrain.mounted if mounted else terrain.foot
        return cost and cost + (terrain.climb if terrain.level > self.terrain[origin].level else 0)

    def can_stand(self, hex: Hex, mounted: bool) -> bool:
        return hex in self.roads or bool(self.terrain[hex].mounted if mounted else self.terrain[hex].foot)

    def ground(self, hex: Hex) -> str:
        """In a player's words."""
        terrain = self.terrain[hex]
        if hex not in self.roads:
            return terrain.id
        return "road" if terrain.id == "clear" else f"{terrain.id} with a road" if terrain.foot else "bridge"

    def labelled(self, label: str) -> list[Hex]:
        """The hex itself or, if it has no sheet, that of each."""
        return [label] if label in self.place else [f"{sheet}{label}" for sheet in self.sheets]

    def hexside(self, origin: Hex, hex: Hex) -> Direction:
        """The direction of a neighbour, or the nearest to that of a hex farther off."""
        return cast(Direction, self.grid.toward(origin, hex)[0])

    def within(self, hex: Hex, reach: int) -> list[Hex]:
        """Nearest first."""
        return sorted(self.grid.within(hex, reach), key=lambda near: (self.distance(hex, near), self.place[near]))

    def zone(self, army: Army, edge: Edge) -> list[Hex]:
        """Where an army may deploy."""
        if army.zone:
            spans = ((area[0], "-".join(corner[1:] for corner in area.split("-"))) for area in army.zone)
            return list(dict.fromkeys(sheet + label for sheet, span in spans for label in labels(span)))
        rows = range(DEPLOYMENT_ROWS) if edge == "north" else range(self.rows - DEPLOYMENT_ROWS, self.rows)
        return [hex for hex, (_, row) in self.place.items() if row in rows]

    def _costs_to(self, goal: Hex, mounted: bool) -> dict[Hex, int]:
        """The movement points from every hex to this one, by terrain alone. Where no way leads, very many."""
        entries = self._entries[mounted]
        # A goal in the water can still be approached.
        beside = [Route(near, self.cost(near, goal, mounted) or 1) for near in self.neighbours[goal].values()]
        costs = {route.end: route.cost for route in search(beside, lambda route: entries[route.end])} | {goal: 0}
        return {hex: costs[hex] if hex in costs else 1000 + self.distance(hex, goal) for hex in self.place}


board_of = lru_cache(maxsize=8)(Board)
