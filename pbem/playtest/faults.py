"""How the conformance suite fails."""

from collections.abc import Sequence
from typing import Any

from pbem.engine.desk import Desk
from pbem.engine.orders import Line, Problem, Refused
from pbem.engine.records import Seat


class Nonconformity(AssertionError):
    pass


def require(promise: bool, words: str) -> None:
    if not promise:
        raise Nonconformity(words)


def refusal(desk: Desk[Any], lines: Sequence[Line], unread: Sequence[Problem] = ()) -> str:
    """Why a check refuses these lines, or "" if it does not. `unread` is what the reader made of their text."""
    if unread:
        return unread[0].reason
    try:
        desk.check(lines)
    except Refused as refused:
        return refused.problems[0].reason
    return ""


def reader_name(reader: Seat | None) -> str:
    return "the public" if reader is None else f"seat {reader}"


def shortened(value: object, most: int = 300) -> str:
    text = repr(value)
    return text if len(text) <= most else f"{text[:most]}..."
