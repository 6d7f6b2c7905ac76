"""Find the text among a mail's parts: its body once, and the text files attached to it."""

import re
from dataclasses import dataclass
from email.message import Message

from pbem.mail.reading.automatic.banners import mark_banners, without_proofpoint
from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.attachments import file_lines, is_body, is_text_file, unread_remarks
from pbem.mail.reading.formats.containers import unwrapped
from pbem.mail.reading.formats.html import strikes_or_hides
from pbem.mail.reading.formats.parts import children, leaves, parse, refusing_damage, text_lines, text_of
from pbem.mail.reading.formats.pgp import refuse_if_encrypted, without_armour
from pbem.mail.reading.formats.strokes import unstruck
from pbem.mail.reading.quotes import BodyLine, classify
from pbem.mail.reading.struck import leave_out_struck

# Room for a photo in a signature.
MAX_MAIL_BYTES = 5_000_000
_TOO_LARGE = f"The mail is larger than {MAX_MAIL_BYTES // 10**6} MB. Please send it again without pictures."
_NO_TEXT = "The mail has no text. Please type in the mail itself, or attach a .txt file."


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
        message = unwrapped(parse(raw))
        body = _body(message)
        files = [file_lines(part) for part in leaves(message) if is_text_file(part)]
        unread = unread_remarks(message)
    if not body and not files:
        raise UnreadableMail(" ".join([_NO_TEXT, *unread]))
    lines = classify([line for text in body for line in text.lines])
    for file in reversed(files):
        # People paste their orders and attach them too, to be safe.
        if not _typed(file) or _typed(file) not in _typed(lines):
            lines = file + lines
    refuse_if_encrypted([line.text for line in lines if line.kind == "typed"])
    return [*mark_banners(leave_out_struck(lines)), *(BodyLine("", "quoted", remark) for remark in unread)]


def _body(part: Message) -> list[_Text]:
    if part.get_content_type() == "multipart/alternative":
        return _best_alternative(part)
    if part.get_content_maintype() == "multipart":
        return _without_repeats([text for child in children(part) for text in _body(child)])
    return [_Text(without_armour(without_proofpoint(text_lines(part))), part)] if is_body(part) else []


def _best_alternative(part: Message) -> list[_Text]:
    for child in children(part):
        if any(map(_has_more_than_text, leaves(child))):
            return _body(child)
    blank: list[_Text] = []
    # Plain text first, and lazily: a fault in an unused alternative must not spoil the mail.
    for child in sorted(children(part), key=lambda child: child.get_content_type() != "text/plain"):
        texts = _body(child)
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
    if part.get_content_type() != "text/html" or not is_body(part):
        return False
    try:
        html = text_of(part)
    except UnreadableMail:
        return False
    return strikes_or_hides(html)


def _typed(lines: list[BodyLine]) -> str:
    typed = [unstruck(line.text).replace("~", "").strip() for line in lines if line.kind == "typed" and line.text]
    return "\n".join(["", *typed, ""]) if typed else ""
