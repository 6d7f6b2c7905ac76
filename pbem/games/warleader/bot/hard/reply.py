"""The enemy's likely next turn: each of its GCs, in the army's order, does what gains it most."""

from typing import Final

from msgspec.structs import replace

from pbem.games.warleader.bot.hard.attacks import Attack
from pbem.games.warleader.bot.hard.fighting import Fighting, is_front
from pbem.games.warleader.bot.hard.stacks import BROKEN, FIT, NOWHERE, Army, Piece, Stack
from pbem.games.warleader.bot.hard.values import Values
from pbem.games.warleader.rules import fire, melee, movement
from pbem.games.warleader.rules.routes import Routes

# From a target's facing, the sides through which an enemy would rather strike it.
_APPROACHES: Final = (3, 2, 4, 0, 1, 5)
# The AF that an enemy gains, on average, when it looks able to charge.
_IMPETUS: Final[int] = melee.CHARGE_AF * 2 // 3
# With this chance of being Fit, it is expected to advance.
_LIKELY_FIT: Final = 0.3


class Reply:
    def __init__(self, fighting: Fighting, values: Values) -> None:
        self.fighting, self.map, self.state = fighting, fighting.map, fighting.state
        self.closes, self.stays, self.lingers = values.closes, values.stays, values.lingers
        self.deterrence, self.shoots = values.deterrence, values.shoots
        self._ranges: dict[Piece, int] = {}
        self._reaches: dict[tuple[Piece, int, int], int] = {}
        self._impetus: dict[tuple[Piece, int, int], int] = {}

    def play(self, ours: Army, theirs: Army) -> int:
        """The result is the hexes in which it could take an objective."""
        for stack in ours.stacks:
            stack.presence = 1 - stack.retreated
        for stack in theirs.stacks:
            if stack.shaken and not stack.is_engaged:
                stack.rally(stack.piece.rally(stack.support))
        threatened, shots = self._move(ours, theirs)
        ours.meet(theirs)
        self.fighting.defensive_fire(ours, theirs)
        for shot in shots:
            shot.land(self.shoots)
        self.fighting.melee(ours, theirs, [])
        self.fighting.retreats(ours, theirs)
        return threatened

    def _move(self, ours: Army, theirs: Army) -> tuple[int, list[Attack]]:
        bit, threatened, filled, shots = self.map.bit, 0, theirs.groups, []
        # Its Leader may well follow an attack.
        support = max([leader.piece.support for leader in theirs.leaders], default=0) // 2
        for stack in theirs.stacks:
            piece, origin = stack.piece, stack.place
            if not piece.is_group or piece.status >= BROKEN:
                continue
            is_held = bool(bit[origin] & ours.fronts)
            reach = bit[origin] if is_held else self._reach(piece, origin, ours)
            if piece.takes:
                threatened |= self.map.spread(reach) if stack.fit > _LIKELY_FIT else reach
            if is_held:
                self._hold(stack, ours, filled)
                continue
            shot = self._shot(stack, ours, ours.groups | filled) if piece.range and not stack.is_engaged else None
            if self._close_in(stack, ours, reach & ~(filled ^ bit[origin]), 0.0 if shot is None else shot.harm()):
                filled = filled ^ bit[origin] | bit[stack.place]
                stack.support = max(stack.support, support)
            elif shot is not None:
                shots.append(shot)
            elif stack.is_engaged:
                stack.presence = self.lingers
        return threatened, shots

    def _hold(self, stack: Stack, ours: Army, filled: int) -> None:
        """In our Front, it can only turn to its best target, or withdraw."""
        attack = self.fighting.strike(stack, ours.at, freely=True)
        assert attack is not None
        gain, stack.facing = attack.harm(), self.map.steps.index(attack.target.place - stack.place)
        for side in range(6):
            if (other := ours.at.get(stack.place - self.map.steps[side])) is not None:
                gain -= self._deterrent(other, side, stack)
        exits = self.map.near[stack.place] & self.map.passable[stack.piece.is_mounted]
        if exits & ~(ours.filled | ours.fronts | filled):
            stack.presence = self.stays if gain > 0 else self.lingers

    def _deterrent(self, ours: Stack, side: int, enemy: Stack) -> float:
        return self.deterrence * self.fighting.blow(ours, side, enemy, ahead=is_front(ours.facing, side)).harm()

    def _reach(self, piece: Piece, place: int, ours: Army) -> int:
        if (most := self._ranges.get(piece)) is None:
            ways = Routes(replace(self.state, units={}), [piece.unit]).passing()
            most = self._ranges[piece] = self.map.mask([way.hex for way in ways])
        fronts, filled = ours.fronts & most, ours.filled & most
        if (key := (piece, fronts, filled)) not in self._reaches:
            self._reaches[key] = most & self.map.reach(place, piece.mf, piece.is_mounted, fronts, filled)
        return self._reaches[key]

    def _shot(self, shooter: Stack, ours: Army, groups: int) -> Attack | None:
        """From where it stands, or else after a move."""
        best, piece, most = self.fighting.best_shot(shooter, ours, groups, 0, freely=True), shooter.piece, 0.0
        if best is None and not piece.is_artillery:
            for target in ours.stacks:
                if not target.is_engaged and self.map.distance(shooter.place, target.place) < piece.range + piece.mf:
                    shot = self.fighting.volley(shooter, target, fire.HURRIED + fire.LONG_RANGE)
                    if (harm := shot.harm()) > most:
                        best, most = shot, harm
        return best

    def _close_in(self, stack: Stack, ours: Army, reach: int, least: float) -> bool:
        """Move it to its best attack, if that gains more than `least`."""
        place, facing, extra, victim = stack.place, stack.facing, 0, None
        for target in ours.stacks:
            if target.piece.status > BROKEN or (side := self._approach(target, reach)) == NOWHERE:
                continue
            stack.place, stack.facing = target.place + self.map.steps[side], (side + 3) % 6
            impetus = self._charge(stack.piece, stack.place, target.place) if stack.piece.is_mounted else 0
            gain = self.fighting.blow(stack, stack.facing, target, ahead=True, extra=impetus).harm()
            if gain > least and not target.is_engaged:
                gain -= self._deterrent(target, side, stack)
            if gain > least:
                least, place, facing, extra, victim = gain, stack.place, stack.facing, impetus, target
        stack.place, stack.facing = place, facing
        if victim is None:
            return False
        stack.presence, victim.is_engaged = self.stays if stack.is_engaged else self.closes, True
        stack.riders_af += extra
        return True

    def _approach(self, target: Stack, reach: int) -> int:
        if reach & self.map.near[target.place]:
            for turn in _APPROACHES:
                if reach & self.map.bit[target.place + self.map.steps[side := (target.facing + turn) % 6]]:
                    return side
        return NOWHERE

    def _charge(self, piece: Piece, origin: int, place: int) -> int:
        if (key := (piece, origin, place)) not in self._impetus:
            board, start, hex = self.state.board, piece.unit.hex, self.map.hex[place]
            self._impetus[key] = _IMPETUS * (
                piece.figures.class_ == "cavalry"
                and piece.status == FIT
                and board.distance(start, hex) >= movement.SHORTEST_CHARGE
                and board.grid.ahead(start, piece.unit.facing, hex)
                and not melee.charge_broken_by(self.state, self.map.hex[origin], hex)
            )
        return self._impetus[key]
