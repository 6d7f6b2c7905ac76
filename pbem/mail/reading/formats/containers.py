"""Put the contents of an opaque S/MIME signature or a winmail.dat in its place among a mail's parts.

No signature is checked: it is the reply token that says whose mail this is.
"""

from email.message import Message

from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.parts import (
    ENCRYPTED,
    TOO_DEEP,
    children,
    filename,
    payload,
)

_DEEPEST = 30
# A signature may cover a winmail.dat, which may hold a signature. Each costs a pass over all that it holds.
_MOST_CONTAINERS = 5
_SMIME_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")


def unwrapped(message: Message) -> Message:
    opened = 0

    def unwrap(part: Message, depth: int) -> Message:
        nonlocal opened
        if depth > _DEEPEST:
            raise UnreadableMail(TOO_DEEP)
        if part.get_content_type() == "multipart/encrypted":
            raise UnreadableMail(ENCRYPTED)
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            part.set_payload([unwrap(child, depth + 1) for child in children(part)])
        elif opened < _MOST_CONTAINERS and not part.is_multipart() and (_is_smime(part) or _is_tnef(part)):
            opened += 1
            if (content := _signed_content(part) if _is_smime(part) else _tnef_content(part)) is not None:
                return unwrap(content, depth + 1)
        return part

    return unwrap(message, depth=0)


def _is_smime(part: Message) -> bool:
    return part.get_content_type() in _SMIME_TYPES or filename(part) == "smime.p7m"


def _is_tnef(part: Message) -> bool:
    return part.get_content_type().endswith("ms-tnef") or filename(part) in ("winmail.dat", "win.dat")


def _signed_content(part: Message) -> Message | None:
    # These two are rare, and their libraries are large.
    from pbem.mail.reading.formats import smime

    return smime.signed_content(part)


def _tnef_content(part: Message) -> Message | None:
    from pbem.mail.reading.formats import tnef

    data = payload(part)
    if not data.startswith(tnef.SIGNATURE) or (parts := tnef.unpack(data)) is None:
        return None
    content = Message()
    content["Content-Type"] = "multipart/mixed"
    content.set_payload([*parts])
    return content
