import pytest

from pbem.games.lshtg.content.catalog import Catalog
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.reports import reference


@pytest.mark.parametrize(
    "name, words",
    [
        ("whetstone", "Whetstone, an item for a hero: +2 damage."),
        ("Boots", "Boots, an item for a hero: +1 Move."),
        ("items", "Cloak (+5 Defense)"),
        ("Citizen", "A city makes 10 a turn, for 1 coin in all."),
        ("Worg", "Costs 5 and takes 2 turns."),
    ],
)
def test_items_and_prices_are_told_in_plain_words(name, words):
    assert words in reference.lookup(Catalog(tables(), ()), name)
