"""The shots, melee and retreats of one Player Turn, worked out in chances instead of dice."""

from math import inf
from typing import Final

from pbem.games.warleader.bot.hard.attacks import Attack
from pbem.games.warleader.bot.hard.bitboard import OFF_THE_EDGE, Bitboard, bitboard_of
from pbem.games.warleader.bot.hard.stacks import BROKEN, NOWHERE, Army, Stack
from pbem.games.warleader.model.hexes import DIRECTIONS
from pbem.games.warleader.model.state import State
from pbem.games.warleader.rules import combat, fire, melee
from pbem.games.warleader.rules.queries import cover, total

# By how many sides a blow comes from its target's facing.
EXPOSURE: Final = [melee.EXPOSURE[aspect] for aspect in ("Front", "Front", "Flank", "Rear", "Flank", "Front")]
LEAST_EDGE: Final[int] = combat.LEAST_EDGE
MOST_EDGE: Final[int] = combat.MOST_EDGE
PER_EDGE: Final[int] = combat.PER_EDGE
# The chance that those who bar a retreat are still standing when it comes.
BARRED: Final = 0.8


def is_front(facing: int, side: int) -> bool:
    return (side - facing + 1) % 6 <= 2


class Fighting:
    def __init__(self, state: State) -> None:
        self.state = state
        self.map: Bitboard = bitboard_of(state.board)
        self._covers: dict[int, int] = {}
        self._shots: dict[tuple[str, int, int], tuple[int, int] | None] = {}

    def cover(self, place: int, side: int) -> int:
        """Against a blow through that side."""
        key = 6 * place + side
        if (found := self._covers.get(key)) is None:
            origin, hex = self.map.hex[place + self.map.steps[side]], self.map.hex[place]
            found = self._covers[key] = total(cover(self.state, origin, hex, melee=True))
        return found

    def blow(self, striker: Stack, side: int, target: Stack, *, ahead: bool, extra: int = 0) -> Attack:
        """As `melee.blow`, struck toward `side`."""
        piece, through, extra = striker.piece, (side + 3) % 6, extra + striker.riders_af
        fit, shaken = piece.fit_af + extra, piece.shaken_af + extra
        if not ahead:
            fit, shaken = (fit + 1) // 2, (shaken + 1) // 2
        df = target.df + EXPOSURE[(through - target.facing) % 6]
        modifier = piece.quality + self.cover(target.place, through)
        return Attack(target, striker.fit, _shift(fit - df, modifier), striker.shaken, _shift(shaken - df, modifier))

    def strike(self, striker: Stack, enemies: dict[int, Stack], *, freely: bool = False) -> Attack | None:
        """The most harmful legal blow. With `freely`, it first turns as it likes."""
        best, most = None, -inf
        for side in range(6):
            if (target := enemies.get(striker.place + self.map.steps[side])) is not None:
                ahead = freely or is_front(striker.facing, side)
                attack = self.blow(striker, side, target, ahead=ahead)
                if (harm := attack.harm() * target.presence + 10_000 * ahead) > most:
                    best, most = attack, harm
        return best

    def melee(self, ours: Army, theirs: Army, struck: list[Stack]) -> None:
        """Every engaged stack that has not `struck` does so at once."""
        attacks = []
        for army, enemy in ((ours, theirs), (theirs, ours)):
            for stack in army.stacks:
                strikes = stack.is_engaged and stack.piece.status < BROKEN and stack not in struck
                if strikes and (attack := self.strike(stack, enemy.at)) is not None:
                    attacks.append((attack, stack.presence * attack.target.presence))
        for attack, chance in attacks:
            attack.land(chance)
            attack.target.setback += (1 - attack.target.setback) * chance * attack.setback

    def charges(self, ours: Army, theirs: Army) -> list[Stack]:
        chargers = [stack for stack in ours.stacks if stack.spot.charged != NOWHERE]
        for stack in chargers:
            side = self.map.steps.index(stack.spot.charged - stack.place)
            self.blow(stack, side, theirs.at[stack.spot.charged], ahead=True, extra=melee.CHARGE_AF).land(1)
        return chargers

    def best_shot(self, shooter: Stack, enemy: Army, groups: int, modifier: int, *, freely: bool) -> Attack | None:
        best, most = None, 0.0
        for target in enemy.stacks:
            if not target.is_engaged:
                shot = self.shot(shooter, target, groups, modifier, freely=freely)
                if shot is not None and (harm := shot.harm()) > most:
                    best, most = shot, harm
        return best

    def defensive_fire(self, army: Army, enemy: Army) -> None:
        """Each shooter fires at the nearest enemy, and once more if that has come close."""
        groups = army.groups | enemy.groups
        for shooter in army.stacks:
            nearest, least = None, shooter.piece.range + 1
            for target in enemy.stacks if shooter.piece.range else []:
                away = self.map.distance(shooter.place, target.place)
                may_fire = away < least and (away == 1 or not (shooter.is_engaged or target.is_engaged))
                if may_fire and (shot := self.shot(shooter, target, groups, 0)) is not None:
                    nearest, least = shot, away
            if nearest is not None:
                target = nearest.target
                nearest.land(target.presence)
                came = target.spot.moved or target.place != target.spot.place
                if came and not shooter.piece.is_artillery and 2 * least <= shooter.piece.range + 1:
                    self.volley(shooter, target, fire.HURRIED).land(target.presence)

    def shot(self, shooter: Stack, target: Stack, groups: int, modifier: int, *, freely: bool = False) -> Attack | None:
        """As `fire.shot`, if it is in range, in sight and, unless it turns `freely`, in its Front arc."""
        key = (shooter.piece.unit.id, 7 * shooter.place + (6 if freely else shooter.facing), target.place)
        if key not in self._shots:
            self._shots[key] = self._aim(shooter, target.place, freely)
        if (aim := self._shots[key]) is None or aim[0] & groups:
            return None
        return self.volley(shooter, target, modifier + aim[1])

    def volley(self, shooter: Stack, target: Stack, modifier: int) -> Attack:
        edge, modifier = shooter.piece.strength - target.df, modifier + fire.FIRE + shooter.piece.quality
        return Attack(target, shooter.fit, _shift(edge, modifier), shooter.shaken, _shift(edge - 1, modifier))

    def _aim(self, shooter: Stack, place: int, freely: bool) -> tuple[int, int] | None:
        """Where a GC would block the shot, and its modifiers for range and cover."""
        state, piece, origin, hex = self.state, shooter.piece, self.map.hex[shooter.place], self.map.hex[place]
        away = state.board.distance(origin, hex)
        if away > min(piece.range, state.data.scenario.sight or away):
            return None
        in_arc = freely or state.board.grid.ahead(origin, DIRECTIONS[shooter.facing], hex)
        if not in_arc or (line := self.map.line(shooter.place, place)) is None:
            return None
        far = fire.LONG_RANGE * (away > fire.half_range(state, piece.unit))
        return line, far + total(cover(state, origin, hex, melee=False))

    def retreats(self, ours: Army, theirs: Army) -> None:
        for army, enemy in ((ours, theirs), (theirs, ours)):
            for stack in army.stacks:
                if stack.is_engaged and (stack.broken or stack.setback):
                    self._retreat(stack, enemy.filled | enemy.fronts)

    def _retreat(self, stack: Stack, barred: int) -> None:
        """A blocked retreat costs a Casualty, and one off the map the unit (H11)."""
        piece, place, risk, first_risk = stack.piece, stack.place, 0.0, 0.0
        for step in range(2):
            ways = self.map.retreats(place, piece.seat, piece.is_mounted)
            place = self._first_open(ways, barred)
            if place < 0:
                risk = BARRED if ways and ways[0] != OFF_THE_EDGE else 1.0
                first_risk = 0.0 if step else risk
                break
        stack.withdrawn += stack.broken * (1 - risk)
        stack.broken = 0.0
        stack.suffer(stack.setback * first_risk, 0)
        stack.retreated += (1 - stack.retreated) * stack.setback * (1 - first_risk)
        stack.setback = 0.0

    def _first_open(self, ways: list[int], barred: int) -> int:
        for way in ways:
            if way == OFF_THE_EDGE or not self.map.bit[way] & barred:
                return way
        return NOWHERE


def _shift(edge: int, modifier: int) -> int:
    return modifier + PER_EDGE * (LEAST_EDGE if edge < LEAST_EDGE else MOST_EDGE if edge > MOST_EDGE else edge)
