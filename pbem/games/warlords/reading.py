"""Read the words after a verb."""

import re
from functools import partial
from typing import Any

from pbem.engine import Order, Setup, UnreadableOrder, listed
from pbem.games.warlords import cues, decklist, orders
from pbem.games.warlords.board import Square, rectangle
from pbem.games.warlords.figures import WARLORD, Data, Options
from pbem.games.warlords.rules.cardbook import CARDS
from pbem.games.warlords.words import SOMEONE, SQUARE, UNITS, WALLS, Words, items, match, square

_ON = "on|at|to|onto|against|targeting|->"
_ANSWER = r"(cast|play|use|attack|respond|counter) (.+?)(,? (?:repeat|every time))?"
_AMOUNT = rf"(.+?)(?:,? (?:for |by |(?:with |for )?x ?= ?)|, (?=\d+{UNITS}))(\d{{1,4}})(?:{UNITS})?(,? .+)?"
_ALL_THE_WAY = r"as (?:far|close|near) as (?:possible|(?:it|I|s?he|they) can)"
_ON_THE_WAY = rf"(?:(?:up|down|back|over|out|along|on|home|across|forward|straight|{_ALL_THE_WAY}) )?"
_NO_SQUARE = r".*\b(?:home|castle|away|back|forwards?|north|south|east|west|left|right|up|down|squares?|steps?)\b.*"


class Reader:
    def __init__(self, setup: Setup[Options, Data]) -> None:
        self.setup, self.words = setup, Words(setup)

    def _details(self, text: str) -> tuple[str, int | None, tuple[str, ...]]:
        """Take out the amount and the options, wherever they stand."""
        x, words = None, ""
        if match(r".+ for (?:as (?:long|much|many) as .+|(?:the )?max(?:imum)?|all I have)", text):
            raise UnreadableOrder("amount", 'Give the amount as a number, as in "for 3".')
        if found := match(_AMOUNT, text):
            text, x = found[1] + (found[3] or ""), int(found[2])
        if found := match(r"(.+?) as (.+?)( on .+)?", text):
            text, words = found[1] + (found[3] or ""), found[2]
        return text, x, self.words.words(words)

    def _leading_card(self, text: str) -> tuple[str, str]:
        """The card that a text opens with, and the rest."""
        # "Sword of Destrucion" is a slip, not a Sword.
        if (leading := self.words.leading_card(text)) and not match(r"(?:of|and) .+", leading[1]):
            return leading
        found = match(rf"(.+?)(?: ((?:\d|(?:{_ON}|with) ).*))?", text)
        assert found
        return self.words.card(found[1]), found[2] or ""

    def play(self, verb: type[orders.Cast], text: str) -> Order | None:
        text, x, words = self._details(re.sub("(?i)^my | in (?:response|answer)$", "", text))
        if not text:
            return None
        (card, rest), partner = self._leading_card(text), None
        if found := match("with (.+)", rest):
            partner, rest = self._leading_card(found[1])
        if found := match(r"\(?(\d{1,4})\)?(?: (.+))?", rest):
            x, rest = int(found[1]), found[2] or ""
        if figures := self.setup.data.by_name.get(card):
            verb = orders.Summon if figures.type == "creature" else orders.Cast
        if verb is orders.Summon:
            # With no square named, that is where a creature arrives.
            rest = re.sub(r"(?i)^(?:next to|beside|by|near) (?:my |the )?castle$|^at home$", "", rest)
            rest = re.sub(rf"(?i)^in (?={SQUARE}$)", "", rest)
            if match("(?:next to|beside|near|behind|in front of) .+", rest):
                reason = f'Name the square, as in "summon {card} at b13", or leave it out for the first that is free.'
                raise UnreadableOrder("no_square", reason, verb(card, (), x, words, partner))
            if partner and match("on (?:it|him|her)", rest):
                return None
        # "Blob, Ghoul" and "Blob at a12 and Ghoul" are two orders each, which `expand` parts.
        is_list = text.removesuffix(rest).rstrip().endswith(",") and self.words.leading_card(rest)
        if is_list or (verb is orders.Summon and match("(?:.+ and|plus) .+", rest)):
            return None
        return verb(card, self.words.targets(re.sub(rf"(?i)^(?:{_ON}) |^\((.+)\)$", r"\1", rest)), x, words, partner)

    def respond(self, text: str) -> Order | None:
        found = match("(?:with|by (?:casting|playing)) (.+)", text)
        if not found:
            return None
        return self.play(orders.Cast, found[1]) if self.words.is_spell(found[1]) else self.use(found[1])

    def counter(self, text: str) -> Order | None:
        if match("attack(?: (?:on|for|->) .+)", text):
            return self.play(orders.Cast, f"Counter {text}")
        if found := match(r"(?:the|their|his|her) next (spell|card)(?: .+ (?:casts?|plays?))?", text):
            return self.standing(f"enemy casts a {found[1]}", "cast Counterspell")
        text = re.sub("(?i) (?:with|using) (?:my |an? )?Counterspell$", "", text)
        if match("it|that|this|(?:(?:the|that) )?spell", text):
            return orders.Cast("Counterspell")
        return orders.Cast("Counterspell", self.words.targets(text)) if text and not match("attack.*", text) else None

    def use(self, text: str) -> Order | None:
        if found := match(r"(.+?) to (?:attack|shoot|hit) (.+)", text):
            return self.attack(f"{found[2]} with {found[1]}")
        text, x, words = self._details(re.sub(r"(?i)^the (?:ability|power) of |'s (?:ability|power)\b", "", text))
        if not (found := match(rf"(.+?(?: at {SQUARE})?)(?: (?:on|against|targeting) (.+))?", text)):
            return None
        source, targets = self.words.named(found[1]), self.words.targets(found[2] or "")
        card = self.words.cards.get(found[1].removeprefix("my "))
        # The only use of a spell that has no ability is to cast it.
        if card and self.words.is_spell(card) and not CARDS[card].abilities:
            return orders.Cast(card, targets, x, words)
        return orders.Activate(source, targets, x, words)

    def move(self, text: str) -> Order | None:
        ways = "to|into|onto|towards?|next to|adjacent to|beside|closer to|near|after|->"
        text = re.sub(r"(?i)(?<= )([a-m]\d{1,2}) ?- ?(?=[a-m]\d{1,2}$)", r"from \1 to ", text)
        found = match(rf"(?:(.+?) )??(?:from ({SQUARE}) )?{_ON_THE_WAY}({ways}) (.+)", text)
        if not (found := found or match(rf"(.+?)()[ -]()({SQUARE})", text)):
            if match(_NO_SQUARE, text) and (self.words.mentions(text) or match("it .+", text)):
                onward = match("(.+) forwards?", text)
                enemy = orders.Named(WARLORD, side="enemy")
                raise self.words.no_square(orders.Move(self.words.own(onward[1]), enemy, True) if onward else None)
            return None
        piece = " at ".join(part for part in found.group(1, 2) if part) or WARLORD
        toward = bool(
            match("towards?|closer to|near", found[3]) or re.search(r"(?i)\bas (?:far|close|near) as\b", text)
        )
        return orders.Move(self.words.own(piece), self.words.named(found[4]), toward)

    def attack(self, text: str) -> Order | None:
        text = re.sub(rf"(?i)( from {SQUARE})( (?:with|using) .+)", r"\2\1", text.replace(" w/ ", " with "))
        found = match(rf"(?:at )?(.+?)(?: (?:with|using) (.+?))?(?: from ({SQUARE}))?(?: exit ({SQUARE}))?", text)
        if not found or match("(?:with|using) .+", text):
            return None
        target, attacker, *squares = found.groups()
        if match("mine|my own", attacker or ""):
            attacker = f"my {name}" if (name := self.words.named(target).name) else SOMEONE
        by = self.words.own(attacker) if attacker else None
        return orders.Attack(self.words.named(target), by, *(square(given) if given else None for given in squares))

    def discard(self, text: str) -> Order | None:
        return orders.Discard(self.words.card(text)) if text else None

    def choose(self, text: str) -> Order | None:
        return orders.Choose(targets) if (targets := self.words.targets(text)) else None

    def ask(self, text: str) -> Order | None:
        when: Any = re.sub("(?i)^me ", "", text)
        if when.lower() in ("always", "default", "never"):
            return orders.SetAsk(when.lower())
        if match("nothing until my (?:next )?turn", when):
            return orders.Snooze()
        found = match("(?:when|whenever|if) (.+)", when)
        cue = cues.cue(self.words, found[1]) if found else None
        return orders.AskWhen(cue) if cue else None

    def standing(self, when: str, then: str) -> Order | None:
        watched, _, also = re.sub("(?i) and ", " and ", when).partition(" and ")
        # Judged at once, "if my Archer dies" would be of no use to the card that is to save it.
        if (dying := match("(my .+) dies", watched)) and self._is_fast(then):
            watched = f"{dying[1]} is dying"
        if not (cue := cues.cue(self.words, watched)):
            if match("(?:it|he)(?:'s)? .+", when):
                raise UnreadableOrder("condition", 'Name the piece: "it" may be the attacker as well as its target.')
            if cues.condition(self.words, when):
                return None
            raise UnreadableOrder("condition", cues.AFTER_IF)
        if not also and match("ask(?: me)?|let me know|(?:warn|tell) me", then):
            return orders.AskWhen(cue)
        condition = cues.condition(self.words, also) if also else None
        if also and not condition:
            raise UnreadableOrder("condition", f'After "and" comes one of {cues.CONDITIONS}.')
        found = match(_ANSWER, then)
        readers = {"use": self.use, "attack": self.attack, "respond": self.respond, "counter": self.counter}
        order = readers.get(found[1].lower(), partial(self.play, orders.Cast))(found[2]) if found else None
        if isinstance(order, orders.Attack) and order.attacker:
            order = orders.Activate(order.attacker, (order.target,))
        if not found or not isinstance(order, orders.Activate | orders.Cast):
            raise UnreadableOrder("standing.order", "A standing order casts a fast spell or uses an ability.")
        card = self.setup.data.by_name.get(order.card) if isinstance(order, orders.Cast) else None
        if card and not card.fast:
            raise UnreadableOrder("standing.slow", f"{card.name} is slow, so it could never answer anything.")
        return orders.Standing(cue, order, condition, bool(found[3]))

    def _is_fast(self, order: str) -> bool:
        found = match("(?:cast|play) (.+)", order)
        leading = self.words.leading_card(found[1]) if found else None
        return bool(leading and self.setup.data.by_name[leading[0]].fast)

    def prefer(self, text: str) -> Order | None:
        if not (
            found := match(r"(?:to )?(discard|sacrifice|draw)(?::| from)? (.+)", text) or match(r"(.+?) ?: ?(.+)", text)
        ):
            return None
        chosen = [] if found[2].lower() == "default" else items(found[2])
        if found[1].lower() in ("discard", "sacrifice", "draw"):
            return orders.Prefer(found[1].lower(), self.words.targets(", ".join(chosen)))
        topic = self.words.cards.find(found[1])
        if not (allowed := CARDS[topic].preferences):
            raise UnreadableOrder("prefer.topic", f"{topic} has no choice to settle beforehand.")
        words = [word for item in chosen if (word := self.words.options.get(item.split()[-1])) in allowed and word]
        if chosen and len(words) != 1:
            raise UnreadableOrder("prefer.choice", f"For {topic} you may prefer {listed(allowed, 'or')}.")
        others = [item for item in chosen if not self.words.options.get(item) or item.title() not in allowed]
        return orders.Prefer(
            topic, tuple(self.words.named(re.sub("(?i) discard$", "", item)) for item in others), tuple(words)
        )

    def deck(self, text: str) -> Order | None:
        # A deck and its walls are two orders, which `expand` parts.
        if match(rf".+ (?:with|but) (?:no |an? )?{WALLS}\b.*", text):
            return None
        changed = match(rf"(.+?)(?: deck)?({decklist.CHANGED} .+)", text)
        if changed and (name := self.words.decks.get(changed[1])):
            return orders.BuildDeck(decklist.read_changes(self.setup, self.words.cards, name, changed[2]))
        if not re.search(r"[\d,]", text):
            return orders.ChooseDeck(self.words.decks.find(re.sub("(?i) deck$", "", text))) if text else None
        return orders.BuildDeck(decklist.read_list(self.setup, self.words.cards, text.split(",")))


def cancel(text: str) -> Order | None:
    if match("(?:(?:my|the|that) )?standing order", text):
        raise UnreadableOrder("cancel.which", 'Give its number from your letter, as in "cancel 1", or "cancel all".')
    every = "all|(?:all )?(?:(?:of )?(?:my|the) )?standing orders"
    found = match(rf"(?:(?:my )?(?:standing )?order )?(?:number |no\.? ?|#)?(\d{{1,3}})|{every}", text)
    return orders.Cancel(int(found[1]) if found[1] else None) if found else None


def policy(text: str) -> Order | None:
    policy: Any = text.lower()
    return orders.SetPolicy(policy) if policy in ("careful", "press", "stop") else None


def block(text: str) -> Order | None:
    if match("nothing|none", text):
        return orders.Blockade(())
    squares: list[Square] = []
    text = re.sub(r"(?i)\bbetween (\w+) and ", r"\1-", text)
    text = re.sub(r"(?i)\b(?:on|at|from|along|across|squares?|another|one|an?|walls?|blockades?) ", "", text)
    for item in re.split(r"(?:[ ,]|\band\b)+", re.sub(r" ?- ?| (?:to|through|thru) ", "-", text.lower()).strip(" ,")):
        if not (found := match(r"([a-z]\d+)(?:-([a-z]\d+))?", item)):
            return None
        squares += rectangle(square(found[1]), square(found[2] or found[1]))
    return orders.Blockade(tuple(dict.fromkeys(squares)))
