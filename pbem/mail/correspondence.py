"""Mail that answers no game's report: from a stranger, from a person we have written to, or with a confirmation."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from operator import itemgetter

from pbem.campaign import advice, asking, confirmations, lobby, people
from pbem.campaign.agenda import DAY
from pbem.campaign.campaign import Campaign
from pbem.campaign.once import Once
from pbem.campaign.post import ByMail
from pbem.campaign.reading import read_words
from pbem.campaign.seating import MAX_NAME, is_address
from pbem.campaign.tokens import MEMO_TOKEN, REPLY_TOKEN, memo_token
from pbem.campaign.visit import Actor, Visit, carry_out
from pbem.campaign.words import starting
from pbem.engine.parsing.text import tidy
from pbem.engine.report import Block, Example, Paragraph, Section, listing
from pbem.mail.addresses import Mailbox
from pbem.mail.reading import Heading
from pbem.storage.rows import Arrival, Awaited, Filed, Person

# Caps on answers that move no game. They end a loop with a robot that was not recognised as one.
ANSWERS_AN_HOUR = 30
STRANGER_NOTES_A_DAY = 3
STRANGER_REQUESTS_A_DAY = 8
_LONGEST_REQUEST = 3000

LAST_ANSWER = (
    f"That makes {ANSWERS_AN_HOUR} mails in a row that played no move. For up to an hour, more such mail is still "
    "acted on but gets no answer, in case it comes from a robot. Orders that are played are answered as ever."
)
NO_GAME = (
    "Your mail could not be matched to a game, so nothing was done. The letter that it answers may be void by now, or "
    "answered already, or its reply address was changed on the way. To play your turn, open the latest letter of your "
    "game and reply to that, leaving the address as it is. For anything else, write one of these:"
)
FIRST_STEPS = Section(
    "Already playing?",
    [
        Paragraph("Your mail could not be matched to a game. Orders count only in reply to the game's latest letter."),
        Example("resend my reports", "if you have lost it"),
        Example("help", "for all else that can be asked"),
    ],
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

    @property
    def sender(self) -> str:
        return self.heading.sender or self.arrival.sender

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

    def file(self, visit: Visit, counted_as: str) -> None:
        visit.commit.filed, visit.commit.handled = (
            Filed(self.arrival.id, "handled", counted_as),
            self.once.answered(b"{}"),
        )


def unsubscribe(campaign: Campaign, arrival: Arrival, person: Person) -> None:
    def work(visit: Visit) -> None:
        people.prefer(visit, mail="stopped")
        visit.commit.filed = Filed(arrival.id, "handled")

    carry_out(campaign, Actor("mail", email=person.email), work)


def from_person(campaign: Campaign, mail: Mail, person: Person) -> None:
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
        if not known.muted:
            sections = [Section("", [Paragraph(known.warning)] if known.warning else []), *sections]
            visit.memo(person.email, subject, sections, memo_token(person), known.message_id)
        mail.file(visit, person.id)

    actor = Actor("mail", email=person.email, proof="letter", name=known.name, zone=known.zone, entropy=mail.entropy)
    carry_out(campaign, actor, work)


def confirmation(campaign: Campaign, mail: Mail, awaited: Awaited) -> None:
    """From whatever address: only the mailbox that was asked has the code."""
    known, lines = mail.known(campaign, awaited.code), [tidy(line) for line in mail.typed]
    said = {answer for answer in map(asking.answer_in, lines) if answer is not None}

    def work(visit: Visit) -> None:
        if len(said) != 1:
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


def from_stranger(campaign: Campaign, mailbox: Mailbox, mail: Mail) -> None:
    """Nothing is done, and nothing is told that depends on who they claim to be."""
    subject = re.sub(r"^(?:(?:re|fwd?|aw): ?)+", "", mail.heading.subject, flags=re.I)
    request = _request(mail.typed) or _request([subject, "", *mail.typed])
    wants_help = any(map(lobby.asks_for_help, [subject, *mail.typed])) or bool(
        read_words(mail.typed, chat=True)[0].problems
    )
    # A mere note goes to the envelope's sender, since that is the one a forger's own server has to answer for.
    to = mail.sender if request or wants_help else mail.arrival.sender
    limit = STRANGER_REQUESTS_A_DAY if request or wants_help else STRANGER_NOTES_A_DAY
    answered = campaign.store.answers_to(to.lower(), mail.arrival.received - DAY)
    last = [Section("", [Paragraph("Today, no more mail like yours from this address is answered.")])]
    last *= answered == limit - 1

    def work(visit: Visit) -> None:
        mail.file(visit, to.lower())
        if answered >= limit or not is_address(to) or mailbox.receives(to):
            return
        if request:
            confirmations.hold_request(visit, to, request, mail.known(campaign, to.lower()))
        elif wants_help:
            visit.memo(to, "How to play by mail", [*advice.welcome(), *last], None, mail.heading.message_id)
        elif not _is_a_reply(mail):
            visit.memo(to, "Welcome", [advice.introduction(), FIRST_STEPS, *last], None, mail.heading.message_id)
        else:
            note = Section("", [Paragraph(NO_GAME), Example("help"), Example("resend my reports")])
            visit.memo(to, "No game found", [note, *last], None, mail.heading.message_id)

    carry_out(campaign, Actor("mail"), work)


def _is_a_reply(mail: Mail) -> bool:
    """To a letter that could be answered, whatever has become of its token."""
    heading = mail.heading
    places = " ".join([mail.arrival.recipients, heading.subject, heading.in_reply_to]).lower()
    return bool(REPLY_TOKEN.search(places) or MEMO_TOKEN.search(places) or re.search(r"\[.* [a-z2-7]{8}\]", places))


def _request(lines: list[str]) -> list[str]:
    """The lines that ask for something, if any does. They are all shown for confirming."""
    reading, _ = read_words(lines, chat=True)
    if reading.problems or all((c.word.soft and not c.game) or c.word in starting.DETAILS for c in reading.commands):
        return []
    asked = {entry.line for entry in reading.entries}
    # With what stands right below them and may have been meant too, so that the answer can remark on it.
    near = [(line, typed) for line, typed in reading.talk if line - 1 in asked and re.search(r"[@\d]", typed)]
    taken = [
        typed
        for _, typed in sorted([*((entry.line, entry.typed) for entry in reading.entries), *near], key=itemgetter(0))
    ]
    return taken if sum(map(len, taken)) <= _LONGEST_REQUEST else []
