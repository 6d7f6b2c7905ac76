"""Dates, periods and lengths of time as people write them. What could mean two things is asked about."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from dateutil import parser
from dateutil.relativedelta import relativedelta

from pbem.service.errors import Denied

_NUMBER_WORDS = "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS, 1)}
_HOURS = {"h": 1, "d": 24, "w": 168, "f": 336, "m": 720}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(r"\b(?:(next|this) )?(mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs?|ur)?(?:day)?\b\.?", re.I)
_MONTHS_END = re.compile(r"^(?:the )?end of ([a-z]{3,9})$(?<!day)", re.I)
_DAY_OF_NEXT_WEEK = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? (?:of )?next week", re.I)
_END_OF_DAY = time(23, 59)


def read_span(text: str) -> timedelta | None:
    number = rf"(\d{{1,4}}(?:\.\d)?|an?|{'|'.join(NUMBERS)})"
    found = re.fullmatch(
        rf"(?:another )?{number}? ?(?:more )?(h|hrs?|hours?|d|days?|w|weeks?|fortnight|months?)", text.lower()
    )
    if not found:
        return None
    count = float(found[1]) if found[1] and found[1][0].isdigit() else NUMBERS.get(found[1], 1)
    return timedelta(hours=round(count * _HOURS[found[2][0]]))


def read_moment(text: str, now: datetime, zone: tzinfo, verb: str) -> datetime:
    """A day with no time lasts to its end. `verb` is what goes before a date in a suggestion."""
    readings = sorted(_readings(_as_a_date(text, now.astimezone(zone)), now.astimezone(zone)))
    ahead = [moment for moment in readings if moment > now]
    if len(ahead) > 1:
        one, other = (f"{moment:%A} {moment.day} {moment:%B %Y}" for moment in ahead[:2])
        raise Denied("ambiguous_date", f'"{text}" could be {one} or {other}. Please say which.', f"{verb} {one}")
    if not ahead:
        soon = now.astimezone(zone) + timedelta(days=7)
        reason = f'"{text}" is in the past.' if readings else f'"{text}" does not read as one day of the calendar.'
        raise Denied("date", reason, f"{verb} {soon.day} {soon:%B}")
    return ahead[0].astimezone(UTC)


def read_period(text: str, now: datetime, zone: tzinfo, verb: str) -> tuple[datetime, datetime]:
    """When it starts, which is `now` at the earliest, and when it ends."""
    if days := _stretch(re.sub(r"^(?:for|over|all(?: of)?) (?:the rest of )?", "", text.lower()), now.astimezone(zone)):
        first, last = (datetime.combine(*parts, zone) for parts in ((days[0], time()), (days[1], _END_OF_DAY)))
        return max(now, first.astimezone(UTC)), last.astimezone(UTC)
    if found := re.fullmatch(r"(?:until|till?|to|through|thru) (.+)", text, re.I):
        return now, read_moment(found[1], now, zone, f"{verb} until")
    if span := read_span(re.sub(r"^for (?:the next )?", "", text, flags=re.I)):
        return now, now + span
    if found := re.fullmatch(r"(?:from (?P<start>.+) for (?P<span>.+)|for (.+) (?:from|starting) (.+))", text, re.I):
        start = _start(found["start"] or found[4], now, zone, verb, f"for {found['span'] or found[3]}")
        return start, start + span_of(found["span"] or found[3], f"{verb} for")
    joint = r"(?: (?:to|until|till?|through|thru|and|-) |(?<!\d{4})(?<!\d{4}-\d\d)-(?!\d+-|\d{4})(?![a-z]+-\d))"
    if found := re.fullmatch(rf"(?:from |between |on )?(.+?){joint}(.+)", text, re.I):
        return _between(found[1], found[2], now, zone, verb)
    if text.lower().startswith("for "):
        return now, now + span_of(text[4:], f"{verb} for")
    if text.lower().startswith("from "):
        raise Denied("date", "Please say when it ends too.", f"{verb} {text} for 5 days")
    return _start(text, now, zone, verb, "for 1 day"), read_moment(text, now, zone, verb)


def span_of(text: str, verb: str) -> timedelta:
    if not read_span(text) and read_span(f"{text} days") and text[-1:].isdigit():
        raise Denied("span", f'"{text[:60]}" needs a unit: hours, days or weeks.', f"{verb} {text} days")
    if not (span := read_span(text)):
        fault = "is not a length of time" if span is None else "is less than an hour"
        raise Denied("span", f'"{text[:60]}" {fault}.', f"{verb} 5 days")
    return span


def _between(first: str, last: str, now: datetime, zone: tzinfo, verb: str) -> tuple[datetime, datetime]:
    # "4 to 10 January" and "January 4 to 10" name their month once.
    month = re.search(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?: \d{4})?", last, re.I)
    if month and re.fullmatch(r"(?:the )?\d{1,2}(?:st|nd|rd|th)?", first, re.I):
        first = f"{first} {month[0]}"
    start = _start(first, now, zone, verb, f"to {last}")
    # A first day that has just gone by would be read as next year's.
    if start - now > timedelta(days=330) and not re.search(r"\d{4}", first):
        start = now
    ends = _readings(_as_a_date(last, now.astimezone(zone)), now.astimezone(zone))
    # "From Friday to Monday" and "from the 28th to the 3rd" run on into the next week or month, but no year is meant.
    if ends and now < max(ends) <= start and (month or re.search(r"\d[-./]\d", last)):
        reason = f"That would end on {_day(max(ends))}, before it starts on {_day(start.astimezone(zone))}."
        raise Denied("date", reason, f"{verb} from {last} to {first}")
    return start, read_moment(last, start, zone, f"{verb} from {first} to")


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def _start(text: str, now: datetime, zone: tzinfo, verb: str, ending: str) -> datetime:
    """A day with no time starts at its beginning."""
    if text.lower() == "now":
        return now
    # Unlike "until Friday", "from Friday" may well mean today.
    named = _WEEKDAY.fullmatch(text := re.sub(r"^on ", "", text, flags=re.I))
    try:
        moment = read_moment(f"this {text}" if named and not named[1] else text, now, zone, f"{verb} from")
    except Denied as error:
        raise Denied(error.code, error.reason, f"{error.suggestion} {ending}") from None
    local = moment.astimezone(zone)
    return max(now, local.replace(hour=0, minute=0).astimezone(UTC) if local.time() == _END_OF_DAY else moment)


def _stretch(text: str, now: datetime) -> tuple[date, date] | None:
    """The first and last day of a week, a weekend or a month that is named by where it lies."""
    monday, first = now.date() - timedelta(days=now.weekday()), now.date().replace(day=1)
    week, day, month = timedelta(days=7), timedelta(days=1), relativedelta(months=1)
    return {
        "this week": (monday, monday + week - day),
        "next week": (monday + week, monday + 2 * week - day),
        "this weekend": (monday + 5 * day, monday + 6 * day),
        "this month": (first, first + month - day),
        "next month": (first + month, first + 2 * month - day),
    }.get(re.sub("^the (?!next)", "this ", text))


def _as_a_date(text: str, now: datetime) -> str:
    """Something lasts "until next week" as it does "until Monday"."""
    if found := _DAY_OF_NEXT_WEEK.fullmatch(text):
        return str(now.date() + timedelta(days=7 - now.weekday() + _WEEKDAYS.index(found[1].lower())))
    if text.lower() in ("today", "tonight"):
        return str(now.date())
    name, is_its_end = re.subn(r"^(?:the )?end of ", "", text.lower())
    if days := _stretch(name, now):
        return str(days[bool(is_its_end)])
    return _MONTHS_END.sub(lambda found: _last_of(found[1], now), text)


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
                else _undated(weekday, tomorrow, now.date(), clock)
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


def _undated(weekday: re.Match[str] | None, tomorrow: bool, today: date, clock: time) -> list[date]:
    if tomorrow or not weekday:
        return [today + timedelta(days=1)] if tomorrow else []
    coming = today + timedelta(days=(_WEEKDAYS.index(weekday[2]) - today.weekday()) % 7)
    after = coming + timedelta(days=7)
    if coming == today:
        # Nobody says "until Friday" on a Friday for tonight.
        return [after] if weekday[1] == "next" or (not weekday[1] and clock == _END_OF_DAY) else [today, after]
    # On a Monday, some people's "next Friday" is this week's and some people's is not.
    return [coming, after] if weekday[1] == "next" and coming.weekday() > today.weekday() else [coming]
