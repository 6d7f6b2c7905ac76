"""Read a mail's attached text files, and name the attachments that are not read."""

import re
from collections.abc import Iterator
from email.message import Message

from pbem.mail.reading.formats.parts import children, filename, text_lines
from pbem.mail.reading.formats.pgp import without_armour
from pbem.mail.reading.formats.plain import shortened
from pbem.mail.reading.quotes import BodyLine, classify_marks
from pbem.mail.reading.stamps import is_unedited

_NOT_READ = "The attached {} was not read. Orders in a file must be saved as plain text (.txt)."
_UNEDITED = "The attached {} is just as we sent it, so it was not run. Edit it, save it, and attach that copy."
_TEXT_FILES = (".txt", ".text", ".csv", ".tsv", ".md")
_NOT_TEXT_FILES = (
    *(".doc", ".docx", ".numbers", ".ods", ".odt", ".pages", ".pdf", ".rtf", ".xls", ".xlsx", ".zip"),
    *(".eml", ".mbox", ".vcf", ".asc"),
)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp", ".wmz", ".emz")
_SIGNATURE_TYPE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
_SIGNATURE_NAME = re.compile(r"(openpgp_)?signature\.asc|.*\.(p7s|sig)")
# Outlook's names for the pictures in a mail's text, which it attaches if the mail is then sent as plain text.
_PICTURE_IN_TEXT = re.compile(r"image\d{3}\.\w+|outlook-.*|~wrd\d+\.jpg")
_OUR_MAP = re.compile(r"map-\d+\.png")
# As it is sent. A larger picture is a photo or a screenshot, and may show orders.
_LARGEST_LOGO = 300_000
# Exchange turns whatever follows an attachment in the body into a file with such a name.
_REST_OF_BODY = re.compile(r"att\d{5}\.(txt|htm)")
_MOST_NAMED = 10


def is_body(part: Message) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not _is_attached(part)


def is_text_file(part: Message) -> bool:
    name = filename(part)
    is_text = name.endswith(_TEXT_FILES) or part.get_content_type() == "text/plain"
    return is_text and _is_attached(part) and not name.endswith(_NOT_TEXT_FILES) and not part.is_multipart()


def file_lines(part: Message) -> list[BodyLine]:
    lines = text_lines(part)
    if not is_unedited(lines):
        return classify_marks(without_armour(lines))
    return [*(BodyLine(line, "quoted") for line in lines), BodyLine("", "quoted", _UNEDITED.format(_shown(part)))]


def unread_remarks(message: Message) -> list[str]:
    names = list(dict.fromkeys(map(_shown, _unread(message, within=""))))
    more = [f"Nor were {len(names) - _MOST_NAMED} more attachments."] if len(names) > _MOST_NAMED else []
    return [*map(_NOT_READ.format, names[:_MOST_NAMED]), *more]


def _unread(part: Message, within: str) -> Iterator[Message]:
    if part.get_content_maintype() == "multipart":
        for child in children(part) if part.is_multipart() else []:
            yield from _unread(child, part.get_content_subtype())
    elif not (
        is_body(part)
        or is_text_file(part)
        or (within == "alternative" and not _is_attached(part))
        or _is_signature(part)
        or _is_logo(part, within)
    ):
        yield part


def _is_attached(part: Message) -> bool:
    name = filename(part)
    return not _REST_OF_BODY.fullmatch(name) and (bool(name) or part.get_content_disposition() == "attachment")


def _is_signature(part: Message) -> bool:
    return bool(_SIGNATURE_TYPE.fullmatch(part.get_content_type()) or _SIGNATURE_NAME.fullmatch(filename(part)))


def _is_logo(part: Message, within: str) -> bool:
    name, disposition = filename(part), part.get_content_disposition()
    if part.is_multipart() or not (part.get_content_maintype() == "image" or name.endswith(_PICTURES)):
        return False
    if _OUR_MAP.fullmatch(name):
        return True
    is_in_text = within == "related" or disposition == "inline" or ("content-id" in part and not disposition)
    return bool(is_in_text or _PICTURE_IN_TEXT.fullmatch(name)) and len(part.get_payload()) <= _LARGEST_LOGO


def _shown(part: Message) -> str:
    if name := filename(part):
        return f'"{shortened(name, 60)}"'
    return {"message": "mail", "image": "picture"}.get(part.get_content_maintype(), "file with no name")
