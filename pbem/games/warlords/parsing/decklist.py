"""Deck lists as people type or paste them: "4 Archer", "4x archer", "Archer x4", or rows of a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files

from pbem.engine import Names, Setup, UnknownName, UnreadableOrder, tidy, with_digits
from pbem.games.warlords.model.figures import Copies, Data, ReadyDeck
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.rules.decks import deck_faults

_AS_COMMAS = str.maketrans("\t;|", ",,,", "\ufeff\r\n")
_COUNT = r"(\d{1,3})(?:[.,]0+)?"
# Stands for the count of a row with several numbers. No deck is large enough for it to be a real one.
_UNCLEAR = 999
# The headings and sums of a table.
_FURNITURE = re.compile(
    r"(?:(?:my|deck|list|cards?|names?|count|qty|quantity|copies|number|no|amount|type|cost|notes?|creatures?|spells?"
    r"|(?:sub|grand )?totals?|sum|sep)\b|[\W\d])*",
    re.I,
)


def _entry(text: str) -> tuple[str, int | None]:
    text = with_digits(text)
    found = re.fullmatch(rf"[x×]? ?{_COUNT}(?: ?[x×](?= )| ?[-:*])? (.+)|(\d{{1,3}})[x×](\D.+)", text, re.I)
    if found:
        return found[2] or found[4], int(found[1] or found[3])
    found = re.fullmatch(rf"(.+?)(?: ?[-:=*] ?| )\(?[x×]? ?{_COUNT}[x×]?\)?", text, re.I)
    return (found[1], int(found[2])) if found else (text, None)


def _row(line: str, cards: Names, count_column: int | None) -> list[tuple[str, int | None]]:
    """The entries on one line. A row of cells gives its card and its count, and other columns are passed over."""
    cells = _cells(re.sub(r"(?i)^\s*deck:? (?=\d)", "", line))
    numbers = {
        place: found[1] for place, cell in enumerate(cells) if (found := re.fullmatch(rf"x?{_COUNT}x?", cell, re.I))
    }
    words = [cell for place, cell in enumerate(cells) if cell and place not in numbers]
    if not numbers or not words:
        entries = list(map(_entry, words))
        several = entries and (all(count is not None for _, count in entries) or all(cards.get(n) for n, _ in entries))
        return entries if several else [_entry(" ".join(words))]
    name = next(filter(cards.get, words), words[0])
    if count_column in numbers or len(numbers) == 1:
        return [(name, int(numbers.get(count_column or 0) or next(iter(numbers.values()))))]
    return [(name, _UNCLEAR)]


def _cells(line: str) -> list[str]:
    bare = re.sub(r"^\s*(\d+)[.)]\s+(?=\D+$)", r"\1 ", line)
    # People mix separators, and a separator within quotes is no part of a card's name or a count.
    row = next(csv.reader([bare[:1000].translate(_AS_COMMAS)], skipinitialspace=True))
    cells = (cell.strip(" '\xa0") for cell in row or [""])
    return [cell if re.fullmatch(_COUNT, cell) else tidy(cell) for cell in cells]


def _count_column(lines: Iterable[str]) -> int | None:
    headings = ((place, cell) for line in lines for place, cell in enumerate(_cells(line)))
    return next(
        (place for place, cell in headings if re.fullmatch("count|qty|quantity|copies|amount", cell, re.I)), None
    )


def gather(cards: Names, lines: list[str]) -> list[str]:
    """Turn a list with a card on each line into one `deck` order, on the line where it began."""
    if not any(character.isdigit() for line in lines for character in line) and len(lines) < 20:
        return lines
    # A list that runs along its line is an order already, however it is wrapped.
    if any(line.count(",") >= 3 and tidy(line).lower().startswith("deck") for line in lines):
        return lines
    # The numbers after a play's targets are no counts.
    if all(re.match(r"\s*(cast|use) |\s*$", line, re.I) for line in lines):
        return lines
    column = _count_column(lines)
    rows = [_row(line[:1000], cards, column) for line in lines]
    known = [place for place, row in enumerate(rows) if any(_is_entry(cards, *entry) for entry in row)]
    counts = [rows[place][0][1] or 0 for place in known if rows[place][0][1] is not None]
    # A single line such as "Archer 2" is more likely a piece than a deck.
    if len(counts) < 2 and len(known) < 20 and sum(counts) < 50:
        return lines

    # Rows of a table run on unbroken, so there even a name we cannot guess at is part of the list.
    is_table = sum(len(_cells(lines[place].rstrip(", "))) > 1 and len(rows[place]) == 1 for place in known) > 1
    first, last = known[0], known[-1]
    while first and _is_row(lines[first - 1], is_table):
        first -= 1
    while last + 1 < len(lines) and _is_row(lines[last + 1], is_table):
        last += 1
    titles = [place for place in range(first, known[0]) if rows[place][0][1] is None]

    def belongs(place: int) -> bool:
        name, count = rows[place][0]
        if place in known or place in titles or _FURNITURE.fullmatch(name) or _is_order(name):
            return place in known
        if count is None and not is_table:
            return not counts and _resembles(cards, name)
        return first <= place <= last

    listed = [place for place in range(len(lines)) if belongs(place)]
    if is_table:
        rows = [[(name, _UNCLEAR if count is None else count) for name, count in row] for row in rows]
    entries = (f"{1 if count is None else count} {name}" for place in listed for name, count in rows[place])
    kept = [
        "" if place in (*listed, *titles) or _FURNITURE.fullmatch(line.strip()) else line
        for place, line in enumerate(lines)
    ]
    kept[listed[0]] = "deck " + ", ".join(entries)
    return kept


def _is_entry(cards: Names, name: str, count: int | None) -> bool:
    misspelt = count is not None and not _is_order(name) and not _FURNITURE.fullmatch(name)
    return bool(cards.get(name)) or (misspelt and _resembles(cards, name))


def _is_row(line: str, is_table: bool) -> bool:
    if is_table:
        return len(_cells(line)) > 1 and not re.fullmatch(r"[\w !']+,\s*", line)
    return bool(re.match(r"\s*\d{1,3} ?[x×]? [^\W\d]", line))


def _is_order(name: str) -> bool:
    return bool(re.match(r"block|ask|if |prefer|cancel|card ", name, re.I))


def _resembles(cards: Names, name: str) -> bool:
    """A misspelt card, as opposed to a greeting or a signature."""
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
            if count == _UNCLEAR:
                faults.append(f"The row for {name} has no count, or several numbers and no column headed Count.")
            else:
                counts[cards.find(name)] += 1 if count is None else count
        except UnknownName as error:
            unknown += count or 1
            faults.append(error.reason + (f" Did you mean {error.nearest}?" if error.nearest else ""))
    return tuple(Copies(card, min(count, 999)) for card, count in counts.items() if count), faults, unknown


def read_list(setup: Setup[Options, Data], cards: Names, entries: Iterable[str]) -> tuple[Copies, ...]:
    """Raises UnreadableOrder with everything that is wrong, so that one more letter will do."""
    copies, faults, unknown = _read(entries, cards)
    if faults := faults + deck_faults(setup, copies, unknown):
        raise UnreadableOrder("deck.illegal", " ".join(faults[:40]))
    return copies


def ready_decks(cards: Names) -> tuple[ReadyDeck, ...]:
    """Each file in decks/ holds the plan on its first line, then the list. Its number sets its place."""
    decks = []
    for file in sorted((files("pbem.games.warlords.content") / "decks").iterdir(), key=lambda file: file.name):
        plan, *entries = file.read_text("utf-8").splitlines()
        copies, faults, _ = _read(entries, cards)
        assert not faults, faults
        decks.append(ReadyDeck(file.name.removesuffix(".txt").partition("-")[2].title(), plan, copies))
    return tuple(decks)
