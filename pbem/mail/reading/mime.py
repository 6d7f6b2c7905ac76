"""Find the text among a mail's parts: its body once, and the text files attached to it."""

import email
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import InvalidBase64LengthDefect
from email.message import Message
from email.policy import Compat32
from email.utils import collapse_rfc2231_value

from .charsets import decode_text, decode_words
from .errors import UnreadableMail
from .heading import from_first_header
from .html import html_lines
from .plain import split_lines, tidy, unflow
from .quotes import BodyLine, classify, classify_marks

_DEEPEST = 30
_TOO_DEEP = "The mail's parts are nested too deeply to read. Please send it as plain text."
_DAMAGED = "The mail arrived damaged, and its text cannot be decoded. Please send it again."
_ENCRYPTED = "The mail is encrypted or sealed with a signature. Please send it as plain text."
_NO_TEXT = "The mail has no text. Please type in the mail itself, or attach a .txt file."
_SEALED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# Exchange turns whatever follows an attachment in the body into a file with such a name.
_REST_OF_BODY = re.compile(r"att\d{5}\.(txt|htm)")


class _ShortHeaders(Compat32):
    """`email` takes minutes over the parameters of a huge header, and no real part needs one."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:2000]


@dataclass(frozen=True)
class _Text:
    lines: list[str]
    html: bool

    @property
    def opening(self) -> str:
        return next((line.strip() for line in self.lines if line), "")


def read_body(raw: bytes) -> list[BodyLine]:
    """The lines of attached text files, then the body's. Attached messages are left out."""
    try:
        message = email.message_from_bytes(from_first_header(raw), policy=_ShortHeaders())
        body = _body(message, depth=0)
        files = [_read(part, html=False) for part in _leaves(message) if _is_text_file(part)]
    except RecursionError:
        raise UnreadableMail(_TOO_DEEP) from None
    except (ValueError, TypeError, LookupError) as error:  # How `email` refuses malformed header parameters.
        raise UnreadableMail(_DAMAGED) from error
    if not body and not files:
        raise UnreadableMail(_NO_TEXT)
    lines = classify_marks([line for file in files for line in file.lines])
    lines += classify([line for text in body for line in text.lines])
    if BodyLine("-----BEGIN PGP MESSAGE-----", "typed") in lines:
        raise UnreadableMail(_ENCRYPTED)
    return lines


def _body(part: Message, depth: int) -> list[_Text]:
    content_type = part.get_content_type()
    if depth > _DEEPEST:
        raise UnreadableMail(_TOO_DEEP)
    if content_type in _SEALED_TYPES:
        raise UnreadableMail(_ENCRYPTED)
    if content_type == "multipart/alternative":
        return _best_alternative(part, depth)
    if content_type.startswith("multipart/"):
        return _without_repeats([text for child in _children(part) for text in _body(child, depth + 1)])
    if content_type in ("text/plain", "text/html") and not _is_attached(part):
        return [_read(part, html=content_type == "text/html")]
    return []


def _best_alternative(part: Message, depth: int) -> list[_Text]:
    blank: list[_Text] = []
    # Plain text first, and lazily: a fault in an unused alternative must not spoil the mail.
    for child in sorted(_children(part), key=lambda child: child.get_content_type() != "text/plain"):
        texts = _body(child, depth + 1)
        if any(text.opening for text in texts):
            return texts
        blank = blank or texts
    return blank


def _without_repeats(texts: list[_Text]) -> list[_Text]:
    """Some senders put the plain and HTML forms side by side, and no order may be read twice."""
    plain = {text.opening for text in texts if not text.html}
    return [text for text in texts if not (text.html and text.opening in plain)]


def _children(part: Message) -> list[Message]:
    children = part.get_payload()
    if not isinstance(children, list):
        raise UnreadableMail(_DAMAGED)
    return [child for child in children if isinstance(child, Message)]


def _leaves(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in _children(part):
            yield from _leaves(child)
    elif not part.is_multipart():
        yield part


def _filename(part: Message) -> str:
    return decode_words(part.get_filename("")).lower()


def _is_attached(part: Message) -> bool:
    name = _filename(part)
    return not _REST_OF_BODY.fullmatch(name) and (bool(name) or part.get_content_disposition() == "attachment")


def _is_text_file(part: Message) -> bool:
    name = _filename(part)
    is_text = name.endswith(".txt") or part.get_content_type() == "text/plain"
    return is_text and _is_attached(part) and not name.endswith((".eml", ".mbox"))


def _parameter(part: Message, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()


def _read(part: Message, html: bool) -> _Text:
    data, charset = _payload(part), _parameter(part, "charset")
    if html:
        if not charset and (meta := re.search(rb"charset=[\"']?([\w-]+)", data[:2000], re.I)):
            charset = meta[1].decode()
        lines = html_lines(decode_text(data, charset))
    else:
        lines = split_lines(decode_text(data, charset))
        if _parameter(part, "format") == "flowed":
            lines = unflow(lines, delsp=_parameter(part, "delsp") == "yes")
    return _Text([tidy(line) for line in lines], html)


def _payload(part: Message) -> bytes:
    # `email` leaves the text encoded if so much as a space follows the encoding's name.
    if encoding := re.search(r"[\w-]+", str(part.get("content-transfer-encoding", ""))):
        part.replace_header("content-transfer-encoding", encoding[0])
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes) or any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):
        raise UnreadableMail(_DAMAGED)
    return data
