"""The figures against the table transcribed from the rulebook, where that is at hand."""

import csv
from pathlib import Path

import pytest

from tests.warlords.table import WARLORDS

TABLE = Path(__file__).parents[3] / "shared/games/warlords/cards.tsv"


@pytest.mark.skipif(not TABLE.exists(), reason="the transcribed card table is not beside this checkout")
def test_every_card_has_its_printed_figures():
    printed = {row["name"]: row for row in csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")}
    for card in WARLORDS.ruleset.catalog():
        row = printed[card.name]
        ours = [card.type, str(card.cost), card.rarity, "fast" if card.fast else "slow"]
        assert ours == [row["type"], row["cost"], row["rarity"], row["cast_speed"]], card.name
        if card.type == "creature":
            assert [card.life, card.strength, card.speed] == [row["life"], row["strength"], row["move"]], card.name
            keywords = {keyword.lower().replace(" ", "-") for keyword in card.keywords}
            assert keywords == set(filter(None, row["keywords"].split(","))), card.name
