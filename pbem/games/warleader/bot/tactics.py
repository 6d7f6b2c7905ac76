"""How the bot weighs a place on the map for one unit, and finds the best within its reach."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from pbem.games.warleader.bot import chances
from pbem.games.warleader.bot.chances import Fighter
from pbem.games.warleader.bot.strategy import Goal, Strategy
from pbem.games.warleader.bot.threats import Threats, stacks
from pbem.games.warleader.model.hexes import DIRECTIONS, FRONT, OPPOSITE, TURNS, Direction, Hex
from pbem.games.warleader.model.state import Charging, Unit
from pbem.games.warleader.rules import combat, fire, melee, opening
from pbem.games.warleader.rules.queries import LEADER_REACH, enemy_distance, is_engaged, sees
from pbem.games.warleader.rules.routes import Routes, Way

# As a percentage of one round: a melee goes on in the enemy's turn.
ROUNDS = 150
# What makes it close in on an even fight.
BOLDNESS = 10
# Of a chance to rally, of keeping a shooter busy, of a turn spent digging, and of barring a retreat.
RALLY, SILENCING, DIGGING, CUTTING_OFF = 50, 15, 12, 40
# How many of the likeliest hexes are weighed in full.
SHORTLIST = 10
# An IC with this much AF is there to fight.
HEROIC = 3


class Choice(NamedTuple):
    value: int
    hex: Hex
    facing: Direction
    # An objective to take in passing.
    via: tuple[Hex, ...] = ()


@cache
def _within_turns(facing: Direction, turns: int) -> list[Direction]:
    return [side for side in DIRECTIONS if TURNS[facing, side] <= turns]


class Appraisal:
    """The field as one unit finds it. A subclass says what a hex offers, and what it is worth all told."""

    def __init__(self, threats: Threats, strategy: Strategy, unit: Unit) -> None:
        self.threats, self.strategy, self.unit = threats, strategy, unit
        self.state = state = threats.state
        self.board, self.figures = state.board, state.figures(unit)
        self.me, self.friends = chances.fighter(state, [unit]), stacks(state, unit.seat, but=unit.id)
        self.troops = {hex: each for hex, each in self.friends.items() if state.figures(each.lead).is_group}
        self.held = {hex for each in self.troops.values() if each.lead.stands for hex in self.front(each)}
        takes = self.figures.is_group and not self.figures.is_being
        self.prizes = [hex for hex, holder in state.objectives.items() if takes and holder != unit.seat]
        self.rounds = 100 if strategy.last_word else ROUNDS

    def promise(self, hex: Hex) -> int:
        """A quick and hopeful guess at `value`."""
        raise NotImplementedError

    def value(self, hex: Hex, facing: Direction) -> int:
        raise NotImplementedError

    def front(self, ours: Fighter) -> list[Hex]:
        around = self.board.neighbours[ours.hex]
        return [around[side] for side in FRONT[ours.facing] if side in around]

    def blow(self, ours: Fighter) -> int:
        beside = self.threats.beside(ours.hex)
        legal = [(side, foe) for side, foe in beside if side in FRONT[ours.facing]] or beside
        # To shake an enemy off an objective is half of taking it.
        return max(
            (
                self.threats.blow(ours, side, replace(foe, stake=foe.stake + self.prize(foe.hex) // 2))
                for side, foe in legal
            ),
            default=0,
        )

    def exposure(self, ours: Fighter) -> int:
        return self.threats.exposure(ours, self.troops, self.held) * self.strategy.caution // 100

    def prize(self, hex: Hex) -> int:
        return self.strategy.prize if hex in self.prizes else 0

    def facings(self, hex: Hex, allowed: Iterable[Direction]) -> list[Direction]:
        """Those worth weighing: toward the nearest enemy, each enemy beside it, and an objective to advance on."""
        foes, sides = self.threats.foes, [side for side in DIRECTIONS if side in allowed]
        nearest = min(
            foes, key=lambda at: self.board.distance(hex, at) + 6 * (not self._is_troop(foes[at])), default=None
        )
        wanted = [self.board.hexside(hex, nearest) if nearest else self.unit.facing]
        wanted += [side for side, near in self.board.neighbours[hex].items() if near in foes or self.prize(near)]
        # The last word on facing is in the Advance Phase, so there every one is tried.
        wanted += sides if self.state.turn.phase == "advance" else []
        return list(dict.fromkeys(min(sides, key=lambda facing: TURNS[facing, side]) for side in wanted))

    def _is_troop(self, foe: Fighter) -> bool:
        return foe.lead.stands and self.state.figures(foe.lead).is_group

    def best_of(self, hexes: Sequence[Hex], allowed: dict[Hex, set[Direction]]) -> Choice:
        return max(
            (Choice(self.value(hex, side), hex, side) for hex in hexes for side in self.facings(hex, allowed[hex])),
            key=lambda choice: choice.value,
        )

    def best_move(self) -> Choice:
        routes = Routes(self.state, [self.unit])
        best = self._best_way(routes, routes.ways())
        for hex in self.prizes:
            near = 0 < self.board.distance(self.unit.hex, hex) < routes.points
            if near and (ways := [way for way in routes.ways([hex]) if way.hex != hex]):
                onward = self._best_way(routes, ways)
                # It may be lost again, if it is left open.
                kept = self.strategy.last_word or not self.threats.can_enter(hex)
                value = onward.value + self.prize(hex) // (1 if kept else 3)
                best = onward._replace(value=value, via=(hex,)) if value > best.value else best
        return best

    def _best_way(self, routes: Routes, ways: Sequence[Way]) -> Choice:
        allowed: dict[Hex, set[Direction]] = {}
        for way in ways:
            allowed.setdefault(way.hex, set()).update(_within_turns(way.facing, routes.turns_left(way)))
        likely = sorted(allowed, key=self.promise, reverse=True)[:SHORTLIST]
        return self.best_of(list(dict.fromkeys([*[self.unit.hex] * (self.unit.hex in allowed), *likely])), allowed)


class GroupAppraisal(Appraisal):
    def __init__(self, threats: Threats, strategy: Strategy, unit: Unit) -> None:
        super().__init__(threats, strategy, unit)
        self.goal = strategy.goals.get(unit.id, Goal(unit.hex))
        self.costs = self.board.costs_to(self.goal.hex, self.figures.is_mounted)
        # Once the fighting is over, a place offers only the melee of the enemy's turn.
        self.advancing = self.state.turn.phase == "advance"
        self.rounds -= 100 * self.advancing
        self.approaches = {near for hex in self.prizes for near in self.board.neighbours[hex].values()}
        self.can_shoot = bool(self.figures.fire) and not unit.done.fired and "spent" not in unit.markers
        self.unmoved = [each for each in self.troops.values() if each.lead.status == "fit" and not each.lead.done.moved]

    def _position(self, hex: Hex) -> int:
        value = self.prize(hex) - int(self.strategy.pull * max(0, self.costs[hex] - self.goal.slack))
        if self.state.objectives.get(hex) == self.unit.seat and not self.strategy.last_word:
            value += self.strategy.prize * 2 // 3 * self.threats.can_enter(hex)
        return value

    def promise(self, hex: Hex) -> int:
        value, beside = self._position(hex), self.threats.beside(hex)
        value += self.strategy.prize // 2 * (hex in self.approaches)
        if not beside:
            return value + RALLY * (self.unit.status != "fit") + self.board.terrain[hex].melee_cover // 4
        return value + max(self.threats.blow(replace(self.me, hex=hex, facing=side), side, foe) for side, foe in beside)

    def value(self, hex: Hex, facing: Direction, charge: int = 0) -> int:
        ours = replace(self.me, hex=hex, facing=facing)
        value = self._position(hex) - self.exposure(ours)
        if self.unit.status == "fit" and not self.advancing and hex not in self.state.objectives:
            value += max((self.prize(near) for near in self.front(ours) if not self.state.at(near)), default=0) * 3 // 4
        if beside := self.threats.beside(hex):
            return value + self._melee(ours, beside) + charge
        if self.unit.status != "fit" and not self.strategy.last_word:
            value += RALLY
        stays = (hex, facing) == (self.unit.hex, self.unit.facing)
        return value + (self._shot(hex, facing, stays=stays) if self.figures.fire else DIGGING * (stays and self.digs))

    @property
    def digs(self) -> bool:
        arrived = self.costs[self.unit.hex] <= self.goal.slack
        return arrived and self.figures.class_ == "infantry" and self.unit.status == "fit" and not self.advancing

    def _melee(self, ours: Fighter, beside: list[tuple[Direction, Fighter]]) -> int:
        # Friends that have yet to move can join in, and then the enemy's one blow buys several of ours.
        helpers = sum(
            any(self.board.distance(each.hex, foe.hex) <= self.state.figures(each.lead).mf for _, foe in beside)
            for each in self.unmoved
            if not self.advancing and not self.threats.beside(each.hex)
        )
        retaliation = self.threats.retaliation(ours, self.friends) * 4 // (4 + min(helpers, 2))
        value = (self.blow(ours) - retaliation) * self.rounds // 100 + BOLDNESS * (not self.advancing)
        homeward = opening.forward(self.unit.seat)
        for side, foe in beside:
            if not any(near in self.friends for near in self.board.neighbours[foe.hex].values()):
                value += RALLY * (foe.lead.status == "shaken" and not self.strategy.last_word) // 2
                value += SILENCING * (foe in self.threats.shooters)
            # From right behind it, our Front covers both its other ways home.
            if side == ours.facing == OPPOSITE[homeward] and not self.advancing:
                value += foe.stake if foe.lead.status == "broken" else CUTTING_OFF
        return value

    def _shot(self, hex: Hex, facing: Direction, *, stays: bool) -> int:
        """Of the best shot from there: this turn's if it has one left, and half as much for the enemy's turn."""
        state, ranged = self.state, self.figures.fire
        assert ranged
        there = replace(self.unit, hex=hex, facing=facing, done=replace(self.unit.done, moved=not stays))
        shots = [
            (chances.harm(combat.shift(fire.shot(state, there, at)), foe), at)
            for at, foe in self.threats.foes.items()
            if self.board.distance(hex, at) <= ranged.range and TURNS[facing, self.board.hexside(hex, at)] <= 1
            if not is_engaged(state, foe.lead)
        ]
        best = next((harm for harm, at in sorted(shots, reverse=True) if sees(state, hex, at)), 0)
        now = self.can_shoot and not self.advancing and (stays or self.figures.class_ != "artillery")
        return best * now + best // 2

    def charge(self, charge: Charging) -> int:
        hex, target = charge.path[-1], self.threats.foes[charge.target]
        ours, side = replace(self.me, hex=hex, facing=charge.facing), self.board.hexside(hex, charge.target)
        impact = self.threats.blow(replace(ours, af=ours.af + melee.CHARGE_AF), side, target)
        # Striking first also weakens the answer.
        return self.value(hex, charge.facing, impact * 5 // 4 - self.threats.blow(ours, side, target))


class IndividualAppraisal(Appraisal):
    """A Leader keeps near those who need support, a Magic-User in sight of the fight, and a Hero in it."""

    def __init__(self, threats: Threats, strategy: Strategy, unit: Unit) -> None:
        super().__init__(threats, strategy, unit)
        self.needs = [self._need(each) for each in self.troops.values() if each.lead.status != "fleeing"]
        self.centre = max(self.needs, key=lambda need: need[1], default=(unit.hex, 0))[0]
        spells = [spell for spell in self.state.data.repertoire(self.figures) if spell.kind == "spell"]
        self.range = max((spell.range for spell in spells if spell.target == "enemy"), default=0)

    def _need(self, troop: Fighter) -> tuple[Hex, int]:
        """Where the GC will be, and how much a Leader would help it."""
        hex, away = troop.hex, enemy_distance(self.state, troop.lead)
        need = 30 if away == 1 else max(2, 16 - 2 * away)
        if self.figures.role != "leader":
            return hex, need // 3 * troop.lead.stands
        if troop.lead.status == "broken":
            # Two Retreat Phases come before its rally.
            for _ in range(2):
                hex = self.board.neighbours[hex].get(OPPOSITE[opening.forward(self.unit.seat)], hex)
        return hex, need + {"fit": 0, "shaken": 35 * (away > 1), "broken": 70}[troop.lead.status]

    def promise(self, hex: Hex) -> int:
        value = sum(need for at, need in self.needs if self.board.distance(hex, at) <= LEADER_REACH)
        value -= 2 * self.board.distance(hex, self.centre)
        escort = self.troops.get(hex)
        if escort and escort.lead.stands:
            joined = replace(escort, af=escort.af + self.me.af)
            return value + 8 + 2 * (self.blow(joined) - self.blow(escort)) + 15 * (self.figures.af >= HEROIC)
        return value - 40 * bool(self.threats.beside(hex))

    def value(self, hex: Hex, facing: Direction) -> int:
        value, escort = self.promise(hex), self.troops.get(hex)
        if escort and escort.lead.stands:
            # It only takes checks there, and those on its own Morale.
            ours = replace(escort, df=escort.df + self.me.df, nerve=self.me.nerve, stake=self.me.stake // 2)
        else:
            ours = replace(self.me, hex=hex, facing=facing, stake=2 * self.me.stake)
        blows = sum(self.threats.blow(foe, OPPOSITE[side], ours) for side, foe in self.threats.beside(hex))
        marks = (at for at in self.threats.foes if self.board.distance(hex, at) <= self.range)
        return value - blows - self.exposure(ours) + 25 * any(sees(self.state, hex, at) for at in marks)


def appraisal(threats: Threats, strategy: Strategy, unit: Unit) -> Appraisal:
    kind = GroupAppraisal if threats.state.figures(unit).is_group else IndividualAppraisal
    return kind(threats, strategy, unit)
