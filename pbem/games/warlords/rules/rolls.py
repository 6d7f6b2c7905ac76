"""Rolls, with the Warlord's three ability dice (Parts Ten, Eleven and Thirteen)."""

from pbem.engine import Consequences, Context, Seat, Step
from pbem.games.warlords.facts import DiceRolled, Purpose
from pbem.games.warlords.figures import Figure, dice_of
from pbem.games.warlords.rules.cardbook import Happening
from pbem.games.warlords.state import Face, PieceId, State

ABILITY_DICE: dict[Purpose, tuple[Face, ...]] = {
    "strength": ("+1", "+2", "+3", "+4", "Kill", "Control"),
    "speed": ("+2", "+2", "+3", "+3", "Warp", "Move Twice"),
    "mind points": ("+1", "+1", "+2", "+2", "X2", "Discount"),
}


class Roll(Happening, frozen=True):
    """Leaves its result in `state.roll` for the step that follows."""

    seat: Seat
    purpose: Purpose
    dice: Figure
    piece: PieceId | None = None
    ability_die: bool = False

    def happen(self, context: Context[State]) -> Consequences:
        dice = dice_of(self.dice)
        assert dice
        count, sides = dice
        faces = context.roll(sides, count, seat=self.seat)
        face = ABILITY_DICE[self.purpose][context.roll(6, seat=self.seat)[0] - 1] if self.ability_die else None
        if face == "Move Twice":
            faces += context.roll(sides, count, seat=self.seat)
        total = sum(faces)
        if face and face.startswith("+"):
            total += int(face)
        elif face == "X2":
            total *= 2
        elif face == "Warp":
            total = 0
        return [DiceRolled(self.seat, self.purpose, self.dice, faces, total, face, self.piece)]


def rolling(roll: Roll) -> list[Step]:
    """The roll, or nothing if its figure is a fixed number."""
    return [roll] if dice_of(roll.dice) else []


def value_of(state: State, figure: Figure) -> int:
    """What a figure came to, straight after `rolling` it."""
    return state.roll.total if dice_of(figure) else int(figure)
