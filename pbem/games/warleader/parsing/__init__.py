"""What a player can type: the forms, and the names that fill them. docs/games/warleader-orders.md lists the forms."""

from functools import partial

from pbem.engine import Grammar, Setup
from pbem.games.warleader.model.orders import PHASES
from pbem.games.warleader.parsing import cues, fighting, magic, moving, rulings
from pbem.games.warleader.parsing.scope import Roster, WarleaderScope
from pbem.games.warleader.reports import reference

FORMS = (*moving.FORMS, *fighting.FORMS, *magic.FORMS, *cues.FORMS)
_HEADINGS: dict[str, str] = {
    **{phase: f"[in] [the] {phase} [phase]" for phase in PHASES if phase != "order"},
    "order": "order phase",
    "defense": "defense/defence [phase]",
    "standing": "[my] [new] standing [orders/order]",
}


def grammar(setup: Setup) -> Grammar:
    return Grammar(
        FORMS,
        condition_usage=cues.CONDITIONS,
        phases=PHASES,
        lookup=partial(reference.look_up, setup.data, [form for form in FORMS if form.summary]),
        lookup_word="unit",
        corrections=rulings.FORMS,
        scope=partial(WarleaderScope, Roster(setup)),
        tests=cues.TESTS,
        conditional=cues.conditional,
        during=fighting.during,
        headings=_HEADINGS,
    )
