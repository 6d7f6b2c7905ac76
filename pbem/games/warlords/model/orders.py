"""What a Warlords player can order, and the conditions an `if` can test."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Condition, Count, Order, Shape
from pbem.games.warlords.model.board import Colour, Square
from pbem.games.warlords.model.figures import Amount, Copies, Name, Word

Comparison: TypeAlias = Literal["<", "<=", "=", ">=", ">"]
Ask: TypeAlias = Literal["default", "always", "never"]
Policy: TypeAlias = Literal["careful", "press", "stop"]
Purpose: TypeAlias = Literal[
    "first turn", "mind points", "life", "strength", "speed", "damage", "draw", "chance", "turn"
]


class Named(Shape, frozen=True, omit_defaults=True):
    """A piece, card, spell, deck or square as a player points it out: "enemy Archer", "Sword 7", "deck 2" or "f7".

    A name may be one word of the card's, its initial as the board shows it, or "it", "everyone", "creature" or "deck".
    With `several`, it is all the player's creatures of that name, as those that move or attack.
    """

    name: Name | None = None
    number: Annotated[int, Meta(ge=1, le=999_999)] | None = None
    side: Literal["my", "enemy"] | Colour | None = None
    square: Square | None = None
    several: Literal["both", "every"] | None = None

    def __str__(self) -> str:
        words = " ".join(str(part) for part in (self.several, self.side, self.name, self.number) if part)
        return f"{words} at {self.square}" if self.name and self.square else self.square or words


IT = Named("it")
EVERYONE = Named("everyone")
NOBODY = Named("nobody")
CREATURE = "creature"
DECK = "deck"
# As the goal of a move, the castle of its side, or one's own.
CASTLE = "castle"
# The topic under which the wish list of a search is kept.
SEARCH = "search"
Targets: TypeAlias = Annotated[tuple[Named, ...], Meta(max_length=200)]
Words: TypeAlias = Annotated[tuple[Word, ...], Meta(max_length=8)]


def _details(on: str, targets: Targets, x: int | None, words: Words) -> str:
    parts = ((on, ", ".join(map(str, targets))), ("for", "" if x is None else str(x)), ("as", ", ".join(words)))
    return "".join(f" {word} {value}" for word, value in parts if value)


class ChooseDeck(Order, frozen=True):
    """Play with a ready-made deck."""

    name: Name

    def __str__(self) -> str:
        return f"deck {self.name}"


class BuildDeck(Order, frozen=True):
    """Play with a deck of one's own."""

    cards: Annotated[tuple[Copies, ...], Meta(min_length=1, max_length=250)]

    def __str__(self) -> str:
        return "deck " + ", ".join(f"{copies.count} {copies.card}" for copies in self.cards)


class Blockade(Order, frozen=True):
    squares: Annotated[tuple[Square, ...], Meta(max_length=169)]

    def __str__(self) -> str:
        return "block " + (" ".join(self.squares) or "nothing")


class Cast(Order, frozen=True):
    """Play a spell. `words` are its options, and `partner` is a second card that it lets one play with it."""

    verb: ClassVar[tuple[str, str]] = "cast", "on"

    card: Name
    targets: Targets = ()
    x: Amount | None = None
    words: Words = ()
    partner: Name | None = None

    def __str__(self) -> str:
        partner = f" with {self.partner}" if self.partner else ""
        return f"{self.verb[0]} {self.card}{partner}{_details(self.verb[1], self.targets, self.x, self.words)}"


class Summon(Cast, frozen=True):
    """Play a creature. With no target, the first free summoning square is used."""

    verb: ClassVar[tuple[str, str]] = "summon", "at"


class Activate(Order, frozen=True):
    """Use an ability of a creature, or of a spell in play."""

    source: Named
    targets: Targets = ()
    x: Amount | None = None
    words: Words = ()

    def __str__(self) -> str:
        return f"use {self.source}{_details('on', self.targets, self.x, self.words)}"


class Move(Order, frozen=True):
    """Go to a square by a shortest route. With `toward`, or a piece as the goal, get as near as possible."""

    piece: Named
    goal: Named
    toward: bool = False

    def __str__(self) -> str:
        return f"move {self.piece} {'toward' if self.toward else 'to'} {self.goal}"


class Attack(Order, frozen=True):
    """The attacker first walks into range if it has to. `exit` is where a Shadow Walker leaves an obstacle."""

    target: Named
    attacker: Named | None = None
    square: Square | None = None
    exit: Square | None = None

    def __str__(self) -> str:
        parts = (("attack", self.target), ("with", self.attacker), ("from", self.square), ("exit", self.exit))
        return " ".join(f"{word} {value}" for word, value in parts if value)


class Discard(Order, frozen=True):
    """Name a card to give up if the hand is over the limit at the end of the turn."""

    home_phase: ClassVar[str | None] = "discard"

    card: Name

    def __str__(self) -> str:
        return f"discard {self.card}"


class Choose(Order, frozen=True):
    """Answer a card that has left a choice to the player."""

    targets: Annotated[tuple[Named, ...], Meta(min_length=1, max_length=200)]

    def __str__(self) -> str:
        return "choose " + ", ".join(map(str, self.targets))


class IsAlive(Condition, frozen=True):
    piece: Named
    alive: bool = True

    def __str__(self) -> str:
        return f"{self.piece} is {'alive' if self.alive else 'dead'}"


class LifeIs(Condition, frozen=True):
    piece: Named
    comparison: Comparison
    amount: Amount

    def __str__(self) -> str:
        return f"{self.piece} life {self.comparison} {self.amount}"


class MindPointsAre(Condition, frozen=True):
    comparison: Comparison
    amount: Amount

    def __str__(self) -> str:
        return f"mp {self.comparison} {self.amount}"


class Cue(Shape, frozen=True, omit_defaults=True):
    """A moment to watch for. `by` is who acts (a side, or one of its pieces), and `on` is whom it befalls."""

    does: Literal[
        "casts",
        "summons",
        "uses",
        "attacks",
        "moves",
        "enters",
        "dies",
        "rolls",
        "starts",
        "ends",
        "acted",
        "every turn",
    ]
    by: Named | None = None
    card: Name | None = None
    on: Named | None = None
    purpose: Purpose | None = None
    comparison: Comparison | None = None
    amount: Amount = 0

    def __str__(self) -> str:
        by = "anyone" if not self.by else "I" if self.by == Named(side="my") else self.by
        match self.does:
            case "dies":
                return f"{self.on} is dying"
            case "enters":
                return f"{by} is about to enter {self.on or 'any square'}"
            case "starts" | "ends":
                return f"{self.by or 'any'} turn {self.does}"
            case "acted":
                return f"{by} has acted"
        test = self.comparison and f"{self.comparison} {self.amount}"
        on = self.on and (str(self.on) if self.does == "attacks" else f"on {self.on}")
        does = self.does.removesuffix("s") if by == "I" else self.does
        return " ".join(str(part) for part in (by, does, self.card, self.purpose, test, on) if part)


# The end of the player's own main phase.
EVERY_TURN = Cue("every turn")


class Private(Order, frozen=True):
    """An order that needs no prompt, and that no other seat learns of."""

    anytime: ClassVar[bool] = True


class Standing(Private, frozen=True):
    """Answer by itself when the cue comes: once, unless it says `repeat`. Only for EVERY_TURN may it move or attack."""

    cue: Cue
    order: Cast | Activate | Move | Attack
    condition: IsAlive | LifeIs | MindPointsAre | None = None
    repeat: bool = False

    def __str__(self) -> str:
        if self.cue == EVERY_TURN:
            return f"{self.order} every turn"
        condition = f" and {self.condition}" if self.condition else ""
        return f"if {self.cue}{condition} then {self.order}" + (" repeat" if self.repeat else "")


class Cancel(Private, frozen=True):
    """Drop the standing order with this number in the report, or all of them."""

    number: Count | None = None

    def __str__(self) -> str:
        return f"cancel {'all' if self.number is None else self.number}"


class SetAsk(Private, frozen=True):
    """Say when the game should wait for an answer. It replaces any `ask when`."""

    when: Ask

    def __str__(self) -> str:
        return f"ask {self.when}"


class AskWhen(Private, frozen=True):
    """Be asked at this cue as well."""

    cue: Cue

    def __str__(self) -> str:
        return f"ask when {self.cue}"


class Snooze(Private, frozen=True):
    """Be asked nothing more before one's own turn."""

    def __str__(self) -> str:
        return "ask nothing until my turn"


class SetPolicy(Private, frozen=True):
    """What the rest of one's orders do after an enemy has answered."""

    policy: Policy

    def __str__(self) -> str:
        return f"policy {self.policy}"


class Prefer(Private, frozen=True):
    """Settle in advance a choice that would not be worth a letter: "discard", "sacrifice", "draw" or a card's."""

    topic: Name
    targets: Targets = ()
    words: Words = ()

    def __str__(self) -> str:
        return f"prefer {self.topic}: {', '.join(map(str, (*self.targets, *self.words))) or 'default'}"
