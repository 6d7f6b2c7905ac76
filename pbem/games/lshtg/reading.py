"""The words after each verb. Most orders take their units either first, or last after "with"."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from pbem.engine import Condition, Order, UnreadableOrder
from pbem.games.lshtg import orders
from pbem.games.lshtg.orders import ANYONE, LONGEST_LIST, Pick
from pbem.games.lshtg.pieces import SECTIONS
from pbem.games.lshtg.words import NOTHING, NUMBER, PLACE, SQUARE, Words, all_of, items, match, number, plain

T = TypeVar("T")

_SECTION = rf"(?:the )?({'|'.join(SECTIONS)}|wall|out)"
_COMPARISONS = {
    "<=": "<=|=<|≤|at most|no more than",
    ">=": ">=|=>|≥|at least",
    "<": "<|under|below|(?:less|fewer) than",
    ">": ">|over|above|more than",
    "=": "==?|exactly",
}
_STANCES = {"fight": "fight|attack", "return": "return(?: fire)?|defend", "hold": "hold(?: fire)?"}

_WORK = "work|mine|farm|dig"
_SITE = "(?:old )?mine|farm|mountain"

Who = tuple[Pick, ...]
_ANYONE = (Pick(ANYONE),)


def _section(word: str) -> Any:
    return {"wall": "walls", "out": "outside"}.get(word.lower(), word.lower())


def _cut(pattern: str, text: str) -> tuple[str, re.Match[str] | None]:
    """The text without the first phrase that fits the pattern, and that phrase."""
    found = re.search(rf"(?:^|,? )(?:{pattern})(?=$|,? )", text, re.I)
    return (plain(text[: found.start()] + text[found.end() :]).strip(" ,"), found) if found else (text, None)


class Reader(Words):
    def hero(self, text: str) -> Order | None:
        return orders.Hero(self.kinds.find(re.sub(r"(?i)^(?:is|=) ", "", text))) if text else None

    def choose(self, text: str) -> Order | None:
        """A hero, or an ability at a new level."""
        return self._learning(text) or self.hero(re.sub("(?i) as (?:my )?hero$", "", text))

    def halt(self, text: str) -> Order | None:
        making = "(?:production|producing|building|queue)"
        if found := match(f"(?:the |all )?{making}(?: (?:in|at|of) (.+))?", text) or match(
            f"(.+?)(?:'s)? {making}", text
        ):
            city = found[1] and self.producer(found[1])
            return orders.Queue(city) if city or not found[1] else None
        return self.simple(orders.Halt, text)

    def simple(self, kind: Callable[[Who], Order], text: str) -> Order | None:
        who = self.who(text)
        return kind(who) if who else None

    def _named_group(self, text: str) -> tuple[str, Who] | None:
        """ "NAME WHO", "NAME: WHO" or "WHO as NAME"."""
        text = re.sub("(?i)^(?:called|named) ", "", text)
        if found := match("(.+) (?:as|into|called|named) (.+)", text):
            name, members = found[2], found[1]
        elif found := match("([^:=]+?) ?[:=] ?(.+)", text) or match(r"(\S+) (?:of |with |from )?(.+)", text):
            name, members = found[1], found[2]
        else:
            return None
        who = self.who(members)
        return (self.new_name(name), who) if who else None

    def stack(self, text: str) -> Order | None:
        if who := self.maybe_who(text):
            return orders.Stack(who)
        group = self._named_group(text)
        return orders.Stack(group[1], group[0]) if group else None

    def army(self, text: str) -> Order | None:
        group = self._named_group(text)
        return orders.Army(group[1], group[0]) if group else None

    def rename(self, text: str) -> Order | None:
        found = match("(.+?) (?:as|to) (.+)", text) or match(r'(.+?) (".+")', text) or match(r"(.+) (\S+)", text)
        who = found and self.who(found[1])
        return orders.Rename(who, self.new_name(found[2])) if found and who else None

    def load(self, text: str) -> Order | None:
        if not (found := match("(.+) (on|onto|into|aboard|with) (.+)", text)):
            return None
        riders, mounts = self.who(found[1]), self.who(found[3])
        if found[2].lower() == "with":
            riders, mounts = mounts, riders
        return orders.Load(riders, mounts) if riders and mounts else None

    def move(self, text: str, manner: Any = "") -> Order | None:
        if (hero := match("(?:with|for) (.+)", text)) and self.is_hero(hero[1]):
            return self.hero(hero[1])
        if errand := self._errand(text):
            return errand
        # "To 5,5 then 6,6" goes by way of the first.
        text = re.sub(rf"(?i) to ({SQUARE}),? (?:and )?then (?:on )?(?:to )?({SQUARE})$", r" to \2 via \1", plain(text))
        text = re.sub("(?i),? and (?:wait|stay|stop)(?: there)?$", "", text)
        text, hide = _cut("(?:and )?(?:hide|hiding|hidden)", plain(text))
        text, way = _cut("aloft|on foot", _cut("back", text)[0])
        text, via = _cut(rf"(?:via|through)((?:,? (?:and |then )?{SQUARE})+)", text)
        to: str | orders.CityCalled | orders.Heading | None = None
        if found := match("to (.+?) with (.+)", text):
            goal, members = found[1], found[2]
        elif found := match("(.+) (?:to|into|towards?|-?>) (.+)", text) or match(
            f"(.+?)(?<! at) ({SQUARE}|home|outside)", text
        ):
            goal, members = found[2], found[1]
        elif heading := self.heading(text):
            goal, (members, to) = "", heading
        else:
            return None
        if not (who := self.who(re.sub("(?i) (?:along |together )?with ", " and ", members))):
            return None
        if section := match(_SECTION, goal):
            return orders.Enter(who, _section(section[1]))
        if match(f"(?:the )?(?:{_SITE}) (?:at|on) .+", goal) and all(map(self.only_works, who)):
            return self.work(f"{goal} with {members}")
        stops = tuple(re.findall(SQUARE, via[1])) if via else ()
        if (called := self.city_called(goal)) and called.owner:
            to = called
        goal = re.sub(f"(?i)^(?:the )?(?:{_SITE}|item|hill|forest) (?:at|on) ", "", goal)
        if not (to := to or self.place(goal)) or len(stops) > LONGEST_LIST:
            return None
        manner = way[0].strip(" ,").lower() if way else manner
        return orders.Move(who, to, stops, bool(hide), manner)

    def _errand(self, text: str) -> Order | None:
        """A march for a purpose: "WHO to mine at 2,2", "WHO to 9,9 and capture it"."""
        deed = f"(?P<deed>{_WORK}|capture|raze)"
        found = match(f"(?P<who>.+?) to (?P<goal>.+?),? (?:and|to) {deed}(?: it| there)?", text)
        if not (found := found or match(f"(?P<who>.+?) to {deed} (?P<goal>.+)", text)):
            return None
        words = f"{found['goal']} with {found['who']}"
        return self.work(words) if match(_WORK, found["deed"]) else self.assault(words, found["deed"].lower() == "raze")

    def fly(self, text: str) -> Order | None:
        who = self.maybe_who(text)
        return orders.Fly(who) if who else self.move(text, "aloft")

    def enter(self, text: str) -> Order | None:
        if found := match(f"{_SECTION} with (.+)", text):
            section, who = found[1], self.who(found[2])
        elif found := match(f"(.+?) (?:in |into |to )?{_SECTION}", text):
            section, who = found[2], self.who(found[1])
        else:
            return None
        return orders.Enter(who, _section(section)) if who else None

    def _aimed(self, text: str) -> tuple[Who, list[str]] | None:
        """Units and the squares that they aim at: "5,3 with WHO", or "WHO 5,3"."""
        squares = rf"{SQUARE}(?:(?:,| and)? {SQUARE})?"
        if found := match(
            rf"(?:(?:the )?(?:(?:city|{_SITE}|enemy|enemies) )?(?:at |on |in )?({squares}) )?with (.+)",
            text,
        ):
            aim, who = found[1], self.who(found[2])
        elif found := match(rf"(.+?)(?<! at)(?<! in)(?<! from)(?<! and) (?:on |against |to )?({squares})", text):
            aim, who = found[2], self.who(found[1])
        else:
            aim, who = "", self.who(text)
            if who and (last := who[-1]).at and match(SQUARE, last.at) and not self.is_general(last):
                aim, who = last.at, (*who[:-1], replace(last, at=None))
        return (who, re.findall(SQUARE, aim or "")) if who else None

    def _at_one(self, kind: Callable[[Who, str | None], Order], text: str) -> Order | None:
        aimed = self._aimed(text)
        return kind(aimed[0], next(iter(aimed[1]), None)) if aimed and len(aimed[1]) < 2 else None

    def _by_name(self, text: str, read: Callable[[str], T | None]) -> tuple[Who, T] | None:
        """Units and an aim that is no square: "Town2 with WHO"."""
        found = match("(.+?) with (.+)", text)
        aim = found and read(found[1])
        who = found and aim and self.who(found[2])
        return (who, aim) if who and aim else None

    def _foes(self, text: str) -> orders.Foes | None:
        found = match(rf"(?:the )?(?:enemy |their |\S+'s )?(.+?)(?: (?:at|on|in) ({SQUARE}))?", text)
        kind = found and self.kinds.get(found[1])
        return orders.Foes(kind, found[2]) if found and kind else None

    def attack(self, text: str) -> Order | None:
        text, found = _cut("(?:the )?(walls?|garrison)(?: of)?", re.sub("(?i) using ", " with ", plain(text)))
        attack = partial(orders.Attack, building=found and _section(found[1]))
        if named := self._by_name(text, lambda aim: self._foes(aim) or self.city_called(aim)):
            return attack(named[0], aim=named[1])
        return self._at_one(attack, text)

    def bombard(self, text: str) -> Order | None:
        aimed = self._aimed(text)
        return orders.Bombard(aimed[0], tuple(aimed[1])) if aimed and aimed[1] else None

    def assault(self, text: str, raze: bool = False) -> Order | None:
        text, found = _cut("(?:and |to )?(capture|raze)", plain(text))
        assault = partial(orders.Assault, raze=found[1].lower() == "raze" if found else raze)
        if named := self._by_name(text, self.city_called):
            return assault(named[0], aim=named[1])
        return self._at_one(assault, text)

    def work(self, text: str) -> Order | None:
        if named := self._by_name(text, partial(match, "(?:at )?(?:the )?(?:nearest|closest) (farm|mine|mountain)")):
            site: Any = named[1][1].lower()
            return orders.Work(named[0], aim=orders.Nearest(site))
        return self._at_one(orders.Work, text)

    def cast(self, text: str) -> Order | None:
        text, fertile = _cut("fertile dirt(?: with)?", plain(text))
        if fertile:
            return self.simple(orders.Fertilise, text)
        text, mana = _cut(r"(?:with |for |using )?(?:mana ([1-9][0-9]{0,5})|([1-9][0-9]{0,5}) mana)", text)
        last = match("(.+) with (.+)", text)
        words = (last[1] if last else text).split()
        spans = ((start, end) for start in range(1 if last else 12) for end in range(start + 5, start, -1))
        for start, end in spans:
            if end <= len(words) and (spell := self.spells.get(" ".join(words[start:end]))):
                who = self.who(last[2]) if last else self.maybe_who(" ".join(words[:start])) if start else _ANYONE
                if who:
                    return self._spell(who, spell, " ".join(words[end:]), int(mana[1] or mana[2]) if mana else None)
        if last:
            self.spells.find(re.split(r" (?:at|on|to) | [0-9]", last[1])[0])
        return None

    def _spell(self, who: Who, spell: str, aim: str, mana: int | None) -> Order | None:
        own = next(known.effect for known in self.data.spells if known.name == spell) in ("heal", "mend", "passage")
        aim, square = (
            (aim, None) if own and not match(f"(?:at )?{SQUARE}.*", aim) else _cut(f"(?:at |to |on )?({SQUARE})", aim)
        )
        city = not (own or square) and self.city_called(re.sub("(?i)^(?:at|to|on) ", "", aim))
        if city and not self.kinds.get(city.name):
            return orders.Cast(who, spell, mana=mana, aim=city)
        on = self.who(re.sub("(?i)^on ", "", aim)) if aim else None
        if on and not own:
            on = (Pick(self.kinds.find(on[0].name)),)
        return orders.Cast(who, spell, square and square[1], on, mana) if on or not aim else None

    def unlock(self, text: str) -> Order | None:
        kinds = tuple(map(self.kinds.find, items(text)))
        return orders.Unlock(kinds) if kinds else None

    def found(self, text: str) -> Order | None:
        text, open_city = _cut("(?:with )?no ?walls?|without walls|unwalled", plain(text))
        text, _ = (text, None) if open_city else _cut("(?:with|and) walls|walled", text)
        text, level = _cut("(?:at )?level ([0-9]+)", text)
        text, square = _cut(f"(?:at |on |in )?({SQUARE})", text)
        text = re.sub("(?i)^(?:an? |the )?(?:new )?(?:city|town)(?: of)?(?:,? |$)", "", text)
        name = re.sub("(?i)^(?:called|named|as|(?:and )?(?:call|name) it) ", "", text)
        # Any unit in the square will do, so who is named as founder changes nothing.
        if (founder := match("(.+?) with (.+)", name)) and self.maybe_who(founder[2]):
            name = founder[1]
        if square and not name:
            raise UnreadableOrder(
                "name", "A city needs a name.", orders.Found("Newtown", square[1], walls=not open_city)
            )
        if not square or not name:
            return None
        if level and level[1] not in list("12345"):
            raise UnreadableOrder("level", "A city's level is from 1 to 5.")
        return orders.Found(self.new_name(name), square[1], int(level[1]) if level else 1, not open_city)

    def city(self, kind: Callable[[str], Order], text: str) -> Order | None:
        place = self.producer(re.sub("(?i)^(?:the )?walls (?:of|at|in) ", "", text))
        return kind(place) if place else None

    def upgrade(self, text: str) -> Order | None:
        text, level = _cut("to (?:level|lvl) ?([1-9])", plain(text))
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
        text, repeat = _cut(
            "(?:and |on |then )?(?:repeat|repeating|repeatedly|forever|every turn|from now on)", plain(text)
        )
        text, instead = _cut("instead", text)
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

    def build(self, text: str) -> Order | None:
        found = self._for_city(text)
        if all_of([self.purchases.get(part) for part in items(found[1] if found else text)]):
            return self.buy(text)
        if self.spells.get(text) and (kind := self.kinds.get(text)) and self.data.unit[kind].cost is None:
            return self.cast(text)
        return self.found(text) if match("(?:an? )?(?:new )?(?:city|town) .+", text) else self.queue(text, adds=True)

    def rally(self, text: str) -> Order | None:
        text = re.sub("(?i)^(?:all )?(?:new units|recruits) to ", "all to ", text)
        text = re.sub("(?i)^(?:(?:all )?(?:new units|recruits)|point) (?:from|of|at|in|for) ", "", text)
        found = match("(.+?) (?:to|at|on) (.+)", text) or match(r"(.+) (\S+)", text)
        if not found or not (city := self.producer(found[1])):
            return None
        if match(NOTHING, found[2]):
            return orders.Rally(city)
        to = re.sub("(?i)^(?:the )?army ", "", found[2])
        return orders.Rally(city, to if match(f"{SQUARE}|capital", to) else self.new_name(to))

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

    def _learning(self, text: str) -> Order | None:
        """ "ABILITY", or "ABILITY for WHO"."""
        found = match("(.+?)(?: (?:for|with) (.+))?", text)
        if not found or not (abilities := all_of([self.abilities.get(part) for part in items(found[1])])):
            return None
        who = self.who(found[2]) if found[2] else _ANYONE
        return orders.Plan(who, abilities) if who else None

    def plan(self, text: str) -> Order | None:
        return self._learning(text) or self.listing(orders.Plan, self.abilities.find, text)

    def allow(self, text: str, allowed: bool = True) -> Order | None:
        text, reserve = _cut(r"(?:reserve|keeping) ([0-9]{1,6})(?: mana)?", plain(text))
        text, using = _cut("(?:using|sacrificing) (.+)", text)
        if not (found := self._listed(text, self.permits.find)):
            return None
        return orders.Allow(*found, allowed, int(reserve[1]) if reserve else 0, using and self.kinds.find(using[1]))

    def condition(self, text: str) -> Condition | None:
        compare: Any = ">"
        text, amount = re.sub(r"(?i)^(?:there (?:are|is)|I (?:have|see)) |\b(?:is|are) ", "", plain(text)), 0
        text = plain(re.sub("([<>=≤≥]+)", r" \1 ", text))
        for sign, spellings in _COMPARISONS.items():
            text, found = _cut(f"(?:{spellings}) ({NUMBER})", text)
            if found:
                compare, amount = sign, number(found[1])
                break
        else:
            text, none = _cut("no", text)
            compare = "=" if none else ">"
        if found := match(rf"(?:an |any )?enem(?:y|ies) (?:at|in|on) ({SQUARE})", text):
            return orders.EnemiesAt(found[1], compare, amount)
        if match("(?:my )?coins?", text):
            return orders.CoinIs(compare, amount)
        pick = self.pick(text)
        return orders.Strength(pick, compare, amount) if pick and not pick.count else None
