"""No backscatter, mail for the postmaster, and no game's mail holding up another's."""

from dataclasses import replace

import pytest

from pbem.cli.commands.operating import stuck
from pbem.mail.inbound import inbox_order, intake, strangers
from pbem.mail.inbound.intake import Intake
from tests.support.system import MAILBOX, OPERATOR, to

REQUEST = "call me CheapPills\nnew warlords with victim@spam.example"


@pytest.mark.parametrize(
    "headers",
    [
        {"Authentication-Results": "mx.example.org; dmarc=fail header.from=example.net"},
        {"Authentication-Results": "spf=fail (sender IP is 192.0.2.1) smtp.mailfrom=example.net; dkim=none"},
        {"X-Spam-Flag": "YES"},
        {"X-Spam-Status": "Yes, score=9.1"},
        {"X-Forefront-Antispam-Report": "CIP:192.0.2.1;SCL:5;SFV:SPM"},
        {"subject": "***SPAM*** help"},
    ],
)
def test_spam_and_forgeries_get_no_answer_unless_they_have_a_token(system, headers):
    assert [system.write("victim@example.net", text, **headers) for text in ("help", REQUEST, "hello")] == [[]] * 3
    system.create("treasure", "Ada", "Ben")
    system.answer(to("Ada", system.letters()), "dig a1", X_Spam_Flag="YES")
    assert system.played() == ["dig a1"]


def test_mail_that_was_only_forwarded_or_scored_is_answered(system):
    headers = {"Authentication-Results": "mx.example.org; spf=fail; dkim=pass", "X-Spam-Status": "No, score=1"}
    assert len(system.write("ada@example.net", "help", **headers)) == 1


@pytest.mark.parametrize("server", ["", "evil.example", "mx.example.org"])
def test_a_request_is_echoed_only_to_a_sender_that_our_own_server_vouches_for(system, server):
    headers = {"Authentication-Results": f"{server}; dmarc=pass"} if server else {}
    [asking] = system.write("Spammy <ada@example.net>", REQUEST, "Buy now", **headers)
    echoed = [words for words in ("CheapPills", "spam.example", "Spammy", "Buy now") if words.encode() in asking.raw]
    assert (bool(echoed), "confirm" in asking.examples) == (server == "mx.example.org", True)


def test_a_change_of_address_that_was_confirmed_unseen_is_asked_about_again(system):
    system.create("treasure", "Ada", "Bot")
    system.letters()
    letters = system.answer(system.write("ada@example.org", "change address to eve@example.net")[0], "confirm")
    assert ({letter.to for letter in letters}, "eve@example.net" in letters[0].words) == ({"ada@example.org"}, True)


def test_answers_to_strangers_are_capped_for_the_whole_site_but_not_to_players(system):
    system.create("treasure", "Ada", "Bot")
    system.letters()
    letters = [letter for n in range(60) for letter in system.write(f"{n}@example.net", "help")]
    assert (len(letters), letters[-1].to) == (strangers.UNPROVED_AN_HOUR + 1, OPERATOR)
    assert len(system.write("ada@example.org", "resend")) == 1
    system.time += 3601
    assert len(system.write("late@example.net", "help")) == 1


def test_the_postmasters_mail_goes_to_the_operator_or_is_kept_if_that_would_loop(system):
    def write(address):
        raw = b"From: abuse@example.net\r\nSubject: A complaint\r\n\r\nnew warlords with a bot\r\n"
        system.store.inbox.receive(system.service.clock, "abuse@example.net", address, raw)
        return system.letters()

    assert MAILBOX.accepts("Postmaster") and not MAILBOX.accepts("postmaster@example.net")
    [letter] = write("postmaster@example.org")
    assert (letter.to, b"A complaint" in next(letter.message.iter_attachments()).get_content()) == (OPERATOR, True)
    system.service.config = replace(system.config, operator="postmaster@example.org")
    assert (write("postmaster"), "for the postmaster" in stuck(system.store)[0]) == ([], True)


@pytest.mark.both_databases
def test_a_game_that_has_had_its_share_gives_way_and_keeps_its_own_order(system, monkeypatch):
    monkeypatch.setattr(inbox_order, "FREE", 0)
    monkeypatch.setattr(inbox_order, "FORGIVEN_A_SECOND", 1e-9)
    busy, _ = system.create("treasure", "Ada", "Ben"), system.create("treasure", "Cy", "Di")
    letters = system.letters()
    for number in range(5):
        system.receive(to(("Ada", "Ben")[number % 2], letters).reply(f"say: number {number}"))
    system.receive(to("Cy", letters).reply("dig a1"))
    reader = Intake(system.service, MAILBOX)
    assert [reader.handle_next() and system.played() for _ in range(2)] == [[], ["dig a1"]]
    system.work()
    assert [message.text[-1] for message in system.service.directory.messages(busy)] == [*"01234"]


def test_a_flood_of_long_mails_is_refused_unread_and_a_short_one_still_plays(system):
    system.create("treasure", "Ada", "Ben")
    letter = to("Ada", system.letters())
    answers = [system.answer(letter, "check\n" + "dig a1\n" * 700)[0] for _ in range(intake.LONG_MAILS_AN_HOUR + 1)]
    assert ["is not read" in answer.words for answer in answers[-2:]] == [False, True]
    system.answer(letter, "dig a1")
    assert system.played() == ["dig a1"]
