"""How a game declares its orders: verbs, and the roles that nouns fill."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from sys import intern
from typing import Any, Generic, Literal, NamedTuple

from typing_extensions import TypeVar

from pbem.engine.orders import UnreadableOrder
from pbem.engine.parsing.english import BY_THE_WAY, VIA, inflected, passive, phrases
from pbem.engine.parsing.scope import ADJECTIVE, HEADING, PRONOUN, Noun, Side
from pbem.engine.parsing.tokens import keys_of
from pbem.engine.records import Condition, Order

ReadT = TypeVar("ReadT", default=Order, covariant=True)
# Among a form's guesses, it stands for any word that means nothing else.
ANY_VERB = "anyverb"
_EVERYDAY, _GUESS = 0.75, 2.5


@dataclass(frozen=True)
class Verb(Generic[ReadT]):
    """A form that reads its own text. `read` gets the words after the verb, and returns None if they do not fit."""

    words: tuple[str, ...]
    usage: str
    summary: str
    read: Callable[[str], ReadT | None]


@dataclass(frozen=True, eq=False)
class Role:
    """A place in an order for nouns of some `kinds`, such as "piece square:1", where a square costs 1 more."""

    name: str
    kinds: str = ""
    # Its prepositions, and the cost of a noun that has none. With None it must have one.
    markers: str = ""
    bare: float | None = 0
    # Whose things usually fill it.
    side: "Side | Callable[[Clause], Side | None] | None" = None
    subject: bool = False
    plural: bool = False
    optional: bool = False
    # Whether its noun may stand for the verb, as a spell's name does in "have the mage Blast it".
    is_verb: bool = field(default=False, kw_only=True)
    # Whether a clause that is whole without it does not take it from the last, as "B to 6,6 too" takes no waypoints.
    is_own: bool = field(default=False, kw_only=True)
    # Words that fill it by themselves, under the value that each gives.
    choices: Mapping[Any, str] = field(default_factory=dict)

    @cached_property
    def costs(self) -> dict[str, float]:
        parts = (kind.partition(":") for kind in self.kinds.split())
        return {kind.replace("_", " "): float(cost or 0) for kind, _, cost in parts}

    @cached_property
    def signs(self) -> list[str]:
        """Of these words and <kinds> of word, a sentence that fills it has one."""
        kinds = (*self.costs, *["direction"] * (HEADING in self.costs))
        words = (" ".join(keys_of(phrase)) for words in self.choices.values() for phrase in phrases(words))
        return [*(f"<{kind}>" for kind in (*kinds, *[PRONOUN, ADJECTIVE] * bool(self.costs))), *words]


def flag(name: str, words: str) -> Role:
    return Role(name, optional=True, choices={True: words})


def waypoints(kinds: str) -> Role:
    return Role("via", kinds, VIA, None, plural=True, optional=True, is_own=True)


def passed(kinds: str, more_markers: str = "") -> Role:
    """What a piece keeps from or comes to, which adds nothing to its goal."""
    return Role("passed", kinds, f"{BY_THE_WAY} | {more_markers}", None, optional=True, is_own=True)


class Use(NamedTuple):
    """What a phrase does in one form. A verb's value is its plain form, and it is `told` if it ends in -s."""

    kind: Literal["verb", "marker", "choice", "noise"]
    value: Any = None
    role: Role | None = None
    cost: float = 0
    told: bool = False
    guessed: bool = False


@dataclass(frozen=True, eq=False)
class Form:
    """`build` gives the orders that a clause stands for, or None if it is no such order. It may raise UnreadableOrder.

    A form with no `summary` is another way to give one that has.
    """

    words: tuple[str, ...]
    usage: str
    summary: str
    build: Callable[["Clause"], Any]
    roles: Sequence[Role] = ()
    # Other verbs that people use, and those that may mean something else and so are only offered back.
    everyday: str = ""
    guesses: str = ""
    # Words that add nothing in this form.
    noise: str = ""
    # The cost of leaving the verb out. With None it cannot be.
    verbless: float | None = None

    @cached_property
    def uses(self) -> dict[str, tuple[Use, ...]]:
        table: dict[str, tuple[Use, ...]] = {}

        def add(phrase: str, use: Use) -> None:
            uses = table.get(key := intern(" ".join(keys_of(phrase))), ())
            if all(other.kind != use.kind or other.role is not use.role for other in uses):
                table[key] = *uses, use

        for verbs, cost in ((self.words, 0.0), (phrases(self.everyday), _EVERYDAY), (phrases(self.guesses), _GUESS)):
            for verb in verbs:
                use, (told, going) = Use("verb", verb, None, cost, guessed=cost == _GUESS), inflected(verb)
                add(verb, use)
                for is_told, others in ((True, told), (False, [*going, *passive(verb)])):
                    other = use._replace(told=is_told, cost=cost + 0.1)
                    for phrase in others:
                        add(phrase, other)
        for role in self.roles:
            for marker in phrases(role.markers):
                add(marker, Use("marker", marker, role))
            for value, words in role.choices.items():
                for phrase in phrases(words):
                    add(phrase, Use("choice", value, role))
        for phrase in phrases(self.noise):
            add(phrase, Use("noise", phrase))
        return table

    @cached_property
    def subject(self) -> Role | None:
        return next((role for role in self.roles if role.subject), None)


@dataclass(eq=False)
class Clause:
    """One form with its roles filled, as `build` gets it. `verb` is empty if it had none."""

    form: Form
    scope: Any
    verb: str
    fills: dict[str, list[Noun]]
    markers: dict[str, str]
    noise: frozenset[str]
    # The heading that it stands under, and what the `if` before it tests.
    heading: str = ""
    conditions: tuple[Any, ...] = ()
    # The last subject; the clause before it in its sentence; and for each role, the word before each of its nouns.
    earlier: Sequence[Noun] = ()
    previous: "Clause | None" = None
    links: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The writer's pieces that were named last, in an order or in talk.
    mentioned: Sequence[Noun] = ()
    # Whether its verb is that of the clause before, or of its heading.
    is_borrowed: bool = False
    # Its tokens.
    start: int = 0
    stop: int = 0

    # `build` may set these: what counts against this reading, and why its writer must be asked.
    cost: float = 0
    doubt: str = ""
    # What its writer should know before saying yes to it, if it comes to be offered.
    warning: str = ""
    # Those that "it" now means, if not the subject; and those that are told to stay as they are.
    focus: list[Noun] | None = None
    spared: Sequence[Noun] = ()
    # Whether it could as well be chat, and so needs a surer order beside it.
    is_faint: bool = False
    # Whether it hangs on a name that is an everyday word, so that any more words may make a mere phrase of it.
    is_everyday: bool = False
    # Whether it takes in the clause before, as "attack him" does "go after the Scout".
    replaces: bool = False

    built: Sequence[Any] = ()
    error: UnreadableOrder | None = None

    def __getitem__(self, role: str) -> Noun:
        return self.fills[role][0]

    def __contains__(self, role: str) -> bool:
        return role in self.fills

    def get(self, role: str) -> Noun | None:
        return self[role] if role in self.fills else None

    def all(self, role: str) -> list[Noun]:
        return self.fills.get(role, [])

    def value(self, role: str, default: Any = None) -> Any:
        return self[role].value if role in self.fills else default

    def marked(self, role: str, markers: Sequence[str]) -> bool:
        return self.markers.get(role) in markers

    def drop_heading(self, role: str) -> None:
        """Where a role has both a heading and a place, as in "north to 5,3", keep only the place."""
        way, *rest = self.all(role)
        is_placed = way.kind == HEADING and len(rest) == 1 and rest[0].kind not in (HEADING, *self.scope.pieces)
        link = "".join(self.links[role][1:])
        if is_placed and link and not link.endswith("and"):
            self.fills[role], self.markers[role], self.links = rest, link, {**self.links, role: [link]}

    @property
    def subjects(self) -> list[Noun]:
        return self.all(self.form.subject.name) if self.form.subject else []

    @property
    def is_waiting(self) -> bool:
        """Whether it follows a cue, which makes a standing order, and not a condition that is judged at once."""
        return any(not isinstance(test, Condition) for test in self.conditions)

    @property
    def is_plain(self) -> bool:
        """Whether it has the verb that `help` gives, and so is to be taken at its word."""
        return self.verb in self.form.words[:1]
