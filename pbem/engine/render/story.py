"""A start for `narrate`: lines under headings, told to one reader."""

from pbem.engine.records import Seat, Setup
from pbem.engine.render.report import Block, Items, Paragraph


class Story:
    def __init__(self, setup: Setup, reader: Seat | None) -> None:
        self.names, self.reader = setup.names, reader
        self._chapters: list[tuple[str, list[str]]] = [("", [])]

    @property
    def lines(self) -> list[str]:
        """Those under the latest heading. Add to them, or rewrite the last to carry it on."""
        return self._chapters[-1][1]

    def begin(self, heading: str) -> None:
        """A heading that gets no lines is left out."""
        self._chapters.append((heading, []))

    def who(self, seat: Seat) -> str:
        return "you" if seat == self.reader else self.names[seat]

    def owner(self, seat: Seat) -> str:
        return "your" if seat == self.reader else f"{self.names[seat]}'s"

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for heading, lines in self._chapters:
            if lines:
                # Only our own words get a capital: a player's name stays as they wrote it.
                items = Items([f"Y{line[1:]}" if line.startswith(("you ", "your ")) else line for line in lines])
                blocks += [Paragraph(heading), items] if heading else [items]
        return blocks
