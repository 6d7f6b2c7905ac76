"""How the conformance suite fails."""

from pbem.engine.records import Seat


class Nonconformity(AssertionError):
    pass


def require(promise: bool, words: str) -> None:
    if not promise:
        raise Nonconformity(words)


def reader_name(reader: Seat | None) -> str:
    return "the public" if reader is None else f"seat {reader}"


def shortened(value: object, most: int = 300) -> str:
    text = repr(value)
    return text if len(text) <= most else f"{text[:most]}..."
