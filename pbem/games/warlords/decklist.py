"""Deck lists: "4 Archer", "4x archer" or "Archer x4"."""

import re
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files

from pbem.engine import Names, UnreadableOrder
from pbem.games.warlords.figures import Copies, ReadyDeck


def read_copies(entries: Iterable[str], cards: Names) -> tuple[Copies, ...]:
    counts: Counter[str] = Counter()
    for entry in filter(None, map(str.strip, entries)):
        found = re.fullmatch(r"(?:(\d{1,3}) ?[x×]? )?(.+?)(?: [x×]? ?(\d{1,3}))?", entry, re.I)
        assert found
        counts[cards.find(found[2])] += int(found[1] or found[3] or 1)
    if not 0 < counts.total() < 1000:
        raise UnreadableOrder("deck.size", f"That list has {counts.total()} cards, which is no deck.")
    return tuple(Copies(card, count) for card, count in counts.items() if count)


def ready_decks(cards: Names) -> tuple[ReadyDeck, ...]:
    """Each file in decks/ holds the plan on its first line, then the list."""
    decks = []
    for file in sorted((files(__package__) / "decks").iterdir(), key=lambda file: file.name):
        plan, *entries = file.read_text("utf-8").splitlines()
        decks.append(ReadyDeck(file.name.removesuffix(".txt").title(), plan, read_copies(entries, cards)))
    return tuple(decks)
