"""Try the properties of the order parser and the reply reader on many more cases than the test suite can afford."""

import itertools
import time
import traceback
from collections import Counter
from random import Random

import click

from tests.support.properties import PROPERTIES

# CPU-seconds. One mail that takes long holds up every game.
SLOW = 1.0


@click.command()
@click.option("--seconds", default=240.0, show_default=True, help="CPU time, shared equally by the properties.")
@click.option("--seed", "first", default=0, show_default=True, help="The first seed.")
@click.option("--only", default="", help="Part of a property's name.")
def fuzz(seconds, first, only):
    """Print the first cases of each kind of fault, with the seed that repeats it."""
    checks, faults = [check for check in PROPERTIES if only in check.__name__], Counter()
    for check in checks:
        for seed in range(30):
            # Sample games are played at first use, which must not count as slowness.
            _fault(check, seed)
        until, seeds = time.process_time() + seconds / len(checks), itertools.count(first)
        while time.process_time() < until:
            seed = next(seeds)
            if fault := _fault(check, seed):
                faults[check.__name__, fault[0]] += 1
                if faults[check.__name__, fault[0]] <= 3:
                    click.echo(f"--only {check.__name__} --seed {seed}: {fault[0]}\n{fault[1]}")
        click.echo(f"{check.__name__}: {next(seeds) - first} cases")
    if faults:
        raise click.ClickException(f"{faults.total()} cases failed, in {len(faults)} ways.")


def _fault(check, seed):
    started = time.process_time()
    try:
        check(Random(seed))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{place.filename}:{place.lineno}", "".join(traceback.format_exception_only(error))
    taken = time.process_time() - started
    return ("slow", f"It took {taken:.1f} s.") if taken > SLOW else None


if __name__ == "__main__":
    fuzz()
