"""A fair map from a seed.

Every capital has the same surroundings, and the same prizes at the same distance beyond them.
Maps are drawn until the walk to the nearest rival costs every player nearly the same.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from pbem.engine import Dice, seeded_dice
from pbem.games.lshtg.content.map_files import on_foot
from pbem.games.lshtg.model.board import IMPASSABLE, LETTERS, Board, Ground, Site, Square, Terrain, at, distance, xy
from pbem.games.lshtg.model.paths import walking_cost

T = TypeVar("T")

# Hundredths of the squares; the rest are plain.
SHARES: dict[Terrain, int] = {"forest": 15, "hill": 10, "water": 8, "valley": 5, "mountain": 5, "lava": 2}
# Where the capitals stand, in hundredths of the distance between the margins.
_SEATING = {
    2: ((0, 0), (100, 100)),
    3: ((0, 0), (100, 0), (50, 100)),
    4: ((0, 0), (100, 0), (100, 100), (0, 100)),
    5: ((50, 0), (100, 50), (75, 100), (25, 100), (0, 50)),
    6: ((25, 0), (75, 0), (100, 50), (75, 100), (25, 100), (0, 50)),
}
_SMALL_SIDES = {2: 11, 3: 11, 4: 12, 5: 17, 6: 17}
_AT_HOME: tuple[Site, ...] = ("farm", "farm", "farm", "mine")
# The empty one is a cache.
_CONTESTED: tuple[Site, ...] = ("farm", "farm", "mine", "old mine", "")
FAIR_WITHIN = 2


class _Plan(NamedTuple):
    side: int
    # How far the identical surroundings reach.
    home: int
    capitals: tuple[Square, ...]


def generate(seats: int, small: bool, seed: int) -> Board:
    dice = seeded_dice(seed, seats)
    side, home = (_SMALL_SIDES[seats], 2) if small else (12 + 4 * seats, 3)
    span = side - 2 * home - 1
    capitals = tuple(at(home + 1 + span * x // 100, home + 1 + span * y // 100) for x, y in _SEATING[seats])
    while True:
        board = _draw(dice, _Plan(side, home, capitals))
        if board and max(costs := rival_costs(board)) - min(costs) <= FAIR_WITHIN:
            return board


def rival_costs(board: Board) -> list[int]:
    """What the walk to the nearest other capital costs from each."""
    capitals = board.capitals
    return [min(walking_cost(board.rows, own, other) or 0 for other in capitals if other != own) for own in capitals]


def _pick(dice: Dice, items: Sequence[T]) -> T:
    return items[dice.throw(len(items)) - 1]


def _draw(dice: Dice, plan: _Plan) -> Board | None:
    blank = Board(("." * plan.side,) * plan.side)
    terrain = _scatter(dice, blank)
    features = _surround(dice, plan, terrain)
    span = range(1, plan.side + 1)
    board = Board(tuple("".join(LETTERS[terrain.get(at(x, y), "plain")] for x in span) for y in span))
    reached = on_foot(board, plan.capitals[0])
    if not reached.issuperset([*plan.capitals, *features]):
        return None
    for site in _CONTESTED:
        far = plan.home + dice.throw(plan.home - 1)
        for capital in plan.capitals:
            free = [
                square
                for square in board.around(capital, far)
                if square in reached and square not in features and board.terrain(square) != "water"
                if min(distance(square, other) for other in plan.capitals) == far
            ]
            if not free:
                return None
            square = _pick(dice, free)
            features[square] = Ground(square, board.terrain(square), site, cache=not site)
    return Board(board.rows, tuple(features.values()), plan.capitals)


def _scatter(dice: Dice, blank: Board) -> dict[Square, Terrain]:
    """Each terrain in small patches, as a short random walk lays them."""
    terrain: dict[Square, Terrain] = {}
    for kind, share in SHARES.items():
        left = blank.width * blank.height * share // 100
        while left:
            square = at(dice.throw(blank.width), dice.throw(blank.height))
            for _ in range(dice.throw(3 if kind in IMPASSABLE else 7)):
                if left and square not in terrain:
                    terrain[square], left = kind, left - 1
                square = _pick(dice, blank.around(square))
    return terrain


def _surround(dice: Dice, plan: _Plan, terrain: dict[Square, Terrain]) -> dict[Square, Ground]:
    """Stamp one patch round every capital, mirrored so that the same side faces the middle."""
    span = range(-plan.home, plan.home + 1)
    offsets = [(x, y) for y in span for x in span if x or y]
    offsets = [offsets[index] for index in dice.shuffle(len(offsets))]
    sites = dict(zip((o for o in offsets if max(map(abs, o)) <= 2), _AT_HOME, strict=False))
    rim = [offset for offset in offsets if max(map(abs, offset)) == plan.home and offset not in sites]
    needed: tuple[Terrain, ...] = ("mountain", "mountain", "water", "water")
    patch = dict(zip(rim, needed, strict=False))
    rough = [
        kind
        for kind in SHARES
        if kind in ("forest", "hill", "valley")
        for _ in range(SHARES[kind] * len(offsets) // 100)
    ]
    patch |= zip((o for o in offsets if o not in patch and o not in sites), rough, strict=False)
    features = {}
    for capital in plan.capitals:
        x, y = xy(capital)
        across, down = (1 if 2 * value <= plan.side + 1 else -1 for value in (x, y))
        for offset in ((0, 0), *sorted(offsets)):
            square = at(x + across * offset[0], y + down * offset[1])
            terrain[square] = patch.get(offset, "plain")
            if offset in sites:
                features[square] = Ground(square, "plain", sites[offset])
    return features
