"""Secret standing orders (H15). The Defender's fire and cast while the Attacker's mail is played."""

from collections.abc import Collection, Sequence
from typing import cast

from msgspec.structs import replace

from pbem.engine import Consequences, Context, IllegalOrder, Order, Seat, Step, listed, secret
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.figures import Spell
from pbem.games.warleader.model.hexes import is_hex
from pbem.games.warleader.model.orders import ANY, CHARGERS, NEAREST, NEVER, WEAKEST, Clause, EveryTurn, Target, UnitId
from pbem.games.warleader.model.state import Given, Standing, State, Unit
from pbem.games.warleader.rules import combat, fire, locating, magic, naming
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
        kept = (given for given in now.clauses if order.unit and order.unit not in _units(given.clause))
        now = replace(now, clauses=tuple(kept))
    elif isinstance(order, EveryTurn):
        order = _repeatable(state, seat, order)
        others = (given for given in now.clauses if not _replaces(order, given.clause))
        now = replace(now, clauses=(*others, Given(order, state.turn.player_turn)))
    else:
        assert isinstance(order, Clause)
        _check(state, seat, order)
        now = replace(now, clauses=_with(now.clauses, order, state.turn.player_turn))
    return [secret(facts.StandingOrdersSet(seat, now), seat)]


def _units(clause: Clause | EveryTurn) -> tuple[UnitId, ...]:
    return clause.units if isinstance(clause, EveryTurn) else (clause.unit,)


def _replaces(new: EveryTurn, old: Clause | EveryTurn) -> bool:
    """A unit has one for its move, one for its shot, one for a spell and one for a prayer."""
    if not isinstance(old, EveryTurn) or set(new.units).isdisjoint(old.units):
        return False
    return (new.takes_move and old.takes_move) or type(new.order) is type(old.order)


def _repeatable(state: State, seat: Seat, given: EveryTurn) -> EveryTurn:
    """It is passed over in silence when it cannot be played, so one that never could be is refused now."""
    order = given.order
    if isinstance(order, orders.Pray | orders.Cast):
        roster, spell = state.data.roster, state.data.spells.get(order.spell)
        knowing = [u.id for u in state.army(seat) if spell in state.data.repertoire(roster[u.id].figures)]
        if not (able := [id for id in knowing if order.unit in (None, id)]):
            raise IllegalOrder("spell.unknown", f"{order.unit or 'Your army'} does not know {order.spell}.")
        if spell and spell.target == "hex" and order.target in state.units:
            there = EveryTurn(replace(order, target=state.units[order.target].hex))
            raise IllegalOrder("spell.illegal", f"{order.spell} stays on its hex, and would not go with a unit.", there)
        order = replace(order, unit=able[0])
    for id in EveryTurn(order).units:
        naming.check_own(state, seat, id)
    units = [naming.on_board(state, id) for id in EveryTurn(order).units]
    figures, place = state.figures(units[0]), getattr(order, "target", None) or getattr(order, "goal", "")
    if isinstance(order, orders.Fire) and not figures.fire:
        raise IllegalOrder("fire.unable", f"{order.unit} has no ranged attack (rule H7).")
    if isinstance(order, orders.Build) and figures.class_ != "infantry":
        raise IllegalOrder("build.unable", f"{order.unit} is not Infantry (rule H5).")
    if getattr(order, "via", ()) or (isinstance(order, orders.March) and not order.far):
        raise IllegalOrder("move.route", 'A move for every turn names only its goal, as in "toward N" or "to 1F10".')
    if isinstance(order, orders.Fire | orders.Attack) and place in state.data.roster:
        naming.enemy(state, seat, place)
    if is_hex(place):
        order = cast(orders.Repeatable, locating.located(state, units, order))
    return EveryTurn(replace(order, toward=True) if isinstance(order, orders.Move) else order)


def halting(state: State, seat: Seat, units: Collection[UnitId]) -> Consequences:
    """The moves that these units make every turn come to an end."""
    if not (now := state.standing[seat]):
        return []

    def is_ended(clause: Clause | EveryTurn) -> bool:
        return isinstance(clause, EveryTurn) and clause.takes_move and any(id in units for id in clause.units)

    kept = tuple(given for given in now.clauses if not is_ended(given.clause))
    return [secret(facts.StandingOrdersSet(seat, replace(now, clauses=kept)), seat)] if kept != now.clauses else []


def _with(clauses: Sequence[Given], clause: Clause, player_turn: int) -> tuple[Given, ...]:
    """A unit's clauses of one kind make a list if given in one Player Turn, and replace a list from an earlier one."""
    new = Given(clause, player_turn)

    def same_list(given: Given) -> bool:
        return (type(given.clause), given.clause.unit) == (type(new.clause), new.clause.unit)

    def subject(clause: Clause | EveryTurn) -> tuple[object, ...]:
        return tuple(getattr(clause, part, None) for part in ("target", "spell", "phase"))

    def outdated(given: Given) -> bool:
        return given.player_turn != new.player_turn or NEVER in (subject(given.clause)[0], clause.target)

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
    clauses = (given.clause for given in secrets(context, unit.seat).clauses)
    return [clause for clause in clauses if isinstance(clause, Clause) and clause.unit == unit.id]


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
