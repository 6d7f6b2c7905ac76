"""Cut a list to the lines that a letter can spare for it."""

import textwrap
from collections.abc import Sequence

# What a line of a list holds in plain text, after its bullet.
_WIDTH = 66


def fitting(items: Sequence[str], most_lines: int) -> list[str]:
    """As many as will fit, from the start, and always the first."""
    kept = list[str]()
    for item in items:
        most_lines -= len(textwrap.wrap(item, _WIDTH))
        if kept and most_lines < 0:
            break
        kept.append(item)
    return kept


def run_in(heading: str, items: Sequence[str], most_lines: int) -> list[str]:
    """One line of a list, or none if there are no items. Those that do not fit are counted."""
    room, kept = most_lines * (_WIDTH - 4) - len(heading), list[str]()
    for item in items:
        room -= len(item) + len("; ")
        if kept and room < (0 if len(kept) + 1 == len(items) else len("and 10 more")):
            break
        kept.append(item)
    more = [f"and {len(items) - len(kept):,} more"] * (len(items) > len(kept))
    return [f"{heading}: {'; '.join([*kept, *more])}."] * bool(items)
