"""Orders from a person are never dropped in silence, and what a machine sent for them is never played or scolded."""

import pytest

from tests.mail.reading.parts import multipart, part
from tests.mail.sending import html, plain, send

ORDERS = ["deck Crypt", "ready"]
TEXT = "deck Crypt\nready"
LOOP = "X-MS-Exchange-Inbox-Rules-Loop: ada@work.example.org"
RULE = [LOOP, "Auto-Submitted: auto-generated", "X-MS-Exchange-Generated-Message-Source: Mailbox Rules Agent"]
RESENT = "Resent-From: <ada@work.example.org>"
FORWARDED = f"{'_' * 32}\nFrom: Ada <ada@example.org>\nSent: Monday, January 4, 2027 9:12 AM\nSubject: Re: Turn 1\n\n"
PASSED_ON = [
    ([LOOP], "ada@example.org"),
    ([*RULE, RESENT], "ada@work.example.org"),
    (["Auto-Submitted: auto-forwarded"], "ada@example.org"),
    (["X-Forwarded-For: ada@example.com pbem@example.org", "Precedence: bulk"], "ada+caf_=pbem@example.com"),
    (["X-Sieve-Redirected-From: ada@example.net"], "<>"),
    ([RESENT], "<>"),
    (["List-Post: <mailto:club@example.org>", "Precedence: bulk"], "club-bounces@example.org"),
]


@pytest.mark.parametrize("chat", ["", "Thanks for your message, I am on holiday next week.\n\n"])
@pytest.mark.parametrize(("headers", "envelope"), PASSED_ON)
def test_orders_that_were_passed_on_run(system, headers, envelope, chat):
    assert send(system, plain(f"{chat}Deck Crypt\nReady"), *headers, envelope=envelope).ran == ["deck Crypt", "ready"]


@pytest.mark.parametrize("text", ["Dekc Crypt", "Help", "I am on holiday.\n\npause", "What now?"])
def test_whatever_else_a_person_has_passed_on_is_answered(system, text):
    assert send(system, plain(text), LOOP).words


def test_orders_that_a_rule_forwards_as_a_quote_are_named(system):
    outcome = send(system, plain(FORWARDED + TEXT), *RULE, subject="FW: {}")
    assert (outcome.ran, 'Not taken as an order: "deck Crypt"' in outcome.words) == ([], True)


@pytest.mark.parametrize(
    ("headers", "subject", "envelope"),
    [
        (RULE, "RE: {}", "ada@example.org"),
        (RULE[::2], "RE: {}", "ada@example.org"),
        ([LOOP], "RE: {}", "<>"),
        ([LOOP, RESENT, "Auto-Submitted: auto-replied"], "RE: {}", "ada@example.org"),
        ([RESENT, "Auto-Submitted: auto-generated"], "RE: {}", "ada@example.org"),
        ([*RULE, RESENT], "[EXTERNAL] Automatic reply: {}", "ada@example.org"),
    ],
)
def test_a_rules_own_reply_is_neither_run_nor_answered(system, headers, subject, envelope):
    outcome = send(system, plain(TEXT), *headers, subject=subject, envelope=envelope)
    assert (outcome.words, system.asked) == ("", [0, 1])


@pytest.mark.parametrize(
    "text",
    [
        "I am out of the office until Monday.\nUse the front desk for anything urgent.",
        "Thank you for your email. We will pass it to the right colleague, who will\nanswer you in due course.",
        "Ich bin bis zum 14. Januar nicht im Büro.",
        "This is an automatic reply.\n\nready",
    ],
)
@pytest.mark.parametrize(("headers", "envelope"), PASSED_ON[:2] + PASSED_ON[4:5])
def test_an_absence_notice_that_only_its_words_give_away_is_ignored(system, headers, envelope, text):
    assert (send(system, plain(text), *headers, envelope=envelope).words, system.asked) == ("", [0, 1])


@pytest.mark.parametrize(("above", "subject"), [("", "{}"), (FORWARDED, "FW: {}")])
def test_our_own_letter_that_a_rule_passes_back_is_not_answered(system, above, subject):
    assert send(system, lambda letter: plain(above + letter.text), *RULE, RESENT, subject=subject).words == ""


REACTION = part("text/vnd.google.email-reaction+json; charset=utf-8", '{"version": 1, "emoji": "👍"}')
CALENDAR = part('text/calendar; charset="utf-8";\r\n method=REPLY', "BEGIN:VCALENDAR\r\nEND:VCALENDAR")


@pytest.mark.parametrize(
    ("content", "subject"),
    [
        (multipart("alternative", plain("👍\n\nAda hat über Gmail reagiert"), REACTION, html("👍")), "Re: {}"),
        (plain(f"[like]  Ada Quill reacted to your message:\n{FORWARDED}Choose your deck."), "RE: {}"),
        (html("<table><tr><td><img alt=like><td>ada quill reacted to your message:</table>"), "RE: {}"),
        (part("text/plain; charset=utf-8", "👍", "Content-Disposition: reaction"), "Re: {}"),
        (plain("Your message\n\n  To: Ada\n  Subject: Turn 1\n\nwas read on Monday, January 4, 2027."), "Read: {}"),
        (plain("Ihre Nachricht wurde gelesen."), "Gelesen: {}"),
        (multipart("alternative", plain("Ada has accepted this invitation."), CALENDAR), "Re: {}"),
        (CALENDAR, "Declined: {}"),
    ],
    ids=["Gmail", "Outlook", "Outlook in HTML", "RFC 9078", "read", "read in German", "accepted", "declined"],
)
def test_reactions_read_receipts_and_calendar_replies_are_ignored(system, content, subject):
    assert send(system, content, subject=subject).words == ""


@pytest.mark.parametrize("subject", ["Accepted: {}", "Read: {}"])
def test_orders_typed_into_such_a_mail_run(system, subject):
    assert send(system, multipart("alternative", plain(TEXT), CALENDAR), subject=subject).ran == ORDERS


def test_a_forwarders_own_note_does_not_silence_the_orders_below_it(system):
    assert send(system, plain(f"This is an automated message.\n\n{TEXT}"), RESENT).ran == ORDERS
