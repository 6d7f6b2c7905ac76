"""What a seat's units may be ordered to do.

The picture has one mark for all of them in a square. Its choices are those of each part that a player would order by
itself: every group, every type in a mixed group, and all of them together.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

from msgspec.structs import replace

from pbem.engine import Choice, ChoiceGroup, IllegalOrder, Order, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import IMPASSABLE, Square, distance, xy
from pbem.games.lshtg.model.figures import Spell
from pbem.games.lshtg.model.labels import handle, is_hero, roster
from pbem.games.lshtg.model.orders import Pick, Who
from pbem.games.lshtg.model.paths import reachable, within
from pbem.games.lshtg.model.pieces import SECTIONS, Task, Unit
from pbem.games.lshtg.model.profiles import Profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.reports.sections.forces import Group, mark_name
from pbem.games.lshtg.reports.sections.forces import groups as groups_of
from pbem.games.lshtg.rules import attacks, cities, movement, naming, repeating, sight, tasks
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.planning import Planner
from pbem.games.lshtg.rules.stacks import grouped

# The list of everything has so many worksites and enemy cities for each part.
_NEAREST = 3
_ANY_DISTANCE, _WITHIN_RANGE = ("scry", "teleport"), ("blast", "hex", "unkill")
_ROUTINE = ("craft", "heal", "mend")


class Survey:
    """What all of a seat's choices have in common. Its `draft` is only read."""

    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.seat, self.side, self.draft = state, seat, state.sides[seat], Draft(state)
        self.rows = sight.known_rows(state, seat)
        self.sites = [square for square, ground in state.grounds.items() if ground.site]
        self.contacts = [square for square in sight.in_sight(state, seat) if sight.enemies(state, seat, square)]
        self.rivals = [city.square for city in sight.hostile_cities(state, seat)]
        self._outward: dict[Square, list[Square]] = {}
        self._posts = {square: list[Group]() for square in sorted(self.side.posts, key=xy)}
        for group in groups_of(state, seat):
            self._posts[group.square] += [] if group.is_joining else [group]

    def mark(self, square: Square) -> str:
        return mark_name(square, self.side.at(square), self._posts[square])

    def allows(self, order: Order) -> bool:
        return Planner(self.state, self.seat).attempt(order)

    def outward(self, start: Square) -> list[Square]:
        """The whole map, nearest first, so that a list that is cut short loses only the far squares."""
        if start not in self._outward:
            self._outward[start] = sorted(self.state.board.grid, key=lambda square: distance(start, square))
        return self._outward[start]

    def unused(self, stem: str) -> str:
        planned = {plan.name.casefold() for plan in self.side.planned}
        names = (name for number in count(1) if (name := f"{stem}{number}").casefold() not in planned)
        return next(n for n in names if not (naming.find_city(self.state, self.seat, n) or self.side.called(n)))

    def groups(self) -> Iterator[ChoiceGroup]:
        for square, here in self._posts.items():
            mark = self.mark(square)
            parts = self._parts(square, here)
            for (who, units), label in zip(parts, _labels(parts), strict=True):
                smaller = {unit.number for _, others in parts if len(others) < len(units) for unit in others}
                is_divided = all(unit.number in smaller for unit in units)
                part = _Part(self, mark, who, units, label, is_divided=is_divided)
                kinds = {unit.kind for unit in units}
                heroes = [orders.HERO] * (len(units) == 1 and is_hero(self.state.data, units[0]))
                names = [mark, square, *heroes, *(str(who[0]), who[0].name) * (len(who) == 1)]
                names += [*kinds] * (len(kinds) == 1) + [handle(units[0])] * (len(units) == 1)
                yield ChoiceGroup(names, part.usual(), part.further())
            yield ChoiceGroup([mark, square], self._founding(mark, square))

    def _parts(self, square: Square, here: Sequence[Group]) -> list[tuple[Who, list[Unit]]]:
        picks = [group.picks for group in here]
        for group in (group for group in here if not group.name):
            kinds = grouped(group.units, lambda unit: unit.kind)
            picks += [(Pick(kind, idle=not group.task, at=square),) for kind in kinds if len(kinds) > 1]
        found: dict[tuple[int, ...], tuple[Who, list[Unit]]] = {}
        for who in (*picks, (Pick(orders.EVERYONE, at=square),)):
            units = [unit for pick in who for unit in naming.matching(self.state, self.seat, pick)]
            if units and all(unit.square == square for unit in units):
                key = tuple(sorted(unit.number for unit in units))
                # One name is better than a list.
                found[key] = found[key] if key in found and len(found[key][0]) == 1 else (who, units)
        return list(found.values())

    def _founding(self, mark: str, square: Square) -> Iterator[Choice]:
        is_planned = any(plan.square == square for plan in self.side.planned)
        if not cities.unfit(self.state.ground(square), self.state.cities.get(square)):
            for walls in (False, True):
                now = orders.Found(self.unused("Town"), square, walls=walls)
                if cities.founding_price(self.draft, self.seat, now) <= self.side.coin:
                    yield from [Choice(now, mark)] * self.allows(now)
                elif not is_planned and len(self.side.planned) < orders.LONGEST_LIST:
                    yield Choice(replace(now, waits=True), mark, unlikely=True)


def _labels(parts: Sequence[tuple[Who, list[Unit]]]) -> list[str | None]:
    """A part goes by its name. "S2, S3" would tell a player nothing, so it says what is in those stacks."""
    names, rosters = [", ".join(map(str, who)) for who, _ in parts], [roster(units) for _, units in parts]
    labels: list[str | None] = []
    for name, made_of, (_, units) in zip(names, rosters, parts, strict=True):
        is_told = any(name == unit.army for unit in units) or name.startswith(orders.EVERYONE)
        is_told |= len(units) == 1 and units[0].kind in name
        labels.append(name if is_told else made_of if rosters.count(made_of) == 1 else f"{made_of} in {name}")
    return labels if len(parts) > 1 else [None] * len(parts)


class _Part:
    """One that `is_divided` into smaller parts leaves work and spells to those."""

    def __init__(
        self, survey: Survey, mark: str, who: Who, units: list[Unit], label: str | None, *, is_divided: bool
    ) -> None:
        self.is_divided = is_divided
        self.survey, self.mark, self.who, self.units = survey, mark, who, units
        self.square, self.label = units[0].square, label

    def _choice(self, order: Order, place: Square | None = None, *, unlikely: bool = False) -> Choice:
        # An enemy's mark goes by the name of its square.
        is_aimed = place in self.survey.contacts and not isinstance(order, orders.Move | orders.Work)
        return Choice(order, self.mark, place, place if is_aimed else None, part=self.label, unlikely=unlikely)

    def _tried(self, candidates: Iterable[Order], *, unlikely: bool = False) -> Iterator[Choice]:
        allowed = filter(self.survey.allows, candidates)
        return (self._choice(order, getattr(order, "at", None), unlikely=unlikely) for order in allowed)

    def _reach(self, units: list[Unit], task: Task) -> frozenset[Square]:
        """The squares to which these units could be sent."""
        draft = Draft(self.survey.state) if any(unit.carrier for unit in units) else self.survey.draft
        try:
            movers = tasks.movers_of(draft, units) if draft is not self.survey.draft else units
        except IllegalOrder:
            return frozenset()
        if not (able := [unit for unit in movers if draft.profile(unit).move]):
            return frozenset([self.square] * bool(movers))
        return reachable(self.survey.rows, movement.party_gait(draft, able, task), self.square)

    @cached_property
    def _destinations(self) -> frozenset[Square]:
        return self._reach(self.units, Task("move", 0, self.square))

    @cached_property
    def _near(self) -> frozenset[Square]:
        """Where they could be by the end of this turn."""
        draft, movers = self.survey.draft, [unit for unit in self.units if not unit.carrier] or self.units
        points = min(movement.moves_left(draft.profile(unit), unit) for unit in movers)
        gait = movement.party_gait(draft, movers, Task("move", 0, self.square))
        return within(self.survey.rows, gait, self.square, points)

    @cached_property
    def _workers(self) -> list[Unit]:
        return [unit for unit in self.units if not self.is_divided and self.survey.draft.profile(unit).works]

    @cached_property
    def _profiles(self) -> list[Profile]:
        return list({id(each): each for each in map(self.survey.draft.profile, self.units)}.values())

    @cached_property
    def _is_armed(self) -> bool:
        return not all(profile.unarmed for profile in self._profiles)

    def _capture(self, square: Square) -> Choice:
        return self._choice(orders.Assault(self.who, square), square, unlikely=not self._is_armed)

    @cached_property
    def _on_foot(self) -> frozenset[Square]:
        return self._reach(self._workers, Task("work", 0, self.square, manner="on foot"))

    def _nearest(self, squares: Iterable[Square], reach: frozenset[Square]) -> list[Square]:
        return sorted(reach.intersection(squares), key=lambda square: (distance(self.square, square), square))

    def usual(self) -> Iterator[Choice]:
        survey, who = self.survey, self.who
        yield from self._attacks()
        yield from self._spells(everywhere=False)
        yield from map(self._work, self._nearest(survey.sites, self._on_foot)[:_NEAREST])
        rivals = self._nearest(survey.rivals, self._destinations)[:_NEAREST]
        yield from map(self._capture, rivals)
        yield from self._moves(survey.state.board.around(self.square))
        if any(unit.task for unit in self.units):
            yield self._choice(orders.Halt(who))

    def further(self) -> Iterator[Choice]:
        survey, who, state = self.survey, self.who, self.survey.state
        rivals = self._nearest(survey.rivals, self._destinations)
        yield from map(self._capture, rivals[_NEAREST:])
        yield from (self._choice(orders.Assault(who, at, raze=True), at, unlikely=True) for at in rivals)
        sections = [section for section in SECTIONS if any(unit.section != section for unit in self.units)]
        yield from self._tried(orders.Enter(who, section) for section in sections if self.square in state.cities)
        yield from self._tried(kind(who) for kind in (orders.Fly, orders.Land, orders.Unload, orders.Fertilise))
        yield from self._tried([orders.Army(who, None if self.units[0].army else survey.unused("Army"))])
        yield from self._tried(orders.Stance(who, stance) for stance in ("fight", "return", "hold"))
        yield from self._tried([orders.Disband(who)], unlikely=True)
        yield from self._standing()
        yield from map(self._work, self._nearest(survey.sites, self._on_foot)[_NEAREST:])
        yield from self._digging()
        yield from self._moves(square for square in survey.outward(self.square) if distance(self.square, square) > 1)
        yield from self._spells(everywhere=True)

    def _standing(self) -> Iterator[Choice]:
        """Patrols are offered to the squares that are worth watching, and have no place, which a tap would pick."""
        survey, who = self.survey, self.who
        if len(self._destinations) > 1:
            yield from [self._choice(orders.Explore(who))] * (len(self.units) <= orders.LONGEST_LIST)
            posts = {*survey.sites, *(city.square for city in survey.state.cities_of(survey.seat))} - {self.square}
            watched = self._nearest(posts, self._destinations)[:_NEAREST]
            yield from (self._choice(orders.Patrol(who, (square,)), unlikely=True) for square in watched)
        spells = dict.fromkeys(spell for each in self._profiles for spell in each.spellbook if not self.is_divided)
        yield from self._tried(
            orders.KeepCasting(who, spell.name, who[-1].at) for spell in spells if spell.effect in _ROUTINE
        )
        if any(repeating.spell_of(survey.state, unit) for unit in self.units):
            yield self._choice(orders.StopCasting(who))

    def _moves(self, squares: Iterable[Square]) -> Iterator[Choice]:
        """Workers who are sent to a worksite are meant to work it, and troops sent to an enemy city to take it."""
        is_crew = self._workers and not self._is_armed
        is_force = self._is_armed and len(self.units) > 1
        other_ends = {*(self.survey.sites if is_crew else self.survey.rivals if is_force else ())}
        for square in squares:
            if square != self.square and square in self._destinations:
                order, is_unlikely = orders.Move(self.who, square), square in other_ends
                yield Choice(order, self.mark, square, None, None, self.label, is_unlikely, square not in self._near)

    def _work(self, square: Square) -> Choice:
        """A farm pays only one."""
        who, workers = self.who, self._workers
        if self.survey.state.ground(square).site == "farm" and len(workers) > 1:
            free = [u for u in workers if not u.carrier and self.survey.draft.profile(u).move]
            alone = [u for u in free[-1:] if square in self._reach([u], Task("work", 0, square, manner="on foot"))]
            who = (Pick(handle(alone[0])),) if alone else who
        return self._choice(orders.Work(who, square), square, unlikely=len(workers) < len(self.units))

    def _digging(self) -> Iterator[Choice]:
        state, feet = self.survey.state, self._on_foot
        for peak in self.survey.outward(self.square) if feet else ():
            if state.board.terrain(peak) == "mountain" and state.ground(peak).terrain == "mountain":
                around = feet.intersection(state.board.around(peak))
                if any(state.ground(foot).terrain not in IMPASSABLE for foot in around):
                    yield self._work(peak)

    def _attacks(self) -> Iterator[Choice]:
        survey, who, draft = self.survey, self.who, self.survey.draft
        # One in the air reaches a square further.
        reach = 1 + max(profile.range for profile in self._profiles)
        near = [square for square in (*survey.contacts, *survey.rivals) if distance(self.square, square) <= reach]
        yield from self._tried(orders.Attack(who, square) for square in survey.contacts if square in near)
        sieges = (orders.Attack(who, at, part) for at in survey.rivals if at in near for part in ("walls", "garrison"))
        yield from self._tried(sieges)
        guns = [unit for unit in self.units if draft.profile(unit).bombards or draft.profile(unit).rockets]
        for square in survey.state.board.around(self.square, reach) if (guns := attacks.ready(draft, guns)) else ():
            if not all(attacks.cannot_bombard(draft, gun, [square]) for gun in guns):
                yield self._choice(orders.Bombard(who, (square,)), square, unlikely=square not in near)

    def _spells(self, *, everywhere: bool) -> Iterator[Choice]:
        """Either those at the squares that matter, or those at all the others."""
        survey, state = self.survey, self.survey.state
        profiles = [] if self.is_divided else self._profiles
        reach = 1 + max(profile.range for profile in self._profiles)
        for spell in dict.fromkeys(spell for profile in profiles for spell in profile.spellbook):
            if spell.effect not in (*_ANY_DISTANCE, *_WITHIN_RANGE):
                # A last "at" would be read as the spell's, unless that has its own.
                order = orders.Cast(self.who, spell.name, self.who[-1].at)
                yield from [self._choice(order)] * (not everywhere and survey.allows(order))
                continue
            homes = [city.square for city in state.cities_of(survey.seat)]
            aims = {"scry": survey.rivals, "teleport": homes, "unkill": list(state.corpses)}.get(spell.effect)
            likely = survey.contacts if aims is None else aims
            squares = (
                (square for square in survey.outward(self.square) if square not in likely) if everywhere else likely
            )
            is_near = spell.effect in _WITHIN_RANGE
            yield from self._cast(spell, (s for s in squares if not is_near or distance(self.square, s) <= reach))

    def _cast(self, spell: Spell, squares: Iterable[Square]) -> Iterator[Choice]:
        """The rules are asked once for each sort of square."""
        survey, state, verdicts = self.survey, self.survey.state, dict[Hashable, bool]()
        for square in squares:
            order, sort = orders.Cast(self.who, spell.name, square), tuple[object, ...]()
            is_marked = square in survey.contacts or square in state.corpses
            if spell.effect in _WITHIN_RANGE:
                sort = (square if is_marked else distance(self.square, square),)
            elif spell.effect == "teleport":
                memory = survey.side.memories.get(square)
                is_known = sight.sees(state, survey.seat, square) or bool(memory and memory.round)
                sort = square == self.square, is_known, state.ground(square).terrain
            if sort not in verdicts:
                verdicts[sort] = survey.allows(order)
            if verdicts[sort]:
                yield self._choice(order, square, unlikely=spell.effect in _WITHIN_RANGE and not is_marked)
