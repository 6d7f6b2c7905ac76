"""A letter that is forwarded, quoted or copied gives no seat away."""

import re

import pytest

from pbem.cli import settings
from pbem.mail.reading.authentication import failed_dmarc
from pbem.service.people import access
from pbem.service.people.tokens import check_seat_token, seat_token
from pbem.storage.rows import Commit
from tests.support.system import to

FAILED = "mx.example.org; spf=fail smtp.mailfrom=eve@example.net; dmarc=fail (p=none) header.from=example.org"


@pytest.fixture
def first(system):
    system.create("treasure", "Ada", "Ben", "Cy")
    return to("Ada", system.letters())


def remember(system, email, alias):
    system.store.commit(Commit(aliases=[(email, alias)]))


@pytest.mark.parametrize("sender", ["ben@example.org", "Ben <BEN+games@example.org>", "ben@work.example"])
@pytest.mark.parametrize("is_remembered", [False, True])
def test_mail_from_another_player_never_acts_for_the_seat(system, first, sender, is_remembered):
    remember(system, "ben@example.org", "ben@work.example")
    if is_remembered:
        remember(system, "ada@example.org", re.search(r"[\w+]+@[\w.]+", sender.lower())[0])
    note, fresh = system.answer(first, "resign confirm", From=sender)
    assert ("another player's" in note.words, system.id in note.text) == (True, False)
    assert (fresh.to, "Nothing in their mail was acted on" in fresh.words) == ("ada@example.org", True)
    system.answer(fresh, "confirm")
    system.answer(first, "resign confirm")
    assert system.played() == []
    system.answer(fresh, "dig a1")
    assert system.played() == ["dig a1"]


def test_an_opponent_can_use_neither_a_personal_letter_nor_one_that_asks_for_a_yes(system, first):
    [asking] = system.answer(first, "resign confirm", From="eve@example.net")
    system.answer(asking, "confirm", From="ben@example.org")
    personal = system.answer(system.write("ada@example.org", "my games")[0], "confirm")[0]
    letters = system.answer(personal, f"resign confirm in game {system.id}", From="ben@example.org")
    assert "Another player, at ben@example.org" in to("Ada", letters).words
    assert (system.played(), system.service.directory.aliases("ada@example.org")) == ([], [])


@pytest.mark.parametrize("words", ["resign confirm", "erase my details"])
@pytest.mark.parametrize("headers", [{"From": "eve@example.net"}, {"Authentication_Results": FAILED}])
def test_a_forwarded_letter_that_asks_for_a_yes_is_not_enough(system, first, words, headers):
    asking = system.answer(first, words, From="eve@example.net" if "resign" in words else first.to)[0]
    [again] = system.answer(asking, "confirm", **headers)
    system.answer(asking, "confirm", **headers)
    system.answer(again, "confirm", From="mal@example.net")
    assert (again.to, system.played(), system.game.people) == ("ada@example.org", [], [0, 1, 2])


def test_a_copied_question_about_such_a_letter_spends_its_code(system, first):
    [asking] = system.answer(first, "resign confirm", From="eve@example.net")
    [again] = system.answer(asking, "Ben, is this you??", Cc="ben@example.org")
    assert ("also went to ben@" in again.words, system.service.directory.awaited(asking.text.split()[-1])) == (
        True,
        None,
    )
    assert "discarded" in system.answer(again, "deny")[0].words


@pytest.mark.parametrize("sender", ["ben@example.org", "eve@example.net"])
def test_a_sign_in_letter_that_another_answers_is_void_even_if_it_is_not_quoted(system, first, sender):
    letter = next(letter for letter in system.answer(first, "sign in") if "sign-in" in letter.subject)
    (mail := letter.reply("", From=sender)).set_content("Thanks!")
    system.receive(mail)
    assert "API token of that letter is ended" in to("Ada", system.letters()).words
    assert not access.check(system.service, re.search(r"player-\S+", letter.text)[0], "api")


def test_a_remembered_address_that_has_become_an_opponent_acts_through_no_other_game(system, first):
    remember(system, "ada@example.org", "di@example.org")
    system.create("treasure", "Ada", "Di")
    system.answer(first, f"resign confirm in game {system.id}", From="di@example.org")
    assert system.played() == []


def test_two_players_who_share_a_mailbox_by_suffixes_are_told_apart(system):
    system.create("treasure", "Us+a", "Us+b")
    system.answer(to("Us+a", system.letters()), "dig a1", From="us+b@example.org")
    assert system.played() == []


def test_a_strange_mail_is_shown_whole_and_only_that_mail_is_confirmed(system, first):
    [hidden] = system.answer(first, "hello\n" * 30 + "Thanks. " * 40 + "\nresign confirm", From="eve@example.net")
    assert ("eve@example.net" in hidden.subject, 'Line "resign confirm"' in hidden.words) == (True, True)
    [plain] = system.answer(first, "say: hi", From="eve@example.net")
    assert "eve@example.net may write for you from now on" in plain.words
    system.answer(plain, "confirm")
    assert (system.played(), len(system.service.directory.messages(system.id))) == ([], 1)


def test_an_address_in_another_alphabet_cannot_pass_for_ones_own(system, first):
    raw = first.reply("dig a1", From="XX@example.org").as_bytes().replace(b"XX@", "\u0430da@".encode())
    system.receive(raw)
    assert r"\u0430da@example.org" in to("Ada", system.letters()).words


def test_remembered_addresses_are_listed_and_removed(system, first):
    remember(system, "ada@example.org", "ada@work.example")
    [listing] = system.answer(first, "my addresses")
    assert "forget ada@work.example" in listing.examples
    assert "not an address that is remembered" in system.answer(first, "forget ada@home.example")[0].words
    system.answer(first, "Forget Ada@work.example <mailto:Ada@work.example>")
    assert "Was this you?" in system.answer(first, "dig a1", From="ada@work.example")[0].subject


@pytest.mark.parametrize("header", ["Cc", "To"])
def test_a_reply_that_went_to_someone_else_is_played_and_spends_its_token(system, first, header):
    token = seat_token(system.store.games.seat(system.id, 0))
    mail = first.reply("dig a1", **{header: f"Ben <ben@example.org>, {first.reply_to}"})
    mail.set_content("dig a1")
    system.store.inbox.receive(system.service.clock, "ada@example.org", first.reply_to, mail.as_bytes())
    fresh = to("Ada", system.letters())
    assert (system.played(), "also went to ben@example.org" in fresh.words) == (["dig a1"], True)
    system.store.inbox.receive(system.service.clock, "ada@example.org", first.reply_to, mail.as_bytes())
    assert system.letters() == []
    # Ben can write any From.
    assert "Nothing in your mail was done" in to("Ada", system.answer(first, "resign confirm")).words
    system.answer(fresh, "retract\ndig a2")
    assert system.played() == ["dig a1", "dig a2"]
    assert check_seat_token(system.store, token, system.time)


def test_an_offer_can_be_taken_from_the_letter_with_the_new_token(system, first):
    asking = to("Ada", system.answer(first, "dig a1?", Cc="ben@example.org"))
    assert "also went to" in asking.words
    system.answer(asking, "yes")
    assert system.played() == ["dig a1"]


def test_a_copy_to_oneself_spends_nothing(system, first):
    remember(system, "ada@example.org", "ada@work.example")
    copies = "ADA+sent@example.org, ada@work.example, pbem@example.org"
    assert "also went to" not in system.answer(first, "say: hi", Cc=copies, Delivered_To="pbem@localhost")[0].words
    system.answer(first, "dig a1")
    assert system.played() == ["dig a1"]


def test_a_copied_reply_to_a_sign_in_letter_voids_all_that_it_quotes(system, first):
    letter = next(letter for letter in system.answer(first, "sign in") if "sign-in" in letter.subject)
    token, link = (re.search(rf"{kind}-\S+", letter.text)[0] for kind in ("player", "signin"))
    assert access.check(system.service, token, "api") and access.check(system.service, link, "link")
    [fresh] = system.answer(letter, "my games", Cc="friend@example.net")
    assert not (access.check(system.service, token, "api") or access.check(system.service, link, "link"))
    assert "Your games" not in system.answer(letter, "my games")[0].words
    assert "Your games" in system.answer(fresh, "my games")[0].words


def test_mail_that_failed_dmarc_is_held_and_its_confirmation_trusts_no_later_one(system, first):
    [asking] = system.answer(first, "dig a1", Authentication_Results=FAILED)
    assert ("may be forged" in asking.words, system.played()) == (True, [])
    fresh = to("Ada", system.answer(asking, "confirm"))
    system.answer(fresh, "resign confirm", Authentication_Results=FAILED)
    assert system.played() == ["dig a1"]


def test_a_second_from_is_believed_no_more_than_a_failed_one(system, first):
    system.receive(first.reply("dig a1").as_bytes().replace(b"\nTo:", b"\nFrom: eve@example.net\nTo:", 1))
    assert ("may be forged" in to("Ada", system.letters()).words, system.played()) == (True, [])


@pytest.mark.parametrize(
    ("headers", "failed"),
    [
        ([FAILED], True),
        (["EXAMPLE.org 1; DMARC = Fail"], True),
        (['(ours) "mx.example.org"; dmarc=fail'], True),
        (["example.org; dmarc=pass", FAILED], True),
        (['example.org; spf=none smtp.mailfrom="a(b"@example.net; dmarc=fail'], True),
        (["example.org; spf=none (it's \"odd (very)); dmarc=fail"], True),
        (["example.org; dmarc=pass (was; dmarc=fail)", "example.org; arc=pass (i=1 dmarc=fail)"], False),
        (["notexample.org; dmarc=fail", "example.org.example.net; dmarc=fail", "dmarc=fail", "", ";"], False),
    ],
)
def test_only_a_trusted_servers_failure_counts(headers, failed):
    assert failed_dmarc(headers, ["example.org"]) == failed


def test_the_servers_that_are_trusted_follow_from_the_settings():
    def servers(**values):
        return settings.from_values((key, key, value) for key, value in values.items()).address.servers

    assert "mx.google.com" in servers(imap="imaps://a:b@imap.gmail.com")
    assert "example.net" in servers(imap="imaps://a:b@imap.example.net")
    assert "net" not in servers(imap="imaps://a:b@example.net")
    assert servers(mail_servers=["MX.example.net"], imap="imaps://a:b@imap.gmail.com") == ("mx.example.net",)
