"""Find a mailbox's junk folders, and the players' replies that its provider has put there."""

import re
from collections.abc import Iterable
from contextlib import suppress

from pbem.mail.reading import read_body, read_heading
from pbem.service.people.tokens import find_memo_token, find_reply_token
from pbem.storage import Store

# For servers that do not mark the folder as RFC 6154 has it.
_USUAL_NAME = re.compile(
    r"(?:(?:inbox|\[gmail\]|\[google mail\])[./])?"
    r"(?:junk(?:[ -]?e?-?mail)?|spam|bulk(?: mail)?|spamverdacht|(?:courrier )?indésirables?|correo no deseado"
    r"|posta indesiderata|lixo eletr[ôó]nico|ongewenste e-mail|skräppost|спам|迷惑メール|垃圾邮件)",
    re.I,
)


def junk_folders(listed: Iterable[tuple[Iterable[bytes], object, str]]) -> list[str]:
    """Of those in an answer to IMAP's LIST."""
    found = []
    for flags, _, name in listed:
        marks = {flag.lower() for flag in flags}
        if (rb"\junk" in marks or _USUAL_NAME.fullmatch(name)) and not marks & {rb"\noselect", rb"\nonexistent"}:
            found.append(name)
    return found


def has_valid_token(store: Store, raw: bytes) -> bool:
    heading = read_heading(raw)
    places = [*heading.recipients, heading.in_reply_to, heading.subject, " ".join(heading.references.split()[::-1])]
    # Whatever junk does to the reader, its headers still count. A bounce returns its token in an attachment.
    with suppress(Exception):
        places.append("\n".join(line.text for line in read_body(raw)))
    places.append(raw.decode("latin-1"))
    return any(find_reply_token(store, place) or find_memo_token(store, place) for place in places)
