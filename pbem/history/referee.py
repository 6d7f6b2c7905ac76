"""Make a game's next events. Nothing here stores anything, so a move that fails leaves no trace."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import structs

from pbem.engine.dice import Stream, packed
from pbem.engine.orders import IllegalOrder, Line, Refused
from pbem.engine.pending import Prompt
from pbem.engine.records import Seat
from pbem.engine.run import Decision, Play, begin, decide
from pbem.history import deadlines, events
from pbem.history.admin_state import AdminState
from pbem.history.chain import Link, chained
from pbem.history.dice_sources import MADE_UP
from pbem.history.events import Channel, Deadline, Event, GameCreated, Verdict, type_of
from pbem.history.game import Game


class Made(NamedTuple):
    """An event, and what the rules have already worked out about the game after it."""

    event: Event
    play: Play | None = None
    # The table where a rewind goes to.
    past: AdminState | None = None


class Change(NamedTuple):
    """New events, and the game as they leave it."""

    game: Game
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()

    @property
    def next(self) -> int:
        return self.game.position + 1

    def then(self, made: Event | Made) -> "Change":
        made = made if isinstance(made, Made) else Made(made)
        game, event, salt = self.game, made.event, secrets.token_hex(16)
        body = game.format.encode(event)
        link = Link(event.position, type_of(event), salt, body, chained(game.head, salt, body))
        admin = game.admin.after(event, made.past)
        after = game.after(link, made.play or game.play, admin)
        return Change(after, (*self.events, event), (*self.links, link))

    def settled(self, made: Made, seed: bytes) -> "Change":
        """Add an event that changes play, and what follows: a vote may be void, and the seed revealed."""
        change, now = self.then(made), made.event.at
        if change.game.admin.voting.open and _voids(made.event, self.game, change.game):
            change = change.vote_dropped("voided", now)
        if change.game.play.pending.ending:
            change = change.then(events.SeedRevealed(1, change.next, now, seed.hex()))
        return change

    def vote_dropped(self, verdict: Verdict, now: datetime) -> "Change":
        """Close a vote that was not carried, and give back the time for which it held the clocks."""
        game, vote = self.game, self.game.admin.voting.open
        assert vote
        change = self.then(events.VoteClosed(1, self.next, now, verdict))
        stopped = [(d, max(vote.at, d.since)) for d in game.admin.deadlines.values() if is_held(game, d)]
        new = [
            structs.replace(deadlines.restarted_at(game.timing, d, since, now), held=True)
            for d, since in stopped
            if since < now
        ]
        return extended(change, new, now, "vote") if new else change


def is_held(game: Game, deadline: Deadline) -> bool:
    """Silence would void the vote that its player may be waiting for. Once a turn, or it could be spun out."""
    vote = game.admin.voting.open
    return vote is not None and isinstance(vote.motion, events.Rewind | events.Ruling) and not deadline.held


def _voids(event: Event, before: Game, after: Game) -> bool:
    """An offer to pause or stop outlasts ordinary moves, or with many players it could never be answered."""
    vote, was, now = before.admin.voting.open, before.play.pending, after.play.pending
    about_the_position = vote is not None and isinstance(vote.motion, events.Rewind | events.Ruling)
    return (
        about_the_position
        or not isinstance(event, events.MovePlayed | events.OrdersRetracted)
        or bool(now.ending)
        or was.out != now.out
    )


class RulesCrashed(Exception):
    """A bug in a ruleset. Any dice that the attempt drew on must be retired."""

    def __init__(self, game: Game, touched_dice: bool) -> None:
        super().__init__(f"the rules of {game.created.ruleset} crashed")
        self.touched_dice = touched_dice

    def cleared(self, change: Change, now: datetime) -> Change:
        retired = events.DiceRetired(1, change.next, now, change.game.admin.dice_sources.streams + 1)
        return change.then(retired) if self.touched_dice else change


@contextmanager
def guarding(game: Game, dice: Stream) -> Iterator[None]:
    try:
        yield
    except (Refused, IllegalOrder):
        raise
    except Exception as error:
        raise RulesCrashed(game, dice.touched) from error


class Submission(NamedTuple):
    seat: Seat
    channel: Channel
    lines: Sequence[Line]
    # Text the sender chose. That of a seat's first move is mixed into the dice.
    entropy: str = ""
    excused: bool = False


def made_up() -> str:
    """For a request that brings no entropy of its own."""
    return f"\0{secrets.token_hex(16)}"


def hashed(entropy: str) -> str:
    """What the server made up is marked, so that an audit does not take it for a player's."""
    digest = hashlib.sha256(entropy.encode(errors="replace")).hexdigest()
    return MADE_UP + digest[len(MADE_UP) :] if entropy.startswith("\0") else digest


def dice_for(game: Game, seed: bytes, added: Sequence[str | None] = (), *, new_seed: bool = False) -> Stream:
    dice_sources = game.admin.dice_sources
    return Stream(seed, [*(() if new_seed else dice_sources.added), *filter(None, added)], dice_sources.streams + 1)


@dataclass(frozen=True)
class Acceptances:
    """As in GameStarted."""

    entropy: tuple[str | None, ...] = ()
    digests: tuple[str | None, ...] = ()
    order: tuple[Seat, ...] = ()


def create(created: GameCreated, seed: bytes, given: Acceptances = Acceptances()) -> Change:
    change = Change(Game.before(created)).then(created)
    return change.then(started(change.game, dice_for(change.game, seed, given.entropy), given, created.at))


def started(game: Game, dice: Stream, given: Acceptances | events.GameStarted, now: datetime) -> Made:
    decision = begin(game.play.ruleset, game.play.setup, dice, 2)
    made = outcome(game, decision, dice, now)
    return Made(events.GameStarted(1, 2, now, made, given.entropy, given.digests, given.order), decision.play)


def play(change: Change, seed: bytes, submission: Submission, now: datetime) -> Change:
    """Check a submission and carry it out. Raises Refused or RulesCrashed."""
    game, seat = change.game, submission.seat
    entropy = hashed(submission.entropy) if submission.entropy and game.admin.dice_sources.may_add(seat) else None
    dice = dice_for(game, seed, [entropy])
    with guarding(game, dice):
        game.desk(seat).check(submission.lines)
        return change.settled(moved(game, dice, submission, entropy, now), seed)


def moved(game: Game, dice: Stream, submission: Submission, entropy: str | None, now: datetime) -> Made:
    seat, lines = submission.seat, tuple(submission.lines)
    prompt = game.prompt_for(seat) if any(not line.order.anytime for line in lines) else None
    decision = decide(game.play, seat, lines, dice, game.position + 1)
    move = events.MovePlayed(
        1,
        game.position + 1,
        now,
        seat=seat,
        channel=submission.channel,
        prompt=prompt.id if prompt else None,
        public=prompt.question.pace == "turn" if prompt else seat in decision.play.pending.out,
        entropy=entropy,
        lines=lines,
        outcome=outcome(game, decision, dice, now, mover=seat),
        excused=submission.excused,
    )
    return Made(move, decision.play)


def outcome(game: Game, decision: Decision, dice: Stream, now: datetime, mover: Seat | None = None) -> events.Outcome:
    pending = decision.play.pending
    return events.Outcome(
        rules_version=game.play.ruleset.version,
        facts=decision.facts,
        stream=game.admin.dice_sources.streams + 1 if dice.touched else None,
        rolls=packed(decision.rolls),
        results=decision.results,
        pending=pending,
        deadlines=tuple(_deadline(game, prompt, now, mover) for prompt in pending.prompts),
    )


def _deadline(game: Game, prompt: Prompt, now: datetime, mover: Seat | None) -> Deadline:
    """A turn that stays open keeps its deadline, or it could be spun out for ever."""
    seat, before = prompt.question.seat, game.prompt_for(prompt.question.seat)
    goes_on = before and seat == mover and before.question == prompt.question and prompt.question.pace == "turn"
    if before and (before == prompt or goes_on):
        return structs.replace(game.admin.deadlines[before.id], prompt=prompt.id)
    return deadlines.afresh(game, prompt, now)


def extended(
    change: Change,
    new: Sequence[Deadline],
    now: datetime,
    cause: Literal["organiser", "service", "vote", "clock"] = "service",
) -> Change:
    return change.then(events.DeadlinesExtended(1, change.next, now, cause, tuple(new)))


def restarted(change: Change, prompts: Sequence[Prompt], now: datetime) -> Change:
    """Give these prompts their full time again, where that is more than they have."""
    game = change.game
    fresh = [deadlines.afresh(game, prompt, now) for prompt in prompts]
    kept = [structs.replace(new, at=max(new.at, game.admin.deadlines[new.prompt].at)) for new in fresh]
    return extended(change, kept, now) if prompts else change
