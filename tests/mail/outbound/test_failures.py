"""Whose fault a failed letter is, and that no player pays for another's."""

import asyncio
import threading
from dataclasses import replace

import pytest

from pbem.mail.outbound import outbox
from pbem.mail.outbound.failures import failure_of
from pbem.mail.outbound.outbox import Outbox
from pbem.mail.outbound.relay import Relay
from pbem.service.pictures.png import rasterised
from pbem.storage.rows import ORDINARY, TURN, Commit, Letter
from tests.support.system import DAY, HOUR, MAILBOX, OPERATOR, to

ANSWERS = {
    "address": [
        "550 5.1.1 <ada@example.org>: Recipient address rejected: User unknown in relay recipient table",
        "550 5.2.1 The email account that you tried to reach is inactive",
        "550 5.4.1 Recipient address rejected: Access denied",
        "550 No such user here",
        "550 5.5.0 Requested action not taken: mailbox unavailable (S2017062302)",
        "550 5.1.1 The email account that you tried to reach does not exist. Please try double-checking the address",
        "554 delivery error: dd This user doesn't have a example.org account",
        "550 5.1.1 <quota@example.org> unknown, see https://example.org/spf",
    ],
    "mailbox": [
        "552 5.2.2 Mailbox full",
        "550 User is over quota",
        "452 4.2.2 The recipient's inbox is out of storage space",
        "450 4.2.0 Greylisted",
        "450 4.1.1 User unknown for now",
        "550 5.2.1 The user you are trying to contact is receiving mail at a rate that prevents more",
        "550 Computer says no",
        "Host or domain name not found. Name service error for name=example.org type=MX: Host not found, try again",
        "Sorry, I couldn't find any host by that name. (#4.1.2)",
        "host mx said: 450 4.1.1 Recipient address rejected: unverified address: User unknown",
        "550 5.2.1 Mailbox temporarily disabled",
    ],
    "host": [
        "550 5.7.25 The IP address sending this message does not have a PTR record",
        "550 5.7.23 SPF validation failed",
        "550 Invalid HELO name: host does not exist",
        "550 Your account has been disabled. Please contact support.",
        "554 Message rejected: Email address is not verified.",
        "554 5.2.252 SendAsDenied; not allowed to send as that address",
        "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException",
        "550 Message rejected because of DMARC policy",
        "554 5.7.1 <ada@example.org>: Relay access denied",
        "553 5.1.8 <pbem@example.org>: Sender address rejected: Domain not found",
        "554 Service unavailable; client host blocked using zen.spamhaus.org",
        "530 5.7.0 Must issue a STARTTLS command first",
    ],
    "relay": ["550 5.4.5 Daily user sending limit exceeded", "You have reached a limit for sending mail."],
    "size": ["552 5.3.4 Message size exceeds fixed limit", "552 Message too large"],
    "content": ["554 5.7.1 Rejected as spam", "550 5.6.0 Bad MIME", "550 Invalid address in the Reply-To header"],
}


@pytest.mark.parametrize(("fault", "answer"), [(fault, each) for fault, all in ANSWERS.items() for each in all])
def test_an_answer_is_sorted_by_whose_fault_it_is(fault, answer):
    failure = failure_of(answer)
    assert (failure.fault, bool(failure.remedy)) == (fault, fault in ("host", "relay", "content"))


def returned(system, letter, answer, *, is_prose=False, id=None):
    head = f"To: {letter.to}\nReply-To: {letter.reply_to}\nMessage-ID: {id or letter.message['Message-ID']}\n"
    report = (
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n--b\n\nSorry.\n--b\n'
        f"Content-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\nAction: failed\n"
        f"Diagnostic-Code: smtp; {answer}\n\n--b\nContent-Type: text/rfc822-headers\n\n{head}\n--b--\n"
    )
    prose = f"In-Reply-To: {letter.message['Message-ID']}\n\n{answer} Your message was not sent.\n"
    raw = f"From: MAILER-DAEMON@example.org\nSubject: Failure\n{prose if is_prose else report}"
    system.receive(raw.encode(), sender="<>")
    return system.letters()


@pytest.fixture
def first(system):
    system.create("treasure", "Ada", "Ben")
    system.send(1, "pass")
    return to("Ada", system.letters())


def mail_of(system):
    return system.service.directory.person("ada@example.org").mail


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("answer", "how", "remedy"),
    [
        (ANSWERS["host"][0], {}, "PTR record that names it"),
        (ANSWERS["host"][1], {"id": "<0100abc@relay.example.net>"}, "Publish SPF"),
        (ANSWERS["relay"][1], {"is_prose": True}, "PBEM_LETTERS_A_DAY"),
    ],
)
def test_the_hosts_fault_goes_to_the_operator_and_the_letter_again_with_the_clock_held(
    system, first, answer, how, remedy
):
    letter = first
    for round in range(1 if "id" in how else 20):
        alerts = returned(system, letter, answer, **how)
        assert round or remedy in alerts[0].words
        # The same report again changes nothing.
        assert "id" in how or returned(system, letter, answer, **how) == []
        again = [each for each in system.wait(12) if each.message["Message-ID"] == first.message["Message-ID"]]
        [letter] = again
    assert (mail_of(system), system.game.admin.misses.get(0, 0), system.asked) == ("on", 0, [0])


def test_a_full_mailbox_is_tried_over_days_and_then_holds_the_game_no_longer(system, first):
    waiting, tries, told = [first], 0, []
    began = system.time
    for _ in range(240):
        for letter in waiting:
            tries += letter.message["Message-ID"] == first.message["Message-ID"]
            told += (
                [letter]
                if letter.to == OPERATOR
                else returned(system, letter, "552 5.2.2 Full") * (letter.to[0] == "a")
            )
        if system.game.admin.misses.get(0):
            break
        waiting = system.wait(6)
    assert (8 < (system.time - began) / DAY < 20, tries > 5, mail_of(system)) == (True, True, "on")
    assert "Letters to Ada in game" in told[0].words and any("deadlines now run" in each.words for each in told)


def test_the_answer_to_a_player_does_not_wait_behind_a_letter_that_came_back(system, first):
    returned(system, first, "552 5.2.2 Full")
    again, answer = (letter for letter in system.answer(first, "status") if letter.to == first.to)
    assert (again.text, answer.message["Auto-Submitted"]) == (first.text, "auto-replied")


def test_a_letter_that_comes_back_too_big_goes_at_once_without_its_picture(system, first):
    raw = "From: MAILER-DAEMON@example.org\nSubject: Failure\n\n552 5.3.4 Too big\n\nMessage-ID: "
    system.receive(f"{raw}{first.message['Message-ID']}\n".encode(), sender="<>")
    system.work()
    [letter] = system.store.outbox.sendable(system.time)
    assert (letter.is_plain, letter.recipient, mail_of(system)) == (True, "ada@example.org", "on")


def test_a_refusal_of_our_own_address_or_a_bounces_boilerplate_stops_nobodys_mail(system, first):
    assert (
        "PBEM_ADDRESS must exist"
        in returned(system, first, f"550 5.1.0 Address {MAILBOX.address} does not exist")[0].words
    )
    system.wait(2)
    returned(system, first, "Check for an invalid address. Reason: connection refused.", is_prose=True)
    assert (mail_of(system), len(system.store.outbox.troubled_letters())) == ("on", 1)


@pytest.mark.parametrize("words", ["replace Ben with bot", "propose draw", ""])
def test_no_request_vote_or_invitation_runs_out_while_its_letter_has_not_left(system, words):
    system.answer(system.write("ada@example.org", "new treasure with ben@example.org\noption turn 4 days")[0], "yes")
    system.id = system.store.games.newest()[0].id
    system.store.commit(Commit(letters=[replace(plain("ben@example.org", "first"), written=system.time)]))
    for seat, text in ((1, "accept"), (0, words)) if words else ():
        system.send(seat, text)

    def state():
        return system.game.status, system.game.admin.bots, bool(system.game.admin.voting.open)

    before = state()
    for _ in range(20):
        system.time += 12 * HOUR
        system.work()
    system.wait(48)
    assert state() == before
    system.wait(6 * 24)
    assert state() != before


def test_an_absence_notice_from_the_null_sender_is_no_bounce(system, first):
    notice = first.reply("I am away, and ada@example.org is not read. If you wrote in error, or it failed, do nothing.")
    system.receive(notice, sender="<>")
    assert (system.letters(), system.store.outbox.troubled_letters(), mail_of(system)) == ([], [], "on")


@pytest.mark.parametrize("how", ["dead", "unsubscribed"])
def test_one_who_gets_no_letters_is_tried_again_before_a_turn_and_before_the_seat(system, first, how):
    if how == "dead":
        told = returned(system, first, "550 5.1.1 No such user")
    else:
        told = system.write("ada@example.org", "", first.message["List-Unsubscribe"].rpartition("=")[2].strip(">"))
    assert "Ada cannot be reached" in to("Operator", told).subject
    seen = []
    while 0 not in system.game.admin.bots:
        if 1 in system.asked:
            system.send(1, "pass")
        own = [letter.words for letter in system.wait(24) if letter.to.startswith("ada")]
        seen += [(system.game.admin.misses.get(0, 0), words.partition("before you lose ")[2][:9]) for words in own]
    assert seen == [(0, "this turn"), (2, "your seat")]


def test_a_sign_in_letter_goes_to_one_who_has_unsubscribed(system, first):
    system.write("ada@example.org", "", first.message["List-Unsubscribe"].rpartition("=")[2].strip(">"))
    [asking] = system.write("ada@example.org", "sign in")
    assert any("player-" in letter.text for letter in system.answer(asking, "confirm"))


class Post:
    def __init__(self, system, relay, **more):
        self.system, self.relay = system, relay
        self.outbox = Outbox(system.service, MAILBOX, Relay.at(relay.url), **more)

    async def run(self, hours=0, *, waits=True):
        """Returns what the relay has taken."""
        until = self.system.time + hours * HOUR
        while True:
            self.system.work()
            tried = await self.outbox.send_due()
            if waits:
                await self.outbox.finish()
            if not tried:
                if self.system.time >= until:
                    return self.relay.taken()
                self.system.time += HOUR


def plain(to, words, priority=ORDINARY):
    raw = f"To: {to}\r\nSubject: {words}\r\nContent-Type: multipart/alternative; boundary=b\r\n\r\n--b\r\n\r\n.\r\n"
    return Letter(to, f"{raw}--b\r\nContent-Type: text/html\r\n\r\n.\r\n--b--\r\n".encode(), priority=priority)


async def test_many_letters_share_one_connection(system, relay):
    system.store.commit(Commit(letters=[plain(f"{n}@example.org", n) for n in range(40)]))
    assert (len(await Post(system, relay).run()), len(relay.connections)) == (40, 1)


async def test_a_connection_that_was_dropped_while_idle_costs_no_attempt(system, relay):
    post = Post(system, relay, linger=60)
    for words in ("one", "two"):
        system.store.commit(Commit(letters=[plain("ben@example.org", words)]))
        assert [letter.subject for letter in await post.run()] == [words]
        relay.stop()
        relay.start()
    await post.outbox.close(60)


async def test_a_closed_relay_is_left_alone_as_a_whole(system, relay):
    system.store.commit(Commit(letters=[plain(f"{n}@example.org", n) for n in range(30)]))
    post = Post(system, relay)
    relay.stop()
    for _ in range(60):
        await post.run()
        system.time += 1
    assert sum(letter.attempts for letter in system.store.outbox.troubled_letters()) == 6
    relay.start()
    assert len(await post.run(1)) == 30


async def test_the_relays_own_quota_stops_nobodys_mail(system, relay):
    system.create("treasure", "Ada", "Bot")
    relay.rcpt_answer, post = ANSWERS["relay"][0], Post(system, relay)
    assert "PBEM_LETTERS_A_DAY" in (await post.run(6 * 24))[0].words
    relay.rcpt_answer = None
    assert "ada@example.org" in [letter.to for letter in await post.run(1)]
    assert (mail_of(system), system.game.admin.misses.get(0, 0)) == ("on", 0)


@pytest.mark.both_databases
async def test_a_daily_quota_is_kept_with_turns_first(system, relay):
    letters = [plain(f"{n}@example.org", "news") for n in range(10)] + [
        plain(f"{n}@example.net", "turn", TURN) for n in range(3)
    ]
    system.store.commit(Commit(letters=letters))
    post = Post(system, relay, letters_a_day=10)
    assert [letter.subject[:4] for letter in await post.run(12)] == ["turn"] * 3 + ["news"] * 5 + ["[pbe"]
    system.store.commit(Commit(letters=[plain(f"{n}@example.com", "turn", TURN) for n in range(3)]))
    assert len(await post.run(6)) == 1
    assert len([letter for letter in await post.run(8) if letter.to != OPERATOR]) == 7


async def test_a_recipient_that_hangs_holds_up_nobody(system, relay, monkeypatch):
    async def hang():
        await asyncio.to_thread(released.wait, 60)
        relay.rcpt_answer = None
        return "450 Later"

    monkeypatch.setattr(outbox, "PATIENCE", 0.05)
    released, relay.rcpt_answer, post, taken = threading.Event(), hang, Post(system, relay), []
    system.store.commit(Commit(letters=[plain(f"{name}@example.org", name) for name in ("ada", "ben", "cy")]))
    while len(taken) < 2:
        taken += await post.run(waits=False)
    assert {letter.subject for letter in taken} == {"ben", "cy"}
    released.set()
    assert [letter.subject for letter in await post.run(1)] == ["ada"]


async def test_a_letter_refused_for_its_content_holds_up_no_later_one_and_is_given_up(system, relay):
    relay.data_answer = lambda letter: "554 5.7.1 Not this" * (letter.subject == "bad")
    system.store.commit(Commit(letters=[plain("ada@example.org", words) for words in ("bad", "good")]))
    post = Post(system, relay)
    assert sorted(letter.subject for letter in await post.run()) == [
        "[pbem] A letter was refused for its content",
        "good",
    ]
    await post.run(6 * 24)
    assert [letter.next_try for letter in system.store.outbox.troubled_letters()] == [None]


async def test_a_refused_letter_that_gets_through_ends_the_pause(system, relay):
    system.create("treasure", "Ada", "Bot")
    relay.rcpt_answer, post = "550 5.1.1 No such user", Post(system, relay)
    await post.run()
    relay.rcpt_answer, before = None, mail_of(system)
    system.store.retry_mail()
    await post.run()
    assert (before, mail_of(system)) == ("bounced", "on")


async def test_a_deferral_is_not_tried_for_ever(system, relay):
    system.create("treasure", "Ada", "Bot")
    relay.rcpt_answer, post = "450 4.2.0 Try later", Post(system, relay)
    await post.run(4 * 24 + 12)
    assert (system.store.outbox.troubled_letters()[0].next_try is None, system.game.admin.misses.get(0, 0)) == (
        False,
        0,
    )
    await post.run(24)
    assert (system.store.outbox.troubled_letters()[0].next_try, mail_of(system)) == (None, "on")


async def test_a_letter_that_is_too_big_goes_without_its_picture(system, relay):
    system.create("warlords", "Ada", "Bot")
    relay.data_answer = lambda letter: "552 5.3.4 Too big" * ("<img" in letter.html)
    [letter] = await Post(system, relay, rasteriser=rasterised).run()
    assert ("<pre" in letter.html, len(relay.connections)) == (True, 2)


@pytest.mark.parametrize("address", ["jürgen@bücher.example", "अजय@डाटा.example", "ann@BÜCHER.example"])
async def test_an_international_address_plays(system, relay, address):
    post = Post(system, relay, rasteriser=rasterised)
    system.receive(f"From: {address}\nTo: {MAILBOX.address}\n\nnew warlords with a bot\n".encode(), address)
    for words in ("confirm", "ready"):
        letter = (await post.run())[-1]
        assert address.partition("@")[0].encode() + b"@xn--" in letter.raw
        system.store.inbox.receive(
            system.service.clock, address, letter.reply_to, f"From: {address}\n\n{words}\n".encode()
        )
    await post.run()
    system.id = system.store.games.newest()[0].id
    assert system.played() == ["end"]


def test_one_click_is_offered_only_over_https(system):
    for url, is_offered in ("https://games.example.org", True), ("http://games.example.org", False):
        system.service.config = replace(system.config, public_url=url)
        system.create("treasure", "Ada", "Bot")
        assert ("List-Unsubscribe-Post" in system.letters()[0].message) == is_offered
