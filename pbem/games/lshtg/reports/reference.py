"""Units, spells and enhancements in words: for `unit NAME`, and for the reference in the docs."""

from collections.abc import Iterable
from fractions import Fraction

from pbem.engine import listed
from pbem.games.lshtg.content.catalog import Catalog
from pbem.games.lshtg.model.figures import Ability, Data, Enhancement, Level, Spell, UnitFigures, tables
from pbem.games.lshtg.model.labels import CLASSES, coin
from pbem.games.lshtg.model.powers import phrases
from pbem.games.lshtg.rules.production import requirements

_STATS = ("hp", "move", "attack", "defense", "block", "range", "spot", "hide")
_SOURCES = {"hero": "A hero.", "random": "Comes only by the lucky roll.", "special": "Made by a Crafter."}


def effect(ability: Ability) -> str:
    offer = f"it also learns {listed(ability.offers, 'or')}" if ability.offers else ""
    need = f"needs {ability.needs}" if ability.needs else ""
    return "; ".join(filter(None, [", ".join(phrases(ability.gives)), ability.note, offer, need]))


def explained(ability: Ability) -> str:
    return f"{ability.name} ({effect(ability)})"


def damage(figures: UnitFigures) -> str:
    stats = figures.stats
    return f"{stats.dice}{stats.damage:+}" if stats.dice and stats.damage else stats.dice or str(stats.damage)


def figures_line(figures: UnitFigures) -> str:
    stats = [f"{'HP' if stat == 'hp' else stat.title()} {getattr(figures.stats, stat)}" for stat in _STATS]
    return ", ".join([*stats[:4], f"damage {damage(figures)}", *stats[4:]])


def calling(figures: UnitFigures) -> str:
    stats = figures.stats
    roles = [f"leader +{stats.leadership}"] * stats.leads + [
        f"{school} with {stats.mana} mana" for school in stats.schools
    ]
    return ", ".join([CLASSES[figures.unit_class], *roles, *figures.races])


def price(data: Data, figures: UnitFigures) -> str:
    upkeep = f" Upkeep {coin(figures.upkeep)}." if figures.upkeep else ""
    if figures.cost is None:
        return _SOURCES[figures.group] + upkeep
    needs = requirements(data, figures.name)
    unlock = (
        "Unlocked from the start" if figures.name in data.settings.unlocked else f"Unlocked for {coin(figures.unlock)}"
    )
    cost, turns = Fraction(figures.cost), Fraction(figures.build_turns or 1)
    if turns < 1:
        making = f"A city makes {1 / turns} a turn, for {coin(cost / turns)} coin in all"
    else:
        making = f"Costs {coin(cost)} and takes {turns} turn{'s' * (turns > 1)}"
    return f"{making}.{upkeep} {unlock}{f'; needs {listed(needs)}' * bool(needs)}."


def _levels(figures: UnitFigures) -> Iterable[str]:
    told: set[str] = set()

    def once(name: str) -> str:
        words = name if name in told else explained(figures.ability(name))
        told.add(name)
        return words

    def line(number: int, level: Level) -> str:
        gains = [
            *map(once, level.gains),
            *(["one of " + listed(map(once, level.choice), "or")] if level.choice else []),
        ]
        return f"Level {number}, after {level.exp} exp, worth {level.worth}: {', and '.join(gains)}."

    return [line(number, level) for number, level in enumerate(figures.levels, 2)]


def unit_lines(data: Data, figures: UnitFigures) -> list[str]:
    specials = [f"{special.name}: {effect(special)}." for special in figures.specials]
    return [f"{figures_line(figures)}. Worth {figures.worth} exp.", price(data, figures), *specials, *_levels(figures)]


def _cost(enhancement: Enhancement) -> str:
    return coin(enhancement.cost) + " a level" * enhancement.per_level


def _mana(spell: Spell) -> str:
    return f"{spell.mana}{' or more' * (spell.effect in ('blast', 'unkill', 'heal', 'mend', 'store'))}"


def lookup(catalog: Catalog, name: str) -> str:
    data = catalog.data
    lists = {
        "type": (f"{figures.name} {coin(figures.unlock)}" for figures in data.units if figures.cost),
        "enhancement": (f"{enhancement.name} {_cost(enhancement)}" for enhancement in data.enhancements),
        "spell": (f"{spell.name} {_mana(spell)}" for spell in data.spells),
    }
    if (topic := {"list": "type"}.get(name.lower(), name.lower().removesuffix("s"))) in lists:
        prices = {"type": "the coin to unlock it", "enhancement": "its price", "spell": "its mana"}
        return f"Each {topic}, with {prices[topic]}: {'; '.join(lists[topic])}."
    if topic == "item":
        return f"A hero's items: {'; '.join(map(explained, data.items))}."
    if item := next((item for item in data.items if item.name.lower() in (topic, name.lower())), None):
        return f"{item.name}, an item for a hero: {effect(item)}."
    if not catalog.kinds.get(name):
        if enhancement := data.enhancement.get(catalog.purchases.get(name) or ""):
            # A game records its figures, but is played by today's rules.
            return f"{enhancement.name}, {_cost(enhancement)} coin: {tables().enhancement[enhancement.name].text}"
        if spell := next((spell for spell in data.spells if spell.name == catalog.spells.get(name)), None):
            return f"{spell.name}, {_mana(spell)} mana: {spell.text}"
        ability = catalog.abilities.get(name)
        if found := [f"{f.name}: {explained(a)}." for f in data.units for a in f.abilities if a.name == ability]:
            return " ".join(found)
    figures = data.unit[catalog.kinds.find(name)]
    return " ".join([f"{figures.name}: {calling(figures)}.", *unit_lines(data, figures)])


def markdown(data: Data) -> str:
    """docs/games/lshtg-units.md."""
    lines = [
        "# Lets See How This Goes: units, spells and enhancements",
        "",
        "`make docs` writes this page from the game's tables. [The rules](lshtg.md) explain the figures. Unlock prices",
        "and items are house rules. Exp counts afresh for each level. A unit's worth is the exp its killer gets.",
    ]
    for group, heading in (
        ("hero", "Heroes"),
        ("regular", "Regular units"),
        ("random", "Lucky casters"),
        ("special", "Special units"),
    ):
        lines += ["", f"## {heading}"]
        for figures in (figures for figures in data.units if figures.group == group):
            others = f" Also typed {listed(figures.aliases, 'or')}." if figures.aliases else ""
            lines += ["", f"### {figures.name}", "", f"{calling(figures)}.{others}", ""]
            lines += [f"- {line}" for line in unit_lines(data, figures)]
    lines += ["", "## Spells", "", "| Spell | School | Mana | Effect |", "| --- | --- | --- | --- |"]
    lines += [f"| {spell.name} | {spell.school or ''} | {_mana(spell)} | {spell.text} |" for spell in data.spells]
    lines += ["", "## Enhancements", "", "| Enhancement | Coin | Effect |", "| --- | --- | --- |"]
    lines += [
        f"| {enhancement.name} | {_cost(enhancement)} | {enhancement.text} |" for enhancement in data.enhancements
    ]
    lines += ["", "## Items", "", "| Item | Effect |", "| --- | --- |"]
    lines += [f"| {item.name} | {effect(item)} |" for item in data.items]
    return "\n".join(lines) + "\n"
