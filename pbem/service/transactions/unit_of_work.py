"""One transaction in the making: the games that it touches, and all that it will store."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo

import msgspec
from msgspec import structs

from pbem.engine.dice import commitment
from pbem.engine.pending import shifted
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Section
from pbem.history import events
from pbem.history.deadlines import zone_named
from pbem.history.events import Event
from pbem.history.game import Game
from pbem.history.referee import Change, Made
from pbem.service.core import NoSuchGame, Service
from pbem.service.errors import Forbidden, TooOften
from pbem.service.lobby.plans import Plan
from pbem.service.lobby.seat_specs import seat_named
from pbem.service.people.tokens import memo_token, new_id
from pbem.service.transactions.actor import Actor
from pbem.storage.rows import (
    ORDINARY,
    TO_A_STRANGER,
    Alert,
    Commit,
    GameRow,
    Held,
    Memo,
    Person,
    SeatRow,
)


def enrolled(service: Service, email: str) -> Person:
    while not (person := service.directory.person(email)):
        service.directory.enrol(Person(email.lower(), new_id(), secrets.token_bytes(32)))
    return person


def zone_of(service: Service, email: str | None) -> tzinfo | None:
    person = service.directory.person(email) if email else None
    return zone_named(person.zone) if person and person.zone else None


class UnitOfWork:
    def __init__(self, service: Service, actor: Actor) -> None:
        self.service, self.actor, self.now = service, actor, service.now()
        # The games that the actor's words have been about, even if they were refused.
        self.about: set[str] = set()
        self.rollback()

    def rollback(self) -> None:
        """Forget all that has been done so far."""
        self.changes = Commit()
        self.updates: dict[str, GameUpdate] = {}
        # What the actor is to be shown.
        self.answers: list[Section] = []

    def open(self, id: str) -> "GameUpdate":
        while id not in self.updates:
            if not (rows := self.service.store.games.rows_of(id)):
                raise NoSuchGame(id)
            row, seats, held = rows
            game = self.service.game_of(row)
            # They must be of one moment: a rewind changes the seed in the row.
            if game.position != row.position and self.service.row(id) != row:
                continue
            stored = row.position, commitment(row.seed), row.ruleset, len(seats)
            if stored != (game.position, game.commitment, game.created.ruleset, len(game.names)):
                self.service.check(id)
            self.updates[id] = GameUpdate(self, row, game, seats, held)
        return self.updates[id]

    def person(self, email: str) -> Person:
        changed = (person for person in reversed(self.changes.people) if person.email == email.lower())
        return next(changed, None) or enrolled(self.service, email)

    @property
    def email(self) -> str:
        """The actor's address, for what concerns more than one seat."""
        if not self.actor.email or self.actor.proof == "seat":
            raise Forbidden("not_signed_in", "This has to come by mail, or with a signed-in player's token.")
        return self.actor.email

    @property
    def zone(self) -> tzinfo:
        chosen = self.person(self.actor.email).zone if self.actor.email else ""
        return (zone_named(chosen) if chosen else None) or self.actor.zone or UTC

    def ration(self, what: str, limit: int, refusal: str) -> None:
        now = self.now.timestamp()
        if self.service.directory.tally(what, now) + self.changes.tallies.count((what, now)) >= limit:
            raise TooOften("limit", refusal)
        self.changes.tallies.append((what, now))

    def answer_token(self, email: str, *, has_failed: bool = False) -> str:
        """For the answer to the actor's mail. If that was about one game, a reply to it is too."""
        games = self.about or {self.actor.about * has_failed}
        return memo_token(self.person(email), about=min(games) if len(games) == 1 else "")

    def write_to(
        self, email: str, subject: str, blocks: Sequence[Block], code: str | None = None, about: str = ""
    ) -> None:
        """A letter nobody asked for, so it respects a wish for none. A reply brings back `code`, if there is one."""
        person = self.service.directory.person(email) if code else self.person(email)
        if not person or person.mail == "on":
            self.memo(email, subject, [Section("", blocks)], code or memo_token(self.person(email), about=about))

    def memo(self, to: str, subject: str, sections: Sequence[Section], token: str | None, answers: str = "") -> None:
        priority = ORDINARY if self.service.directory.person(to) else TO_A_STRANGER
        self.changes.memos.append(Memo(to, subject, msgspec.json.encode(sections), token, answers, priority=priority))

    def alert(self, subject: str, text: str) -> None:
        self.changes.alerts.append(Alert(subject, text))


class GameUpdate:
    """One game's part in a unit of work: its row, its seats and its new events."""

    def __init__(
        self, uow: UnitOfWork, row: GameRow, game: Game, seats: list[SeatRow], held: Sequence[Held] = ()
    ) -> None:
        self.uow, self.service, self.row, self.seats = uow, uow.service, row, seats
        self.before, self.change, self.stored_row = game, Change(game), row
        self.held = list(held)
        self.plan = Plan.of(row) if row.plan else None
        # Whether the row's due time is to be worked out again, even if nothing else has changed.
        self.touched = not row.revision
        # The actor's seat in a game that they are creating, for which they have no token yet.
        self.founder: Seat | None = None

    @property
    def game(self) -> Game:
        return self.change.game

    @property
    def now(self) -> datetime:
        return self.uow.now

    @property
    def seat(self) -> Seat | None:
        """The actor's, if they have one here."""
        actor = self.uow.actor
        if self.founder is not None:
            return self.founder
        if actor.seat and actor.seat[0] == self.row.id:
            return actor.seat[1]
        known = actor.email if actor.proof != "seat" else None
        return next((row.seat for row in self.seats if known and (row.email or "").lower() == known), None)

    def shown_id(self, prompt: str) -> str:
        """A prompt's id as HTTP has it."""
        return shifted(prompt, self.row.prompt_offset)

    def seat_named(self, typed: str) -> Seat:
        return seat_named(self.game.names, typed)

    def record(self, made: Event | Made) -> None:
        """An event that changes play comes as Made."""
        event = made.event if isinstance(made, Made) else made
        if isinstance(event, events.BY_A_SEAT):
            event = structs.replace(event, channel=self.uow.actor.channel)
            made = made._replace(event=event) if isinstance(made, Made) else event
        self.change = self.change.settled(made, self.row.seed) if isinstance(made, Made) else self.change.then(made)
