"""Orders about cities: founding, buying and producing."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pbem.engine import Order, UnreadableOrder
from pbem.games.lshtg import orders
from pbem.games.lshtg.reading import faults
from pbem.games.lshtg.words import NOTHING, PLACE, SQUARE, Words, all_of, cut, items, match, plain

NEW_CITY = "(?:an? |the |another |my )?(?:new |second |third )?(?:city|town)"


class CityReader(Words):
    def unlock(self, text: str) -> Order | None:
        kinds = tuple(map(self.kinds.find, items(text)))
        return orders.Unlock(kinds) if kinds else None

    def found(self, text: str) -> Order | None:
        text, open_city = cut("(?:with )?no ?walls?|without walls|unwalled", plain(text))
        text, _ = (text, None) if open_city else cut("(?:with|and) walls|walled", text)
        text, level = cut("(?:at )?level ([0-9]+)", text)
        text, square = cut(f"(?:at |on |in )?({SQUARE})", text)
        text = re.sub(f"(?i)^{NEW_CITY}(?: of)?(?:,? |$)", "", text)
        name = re.sub("(?i)^(?:called|named|as|(?:and )?(?:call|name) it) ", "", text)
        # Any unit in the square will do, so who is named as founder changes nothing.
        if (founder := match("(?:(.+?) )?with (.+)", name)) and self.maybe_who(founder[2]):
            name = founder[1] or ""
        if square and not name:
            raise UnreadableOrder(
                "name", "A city needs a name.", orders.Found("Newtown", square[1], walls=not open_city)
            )
        if not square:
            faults.refuse(f'Give the square, where one of your units must stand. The form is "{faults.FOUNDING}".')
        if name.casefold() in self.players:
            raise UnreadableOrder("name", f"{name} is a player. A city needs a name of its own.")
        if level and level[1] not in list("12345"):
            raise UnreadableOrder("level", "A city's level is from 1 to 5.")
        return orders.Found(self.new_name(name), square[1], int(level[1]) if level else 1, not open_city)

    def city(self, kind: Callable[[str], Order], text: str) -> Order | None:
        place = self.producer(re.sub("(?i)^(?:the )?walls (?:of|at|in) ", "", text))
        return kind(place) if place else None

    def upgrade(self, text: str) -> Order | None:
        text, level = cut("to (?:level|lvl) ?([1-9])", plain(text))
        return self.city(partial(orders.Upgrade, level=int(level[1]) if level else None), text)

    def _for_city(self, text: str) -> tuple[str, str] | None:
        """ "CITY THINGS" or "THINGS in CITY"."""
        if (found := match("(.+) (?:in|at|for|a?round) (.+)", text)) and (city := self.producer(found[2])):
            return city, found[1]
        found = match(rf"(?:in |at |for )?(all cities|flying city|{PLACE}|#[0-9]+):? (.+)", text)
        city = found and self.producer(found[1])
        return (city, found[2]) if found and city else None

    def _are_types(self, text: str) -> bool:
        with suppress(UnreadableOrder):
            return bool(all_of([self.batch(part) for part in items(text)]))
        return False

    def buy(self, text: str) -> Order | None:
        if what := all_of([self.purchases.get(part) for part in items(text)]):
            return orders.Buy(None, what)
        found = self._for_city(text)
        if self._are_types(text) or (found and self._are_types(found[1])):
            return self.queue(text, adds=True)
        return orders.Buy(found[0], tuple(map(self.purchases.find, items(found[1])))) if found else None

    def queue(self, text: str, adds: bool = False) -> Order | None:
        text, repeat = cut(
            "(?:and |on |then )?(?:repeat|repeating|repeatedly|forever|every turn|from now on)", plain(text)
        )
        text, instead = cut("instead", text)
        text = re.sub("(?i)^(?:some|lots of) |^as many (.+) as (?:possible|I can)| next$", r"\1", text)
        text = re.sub(r"(?i)\banother ([0-9]+)", r"\1 more", re.sub("(?i)^up ", "", text))
        no_city = self._are_types(text) or match(f"{NOTHING}|[0-9]+ (?!.* (?:in|at|for) ).+", text)
        if not (found := (None, text) if no_city else self._for_city(text)):
            return None
        if match(NOTHING, found[1]):
            return orders.Queue(found[0])
        if not (batches := all_of([self.batch(part) for part in items(found[1])])):
            return None
        if not repeat and any(map(self.is_uncounted, items(found[1]))):
            endless = orders.Queue(found[0], batches, repeat=True)
            raise UnreadableOrder("how_many", 'Say how many, or "repeat" to go on making them.', endless)
        if repeat and " then " in found[1].lower():
            first = orders.Queue(found[0], batches[:-1])
            raise UnreadableOrder("repeat", "A queue repeats as a whole. Order the rest when these are made.", first)
        adds = (adds or "more" in found[1].lower().split()) and not (repeat or instead)
        return orders.Queue(found[0], batches, bool(repeat), adds)

    def rally(self, text: str) -> Order | None:
        if (few := match("(?:the |all )?new (.+?)(?: (?:from|of|in|at) (.+?))? to (.+)", text)) and self.kinds.get(
            few[1]
        ):
            whole = self.rally(f"{few[2] or 'all'} to {few[3]}")
            raise UnreadableOrder("rally_type", "A rally point is for every type that a city makes.", whole)
        text = re.sub("(?i)^(?:(?:all )?(?:new units|recruits) )?to ", "all to ", text)
        text = re.sub("(?i)^(?:(?:all )?(?:new units|recruits)|point) (?:from|of|at|in|for) ", "", text)
        found = match("(.+?) (?:to|at|on) (.+)", text) or match(r"(.+) (\S+)", text)
        if not found or not (city := self.producer(found[1])):
            return None
        if match(NOTHING, found[2]):
            return orders.Rally(city)
        to = re.sub("(?i)^(?:the )?(?:army |(?:mine|farm) at )|^the ", "", found[2])
        if match("mine|farm", to) or self.kinds.get(to):
            faults.refuse(f'New units go to a square, a city or an army, as in "rally {city} to 5,3".')
        return orders.Rally(city, to if match(f"{SQUARE}|capital", to) else self.new_name(to))
