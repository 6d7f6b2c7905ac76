"""The service on a real database and a clock that the test turns, with its work done on demand."""

import email
import email.policy
import io
import re
import secrets
from email.message import EmailMessage
from email.utils import parseaddr

from pbem.engine.pending import shifted
from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.events import MovePlayed, Timing
from pbem.mail.addresses import Mailbox
from pbem.mail.inbound.intake import Intake
from pbem.mail.letters.writer import LetterWriter
from pbem.service.core import Service, ServiceConfig
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.play import help, submit
from pbem.service.play.reading import read_text
from pbem.service.scheduling import sweep
from pbem.service.transactions.actor import OPERATOR as OPERATOR_ACTOR
from pbem.service.transactions.committing import transact
from pbem.storage import Store

HOUR = 3600
DAY = 24 * HOUR
MAILBOX = Mailbox("pbem@example.org")
OPERATOR = "operator@example.org"


class Letter:
    def __init__(self, raw):
        self.raw = raw
        self.message = email.message_from_bytes(raw, policy=email.policy.default)
        self.to, self.subject = str(self.message["To"]), str(self.message["Subject"])
        self.text = self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")
        self.html = self.message.get_body(("html",)).get_content()
        # On one line, for finding phrases.
        self.words = " ".join(self.text.split())
        self.examples = [" ".join(order.split()) for order in re.findall(r"^Try: (.+)$", self.text, re.M)]
        hint = re.search(r"== What the bot would do ==\n(.*?)\n== ", self.text.replace("\xa0", " "), re.S)
        self.hinted = "\n".join(re.findall(r"Try: (.+)", hint[1])) if hint else None

    @property
    def files(self):
        """The words of each attachment, by its name."""
        parts = self.message.iter_attachments()
        return {part.get_filename(): " ".join(part.get_payload(decode=True).decode().split()) for part in parts}

    @property
    def reply_to(self):
        return self.message["Reply-To"].addresses[0].addr_spec

    def reply(self, typed, quote="> ", **headers):
        """As a mail client writes it: the typed text on top, and this letter quoted below."""
        quoted = "".join(f"{quote}{line}\n" for line in self.text.splitlines())
        introduction = "On Mon, 4 Jan 2027 at 09:12, pbem <pbem@example.org> wrote:\n" if quote else ""
        message = EmailMessage()
        usual = {
            "From": self.to,
            "To": self.reply_to,
            "Subject": f"Re: {self.subject}",
            "Message_ID": f"<reply-{secrets.token_hex(8)}@example.org>",
            "In_Reply_To": str(self.message["Message-ID"]),
        }
        for name, value in {**usual, **headers}.items():
            if value:
                message[name.replace("_", "-")] = value
        message.set_content(f"{typed}\n\n{introduction}{quoted}")
        return message


class System:
    def __init__(self, folder, url=None):
        self.place, self.time = url or folder / "pbem.sqlite", 1_800_000_000.0
        self.config = ServiceConfig(address=MAILBOX.address, public_url="https://games.example.org", operator=OPERATOR)
        self.store = None
        self.start()

    def start(self):
        """Also a restart: nothing is carried over but the database."""
        if self.store:
            self.store.close()
        self.store = Store(self.place)
        self.service = Service(self.store, lambda: self.time, config=self.config)

    def create(self, ruleset="warlords", *names, timing=None, **options):
        seats = [
            NewSeat(name, bot=True) if name.startswith("Bot") else NewSeat(name, f"{name.lower()}@example.org")
            for name in names or ("Ada", "Ben")
        ]
        self.id = creating.create(self.service, ruleset, seats, options, Timing(**timing or {})).id
        return self.id

    @property
    def game(self):
        return self.service.game(self.id)

    @property
    def asked(self):
        return [prompt.question.seat for prompt in self.game.play.pending.prompts]

    def send(self, seat, text=None, **more):
        prompt = self.game.prompt_for(seat)
        lines = (help.hint(self.game, seat) if text is None else text).splitlines()
        id = prompt and shifted(prompt.id, self.store.games.row(self.id).prompt_offset)
        return submit.submit(self.service, submit.Request(self.id, seat, "http", id, lines, **more))

    def receive(self, message, sender=None):
        raw = message if isinstance(message, bytes) else message.as_bytes(policy=email.policy.SMTP)
        to = MAILBOX.address if isinstance(message, bytes) else str(message["To"])
        author = None if isinstance(message, bytes) or not message["From"] else parseaddr(str(message["From"]))[1]
        self.store.inbox.receive(self.service.clock, sender or author or "ada@example.org", to, raw)

    def work(self):
        intake, writer = Intake(self.service, MAILBOX), LetterWriter(self.service, MAILBOX, OPERATOR)
        while any([intake.handle_next(), sweep.sweep(self.service), writer.write_all()]):
            pass

    def letters(self):
        """Do all the work there is, and take the letters from the outbox."""
        self.work()
        taken = []
        while waiting := self.store.outbox.sendable(self.time):
            for letter in waiting:
                taken.append(Letter(letter.raw))
                self.store.outbox.letter_sent(letter.id, self.time)
        return taken

    def answer(self, letter, typed, **more):
        self.receive(letter.reply(typed, **more))
        return self.letters()

    def would_act_on(self, lines):
        """Whether these lines, typed in a mail by the first seat, would play or do anything."""
        reading = read_text(self.game, 0, lines, chat=True)[0]
        return bool(reading.entries and not reading.problems)

    def write(self, sender, text, subject="Hello", **headers):
        """A mail that answers nothing."""
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = sender, MAILBOX.address, subject
        message["Message-ID"] = f"<{secrets.token_hex(8)}@example.org>"
        for name, value in headers.items():
            message[name] = value
        message.set_content(text)
        self.receive(message)
        return self.letters()

    def wait(self, hours, step=6):
        """Let time pass with the server running, and return the letters that it sends meanwhile."""
        letters, until = self.letters(), self.time + hours * HOUR
        while self.time < until:
            self.time = min(until, self.time + step * HOUR)
            letters += self.letters()
        return letters

    def as_operator(self, work):
        return transact(self.service, OPERATOR_ACTOR, lambda uow: work(uow.open(self.id)))

    def play_on(self, moves=10_000):
        """As the bot would, for this many moves or to the end."""
        for _ in range(moves):
            while sweep.advance(self.service, self.id, deadlines=False):
                pass
            if not self.asked:
                return
            receipt = self.send(self.asked[0])
            assert receipt.status == "accepted", receipt.problems

    def played(self, after=0):
        """The orders of every move since a position, but for the bots'."""
        events = (self.game.format.decode(link.body) for link in self.store.events.links(self.id, after))
        moves = [event for event in events if isinstance(event, MovePlayed) and event.channel != "bot"]
        return [str(line.order) for move in moves for line in move.lines]

    def export(self):
        return b"".join(export.write(self.game, self.store.events.links(self.id), self.store.games.row(self.id).seed))

    def audit(self):
        return audit(export.read(io.BytesIO(self.export())))


def to(name, letters):
    """The one letter that this person got."""
    [letter] = [letter for letter in letters if letter.to == f"{name.lower()}@example.org"]
    return letter
