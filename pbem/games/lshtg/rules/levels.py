"""Exp, levels, and the choices that they bring. A choice that no plan settles is banked, so nothing waits."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import listed
from pbem.games.lshtg.model.figures import UnitFigures
from pbem.games.lshtg.model.labels import label
from pbem.games.lshtg.model.pieces import Owed, Unit
from pbem.games.lshtg.rules import casualties
from pbem.games.lshtg.rules.draft import Draft

_ENHANCED = "hp", "damage", "skill"


def open_options(figures: UnitFigures, abilities: Sequence[str], owed: Owed) -> list[str]:
    untaken = (figures.ability(name) for name in owed.options if name not in abilities)
    return [ability.name for ability in untaken if not ability.needs or ability.needs in abilities]


def advance(draft: Draft, units: Sequence[Unit]) -> None:
    """Spend these units' exp, and settle what their plans can."""
    news: dict[tuple[int, str, int, bool, tuple[str, ...]], list[Unit]] = {}
    changed = []
    for old in units:
        new = advanced(draft.data.unit[old.kind], old)
        if new != old:
            learned = new.abilities[len(old.abilities) :]
            changed.append((old, new))
            news.setdefault((new.owner, new.square, new.level, new.level > old.level, learned), []).append(new)
    for (seat, square, level, rose, learned), risen in news.items():
        draft.put(risen)
        if rose:
            gains = f"level {level}" + (f" and gained {listed(learned)}" if learned else "")
            draft.tell(seat, "levelled", square, label(risen), gains)
        elif learned:
            draft.tell(seat, "learned", square, label(risen), listed(learned))
    for old, new in changed:
        _enhance_unkilled(draft, old, new)
    # A new ability may leave no room for a passenger.
    for seat, square in dict.fromkeys(key[:2] for key in news):
        casualties.settle(draft, seat, square)


def advanced(figures: UnitFigures, unit: Unit) -> Unit:
    return _choose(figures, _rise(figures, unit))


def _enhance_unkilled(draft: Draft, old: Unit, new: Unit) -> None:
    """Those that a master has already raised gain by what it has just learnt."""
    before, after = draft.profile(old), draft.profile(new)
    gains = {part: getattr(after, f"unkilled_{part}") - getattr(before, f"unkilled_{part}") for part in _ENHANCED}
    for unit in list(draft.state.sides[new.owner].units.values()) if any(gains.values()) else ():
        if (life := unit.unkilled) and life.master == new.number:
            draft.change([unit], unkilled=replace(life, **{p: getattr(life, p) + gain for p, gain in gains.items()}))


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
