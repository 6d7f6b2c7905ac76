"""A battle: everyone in one square trades volleys until nobody who is willing can do any harm."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from pbem.engine import Seat
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.figures import Enhancement
from pbem.games.lshtg.model.labels import title
from pbem.games.lshtg.model.pieces import ALL_SPENT, City, Unit
from pbem.games.lshtg.rules import sight
from pbem.games.lshtg.rules.combat import is_able, is_willing
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.fighters import AIR, Fighter, Force, rank_key
from pbem.games.lshtg.rules.magic import SpellCombat

MOST_EXCHANGES = 100
# `attack` and `ambush` give the seat the first volley. On `leaving` there is a battle only if the occupants fire.
Cause = Literal["entering", "leaving", "attack", "ambush", "reply"]


def fight(draft: Draft, seat: Seat, square: Square, cause: Cause, ordered: Sequence[Unit] = ()) -> bool:
    """Returns whether anyone attacked. Those `ordered` attack whatever their stance.

    In a reply, they are those who have just attacked the buildings.
    """
    city = draft.state.cities.get(square)
    works = _defences(draft, city) if city and city.owner != seat and cause != "leaving" else []
    if not sight.enemies(draft.state, seat, square) and not works:
        return False
    if draft.unforeseeable(seat):
        return False
    field = SpellCombat(draft, seat, square, "battle")
    forces = sorted(field.forces_at(square), key=lambda force: (force.seat == seat) != (cause in ("attack", "ambush")))
    for unit in ordered:
        fighter = field.fighter(unit)
        fighter.ordered, fighter.has_attacked = cause != "reply", cause == "reply"
    for force in forces:
        force.provoked = cause == "reply" and force.seat != seat
    while field.exchanges < MOST_EXCHANGES:
        lively = _exchange(field, forces, seat if cause == "leaving" and not field.exchanges else None)
        # A building cannot be fought, so it never keeps a battle going by itself.
        roused = lively or (bool(works) and not field.exchanges)
        defended = city is not None and roused and _defend(field, city, forces)
        field.exchanges += lively or defended
        _come_down(field)
        if not lively:
            break
    field.finish()
    draft.change((unit for unit in field.rooted.values() if unit.owner == seat), spent=ALL_SPENT)
    if sight.enemies(draft.state, seat, square) and field.exchanges:
        draft.change(draft.state.sides[seat].at(square), disengaged=True)
    return field.exchanges > 0


def _exchange(field: SpellCombat, forces: Sequence[Force], leaving: Seat | None) -> bool:
    square, lively = forces[0].square, False
    field.ready_scavengers(square)
    for force in forces if sum(force.alive > 0 for force in forces) > 1 else ():
        for fighter in force.wounded:
            if fighter.profile.self_repair:
                fighter.heal(fighter.profile.self_repair)
    for force in () if field.is_balanced else forces:
        lively |= force.seat != leaving and _backstabbing(field, force)
    for force in forces:
        if force.seat == leaving and not lively:
            break
        for fighter in force.fighters:
            ready = fighter.hp > 0 and is_able(fighter) and is_willing(fighter)
            if ready and ((fighter.mana > 0 and field.cast_unbidden(fighter)) or field.volley(fighter, square)):
                lively = fighter.has_attacked = True
        for promoted in field.promote():
            field.regroup(promoted)
    return lively


def _backstabbing(field: SpellCombat, force: Force) -> bool:
    """It needs no turn, so one that was told whom to sacrifice acts first, and for as long as it can."""
    acted = False
    for fighter in force.fighters:
        if fighter.uses and (allowed := fighter.uses.get("backstabs")) and allowed.using:
            while is_able(fighter) and is_willing(fighter) and field.backstab(fighter):
                acted = fighter.has_attacked = True
    return acted


def _defences(draft: Draft, city: City) -> list[Enhancement]:
    works = (draft.data.enhancement[name] for name in city.enhancements if city.owner is not None)
    return [work for work in works if work.traps or (work.ballista and any(city.walls))]


def _shot(work: str, target: Fighter, defense: int, hit: bool) -> str:
    return f"for the {work}'s shot at {title(target.unit)}, against Defense {defense}: a {'hit' if hit else 'miss'}"


def _is_trapped(field: SpellCombat, foe: Fighter) -> bool:
    """To be inside is to attack the city. Under the balanced rules Traps reach no further."""
    return foe.place not in ("outside", AIR) or (foe.has_attacked and not field.is_balanced)


def _defend(field: SpellCombat, city: City, forces: Sequence[Force]) -> bool:
    acted = False
    for work in _defences(field.draft, city):
        assert city.owner is not None
        foes = [fighter for force in forces if force.seat != city.owner for fighter in force.fighters if fighter.hp > 0]
        for target in (foe for foe in foes if work.traps and _is_trapped(field, foe)):
            damage = max(0, work.traps - target.force.defence(target)[1])
            field.wound(None, target, damage)
            field.note(work.name, target, 0, damage)
            acted = True
        outside = [foe for foe in foes if work.ballista and foe.place == "outside" and foe.force.is_open(foe)]
        if outside:
            target = min(outside, key=lambda foe: rank_key(("weakest",), foe))
            defense, block = target.force.defence(target)
            face = 0 if target.profile.fragile else field.draft.roll(city.owner)
            hit = target.profile.fragile or face >= defense
            if face:
                field.draft.explain(partial(_shot, work.name, target, defense, hit))
            damage = target.hp if target.profile.fragile else max(0, work.ballista - block)
            field.wound(None, target, damage * hit)
            field.note(work.name, target, face, damage if hit else None)
            acted = True
    return acted


def _come_down(field: SpellCombat) -> None:
    """A carrier that sinks takes all on board with it. Of one that has fallen, those who can fly stay up."""
    for ship in field.sinking:
        for fighter in (ship, *ship.riders) if ship.hp > 0 and ship.place == AIR else ():
            _ground(field, fighter)
    for fighter in field.falling:
        if not (fighter.profile.flies and fighter.unit.aloft):
            _ground(field, fighter)
    field.sinking.clear()
    field.falling.clear()


def _ground(field: SpellCombat, fighter: Fighter) -> None:
    """It goes on fighting from there, unless it is lava."""
    if fighter.hp > 0 and fighter.place == AIR:
        fighter.place = fighter.unit.section
        field.regroup(fighter.force)
        if field.state.ground(fighter.force.square).terrain == "lava" and not fighter.profile.goes_anywhere:
            field.kill(None, fighter)
