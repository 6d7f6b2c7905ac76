"""Spells that stay on a creature."""

from pbem.engine import Consequences
from pbem.games.warlords.rules.cardbook import Traits, spell
from pbem.games.warlords.rules.life import Attach
from pbem.games.warlords.state import Casting, Effect, State

sword = spell("Sword", "common", 1, target="creature", friendly=True, text="A creature gains 3 strength for good.")


@sword.resolves
def arm(state: State, casting: Casting) -> Consequences:
    return [Attach(casting.card.name, casting.seat, casting.target, casting.card)]


@sword.modifies
def armed(state: State, effect: Effect, traits: Traits) -> None:
    traits.strength_bonus += 3
