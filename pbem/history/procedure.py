"""Whether an event may come where it does: who may move, who must agree, and when a seed may change."""

from datetime import UTC, datetime, timedelta

from pbem.engine.dice import commitment
from pbem.engine.orders import Resign
from pbem.engine.records import Ending, Seat
from pbem.history import deadlines, events
from pbem.history.dice_sources import digest_of
from pbem.history.events import Event, outcome_of
from pbem.history.game import Game

_AFTER_THE_END = (
    events.OrganiserActed,
    events.VoteOpened,
    events.VoteCast,
    events.VoteClosed,
    events.Rewound,
    events.SeedRevealed,
)
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(2500, 1, 1, tzinfo=UTC)


class Unsound(Exception):
    """Its text follows "The first bad position is N:"."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Unsound(fault)


def voters(game: Game, proposer: events.Proposer) -> tuple[Seat, ...]:
    if game.needs_no_vote(proposer):
        return ()
    return tuple(seat for seat in game.people if seat != proposer and seat not in game.admin.voteless)


def ending_for(game: Game, vote: events.VoteOpened) -> Ending | None:
    """How the game ends if the vote is carried, if that ends it."""
    match vote.motion:
        case events.Draw():
            playing = tuple(seat for seat in game.play.setup.seats if seat not in game.play.pending.out)
            ending = Ending(playing, "The players agreed to a draw.")
        case events.Abandon():
            ending = Ending((), "The players agreed to abandon the game.")
        case events.Award(winners=winners):
            ending = Ending(winners, "The players agreed to this result.")
        case _:
            return None
    return Ending(ending.winners, f"The {vote.seat} declared this result.") if game.needs_no_vote(vote.seat) else ending


def _is_overdue(game: Game, seat: Seat, now: datetime) -> bool:
    prompt, grace = game.prompt_for(seat), timedelta(hours=game.timing.grace_hours)
    return prompt is not None and game.status == "playing" and now >= game.admin.deadlines[prompt.id].at + grace


def _drops_out(game: Game, seat: Seat, now: datetime) -> bool:
    return _is_overdue(game, seat, now) and game.admin.misses.get(seat, 0) + 1 >= game.timing.misses


class Procedure:
    def __init__(self) -> None:
        # A vote that was carried by the event before.
        self._carried: events.VoteOpened | None = None

    def owed(self, game: Game) -> str:
        """What must come before the history can rest."""
        if self._carried:
            return "what the vote carried"
        return "the seed" if game.play.pending.ending and not game.admin.dice_sources.seed else ""

    def check(self, game: Game, event: Event) -> None:
        """Raises Unsound."""
        carried, self._carried = self._carried, None
        self._check_times(event)
        words = [getattr(event, "reason", ""), *game.names]
        require(all(text.isprintable() for text in words), "a name or a reason holds what cannot be printed.")
        self._check_seats(game, event)
        if isinstance(event, events.GameCreated):
            require(event.position == 1, "a game is created only once.")
            require(len(event.setup.names) in game.play.ruleset.seats, "the rules do not take that many seats.")
            return None
        self._check_deadlines(game, event)
        if isinstance(event, events.Forked):
            # It may branch off anywhere, even in the middle of a vote.
            return self._check_seed(game, event.retired)
        require(isinstance(event, events.GameStarted) == (event.position == 2), "a game starts at position 2.")
        require(not game.play.pending.ending or isinstance(event, _AFTER_THE_END), "the game was over by then.")
        self._check_mandate(game, event, carried)
        match event:
            case events.GameStarted():
                seats = len(game.names)
                require(max(len(event.entropy), len(event.digests)) <= seats, "it names a seat too many.")
                require(len(set(event.order)) == len(event.order), "it has a seat twice in its order.")
            case events.EntropyCommitted():
                require(game.admin.dice_sources.may_commit(event.seat), "it was too late for its seat to commit.")
            case events.EntropyRevealed():
                made = game.admin.dice_sources.commitments.get(event.seat)
                require(made and made.digest == digest_of(event.entropy), "its seat was not committed to that secret.")
            case events.MovePlayed():
                self._check_move(game, event)
            case events.Rewound():
                require(1 <= event.to < game.position, f"it cannot rewind to position {event.to}.")
                require(not self.owed(game), "the seed was not revealed when the game ended.")
                require(
                    bool(event.commitment) == bool(game.admin.dice_sources.seed), "only a revealed seed is replaced."
                )
                require(event.commitment not in game.admin.dice_sources.seeds, "its new seed has been shown before.")
            case events.Reseeded():
                self._check_seed(game, event.retired)
            case events.SeedRevealed():
                require(game.play.pending.ending, "the game was not over.")
                self._check_seed(game, event.seed)
            case events.SeatChanged(cause="missed"):
                require(_drops_out(game, event.seat, event.at), "its seat had not missed that many turns.")
            case events.OrdersRetracted():
                require(game.has_sealed_orders(event.seat), "its seat had no sealed orders.")
            case events.Resumed():
                require(game.status == "paused", "the game was not paused.")
            case events.AbsenceDeclared():
                spent = game.admin.time_away_if(event.seat, event.at, event.until or event.at)
                # A new pace may allow less than a seat has had already.
                most = max(timedelta(days=game.timing.away_days), game.admin.time_away.get(event.seat, timedelta()))
                require(spent <= most, "its seat had not that much time away left.")
            case events.DiceRetired():
                require(event.stream == game.admin.dice_sources.streams + 1, "only the next stream can be retired.")
            case events.VoteOpened() | events.VoteCast() | events.VoteClosed():
                self._check_vote(game, event)
        return None

    def _check_seats(self, game: Game, event: Event) -> None:
        seats = [getattr(event, "seat", None), getattr(event, "by", None), *getattr(event, "bots", ())]
        seats += [*getattr(event, "order", ()), *getattr(getattr(event, "motion", None), "winners", ())]
        if outcome := outcome_of(event):
            pending = outcome.pending
            require(pending.ending or (pending.steps and pending.prompts), "it leaves the game nothing to wait for.")
            seats += [*(p.question.seat for p in pending.prompts), *(pending.ending.winners if pending.ending else ())]
            require([p.id for p in pending.prompts] == [d.prompt for d in outcome.deadlines], "a deadline is missing.")
        require(
            all(not isinstance(seat, int) or seat in game.play.setup.seats for seat in seats),
            "it names a seat too many.",
        )

    def _check_times(self, event: Event) -> None:
        """Clocks are wrong now and then, so times need not be in order. The audit lists where they go back."""
        ends = [event.at, getattr(event, "until", None), getattr(getattr(event, "motion", None), "until", None)]
        ends += [deadline.at for deadline in getattr(outcome_of(event) or event, "deadlines", ())]
        require(all(end is None or _EARLIEST <= end < _LATEST for end in ends), "it names a time beyond all reason.")

    def _check_deadlines(self, game: Game, event: Event) -> None:
        """Nobody gets less time than the game allows. The exact time depends on the zone data at hand."""
        had, outcome = game.admin.deadlines, outcome_of(event)
        for prompt, deadline in zip(outcome.pending.prompts, outcome.deadlines, strict=True) if outcome else ():
            least = event.at + timedelta(hours=deadlines.hours_for(game.timing, prompt))
            if isinstance(event, events.OrdersRetracted):
                least = min((other.at for other in had.values()), default=least)
            before = game.prompt_for(prompt.question.seat)
            goes_on = before and before.question == prompt.question and deadline.at >= had[before.id].at
            require(goes_on or deadline.at >= least, "it gives less time than the game allows.")
        for deadline in () if outcome else getattr(event, "deadlines", ()):
            require(deadline.prompt in had, "it sets a deadline for no open prompt.")
            # An absence that is cut short takes back the time it gave.
            is_back = isinstance(event, events.AbsenceDeclared) and game.admin.away.get(event.seat, event.at) > event.at
            if isinstance(event, events.DeadlinesExtended) and event.cause == "clock":
                prompt = next(prompt for prompt in game.play.pending.prompts if prompt.id == deadline.prompt)
                least = event.at + timedelta(hours=deadlines.hours_for(game.timing, prompt))
                is_back = had[deadline.prompt].since > event.at and deadline.at >= least
            require(is_back or deadline.at >= had[deadline.prompt].at, "it brings a deadline forward.")

    def _check_seed(self, game: Game, seed: str) -> None:
        matches = commitment(bytes.fromhex(seed)) == game.admin.dice_sources.commitment
        require(matches, "its seed is not the one that the game committed to.")

    def _check_move(self, game: Game, move: events.MovePlayed) -> None:
        require(game.status == "playing" or not move.prompt, "the game was paused.")
        require(move.seat not in game.play.pending.out, "its seat was out of the game.")
        require(move.channel != "bot" or move.seat in game.admin.bots, "a bot played a person's seat.")
        require(
            not move.entropy or move.seat not in game.admin.dice_sources.entropy, "its seat adds to the dice twice."
        )
        require(
            not (move.entropy and game.admin.dice_sources.revealed), "it adds to the dice after a secret was revealed."
        )
        if move.channel == "deadline":
            prompt = game.prompt_for(move.seat)
            require(_is_overdue(game, move.seat, move.at), "no deadline had passed, with its grace.")
            assert prompt
            if move.outcome.rules_version == game.play.ruleset.version:
                allowed = [[game.grammar.reads(prompt.question.default)]]
                allowed += (
                    [[Resign()]] if game.timing.dropout == "forfeit" and _drops_out(game, move.seat, move.at) else []
                )
                require([line.order for line in move.lines] in allowed, "silence played more than the default.")

    def _check_vote(self, game: Game, event: Event) -> None:
        voting = game.admin.voting
        require(isinstance(event, events.VoteOpened) != bool(voting.open), "there is one vote at a time.")
        match event:
            case events.VoteOpened():
                require(event.voters == voters(game, event.seat), "it does not name those who have a vote.")
            case events.VoteCast():
                require(event.seat in voting.awaited, "its seat had no vote to cast.")
            case events.VoteClosed(verdict="carried" | "decided"):
                require(not voting.awaited, "not everyone had agreed.")
                self._carried = voting.open

    def _check_mandate(self, game: Game, event: Event, carried: events.VoteOpened | None) -> None:
        done: object = None
        match event:
            case events.Rewound(by=int() | "organiser"):
                done = event.by, events.Rewind(event.to)
            case events.RulingMade(by=int() | "organiser"):
                done = event.by, events.Ruling(event.correction)
            case events.Paused():
                done = carried and carried.seat, events.Pause(event.until)
            case events.PaceChanged():
                done = carried and carried.seat, events.ChangePace(event.timing)
            case events.EndedByVote():
                ending = ending_for(game, carried) if carried else None
                fits = ending and ending.winners == event.ending.winners
                done = carried and carried.seat, carried.motion if carried and fits else None
        require(done == (carried and (carried.seat, carried.motion)), "it is not what a vote had just carried.")
