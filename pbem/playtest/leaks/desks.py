"""Find secrets in what a reader is shown at a pause: its view, report, story, picture, dry runs, hints and choices.

All but the view are made from a desk and from the facts that reached it. So they can leak only what the view does, or
what the ruleset has remembered on the side, and the second shows when they are made again after another game.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from msgspec import structs

from pbem.engine.desk import as_lines
from pbem.engine.orders import End, Refused
from pbem.engine.records import Fact, Order, Seat
from pbem.engine.render.report import Section, as_text
from pbem.engine.ruleset import list_choices
from pbem.engine.run import begin
from pbem.history import referee
from pbem.history.game import Game
from pbem.history.reports import briefing
from pbem.history.reports.seen import Reader
from pbem.playtest.faults import Nonconformity, reader_name
from pbem.playtest.leaks.paths import MISSING, at, differences, written
from pbem.playtest.leaks.twins import OtherDice, Twins, playing

# How many sights are made again at the end of a game.
RECALLED = 5
# Enough for the search to choose by, in a part of its usual time.
SEARCH_TRIALS = 3


@dataclass(frozen=True)
class Sight:
    """A reader's look at a game, with orders to check and the facts that reached it lately."""

    game: Game
    reader: Seat | None
    orders: Sequence[Order]
    facts: Sequence[Fact]
    with_picture: bool

    def shown(self, *, after: Callable[[], object] = lambda: None) -> dict[str, Any]:
        game, rules = self.game, self.game.play.ruleset
        desk = game.desk(self.reader)
        after()
        shown: dict[str, Any] = {"story": [Section("", rules.narrate(desk.setup, self.reader, self.facts))]}
        if self.with_picture:
            shown["picture"] = rules.picture(desk, self.facts)
        if self.reader is not None:
            try:
                shown["refusal or dry run"] = vars(desk.check(as_lines(self.orders)))
            except Refused as refused:
                shown["refusal or dry run"] = refused.problems
        if desk.question:
            shown["hint"] = list(rules.bot(desk))
            shown["reasons for the hint"] = list(rules.explain(desk, shown["hint"]))
            shown["list of choices"] = [*list_choices(desk, rules.preview(desk, ())).choices]
        shown["report"] = as_text([briefing.standing(game, Reader(self.reader)), *rules.report(desk)])
        return shown


class DeskLeaks:
    def __init__(self, twins: Twins) -> None:
        self.twins = twins
        self.scrambles = 0
        self._sights: list[tuple[Sight, dict[str, Any]]] = []

    def check_views(self, game: Game) -> None:
        view = game.play.ruleset.view
        for seat in playing(game.play):
            other = self.twins.scrambled(game.play, seat).state
            self.scrambles += other != game.play.state
            for reader in (seat, None):
                _same("view", reader, view(game.play.state, reader), view(other, reader))

    def check(self, sight: Sight) -> dict[str, Any]:
        """Returns what was shown."""
        shown = sight.shown()
        self._compare(sight, shown, replace(sight, game=self._twin(sight.game, sight.reader)).shown())
        self._sights.append((sight, shown))
        return shown

    def check_hard_bot(self, game: Game, seat: Seat) -> Sequence[Order]:
        """Returns its answer. One that is left to chance fails too."""
        rules = copy(game.play.ruleset)
        rules.effort = replace(rules.effort, trials=SEARCH_TRIALS)
        hard_bot = rules.hard_bot
        answer = hard_bot(game.desk(seat))
        _same("hard bot's answer", seat, answer, hard_bot(self._twin(game, seat).desk(seat)))
        return answer

    def recall(self, effort: int) -> None:
        """Show some of the game's sights again, each when the ruleset has just begun a game with other dice."""
        random, sights, self._sights = self.twins.random, self._sights, []
        drawn = [each for each in sights if each[0].with_picture]
        chosen = random.sample(drawn, min(2 * effort, len(drawn)))
        chosen += random.sample(sights, min(RECALLED * effort, len(sights)))
        for sight, shown in chosen:
            play, dice = sight.game.play, OtherDice(referee.dice_for(sight.game, b""), random)
            again = sight.shown(after=partial(begin, play.ruleset, play.setup, dice, 2))
            self._compare(sight, shown, again)

    def _twin(self, game: Game, reader: Seat | None) -> Game:
        play, pending = self.twins.scrambled(game.play, reader), game.play.pending
        # The engine's own secrets: other seats' waiting orders, and who else was asked for a response.
        queue = tuple(q if q.seat == reader else structs.replace(q, text="end", order=End()) for q in pending.queue)
        prompts = tuple(p for p in pending.prompts if p.question.seat == reader or p.question.pace == "turn")
        return replace(game, play=replace(play, pending=structs.replace(pending, queue=queue, prompts=prompts)))

    def _compare(self, sight: Sight, shown: dict[str, Any], other: dict[str, Any]) -> None:
        for route in shown:
            _same(route, sight.reader, shown[route], other[route])


def _same(route: str, reader: Seat | None, one: Any, other: Any) -> None:
    if one == other:
        return
    path = next(differences(one, other), None)
    path = next(differences(other, one), ()) if path is None else path
    first, second = _excerpts(at(one, path), at(other, path))
    place = f"{written(path).removeprefix('.')} is " if route == "view" else ""
    words = f"the {route} of {reader_name(reader)} depends on what it cannot see"
    raise Nonconformity(f"{words}: {place}{first} in this game, and {second} in one with other secrets")


def _excerpts(*values: Any) -> list[str]:
    texts = ["nothing" if value is MISSING else repr(value) for value in values]
    parting = next(
        (n for n, (one, other) in enumerate(zip(*texts, strict=False)) if one != other), min(map(len, texts))
    )
    start = max(0, parting - 80)
    return [f"{'...' * bool(start)}{text[start : start + 200]}{'...' * (len(text) > start + 200)}" for text in texts]
