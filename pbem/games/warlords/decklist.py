"""Deck lists as people type or paste them: "4 Archer", "4x archer", "Archer x4", or rows of a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files

from pbem.engine import Names, Setup, UnknownName, UnreadableOrder, tidy
from pbem.games.warlords.figures import Copies, Data, Options, ReadyDeck

COPY_LIMITS = {"common": 4, "uncommon": 3, "rare": 2}
_COUNT = r"(\d{1,3})(?:[.,]0+)?"
# The headings and sums of a table.
_FURNITURE = re.compile(
    r"(?:(?:my|deck|list|cards?|names?|count|qty|quantity|copies|number|no|amount|type|cost|notes?|creatures?|spells?"
    r"|(?:sub|grand )?totals?|sum|sep=)\b|[\W\d])*",
    re.I,
)


def _entry(text: str) -> tuple[str, int | None]:
    found = re.fullmatch(rf"[x×]? ?{_COUNT}(?: ?[x×](?= )| ?[-:*])? (.+)|(\d{{1,3}})[x×](\D.+)", text, re.I)
    if found:
        return found[2] or found[4], int(found[1] or found[3])
    found = re.fullmatch(rf"(.+?)(?: ?[-:=*] ?| )\(?[x×]? ?{_COUNT}[x×]?\)?", text, re.I)
    return (found[1], int(found[2])) if found else (text, None)


def _row(line: str, cards: Names, count_column: int | None) -> tuple[str, int | None]:
    """A row of cells gives its card and its count. Other columns are passed over."""
    cells = _cells(line)
    numbers = {
        place: found[1] for place, cell in enumerate(cells) if (found := re.fullmatch(rf"x?{_COUNT}x?", cell, re.I))
    }
    words = [cell for place, cell in enumerate(cells) if cell and place not in numbers]
    if not numbers or not words:
        return _entry(" ".join(filter(None, cells)))
    name = next(filter(cards.get, words), words[0])
    # With several numbers and no heading to say which is the count, the list will be refused for it.
    count = numbers.get(count_column if count_column is not None else -1) or (" or ".join(numbers.values()))
    return (name, int(count)) if count.isdigit() else (f"{name} ({count})", 1)


def _cells(line: str) -> list[str]:
    bare = re.sub(r"^\s*(\d+)[.)]\s+(?=\D+$)", r"\1 ", line)
    return [
        cell if re.fullmatch(_COUNT, cell) else tidy(cell)
        for cell in (c.strip(" \"'\ufeff\xa0") for c in re.split(r"[\t,;|]", bare))
    ]


def _count_column(lines: Iterable[str]) -> int | None:
    headings = ((place, cell) for line in lines for place, cell in enumerate(_cells(line)))
    return next(
        (place for place, cell in headings if re.fullmatch("count|qty|quantity|copies|amount", cell, re.I)), None
    )


def gather(cards: Names, lines: list[str]) -> list[str]:
    """Turn a list with a card on each line into one `deck` order, on the line where it began."""
    if not any(character.isdigit() for line in lines for character in line) and len(lines) < 20:
        return lines
    column = _count_column(lines)
    entries = [_row(line[:200], cards, column) for line in lines]
    known = [place for place, (name, _) in enumerate(entries) if cards.get(name)]
    counted = [place for place in known if entries[place][1] is not None]
    # A single line such as "Archer 2" is more likely a piece than a deck.
    if len(counted) < 2 and len(known) < 20 and not (counted and (entries[counted[0]][1] or 0) >= 50):
        return lines

    def belongs(place: int) -> bool:
        name, count = entries[place]
        if place in known:
            return True
        inside = known[0] < place < known[-1]
        return not _FURNITURE.fullmatch(name) and bool(
            (count is not None and inside and not _is_order(name)) or _resembles(cards, name)
        )

    listed = [place for place in range(len(lines)) if belongs(place)]
    order = "deck " + ", ".join(f"{1 if entries[p][1] is None else entries[p][1]} {entries[p][0]}" for p in listed)
    kept = ["" if place in listed or _FURNITURE.fullmatch(line.strip()) else line for place, line in enumerate(lines)]
    kept[listed[0]] = order
    return kept


def _is_order(name: str) -> bool:
    return bool(re.match(r"block|ask|if |prefer|cancel|card ", name, re.I))


def _resembles(cards: Names, name: str) -> bool:
    """A misspelt card at either end of a list, where a greeting or a signature might also stand."""
    try:
        cards.find(name)
    except UnknownName as error:
        return error.nearest is not None and len(name) > 4 and abs(len(error.nearest) - len(name)) <= 2
    return True


def _read(entries: Iterable[str], cards: Names) -> tuple[tuple[Copies, ...], list[str], int]:
    """The cards that are known, what is wrong with the other entries, and how many cards those stand for."""
    counts: Counter[str] = Counter()
    faults, unknown = [], 0
    for name, count in map(_entry, filter(None, map(str.strip, entries))):
        try:
            counts[cards.find(name)] += 1 if count is None else count
        except UnknownName as error:
            unknown += count or 1
            unclear = " or " in name and "Head its column Count, since a row has several numbers."
            advice = unclear or (f"Did you mean {error.nearest}?" if error.nearest else "")
            faults.append(f"{error.reason} {advice}".strip())
    return tuple(Copies(card, min(count, 999)) for card, count in counts.items() if count), faults, unknown


def read_list(setup: Setup[Options, Data], cards: Names, entries: Iterable[str]) -> tuple[Copies, ...]:
    """Raises UnreadableOrder with everything that is wrong, so that one more letter will do."""
    copies, faults, unknown = _read(entries, cards)
    if faults := faults + deck_faults(setup, copies, unknown):
        raise UnreadableOrder("deck.illegal", " ".join(faults[:40]))
    return copies


def deck_faults(setup: Setup[Options, Data], cards: Sequence[Copies], others: int = 0) -> list[str]:
    data, faults = setup.data, []
    if not data.smallest_deck <= (size := others + sum(copies.count for copies in cards)) <= data.largest_deck:
        faults.append(f"A deck has {data.smallest_deck} to {data.largest_deck} cards, and this has {size}.")
    for copies in cards if setup.options.rules == "balanced" else ():
        rarity = data.by_name[copies.card].rarity
        if copies.count > COPY_LIMITS[rarity]:
            faults.append(f"{copies.card} is {rarity}, so the limit is {COPY_LIMITS[rarity]}, not {copies.count}.")
    return faults


def ready_decks(cards: Names) -> tuple[ReadyDeck, ...]:
    """Each file in decks/ holds the plan on its first line, then the list. Its number sets its place."""
    decks = []
    for file in sorted((files(__package__) / "decks").iterdir(), key=lambda file: file.name):
        plan, *entries = file.read_text("utf-8").splitlines()
        copies, faults, _ = _read(entries, cards)
        assert not faults, faults
        decks.append(ReadyDeck(file.name.removesuffix(".txt").partition("-")[2].title(), plan, copies))
    return tuple(decks)
