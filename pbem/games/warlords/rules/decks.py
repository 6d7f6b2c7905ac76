"""What makes a deck legal."""

from collections import Counter
from collections.abc import Sequence

from pbem.engine import Setup
from pbem.games.warlords.model.figures import Copies, Data
from pbem.games.warlords.model.options import Options

COPY_LIMITS = {"common": 4, "uncommon": 3, "rare": 2}


def limits_copies(setup: Setup[Options, Data]) -> bool:
    """A balanced game has always had the limit, whether or not its data records it."""
    return setup.data.limits_copies or (setup.options.copy_limit and setup.options.rules == "balanced")


def deck_faults(setup: Setup[Options, Data], cards: Sequence[Copies], others: int = 0) -> list[str]:
    data, faults = setup.data, []
    if not data.smallest_deck <= (size := others + sum(copies.count for copies in cards)) <= data.largest_deck:
        faults.append(f"A deck has {data.smallest_deck} to {data.largest_deck} cards, and this has {size}.")
    # An order in JSON may list a card more than once.
    counts: Counter[str] = Counter()
    for copies in cards if limits_copies(setup) else ():
        counts[copies.card] += copies.count
    for card, count in counts.items():
        rarity = data.by_name[card].rarity
        if count > COPY_LIMITS[rarity]:
            faults.append(f"{card} is {rarity}, so the limit is {COPY_LIMITS[rarity]}, not {count}.")
    return faults
