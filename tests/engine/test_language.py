import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.parsing.reader import MAX_ORDERS, read
from pbem.history.formats import format_of, plain
from tests.warlords.table import new_game

PLAY = new_game("Ada", "Ben Ng").scenario.last.play
GRAMMAR = PLAY.ruleset.grammar(PLAY.setup)


def orders(text, chat=True):
    reading = read(GRAMMAR, text.splitlines(), chat=chat)
    assert not reading.problems
    return [str(line.order) for line in reading.lines]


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
        ("move Rz to b11", "move Red Z to b11"),
        ("attack G@ with everything", "attack Green Warlord with everyone"),
        ("If the wolf is dead, move it to g7", "if Wolves is dead then move it to g7"),
        ("discard: Archer", "discard Archer"),
        ("block a9 to b10", "block a9 a10 b9 b10"),
    ],
)
def test_the_forms_that_people_use(typed, meant):
    assert orders(typed) == [meant]


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("sumon Archer", "summon Archer"),
        ("summon Archr", "summon Archer"),
        ("atack Scot with Archer", "attack Scout with Archer"),
        ("Archer attacks Scot", "attack Scout with Archer"),
        ("Archr to f7", "move Archer to f7"),
        ("kill Scout", "cast Kill on Scout"),
        ("Maybe I will summon Archer", "summon Archer"),
        ("Hello; summon Archer", "summon Archer"),
        ("Try: summon Archer", "summon Archer"),
        ("resign", "resign confirm"),
        ("I resign. Good game!", "resign confirm"),
        ("Maybe the Vanguard deck please.", "deck Vanguard"),
        ("Send the zombie round the back", None),
        ("Use my last 3 points on a Poltergeist", None),
        ("move Archer to z99", None),
        ("move Archer", None),
    ],
)
def test_a_near_miss_is_an_error_with_the_nearest_order(typed, suggestion):
    [problem] = read(GRAMMAR, ["Hi,", typed, "end"], chat=True).problems
    assert (problem.line, problem.suggestion) == (2, suggestion)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("summon ghoul and ice beast", ["summon Ghoul", "summon Ice Beast"]),
        ("Summon 2 Poltergeists", ["summon Poltergeist"] * 2),
        ("summon blob x2", ["summon Blob"] * 2),
        ("attack f7 with Blob, Scout and g8", [f"attack f7 with {piece}" for piece in ("Blob", "Scout", "g8")]),
        ("Summon a Blob and move it toward g7. End turn. Cheers, Cy", ["summon Blob", "move it toward g7", "end"]),
    ],
)
def test_one_line_may_stand_for_several_orders(typed, meant):
    assert orders(typed) == meant


def test_a_line_about_the_game_in_the_middle_of_the_orders_is_an_error():
    [problem] = read(GRAMMAR, ["summon Archer", "Walking Dead forward", "end"], chat=True).problems
    assert problem.line == 2


@pytest.mark.parametrize(
    "footer",
    [
        "If you have received this message in error, please notify the sender and delete it.",
        "use, disclose or copy it, or take any action in reliance on what it says.",
        "Please consider the environment before printing this email",
        "--\nUse Signal",
        "Ada Lovelace\nGo Bears!",
        "Room 12, Floor 3\nTel 555 0100",
    ],
)
def test_a_footer_under_an_open_turn_is_passed_over(footer):
    assert orders(f"summon Archer\n\n{footer}") == ["summon Archer"]


def test_verbs_are_not_matched_by_prefix():
    assert orders("summoning is hard work for everyone\nending soon I hope") == []


def test_a_slip_for_end_is_an_error_only_when_it_stands_alone():
    assert read(GRAMMAR, ["edn"], chat=True).problems[0].suggestion == "end"
    assert orders("summon Archer\nNed") == ["summon Archer"]


def test_chat_about_the_game_and_orders_after_end_are_accounted_for():
    reading = read(GRAMMAR, ["Your Archer is a menace", "end", "summon Archer"], chat=True)
    assert {text for text, _ in reading.unread} == {"Your Archer is a menace", "summon Archer"}


def test_a_slip_below_a_divider_is_still_an_error():
    assert read(GRAMMAR, ["summon Blob", "--", "sumon Archr"], chat=True).problems[0].suggestion == "summon Archer"


def test_check_counts_below_end_too():
    assert read(GRAMMAR, ["summon Archer", "end", "Check"], chat=True).requests == ["check"]


def test_hold_stops_the_reading_and_keeps_the_turn_open():
    assert orders("summon Archer\nhold\nend") == ["summon Archer"]


def test_outside_mail_there_is_no_chat():
    assert read(GRAMMAR, ["hello there"]).problems[0].code == "unknown_verb"


def test_there_is_a_limit_on_orders():
    assert read(GRAMMAR, ["summon Archer"] * (MAX_ORDERS + 1)).problems[0].code == "too_many"


WORDS = "summon cast move attack deck block if then else to on for with from at Archer Kill Ben 0 3 x f7 , ; : - ' 's"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9))
def test_any_text_is_read_without_a_crash_and_what_is_read_fits_the_schema(words):
    for line in read(GRAMMAR, [" ".join(words)], chat=True).lines:
        assert format_of("warlords").order(plain(line.order)) == line.order
