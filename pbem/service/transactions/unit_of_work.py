"""One transaction in the making: who is acting, the games they touch, and all that will be stored."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Literal, TypeVar

import msgspec
from msgspec import structs

from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Section
from pbem.history.chain import DamagedHistory
from pbem.history.deadlines import zone_named
from pbem.history.events import Channel
from pbem.service.core import NoSuchGame, Service
from pbem.service.errors import Forbidden, TooOften
from pbem.service.people.tokens import memo_token, new_id
from pbem.service.transactions.game_update import GameUpdate
from pbem.storage import Conflict
from pbem.storage.rows import ORDINARY, TO_A_STRANGER, Alert, Commit, Memo, Person

T = TypeVar("T")
_ATTEMPTS = 100


@dataclass(frozen=True)
class Actor:
    """The operator, a person, one seat's token, or with none of these the service itself."""

    channel: Channel
    operator: bool = False
    # In lower case.
    email: str | None = None
    # What shows that they are that person: a seat's API token, a reply to a letter, or a fresh word from the mailbox.
    proof: Literal["seat", "letter", "mailbox"] = "seat"
    seat: tuple[str, Seat] | None = None
    # The game that a spectator's token opens.
    watches: str | None = None
    # How many votes the letter they answer knew of.
    votes: int | None = None
    # What their mail says of them.
    name: str = ""
    zone: tzinfo | None = None
    # Text of their choosing, for the dice.
    entropy: str = ""
    # The hash of a secret that their browser offers to commit to.
    digest: str = ""


SERVICE = Actor("deadline")
OPERATOR = Actor("cli", operator=True)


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
        self.discard()

    def discard(self) -> None:
        """Forget all that has been done so far."""
        self.commit = Commit()
        self.updates: dict[str, GameUpdate] = {}
        # What the actor is to be shown.
        self.answers: list[Section] = []

    def open(self, id: str) -> GameUpdate:
        while id not in self.updates:
            if not (rows := self.service.store.rows_of(id)):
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
        changed = (person for person in reversed(self.commit.people) if person.email == email.lower())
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
        if self.service.directory.tally(what, now) + self.commit.tallies.count((what, now)) >= limit:
            raise TooOften("limit", refusal)
        self.commit.tallies.append((what, now))

    def write_to(self, email: str, subject: str, blocks: Sequence[Block], code: str | None = None) -> None:
        """A letter nobody asked for, so it respects a wish for none. A reply brings back `code`, if there is one."""
        person = self.service.directory.person(email) if code else self.person(email)
        if not person or person.mail == "on":
            self.memo(email, subject, [Section("", blocks)], code or memo_token(self.person(email)))

    def memo(self, to: str, subject: str, sections: Sequence[Section], token: str | None, answers: str = "") -> None:
        priority = ORDINARY if self.service.directory.person(to) else TO_A_STRANGER
        self.commit.memos.append(Memo(to, subject, msgspec.json.encode(sections), token, answers, priority=priority))

    def alert(self, subject: str, text: str) -> None:
        self.commit.alerts.append(Alert(subject, text))

    def sealed(self) -> Commit | None:
        """What is to be stored, if anything is."""
        commit = self.commit
        commit = structs.replace(commit, games=[], notices=[*commit.notices], released=[*commit.released])
        for update in self.updates.values():
            update.seal(commit)
        return commit if commit.games or commit != Commit() else None

    def remember(self) -> None:
        """Only once that is stored."""
        for update in self.updates.values():
            if update.change.links:
                self.service.remember(update.game)


def transact(service: Service, actor: Actor, work: Callable[[UnitOfWork], T], game: str | None = None) -> T:
    """All that `work` does is durable by the time this returns; if it raises, nothing is."""
    with service.lock(game) if game else nullcontext():
        for attempts_left in reversed(range(_ATTEMPTS)):
            uow = UnitOfWork(service, actor)
            result = work(uow)
            try:
                if commit := uow.sealed():
                    service.store.commit(commit)
            except Conflict:
                if not attempts_left:
                    raise
            except DamagedHistory:
                for id in uow.updates:
                    service.check(id)
                raise
            else:
                break
        uow.remember()
        return result
