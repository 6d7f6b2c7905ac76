"""Dates, lengths of time and time zones as people write them. What could mean two things is asked about."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from dateutil import parser
from dateutil.relativedelta import relativedelta

from pbem.campaign.denials import Denied
from pbem.engine.names import squashed

_NUMBER_WORDS = "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
_NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS, 1)}
_HOURS = {"h": 1, "d": 24, "w": 168, "f": 336, "m": 720}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(r"\b(?:(next|this) )?(mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs?|ur)?(?:day)?\b\.?", re.I)
_MONTHS_END = re.compile(r"^(?:the )?end of ([a-z]{3,9})$(?<!day)", re.I)
_END_OF_DAY = time(23, 59)
# People write these all the year round for a place, whatever its clocks then say.
_SHORT_ZONES = {
    "UTC": ("utc", "gmt", "z"),
    "Europe/London": ("uk",),
    "Europe/Berlin": ("cet", "cest"),
    "America/New_York": ("et", "est", "edt", "eastern"),
    "America/Chicago": ("ct", "cdt", "central"),
    "America/Denver": ("mt", "mst", "mdt", "mountain"),
    "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
}


def read_span(text: str) -> timedelta | None:
    number = rf"(\d{{1,4}}(?:\.\d)?|an?|{'|'.join(_NUMBERS)})"
    found = re.fullmatch(
        rf"(?:another )?{number}? ?(?:more )?(h|hrs?|hours?|d|days?|w|weeks?|fortnight|months?)", text.lower()
    )
    if not found:
        return None
    count = float(found[1]) if found[1] and found[1][0].isdigit() else _NUMBERS.get(found[1], 1)
    return timedelta(hours=round(count * _HOURS[found[2][0]]))


def read_moment(text: str, now: datetime, zone: tzinfo, verb: str) -> datetime:
    """A day with no time lasts to its end. `verb` is what goes before a date in a suggestion."""
    readings = sorted(_readings(_MONTHS_END.sub(lambda found: _last_of(found[1], now), text), now.astimezone(zone)))
    ahead = [moment for moment in readings if moment > now]
    if len(ahead) > 1:
        one, other = (f"{moment:%A} {moment.day} {moment:%B %Y}" for moment in ahead[:2])
        raise Denied("ambiguous_date", f'"{text}" could be {one} or {other}. Please say which.', f"{verb} {one}")
    if not ahead:
        soon = now.astimezone(zone) + timedelta(days=7)
        reason = f'"{text}" is in the past.' if readings else f'"{text}" does not read as one day of the calendar.'
        raise Denied("date", reason, f"{verb} {soon.day} {soon:%B}")
    return ahead[0].astimezone(UTC)


def _last_of(month: str, now: datetime) -> str:
    try:
        first = parser.parse(month, default=now.replace(day=1))
    except (ValueError, OverflowError):
        return month
    return f"{(first + relativedelta(years=first.month < now.month, day=31)):%Y-%m-%d}"


def _readings(text: str, now: datetime) -> set[datetime]:
    text = re.sub(r"\b(?:the|on|at|end of|morning|afternoon|evening|night|inclusive)\b|,", " ", text.lower()).replace(
        "noon", "12:00"
    )
    weekday, tomorrow = _WEEKDAY.search(text), "tomorrow" in text
    text = " ".join(_WEEKDAY.sub(" ", text).replace("tomorrow", " ").split())
    # Dots between numbers are the continent's, where the day comes first.
    dotted = re.sub(r"\b(\d{1,2})\. ?(\d{1,2})(?:\. ?(\d{4}|\d{2}\b(?!:))?)?(?!\d| ?[ap]m)", r"\1/\2/\3", text)
    orders = (False,) if re.match(r"\d{4}\b", text) else (True,) if dotted != text else (True, False)
    readings = set()
    for day_first in orders:
        if parts := _parts(re.sub(r"/(?!\d)", "", dotted), day_first):
            year, month, day, clock = parts
            days = (
                _dated(year, month, day, now.date())
                if day or month or year
                else _undated(weekday, tomorrow, now.date())
            )
            named = [day for day in days if not weekday or _WEEKDAYS[day.weekday()] == weekday[2]]
            readings |= {datetime.combine(day, clock, now.tzinfo) for day in named}
    return readings


def _parts(text: str, day_first: bool) -> tuple[int | None, int | None, int | None, time] | None:
    """What the text gives is what two different defaults leave the same."""
    if not text:
        return None, None, None, _END_OF_DAY
    # dateutil would pass over a zone in silence.
    if re.search(r"(?:\d:\d\d|[ap]m) ?(?:[+-]\d|(?![ap]m\b)[a-z]{1,4}$)", text):
        return None
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, 2, tzinfo=UTC))
        )
    except (ValueError, OverflowError):
        return None
    year, month, day = (
        getattr(one, f) if getattr(one, f) == getattr(other, f) else None for f in ("year", "month", "day")
    )
    return year, month, day, time(one.hour, one.minute) if one.hour == other.hour else _END_OF_DAY


def _dated(year: int | None, month: int | None, day: int | None, today: date) -> list[date]:
    """The next such day, where the year or the month is left out."""
    if not day or (year and not 2000 <= year < 3000):
        return []
    steps = [relativedelta(years=n) if month else relativedelta(months=n) for n in range(1 if year else 3)]
    days = [today + step + relativedelta(year=year, month=month, day=day) for step in steps]
    return [found for found in days if found.day == day and (year or found >= today)][:1]


def _undated(weekday: re.Match[str] | None, tomorrow: bool, today: date) -> list[date]:
    if tomorrow or not weekday:
        return [today + timedelta(days=1)] if tomorrow else []
    coming = today + timedelta(days=(_WEEKDAYS.index(weekday[2]) - today.weekday()) % 7)
    after = coming + timedelta(days=7)
    if coming == today:
        return [after] if weekday[1] == "next" else [today, after]
    # On a Monday, some people's "next Friday" is this week's and some people's is not.
    return [coming, after] if weekday[1] == "next" and coming.weekday() > today.weekday() else [coming]


@cache
def _zones() -> dict[str, str]:
    places = sorted(
        name for name in available_timezones() if "/" in name and not name.startswith(("Etc", "posix", "right"))
    )
    by_city = {squashed(name.rpartition("/")[2]): name for name in reversed(places)}
    short = {word: name for name, words in _SHORT_ZONES.items() for word in words}
    return {**by_city, **{squashed(name): name for name in places}, **short}


def read_zone(text: str) -> str:
    """Its IANA name."""
    if offset := re.fullmatch(r"(?:utc|gmt)? ?([+-]) ?(0?\d|1[0-2])(?::?00)?", text, re.I):
        # These names count the other way.
        return f"Etc/GMT{'-' if offset[1] == '+' else '+'}{int(offset[2])}" if int(offset[2]) else "UTC"
    key = squashed(re.sub(r" time$", "", text, flags=re.I))
    if key in _zones():
        return _zones()[key]
    near = get_close_matches(key, _zones(), 1, 0.75) if len(key) > 4 else []
    example = _zones()[near[0]] if near else "Europe/Berlin"
    raise Denied("zone", f'"{text[:60]}" does not name one time zone. Give a big city near you.', f"timezone {example}")
