"""How units, groups and sums of coin are called, in errors and letters alike."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pbem.engine import Setup, listed
from pbem.games.lshtg.model.figures import Data
from pbem.games.lshtg.model.pieces import Sighting, Unit

CLASSES = {"LI": "Light Infantry", "HI": "Heavy Infantry", "LC": "Light Cavalry", "HC": "Heavy Cavalry", "S": "Siege"}


def coin(amount: Fraction | int | str) -> str:
    """Exactly: "1,200", "99 5/6"."""
    amount = Fraction(amount)
    whole, part = divmod(abs(amount), 1)
    words = [f"{whole:,}"] * bool(whole or not part) + [str(part)] * bool(part)
    return "-" * (amount < 0) + " ".join(words)


def is_hero(data: Data, unit: Unit) -> bool:
    return data.unit[unit.kind].group == "hero" and not unit.unkilled


def handle(unit: Unit) -> str:
    """What to type for this unit alone."""
    return unit.name or f"U{unit.number}"


def title(unit: Unit) -> str:
    return f"{unit.kind} {handle(unit)}"


def census(counts: Iterable[tuple[str, int]], most: int = 8) -> str:
    """As "12 Warrior, 2 Archer", the most numerous first."""
    total = Counter[str]()
    for kind, count in counts:
        total[kind] += count
    ranked = sorted(total.items(), key=lambda entry: (-entry[1], entry[0]))
    # "1 others" would be no shorter than its name.
    most += len(ranked) == most + 1
    rest = sum(count for _, count in ranked[most:])
    return ", ".join([f"{count:,} {kind}" for kind, count in ranked[:most]] + [f"{rest:,} others"] * bool(rest))


def roster(units: Iterable[Unit], most: int = 8) -> str:
    return census(Counter(unit.kind for unit in units).items(), most)


def forces(setup: Setup, sightings: Sequence[Sighting], most: int = 8) -> str:
    owners = sorted({group.owner for group in sightings})
    return "; ".join(
        f"{setup.names[o]}'s {census(((g.kind, g.count) for g in sightings if g.owner == o), most)}" for o in owners
    )


def some(names: Sequence[str], most: int = 8) -> str:
    return listed([*names[:most], *[f"{len(names) - most:,} more"] * (len(names) > most)])


def label(units: Sequence[Unit]) -> str:
    if len(units) == 1:
        return title(units[0])
    for names in ({unit.army for unit in units}, {unit.stack for unit in units}):
        if len(names) == 1 and (name := names.pop()):
            return f"{name} ({roster(units, 3)})"
    return roster(units, 3)


def clipped(lines: Sequence[str], size: int) -> str:
    """An attachment's text, in whole lines up to so many bytes, since mail programs cut long letters short."""
    kept = []
    for index, line in enumerate(lines):
        if (size := size - len(line.encode()) - 2) < 0:
            kept.append(f"# {len(lines) - index:,} more lines are left out, to keep the letter small.")
            break
        kept.append(line)
    return "\n".join(kept) + "\n"
