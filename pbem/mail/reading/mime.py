"""Find the text among a mail's parts: its body once, and the text files attached to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message

from pbem.engine.charsets import decode_text, decode_words

from .errors import UnreadableMail
from .heading import one_line
from .html import strikes_or_hides
from .parts import DAMAGED, TOO_DEEP, parse, refusing_damage, text_lines, text_of
from .quotes import BodyLine, classify, classify_marks
from .stamps import is_unedited
from .strokes import unstruck
from .struck import leave_out_struck

# Room for a photo in a signature.
MAX_MAIL_BYTES = 5_000_000
_TOO_LARGE = f"The mail is larger than {MAX_MAIL_BYTES // 10**6} MB. Please send it again without pictures."
_DEEPEST = 30
_ENCRYPTED = "The mail is encrypted or sealed with a signature. Please send it as plain text."
_NO_TEXT = "The mail has no text. Please type in the mail itself, or attach a .txt file."
_NOT_TEXT = 'The attached "{}" was not read. Orders in a file must be saved as plain text (.txt).'
_UNEDITED = 'The attached "{}" is just as we sent it, so it was not run. Edit it, save it, and attach that copy.'
_DOCUMENTS = (".doc", ".docx", ".numbers", ".ods", ".odt", ".pages", ".pdf", ".rtf", ".xls", ".xlsx", ".zip")
_SEALED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# Exchange turns whatever follows an attachment in the body into a file with such a name.
_REST_OF_BODY = re.compile(r"att\d{5}\.(txt|htm)")


@dataclass(frozen=True)
class _Text:
    lines: list[str]
    part: Message

    @property
    def is_html(self) -> bool:
        return self.part.get_content_type() == "text/html"

    @property
    def is_blank(self) -> bool:
        return not any(self.lines)


def read_body(raw: bytes) -> list[BodyLine]:
    """The lines of attached text files, then the body's. Attached messages are left out."""
    if len(raw) > MAX_MAIL_BYTES:
        raise UnreadableMail(_TOO_LARGE)
    with refusing_damage():
        message = parse(raw)
        body = _body(message, depth=0)
        files = [_file_lines(part) for part in _leaves(message) if _is_text_file(part)]
        documents = [name for part in _leaves(message) if (name := _filename(part)).endswith(_DOCUMENTS)]
    if not body and not files:
        raise UnreadableMail(_NO_TEXT)
    lines = classify([line for text in body for line in text.lines])
    for file in reversed(files):
        # People paste their orders and attach them too, to be safe.
        if not _typed(file) or _typed(file) not in _typed(lines):
            lines = file + lines
    lines = leave_out_struck(lines)
    lines += [BodyLine("", "quoted", _NOT_TEXT.format(_shown(name))) for name in documents[:3]]
    if BodyLine("-----BEGIN PGP MESSAGE-----", "typed") in lines:
        raise UnreadableMail(_ENCRYPTED)
    return lines


def _body(part: Message, depth: int) -> list[_Text]:
    content_type = part.get_content_type()
    if depth > _DEEPEST:
        raise UnreadableMail(TOO_DEEP)
    if content_type in _SEALED_TYPES:
        raise UnreadableMail(_ENCRYPTED)
    if content_type == "multipart/alternative":
        return _best_alternative(part, depth)
    if content_type.startswith("multipart/"):
        return _without_repeats([text for child in _children(part) for text in _body(child, depth + 1)])
    if content_type in ("text/plain", "text/html") and not _is_attached(part):
        return [_read(part)]
    return []


def _best_alternative(part: Message, depth: int) -> list[_Text]:
    for child in _children(part):
        if any(map(_has_more_than_text, _leaves(child))):
            return _body(child, depth + 1)
    blank: list[_Text] = []
    # Plain text first, and lazily: a fault in an unused alternative must not spoil the mail.
    for child in sorted(_children(part), key=lambda child: child.get_content_type() != "text/plain"):
        texts = _body(child, depth + 1)
        if not all(text.is_blank for text in texts):
            return texts
        blank = blank or texts
    return blank


def _without_repeats(texts: list[_Text]) -> list[_Text]:
    """Some senders put the plain and HTML forms side by side, and no order may be read twice."""
    if len({text.is_html for text in texts}) < 2:
        return texts
    # A gateway may have put its banner on top of one form only.
    plain = {_start(line): at for at, text in enumerate(texts) if not text.is_html for line in _top(text)}
    repeats = set()
    for at, text in enumerate(texts):
        if text.is_html and (top := _top(text)) and (twin := plain.get(_start(top[0]))) is not None:
            repeats.add(twin if _has_more_than_text(text.part) else at)
    return [text for at, text in enumerate(texts) if at not in repeats]


def _top(text: _Text) -> list[str]:
    return [line for line in text.lines if re.search(r"\w", line) and not line.startswith(">")][:10]


def _start(line: str) -> str:
    """As much of it as is the same in both forms, one of which may be wrapped."""
    return re.sub(r"\W", "", unstruck(line[:400]))[:30]


def _has_more_than_text(part: Message) -> bool:
    """Striking or hiding, which the plain form of the same text has lost."""
    if part.get_content_type() != "text/html" or _is_attached(part):
        return False
    try:
        html = text_of(part)
    except UnreadableMail:
        return False
    return strikes_or_hides(html)


def _children(part: Message) -> list[Message]:
    children = part.get_payload()
    if not isinstance(children, list):
        raise UnreadableMail(DAMAGED)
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
    is_text = name.endswith((".txt", ".text", ".csv", ".tsv", ".md")) or part.get_content_type() == "text/plain"
    return is_text and _is_attached(part) and not name.endswith((".eml", ".mbox", ".vcf", ".asc", *_DOCUMENTS))


def _read(part: Message) -> _Text:
    return _Text(text_lines(part), part)


def _file_lines(part: Message) -> list[BodyLine]:
    lines = text_lines(part)
    if not is_unedited(lines):
        return classify_marks(lines)
    remark = _UNEDITED.format(_shown(_filename(part)))
    return [*(BodyLine(line, "quoted") for line in lines), BodyLine("", "quoted", remark)]


def _typed(lines: list[BodyLine]) -> str:
    typed = [unstruck(line.text).replace("~", "").strip() for line in lines if line.kind == "typed" and line.text]
    return "\n".join(["", *typed, ""]) if typed else ""


def _shown(name: str) -> str:
    return one_line(decode_text(name[:60].encode(errors="replace")))
