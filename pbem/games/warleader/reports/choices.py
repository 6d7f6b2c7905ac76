"""All that a seat may add to its orders.

Orders run by phase and not as they are written, so each kind is listed from the moment of the turn at which it would
run. It must also leave the draft's later orders legal.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from pbem.engine import Choice, ChoiceGroup, Desk, During, End, If, IllegalOrder, Order, Preview, Seat, listed
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.evolve import evolve
from pbem.games.warleader.model.hexes import DIRECTIONS, FRONT, is_hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules import advance, fire, magic, melee, movement, naming, opening, sequence
from pbem.games.warleader.rules.dry_run import DryRun
from pbem.games.warleader.rules.queries import facing_of, has_room, is_engaged, led
from pbem.games.warleader.rules.routes import Routes
from pbem.games.warleader.rules.sequence import SEQUENCE

# Where each must be tried against the draft's later orders, the list of everything tries so many of a kind.
_FEW = 2


def preview(desk: Desk[View], draft: Sequence[Order]) -> Preview:
    """No shot or blow lands, and every spell works."""
    state: State = desk.imagine()
    if desk.seat is None or not (given := [order for order in draft if not order.anytime]):
        return desk.preview(draft)
    if state.turn.number:
        dry_run = DryRun(state, desk.seat, given)
        dry_run.finish()
        return Preview(draft, state, dry_run.facts, certain=False)
    step = opening.AwaitDeployment(desk.seat)
    for fact in step.deployed(state, _placed(state, desk.seat, draft)):
        evolve(state, fact)
    return Preview(draft, state)


def _placed(state: State, seat: Seat, draft: Sequence[Order]) -> State:
    given = (order.order if isinstance(order, During) else order for order in draft if not order.anytime)
    meant = (o if not isinstance(o, If) else o.then if naming.holds(state, o.condition) else o.otherwise for o in given)
    return opening.AwaitDeployment(seat).trial(state, [order for order in meant if order and order != End()])


def choices(desk: Desk[View], preview: Preview) -> Iterator[Choice | ChoiceGroup]:
    assert desk.seat is not None
    state: State = desk.imagine()
    seat = desk.seat
    if not state.turn.number:
        yield from _deploying(preview.state, _placed(state, seat, preview.orders), seat)
        return
    # The draft may call a being, and the units go by the hexes in which it leaves them.
    army = {unit.id: unit for unit in (*state.army(seat), *preview.state.army(seat))}.values()
    dry_run = DryRun(state, seat, preview.orders)
    moments = [dry_run.fork() for now in dry_run.activities() if sequence.actor(state, now) == seat]
    # What would come after a pause is not judged, and is dropped.
    is_paused = any(isinstance(sequence.bare(order), orders.Pause) for order in preview.orders)
    for unit in army:
        found = _UnitChoices(unit.id, moments)
        yield ChoiceGroup(_names(state, unit), found.usual(), found.further(), is_paused or unit.id in dry_run.unsure)
    if any(moment.now == "battle strikes" for moment in moments) and not is_paused:
        yield Choice(orders.Pause("retreat"), unlikely=True)


def _names(state: State, unit: Unit) -> list[str]:
    return [unit.id, unit.id.rstrip("0123456789 "), state.data.roster[unit.id].code, unit.hex, unit.hex[1:]]


def _deploying(state: State, placed: State, seat: Seat) -> Iterator[ChoiceGroup]:
    zone = opening.zone(state, seat)

    def places(unit: Unit) -> Iterator[Choice]:
        mounted = state.figures(unit).is_mounted
        for hex in zone:
            if hex != unit.hex and state.board.can_stand(hex, mounted) and has_room(placed, hex, [unit]):
                yield Choice(orders.Deploy((unit.id,), hex), unit.id, hex)

    def facings(unit: Unit) -> Iterator[Choice]:
        for side in DIRECTIONS if has_room(placed, unit.hex, [unit]) else ():
            yield from [Choice(orders.Deploy((unit.id,), unit.hex, side), unit.id)] * (side != unit.facing)

    yield from (ChoiceGroup(_names(state, unit), places(unit), facings(unit)) for unit in state.army(seat))
    if len(placed.works) < state.data.scenario.armies[seat].stakes:
        open_hexes = (hex for hex in zone if hex not in placed.works and state.board.can_stand(hex, False))
        yield ChoiceGroup(["stakes"], (Choice(orders.Stakes(hex), place=hex) for hex in open_hexes))


class _UnitChoices:
    """`moments` has the dry run as it stands at the end of each of the seat's activities."""

    def __init__(self, id: str, moments: Sequence[DryRun]) -> None:
        self.id, self.moments = id, moments
        self._rest: list[Iterable[Choice]] = []

    def usual(self) -> Iterator[Choice]:
        for sample, lister in _kinds(self.moments[0].state, self.id) if self.moments else ():
            if not (moment := self._moment(sample)):
                continue
            unit = moment.state.units[self.id]
            found = lister(moment, unit) if unit.stands else iter(())
            is_tried = self._may_spoil(moment, type(sample))
            keep = partial(filter, partial(_spoils_nothing, moment) if is_tried else None)
            self._rest.append(keep(found))
            if lister not in (_other_moves, _turns):
                yield from keep(islice(found, _FEW if is_tried else None))

    def further(self) -> Iterator[Choice]:
        return chain.from_iterable(self._rest)

    def _moment(self, sample: Order) -> DryRun | None:
        """When such an order would run, if it were written below the draft."""
        for moment in self.moments:
            state, kind = moment.state, type(sample)
            if kind in SEQUENCE[moment.now].orders and self.id in state.units and self.id not in moment.unsure:
                above = [*moment.waiting.values()]
                if sequence.activity_for(state, moment.seat, moment.now, sample, above) == moment.now:
                    return moment
        return None

    def _may_spoil(self, moment: DryRun, kind: type[Order]) -> bool:
        later = [order for order in moment.waiting.values() if not isinstance(sequence.bare(order), orders.Pause)]
        if kind in (orders.Fire, orders.Face, orders.Build, orders.Strike):
            stack = {unit.id for unit in moment.state.at(moment.state.units[self.id].hex)}
            return any(stack & sequence.actors(moment.state, moment.seat, order) for order in later)
        return bool(later)


def _spoils_nothing(moment: DryRun, choice: Choice) -> bool:
    fork = moment.fork()
    with suppress(IllegalOrder):
        fork.obey(choice.order)
    fork.finish()
    return not fork.faults


def _allowed(moment: DryRun, candidates: Iterable[Choice]) -> Iterator[Choice]:
    """For the kinds of order that have few forms and are cheap to judge."""
    for choice in candidates:
        try:
            SEQUENCE[moment.now].orders[type(choice.order)](moment.state, moment.seat, choice.order)
        except IllegalOrder as error:
            if error.code != advance.NOT_YET_OPEN:
                continue
        yield choice


def _invocations(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    state = moment.state
    kind = orders.Pray if orders.Pray in SEQUENCE[moment.now].orders else orders.Cast
    for spell in state.data.repertoire(state.figures(unit)):
        for target in magic.targets(state, unit, spell) if (spell.kind == "prayer") == (kind is orders.Pray) else ():
            place, piece = (target, None) if is_hex(target) else (None, target)
            yield Choice(kind(spell.name, target, unit.id), unit.id, place, piece)


def _releases(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    held = (each for each in moment.state.lasting if each.caster == unit.id)
    return _allowed(moment, (Choice(orders.Release(each.spell, each.target), unit.id, unlikely=True) for each in held))


def _shots(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    return (Choice(orders.Fire(unit.id, foe.id), unit.id, target=foe.id) for foe in fire.targets(moment.state, unit))


def _charges(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    state = moment.state
    for first, charge in movement.chargeable(state, unit):
        is_broken = bool(melee.charge_broken_by(state, charge.path[-1], first.hex))
        for foe in state.at(first.hex):
            yield Choice(orders.Charge(unit.id, foe.id), unit.id, target=foe.id, unlikely=is_broken)


def _moves(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    """Attacks, and then moves to a hex. A shooter attacks only what it could not fire at."""
    state, ids = moment.state, (unit.id,)
    foes = {foe: Choice(orders.Attack(ids, foe.id), unit.id, target=foe.id) for foe in state.army(1 - unit.seat)}
    beside = [foe for foe in foes if state.board.distance(unit.hex, foe.hex) == 1]
    yield from _allowed(moment, (foes.pop(foe) for foe in beside))
    if movement.why_no_move(unit):
        return
    routes = Routes(state, [unit])
    ways, figures = routes.ways(), state.figures(unit)
    for foe, choice in foes.items():
        near = state.board.distance(unit.hex, foe.hex) <= routes.points + 1
        if near and (not figures.fire or is_engaged(state, foe)) and any(movement.contacts(routes, ways, foe)):
            yield choice if figures.is_group else Choice(choice.order, unit.id, target=foe.id, unlikely=True)
    for hex in dict.fromkeys(way.hex for way in ways if way.hex != unit.hex):
        yield Choice(orders.Move(ids, hex), unit.id, hex)


def _other_moves(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    """Up to another piece, toward an objective, and together with the rest of its hex."""
    state = moment.state
    if movement.why_no_move(unit):
        return
    routes = Routes(state, [unit])
    ways = routes.ways()
    ends = {way.hex for way in ways}
    for other in state.units.values():
        is_friend = other.seat == unit.seat
        if (other.hex != unit.hex and other.hex in ends) if is_friend else any(movement.contacts(routes, ways, other)):
            yield Choice(orders.Move((unit.id,), other.id), unit.id, target=other.id, unlikely=not is_friend)
    for hex in (hex for hex, holder in state.objectives.items() if holder != unit.seat and ways and hex not in ends):
        yield Choice(orders.Move((unit.id,), hex, toward=True), unit.id)
    free = [u for u in state.at(unit.hex) if u.stands and not movement.why_no_move(u) and u.id not in moment.unsure]
    if len(free) > 1:
        ids = tuple(each.id for each in led(state, free))
        for hex in dict.fromkeys(way.hex for way in Routes(state, led(state, free)).ways() if way.hex != unit.hex):
            yield Choice(orders.Move(ids, hex), unit.id, hex, part=listed(ids))


def _turns(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    sides = (side for side in DIRECTIONS if side != unit.facing)
    return _allowed(moment, (Choice(orders.Face((unit.id,), side), unit.id) for side in sides))


def _works(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    return _allowed(moment, [Choice(orders.Build(unit.id), unit.id)])


def _strikes(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    foes = melee.legal_targets(moment.state, led(moment.state, moment.state.at(unit.hex))[0])
    return _allowed(moment, (Choice(orders.Strike(unit.id, foe.id), unit.id, target=foe.id) for foe in foes))


def _advances(moment: DryRun, unit: Unit) -> Iterator[Choice]:
    """One that an ordinary move could better is unlikely."""
    state = moment.state
    ahead = filter(None, map(state.board.neighbours[unit.hex].get, FRONT[facing_of(state, unit.hex)]))
    is_free = state.turn.awaiting in sequence.ACTIVITIES[: sequence.ACTIVITIES.index("movement building")]
    is_free = is_free and not movement.why_no_move(unit)
    steps = (Choice(orders.Advance((unit.id,), h), unit.id, h, unlikely=is_free and not state.at(h)) for h in ahead)
    return _allowed(moment, steps)


def _kinds(state: State, id: str) -> Iterator[tuple[Order, Callable[[DryRun, Unit], Iterator[Choice]]]]:
    """For each kind of order, a sample by which to tell when it would run, and what lists it."""
    yield from ((orders.Fire(id, id), _shots), (orders.Charge(id, id), _charges), (orders.Move((id,), id), _moves))
    yield orders.Strike(id, id), _strikes
    for spell in state.data.repertoire(state.data.roster[id].figures)[:1]:
        yield from ((kind(spell.name, id, id), _invocations) for kind in (orders.Pray, orders.Cast))
        yield orders.Release(spell.name), _releases
    yield from ((orders.Build(id), _works), (orders.Advance((id,)), _advances))
    yield from ((orders.Move((id,), id), _other_moves), (orders.Face((id,), "N"), _turns))
