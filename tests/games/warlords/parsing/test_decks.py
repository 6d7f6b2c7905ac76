import csv

import pytest

from pbem.engine.parsing.reader import read
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.reports.reference import markdown
from tests.games.warlords.scenarios import WARLORDS, new_game
from tests.support.paths import ROOT

LIST = {"Archer": 20, "Fire Lizard": 4, "Tholar's Bane": 2, "Dispell": 4, "Kill": 20}
TABLE = ROOT.parent / "shared/games/warlords/cards.tsv"


def chosen(text, chat=True, copy_limit=False):
    reading = read(
        WARLORDS.ruleset.grammar(new_game("Ada", "Ben", copy_limit=copy_limit).state.setup),
        text.splitlines(),
        chat=chat,
    )
    return reading.problems or {copies.card: copies.count for copies in reading.lines[0].order.cards}


def typed(row, head="", foot=""):
    return "\n".join([head, *(row.format(card=card, count=count) for card, count in LIST.items()), foot])


@pytest.mark.parametrize("chat", [True, False], ids=["by mail", "by HTTP"])
@pytest.mark.parametrize(
    "text",
    [
        typed("{count} {card}"),
        typed("{count}x {card}").lower(),
        typed("{count} x {card}", "deck"),
        typed("{card} x{count}", "My deck:", "ready"),
        typed("- {card} ({count})").replace("'", "’").replace("Dispell", "Dispel"),
        typed("{card}: {count}"),
        typed("{card}\t{count}", "Card\tCount", "Total\t50"),
        typed('"{card}";"{count}";', "\ufeffsep=;\r\nName;Qty;\r\n;;"),
        typed("{count},{card},common", "My best yet,,\nCount,Card,Remarks"),
        typed('{card},"cheap, 2, fast",{count}', "Card,Notes,Count"),
        typed('"{card}";"{count},0";"say ""hi""; 3"'),
        typed("{card}\t7\t{count}.0", "Card\tCost\tCopies"),
        "\n".join(card for card, count in LIST.items() for _ in range(count)),
        "deck " + ",\n".join(f"{count} {card}" for card, count in LIST.items()),
        "deck " + ", ".join(f"{card} x{count}" for card, count in LIST.items()),
    ],
    ids=lambda text: text.strip()[:30],
)
def test_a_list_reads_the_same_however_it_is_typed(text, chat):
    assert chosen(text, chat) == LIST


def test_a_list_in_a_mail_leaves_the_greeting_the_orders_and_the_signature_alone():
    game = new_game("Ada", "Ben", copy_limit=False)
    text = typed("{count} {card}", "Hello!\nblock c11", "ready\nSent from my iPhone 12")
    reading = read(WARLORDS.ruleset.grammar(game.state.setup), text.splitlines(), chat=True)
    assert ([type(line.order).__name__ for line in reading.lines], reading.problems) == (
        ["Blockade", "BuildDeck", "End"],
        [],
    )


def test_every_problem_of_a_list_is_named_at_once():
    [problem] = chosen("4 Archr\n5 Scout\n2 Nonesuch\n3 Dragon\n4 Behemot", copy_limit=True)
    for words in ("mean Archer?", '"Nonesuch"', "mean Behemoth?", "this has 18", "Scout is common", "Dragon is rare"):
        assert words in problem.reason


def test_a_short_list_is_known_for_one_though_its_names_are_misspelt():
    [problem] = chosen("Card\tCount\nArchr\t40\nScoot\t10")
    assert ("mean Archer?" in problem.reason, "mean Scout?" in problem.reason) == (True, True)


def test_a_row_with_two_numbers_and_no_heading_is_not_guessed_at():
    [problem] = chosen(typed("{card}\t7\t{count}"))
    assert "several numbers" in problem.reason


@pytest.mark.parametrize(
    ("row", "words"), [("Nonesuch\t4", '"Nonesuch"'), ("Scout\t", "no count"), ("Scout\tlots", "no count")]
)
def test_a_bad_row_at_the_edge_of_a_table_is_never_dropped_in_silence(row, words):
    [problem] = chosen(typed("{card}\t{count}", foot=row))
    assert words in problem.reason


def test_there_are_six_ready_made_decks():
    assert len({deck.plan for deck in WARLORDS.ruleset.data(Options(), 2, {}).decks}) == 6


@pytest.mark.skipif(not TABLE.exists(), reason="the transcribed card table is not beside this checkout")
def test_between_them_the_ready_made_decks_use_every_mechanism():
    rows = csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")
    tags = {row["name"]: set(row["mechanisms"].split(",")) for row in rows}
    used = (tags[copies.card] for deck in WARLORDS.ruleset.data(Options(), 2, {}).decks for copies in deck.cards)
    assert set().union(*used) == set().union(*tags.values())


def test_a_card_is_looked_up_by_mail_with_a_suggestion_for_a_slip(system):
    system.create()
    [letter] = system.answer(system.letters()[0], "card vicious dreams\nCard: Behemot?")
    assert "Viscious Dreams (rare), cost 6: Life 5, strength 6" in letter.words
    assert "card Behemoth" in letter.examples


def test_a_pasted_list_is_taken_by_mail(system):
    system.create(copy_limit=False)
    system.answer(system.letters()[0], typed("{card}\t{count}", "Hi,\n\nCard\tCount", "\nCheers"))
    system.send(1, "ready")
    assert {copies.card: copies.count for copies in system.game.play.state.players[0].choices.cards} == LIST


@pytest.mark.parametrize(
    "card", [card for card in WARLORDS.ruleset.catalog() if card.usage], ids=lambda card: card.name
)
def test_the_forms_shown_beside_a_card_can_be_read(card):
    grammar = WARLORDS.ruleset.grammar(new_game("Ada", "Ben").state.setup)
    for usage in card.usage:
        assert grammar.parse(str(grammar.parse(usage))) == grammar.parse(usage)


def test_the_card_reference_is_up_to_date():
    page = ROOT / "docs/games/warlords-cards.md"
    assert page.read_text() == markdown(WARLORDS.ruleset.catalog()), "run `make docs`"


def test_targets_with_high_numbers_are_no_deck_list():
    grammar = WARLORDS.ruleset.grammar(new_game("Ada", "Ben").state.setup)
    assert str(grammar.parse(order := "cast Duplicate on Sword 62, Nobleman 2")) == order
