"""A seat's own forces and cities in words, gathered into as few lines as can each be given an order."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from pbem.engine import Order, Row, Seat, counted, listed
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import xy
from pbem.games.lshtg.model.labels import CLASSES, coin, handle, is_hero, roster, some, title
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Batch, City, Policy, Task, Unit, Works
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import cities, economy, founding, repeating
from pbem.games.lshtg.rules.carrying import LONGEST_FLIGHT
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import grouped, is_named


@dataclass(frozen=True)
class Group:
    """Units in one square with the same calling. `picks` selects them, or else their like in that square."""

    units: Sequence[Unit]
    name: str
    picks: tuple[Pick, ...]

    @property
    def square(self) -> str:
        return self.units[0].square

    @property
    def task(self) -> Task | None:
        return self.units[0].task

    @property
    def is_joining(self) -> bool:
        """An army's recruits are one group, wherever they are."""
        return self.task is not None and self.task.kind == "join"


def groups(state: State, seat: Seat) -> list[Group]:
    """Those that a player has named come first, then the largest."""

    def calling(unit: Unit) -> Hashable:
        name = unit.army or (unit.stack if is_named(unit.stack) else "")
        if unit.task and unit.task.kind == "join":
            return name
        alone = not name and (unit.name or unit.works or is_hero(state.data, unit))
        return unit.square, name, unit.number if alone else 0, unit.task and (unit.task.kind, unit.task.goal)

    found = [_group(state, units) for units in grouped(state.sides[seat].units.values(), calling).values()]
    parts = Counter(group.name for group in found if not group.is_joining)
    found = [replace(g, picks=(Pick(g.name, at=g.square),)) if g.name and parts[g.name] > 1 else g for g in found]
    return sorted(found, key=lambda group: (not group.name or group.is_joining, -len(group.units), xy(group.square)))


def mark_name(square: str, units: Sequence[Unit], groups: Sequence[Group]) -> str:
    """What the picture calls all the units in a square: their group's name, unless that looks like a template's gap."""
    names = [str(pick) for group in groups if len(group.units) == len(units) for pick in group.picks]
    return names[0] if len(names) == 1 and "{" not in names[0] else f"all at {square}"


def _group(state: State, units: list[Unit]) -> Group:
    first = units[0]
    if name := first.army or (first.stack if is_named(first.stack) else ""):
        return Group(units, name, (Pick(name),))
    if len(units) == 1:
        named = first.name or (first.kind if is_hero(state.data, first) else "")
        return Group(units, named, (Pick(named or handle(first)),))
    if len(stacks := {unit.stack for unit in units}) <= 3:
        return Group(units, "", tuple(map(Pick, sorted(stacks))))
    kinds = sorted({unit.kind for unit in units})
    return Group(units, "", tuple(Pick(kind, idle=not first.task, at=first.square) for kind in kinds[:8]))


def _doing(state: State, group: Group) -> str:
    task, city = group.task, state.cities.get(group.square)
    arrived = task and task.goal == group.square
    if not task or (arrived and task.kind in ("capture", "raze") and city and city.owner == group.units[0].owner):
        return casting(state, group.units) or "idle"
    if task.kind in ("explore", "patrol"):
        return "exploring" if task.kind == "explore" else f"patrolling {some(task.circuit, 4)}"
    if task.kind == "work" and (arrived or any(unit.working for unit in group.units)):
        ground = state.ground(task.goal)
        if not arrived:
            return f"digging at {task.goal}, {counted(economy.DIGGING_TAKES - task.dug, 'turn')} to go"
        if ground.site == "mine":
            return f"mining, {counted(economy.MINE_LASTS - ground.worked, 'turn')} left"
        left = counted(economy.RESTORING_TAKES - ground.worked, "turn")
        return "farming" if ground.site == "farm" else f"restoring the mine, with no pay for {left}"
    if arrived and task.kind != "move":
        return f"storming the city, to {task.kind} it"
    verbs = {"move": "going to", "work": "going to work at", "capture": "going to capture", "raze": "going to raze"}
    return f"{verbs[task.kind]} {task.goal}{', slowed by the ground' * any(unit.banked for unit in group.units)}"


def casting(state: State, units: Sequence[Unit]) -> str:
    """What they cast every turn, if all of them do."""
    spells = dict.fromkeys(repeating.spell_of(state, unit) for unit in units)
    names = [f"{each.spell}{f' at {each.at}' * bool(each.at)}" for each in spells if each]
    return f"casting {some(names, 2)} every turn" if len(names) == len(spells) else ""


def _condition(units: Sequence[Unit]) -> list[str]:
    states = Counter[str]()
    for unit in units:
        if unit.section != "outside":
            states[f"{'on' if unit.section == 'walls' else 'in'} the {unit.section.title()}"] += 1
        if unit.aloft or unit.carrier or unit.hidden or unit.wounds or unit.unpaid or unit.unkilled or unit.flown:
            left = LONGEST_FLIGHT - unit.flown
            flight = (
                "carried"
                if unit.carrier
                else f"aloft for {left} more at most"
                if unit.aloft
                else "resting" * (not left)
            )
            marks = flight, "hidden" * unit.hidden, "wounded" * bool(unit.wounds), "unpaid" * unit.unpaid
            states.update(filter(None, (*marks, "unkilled" * bool(unit.unkilled))))
        for affliction in unit.afflictions:
            states[affliction.ailment] += 1
    return [state if count == len(units) else f"{count:,} {state}" for state, count in states.items()]


def described(state: State, group: Group) -> str:
    return row(state, group).line


def row(state: State, group: Group) -> Row:
    units = group.units
    if group.is_joining:
        army = group.name or "an army"
        return Row(f"On the way to join {army}: {roster(units)}", ["", roster(units), f"on the way to join {army}"])
    if len(units) == 1 and not (units[0].army or is_named(units[0].stack)):
        who = title(units[0])
    else:
        stacks = sorted({unit.stack for unit in units}, key=lambda stack: (len(stack), stack))
        who = f"{group.name}, {roster(units)}" if group.name else roster(units)
        who += f" ({listed(stacks)})" if len(stacks) <= 3 and not group.name else ""
    notes = list(filter(None, [*_condition(units), _doing(state, group)]))
    return Row(f"{group.square}: {'; '.join([who, *notes])}", [group.square, who, "; ".join(notes)])


def officers(state: State, seat: Seat) -> list[str]:
    """Leaders, casters and named units, the hero first. Those that are alike and together share a line."""
    notable = [unit for unit in state.sides[seat].units.values() if _is_notable(state, unit)]
    notable.sort(key=lambda unit: (not is_hero(state.data, unit), not unit.name, -unit.level, not unit.mana))
    alike = grouped(notable, lambda unit: (unit.kind, unit.square, unit.army, _particulars(state, unit)))
    return [
        f"{kind} {some([handle(unit) for unit in units])} at {square}{f', in {army}' * bool(army)}: {particulars}"
        for (kind, square, army, particulars), units in alike.items()
    ]


def _is_notable(state: State, unit: Unit) -> bool:
    return bool(unit.name or unit.lucky or unit.mana or unit.stored or unit.works) or profile(state.data, unit).leads


def _particulars(state: State, unit: Unit) -> str:
    own, levels = profile(state.data, unit), state.data.unit[unit.kind].levels
    exp = f" ({unit.exp}/{levels[unit.level - 1].exp} exp)" if unit.level <= len(levels) else ""
    spells = [spell.name for spell in own.spellbook if spell.effect != "store"]
    parts = [
        f"level {unit.level}{exp}",
        f"HP {own.hp - unit.wounds}/{own.hp}" * bool(unit.wounds),
        f"{CLASSES.get(unit.lucky or '', '')} leader +{own.leadership}".strip() * bool(own.leadership),
        f"{unit.mana} mana for {listed(spells, 'or')}" * bool(spells),
        f"{unit.stored} mana stored" * bool(unit.stored),
        casting(state, [unit]),
        f"crafting 1 {unit.crafting.kind}" if unit.crafting else "",
        f"unkilled for {counted(unit.unkilled.turns, 'round')}" if unit.unkilled else "",
        *dict.fromkeys(unit.abilities),
        *unit.items,
    ]
    production = f". {producing(state, unit.works)}" if unit.works else ""
    return ", ".join(filter(None, parts)) + production


def producing(state: State, works: Works) -> str:
    def batches(which: Sequence[Batch]) -> str:
        return ", ".join(f"{batch.count:,} {batch.kind}" for batch in which[:6]) + ", ..." * (len(which) > 6)

    parts = []
    if works.started:
        left = Fraction(state.data.unit[works.started].build_turns or 1) - Fraction(works.progress)
        parts.append(f"1 {works.started} in {counted(-(-left // 1), 'turn')}")
    parts += [batches(works.queue)] * bool(works.queue and works.queue != works.cycle)
    parts += [f"{batches(works.cycle)}, repeating"] * bool(works.cycle)
    goals = grouped(works.rallies, lambda point: _rallying(point.square, point.army))
    rallies = [f"{some([point.kind for point in points], 3)} units {goal}" for goal, points in goals.items()]
    if works.rally or works.army:
        rallies.append(f"{'others' if rallies else 'units'} {_rallying(works.rally, works.army)}")
    return f"Producing {'; then '.join(parts) or 'nothing'}." + f" New {'; '.join(rallies)}." * bool(rallies)


def _rallying(square: str | None, army: str) -> str:
    return f"join {army}" if army else f"go to {square}" if square else "stay"


def planned(state: State, seat: Seat) -> list[str]:
    """Each city that waits to be founded, with its price."""
    plans = state.sides[seat].planned
    draft = Draft(state) if plans else None
    prices = [cities.founding_price(draft, seat, founding.order_of(plan)) for plan in plans if draft]
    return [f"{plan.name} at {plan.square} ({coin(price)} coin)" for plan, price in zip(plans, prices, strict=True)]


def fabric(city: City) -> str:
    walls = f"walls {' + '.join(f'{hp:,}' for hp in city.walls)} HP" if city.walls else "no walls"
    extras = [name for name in city.enhancements if name != "No Walls"]
    return ", ".join([f"level {city.level}", walls, f"Garrison {city.garrison} HP", *extras])


def task_order(picks: tuple[Pick, ...], task: Task) -> Order | None:
    """The order that gave a task."""
    if task.kind == "move":
        return orders.Move(picks, task.goal, task.via, task.hide, task.manner)
    if task.kind == "work":
        return orders.Work(picks, task.goal)
    if task.kind in ("explore", "patrol"):
        return orders.Explore(picks) if task.kind == "explore" else orders.Patrol(picks, task.circuit, task.hide)
    return None if task.kind == "join" else orders.Assault(picks, task.goal, task.kind == "raze")


def doctrines(state: State, seat: Seat) -> list[Order]:
    """The orders that set the policies which pass to newcomers. A hero has none, so its own are left out."""
    kept = (d for d in state.sides[seat].doctrines if d.scope not in state.data.settings.heroes)
    return [order for doctrine in kept for order in policy_orders((Pick(doctrine.scope),), doctrine.policy)]


def policy_orders(picks: tuple[Pick, ...], policy: Policy) -> list[Order]:
    given: list[Order] = [orders.Stance(picks, policy.stance)] if policy.stance else []
    lists = (orders.Target, policy.targets), (orders.Shield, policy.shields), (orders.Plan, policy.plan)
    given += [kind(picks, names) for kind, names in lists if names]
    given += [orders.KeepCasting(picks, each.spell, each.at, each.on, each.mana) for each in policy.spells]
    return given + [orders.Allow(picks, p.ability, p.allowed, p.reserve, p.using or None) for p in policy.permits]
