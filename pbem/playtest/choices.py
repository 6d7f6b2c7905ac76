"""Check a ruleset's choices against its dry run: each one passes, and none that would pass is left out.

To find one left out, an order that was listed, or that the picture would write, is tried with other pieces and places.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError, fromstring

from pbem.engine.choices import Choice, ChoiceList, gapped
from pbem.engine.desk import Desk, DryRun, Preview, as_lines
from pbem.engine.orders import End, Refused, UnknownName
from pbem.engine.parsing.reader import read
from pbem.engine.records import Fact, Order, Seat
from pbem.engine.rules import Rules
from pbem.engine.ruleset import list_choices
from pbem.history.game import Game
from pbem.playtest.faults import Nonconformity, refusal, require, shortened

_PIECE, _GAP = "\0", "\1"


class _Pattern(NamedTuple):
    """An order's text with a gap for its place or its target, and perhaps one for its piece."""

    text: str
    gap: str


@dataclass
class _Board:
    """What a picture lets a player point at."""

    # In the order drawn, in which neighbours mostly follow each other.
    places: dict[str, int] = field(default_factory=dict)
    pieces: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    patterns: dict[str, list[_Pattern]] = field(default_factory=lambda: defaultdict(list))


def _board(desk: Desk[Any]) -> _Board:
    board, elements = _Board(), []
    # Another check says what is wrong with a faulty picture.
    with suppress(ParseError):
        elements = [*fromstring(picture.svg).iter()] if (picture := desk.ruleset.picture(desk, ())) else []
    for marks in (element.attrib for element in elements if "data-place" in element.attrib):
        board.places.setdefault(marks["data-place"], len(board.places))
        if piece := marks.get("data-piece"):
            board.pieces[piece].add(marks["data-place"])
            for name, gap in (("place", "place"), ("piece", "target")):
                if text := marks.get(f"data-on-{name}"):
                    board.patterns[piece].append(_Pattern(text.replace(f"{{{name}}}", _GAP), gap))
    return board


class ChoiceChecks:
    """At each look it tries up to `most` listed orders, and as many that are not listed."""

    def __init__(self, random: Random, most: int = 12) -> None:
        self.random, self.most = random, most
        self.tried = 0
        self._places: set[str] = set()
        # By kind of question, the patterns that suit any piece.
        self._patterns: dict[str, set[_Pattern]] = defaultdict(set)

    def check(self, game: Game, seat: Seat, draft: Sequence[Order] = (), piece: str | None = None) -> None:
        """The whole list, and that of this piece, or else of a piece and a card at random."""
        desk, draft = game.desk(seat), [*takewhile(lambda order: order != End(), draft)]
        if not desk.question:
            return
        if draft and not (desk.allows(*draft) and not read(game.grammar, map(str, draft), desk=desk).problems):
            draft = []
        preview, board = desk.ruleset.preview(desk, draft), _board(desk)
        if draft:
            before, board = board, _board(replace(desk, view=desk.ruleset.view(preview.state, seat)))
            for name, places in board.pieces.items():
                places |= before.pieces[name]
        look = _Look(game, desk, preview, board)
        whole = list_choices(desk, look.preview)
        self._all_pass(look, whole.choices)
        pieces = sorted({*filter(None, (choice.piece for choice in whole.choices)), *board.patterns})
        cards = sorted({*filter(None, (choice.card for choice in whole.choices))})
        chosen: Sequence[str | None] = (
            [piece] if piece else [self.random.choice(names) for names in (pieces, cards) if names]
        )
        for each in chosen or [None]:
            self._check_one(look, each, whole)

    def _check_one(self, look: "_Look", piece: str | None, whole: ChoiceList) -> None:
        try:
            own = list_choices(look.desk, look.preview, piece) if piece else whole
        except UnknownName:
            own = ChoiceList()
        self._all_pass(look, own.choices if piece else ())
        listed = {choice.order for choice in own.choices}
        for choice in (choice for choice in whole.choices if piece and piece in (choice.piece, choice.card)):
            require(own.more or choice.order in listed, f'the choices of {piece} leave out "{choice.order}"')
        if not own.more:
            self._none_missing(look, piece, [c for c in own.choices if piece == (c.piece or c.card)], whole.choices)

    def _all_pass(self, look: "_Look", choices: Sequence[Choice]) -> None:
        self._places.update(choice.place for choice in choices if choice.place)
        by_kind = defaultdict[object, list[Choice]](list)
        for choice in choices:
            by_kind[type(choice.order), choice.card].append(choice)
        sample = [
            *map(self.random.choice, by_kind.values()),
            *self.random.sample(choices, min(self.most, len(choices))),
        ]
        for choice in [*dict.fromkeys(sample)][: max(self.most, len(by_kind))]:
            order, passed = look.tried(str(choice.order))
            if passed is None:
                reason = look.refusal(str(choice.order))
                raise Nonconformity(f'the choices offer "{choice.order}"{look.after}, which is refused: {reason}')
            is_as_meant = order == choice.order or passed.facts == look.facts_of(choice.order)
            require(is_as_meant, f'the choices offer "{choice.order}"{look.after}, which reads as "{order}"')
            self.tried += 1
        if (board := look.board).places and not look.preview.orders:
            named = {name for choice in choices for name in (choice.piece, choice.target) if name}
            require(
                named <= {*board.pieces}, f"the choices name pieces that the picture lacks: {named - {*board.pieces}}"
            )
            # A picture may show only part of a large board.
            places = {choice.place for choice in choices if choice.place}
            require(not places or bool(places & {*board.places}), "the picture has none of the places in the choices")

    def _none_missing(self, look: "_Look", piece: str | None, own: Sequence[Choice], whole: Sequence[Choice]) -> None:
        board, known = look.board, {str(choice.order) for choice in (*own, *whole)}
        here = board.pieces.get(piece or "", set())
        fillings = {
            "place": sorted({*(board.places or self._places)} - here),
            "target": sorted(name for name, places in board.pieces.items() if not places & here),
        }
        patterns = sorted(set(self._patterns_of(look, piece, own, whole)), key=lambda pattern: pattern[:2])
        probes = [(pattern, name) for pattern in patterns for name in fillings[pattern.gap]]
        probes = [(pattern, name) for pattern, name in probes if pattern.text.replace(_GAP, name) not in known]
        # What is left out is most likely at the edge of what is listed.
        edge = {board.places[c.place] + step for c in own if c.place and c.place in board.places for step in (-1, 1)}
        self.random.shuffle(probes)
        likely = [probe for probe in probes if board.places.get(probe[1]) in edge][: self.most // 2]
        for pattern, name in [*dict.fromkeys((*likely, *probes))][: self.most]:
            order, passed = look.tried(text := pattern.text.replace(_GAP, name))
            is_its_own = not piece or (piece in text) == (piece in str(order))
            if passed and look.is_judged(passed) and is_its_own and str(order) not in known:
                # It may be listed in other words.
                alike = [choice for choice in own if getattr(choice, pattern.gap) == name]
                if not any(look.is_same(order, passed, choice) for choice in alike):
                    whose = f" of {piece}" if piece else ""
                    raise Nonconformity(f'the choices{whose} leave out "{order}"{look.after}, which is legal')

    def _patterns_of(
        self, look: "_Look", piece: str | None, own: Sequence[Choice], whole: Sequence[Choice]
    ) -> Iterator[_Pattern]:
        assert look.desk.question
        shared = self._patterns[look.desk.question.kind]
        for is_own, choices in ((True, own), (False, whole)):
            for choice in {(type(c.order), c.piece, c.part, bool(c.place), c.unlikely): c for c in choices}.values():
                gap = "place" if choice.place else "target"
                if text := gapped(str(choice.order), getattr(choice, gap), _GAP):
                    yield from [_Pattern(text, gap)] * is_own
                    if not choice.part and (general := gapped(text, choice.piece, _PIECE)):
                        shared.add(_Pattern(general, gap))
        if piece in look.board.pieces and not look.preview.orders:
            yield from look.board.patterns.get(piece, ())
        if piece in look.board.pieces:
            yield from (_Pattern(pattern.text.replace(_PIECE, piece), pattern.gap) for pattern in shared)


@dataclass(frozen=True)
class _Look:
    game: Game
    desk: Desk[Any]
    preview: Preview
    board: _Board

    @property
    def after(self) -> str:
        return f" after {shortened('; '.join(map(str, self.preview.orders)))}" * bool(self.preview.orders)

    def tried(self, text: str) -> tuple[Order | None, DryRun | None]:
        """How an order is read below the draft, and its dry run unless it is refused."""
        reading = read(self.game.grammar, [*map(str, self.preview.orders), text], desk=self.desk)
        if reading.problems or len(reading.lines) <= len(self.preview.orders):
            return None, None
        try:
            return reading.lines[-1].order, self.desk.check(reading.lines)
        except Refused:
            return reading.lines[-1].order, None

    def refusal(self, text: str) -> str:
        reading = read(self.game.grammar, [*map(str, self.preview.orders), text], desk=self.desk)
        return refusal(self.desk, reading.lines, reading.problems) or "It is not read as an order."

    def facts_of(self, order: Order) -> tuple[Fact, ...] | None:
        """None if its dry run foresees nothing."""
        with suppress(Refused):
            return self.desk.check(as_lines([*self.preview.orders, order])).facts or None
        return None

    def is_judged(self, passed: DryRun) -> bool:
        """Beyond a roll or a secret, a check lets almost anything pass."""
        foresees = type(self.desk.ruleset).foresee is not Rules.foresee
        return foresees or passed.results[-1].outcome == "done"

    def is_same(self, order: Order | None, passed: DryRun, choice: Choice) -> bool:
        return type(order) is type(choice.order) or self.facts_of(choice.order) == passed.facts
