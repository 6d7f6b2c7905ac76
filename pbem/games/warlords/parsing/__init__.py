"""What a Warlords player can type: its forms, and the names that fill them."""

from functools import partial

from pbem.engine import Grammar, Setup, Verb
from pbem.games.warlords.content.catalog import Catalog
from pbem.games.warlords.model.figures import Data
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.parsing import cards, choices, cues, decklist, opening, pieces, rulings
from pbem.games.warlords.parsing.scope import WarlordsScope
from pbem.games.warlords.reports import reference


def grammar(setup: Setup[Options, Data]) -> Grammar:
    catalog = Catalog(setup)
    return Grammar(
        [
            *cards.FORMS,
            *pieces.FORMS,
            *choices.FORMS,
            *opening.FORMS,
            Verb(("deck",), "", "", partial(opening.deck_list, catalog)),
        ],
        condition_usage=cues.CONDITIONS,
        phases=("main", "discard"),
        gather=partial(decklist.gather, catalog.cards),
        lookup=partial(reference.lookup, catalog),
        corrections=rulings.FORMS,
        scope=partial(WarlordsScope, catalog),
        tests=cues.TESTS,
        conditional=cues.conditional,
    )
