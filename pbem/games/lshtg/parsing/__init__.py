"""What a player can type: the forms, and the names that fill them."""

from functools import partial

from pbem.engine import Grammar, Setup
from pbem.games.lshtg.content.catalog import Catalog
from pbem.games.lshtg.parsing import cities, fighting, policies, rulings, tasks, units
from pbem.games.lshtg.parsing.scope import LshtgScope
from pbem.games.lshtg.reports import help_topics

FORMS = (*tasks.FORMS, *fighting.FORMS, *units.FORMS, *cities.FORMS, *policies.FORMS)


def grammar(setup: Setup) -> Grammar:
    catalog = Catalog(setup.data, setup.names)
    return Grammar(
        FORMS,
        condition_usage=policies.CONDITIONS,
        lookup=partial(help_topics.lookup, catalog, [form for form in FORMS if form.summary]),
        lookup_word="unit",
        corrections=rulings.FORMS,
        scope=partial(LshtgScope, catalog),
        tests=policies.TESTS,
    )
