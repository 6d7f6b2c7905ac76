"""Read Warlords orders as people type them."""

import re
from collections.abc import Iterator
from typing import Any, cast

from pbem.engine import Condition, Grammar, Names, Order, Setup, UnreadableOrder, Verb
from pbem.games.warlords import orders
from pbem.games.warlords.board import CASTLES, CENTRE, PLACES, SEATING, Square, rectangle
from pbem.games.warlords.decklist import read_copies
from pbem.games.warlords.figures import WARLORD, Data, Options
from pbem.games.warlords.orders import Named

_SQUARE = r"(?:[a-z] ?\d{1,2}|(?:the )?cent(?:re|er))"
_COMPARE = r" ?(<=|>=|<|>|=) ?(\d{1,4})"


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.I)


def _square(text: str) -> Square:
    square = CENTRE if "cent" in text.lower() else text.lower().replace(" ", "")
    if square not in PLACES:
        raise UnreadableOrder("unknown_square", f'There is no square "{text}": they run from a1 to m13.')
    return square


def grammar(setup: Setup[Options, Data]) -> Grammar:
    words = _Words(setup)
    return Grammar(
        [
            Verb(("summon",), "summon CARD [at SQUARE]", "Bring a creature into play.", words.play),
            Verb(("cast", "play"), "cast CARD [on TARGET] [for X]", "Cast a spell.", words.play),
            Verb(
                ("move", "go", "walk", "warp"),
                "move PIECE to|toward SQUARE|PIECE",
                'The route is found for you. With "toward" the piece gets as near as it can.',
                words.move,
            ),
            Verb(
                ("attack", "shoot", "hit"),
                "attack TARGET [with PIECE] [from SQUARE]",
                "The attacker first walks into range if it has to.",
                words.attack,
            ),
            Verb(("discard",), "discard CARD", "Name what goes if you finish with too many cards.", words.discard),
            Verb(("ask",), "ask always|default|never", "When to be asked about enemy cards.", words.ask),
            Verb(("deck",), "deck NAME, or deck 4 CARD, 3 CARD, ...", "Before play: choose a deck.", words.deck),
            Verb(("block", "blockade"), "block SQUARE SQUARE-SQUARE ...", "Before play: place blockades.", words.block),
        ],
        mentions=words.mentions,
        condition=words.condition,
        condition_usage='"PIECE is dead", "PIECE is alive", "PIECE life <= 3", "mp >= 4"',
        phases=("main", "discard"),
        rewordings=words.rewordings,
        expand=words.expand,
    )


class _Words:
    def __init__(self, setup: Setup[Options, Data]) -> None:
        self.data = setup.data
        aliases = {card.name: card.aliases for card in setup.data.cards}
        self.cards = Names("card", aliases)
        self.pieces = Names("card", {**aliases, WARLORD: ()})
        self.decks = Names("deck", {deck.name: () for deck in setup.data.decks})
        self.sides: dict[str, Any] = {
            **{name.casefold(): colour for name, colour in zip(setup.names, SEATING[len(setup.names)], strict=True)},
            **{colour.lower(): colour for colour in CASTLES},
            **dict.fromkeys(("my", "own", "my own", "your"), "my"),
            **dict.fromkeys(("enemy", "opponent", "their", "his", "her"), "enemy"),
        }

    def mentions(self, text: str) -> bool:
        square = re.search(r"(?<![\w./@-])[a-m](1[0-3]|[1-9])\b", text, re.I)
        return bool(square) or self.pieces.mentioned_in(text) or self.decks.mentioned_in(text)

    def named(self, text: str) -> Named:
        """Letters write "Ben's Archer 2 at f7", so every part of that is understood."""
        if _match(_SQUARE, text):
            return Named(square=_square(text))
        if _match(r"it|him|them|everyone|everybody|everything|all", text):
            return orders.IT if len(text) < 5 and text.lower() != "all" else orders.EVERYONE
        found = _match(rf"(?:the )?(.+?)(?: (?:at|on|in) ({_SQUARE}))?", text)
        if not found:
            raise UnreadableOrder("usage", "A piece is named by its card or its square.")
        text, square = found[1], _square(found[2]) if found[2] else None
        side = None
        # A card's own name wins over a player called after its first word.
        if not self.pieces.get(text.rstrip("0123456789")):
            for word in sorted(self.sides, key=len, reverse=True):
                if owned := _match(rf"{re.escape(word)}(?:'s?)?(?: (.+))?", text):
                    side, text = self.sides[word], owned[1] or WARLORD
                    break
        if not side and (label := _match(r"([rbgy])([a-z@])", text)):
            side = next(colour for colour in CASTLES if colour[0] == label[1].upper())
            text = WARLORD if label[2] == "@" else label[2]
        if side and _match("[a-z]", text):
            return Named(text.upper(), None, side, square)
        numbered = _match(r"(.+?)(?:[ #-]*([1-9]\d{0,3}))?", text)
        assert numbered
        name = self.pieces.get(numbered[1]) or self.pieces.fragment(numbered[1]) or self.pieces.find(numbered[1])
        return Named(name, int(numbered[2]) if numbered[2] else None, side, square)

    def play(self, text: str) -> Order | None:
        x = None
        if amount := _match(r"(.+?),? (?:for |(?:with )?x ?=? ?)(\d{1,4})(?: damage| life)?( (?:on|at) .+)?", text):
            text, x = amount[1] + (amount[3] or ""), int(amount[2])
        found = _match(r"(?:my )?(.+?)(?: (\d{1,4}))?(?: (?:on|at|to|onto|against|targeting) (.+))?", text)
        if not found:
            return None
        name, number, target = found.groups()
        if not target and (placed := _match(rf"(.+) ({_SQUARE})", text)) and self.cards.get(placed[1]):
            name, number, target = placed[1], None, placed[2]
        part = None if self.cards.get(name) or number else self.cards.fragment(re.sub("(?i)^(an?|the) ", "", name))
        if part and (not target or _match(_SQUARE, target)):
            return orders.Summon(part, _square(target) if target else None)
        card = self.data.by_name[self.cards.find(name)]
        if card.type == "spell":
            return orders.Cast(card.name, self.named(target) if target else None, int(number) if number else x)
        if x is not None or number or (target and not _match(_SQUARE, target)):
            usage = f'{card.name} is a creature. The form is "summon CARD [at SQUARE]".'
            raise UnreadableOrder("usage", usage, orders.Summon(card.name))
        return orders.Summon(card.name, _square(target) if target else None)

    def move(self, text: str) -> Order | None:
        found = _match(
            rf"(?:(.+?) )??(?:from ({_SQUARE}) )?(?:up |down |back |over |across )?(to|towards?|next to|->) (.+)", text
        )
        found = found or _match(rf"(.+?)()[ -]()({_SQUARE})", text)
        if not found:
            return None
        piece = " at ".join(part for part in found.group(1, 2) if part) or WARLORD
        return orders.Move(self.named(piece), self.named(found[4]), found[3].lower().startswith("toward"))

    def attack(self, text: str) -> Order | None:
        found = _match(rf"(?:at )?(.+?)(?: (?:with|using) (.+?))?(?: from ({_SQUARE}))?(?: exit ({_SQUARE}))?", text)
        if not found:
            return None
        target, attacker, square, exit = found.groups()
        squares = (_square(given) if given else None for given in (square, exit))
        return orders.Attack(self.named(target), self.named(attacker) if attacker else None, *squares)

    def discard(self, text: str) -> Order | None:
        return orders.Discard(self.cards.find(text)) if text else None

    def ask(self, text: str) -> Order | None:
        when: Any = text.lower().removeprefix("me ")
        return orders.SetAsk(when) if when in ("always", "default", "never") else None

    def deck(self, text: str) -> Order | None:
        if not re.search(r"[\d,]", text):
            return orders.ChooseDeck(self.decks.find(re.sub("(?i) deck$", "", text))) if text else None
        return orders.BuildDeck(read_copies(text.split(","), self.cards))

    def block(self, text: str) -> Order | None:
        squares: list[Square] = []
        for item in re.split(r"(?:[ ,]|\band\b)+", re.sub(r" ?- ?| to ", "-", text.lower()).strip(" ,")):
            if not (found := _match(r"([a-z]\d+)(?:-([a-z]\d+))?", item)):
                return None
            squares += rectangle(_square(found[1]), _square(found[2] or found[1]))
        return orders.Blockade(tuple(dict.fromkeys(squares)))

    def condition(self, text: str) -> Condition | None:
        if found := _match(rf"(?:my )?(?:mp|mind points){_COMPARE}", text):
            return orders.MindPointsAre(cast(orders.Comparison, found[1]), int(found[2]))
        if found := _match(rf"(.+?)(?:'s)? life{_COMPARE}", text):
            return orders.LifeIs(self.named(found[1]), cast(orders.Comparison, found[2]), int(found[3]))
        if found := _match(r"(.+?) (?:(is (?:still )?alive|survives|lives)|is dead|dies)", text):
            return orders.IsAlive(self.named(found[1]), alive=bool(found[2]))
        return None

    def rewordings(self, text: str) -> Iterator[str]:
        if found := _match(r"(.+?) (?:attacks?|shoots?|hits?) (.+)", text):
            yield f"attack {found[2]} with {found[1]}"
        if found := _match(r"(.+?) (?:(?:moves?|goes|go) )?((?:to|towards?|->) .+)", text):
            yield f"move {found[1]} {found[2]}"
        if found := _match(r"(?:(?:cast|play|use) )?(\S+) (?:on )?(.+)", text):
            spell = self.cards.get(found[1])
            if spell and self.data.by_name[spell].type == "spell":
                yield f"cast {spell} on {found[2]}"
        if card := self.cards.get(text):
            yield f"cast {card}"
        yield from (f"deck {deck}" for word in text.split() if (deck := self.decks.get(word)))

    def expand(self, text: str) -> list[str]:
        if found := _match(r"(summon) (?:([2-4]) ?x? (.+)|(.+) x ?([2-4]))", text):
            return [f"summon {found[3] or found[4]}"] * int(found[2] or found[5])
        if found := _match(r"(summon |discard |(?:attack|shoot|hit) .+ with )(.+)()", text) or _match(
            r"(move )(.+?)( (?:to|towards?) .+)", text
        ):
            return [found[1] + item + found[3] for item in re.split(r",? and |, ", found[2])]
        return [text]
