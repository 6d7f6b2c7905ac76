"""Stances, target and shield lists, permits, repeated spells and level-up plans: a player's answers in advance."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat, listed
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.figures import Data, UnitFigures
from pbem.games.lshtg.model.labels import title
from pbem.games.lshtg.model.orders import EVERYONE, Pick
from pbem.games.lshtg.model.pieces import Doctrine, Permit, Policy, Repeated, Unit
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import levels, naming
from pbem.games.lshtg.rules.draft import Draft

MOST_DOCTRINES = 200
# The others move units, or need a choice each time.
REPEATABLE = ("craft", "store", "scry", "heal", "mend", "unkill", "blast", "hex", "zone")


def doctrine(state: State, seat: Seat, scope: str) -> Policy:
    found = (d.policy for d in state.sides[seat].doctrines if d.scope.casefold() == scope.casefold())
    return next(found, Policy())


def merged(under: Policy, over: Policy) -> Policy:
    permits = {permit.ability: permit for permit in (*under.permits, *over.permits)}
    renewed = {each.spell for each in over.spells}
    return Policy(
        over.stance or under.stance,
        over.targets or under.targets,
        over.shields or under.shields,
        tuple(permits.values()),
        over.plan or under.plan,
        (*(each for each in under.spells if each.spell not in renewed), *over.spells),
    )


def for_recruit(state: State, seat: Seat, kind: str, army: str) -> Policy:
    general = merged(doctrine(state, seat, EVERYONE), doctrine(state, seat, kind))
    return merged(general, doctrine(state, seat, army))


def _amended(policy: Policy, order: orders.Standing) -> Policy:
    match order:
        case orders.Stance():
            return replace(policy, stance=order.stance)
        case orders.Target():
            return replace(policy, targets=order.ranks)
        case orders.Shield():
            return replace(policy, shields=order.ranks)
        case orders.Plan():
            return replace(policy, plan=order.abilities)
        case orders.Allow():
            permit = Permit(order.ability, order.allowed, order.reserve, order.using or "")
            return merged(policy, Policy(permits=(permit,)))
        case orders.KeepCasting():
            return merged(policy, Policy(spells=(Repeated(order.spell, order.at, order.on, order.mana),)))
        case orders.StopCasting():
            return replace(policy, spells=())
    raise TypeError(f"{order!r} is no policy")


def set_policy(draft: Draft, seat: Seat, order: orders.Standing) -> None:
    """A whole type, army or "all" passes it on to those who come later, so these need not exist yet."""
    state = draft.state
    scopes = {pick: scope for pick in order.who if (scope := _scope(state, seat, pick))}
    others = tuple(pick for pick in order.who if pick not in scopes)
    units = {unit.number: unit for pick in scopes for unit in naming.matching(state, seat, pick)}
    if others:
        units |= {unit.number: unit for unit in naming.picked(state, seat, replace(order, who=others))}
    kinds = {unit.kind for unit in units.values()} | (set(scopes.values()) & set(state.data.unit))
    if kinds and not set(scopes.values()) - kinds:
        _check_abilities(state.data, order, [state.data.unit[kind] for kind in sorted(kinds)])
    if isinstance(order, orders.KeepCasting):
        _check_spell(state, seat, order, list(units.values()))
    if scopes:
        _set_doctrines(draft, seat, order, list(scopes.values()))
    amended = {policy: _amended(policy, order) for policy in {unit.policy for unit in units.values()}}
    changed: list[Unit] = [replace(unit, policy=amended[unit.policy]) for unit in units.values()]
    draft.put(changed)
    levels.advance(draft, [unit for unit in changed if unit.owed])


def _scope(state: State, seat: Seat, pick: Pick) -> str | None:
    if pick != Pick(pick.name):
        return None
    if pick.name == EVERYONE or pick.name in state.data.unit:
        return pick.name
    armies = {unit.army for unit in state.sides[seat].called(pick.name)}
    armies |= {army for city in state.cities_of(seat) for army in city.works.armies}
    return next((army for army in sorted(armies) if army.casefold() == pick.name.casefold()), None)


def _set_doctrines(draft: Draft, seat: Seat, order: orders.Standing, scopes: list[str]) -> None:
    policies = {doctrine.scope: doctrine.policy for doctrine in draft.state.sides[seat].doctrines}
    # The latest word wins, so one given to all overrules those given to a part.
    for scope in dict.fromkeys([*scopes, *(policies if EVERYONE in scopes else ())]):
        policies[scope] = _amended(policies.pop(scope, Policy()), order)
    kept = [Doctrine(scope, policy) for scope, policy in policies.items() if policy != Policy()]
    draft.record(facts.DoctrinesSet(seat, tuple(kept[-MOST_DOCTRINES:])))


def _check_abilities(data: Data, order: orders.Standing, kinds: Sequence[UnitFigures]) -> None:
    whose = listed([figures.name for figures in kinds[:4]], "or")
    if isinstance(order, orders.Plan):
        known = [ability.name for figures in kinds for ability in figures.abilities]
        if foreign := [name for name in order.abilities if name not in known]:
            choices = dict.fromkeys(name for figures in kinds for level in figures.levels for name in level.choice)
            offer = f"The choices are {listed(choices)}." if choices else "Its levels bring no choices."
            raise IllegalOrder("plan.foreign", f"No {whose} ever learns {listed(foreign, 'or')}. {offer}")
    elif isinstance(order, orders.Allow | orders.KeepCasting):
        name = order.ability if isinstance(order, orders.Allow) else order.spell
        abilities = [ability for figures in kinds for ability in (*figures.specials, *figures.abilities)]
        parts = [*(figures.stats for figures in kinds), *(ability.gives for ability in abilities)]
        spells = [
            spell.name
            for spell in data.spells
            if any(spell.school in p.schools or spell.name in p.spells for p in parts)
        ]
        if name not in (*spells, *(ability.name for ability in abilities)):
            raise IllegalOrder("allow.foreign", f"No {whose} ever has {name}.")


def _check_spell(state: State, seat: Seat, order: orders.KeepCasting, units: Sequence[Unit]) -> None:
    """What would stop it every turn is refused now."""
    spell = next(spell for spell in state.data.spells if spell.name == order.spell)
    if spell.effect not in REPEATABLE:
        once = orders.Cast(order.who, order.spell, order.at, tuple(map(Pick, order.on)) or None, order.mana)
        raise IllegalOrder("cast.once", f"{spell.name} cannot be cast every turn. It needs an order each time.", once)
    if order.at:
        naming.on_map(state, order.at)
    elif spell.effect in ("scry", "blast"):
        raise IllegalOrder("cast.no_square", f'To be cast every turn, {spell.name} needs a square, as in "at 5,3".')
    if units and not any(spell in profile(state.data, unit).spellbook for unit in units):
        raise IllegalOrder("cast.unknown", f"{title(units[0])} cannot cast {spell.name}.")
    if spell.effect in ("heal", "mend") and order.on:
        naming.picked(state, seat, replace(order, who=tuple(map(Pick, order.on))))
