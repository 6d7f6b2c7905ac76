"""Exp, levels, and the choices that they bring. A choice that no plan settles is banked, so nothing waits."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import listed
from pbem.games.lshtg.model.figures import UnitFigures
from pbem.games.lshtg.model.labels import label
from pbem.games.lshtg.model.pieces import Owed, Unit
from pbem.games.lshtg.rules import casualties
from pbem.games.lshtg.rules.draft import Draft


def open_options(figures: UnitFigures, abilities: Sequence[str], owed: Owed) -> list[str]:
    untaken = (figures.ability(name) for name in owed.options if name not in abilities)
    return [ability.name for ability in untaken if not ability.needs or ability.needs in abilities]


def advance(draft: Draft, units: Sequence[Unit]) -> None:
    """Spend these units' exp, and settle what their plans can."""
    news: dict[tuple[int, str, int, bool, tuple[str, ...]], list[Unit]] = {}
    for old in units:
        figures = draft.data.unit[old.kind]
        new = _choose(figures, _rise(figures, old))
        if new != old:
            learned = new.abilities[len(old.abilities) :]
            news.setdefault((new.owner, new.square, new.level, new.level > old.level, learned), []).append(new)
    for (seat, square, level, rose, learned), risen in news.items():
        draft.put(risen)
        if rose:
            gains = f"level {level}" + (f" and gained {listed(learned)}" if learned else "")
            draft.tell(seat, "levelled", square, label(risen), gains)
        elif learned:
            draft.tell(seat, "learned", square, label(risen), listed(learned))
    # A new ability may leave no room for a passenger.
    for seat, square in dict.fromkeys(key[:2] for key in news):
        casualties.settle(draft, seat, square)


def _rise(figures: UnitFigures, unit: Unit) -> Unit:
    for level in figures.levels[unit.level - 1 :]:
        if unit.exp < level.exp:
            break
        choices = (*(figures.ability(name).offers for name in level.gains), level.choice)
        owed = tuple(Owed(unit.level + 1, options) for options in choices if options)
        abilities = unit.abilities + level.gains
        unit = replace(unit, level=unit.level + 1, exp=unit.exp - level.exp, abilities=abilities, owed=unit.owed + owed)
    return unit


def _choose(figures: UnitFigures, unit: Unit) -> Unit:
    if not unit.owed:
        return unit
    abilities, banked = list(unit.abilities), list[Owed]()
    for owed in unit.owed:
        options = open_options(figures, abilities, owed)
        # What an earlier choice would build on is not taken before that choice is made.
        awaited = {figures.ability(name).needs for earlier in banked for name in earlier.options}
        if planned := [name for name in unit.policy.plan if name in options and name not in awaited]:
            abilities.append(planned[0])
        elif banked or len(options) > 1:
            # An earlier choice may yet open or close options here.
            banked.append(owed)
        else:
            abilities += options
    return replace(unit, abilities=tuple(abilities), owed=tuple(banked))
