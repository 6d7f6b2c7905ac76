"""What everyone may be told of an event that is not a move."""

from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo

from pbem.engine.records import Seat
from pbem.engine.render.report import counted
from pbem.history import events
from pbem.history.events import Event, Motion

_VERDICTS = {
    "carried": "The proposal was carried.",
    "refused": "The proposal was refused.",
    "withdrawn": "The proposal was withdrawn.",
    "lapsed": "The proposal lapsed, since not everyone agreed in time.",
    "voided": "The proposal is void, since the game has moved on.",
    "failed": "Everyone agreed, but the rules could not make that correction.",
}
_EXTENSIONS = {
    "organiser": "The organiser gave more time.",
    "service": "Time was given back, after a delay that was no player's fault.",
    "vote": "Time was given back, after waiting for the vote.",
    "clock": "The server's clock had been wrong, so the time to answer starts afresh.",
}


def when(moment: datetime, zone: tzinfo = UTC) -> str:
    local = moment.astimezone(zone)
    name = local.tzname() or ""
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} {name if name[:1].isalpha() else f'UTC{name}'}"


def span(hours: int) -> str:
    return counted(hours, "hour") if hours % 24 or not hours else counted(hours // 24, "day")


def proposal(motion: Motion, zone: tzinfo) -> str:
    """Words to follow "proposes"."""
    match motion:
        case events.Rewind():
            return f"a rewind to position {motion.to}"
        case events.Ruling():
            return f'the ruling "{motion.correction}"'
        case events.Pause():
            return f"a pause until {when(motion.until, zone)}"
        case events.Draw():
            return "a draw between those still in the game"
    return "ending the game with no winner"


def because(reason: str) -> str:
    return f' The reason given: "{reason}"' if reason else ""


def announcement(names: Sequence[str], event: Event, zone: tzinfo = UTC) -> str:
    def authority(by: Seat | None) -> str:
        return "by the operator" if by is None else f"as {names[by]} proposed"

    match event:
        case events.Rewound():
            seed = f" The dice have a new seed, whose hash is {event.commitment}." if event.commitment else ""
            return f"The game was rewound to position {event.to}, {authority(event.by)}.{seed}{because(event.reason)}"
        case events.EntropyCommitted():
            return f"{names[event.seat]} committed to a secret for the dice."
        case events.EntropyRevealed():
            return f"{names[event.seat]} added their secret to the dice."
        case events.OrdersRetracted():
            return f"{names[event.seat]} took back their sealed orders."
        case events.RulingMade():
            return f'The ruling "{event.correction}" was made, {authority(event.by)}.{because(event.reason)}'
        case events.Forked():
            return f"Game {event.game} branches off here, after position {event.position - 1}, with dice of its own."
        case events.Reseeded():
            cause = "moved to another server" if event.cause == "import" else "restored from a backup"
            return f"The game was {cause}. The dice have a new seed, whose hash is {event.commitment}."
        case events.SeatChanged():
            name, heir = names[event.seat], "A bot" if event.bot else "Another player"
            causes = {"missed": ", after too many missed turns", "left": ", since its player has left", "replaced": ""}
            return f"{heir} has taken over {name}'s seat{causes[event.cause]}."
        case events.VoteOpened():
            return f"{names[event.seat]} proposed {proposal(event.motion, zone)}.{because(event.reason)}"
        case events.VoteCast():
            return f"{names[event.seat]} {'agreed' if event.agree else 'was against it'}."
        case events.VoteClosed():
            return _VERDICTS[event.verdict]
        case events.Paused():
            return f"The game was paused until {when(event.until, zone)}."
        case events.Resumed():
            return "The pause ran out." if event.by is None else f"{names[event.by]} ended the pause."
        case events.EndedByVote():
            return event.ending.reason
        case events.AbsenceDeclared():
            return f"{names[event.seat]} is " + (f"away until {when(event.until, zone)}." if event.until else "back.")
        case events.DeadlinesExtended():
            return _EXTENSIONS[event.cause]
    return ""
