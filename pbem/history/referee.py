"""Make a game's next events. Nothing here stores anything, so a move that fails leaves no trace."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pbem.engine.dice import Stream, commitment, packed
from pbem.engine.orders import Line, Refused
from pbem.engine.pending import Prompt
from pbem.engine.records import Seat, Setup, Shape
from pbem.engine.run import Decision, Play, begin, decide
from pbem.history import events
from pbem.history.chain import Link, chained
from pbem.history.events import Door, Event, Timing
from pbem.history.formats import Format
from pbem.history.game import Game


@dataclass(frozen=True)
class Change:
    """New events, and the game as they leave it."""

    game: Game
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()

    def then(self, event: Event, play: Play | None = None) -> "Change":
        game, salt = self.game, secrets.token_hex(16)
        body = game.format.encode(event)
        link = Link(event.position, str(event.__struct_config__.tag), salt, body, chained(game.head, salt, body))
        after = replace(
            game, play=play or game.play, table=game.table.after(event), position=link.position, head=link.hash
        )
        return Change(after, (*self.events, event), (*self.links, link))


class RulesCrashed(Exception):
    """A bug in a ruleset. `change` retires any dice that the attempt drew on, and alters nothing else."""

    def __init__(self, change: Change) -> None:
        super().__init__(f"the rules of {change.game.created.ruleset} crashed")
        self.change = change


@dataclass(frozen=True)
class Submission:
    seat: Seat
    door: Door
    lines: Sequence[Line]
    # Text the sender chose. That of a seat's first move is mixed into the dice.
    entropy: str = ""


def create(
    format: Format,
    id: str,
    names: Sequence[str],
    bots: Sequence[Seat],
    options: Shape,
    data: Shape,
    timing: Timing,
    seed: bytes,
    now: datetime,
) -> Change:
    ruleset = format.ruleset
    setup = Setup(tuple(names), options, data)
    created = events.GameCreated(1, 1, now, id, ruleset.id, setup, tuple(bots), timing, commitment(seed))
    change = Change(Game.before(created)).then(created)
    dice = Stream(seed, [], 1)
    decision = begin(ruleset, setup, dice, 2)
    return change.then(events.GameStarted(1, 2, now, _outcome(change.game, decision, dice, now)), decision.play)


def play(game: Game, seed: bytes, submission: Submission, now: datetime) -> Change:
    """Check a submission and carry it out. Raises Refused or RulesCrashed."""
    seat, position = submission.seat, game.position + 1
    adds_entropy = submission.entropy and seat not in game.table.entropy
    entropy = hashlib.sha256(submission.entropy.encode(errors="replace")).hexdigest() if adds_entropy else None
    dice = Stream(seed, [*game.table.entropy.values(), *filter(None, [entropy])], game.table.streams + 1)
    prompt = game.prompt_for(seat) if any(not line.order.anytime for line in submission.lines) else None
    try:
        game.desk(seat).check(submission.lines)
        decision = decide(game.play, seat, submission.lines, dice, position)
        move = events.MovePlayed(
            1,
            position,
            now,
            seat=seat,
            door=submission.door,
            prompt=prompt.id if prompt else None,
            public=prompt.question.pace == "turn" if prompt else seat in decision.play.pending.out,
            entropy=entropy,
            lines=tuple(submission.lines),
            outcome=_outcome(game, decision, dice, now),
        )
        change = Change(game).then(move, decision.play)
    except Refused:
        raise
    except Exception as error:
        retired = events.DiceRetired(1, position, now, game.table.streams + 1)
        raise RulesCrashed(Change(game).then(retired) if dice.touched else Change(game)) from error
    return (
        change.then(events.SeedRevealed(1, position + 1, now, seed.hex())) if decision.play.pending.ending else change
    )


def _outcome(game: Game, decision: Decision, dice: Stream, now: datetime) -> events.Outcome:
    pending = decision.play.pending
    return events.Outcome(
        rules_version=game.play.ruleset.version,
        facts=decision.facts,
        stream=game.table.streams + 1 if dice.touched else None,
        rolls=packed(decision.rolls),
        results=decision.results,
        pending=pending,
        deadlines=tuple(events.Deadline(prompt.id, _deadline(game, prompt, now)) for prompt in pending.prompts),
    )


def _deadline(game: Game, prompt: Prompt, now: datetime) -> datetime:
    """A turn that stays open keeps its deadline, or it could be spun out for ever."""
    before = game.prompt_for(prompt.question.seat)
    if before and (before == prompt or (before.question == prompt.question and prompt.question.pace == "turn")):
        return game.table.deadlines[before.id]
    return _afresh(game, prompt, now)


def extending(change: Change, prompts: Sequence[Prompt], now: datetime) -> Change:
    """Start these prompts' time again from now."""
    deadlines = tuple(events.Deadline(prompt.id, _afresh(change.game, prompt, now)) for prompt in prompts)
    return change.then(events.DeadlinesExtended(1, change.game.position + 1, now, deadlines)) if prompts else change


def _afresh(game: Game, prompt: Prompt, now: datetime) -> datetime:
    timing = game.created.timing
    return now + timedelta(hours=timing.turn_hours if prompt.question.pace == "turn" else timing.response_hours)
