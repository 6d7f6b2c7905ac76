"""Exploring and patrolling: routes that renew themselves."""

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.lshtg.model.board import IMPASSABLE, Square, distance
from pbem.games.lshtg.model.paths import nearest
from pbem.games.lshtg.model.pieces import Task, Unit
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import movement, sight
from pbem.games.lshtg.rules.draft import Draft


def _is_new(state: State, seat: Seat, square: Square) -> bool:
    """An enemy's capital is known from the start, so no explorer walks into one."""
    is_known = square in state.sides[seat].memories or sight.sees(state, seat, square)
    return not is_known and state.board.terrain(square) not in IMPASSABLE


def unseen_ahead(draft: Draft, party: list[Unit], task: Task) -> list[Square]:
    """Enough squares for this turn: always the nearest that is new, and of those the nearest to an enemy's capital."""
    state, seat, here = draft.state, party[0].owner, party[0].square
    gait, rows = movement.party_gait(draft, party, task), sight.known_rows(state, seat)
    capitals = [state.board.capitals[other] for other in state.living if other != seat]
    toward = min(capitals, key=lambda capital: distance(here, capital), default=here)
    # Movement that is banked belongs to the step that it was saved for.
    ahead = [(*task.via, task.goal)[0]] if any(unit.banked for unit in party) and task.goal != here else []
    left = max(1, min(movement.moves_left(draft.profile(unit), unit) for unit in party)) - len(ahead)

    def is_wanted(square: Square) -> bool:
        return square not in ahead and _is_new(state, seat, square)

    while left > 0 and (way := nearest(rows, gait, (here, *ahead)[-1], is_wanted, toward)):
        ahead.append(way.end)
        left -= way.cost
    return ahead


def explore(draft: Draft, party: list[Unit], task: Task) -> None:
    if not (ahead := unseen_ahead(draft, party, task)):
        movement.abandon(draft, party, "you have seen every square that they can reach")
        return
    task = replace(task, goal=ahead[-1], via=tuple(ahead[:-1]))
    movement.walk(draft, draft.change(party, task=task), task)


def patrol(draft: Draft, party: list[Unit], task: Task) -> None:
    """Once round at most, since a second time would show nothing more. It stays the turn where it finds an enemy."""
    for _ in range(len(task.circuit) + (party[0].square == task.goal)):
        start, there = party[0].square, movement.walk(draft, party, task)
        if not there or not (party := [unit for unit in draft.fresh(party) if unit.square == task.goal]):
            return
        circuit = (*task.circuit[1:], task.circuit[0])
        task = replace(task, goal=circuit[0], circuit=circuit)
        party = draft.change(party, task=task)
        if party[0].square != start and sight.enemies(draft.state, party[0].owner, party[0].square):
            return
