"""Dice that can be checked afterwards without the rules. docs/history.md gives the recipe."""

import hashlib
import hmac
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeAlias

from pbem.engine.records import Count, Record, Seat


class Throw(Record, frozen=True):
    """Dice of one size, thrown together."""

    sides: Count
    faces: tuple[Count, ...]
    seat: Seat | None = None


class Shuffle(Record, frozen=True):
    """A random order: place `i` receives the item that was at `order[i]`."""

    order: tuple[Count, ...]


Roll: TypeAlias = Throw | Shuffle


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
