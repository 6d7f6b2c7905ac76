"""Every roll of an event: whose it was, what it was for, and what was added to it.

An event stores only the faces. The words come from running its rules again on those faces, so that they can improve
without changing what is stored.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from pbem.engine.dice import Explanation, RecordedDice, Shuffle, Throw, unpacked
from pbem.engine.records import Count, Shape
from pbem.engine.render.report import listed
from pbem.history.events import Event, Rewound, outcome_of
from pbem.history.game import Game
from pbem.history.rerun import made_again


class RollLine(Shape, frozen=True):
    """One line on the dice. `seat` rolled the `faces`. A line with none tells of a shuffle, or of a modifier."""

    seat: str | None
    faces: tuple[Count, ...]
    is_shuffle: bool
    text: str


def roll_lines(before: Game, event: Event, game_at: Callable[[int], Game]) -> list[RollLine]:
    """All of them, secret or not."""
    if not (outcome := outcome_of(event)) or not (outcome.rolls or before.play.ruleset.open_dice):
        return []
    rolls = unpacked(outcome.rolls)
    dice, explanations = RecordedDice(rolls), RecordedDice(rolls).explanations()
    # Rules that have been corrected since may do otherwise, and then the faces stand alone.
    with suppress(Exception):
        base = game_at(event.to) if isinstance(event, Rewound) else before
        again = outcome_of(made_again(before, base, event, dice).event)
        if again and (again.rolls, again.facts) == (outcome.rolls, outcome.facts):
            explanations = dice.explanations()
    return [_line(before.names, each) for each in explanations if each.rolls or each.words]


def _line(names: Sequence[str], explanation: Explanation) -> RollLine:
    rolls, words = explanation
    if not rolls:
        return RollLine(None, (), False, words)
    if isinstance(shuffle := rolls[0], Shuffle):
        return RollLine(None, (), True, f"The referee shuffled {words or f'{len(shuffle.order)} things'}.")
    throws = [roll for roll in rolls if isinstance(roll, Throw)]
    name = None if throws[0].seat is None else names[throws[0].seat]
    text = f"{name or 'The referee'} rolled {listed(map(_shown, throws))} {words}".rstrip()
    return RollLine(name, tuple(face for throw in throws for face in throw.faces), False, f"{text}.")


def _shown(throw: Throw) -> str:
    count = len(throw.faces)
    return f"{', '.join(map(str, throw.faces))} ({count if count > 1 else ''}d{throw.sides})"
