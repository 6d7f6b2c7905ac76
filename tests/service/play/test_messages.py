"""A message reaches those its writer meant, and holds only what was meant for them."""

import re

import pytest

from tests.support.system import to

LONG = "I have been thinking about this for days and I really do not know"


@pytest.fixture
def ada(system):
    system.create("treasure", "Ada", "Ben", "Cy")
    return to("Ada", system.letters())


def heard(letters):
    """What Ben and Cy read, in that order."""
    return [
        " | ".join(
            re.findall(r'From Ada to \w+: "(.*?)"', " ".join(each.words for each in letters if each.to == address))
        )
        for address in ("ben@example.org", "cy@example.org")
    ]


@pytest.mark.parametrize(
    ("typed", "ben", "cy"),
    [
        ("say to Ben: Shall we both go for Cy?", "Shall we both go for Cy?", ""),
        ("tell Cy only: truce?", "", "truce?"),
        ("tell Ben, Cy is weak", "Cy is weak", ""),
        ("say to Ben and Cy: truce?", "truce?", "truce?"),
        ("say to all: Ben, you first", "Ben, you first", "Ben, you first"),
        ("tell Ben: one\ntell Cy: two", "one", "two"),
        ("say: Good luck, Ben!\n-- \nAda Quill, 3 Mill Lane\nTel. 555 0199", "Good luck, Ben!", "Good luck, Ben!"),
        ("say: Hello\nCheers,\nAda\nTel. 555 0199", "Hello", "Hello"),
        ("say: Hello\nAda Quill\nTel. 555 0199", "Hello", "Hello"),
        ("say: Hello\nSent from my phone", "Hello", "Hello"),
        ("say: Hello\n-- \nAda Quill, 12 Sample Street\nTel. 555 0199", "Hello", "Hello"),
        ("say: Good luck! Ada", "Good luck! Ada", "Good luck! Ada"),
        ("say: Ring me on 555 0199", "Ring me on 555 0199", "Ring me on 555 0199"),
        ("say: Hello // a bluff", "Hello", "Hello"),
        ("say: Hello\n// a bluff", "Hello", "Hello"),
        ("say: Hello\ndig a1", "Hello", "Hello"),
        ("say:\nGood luck\n\nAda", "Good luck", "Good luck"),
        (f"tell Cy: {LONG}\nwhere to look.", "", f"{LONG} where to look."),
    ],
)
def test_a_plain_message_goes_at_once(system, ada, typed, ben, cy):
    assert heard(system.answer(ada, typed)) == [ben, cy]


@pytest.mark.parametrize(
    ("typed", "ben", "cy"),
    [
        ("say: Ben, shall we go for Cy?", "Ben, shall we go for Cy?", ""),
        ("say: truce? (Ben only)", "truce? (Ben only)", ""),
        ("say to Benn: truce?", "truce?", ""),
        ("say to everyone but Cy: truce?", "truce?", ""),
        ("say: Hello\nTel. 555 0199", "Hello", "Hello"),
        ("say: Hello\nAda Quill, 3 Mill Lane", "Hello", "Hello"),
        ("say: Hello,\nAda Quill, Mill Lane Bakery", "Hello,", "Hello,"),
        (f"tell Ben: {LONG}\nada quill, 3 mill lane", LONG, ""),
        ("say: Hello -- Ada Quill, Tel. 555 0199", "Hello", "Hello"),
        ("say: Hello! Cheers, Ada, ada@work.example", "Hello!", "Hello!"),
        ("tell Ben: Truce? Ada Quill, Mill Lane Bakery", "Truce?", ""),
        ("say: Hello. Sent from my phone", "Hello.", "Hello."),
        ("say: Hello\ndig z99", "Hello", "Hello"),
        ("say: Hello\ndog a1", "Hello", "Hello"),
        ("Nice one. Say you give up", "you give up", "you give up"),
        ("say: Hello; dig z99", "Hello", "Hello"),
        ("say: Hello. Dig a1", "Hello.", "Hello."),
        ("Say I dig a1, it is still hopeless", *["I dig a1, it is still hopeless"] * 2),
        ("Tell Ben nothing about the chest.", "nothing about the chest.", ""),
        ("tell Ben: guess which\n1) dig a1", "guess which", ""),
        ("say: Hello, then dig a1", "Hello", "Hello"),
        ("tell Ben A deal?\nI stay north.\nYou stay south.", "A deal? I stay north. You stay south.", ""),
    ],
)
def test_a_message_in_doubt_waits_for_its_writers_yes(system, ada, typed, ben, cy):
    [offer] = system.answer(ada, typed)
    assert (offer.to, offer.examples[-1]) == ("ada@example.org", "yes")
    assert heard(system.answer(offer, "yes")) == [ben, cy]
    assert heard(system.answer(offer, "yes")) == ["", ""]


@pytest.mark.parametrize(
    "typed",
    [
        "say to Zed: hi",
        "say to all but Zed: hi",
        "Next turn:\nsay: hi",
        "dig a1\n-- \nsay: less is more",
        "say: hi\n\nNo wait, don't send that.",
    ],
)
def test_a_message_to_nobody_or_for_later_is_not_sent(system, ada, typed):
    assert [letter.to for letter in system.answer(ada, typed)] == ["ada@example.org"]


@pytest.mark.parametrize(
    ("reply", "expected"), [("no", ["", ""]), ("1: tell Cy: hi", ["", "hi"]), ("say to all: hi", ["hi", "hi"])]
)
def test_a_message_that_was_dropped_or_replaced_is_never_sent(system, ada, reply, expected):
    [offer] = system.answer(ada, "say: Ben, shall we go for Cy?")
    assert heard([*system.answer(offer, reply), *system.answer(offer, "yes")]) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("say to Ben: hi // a bluff", ["hi", ""]), ("say: hi\nTel. 555 0199", ["", ""]), ("say: Ben, hi", ["", ""])],
)
def test_the_same_care_is_taken_over_http(system, ada, typed, expected):
    system.send(0, typed)
    assert heard(system.letters()) == expected
