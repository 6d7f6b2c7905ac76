"""Read a mail's headers without ever failing, so that even a broken mail can be filed and answered."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from email import policy
from email.parser import BytesHeaderParser
from email.utils import getaddresses

from pbem.mail.reading.automatic.robots import Robot, is_passed_on, which_robot
from pbem.service.text import decode_text

_RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to")
_SPAM = {
    **dict.fromkeys(
        ("x-spam", "x-spam-flag", "x-spam-status", "x-spam-known", "x-spamd-result"), r"^(default: )?(yes|true)"
    ),
    "x-rspamd-action": "add header|rewrite subject|reject",
    "x-forefront-antispam-report": r"\bSFV:(SPM|SKS|SKB)|\bSCL:[5-9]",
    "x-ms-exchange-organization-scl": "^[5-9]",
    "x-bogosity": "^(spam|yes)",
    "x-gm-spam": "^1",
    "subject": r"^[*\[{(]+ ?spam ?[*\]})]",
}
# Many scripts have marks that are no letters to \w.
_WIDE = "\xa1-\U0010ffff"
_ADDRESS = re.compile(
    rf"[\w.!#$%&'*+/=?^`{{|}}~{_WIDE}-]{{1,128}}@[\w{_WIDE}-]{{1,63}}(?:\.[\w{_WIDE}-]{{1,63}}){{0,10}}"
)
# The standard library's header parsers are slow on very long values.
_LONGEST_PARSED = 10_000


@dataclass(frozen=True)
class Heading:
    """What the headers say. A missing header is an empty string, and addresses are bare."""

    sender: str
    recipients: tuple[str, ...]
    subject: str
    message_id: str
    date: str
    in_reply_to: str
    references: str
    robot: Robot | None
    # As the sender's mail program gives it.
    name: str = ""
    passed_on: bool = False
    # Those of the recipients that its writer named.
    addressees: tuple[str, ...] = ()
    # Each Authentication-Results header, and then each Received-SPF in the same form.
    results: tuple[str, ...] = ()
    # With a second From, a server may have checked another than the `sender`.
    has_two_senders: bool = False
    # Whether a filter has marked it.
    is_spam: bool = False


def read_heading(raw: bytes, envelope_sender: str | None = None) -> Heading:
    """An `envelope_sender` of "" or "<>" is the null sender; None means that it is unknown."""
    fields = _fields(raw)
    first = dict(reversed(fields))
    senders = _addresses(first.get("from", ""))
    recipients = (address for name, value in fields if name in _RECIPIENT_HEADERS for address in _addresses(value))
    named = (address for name, value in fields if name in ("to", "cc", "bcc") for address in _addresses(value))
    subject = one_line(decode_words(first.get("subject", "")[:_LONGEST_PARSED]))
    message_id = first.get("message-id", "")
    sender = senders[0] if senders else ""
    return Heading(
        sender=sender,
        recipients=tuple(dict.fromkeys(recipients)),
        subject=subject,
        message_id=message_id if message_id.strip("<> ") else "",
        date=first.get("date", ""),
        in_reply_to=first.get("in-reply-to", ""),
        references=first.get("references", ""),
        robot=which_robot(first, sender, subject, envelope_sender, raw),
        name=one_line(decode_words(first.get("from", "")[:200].rpartition("<")[0])).strip(' "'),
        passed_on=is_passed_on(first),
        addressees=tuple(dict.fromkeys(named)),
        results=tuple(value for name, value in fields if name == "authentication-results")
        + tuple(f"; spf={value}" for name, value in fields if name == "received-spf"),
        has_two_senders=sum(name == "from" for name, _ in fields) > 1,
        is_spam=any(re.search(_SPAM[name], value, re.I) for name, value in fields if name in _SPAM),
    )


def read_envelope_sender(raw: bytes) -> str:
    """For a mail that comes without its envelope: what the last server noted, or else its author."""
    first = dict(reversed(_fields(raw)))
    if "return-path" in first and not first["return-path"].strip("<> "):
        return "<>"
    # Never empty, which would pass for the null sender of a bounce.
    return next((found[0] for name in ("return-path", "from") if (found := _addresses(first.get(name, "")))), "unknown")


def from_first_header(raw: bytes) -> bytes:
    """Drop what an editor may have put before a saved mail's headers."""
    return raw.removeprefix(BOM_UTF8).lstrip(b"\r\n")


def _fields(raw: bytes) -> list[tuple[str, str]]:
    head = re.split(rb"\n\r?\n", from_first_header(raw), maxsplit=1)[0]
    return [
        (name.lower(), one_line(decode_text(value.encode("ascii", "surrogateescape"))))
        for name, value in BytesHeaderParser().parsebytes(head).raw_items()
    ]


def decode_words(header: str) -> str:
    """Of RFC 2047."""
    return str(policy.default.header_factory("subject", header))


def one_line(text: str) -> str:
    # These values go back out in our own headers, where a line break would start a new one.
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def _addresses(value: str) -> list[str]:
    value = value[:_LONGEST_PARSED]
    try:
        parsed = [address for _, address in getaddresses([value]) if _ADDRESS.fullmatch(address)]
    except RecursionError:
        parsed = []
    # Unquoted names such as `ada@home <ada@example.org>` defeat the parser, or pass for addresses.
    bracketed = [address for address in re.findall(r"<([^<>]*)>", value) if _ADDRESS.fullmatch(address)]
    names = re.findall(r"(?:^|[ ,])([^ ,<]+) ?<", value)
    return [address for address in parsed if address in bracketed or address not in names] or bracketed
