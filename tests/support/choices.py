"""A desk's choices, as a test of one game wants them."""

from pbem.engine.orders import Refused
from pbem.engine.parsing.reader import read
from pbem.engine.ruleset import list_choices


class Choosing:
    def __init__(self, desk, draft=""):
        self.desk, self.draft = desk, draft
        self.preview = desk.ruleset.preview(desk, [line.order for line in self.reading("").lines])

    def reading(self, order):
        return read(self.desk.ruleset.grammar(self.desk.setup), f"{self.draft}\n{order}".splitlines(), desk=self.desk)

    def passes(self, order):
        try:
            return not (reading := self.reading(order)).problems and bool(self.desk.check(reading.lines))
        except Refused:
            return False

    def of(self, piece=None, verb=None):
        return [c for c in list_choices(self.desk, self.preview, piece).choices if verb in (None, c.verb)]

    def likely(self, piece=None, verb=None):
        return [str(choice.order) for choice in self.of(piece, verb) if not choice.unlikely]

    def places(self, piece, verb):
        return {choice.place for choice in self.of(piece, verb) if choice.place}

    def refused(self, piece=None):
        return [str(choice.order) for choice in self.of(piece) if not self.passes(choice.order)]
