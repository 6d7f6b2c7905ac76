"""The promises that every ruleset must keep, checked on one game of seeded random play."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from msgspec import structs

from pbem.engine.desk import as_lines
from pbem.engine.dice import Stream, packed
from pbem.engine.orders import End, IllegalOrder, Refused, Resign
from pbem.engine.parsing.reader import read
from pbem.engine.picture import Picture
from pbem.engine.records import Order, Seat, working_copy
from pbem.engine.report import Example, as_text
from pbem.engine.run import decide
from pbem.history import briefing, export, interventions, referee, story
from pbem.history.audit import audit
from pbem.history.events import MovePlayed
from pbem.history.formats import format_of, plain
from pbem.history.game import Game, replay
from pbem.history.referee import Change, Made
from pbem.history.seen import Reader, seen_by
from pbem.playtest import pictures
from pbem.playtest.match import NOW, Match, legal_part


class Nonconformity(AssertionError):
    pass


@dataclass
class Tally:
    """How much a run exercised, so that a caller can tell it was not idle."""

    moves: int = 0
    refusals: int = 0
    scrambles: int = 0
    examples: int = 0
    rewinds: int = 0
    rulings: int = 0
    pictures: int = 0


def check_conformance(ruleset: str, seats: int, seed: int, options: Mapping[str, Any] | None = None) -> Tally:
    """Play an installed ruleset to its end at random. Raises AssertionError, with the seed, at a broken promise."""
    match = Match(format_of(ruleset), seats, seed, options or {})
    suite = _Suite(match, Random(seed))
    try:
        while match.asked:
            suite.move()
            suite.meddle()
        suite.finish()
    except Exception as error:
        error.add_note(f"{ruleset}, {seats} seats, seed {seed}, position {match.game.position}")
        raise
    return suite.tally


def _require(promise: bool, words: str) -> None:
    if not promise:
        raise Nonconformity(words)


class _Suite:
    def __init__(self, match: Match, random: Random) -> None:
        self.match, self.random, self.tally = match, random, Tally()
        self.rules = match.game.play.ruleset
        # A second copy of the game that knows only the stored bytes.
        self.reloaded = replay(match.links)

    def move(self) -> None:
        game, seat = self.match.game, self.random.choice(self.match.asked)
        # Random orders find the odd corners, and sparring gets as far as the dear and the rare.
        player = self.rules.spar if self.random.random() < 0.4 else self.rules.random_orders
        orders = list(player(game.desk(seat), self.random))
        if self.random.random() < 0.005:
            seat, orders = self.random.choice(self._playing(game)), [Resign()]
        self._orders_read_back(game, orders)
        self._examples_are_legal(game, seat)
        for watcher in {seat, self.random.choice(self._playing(game))}:
            self._nothing_leaks(game, watcher, orders)
        orders, refusals = legal_part(game.desk(seat), orders)
        self.tally.refusals += refusals
        change = self.match.play(seat, orders)
        self._rerun_agrees(change)
        self._facts_tell_no_more_than_views(game, change)
        self.reloaded = self.reloaded.advanced(change.links)
        _require(self.reloaded == change.game, "the reloaded game differs from the live one")
        self.tally.moves += 1

    def finish(self) -> None:
        game = self.match.game
        _require(game.status == "finished", "nobody is asked anything, yet the game has not ended")
        _require(replay(self.match.links) == game, "the game replayed from its start differs from the live one")
        _require(self.tally.scrambles > 0, "scramble never changed anything, so leaks went unchecked")
        links, first = self.match.links, replay(self.match.links[:1])
        audit(export.read(io.BytesIO(b"".join(export.write(game, links, self.match.seed)))))
        for seat in (None, *game.play.setup.seats):
            game.format.check("view", plain(game.desk(seat).view))
            game.format.check("view", plain(first.desk(seat).view))
            as_text(briefing.report(game, Reader(seat), [seen_by(Reader(seat), game, link) for link in links]))
        for seat in (None, 0):
            self._picture(game, seat)
        for only in (story.Filter(), story.Filter(dice=True)):
            as_text(story.sections(story.story(game, links, Reader(0, whole=True), only), Reader()))

    def meddle(self) -> None:
        """Now and then, and always early on, do to the game what a vote or an operator can."""
        if not self.match.asked or (self.tally.moves not in (3, 4, 5) and self.random.random() > 0.06):
            return
        game = self.match.game
        act = (self._rewind, self._rule, self._replace)[self.tally.moves % 3]
        if made := act(game, referee.dice_for(game, self.match.seed)):
            self.match.record(Change(game).settled(made, self.match.seed))
            self.reloaded = replay(self.match.links)
            _require(self.reloaded == self.match.game, "after a change from outside, the reloaded game differs")

    def _rewind(self, game: Game, dice: Stream) -> Made:
        past = replay(self.match.links[: self.random.randrange(max(2, game.position - 4), game.position)])
        made = interventions.rewound(game, past, dice, None, "", None, NOW)
        assert made.play
        if all(position <= past.position for position in game.table.changed.values()):
            for seat in game.play.setup.seats:
                same = self.rules.view(made.play.state, seat) == past.desk(seat).view
                _require(same, f"a rewind changes what seat {seat} could see at that position")
        self.tally.rewinds += 1
        return made

    def _rule(self, game: Game, dice: Stream) -> Made | None:
        correction = self.rules.random_correction(game.play.state, self.random)
        _require(game.grammar.correction(str(correction)) == correction, f'"{correction}" does not read back the same')
        with suppress(IllegalOrder):
            interventions.foresee_ruling(game, self.random.choice([None, *game.play.setup.seats]), correction)
        try:
            made = interventions.ruled(game, dice, correction, None, "", NOW)
        except IllegalOrder:
            return None
        self.tally.rulings += 1
        return made

    def _replace(self, game: Game, dice: Stream) -> Made:
        return interventions.seat_changed(game, dice, self.random.choice(self._playing(game)), True, "replaced", NOW)

    def _playing(self, game: Game) -> list[Seat]:
        return [seat for seat in game.play.setup.seats if seat not in game.play.pending.out]

    def _orders_read_back(self, game: Game, orders: Sequence[Order]) -> None:
        for order in orders:
            _require(game.grammar.reads(str(order)) == order, f'"{order}" does not read back as the same order')
            _require(game.format.order(plain(order)) == order, f'"{order}" does not survive as JSON')

    def _examples_are_legal(self, game: Game, seat: Seat) -> None:
        desk = game.desk(seat)
        for block in (block for section in self.rules.report(desk) for block in section.blocks):
            if isinstance(block, Example):
                reading = read(game.grammar, [block.order], desk=desk)
                legal = not reading.problems and desk.allows(*(line.order for line in reading.lines))
                _require(legal, f'the report suggests "{block.order}", which is refused')
                self.tally.examples += 1

    def _scrambled(self, game: Game, seat: Seat) -> Game:
        state, pending = working_copy(game.play.state), game.play.pending
        self.rules.scramble(state, seat, self.random)
        self.tally.scrambles += state != game.play.state
        return replace(game, play=replace(game.play, state=state, pending=pending))

    def _nothing_leaks(self, game: Game, seat: Seat, orders: Sequence[Order]) -> None:
        other = self._scrambled(game, seat)
        pending = other.play.pending
        # The engine's own secrets: other seats' waiting orders, and who else was asked for a response.
        queue = tuple(q if q.seat == seat else structs.replace(q, text="end", order=End()) for q in pending.queue)
        prompts = tuple(p for p in pending.prompts if p.question.seat == seat or p.question.pace == "turn")
        other = replace(other, play=replace(other.play, pending=structs.replace(pending, queue=queue, prompts=prompts)))
        for what, one, two in zip(
            _SHOWN, self._shown(game, seat, orders), self._shown(other, seat, orders), strict=True
        ):
            _require(one == two, f"the {what} of seat {seat} depends on what it cannot see")
        # Drawing costs more than the rest of a move.
        if self.tally.moves % 8 == 1:
            same = self._picture(game, seat) == self._picture(other, seat)
            _require(same, f"the picture of seat {seat} depends on what it cannot see")

    def _picture(self, game: Game, seat: Seat | None) -> Picture | None:
        lately = [fact for link in self.match.links[-3:] for fact in seen_by(Reader(seat), game, link).facts]
        if picture := self.rules.picture(game.desk(seat), lately):
            for fault in pictures.faults(picture, game.grammar):
                raise Nonconformity(f"the picture of {'the public' if seat is None else f'seat {seat}'} {fault}")
            self.tally.pictures += 1
        return picture

    def _shown(self, game: Game, seat: Seat, orders: Sequence[Order]) -> list[Any]:
        desk = game.desk(seat)
        checked: Any
        try:
            checked = desk.check(as_lines(orders))
        except Refused as refused:
            checked = refused.problems
        hint = self.rules.bot(desk) if desk.question else []
        _require(not hint or desk.allows(*hint), f"the bot's orders are refused: {'; '.join(map(str, hint))}")
        return [desk.view, as_text(briefing.report(game, Reader(seat), [])), checked, hint]

    def _decide_again(self, game: Game, change: Change) -> Any:
        move = change.events[0]
        assert isinstance(move, MovePlayed)
        dice = referee.dice_for(game, self.match.seed, [move.entropy])
        return move, decide(game.play, move.seat, move.lines, dice, move.position)

    def _rerun_agrees(self, change: Change) -> None:
        move, again = self._decide_again(self.reloaded, change)
        same = (again.facts, packed(again.rolls)) == (move.outcome.facts, move.outcome.rolls)
        _require(same and again.play.pending == move.outcome.pending, "the same orders and dice gave other facts")

    def _facts_tell_no_more_than_views(self, game: Game, change: Change) -> None:
        """Where a move leaves its sender the same view in two worlds, it must have told them the same facts."""
        first = change.events[0]
        assert isinstance(first, MovePlayed)
        seat = first.seat
        move, there = self._decide_again(self._scrambled(game, seat), change)
        ended = change.game.play.pending.ending or there.play.pending.ending
        if not ended and self.rules.view(there.play.state, seat) == change.game.desk(seat).view:
            told = [[t.fact for t in facts if t.reaches(seat)] for facts in (move.outcome.facts, there.facts)]
            _require(told[0] == told[1], f"a fact tells seat {seat} something that its view hides")


_SHOWN = ("view", "report", "errors or dry run", "hint")
