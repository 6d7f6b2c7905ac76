"""The names that a seat can use, each with a kind and a side. A game gives them as a subclass of Scope."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from pbem.engine.parsing.english import NUMBERS
from pbem.engine.parsing.tokens import Token, keys_of
from pbem.engine.records import Order

Side: TypeAlias = Literal["own", "enemy"]
# What a noun may have round it: "3 Scouts", "all Scouts", "my Scout", "Scout 2", "Scout at f7", "the wounded Scout".
Modifier: TypeAlias = Literal["count", "every", "owner", "number", "place", "description"]

# The kinds of noun that English has in every game. A heading is a direction and a number of steps, or None.
NUMBER, HEADING, SIGN, PRONOUN = "number", "heading", "sign", "pronoun"
# A word that the player makes up, and a noun that is left to be understood, as in "and 2 to the farm".
NEW_NAME, UNNAMED = "new name", "unnamed"
# Kinds that a game gives to words round a noun: whoever may own things, and words such as "idle".
PLAYER, ADJECTIVE = "player", "adjective"
# The mark of a guess that is sure enough in a clause that has its verb.
LIKELY = "likely"
# And of one that is a letter or two away from just one name.
NEAR = "near"
# The cost of a name that the game knows but the position lacks. In chat it is an ordinary word.
ABSENT = 2.0


class Sense(NamedTuple):
    """One thing that a word may mean. The reading with the least cost in all is the likeliest."""

    kind: str
    value: Any = None
    side: Side | None = None
    cost: float = 0
    plural: bool = False
    owner: Any = None
    # It is only what the word most resembles.
    guessed: bool = False
    # A mark for its noun.
    mark: str = ""


class Noun(Struct, frozen=True):
    """A name with the words round it. `owner` is "my", "enemy" or a player's value, as typed; `side` is the truth."""

    kind: str
    value: Any = None
    side: Side | None = None
    cost: float = 0
    plural: bool = False
    owner: Any = None
    guessed: bool = False
    count: int | None = None
    every: Literal["", "all", "both"] = ""
    number: int | None = None
    at: "Noun | None" = None
    # "the", "a", "other", "more", "new", "described", "inherited" and the values of the game's adjectives.
    marks: frozenset[str] = frozenset()


Pattern: TypeAlias = tuple[re.Pattern[str], Callable[[re.Match[str]], Sense | None]]


class Lexicon:
    """Phrases and their senses. A name is found however it is spaced or hyphenated; other phrases only as given."""

    def __init__(self) -> None:
        self.phrases: dict[str, list[Sense]] = {}
        self.names: dict[str, list[Sense]] = {}
        self._openings: set[str] = set()

    def add(self, phrases: Iterable[str], sense: Sense) -> None:
        for keys in map(keys_of, phrases):
            _enter(self.phrases, " ".join(keys), sense)
            self._openings.update(" ".join(keys[:size]) for size in range(1, len(keys)))

    def name(self, spellings: Iterable[str], sense: Sense, *, plurals: bool = True) -> None:
        for spelling in spellings:
            key, others, openings = _spelt(spelling, plurals)
            if key:
                _enter(self.names, key, sense)
                self._openings.update(openings)
            for other, is_plural in others:
                _enter(self.names, other, sense._replace(plural=is_plural, cost=sense.cost + 0.1))

    def find(self, tokens: Sequence[Token], start: int, stop: int) -> Iterator[tuple[int, Sense]]:
        """Each phrase and name that begins at `start`, with where it ends."""
        for end, phrase in phrases_at(tokens, start, stop, self._openings) if self.phrases else ():
            yield from ((end, sense) for sense in self.phrases.get(phrase, ()))
        name = ""
        for end in range(start, stop) if self.names else ():
            key = tokens[end].key
            if not (part := _squashed([key])):
                if name and tokens[end].glued:
                    continue
                break
            # "Reeve S" is not the plural of Reeve.
            if name and key in ("s", "'s") and name in self.names and end + 1 == stop:
                break
            name += str(NUMBERS.get(part, part)) if name else part
            if key not in ("s", "'s") or name[:-1] not in self.names:
                yield from ((end + 1, sense) for sense in self.names.get(name, ()))
            if name not in self._openings:
                break


def phrases_at(tokens: Sequence[Token], start: int, stop: int, openings: Container[str]) -> Iterator[tuple[int, str]]:
    """The words from `start` to each end in turn, for as long as a longer phrase opens with them."""
    phrase = ""
    for end in range(start, stop):
        phrase = f"{phrase} {tokens[end].key}" if phrase else tokens[end].key
        yield end + 1, phrase
        if phrase not in openings:
            break


def _enter(table: dict[str, list[Sense]], key: str, sense: Sense) -> None:
    if sense not in (senses := table.setdefault(key, [])):
        senses.append(sense)


def _squashed(keys: Iterable[str]) -> str:
    return "".join(key.replace("'", "") for key in keys if key not in ("-", ",", "!", "."))


@lru_cache(maxsize=1024)
def _spelt(spelling: str, plurals: bool) -> tuple[str, tuple[tuple[str, bool], ...], tuple[str, ...]]:
    """A name's key, those of its other numbers, and all that they open with. Each move's scope asks for them again."""
    key = _squashed(keys_of(spelling.removeprefix("The ")))
    others = tuple(_other_numbers(key)) if plurals and key[-1:].isalpha() else ()
    keys = key, *(other for other, _ in others)
    return key, others, tuple({intern(each[:size]) for each in keys for size in range(1, len(each))})


def _other_numbers(key: str) -> Iterator[tuple[str, bool]]:
    for one, many in (("man", "men"), ("y", "ies"), ("f", "ves"), ("x", "xes"), ("h", "hes"), ("", "s")):
        if key.endswith(many) and len(key) > 4:
            yield key.removesuffix(many) + one, False
        elif key.endswith(one):
            yield key.removesuffix(one) + many, True


class Scope:
    """It is made from one seat's desk, or from none, and so can tell nothing that the seat may not know."""

    # Each kind of noun, and what may stand round it.
    kinds: Mapping[str, tuple[Modifier, ...]] = {}
    # The kinds that "it" and "there" can stand for.
    pieces: Collection[str] = ()
    places: Collection[str] = ()
    # Other kinds that "it" can stand for, once they have been talked of.
    things: Collection[str] = ()
    # Kinds that take nothing round them, and are such common words that they mean nothing by themselves.
    options: Collection[str] = ()

    def __init__(self) -> None:
        # The names in the position, which slips are mended to, and the rest of those in the game.
        self.present, self.catalog = Lexicon(), Lexicon()
        # The syntax of a square, and of anything else that is too numerous to list.
        self.patterns: Sequence[Pattern] = ()
        # Whether a pasted list may be an order just now.
        self.takes_lists = True
        # Whether an order so far could take a number and has none, so that any in the talk may be meant for it.
        self.awaits_number = False
        # Forms that hold only for the question now asked.
        self.forms: Sequence[Any] = ()

    def refine(self, noun: Noun) -> Noun | None:
        """The noun with the side and the cost that the position gives it, or None if it can mean nothing."""
        return noun

    def check(self, noun: Noun) -> None:
        """Raise UnreadableOrder for what has the shape of a name and is none, such as a square off the board."""

    def join(self, first: Noun, second: Noun) -> Noun | None:
        """One thing named twice over, as in "Scout U23"."""
        return None

    def bearing(self, noun: Noun, thing: Any) -> Noun | None:
        """The one piece of that name that carries this thing, as in "the Claw with the Sword"."""
        return None

    def unknown(self, word: str, has_senses: bool) -> Sequence[Sense]:
        """What a word that is no name in the position may yet be."""
        return ()

    def pronoun(self, noun: Noun, side: Side | None) -> Noun | None:
        """What "it" means where the text has not said."""
        return None

    def namesakes(self, noun: Noun) -> list[Noun]:
        """The things of other kinds that go by its name."""
        senses = self.present.names.get(_squashed(keys_of(noun.value)), ()) if isinstance(noun.value, str) else ()
        return [Noun(sense.kind, sense.value, sense.side) for sense in senses if sense.kind != noun.kind]

    def unnamed(self, noun: Noun) -> Noun | None:
        """What "9 idle" means, if the position alone shows that."""
        return None

    def sequence(self, given: Sequence[Order]) -> Sequence[int]:
        """The places of some orders in the sequence to play them in, where that changes nothing that was meant."""
        return range(len(given))

    def note(self, order: Order) -> bool:
        """Take in what an order may bring, for those below it. Say whether there are new names."""
        return False
