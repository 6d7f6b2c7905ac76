"""One tournament as it is stored, and as it is shown."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

import msgspec

from pbem.engine.records import Count, Shape
from pbem.history.events import GameId, Moment, Timing
from pbem.history.formats import AnyOptions
from pbem.service.club.pairing import Pairing
from pbem.service.club.ratings import ERASED
from pbem.service.club.standings import Score, standings
from pbem.service.errors import Missing
from pbem.service.scheduling.due_tasks import LAST_CALL
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.club_rows import Entrant, EntrantState, Outcome, Result, TournamentRow, TournamentStatus

Format: TypeAlias = Literal["round_robin", "swiss"]


class Schedule(msgspec.Struct):
    name: str
    ruleset: str
    format: Format
    options: dict[str, Any]
    timing: Timing
    # Until it begins, this is what was asked for, if anything was.
    rounds: int | None
    # The invitations' time, in which outages up to `since` are made good.
    since: float
    expires: float
    # Those who began it, the best rated first.
    seeded: list[int] = []
    pairings: list[list[Pairing]] = []
    # The standings of the last letter that called them final, as each player's number, rank and points.
    announced: list[tuple[int, int, float]] = []
    # Whether the invitations' one reminder has gone out.
    reminded: bool = False

    @property
    def due(self) -> float:
        """While it invites."""
        return self.expires if self.reminded else self.expires - LAST_CALL


class TournamentSummary(Shape, frozen=True):
    """`round` is the latest to have begun. The number of `rounds` is settled when the tournament begins."""

    id: GameId
    name: str
    ruleset: str
    format: Format
    status: TournamentStatus
    round: Count
    rounds: Count | None


class TournamentPlayer(Shape, frozen=True):
    name: str
    state: EntrantState


class TournamentGame(Shape, frozen=True):
    """`players` are in seat order, and so are `outcomes`, once it is over."""

    id: GameId
    round: Count
    players: list[str]
    outcomes: list[Outcome]


class Bye(Shape, frozen=True):
    """A round without a game. It is a win if there is an `opponent`, who had left."""

    round: Count
    name: str
    opponent: str | None


class Standing(Shape, frozen=True):
    rank: Count
    name: str
    points: float
    wins: Count
    draws: Count
    losses: Count
    buchholz: float
    sonneborn_berger: float
    withdrawn: bool


class TournamentState(TournamentSummary, frozen=True):
    """`you` is the caller's name in it. The invitations run out at `expires`. `standings` are best first."""

    options: AnyOptions
    timing: Timing
    expires: Moment | None
    you: str | None
    players: list[TournamentPlayer]
    games: list[TournamentGame]
    byes: list[Bye]
    standings: list[Standing]


def summary(row: TournamentRow, schedule: Schedule | None = None) -> TournamentSummary:
    its = schedule or msgspec.json.decode(row.data, type=Schedule)
    return TournamentSummary(row.id, its.name, its.ruleset, its.format, row.status, len(its.pairings), its.rounds)


def missing(id: str) -> Missing:
    return Missing("no_such_tournament", f'There is no tournament "{id[:40]}".', "my tournaments")


@dataclass
class Tournament:
    """Its part in a unit of work."""

    uow: UnitOfWork
    row: TournamentRow
    schedule: Schedule
    entrants: list[Entrant]
    results: list[Result]

    @classmethod
    def open(cls, uow: UnitOfWork, id: str) -> "Tournament":
        """The row is read first, and whatever changes the rest changes its revision. So a stale commit fails."""
        store = uow.service.store
        if not (row := store.tournaments.row(id)):
            raise missing(id)
        row = next((each for each in uow.changes.tournaments if each.id == id), row)
        entrants = {e.number: e for e in (*store.tournaments.entrants(id), *uow.changes.entrants) if e.tournament == id}
        schedule = msgspec.json.decode(row.data, type=Schedule)
        return cls(uow, row, schedule, list(entrants.values()), store.results.of_tournament(id))

    def save(self, not_before: float = 0) -> None:
        commit, due = self.uow.changes, max(self.schedule.due, not_before) if self.row.status == "inviting" else None
        self.row = replace(self.row, due=due, data=msgspec.json.encode(self.schedule))
        commit.tournaments = [*(row for row in commit.tournaments if row.id != self.row.id), self.row]

    def change(self, entrant: Entrant) -> None:
        self.entrants[entrant.number] = entrant
        self.uow.changes.entrants.append(entrant)

    @property
    def own(self) -> Entrant | None:
        email = self.uow.actor.email
        return next((entrant for entrant in self.entrants if email and entrant.email == email), None)

    @property
    def invited(self) -> list[Entrant]:
        """Those who have yet to answer."""
        return [entrant for entrant in self.entrants if entrant.state == "invited"]

    @property
    def is_organiser(self) -> bool:
        actor = self.uow.actor
        return actor.operator or (actor.proof != "seat" and bool(actor.email) and actor.email == self.row.organiser)

    @property
    def pairings(self) -> list[Pairing]:
        return [pairing for round in self.schedule.pairings for pairing in round]

    @property
    def outcomes(self) -> dict[str, list[Outcome]]:
        found: dict[str, list[Outcome]] = {}
        for result in sorted(self.results, key=lambda result: result.seat):
            found.setdefault(result.game, []).append(result.outcome)
        return found

    @property
    def remaining(self) -> list[int]:
        """Whoever lost a game by silence is out, or each later opponent would wait as long."""
        silent = {(result.game, result.seat) for result in self.results if result.dropped_out}
        out = {who for p in self.pairings for seat, who in enumerate((p.first, p.second)) if (p.game, seat) in silent}
        return [n for n in self.schedule.seeded if self.entrants[n].state == "playing" and n not in out]

    @property
    def scores(self) -> list[Score]:
        return standings(self.schedule.seeded, self.pairings, self.outcomes, is_swiss=self.schedule.format == "swiss")

    def name_of(self, number: int) -> str:
        return self.entrants[number].name or ERASED

    def state(self) -> TournamentState:
        schedule, name_of, outcomes = self.schedule, self.name_of, self.outcomes
        gone = set(schedule.seeded) - set(self.remaining)
        rounds = [(round, p) for round, pairings in enumerate(schedule.pairings, 1) for p in pairings]
        # Who turned it down is nobody's business once it has begun.
        shown = [e for e in self.entrants if e.number in schedule.seeded or not schedule.seeded]
        return TournamentState(
            **msgspec.structs.asdict(summary(self.row, schedule)),
            options=schedule.options,
            timing=schedule.timing,
            expires=datetime.fromtimestamp(int(schedule.expires), UTC) if self.row.status == "inviting" else None,
            you=self.own.name if self.own else None,
            players=[TournamentPlayer(name_of(e.number), "withdrawn" if e.number in gone else e.state) for e in shown],
            games=[
                TournamentGame(p.game, round, [name_of(p.first), name_of(p.second)], outcomes.get(p.game, []))
                for round, p in rounds
                if p.game and p.second is not None
            ],
            byes=[
                Bye(round, name_of(p.first), None if p.second is None else name_of(p.second))
                for round, p in rounds
                if not p.game
            ],
            standings=[
                Standing(
                    score.rank,
                    name_of(score.player),
                    float(score.points),
                    score.count("won"),
                    score.count("drew"),
                    score.count("lost"),
                    float(score.buchholz),
                    float(score.sonneborn_berger),
                    score.player in gone,
                )
                for score in self.scores
            ],
        )
