"""What makes a deck legal."""

from collections.abc import Sequence

from pbem.engine import Setup
from pbem.games.warlords.model.figures import Copies, Data
from pbem.games.warlords.model.options import Options

COPY_LIMITS = {"common": 4, "uncommon": 3, "rare": 2}


def deck_faults(setup: Setup[Options, Data], cards: Sequence[Copies], others: int = 0) -> list[str]:
    data, faults = setup.data, []
    if not data.smallest_deck <= (size := others + sum(copies.count for copies in cards)) <= data.largest_deck:
        faults.append(f"A deck has {data.smallest_deck} to {data.largest_deck} cards, and this has {size}.")
    for copies in cards if setup.options.rules == "balanced" else ():
        rarity = data.by_name[copies.card].rarity
        if copies.count > COPY_LIMITS[rarity]:
            faults.append(f"{copies.card} is {rarity}, so the limit is {COPY_LIMITS[rarity]}, not {copies.count}.")
    return faults
