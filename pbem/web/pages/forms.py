"""Read a form from its bytes. aiohttp reads one only on the event loop, which a crafted body holds for 0.3 s."""

from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from urllib.parse import parse_qsl

MOST_FIELDS = 1000


def read_form(content_type: str, body: bytes) -> tuple[dict[str, str], bytes | None]:
    """Its text fields, and its file if it has one. Raises ValueError if it is damaged."""
    (label := Message())["Content-Type"] = content_type or "application/x-www-form-urlencoded"
    form, upload = {}, None
    for name, filename, value in _fields(label, body):
        if filename:
            upload = value
        elif filename is None:
            form[name] = value.decode(errors="replace").replace("\0", "").replace("\r\n", "\n")
    return form, upload


def _fields(label: Message, body: bytes) -> Iterator[tuple[str, str | None, bytes]]:
    if label.get_content_type() == "application/x-www-form-urlencoded":
        for name, value in parse_qsl(
            body.decode("latin-1").rstrip("\r\n"), True, encoding="latin-1", max_num_fields=MOST_FIELDS
        ):
            yield name, None, value.encode("latin-1")
    elif label.get_content_type() == "multipart/form-data":
        # The whole parser of `email` would descend into nested parts, at a cost that grows with the square.
        _, *parts, end = (b"\r\n" + body).split(f"\r\n--{label.get_boundary()}".encode())
        if not end.startswith(b"--") or len(parts) > MOST_FIELDS:
            raise ValueError("The form is cut short, or has too many fields.")
        for part in parts:
            lines, data = part.split(b"\r\n\r\n", 1)
            headers = BytesHeaderParser().parsebytes(lines.lstrip()[:2000])
            if not isinstance(field := headers.get_param("name", header="Content-Disposition"), str):
                raise ValueError("A field has no name.")
            yield field, headers.get_filename(), data
