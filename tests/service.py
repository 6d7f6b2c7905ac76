"""The service on a real database and a clock that the test turns, with its work done on demand."""

import email
import email.policy
import re
import secrets
from email.message import EmailMessage

from pbem.campaign import creation, due, orders, receipts
from pbem.campaign.campaign import Campaign
from pbem.campaign.creation import NewSeat
from pbem.history.events import Timing
from pbem.mail.addresses import Mailbox
from pbem.mail.intake import Intake
from pbem.mail.letters import LetterWriter
from pbem.storage import Store

HOUR = 3600
MAILBOX = Mailbox("pbem@example.org")
OPERATOR = "operator@example.org"


class Letter:
    def __init__(self, raw):
        self.message = email.message_from_bytes(raw, policy=email.policy.default)
        self.to, self.subject = str(self.message["To"]), str(self.message["Subject"])
        self.text = self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")
        self.html = self.message.get_body(("html",)).get_content()
        # On one line, for finding phrases.
        self.words = " ".join(self.text.split())
        self.examples = [" ".join(order.split()) for order in re.findall(r"^Try: (.+)$", self.text, re.M)]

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


class Service:
    def __init__(self, folder):
        self.file, self.time = folder / "pbem.sqlite", 1_800_000_000.0
        self.start()

    def start(self):
        """Also a restart: nothing is carried over but the file."""
        self.store = Store(self.file)
        self.campaign = Campaign(self.store, lambda: self.time)

    def create(self, ruleset="warlords", *names, **options):
        seats = [
            NewSeat(name, bot=True) if name.startswith("Bot") else NewSeat(name, f"{name.lower()}@example.org")
            for name in names or ("Ada", "Ben")
        ]
        self.id = creation.create(self.campaign, ruleset, seats, options, Timing()).id
        return self.id

    @property
    def game(self):
        return self.campaign.game(self.id)

    @property
    def asked(self):
        return [prompt.question.seat for prompt in self.game.play.pending.prompts]

    def send(self, seat, text=None, **more):
        prompt = self.game.prompt_for(seat)
        lines = (receipts.hint(self.game, seat) if text is None else text).splitlines()
        return orders.submit(self.campaign, orders.Request(self.id, seat, "http", prompt and prompt.id, lines, **more))

    def receive(self, message, sender=None):
        raw = message if isinstance(message, bytes) else message.as_bytes(policy=email.policy.SMTP)
        to = MAILBOX.address if isinstance(message, bytes) else str(message["To"])
        self.store.receive(self.campaign.clock, sender or "ada@example.org", to, raw)

    def work(self):
        intake, writer = Intake(self.campaign, MAILBOX), LetterWriter(self.campaign, MAILBOX, OPERATOR)
        while any([intake.handle_next(), due.sweep(self.campaign), writer.write_all()]):
            pass

    def letters(self):
        """Do all the work there is, and take the letters from the outbox."""
        self.work()
        taken = []
        while waiting := self.store.sendable(self.time):
            for letter in waiting:
                taken.append(Letter(letter.raw))
                self.store.letter_sent(letter.id)
        return taken

    def answer(self, letter, typed, **more):
        self.receive(letter.reply(typed, **more))
        return self.letters()
