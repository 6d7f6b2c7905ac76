"""An attack as the chances of its results (H6, H8)."""

from functools import cache

from pbem.games.warleader.bot.hard.stacks import Stack
from pbem.games.warleader.rules import combat


@cache
def results(shift: int, nerve: int) -> tuple[float, float, float]:
    """For a lead unit, the chances that an attack gives one Casualty, two, and only a setback (H6, H8)."""
    one, two, setback = 0.0, 0.01, 0.0
    for result in (combat.result_of(roll + shift) for roll in range(1, 100)):
        fails = max(0, min(99, 99 - nerve + combat.CHECK_MODIFIERS.get(result, 0))) / 10_000
        if result == "Shock":
            one, two = one + 0.01 - fails, two + fails
        elif result == "CAS":
            one += 0.01
        elif result == "PR":
            setback += fails
        elif result != "none":
            one += fails
    return one, two, setback


@cache
def rider_risk(shift: int, nerve: int) -> float:
    """The chance that an attack gives a Casualty to an IC behind the lead unit."""
    risk = 0.0
    for roll in range(1, 100):
        if combat.is_bone_zero(roll, result := combat.result_of(roll + shift)):
            risk += 0.01
        elif result not in ("PR", "none"):
            modifier = combat.CHECK_MODIFIERS.get("1MC" if result in combat.CASUALTIES else result, 0)
            risk += max(0, 99 - nerve + modifier) / 10_000
    return risk


class Attack:
    """`fit` and `shaken` are the chances that it is made in that state, with the shift that each has."""

    def __init__(self, target: Stack, fit: float, fit_shift: int, shaken: float, shaken_shift: int) -> None:
        self.target, self.chance, self.shift = target, fit + shaken, fit_shift if fit >= shaken else shaken_shift
        nerve = target.piece.morale + target.support
        self.one = 0.0
        self.two = 0.0
        self.setback = 0.0
        if fit:
            self._add(fit, fit_shift, nerve)
        if shaken:
            self._add(shaken, shaken_shift, nerve)

    def _add(self, chance: float, shift: int, nerve: int) -> None:
        one, two, setback = results(shift, nerve)
        self.one += chance * one
        self.two += chance * two
        self.setback += chance * setback

    def _riders_harm(self) -> float:
        target, harm = self.target, 0.0
        for rider in target.riders:
            stake = rider.rallied_loss if rider.status else rider.shaken_loss
            risk: float = rider_risk(self.shift, rider.morale + (0 if rider.support else target.support))
            harm += stake * risk
        return harm * self.chance

    def harm(self) -> float:
        return (self.one + 2 * self.two) * self.target.stake() + self._riders_harm()

    def land(self, chance: float) -> None:
        self.target.riders_loss += chance * self._riders_harm()
        self.target.suffer(chance * self.one, chance * self.two)
