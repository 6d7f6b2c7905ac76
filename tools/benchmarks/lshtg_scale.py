"""How a turn of lshtg grows with its armies: `python -m tools.benchmarks.lshtg_scale`.

Each case is played through the service on a new SQLite file, so its time includes reading and checking the orders,
the rules, validating and hashing the event, and the commit. It exits with 1 if ten times the units take over 15
times as long. Times are the median of several runs: CPU seconds, and then seconds by the clock.
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import msgspec

from pbem.cli.commands.serve import share_the_interpreter
from pbem.games.lshtg.model import facts
from tests.games.lshtg.scenarios import RULES, side, town, u
from tests.support.system import System

SIDE = 32
MAP = ["1 " + ". " * (SIDE - 2) + "2", *[". " * SIDE] * (SIDE - 1)]
RUNS = 9
MOST_GROWTH = 15


def realm(units):
    """Half the units each, in armies of 100 that are all on the march, and a city producing for every 500."""

    def half(left):
        count = units // 200
        armies = [u(f"100 Warrior {left + n % 10},{3 + n // 10}", army=f"Army{n}") for n in range(count)]
        return side(*armies, cities=[town(f"Town{n}", f"{left + n % 10},{20 + n // 10}") for n in range(count // 5)])

    marches = [f"move Army{n} to {1 + n % 10},{22 + n // 10}" for n in range(units // 200)]
    return half(1), half(20), [*marches, "queue all 10 Citizen repeat", "end"]


def battle(ada, ben, *orders):
    def case(units):
        def army(shares):
            return side(*(u(f"{units * share // 100} {kind} 16,16", *more) for share, kind, *more in shares))

        return army(ada), army(ben), [*orders, "attack with all", "end"]

    return case


PHALANX = [(100, "Warrior")]
MIXED = [(40, "Warforged"), (30, "Archer"), (20, "Horseman"), (5, "Knight"), (5, "Healer")]
SLOW_TO_DIE = [(100, "Goblin Slasher")]
CASES = {
    "a game of 20,000, half of them marching": (realm, 20_000),
    "2,000 Warriors a side": (battle(PHALANX, PHALANX), 2000),
    "2,000 of five types a side": (battle(MIXED, MIXED), 2000),
    "2,000 Goblin Slashers a side": (battle(SLOW_TO_DIE, SLOW_TO_DIE), 2000),
    "2,000 scavenging Ravens against Siege Turtles": (
        battle([(100, "Raven", "Oh look, it's a dead guy!")], [(100, "Siege Turtle")]),
        2000,
    ),
    "100 Blasters into a swarm of 2,000": (battle([(5, "Blaster"), (95, "Warforged")], SLOW_TO_DIE), 2000),
}


def measure(case, units):
    """CPU and clock seconds for the turn, CPU seconds and bytes for the next letter, and the attacks made."""
    ada, ben, orders = case(units)
    stage = RULES.stage(msgspec.convert({"sides": [ada, ben], "map": MAP}, RULES.types.position))
    with tempfile.TemporaryDirectory() as folder, patch.object(type(RULES), "opening", lambda _: stage):
        system = System(Path(folder))
        system.create("lshtg", "Ada", "Ben")
        system.letters()
        cpu, clock = time.process_time(), time.perf_counter()
        receipt = system.send(0, "\n".join(orders))
        cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
        assert receipt.status == "accepted", receipt
        started = time.process_time()
        letters = system.letters()
        writing, size = time.process_time() - started, max(len(letter.message.as_bytes()) for letter in letters)
        attacks = sum(fact.attacks for fact in system.game.desk(0).view.news if isinstance(fact, facts.Fought))
        system.store.close()
    return cpu, clock, writing, size, attacks


def main():
    # As in a server, once it has loaded what it needs.
    measure(realm, 200)
    share_the_interpreter()
    print("| Case | Attacks | A tenth | Whole | By the clock | Growth | Letters | Largest |")
    print("| --- " * 8 + "|")
    worst = 0
    for name, (case, units) in CASES.items():
        # In turns and by medians: a processor's speed drifts, and the least of short runs would catch its best moment.
        pairs = [(measure(case, units // 10), measure(case, units)) for _ in range(RUNS)]
        small, large = (sorted(runs)[RUNS // 2] for runs in zip(*pairs, strict=True))
        cpu, clock, writing, size, attacks = large
        worst = max(worst, cpu / small[0])
        times = f"{small[0]:.3f} s | {cpu:.2f} s | {clock:.2f} s | {cpu / small[0]:.1f} | {writing:.2f} s"
        print(f"| {name} | {attacks:,} | {times} | {size // 1000} KB |", flush=True)
    return worst > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
