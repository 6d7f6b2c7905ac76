"""Work through the inbox: whose mail is this, and what did they type?"""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec

from pbem.engine.parsing.grammar import Grammar
from pbem.engine.parsing.reader import read
from pbem.engine.parsing.text import echo, tidy
from pbem.mail.addresses import Mailbox
from pbem.mail.inbound import correspondence, strangers
from pbem.mail.inbound.correspondence import Mail
from pbem.mail.inbound.inbox_order import InboxOrder
from pbem.mail.letters.composer import FIRST_LINE, LAST_LINE
from pbem.mail.outbound import undelivered
from pbem.mail.reading import BodyLine, Heading, UnreadableMail, is_notice, read_body, read_bounce, read_heading
from pbem.mail.reading.authentication import failed_dmarc
from pbem.service.core import Service
from pbem.service.lobby.seat_specs import canonical
from pbem.service.people import senders
from pbem.service.people.tokens import REPLY_TOKEN, Addressee, Bearer, find_memo_token, find_reply_token, reply_claims
from pbem.service.play.receipts import Receipt
from pbem.service.play.submit import Request, submit
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.idempotency import Idempotency, digest
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage import StorageError, Taken
from pbem.storage.rows import Alert, Arrival, Awaited, Commit, Filed, Notice

log = logging.getLogger(__name__)

MAX_LINES = 3000
LONG_MAILS_AN_HOUR, _LONG_MAIL = 10, 4000
_FLOOD = (
    f"After {LONG_MAILS_AN_HOUR} mails within an hour that played no move, one of over {_LONG_MAIL} characters is not "
    "read. Send a shorter one, or this one again in an hour."
)
_WHERE_IT_STOOD = {
    "uncertain": "It stood in the quoted part; orders go above that.",
    "added": "It seemed to belong to a mail server's notice; leave a blank line round your orders.",
}


class Intake:
    def __init__(self, service: Service, mailbox: Mailbox) -> None:
        self.service, self.store, self.mailbox = service, service.store, mailbox
        self._order = InboxOrder(self.store)

    def handle_next(self) -> bool:
        """Say whether there was a mail. One that crashes us is set aside, so that it cannot stop the rest."""
        if not self.store.inbox.has_mail():
            return False
        with self._order.next() as arrival, suppress(Taken):
            if arrival:
                self._attempt(arrival)
        return bool(arrival)

    def _attempt(self, arrival: Arrival) -> None:
        try:
            self._handle(arrival)
        except StorageError:
            raise
        except Exception as error:
            log.exception("Mail %d could not be handled.", arrival.id)
            self._set_aside(arrival, error)

    def _handle(self, arrival: Arrival) -> None:
        heading = read_heading(arrival.raw, arrival.sender)
        if (named := arrival.recipients.split()) and all(map(self.mailbox.is_postmaster, named)):
            return strangers.to_postmaster(self.service, self.mailbox, arrival, heading)
        # A mail program's own "unsubscribe" button may well mark its mail as automatic.
        stopper = find_memo_token(self.store, f"{arrival.recipients} {heading.subject}")
        if isinstance(stopper, Addressee) and stopper.may_only_stop and heading.robot != "bounce":
            return correspondence.unsubscribe(self.service, arrival, stopper.person)
        if heading.robot:
            return transact(self.service, SERVICE, partial(self._robot, arrival))
        try:
            body, unreadable = list(_own_letters_quoted(read_body(arrival.raw))), ""
        except UnreadableMail as error:
            body, unreadable = [], str(error)
        holder = self._holder(arrival, heading, body)
        if is_notice(heading, arrival.raw, body, partial(self._has_orders, holder), FIRST_LINE):
            return transact(self.service, SERVICE, partial(self._robot, arrival))
        if isinstance(holder, Bearer) and self._is_a_flood(arrival, holder, body):
            body, unreadable = [], _FLOOD
        if sum(bool(line.text) and line.kind != "quoted" for line in body) > MAX_LINES:
            body, unreadable = [], f"It has more than {MAX_LINES} lines that are not quoted."
        # With no id and no date, a copy cannot be told from a repeat, and its prompt keeps it from acting twice.
        stamp = (heading.message_id + heading.date) or arrival.id
        # Blanking the other lines keeps the numbers that the sender sees.
        typed = [line.text if line.kind == "typed" else "" for line in body]
        words = "\n".join(typed).strip()
        # A copy of a mail that spent its token is still a copy.
        claim = None if holder else _claim(arrival, heading, body)
        idempotency = Idempotency(
            digest("mail", holder if isinstance(holder, Bearer) else claim, heading.sender, stamp, words)
        )
        remarks = [line.remark for line in body if line.remark]
        mail = Mail(arrival, heading, typed, unreadable, idempotency, remarks, _text(body))
        if idempotency.earlier_answer(self.store):
            self.store.commit(Commit(filed=Filed(arrival.id, "duplicate")))
        elif isinstance(holder, Bearer):
            self._from_seat(mail, holder, body)
        elif isinstance(holder, Awaited):
            self._confirmation(mail, holder)
        elif holder and self._is_theirs(mail, holder.person.email, None):
            copied_to = self._others(mail, holder.person.email)
            correspondence.from_person(self.service, mail, holder.person, copied_to, holder.about)
        elif not holder and not (claim and self._from_void_letter(mail, claim)):
            strangers.from_stranger(self.service, self.mailbox, mail)
        return None

    def _holder(self, arrival: Arrival, heading: Heading, body: list[BodyLine]) -> Bearer | Addressee | Awaited | None:
        for place in _places(arrival, heading, body):
            found = find_reply_token(self.store, place) or find_memo_token(self.store, place)
            if found and not (isinstance(found, Addressee) and found.may_only_stop):
                return found
        return None

    def _is_a_flood(self, arrival: Arrival, bearer: Bearer, body: list[BodyLine]) -> bool:
        is_long = sum(len(line.text) for line in body if line.kind == "typed") > _LONG_MAIL
        seat = f"{bearer.game}/{bearer.seat}"
        return is_long and self.store.inbox.answers_to(seat, arrival.received - 3600) >= LONG_MAILS_AN_HOUR

    def _has_orders(self, holder: object, lines: list[str]) -> bool:
        grammar = self.service.game(holder.game).grammar if isinstance(holder, Bearer) else None
        return grammar is not None and any(_is_order(grammar, line) for line in lines[:MAX_LINES])

    def _may_be_forged(self, heading: Heading) -> bool:
        return heading.has_two_senders or failed_dmarc(heading.results, self.mailbox.trusted)

    def _is_theirs(self, mail: Mail, registered: str, place: senders.Place | None) -> bool:
        """If not, it is turned away, or held until they say that it is."""
        sender, is_forged = mail.sender, self._may_be_forged(mail.heading)
        who = senders.sender_is(self.service, registered, sender, place[0] if place else None)
        if who == "opponent":
            correspondence.from_opponent(self.service, mail, registered, place, is_answered=not is_forged)
        elif mail.arrival.confirmed or (who == "owner" and not is_forged):
            return True
        else:
            shown, text = "" if is_forged else sender, mail.exposed(self.service)
            transact(
                self.service,
                SERVICE,
                lambda uow: senders.hold(uow, mail.arrival, registered, shown, mail.typed, place, text),
            )
        return False

    def _others(self, mail: Mail, registered: str) -> list[str]:
        """Who else has got it."""
        return [
            address
            for address in map(canonical, mail.heading.addressees)
            if not (self.mailbox.receives(address) or address.lower() == mail.sender.lower())
            and senders.sender_is(self.service, registered, address, None) != "owner"
        ]

    def _confirmation(self, mail: Mail, awaited: Awaited) -> None:
        who = senders.sender_is(self.service, awaited.email, mail.sender, awaited.game)
        is_owner = who == "owner" and not self._may_be_forged(mail.heading)
        if is_owner or (who != "opponent" and awaited.confirmer and awaited.confirmer == mail.sender.lower()):
            correspondence.confirmation(self.service, mail, awaited, self._others(mail, awaited.email))
        else:
            correspondence.doubted_confirmation(self.service, mail, awaited, is_opponent=who == "opponent")

    def _from_void_letter(self, mail: Mail, claim: Bearer) -> bool:
        """Say whether it seems to be from the seat's player. It proves nothing, so the answer goes to the seat."""
        row = self.store.games.seat(claim.game, claim.seat)
        if not (row and row.email) or self._may_be_forged(mail.heading):
            return False
        if is_theirs := senders.sender_is(self.service, row.email, mail.sender, row.game) == "owner":
            correspondence.from_void_letter(self.service, mail, row)
        return is_theirs

    def _from_seat(self, mail: Mail, bearer: Bearer, body: list[BodyLine]) -> None:
        registered = self.store.games.seats(bearer.game)[bearer.seat].email
        if registered and not self._is_theirs(mail, registered, (bearer.game, bearer.seat)):
            return
        known = mail.known(self.service, f"{bearer.game}/{bearer.seat}")
        by_mail = replace(
            known,
            votes=bearer.votes,
            remarks=[*self._remarks(mail.arrival, bearer, body), *mail.remarks],
            has_struck=any(line.remark for line in body if line.kind == "typed"),
            copied_to=self._others(mail, registered) if registered else (),
        )
        request = Request(
            bearer.game,
            bearer.seat,
            "mail",
            bearer.prompt,
            mail.typed,
            entropy=mail.entropy,
            idempotency=mail.idempotency,
            mail=by_mail,
            offer=bearer.offer,
        )
        submit(self.service, request)

    def _remarks(self, arrival: Arrival, bearer: Bearer, body: list[BodyLine]) -> list[str]:
        grammar = self.service.game(bearer.game).grammar
        remarks = [
            f'Not taken as an order: "{echo(tidy(line.text))}". {_WHERE_IT_STOOD[line.kind]}'
            for line in body
            if line.kind in _WHERE_IT_STOOD and _is_order(grammar, line.text)
        ][:10]
        if len({found[1] for found in REPLY_TOKEN.finditer(arrival.recipients.lower())}) > 1:
            remarks.append("It was addressed to several games, and only this one took it. Write to each alone.")
        return remarks

    def _robot(self, arrival: Arrival, uow: UnitOfWork) -> None:
        uow.changes.filed = Filed(arrival.id, "robot")
        if (bounce := read_bounce(arrival.raw, arrival.sender)) and bounce.permanent:
            undelivered.came_back(uow, bounce)

    def _set_aside(self, arrival: Arrival, error: Exception) -> None:
        text = f'Handling it failed with {type(error).__name__}; the log has more. "pbem retry" tries it again.'
        commit = Commit(filed=Filed(arrival.id, "failed"), alerts=[Alert(f"Mail {arrival.id} was set aside", text)])
        # From the envelope alone, since reading the mail may be what failed.
        if bearer := find_reply_token(self.store, arrival.recipients):
            commit.stuck = bearer.game
            reason = (
                "A fault in the referee stopped your mail. It is kept, the game is as it was, and the operator knows."
            )
            commit.notices = [Notice(bearer.game, bearer.seat, msgspec.json.encode(Receipt("held", 0, reason)))]
        self.store.commit(commit)


def _text(body: list[BodyLine]) -> str:
    return "\n".join(line.text for line in body)


def _places(arrival: Arrival, heading: Heading, body: list[BodyLine]) -> list[str]:
    """Where a token may stand, the likeliest first."""
    references = " ".join(reversed(heading.references.split()))
    return [arrival.recipients, *heading.recipients, heading.in_reply_to, heading.subject, _text(body), references]


def _claim(arrival: Arrival, heading: Heading, body: list[BodyLine]) -> Bearer | None:
    return next((bearer for place in _places(arrival, heading, body) for _, bearer in reply_claims(place)), None)


def _is_order(grammar: Grammar, line: str) -> bool:
    text = tidy(line)
    return grammar.starts_order(text) and bool(read(grammar, [text], chat=True).lines)


def _own_letters_quoted(body: list[BodyLine]) -> Iterator[BodyLine]:
    """Some clients include our letter with no sign that it is a quote. We know it by its first and last lines."""
    inside = False
    for line in body:
        inside = inside or (line.kind == "typed" and bool(FIRST_LINE.match(line.text)))
        yield replace(line, kind="uncertain", remark="") if inside and line.kind == "typed" else line
        inside = inside and not LAST_LINE.match(line.text[-200:])
