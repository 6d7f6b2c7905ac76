"""A doubt plays nothing and offers a numbered list, which can be played, mended, dropped or replaced."""

import re
import secrets
from email.utils import formatdate
from random import Random

import pytest

from tests.service import DAY, to

DOUBTED = "move my Warlord toward g7\nask never\nwibble the Warlord\nend"
# A reply to that offer, and what it plays.
REPLIES = [
    ("yes", ["move my Warlord toward g7", "ask never", "end"]),
    ("Yes please, thanks!", ["move my Warlord toward g7", "ask never", "end"]),
    ("3: ask always", ["move my Warlord toward g7", "ask never", "ask always", "end"]),
    ("drop 3", ["move my Warlord toward g7", "ask never", "end"]),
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
def turn(service):
    """Ada's first turn letter in Warlords."""
    service.create("warlords", "Ben", "Ada")
    service.play_on(2)
    assert service.asked == [1]
    return to("Ada", service.letters())


@pytest.fixture
def table(service):
    service.create("treasure", "Ada", "Ben", "Cy")
    return service.letters()


def test_a_doubt_plays_nothing_and_numbers_what_was_understood(service, turn):
    position = service.game.position
    [offer] = service.answer(turn, DOUBTED)
    assert offer.text.splitlines()[2].startswith('Number 3, "wibble the Warlord"')
    listed = ["move my Warlord toward g7", "ask never", '(left out) "wibble the Warlord"', "end"]
    assert re.findall(r"^\d: (.*)", offer.text, re.M) == listed
    assert (service.game.position, offer.examples, "==" in offer.text) == (position, ["yes"], False)


@pytest.mark.parametrize("door", ["mail", "http"])
@pytest.mark.parametrize(("reply", "orders"), REPLIES)
def test_a_reply_plays_mends_drops_or_replaces_the_offer(service, turn, door, reply, orders):
    position = service.game.position
    if door == "mail":
        service.answer(service.answer(turn, DOUBTED)[0], reply)
    else:
        service.send(1, DOUBTED)
        service.send(1, reply)
    assert service.played(position) == orders


@pytest.mark.both_databases
def test_an_offer_outlasts_a_restart_and_a_mending_that_leaves_a_doubt(service, turn):
    position = service.game.position
    [offer] = service.answer(turn, DOUBTED)
    service.start()
    [offer] = service.answer(offer, "drop 2")
    receipt = to("Ada", service.answer(offer, "yes"))
    assert service.played(position) == ["move my Warlord toward g7", "end"]
    assert re.findall(r'Carried out: "(.*?)"', receipt.words) == ["move my Warlord toward g7", "end"]


@pytest.mark.parametrize("unclear", ["Yes, except 2", "Yes to 1 and 2", "Hmm, tricky", "Try: ask never"])
def test_an_unclear_answer_gets_the_offer_again(service, turn, unclear):
    position = service.game.position
    [again] = service.answer(service.answer(turn, DOUBTED)[0], unclear)
    assert service.game.position == position
    service.answer(again, "yes")
    assert service.played(position) == ["move my Warlord toward g7", "ask never", "end"]


@pytest.mark.parametrize("meanwhile", ["no", "yes", "ask always", "ask always\nwibble the Warlord"])
def test_a_yes_to_an_offer_that_is_closed_plays_nothing(service, turn, meanwhile):
    [offer] = service.answer(turn, DOUBTED)
    service.answer(offer, meanwhile)
    position = service.game.position
    [answer] = service.answer(offer, "yes")
    assert ("no longer open" in answer.words, service.game.position) == (True, position)


def test_a_yes_to_another_letter_or_from_another_door_plays_nothing(service, turn):
    position = service.game.position
    [offer] = service.answer(turn, DOUBTED)
    service.answer(turn, "yes")
    service.send(1, "yes")
    assert service.game.position == position
    service.answer(offer, "yes")
    assert service.played(position)[-1] == "end"


@pytest.mark.parametrize("door", ["mail", "http"])
@pytest.mark.parametrize("vote_is_first", [True, False])
def test_a_yes_to_an_offer_is_never_a_vote(service, table, door, vote_is_first):
    def ada(letter, text):
        return to("Ada", service.answer(letter, text)) if door == "mail" else service.send(0, text)

    letter = to("Ada", service.answer(table[1], "propose draw")) if vote_is_first else table[0]
    offer = ada(letter, "dig a1\ndig z99")
    if not vote_is_first:
        service.answer(table[1], "propose draw")
    ada(offer, "yes")
    assert 0 in service.game.table.voting.awaited
    # With no letter to tell them apart, a yes could be for the newer question.
    assert (0 in service.asked) == (door == "http" and not vote_is_first)


def test_a_yes_to_a_vote_leaves_the_offer_open(service, table):
    [offer] = service.answer(table[0], "dig a1\ndig z99")
    service.answer(to("Ada", service.answer(table[1], "propose draw")), "yes")
    assert (0 in service.game.table.voting.awaited, 0 in service.asked) == (False, True)
    service.answer(offer, "yes")
    assert 0 not in service.asked


@pytest.mark.parametrize(
    "typed",
    [
        "attack Ben's Archer\nsummon Kil\nmove my Warlord to a1\nend",
        "cast Kill on Dragon\nmove my Warlord toward Ben\nwibble the Warlord",
        "attack Ben\nsummon Ghoul\nsummon Zombie Knigt\nsummon Dragon",
    ],
)
def test_an_offer_is_the_same_whatever_the_other_player_holds(service, typed, monkeypatch, tmp_path):
    answers, hands = [], []
    for deck in ("Crypt", "Titans"):
        # The same dice in both games.
        monkeypatch.setattr(secrets, "token_bytes", Random(1).randbytes)
        service.place = tmp_path / f"{deck}.sqlite"
        service.start()
        service.create("warlords", "Ben", "Ada")
        service.send(0, f"deck {deck}\nready")
        service.send(1, "deck Crypt\nready")
        while service.asked == [0] or not service.game.play.state.mind_of(0).hand:
            service.send(service.asked[0], "end")
        receipt = service.send(1, typed)
        answers.append((receipt.status, receipt.problems, receipt.offer, receipt.takes_yes))
        hands.append([sorted(card.name for card in service.game.play.state.mind_of(seat).hand) for seat in (0, 1)])
    assert (hands[0][0] != hands[1][0], hands[0][1] == hands[1][1]) == (True, True)
    assert (answers[0], bool(answers[0][2])) == (answers[1], True)


def test_an_offer_does_not_tell_where_the_chest_is_or_what_others_have_sealed(service, table):
    chest = service.game.play.state.chest
    other = "a1" if chest != "a1" else "a2"
    answers = [repr(service.send(0, f"dig {other}\ndig z99").offer).replace(other, chest)]
    service.send(1, f"dig {chest}")
    service.send(2, "pass")
    answers.append(repr(service.send(0, f"dig {chest}\ndig z99").offer))
    assert (answers[0], f"dig {chest}" in answers[0], service.game.status) == (answers[1], True, "playing")


@pytest.mark.parametrize(("typed", "misses"), [(DOUBTED, 0), ("hold", 0), ("Lovely weather!", 1), (None, 1)])
def test_silence_after_a_doubt_or_a_hold_plays_the_default_and_is_no_missed_turn(service, turn, typed, misses):
    position = service.game.position
    if typed:
        service.answer(turn, typed)
    service.wait(4.5 * 24)
    assert (service.played(position), service.game.table.misses[1]) == (["end"], misses)
    service.start()
    assert service.game.table.misses[1] == service.audit().game.table.misses[1] == misses


def test_a_hold_excuses_its_own_turn_alone(service):
    service.create("treasure", "Ada", "Bot", timing={"misses": 1}, size=9)
    service.answer(service.letters()[0], "hold")
    service.wait(4.5 * 24)
    assert service.game.people == [0]
    service.wait(4.5 * 24)
    assert service.game.people == []


@pytest.mark.parametrize("count", [2, 7, 100])
@pytest.mark.parametrize(
    "order", ["move Warlord to a1", "summon Dragon", "attack the wibble", f"summon {'Very ' * 30}Big Dragon"]
)
def test_a_refusal_is_short_and_leads_with_the_cause_and_an_order_that_works(service, turn, order, count):
    [letter] = service.answer(turn, "\n".join([order] * count))
    lines = letter.text.splitlines()
    assert (len(lines) <= 30, lines[2].startswith(("Line 1, ", "Number 1, ")), "==" in letter.text) == (
        True,
        True,
        False,
    )
    assert service.send(1, letter.examples[0], dry_run=True).status == "checked"


def test_what_a_long_offer_leaves_out_is_attached(service, turn):
    [letter] = service.answer(turn, "\n".join([*["ask never", "ask always"] * 40, "wibble the Warlord"]))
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
def test_what_was_taken_back_or_put_off_is_not_played_and_a_bare_end_is_not_offered(service, turn, typed):
    position = service.game.position
    [letter] = service.answer(turn, typed)
    assert ("yes" in letter.examples, service.game.position) == (False, position)


def test_a_bare_retract_is_not_offered_in_place_of_new_orders(service, table):
    [receipt] = service.answer(table[0], "dig a1")
    [letter] = service.answer(receipt, "retract\ndig z99")
    assert ("yes" in letter.examples, service.asked) == (False, [1, 2])
    service.answer(letter, "2: dig a2")
    assert service.played(0) == ["dig a1", "dig a2"]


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
def test_what_cannot_be_taken_back_is_not_done_in_doubt(service, table, typed):
    letter = to("Ada", service.answer(table[1], "propose draw"))
    position = service.game.position
    assert [answer.to for answer in service.answer(letter, typed)] == ["ada@example.org"]
    assert service.game.position == position


def test_a_player_who_is_named_like_a_card_is_meant_by_that_name(service):
    service.create("warlords", "Archer", "Ada")
    service.play_on(2)
    position = service.game.position
    service.answer(to("Ada", service.letters()), "move my Warlord toward Archer\nend")
    assert service.played(position) == ["move my Warlord toward Red Warlord", "end"]


@pytest.mark.parametrize(("minutes", "is_overtaken"), [(-10, True), (0, False), (10, False)])
def test_a_mail_that_was_overtaken_is_asked_about(service, table, minutes, is_overtaken):
    [receipt] = service.answer(table[0], "dig a1")
    service.time += DAY
    service.answer(receipt, "retract\ndig a2", Date=formatdate(service.time - 3600, usegmt=True))
    date = formatdate(service.time - 3600 + 60 * minutes, usegmt=True)
    [letter] = service.answer(receipt, "retract\ndig a3", Date=date)
    assert ("overtook" in letter.words, service.played(0)[-1]) == (
        is_overtaken,
        "dig a2" if is_overtaken else "dig a3",
    )
    service.answer(letter, "yes")
    assert service.played(0) == ["dig a1", "dig a2", "dig a3"]


def test_a_cause_goes_by_its_number_in_the_list_and_not_by_its_line(service, turn):
    [offer] = service.answer(turn, "Hi Ben,\n\nask never; wibble the Warlord\nend")
    assert ('Number 2, "wibble the Warlord"' in offer.words, "Line " in offer.words) == (True, False)


@pytest.mark.parametrize(("typed", "warns"), [("build scouts in Home", True), ("build 2 scouts in Home?", False)])
def test_an_offer_says_if_it_would_replace_a_queue(service, typed, warns):
    service.create("lshtg", "Ada", "Bot")
    service.play_on(1)
    [letter] = service.answer(service.letters()[-1], "build 5 citizens in Home")
    [offer] = service.answer(letter, typed)
    assert (offer.examples[-1], "replaces all that the city is making" in offer.words) == ("yes", warns)
