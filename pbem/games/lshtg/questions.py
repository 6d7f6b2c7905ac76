"""Questions to the referee, as the look-ups that answer them."""

import re
from collections.abc import Callable

from pbem.engine import UnreadableOrder

_LONGEST = 80
_THING = r"(?:an? |the |my )?([\w ]+?)"
_QUESTIONS = {
    rf"(?:how much|what) (?:does|do|would) {_THING} cost": "{1}",
    rf"how much (?:is|are|for) {_THING}": "{1}",
    rf"how (?:does|do) {_THING} work": "{1}",
    r"(?:what|which)(?: else| units| types)? can I (?:build|make|train|produce|unlock)": "types",
    r"what(?: else)? can I buy": "enhancements",
    r"how (?:do|can) I win": "basics",
    r"how (?:do|can) I (?:scout|explore)\b[\w ]*": "scouting",
    rf"how (?:do|can) I (?:get|make|earn|build|form)(?: more)? {_THING}": "{1}",
    r"how (?:do|can) I (\w+)[\w ]*": "{1}",
}


def as_lookup(lookup: Callable[[str], str], line: str) -> str:
    """The line itself, unless it is a question that has an answer."""
    question = line.strip().rstrip("? ")
    for pattern, topic in _QUESTIONS.items() if len(line) <= _LONGEST else ():
        if found := re.fullmatch(pattern, question, re.I):
            name = topic.format("", *found.groups())
            try:
                lookup(name)
            except UnreadableOrder:
                continue
            return f"unit {name}"
    return line
