"""The content of an opaque S/MIME signature."""

from email.message import Message
from typing import Any

from asn1crypto.cms import ContentInfo
from asn1crypto.core import OctetString, SequenceOf, Void

from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.parts import (
    DAMAGED,
    ENCRYPTED,
    filename,
    new_part,
    parameter,
    parse,
    payload,
)


class _Pieces(SequenceOf):  # type: ignore[misc]
    _child_spec = OctetString


def signed_content(part: Message) -> Message | None:
    """None if it holds only certificates or a detached signature."""
    try:
        info = ContentInfo.load(payload(part))
        if info["content_type"].native != "signed_data":
            raise UnreadableMail(ENCRYPTED)
        content = _joined(info["content"]["encap_content_info"]["content"])
    except (ValueError, TypeError, KeyError):
        raise UnreadableMail(DAMAGED if parameter(part, "smime-type") == "signed-data" else ENCRYPTED) from None
    if content is None:
        return None
    # A signed file, such as orders.txt.p7m, has no headers inside.
    name = filename(part).removesuffix(".p7m")
    return new_part("application/octet-stream", content, name) if "." in name else parse(content)


def _joined(content: Any) -> bytes | None:
    """It may come in pieces, which `native` joins in quadratic time."""
    if isinstance(content, Void):
        return None
    return b"".join(map(bytes, _Pieces(contents=content.contents))) if content.method else bytes(content)
