"""A folder on a real IMAP server."""

import itertools
from datetime import UTC, datetime, timedelta, timezone

from pbem.mail.addresses import Mailbox
from pbem.mail.inbound.imap import Fetcher
from pbem.mail.inbound.imap_account import Account

MAILBOX = Mailbox("host@example.net", plus=False)
FOLDERS = (f"Spiele {number} für uns" for number in itertools.count())


class Folder:
    def __init__(self, system, dovecot):
        self.system, self.dovecot, self.name = system, dovecot, next(FOLDERS)
        with dovecot.client("host") as client:
            client.create_folder(self.name)

    def fetcher(self, **more):
        return Fetcher(self.system.service, MAILBOX, Account.at(self.dovecot.url(folder=self.name, **more)))

    def put(self, body, at=None, headers="From: ada@example.net", flags=(), into=None):
        raw = body if isinstance(body, bytes) else f"{headers}\r\n\r\n{body}\r\n".encode()
        moment = datetime.fromtimestamp(at or self.system.time, UTC).astimezone(timezone(timedelta(hours=-7)))
        with self.dovecot.client("host") as client:
            client.append(into or self.name, raw, flags, moment)

    def fetched(self):
        return [arrival.raw.split()[-1].decode() for arrival in self.system.store.inbox.arrivals("new")]
