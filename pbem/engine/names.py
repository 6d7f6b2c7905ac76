"""Find the card, unit or other thing that a player meant by a name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pbem.engine.orders import UnknownName


def squashed(name: str) -> str:
    """Without the case, accents, spaces, punctuation and article that people vary."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.sub(r"[\W_]", "", re.sub(r"^(?:the|an?) ", "", letters))


def _singular(key: str) -> str:
    return f"{key[:-3]}y" if key.endswith("ies") else f"{key[:-3]}man" if key.endswith("men") else key


class Names:
    def __init__(self, what: str, aliases: Mapping[str, Iterable[str]]) -> None:
        self._what = what
        self._names = {squashed(alias): name for name, others in aliases.items() for alias in (name, *others)}
        self._words = {word.lower() for name in aliases for word in re.findall(r"[A-Za-z]{3,}", name)} - {"the", "from"}

    def get(self, typed: str) -> str | None:
        key = squashed(typed)
        return self._names.get(key) or self._names.get(key.removesuffix("s")) or self._names.get(_singular(key))

    def fragment(self, typed: str) -> str | None:
        """A word of a longer name, such as "knight", for the rules to match against what is at hand."""
        return typed.title() if typed.lower() in self._words else None

    def find(self, typed: str) -> str:
        if name := self.get(typed):
            return name
        key = squashed(typed)
        within = [name for name in self._names if len(key) > 3 and key in name]
        near = (
            [name for name in within if name.startswith(key)] or get_close_matches(key, self._names, 1, 0.72) or within
        )
        raise UnknownName(self._what, typed, self._names[near[0]] if near else None)

    def mentioned_in(self, text: str) -> bool:
        words = text.split()
        return any(self.get(" ".join(words[i : i + size])) for i in range(len(words)) for size in (1, 2, 3, 4))
