"""The bot's spells, and its shots at other squares, which nobody answers."""

from collections.abc import Iterator

from pbem.games.lshtg import orders
from pbem.games.lshtg.board import Square, distance
from pbem.games.lshtg.bot import scouting
from pbem.games.lshtg.bot.council import Council, each
from pbem.games.lshtg.figures import Spell
from pbem.games.lshtg.orders import Pick
from pbem.games.lshtg.pieces import Unit
from pbem.games.lshtg.rules.stacks import grouped

# A blast leaves a Hexer without mana until its next turn, so it is not spent on fewer.
WORTH_A_BLAST = 4
MOST_GOLEMS = 12


def _casters(council: Council, effect: str) -> Iterator[tuple[Spell, list[Unit]]]:
    """Those who stand together and can still cast the same spell, the dearest that they know of its sort."""

    def best(unit: Unit) -> Spell | None:
        spells = (s for s in council.profile(unit).spellbook if s.effect == effect and s.mana <= unit.mana)
        return max(spells, key=lambda spell: spell.mana, default=None)

    ready = council.units(lambda unit: unit.mana and not (unit.acted or unit.scrying or unit.unpaid))
    for (spell, _), units in grouped(ready, lambda unit: (best(unit), unit.square)).items():
        if spell:
            yield spell, units


def _thickest(council: Council, squares: list[Square], unit: Unit, least: int) -> Square | None:
    reach = council.profile(unit).range
    crowds = {s: council.enemies(s, exposed=True).total() for s in squares if 0 < distance(s, unit.square) <= reach}
    return max((square for square in crowds if crowds[square] >= least), key=crowds.__getitem__, default=None)


def blast(council: Council) -> None:
    """Even blind, at where enemies were last seen."""
    for spell, [caster, *_] in _casters(council, "fireball"):
        reach = council.profile(caster).range
        alone = sum(distance(unit.square, caster.square) <= reach for unit in council.side.units.values()) == 1
        if alone and any(distance(square, caster.square) <= reach for square in council.contacts):
            council.attempt(orders.Cast(each([caster]), spell.name))
    for spell, casters in _casters(council, "blast"):
        if square := _thickest(council, council.contacts, casters[0], WORTH_A_BLAST):
            council.attempt(orders.Cast(each(casters), spell.name, square))


def craft(council: Council) -> None:
    golems = len(council.units(lambda unit: council.profile(unit).is_construct))
    for spell, casters in _casters(council, "craft") if golems < MOST_GOLEMS else ():
        council.attempt(orders.Cast(each(casters), spell.name))


def unkill(council: Council) -> None:
    """Only near home, where the risen can join the Reserve before they crumble."""
    for spell, casters in _casters(council, "unkill"):
        for caster in casters:
            heaps = ((s, c.kind) for s, corpses in council.state.corpses.items() for c in corpses)
            fit = [(s, kind) for s, kind in heaps if council.is_ours(s) and council.data.unit[kind].stats.hp > 1]
            if fit := [(square, kind) for square, kind in fit if square not in council.contacts]:
                square, kind = max(fit, key=lambda heap: council.data.unit[heap[1]].stats.hp)
                council.attempt(orders.Cast(each([caster]), spell.name, square, (Pick(kind),), caster.mana))


def scry(council: Council) -> None:
    """Whoever has the Range then shoots at what it shows."""
    squares = [square for square in scouting.sights(council) if square not in council.in_sight]
    for spell, casters in _casters(council, "scry"):
        for caster in casters:
            if squares and not caster.moved and council.attempt(orders.Cast(each([caster]), spell.name, squares[0])):
                square = squares.pop(0)
                shooters = [u for u in _shooters(council) if distance(u.square, square) <= council.profile(u).range]
                if shooters and square not in council.state.cities:
                    council.on_sight(square, orders.Attack(each(shooters), square))


def _shooters(council: Council) -> list[Unit]:
    return council.units(lambda u: council.profile(u).range > 1 and not (u.acted or u.scrying or u.working))


def shoot(council: Council) -> None:
    seen = [square for square in council.contacts if square in council.in_sight]
    for square, shooters in grouped(_shooters(council), lambda unit: _thickest(council, seen, unit, 1)).items():
        if square:
            council.attempt(orders.Attack(each(shooters), square))
