"""Unlocking types, build queues, rally points, and the lucky roll."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat, listed
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.figures import Data, Luck
from pbem.games.lshtg.model.labels import CLASSES, census, coin, handle, title
from pbem.games.lshtg.model.orders import EVERYONE
from pbem.games.lshtg.model.pieces import ALL_SPENT, Batch, City, CitySection, RallyPoint, Task, Unit, Works
from pbem.games.lshtg.model.profiles import plain_profile
from pbem.games.lshtg.model.state import is_balanced
from pbem.games.lshtg.rules import carrying, casualties, cities, naming, policies, sections, sight, stacks
from pbem.games.lshtg.rules.draft import PARTIES, UNITS, Draft

Producer = City | Unit


def unlock(draft: Draft, seat: Seat, order: orders.Unlock) -> None:
    for kind in order.kinds:
        figures = draft.data.unit[kind]
        if figures.cost is None:
            source = {"hero": "a hero is chosen at the start", "random": "it comes only by the lucky roll"}
            reason = f"{kind} cannot be unlocked: {source.get(figures.group, 'a Crafter makes it')}."
            raise IllegalOrder("unlock.never", reason)
        if kind in draft.state.sides[seat].unlocked:
            raise IllegalOrder("unlock.again", f"You have already unlocked {kind}.")
        cities.spend(draft, seat, figures.unlock, f"Unlocking {kind}")
        draft.record(facts.Unlocked(seat, (kind,)), seat)


def requirements(data: Data, kind: str) -> list[str]:
    profile = plain_profile(data, kind)
    return [e.name for e in data.enhancements if profile.tags.intersection(e.permits) and not profile.factory_made]


def _called(producer: Producer) -> str:
    return producer.name if isinstance(producer, City) else handle(producer)


def producers(draft: Draft, seat: Seat) -> list[Producer]:
    kinds = {f.name for f in draft.data.units if any(s.gives.town or s.gives.factory for s in f.specials)}
    return [
        *draft.state.cities_of(seat),
        *(unit for unit in draft.state.sides[seat].units.values() if unit.kind in kinds),
    ]


def _named(draft: Draft, seat: Seat, order: orders.Queue | orders.Rally) -> list[Producer]:
    state = draft.state
    if order.city == EVERYONE:
        return list(state.cities_of(seat))
    if order.city and not naming.find_city(state, seat, order.city):
        able = {producer.number for producer in producers(draft, seat) if isinstance(producer, Unit)}
        if found := [unit for unit in naming.bearers(state, seat, order.city) if unit.number in able]:
            return list(found)
    return [naming.city(state, seat, order.city, order)]


def _set_works(draft: Draft, producer: Producer, works: Works) -> None:
    if isinstance(producer, City):
        draft.set_city(replace(producer, works=works))
    else:
        draft.change([producer], works=works)


def obstacle(draft: Draft, seat: Seat, producer: Producer, kind: str) -> IllegalOrder | None:
    figures, name = draft.data.unit[kind], _called(producer)
    if figures.cost is None:
        return IllegalOrder("queue.never", f"{kind} has no price, and cannot be produced.")
    factory = draft.profile(producer).factory if isinstance(producer, Unit) else ()
    if factory and kind not in factory:
        return IllegalOrder("queue.factory", f"{name} produces only {listed(factory)}.")
    if not factory and plain_profile(draft.data, kind).factory_made:
        makers = [f.name for f in draft.data.units if any(kind in special.gives.factory for special in f.specials)]
        return IllegalOrder("queue.factory", f"{kind} is produced only by: {listed(makers)}.")
    has = producer.enhancements if isinstance(producer, City) else ()
    lacking = tuple(need for need in requirements(draft.data, kind) if need not in has)
    bill = listed(f"{need} ({coin(draft.data.enhancement[need].cost)})" for need in lacking)
    if kind not in draft.state.sides[seat].unlocked:
        reason = f"{kind} must first be unlocked, for {coin(figures.unlock)} coin." + f" It also needs {bill}." * bool(
            bill
        )
        return IllegalOrder("queue.locked", reason, orders.Unlock((kind,)))
    if lacking:
        remedy = orders.Buy(name, lacking) if isinstance(producer, City) else None
        return IllegalOrder("queue.lacks", f"To produce {kind}, {name} needs {bill}.", remedy)
    return None


def queue(draft: Draft, seat: Seat, order: orders.Queue) -> None:
    """What is already paid for is finished first, unless production is stopped altogether."""
    for producer in _named(draft, seat, order):
        for batch in order.batches:
            if error := obstacle(draft, seat, producer, batch.kind):
                raise error
        old = producer.works or Works()
        if order.adds:
            if len(waiting := (*old.queue, *order.batches)) > orders.LONGEST_LIST:
                reason = f"A queue holds {orders.LONGEST_LIST} entries, and that of {_called(producer)} has no room."
                raise IllegalOrder("queue.full", reason, replace(order, adds=False))
            _set_works(draft, producer, replace(old, queue=waiting))
            continue
        kept = {batch.kind for batch in (*old.cycle, *order.batches)}
        if dropped := census((batch.kind, batch.count) for batch in old.queue if batch.kind not in kept):
            draft.tell(seat, "dropped", producer.square, _called(producer), dropped)
        works = replace(old, queue=order.batches, cycle=order.batches * order.repeat)
        _set_works(draft, producer, works if order.batches else replace(works, started="", progress="0"))
    if order.city == EVERYONE and not order.adds:
        _set_usual(draft, seat, replace(draft.state.sides[seat].usual_works, cycle=order.batches * order.repeat))


def _set_usual(draft: Draft, seat: Seat, works: Works) -> None:
    if works != draft.state.sides[seat].usual_works:
        draft.record(facts.UsualWorksSet(seat, works), seat)


def open_works(draft: Draft, seat: Seat, square: Square) -> None:
    """A new city takes up what was ordered for all. It has no queue if it could not make all of that one."""
    city, usual = draft.state.cities[square], draft.state.sides[seat].usual_works
    cycle = () if any(obstacle(draft, seat, city, batch.kind) for batch in usual.cycle) else usual.cycle
    if (works := replace(usual, queue=cycle, cycle=cycle)) != city.works:
        _set_works(draft, city, works)


def rally(draft: Draft, seat: Seat, order: orders.Rally) -> None:
    state, square, army = draft.state, None, ""
    if order.to and (naming.is_square(order.to) or naming.find_city(state, seat, order.to)):
        square = naming.place(state, seat, order.to)
    elif order.to:
        army = naming.claim(state, seat, order.to, reusing="army")

    def rallied(works: Works) -> Works:
        if not order.kinds:
            return replace(works, rally=square, army=army, rallies=works.rallies if order.to else ())
        # With nothing to be an exception to, "off" needs no record.
        kinds = dict.fromkeys(order.kinds) if order.to or works.rally or works.army else ()
        others = (point for point in works.rallies if point.kind not in order.kinds)
        return replace(works, rallies=(*others, *(RallyPoint(kind, square, army) for kind in kinds)))

    for producer in _named(draft, seat, order):
        _set_works(draft, producer, rallied(producer.works or Works()))
    if order.city == EVERYONE:
        _set_usual(draft, seat, rallied(state.sides[seat].usual_works))


def enlist(draft: Draft, seat: Seat, kind: str, square: Square, **fields: Any) -> Unit:
    """A new unit, which the caller has yet to put on the map."""
    policy = policies.for_recruit(draft.state, seat, kind, fields.get("army", ""))
    unit = Unit(seat, draft.next_number(seat, UNITS), kind, square, **{"policy": policy, **fields})
    return replace(unit, mana=draft.profile(unit).mana)


def produce(draft: Draft, seat: Seat) -> None:
    for producer in producers(draft, seat):
        if producer.works and (producer.works.queue or producer.works.cycle or producer.works.started):
            works, finished = _work(draft, seat, producer, producer.works)
            _set_works(draft, producer, works)
            if finished:
                _deliver(draft, seat, producer, works, finished)


def _work(draft: Draft, seat: Seat, producer: Producer, works: Works) -> tuple[Works, list[str]]:
    """One turn of work, which spills from each unit into the next."""
    stolen = cities.stolen(draft, seat, producer) if isinstance(producer, City) else 0
    left, progress, started = Fraction(100 - stolen, 100), Fraction(works.progress), works.started
    waiting, finished = list(works.queue), list[str]()
    if why := _stoppage(draft, producer):
        draft.tell(seat, "waiting", producer.square, _called(producer), why)
        return works, []
    while left:
        if not started:
            if not (waiting := waiting or list(works.cycle)):
                break
            kind, count = waiting[0].kind, waiting[0].count
            if (cost := Fraction(draft.data.unit[kind].cost or 0)) > draft.state.sides[seat].coin:
                draft.tell(
                    seat, "waiting", producer.square, _called(producer), f"the next {kind} costs {coin(cost)} coin"
                )
                break
            draft.earn(seat, -cost, f"Production of {kind}")
            started, waiting[:1] = kind, [Batch(kind, count - 1)] if count > 1 else []
        needed = Fraction(draft.data.unit[started].build_turns or 1) - progress
        if needed > left:
            progress, left = progress + left, Fraction(0)
        else:
            finished.append(started)
            progress, left, started = Fraction(0), left - needed, ""
    return replace(works, queue=tuple(waiting), started=started, progress=str(progress)), finished


def _stoppage(draft: Draft, producer: Producer) -> str | None:
    if isinstance(producer, City):
        return None
    profile = draft.profile(producer)
    if producer.unpaid:
        return "it is unpaid"
    if profile.factory:
        borne = carrying.burdens(draft.state.sides[producer.owner].at(producer.square), draft)[producer.number]
        full = (
            producer.carrier or borne + max(plain_profile(draft.data, k).bulk for k in profile.factory) > profile.room
        )
        return "it has no room on board" if full else None
    return "it is over lava" if draft.state.ground(producer.square).terrain == "lava" else None


def _deliver(draft: Draft, seat: Seat, producer: Producer, works: Works, kinds: Sequence[str]) -> None:
    square, fields = producer.square, dict[str, Any]()
    if isinstance(producer, City):
        section: CitySection = "outside" if "garrison" in sections.held(draft.state, seat, square) else "garrison"
        fields["section"] = section
    elif draft.profile(producer).factory:
        fields |= {"carrier": producer.number, "aloft": producer.aloft, "section": producer.section}
        fields["hidden"] = producer.hidden
    recruits, lucky = [], []
    for index, kind in enumerate(kinds):
        rolls = not (index and draft.data.settings.one_lucky_roll)
        made = _lucky_roll(draft, seat, kind) if rolls else [(kind, None)]
        units = [
            enlist(draft, seat, sort, square, lucky=leader, army=works.rally_point(sort).army, **fields)
            for sort, leader in made
        ]
        recruits += units
        lucky += [unit for unit in units if unit.lucky or unit.kind != kind]
    if "carrier" not in fields:
        # A party for each type, so that the quick do not wait for the slow.
        sorts = dict.fromkeys(unit.kind for unit in recruits)
        errands = {kind: _first_task(draft, seat, square, works.rally_point(kind)) for kind in sorts}
        recruits = [replace(unit, task=errands[unit.kind]) for unit in recruits]
    stacks.fall_in(draft, recruits)
    batches = tuple(Batch(kind, count) for kind, count in Counter(unit.kind for unit in recruits).items())
    draft.record(facts.Produced(seat, square, _called(producer), batches), seat)
    _tell_of_luck(draft, _called(producer), lucky)


def _tell_of_luck(draft: Draft, producer: str, lucky: Sequence[Unit]) -> None:
    if lucky:
        names = (title(unit) + (f", a leader of {CLASSES[unit.lucky]}" if unit.lucky else "") for unit in lucky)
        draft.tell(lucky[0].owner, "lucky", lucky[0].square, producer, "; ".join(names))


def _first_task(draft: Draft, seat: Seat, start: Square, point: RallyPoint) -> Task | None:
    """Those who are good for nothing else work the site that they are sent to. Soldiers guard it."""
    if point.army:
        return Task("join", draft.next_number(seat, PARTIES), start)
    if not point.square or point.square == start:
        return None
    own, ground = plain_profile(draft.data, point.kind), sight.known_ground(draft.state, seat, point.square)
    if own.works and own.unarmed and (ground.site or ground.terrain == "mountain"):
        return Task("work", draft.next_number(seat, PARTIES), point.square, manner="on foot")
    return Task("move", draft.next_number(seat, PARTIES), point.square)


def _luck_in_words(draft: Draft, luck: Luck | None) -> str:
    if not luck:
        return f"none, since it takes {min((each.roll for each in draft.data.luck), default=101)} or more"
    return f"{luck.roll} or more brings a {f'leader of {CLASSES[luck.leader]}' if luck.leader else luck.caster}"


def _lucky_roll(draft: Draft, seat: Seat, kind: str) -> list[tuple[str, Any]]:
    """The types that a finished unit turns out to be, each with its class if it is a lucky leader."""
    face = draft.roll(seat)
    luck = max((luck for luck in draft.data.luck if luck.roll <= face), key=lambda luck: luck.roll, default=None)
    draft.explain(lambda: f"for the luck of a new {kind}: {_luck_in_words(draft, luck)}")
    if not luck or luck.leader:
        return [(kind, luck and luck.leader)]
    slow = draft.data.settings.caster_joins_from
    joins = slow and Fraction(draft.data.unit[kind].build_turns or 1) >= slow
    return [*([(kind, None)] if joins else []), (luck.caster, None)]


def finish_crafting(draft: Draft, seat: Seat) -> None:
    for crafter in [unit for unit in draft.state.sides[seat].units.values() if unit.crafting]:
        assert crafter.crafting
        if crafter.crafting.turns > 1:
            crafting = replace(crafter.crafting, turns=crafter.crafting.turns - 1)
            draft.change([crafter], crafting=crafting, acted=True, spent=ALL_SPENT)
            continue
        draft.change([crafter], crafting=None)
        meant = crafter.crafting.kind
        kind, leader = (meant, None) if is_balanced(draft.state.setup) else _lucky_roll(draft, seat, meant)[-1]
        made = enlist(draft, seat, kind, crafter.square, lucky=leader, section=crafter.section, army=crafter.army)
        # Like any recruit, it keeps up with its army and takes up that army's order.
        task = _first_task(draft, seat, crafter.square, RallyPoint(kind, army=crafter.army))
        stacks.fall_in(draft, [replace(made, task=task)])
        draft.record(facts.Produced(seat, crafter.square, title(crafter), (Batch(made.kind),)), seat)
        _tell_of_luck(draft, title(crafter), [made] if leader or kind != meant else [])
        casualties.settle(draft, seat, crafter.square)
