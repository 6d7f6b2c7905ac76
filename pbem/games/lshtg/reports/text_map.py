"""The map in text. A square has room for two signs on a narrow map and for one on a wide; a list gives the rest."""

from pbem.engine import Block, Paragraph
from pbem.engine.render import MAP_ROOM, text_map
from pbem.games.lshtg.model.board import CACHE, LETTERS, SIGNS, TERRAINS, Square
from pbem.games.lshtg.model.labels import some
from pbem.games.lshtg.model.view import View

_KEY = {
    "C": "your city",
    "U": "your units",
    "X": "enemy in sight",
    "K": "enemy city",
    "x": "enemy once seen",
    "*": "farm",
    "$": "mine",
    "%": "old mine",
    CACHE: "item",
}
_MOST_COVERED = 20


def _marks(view: View) -> dict[Square, str]:
    """Each square's signs from the ground up: its worksite, an item, its city, and who stands there."""
    glimpses = (*view.memories, *view.sight)
    grounds = {ground.square: ground for ground in (*view.board.features, *(g.ground for g in glimpses if g.ground))}
    sites = {square: SIGNS.get(g.site, "") + CACHE * bool(g.cache or g.items) for square, g in grounds.items()}
    cities = {
        square: "K" for seat, square in enumerate(view.board.capitals) if view.seat is None and seat in view.living
    }
    cities |= {glimpse.square: "K" for glimpse in glimpses if glimpse.city}
    cities |= {city.square: "C" for city in view.cities}
    # A city is taken to have its owner's units in it.
    forces = {memory.square: "x" for memory in view.memories if memory.forces and memory.square not in cities}
    forces |= {unit.square: "U" for unit in view.units if cities.get(unit.square) != "C"}
    forces |= {glimpse.square: "X" for glimpse in view.sight if glimpse.forces}
    layers = sites, cities, forces
    return {square: "".join(layer.get(square, "") for layer in layers) for layer in layers for square in layer}


def drawn(view: View, earlier: View | None = None) -> list[Block]:
    """For a reader who has seen the `earlier` map, the key has only the signs that were not on it."""
    board, marks = view.board, _marks(view)
    terrain = dict(zip(board.grid, "".join(board.rows), strict=True))
    terrain |= {g.square: LETTERS[g.ground.terrain] for g in (*view.memories, *view.sight) if g.ground}
    room = 1 + (3 * board.width <= MAP_ROOM)
    signs = {square: letter.strip(".") + marks.get(square, "") for square, letter in terrain.items()}
    cells = {square: signs[square][-room:] or "." for square in terrain}
    blocks = text_map(board.grid, cells, width=1 + room, gap=1, footer=False)
    used, known = (set("".join(each.values())) for each in (marks, _marks(earlier) if earlier else {}))
    key = ", ".join(f"{mark} {meaning}" for mark, meaning in _KEY.items() if mark in used - known)
    letters = ", ".join(f"{letter} {name}" for name, letter in LETTERS.items())
    notes = [
        f"A square is column,row. Terrain: {letters}." * (not earlier),
        f"Marks: {key}." * bool(key),
        _covered({square: signs[square] for square in board.grid if len(signs[square]) > room}, room),
    ]
    return [*blocks, *[Paragraph(" ".join(filter(None, notes)), sketch=True)] * any(notes)]


def _covered(crowded: dict[Square, str], room: int) -> str:
    """What a square has no room for. Its terrain is named only where there is an enemy to fight."""
    squares = dict[str, list[Square]]()
    for square, signs in crowded.items():
        for sign in signs[:-room]:
            if sign in _KEY or "X" in signs:
                squares.setdefault(_KEY.get(sign) or TERRAINS[sign], []).append(square)
    words = "; ".join(f"{what} at {some(places, _MOST_COVERED)}" for what, places in squares.items())
    return f"Under the marks: {words}." * bool(words)
