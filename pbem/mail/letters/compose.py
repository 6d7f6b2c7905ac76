"""Turn sections into the bytes of a mail, with a plain part and an HTML part that say the same."""

import gzip
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage, Message
from email.utils import format_datetime

from pbem.engine.render.report import Attachment, Section, as_text, attachments
from pbem.mail.addresses import Mailbox
from pbem.mail.letters.html_part import page
from pbem.mail.letters.mime_parts import binary, multipart, named, text, written
from pbem.mail.letters.pictures import enclosed
from pbem.mail.reading import stamped
from pbem.storage.rows import Letter

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_SQUEEZED_FROM = 1_000_000
# At the usual line length the email package would mangle long ids and URLs.
_WIDE = policy.SMTP.clone(max_line_length=998)


@dataclass(frozen=True)
class Threading:
    """Message-IDs: this letter's, and those it follows, oldest first."""

    id: str
    follows: Sequence[str] = ()
    # Whether the last of those is a person's mail, which this answers.
    answers: bool = False


def new_message_id(mailbox: Mailbox, token: str | None) -> str:
    """The token is here too, so that In-Reply-To brings it back from a client that ignores Reply-To."""
    return f"<{token or 'notice'}.{secrets.token_hex(4)}@{mailbox.domain}>"


def compose(
    mailbox: Mailbox,
    now: datetime,
    to: str,
    subject: str,
    sections: Sequence[Section],
    token: str | None = None,
    threading: Threading | None = None,
    unsubscribe: Sequence[str] = (),
) -> Letter:
    """`unsubscribe` holds URLs."""
    message, threading = EmailMessage(policy.SMTP), threading or Threading(new_message_id(mailbox, token))
    message["From"] = Address("pbem", addr_spec=mailbox.address)
    message["To"] = Address(addr_spec=to if to.isascii() else mailbox.address)
    # A name that looks like an encoded word would be decoded, line breaks and all.
    message["Subject"] = mailbox.subject(" ".join(subject.replace("=?", "= ?").split()), token)
    message["Date"] = format_datetime(now)
    message["Message-ID"] = threading.id
    if follows := [id for id in dict.fromkeys(threading.follows) if _MESSAGE_ID.fullmatch(id) and "=?" not in id]:
        message["In-Reply-To"], message["References"] = follows[-1], " ".join(follows)
    if token:
        message["Reply-To"] = Address("pbem", addr_spec=mailbox.reply_address(token))
    if unsubscribe:
        message["List-Unsubscribe"] = ", ".join(f"<{url}>" for url in unsubscribe)
    if any(url.startswith("https:") for url in unsubscribe):
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    message["Auto-Submitted"] = "auto-replied" if threading.answers else "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    head = b"".join(_WIDE.fold_binary(name, value) for name, value in message.raw_items())
    raw = head + b"MIME-Version: 1.0\r\n" + written(_body(sections))
    mark = threading.id.strip("<>").partition("@")[0]
    return Letter(to, addressed(raw, to), written=now.timestamp(), mark=mark)


def _body(sections: Sequence[Section]) -> Message:
    html, overflow = page(sections)
    pictured = multipart("related", text("html", html), enclosed(sections))
    words = multipart("alternative", text("plain", as_text(sections) + "\n"), [pictured])
    return multipart("mixed", words, [*map(_attached, [*attachments(sections), *overflow])])


def _attached(file: Attachment) -> Message:
    if file.template:
        return named(text("plain", stamped(file.text)), "attachment", _file_name(file))
    if len(data := file.text.encode()) < _SQUEEZED_FROM:
        return named(binary("application/octet-stream", data), "attachment", file.name)
    return named(binary("application/gzip", gzip.compress(data)), "attachment", f"{file.name}.gz")


def addressed(raw: bytes, to: str) -> bytes:
    """RFC 6532 has an international address in plain UTF-8, which the email package would encode."""
    return (
        raw
        if to.isascii()
        else re.sub(rb"(?m)^To:.*\r\n(?:[ \t].*\r\n)*", lambda _: f"To: {to}\r\n".encode(), raw, count=1)
    )


def _file_name(file: Attachment) -> str:
    """Phones open only what ends in .txt, and the name may hold a player's words."""
    return re.sub(r"[^\w.-]+", "-", file.name.removesuffix(".txt"))[:60] + ".txt"
