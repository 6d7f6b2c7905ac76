"""Orders to units. Most take their units either first, or last after "with"."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from pbem.engine import Order, UnreadableOrder
from pbem.games.lshtg import orders
from pbem.games.lshtg.orders import ANYONE, LONGEST_LIST, Pick, Who
from pbem.games.lshtg.pieces import SECTIONS
from pbem.games.lshtg.reading import faults
from pbem.games.lshtg.words import SQUARE, Words, cut, match, plain

T = TypeVar("T")
_SECTION = rf"(?:the )?({'|'.join(SECTIONS)}|wall|out)"
_WORK = "work|mine|farm|dig"
_SITE = "(?:old )?mine|farm|mountain"
_NEAREST = "(?:(?:at|in|on) )?(?:the |an? |(?:the )?(?:nearest|closest) )(farm|mine|mountain)"


def _section(word: str) -> Any:
    return {"wall": "walls", "out": "outside"}.get(word.lower(), word.lower())


class UnitReader(Words):
    def hero(self, text: str) -> Order | None:
        return orders.Hero(self.kinds.find(re.sub(r"(?i)^(?:is|=) ", "", text))) if text else None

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
        return self._errand(text) or self._march(text, manner) or faults.of_march(self, plain(text))

    def _march(self, text: str, manner: Any) -> Order | None:
        # "To 5,5 then 6,6" goes by way of the first.
        text = re.sub(rf"(?i) to ({SQUARE}),? (?:and )?then (?:on )?(?:to )?({SQUARE})$", r" to \2 via \1", plain(text))
        text = re.sub("(?i),? and (?:wait|stay|stop)(?: there)?$", "", text)
        text, hide = cut("(?:and )?(?:hide|hiding|(?:stay(?:ing)? |keep(?:ing)? )?hidden|stealthily)", plain(text))
        text, way = cut("aloft|on foot", cut("back", text)[0])
        text, via = cut(rf"(?:via|through)((?:,? (?:and |then )?{SQUARE})+)", text)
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
        if match(f"(?:the )?(?:nearest |closest )?(?:{_SITE})(?: (?:at|on) .+)?", goal) and all(
            map(self.only_works, who)
        ):
            return self.work(f"{goal} with {members}")
        stops = tuple(re.findall(SQUARE, via[1])) if via else ()
        if (called := self.city_called(goal)) and called.owner:
            to = called
        goal = re.sub("(?i)^(?:pick up|fetch|get|grab|collect|scout|explore|guard|defend|watch) ", "", goal)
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
        text, found = cut("(?:the )?(walls?|garrison)(?: of)?", re.sub("(?i) using ", " with ", plain(text)))
        attack = partial(orders.Attack, building=found and _section(found[1]))
        if named := self._by_name(text, lambda aim: self._foes(aim) or self.city_called(aim)):
            return attack(named[0], aim=named[1])
        if not found:
            self._refuse_either_side(text)
        return self._at_one(attack, text) or faults.of_deed(self, "attack", text)

    def _refuse_either_side(self, text: str) -> None:
        """In "attack the Scout", the Scout is more likely the enemy's than the attacker."""
        if match(f"(?:.+ )?with .+|(?!the ).+(?<! at)(?<! in)(?<! on) {SQUARE}", text):
            return
        who = self.maybe_who(re.sub(rf"(?i)^(?:the )?(?:enemy|their) | (?:(?:at|in|on) )?{SQUARE}$", "", text)) or ()
        if any(pick.name in self.data.unit or pick.name.casefold() in self.players for pick in who):
            raise UnreadableOrder("whose", f'Say who attacks, after "with", as in "attack {text} with 3 Warrior".')

    def bombard(self, text: str) -> Order | None:
        aimed = self._aimed(text)
        return orders.Bombard(aimed[0], tuple(aimed[1])) if aimed and aimed[1] else None

    def assault(self, text: str, raze: bool = False) -> Order | None:
        text, found = cut("(?:and |to )?(capture|raze)", plain(text))
        assault = partial(orders.Assault, raze=found[1].lower() == "raze" if found else raze)
        if named := self._by_name(text, self.city_called):
            return assault(named[0], aim=named[1])
        return self._at_one(assault, text) or faults.of_deed(self, "raze" if raze else "capture", text)

    def work(self, text: str) -> Order | None:
        if named := self._by_name(text, partial(match, _NEAREST)):
            site: Any = named[1][1].lower()
            return orders.Work(named[0], aim=orders.Nearest(site))
        return self._at_one(orders.Work, text) or faults.of_deed(self, "work", text)

    def cast(self, text: str) -> Order | None:
        text, fertile = cut("fertile dirt(?: with)?", plain(text))
        if fertile:
            return self.simple(orders.Fertilise, text)
        text, mana = cut(r"(?:with |for |using )?(?:mana ([1-9][0-9]{0,5})|([1-9][0-9]{0,5}) mana)", text)
        last = match("(.+) with (.+)", text)
        words = (last[1] if last else text).split()
        spans = ((start, end) for start in range(1 if last else 12) for end in range(start + 5, start, -1))
        for start, end in spans:
            if end <= len(words) and (spell := self.spells.get(" ".join(words[start:end]))):
                who = (
                    self.who(last[2]) if last else self.maybe_who(" ".join(words[:start])) if start else (Pick(ANYONE),)
                )
                if who:
                    return self._spell(who, spell, " ".join(words[end:]), int(mana[1] or mana[2]) if mana else None)
        if last:
            self.spells.find(re.split(r" (?:at|on|to) | [0-9]", last[1])[0])
        return None

    def _spell(self, who: Who, spell: str, aim: str, mana: int | None) -> Order | None:
        effect = next(known.effect for known in self.data.spells if known.name == spell)
        own = effect in ("heal", "mend", "passage")
        aim, square = (
            (aim, None) if own and not match(f"(?:at )?{SQUARE}.*", aim) else cut(f"(?:at |to |on )?({SQUARE})", aim)
        )
        city = not (own or square) and self.city_called(re.sub("(?i)^(?:at|to|on) ", "", aim))
        if city and not self.kinds.get(city.name):
            return orders.Cast(who, spell, mana=mana, aim=city)
        on = self.who(re.sub("(?i)^on ", "", aim)) if aim else None
        if on and not square and effect in ("blast", "fireball"):
            # With no square it would fall on the caster's own, wherever they stand.
            raise UnreadableOrder("where", f'{spell} strikes a whole square. Give it, as in "cast {spell} at 5,3".')
        if on and not own:
            on = (Pick(self.kinds.find(on[0].name)),)
        return orders.Cast(who, spell, square and square[1], on, mana) if on or not aim else None
