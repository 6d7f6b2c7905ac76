"""What everyone may be told of an event that is not a move."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo

from pbem.engine.render.report import counted, listed
from pbem.history import events
from pbem.history.events import Authority, Event, Motion, Proposer, Timing

_VERDICTS = {
    "carried": "The proposal was carried.",
    "decided": "",
    "refused": "The proposal was refused.",
    "withdrawn": "The proposal was withdrawn.",
    "lapsed": "The proposal lapsed, since not everyone agreed in time.",
    "voided": "The proposal is void, since the game has moved on.",
    "failed": "Nobody was against it, but the rules could not make that correction.",
}
_EXTENSIONS = {
    "organiser": "The organiser gave more time.",
    "service": "Time was given back, after a delay that was no player's fault.",
    "vote": "Time was given back, after waiting for the vote.",
    "clock": "The server's clock had been wrong, so the time to answer starts afresh.",
}
_IN_UTC = re.compile(r"\b[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} 2\d{3}, \d\d:\d\d UTC(?![+-])")
_DEEDS = {
    "announced": "made an announcement",
    "nudged": "nudged {}",
    "exported": "exported the finished game",
    "rematched": "invited the players to a rematch",
}
DROPOUT = {
    "bot": "pass the seat to a bot",
    "replacement": "pass the seat to a replacement",
    "forfeit": "lose the game",
}


def when(moment: datetime, zone: tzinfo = UTC) -> str:
    local = moment.astimezone(zone)
    name = local.tzname() or ""
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} {name if name[:1].isalpha() else f'UTC{name}'}"


def in_zone(text: str, zone: tzinfo) -> str:
    """The service's own text that was written once for all its readers, with its dates as one of them has them."""

    def moved(found: re.Match[str]) -> str:
        try:
            return when(datetime.strptime(f"{found[0]}+0000", "%a %d %b %Y, %H:%M UTC%z"), zone)
        except ValueError:
            return found[0]

    return _IN_UTC.sub(moved, text)


def span(hours: int) -> str:
    return counted(hours, "hour") if hours % 24 or not hours else counted(hours // 24, "day")


def pace(timing: Timing) -> str:
    grace = f", with {span(timing.grace_hours)} of grace" if timing.grace_hours else ""
    weekends = "" if timing.weekends else f" Weekends in {timing.zone} do not count."
    return (
        f"You have {span(timing.turn_hours)} for a turn and {span(timing.response_hours)} for a response{grace}."
        f"{weekends} Each player may be away for {counted(timing.away_days, 'day')} in all. "
        f"{counted(timing.misses, 'missed turn')} in a row {DROPOUT[timing.dropout]}."
    )


def proposer(names: Sequence[str], who: Proposer) -> str:
    """To open a sentence."""
    return names[who] if isinstance(who, int) else f"The {who}"


def proposal(names: Sequence[str], motion: Motion, zone: tzinfo) -> str:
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
        case events.Award(winners=winners):
            role = "the winner" if len(winners) == 1 else "joint winners"
            return f"ending the game with {listed(names[seat] for seat in winners)} as {role}"
        case events.ChangePace(timing=new):
            limits = f"turn {span(new.turn_hours)}, response {span(new.response_hours)}, grace {span(new.grace_hours)}"
            return f"a new pace ({limits})"
    return "ending the game with no winner"


def because(reason: str) -> str:
    return f' The reason given: "{reason}"' if reason else ""


def announcement(names: Sequence[str], event: Event, zone: tzinfo = UTC) -> str:
    def authority(by: Authority) -> str:
        return f"as {names[by]} proposed" if isinstance(by, int) else f"by the {by or 'operator'}"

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
            bot = {"easy": "An easy bot", "hard": "A hard bot"}.get(event.level or "", "A bot")
            name, heir = names[event.seat], bot if event.bot else "Another player"
            causes = {"missed": ", after too many missed turns", "left": ", since its player has left", "replaced": ""}
            return f"{heir} has taken over {name}'s seat{causes[event.cause]}."
        case events.VoteOpened():
            verb = "proposed" if event.voters or isinstance(event.seat, int) else "decided on"
            what = proposal(names, event.motion, zone)
            return f"{proposer(names, event.seat)} {verb} {what}.{because(event.reason)}"
        case events.PaceChanged():
            return f"The pace is changed. {pace(event.timing)}"
        case events.OrganiserActed():
            whom = "those whom the game waits for" if event.seat is None else names[event.seat]
            return f"The {event.by} {_DEEDS[event.deed].format(whom)}."
        case events.VoteCast():
            return f"{names[event.seat]} {'agreed' if event.agree else 'was against it'}."
        case events.VoteClosed():
            return _VERDICTS[event.verdict]
        case events.Paused():
            return f"The game was paused until {when(event.until, zone)}."
        case events.Resumed():
            return "The pause ran out." if event.by is None else f"{proposer(names, event.by)} ended the pause."
        case events.EndedByVote():
            return event.ending.reason
        case events.AbsenceDeclared():
            return f"{names[event.seat]} is " + (f"away until {when(event.until, zone)}." if event.until else "back.")
        case events.DeadlinesExtended(cause="organiser") if event.hours or event.until:
            whom = "everyone" if event.seat is None else names[event.seat]
            more = f"until {when(event.until, zone)}" if event.until else f"{span(event.hours)} more"
            return f"The organiser gave {whom} {more}."
        case events.DeadlinesExtended():
            return _EXTENSIONS[event.cause]
    return ""
