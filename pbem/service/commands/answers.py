"""A yes or a no as people write one: "Sure, count me in!", "Sorry, not this time"."""

import re
from typing import Literal

# "in" and "out" answer only an invitation or a request to confirm: they are too common in chat to count as a vote.
Meaning = Literal["yes", "no", "in", "out"]

_PHRASES: dict[Meaning, str] = {
    "yes": "yes|yep|yeah|yup|agree|agreed|i agree|accept|accepted|i accept|fine by me|fine with me|ok by me|ok with me"
    "|that's fine by me|that's fine with me|no objection|no objections",
    "no": "no|nope|disagree|i disagree|decline|declined|i decline|i'd rather not",
    "in": "ok|okay|sure|count me in|i'm in|i am in|i'd love to|i would love to|love to|happy to|gladly|let's play"
    "|let's do it|sounds good|sounds fun|sounds great|go ahead",
    "out": "count me out|i'm out|not this time|maybe next time|i can't make it|i can't make it this time|i can't play"
    "|i can't this time|not for me",
}
_MEANINGS = {phrase: meaning for meaning, phrases in _PHRASES.items() for phrase in phrases.split("|")}
_THANKS = r"(?:thanks|thank you|cheers|sorry|hi|hello)"
_COURTESY = re.compile(
    rf"{_THANKS}(?: for (?:the invit\w+|asking|inviting me)| anyway| all| (?-i:[A-Z]\w*))?|please|of course|no problem",
    re.I,
)
_BETWEEN_CLAUSES = re.compile(rf"[,.!]+ ?| - | (?={_THANKS}\b|please\b)", re.I)
FIRST_WORDS = frozenset(
    {*(phrase.split()[0] for phrase in _MEANINGS), "thanks", "thank", "cheers", "sorry", "hi", "hello"}
)


def meaning(text: str) -> Meaning | None:
    """`text` is tidy. Every part of it must be such an answer or a courtesy, so "Yes, but..." is neither."""
    if len(text) > 120:
        return None
    clauses = _BETWEEN_CLAUSES.split(text)
    found = {_MEANINGS.get(clause.lower()) for clause in clauses if clause and not _COURTESY.fullmatch(clause)}
    if found and found <= {"yes", "in"}:
        return "yes" if "yes" in found else "in"
    if found and found <= {"no", "out"}:
        return "no" if "no" in found else "out"
    return None
