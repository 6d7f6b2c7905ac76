"""Policies, and the conditions of an `if`."""

import re
from collections.abc import Callable
from typing import Any

from pbem.engine import Condition, Order, UnreadableOrder
from pbem.games.lshtg import orders
from pbem.games.lshtg.orders import ANYONE, Pick, Who
from pbem.games.lshtg.words import NOTHING, NUMBER, SQUARE, Words, all_of, cut, items, match, number, plain

_COMPARISONS = {
    "<=": "<=|=<|≤|at most|no more than",
    ">=": ">=|=>|≥|at least",
    "<": "<|under|below|(?:less|fewer) than",
    ">": ">|over|above|more than",
    "=": "==?|exactly",
}
_STANCES = {"fight": "fight|attack", "return": "return(?: fire)?|defend", "hold": "hold(?: fire)?"}


class PolicyReader(Words):
    def stance(self, text: str) -> Order | None:
        for stance, spellings in _STANCES.items():
            if (found := match(f"(.+?):? (?:to |is )?(?:{spellings})", text)) and (who := self.who(found[1])):
                bearing: Any = stance
                return orders.Stance(who, bearing)
        return None

    def _listed(self, text: str, read: Callable[[str], Any]) -> tuple[Who, Any] | None:
        """ "WHO: LIST". Without the colon, the units are the fewest words after which a list can be read."""
        if found := match("([^:]+?) ?: ?(.+)", text):
            who = self.who(found[1])
            return (who, read(found[2])) if who else None
        words, failure = plain(text).split(), None
        for split in range(1, min(len(words), 40)):
            if not words[split - 1].endswith(",") and (who := self.maybe_who(" ".join(words[:split]))):
                try:
                    return who, read(re.sub("(?i)^(?:with|to use|to) ", "", " ".join(words[split:])))
                except UnreadableOrder as error:
                    failure = error
        if failure:
            raise failure
        return None

    def listing(
        self, kind: Callable[[Who, tuple[str, ...]], Order], name: Callable[[str], str], text: str
    ) -> Order | None:
        def read(rest: str) -> tuple[str, ...]:
            rest = re.sub("(?i)oh look, ", "Oh look ", rest)
            return () if match(NOTHING, rest) else tuple(map(name, items(rest)))

        found = self._listed(text, read)
        return kind(*found) if found else None

    def learning(self, text: str) -> Order | None:
        """ "ABILITY", or "ABILITY for WHO"."""
        found = match("(.+?)(?: (?:for|with) (.+))?", text)
        if not found or not (abilities := all_of([self.abilities.get(part) for part in items(found[1])])):
            return None
        who = self.who(found[2]) if found[2] else (Pick(ANYONE),)
        return orders.Plan(who, abilities) if who else None

    def plan(self, text: str) -> Order | None:
        return self.learning(text) or self.listing(orders.Plan, self.abilities.find, text)

    def allow(self, text: str, allowed: bool = True) -> Order | None:
        text, reserve = cut(r"(?:reserve|keeping) ([0-9]{1,6})(?: mana)?", plain(text))
        text, using = cut("(?:using|sacrificing) (.+)", text)
        if not (found := self._listed(text, self.permits.find)):
            return None
        return orders.Allow(*found, allowed, int(reserve[1]) if reserve else 0, using and self.kinds.find(using[1]))

    def condition(self, text: str) -> Condition | None:
        compare: Any = ">"
        text, amount = re.sub(r"(?i)^(?:there (?:are|is)|I (?:have|see)) |\b(?:is|are) ", "", plain(text)), 0
        text = plain(re.sub("([<>=≤≥]+)", r" \1 ", text))
        for sign, spellings in _COMPARISONS.items():
            text, found = cut(f"(?:{spellings}) ({NUMBER})", text)
            if found:
                compare, amount = sign, number(found[1])
                break
        else:
            text, none = cut("no", text)
            compare = "=" if none else ">"
        if found := match(rf"(?:an |any )?enem(?:y|ies) (?:at|in|on) ({SQUARE})", text):
            return orders.EnemiesAt(found[1], compare, amount)
        if match("(?:my )?coins?", text):
            return orders.CoinIs(compare, amount)
        pick = self.pick(text)
        return orders.Strength(pick, compare, amount) if pick and not pick.count else None
