"""Encodings, parts and attachments, and mail that cannot be read."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.reading import BodyLine, UnreadableMail, read_body, read_heading
from pbem.service.text import decode_text
from tests.mail.reading.parts import SAMPLE, SPLINTERS, attached, multipart, part, typed


def nested(depth):
    return "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth)).encode()


PLAIN, HTML = part("text/plain", "plain"), part("text/html", "<p>html</p>")
IMAGE = attached("image/png", "map.png", b"\x89PNG", "inline")


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("café’s", "utf-8-sig", None),
        ("café’s", "utf-16", "us-ascii"),
        ("café’s", "utf-32", None),
        ("café", "utf-16-le", None),
        ("café", "utf-16-be", None),
        ("café’s", "utf-8", "iso-8859-1"),
        ("café’s", "cp1252", "iso-8859-1"),
        ("café’s", "cp1252", "utf-8"),
        ("café’s", "cp1252", "martian"),
        ("café’s", "cp1252", "hex"),
        ("café’s", "mac-roman", "x-mac-roman"),
        ("pass", "ascii", "utf-16"),
        (r"a\nb", "ascii", "unicode_escape"),
        ("привет", "koi8-r", "KOI8-R"),
        ("こんにちは", "iso-2022-jp", "ISO-2022-JP"),
        ("朱镕基", "gbk", "gb2312"),
        ("안녕", "cp949", "ks_c_5601-1987"),
    ],
)
def test_text_is_decoded_despite_its_label(text, codec, label):
    assert decode_text(text.encode(codec), label or "") == text


def test_any_bytes_give_text_that_can_be_stored():
    assert decode_text(b"caf\xe9\0 \x81", "utf-8") == "café \x81"
    assert decode_text(b"a+2AA-", "utf-7") == "a+2AA-"
    assert decode_text(b"") == ""


@pytest.mark.parametrize(
    "raw",
    [
        "From: ada@example.org\n\nmove Éowyn to f7\npass\n".encode(),
        "From: ada@example.org\r\rmove Éowyn to f7\rpass\r".encode(),
        part("text/plain", "\ufeffmove\u00a0Éowyn\u200b to f7 \r\npass"),
        part("text/plain", "move =C9owyn t=\r\no f7\r\npass", "Content-Transfer-Encoding: Quoted-Printable"),
        part("text/plain", base64.b64encode("move Éowyn to f7\npass".encode()), "Content-Transfer-Encoding: base64 "),
        part("text/plain; format=flowed", "move Éowyn \r\nto f7\r\npass"),
        part('text/plain; Format="Flowed"; DelSp=Yes', "move Éo \r\nwyn  \r\nto f7\r\npass"),
        part("text/html", "<meta charset=macintosh>move Éowyn to f7<br>pass".encode("mac-roman")),
    ],
)
def test_every_encoding_gives_the_same_lines(raw):
    assert typed(raw) == ["move Éowyn to f7", "pass"]


def test_flowed_text_never_joins_a_quote_or_signature_to_an_order():
    raw = part("text/plain; format=flowed", "> Your \n> move. \n From f6 \n-- \nAda")
    assert read_body(raw) == [
        BodyLine("Your move.", "quoted"),
        *(BodyLine(t, "typed") for t in ["From f6", "--", "Ada"]),
    ]


@pytest.mark.parametrize(
    ("raw", "lines"),
    [
        (multipart("alternative", HTML, PLAIN), ["plain"]),
        (multipart("alternative", part("text/plain", " \r\n"), multipart("related", HTML, IMAGE)), ["html"]),
        (multipart("alternative", PLAIN, part("text/html", "<div>" * 400)), ["plain"]),
        (multipart("mixed", PLAIN, IMAGE, part("text/plain", "more")), ["plain", "more"]),
        (multipart("mixed", PLAIN, IMAGE, HTML), ["plain", "html"]),
        (multipart("mixed", HTML, part("text/plain", "footer")), ["html", "footer"]),
        (multipart("mixed", PLAIN, part("text/html", "<b>plain</b>")), ["plain"]),
        (multipart("mixed", PLAIN, attached("text/plain", "ATT00001.txt", b"more\n> resign")), ["plain", "more"]),
        (multipart("signed", PLAIN, part("application/pgp-signature", "abc")), ["plain"]),
        (multipart("mixed", PLAIN, attached("text/html", "report.html", b"resign")), ["plain"]),
        (multipart("mixed", PLAIN, attached("text/plain", "old.eml", b"\nresign")), ["plain"]),
        (multipart("mixed", PLAIN, part("message/rfc822", attached("text/plain", "a.txt", b"resign"))), ["plain"]),
        (part("text/plain", ""), []),
    ],
)
def test_the_body_is_read_whole_and_once(raw, lines):
    assert typed(raw) == lines


@pytest.mark.parametrize(
    "file",
    [
        attached("text/plain", "orders.txt", b"hold\r\n\r\npass\r\n"),
        attached("text/plain", "orders", b"hold\n\npass", "inline"),
        attached("application/octet-stream", "=?utf-8?q?Z=C3=BCge.TXT?=", "hold\r\n\r\npass".encode("utf-16")),
    ],
)
def test_text_files_come_before_the_body(file):
    outlook = part("text/plain", "plain\n-----Original Message-----\nresign")
    assert typed(multipart("mixed", outlook, file)) == ["hold", "", "pass", "plain"]
    assert typed(multipart("alternative", PLAIN, multipart("mixed", HTML, file))) == ["hold", "", "pass", "plain"]
    assert typed(multipart("mixed", file)) == ["hold", "", "pass"]


def test_orders_that_are_both_pasted_and_attached_are_read_once():
    file = attached("text/plain", "orders.txt", b"summon Blob\r\n\r\nhold")
    body = part("text/plain", "Hi\nsummon Blob\nhold")
    assert typed(multipart("mixed", body, file, file)) == ["Hi", "summon Blob", "hold"]


def test_a_spreadsheets_text_is_read_and_a_word_processors_file_is_named():
    files = attached("text/csv", "deck.csv", b"4,Blob"), attached("text/plain", "Orders.rtf", b"{\\rtf1 pass}")
    raw = multipart("mixed", PLAIN, *files)
    assert typed(raw) == ["4,Blob", "plain"]
    assert [line.remark[:38] for line in read_body(raw) if line.remark] == ['The attached "orders.rtf" was not read']


UNREADABLE = [
    (multipart("mixed", IMAGE), "no text"),
    (multipart("mixed", part("message/rfc822", PLAIN)), "no text"),
    (multipart("encrypted", part("application/pgp-encrypted", "Version: 1")), "encrypted"),
    (part("application/pkcs7-mime", "abcd"), "encrypted"),
    (part("text/plain", "-----BEGIN PGP MESSAGE-----\n\nabcd"), "encrypted"),
    (part("text/plain", "cGFzc", "Content-Transfer-Encoding: base64"), "damaged"),
    (part("multipart/mixed; boundary=missing", "pass"), "damaged"),
    (part("text/plain", "\n" * 30_001), "more than 30,000 lines"),
    (nested(40), "nested too deeply"),
    (nested(1100), "nested too deeply"),
    (part("text/html", "<div>" * 400), "nested too deeply"),
    (part("text/html", "<div>" * 40_000), "too much formatting"),
]


@pytest.mark.parametrize(("raw", "cause"), UNREADABLE, ids=[cause for _, cause in UNREADABLE])
def test_unreadable_mail_names_the_cause(raw, cause):
    with pytest.raises(UnreadableMail, match=cause):
        read_body(raw)


@st.composite
def mutated_mail(draw):
    raw = bytearray(SAMPLE)
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(raw)))
        raw[at : at + draw(st.integers(0, 8))] = draw(st.sampled_from(SPLINTERS) | st.binary(max_size=8))
    return bytes(raw)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.binary() | mutated_mail())
def test_any_bytes_give_clean_text_or_a_named_cause(raw):
    heading = read_heading(raw)
    texts = [heading.sender, heading.subject, heading.message_id, heading.date, *heading.recipients]
    try:
        texts += [line.text for line in read_body(raw)]
    except UnreadableMail as error:
        texts.append(str(error))
    assert not [char for char in "".join(texts) if char in "\0\r\n" or "\ud800" <= char <= "\udfff"]
