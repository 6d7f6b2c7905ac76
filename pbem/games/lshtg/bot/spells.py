"""The bot's spells, and its shots at other squares, which nobody answers."""

from collections.abc import Iterator

from pbem.games.lshtg.bot import scouting
from pbem.games.lshtg.bot.turn_plan import TurnPlan, each
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.figures import Spell
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.rules.stacks import grouped

# A blast leaves a Hexer without mana until its next turn, so it is not spent on fewer.
WORTH_A_BLAST = 4
MOST_GOLEMS = 12


def _casters(turn_plan: TurnPlan, effect: str) -> Iterator[tuple[Spell, list[Unit]]]:
    """Those who stand together and can still cast the same spell, the dearest that they know of its sort."""

    def best(unit: Unit) -> Spell | None:
        spells = (s for s in turn_plan.profile(unit).spellbook if s.effect == effect and s.mana <= unit.mana)
        return max(spells, key=lambda spell: spell.mana, default=None)

    ready = turn_plan.units(lambda unit: unit.mana and not (unit.acted or unit.scrying or unit.unpaid))
    for (spell, _), units in grouped(ready, lambda unit: (best(unit), unit.square)).items():
        if spell:
            yield spell, units


def _thickest(turn_plan: TurnPlan, squares: list[Square], unit: Unit, least: int) -> Square | None:
    reach = turn_plan.profile(unit).range
    crowds = {s: turn_plan.enemies(s, exposed=True).total() for s in squares if 0 < distance(s, unit.square) <= reach}
    return max((square for square in crowds if crowds[square] >= least), key=crowds.__getitem__, default=None)


def blast(turn_plan: TurnPlan) -> None:
    """Even blind, at where enemies were last seen."""
    for spell, [caster, *_] in _casters(turn_plan, "fireball"):
        reach = turn_plan.profile(caster).range
        alone = sum(distance(unit.square, caster.square) <= reach for unit in turn_plan.side.units.values()) == 1
        if alone and any(distance(square, caster.square) <= reach for square in turn_plan.contacts):
            turn_plan.attempt(orders.Cast(each([caster]), spell.name))
    for spell, casters in _casters(turn_plan, "blast"):
        if square := _thickest(turn_plan, turn_plan.contacts, casters[0], WORTH_A_BLAST):
            turn_plan.attempt(orders.Cast(each(casters), spell.name, square))


def craft(turn_plan: TurnPlan) -> None:
    golems = len(turn_plan.units(lambda unit: turn_plan.profile(unit).is_construct))
    for spell, casters in _casters(turn_plan, "craft") if golems < MOST_GOLEMS else ():
        turn_plan.attempt(orders.Cast(each(casters), spell.name))


def unkill(turn_plan: TurnPlan) -> None:
    """Only near home, where the risen can join the Reserve before they crumble."""
    for spell, casters in _casters(turn_plan, "unkill"):
        for caster in casters:
            heaps = ((s, c.kind) for s, corpses in turn_plan.state.corpses.items() for c in corpses)
            fit = [(s, kind) for s, kind in heaps if turn_plan.is_ours(s) and turn_plan.data.unit[kind].stats.hp > 1]
            if fit := [(square, kind) for square, kind in fit if square not in turn_plan.contacts]:
                square, kind = max(fit, key=lambda heap: turn_plan.data.unit[heap[1]].stats.hp)
                turn_plan.attempt(orders.Cast(each([caster]), spell.name, square, (Pick(kind),), caster.mana))


def scry(turn_plan: TurnPlan) -> None:
    """Whoever has the Range then shoots at what it shows."""
    squares = [square for square in scouting.sights(turn_plan) if square not in turn_plan.in_sight]
    for spell, casters in _casters(turn_plan, "scry"):
        for caster in casters:
            if squares and not caster.moved and turn_plan.attempt(orders.Cast(each([caster]), spell.name, squares[0])):
                square = squares.pop(0)
                shooters = [u for u in _shooters(turn_plan) if distance(u.square, square) <= turn_plan.profile(u).range]
                if shooters and square not in turn_plan.state.cities:
                    turn_plan.on_sight(square, orders.Attack(each(shooters), square))


def _shooters(turn_plan: TurnPlan) -> list[Unit]:
    return turn_plan.units(lambda u: turn_plan.profile(u).range > 1 and not (u.acted or u.scrying or u.working))


def shoot(turn_plan: TurnPlan) -> None:
    seen = [square for square in turn_plan.contacts if square in turn_plan.in_sight]
    for square, shooters in grouped(_shooters(turn_plan), lambda unit: _thickest(turn_plan, seen, unit, 1)).items():
        if square:
            turn_plan.attempt(orders.Attack(each(shooters), square))
