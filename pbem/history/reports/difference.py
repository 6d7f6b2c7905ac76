"""What differs between two positions, as one seat saw them."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pbem.engine.records import Seat, Shape
from pbem.engine.render.report import Block, Diagram, Items, Paragraph, Section, lines_of
from pbem.history.formats import plain
from pbem.history.game import Game
from pbem.history.reports import briefing

_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Difference(Shape, frozen=True):
    """One value of the view. `before` and `after` are JSON texts, and "null" where it was not there."""

    path: str
    before: str
    after: str


def differences(one: Game, other: Game, seat: Seat | None) -> list[Difference]:
    return list(_compared("", plain(one.desk(seat).view), plain(other.desk(seat).view)))


def _compared(path: str, before: Any, after: Any) -> Iterator[Difference]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from _compared(f"{path}.{key}".lstrip("."), before.get(key), after.get(key))
    elif isinstance(before, list) and isinstance(after, list) and (keyed := _keyed(before, after)):
        for key in {**keyed[0], **keyed[1]}:
            yield from _compared(f"{path}[{key}]", keyed[0].get(key), keyed[1].get(key))
    else:
        yield Difference(path, _as_json(before), _as_json(after))


def _keyed(*lists: list[Any]) -> list[dict[Any, Any]] | None:
    """Things with ids are matched by id, so that losing the first is not a change to all the rest."""
    if not all(isinstance(item, dict) for items in lists for item in items):
        return None
    for field in ("id", "name"):
        keyed = [{str(item[field]): item for item in items if field in item} for items in lists]
        if all(len(found) == len(items) for found, items in zip(keyed, lists, strict=True)):
            return keyed
    return [dict(enumerate(items)) for items in lists] if len({len(items) for items in lists}) == 1 else None


def described(one: Game, other: Game, seat: Seat | None) -> list[Section]:
    """The lines of each position's report that the other's lacks."""
    reports = [briefing.position(game, seat) for game in (one, other)]
    sections = [
        Section(f"Only at position {game.position}", _only(list(own), list(others)))
        for game, own, others in zip((one, other), reports, reports[::-1], strict=True)
    ]
    same = [Section("", [Paragraph(f"Positions {one.position} and {other.position} look the same.")])]
    return sections if any(section.blocks for section in sections) else same


def _only(own: list[Section], others: list[Section]) -> list[Block]:
    shared = Counter(line for section in others for line in [section.title, *lines_of(section.blocks)])
    blocks: list[Block] = []
    for section in own:
        found: list[Block] = []
        for block in section.blocks:
            lines = []
            for line in lines_of([block]):
                shared[line] -= 1
                lines += [line] if shared[line] < 0 else []
            # Some rows of a map say little without its edges.
            found += [] if not lines else [block] if isinstance(block, Diagram) else [Items(lines)]
        if found or (section.blocks and shared[section.title] < 1):
            blocks += [*([Paragraph(f"{section.title}:")] if section.title else []), *found]
    return blocks
