"""What the next turn will bring in and cost, if nothing is ordered and nothing interferes."""

from fractions import Fraction
from typing import NamedTuple

from pbem.engine import Seat
from pbem.games.lshtg.model.state import State, is_simultaneous
from pbem.games.lshtg.rules import economy
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import grouped


class Forecast(NamedTuple):
    income: Fraction
    upkeep: int


def forecast(state: State, seat: Seat) -> Forecast:
    """Workers who stand at their site earn from the end of this turn. Those who have yet to walk there do not."""
    draft = Draft(state)
    side = draft.state.sides[seat]
    if is_simultaneous(state.setup) or state.active == seat:
        arrived = (u for u in side.units.values() if u.task and u.task.kind == "work" and u.task.goal == u.square)
        for (square, task), crew in grouped(arrived, lambda unit: (unit.square, unit.task)).items():
            if task and state.ground(square).site:
                economy.toil(draft, crew, task)
    economy.collect_income(draft, seat)
    upkeep = sum(economy.upkeep_of(draft, unit) for unit in side.units.values())
    return Forecast(side.coin - state.sides[seat].coin, upkeep)
