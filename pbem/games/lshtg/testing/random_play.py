"""Play for testing: varied bots, orders of every kind, rulings, and worlds that differ only in the unseen."""

from fractions import Fraction
from random import Random
from typing import Any

from msgspec.structs import replace

from pbem.engine import Correction, Desk, End, Fact, If, Order, Seat
from pbem.games.lshtg import bot
from pbem.games.lshtg.model import corrections, facts, orders
from pbem.games.lshtg.model.board import IMPASSABLE, Ground, Square, at
from pbem.games.lshtg.model.figures import Data
from pbem.games.lshtg.model.labels import handle
from pbem.games.lshtg.model.orders import RANKS, Pick
from pbem.games.lshtg.model.pieces import SECTIONS, Batch, City, Corpse, Doctrine, Policy, Unit, Works, Zone
from pbem.games.lshtg.model.profiles import profile
from pbem.games.lshtg.model.state import Side, State
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.rules import production
from pbem.games.lshtg.rules.opening import HERO


def spar(desk: Desk[View], random: Random) -> list[Order]:
    """The bot with any hero, which now and then also produces some other type or gives an order at random."""
    assert desk.seat is not None
    if desk.question and desk.question.kind == HERO:
        return [orders.Hero(random.choice(desk.setup.data.settings.heroes))]
    player = bot.convene(desk.imagine(), desk.seat)
    cities, data = player.state.cities_of(desk.seat), desk.setup.data
    if len(cities) > 2 and random.random() < 0.25:
        kind, city = (
            random.choice([f.name for f in data.units if f.cost and "00" not in str(f.build_turns)]),
            cities[-1],
        )
        lacking = tuple(need for need in production.requirements(data, kind) if need not in city.enhancements)
        unlock = [orders.Unlock((kind,))] * (kind not in player.side.unlocked)
        player.attempt(
            *unlock, *[orders.Buy(city.name, lacking)] * bool(lacking), orders.Queue(city.name, (Batch(kind),))
        )
    if random.random() < 0.2 and isinstance(
        order := _any_order(player.state, desk.seat, random), orders.Cast | orders.Attack | orders.Bombard | orders.Load
    ):
        player.attempt(order)
    return player.conclude()


def feature_used(fact: Fact) -> list[str]:
    """The types that were produced, or in a fight."""
    if isinstance(fact, facts.Produced):
        return [batch.kind for batch in fact.batches]
    return [tally.kind for tally in fact.tallies if tally.owner == fact.seat] if isinstance(fact, facts.Fought) else []


def random_orders(desk: Desk[View], random: Random) -> list[Order]:
    assert desk.seat is not None
    state = desk.imagine()
    chosen = [_any_order(state, desk.seat, random) for _ in range(random.randint(1, 6))]
    if not chosen[0].anytime and random.random() < 0.2:
        compare: Any = random.choice(["<", "<=", "=", ">=", ">"])
        conditions = (
            orders.EnemiesAt(_square(state, random), compare, 1),
            orders.CoinIs(compare, 1000),
            orders.Strength(Pick("Warrior"), compare, 2),
        )
        chosen[0] = If(random.choice(conditions), chosen[0])
    return [*chosen, End()] if random.random() < 0.9 else chosen


def _square(state: State, random: Random) -> Square:
    return at(random.randint(1, state.board.width), random.randint(1, state.board.height))


def _any_order(state: State, seat: Seat, random: Random) -> Order:
    data, side, choice = state.data, state.sides[seat], random.choice
    units = list(side.units.values()) or [Unit(seat, 1, "Warrior", state.board.capitals[seat])]
    unit = choice([unit for unit in units if unit.mana or unit.level > 1] * (random.random() < 0.4) or units)
    own, figures = profile(data, unit), data.unit[unit.kind]
    who = (
        choice(
            [
                Pick(handle(unit)),
                Pick(unit.army or unit.stack or "S1"),
                Pick(unit.kind),
                Pick(unit.kind, 2, True),
                Pick("all", at=unit.square),
            ]
        ),
    )
    near, far = (
        choice(state.board.around(unit.square, 2)),
        choice([_square(state, random), *state.board.capitals, *state.grounds]),
    )
    city, name = choice([c.name for c in state.cities_of(seat)] + [handle(unit), "all"]), f"Name{random.randint(1, 9)}"
    kind, spell = choice([*side.unlocked, choice(data.units).name]), choice(own.spellbook or data.spells)
    coin_toss, ranks = random.random() < 0.5, (choice(RANKS), kind)
    bearing: Any = choice(["fight", "return", "hold"])
    manner: Any = choice(["", "", "", "aloft", "on foot"])
    building: Any = choice([None, None, "walls", "garrison"])
    return choice(
        [
            orders.Hero(choice(data.settings.heroes)),
            orders.Stack(who, choice([None, name])),
            orders.Army(who, choice([None, name])),
            orders.Rename(who, name),
            orders.Disband((Pick(unit.kind, 1),)),
            orders.Load(who, (Pick("all", at=unit.square),)),
            orders.Unload(who),
            orders.Move(who, near),
            orders.Move(who, far, (near,) * coin_toss, coin_toss, manner),
            orders.Move(who, far, hide=True),
            orders.Explore(who),
            orders.Patrol(who, (near, far)[: 1 + coin_toss], coin_toss),
            orders.Halt(who),
            orders.Fly(who),
            orders.Land(who),
            orders.Enter(who, choice(SECTIONS)),
            orders.Attack(who, choice([None, near]), building),
            orders.Bombard(who, (near,)),
            orders.Assault(who, choice(state.board.capitals), coin_toss),
            orders.Work(who, choice([None, far])),
            *[orders.Cast((Pick(handle(unit)),), spell.name, choice([None, near, far]), mana=choice([None, 2]))] * 3,
            orders.Fertilise(who),
            orders.Unlock((kind,)),
            orders.Found(name, unit.square, 1, coin_toss),
            orders.Found(name, near, 1, coin_toss, waits=True),
            orders.CancelFounding(choice([None, name])),
            orders.Upgrade(city),
            orders.Buy(city, (choice(data.enhancements).name,)),
            orders.Repair(city),
            *[orders.Queue(city, (Batch(kind, random.randint(1, 10)),), coin_toss)] * 3,
            orders.Rally(city, choice([None, near, name])),
            orders.Rally(city, choice([None, far, name]), (kind,)),
            orders.KeepCasting((Pick(handle(unit)),), spell.name, choice([None, near])),
            orders.StopCasting(who),
            orders.Stance(who, bearing),
            orders.Target(who, ranks),
            orders.Shield(who, ranks),
            orders.Plan(who, tuple(ability.name for ability in figures.abilities[-3:])),
            orders.Allow(who, choice(["Blast", "Heal", "Poison", "Fireball"]), coin_toss, random.randint(0, 1)),
        ]
    )


def random_correction(state: State, random: Random) -> Correction:
    seat = random.choice(state.living)
    player, square = state.setup.names[seat], _square(state, random)
    unit = random.choice([*state.sides[seat].units.values(), Unit(seat, 0, "Warrior", square)])
    pick, figures = Pick(f"U{unit.number}"), random.choice(state.data.units)
    return random.choice(
        [
            corrections.SetCoin(player, str(Fraction(random.randint(0, 60_000), 3))),
            corrections.SetWounds(player, pick, random.randint(0, 3)),
            corrections.SetWalls(random.choice(state.board.capitals), random.randint(0, 1000)),
            corrections.ShiftUnits(player, pick, square),
            corrections.RemoveUnits(player, pick),
            corrections.RestoreUnits(
                player, figures.name, random.randint(1, 3), square, random.randint(1, len(figures.levels) + 1)
            ),
        ]
    )


def scramble(state: State, seat: Seat, random: Random) -> None:
    """A seat sees only squares with its units or cities, and those it scries. Even there it sees only looks."""
    own = state.sides[seat]
    seen = {unit.square for unit in own.units.values()} | {c.square for c in state.cities.values() if c.owner == seat}
    seen |= set(own.scried)
    # Whatever it has heard of a square that it never saw is not its to know.
    known = seen | set(own.memories)
    own.news = tuple(news for news in own.news if known.issuperset(_squares_of(news)))
    everywhere = state.board.around("1,1", 99)
    dark = [s for s in everywhere if s not in seen and state.ground(s).terrain not in IMPASSABLE]
    for other in state.living:
        if other != seat:
            _scramble_side(state, other, seen, dark, [s for s in sorted(seen) if s not in own.scried], random)
    for square, city in list(state.cities.items()):
        if city.owner != seat:
            city = replace(
                city, works=Works((Batch("Scout", random.randint(1, 9)),)) if city.owner is not None else Works()
            )
            state.cities[square] = city if square in seen else replace(city, garrison=random.randint(1, 500))
    for square in random.sample(dark, min(3, len(dark))):
        state.corpses[square] = (Corpse("Warrior", state.round),)
        ground = state.ground(square)
        if ground.site:
            state.grounds[square] = replace(ground, worked=random.randint(0, 9), items=("Sword",))
        elif square not in state.cities and not ground.cache:
            state.cities[square] = City(square, "Unseen", None)
    peaks = [s for s in everywhere if s not in seen and state.ground(s).terrain == "mountain"]
    for square in random.sample(peaks, min(2, len(peaks))):
        state.grounds[square] = Ground(square, "hill", "mine")


def _squares_of(news: facts.News) -> list[Square]:
    return news.path.split() if isinstance(news, facts.Marched) else [news.square]


def _scramble_side(
    state: State, seat: Seat, seen: set[Square], dark: list[Square], lairs: list[Square], random: Random
) -> None:
    old, data = state.sides[seat], state.data
    shift = random.randint(1, 50)
    units = [_disguised(data, unit, shift, random) for unit in old.units.values() if unit.square in seen]
    strays = [("Warrior", square, False) for square in random.sample(dark, min(4, len(dark)))]
    strays += [("Rouge", square, True) for square in random.sample(lairs, min(2, len(lairs)))]
    first = old.counters[0] + shift + 1
    units += [
        Unit(seat, n, kind, square, hidden=hidden, stack=f"Stray{n}")
        for n, (kind, square, hidden) in enumerate(strays, first)
    ]
    side = state.sides[seat] = Side(counters=(first + len(strays), *old.counters[1:]), memories=old.memories)
    side.update(units)
    side.coin, side.unlocked = Fraction(random.randint(0, 9999), 6), (*old.unlocked, random.choice(data.units).name)
    side.doctrines, side.scried = (Doctrine("all", Policy("return")),), tuple(dark[:1])
    side.zones = tuple(Zone(0, square, 0, 1) for square in dark[:1])


def _disguised(data: Data, unit: Unit, shift: int, random: Random) -> Unit:
    """It looks the same, under another number and with other orders."""
    secrets: dict[str, Any] = {
        "army": "",
        "name": "",
        "task": None,
        "working": False,
        "policy": Policy(targets=("leader",)),
    }
    carrier = unit.carrier and unit.carrier + shift
    mana = random.randint(0, profile(data, unit).mana)
    return replace(unit, number=unit.number + shift, carrier=carrier, mana=mana, exp=0, **secrets)
