"""Mail that plays no turn: from a person we have written to, with a confirmation, or with another's or a void token."""

import quopri
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from pbem.engine.parsing.text import tidy
from pbem.engine.render.report import Block, Example, Paragraph, Section, listing
from pbem.mail.reading import Heading
from pbem.service.commands import outside_games
from pbem.service.core import Service
from pbem.service.lobby.seat_specs import MAX_NAME, canonical, is_address
from pbem.service.people import access, accounts, confirmation_requests, confirmations, reachability, senders
from pbem.service.play.mail_details import MailDetails
from pbem.service.play.notices import send_report
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.idempotency import Idempotency
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import Arrival, Awaited, Filed, Person, SeatRow

# Caps on answers that move no game. They end a loop with a robot that was not recognised as one.
ANSWERS_AN_HOUR = 30
STRANGER_NOTES_A_DAY = 3

LAST_ANSWER = (
    f"That makes {ANSWERS_AN_HOUR} mails in a row that played no move. For up to an hour, more such mail is still "
    "acted on but gets no answer, in case it comes from a robot. Orders that are played are answered as ever."
)
NOT_YOURS = "That letter is another player's, so nothing was done, and they are told. Please reply to your own."
VOID_LETTER = (
    "Nothing in your mail was done, since the letter that it answers can no longer be answered. "
    "Please send it again, in reply to this one."
)


@dataclass(frozen=True)
class Mail:
    arrival: Arrival
    heading: Heading
    # Its lines, with all but the typed ones blank.
    typed: list[str]
    unreadable: str
    idempotency: Idempotency
    # What its reader must be told of the parts that were not read.
    remarks: Sequence[str] = ()
    # All of it, quotes included.
    text: str = ""

    @property
    def sender(self) -> str:
        return canonical(self.heading.sender or self.arrival.sender)

    @property
    def entropy(self) -> str:
        return self.heading.message_id or self.idempotency.key

    def known(self, service: Service, counted_as: str) -> MailDetails:
        zone = written = None
        with suppress(ValueError, TypeError, OverflowError):
            date = parsedate_to_datetime(self.heading.date)
            # A clock that is fast must not make its owner's next mails seem overtaken.
            zone, written = date.tzinfo, min(date.timestamp(), self.arrival.received) if date.tzinfo else None
        # A first name is enough for a history that is kept for ever.
        words = [] if "@" in self.heading.name else self.heading.name.rpartition(", ")[2].split()
        name = words[0][:MAX_NAME] if words and words[0].isprintable() else ""
        answered = service.store.inbox.answers_to(counted_as, self.arrival.received - 3600)
        return MailDetails(
            self.arrival.id,
            self.heading.message_id,
            name,
            zone,
            written=written,
            unreadable=self.unreadable,
            muted=answered >= ANSWERS_AN_HOUR,
            warning=LAST_ANSWER * (answered == ANSWERS_AN_HOUR - 1),
        )

    def exposed(self, service: Service) -> str:
        """What its writer had before them: its quotes, and the letter that it answers if that is still kept."""
        sent = service.store.outbox.sent_letter(self.heading.in_reply_to.strip("<> ").partition("@")[0], is_whole=True)
        return f"{self.text} {quopri.decodestring(sent[1].raw).decode('latin-1') if sent else ''}"

    def file(self, uow: UnitOfWork, counted_as: str) -> None:
        uow.changes.filed, uow.changes.handled = (
            Filed(self.arrival.id, "handled", counted_as),
            self.idempotency.answered(b"{}"),
        )


def unsubscribe(service: Service, arrival: Arrival, person: Person) -> None:
    def work(uow: UnitOfWork) -> None:
        reachability.stop_mail(uow, person.email, "unsubscribed")
        uow.changes.filed = Filed(arrival.id, "handled")

    transact(service, Actor("mail", email=person.email), work)


def from_person(service: Service, mail: Mail, person: Person, copied_to: Sequence[str], about: str) -> None:
    known = mail.known(service, person.id)

    def work(uow: UnitOfWork) -> None:
        has_failed = True
        if mail.unreadable:
            subject, sections = (
                "Nothing was done",
                [Section("", [Paragraph(f"Your mail could not be read. {mail.unreadable}")])],
            )
        else:
            receipt = outside_games.consider(uow, mail.typed, chat=True)
            has_failed = receipt.failed
            subject, sections = (
                "Nothing was done" if receipt.failed else "The answer to your mail",
                [*outside_games.sections(receipt), listing("", mail.remarks)],
            )
        if uow.person(person.email).mail == "bounced":
            accounts.start_mail(uow)
        warnings = [known.warning] * bool(known.warning)
        if copied_to:
            why = senders.copied_to(copied_to) + access.revoke_quoted(uow, mail.exposed(service))
            warnings.append(senders.replace_token(uow, person.email, None, why))
        if copied_to or not known.muted:
            sections = [Section("", [*map(Paragraph, warnings)]), *sections]
            uow.memo(
                person.email, subject, sections, uow.answer_token(person.email, has_failed=has_failed), known.message_id
            )
        mail.file(uow, person.id)

    actor = Actor(
        "mail", email=person.email, proof="letter", about=about, name=known.name, zone=known.zone, entropy=mail.entropy
    )
    transact(service, actor, work)


def from_opponent(
    service: Service, mail: Mail, registered: str, place: senders.Place | None, *, is_answered: bool
) -> None:
    def work(uow: UnitOfWork) -> None:
        senders.turn_away(uow, registered, mail.sender, place, mail.exposed(service))
        if is_answered and is_address(mail.sender):
            note = Section("", [Paragraph(NOT_YOURS), Example("resend my reports", "if you have lost it")])
            uow.memo(mail.sender, "Nothing was done", [note], None, mail.heading.message_id)
        mail.file(uow, mail.sender.lower())

    transact(service, Actor("mail"), work, place[0] if place else None)


def from_void_letter(service: Service, mail: Mail, row: SeatRow) -> None:
    counted_as = f"void {row.game}/{row.seat}"
    answered = service.store.inbox.answers_to(counted_as, mail.arrival.received - DAY)

    def work(uow: UnitOfWork) -> None:
        if answered < STRANGER_NOTES_A_DAY:
            send_report(uow.open(row.game), row.seat, VOID_LETTER, was_asked_for=True)
        mail.file(uow, counted_as)

    transact(service, Actor("mail"), work, row.game)


def doubted_confirmation(service: Service, mail: Mail, awaited: Awaited, *, is_opponent: bool) -> None:
    """Its letter may have been forwarded. One who reads the mailbox and writes from another address answers twice."""

    def work(uow: UnitOfWork) -> None:
        senders.ask_again(uow, awaited, senders.answered_by(mail.sender), "" if is_opponent else mail.sender)
        mail.file(uow, awaited.code)

    transact(service, Actor("mail"), work)


def confirmation(service: Service, mail: Mail, awaited: Awaited, copied_to: Sequence[str]) -> None:
    known, lines = mail.known(service, awaited.code), [tidy(line) for line in mail.typed]
    said = {answer for answer in map(confirmation_requests.answer_in, lines) if answer is not None}

    def work(uow: UnitOfWork) -> None:
        if len(said) != 1 and copied_to:
            senders.ask_again(uow, awaited, senders.copied_to(copied_to), awaited.confirmer)
        elif len(said) != 1:
            words = ("accept", "decline") if awaited.kind == "seat" else ("confirm", "deny")
            blocks: list[Block] = [
                Paragraph("Nothing was done. Please reply with just one of these words:"),
                *map(Example, words),
            ]
            if not known.muted:
                uow.memo(awaited.email, "Nothing was done", [Section("", blocks)], awaited.code, known.message_id)
        elif sections := confirmations.answer(uow, awaited, True in said):
            is_known = not uow.changes.erased and bool(True in said or service.directory.person(awaited.email))
            token = uow.answer_token(awaited.email) if is_known else None
            uow.memo(awaited.email, "The answer to your mail", sections, token, known.message_id)
        mail.file(uow, awaited.code)

    transact(service, Actor("mail", email=awaited.email, proof="mailbox", entropy=mail.entropy), work, awaited.game)
