"""Time zones as people name them: by a city, a country, an abbreviation or an offset."""

import json
import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from zoneinfo import available_timezones

from pbem.engine.names import squashed
from pbem.engine.render.report import listed
from pbem.service.errors import Denied

PLACES = Path(__file__).with_name("places.json")
# People write the abbreviations all the year round for a place, whatever its clocks then say.
_OTHER_NAMES = {
    "UTC": "utc gmt z",
    "Europe/London": "uk britain greatbritain england scotland wales",
    "Europe/Berlin": "cet cest centraleuropean cologne frankfurt munchen",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "bombay bangalore madras",
    "Asia/Seoul": "korea kst",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aedt",
    "Pacific/Auckland": "nz nzst nzdt",
    "America/New_York": "et est edt eastern nyc washingtondc",
    "America/New_York America/Los_Angeles": "washington",
    "America/New_York America/Chicago America/Denver America/Los_Angeles": "us usa america",
    "America/Chicago": "ct cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(0?\d|1[0-4])(?::?(00|30|45)|[.,](5|75))?", re.I)


@cache
def standard_names() -> list[str]:
    return sorted(n for n in available_timezones() if "/" in n and not n.startswith(("Etc", "posix", "right")))


@cache
def _zones() -> dict[str, list[str]]:
    """A name has several if it is of a large country, or of cities in different ones."""
    places = json.loads(PLACES.read_bytes())["places"]
    peopled = {zone for zones in places for zone in zones.split()}
    return {
        **{squashed(name.rpartition("/")[2]): [name] for name in reversed(standard_names())},
        **{key: zones.split() for zones, keys in places.items() for key in keys.split()},
        # A zone's own city stands for it, whatever else has that name.
        **{squashed(n.rpartition("/")[2]): [n] for n in standard_names() if n in peopled},
        **{squashed(name): [name] for name in standard_names()},
        **{key: names.split() for names, keys in _OTHER_NAMES.items() for key in keys.split()},
    }


def read_zone(text: str) -> str:
    """Its IANA name, or for an offset one such as "UTC+05:30"."""
    text = text.strip().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if offset := _OFFSET.fullmatch(text):
        hours, minutes = int(offset[2]), int(offset[3] or {"5": 30, "75": 45}.get(offset[4], 0))
        return f"UTC{offset[1]}{hours:02}:{minutes:02}" if hours or minutes else "UTC"
    name = re.sub(r"(?: standard| daylight)? time$", "", text[:80], flags=re.I)
    zones = _zones().get(squashed(name), [])
    city, _, region = name.partition(",")
    if not zones and region:
        around = _zones().get(squashed(region), [])
        zones = [zone for zone in _zones().get(squashed(city), []) if zone in around] or around
    if len(zones) == 1:
        return zones[0]
    if zones:
        raise Denied("zone", f'"{text[:60]}" could be {listed(zones, "or")}. Say which.', f"timezone {zones[0]}")
    near = get_close_matches(squashed(city), _zones(), 1, 0.83) if len(squashed(city)) > 4 else []
    reason = f'"{text[:60]}" does not name one time zone. Give a big city near you, or an offset such as UTC+5:30.'
    raise Denied("zone", reason, f"timezone {_zones()[near[0]][0] if near else 'Europe/Berlin'}")
