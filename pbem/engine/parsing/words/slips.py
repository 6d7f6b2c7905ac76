"""Mend a slip of the finger or an abbreviation, if just one word in scope is near it and it is no English word."""

import gzip
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from pbem.engine.parsing.scope import LIKELY, NEAR, Sense

# Rarer words than this, in the dictionary's count, are more often slips than meant.
_COMMON = 60
_MOST_MEANT = 6
_MENDED, _LIKELY, _GUESSED = 1.0, 1.9, 3.0


@cache
def _english() -> dict[str, str]:
    """The words with each opening, in one string, which takes a tenth of the memory that a set of them would."""
    # It takes a moment to load, and most mails have no slip. pyspellchecker's own loader takes three times as long.
    listed = gzip.decompress(files("spellchecker").joinpath("resources", "en.json.gz").read_bytes())
    words = sorted(word for word, count in msgspec.json.decode(listed).items() if count >= _COMMON)
    return {opening: "\n".join(["", *some, ""]) for opening, some in groupby(words, lambda word: word[:2])}


def is_english(word: str) -> bool:
    return f"\n{word}\n" in _english().get(word[:2], "")


def mended(
    word: str, names: Mapping[str, Sequence[Sense]], verbs: Mapping[str, str], *, is_capital: bool = False
) -> list[Sense]:
    """`verbs` gives the plain form of each word of the game's forms. Senses that are in doubt are `guessed`."""
    reach = 1 if len(word) < 7 - is_capital else 2
    stem = word.removesuffix("s") if len(word) > 3 else word
    distances = {
        key: distance
        for table in (names, verbs)
        for key, distance, _ in process.extract(word, table.keys(), scorer=OSA.distance, score_cutoff=reach, limit=8)
        if len(key) > 3 - (is_capital and key in names)
        or sorted(key) == sorted(word)
        or (key in verbs and len(word) == len(key) and not (names and is_english(word)))
    }
    distances |= {key: 1 for key in names if key.startswith(stem) and key not in distances}
    # "Crawler" is how Nightcrawler ends.
    distances |= {key: 1 for key in names if len(word) > 5 and key.endswith(word) and key not in distances}
    if not distances:
        return abbreviated(word, names) if is_capital or not is_english(word) else []
    least = min(distances.values())
    nearest = [key for key, distance in distances.items() if distance == least]
    # A name that is nearly as near makes a doubt, but of verbs there are too many for that.
    rivals = [key for key in distances if key in nearest or key in names]
    meanings = {str(names[key][0].value).casefold() if key in names else verbs[key] for key in rivals}
    # An English word is still a name if a keyboard has left its capital on it, or if it is how the name begins.
    is_name = all(key in names and (is_capital or (len(key) > len(word) + 1 and _is_end(word, key))) for key in nearest)
    # Of several verbs, the rest of the clause shows which is meant.
    is_one = len(meanings) == 1 or (
        len(word) > 3 and not any(key in names for key in rivals if distances[key] == least)
    )
    is_sure = is_one and not is_english(word) and all(len(key) > 3 or sorted(key) == sorted(word) for key in nearest)
    mark = LIKELY if len(meanings) == 1 and is_name and least == 1 and not is_sure else ""
    senses = [sense for key in nearest for sense in names.get(key, ())]
    is_near = len({str(sense.value).casefold() for sense in senses}) == 1 and not is_sure
    senses += [Sense("word", key) for key in nearest if key in verbs]
    cost = _MENDED if is_sure else _LIKELY if mark else _GUESSED
    mark = mark or NEAR * is_near
    return [
        sense._replace(cost=sense.cost + cost, guessed=not is_sure, plural=word.endswith("s"), mark=mark or sense.mark)
        for sense in dict.fromkeys(senses)
    ]


def abbreviated(word: str, names: Mapping[str, Sequence[Sense]]) -> list[Sense]:
    """Guesses: the names that begin with its first letter and have the rest in order, as with "mm" for Mastermind."""
    keys = [key for key in names if key[0] == word[0] and LCSseq.similarity(word, key) == len(word) < len(key)]
    # A keyboard makes "Springfield" of "Springald".
    keys += [key for key in names if len(word) > 6 and key[:6] == word[:6]]
    senses = dict.fromkeys(sense for key in keys[:_MOST_MEANT] for sense in names[key] if not sense.plural)
    return [sense._replace(cost=sense.cost + _GUESSED, guessed=True) for sense in senses]


def next_to(word: str, words: Collection[str]) -> list[str]:
    return [key for key, _, _ in process.extract(word, words, scorer=OSA.distance, score_cutoff=1) if len(key) > 3]


def _is_end(word: str, name: str) -> bool:
    return name.startswith(word) or name.endswith(word)


def mended_pair(first: str, second: str, names: Mapping[str, Sequence[Sense]]) -> list[Sense]:
    """A name of two words with one of them right, as in "Zombie Night"."""
    if min(len(first), len(second)) < 3 or first + second in names:
        return []
    near = process.extract(first + second, names.keys(), scorer=OSA.distance, score_cutoff=2, limit=4)
    keys = [
        key
        for key, distance, _ in near
        for right, wrong in ((first, second), (second, first))
        if (key.startswith(first) if right is first else key.endswith(second))
        and len(key) > len(right) + 2
        and distance <= 1 + (len(wrong) > 5)
    ]
    senses = [sense for key in keys for sense in names[key]]
    is_one = len({sense.value for sense in senses}) == 1
    return [sense._replace(cost=sense.cost + 0.3) for sense in senses] if is_one else []
