"""Lists come a page at a time. Each says where the next begins, so that a late one costs no more than the first."""

import re

from pbem.service.errors import Denied

# How many rows a page has: over HTTP, and where people read it.
PAGE, SHORT_PAGE = 100, 20
CURSOR = r"-?\d{1,12}-[a-z2-7]{8}"


def cursor(number: float, id: str) -> str:
    """For a list in falling order of a whole number, and then of an id."""
    return f"{int(number)}-{id}"


def start_of(after: str | None) -> tuple[int, str]:
    if not after:
        return 10**12, ""
    if not re.fullmatch(CURSOR, after := after.lower(), re.ASCII):
        raise Denied("bad_cursor", f"{after[:40]!a} is no place in a list. Use the one that the page before gave.")
    number, _, id = after.rpartition("-")
    return int(number), id
