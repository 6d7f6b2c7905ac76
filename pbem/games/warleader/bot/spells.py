"""Which spell or prayer the bot wants, and on what. It judges by effects, so a module's own spells are used too."""

from pbem.engine import Seat
from pbem.games.warleader.bot import chances
from pbem.games.warleader.model import figures, orders
from pbem.games.warleader.model.figures import Spell
from pbem.games.warleader.model.orders import NEAREST, WEAKEST
from pbem.games.warleader.model.state import Lasting, State, Unit
from pbem.games.warleader.rules import combat, magic, naming, standing
from pbem.games.warleader.rules.queries import enemy_distance, is_engaged

# A being soon fades, so it is called only when the enemy is this near.
CALLING_DISTANCE = 6
# A friend this near the enemy may well fight in this turn or the next.
FIGHTING_DISTANCE = 4
CALLING, BANISHING, DISPELLING, DAUNTING = 90, 50, 14, 8
# What a spell point could buy later. A granted prayer costs too, by making the next one harder.
PER_POINT, PER_PRAYER = 5, 30


def _spells(state: State, unit: Unit, kind: str) -> list[Spell]:
    return [spell for spell in state.data.repertoire(state.figures(unit)) if spell.kind == kind]


def _reserve(state: State, caster: Unit) -> int:
    """One that can call a being saves its points for that."""
    return max((spell.cost for spell in _spells(state, caster, "spell") if spell.target == "open hex"), default=0)


def standing_casts(state: State, caster: Unit) -> list[orders.StandingCast]:
    """In the Defense Phase, so that they tell on the melee."""
    clauses, keep = [], _reserve(state, caster) or None
    for spell in _spells(state, caster, "spell"):
        if spell.target == "enemy":
            clauses.append(orders.StandingCast(caster.id, spell.name, NEAREST, "defense", keep))
        elif spell.target == "friend" and spell.lasts:
            clauses.append(orders.StandingCast(caster.id, spell.name, WEAKEST, "defense", keep))
    return clauses[: standing.MOST_CLAUSES]


def idle_spells(state: State, seat: Seat) -> list[Lasting]:
    """Those that are no longer worth their upkeep."""
    enemies = [enemy.hex for enemy in state.army(1 - seat) if enemy.stands]
    return [
        each
        for each in state.lasting
        if each.seat == seat and state.data.spells[each.spell].kind == "spell"
        if all(state.board.distance(naming.hex_of(state, each.target), hex) > FIGHTING_DISTANCE for hex in enemies)
        or (each.target in state.units and not state.units[each.target].stands)
    ]


def best_use(state: State, caster: Unit, kind: str) -> tuple[str, str] | None:
    """The spell and the target, if any is worth its price."""
    being, uses = state.data.being(caster.seat), []
    saving = _reserve(state, caster) if being and being.id not in state.units else 0
    last_turn = state.turn.number == state.data.scenario.turns
    for spell in _spells(state, caster, kind):
        spends_savings = spell.cost and spell.target != "open hex" and caster.spell_points - spell.cost < saving
        if not spends_savings and not magic.why_unable(state, caster, spell):
            price = 0 if last_turn else PER_PRAYER if kind == "prayer" else PER_POINT * spell.cost
            uses += [(value - price, spell, target) for value, target in _uses(state, caster, spell) if value > price]
    for _, spell, target in sorted(uses, key=lambda use: -use[0]):
        if not magic.why_not_on(state, caster, spell, target):
            return spell.name, target
    return None


def _uses(state: State, caster: Unit, spell: Spell) -> list[tuple[int, str]]:
    if spell.target in ("open hex", "magic"):
        if not (target := standing.spell_target(state, caster, spell, NEAREST)):
            return []
        if spell.target == "magic":
            banishes = target in state.units and state.figures(state.units[target]).is_being
            return [(BANISHING if banishes else DISPELLING, target)]
        in_time = state.turn.phase != "battle" and enemy_distance(state, caster) <= CALLING_DISTANCE
        return [(CALLING * in_time, target)]
    side = state.army(1 - caster.seat if spell.target == "enemy" else caster.seat)
    return [
        (
            sum(_value(state, caster, effect, unit) for effect in spell.effects),
            unit.hex if spell.target == "hex" else unit.id,
        )
        for unit in side
        if state.board.distance(caster.hex, unit.hex) <= spell.range
    ]


def _value(state: State, caster: Unit, effect: figures.Effect, unit: Unit) -> int:
    engaged, group = is_engaged(state, unit), state.figures(unit).is_group
    match effect:
        case figures.Harm():
            return chances.worth(state, magic.blast(state, caster, "", effect, unit.hex))
        case figures.Daunt(check="morale"):
            return chances.stake(state, unit) * (99 - state.figures(unit).morale + effect.modifier) // 100
        case figures.Daunt():
            # A Pinned unit strikes worse, but only in this turn's melee.
            return 2 * DAUNTING * (engaged and unit.stands and state.turn.phase != "battle")
        case figures.Recover():
            # A Shaken unit that is out of contact may rally by itself.
            return {"fit": 0, "shaken": 80 if engaged else 40, "broken": 140, "fleeing": 200}[unit.status] // (
                2 - group
            )
        case figures.Modify() if group and unit.stands:
            shift = -combat.PER_EDGE * (effect.af + effect.df) + effect.cover
            near = enemy_distance(state, unit) <= FIGHTING_DISTANCE and not effect.cover
            return shift * (2 if engaged else near) + state.figures(unit).af // 3 * (engaged or near)
        case figures.Obscure() if group and not engaged and unit.status == "shaken":
            shooters = ((e, ranged) for e in state.army(1 - unit.seat) if (ranged := state.figures(e).fire))
            return effect.cover * any(state.board.distance(e.hex, unit.hex) <= ranged.range for e, ranged in shooters)
    return 0
