"""When a prompt is due, when its reminder goes out, and when silence plays."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import structs

from pbem.engine.pending import Prompt
from pbem.history.events import Deadline, Timing
from pbem.history.game import Game

LONGEST_NOTICE = timedelta(hours=24)
_SATURDAY = 5


@lru_cache(maxsize=1024)
def zone_named(name: str) -> tzinfo | None:
    """By its IANA name, or as a fixed offset such as "UTC+05:30"."""
    if offset := re.fullmatch(r"UTC([+-])(0[0-9]|1[0-4]):([0-5][0-9])", name):
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3])) * (1 if offset[1] == "+" else -1))
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def later(timing: Timing, start: datetime, hours: float) -> datetime:
    """When this many hours will have run on the game's clock, which may stand still at weekends."""
    moment, left = start, timedelta(seconds=round(hours * 3600))
    zone = zone_named(timing.zone) or UTC
    while left and not timing.weekends:
        today = moment.astimezone(zone).date()
        midnight = datetime.combine(today + timedelta(days=1), time(), zone).astimezone(UTC)
        if today.weekday() < _SATURDAY:
            if moment + left < midnight:
                break
            left -= midnight - moment
        moment = midnight
    return moment + left


def running_hours(timing: Timing, start: datetime, end: datetime) -> float:
    """How many hours run on the game's clock between two moments, of which the first is the earlier."""
    moment, ran, zone = start, timedelta(), zone_named(timing.zone) or UTC
    while moment < end:
        today = moment.astimezone(zone).date()
        midnight = datetime.combine(today + timedelta(days=1), time(), zone).astimezone(UTC)
        if timing.weekends or today.weekday() < _SATURDAY:
            ran += min(midnight, end) - moment
        moment = midnight
    return ran / timedelta(hours=1)


def restarted_at(timing: Timing, deadline: Deadline, stopped: datetime, started: datetime) -> Deadline:
    """The deadline, if what was left of its time at one moment is left at another."""
    if deadline.at <= stopped:
        return structs.replace(deadline, at=deadline.at + (started - stopped))
    return structs.replace(deadline, at=later(timing, started, running_hours(timing, stopped, deadline.at)))


def hours_for(timing: Timing, prompt: Prompt) -> int:
    return timing.turn_hours if prompt.question.pace == "turn" else timing.response_hours


def afresh(game: Game, prompt: Prompt, now: datetime) -> Deadline:
    """The full time from now or, since their clock stands still, from when the seat's player is back."""
    start = max(now, game.admin.away.get(prompt.question.seat, now))
    return Deadline(prompt.id, later(game.timing, start, hours_for(game.timing, prompt)), now)


def cutoff(game: Game, prompt: Prompt) -> datetime:
    return later(game.timing, game.admin.deadlines[prompt.id].at, game.timing.grace_hours)


def reminder(game: Game, prompt: Prompt) -> datetime | None:
    """When a third of the time is left, or a day if that is less. None if a letter has come since then anyway."""
    deadline = game.admin.deadlines[prompt.id]
    moment = deadline.at - min(LONGEST_NOTICE, timedelta(hours=hours_for(game.timing, prompt)) / 3)
    return moment if moment > deadline.since else None
