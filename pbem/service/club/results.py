"""What a finished game's events say of each player: their place, and how promptly they played."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.engine.orders import Resign
from pbem.engine.records import Seat
from pbem.history import deadlines, events
from pbem.history.chain import Link
from pbem.history.game import Game, beginning
from pbem.service.core import Service
from pbem.storage.club_rows import Outcome, Participant, Result, is_erased

_NEVER = 2**62


@dataclass(frozen=True)
class _Turn:
    position: int
    hours: float
    is_late: bool
    is_missed: bool


@dataclass
class _Conduct:
    """One seat's, with the positions at which things happened, since a rewind may undo them."""

    turns: list[_Turn] = field(default_factory=list)
    went_out: list[int] = field(default_factory=list)
    forfeited: list[int] = field(default_factory=list)
    changed_hands: list[events.SeatChanged] = field(default_factory=list)

    def take(self, before: Game, move: events.MovePlayed) -> None:
        if move.channel == "deadline" and any(line.order == Resign() for line in move.lines):
            self.forfeited.append(move.position)
        prompt = before.prompt_for(move.seat)
        if not (prompt and prompt.id == move.prompt and prompt.question.pace == "turn"):
            return
        # Counted back from the deadline, so that absences, pauses and outages are not held against anyone.
        due, timing = before.admin.deadlines[prompt.id].at, before.timing
        left = deadlines.running_hours(timing, move.at, due) - deadlines.running_hours(timing, due, move.at)
        is_begun = before.admin.is_reopened(prompt)
        if is_begun:
            self.turns = [turn for turn in self.turns if turn.position != before.admin.last_answers[move.seat]]
        is_missed = move.channel == "deadline" and not (is_begun or move.excused)
        self.turns.append(_Turn(move.position, max(0, timing.turn_hours - left), move.at > due, is_missed))


def _walked(links: Sequence[Link]) -> tuple[Game, dict[Seat, _Conduct], events.Event | None]:
    """The game, each seat's conduct, and the event that last ended it."""
    game, last = beginning(links[0]), None
    conduct = {seat: _Conduct() for seat in game.play.setup.seats}
    for event, after in game.walk(links):
        if isinstance(event, events.MovePlayed):
            conduct[event.seat].take(game, event)
        elif isinstance(event, events.SeatChanged):
            conduct[event.seat].changed_hands.append(event)
        if not isinstance(event, events.Rewound):
            for seat in set(after.play.pending.out) - set(game.play.pending.out):
                conduct[seat].went_out.append(event.position)
        if after.play.pending.ending and not game.play.pending.ending:
            last = event
        game = after
    return game, conduct, last


def of(service: Service, id: str) -> list[Result]:
    """None for a game that is running, began with a bot, or is a fork or an import. They are not rated yet."""
    row, players = service.row(id), [each for each in service.store.results.participants(id) if each.player]
    if row.status != "finished" or len(players) < 2:
        return []
    game, conduct, last = _walked(service.store.events.links(id))
    ending = game.play.pending.ending
    # Only an older version's games can be told for copies here. Later copies have no participants.
    is_imported = all(each.since for each in players) and game.created.at.timestamp() < row.created
    if not (ending and last) or game.created.bots or game.admin.ancestors or is_imported:
        return []

    def first(positions: list[int]) -> int:
        return next((position for position in positions if not game.is_undone(position)), _NEVER)

    def left(each: Participant) -> int:
        """Losing a seat counts as resigning, or silence would be a way round a loss."""
        own = conduct[each.seat]
        lost = (event.position for event in own.changed_hands if event.position > each.since)
        return position if (position := next(lost, _NEVER)) < first(own.went_out) else _NEVER

    def merit(each: Participant) -> tuple[bool, int]:
        if left(each) < _NEVER:
            return False, left(each)
        return (True, 0) if each.seat in ending.winners else (False, first(conduct[each.seat].went_out))

    is_abandoned = not ending.winners and not events.outcome_of(last)
    known = [each.player for each in players]
    is_rated = not is_abandoned and len(set(known)) == len(known)
    merits, results = [merit(each) for each in players], []
    for each, own in zip(players, merits, strict=True):
        place = 1 + sum(other > own for other in merits)
        outcome: Outcome = "lost" if place > 1 else "won" if merits.count(own) == 1 else "drew"
        is_void = is_abandoned and outcome == "drew"
        turns = [t for t in conduct[each.seat].turns if t.position < left(each) and not game.is_undone(t.position)]
        # The turn that costs a seat is not played.
        last_miss = sum(e.position == left(each) and e.cause == "missed" for e in conduct[each.seat].changed_hands)
        turns += [_Turn(0, game.timing.turn_hours + game.timing.grace_hours, True, True)] * last_miss
        results.append(
            Result(
                id,
                each.seat,
                row.ruleset,
                last.at.timestamp(),
                each.player,
                "" if is_erased(each.player) else each.name or game.names[each.seat],
                place,
                "abandoned" if is_void else outcome,
                min(left(each), first(conduct[each.seat].forfeited)) < _NEVER,
                is_rated,
                len(turns),
                float(sum(turn.hours for turn in turns)),
                sum(turn.is_late for turn in turns),
                sum(turn.is_missed for turn in turns),
            )
        )
    return results
