"""Events that change play from outside: rewinds, rulings, forks, new seeds and new players.

Each is made from the game, some dice and its own fields alone, so an audit can make it again and compare.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from msgspec import structs

from pbem.engine.desk import IMAGINED
from pbem.engine.dice import NoDice, Stream, Uncertain
from pbem.engine.records import Correction, Seat
from pbem.engine.run import Decision, Play, Run, begin
from pbem.history import deadlines, events
from pbem.history.game import Game
from pbem.history.referee import Made, outcome


def rewound(
    game: Game, past: Game, dice: Stream, by: events.Authority, reason: str, commitment: str | None, now: datetime
) -> Made:
    # Whoever has taken a seat over since must not inherit the standing orders that come back.
    strangers = sorted(seat for seat, position in game.admin.changed.items() if position > past.position)
    decision = _redrawn(past, dice, game.position + 1, strangers)
    event = events.Rewound(
        1, game.position + 1, now, past.position, by, reason, commitment, outcome(game, decision, dice, now)
    )
    return Made(event, decision.play, past.admin)


def forked(
    game: Game,
    dice: Stream,
    id: str,
    parent_running: bool,
    bots: Mapping[Seat, events.Level],
    retired: str,
    commitment: str,
    now: datetime,
) -> Made:
    decision = _redrawn(game, dice, game.position + 1, [])
    made = outcome(replace(game, admin=replace(game.admin, away={})), decision, dice, now)
    event = events.Forked(1, game.position + 1, now, id, parent_running, (), retired, commitment, made)
    return Made(structs.replace(event, **events.bot_fields(bots)), decision.play)


def reseeded(
    game: Game, dice: Stream, cause: Literal["import", "restore"], retired: str, commitment: str, now: datetime
) -> Made:
    decision = _redrawn(game, dice, game.position + 1, [])
    event = events.Reseeded(1, game.position + 1, now, cause, retired, commitment, outcome(game, decision, dice, now))
    return Made(event, decision.play)


def ruled(game: Game, dice: Stream, correction: Correction, by: events.Authority, reason: str, now: datetime) -> Made:
    """Raises IllegalOrder if the correction cannot be made."""
    run = _asking_afresh(game, dice, game.position + 1)
    run.intervene(lambda context: run.ruleset.correct(context, correction))
    decision = _decided(run)
    event = events.RulingMade(1, run.position, now, correction, by, reason, outcome(game, decision, dice, now))
    return Made(event, decision.play)


def foresee_ruling(game: Game, seat: Seat | None, correction: Correction) -> None:
    """Raise IllegalOrder if, by what this seat knows, the correction cannot be made."""
    desk = game.desk(seat)
    run = Run(Play(desk.ruleset, desk.setup, desk.imagine(), desk.pending), NoDice(), IMAGINED, seat or 0)
    with suppress(Uncertain):
        run.intervene(lambda context: run.ruleset.correct(context, correction))


def seat_changed(
    game: Game,
    dice: Stream,
    seat: Seat,
    bot: events.Level | None,
    cause: Literal["missed", "replaced", "left"],
    now: datetime,
) -> Made:
    """With no `bot`, a person takes the seat."""
    run = Run(game.copy().play, dice, game.position + 1)
    run.unseat(seat)
    decision = _decided(run)
    present = replace(game, admin=replace(game.admin, away={**game.admin.away, seat: now}))
    made = outcome(present, decision, dice, now)
    event = events.SeatChanged(1, run.position, now, seat, bool(bot), cause, made, bot or "normal")
    return Made(event, decision.play)


def retracted(game: Game, dice: Stream, seat: Seat, now: datetime) -> Made:
    run = Run(game.copy().play, dice, game.position + 1)
    run.retract(seat)
    decision, had = _decided(run), game.admin.deadlines
    made = outcome(game, decision, dice, now)
    # The round keeps its deadline.
    soonest = min(had.values(), key=lambda deadline: deadline.at)
    kept = tuple(had.get(new.prompt) or structs.replace(soonest, prompt=new.prompt) for new in made.deadlines)
    return Made(
        events.OrdersRetracted(1, run.position, now, seat, structs.replace(made, deadlines=kept)), decision.play
    )


def pace_changed(game: Game, timing: events.Timing, now: datetime) -> events.PaceChanged:
    """An open prompt gains any time that the new pace gives, and loses none, not even of its grace."""
    kept = []
    for prompt in game.play.pending.prompts:
        had = game.admin.deadlines[prompt.id]
        at = max(had.at, deadlines.later(timing, had.since, deadlines.hours_for(timing, prompt)))
        lost = deadlines.cutoff(game, prompt) - deadlines.later(timing, at, timing.grace_hours)
        kept.append(structs.replace(had, at=at + max(lost, timedelta())))
    return events.PaceChanged(1, game.position + 1, now, timing, tuple(kept))


def _redrawn(game: Game, dice: Stream, position: int, strangers: list[Seat]) -> Decision:
    if not game.has_begun:
        return begin(game.play.ruleset, game.play.setup, dice, position)
    run = _asking_afresh(game, dice, position)
    if not run.ending:
        run.intervene(run.ruleset.reshuffle)
        for seat in strangers:
            run.unseat(seat)
    return _decided(run)


def _asking_afresh(game: Game, dice: Stream, position: int) -> Run:
    """With new prompts, which have new deadlines and refuse replies written before the change."""
    run = Run(game.copy().play, dice, position)
    run.prompts = []
    return run


def _decided(run: Run) -> Decision:
    run.proceed()
    return run.decision()
