"""An order sent as JSON is read through its text, with no position, so each name has to read back as itself."""

from itertools import pairwise

import pytest

from pbem.games.lshtg.content.catalog import Catalog
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.model.orders import LONGEST_LIST
from pbem.games.warlords.content.catalog import OPTIONS
from tests.engine.parsing.small_game import GRAMMAR, PLAY
from tests.games.lshtg.scenarios import GRAMMAR as LSHTG
from tests.support.readings import outcome


def misread(grammar, texts):
    return [(text, str(order)) for text in texts if str(order := grammar.reads(text)) != text]


def test_every_card_and_option_of_warlords():
    cards = PLAY.setup.data.cards
    texts = [f"{'summon' if card.type == 'creature' else 'cast'} {card.name}" for card in cards]
    texts += [
        form.format(card.name) for card in cards for form in ("cast Dispell on {} 2", "discard {}", "use {} on f7")
    ]
    texts += [f"cast Wish as {one}, {other}" for one, other in pairwise(OPTIONS)]
    assert misread(GRAMMAR, texts) == []


def test_every_name_of_lshtg():
    names = Catalog(tables(), ()).spellings
    texts = [f"plan U1: {one}, {other}" for one, other in pairwise(names["ability"])]
    texts += [f"move 2 {kind} to 5,5" for kind in names["type"]]
    texts += [f"cast {spell} at 5,5 with U1" for spell in names["spell"]]
    texts += [f"buy Home {enhancement}" for enhancement in names["enhancement"]]
    assert misread(LSHTG, texts) == []


def test_names_that_a_player_may_make_up():
    forms = "army {} U1", "move {} to 5,5", "queue {} 5 Scout", "rally Home to {}", "found {} at 5,5", "name U1 as {}"
    names = "North", "Guard", "Outpost", "First", "Scouts2", "Left", "Home", "Victory", "Storm", "Watch", "Main", "Best"
    assert misread(LSHTG, [form.format(name) for form in forms for name in names]) == []


@pytest.mark.parametrize("form", ["army Flock {}", "move {} to 5,5", "attack 5,5 with {}", "stance {} hold"])
def test_the_longest_list(form):
    text = form.format(", ".join(f"U{number}" for number in range(1, LONGEST_LIST + 1)))
    assert (misread(LSHTG, [text]), outcome("realm", text)) == ([], text)
