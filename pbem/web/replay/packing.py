"""Store many texts of markup that are nearly alike. One picture is longer than gzip can look back."""

# A piece is a shape, a group's last text, an item or a line.
_ENDS = "/>", "</g>", "</li>", "\n"


class Packer:
    """Each distinct piece is kept once, and a text as runs of pieces. replay.js joins them again."""

    def __init__(self) -> None:
        self.pieces: dict[str, int] = {}
        # For each text: the first piece of a run, its length, the first piece of the next run, and so on.
        self.texts: list[tuple[int, ...]] = [()]
        self._numbers: dict[tuple[int, ...], int] = {(): 0}

    def add(self, text: str) -> int:
        """Returns its place in `texts`, which is 0 for the empty one."""
        runs, following = list[int](), -1
        for piece in _pieces(text):
            number = self.pieces.setdefault(piece, len(self.pieces))
            if number == following:
                runs[-1] += 1
            else:
                runs += number, 1
            following = number + 1
        if (packed := tuple(runs)) not in self._numbers:
            self._numbers[packed] = len(self.texts)
            self.texts.append(packed)
        return self._numbers[packed]

    def packed(self) -> dict[str, object]:
        """The pieces are sorted, which brings like ones within gzip's reach. `numbers` has the number of each."""
        pieces = sorted(self.pieces)
        return {"sorted": pieces, "numbers": [self.pieces[piece] for piece in pieces], "texts": self.texts}


def _pieces(text: str) -> list[str]:
    # Several times quicker than a regular expression. A browser would drop a NUL anyway.
    text = str(text).replace("\0", "")
    for end in _ENDS:
        text = text.replace(end, end + "\0")
    return [piece for piece in text.split("\0") if piece]
