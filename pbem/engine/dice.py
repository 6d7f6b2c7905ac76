"""Dice that can be checked afterwards without the rules. docs/players/history.md gives the recipe."""

import hashlib
import hmac
import re
from collections.abc import Iterable, Sequence
from random import Random
from typing import Annotated, NamedTuple, Protocol, TypeAlias

from msgspec import Meta

from pbem.engine.records import Count, Record, Seat, seat_letter


class Throw(Record, frozen=True):
    """Dice of one size, thrown together."""

    sides: Count
    faces: tuple[Count, ...]
    seat: Seat | None = None


class Shuffle(Record, frozen=True):
    """A random order: place `i` receives the item that was at `order[i]`."""

    order: tuple[Count, ...]


Roll: TypeAlias = Throw | Shuffle
# One text, such as "a:d6=3,4 d36=12 shuffle=2,0,1", because a great battle has tens of thousands.
PackedRolls: TypeAlias = Annotated[str, Meta(pattern="^[a-z0-9:=, ]*$")]
_PACKED = re.compile(r"(?:(?:([a-z]):)?d([1-9][0-9]{0,14})|shuffle)=([0-9,]*)")


def packed(rolls: Iterable[Roll]) -> str:
    return " ".join(map(_packed, rolls))


def _packed(roll: Roll) -> str:
    if isinstance(roll, Shuffle):
        return f"shuffle={','.join(map(str, roll.order))}"
    thrower = "" if roll.seat is None else f"{seat_letter(roll.seat)}:"
    return f"{thrower}d{roll.sides}={','.join(map(str, roll.faces))}"


def unpacked(text: str) -> list[Roll]:
    """Raises ValueError at the first word that is no roll."""
    rolls: list[Roll] = []
    for word in text.split():
        if not (found := _PACKED.fullmatch(word)):
            raise ValueError(f'"{word[:40]}" is not a roll')
        numbers = tuple(map(int, found[3].split(","))) if found[3] else ()
        seat = ord(found[1]) - ord("a") if found[1] else None
        rolls.append(Throw(int(found[2]), numbers, seat) if found[2] else Shuffle(numbers))
    return rolls


class Dice(Protocol):
    def throw(self, sides: int) -> int:
        """One face, from 1 to `sides`."""

    def shuffle(self, size: int) -> Sequence[int]:
        """The numbers below `size`, in a new order."""


class Uncertain(Exception):
    """An imagined game has come to chance or to something hidden, and cannot go on."""


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


class Stream:
    """The dice of one move: number `count` among the moves that rolled."""

    def __init__(self, seed: bytes, entropy: Iterable[str], count: int) -> None:
        self._key = hashlib.sha256(seed + b"".join(bytes.fromhex(part) for part in entropy)).digest()
        self._count = count
        self._drawn = 0

    @property
    def touched(self) -> bool:
        return self._drawn > 0

    def throw(self, sides: int) -> int:
        # Numbers in the last, incomplete cycle would favour low faces.
        limit = 2**64 - 2**64 % sides
        while True:
            digest = hmac.digest(self._key, f"{self._count}:{self._drawn}".encode(), "sha256")
            self._drawn += 1
            if (number := int.from_bytes(digest[:8], "big")) < limit:
                return number % sides + 1

    def shuffle(self, size: int) -> list[int]:
        order = list(range(size))
        for last in range(size - 1, 0, -1):
            other = self.throw(last + 1) - 1
            order[last], order[other] = order[other], order[last]
        return order


class Explanation(NamedTuple):
    """The rules' words on some rolls or, with none, on what changed the result of one."""

    rolls: Sequence[Roll]
    words: str = ""


class RecordedDice(Stream):
    """A move's dice as they once fell, for running it again to hear what each was for. It needs no seed."""

    def __init__(self, rolls: Iterable[Roll]) -> None:
        self._drawn = self._explained = 0
        self._rolls = [roll for roll in rolls if isinstance(roll, Shuffle) or roll.faces]
        self._results = iter(
            (number, result)
            for number, roll in enumerate(self._rolls, 1)
            for result in (roll.faces if isinstance(roll, Throw) else [0])
        )
        self._explanations: list[Explanation] = []

    def throw(self, sides: int) -> int:
        self._drawn, face = next(self._results)
        return face

    def shuffle(self, size: int) -> list[int]:
        self._drawn, _ = next(self._results)
        roll = self._rolls[self._drawn - 1]
        return list(roll.order if isinstance(roll, Shuffle) else ())

    def explain(self, count: int, words: str) -> None:
        """`words` are about the last `count` rolls."""
        self._explanations += self._unexplained(self._drawn - count)
        self._explanations.append(Explanation(self._rolls[self._drawn - count : self._drawn], words))
        self._explained = self._drawn

    def explanations(self) -> list[Explanation]:
        """They hold every roll once, in order."""
        return [*self._explanations, *self._unexplained(len(self._rolls))]

    def _unexplained(self, until: int) -> list[Explanation]:
        return [Explanation([roll]) for roll in self._rolls[self._explained : until]]


def seeded_dice(seed: int, stream: int = 0) -> Dice:
    """The same dice for the same numbers, in every release: for content that is generated from a seed, such as maps."""
    return Stream(str(seed).encode(), [], stream)


class QuickDice:
    """For games that are only tried out, whose dice nobody will check."""

    def __init__(self, random: Random) -> None:
        self._random = random

    def throw(self, sides: int) -> int:
        return int(self._random.random() * sides) + 1

    def shuffle(self, size: int) -> list[int]:
        return self._random.sample(range(size), size)


class NoDice:
    """For checking orders, which stops at the first roll."""

    def throw(self, sides: int) -> int:
        raise Uncertain

    def shuffle(self, size: int) -> Sequence[int]:
        raise Uncertain


class MiddlingDice:
    """For planning: every die shows its middle face. They run out, or a rule that rolls again would never stop."""

    def __init__(self) -> None:
        self._left = 200

    def throw(self, sides: int) -> int:
        self._left -= 1
        if self._left < 0:
            raise Uncertain
        return (sides + 1) // 2

    def shuffle(self, size: int) -> Sequence[int]:
        return range(size)


class LowestDice(MiddlingDice):
    """For a preview, which counts on no luck: every die shows 1."""

    def __init__(self) -> None:
        super().__init__()
        self.touched = False

    def throw(self, sides: int) -> int:
        self.touched = True
        return super().throw(1)

    def shuffle(self, size: int) -> Sequence[int]:
        raise Uncertain
