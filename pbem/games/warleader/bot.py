"""A bot that goes for objectives, charges, shoots, and brings its Leaders to rally the troops.

It plans a whole turn on a sketch of the game, so every order it sends has passed the rules.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.engine import Desk, During, End, If, IllegalOrder, Order, Seat
from pbem.games.warleader import figures, orders, tactics
from pbem.games.warleader.figures import Spell
from pbem.games.warleader.hexes import FRONT, TURNS
from pbem.games.warleader.orders import ANY, CHARGERS, NEAREST, WEAKEST, Clause
from pbem.games.warleader.rules import advance, fire, magic, melee, movement, naming, standing
from pbem.games.warleader.rules.foresight import Sketch
from pbem.games.warleader.rules.opening import DEPLOY
from pbem.games.warleader.rules.queries import enemies_beside, is_engaged
from pbem.games.warleader.rules.sequence import phase_of
from pbem.games.warleader.rules.turn import CONTACT
from pbem.games.warleader.state import Activity, State, Unit
from pbem.games.warleader.view import View

# How near the enemy must be for a being, or for a spell that costs upkeep, to be worth it.
CALLING_DISTANCE, BUFFING_DISTANCE = 9, 3
# A shot in the Skirmish Phase that promises less harm than this is not worth the move.
WORTHWHILE_SHOT = 14


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.question
    assert desk.seat is not None
    state: State = desk.imagine()
    if desk.question.kind == DEPLOY:
        return [*standing_orders(state, desk.seat), End()]
    plan = _Plan(state, desk.seat)
    if desk.question.kind == CONTACT:
        plan.shoot("defense fire")
        plan.invoke("defense spells")
    else:
        plan.attack()
    return [*plan.orders, End()]


def standing_orders(state: State, seat: Seat) -> list[Clause]:
    clauses: list[Clause] = []
    for unit in state.army(seat):
        if state.figures(unit).fire:
            close = fire.half_range(state, unit)
            clauses.append(orders.StandingFire(unit.id, CHARGERS, close))
            clauses.append(orders.StandingFire(unit.id, ANY, close, "movement"))
            clauses.append(orders.StandingFire(unit.id, ANY, phase="defense"))
        spells = [spell for spell in state.data.repertoire(state.figures(unit)) if spell.kind == "spell"]
        # One that can call a being saves its points for that.
        keep = max((spell.cost for spell in spells if spell.target == "open hex"), default=0)
        for spell in spells[: standing.MOST_CLAUSES]:
            if spell.target == "enemy":
                clauses.append(orders.StandingCast(unit.id, spell.name, NEAREST, "defense", keep or None))
            elif spell.target == "friend" and any(getattr(effect, "df", 0) > 0 for effect in spell.effects):
                clauses.append(orders.StandingCast(unit.id, spell.name, WEAKEST, "defense", keep or 1))
    return clauses


class _Plan:
    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.seat, self.sketch = state, seat, Sketch(state, seat)
        self.goals = tactics.goals(state, seat)
        self.orders: list[Order] = []

    def attack(self) -> None:
        self.invoke("order prayers")
        self.let_spells_go()
        self.invoke("skirmish spells")
        self.shoot("skirmish fire")
        self.charge()
        self.invoke("movement spells")
        self.move()
        self.build()
        self.invoke("battle spells")
        self.shoot("battle fire")
        self.advance()

    def units(self, activity: Activity, ids: Sequence[str] | None = None) -> Iterator[Unit]:
        """Each unit that takes orders, as it is when its turn comes; none if the activity is past."""
        if self.sketch.reach(activity):
            for id in [unit.id for unit in self.state.army(self.seat)] if ids is None else ids:
                if self.state.units[id].stands:
                    yield self.state.units[id]

    def give(self, order: Order, *, qualified: bool = False) -> bool:
        try:
            self.sketch.obey(order)
        except IllegalOrder:
            return False
        self.orders.append(During(phase_of(self.sketch.now), order) if qualified else order)
        return True

    def shoot(self, activity: Activity) -> None:
        for unit in self.units(activity):
            shots = {
                e.id: tactics.worth(self.state, fire.shot(self.state, unit, e.hex))
                for e in fire.targets(self.state, unit)
            }
            if shots and (activity != "skirmish fire" or self._stays(unit, max(shots.values()))):
                self.give(
                    orders.Fire(unit.id, max(shots, key=lambda id: shots[id])), qualified=activity == "battle fire"
                )

    def _stays(self, unit: Unit, worth: int) -> bool:
        return (
            worth >= WORTHWHILE_SHOT
            or self.state.figures(unit).class_ == "artillery"
            or self.goals.get(unit.id) == unit.hex
        )

    def charge(self) -> None:
        for unit in self.units("skirmish charges"):
            best = None
            for enemy, charge in movement.chargeable(self.state, unit):
                there = replace(unit, hex=charge.path[-1], facing=charge.facing)
                if not melee.charge_broken_by(self.state, there.hex, enemy.hex):
                    worth = tactics.worth(self.state, melee.blow(self.state, [there], enemy.hex, charging=True))
                    worth -= tactics.danger(self.state, there)
                    best = max(best or (0, ""), (worth, enemy.id))
            if best and best[1]:
                self.give(orders.Charge(unit.id, best[1]))

    def move(self) -> None:
        """Those nearest the enemy go first, and the ICs follow the troops."""
        army = sorted(self.state.army(self.seat), key=lambda unit: tactics.enemy_distance(self.state, unit))
        ids = [unit.id for unit in sorted(army, key=lambda unit: not self.state.figures(unit).is_group)]
        for unit in self.units("movement moves", ids):
            if not movement.why_no_move(unit):
                hex, facing = tactics.best_move(self.state, unit, self.goals.get(unit.id))
                if hex != unit.hex:
                    self.give(
                        orders.Move((unit.id,), hex, facing=facing if self.state.figures(unit).is_group else None)
                    )
                elif facing != unit.facing:
                    self.give(orders.Face((unit.id,), facing))

    def build(self) -> None:
        for unit in self.units("movement building"):
            if self.goals.get(unit.id) == unit.hex and not self.state.figures(unit).fire:
                self.give(orders.Build(unit.id))

    def advance(self) -> None:
        state = self.state
        for unit in self.units("advance moves"):
            if not state.figures(unit).is_group:
                continue
            ahead = [state.board.neighbours[unit.hex].get(side) for side in FRONT[unit.facing]]
            if is_engaged(state, unit):
                prizes = [hex for hex in ahead if hex and state.objectives.get(hex, self.seat) != self.seat]
                if prizes and unit.status == "fit" and unit.hex not in state.objectives:
                    self.orders.append(If(orders.HexIsEmpty(prizes[0]), orders.Advance((unit.id,), prizes[0])))
                continue
            hexes = [unit.hex, *(advance.open_hexes(state, [unit]) if unit.status == "fit" else ())]
            places = [
                replace(unit, hex=hex, facing=tactics.facing_for(state, unit, hex, FRONT[unit.facing])) for hex in hexes
            ]
            best = max(places, key=lambda there: tactics.value(state, there, self.goals.get(unit.id)))
            facing = best.facing if TURNS[unit.facing, best.facing] else None
            if best.hex != unit.hex:
                self.give(orders.Advance((unit.id,), best.hex, facing=facing))
            elif facing:
                self.give(orders.Face((unit.id,), facing), qualified=True)

    def let_spells_go(self) -> None:
        if self.sketch.reach("order upkeep"):
            for each in [each for each in self.state.lasting if each.seat == self.seat]:
                hex = naming.hex_of(self.state, each.target)
                if all(
                    self.state.board.distance(hex, e.hex) > 2 * BUFFING_DISTANCE for e in self.state.army(1 - self.seat)
                ):
                    self.give(orders.Release(each.spell, each.target))

    def invoke(self, activity: Activity) -> None:
        kind = "prayer" if activity == "order prayers" else "spell"
        for unit in self.units(activity):
            spells = [spell for spell in self.state.data.repertoire(self.state.figures(unit)) if spell.kind == kind]
            being = self.state.data.being(self.seat)
            calls = [spell for spell in spells if spell.target == "open hex" and spell.cost]
            spells = calls if calls and being and being.id not in self.state.units else spells
            uses = [(*use, spell.name) for spell in spells if (use := self._use(unit, spell))]
            if uses:
                _, target, name = max(uses)
                order = (orders.Pray if kind == "prayer" else orders.Cast)(name, target, unit.id)
                self.give(order, qualified=activity in ("movement spells", "battle spells"))

    def _use(self, caster: Unit, spell: Spell) -> tuple[int, str] | None:
        """How much the spell is wanted, and on what."""
        state = self.state
        if spell.target in ("open hex", "magic", "enemy"):
            target = standing.spell_target(state, caster, spell, NEAREST)
            if spell.target == "open hex" and tactics.enemy_distance(state, caster) > CALLING_DISTANCE:
                return None
            harms = any(isinstance(effect, figures.Harm) for effect in spell.effects)
            return ({"open hex": 9, "magic": 6, "enemy": 7 if harms else 2}[spell.target], target) if target else None
        uses = []
        legal = set(magic.targets(state, caster, spell))
        for friend in state.army(self.seat):
            target = friend.hex if spell.target == "hex" else friend.id
            if target not in legal or not state.figures(friend).is_group:
                continue
            if figures.Recover() in spell.effects:
                uses.append((7 + orders.LADDER.index(friend.status), target))
            elif friend.stands and tactics.enemy_distance(state, friend) <= BUFFING_DISTANCE:
                engaged = bool(enemies_beside(state, friend.hex, self.seat))
                shooters = any(state.figures(enemy).fire for enemy in state.army(1 - self.seat))
                if not any(isinstance(effect, figures.Obscure) for effect in spell.effects):
                    uses.append(
                        (3 + engaged + (getattr(spell.effects[0], "af", 0) > 0 and friend.status == "fit"), target)
                    )
                elif shooters and not engaged:
                    uses.append((1, target))
        return max(uses, default=None)
