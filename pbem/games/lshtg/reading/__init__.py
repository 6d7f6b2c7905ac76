"""The words after each verb. Here are the verbs that can mean orders of different kinds."""

import re

from pbem.engine import Order
from pbem.games.lshtg import orders
from pbem.games.lshtg.reading.cities import CityReader
from pbem.games.lshtg.reading.policies import PolicyReader
from pbem.games.lshtg.reading.units import UnitReader
from pbem.games.lshtg.words import all_of, items, match


class Reader(UnitReader, CityReader, PolicyReader):
    def choose(self, text: str) -> Order | None:
        """A hero, or an ability at a new level."""
        return self.learning(text) or self.hero(re.sub("(?i) as (?:my )?hero$", "", text))

    def halt(self, text: str) -> Order | None:
        making = "(?:production|producing|building|queue)"
        if found := match(f"(?:the |all )?{making}(?: (?:in|at|of) (.+))?", text) or match(
            f"(.+?)(?:'s)? {making}", text
        ):
            city = found[1] and self.producer(found[1])
            return orders.Queue(city) if city or not found[1] else None
        return self.simple(orders.Halt, text)

    def build(self, text: str) -> Order | None:
        found = self._for_city(text)
        if all_of([self.purchases.get(part) for part in items(found[1] if found else text)]):
            return self.buy(text)
        if self.spells.get(text) and (kind := self.kinds.get(text)) and self.data.unit[kind].cost is None:
            return self.cast(text)
        return self.found(text) if match("(?:an? )?(?:new )?(?:city|town) .+", text) else self.queue(text, adds=True)
