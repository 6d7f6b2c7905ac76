"""Hand-made maps: a text file with a word for each square. docs/games/lshtg-maps.md gives the format."""

import re
import unicodedata
from collections import Counter
from importlib.resources import files

from pbem.engine import BadSetup, Shelf, listed
from pbem.games.lshtg.model.board import CACHE, IMPASSABLE, SITES, TERRAINS, Board, Ground, Square, at

GENERATED = ("full", "small")
LARGEST = 60
_WORD = re.compile(r"([.fhvwml]?)([*$%?1-6]?)")


def available(shelf: Shelf) -> dict[str, tuple[str, str]]:
    """The path and text of each map, by name. A host's file takes the place of ours."""
    ours = {file.name: file.read_text(encoding="utf-8") for file in (files(__package__) / "maps").iterdir()}
    found = [*sorted(ours.items()), *shelf.items()]
    return {_name(path): (path, text) for path, text in found if path.lower().endswith(".txt")}


def _name(path: str) -> str:
    return path.strip().rpartition("/")[2].lower().removesuffix(".txt")


def is_small(name: str) -> bool:
    return _name(name) == "small"


def named(name: str, seats: int, shelf: Shelf) -> Board | None:
    """None stands for a map still to be generated."""
    maps = available(shelf)
    if _name(name) in GENERATED:
        return None
    if _name(name) not in maps:
        raise BadSetup(f'There is no map "{name}". This server has {listed([*GENERATED, *maps])}.')
    path, text = maps[_name(name)]
    board, mistakes = read(text)
    if mistakes:
        raise BadSetup(f"{path}: {' '.join(mistakes)}")
    if seats > len(board.capitals):
        raise BadSetup(f'The map "{name}" has {len(board.capitals)} capitals, too few for {seats} players.')
    return Board(board.rows, board.features, board.capitals[:seats])


def inspect(shelf: Shelf) -> tuple[list[str], list[str]]:
    lines = [f"{name}: generated, for 2 to 6 players" for name in GENERATED]
    faults = [f"{path}: a map's name ends in .txt." for path in shelf if not path.lower().endswith(".txt")]
    names = Counter(_name(path) for path in shelf)
    for name, (path, text) in available(shelf).items():
        board, mistakes = read(text)
        if name in GENERATED or names[name] > 1:
            mistakes = [f'Another map is already called "{name}".']
        faults += [f"{path}: {mistake}" for mistake in mistakes]
        if not mistakes:
            lines.append(f"{name}: {board.width} by {board.height}, for up to {len(board.capitals)} players")
    return lines, faults


def read(text: str) -> tuple[Board, list[str]]:
    """The map, which is of use only if there are no mistakes."""
    rows: list[str] = []
    features: list[Ground] = []
    capitals: list[tuple[str, Square]] = []
    mistakes: list[str] = []
    for number, line in enumerate(unicodedata.normalize("NFKC", text).lower().splitlines(), 1):
        line = "".join(c for c in line.partition("#")[0] if unicodedata.category(c) != "Cf")
        if not (words := re.findall(r"[^\s,;|\"]+", line)):
            continue
        row = ""
        for x, word in enumerate(words, 1):
            if not (found := _WORD.fullmatch(word)):
                mistakes.append(f'Line {number}: "{word[:20]}" is not a square, such as ".", "f", "h$" or "1".')
                break
            letter, sign, square = found[1] or ".", found[2], at(x, len(rows) + 1)
            row += letter
            if sign and TERRAINS[letter] in IMPASSABLE:
                mistakes.append(f'Line {number}: "{word}" puts something on {TERRAINS[letter]}, where nobody can walk.')
            elif sign.isdigit():
                capitals.append((sign, square))
            elif sign:
                features.append(Ground(square, TERRAINS[letter], SITES.get(sign, ""), cache=sign == CACHE))
        else:
            if rows and len(row) != len(rows[0]):
                mistakes.append(f"Line {number} has {len(row)} squares, but the first row has {len(rows[0])}.")
            rows.append(row)
    board = Board(tuple(rows), tuple(features), tuple(square for _, square in sorted(capitals)))
    return board, mistakes[:10] or _faults(board, sorted(sign for sign, _ in capitals))


def _faults(board: Board, numbers: list[str]) -> list[str]:
    if max(board.width, board.height) > LARGEST:
        return [f"It is {board.width} by {board.height}; a side may be {LARGEST} at most."]
    if len(numbers) < 2 or numbers != list("123456")[: len(numbers)]:
        return [f"It needs two to six capitals, numbered from 1, but has {listed(numbers) or 'none'}."]
    reached = on_foot(board, board.capitals[0])
    return [f"No path on foot leads from capital 1 to the one at {c}." for c in board.capitals if c not in reached]


def on_foot(board: Board, start: Square) -> set[Square]:
    grid = board.grid
    return set(grid.reach(start, blocked={square for square in grid if board.terrain(square) in IMPASSABLE}))
