from collections import Counter
from random import Random

import pytest

from pbem.engine.desk import as_lines
from pbem.engine.dice import Stream
from pbem.engine.orders import Refused
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.model.profiles import STACK, profile
from tests.games.lshtg.scenarios import RULES, given, new_game, side, town, u

MAP = ["1 * f m . 3", ". w h l $ .", "v . ? . m .", ". % . h * 2"]


def test_the_bot_expands_scouts_fights_and_takes_a_capital():
    game, dice, seen = new_game("Ada", "Ben", map="small", map_seed=3), Stream(b"bot", [], 1), Counter()
    while game.asked:
        name = game.asked[0]
        game.when(name, "\n".join(map(str, RULES.bot(game.desk(name)))), dice=dice)
        seen.update(getattr(fact, "what", type(fact)) for fact in game.told(name))
    assert game.last.play.pending.ending.reason == "Only one capital stands."
    assert min(seen[what] for what in ("founded", "cast", facts.Fought, "battered", "captured")) > 0


def menagerie(random):
    """Three sides of any types, with any abilities, at close quarters."""
    land = [f"{x},{y}" for y, row in enumerate(MAP, 1) for x, word in enumerate(row.split(), 1) if word not in "ml"]

    def realm(capital):
        units = []
        for figures in random.sample(tables().units, 14):
            abilities = [ability.name for ability in figures.abilities if random.random() < 0.6]
            units.append(u(f"{random.randint(1, 3)} {figures.name} {random.choice(land)}", *abilities))
        extras = [enhancement.name for enhancement in random.sample(tables().enhancements, 5)]
        home = town("Home", capital, *(name for name in extras if name != "No Walls"), walls=[random.choice([0, 90])])
        return side(
            *units, coin=random.choice([0, 90_000]), cities=[home], unlocked=[f.name for f in tables().units if f.cost]
        )

    turns = random.choice(["alternating", "simultaneous"])
    return given(realm("1,1"), realm("6,4"), cy=realm("6,1"), map=MAP, options={"turns": turns, "round_limit": 6})


def assert_sound(state):
    for side_ in state.sides:
        stacks, loads, places = Counter(), Counter(), {}
        for unit in side_.units.values():
            own = profile(state.data, unit)
            assert unit.wounds < own.hp and unit.flown <= 5, unit
            stacks[unit.stack] += own.slot
            assert places.setdefault(unit.stack, unit.square) == unit.square, unit
            assert unit.section == "outside" or (unit.square in state.cities and not unit.aloft and not unit.hidden), (
                unit
            )
            if unit.carrier:
                mount = side_.units[unit.carrier]
                loads[unit.carrier] += own.bulk
                assert (mount.square, mount.aloft, mount.carrier) == (unit.square, unit.aloft, 0), unit
                assert loads[unit.carrier] <= profile(state.data, mount).room and not unit.task, unit
            else:
                assert own.flies or not unit.aloft, unit
                assert unit.aloft or own.goes_anywhere or state.ground(unit.square).terrain != "lava", unit
        assert max(stacks.values(), default=0) <= STACK and side_.coin >= 0


def play_at_random(seed):
    random, dice = Random(seed), Stream(str(seed).encode(), [], 1)
    game, played = menagerie(random), 0
    while game.asked:
        name = game.asked[0]
        orders = [
            order for _ in range(5) for order in RULES.random_orders(game.desk(name), random) if str(order) != "end"
        ]
        while True:
            text = "\n".join([*map(str, orders), "end"])
            try:
                game.check(name, text)
                break
            except Refused as refused:
                orders = [
                    order for line, order in enumerate(orders, 1) if line not in {p.line for p in refused.problems}
                ]
        game.when(name, text, dice=dice).report(name)
        assert_sound(game.state)
        assert not game.asked or game.desk(game.asked[0]).check(as_lines(RULES.bot(game.desk(game.asked[0]))))
        played += len(orders)
    return played


@pytest.mark.parametrize("seed", range(2))
def test_random_orders_to_every_type_keep_the_game_sound(seed):
    assert play_at_random(seed) > 10
