"""Attacks that a player orders: on units, on buildings, and on whole squares."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Order, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import label, title
from pbem.games.lshtg.model.pieces import ALL_SPENT, SECTIONS, Unit
from pbem.games.lshtg.model.profiles import suffers
from pbem.games.lshtg.rules import battle, carrying, conquest, hiding, naming, sections, sight
from pbem.games.lshtg.rules.combat import FROM_ABOVE, Combat, is_able, reaches
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.fighters import AIR, Fighter
from pbem.games.lshtg.rules.magic import SpellCombat
from pbem.games.lshtg.rules.stacks import by_square

BUILDING_BLOCK = 10
SIEGE_FACTOR = 4
SQUARE_DEFENSE = 51


def hindrance(draft: Draft, unit: Unit, square: Square | None = None, *, peaceful: bool = False) -> str | None:
    """Why a unit cannot attack just now or, if `peaceful`, cannot work or cast a harmless spell."""
    profile = draft.profile(unit)
    reasons = {
        "has already acted this turn": unit.acted,
        "is unpaid, and only defends": unit.unpaid,
        "is stunned": suffers(unit, "stunned") and not peaceful,
        "is scrying, which takes its whole round": unit.scrying and not (profile.scry_shot and unit.scrying == square),
        "is Slow, and has moved this turn": profile.slow and unit.moved,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def ready(draft: Draft, units: Sequence[Unit], square: Square | None = None) -> list[Unit]:
    return [unit for unit in units if not draft.profile(unit).unarmed and not hindrance(draft, unit, square)]


def _attackers(draft: Draft, seat: Seat, order: orders.Command, square: Square | None) -> list[Unit]:
    units = naming.picked(draft.state, seat, order)
    if able := ready(draft, units, square):
        return able
    raise IllegalOrder("attack.unable", f"{title(units[0])} {hindrance(draft, units[0], square) or 'is unarmed'}.")


def spend_action(draft: Draft, units: Sequence[Unit]) -> list[Unit]:
    return draft.change(hiding.reveal(draft, units), acted=True, working=False)


def _those(draft: Draft, units: Sequence[Unit], can: Callable[[Combat, Fighter], bool]) -> list[Unit]:
    field = Combat(draft, units[0].owner, None, "")
    return [unit for unit in units if can(field, field.fighter(unit))]


def swoop(draft: Draft, units: Sequence[Unit]) -> list[Unit]:
    """Those with no Range come down to fight, unless it is lava."""
    high = [u for u in units if not u.carrier and not draft.profile(u).range and sight.airborne(draft.state, u)]
    if high and draft.state.ground(high[0].square).terrain != "lava":
        carrying.touch_down(draft, high)
    return draft.fresh(units)


def attack(draft: Draft, seat: Seat, order: orders.Attack) -> None:
    state = draft.state
    units = _attackers(draft, seat, order, order.at and naming.on_map(state, order.at))
    faults = []
    groups = [units] if order.at else by_square(units)
    for group in groups:
        square = order.at or group[0].square
        if fault := (_at_building if order.building else _at_units)(draft, draft.fresh(group), square, order):
            faults.append(fault)
    if len(faults) == len(groups):
        raise draft.doubt(faults[0])


def _at_units(draft: Draft, units: list[Unit], square: Square, order: orders.Attack) -> IllegalOrder | None:
    state, seat = draft.state, units[0].owner
    go = orders.Move(order.who, square)
    if not (foes := sight.enemies(state, seat, square)):
        city = sight.known_city(state, seat, square)
        better = orders.Assault(order.who, square) if city and city.owner != seat else go if order.at else None
        reason = f"You see no enemy unit at {square}. A shot needs one of yours there to see for it."
        if sight.sees(state, seat, square) and sight.glimpse(state, seat, square).forces:
            reason, better = (
                f"The enemies at {square} are hidden, and cannot be attacked until they fail to hide.",
                None,
            )
        return IllegalOrder("attack.nobody", reason, better)
    if not any(sight.airborne(state, foe) for foe in foes):
        swoop(draft, [unit for unit in units if unit.square == square])
    able = _those(draft, draft.fresh(units), lambda field, fighter: any(field.candidates(fighter, square)))
    if not able:
        return _out_of_reach(draft, draft.fresh(units), foes, order)
    able = spend_action(draft, able)
    for shooters in by_square(unit for unit in able if unit.square != square):
        _shoot(draft, draft.fresh(shooters), square)
    if close := draft.fresh(unit for unit in able if unit.square == square):
        battle.fight(draft, seat, square, "attack", close)
    return None


def _out_of_reach(draft: Draft, units: Sequence[Unit], foes: Sequence[Unit], order: orders.Attack) -> IllegalOrder:
    """Why none of them can attack, told of the one with most Range."""
    state, square = draft.state, foes[0].square
    field = Combat(draft, units[0].owner, None, "")
    best = field.fighter(max(units, key=lambda unit: draft.profile(unit).range))
    who, profile, far = title(best.unit), best.profile, distance(best.unit.square, square)
    ground = sorted({foe.section for foe in foes if not sight.airborne(state, foe)}, key=SECTIONS.index)
    city, better = state.cities.get(square), list[Order]()
    if any(reaches(best, square, place) for place in ground):
        reason = "Those within reach are Defenseless, and cannot be attacked until their allies there are dead."
    elif far > profile.range + (best.place == AIR and profile.range > 0):
        reason, better = (
            f"{square} is {far} away, and {who} has a Range of {profile.range}.",
            [orders.Move(order.who, square)],
        )
    elif not ground and profile.range < 2:
        reason = f"The enemy is in airspace. From the ground that takes a Range of 2, and {who} has {profile.range}."
    elif not ground:
        reason = "The enemy is in airspace, which the Dungeon cannot reach, nor a Garrison without a Tall Tower."
        better = [orders.Enter(order.who, "courtyard")] * (not far)
    elif profile.arcs and not far:
        reason = f"{who} cannot attack units in its own square."
    elif best.place == AIR and not profile.range:
        reason, better = f"{who} has no Range, so it must land to fight those below.", [orders.Land(order.who)]
    else:
        source = "another square" if far else "airspace" if best.place == AIR else f'"{best.place}"'
        reason = f'The nearest enemy is in the section "{ground[0]}", which cannot be attacked from {source}.'
        ours = city is not None and city.owner == best.force.seat
        better = [
            orders.Enter(order.who, ground[0]) if ours and ground[0] == "outside" else orders.Assault(order.who, square)
        ]
        better *= not ours or ground[0] == "outside"
    return IllegalOrder("attack.out_of_reach", reason, next(iter(better), None))


def _shoot(draft: Draft, shooters: Sequence[Unit], square: Square) -> None:
    """One volley into another square, unanswered."""
    seat = shooters[0].owner
    if draft.unforeseeable(seat):
        return
    field = Combat(draft, seat, shooters[0].square, "volley")
    field.ready_scavengers(square)
    for fighter in map(field.fighter, shooters):
        fighter.ordered = True
        if is_able(fighter):
            field.volley(fighter, square, regardless=True)
    field.finish()


def _at_building(draft: Draft, units: list[Unit], square: Square, order: orders.Attack) -> IllegalOrder | None:
    state, seat = draft.state, units[0].owner
    city = state.cities.get(square) if sight.sees(state, seat, square) else None
    if not city or city.owner == seat:
        return IllegalOrder("attack.no_city", f"You see no enemy city at {square}.")
    assault = orders.Assault(order.who, square, raze=order.building == "garrison")
    if order.building == "walls" and not any(city.walls):
        return IllegalOrder("attack.no_walls", f"No wall is standing at {square}.", assault)
    assert order.building
    if not batter(draft, units, square, order.building):
        reach = "Outside, from the air or by Range" if order.building == "walls" else "the Courtyard or the Dungeon"
        return IllegalOrder("attack.out_of_reach", f"None of them can reach it. That is done from {reach}.", assault)
    return None


def batter(draft: Draft, units: Sequence[Unit], square: Square, building: str) -> bool:
    """One volley at a building, which always hits, and then the defenders' reply. Returns whether any could."""
    seat = units[0].owner
    swoop(draft, [unit for unit in units if unit.square == square])
    units = _those(draft, draft.fresh(units), lambda _, fighter: reaches(fighter, square, building, building=True))
    if not units:
        return False
    units = spend_action(draft, units)
    if draft.unforeseeable(seat):
        return True
    city, field = draft.state.cities[square], Combat(draft, seat, None, "")
    layers = list(city.walls) if building == "walls" else [city.garrison]
    total = sum(layers)
    for fighter in map(field.fighter, units):
        lunging = fighter.profile.lunges and fighter.force.square != square
        for _ in range(fighter.profile.lunges if lunging else 1 + fighter.profile.extra_attacks):
            if (layer := next((index for index, hp in enumerate(layers) if hp), None)) is not None:
                layers[layer] = max(0, layers[layer] - _demolition(draft, fighter))
    draft.set_city(replace(city, walls=tuple(layers)) if building == "walls" else replace(city, garrison=layers[0]))
    detail = f"{total - sum(layers):,} damage, leaving {sum(layers):,} HP"
    for witness in sight.witnesses(draft.state, square):
        draft.tell(witness, "battered", square, f"{building} of {city.name}", detail)
    if not any(layers) and building == "garrison":
        conquest.raze(draft, seat, square)
    elif not any(layers):
        _abandon_walls(draft, square)
    if (close := draft.fresh(unit for unit in units if unit.square == square)) and seat in draft.state.living:
        battle.fight(draft, seat, square, "reply", close)
    return True


def _demolition(draft: Draft, fighter: Fighter) -> int:
    profile = fighter.profile
    damage = fighter.force.offence(fighter)[1] + FROM_ABOVE * (fighter.place == AIR)
    if profile.ground_throws:
        damage -= profile.damage
    throws = profile.ground_throws or profile.throws
    rolled = sum(draft.roll(fighter.force.seat, sides, count) for count, sides in throws)
    block = 0 if profile.pierces else BUILDING_BLOCK
    done = max(0, (rolled + damage) * (SIEGE_FACTOR if profile.siege else 1) - block)
    if throws:
        siege = f", times {SIEGE_FACTOR} (siege)" if profile.siege else ""
        draft.explain(
            lambda: (
                f"for the damage of {title(fighter.unit)} to a building: "
                f"{rolled} + {damage} (its damage bonus){siege}, less {block} (Block), does {done}"
            )
        )
    return done


def _abandon_walls(draft: Draft, square: Square) -> None:
    for seat in draft.state.living:
        if stranded := [unit for unit in draft.state.sides[seat].at(square) if unit.section == "walls"]:
            lost = "courtyard" in sections.held(draft.state, seat, square)
            draft.change(stranded, section="outside" if lost else "courtyard")


def bombard(draft: Draft, seat: Seat, order: orders.Bombard) -> None:
    """It may fire blind, and then its owner learns only that it fired."""
    squares = [naming.on_map(draft.state, square) for square in dict.fromkeys(order.squares)]
    units = _attackers(draft, seat, order, None)
    faults = [cannot_bombard(draft, unit, squares) for unit in units]
    if not (guns := [unit for unit, fault in zip(units, faults, strict=True) if not fault]):
        raise IllegalOrder("bombard.cannot", f"{title(units[0])} {faults[0]}.")
    for battery in by_square(spend_action(draft, guns)):
        draft.change((unit for unit in battery if draft.profile(unit).rockets), spent=ALL_SPENT, moved=True)
        if not (battery := draft.fresh(battery)):
            continue
        draft.tell(seat, "fired", battery[0].square, label(battery), " and ".join(squares))
        if draft.unforeseeable(seat):
            continue
        field = SpellCombat(draft, seat, battery[0].square, "bombardment")
        for gun in map(field.fighter, battery):
            attack, bonus = (figure + FROM_ABOVE * (gun.place == AIR) for figure in gun.force.offence(gun))
            for square in squares:
                shot = f"the shot of {title(gun.unit)} at {square}"
                if gun.hp > 0 and draft.hits_square(seat, attack, SQUARE_DEFENSE, shot):
                    field.devastate(gun, square, _bombardment(draft, gun, bonus))
        field.finish()


def _bombardment(draft: Draft, gun: Fighter, bonus: int) -> int:
    profile = gun.profile
    rolled = sum(draft.roll(gun.force.seat, sides, count) for count, sides in profile.throws)
    damage = profile.rockets or (rolled + bonus) * profile.bombards // 100
    how = "a rocket always" if profile.rockets else f"{profile.bombards}% of {rolled} + {bonus} (its damage bonus)"
    draft.explain(lambda: f"for that shot's damage: {how} does {damage}" if profile.throws else "")
    return damage


def cannot_bombard(draft: Draft, unit: Unit, squares: Sequence[Square]) -> str | None:
    profile = draft.profile(unit)
    reach = profile.range + sight.airborne(draft.state, unit)
    reasons = {
        "has neither Artillery nor Rocket Launchers": not (profile.bombards or profile.rockets),
        "bombards one square a turn": len(squares) > 1 and not profile.rockets,
        "fires only in a turn when it has not moved": profile.rockets and (unit.moved or unit.spent),
        f"has a Range of {reach}": any(distance(unit.square, square) > reach for square in squares),
        "cannot fire on its own square": profile.arcs and unit.square in squares,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)
