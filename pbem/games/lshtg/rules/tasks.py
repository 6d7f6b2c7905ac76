"""Orders that last, such as routes, work and assaults. Each starts at once and goes on every turn."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.labels import label, title
from pbem.games.lshtg.model.pieces import CitySection, Task, Unit
from pbem.games.lshtg.rules import (
    attacks,
    battle,
    carrying,
    casualties,
    economy,
    movement,
    naming,
    policies,
    scouting,
    sections,
    sight,
    stacks,
)
from pbem.games.lshtg.rules.draft import PARTIES, Draft
from pbem.games.lshtg.rules.stacks import by_square, grouped, is_named


def movers_of(draft: Draft, units: list[Unit]) -> list[Unit]:
    """Those who go under their own power. A passenger sent off without its carrier gets down."""
    numbers = {unit.number for unit in units}
    carrying.dismount(draft, [unit for unit in units if unit.carrier and unit.carrier not in numbers])
    return [unit for unit in draft.fresh(units) if not unit.carrier]


def _assign(draft: Draft, units: list[Unit], task: Task) -> None:
    """Check that every party has a way, and only then set them going."""
    seat = units[0].owner
    able = [unit for unit in units if draft.profile(unit).move or unit.square == task.goal]
    if not able:
        raise IllegalOrder("move.immobile", f"{title(units[0])} has no Move. Something must carry it.")
    task = replace(task, party=draft.next_number(seat, PARTIES))
    parties = by_square(able)
    for party in parties:
        for goal in task.circuit or [task.goal]:
            if movement.route(draft, party, replace(task, goal=goal)) is None:
                terrain = sight.known_ground(draft.state, seat, goal).terrain
                why = f"it is {terrain}" if terrain in ("mountain", "lava") else "mountains or lava bar the way"
                raise IllegalOrder("move.no_way", f"{label(party)} cannot get to {goal} on foot: {why}.")
    for party in parties:
        # The same order again loses neither banked movement nor digging done.
        same = [unit for unit in party if unit.task and (unit.task.goal, unit.task.via) == (task.goal, task.via)]
        own = replace(task, dug=max((unit.task.dug for unit in same if unit.task), default=0))
        kept = {unit.number for unit in same}
        draft.put(
            [replace(u, task=own, banked=u.banked * (u.number in kept), working=False) for u in draft.fresh(party)]
        )
        _pursue(draft, draft.fresh(party), own)


def move(draft: Draft, seat: Seat, order: orders.Move) -> None:
    state = draft.state
    goal, via = naming.place(state, seat, order.to), tuple(naming.on_map(state, square) for square in order.via)
    units = movers_of(draft, naming.picked(state, seat, order))
    if order.manner == "aloft" and (walker := next((u for u in units if not draft.profile(u).flies), None)):
        raise IllegalOrder("fly.cannot", f"{title(walker)} cannot fly.", replace(order, manner=""))
    _assign(draft, units, Task("move", 0, goal, via, order.hide, order.manner))


def explore(draft: Draft, seat: Seat, order: orders.Explore) -> None:
    """An army or a named stack keeps together. Others go one by one, to see the more."""
    units = movers_of(draft, naming.picked(draft.state, seat, order))
    if not (able := [unit for unit in units if draft.profile(unit).move]):
        raise IllegalOrder("move.immobile", f"{title(units[0])} has no Move. Something must carry it.")
    parties = grouped(able, lambda u: (u.square, u.army or (u.stack if is_named(u.stack) else u.number)))
    if len(parties) > orders.LONGEST_LIST:
        reason = f"{orders.LONGEST_LIST} units at most explore by one order, unless they are in an army."
        raise IllegalOrder("explore.too_many", reason)
    for party in parties.values():
        if party := draft.fresh(party):
            _assign(draft, party, Task("explore", 0, party[0].square, hide=True))


def patrol(draft: Draft, seat: Seat, order: orders.Patrol) -> None:
    squares = tuple(naming.on_map(draft.state, square) for square in order.squares)
    units = movers_of(draft, naming.picked(draft.state, seat, order))
    if len(set(squares)) == 1:
        squares = squares[0], naming.main_body(units)
    if len(set(squares)) == 1:
        raise IllegalOrder("patrol.nowhere", f"They are at {squares[0]} already. Name another square to patrol to.")
    _assign(draft, units, Task("patrol", 0, squares[0], hide=order.hide, circuit=squares))


def work(draft: Draft, seat: Seat, order: orders.Work) -> None:
    pick = order.who[0]
    if not order.at and pick.at and naming.is_square(pick.at) and not naming.matching(draft.state, seat, pick):
        reason = f'You have no {replace(pick, count=None)}. To send some there, name the square before "with".'
        raise IllegalOrder("work.elsewhere", reason, orders.Work((replace(pick, at=None, idle=True),), pick.at))
    units = naming.picked(draft.state, seat, order)
    if not (workers := [unit for unit in units if draft.profile(unit).works]):
        raise IllegalOrder("work.cannot", f"{title(units[0])} lacks the Work ability. Citizens and Warriors have it.")
    goals = grouped(movers_of(draft, workers), lambda unit: naming.on_map(draft.state, order.at or unit.square))
    for square, group in {economy.worksite(draft, seat, square, order): g for square, g in goals.items()}.items():
        _assign(draft, group, Task("work", 0, square, manner="on foot"))


def assault(draft: Draft, seat: Seat, order: orders.Assault) -> None:
    units = movers_of(draft, naming.picked(draft.state, seat, order))
    square = naming.on_map(draft.state, order.at or naming.main_body(units))
    city = sight.known_city(draft.state, seat, square)
    if not city or city.owner == seat:
        better = orders.Move(order.who, square) if order.at else None
        raise draft.doubt(IllegalOrder("assault.no_city", f"You know of no enemy city at {square}.", better))
    _assign(draft, units, Task("raze" if order.raze else "capture", 0, square))


def halt(draft: Draft, seat: Seat, order: orders.Halt) -> None:
    """Casters with no other order to drop stop casting. An army that is halted on the march casts on."""
    units = naming.picked(draft.state, seat, order)
    if not any(unit.task for unit in units) and any(unit.policy.spells for unit in units):
        if not any(pick.but for pick in order.who):
            policies.set_policy(draft, seat, orders.StopCasting(order.who))
        draft.put([replace(unit, policy=replace(unit.policy, spells=())) for unit in draft.fresh(units)])
    draft.change(units, task=None, banked=0, working=False)


def disband(draft: Draft, seat: Seat, order: orders.Disband) -> None:
    casualties.lose(draft, naming.picked(draft.state, seat, order), "disbanded", died=False)


def carry_on(draft: Draft, seat: Seat) -> None:
    """After a seat's orders. Recruits come last, so that they head for where their army now is."""
    state, side = draft.state, draft.state.sides[seat]
    parties = grouped((unit for unit in side.units.values() if unit.task), lambda unit: (unit.square, unit.task))
    joining = []
    for (_, task), party in parties.items():
        assert task
        if task.kind == "join":
            joining.append((task, party))
        elif len(state.living) > 1 and (party := draft.fresh(party)):
            _pursue(draft, party, task)
    if joining and len(state.living) > 1:
        _join(draft, seat, joining)
    workers = (unit for unit in side.units.values() if unit.task and unit.task.kind == "work")
    for (square, task), party in grouped(workers, lambda unit: (unit.square, unit.task)).items():
        assert task
        if (square == task.goal and state.ground(square).site) or movement.route(draft, party, task) == []:
            economy.toil(draft, party, task)
        else:
            draft.change(party, working=False)


def _is_on_its_peak(draft: Draft, party: list[Unit], task: Task) -> bool:
    """A mountain is dug from its foot."""
    return task.kind == "work" and draft.state.ground(party[0].square).terrain == "mountain"


def _pursue(draft: Draft, party: list[Unit], task: Task) -> None:
    if not party:
        return
    if task.kind in ("explore", "patrol"):
        (scouting.explore if task.kind == "explore" else scouting.patrol)(draft, party, task)
        return
    settled = party[0].square == task.goal and not task.via and not _is_on_its_peak(draft, party, task)
    if not (settled or movement.walk(draft, party, task)) or not (party := draft.fresh(party)):
        return
    if task.kind == "move":
        _rest(draft, party, task)
    elif task.kind in ("capture", "raze"):
        _storm(draft, party, task)


def _rest(draft: Draft, party: list[Unit], task: Task) -> None:
    """At the end of a route, where all is quiet, fliers land and everyone goes into a city of their own."""
    state, seat, square = draft.state, party[0].owner, party[0].square
    party = draft.change(party, task=None)
    if task.manner == "aloft" or sight.enemies(state, seat, square) or state.ground(square).terrain == "lava":
        return
    city = state.cities.get(square)
    if city and city.owner == seat:
        for start, group in grouped(party, lambda unit: unit.section).items():
            sections.shift(draft, group, sections.furthest(state, seat, square, start, "garrison"))
    else:
        carrying.alight(draft, party)


def _join(draft: Draft, seat: Seat, parties: Sequence[tuple[Task, list[Unit]]]) -> None:
    side = draft.state.sides[seat]
    armies = grouped((unit for unit in side.units.values() if unit.army), lambda unit: unit.army)
    camps: dict[str, Square] = {army: naming.main_body(members) for army, members in armies.items()}
    arrived: dict[str, list[Unit]] = {}
    for task, party in parties:
        for army, recruits in grouped(draft.fresh(party), lambda unit: unit.army).items():
            route = replace(task, goal=camps.get(army, recruits[0].square))
            if movement.walk(draft, draft.change(recruits, task=route), route):
                arrived.setdefault(army, []).extend(recruits)
    for army, recruits in arrived.items():
        if recruits := draft.fresh(recruits):
            _report_for_duty(draft, army, recruits)


def _report_for_duty(draft: Draft, army: str, recruits: list[Unit]) -> None:
    """They take up their army's task and, where all is quiet, its section and its place on the ground."""
    state, seat, square = draft.state, recruits[0].owner, recruits[0].square
    members = (unit for unit in state.sides[seat].at(square) if unit.army == army and not unit.carrier)
    veterans = [unit for unit in members if not unit.task or unit.task.kind != "join"]
    # Those with an order speak for the army, since a hero stands by while its miners work.
    parties = grouped((unit for unit in veterans if unit.task), lambda unit: unit.task)
    model = max(parties.values(), key=len, default=veterans or recruits)[0]
    task = model.task if veterans else None
    for start, group in grouped(recruits, lambda unit: unit.section).items():
        way_in = sections.furthest(state, seat, square, start, model.section) == model.section
        if start != model.section and way_in and not sight.enemies(state, seat, square):
            sections.shift(draft, group, model.section)
    if not model.aloft:
        carrying.alight(draft, draft.fresh(recruits))
    for is_fit, group in grouped(recruits, lambda u: not task or task.kind != "work" or draft.profile(u).works).items():
        # Those who cannot work go on following until the workers are at their site.
        if is_fit or model.working or (task and task.goal == square):
            stacks.fall_in(draft, draft.change(group, task=task if is_fit else None, banked=model.banked))


def _storm(draft: Draft, party: list[Unit], task: Task) -> None:
    """Breach the walls, then push on section by section, for as long as this turn allows."""
    state, seat, square = draft.state, party[0].owner, task.goal
    goal: CitySection = "courtyard" if task.kind == "raze" else "garrison"
    while party := draft.fresh(party):
        city = state.cities.get(square)
        if not city or city.owner == seat:
            draft.change(party, task=None)
            return
        able = attacks.ready(draft, carrying.with_riders(draft, party))
        if any(city.walls):
            if not (able and attacks.batter(draft, able, square, "walls")) or draft.foreseen:
                return
        elif _advance(draft, party, goal):
            battle.fight(draft, seat, square, "entering")
        elif not able or draft.foreseen:
            return
        elif task.kind == "raze" and any(unit.section == goal for unit in able):
            if not attacks.batter(draft, able, square, "garrison"):
                return
        elif sight.enemies(state, seat, square):
            battle.fight(draft, seat, square, "attack", attacks.spend_action(draft, attacks.swoop(draft, able)))
        else:
            return


def _advance(draft: Draft, party: Sequence[Unit], goal: CitySection) -> bool:
    advanced = False
    for start, group in grouped(party, lambda unit: unit.section).items():
        reached = sections.furthest(draft.state, group[0].owner, group[0].square, start, goal)
        if reached != start:
            sections.shift(draft, group, reached)
            advanced = True
    return advanced
