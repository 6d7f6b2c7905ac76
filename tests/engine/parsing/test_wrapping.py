"""Orders that a mail program has broken across lines."""

import textwrap

import pytest

from pbem.engine.parsing.reader import read
from tests.engine.parsing.small_game import GRAMMAR, PLAY, orders
from tests.support.readings import outcome


@pytest.mark.parametrize(
    "typed",
    [
        "attack Ben Ng's Fire Lizard 2 at f7 with my Ice Beast from f6",
        "if my mind points >= 4 then cast Hurt on enemy Fire Lizard for 3 else summon Ice Beast at b13",
        "main: if the Wolves is dead, move Archer 2 from a9 towards the centre otherwise attack Scout with Archer",
        "summon Fire Lizard; move it to c9; attack Scout with Archer; cast Kill on Archer 2; discard Ghoul",
        "Summon Ghoul and Ice Beast, then move Archer to f7 and attack Scout with Archer. Discard Blob.",
        "block a9 a10 a11 b9 b10 b11 c9 c10 c11 d9 d10 d11 e9 e10 e11 f9 f10 f11 g9 g10 g11 h9 h10 h11 i9 i10",
        "deck " + ", ".join(f"{copies.count} {copies.card}" for copies in PLAY.setup.data.decks[0].cards),
    ],
)
def test_an_order_reads_the_same_at_every_width(typed):
    clean = orders(f"{typed}\nend")
    for width in range(60, 81):
        wrapped = textwrap.fill(typed, width)
        assert orders(f"Hello\n{wrapped}\nend\nAda") == clean, wrapped


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("attack Scout\nwith Archer", ["attack Scout with Archer"]),
        ("move Archer to\n  f7\nAda", ["move Archer to f7"]),
        ("cast Kill\nAda", ["cast Kill"]),
        *(
            (f"summon Mummy\n{rest}", ["summon Mummy", "if Blob is alive then attack Blob with Archer"])
            for rest in (
                "if Blob is alive then attack Blob with\nArcher",
                "➢ if Blob is alive then attack Blob with\nArcher",
                "if Blob is alive\nthen attack Blob with Archer",
                "if Blob is alive, attack Blob with\nArcher",
            )
        ),
        (
            "attack Ben Ng's Fire Lizard 2 at f7 with my Ice Beast from f6\nif Blob is alive",
            ["if Blob is alive then attack Green Fire Lizard 2 at f7 with my Ice Beast from f6"],
        ),
        ("cast Kill\nwith love,\nAda", ["cast Kill"]),
        ("attack Scout\nfrom my phone", ["attack Scout"]),
        ("attack Scout // the weak one\nsummon Archer", ["attack Scout", "summon Archer"]),
    ],
)
def test_only_what_belongs_to_an_order_is_joined_to_it(typed, meant):
    assert orders(typed) == meant


@pytest.mark.parametrize("typed", ["attack Blob\nwith Xyzzy", "if mp >= 4 then summon Imp\nelse run away"])
def test_a_fault_in_the_second_half_keeps_the_first_from_running(typed):
    assert outcome("duel", typed).startswith("?")


@pytest.mark.parametrize(
    "chat",
    [
        "I have been thinking about it all week, and I believe next turn I will\nattack Blob.",
        "What a long and dreadful war this has been, but never fear, it must soon\nend.",
        "// This is a long note to myself, which says that one fine day I ought to\nattack Blob",
    ],
)
def test_the_wrapped_end_of_a_sentence_is_never_run(chat):
    assert outcome("duel", chat)[:1] in ("", "?")


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["move Archer to the hills and far away, over there beyond the seven seas"] * 2000, "too_long"),
        (["a " * 101_000], "too_long"),
    ],
)
def test_text_that_would_take_minutes_to_read_is_refused(lines, code):
    assert [problem.code for problem in read(GRAMMAR, lines, chat=True).problems] == [code]


def test_two_whole_decks_are_not_gathered_into_one():
    decks = ["deck " + ", ".join(f"{n.count} {n.card}" for n in deck.cards) for deck in PLAY.setup.data.decks[:2]]
    assert orders("\n".join(decks)) == [order for deck in decks for order in orders(deck)]


def test_a_name_that_ends_in_will_does_not_go_on_in_the_next_line():
    assert outcome("duel opening", "deck Crypt with 2 Armor of Will\nblock d13").endswith("; block d13")
