"""Mail with no valid token. Its From may be forged, and an answer would then go to someone who never wrote."""

import re
from contextlib import suppress
from operator import itemgetter

from pbem.engine.render.report import Attachment, Example, Paragraph, Section
from pbem.mail.addresses import Mailbox
from pbem.mail.inbound.correspondence import STRANGER_NOTES_A_DAY, Mail
from pbem.mail.reading import Heading
from pbem.mail.reading.authentication import failed_any, passed_dmarc
from pbem.service.commands import outside_games
from pbem.service.commands.words import starting
from pbem.service.core import Service
from pbem.service.errors import TooOften
from pbem.service.lobby.seat_specs import canonical, is_address
from pbem.service.people import confirmations
from pbem.service.people.tokens import MEMO_TOKEN, REPLY_TOKEN
from pbem.service.play import help
from pbem.service.play.reading import read_words
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.text import decode_text
from pbem.service.transactions.actor import SERVICE, Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import Arrival, Commit, Filed

STRANGER_REQUESTS_A_DAY = 8
# For the whole site: answers to senders that nothing vouches for, and to those that passed DMARC.
UNPROVED_AN_HOUR, UNPROVED_A_DAY, PROVED_A_DAY = 30, 150, 500
POSTMASTER_A_DAY = 20
_LONGEST_REQUEST = 3000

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


def from_stranger(service: Service, mailbox: Mailbox, mail: Mail) -> None:
    """Nothing is done, and nothing is told that depends on who they claim to be."""
    heading = mail.heading
    if heading.is_spam or heading.has_two_senders or failed_any(heading.results):
        service.store.commit(Commit(filed=Filed(mail.arrival.id, "discarded")))
        return
    subject = re.sub(r"^(?:(?:re|fwd?|aw): ?)+", "", mail.heading.subject, flags=re.I)
    request = _request(mail.typed) or _request([subject, "", *mail.typed])
    wants_help = any(map(outside_games.asks_for_help, [subject, *mail.typed])) or bool(
        read_words(mail.typed, chat=True)[0].problems
    )
    # A mere note goes to the envelope's sender, since that is the one a forger's own server has to answer for.
    to = mail.sender if request or wants_help else canonical(mail.arrival.sender)
    is_proved = to == mail.sender and passed_dmarc(heading.results, mailbox.trusted)
    limit = STRANGER_REQUESTS_A_DAY if request or wants_help else STRANGER_NOTES_A_DAY
    answered = service.store.inbox.answers_to(to.lower(), mail.arrival.received - DAY)
    last = [Section("", [Paragraph("Today, no more mail like yours from this address is answered.")])]
    last *= answered == limit - 1

    def work(uow: UnitOfWork) -> None:
        mail.file(uow, to.lower())
        if answered >= limit or not is_address(to) or mailbox.receives(to) or not _may_answer(uow, to, is_proved):
            return
        if request:
            confirmations.hold_request(uow, to, request, mail.known(service, to.lower()), is_proved=is_proved)
        elif wants_help:
            uow.memo(to, "How to play by mail", [*help.welcome(), *last], None, mail.heading.message_id)
        elif not _is_a_reply(mail):
            uow.memo(to, "Welcome", [help.introduction(), FIRST_STEPS, *last], None, mail.heading.message_id)
        else:
            note = Section("", [Paragraph(NO_GAME), Example("help"), Example("resend my reports")])
            uow.memo(to, "No game found", [note, *last], None, mail.heading.message_id)

    transact(service, Actor("mail"), work)


def _may_answer(uow: UnitOfWork, to: str, is_proved: bool) -> bool:
    """Players do not count, so that a flood cannot keep them from asking for a lost letter."""
    directory, now = uow.service.directory, uow.now.timestamp()
    if directory.games_of(to, limit=1):
        return True
    what, limit = ("proved strangers", PROVED_A_DAY) if is_proved else ("strangers", UNPROVED_A_DAY)
    if directory.tally(what, now) < limit and (is_proved or directory.tally(what, now + DAY - 3600) < UNPROVED_AN_HOUR):
        uow.changes.tallies.append((what, now))
        return True
    with suppress(TooOften):
        uow.ration("alert of strangers", 1, "")
        text = "More strangers have written than may be answered, as when senders are forged. Players are not affected."
        uow.alert("Mail from strangers goes unanswered for now", text)
    return False


def to_postmaster(service: Service, mailbox: Mailbox, arrival: Arrival, heading: Heading) -> None:
    """It is passed on to the operator. Where that would come back here, or might be answered, it is only kept."""
    operator = service.config.operator

    def work(uow: UnitOfWork) -> None:
        uow.changes.filed = Filed(arrival.id, "discarded" if heading.is_spam else "postmaster")
        if not (heading.is_spam or heading.robot == "bounce" or mailbox.accepts(operator)):
            with suppress(TooOften):
                uow.ration("mail for the postmaster", POSTMASTER_A_DAY, "")
                file = Attachment("mail.eml", decode_text(arrival.raw), template=False)
                note = Paragraph(f"This came for postmaster@{mailbox.domain}. It is attached.")
                uow.memo(operator, "Mail for the postmaster", [Section("", [note, file])], None)
                uow.changes.filed = Filed(arrival.id, "handled")

    transact(service, SERVICE, work)


def _is_a_reply(mail: Mail) -> bool:
    """To a letter that could be answered, whatever has become of its token."""
    heading = mail.heading
    places = " ".join([mail.arrival.recipients, heading.subject, heading.in_reply_to]).lower()
    return bool(REPLY_TOKEN.search(places) or MEMO_TOKEN.search(places) or re.search(r"\[.* [a-z2-7]{8}\]", places))


def _request(lines: list[str]) -> list[str]:
    """The lines that ask for something, if any does. They are all shown for confirming."""
    reading, _ = read_words(lines, chat=True)
    if reading.problems or all(
        (c.word.soft and not (c.game or c.args.get("id"))) or c.word in starting.DETAILS for c in reading.commands
    ):
        return []
    asked = {entry.line for entry in reading.entries}
    # With what stands right below them and may have been meant too, so that the answer can remark on it.
    near = [(line, typed) for line, typed in reading.talk if line - 1 in asked and re.search(r"[@\d]", typed)]
    taken = [
        typed
        for _, typed in sorted([*((entry.line, entry.typed) for entry in reading.entries), *near], key=itemgetter(0))
    ]
    return taken if sum(map(len, taken)) <= _LONGEST_REQUEST else []
