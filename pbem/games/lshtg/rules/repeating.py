"""Spells that are cast every turn. They come last in a turn, so any other order for the caster comes first."""

from pbem.engine import IllegalOrder, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.labels import title
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Repeated, Unit
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import casting
from pbem.games.lshtg.rules.draft import Draft

# The caster was busy, or the spell had nothing to do. That is no news.
_UNREMARKABLE = ("cast.unable", "cast.moved", "cast.nobody", "cast.no_corpse", "cast.no_store")


def spell_of(state: State, unit: Unit) -> Repeated | None:
    """The latest of its standing spells that it knows."""
    if not unit.policy.spells:
        return None
    known = {spell.name for spell in profile(state.data, unit).spellbook}
    return next((each for each in reversed(unit.policy.spells) if each.spell in known), None)


def cast_all(draft: Draft, seat: Seat) -> None:
    casters = [unit for unit in draft.state.sides[seat].units.values() if unit.policy.spells]
    for caster in casters:
        for unit in draft.fresh([caster]):
            repeated = spell_of(draft.state, unit)
            if repeated and len(draft.state.living) > 1 and (why := _cast(draft, unit, repeated)):
                draft.tell(seat, "not cast", unit.square, title(unit), f"{repeated.spell}: {why}")


def _cast(draft: Draft, caster: Unit, repeated: Repeated) -> str | None:
    """Returns why not, if the player should know."""
    effect = next(spell.effect for spell in draft.data.spells if spell.name == repeated.spell)
    if effect == "blast" and repeated.at in draft.state.sides[caster.owner].posts:
        return f"it would strike your own units at {repeated.at}"
    who, on = (Pick(f"U{caster.number}"),), tuple(map(Pick, repeated.on)) or None
    try:
        casting.cast(draft, caster.owner, orders.Cast(who, repeated.spell, repeated.at, on, repeated.mana))
    except IllegalOrder as fault:
        return None if fault.code in _UNREMARKABLE else fault.reason.rstrip(".")
    return None
