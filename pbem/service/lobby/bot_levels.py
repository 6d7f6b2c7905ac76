"""How people ask for a bot, and for its level: "a bot", "an easy bot", "bot (easy)"."""

import re
from difflib import get_close_matches

from pbem.history.events import Level

THE_LEVELS = "The levels are easy, normal and hard"
LEVEL_WORDS: dict[str, Level] = {
    **dict.fromkeys(["easy", "easier", "easiest", "beginner", "novice", "gentle", "simple", "weak"], "easy"),
    **dict.fromkeys(["normal", "medium", "standard", "regular", "ordinary", "default", "usual"], "normal"),
    **dict.fromkeys(["hard", "harder", "hardest", "difficult", "expert", "strong", "tough", "advanced"], "hard"),
}
_BOT = r"(?:bot|computer|ai)(?: player| opponent)?"
_LEVEL = r"(?:(?:very|really|super)[ -])?(?P<level>[a-z]+)(?:[ -](?:level|mode|difficulty))?"
_ARTICLE = r"(?P<article>an? |the |one |1 |another )?"
_PLAIN = re.compile(r"(?:an? |the |one |1 |another )?(?:bot|computer)(?: player| opponent)?|(?:an|the) ai", re.I)
_LEVELLED = (
    re.compile(rf"{_ARTICLE}{_LEVEL}(?P<gap>[ _-]?){_BOT}", re.I),
    re.compile(rf"{_ARTICLE}{_BOT}(?P<gap>[ :=(_-]+)(?:(?:on|at|set to) )?(?:the )?(?:level:? )?{_LEVEL}\)?", re.I),
)


def is_plain_bot(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text))


def level_word(text: str) -> str | None:
    """The word that stands for a level, if the text asks for a bot with one. "Ada Bot" and "Talbot" are names."""
    text = " ".join(text.replace('"', "").split()).rstrip(".!")
    for found in filter(None, (pattern.fullmatch(text) for pattern in _LEVELLED) if len(text) < 80 else ()):
        word = found["level"].lower()
        is_meant = found["gap"] and (found["article"] or get_close_matches(word, LEVEL_WORDS, 1, 0.75))
        if word in LEVEL_WORDS or is_meant:
            return word
    return None


def level_named(word: str) -> Level | None:
    return LEVEL_WORDS.get(word.lower())


def a_bot(level: Level | None) -> str:
    return {"easy": "an easy bot", "hard": "a hard bot"}.get(level or "", "a bot")
