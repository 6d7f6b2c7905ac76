"""The promises that every ruleset must keep, checked by seeded random play."""

import io
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from pbem.engine.context import Context
from pbem.engine.desk import Desk, as_lines
from pbem.engine.dice import Stream, packed
from pbem.engine.orders import IllegalOrder, Resign
from pbem.engine.parsing.reader import read
from pbem.engine.pending import Pending
from pbem.engine.records import Fact, Order, Seat
from pbem.engine.render.picture import Picture
from pbem.engine.render.report import as_text, examples
from pbem.engine.ruleset import Ruleset
from pbem.engine.steps import Consequences
from pbem.history import interventions, referee
from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.events import MovePlayed
from pbem.history.formats import format_of, plain
from pbem.history.game import Game, beginning, replay
from pbem.history.referee import Change, Made
from pbem.history.reports import briefing, story
from pbem.history.reports.seen import Reader, seen_by
from pbem.playtest import mistakes, pictures
from pbem.playtest.choices import ChoiceChecks
from pbem.playtest.faults import Nonconformity, reader_name, refusal, require
from pbem.playtest.leaks.desks import DeskLeaks, Sight
from pbem.playtest.leaks.moves import MoveLeaks
from pbem.playtest.leaks.signs import SignsOfSecrets
from pbem.playtest.leaks.twins import Action, Twins, playing
from pbem.playtest.match import NOW, Match, legal_part

# A game may be over before it has shown anything, so more are played until there have been this many.
ENOUGH_MOVES, ENOUGH_STEPS, MOST_GAMES = 20, 30, 30
# The hard bot is first checked at this move.
SEARCH_FROM = 7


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
    twins: int = 0
    choices: int = 0
    searches: int = 0


def check_conformance(ruleset: str, seats: int, seed: int, options: Mapping[str, Any] | None = None) -> Tally:
    """Play an installed ruleset to its end at random. Raises AssertionError, with the seed, at a broken promise."""
    # The bot's orders alone would reach too little of the game for a pass to mean anything.
    has_orders = type(format_of(ruleset).ruleset).random_orders is not Ruleset.random_orders
    require(has_orders, f"{ruleset} gives the suite no orders to play: write random_orders(desk, random)")
    tally, twins = Tally(), Twins(Random(f"twins {seed}"))
    moves, desks, signs = MoveLeaks(twins), DeskLeaks(twins), SignsOfSecrets()
    for number in range(MOST_GAMES):
        game_seed = f"{seed}/{number}" if number else seed
        match = Match(format_of(ruleset), seats, game_seed, options or {})
        try:
            _Suite(match, Random(game_seed), tally, moves, desks, signs).play()
        except Exception as error:
            where = f"{ruleset}, {seats} seats, seed {seed}, game {number + 1}, position {match.game.position}"
            if isinstance(error, Nonconformity):
                error.args = (f"{error} ({where})",)
            else:
                error.add_note(where)
            raise
        if tally.moves >= ENOUGH_MOVES and moves.steps >= ENOUGH_STEPS * moves.effort:
            break
    tally.scrambles, tally.twins = desks.scrambles, moves.compared
    if signs.first and not tally.scrambles:
        raise Nonconformity(
            f"{signs.first}, but scramble never changed anything, so leaks went unchecked: write "
            f"scramble(state, seat, random) to change all that is hidden from that seat "
            f"({ruleset}, {seats} seats, seed {seed})"
        )
    return tally


class _Suite:
    def __init__(
        self, match: Match, random: Random, tally: Tally, moves: MoveLeaks, desks: DeskLeaks, signs: SignsOfSecrets
    ) -> None:
        self.match, self.random, self.tally, self.moves, self.desks = match, random, tally, moves, desks
        self.rules, self.signs = match.game.play.ruleset, signs
        self.choices = ChoiceChecks(Random(match.seed))
        # A second copy of the game that knows only the stored bytes.
        self.reloaded = replay(match.links)
        self.answered_from: dict[Seat, Desk[Any]] = {}
        self.to_search: list[tuple[Game, Seat]] = []

    def play(self) -> None:
        before = beginning(self.match.links[0])
        opening = replace(before.play, pending=Pending((self.rules.opening(),)))
        self.moves.check(Action(opening, referee.dice_for(before, self.match.seed), 2))
        while self.match.asked:
            self.move()
            self.meddle()
        self.tally.choices += self.choices.tried
        self.finish()

    def move(self) -> None:
        game, seat = self.match.game, self.random.choice(self.match.asked)
        # First, since the other checks would take a shared part for a leak.
        if self.match.moves < 3 or self.match.moves % 7 == 3:
            mistakes.check_states_are_separate(game, seat)
        mistakes.check_default(game, seat)
        # Random orders find the odd corners, and sparring gets as far as the dear and the rare.
        player = self.rules.spar if self.random.random() < 0.4 else self.rules.random_orders
        orders = list(player(game.desk(seat), self.random))
        if self.random.random() < 0.005:
            seat, orders = self.random.choice(playing(game.play)), [Resign()]
        self._orders_read_back(game, orders)
        self._examples_are_legal(game, seat)
        self._desks_keep_secrets(game, seat, orders)
        self.moves.twins.note(game.desk(seat), orders)
        orders, refusals = legal_part(game.desk(seat), orders)
        self.tally.refusals += refusals
        if self.match.moves < 3 * self.moves.effort or self.match.moves % 7 == 3:
            self.choices.check(game, seat, orders[: self.choices.random.randrange(len(orders))])
        mistakes.check_foreseen_ending(game, seat, orders)
        change = self.match.play(seat, orders)
        mistakes.check_orders_are_taken(game, change.game, seat)
        move = self._rerun(change)
        self.reloaded = self.reloaded.advanced(change.links)
        require(self.reloaded == change.game, "the reloaded game differs from the live one")
        self.moves.check(move)
        self.tally.moves += 1

    def finish(self) -> None:
        game = self.match.game
        require(game.status == "finished", "nobody is asked anything, yet the game has not ended")
        require(replay(self.match.links) == game, "the game replayed from its start differs from the live one")
        self.desks.recall(self.moves.effort)
        # Late, since a leak would show here too, and the other checks name it better.
        for earlier, asked in self.to_search:
            self._check_hint(earlier.desk(asked), self.desks.check_hard_bot(earlier, asked))
        if not self.desks.scrambles:
            self.signs.note_facts(game, self.match.links)
        links, first = self.match.links, replay(self.match.links[:1])
        audit(export.read(io.BytesIO(b"".join(export.write(game, links, self.match.seed)))))
        for seat in (None, *game.play.setup.seats):
            game.format.check("view", plain(game.desk(seat).view))
            game.format.check("view", plain(first.desk(seat).view))
            as_text(briefing.report(game, Reader(seat), [seen_by(Reader(seat), game, link) for link in links]))
        for seat in (None, 0):
            self._check_picture(game, seat, self.rules.picture(game.desk(seat), self._lately(game, seat)))
        for only in (story.Filter(), story.Filter(dice=True)):
            as_text(story.sections(story.story(game, links, Reader(0, whole=True), only), Reader()))

    def meddle(self) -> None:
        """Now and then, and always early on, do to the game what a vote or an operator can."""
        if not self.match.asked or (self.tally.moves not in (3, 4, 5) and self.random.random() > 0.06):
            return
        game = self.match.game
        act = (self._rewind, self._rule, self._replace)[self.tally.moves % 3]
        self._check_act(game, referee.dice_for(game, self.match.seed), self.rules.reshuffle)
        if made := act(game, referee.dice_for(game, self.match.seed)):
            self.match.record(Change(game).settled(made, self.match.seed))
            self.reloaded = replay(self.match.links)
            require(self.reloaded == self.match.game, "after a change from outside, the reloaded game differs")

    def _rewind(self, game: Game, dice: Stream) -> Made:
        past = replay(self.match.links[: self.random.randrange(max(2, game.position - 4), game.position)])
        made = interventions.rewound(game, past, dice, None, "", None, NOW)
        assert made.play
        if all(position <= past.position for position in game.admin.changed.values()):
            for seat in game.play.setup.seats:
                same = self.rules.view(made.play.state, seat) == past.desk(seat).view
                require(same, f"a rewind changes what seat {seat} could see at that position")
        self.tally.rewinds += 1
        return made

    def _rule(self, game: Game, dice: Stream) -> Made | None:
        if not self.rules.types.corrections:
            return None
        correction = self.rules.random_correction(game.play.state, self.random)
        if correction is None:
            raise Nonconformity("the game has corrections, and none was tried: write random_correction(state, random)")
        require(game.grammar.correction(str(correction)) == correction, f'"{correction}" does not read back the same')
        with suppress(IllegalOrder):
            interventions.foresee_ruling(game, self.random.choice([None, *game.play.setup.seats]), correction)
        try:
            made = interventions.ruled(game, copy(dice), correction, None, "", NOW)
        except IllegalOrder:
            return None
        self._check_act(game, dice, lambda context: self.rules.correct(context, correction))
        self.tally.rulings += 1
        return made

    def _replace(self, game: Game, dice: Stream) -> Made:
        seat = self.random.choice(playing(game.play))
        self._check_act(game, dice, lambda context: self.rules.forget(context.state, seat))
        return interventions.seat_changed(game, dice, seat, "normal", "replaced", NOW)

    def _check_act(self, game: Game, dice: Stream, act: Callable[[Context[Any]], Consequences]) -> None:
        self.moves.check(Action(game.play, dice, game.position + 1, act=act))

    def _orders_read_back(self, game: Game, orders: Sequence[Order]) -> None:
        for order in orders:
            game.format.check_listed(order)
            require(game.grammar.reads(str(order)) == order, f'"{order}" does not read back as the same order')
            require(game.format.order(plain(order)) == order, f'"{order}" does not survive as JSON')

    def _examples_are_legal(self, game: Game, seat: Seat) -> None:
        desk = game.desk(seat)
        report, earlier = self.rules.report(desk), self.answered_from.get(seat)
        brief = self.rules.brief(desk, earlier, self._lately(game, seat), report) if earlier else None
        self.answered_from[seat] = desk
        for order in dict.fromkeys(
            example.order for example in examples([*report, *(brief.position if brief else ())])
        ):
            reading = read(game.grammar, [order], desk=desk)
            reason = refusal(desk, reading.lines, reading.problems)
            require(not reason, f'the report suggests "{order}", which is refused: {reason}')
            self.tally.examples += 1

    def _desks_keep_secrets(self, game: Game, seat: Seat, orders: Sequence[Order]) -> None:
        """Views are checked at every move. The rest costs more, and a picture more than a whole move."""
        self.desks.check_views(game)
        if not self.desks.scrambles:
            self.signs.note_views(game.play)
        count, desk = self.match.moves, game.desk(seat)
        if count < 3 * self.moves.effort or count % 4 == 1:
            other = self.random.choice([other for other in playing(game.play) if other != seat] or [seat])
            for reader in (seat, other, None):
                with_picture = count % 8 == 1 and (reader is not None or count % 16 == 1)
                shown = self.desks.check(Sight(game, reader, orders, self._lately(game, reader), with_picture))
                self._check_picture(game, reader, shown.get("picture"))
                self._check_hint(game.desk(reader), hint := shown.get("hint", []))
                reasons = shown.get("reasons for the hint", [])
                require(len(reasons) == len(hint), "`explain` must give one line for each of the bot's orders")
        elif desk.question:
            self._check_hint(desk, (self.rules.easy_bot if count % 4 == 3 else self.rules.bot)(desk))
        # A search is slow, so a run has time for few.
        if desk.question and self.tally.moves >= SEARCH_FROM * 8**self.tally.searches:
            self.to_search.append((game, seat))
            self.tally.searches += 1

    def _lately(self, game: Game, reader: Seat | None) -> list[Fact]:
        return [fact for link in self.match.links[-4:] for fact in seen_by(Reader(reader), game, link).facts]

    def _check_hint(self, desk: Desk[Any], hint: Sequence[Order]) -> None:
        reason = hint and refusal(desk, as_lines(hint))
        require(not reason, f"the bot's orders are refused: {'; '.join(map(str, hint))}: {reason}")

    def _check_picture(self, game: Game, reader: Seat | None, picture: Picture | None) -> None:
        if picture:
            for fault in pictures.faults(picture, game.grammar):
                raise Nonconformity(f"the picture of {reader_name(reader)} {fault}")
            self.tally.pictures += 1

    def _rerun(self, change: Change) -> Action:
        game, move = self.reloaded, change.events[0]
        assert isinstance(move, MovePlayed)
        dice = referee.dice_for(game, self.match.seed, [move.entropy])
        action = Action(game.play, dice, move.position, move.seat, move.lines)
        again = action.run()
        same = (again.facts, packed(again.rolls)) == (move.outcome.facts, move.outcome.rolls)
        require(same and again.play.pending == move.outcome.pending, "the same orders and dice gave other facts")
        return action
