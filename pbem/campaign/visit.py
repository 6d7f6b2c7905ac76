"""One transaction in the making: who is acting, the games they touch, and all that will be stored."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Literal, TypeVar

import msgspec
from msgspec import structs

from pbem.campaign.campaign import Campaign, NoSuchGame
from pbem.campaign.denials import Forbidden, TooOften
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import memo_token, new_id
from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.report import Block, Section
from pbem.history.chain import DamagedHistory
from pbem.history.deadlines import zone_named
from pbem.history.events import Door
from pbem.storage import Conflict
from pbem.storage.rows import ORDINARY, TO_A_STRANGER, Alert, Commit, Memo, Person

T = TypeVar("T")
_ATTEMPTS = 100


@dataclass(frozen=True)
class Actor:
    """The operator, a person, one seat's token, or with none of these the service itself."""

    door: Door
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


def enrolled(campaign: Campaign, email: str) -> Person:
    while not (person := campaign.directory.person(email)):
        campaign.directory.enrol(Person(email.lower(), new_id(), secrets.token_bytes(32)))
    return person


def zone_of(campaign: Campaign, email: str | None) -> tzinfo | None:
    person = campaign.directory.person(email) if email else None
    return zone_named(person.zone) if person and person.zone else None


class Visit:
    def __init__(self, campaign: Campaign, actor: Actor) -> None:
        self.campaign, self.actor, self.now = campaign, actor, campaign.now()
        self.discard()

    def discard(self) -> None:
        """Forget all that has been done so far."""
        self.commit = Commit()
        self.sittings: dict[str, Sitting] = {}
        # What the actor is to be shown.
        self.answers: list[Section] = []

    def at(self, id: str) -> Sitting:
        while id not in self.sittings:
            if not (rows := self.campaign.store.rows_of(id)):
                raise NoSuchGame(id)
            row, seats, held = rows
            game = self.campaign.game_of(row)
            # They must be of one moment: a rewind changes the seed in the row.
            if game.position != row.position and self.campaign.row(id) != row:
                continue
            stored = row.position, commitment(row.seed), row.ruleset, len(seats)
            if stored != (game.position, game.commitment, game.created.ruleset, len(game.names)):
                self.campaign.check(id)
            self.sittings[id] = Sitting(self, row, game, seats, held)
        return self.sittings[id]

    def person(self, email: str) -> Person:
        changed = (person for person in reversed(self.commit.people) if person.email == email.lower())
        return next(changed, None) or enrolled(self.campaign, email)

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
        if self.campaign.directory.tally(what, now) + self.commit.tallies.count((what, now)) >= limit:
            raise TooOften("limit", refusal)
        self.commit.tallies.append((what, now))

    def write_to(self, email: str, subject: str, blocks: Sequence[Block], code: str | None = None) -> None:
        """A letter nobody asked for, so it respects a wish for none. A reply brings back `code`, if there is one."""
        person = self.campaign.directory.person(email) if code else self.person(email)
        if not person or person.mail == "on":
            self.memo(email, subject, [Section("", blocks)], code or memo_token(self.person(email)))

    def memo(self, to: str, subject: str, sections: Sequence[Section], token: str | None, answers: str = "") -> None:
        priority = ORDINARY if self.campaign.directory.person(to) else TO_A_STRANGER
        self.commit.memos.append(Memo(to, subject, msgspec.json.encode(sections), token, answers, priority=priority))

    def alert(self, subject: str, text: str) -> None:
        self.commit.alerts.append(Alert(subject, text))

    def sealed(self) -> Commit | None:
        """What is to be stored, if anything is."""
        commit = self.commit
        commit = structs.replace(commit, games=[], notices=[*commit.notices], released=[*commit.released])
        for sitting in self.sittings.values():
            sitting.seal(commit)
        return commit if commit.games or commit != Commit() else None

    def remember(self) -> None:
        """Only once that is stored."""
        for sitting in self.sittings.values():
            if sitting.change.links:
                self.campaign.remember(sitting.game)


def carry_out(campaign: Campaign, actor: Actor, work: Callable[[Visit], T], game: str | None = None) -> T:
    """All that `work` does is durable by the time this returns; if it raises, nothing is."""
    with campaign.lock(game) if game else nullcontext():
        for attempts_left in reversed(range(_ATTEMPTS)):
            visit = Visit(campaign, actor)
            result = work(visit)
            try:
                if commit := visit.sealed():
                    campaign.store.commit(commit)
            except Conflict:
                if not attempts_left:
                    raise
            except DamagedHistory:
                for id in visit.sittings:
                    campaign.check(id)
                raise
            else:
                break
        visit.remember()
        return result
