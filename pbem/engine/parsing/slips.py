"""Mend a slip of the finger or an abbreviation, if just one word in scope is near it and it is no English word."""

from collections.abc import Mapping, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.engine.parsing.scope import Sense

# Rarer words than this, in the dictionary's count, are more often slips than meant.
_COMMON = 60
_MENDED, _GUESSED = 1.0, 3.0


@cache
def _english() -> frozenset[str]:
    # It takes a moment to load, and most mails have no slip.
    from spellchecker import SpellChecker

    return frozenset(word for word, count in SpellChecker().word_frequency.items() if count >= _COMMON)


def is_english(word: str) -> bool:
    return word in _english()


def mended(word: str, names: Mapping[str, Sequence[Sense]], verbs: Mapping[str, str]) -> list[Sense]:
    """`verbs` gives the plain form of each word of the game's forms. Senses that are in doubt are `guessed`."""
    reach = 1 if len(word) < 7 else 2
    stem = word.removesuffix("s") if len(word) > 3 else word
    distances = {
        key: distance
        for table in (names, verbs)
        for key, distance, _ in process.extract(word, table.keys(), scorer=OSA.distance, score_cutoff=reach, limit=8)
        if len(key) > 3 or sorted(key) == sorted(word)
    }
    distances |= {key: 1 for key in names if key.startswith(stem) and key not in distances}
    if not distances:
        return []
    least = min(distances.values())
    nearest = [key for key, distance in distances.items() if distance == least]
    # A name that is nearly as near makes a doubt, but of verbs there are too many for that.
    rivals = [key for key in distances if key in nearest or key in names]
    meanings = {str(names[key][0].value).casefold() if key in names else verbs[key] for key in rivals}
    is_sure = len(meanings) == 1 and not is_english(word)
    senses = [sense for key in nearest for sense in names.get(key, ())]
    senses += [Sense("word", key) for key in nearest if key in verbs]
    cost = _MENDED if is_sure else _GUESSED
    return [
        sense._replace(cost=sense.cost + cost, guessed=not is_sure, plural=word.endswith("s"))
        for sense in dict.fromkeys(senses)
    ]
