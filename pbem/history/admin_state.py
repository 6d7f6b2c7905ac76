"""All that surrounds play: seats, dice, deadlines, absences and votes. A rewind does not take these back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from pbem.engine.pending import Prompt
from pbem.engine.records import Question, Seat
from pbem.history import events
from pbem.history.dice_sources import DiceSources
from pbem.history.events import Deadline, Event, VoteOpened, outcome_of
from pbem.history.move_summary import MoveSummary, OutcomeSummary

PAUSE = -1


@dataclass(frozen=True)
class Voting:
    open: VoteOpened | None = None
    agreed: tuple[Seat, ...] = ()
    # How many votes there have ever been. A reply token holds it, so that a late "yes" counts for no other.
    count: int = 0
    # Who has proposed something since the last move, once for each proposal.
    proposers: tuple[events.Proposer, ...] = ()

    @property
    def awaited(self) -> list[Seat]:
        return [seat for seat in self.open.voters if seat not in self.agreed] if self.open else []

    def after(self, event: Event) -> "Voting":
        match event:
            case events.VoteOpened():
                return Voting(event, (), self.count + 1, (*self.proposers, event.seat))
            case events.VoteCast(agree=True):
                return replace(self, agreed=(*self.agreed, event.seat))
            case events.VoteClosed():
                return replace(self, open=None, agreed=())
            case events.Forked():
                return Voting(count=self.count)
        return self


@dataclass
class AdminState:
    """A game's table never changes. Only a replay changes one, in a copy of its own."""

    id: str
    bots: Mapping[Seat, events.Level]
    dice_sources: DiceSources = field(default_factory=DiceSources)
    voting: Voting = Voting()
    deadlines: Mapping[str, Deadline] = field(default_factory=dict)
    # The pace, if it has been changed since the game was created.
    timing: events.Timing | None = None
    paused_until: datetime | None = None
    # Who asked for the latest pause, unless a player did.
    paused_by: events.Official | None = None
    # When each seat's latest absence ends, and how long all of its absences are.
    away: Mapping[Seat, datetime] = field(default_factory=dict)
    time_away: Mapping[Seat, timedelta] = field(default_factory=dict)
    # When each seat's latest absence began and, under PAUSE, the pause.
    clocks_stopped: Mapping[int, datetime] = field(default_factory=dict)
    # Turns missed in a row.
    misses: dict[Seat, int] = field(default_factory=dict)
    # Where each seat last changed hands.
    changed: Mapping[Seat, int] = field(default_factory=dict)
    # The position of each rewind, and where it went to.
    rewinds: tuple[tuple[int, int], ...] = ()
    # The games that this one was forked from, and whether each was running then.
    ancestors: tuple[tuple[str, bool], ...] = ()
    # The version of the rules in use, and where it last changed.
    rules: tuple[int, int] = (0, 0)
    # The rest follows play, so a rewind does take it back.
    prompts: tuple[Prompt, ...] = ()
    # The position of each seat's last answer to a prompt, and the last turn question that it answered.
    last_answers: dict[Seat, int] = field(default_factory=dict)
    answered: dict[Seat, Question] = field(default_factory=dict)
    # Seats that are out, except by the move that ended the game: they may want that one back.
    voteless: tuple[Seat, ...] = ()

    def is_reopened(self, prompt: Prompt) -> bool:
        """Whether this is a turn that its player has begun and not ended."""
        return self.answered.get(prompt.question.seat) == prompt.question

    def live(self, position: int) -> list[range]:
        """The stretches of history, latest first, that led to this position. The others were undone."""
        stretches = []
        for rewind, to in reversed(self.rewinds):
            if rewind <= position:
                stretches.append(range(rewind, position + 1))
                position = to
        return [*stretches, range(1, position + 1)]

    def after(self, event: Event, past: "AdminState | None" = None) -> "AdminState":
        """For a rewind, `past` is the table where it goes to."""
        if isinstance(event, events.MovePlayed):
            (admin := self.copy()).take_move(event)
            return admin
        admin = self._seated(event, past or self).copy()
        admin.dice_sources, admin.voting = self.dice_sources.after(event), self.voting.after(event)
        admin.clocks_stopped = self._stopped_after(event)
        if outcome := outcome_of(event):
            admin._pause_at(outcome, event.position)
        return admin

    def _stopped_after(self, event: Event) -> Mapping[int, datetime]:
        who = event.seat if isinstance(event, events.AbsenceDeclared | events.SeatChanged) else PAUSE
        if isinstance(event, events.Paused | events.AbsenceDeclared) and event.until:
            return {**self.clocks_stopped, who: event.at}
        if isinstance(event, events.Resumed | events.AbsenceDeclared | events.SeatChanged):
            return {other: at for other, at in self.clocks_stopped.items() if other != who}
        return {} if isinstance(event, events.Forked | events.SeedRevealed) else self.clocks_stopped

    def copy(self) -> "AdminState":
        admin = object.__new__(AdminState)
        vars(admin).update(vars(self))
        admin.misses, admin.last_answers, admin.answered = {**self.misses}, {**self.last_answers}, {**self.answered}
        return admin

    def take_move(self, move: events.MovePlayed | MoveSummary) -> None:
        """In place, since moves are most of a replay."""
        seat, outcome, is_begun = move.seat, move.outcome, False
        for prompt in self.prompts:
            if prompt.id == move.prompt:
                is_begun = move.channel == "deadline" and self.is_reopened(prompt)
                self.last_answers[seat] = move.position
                if move.public:
                    self.answered[seat] = prompt.question
        # A turn that its player began is not a missed one.
        is_missed = move.public and not (is_begun or move.excused)
        self.misses[seat] = self.misses.get(seat, 0) + is_missed if move.channel == "deadline" else 0
        if move.entropy or outcome.stream or self.dice_sources.commitments:
            self.dice_sources = self.dice_sources.after_move(move)
        if self.voting.proposers and move.prompt:
            self.voting = replace(self.voting, proposers=())
        self._pause_at(outcome, move.position)

    def _pause_at(self, outcome: events.Outcome | OutcomeSummary, position: int) -> None:
        pending = outcome.pending
        self.prompts = pending.prompts
        if outcome.deadlines or self.deadlines:
            self.deadlines = {deadline.prompt: deadline for deadline in outcome.deadlines}
        if pending.ending:
            self.paused_until = None
        else:
            self.voteless = pending.out
        if outcome.rules_version != self.rules[0]:
            self.rules = outcome.rules_version, position if self.rules[0] else 0

    def _seated(self, event: Event, past: "AdminState") -> "AdminState":
        match event:
            case events.Rewound():
                rewinds = (*self.rewinds, (event.position, event.to))
                admin = replace(self, last_answers=past.last_answers, answered=past.answered, voteless=past.voteless)
                return replace(admin, rewinds=rewinds, misses={})
            case events.Forked():
                ancestors = (*self.ancestors, (self.id, event.parent_running))
                admin = replace(self, id=event.game, bots=events.bots_of(event), ancestors=ancestors)
                return replace(admin, paused_until=None, away={}, time_away={}, misses={})
            case events.SeatChanged(seat=seat):
                others = {other: level for other, level in self.bots.items() if other != seat}
                return replace(
                    self,
                    bots={**others, seat: event.level} if event.bot else others,
                    changed={**self.changed, seat: event.position},
                    misses={**self.misses, seat: 0},
                    away={**self.away, seat: event.at},
                    time_away={**self.time_away, seat: timedelta()},
                )
            case events.AbsenceDeclared(seat=seat):
                until = event.until or event.at
                away, spent = {**self.away, seat: until}, self.time_away_if(seat, event.at, until)
                return replace(self._timed(event.deadlines), away=away, time_away={**self.time_away, seat: spent})
            case events.DeadlinesExtended():
                return self._timed(event.deadlines)
            case events.Paused():
                return replace(self, paused_until=event.until, paused_by=event.by)
            case events.PaceChanged():
                return replace(self._timed(event.deadlines), timing=event.timing)
            case events.Resumed():
                return replace(self._timed(event.deadlines), paused_until=None)
            case events.EndedByVote():
                return replace(self, prompts=(), deadlines={}, paused_until=None)
        return self

    def time_away_if(self, seat: Seat, now: datetime, until: datetime) -> timedelta:
        """All of a seat's time away, were its absence to end at `until`. Coming back early is a refund."""
        spent = self.time_away.get(seat, timedelta()) + (until - max(now, self.away.get(seat, now)))
        return max(spent, timedelta())

    def _timed(self, deadlines: Iterable[Deadline]) -> "AdminState":
        return replace(self, deadlines={**self.deadlines, **{deadline.prompt: deadline for deadline in deadlines}})
