"""Work through the inbox in order of arrival: whose mail is this, and what did they type?"""

import logging
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from pbem.campaign.campaign import Campaign
from pbem.campaign.creation import is_address
from pbem.campaign.once import Once, digest
from pbem.campaign.orders import ByMail, Request, submit
from pbem.campaign.receipts import Receipt
from pbem.campaign.tokens import REPLY_TOKEN, Bearer, find_reply_token
from pbem.engine import language
from pbem.engine.report import Paragraph, Section
from pbem.mail.addresses import Mailbox
from pbem.mail.compose import compose
from pbem.mail.letters import FIRST_LINE, LAST_LINE
from pbem.mail.reading import BodyLine, Heading, UnreadableMail, read_body, read_heading
from pbem.storage import StorageError
from pbem.storage.rows import Alert, Arrival, Commit, Filed, Notice

log = logging.getLogger(__name__)

HOUR = 3600
MAX_LINES = 3000
# Caps on answers that move no game. They end a loop with a robot that was not recognised as one.
SEAT_ANSWERS_AN_HOUR = 30
STRANGER_ANSWERS_A_DAY = 3

NO_GAME = (
    "Your mail could not be matched to a game, so nothing was done. Either it was not a reply to one of our "
    "letters, or its reply address was changed on the way. Please open the latest letter of your game and reply "
    "to that, leaving the address as it is."
)


class Intake:
    def __init__(self, campaign: Campaign, mailbox: Mailbox) -> None:
        self.campaign, self.store, self.mailbox = campaign, campaign.store, mailbox

    def handle_next(self) -> bool:
        """Say whether there was a mail. One that crashes us is set aside, so that it cannot stop the rest."""
        if not (arrival := self.store.next_arrival()):
            return False
        try:
            self._handle(arrival)
        except StorageError:
            raise
        except Exception as error:
            log.exception("Mail %d could not be handled.", arrival.id)
            self._set_aside(arrival, error)
        return True

    def _handle(self, arrival: Arrival) -> None:
        heading = read_heading(arrival.raw, arrival.sender)
        if heading.robot:
            self.store.commit(Commit(filed=Filed(arrival.id, "robot")))
            return
        try:
            body, unreadable = list(_own_letters_quoted(read_body(arrival.raw))), ""
        except UnreadableMail as error:
            body, unreadable = [], str(error)
        bearer = self._bearer(arrival, heading, body)
        if sum(bool(line.text) and line.kind != "quoted" for line in body) > MAX_LINES:
            body, unreadable = [], f"It has more than {MAX_LINES} lines that are not quoted."
        # With no id and no date, a copy cannot be told from a repeat, and its prompt keeps it from acting twice.
        stamp = (heading.message_id + heading.date) or arrival.id
        # Blanking the other lines keeps the numbers that the sender sees.
        typed = [line.text if line.kind == "typed" else "" for line in body]
        once = Once(digest("mail", bearer, heading.sender, stamp, "\n".join(typed).strip()))
        if once.earlier_answer(self.store):
            self.store.commit(Commit(filed=Filed(arrival.id, "duplicate")))
        elif bearer:
            answers = self.store.answers_to(f"{bearer.game}/{bearer.seat}", arrival.received - HOUR)
            mail = ByMail(
                arrival.id, self._remarks(arrival, bearer, heading, body), unreadable, answers >= SEAT_ANSWERS_AN_HOUR
            )
            entropy = heading.message_id or once.key
            request = Request(
                bearer.game, bearer.seat, "mail", bearer.prompt, typed, entropy=entropy, once=once, mail=mail
            )
            submit(self.campaign, request)
        else:
            self._answer_stranger(arrival, heading, once)

    def _bearer(self, arrival: Arrival, heading: Heading, body: list[BodyLine]) -> Bearer | None:
        places = (
            arrival.recipients,
            *heading.recipients,
            heading.in_reply_to,
            heading.subject,
            "\n".join(line.text for line in body),
            " ".join(reversed(heading.references.split())),
        )
        return next(filter(None, (find_reply_token(self.store, place) for place in places)), None)

    def _remarks(self, arrival: Arrival, bearer: Bearer, heading: Heading, body: list[BodyLine]) -> list[str]:
        grammar = self.campaign.game(bearer.game).grammar
        doubtful = [language.tidy(line.text) for line in body if line.kind == "uncertain"]
        remarks = [
            f'Not taken as an order: "{language.echo(text)}". It stood in the quoted part; orders go above that.'
            for text in doubtful
            if grammar.starts_order(text) and language.read(grammar, [text], chat=True).lines
        ][:10]
        remarks += [line.remark for line in body if line.remark]
        if len({found[1] for found in REPLY_TOKEN.finditer(arrival.recipients.lower())}) > 1:
            remarks.append("It was addressed to several games, and only this one took it. Write to each alone.")
        registered = self.store.seats(bearer.game)[bearer.seat].email or ""
        if heading.sender and heading.sender.lower() != registered.lower():
            remarks.append(f"It came from {heading.sender[:100]}. Whoever has one of your letters can answer it.")
        return remarks

    def _answer_stranger(self, arrival: Arrival, heading: Heading, once: Once) -> None:
        # The envelope's sender, since that is the one a forger's own server has to answer for.
        address = arrival.sender.lower()
        commit = Commit(filed=Filed(arrival.id, "handled", address), handled=once.answered(b"{}"))
        answers = self.store.answers_to(address, arrival.received - 24 * HOUR)
        if is_address(arrival.sender) and not self.mailbox.receives(address) and answers < STRANGER_ANSWERS_A_DAY:
            sections = [Section("", [Paragraph(NO_GAME)])]
            commit.letters = [
                compose(self.mailbox, self.campaign.now(), arrival.sender, "[pbem] No game found", sections)
            ]
        self.store.commit(commit)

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


def _own_letters_quoted(body: list[BodyLine]) -> Iterator[BodyLine]:
    """Some clients include our letter with no sign that it is a quote. We know it by its first and last lines."""
    inside = False
    for line in body:
        inside = inside or (line.kind == "typed" and bool(FIRST_LINE.match(line.text)))
        yield replace(line, kind="uncertain") if inside and line.kind == "typed" else line
        inside = inside and not LAST_LINE.match(line.text[-200:])
