"""A battle: everyone in one square trades volleys until nobody who is willing can do any harm."""

from collections.abc import Sequence
from typing import Literal

from pbem.engine import Seat
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.figures import Enhancement
from pbem.games.lshtg.model.pieces import ALL_SPENT, City, Unit
from pbem.games.lshtg.rules import sight
from pbem.games.lshtg.rules.combat import is_able, is_willing
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.hosts import AIR, Fighter, Host, rank_key
from pbem.games.lshtg.rules.magic import Sorcery

MOST_EXCHANGES = 100
# `attack` and `ambush` give the seat the first volley. On `leaving` there is a battle only if the occupants fire.
Cause = Literal["entering", "leaving", "attack", "ambush", "reply"]


def fight(draft: Draft, seat: Seat, square: Square, cause: Cause, ordered: Sequence[Unit] = ()) -> bool:
    """Returns whether anyone attacked. Those `ordered` attack whatever their stance."""
    city = draft.state.cities.get(square)
    works = _defences(draft, city) if city and city.owner != seat and cause != "leaving" else []
    if not sight.enemies(draft.state, seat, square) and not works:
        return False
    if draft.unforeseeable(seat):
        return False
    field = Sorcery(draft, seat, square, "battle")
    hosts = sorted(field.hosts_at(square), key=lambda host: (host.seat == seat) != (cause in ("attack", "ambush")))
    for unit in ordered:
        field.fighter(unit).ordered = True
    for host in hosts:
        host.provoked = cause == "reply" and host.seat != seat
    while field.exchanges < MOST_EXCHANGES:
        lively = _exchange(field, hosts, seat if cause == "leaving" and not field.exchanges else None)
        # A building cannot be fought, so it never keeps a battle going by itself.
        roused = lively or (bool(works) and not field.exchanges)
        defended = city is not None and roused and _defend(field, city, hosts)
        field.exchanges += lively or defended
        _come_down(field)
        if not lively:
            break
    field.finish()
    draft.change((unit for unit in field.rooted.values() if unit.owner == seat), spent=ALL_SPENT)
    if sight.enemies(draft.state, seat, square) and field.exchanges:
        draft.change(draft.state.sides[seat].at(square), disengaged=True)
    return field.exchanges > 0


def _exchange(field: Sorcery, hosts: Sequence[Host], leaving: Seat | None) -> bool:
    square, lively = hosts[0].square, False
    field.ready_scavengers(square)
    for host in hosts if sum(host.alive > 0 for host in hosts) > 1 else ():
        for fighter in host.wounded:
            if fighter.profile.self_repair:
                fighter.heal(fighter.profile.self_repair)
    for host in hosts:
        if host.seat == leaving and not lively:
            break
        for fighter in host.fighters:
            if fighter.hp > 0 and is_able(fighter) and is_willing(fighter):
                lively |= (fighter.mana > 0 and field.cast_unbidden(fighter)) or field.volley(fighter, square)
    return lively


def _defences(draft: Draft, city: City) -> list[Enhancement]:
    works = (draft.data.enhancement[name] for name in city.enhancements if city.owner is not None)
    return [work for work in works if work.traps or (work.ballista and any(city.walls))]


def _defend(field: Sorcery, city: City, hosts: Sequence[Host]) -> bool:
    acted = False
    for work in _defences(field.draft, city):
        assert city.owner is not None
        foes = [fighter for host in hosts if host.seat != city.owner for fighter in host.fighters if fighter.hp > 0]
        for target in (foe for foe in foes if work.traps and foe.place not in ("outside", AIR)):
            damage = max(0, work.traps - target.host.defence(target)[1])
            field.wound(None, target, damage)
            field.note(work.name, target, 0, damage)
            acted = True
        outside = [foe for foe in foes if work.ballista and foe.place == "outside" and foe.host.is_open(foe)]
        if outside:
            target = min(outside, key=lambda foe: rank_key(("weakest",), foe))
            defense, block = target.host.defence(target)
            face = 0 if target.profile.fragile else field.draft.roll(city.owner)
            hit = target.profile.fragile or face >= defense
            damage = target.hp if target.profile.fragile else max(0, work.ballista - block)
            field.wound(None, target, damage * hit)
            field.note(work.name, target, face, damage if hit else None)
            acted = True
    return acted


def _come_down(field: Sorcery) -> None:
    """A carrier that sinks takes all on board with it. Of one that has fallen, those who can fly stay up."""
    for ship in field.sinking:
        for fighter in (ship, *ship.riders) if ship.hp > 0 and ship.place == AIR else ():
            _ground(field, fighter)
    for fighter in field.falling:
        if not (fighter.profile.flies and fighter.unit.aloft):
            _ground(field, fighter)
    field.sinking.clear()
    field.falling.clear()


def _ground(field: Sorcery, fighter: Fighter) -> None:
    """It goes on fighting from there, unless it is lava."""
    if fighter.hp > 0 and fighter.place == AIR:
        fighter.place = fighter.unit.section
        field.regroup(fighter.host)
        if field.state.ground(fighter.host.square).terrain == "lava" and not fighter.profile.goes_anywhere:
            field.kill(None, fighter)
