"""A request that arrives twice takes effect once."""

import hashlib
from dataclasses import dataclass

from pbem.storage import Store
from pbem.storage.rows import Handled


class KeyReused(Exception):
    def __init__(self) -> None:
        super().__init__("This Idempotency-Key was already used for a different request.")


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Idempotency:
    """`key` names the request; `fingerprint` sums up what it asked for."""

    key: str
    fingerprint: str = ""

    def earlier_answer(self, store: Store) -> bytes | None:
        handled = store.handled(self.key)
        if handled and handled.fingerprint != self.fingerprint:
            raise KeyReused
        return handled.answer if handled else None

    def answered(self, answer: bytes) -> Handled:
        return Handled(self.key, self.fingerprint, answer)
