"""Spells that answer another card while it is being cast."""

from pbem.engine import Consequences
from pbem.games.warlords.rules.cardbook import spell
from pbem.games.warlords.rules.casting import Spent
from pbem.games.warlords.rules.life import ending_casting
from pbem.games.warlords.state import Casting, State

counterspell = spell(
    "Counterspell",
    "common",
    2,
    fast=True,
    target="card being cast",
    text="Stops a card as it is cast. What was paid for it stays spent.",
)


@counterspell.resolves
def counter(state: State, casting: Casting) -> Consequences:
    answered = state.casting(casting.casting)
    assert answered
    return [*ending_casting(state, answered, "countered"), Spent(casting.card)]
