"""What a seat may do next. A ruleset lists it from a desk alone, so a list cannot leak."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from pbem.engine.names import Names
from pbem.engine.records import Order, Shape

# No list is longer, whatever the rules allow.
MOST_CHOICES = 5000


class Choice(Shape, frozen=True):
    """One order that the rules allow, and what to point at to give it.

    `piece` acts, or `card` is played from the hand. `target` is the piece that it is aimed at, and `place` is where it
    goes or falls. All go by their names in the picture. Where one mark there stands for several units, `part` says
    which of them act. An `unlikely` order is legal but seldom meant, such as an attack on a friend. A `distant`
    place is not reached in this turn, so the board does not mark it.
    """

    order: Order
    piece: str | None = None
    place: str | None = None
    target: str | None = None
    card: str | None = None
    part: str | None = None
    unlikely: bool = False
    distant: bool = False

    @property
    def verb(self) -> str:
        return str(self.order).partition(" ")[0]


@dataclass(frozen=True)
class ChoiceGroup:
    """The choices of one piece or card, which goes by any of `names`. Give generators: only those wanted are run.

    The `usual` ones are in the list of everything. The `further` ones are added, after those have been run, when
    the group is asked for by name. With `partial`, the rules allow still others, too many to list.
    """

    names: Sequence[str]
    usual: Iterable[Choice]
    further: Iterable[Choice] = ()
    partial: bool = False


@dataclass(frozen=True)
class ChoiceList:
    """With `more`, the rules allow others. `names` are the seat's pieces and cards, with any choice or none."""

    choices: Sequence[Choice] = ()
    more: bool = False
    names: Sequence[str] = ()


def grouped_choices(offered: Iterable[Choice | ChoiceGroup]) -> list[ChoiceGroup]:
    """Lone choices are grouped by their piece or card."""
    groups, lone = list[ChoiceGroup](), dict[str | None, list[Choice]]()
    for each in offered:
        if isinstance(each, ChoiceGroup):
            groups.append(each)
        else:
            lone.setdefault(each.piece or each.card, []).append(each)
    return [*(ChoiceGroup([name] if name else [], choices) for name, choices in lone.items()), *groups]


def all_choices(groups: Sequence[ChoiceGroup]) -> ChoiceList:
    usual = chain.from_iterable(group.usual for group in groups)
    found = _capped(usual, (group.partial or any(True for _ in group.further) for group in groups))
    return replace(found, names=[*dict.fromkeys(group.names[0] for group in groups if group.names)])


def choices_named(groups: Sequence[ChoiceGroup], typed: str) -> ChoiceList:
    """Those of every group that goes by this name. Raises UnknownName."""
    # Punctuation counts at first, since the square 1,12 is not 11,2.
    found = [group for group in groups if typed.strip().casefold() in map(str.casefold, group.names)]
    if not found:
        names = Names("piece", {name: () for group in groups for name in group.names if "," not in name})
        meant = names.get(typed) or names.find(typed[3:] if typed.lower().startswith("my ") else typed)
        found = [group for group in groups if meant.casefold() in map(str.casefold, group.names)]
    # Each gets its share, so that a long list crowds out no other.
    share = MOST_CHOICES // len(found)
    lists = [_capped(chain(group.usual, group.further), [group.partial], share) for group in found]
    return ChoiceList([choice for each in lists for choice in each.choices], any(each.more for each in lists))


def gapped(order: str, name: str | None, gap: str) -> str | None:
    """An order's text with a gap for a piece or a place. None unless that name is in it exactly once."""
    text, count = re.subn(rf"(?<![\w,]){re.escape(name)}(?!\w|,\w| \d+\b(?!,))", gap, order) if name else ("", 0)
    return text if count == 1 else None


def _capped(choices: Iterator[Choice], more: Iterable[bool], most: int = MOST_CHOICES) -> ChoiceList:
    found = list(islice(choices, most + 1))
    return ChoiceList(found[:most], len(found) > most or any(more))
