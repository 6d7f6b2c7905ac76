"""Varied and random play, for simulations and the conformance suite."""

from collections.abc import Sequence
from random import Random
from typing import Any

from pbem.engine import Correction, Desk, During, End, Fact, If, Order, Seat
from pbem.games.warleader import bot
from pbem.games.warleader.content import modules
from pbem.games.warleader.model import corrections, facts, orders
from pbem.games.warleader.model.figures import EDGES
from pbem.games.warleader.model.hexes import DIRECTIONS, Hex
from pbem.games.warleader.model.orders import ANY, CHARGERS, LADDER, NEAREST, NEVER, PHASES, WEAKEST, Clause
from pbem.games.warleader.model.state import Given, Standing, State
from pbem.games.warleader.model.view import View
from pbem.games.warleader.rules import opening

_DEEDS = "shot", "melee", "charge", "field defenses", "rally", "Planar Check", "retreat", "advance", "objective"


def features() -> list[str]:
    return [*_DEEDS, *(spell.name for spell in modules.shipped().own("spells"))]


def feature_used(fact: Fact) -> Sequence[str]:
    match fact:
        case facts.AttackMade(odds) if odds.kind != "spell":
            return ["shot" if odds.kind == "fire" else odds.kind]
        case facts.Built() if fact.unit:
            return ["field defenses"]
        case facts.Checked(kind="rally" | "planar"):
            return ["rally" if fact.kind == "rally" else "Planar Check"]
        case facts.Stepped(gait="retreat" | "advance"):
            return [fact.gait]
        case facts.ObjectiveTaken():
            return ["objective"]
        case facts.Invoked():
            return [fact.spell]
    return []


def spar(desk: Desk[View], random: Random) -> Sequence[Order]:
    """The bot, with its deployment shifted a little, so that no two games open alike."""
    assert desk.question
    assert desk.seat is not None
    if desk.question.kind != opening.DEPLOY:
        return bot.bot(desk)
    state: State = desk.imagine()
    zone, taken = opening.zone(state, desk.seat), {unit.hex for unit in state.units.values()}
    shifts: list[Order] = [orders.Ask(True)] if random.random() < 0.2 else []
    for unit in state.army(desk.seat):
        hex = random.choice(state.board.within(unit.hex, 1))
        if hex in zone and hex not in taken and state.board.can_stand(hex, True):
            taken.add(hex)
            shifts.append(orders.Deploy((unit.id,), hex))
    return [*shifts, *bot.bot(desk)]


class _Chooser:
    def __init__(self, state: State, seat: Seat, random: Random) -> None:
        self.state, self.seat, self.random = state, seat, random

    def maybe(self, choices: Sequence[Any]) -> Any:
        return self.random.choice(choices) if self.random.random() < 0.5 else None

    def unit(self, seat: Seat) -> str:
        """Now and then the wrong side's, or one that is gone."""
        ids = [unit.id for unit in self.state.army(seat)]
        return self.random.choice(ids if ids and self.random.random() < 0.93 else list(self.state.data.roster))

    def near(self, id: str, reach: int) -> Hex:
        unit = self.state.units.get(id)
        return self.random.choice(self.state.board.within(unit.hex, reach) if unit else list(self.state.board.place))

    def clause(self) -> Clause:
        random, unit, enemy = self.random, self.unit(self.seat), self.unit(1 - self.seat)
        spells = [s for s in self.state.data.repertoire(self.state.data.roster[unit].figures) if s.kind == "spell"]
        if spells:
            target = random.choice([NEAREST, WEAKEST, enemy, unit, self.near(unit, 2)])
            phase, keep = self.maybe(["defense", "battle"]), self.maybe([0, 1])
            return orders.StandingCast(unit, random.choice(spells).name, target, phase, keep)
        if random.random() < 0.3:
            return orders.StandingStrike(unit, random.choice([CHARGERS, "cavalry", enemy]))
        target = random.choice([ANY, ANY, CHARGERS, NEVER, "infantry", enemy])
        return orders.StandingFire(unit, target, self.maybe([1, 2, 4]), self.maybe(["movement", "defense"]))

    def order(self) -> Order:
        random, unit, enemy = self.random, self.unit(self.seat), self.unit(1 - self.seat)
        state, facing = self.state, self.maybe(DIRECTIONS)
        stack = tuple(u.id for u in state.at(state.units[unit].hex)) if unit in state.units else (unit,)
        stack = stack if random.random() < 0.5 else (unit,)
        hex, side = self.near(unit, 3), random.choice(DIRECTIONS)
        via = tuple({self.near(unit, 1)} - {hex}) if random.random() < 0.2 else ()
        choices: list[Order] = [
            orders.Move(stack, hex, via, False, facing),
            orders.Move(stack, enemy, toward=True),
            orders.Move(stack, enemy, toward=True),
            orders.March(stack, (side,) * random.randint(1, 3), facing),
            orders.March(stack, (side,), facing, far=True),
            orders.Halt(stack),
            orders.Attack(stack, random.choice([enemy, enemy, NEAREST])),
            orders.Face(stack, side),
            orders.Fire(unit, enemy),
            orders.Charge(unit, enemy, via),
            orders.Build(unit),
            orders.Strike(unit, enemy),
            orders.Advance(stack, facing=facing),
            orders.Advance(stack, *random.choice([(self.near(unit, 1), None), (None, side)])),
        ]
        if not state.turn.number or random.random() < 0.1:
            choices += [orders.Deploy(stack, hex, facing), orders.Stakes(hex, facing)] * (1 if state.turn.number else 9)
        for spell in state.data.repertoire(state.data.roster[unit].figures):
            target = random.choice([enemy, self.unit(self.seat), self.near(unit, 1)])
            choices += [
                (orders.Pray if spell.kind == "prayer" else orders.Cast)(spell.name, target, self.maybe([unit]))
            ] * 3
            choices.append(orders.Release(spell.name, self.maybe([target])))
        return random.choice(choices)

    def line(self) -> Order:
        random, chance = self.random, self.random.random()
        if chance < 0.15:
            cancel = orders.Cancel(self.maybe([self.unit(self.seat)]))
            return random.choice([self.clause(), self.clause(), cancel, orders.Ask(random.random() < 0.8)])
        if chance < 0.18:
            return orders.Pause(self.maybe(PHASES))
        if chance < 0.25:
            state: Any = random.choice([*LADDER, "gone", "engaged", "pinned", "unbroken"])
            unit, negated = self.unit(random.randrange(2)), random.random() < 0.5
            condition = random.choice(
                [orders.UnitIs(unit, state, negated), orders.HexIsEmpty(self.near(unit, 1), negated)]
            )
            return If(condition, self.order(), self.maybe([self.order()]))
        if chance < 0.32:
            return During(random.choice(PHASES), self.order())
        order = self.order()
        return orders.EveryTurn(order) if chance > 0.9 and isinstance(order, orders.Repeatable) else order


def random_orders(desk: Desk[View], random: Random) -> list[Order]:
    assert desk.seat is not None
    chooser = _Chooser(desk.imagine(), desk.seat, random)
    return [*(chooser.line() for _ in range(random.randint(1, 10))), *[End()] * (random.random() < 0.85)]


def random_correction(state: State, random: Random) -> Correction:
    chooser = _Chooser(state, random.randrange(2), random)
    unit = chooser.unit(chooser.seat)
    hex, facing = chooser.near(unit, 2), chooser.maybe(DIRECTIONS)
    return random.choice(
        [
            corrections.SetStatus(unit, random.choice(LADDER)),
            corrections.SetSpellPoints(unit, random.randint(0, 9)),
            corrections.SetObjective(random.choice([*state.objectives, hex]), chooser.maybe(EDGES)),
            corrections.ShiftUnit(unit, hex, facing),
            corrections.RemoveUnit(unit),
            corrections.RestoreUnit(random.choice([*state.eliminated, unit]), hex, facing),
            corrections.ClearAway(random.choice([unit, *state.works, *(each.target for each in state.lasting)])),
        ]
    )


def scramble(state: State, seat: Seat, random: Random) -> None:
    """Every unit is in plain view (H4), so only the other side's standing orders are hidden."""
    chooser = _Chooser(state, 1 - seat, random)
    clauses = tuple(Given(chooser.clause(), 0) for _ in range(random.randint(1, 6)))
    state.standing[1 - seat] = Standing(clauses, random.random() < 0.5)
