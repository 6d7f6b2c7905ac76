"""Creatures whose blows do something other than plain damage."""

from pbem.engine import Consequences, Step
from pbem.games.warlords.rules.cardbook import Source, Traits, creature
from pbem.games.warlords.rules.life import Attach, Damage, GainLife
from pbem.games.warlords.state import Effect, State

doctor = creature("Doctor", "common", 4, 4, "1d8", "1d6", text="Its blows add life instead of taking it.")


@doctor.instead(Damage)
def mend(state: State, source: Source, damage: Damage) -> Consequences | None:
    return [GainLife(damage.piece, damage.amount)] if damage.attacker == source.id else None


ghoul = creature(
    "Ghoul", "common", 3, "1d6", 1, "1d6", text="A creature it wounds can neither move nor attack on its next turn."
)


@ghoul.after(Damage)
def paralyse(state: State, source: Source, damage: Damage) -> list[Step]:
    if damage.attacker != source.id or state.pieces[damage.piece].is_warlord:
        return []
    return [Attach(source.name, source.controller, damage.piece, duration="bearer's next turn")]


@ghoul.modifies
def paralysed(state: State, effect: Effect, traits: Traits) -> None:
    traits.held_by = effect.name
