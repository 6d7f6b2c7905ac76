"""The words after each verb. Here are the verbs that can mean orders of different kinds."""

import re
from typing import Any

from pbem.engine import Order, UnreadableOrder
from pbem.games.lshtg import orders
from pbem.games.lshtg.reading import faults
from pbem.games.lshtg.reading.cities import NEW_CITY, CityReader
from pbem.games.lshtg.reading.policies import PolicyReader
from pbem.games.lshtg.reading.units import UnitReader
from pbem.games.lshtg.words import SQUARE, all_of, items, match


class Reader(UnitReader, CityReader, PolicyReader):
    def choose(self, text: str) -> Order | None:
        """A hero, or an ability at a new level."""
        if errand := match("up (the item .+) with (.+)", text):
            return self.move(f"{errand[2]} to {errand[1]}")
        return self.learning(text) or self.hero(re.sub("(?i) as (?:my )?hero$", "", text))

    def move(self, text: str, manner: Any = "") -> Order | None:
        if match("(?:all )?(?:the )?(?:new units|recruits) .+|(?:all )?(?:the )?new .+ from .+ to .+", text):
            return self.rally(re.sub("(?i)^(?:all )?the ", "", text))
        return super().move(text, manner)

    def halt(self, text: str) -> Order | None:
        if found := match("(?:the |all )?rally(?:ing)?(?: points?)?(?: (?:in|at|of|from) (.+))?", text):
            return self.rally(f"{found[1] or 'all'} off")
        if found := match(f"(?:(.+) )?(?:mining|farming|digging|working)(?: (?:at |on |in )?({SQUARE}))?", text):
            crew = self.simple(orders.Halt, f"{found[1] or 'Citizen'} at {found[2]}") if found[2] else None
            faults.refuse('Say who stops by their type and square, as in "halt Citizen at 5,3".', crew)
        making = "(?:production|producing|building|making|training|queue)"
        if (found := match(f"{making} (.+?)(?: (?:in|at) (.+))?", text)) and self.kinds.get(found[1]):
            reason = 'A queue is stopped as a whole, or replaced, as in "queue Home 5 Scout".'
            raise UnreadableOrder("stop_type", reason, orders.Queue(found[2] and self.producer(found[2])))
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
        if site := match(f"an? (?:new )?(mine|farm)(?: (?:at|on|in) {SQUARE})?", text):
            how = 'A mine is dug in a mountain, with "work X,Y with WHO".'
            raise UnreadableOrder("site", how if site[1].lower() == "mine" else "Farms cannot be built, only worked.")
        return self.found(text) if match(f"{NEW_CITY}(?:,? .+)?", text) else self.queue(text, adds=True)
