"""A doubt plays nothing and offers a numbered list, which can be played, mended, dropped or replaced."""

import re
import secrets
from email.utils import formatdate
from random import Random

import pytest

from tests.support.system import DAY, to

DOUBTED = "move my Warlord toward g7\nask never\nwibble the Warlord\nend"
# A reply to that offer, and what it plays.
REPLIES = [
    ("yes", ["move my Warlord toward g7", "ask never", "end"]),
    ("Yes please, thanks!", ["move my Warlord toward g7", "ask never", "end"]),
    ("3: ask always", ["move my Warlord toward g7", "ask never", "ask always", "end"]),
    ("drop 3", ["move my Warlord toward g7", "ask never", "end"]),
    ("Drop 3, the rest is fine.", ["move my Warlord toward g7", "ask never", "end"]),
    ("1: ask default\n2: ask always\ndrop 3", ["ask default", "ask always", "end"]),
    ("drop 2 and 3", ["move my Warlord toward g7", "end"]),
    ("drop 3\n2: ask always", ["move my Warlord toward g7", "ask always", "end"]),
    ("ask always\nend", ["ask always", "end"]),
    ("Yes that's right", ["move my Warlord toward g7", "ask never", "end"]),
    ("OK", ["move my Warlord toward g7", "ask never", "end"]),
    ("Try: yes", ["move my Warlord toward g7", "ask never", "end"]),
    ("yes\nhold", ["move my Warlord toward g7", "ask never"]),
    ("drop 1-3", ["end"]),
    ("no", []),
    ("drop 3?", []),
    ("3: ask never", []),
    ("Oh, OK. Let me have another look.", []),
    ("Thanks\n-- \nYes, we can!", []),
    ("drop 2", []),
    ("drop 9", []),
    ("yes\nno", []),
    ("yes?", []),
    ("Yes, but not the first one", []),
    ("yes if Ben agrees", []),
    ("1. ask always", []),
]


@pytest.fixture
def turn(system):
    """Ada's first turn letter in Warlords."""
    system.create("warlords", "Ben", "Ada")
    system.play_on(2)
    assert system.asked == [1]
    return to("Ada", system.letters())


@pytest.fixture
def table(system):
    system.create("treasure", "Ada", "Ben", "Cy")
    return system.letters()


def test_a_doubt_plays_nothing_and_numbers_what_was_understood(system, turn):
    position = system.game.position
    [offer] = system.answer(turn, DOUBTED)
    assert offer.text.splitlines()[2].startswith('Number 3, "wibble the Warlord"')
    listed = ["move my Warlord toward g7", "ask never", '(left out) "wibble the Warlord"', "end"]
    assert re.findall(r"^\d: (.*)", offer.text, re.M) == listed
    assert (system.game.position, offer.examples, "==" in offer.text) == (position, ["yes"], False)


@pytest.mark.parametrize("channel", ["mail", "http"])
@pytest.mark.parametrize(("reply", "orders"), REPLIES)
def test_a_reply_plays_mends_drops_or_replaces_the_offer(system, turn, channel, reply, orders):
    position = system.game.position
    if channel == "mail":
        system.answer(system.answer(turn, DOUBTED)[0], reply)
    else:
        system.send(1, DOUBTED)
        system.send(1, reply)
    assert system.played(position) == orders


@pytest.mark.both_databases
def test_an_offer_outlasts_a_restart_and_a_mending_that_leaves_a_doubt(system, turn):
    position = system.game.position
    [offer] = system.answer(turn, DOUBTED)
    system.start()
    [offer] = system.answer(offer, "drop 2")
    receipt = to("Ada", system.answer(offer, "yes"))
    assert system.played(position) == ["move my Warlord toward g7", "end"]
    assert re.findall(r'Carried out: "(.*?)"', receipt.words) == ["move my Warlord toward g7", "end"]


@pytest.mark.parametrize("unclear", ["Yes, except 2", "Yes to 1 and 2", "Hmm, tricky", "Try: ask never"])
def test_an_unclear_answer_gets_the_offer_again(system, turn, unclear):
    position = system.game.position
    [again] = system.answer(system.answer(turn, DOUBTED)[0], unclear)
    assert system.game.position == position
    system.answer(again, "yes")
    assert system.played(position) == ["move my Warlord toward g7", "ask never", "end"]


@pytest.mark.parametrize("meanwhile", ["no", "yes", "ask always", "ask always\nwibble the Warlord"])
def test_a_yes_to_an_offer_that_is_closed_plays_nothing(system, turn, meanwhile):
    [offer] = system.answer(turn, DOUBTED)
    system.answer(offer, meanwhile)
    position = system.game.position
    [answer] = system.answer(offer, "yes")
    assert ("no longer open" in answer.words, system.game.position) == (True, position)


def test_a_yes_to_another_letter_or_from_another_channel_plays_nothing(system, turn):
    position = system.game.position
    [offer] = system.answer(turn, DOUBTED)
    system.answer(turn, "yes")
    system.send(1, "yes")
    assert system.game.position == position
    system.answer(offer, "yes")
    assert system.played(position)[-1] == "end"


@pytest.mark.parametrize("channel", ["mail", "http"])
@pytest.mark.parametrize("vote_is_first", [True, False])
def test_a_yes_to_an_offer_is_never_a_vote(system, table, channel, vote_is_first):
    def ada(letter, text):
        return to("Ada", system.answer(letter, text)) if channel == "mail" else system.send(0, text)

    letter = to("Ada", system.answer(table[1], "propose draw")) if vote_is_first else table[0]
    offer = ada(letter, "dig a1\ndig z99")
    if not vote_is_first:
        system.answer(table[1], "propose draw")
    ada(offer, "yes")
    assert 0 in system.game.admin.voting.awaited
    # With no letter to tell them apart, a yes could be for the newer question.
    assert (0 in system.asked) == (channel == "http" and not vote_is_first)


def test_a_yes_to_a_vote_leaves_the_offer_open(system, table):
    [offer] = system.answer(table[0], "dig a1\ndig z99")
    system.answer(to("Ada", system.answer(table[1], "propose draw")), "yes")
    assert (0 in system.game.admin.voting.awaited, 0 in system.asked) == (False, True)
    system.answer(offer, "yes")
    assert 0 not in system.asked


@pytest.mark.parametrize(
    "typed",
    [
        "attack Ben's Archer\nsummon Kil\nmove my Warlord to a1\nend",
        "cast Kill on Dragon\nmove my Warlord toward Ben\nwibble the Warlord",
        "attack Ben\nsummon Ghoul\nsummon Zombie Knigt\nsummon Dragon",
    ],
)
def test_an_offer_is_the_same_whatever_the_other_player_holds(system, typed, monkeypatch, tmp_path):
    answers, hands = [], []
    for deck in ("Crypt", "Titans"):
        # The same dice in both games.
        monkeypatch.setattr(secrets, "token_bytes", Random(1).randbytes)
        system.place = tmp_path / f"{deck}.sqlite"
        system.start()
        system.create("warlords", "Ben", "Ada")
        system.send(0, f"deck {deck}\nready")
        system.send(1, "deck Crypt\nready")
        while system.asked == [0] or not system.game.play.state.mind_of(0).hand:
            system.send(system.asked[0], "end")
        receipt = system.send(1, typed)
        answers.append((receipt.status, receipt.problems, receipt.offer, receipt.takes_yes))
        hands.append([sorted(card.name for card in system.game.play.state.mind_of(seat).hand) for seat in (0, 1)])
    assert (hands[0][0] != hands[1][0], hands[0][1] == hands[1][1]) == (True, True)
    assert (answers[0], bool(answers[0][2])) == (answers[1], True)


def test_an_offer_does_not_tell_where_the_chest_is_or_what_others_have_sealed(system, table):
    chest = system.game.play.state.chest
    other = "a1" if chest != "a1" else "a2"
    answers = [repr(system.send(0, f"dig {other}\ndig z99").offer).replace(other, chest)]
    system.send(1, f"dig {chest}")
    system.send(2, "pass")
    answers.append(repr(system.send(0, f"dig {chest}\ndig z99").offer))
    assert (answers[0], f"dig {chest}" in answers[0], system.game.status) == (answers[1], True, "playing")


@pytest.mark.parametrize(("typed", "misses"), [(DOUBTED, 0), ("hold", 0), ("Lovely weather!", 1), (None, 1)])
def test_silence_after_a_doubt_or_a_hold_plays_the_default_and_is_no_missed_turn(system, turn, typed, misses):
    position = system.game.position
    if typed:
        system.answer(turn, typed)
    system.wait(4.5 * 24)
    assert (system.played(position), system.game.admin.misses[1]) == (["end"], misses)
    system.start()
    assert system.game.admin.misses[1] == system.audit().game.admin.misses[1] == misses


def test_a_hold_excuses_its_own_turn_alone(system):
    system.create("treasure", "Ada", "Bot", timing={"misses": 1}, size=9)
    system.answer(system.letters()[0], "hold")
    system.wait(4.5 * 24)
    assert system.game.people == [0]
    system.wait(4.5 * 24)
    assert system.game.people == []


@pytest.mark.parametrize("count", [2, 7, 100])
@pytest.mark.parametrize(
    "order", ["move Warlord to a1", "summon Dragon", "attack the wibble", f"summon {'Very ' * 30}Big Dragon"]
)
def test_a_refusal_is_short_and_leads_with_the_cause_and_an_order_that_works(system, turn, order, count):
    [letter] = system.answer(turn, "\n".join([order] * count))
    lines = letter.text.splitlines()
    assert (len(lines) <= 30, lines[2].startswith(("Line 1, ", "Number 1, ")), "==" in letter.text) == (
        True,
        True,
        False,
    )
    assert system.send(1, letter.examples[0], dry_run=True).status == "checked"


def test_what_a_long_offer_leaves_out_is_attached(system, turn):
    [letter] = system.answer(turn, "\n".join([*["ask never", "ask always"] * 40, "wibble the Warlord"]))
    [file] = letter.message.iter_attachments()
    assert (len(letter.text.splitlines()) <= 30, b"80: ask always" in file.get_content()) == (True, True)


@pytest.mark.parametrize(
    "typed",
    [
        "move my Warlord toward g7\nSorry, I take that back.\nend",
        "move my Warlord toward g7\nActually, no.\nend",
        "wibble the Warlord\nend",
        "Next turn:\nmove my Warlord toward g7\nend",
    ],
)
def test_what_was_taken_back_or_put_off_is_not_played_and_a_bare_end_is_not_offered(system, turn, typed):
    position = system.game.position
    [letter] = system.answer(turn, typed)
    assert ("yes" in letter.examples, system.game.position) == (False, position)


def test_a_bare_retract_is_not_offered_in_place_of_new_orders(system, table):
    [receipt] = system.answer(table[0], "dig a1")
    [letter] = system.answer(receipt, "retract\ndig z99")
    assert ("yes" in letter.examples, system.asked) == (False, [1, 2])
    system.answer(letter, "2: dig a2")
    assert system.played(0) == ["dig a1", "dig a2"]


@pytest.mark.parametrize(
    "typed",
    [
        "Should I resign?",
        "resign",
        "resign confirm?",
        "If I lose this round\nresign confirm",
        "I nearly typed\nresign confirm\nbut no, not yet",
        "resign confirm\nNo wait, scratch that",
        "Try: resign confirm",
        "end?",
        "Don't\nend",
        "I am not done",
        "end\nhold",
        "vote yes?",
        "Next turn:\nvote yes",
        "vote yes\nActually, no.",
        "vote yes if Cy does",
        "Ben wants me to\nvote yes",
        "vote yes\nvote no",
        "dig a1\nyes",
        "Try: vote yes",
    ],
)
def test_what_cannot_be_taken_back_is_not_done_in_doubt(system, table, typed):
    letter = to("Ada", system.answer(table[1], "propose draw"))
    position = system.game.position
    assert [answer.to for answer in system.answer(letter, typed)] == ["ada@example.org"]
    assert system.game.position == position


def test_a_player_who_is_named_like_a_card_is_meant_by_that_name(system):
    system.create("warlords", "Archer", "Ada")
    system.play_on(2)
    position = system.game.position
    system.answer(to("Ada", system.letters()), "move my Warlord toward Archer\nend")
    assert system.played(position) == ["move my Warlord toward Red Warlord", "end"]


@pytest.mark.parametrize(("minutes", "is_overtaken"), [(-10, True), (0, False), (10, False)])
def test_a_mail_that_was_overtaken_is_asked_about(system, table, minutes, is_overtaken):
    [receipt] = system.answer(table[0], "dig a1")
    system.time += DAY
    system.answer(receipt, "retract\ndig a2", Date=formatdate(system.time - 3600, usegmt=True))
    date = formatdate(system.time - 3600 + 60 * minutes, usegmt=True)
    [letter] = system.answer(receipt, "retract\ndig a3", Date=date)
    assert ("overtook" in letter.words, system.played(0)[-1]) == (
        is_overtaken,
        "dig a2" if is_overtaken else "dig a3",
    )
    system.answer(letter, "yes")
    assert system.played(0) == ["dig a1", "dig a2", "dig a3"]


def test_a_cause_goes_by_its_number_in_the_list_and_not_by_its_line(system, turn):
    [offer] = system.answer(turn, "Hi Ben,\n\nask never; wibble the Warlord\nend")
    assert ('Number 2, "wibble the Warlord"' in offer.words, "Line " in offer.words) == (True, False)


@pytest.mark.parametrize(("typed", "warns"), [("build scouts in Home", True), ("build 2 scouts in Home?", False)])
def test_an_offer_says_if_it_would_replace_a_queue(system, typed, warns):
    system.create("lshtg", "Ada", "Bot")
    system.play_on(1)
    [letter] = system.answer(system.letters()[-1], "build 5 citizens in Home")
    [offer] = system.answer(letter, typed)
    assert (offer.examples[-1], "replaces all that the city is making" in offer.words) == ("yes", warns)


@pytest.mark.parametrize("reply", ["yes pls", "No, I meant this.\n3: ask always"])
def test_an_answer_may_have_a_few_words_round_it(system, turn, reply):
    position = system.game.position
    [offer] = system.answer(turn, "Warlord toward g7\nask never\nwibble the Warlord\nend")
    system.answer(offer, reply)
    assert system.played(position) == ["move Warlord toward g7", "ask never", *["ask always"] * ("3" in reply), "end"]


def test_a_mended_order_may_name_what_an_earlier_one_brings(system):
    system.create("lshtg", "Ada", "Bot")
    system.play_on(1)
    [*_, letter] = system.letters()
    position = system.game.position
    [offer] = system.answer(letter, "name Home as Bree\nwibble the Citizens at Home")
    system.answer(offer, "2: build 2 Citizen in Bree")
    assert system.played(position) == ["name Home as Bree", "build 2 Citizen in Bree"]


def test_an_answer_quotes_the_doubtful_words_once(system):
    system.create("warlords", "Ada", "Bot")
    [letter] = system.letters()
    letter = system.answer(letter, "end")[-1]
    [answer] = system.answer(letter, "Warlord toward g7\nThat should be 2 I think")
    assert answer.words.count("That should be 2 I think") == 1
    assert 'Line 2: "That should be 2 I think" may change' in answer.words
