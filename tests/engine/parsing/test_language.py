import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.parsing.reader import MAX_ORDERS, read
from pbem.history.formats import format_of, plain
from tests.engine.parsing.small_game import GRAMMAR, orders
from tests.support.readings import outcome, reading


@pytest.mark.parametrize(
    "typed",
    [
        "summon Archer\nmove Archer to f7\nend",
        "SUMMON ARCHER; MOVE ARCHER TO F7; END",
        "Summon archer.\nMove archer to f7.\nEnd turn.",
        "\ufeffsummon\u00a0Archer  \r\n\tmove Archer to f7 // go\r\n# a note\r\ndone",
        "1. summon Archer\n2) move Archer to f7\n3. end",
        "• summon an Archer\n- move the Archer f7\n* end!",
        "“play Archer”\n*move Archer to f 7*\n“end”",
        "a) summon Archer 👍🏽\nb) move Archer → f7 :)\n(c) End 🙂",
        "o\tsummon *Archer*\n\uf0b7\t**move** Archer to f7\n[x] ‘end’",
        "summon Archer, then move Archer to f7 and end",
        "Hi Ben!\n\nsummon Archer\nmove Archer to f7\nend\n\nCheers,\nEd\nSent from my iPhone",
        "summon Archer\nIf you are not the intended recipient, then please delete this.\nmove Archer to f7\nend",
    ],
)
def test_orders_read_the_same_however_they_are_typed(typed):
    assert orders(typed) == ["summon Archer", "move Archer to f7", "end"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("attack Ben Ng’s Archer 2 with my warlord", "attack Green Archer 2 with my Warlord"),
        ("shoot ben ng", "attack Green Warlord"),
        ("move archer2 from a9 towards the centre", "move Archer 2 at a9 toward g7"),
        ("cast hurt for 3 on enemy fire lizard", "cast Hurt on enemy Fire Lizard for 3"),
        ("summon ancient b13", "summon The Ancient at b13"),
        (
            "In the main phase: if mp>=4 then cast Kill on f7 otherwise end",
            "main: if mp >= 4 then cast Kill on f7 else end",
        ),
        ("Then move knight up to k3, please", "move Knight to k3"),
        ("attack G@ with everything", "attack Green Warlord with everyone"),
        ("If the wolf is dead, move it to g7", "if Wolves is dead then move Wolves to g7"),
        ("discard: Archer", "discard Archer"),
        ("block a9 to b10", "block a9 a10 b9 b10"),
    ],
)
def test_the_forms_that_people_use(typed, meant):
    assert orders(typed) == [meant]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("sumon Imp", "summon Imp"),
        ("atack Blbo with Archr", "attack Blob with Archer"),
        ("mive Archer to f7", "move Archer to f7"),
        ("attack Ice Beats with Archer", "attack Ice Beast with Archer"),
        ("Cast Heel on Archer for 2", "cast Heal on Archer for 2"),
        ("wrath polt", "cast Wrath on Poltergeist"),
        ("cast heel on Archer for 2", "cast Heal on Archer for 2"),
        ("summon Imp\nedn", "summon Imp; end"),
        ("Play well", ""),
        ("summon Imp\nNed", "summon Imp"),
        ("summoning is hard work for everyone\nending soon I hope", ""),
    ],
)
def test_a_slip_is_mended_only_where_nothing_else_can_be_meant(typed, meant):
    assert outcome("duel", typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("move Archer to z99", "they run from a1 to m13"),
        ("cast Xyzzy on Blob", '"Xyzzy" is not a name'),
        ("move Archer", "move PIECE to|toward"),
        ("resign", "has to be confirmed"),
    ],
)
def test_a_refusal_names_its_cause(typed, cause):
    [problem] = reading("duel", f"Hi,\n{typed}\nend").problems
    assert (problem.line, cause in problem.reason) == (2, True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("summon ghoul and ice beast", ["summon Ghoul", "summon Ice Beast"]),
        ("Summon 2 Poltergeists", ["summon Poltergeist"] * 2),
        ("attack f7 with Blob, Scout and g8", [f"attack f7 with {piece}" for piece in ("Blob", "Scout", "g8")]),
        ("Summon a Blob and move it toward g7. End turn. Cheers, Cy", ["summon Blob", "move it toward g7", "end"]),
    ],
)
def test_one_line_may_stand_for_several_orders(typed, meant):
    assert orders(typed) == meant


def test_there_is_a_limit_on_orders():
    assert read(GRAMMAR, ["summon Archer"] * (MAX_ORDERS + 1)).problems[0].code == "too_many"


WORDS = "summon cast move attack deck block if then else to on for with from at Archer Kill Ben 0 3 x f7 , ; : - ' 's"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9))
def test_any_text_is_read_without_a_crash_and_what_is_read_fits_the_schema(words):
    for line in read(GRAMMAR, [" ".join(words)], chat=True).lines:
        assert format_of("warlords").order(plain(line.order)) == line.order
