"""Spells that give life, take it, or kill."""

from pbem.engine import Consequences
from pbem.games.warlords.rules.cardbook import spell
from pbem.games.warlords.rules.casting import Spent
from pbem.games.warlords.rules.life import Damage, Death, GainLife
from pbem.games.warlords.state import Casting, Piece, State


def _dearer_on_warlords(target: Piece) -> int:
    return 3 if target.is_warlord else 1


kill = spell("Kill", "common", 4, target="creature", text="The creature it is cast on dies.")


@kill.resolves
def die(state: State, casting: Casting) -> Consequences:
    return [Death(casting.target), Spent(casting.card)]


heal = spell(
    "Heal",
    "common",
    2,
    target="creature or Warlord",
    friendly=True,
    x_price=_dearer_on_warlords,
    text="Adds X life. Each point costs 1 more for a creature, 3 more for a Warlord.",
)


@heal.resolves
def add_life(state: State, casting: Casting) -> Consequences:
    return [GainLife(casting.target, casting.x), Spent(casting.card)]


hurt = spell(
    "Hurt",
    "common",
    2,
    target="creature or Warlord",
    x_price=_dearer_on_warlords,
    text="Does X damage. Each point costs 1 more on a creature, 3 more on a Warlord.",
)


@hurt.resolves
def do_damage(state: State, casting: Casting) -> Consequences:
    return [Damage(casting.target, casting.x), Spent(casting.card)]
