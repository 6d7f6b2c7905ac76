"""A game's orders, and the reading of one without a position."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from pbem.engine.orders import UnreadableOrder
from pbem.engine.parsing import reader
from pbem.engine.parsing.declarations import Declarations
from pbem.engine.parsing.doubts.relevance import REASONS
from pbem.engine.parsing.tokens import keys_of
from pbem.engine.records import Correction, Order
from pbem.engine.rules import NO_CORRECTIONS


@dataclass(frozen=True)
class Grammar(Declarations):
    """Its fields are those of Declarations."""

    def parse(self, text: str) -> Order:
        """Read one order without the position, or raise UnreadableOrder."""
        order: Order = self._exactly(text)
        return order

    def correction(self, text: str) -> Correction:
        """Read what follows the word "ruling", or raise UnreadableOrder."""
        if not self.corrections:
            raise UnreadableOrder("no_corrections", NO_CORRECTIONS)
        try:
            correction = self._rulings._exactly(text)
        except UnreadableOrder as error:
            if error.is_understood and error.code not in REASONS:
                raise
            correction = None
        if isinstance(correction, Correction):
            return correction
        word = next(iter(keys_of(text[:100])), "")
        verbs = [verb for verb in self.corrections if word in verb.words] or self.corrections
        forms = "; ".join(f'"{verb.usage}"' for verb in verbs)
        raise UnreadableOrder("usage", f"A correction takes one of these forms: {forms}.")

    @cached_property
    def _rulings(self) -> "Grammar":
        corrections: Any = self.corrections
        return Grammar(corrections, scope=self.scope)

    @cached_property
    def _exactly(self) -> Callable[[str], Any]:
        # Defaults and programs' orders come again and again.
        return lru_cache(maxsize=64)(lambda text: reader.read_one(self, text))
