"""What the enemy would do to a unit of the bot's: in this turn's melee, and in its own next turn."""

from collections import defaultdict
from functools import cache

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.warleader.bot import chances
from pbem.games.warleader.bot.chances import Fighter
from pbem.games.warleader.model.hexes import OPPOSITE, TURNS, Direction, Hex
from pbem.games.warleader.model.state import State
from pbem.games.warleader.rules import combat, fire
from pbem.games.warleader.rules.queries import cover, enemies_beside, total
from pbem.games.warleader.rules.routes import Routes

# No more enemies than this are expected to fall on one unit.
MOST_ASSAILANTS = 3


def stacks(state: State, seat: Seat, but: str = "") -> dict[Hex, Fighter]:
    units = [unit for unit in state.army(seat) if unit.id != but]
    return {u.hex: chances.fighter(state, [other for other in units if other.hex == u.hex]) for u in units}


class Threats:
    """The enemy as it stands. Its reach is worked out once, against our line as that then is."""

    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.foes = state, stacks(state, 1 - seat)
        self.cover = cache(lambda origin, hex, melee=True: total(cover(state, origin, hex, melee=melee)))
        self.shooters = [foe for foe in self.foes.values() if foe.strikes and state.figures(foe.lead).fire]
        # Who can get to each hex, and with how many movement points to spare.
        self._comers: defaultdict[Hex, list[tuple[Fighter, int]]] = defaultdict(list)
        ours = [(unit.hex, state.figures(unit).mf) for unit in state.army(seat)]
        for foe in self.foes.values():
            figures = state.figures(foe.lead)
            near = any(state.board.distance(foe.hex, hex) <= figures.mf + mf + 1 for hex, mf in ours)
            if near and foe.lead.stands and figures.is_group:
                for hex, spare in self._reach(foe).items():
                    self._comers[hex].append((foe, spare))

    def _reach(self, foe: Fighter) -> dict[Hex, int]:
        # Those that hold it now may be gone by its turn.
        holders = enemies_beside(self.state, foe.hex, foe.lead.seat)
        freed = replace(self.state, units={id: u for id, u in self.state.units.items() if u not in holders})
        routes = Routes(freed, [foe.lead])
        return {way.hex: routes.points - way.cost for way in reversed(routes.ways())}

    def beside(self, hex: Hex) -> list[tuple[Direction, Fighter]]:
        return [(side, self.foes[near]) for side, near in self.state.board.neighbours[hex].items() if near in self.foes]

    def blow(self, striker: Fighter, side: Direction, target: Fighter) -> int:
        if not striker.strikes:
            return 0
        af, covered = chances.strength(striker, side), self.cover(striker.hex, target.hex)
        return chances.harm(chances.melee_shift(af, striker.quality, target, side, covered), target)

    def retaliation(self, ours: Fighter, friends: dict[Hex, Fighter]) -> int:
        """How much more harm the enemies beside it do for its being there. Each strikes once, in Front if it can."""
        more = 0
        for side, foe in self.beside(ours.hex):
            others = [
                (TURNS[foe.facing, toward] <= 1, self.blow(foe, toward, friends[near]))
                for toward, near in self.state.board.neighbours[foe.hex].items()
                if near in friends and near != ours.hex
            ]
            before = max(others, default=(False, 0))
            mine = TURNS[foe.facing, OPPOSITE[side]] <= 1, self.blow(foe, OPPOSITE[side], ours)
            more += max(before, mine)[1] - before[1]
        return more

    def exposure(self, ours: Fighter, friends: dict[Hex, Fighter], held: set[Hex]) -> int:
        """What enemies that are not `held` could do to it by moving up, less its answer, and by shooting."""
        board, worst, answer = self.state.board, dict[Hex, int](), 0
        around = board.neighbours[ours.hex]
        engaged = any(near in self.foes for near in around.values())
        for side, near in around.items():
            if near in friends or near in self.foes:
                continue
            for foe, spare in self._comers.get(near, ()):
                # Getting round our Front costs points.
                if spare >= TURNS[ours.facing, side] - 1 and foe.hex not in held and foe.hex not in around.values():
                    shift = chances.melee_shift(foe.af, foe.quality, ours, OPPOSITE[side], self.cover(near, ours.hex))
                    if (harm := chances.harm(shift, ours)) > max(worst.values(), default=0) and not engaged:
                        answer = self.blow(ours, side, replace(foe, hex=near, facing=OPPOSITE[side]))
                    worst[foe.hex] = max(harm, worst.get(foe.hex, 0))
        blows = sum(sorted(worst.values())[-MOST_ASSAILANTS:])
        return max(0, blows - answer) + (0 if engaged else self._shots(ours, held))

    def _shots(self, ours: Fighter, held: set[Hex]) -> int:
        harm = 0
        for foe in self.shooters:
            ranged = self.state.figures(foe.lead).fire
            assert ranged
            if foe.hex not in held and self.state.board.distance(foe.hex, ours.hex) <= ranged.range:
                edge = combat.edge_of(ranged.strength, ours.df)
                shift = fire.FIRE + foe.quality + self.cover(foe.hex, ours.hex, False) + combat.PER_EDGE * edge
                harm += chances.harm(shift, ours)
        return harm

    def can_enter(self, hex: Hex) -> bool:
        """Whether a GC could be there by the end of its Advance Phase."""
        return any(near in self._comers for near in self.state.board.neighbours[hex].values())
