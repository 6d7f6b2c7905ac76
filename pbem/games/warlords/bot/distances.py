"""How far pieces have to go, if no other piece is in the way. The ground seldom changes, so answers are kept."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import takewhile

from pbem.games.warlords.model.board import PLACES, Direction, Square, ray, shortest_routes

# The distance to a square with no way to it.
FAR = 60
_AXES = {"N": "S", "E": "W", "NE": "SW", "SE": "NW"}


@lru_cache(512)
def walks(ground: frozenset[Square], start: Square, directions: tuple[Direction, ...]) -> Mapping[Square, int]:
    """The steps to each square."""
    routes = shortest_routes(start, ground, directions)
    return dict.fromkeys(PLACES, FAR) | {square: len(route) for square, route in routes.items()}


@lru_cache(512)
def strikes(
    ground: frozenset[Square], start: Square, directions: tuple[Direction, ...], missile: bool
) -> Mapping[Square, int]:
    """The steps that bring each square within range."""
    walked = walks(ground, start, directions)
    if not missile:
        return {square: max(0, steps - 1) for square, steps in walked.items()}
    found = dict(walked)
    for line in _lines(ground, directions):
        fewest = min(map(walked.__getitem__, line))
        found.update({square: fewest for square in line if fewest < found[square]})
    return found


@lru_cache(16)
def _lines(ground: frozenset[Square], directions: tuple[Direction, ...]) -> list[tuple[Square, ...]]:
    """Every line of fire, from one end to the other."""
    return [
        (square, *takewhile(ground.__contains__, ray(square, onward)))
        for square in ground
        for onward, back in _AXES.items()
        if onward in directions and ground.isdisjoint(ray(square, back)[:1])
    ]
