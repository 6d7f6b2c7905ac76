"""Parse a mail into its parts, and decode one part into lines."""

import base64
import email
import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.errors import InvalidBase64LengthDefect
from email.message import Message
from email.policy import Compat32
from email.utils import collapse_rfc2231_value

from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.html import html_lines
from pbem.mail.reading.formats.plain import split_lines, tidy, unescape_from, unflow
from pbem.mail.reading.heading import decode_words, from_first_header, one_line
from pbem.service.text import decode_text

_MOST_LINES = 30_000
TOO_DEEP = "The mail's parts are nested too deeply to read. Please send it as plain text."
ENCRYPTED = "The mail is encrypted. Please send it without encryption; a signature does no harm."
DAMAGED = "The mail arrived damaged, and its text cannot be decoded. Please send it again."


class _ShortHeaders(Compat32):
    """`email` takes minutes over the parameters of a huge header, and no real part needs one."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:2000]


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise UnreadableMail(TOO_DEEP) from None
    except (ValueError, TypeError, LookupError) as error:  # How `email` refuses malformed header parameters.
        raise UnreadableMail(DAMAGED) from error


def parse(raw: bytes) -> Message:
    return email.message_from_bytes(from_first_header(raw), policy=_ShortHeaders())


def new_part(content_type: str, data: bytes, name: str | None = None) -> Message:
    """With a `name`, even an empty one, it is an attachment."""
    part = Message()
    part["Content-Type"], part["Content-Transfer-Encoding"] = content_type, "base64"
    if name is not None:
        part.add_header("Content-Disposition", "attachment", filename=one_line(name[-200:]))
    part.set_payload(base64.b64encode(data).decode())
    return part


def children(part: Message) -> list[Message]:
    found = part.get_payload()
    if not isinstance(found, list):
        raise UnreadableMail(DAMAGED)
    return [child for child in found if isinstance(child, Message)]


def leaves(part: Message) -> Iterator[Message]:
    """An attached mail is one."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in children(part):
            yield from leaves(child)
    else:
        yield part


def filename(part: Message) -> str:
    return one_line(decode_text(decode_words(part.get_filename("")).encode(errors="replace"))).lower()


def text_lines(part: Message) -> list[str]:
    if part.get_content_type() == "text/html":
        lines = html_lines(text_of(part))
    else:
        lines = unescape_from(split_lines(text_of(part)))
        if parameter(part, "format") == "flowed":
            lines = unflow(lines, delsp=parameter(part, "delsp") == "yes")
    if len(lines) > _MOST_LINES:
        raise UnreadableMail(f"The mail has more than {_MOST_LINES:,} lines. Please send it without the quoted text.")
    return [tidy(line) for line in lines]


def text_of(part: Message) -> str:
    data, charset = payload(part), parameter(part, "charset")
    if part.get_content_type() == "text/html" and (meta := re.search(rb"charset=[\"']?([\w-]+)", data[:2000], re.I)):
        charset = charset or meta[1].decode()
    return decode_text(data, charset)


def parameter(part: Message, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()


def payload(part: Message) -> bytes:
    # `email` leaves the text encoded if so much as a space follows the encoding's name.
    if encoding := re.search(r"[\w-]+", str(part.get("content-transfer-encoding", ""))):
        part.replace_header("content-transfer-encoding", encoding[0])
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes) or any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        raise UnreadableMail(DAMAGED)
    return data
