"""What the headers say, and whether a robot wrote them."""

import pytest

from pbem.mail.reading import Heading, read_heading


def heading(headers, envelope_sender=None):
    return read_heading(f"{headers}\n\nFrom: body@example.org\n".encode(), envelope_sender)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"\r\n", b"From ada@example.org Mon Mar  3 10:15:00 2025\n"])
def test_headers_are_unfolded_and_decoded(start):
    raw = start + (
        b'From: "Lovelace, Ada" <Ada@example.org>\r\n'
        b"To: game+abc@example.org,\r\n Ben <ben@example.org>\r\nCc: cy@example.org (Cy)\r\n"
        b"Delivered-To: game+abc@example.org\r\nX-Original-To: alias@example.org\r\n"
        b"Subject: Re: =?utf-8?q?Z=C3?=\r\n =?utf-8?q?=BCge?= caf\xc3\xa9\r\n"
        b"Message-ID:\r\n <3@example.org>\r\nDate: Mon, 3 Mar 2025 10:15:00 +0100\r\n"
        b"In-Reply-To: <2@example.org>\r\nReferences: <1@example.org>\r\n\t<2@example.org>\r\n\r\npass"
    )
    assert read_heading(raw) == Heading(
        sender="Ada@example.org",
        recipients=("game+abc@example.org", "ben@example.org", "cy@example.org", "alias@example.org"),
        subject="Re: Züge café",
        message_id="<3@example.org>",
        date="Mon, 3 Mar 2025 10:15:00 +0100",
        in_reply_to="<2@example.org>",
        references="<1@example.org> <2@example.org>",
        name="Lovelace, Ada",
        robot=None,
        addressees=("game+abc@example.org", "ben@example.org", "cy@example.org"),
    )


@pytest.mark.parametrize("raw", [b"", b"\xff\x00", b"Message-ID: <>\nFrom: nobody\n\n", b"From: " + b"(" * 5000])
def test_missing_and_useless_headers_are_empty(raw):
    assert read_heading(raw) == Heading("", (), "", "", "", "", "", None)


@pytest.mark.parametrize(
    "written",
    [
        "Lovelace, Ada <ada@example.org>",
        "ada@example.org <ada@example.org>",
        "ada@home <ada@example.org>",
        '"Ben <ben@example.org>" <ada@example.org>',
        "Ada [Red] Löw <ada@example.org>",
    ],
)
def test_the_sender_is_found_whatever_the_display_name(written):
    assert heading(f"From: {written}").sender == "ada@example.org"


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        ("=?utf-8?q?a=0D=0ABcc:_b?=", "a Bcc: b"),
        ("=?martian?q?caf=E9?=", "caf\ufffd"),
        ("=?utf-8?b?A?=", "A"),
    ],
)
def test_odd_subjects_come_out_as_one_line(written, subject):
    assert heading(f"Subject: {written}").subject == subject


@pytest.mark.parametrize(
    ("headers", "envelope_sender", "robot"),
    [
        ("From: MAILER-DAEMON@example.org\nAuto-Submitted: auto-replied", None, "bounce"),
        ("From: MAILER-DAEMON", None, "bounce"),
        ("From: Mail Delivery System <admin@example.org>", None, "bounce"),
        ("Content-Type: multipart/report;\n report-type=delivery-status", None, "bounce"),
        ("X-Failed-Recipients: ada@example.org", None, "bounce"),
        ("Return-Path: <>", None, "bounce"),
        ("From: ada@example.org", "", "bounce"),
        ("From: ada@example.org", "<>", "bounce"),
        ("Auto-Submitted: auto-replied", "<>", "auto"),
        ("Content-Type: multipart/report; report-type=disposition-notification", "", "auto"),
        ("Precedence: bulk", None, "auto"),
        ("X-Autoreply: yes", None, "auto"),
        ("X-Apple-Action: VACATION", None, "auto"),
        ("Subject: Automatic reply: Turn 3", None, "auto"),
        ("From: no-reply@example.org", None, "auto"),
        ("X-Auto-Response-Suppress: All", "ada@example.org", None),
        ("Subject: Réponse automatique : Turn 3", None, "auto"),
        ("From: postmaster@example.org\nSubject: Re: Turn 3", "<>", "bounce"),
        ("From: postmaster@example.org\nSubject: Re: Turn 3", "postmaster@example.org", None),
        ("Auto-Submitted: No", None, None),
        ("Precedence: list", None, None),
        ("Subject: Re: Automatic reply: Turn 3", None, None),
        ("From: bruno.reply@example.org", None, None),
        ("From: Postmaster <postmaster.pat@example.org>", None, None),
    ],
)
def test_robots_are_told_from_people(headers, envelope_sender, robot):
    assert heading(headers, envelope_sender).robot == robot
