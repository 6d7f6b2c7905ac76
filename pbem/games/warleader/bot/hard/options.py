"""The spots that are worth a forecast, for each unit."""

from collections.abc import Iterator

from pbem.games.warleader.bot.hard.forecast import Forecast
from pbem.games.warleader.bot.hard.stacks import Spot
from pbem.games.warleader.bot.strategy import Goal
from pbem.games.warleader.model.hexes import DIRECTIONS, FRONT, TURNS, Direction, Hex
from pbem.games.warleader.model.state import Unit
from pbem.games.warleader.rules import advance, melee, movement
from pbem.games.warleader.rules.routes import Routes, Way

# How many hexes out of contact are tried: the nearest to the goal, and others at even steps from those to the farthest.
NEAREST, SCATTERED = 6, 10
# Of the latter, for a move that takes an objective in passing.
SCATTERED_BEYOND = 3
# What it is worth that a Magic-User has an enemy in range.
IN_RANGE = 20


class Options:
    def __init__(self, forecast: Forecast) -> None:
        self.forecast, self.strategy, self.state, self.map = forecast, forecast.strategy, forecast.state, forecast.map
        self.board, enemies = self.state.board, self.state.army(1 - forecast.seat)
        self.enemies = {enemy.hex for enemy in enemies}
        self.troops = [e.hex for e in enemies if e.stands and self.state.figures(e).is_group] or sorted(self.enemies)
        self.contact = {near for hex in self.enemies for near in self.board.neighbours[hex].values()}
        self.prizes = [hex for hex, holder in self.state.objectives.items() if holder != forecast.seat]

    def moves(self) -> list[list[Spot]]:
        """For each unit. Its first spot is where it stands."""
        found: list[list[Spot]] = []
        for start in self.forecast.ours:
            unit = start.piece.unit
            if not unit.stands or movement.why_no_move(unit):
                found.append([start])
            elif start.piece.is_group:
                found.append([self.spot(start, unit.hex, unit.facing), *self._marches(start), *self._charges(start)])
            else:
                found.append(self._postings(start))
        return found

    def advances(self) -> list[list[Spot]]:
        found = []
        for start in self.forecast.ours:
            unit = start.piece.unit
            ahead = advance.open_hexes(self.state, [unit]) if unit.status == "fit" else []
            if start.piece.is_group and unit.stands:
                facings = sorted(FRONT[unit.facing], key=lambda facing: facing != unit.facing)
                found.append([self.spot(start, hex, facing) for hex in (unit.hex, *ahead) for facing in facings])
            else:
                found.append([start, *(Spot(start.piece, self.map.place[hex], start.facing) for hex in ahead)])
        return found

    def spot(self, start: Spot, hex: Hex, facing: Direction) -> Spot:
        unit = start.piece.unit
        moved = (hex, facing) != (unit.hex, unit.facing)
        bonus = -self.strategy.pull * self._remaining(unit, hex)
        # Other things being equal, it faces the enemy.
        bonus -= TURNS[facing, self._toward_enemy(hex)]
        return Spot(start.piece, self.map.place[hex], DIRECTIONS.index(facing), moved=moved, bonus=bonus)

    def _remaining(self, unit: Unit, hex: Hex) -> int:
        goal = self.strategy.goals.get(unit.id, Goal(unit.hex))
        return max(0, self.board.costs_to(goal.hex, self.state.figures(unit).is_mounted)[hex] - goal.slack)

    def _toward_enemy(self, hex: Hex) -> Direction:
        nearest = min(self.troops, key=lambda at: self.board.distance(hex, at), default=None)
        return self.board.hexside(hex, nearest) if nearest else "N"

    def _marches(self, start: Spot) -> Iterator[Spot]:
        unit = start.piece.unit
        routes = Routes(self.state, [unit])
        yield from self._ends(start, routes, routes.passing())
        for prize in self.prizes if start.piece.takes else ():
            if 0 < self.board.distance(unit.hex, prize) < routes.points:
                ways = [way for way in routes.passing([prize]) if way.hex != prize]
                for spot in self._ends(start, routes, ways, SCATTERED_BEYOND):
                    spot.via, spot.moved = self.map.place[prize], True
                    yield spot

    def _ends(self, start: Spot, routes: Routes, ways: list[Way], scattered: int = SCATTERED) -> Iterator[Spot]:
        unit, by_hex = start.piece.unit, dict[Hex, list[Way]]()
        for way in ways:
            by_hex.setdefault(way.hex, []).append(way)
        near_prizes = {near for hex in self.prizes for near in self.board.neighbours[hex].values()}
        wanted = {unit.hex, *self.contact, *self.state.objectives, *(near_prizes if self.forecast.is_last_turn else ())}
        others = [hex for hex in by_hex if hex not in wanted]
        others.sort(key=lambda hex: self._remaining(unit, hex) - self.board.terrain[hex].melee_cover / 10)
        rest = others[NEAREST:] if self.forecast.near & self.map.bit[start.place] else []
        for hex in (*(hex for hex in by_hex if hex in wanted), *others[:NEAREST], *rest[:: 1 + len(rest) // scattered]):
            turning = [(way.facing, routes.turns_left(way)) for way in by_hex[hex]]
            allowed = [side for side in DIRECTIONS if any(TURNS[facing, side] <= turns for facing, turns in turning)]
            for facing in self._facings(hex, allowed):
                if (hex, facing) != (unit.hex, unit.facing):
                    yield self.spot(start, hex, facing)

    def _facings(self, hex: Hex, allowed: list[Direction]) -> list[Direction]:
        around = self.board.neighbours[hex]
        wanted = [side for side, near in around.items() if near in self.enemies or near in self.prizes]
        wanted += [] if hex in self.contact else [self._toward_enemy(hex)]
        return list(dict.fromkeys(min(allowed, key=lambda facing: TURNS[facing, side]) for side in wanted))

    def _charges(self, start: Spot) -> Iterator[Spot]:
        for enemy, charge in movement.chargeable(self.state, start.piece.unit):
            if not melee.charge_broken_by(self.state, charge.path[-1], enemy.hex):
                spot = self.spot(start, charge.path[-1], charge.facing)
                spot.charged = self.map.place[enemy.hex]
                yield spot

    def _postings(self, start: Spot) -> list[Spot]:
        """Every hex that an IC can reach, so that it can follow any GC."""
        piece, unit = start.piece, start.piece.unit
        spells = [spell for spell in self.state.data.repertoire(piece.figures) if spell.kind == "spell"]
        reach = max((spell.range for spell in spells if spell.target == "enemy"), default=0)
        reach = min(reach, self.state.data.scenario.sight or reach)
        spots = []
        for hex in dict.fromkeys([unit.hex, *(way.hex for way in Routes(self.state, [unit]).passing())]):
            bonus = IN_RANGE * any(self.board.distance(hex, at) <= reach for at in self.troops) if reach else 0
            facing = start.facing if hex == unit.hex else DIRECTIONS.index(self._toward_enemy(hex))
            spots.append(Spot(piece, self.map.place[hex], facing, moved=hex != unit.hex, bonus=bonus))
        return spots
