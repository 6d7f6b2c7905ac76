"""Build mails from their parts."""

import base64

from pbem.mail.reading import read_body


def part(content_type, body, *headers):
    head = "\r\n".join([f"Content-Type: {content_type}", *headers, "", ""])
    return head.encode() + (body if isinstance(body, bytes) else body.encode())


def multipart(subtype, *parts):
    boundary = f"b{sum(map(len, parts))}"
    body = b"".join(f"--{boundary}\r\n".encode() + child + b"\r\n" for child in parts)
    return part(f"multipart/{subtype}; boundary={boundary}", body + f"--{boundary}--\r\n".encode())


def attached(content_type, name, data, disposition="attachment"):
    headers = f'Content-Disposition: {disposition}; filename="{name}"', "Content-Transfer-Encoding: base64"
    return part(content_type, base64.encodebytes(data), *headers)


def typed(raw):
    return [line.text for line in read_body(raw) if line.kind == "typed"]


SAMPLE = b"From: Ada <ada@example.org>\r\nTo: game@example.org\r\nSubject: =?utf-8?q?Z=C3=BCge?=\r\n" + multipart(
    "mixed",
    part("text/plain; charset=utf-8; format=flowed", "pass\nOn 3/3/25 10:15, Referee \nwrote:\n> Your move."),
    part("text/html; charset=utf-8", "<p>hold</p><blockquote>a</blockquote>From: a@b<br>Sent: 2025"),
    attached("text/plain", "orders.txt", "hold".encode("utf-16")),
)
SPLINTERS = [b"\0", b"\xff", b"\r", b"\n\n", b"*", b"*0*=", b"*=idna''%ff", b";", b'"', b"(", b"<", b"=?", b"--"]
