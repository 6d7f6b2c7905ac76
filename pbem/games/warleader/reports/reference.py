"""A counter, a spell or a kind of terrain, put into words from its figures."""

from collections.abc import Sequence

from pbem.engine import Names, counted, listed, squashed
from pbem.engine.parsing import Form
from pbem.games.warleader.model import figures
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import Spell, Terrain, UnitFigures
from pbem.games.warleader.reports import glossary


def factors(unit: UnitFigures) -> str:
    return f"{unit.af}-{unit.df}-{unit.mf}"


def kind_of(unit: UnitFigures) -> str:
    if unit.role:
        return (
            f"{unit.role.title()}, rating {unit.rating}" if unit.rating else f"{unit.grade.title()} {unit.role.title()}"
        )
    return f"{unit.grade.title()} {unit.class_.title()}" + f" {unit.counter}" * (unit.class_ == "creature")


def specials(unit: UnitFigures, spells: list[Spell]) -> list[str]:
    known = {kind: listed(spell.name for spell in spells if spell.kind == kind) for kind in ("spell", "prayer")}
    found = [
        *unit.traits,
        unit.fire and f"shoots {unit.fire.strength} at range {unit.fire.range}",
        unit.magic and known["spell"] and f"Power {unit.magic.power}, Skill {unit.magic.skill}: {known['spell']}",
        unit.faith and known["prayer"] and f"Piety {unit.faith.piety}: {known['prayer']}",
        unit.is_being and f"being, Anchor {unit.anchor}",
    ]
    return [text for text in found if isinstance(text, str) and text]


def unit_text(data: Data, unit: UnitFigures) -> str:
    leadership = f", Leadership {unit.leadership}" if unit.leadership is not None else ""
    text = f"{unit.name}: {kind_of(unit)}. AF {unit.af}, DF {unit.df}, MF {unit.mf}, Morale {unit.morale}{leadership}"
    return "; ".join([text, *specials(unit, data.repertoire(unit))]) + "."


def _effect_text(effect: figures.Effect) -> str:
    match effect:
        case figures.Modify():
            changes = ("AF", effect.af), ("DF", effect.df), ("cover", effect.cover)
            return f"gains {listed(f'{value:+} {name}' for name, value in changes if value)}"
        case figures.Obscure():
            return "blocks sight" + (f" and gains {effect.cover:+} cover against shots" if effect.cover else "")
        case figures.Harm():
            return f"is attacked at strength {effect.strength}"
        case figures.Daunt():
            name = "Morale" if effect.check == "morale" else "PR"
            return f"takes a {name} Check" + (f" at {effect.modifier:+}" if effect.modifier else "")
        case figures.Recover():
            return "climbs one step, even from Fleeing"
        case figures.Dispel():
            return "loses a lasting spell or, if it is an enemy being, makes a Planar Check"
    return "receives the side's being"


_TARGETS = {
    "friend": "A friend",
    "enemy": "An enemy",
    "hex": "A hex",
    "open hex": "An open hex",
    "magic": "A unit or hex",
}


def spell_effect(spell: Spell) -> str:
    lasting = ", for 1 point a turn" if spell.kind == "spell" else ", until your next Order Phase"
    return f"{_TARGETS[spell.target]} {listed(map(_effect_text, spell.effects))}{lasting * spell.lasts}."


def spell_text(spell: Spell) -> str:
    return f"{spell_heading(spell)}: {spell_effect(spell)}"


def spell_heading(spell: Spell) -> str:
    price = "prayer" if spell.kind == "prayer" else counted(spell.cost, "point")
    return (
        f"{spell.name} ({price}, range {spell.range}{', stays on its hex' * (spell.lasts and spell.target == 'hex')})"
    )


def terrain_text(terrain: Terrain) -> str:
    if not terrain.foot:
        return f"{terrain.id}: barred"
    cost = f"cost {terrain.foot}" + f", mounted {terrain.mounted or 'barred'}" * (terrain.mounted != terrain.foot)
    notes = [
        cost + f" ({terrain.climb:+} to climb)" * bool(terrain.climb),
        terrain.fire_cover and f"cover {terrain.fire_cover:+} against shots",
        terrain.melee_cover and f"{terrain.melee_cover:+} in melee",
        terrain.cover_from_below and f"{terrain.cover_from_below:+} in melee from below",
        terrain.height and "blocks sight",
    ]
    return f"{terrain.id}: {', '.join(note for note in notes if isinstance(note, str))}"


def look_up(data: Data, verbs: Sequence[Form], name: str) -> str:
    texts = {
        **{
            verb.words[0]: f'The form is "{verb.usage}". {verb.summary}'
            for verb in verbs
            if verb.words[0] != "standing"
        },
        **{term: f"{term}: {meaning}" for term, meaning in glossary.TERMS.items()},
        **{terrain.id: f"{terrain_text(terrain).capitalize()}." for terrain in data.module.terrain},
        **{spell.name: spell_text(spell) for spell in data.module.spells},
        **{unit.name: unit_text(data, unit) for unit in data.module.units},
    }
    for unit in data.roster.values():
        if squashed(name) in map(squashed, (unit.id, unit.code, unit.figures.code, *unit.figures.aliases)):
            name = unit.figures.name
    return texts[Names("unit", {key: glossary.ALIASES.get(key, ()) for key in texts}).find(name)]
