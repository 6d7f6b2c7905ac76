"""The map as bits of an integer, so that a set of hexes takes one operation to test or to spread.

A *place* is the number of a hex's bit, and a *side* is a direction's index in DIRECTIONS.
"""

from functools import lru_cache
from typing import Final

from pbem.games.warleader.model.board import Board
from pbem.games.warleader.model.hexes import DIRECTIONS, Hex

OFF_THE_EDGE: Final = -1
# By seat, the sides through which a unit retreats, the best first (H11).
_HOMEWARD: Final = ((3, 2, 4), (0, 1, 5))


class Bitboard:
    def __init__(self, board: Board) -> None:
        self.board = board
        # Columns are skewed so that each direction is one shift, and padded so that no shift wraps round.
        self.stride = stride = board.rows + 3
        self.steps = [-1, stride - 1, stride, 1, 1 - stride, -stride]
        self.place = {hex: (x + 2) * stride + y - x // 2 for hex, (x, y) in board.place.items()}
        self.hex = {place: hex for hex, place in self.place.items()}
        self._column = {self.place[hex]: x for hex, (x, _) in board.place.items()}
        self.bit = [1 << place for place in range(max(self.hex) + 2 * stride)]
        self.near = {place: self.spread(self.bit[place]) ^ self.bit[place] for place in self.hex}
        self.front = {place: [self._front(place, side) for side in range(6)] for place in self.hex}
        # On foot, then mounted: each cost, with the hexes that can be entered for no less.
        self._entries = [self._cheapest_entries(mounted) for mounted in (False, True)]
        self.passable = [sum(hexes for _, hexes in entries) for entries in self._entries]
        self._around: dict[tuple[int, int], int] = {}
        self._retreats: dict[tuple[int, int, bool], list[int]] = {}
        self._lines: dict[tuple[int, int], int | None] = {}

    def _front(self, place: int, side: int) -> int:
        return sum(self.bit[place + self.steps[(side + turn) % 6]] for turn in (-1, 0, 1))

    def _cheapest_entries(self, mounted: bool) -> list[tuple[int, int]]:
        least: dict[Hex, int] = {}
        for exits in self.board.exits[mounted].values():
            for _, hex, cost in exits:
                least[hex] = min(cost, least.get(hex, cost))
        return [(cost, self.mask([hex for hex in least if least[hex] == cost])) for cost in sorted({*least.values()})]

    def mask(self, hexes: list[Hex]) -> int:
        return sum(self.bit[self.place[hex]] for hex in set(hexes))

    def spread(self, mask: int) -> int:
        """These hexes and their neighbours."""
        south, north = mask | mask << 1, mask | mask >> 1
        return south | north | north << self.stride | south >> self.stride

    def distance(self, one: int, other: int) -> int:
        across, down = self._column[other] - self._column[one], other - one
        down -= across * self.stride
        return max(abs(across), abs(down), abs(across + down))

    def within(self, place: int, reach: int) -> int:
        if (key := (place, reach)) not in self._around:
            self._around[key] = self.spread(self.within(place, reach - 1)) if reach else self.bit[place]
        return self._around[key]

    def reach(self, place: int, points: int, mounted: bool, fronts: int, enemies: int) -> int:
        """Where a unit could move to if it turned and climbed for nothing."""
        by_cost, found = [self.bit[place]] + [0] * points, 0
        for spent in range(points):
            found |= by_cost[spent]
            onward = self.spread(by_cost[spent] & ~fronts) & ~(found | enemies)
            for cost, hexes in self._entries[mounted]:
                if spent + cost <= points:
                    by_cost[spent + cost] |= onward & hexes
        return found | by_cost[points]

    def retreats(self, place: int, seat: int, mounted: bool) -> list[int]:
        """The places that the ground lets a unit retreat to, the best first."""
        if (key := (place, seat, mounted)) not in self._retreats:
            board, origin = self.board, self.hex[place]
            ahead = [board.neighbours[origin].get(DIRECTIONS[side]) for side in _HOMEWARD[seat]]
            open = [self.place[hex] for hex in ahead if hex and board.cost(origin, hex, mounted)]
            self._retreats[key] = open if ahead[0] else [OFF_THE_EDGE]
        return self._retreats[key]

    def behind(self, place: int, seat: int) -> int:
        """The bit of the hex that a unit would most likely retreat to on breaking."""
        return self.bit[place + 2 * self.steps[_HOMEWARD[seat][0]]]

    def depth(self, place: int, seat: int, mounted: bool) -> int:
        """How many hexes a unit can retreat before it leaves the map, or the ground stops it."""
        hexes = 0
        while (ways := self.retreats(place, seat, mounted)) and ways[0] != OFF_THE_EDGE:
            place, hexes = ways[0], hexes + 1
        return hexes

    def line(self, one: int, other: int) -> int | None:
        """The hexes in which a GC would block the line of sight, or None if the ground does (H4)."""
        if (one, other) not in self._lines:
            grid, terrain, origin, hex = self.board.grid, self.board.terrain, self.hex[one], self.hex[other]
            level = max(terrain[origin].level, terrain[hex].level)
            hidden = any(grid.obstacles(origin, hex, lambda between: terrain[between].height > level))
            crossed = [part[0] for part in grid.line(origin, hex) if len(part) == 1]
            self._lines[one, other] = (
                None if hidden else self.mask([at for at in crossed if terrain[at].height >= level])
            )
        return self._lines[one, other]


bitboard_of = lru_cache(maxsize=8)(Bitboard)
