"""Rolls, with the Warlord's three ability dice (Parts Ten, Eleven and Thirteen)."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Seat, Step
from pbem.games.warlords.model.facts import DiceRolled
from pbem.games.warlords.model.figures import LIMIT, Amount, Figure, dice_of, fixed_part
from pbem.games.warlords.model.orders import Purpose
from pbem.games.warlords.model.state import Action, Face, PieceId, Rolled, State
from pbem.games.warlords.rules import explanations
from pbem.games.warlords.rules.definitions import Replaceable
from pbem.games.warlords.rules.moments import Pause

ABILITY_DICE: dict[Purpose, tuple[Face, ...]] = {
    "strength": ("+1", "+2", "+3", "+4", "Kill", "Control"),
    "speed": ("+2", "+2", "+3", "+3", "Warp", "Move Twice"),
    "mind points": ("+1", "+1", "+2", "+2", "X2", "Discount"),
}


def totalled(roll: Rolled) -> Rolled:
    total = roll.dice_total + fixed_part(roll.dice) + roll.bonus
    if roll.face and roll.face.startswith("+"):
        total += int(roll.face)
    elif roll.face == "X2":
        total *= 2
    elif roll.face == "Warp":
        total = 0
    return replace(roll, total=min(LIMIT, total))


def dictated(roll: Rolled, dice_total: int, face: Face | None) -> Rolled:
    """The possible result that is nearest to the one asked for."""
    if roll.face and face in ABILITY_DICE[roll.purpose]:
        roll = replace(roll, face=face)
    dice = dice_of(roll.dice) * (2 if roll.face == "Move Twice" else 1)
    return totalled(replace(roll, dice_total=max(len(dice), min(sum(dice), dice_total))))


class Roll(Replaceable, frozen=True):
    """Leaves its result in `state.roll` for the step that follows. A card may have settled it in `decreed`."""

    seat: Seat
    purpose: Purpose
    dice: Figure
    piece: PieceId | None = None
    ability_die: bool = False
    bonus: Amount = 0
    decreed: tuple[Amount, Face | None] | None = None

    def happen(self, context: Context[State]) -> Consequences:
        def throw() -> list[int]:
            return [context.roll(sides, seat=self.seat)[0] for sides in dice_of(self.dice)]

        faces = throw()
        face = ABILITY_DICE[self.purpose][context.roll(6, seat=self.seat)[0] - 1] if self.ability_die else None
        if face == "Move Twice":
            faces += throw()
        roll = totalled(Rolled(self.purpose, self.dice, sum(faces), self.bonus, face))
        if self.decreed:
            roll, faces = dictated(roll, *self.decreed), []
        context.explain(lambda: explanations.rolled(context.state, roll, faces, self.piece, self.replaced_by))
        moment = Action("roll", self.seat, piece=self.piece, roll=roll)
        return [DiceRolled(self.seat, roll, tuple(faces), self.piece), Pause(moment)]


def rolling(roll: Roll) -> list[Step]:
    """The roll, or nothing if its figure is a fixed number."""
    return [roll] if dice_of(roll.dice) else []


def value_of(state: State, figure: Figure) -> int:
    """What a figure came to, straight after `rolling` it."""
    return state.roll.total if dice_of(figure) else min(LIMIT, fixed_part(figure))
