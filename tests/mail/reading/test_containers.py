"""Orders inside a winmail.dat or a signature, and attachments that are not read."""

import struct
from datetime import UTC, datetime

import pytest
from compressed_rtf import compress
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from tests.mail.reading.parts import attached, multipart, part, typed
from tests.mail.sending import html, plain, send

ORDERS = ["deck Crypt", "ready"]
TEXT = "deck Crypt\r\nready\r\n"


def record(level, name, data):
    return struct.pack("<BHHI", level, name, 6, len(data)) + data + struct.pack("<H", sum(data) % 65536)


def properties(*entries):
    packed = [
        struct.pack("<HHII", kind, name, 1, len(data)) + data + bytes(-len(data) % 4) for kind, name, data in entries
    ]
    return struct.pack("<I", len(entries)) + b"".join(packed)


def body(kind, name, data):
    return record(1, 0x9003, properties((kind, name, data)))


def rtf(text):
    start = rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fswiss\fcharset0 Calibri;}}\pard\plain "
    return body(0x102, 0x1009, compress(start + text + b"}"))


def file(name, data, *entries):
    long_name = 0x1F, 0x3707, f"{name}\0".encode("utf-16-le")
    records = {0x9002: bytes(14), 0x8010: b"\xdcBER~1\0", 0x800F: data, 0x9005: properties(long_name, *entries)}
    return b"".join(record(2, *item) for item in records.items())


def tnef(*records):
    return b"\x78\x9f\x3e\x22\x01\x00" + record(1, 0x9007, struct.pack("<II", 1252, 0)) + b"".join(records)


def winmail(*records):
    return attached("application/ms-tnef", "winmail.dat", tnef(*records))


@pytest.mark.parametrize("outside", ["", TEXT])
@pytest.mark.parametrize(
    "inside",
    [
        record(1, 0x800C, TEXT.encode() + b"\0"),
        body(0x1F, 0x1000, TEXT.encode("utf-16-le")),
        body(0x102, 0x1013, b"<p>deck Crypt</p><p>ready</p>"),
        rtf(rb"deck {\b Crypt}\par ready\par"),
        file("Züge.txt", TEXT.encode("utf-16")),
    ],
    ids=["old body", "plain body", "HTML body", "RTF body", "file"],
)
def test_orders_in_a_winmail_run_once(system, inside, outside):
    outcome = send(system, multipart("mixed", plain(outside), winmail(inside)))
    assert (outcome.ran, "not read" in outcome.words, "Not taken" in outcome.words) == (ORDERS, False, False)


def test_a_winmail_may_be_the_whole_mail_and_have_any_type(system):
    assert (
        send(system, attached("application/octet-stream", "WINMAIL.DAT", tnef(file("a.txt", TEXT.encode())))).ran
        == ORDERS
    )


@pytest.mark.parametrize(
    "line", [rb"{\strike deck Titans}", rb"\striked1 deck Titans\striked0 ", rb"\v deck Titans\plain "]
)
def test_what_an_rtf_body_strikes_or_hides_does_not_run(system, line):
    inside = rtf(rb"deck Crypt\par " + line + rb"\par ready")
    assert send(system, multipart("mixed", plain("deck Crypt\ndeck Titans\nready"), winmail(inside))).ran == ORDERS


def test_other_files_in_a_winmail_are_named(system):
    inside = file("plan.docx", b"PK"), file("logo.png", b"\x89PNG", (0x1E, 0x3712, b"logo@1\0"))
    outcome = send(system, multipart("mixed", plain(TEXT), winmail(*inside)))
    assert (outcome.ran, '"plan.docx" was not read' in outcome.words, "logo" in outcome.words) == (ORDERS, True, False)


@pytest.mark.parametrize(
    "data",
    [
        b"no TNEF",
        tnef(record(2, 0x9002, bytes(14)), record(2, 0x8010, b"a.txt"), record(2, 0x800F, b"deck Titans 2"))[:-4],
        tnef(record(1, 0x9003, b"\xff" * 4)),
        tnef(record(1, 0x9003, struct.pack("<IHHI", 1, 0x1003, 1, 2**32 - 1))),
        tnef(record(1, 1, b"") * 2000),
        tnef(body(0x102, 0x1009, b"not compressed RTF")),
    ],
    ids=["other bytes", "cut short", "endless properties", "endless values", "many records", "bad RTF"],
)
def test_a_damaged_winmail_is_named(system, data):
    outcome = send(system, multipart("mixed", plain(TEXT), attached("application/ms-tnef", "winmail.dat", data)))
    assert (outcome.ran, '"winmail.dat" was not read' in outcome.words) == (ORDERS, True)


@pytest.mark.parametrize(
    ("attachment", "name"),
    [
        (attached("application/octet-stream", "turn.orders", b"x"), '"turn.orders"'),
        (attached("text/html", "turn.html", b"x"), '"turn.html"'),
        (attached("image/jpeg", "notes.jpg", b"x"), '"notes.jpg"'),
        (attached("image/jpeg", "photo.jpg", bytes(400_000), "inline"), '"photo.jpg"'),
        (part("message/rfc822", plain("resign")), "mail"),
        (part("audio/mpeg", "x"), "file with no name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_attachment_that_is_not_read_is_named(system, attachment, name):
    outcome = send(system, multipart("mixed", plain(TEXT), attachment))
    assert (outcome.ran, f"The attached {name} was not read" in outcome.words) == (ORDERS, True)
    assert f"The attached {name} was not read" in send(system, multipart("mixed", attachment)).words


@pytest.mark.parametrize(
    ("layout", "other"),
    [
        ("related", attached("image/png", "logo.png", b"x")),
        ("mixed", attached("image/png", "logo.png", b"x", "inline")),
        ("mixed", attached("image/png", "image001.png", b"x")),
        ("mixed", attached("image/png", "map-1.png", b"x")),
        ("mixed", part("image/gif", "x", "Content-ID: <logo>")),
        ("signed", attached("application/pkcs7-signature", "smime.p7s", b"x")),
        ("signed", attached("application/pgp-signature", "OpenPGP_signature.asc", b"x")),
        ("alternative", part("text/watch-html", "x")),
    ],
)
def test_logos_and_detached_signatures_are_not_named(system, layout, other):
    outcome = send(system, multipart(layout, html("deck Crypt<br>ready"), other))
    assert (outcome.ran, "not read" in outcome.words) == (ORDERS, False)


@pytest.fixture(scope="module")
def signer():
    key, name = rsa.generate_private_key(65537, 2048), x509.Name.from_rfc4514_string("CN=Ada")
    start, end = datetime(2027, 1, 1, tzinfo=UTC), datetime(2028, 1, 1, tzinfo=UTC)
    return x509.CertificateBuilder(name, name, key.public_key(), 1, start, end).sign(key, hashes.SHA256()), key


def signed(content, signer):
    builder = pkcs7.PKCS7SignatureBuilder().set_data(content).add_signer(*signer, hashes.SHA256())
    return builder.sign(Encoding.DER, [pkcs7.PKCS7Options.Binary])


@pytest.mark.parametrize(
    "kind", ["application/pkcs7-mime; smime-type=signed-data", "application/x-pkcs7-mime", "application/octet-stream"]
)
@pytest.mark.parametrize(
    "content",
    [
        plain(TEXT),
        multipart("alternative", plain(f"deck Titans\n{TEXT}"), html("<s>deck Titans</s><br>deck Crypt<br>ready")),
        multipart("mixed", plain("ready"), winmail(file("a.txt", b"deck Crypt"))),
    ],
    ids=["plain", "struck", "winmail"],
)
def test_orders_in_an_opaque_signature_run(system, signer, kind, content):
    outcome = send(system, attached(kind, "smime.p7m", signed(content, signer)))
    assert (outcome.ran, "not read" in outcome.words) == (ORDERS, False)


def test_a_signature_that_was_streamed_in_pieces_is_read(system):
    start = bytes.fromhex("3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080 2480")
    data = start + b"".join(b"\x04\x01" + bytes([byte]) for byte in plain(TEXT)) + bytes(6) + b"\x31\0" + bytes(6)
    assert send(system, attached("application/pkcs7-mime", "smime.p7m", data)).ran == ORDERS


def test_a_signed_file_is_read(system, signer):
    orders = attached("application/pkcs7-mime", "orders.txt.p7m", signed(b"deck Crypt", signer))
    assert send(system, multipart("mixed", plain("ready"), orders)).ran == ORDERS


def test_encrypted_or_damaged_smime_is_refused_with_its_cause(system, signer):
    builder = pkcs7.PKCS7EnvelopeBuilder().set_data(plain(TEXT)).add_recipient(signer[0])
    encrypted = attached("application/pkcs7-mime", "smime.p7m", builder.encrypt(Encoding.DER, []))
    for data, cause in [
        (encrypted, "is encrypted"),
        (attached("application/pkcs7-mime", "smime.p7m", signed(encrypted, signer)), "is encrypted"),
        (attached("application/pkcs7-mime; smime-type=signed-data", "", signed(plain(TEXT), signer)[:70]), "damaged"),
    ]:
        outcome = send(system, data)
        assert (outcome.ran, cause in outcome.words) == ([], True)


CLEAR_SIGNED = """-----BEGIN PGP SIGNED MESSAGE-----
Hash: SHA256

- - deck Crypt
ready
{}
-----BEGIN PGP SIGNATURE-----
Comment: Use this, if you do not trust me

iHUEARYIAB0WIQTd9aUq0mC7yX1cJ2v8pL4sN6hK3gUCZ3f0AAAKCRD8pL4sN6hK
end
=Ab3x
-----END PGP SIGNATURE-----
"""


@pytest.mark.parametrize("rest", ["", "- -----Original Message-----\ndeck Titans"])
@pytest.mark.parametrize("form", [plain, lambda text: html(text.replace("\n", "<br>"))])
def test_clear_signed_text_is_read_without_its_armour(system, form, rest):
    raw = form(CLEAR_SIGNED.format(rest))
    assert [line for line in typed(raw) if line] == ["- deck Crypt", "ready"]
    assert send(system, raw).ran == ORDERS


def test_a_signature_with_no_end_takes_no_orders_with_it(system):
    assert send(system, plain(f"-----BEGIN PGP SIGNATURE-----\n\n{'Ab3x' * 16}\n=Ab3x\n{TEXT}")).ran == ORDERS


def test_a_pgp_message_is_refused(system):
    assert "is encrypted" in send(system, plain("-----BEGIN PGP MESSAGE-----\n\nhF4D\n-----END PGP MESSAGE-----")).words
