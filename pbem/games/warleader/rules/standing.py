"""The Defender's secret standing orders, which fire and cast while the Attacker's mail is played (H15)."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Consequences, Context, IllegalOrder, Order, Seat, Step, listed, secret
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.figures import Spell
from pbem.games.warleader.model.hexes import is_hex
from pbem.games.warleader.model.orders import ANY, CHARGERS, NEAREST, NEVER, WEAKEST, Clause, Target, UnitId
from pbem.games.warleader.model.state import Given, Standing, State, Unit
from pbem.games.warleader.rules import combat, fire, magic, naming
from pbem.games.warleader.rules.queries import defense, is_engaged

MOST_CLAUSES = 8


def set_privately(state: State, seat: Seat, order: Order) -> Consequences:
    now = state.standing[seat]
    assert now
    if isinstance(order, orders.Ask):
        now = replace(now, ask_contact=order.contact)
    elif isinstance(order, orders.Cancel):
        if order.unit:
            naming.check_own(state, seat, order.unit)
        now = replace(now, clauses=tuple(given for given in now.clauses if order.unit not in (None, given.clause.unit)))
    else:
        assert isinstance(order, Clause)
        _check(state, seat, order)
        now = replace(now, clauses=_with(now.clauses, Given(order, state.turn.player_turn)))
    return [secret(facts.StandingOrdersSet(seat, now), seat)]


def _with(clauses: Sequence[Given], new: Given) -> tuple[Given, ...]:
    """A unit's clauses of one kind make a list if given in one Player Turn, and replace a list from an earlier one."""

    def same_list(given: Given) -> bool:
        return (type(given.clause), given.clause.unit) == (type(new.clause), new.clause.unit)

    def subject(clause: Clause) -> tuple[object, ...]:
        return clause.target, getattr(clause, "spell", None), getattr(clause, "phase", None)

    def outdated(given: Given) -> bool:
        return given.player_turn != new.player_turn or NEVER in (given.clause.target, new.clause.target)

    kept = [given for given in clauses if not (same_list(given) and outdated(given))]
    kept = [new if same_list(given) and subject(given.clause) == subject(new.clause) else given for given in kept]
    kept += [new] * (new not in kept)
    if sum(map(same_list, kept)) > MOST_CLAUSES:
        reason = f"A unit keeps at most {MOST_CLAUSES} standing orders of one kind."
        raise IllegalOrder("standing.too_many", reason, orders.Cancel(new.clause.unit))
    return tuple(kept)


def _check(state: State, seat: Seat, clause: Clause) -> None:
    naming.check_own(state, seat, clause.unit)
    roster = state.data.roster
    figures, named = roster[clause.unit].figures, roster.get(clause.target)
    if clause.unit in state.eliminated:
        naming.on_board(state, clause.unit)
    if isinstance(clause, orders.StandingFire) and not figures.fire:
        raise IllegalOrder("fire.unable", f"{clause.unit} has no ranged attack (rule H7).")
    wants = "enemy"
    if isinstance(clause, orders.StandingCast):
        spells = [spell.name for spell in state.data.repertoire(figures) if spell.kind == "spell"]
        if clause.spell not in spells:
            raise IllegalOrder("spell.unknown", f"{clause.unit} can cast {listed(spells, 'or') or 'nothing'}.")
        wants = state.data.spells[clause.spell].target
        if wants == "open hex" and clause.target != NEAREST and not is_hex(clause.target):
            raise IllegalOrder("spell.illegal", f"{clause.spell} needs an open hex.", replace(clause, target=NEAREST))
    if named and wants == ("enemy" if named.seat == seat else "friend"):
        raise IllegalOrder(
            "target.side", f"{named.id} is {'on your own' if named.seat == seat else 'not on your'} side."
        )


def secrets(context: Context[State], seat: Seat) -> Standing:
    """Call this only once the public position allows the seat to act, so that checks go as far as they can."""
    if (standing := context.state.standing[seat]) is None:
        context.consult_hidden()
    assert standing
    return standing


def _clauses(context: Context[State], unit: Unit) -> list[Clause]:
    return [given.clause for given in secrets(context, unit.seat).clauses if given.clause.unit == unit.id]


def _matches(state: State, target: str, enemy: Unit) -> bool:
    return target in (ANY, enemy.id, state.figures(enemy).class_) or (target == CHARGERS and bool(enemy.done.charge))


def default_fire(state: State, unit: Unit) -> list[orders.StandingFire]:
    close = orders.StandingFire(unit.id, ANY, fire.half_range(state, unit), "movement")
    return [close, orders.StandingFire(unit.id, ANY, phase="defense")]


def preferred_in_melee(context: Context[State], stack: list[Unit], legal: list[Unit]) -> list[Unit]:
    for clause in (clause for unit in stack for clause in _clauses(context, unit)):
        meant = [enemy for enemy in legal if _matches(context.state, clause.target, enemy)]
        if meant and isinstance(clause, orders.StandingStrike):
            return meant
    return []


class DefensiveFire(Step, frozen=True):
    """The next Defender whose orders say so fires: at `movers` in the hex they have entered, or else at anyone."""

    movers: tuple[UnitId, ...] = ()

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        for unit in state.army(state.turn.defender):
            if fire.why_not_ready(state, unit):
                continue
            movers = [enemy for enemy in state.present(self.movers) if not fire.why_no_shot(state, unit, enemy)]
            legal = movers if self.movers else fire.targets(state, unit)
            if legal and (target := self._chosen(context, unit, legal)):
                return [combat.RollAttack(fire.shot(state, unit, target.hex)), self]
        return []

    def _chosen(self, context: Context[State], unit: Unit, legal: list[Unit]) -> Unit | None:
        state = context.state
        clauses = [clause for clause in _clauses(context, unit) if isinstance(clause, orders.StandingFire)]
        for clause in clauses or default_fire(state, unit):
            for enemy in legal:
                near = clause.within is None or state.board.distance(unit.hex, enemy.hex) <= clause.within
                if near and clause.phase in (None, state.turn.phase) and _matches(state, clause.target, enemy):
                    return enemy
        return None


def can_cast(state: State, unit: Unit) -> bool:
    spells = state.data.repertoire(state.figures(unit))
    return any(spell.kind == "spell" and magic.targets(state, unit, spell) for spell in spells)


class DefensiveSpells(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        for unit in state.army(state.turn.defender):
            for clause in _clauses(context, unit) if can_cast(state, unit) else ():
                if isinstance(clause, orders.StandingCast) and clause.phase in (None, state.turn.phase):
                    spell = state.data.spells[clause.spell]
                    affordable = unit.spell_points - spell.cost >= (clause.keep or 0)
                    if affordable and (target := spell_target(state, unit, spell, clause.target)):
                        return [*magic.invoking(unit, spell, target), self]
        return []


def spell_target(state: State, caster: Unit, spell: Spell, wanted: Target) -> Target | None:
    """Only a named target may be the caster itself, or the side's own spell to dispel."""
    legal = magic.targets(state, caster, spell)
    if wanted not in (NEAREST, WEAKEST):
        target = magic.as_target(state, spell, wanted) if is_hex(wanted) or wanted in state.units else None
        return target if target and legal and not magic.why_not_on(state, caster, spell, target) else None
    enemies = state.army(1 - caster.seat)
    if spell.target == "open hex":
        return min(
            legal, key=lambda hex: min((state.board.distance(hex, e.hex) for e in enemies), default=0), default=None
        )
    if spell.target == "hex":
        # Cover is for friends, and a hex that is stripped of it for enemies.
        hostile = sum(getattr(effect, "cover", 0) for effect in spell.effects) < 0
        side = enemies if hostile else [unit for unit in state.army(caster.seat) if unit != caster]
        units = {unit.id: hex for hex in legal for unit in side if unit.hex == hex}
    else:
        units = {target: target for target in legal if target != caster.id}
    if spell.target == "magic":
        theirs = {each.target for each in state.lasting if each.seat != caster.seat}
        theirs |= {enemy.id for enemy in enemies if state.figures(enemy).is_being}
        units = {target: target for target in units if target in theirs}
    if wanted == WEAKEST:
        engaged = [unit for unit in state.units.values() if unit.id in units and is_engaged(state, unit)]
        return units[min(engaged, key=lambda unit: defense(state, unit)).id] if engaged else None
    return next(iter(units.values()), None)
