"""Run a recorded event's rules again: to audit it, or to hear what its dice were for. Loading never does."""

from msgspec import structs

from pbem.engine.dice import Stream
from pbem.history import events, interventions, referee
from pbem.history.events import Event
from pbem.history.game import Game
from pbem.history.referee import Made, Submission


def made_again(game: Game, base: Game, event: Event, dice: Stream) -> Made:
    """`game` is as it was before the event. `base` is the same, or where a rewind goes to."""
    now = event.at
    match event:
        case events.GameStarted():
            return referee.started(game, dice, event, now)
        case events.MovePlayed():
            submission = Submission(event.seat, event.channel, event.lines, excused=event.excused)
            return referee.moved(game, dice, submission, event.entropy, now)
        case events.OrdersRetracted():
            made = interventions.retracted(game, dice, event.seat, now)
            return Made(structs.replace(made.event, channel=event.channel), made.play)
        case events.Rewound():
            return interventions.rewound(game, base, dice, event.by, event.reason, event.commitment, now)
        case events.RulingMade():
            return interventions.ruled(game, dice, event.correction, event.by, event.reason, now)
        case events.Forked():
            return interventions.forked(
                game,
                dice,
                event.game,
                event.parent_running,
                events.bots_of(event),
                event.retired,
                event.commitment,
                now,
            )
        case events.Reseeded():
            return interventions.reseeded(game, dice, event.cause, event.retired, event.commitment, now)
    assert isinstance(event, events.SeatChanged)
    return interventions.seat_changed(game, dice, event.seat, event.level if event.bot else None, event.cause, now)
