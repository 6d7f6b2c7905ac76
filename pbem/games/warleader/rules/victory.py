"""Objectives, collapse and points (H12)."""

from collections.abc import Iterable

from pbem.engine import Ending, Seat, counted, listed
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.hexes import Hex
from pbem.games.warleader.model.state import State, Unit

PER_OBJECTIVE = 3


def claims(state: State, units: Iterable[Unit], hex: Hex) -> list[facts.ObjectiveTaken]:
    """What follows from these units being in the hex."""
    if hex in state.objectives:
        for unit in units:
            figures = state.figures(unit)
            if unit.stands and figures.is_group and not figures.is_being and state.objectives[hex] != unit.seat:
                return [facts.ObjectiveTaken(hex, unit.seat)]
    return []


def _fates(state: State, seat: Seat) -> dict[str, str]:
    """The status of each unit that the side started with."""
    fates = {**{unit.id: str(unit.status) for unit in state.units.values()}, **dict.fromkeys(state.eliminated, "gone")}
    roster = state.data.roster
    return {id: fate for id, fate in fates.items() if roster[id].seat == seat and not roster[id].figures.is_being}


def groups_lost(state: State, seat: Seat) -> tuple[int, int]:
    """How many GCs are eliminated or Fleeing, and how many the side started with."""
    fates = [fate for id, fate in _fates(state, seat).items() if state.data.roster[id].figures.is_group]
    return sum(fate in ("gone", "fleeing") for fate in fates), len(fates)


def points_for(lost: UnitFigures) -> int:
    return 3 if lost.grade == "elite" or lost.role == "leader" else 2


def points(state: State, seat: Seat) -> int:
    score = PER_OBJECTIVE * list(state.objectives.values()).count(seat)
    for id, fate in _fates(state, 1 - seat).items():
        if fate in ("gone", "fleeing"):
            score += points_for(state.data.roster[id].figures)
        score += fate == "broken"
    return score


def ending(state: State) -> Ending | None:
    """Judged when a Game Turn ends."""
    sides, losses = state.data.sides, [groups_lost(state, seat) for seat in (0, 1)]
    collapsed = [seat for seat, (lost, started) in enumerate(losses) if started and 2 * lost >= started]
    if len(collapsed) == 1:
        lost, started = losses[loser := collapsed[0]]
        return Ending((1 - loser,), f"The {sides[loser]} collapsed, with {lost} of {started} GCs gone or Fleeing.")
    if not collapsed and state.turn.number < state.data.scenario.turns:
        return None
    scores = [points(state, seat) for seat in (0, 1)]
    tally = listed(f"the {side} had {counted(score, 'point')}" for side, score in zip(sides, scores, strict=True))
    winners = tuple(seat for seat in (0, 1) if scores[seat] == max(scores))
    return Ending(winners, f"{'When both armies collapsed' if collapsed else 'After the last turn'} {tally}.")
