"""Mail that plays no turn: from a person we have written to, with a confirmation, or with another's or a void token."""

import quopri
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from pbem.campaign import access, asking, confirmations, lobby, people, reachability, senders
from pbem.campaign.agenda import DAY
from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.campaign.post import ByMail
from pbem.campaign.seating import MAX_NAME, canonical, is_address
from pbem.campaign.tokens import memo_token
from pbem.campaign.visit import Actor, Visit, carry_out
from pbem.engine.parsing.text import tidy
from pbem.engine.report import Block, Example, Paragraph, Section, listing
from pbem.mail.reading import Heading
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
    once: Once
    # What its reader must be told of the parts that were not read.
    remarks: Sequence[str] = ()
    # All of it, quotes included.
    text: str = ""

    @property
    def sender(self) -> str:
        return canonical(self.heading.sender or self.arrival.sender)

    @property
    def entropy(self) -> str:
        return self.heading.message_id or self.once.key

    def known(self, campaign: Campaign, counted_as: str) -> ByMail:
        zone = written = None
        with suppress(ValueError, TypeError, OverflowError):
            date = parsedate_to_datetime(self.heading.date)
            # A clock that is fast must not make its owner's next mails seem overtaken.
            zone, written = date.tzinfo, min(date.timestamp(), self.arrival.received) if date.tzinfo else None
        # A first name is enough for a history that is kept for ever.
        words = [] if "@" in self.heading.name else self.heading.name.rpartition(", ")[2].split()
        name = words[0][:MAX_NAME] if words and words[0].isprintable() else ""
        answered = campaign.store.answers_to(counted_as, self.arrival.received - 3600)
        return ByMail(
            self.arrival.id,
            self.heading.message_id,
            name,
            zone,
            written=written,
            unreadable=self.unreadable,
            muted=answered >= ANSWERS_AN_HOUR,
            warning=LAST_ANSWER * (answered == ANSWERS_AN_HOUR - 1),
        )

    def exposed(self, campaign: Campaign) -> str:
        """What its writer had before them: its quotes, and the letter that it answers if that is still kept."""
        sent = campaign.store.sent_letter(self.heading.in_reply_to.strip("<> ").partition("@")[0], is_whole=True)
        return f"{self.text} {quopri.decodestring(sent[1].raw).decode('latin-1') if sent else ''}"

    def file(self, visit: Visit, counted_as: str) -> None:
        visit.commit.filed, visit.commit.handled = (
            Filed(self.arrival.id, "handled", counted_as),
            self.once.answered(b"{}"),
        )


def unsubscribe(campaign: Campaign, arrival: Arrival, person: Person) -> None:
    def work(visit: Visit) -> None:
        reachability.stop_mail(visit, person.email, "unsubscribed")
        visit.commit.filed = Filed(arrival.id, "handled")

    carry_out(campaign, Actor("mail", email=person.email), work)


def from_person(campaign: Campaign, mail: Mail, person: Person, copied_to: Sequence[str]) -> None:
    known = mail.known(campaign, person.id)

    def work(visit: Visit) -> None:
        if mail.unreadable:
            subject, sections = (
                "Nothing was done",
                [Section("", [Paragraph(f"Your mail could not be read. {mail.unreadable}")])],
            )
        else:
            receipt = lobby.consider(visit, mail.typed, chat=True)
            subject, sections = (
                "Nothing was done" if receipt.failed else "The answer to your mail",
                [*lobby.sections(receipt), listing("", mail.remarks)],
            )
        if visit.person(person.email).mail == "bounced":
            people.start_mail(visit)
        warnings = [known.warning] * bool(known.warning)
        if copied_to:
            why = senders.copied_to(copied_to) + access.revoke_quoted(visit, mail.exposed(campaign))
            warnings.append(senders.replace_token(visit, person.email, None, why))
        if copied_to or not known.muted:
            sections = [Section("", [*map(Paragraph, warnings)]), *sections]
            visit.memo(person.email, subject, sections, memo_token(visit.person(person.email)), known.message_id)
        mail.file(visit, person.id)

    actor = Actor("mail", email=person.email, proof="letter", name=known.name, zone=known.zone, entropy=mail.entropy)
    carry_out(campaign, actor, work)


def from_opponent(
    campaign: Campaign, mail: Mail, registered: str, place: senders.Place | None, *, is_answered: bool
) -> None:
    def work(visit: Visit) -> None:
        senders.turn_away(visit, registered, mail.sender, place, mail.exposed(campaign))
        if is_answered and is_address(mail.sender):
            note = Section("", [Paragraph(NOT_YOURS), Example("resend my reports", "if you have lost it")])
            visit.memo(mail.sender, "Nothing was done", [note], None, mail.heading.message_id)
        mail.file(visit, mail.sender.lower())

    carry_out(campaign, Actor("mail"), work, place[0] if place else None)


def from_void_letter(campaign: Campaign, mail: Mail, row: SeatRow) -> None:
    counted_as = f"void {row.game}/{row.seat}"
    answered = campaign.store.answers_to(counted_as, mail.arrival.received - DAY)

    def work(visit: Visit) -> None:
        if answered < STRANGER_NOTES_A_DAY:
            visit.at(row.game).send_report(row.seat, VOID_LETTER, was_asked_for=True)
        mail.file(visit, counted_as)

    carry_out(campaign, Actor("mail"), work, row.game)


def doubted_confirmation(campaign: Campaign, mail: Mail, awaited: Awaited, *, is_opponent: bool) -> None:
    """Its letter may have been forwarded. One who reads the mailbox and writes from another address answers twice."""

    def work(visit: Visit) -> None:
        senders.ask_again(visit, awaited, senders.answered_by(mail.sender), "" if is_opponent else mail.sender)
        mail.file(visit, awaited.code)

    carry_out(campaign, Actor("mail"), work)


def confirmation(campaign: Campaign, mail: Mail, awaited: Awaited, copied_to: Sequence[str]) -> None:
    known, lines = mail.known(campaign, awaited.code), [tidy(line) for line in mail.typed]
    said = {answer for answer in map(asking.answer_in, lines) if answer is not None}

    def work(visit: Visit) -> None:
        if len(said) != 1 and copied_to:
            senders.ask_again(visit, awaited, senders.copied_to(copied_to), awaited.confirmer)
        elif len(said) != 1:
            words = ("accept", "decline") if awaited.kind == "seat" else ("confirm", "deny")
            blocks: list[Block] = [
                Paragraph("Nothing was done. Please reply with just one of these words:"),
                *map(Example, words),
            ]
            if not known.muted:
                visit.memo(awaited.email, "Nothing was done", [Section("", blocks)], awaited.code, known.message_id)
        elif sections := confirmations.answer(visit, awaited, True in said):
            is_known = not visit.commit.erased and bool(True in said or campaign.directory.person(awaited.email))
            token = memo_token(visit.person(awaited.email)) if is_known else None
            visit.memo(awaited.email, "The answer to your mail", sections, token, known.message_id)
        mail.file(visit, awaited.code)

    carry_out(campaign, Actor("mail", email=awaited.email, proof="mailbox", entropy=mail.entropy), work, awaited.game)
