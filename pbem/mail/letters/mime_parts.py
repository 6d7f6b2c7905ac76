"""The parts of a letter's body, with the email package's older classes.

Its newer ones parse every header that they are given and encode text in Python, which takes longer than the report.
"""

import base64
import binascii
import re
import secrets
from collections.abc import Sequence
from email.message import Message
from typing import cast


def text(subtype: str, words: str) -> Message:
    lines = "".join(f"{line}\n" for line in re.split("\r\n|\r|\n", words.removesuffix("\n")))
    return _part(f'text/{subtype}; charset="utf-8"', "quoted-printable", binascii.b2a_qp(lines.encode()))


def binary(content_type: str, data: bytes) -> Message:
    return _part(content_type, "base64", base64.encodebytes(data))


def _part(content_type: str, encoding: str, encoded: bytes) -> Message:
    part = Message()
    part["Content-Type"], part["Content-Transfer-Encoding"] = content_type, encoding
    part.set_payload(encoded.decode())
    return part


def multipart(subtype: str, first: Message, others: Sequence[Message]) -> Message:
    """With no others, the first stands alone."""
    if not others:
        return first
    whole = Message()
    # Neither encoding can write "=_".
    whole["Content-Type"] = f'multipart/{subtype}; boundary="=_{secrets.token_hex(12)}"'
    whole.set_payload([first, *others])
    return whole


def named(part: Message, disposition: str, filename: str) -> Message:
    part.add_header("Content-Disposition", disposition, filename=" ".join(filename.split()))
    return part


def with_id(part: Message, id: str) -> Message:
    part["Content-ID"] = id
    return part


def written(part: Message) -> bytes:
    """The package's generator would parse each header again, and take a picture's thousands of lines one by one."""
    head, body = "".join(f"{name}: {value}\r\n" for name, value in part.items()).encode(), part.get_payload()
    if isinstance(body, list):
        return head + b"\r\n" + joined(str(part.get_boundary()).encode(), [written(cast(Message, p)) for p in body])
    return head + b"\r\n" + str(body).encode().replace(b"\n", b"\r\n")


def joined(boundary: bytes, parts: Sequence[bytes]) -> bytes:
    return b"".join(b"--%b\r\n%b\r\n" % (boundary, part) for part in parts) + b"--%b--\r\n" % boundary
