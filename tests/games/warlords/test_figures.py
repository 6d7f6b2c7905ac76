"""The figures against the table transcribed from the rulebook, where that is at hand."""

import csv

import pytest

from pbem.games.warlords.rules.definitions import CARDS
from tests.games.warlords.scenarios import WARLORDS, new_game
from tests.support.paths import ROOT

SETUP = new_game("Ada", "Ben").state.setup
TABLE = ROOT.parent / "shared/games/warlords/cards.tsv"


@pytest.mark.skipif(not TABLE.exists(), reason="the transcribed card table is not beside this checkout")
def test_every_card_has_its_printed_figures():
    printed = {row["name"]: row for row in csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")}
    catalog = WARLORDS.ruleset.catalog()
    assert sorted(card.name for card in catalog) == sorted(printed)
    for card in catalog:
        row = printed[card.name]
        ours = [card.type, card.price.replace("2+X", "2"), card.rarity, "fast" if card.fast else "slow"]
        assert ours == [row["type"], row["cost"], row["rarity"], row["cast_speed"]], card.name
        assert WARLORDS.ruleset.grammar(SETUP).lookup(row["spelled"] or card.name).startswith(card.name)
        if card.type == "creature":
            # Figures that depend on a mode are left to the card's text.
            figures = ["*" if "|" in row[column] else row[column] for column in ("life", "strength", "move")]
            assert [card.life, card.strength, card.speed] == figures, card.name
            keywords = {keyword.lower().replace(" ", "-") for keyword in card.keywords}
            assert keywords == {word for word in row["keywords"].split(",") if word and ":" not in word}, card.name
        else:
            assert (CARDS[card.name].lasts == "permanent") == (row["duration"] == "permanent"), card.name
