"""Time zones as people name them."""

import re
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from pbem.engine.names import squashed
from pbem.service.errors import Denied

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
