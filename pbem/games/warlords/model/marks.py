"""The marks that stand for pieces on the text map, and that a player may type for them."""

from collections.abc import Iterable, Sequence
from itertools import chain, count
from string import ascii_letters

from pbem.games.warlords.model.board import Colour
from pbem.games.warlords.model.state import Piece, PieceId

# Marks that a reply might hold as words. A piece gets one only for its own initial.
WORDS = "Go", "By", "Be", "Ya", "Yo"


def initial(piece: Piece) -> str:
    return "@" if piece.is_warlord else piece.name.removeprefix("The ")[0].lower()


def marks(pieces: Iterable[Piece], colours: Sequence[Colour]) -> dict[PieceId, str]:
    """Its side's initial and its own. If an older piece has that mark, it takes another letter, from its name first."""
    oldest_first, found = sorted(pieces, key=lambda piece: piece.age), dict[str, PieceId]()
    for piece in oldest_first:
        found.setdefault(colours[piece.controller][0] + initial(piece), piece.id)
    marked = set(found.values())
    for piece in (piece for piece in oldest_first if piece.id not in marked):
        own = (letter for letter in piece.name.removeprefix("The ").lower() if letter in ascii_letters)
        candidates = (f"{colours[piece.controller][0]}{sign}" for sign in chain(own, ascii_letters, count(14)))
        found[next(mark for mark in candidates if mark not in found and mark not in WORDS)] = piece.id
    return {id: mark for mark, id in found.items()}
