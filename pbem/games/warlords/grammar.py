"""Read Warlords orders as people type them."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pbem.engine import Grammar, Order, Setup, UnreadableOrder, Verb, listed
from pbem.games.warlords import corrections, cues, decklist, orders
from pbem.games.warlords.board import Square, rectangle
from pbem.games.warlords.figures import WARLORD, Data, Options
from pbem.games.warlords.reference import card_entry
from pbem.games.warlords.rules.cardbook import CARDS
from pbem.games.warlords.words import SQUARE, Words, items, match, square

_ON = "on|at|to|onto|against|targeting"


def grammar(setup: Setup[Options, Data]) -> Grammar:
    read = _Reader(setup)
    return Grammar(
        [
            Verb(
                ("summon",),
                "summon CARD [at SQUARE] [for X] [as OPTION]",
                "Bring in a creature.",
                partial(read.play, orders.Summon),
            ),
            Verb(
                ("cast", "play"),
                "cast CARD [on TARGET, ...] [for X] [as OPTION]",
                "Cast a spell.",
                partial(read.play, orders.Cast),
            ),
            Verb(("use",), "use CARD [on TARGET] [for X] [as OPTION]", "Use an ability of a card in play.", read.use),
            Verb(
                ("move", "go", "walk", "warp"),
                "move PIECE to|toward SQUARE|PIECE",
                'The route is found for you. With "toward" the piece gets as near as it can.',
                read.move,
            ),
            Verb(
                ("attack", "shoot", "hit"),
                "attack TARGET [with PIECE] [from SQUARE]",
                "The attacker first walks into range if it has to.",
                read.attack,
            ),
            Verb(("discard",), "discard CARD", "Name what goes if you finish with too many cards.", read.discard),
            Verb(("choose",), "choose TARGET, ...", "Answer a card that leaves you a choice.", read.choose),
            Verb(
                ("ask",),
                "ask always|default|never, ask when CUE, or ask nothing until my turn",
                f'When the game waits for your answer. "if CUE then ORDER [repeat]" answers with no letter. A '
                f"cue is one of {cues.CUES}.",
                read.ask,
            ),
            Verb(("cancel",), "cancel NUMBER|all", "Drop standing orders.", _cancel),
            Verb(
                ("policy",), "policy careful|press|stop", "What your other orders do after an enemy answers.", _policy
            ),
            Verb(
                ("prefer",),
                "prefer discard|sacrifice|draw|CARD: CHOICE, ...",
                "Settle a forced choice beforehand.",
                read.prefer,
            ),
            Verb(
                ("deck",),
                "deck NAME, or deck 4 CARD, 3 CARD, ...",
                "Before play. A list may also go a card a line.",
                read.deck,
            ),
            Verb(("block", "blockade"), "block SQUARE SQUARE-SQUARE ...", "Before play: place blockades.", _block),
        ],
        mentions=read.words.mentions,
        condition=partial(cues.condition, read.words),
        condition_usage=cues.CONDITIONS,
        phases=("main", "discard"),
        rewordings=read.rewordings,
        expand=_expand,
        standing=read.standing,
        gather=partial(decklist.gather, read.words.cards),
        lookup=lambda name: card_entry(setup.data.by_name[read.words.cards.find(name)]),
        corrections=corrections.verbs(read.words),
    )


class _Reader:
    def __init__(self, setup: Setup[Options, Data]) -> None:
        self.setup, self.words = setup, Words(setup)

    def _details(self, text: str) -> tuple[str, int | None, tuple[str, ...]]:
        """Take out the amount and the options, wherever they stand."""
        x, words = None, ""
        if found := match(r"(.+?),? (?:for (\d{1,4})|(?:with )?x ?= ?(\d{1,4}))(?: damage| life)?( .+)?", text):
            text, x = found[1] + (found[4] or ""), int(found[2] or found[3])
        if found := match(r"(.+?) as (.+?)( on .+)?", text):
            text, words = found[1] + (found[3] or ""), found[2]
        return text, x, self.words.words(words)

    def _leading_card(self, text: str) -> tuple[str, str]:
        """The card that a text opens with, and the rest."""
        parts = text.split()
        for size in range(min(6, len(parts)), 0, -1):
            if card := self.words.cards.get(" ".join(parts[:size])):
                rest = " ".join(parts[size:])
                # "Sword of Destrucion" is a slip, not a Sword.
                if not match(r"(?:of|and) .+", rest):
                    return card, rest
        found = match(rf"(.+?)(?: ((?:\d|(?:{_ON}|with) ).*))?", text)
        assert found
        return self.words.card(found[1]), found[2] or ""

    def play(self, verb: type[orders.Cast], text: str) -> Order | None:
        text, x, words = self._details(re.sub("(?i)^my ", "", text))
        if not text:
            return None
        (card, rest), partner = self._leading_card(text), None
        if found := match("with (.+)", rest):
            partner, rest = self._leading_card(found[1])
        if found := match(r"(\d{1,4})(?: (.+))?", rest):
            x, rest = int(found[1]), found[2] or ""
        if figures := self.setup.data.by_name.get(card):
            verb = orders.Summon if figures.type == "creature" else orders.Cast
        return verb(card, self.words.targets(re.sub(f"(?i)^(?:{_ON}) ", "", rest)), x, words, partner)

    def use(self, text: str) -> Order | None:
        text, x, words = self._details(text)
        if not (found := match(rf"(.+?(?: at {SQUARE})?)(?: (?:on|against|targeting) (.+))?", text)):
            return None
        return orders.Activate(self.words.named(found[1]), self.words.targets(found[2] or ""), x, words)

    def move(self, text: str) -> Order | None:
        found = match(
            rf"(?:(.+?) )??(?:from ({SQUARE}) )?(?:up |down |back |over |across )?(to|towards?|next to|->) (.+)", text
        )
        if not (found := found or match(rf"(.+?)()[ -]()({SQUARE})", text)):
            return None
        piece = " at ".join(part for part in found.group(1, 2) if part) or WARLORD
        return orders.Move(self.words.named(piece), self.words.named(found[4]), found[3].lower().startswith("toward"))

    def attack(self, text: str) -> Order | None:
        found = match(rf"(?:at )?(.+?)(?: (?:with|using) (.+?))?(?: from ({SQUARE}))?(?: exit ({SQUARE}))?", text)
        if not found:
            return None
        target, attacker, *squares = found.groups()
        by = self.words.named(attacker) if attacker else None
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
        if not (cue := cues.cue(self.words, watched)):
            return None
        condition = cues.condition(self.words, also) if also else None
        if also and not condition:
            raise UnreadableOrder("condition", f'After "and" comes one of {cues.CONDITIONS}.')
        found = match(r"(cast|play|use|attack) (.+?)(,? (?:repeat|every time))?", then)
        readers = {"use": self.use, "attack": self.attack}
        order = readers.get(found[1].lower(), partial(self.play, orders.Cast))(found[2]) if found else None
        if isinstance(order, orders.Attack) and order.attacker:
            order = orders.Activate(order.attacker, (order.target,))
        if not found or not isinstance(order, orders.Activate | orders.Cast):
            raise UnreadableOrder("standing.order", "A standing order casts a fast spell or uses an ability.")
        card = self.setup.data.by_name.get(order.card) if isinstance(order, orders.Cast) else None
        if card and not card.fast:
            raise UnreadableOrder("standing.slow", f"{card.name} is slow, so it could never answer anything.")
        return orders.Standing(cue, order, condition, bool(found[3]))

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
        if not re.search(r"[\d,]", text):
            return orders.ChooseDeck(self.words.decks.find(re.sub("(?i) deck$", "", text))) if text else None
        return orders.BuildDeck(decklist.read_list(self.setup, self.words.cards, text.split(",")))

    def rewordings(self, text: str) -> Iterator[str]:
        if found := match(r"when(?:ever)? (.+)", text):
            yield f"if {found[1]}"
        if found := match(r"(.+?) (?:attacks?|shoots?|hits?) (.+)", text):
            yield f"attack {found[2]} with {found[1]}"
        if found := match(r"(.+?) (?:(?:moves?|goes|go) )?((?:to|towards?|->) .+)", text):
            yield f"move {found[1]} {found[2]}"
        if self.words.cards.mentioned_in(" ".join(text.split()[:1])) or self.words.cards.get(text):
            yield f"cast {text}"
        yield from (f"deck {deck}" for word in text.split() if (deck := self.words.decks.get(word)))


def _cancel(text: str) -> Order | None:
    found = match(r"(?:standing order )?(\d{1,3})|all(?: standing orders)?", text)
    return orders.Cancel(int(found[1]) if found[1] else None) if found else None


def _policy(text: str) -> Order | None:
    policy: Any = text.lower()
    return orders.SetPolicy(policy) if policy in ("careful", "press", "stop") else None


def _block(text: str) -> Order | None:
    squares: list[Square] = []
    for item in re.split(r"(?:[ ,]|\band\b)+", re.sub(r" ?- ?| to ", "-", text.lower()).strip(" ,")):
        if not (found := match(r"([a-z]\d+)(?:-([a-z]\d+))?", item)):
            return None
        squares += rectangle(square(found[1]), square(found[2] or found[1]))
    return orders.Blockade(tuple(dict.fromkeys(squares)))


def _expand(text: str) -> list[str]:
    if match("pass until my (?:next )?turn", text):
        return [str(orders.Snooze())]
    if found := match(r"summon (?:([1-4]) ?x? (.+)|(.+) x ?([1-4]))", text):
        return [f"summon {found[2] or found[3]}"] * int(found[1] or found[4])
    found = match(r"(summon |discard |(?:attack|shoot|hit) .+ with )(.+)()", text)
    if found := found or match(r"(move )(.+?)( (?:to|towards?) .+)", text):
        return [found[1] + item + found[3] for item in re.split(r",? and |, ", found[2])]
    return [text]
