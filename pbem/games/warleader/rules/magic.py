"""Spell points, spells, prayers and supernatural beings (3.11, 3.16, H9, H10)."""

from pbem.engine import Consequence, Consequences, Context, IllegalOrder, Seat, Step, counted, listed
from pbem.games.warleader.model import facts, figures, orders
from pbem.games.warleader.model.facts import Odds, Term, Trial
from pbem.games.warleader.model.figures import Spell
from pbem.games.warleader.model.hexes import Hex, is_hex
from pbem.games.warleader.model.orders import SpellName, Target, UnitId
from pbem.games.warleader.model.state import Lasting, State, Unit
from pbem.games.warleader.rules import combat, explanations, morale, naming
from pbem.games.warleader.rules.fire import FIRE
from pbem.games.warleader.rules.morale import DOUBLE_ZERO
from pbem.games.warleader.rules.queries import cover, facing_of, is_engaged, lead, obstruction, terms
from pbem.games.warleader.rules.steps import Foreseeable

MOST_TURNS_OF_POWER = 3
HINDERED = PER_PRAYER = PER_PLANAR_CHECK = 10
UPKEEP = 1


def starting_points(state: State, id: UnitId) -> int:
    magic = state.data.roster[id].figures.magic
    return magic.power if magic and state.data.scenario.magic else 0


class GainSpellPoints(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state, gains = context.state, []
        for unit in state.army(state.turn.attacker):
            power = starting_points(state, unit.id)
            if (points := min(unit.spell_points + power, MOST_TURNS_OF_POWER * power)) > unit.spell_points:
                gains.append(facts.SpellPointsChanged(unit.id, points, "gained"))
        return gains


def _own(state: State, seat: Seat, kind: str) -> list[Lasting]:
    return [each for each in state.lasting if each.seat == seat and state.data.spells[each.spell].kind == kind]


def lapsing_prayers(state: State) -> list[Consequence]:
    return [facts.SpellEnded(each, "its time was up") for each in _own(state, state.turn.attacker, "prayer")]


def upkeep(state: State) -> list[Consequence]:
    """A caster pays for its oldest spells first."""
    happened: list[Consequence] = []
    for unit in state.army(state.turn.attacker):
        spells = [each for each in _own(state, unit.seat, "spell") if each.caster == unit.id]
        if kept := min(len(spells), unit.spell_points // UPKEEP):
            happened.append(facts.SpellPointsChanged(unit.id, unit.spell_points - kept * UPKEEP, "upkeep"))
        happened += [facts.SpellEnded(each, "its upkeep was not paid") for each in spells[kept:]]
    return happened


def release(state: State, seat: Seat, order: orders.Release) -> Consequences:
    held = _own(state, seat, "spell")
    if meant := [each for each in held if each.spell == order.spell and order.target in (None, each.target)]:
        return [facts.SpellEnded(each, "its caster let it go") for each in meant]
    yours = listed(f"{each.spell} on {each.target}" for each in held) or "none"
    raise IllegalOrder("release.none", f"You are paying for no such spell. Yours in force: {yours}.")


def _checkable(state: State, unit: Unit) -> bool:
    return state.figures(unit).is_being and not {"fading", "anchored"} & set(unit.markers)


def _unravelled(state: State, seat: Seat, target: Target) -> Unit | Lasting | None:
    """What a dispel meets: an enemy being first, then the enemy's oldest spell, then one's own."""
    units = state.at(target) if is_hex(target) else [state.units[target]]
    there = {target, *(unit.id for unit in units)}
    spells = [each for side in (1 - seat, seat) for each in _own(state, side, "spell") if each.target in there]
    found: list[Unit | Lasting] = [*(u for u in units if u.seat != seat and _checkable(state, u)), *spells]
    return found[0] if found else None


def why_unable(state: State, caster: Unit, spell: Spell) -> str | None:
    if spell not in state.data.repertoire(state.figures(caster)):
        return f"{caster.id} does not know {spell.name}"
    if not caster.stands:
        return f"{caster.id} is {caster.status.title()}"
    if spell.kind == "prayer" and state.turn.prayed:
        return "A side makes one prayer a turn"
    if spell.kind == "spell" and state.turn.phase in caster.done.cast:
        return f"{caster.id} may cast only once in the {state.turn.phase.title()} Phase"
    if caster.spell_points < spell.cost:
        return (
            f"{spell.name} costs {spell.cost}, and {caster.id} has {counted(caster.spell_points, 'spell point')} then"
        )
    if spell.target == "open hex":
        being = state.data.being(caster.seat)
        if not being or being.id in state.units:
            return f"{being.id} is on the map already" if being else "Your side has no being to call"
    return None


def why_not_on(state: State, caster: Unit, spell: Spell, target: Target) -> str | None:
    hex = naming.hex_of(state, target)
    if spell.target in ("friend", "enemy"):
        if is_hex(target) or (state.units[target].seat == caster.seat) != (spell.target == "friend"):
            return f"{spell.name} is for {'one of your own units' if spell.target == 'friend' else 'an enemy unit'}"
        if spell.effects == (figures.Recover(),) and state.units[target].status == "fit":
            return f"{target} is Fit already"
    if (away := state.board.distance(caster.hex, hex)) > spell.range:
        return f"{spell.name} has a range of {spell.range}, and {target} is {away} hexes from {caster.id}"
    if spell.target == "open hex" and (being := state.data.being(caster.seat)):
        enterable = state.board.can_stand(hex, being.figures.is_mounted)
        if state.at(hex) or not enterable:
            return f"{hex} is not an open hex"
    if spell.target == "magic" and not _unravelled(state, caster.seat, target):
        return f"{target} bears no lasting spell, and is no enemy being that can be made to check"
    if any((each.spell, each.target) == (spell.name, target) for each in state.lasting):
        return f"{target} has {spell.name} already, and it does not stack"
    hidden = None if spell.kind == "prayer" else obstruction(state, caster.hex, hex)
    return hidden and f"{caster.id} cannot see {target}: {hidden}"


def as_target(state: State, spell: Spell, named: Target) -> Target:
    """A hex may be named by a unit in it, and a lead unit by its hex."""
    hex = naming.hex_of(state, named)
    if spell.target in ("hex", "open hex"):
        return hex
    return lead(state, state.at(hex)).id if spell.target != "magic" and is_hex(named) and state.at(hex) else named


def targets(state: State, caster: Unit, spell: Spell) -> list[Target]:
    """Every legal target now, nearest first."""
    if why_unable(state, caster, spell):
        return []
    named = list(state.units) if spell.target in ("friend", "enemy", "magic") else []
    if spell.target == "magic":
        named += dict.fromkeys(each.target for each in state.lasting if is_hex(each.target))
    named = named or state.board.within(caster.hex, spell.range)
    legal = [target for target in named if not why_not_on(state, caster, spell, target)]
    return sorted(legal, key=lambda target: state.board.distance(caster.hex, naming.hex_of(state, target)))


def casters(state: State, seat: Seat, order: orders.Cast | orders.Pray) -> list[UnitId]:
    """Who may be meant."""
    spell, roster = state.data.spells[order.spell], state.data.roster.values()
    knowing = [unit.id for unit in roster if unit.seat == seat and spell in state.data.repertoire(unit.figures)]
    return [order.unit] if order.unit else [id for id in knowing if id in state.units] or knowing


def invoke(state: State, seat: Seat, order: orders.Cast | orders.Pray) -> Consequences:
    """With no caster named, the first that can."""
    spell = state.data.spells[order.spell]
    target, refusal = as_target(state, spell, order.target), None
    for id in casters(state, seat, order):
        caster = naming.able(state, seat, id) if order.unit else naming.own(state, seat, id)
        if not (why := why_unable(state, caster, spell) or why_not_on(state, caster, spell, target)):
            return invoking(caster, spell, target)
        others = targets(state, caster, spell)
        instead = type(order)(spell.name, others[0], order.unit) if others else None
        refusal = refusal or IllegalOrder("spell.illegal", f"{why} (rule H9).", instead)
    raise refusal or IllegalOrder("spell.unknown", f"None of your units knows {spell.name}.")


def invoking(caster: Unit, spell: Spell, target: Target) -> list[Consequence]:
    paid = [facts.SpellPointsChanged(caster.id, caster.spell_points - spell.cost, "paid")] if spell.cost else []
    attempt = facts.Invoked(caster.id, spell.name, target, spell.kind == "prayer")
    return [attempt, *paid, Invoke(caster.id, spell.name, target)]


def blast(state: State, caster: Unit, name: str, harm: figures.Harm, hex: Hex) -> Odds:
    modifiers = (Term("fire", FIRE), *cover(state, caster.hex, hex, melee=False))
    return combat.odds(state, "spell", [caster], hex, [Term(name, harm.strength)], modifiers)


class Invoke(Foreseeable, frozen=True):
    """The roll for a spell that has been paid for, or for a prayer."""

    unit: UnitId
    spell: SpellName
    target: Target

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        caster, spell = state.units[self.unit], state.data.spells[self.spell]
        dice, granted = morale.roll(context, caster.seat), state.prayers_granted[caster.seat]
        magic, faith = state.figures(caster).magic, state.figures(caster).faith
        after: list[Consequence] = []
        if spell.kind == "prayer":
            assert faith
            trial = Trial(dice, terms(("prayers granted", PER_PRAYER * granted)), faith.piety)
            if trial.passed and dice != DOUBLE_ZERO:
                after.append(facts.PrayerGranted(caster.seat, granted + 1))
        else:
            assert magic
            shaken, engaged = caster.status == "shaken", is_engaged(state, caster)
            trial = Trial(dice, terms(("Shaken", HINDERED * shaken), ("engaged", HINDERED * engaged)), magic.skill)
            if dice == DOUBLE_ZERO:
                after.append(facts.SpellPointsChanged(caster.id, caster.spell_points + spell.cost, "refunded"))
            elif dice % 10 == 9:
                after.append(morale.Check(caster.id, "morale", cause=morale.BONE_NINE))
        context.explain(lambda: explanations.trial(f"the {spell.name} of {caster.id} on {self.target}", trial))
        ends = caster.hex, naming.hex_of(state, self.target)
        rolled = facts.InvocationRolled(caster.id, spell.name, self.target, ends, trial)
        return [rolled, *(self.follows(state) if trial.passed else ()), *after]

    def follows(self, state: State) -> Consequences:
        caster, spell = state.units[self.unit], state.data.spells[self.spell]
        begun = [facts.SpellBegan(Lasting(spell.name, caster.id, caster.seat, self.target))] if spell.lasts else []
        return [*begun, *(each for effect in spell.effects for each in self._effect(state, caster, effect))]

    def _effect(self, state: State, caster: Unit, effect: figures.Effect) -> Consequences:
        hex = naming.hex_of(state, self.target)
        match effect:
            case figures.Harm():
                return [combat.RollAttack(blast(state, caster, self.spell, effect, hex))]
            case figures.Daunt():
                return [morale.Check(self.target, effect.check, False, self.spell, effect.modifier)]
            case figures.Recover():
                return morale.climbing(state, state.units[self.target])
            case figures.Dispel():
                met = _unravelled(state, caster.seat, self.target)
                assert met
                return [PlanarCheck(met.id) if isinstance(met, Unit) else facts.SpellEnded(met, "it was dispelled")]
            case figures.Summon():
                being = state.data.being(caster.seat)
                assert being
                facing, points = facing_of(state, caster.hex), starting_points(state, being.id)
                return [facts.UnitEntered(Unit(being.id, caster.seat, hex, facing, spell_points=points), "summoned")]
        return []


def planar_checks(state: State) -> list[Step]:
    return [PlanarCheck(unit.id) for unit in state.army(state.turn.attacker) if _checkable(state, unit)]


class PlanarCheck(Step, frozen=True):
    unit: UnitId

    def run(self, context: Context[State]) -> Consequences:
        being = context.state.units[self.unit]
        earlier = terms(("earlier checks", PER_PLANAR_CHECK * being.planar_checks))
        trial = Trial(morale.roll(context, being.seat), earlier, context.state.figures(being).anchor or 0)
        context.explain(lambda: explanations.trial(f"the Planar Check of {being.id}", trial))
        if not trial.passed:
            return [facts.Checked(being.id, "planar", trial, "failed"), facts.Marked(being.id, "fading")]
        anchored = [facts.Marked(being.id, "anchored")] if trial.roll == DOUBLE_ZERO else []
        return [facts.Checked(being.id, "planar", trial, "passed"), *anchored]


class Vanish(Step, frozen=True):
    """Fading beings leave, one at a time."""

    def run(self, context: Context[State]) -> Consequences:
        fading = [unit for unit in context.state.units.values() if "fading" in unit.markers]
        return [*morale.leaving(context.state, fading[0], "vanished"), self] if fading else []
