"""One game's part in a visit: its new events, its seats, and who must hear of it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import structs

from pbem.engine.pending import shifted
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Paragraph, listed
from pbem.history import events
from pbem.history.events import Event
from pbem.history.game import Game
from pbem.history.referee import Change, Made
from pbem.history.reports.announcements import announcement
from pbem.history.reports.briefing import headline
from pbem.service.errors import Forbidden, Untimely
from pbem.service.lobby.plans import Plan
from pbem.service.lobby.seat_specs import seat_named
from pbem.service.play.receipts import UNKNOWN_MAIL, Receipt
from pbem.service.scheduling import due_tasks
from pbem.storage.rows import Commit, GameRow, Held, Message, Notice, SeatRow

if TYPE_CHECKING:
    from pbem.service.transactions.unit_of_work import UnitOfWork

# What everyone hears of at once, even those who are out; and what those in the game hear of in good time.
_UPHEAVALS = events.Rewound, events.RulingMade, events.Forked, events.Reseeded
_NEWS = events.VoteOpened, events.VoteClosed, events.SeatChanged, events.AbsenceDeclared


class GameUpdate:
    def __init__(
        self, uow: "UnitOfWork", row: GameRow, game: Game, seats: list[SeatRow], held: Sequence[Held] = ()
    ) -> None:
        self.uow, self.service, self.row, self.seats = uow, uow.service, row, seats
        self.before, self.change, self._stored = game, Change(game), row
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

    def own_seat(self) -> Seat:
        if self.seat is None:
            raise Forbidden("no_seat", "This is for the players of the game, and you have no seat in it.")
        return self.seat

    @property
    def is_organiser(self) -> bool:
        actor = self.uow.actor
        return actor.operator or (actor.email is not None and actor.email == self.row.organiser)

    def as_organiser(self) -> None:
        if not self.is_organiser:
            raise Forbidden("not_organiser", "Only the organiser, who created the game, may do that.")

    def while_running(self) -> None:
        if self.game.status == "finished":
            raise Untimely("over", "The game is over.")
        self.once_begun()

    def once_begun(self) -> None:
        if not self.game.position:
            raise Untimely("not_begun", "The game has not begun.")

    def seat_named(self, typed: str) -> Seat:
        return seat_named(self.game.names, typed)

    def record(self, made: Event | Made) -> None:
        """An event that changes play comes as Made."""
        event = made.event if isinstance(made, Made) else made
        if isinstance(event, events.BY_A_SEAT):
            event = structs.replace(event, channel=self.uow.actor.channel)
            made = replace(made, event=event) if isinstance(made, Made) else event
        self.change = self.change.settled(made, self.row.seed) if isinstance(made, Made) else self.change.then(made)

    def hand_over(self, seat: Seat, email: str | None, *, new_key: bool = True) -> None:
        """The next letter tells of all since the seat last answered. A new key ends the last holder's tokens."""
        told = max(0, self.game.admin.last_answers.get(seat, 1) - 1)
        last, row = self.seats[seat], SeatRow(self.row.id, seat, email, secrets.token_bytes(32), told)
        self.seats[seat] = row if new_key else replace(row, key=last.key, era=last.era, mail_key=last.mail_key)
        self.uow.commit.seats.append(self.seats[seat])
        self.uow.commit.released.append((self.row.id, seat))
        offers = (row for row in self.service.directory.awaited_in(self.row.id) if row.kind == "orders")
        self.uow.commit.answered += [row.code for row in offers if row.seat == seat]
        self.held = [held for held in self.held if held.seat != seat]
        self.touched = True
        self.notify(seat)

    def void_tokens(self, seat: Seat, *, letters: bool = False, api: bool = False) -> None:
        """Its holder stays, with their offers and held orders."""
        row = self.seats[seat]
        row = replace(row, mail_key=secrets.token_bytes(32)) if letters else row
        self.seats[seat] = replace(row, key=secrets.token_bytes(32)) if api else row
        self.uow.commit.rekeyed.append(self.seats[seat])
        self.touched = True

    def send_report(self, seat: Seat, why: str = "", *, was_asked_for: bool = False) -> None:
        """In full, as if the last one were lost. One that was asked for goes even if mail is stopped."""
        reply_to = UNKNOWN_MAIL * was_asked_for
        receipt = Receipt("answered", self.game.position, why, requests=("status",), reply_to=reply_to)
        self.notify(seat, receipt=msgspec.json.encode(receipt))

    def notify(self, seat: Seat, kind: Literal["urgent", "reminder", "news"] = "urgent", receipt: bytes = b"") -> None:
        if self.seats[seat].email:
            self.uow.commit.notices.append(Notice(self.row.id, seat, receipt or None, kind))

    def post(self, text: str, sender: Seat | None = None, addressee: Seat | None = None) -> None:
        """A message, by default from the service to all."""
        author = None if sender is None else self.uow.actor.email
        message = Message(self.row.id, self.game.position, self.now.timestamp(), sender, addressee, text, author)
        self.uow.commit.messages.append(message)
        for row in self.seats:
            if row.seat != sender and addressee in (None, row.seat):
                self.notify(row.seat, "news")

    def tell_organiser(self, subject: str, text: str, *more: Block) -> None:
        if self.row.organiser:
            self.uow.write_to(self.row.organiser, subject, [Paragraph(text), *more])
        else:
            self.uow.alert(subject, text)

    def seal(self, commit: Commit) -> None:
        """Add to the commit the game's events and row, and the notices that they call for."""
        game, row, plan = self.game, self.row, msgspec.json.encode(self.plan) if self.plan else None
        if not (self.touched or self.change.links or row != self._stored or plan != row.plan):
            return
        open_ids = {prompt.id for prompt in game.play.pending.prompts}
        movers = {event.seat for event in self.change.events if isinstance(event, events.MovePlayed)}
        for held in self.held:
            if game.play.pending.ending or (held.prompt not in open_ids if held.prompt else held.seat in movers):
                commit.released.append((row.id, held.seat))
        due = due_tasks.next_due(self)
        row = replace(row, plan=plan, status=game.status, position=game.position, due=due)
        seats_changed = commit.seats or commit.rekeyed
        if self.change.links or row != self._stored or not row.revision or seats_changed:
            commit.games.append((replace(row, changed=self.now.timestamp()), self.change.links))
        if self.change.events:
            self._tell_absent_organiser()
        for seat in (seat for seat in self.seats if seat.email and self.change.events):
            if kind := self._concerns(seat.seat):
                commit.notices.append(Notice(row.id, seat.seat, None, kind))

    def _tell_absent_organiser(self) -> None:
        """One with no seat gets no reports, but hears of the start, the end, and each seat that changes hands."""
        game, organiser = self.game, self.row.organiser
        if not organiser or any((row.email or "").lower() == organiser for row in self.seats):
            return
        news = [
            announcement(game.names, event) for event in self.change.events if isinstance(event, events.SeatChanged)
        ]
        if game.status != self.before.status and "paused" not in (game.status, self.before.status):
            news.append(f"It is over. {headline(game, None)}" if game.status == "finished" else "It is under way.")
        if news:
            about = f"You organise {game.play.ruleset.name} game {game.id}, for {listed(game.names)}."
            self.tell_organiser(f"News of game {game.id}", " ".join([about, *news]))

    def _concerns(self, seat: Seat) -> Literal["urgent", "news"] | None:
        before, after, happened = self.before, self.game, self.change.events
        was_out, is_out = (seat in game.play.pending.out for game in (before, after))
        if before.status != after.status or was_out != is_out or any(isinstance(e, _UPHEAVALS) for e in happened):
            return "urgent"
        if seat in after.admin.voting.awaited and after.admin.voting.open != before.admin.voting.open:
            return "urgent"
        own = [event for event in happened if isinstance(event, events.MovePlayed) and event.seat == seat]
        prompt = after.prompt_for(seat)
        if prompt and prompt != before.prompt_for(seat):
            # Someone playing a turn bit by bit at a screen needs no letter for each bit.
            if not (own and after.admin.is_reopened(prompt)):
                return "urgent"
        elif (
            prompt and seat != self.seat and after.admin.deadlines[prompt.id].at != before.admin.deadlines[prompt.id].at
        ):
            return "urgent"
        if any(event.channel == "deadline" and event.public for event in own):
            return "urgent"
        had_waiting, has_waiting = (any(q.seat == seat for q in game.play.pending.queue) for game in (before, after))
        is_news = (had_waiting and not has_waiting) or any(isinstance(event, _NEWS) for event in happened)
        return "news" if is_news and seat != self.seat and not is_out else None
