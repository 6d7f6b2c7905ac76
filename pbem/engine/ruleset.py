"""What a game supplies to the engine. docs/developing/hooks.md describes each hook.

Seven hooks are mandatory: `grammar` and `narrate` here, and five in Rules. A default never lets the conformance
suite pass a game that it could not check: it fails, and names the hook to write.
"""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, ClassVar

import msgspec

from pbem.engine.choices import Choice, ChoiceGroup, ChoiceList, all_choices, choices_named, grouped_choices
from pbem.engine.desk import Desk, Preview
from pbem.engine.orders import End
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.records import Correction, Fact, Order, Seat, Setup, Shape
from pbem.engine.render.picture import Picture
from pbem.engine.render.report import Block, Brief, Section, listing
from pbem.engine.rules import Rules, StateT, ViewT
from pbem.engine.search import Effort, best_plan
from pbem.engine.shelf import Shelf
from pbem.engine.steps import Step
from pbem.engine.stored_types import Types

# How often the default choices draw random orders in search of legal ones, and the most orders of the default bot.
_DRAWS, _BOT_ORDERS = 50, 8
# The default plans change the bot's answer at so many places, and in so many ways in all.
_CHANGED_PLACES, _CHANGES = 4, 15


class Ruleset(Rules[StateT, ViewT]):
    id: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]
    # Raise it whenever the same orders and dice could give other facts.
    version: ClassVar[int]
    seats: ClassVar[range]
    types: ClassVar[Types]
    # Whether everyone may see every die, and its explanation, while the game runs.
    open_dice: ClassVar[bool] = False
    effort: Effort = Effort()

    @property
    def seat_range(self) -> str:
        return f"{self.seats[0]} to {self.seats[-1]}" if len(self.seats) > 1 else str(self.seats[0])

    @abstractmethod
    def grammar(self, setup: Setup) -> Grammar:
        """The orders that players may type."""

    @abstractmethod
    def narrate(self, setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> Sequence[Block]:
        """Tell as a story any selection, in order, of the facts that reached this seat.

        It has no default, because the search for leaks takes what the story tells to be told on purpose.
        """

    # Setting up.

    def data(self, options: Any, seats: int, shelf: Shelf) -> Shape:
        """The figures a new game records, so that later edits never change it. May raise BadSetup."""
        return self.types.data()

    def inspect(self, shelf: Shelf) -> tuple[Sequence[str], Sequence[str]]:
        """A line for each map or module that a game can name, and one for each mistake, by file and field."""
        return (), [f"{path}: {self.name} takes no files of a host's own." for path in shelf]

    def likely_turns(self, setup: Setup) -> int | None:
        """How many turns, one after another, a game usually waits for. Invitations tell its length from this."""
        return None

    def catalog(self) -> Sequence[Shape]:
        """The cards or units, each with `name` and `aliases`."""
        return ()

    def stage(self, position: Any) -> Step:
        """A step to use in place of `opening`, which lays out a scenario's position and plays on from it."""
        raise ValueError(f"{self.name} can only be played from its beginning, so leave the position out")

    # Showing.

    def report(self, desk: Desk[ViewT]) -> Sequence[Section]:
        """The position, and what the seat can do about it. By default, the view's fields and the bot's first order."""
        fields = msgspec.to_builtins(desk.view)
        lines = (f"{name.replace('_', ' ')}: {_in_words(value)}" for name, value in fields.items())
        examples = desk.examples(self.bot(desk)) if desk.question else []
        return [listing("The position", lines), Section("What you can do", examples)]

    def brief(
        self, desk: Desk[ViewT], earlier: Desk[ViewT], facts: Sequence[Fact], report: Sequence[Section], /
    ) -> Brief | None:
        """What a letter says of `facts` and of the desk's `report`, which are attached in full. By default, all.

        `earlier` is the desk as the seat last answered from it. What that showed need not be explained again.
        """
        return None

    def picture(self, desk: Desk[ViewT], facts: Sequence[Fact], /) -> Picture | None:
        """The position drawn. `facts` are those that reached the seat lately, in order, for arrows."""
        return None

    def shows_dice(self, fact: Fact) -> bool:
        """Whether this fact tells its audience how dice fell. Without `open_dice`, these stand for the rolls."""
        return False

    # Choosing.

    def preview(self, desk: Desk[ViewT], orders: Sequence[Order], /) -> Preview:
        """The game after a legal draft with no `end`. Write it only if orders do not run as they are written."""
        return desk.preview(orders)

    def choices(self, desk: Desk[ViewT], preview: Preview, /) -> Iterable[Choice | ChoiceGroup]:
        """The orders that could follow the draft, `end` aside. By default, the legal ones among `random_orders`."""
        random = _settled(desk)
        drawn = dict.fromkeys(order for _ in range(_DRAWS) for order in self.random_orders(desk, random))
        legal = (Choice(order) for order in drawn if order != End() and desk.allows(*preview.orders, order))
        return [ChoiceGroup((), legal, partial=True)]

    def bot(self, desk: Desk[ViewT]) -> Sequence[Order]:
        """A legal answer to the desk's question, the same each time. By default, random choices or else silence."""
        return self._chosen_at_random(desk)

    def easy_bot(self, desk: Desk[ViewT]) -> Sequence[Order]:
        """A gentler answer, for a learner. By default the bot's, but random choices in half its turns."""
        is_turn = desk.question and desk.question.pace == "turn"
        is_careless = is_turn and _settled(desk, "easy").randrange(2) == 0
        return self._chosen_at_random(desk) if is_careless else self.bot(desk)

    def hard_bot(self, desk: Desk[ViewT]) -> Sequence[Order]:
        """Whichever of `plans` fares best in games made by `guess`, played on by `bot`, and judged by `worth`."""
        random = _settled(desk, "hard")
        plans = dict.fromkeys(map(tuple, self.plans(desk, random)))
        return list(best_plan(desk, list(plans), self.effort, random))

    def plans(self, desk: Desk[ViewT], random: Random, /) -> Iterable[Sequence[Order]]:
        """Legal answers for the hard bot to try, the likeliest first. By default the bot's, then with a change."""
        yield (usual := self.bot(desk))
        body = [order for order in usual if order != End()]
        places = sorted(random.sample(range(len(usual)), min(len(usual), _CHANGED_PLACES)))
        for at in places:
            listed = list_choices(desk, self.preview(desk, body[:at])).choices
            others = [choice.order for choice in listed if not choice.unlikely and choice.order not in (*body, End())]
            for other in random.sample(others, min(len(others), _CHANGES // len(places))):
                for changed in ([*body[:at], other, *body[at + 1 :]], [*body[:at], other]):
                    if legal := next((plan for plan in ([*changed, End()], changed) if desk.allows(*plan)), None):
                        yield legal
                        break

    def guess(self, desk: Desk[ViewT], random: Random, /) -> StateT | None:
        """A whole game that fits the view, with its secrets drawn at random. None is `imagine` and then `reshuffle`."""
        return None

    def worth(self, state: StateT, seat: Seat, /) -> float:
        """The seat's chance of winning an unfinished game, from 0 to 1. By default, one in two."""
        return 0.5

    def explain(self, desk: Desk[ViewT], orders: Sequence[Order], /) -> Sequence[str]:
        """For a hint, a short line on why `bot` gives each of these orders. By default, what its verb is for."""
        summaries = {word: verb.summary for verb in self.grammar(desk.setup).verbs for word in verb.words}
        return [summaries.get(str(order).partition(" ")[0], "") for order in orders]

    def _chosen_at_random(self, desk: Desk[ViewT]) -> Sequence[Order]:
        random, orders = _settled(desk), list[Order]()
        for _ in range(_BOT_ORDERS):
            listed = list_choices(desk, self.preview(desk, orders)).choices
            if not (fresh := [c.order for c in listed if not c.unlikely and c.order not in (*orders, End())]):
                break
            orders.append(random.choice(fresh))
        if not orders:
            return [self.grammar(desk.setup).parse(desk.pending.prompts[0].question.default)]
        return [*orders, End()] if desk.allows(*orders, End()) else orders

    # Testing.

    def random_orders(self, desk: Desk[ViewT], random: Random) -> Sequence[Order]:
        """Orders of every kind, legal or not. The conformance suite plays them, and fails without any."""
        return ()

    def random_correction(self, state: StateT, random: Random) -> Correction | None:
        """A correction of any kind, usually one that can be made. The suite needs it if the game has corrections."""
        return None

    def scramble(self, state: StateT, seat: Seat, random: Random) -> None:
        """Change in place all that the rules hide from this seat. Write it from the rulebook, not from `view`.

        The suite needs it if a view hides anything, or if any fact is secret.
        """

    def spar(self, desk: Desk[ViewT], random: Random) -> Sequence[Order]:
        """What a seat plays in `pbem simulate`: the bot's orders, varied so that the whole game gets exercised."""
        return self.bot(desk)

    def features(self) -> Sequence[str]:
        """The cards, abilities or units whose use `pbem simulate` counts."""
        return ()

    def feature_used(self, fact: Fact) -> Sequence[str]:
        """Those of `features` that this fact shows in use."""
        return ()


def list_choices(desk: Desk[Any], preview: Preview, piece: str | None = None) -> ChoiceList:
    """All that the seat may do after a draft, or all that one piece or card may. Raises UnknownName."""
    if not desk.question:
        return ChoiceList()
    groups = grouped_choices(desk.ruleset.choices(desk, preview))
    if piece is not None:
        return choices_named(groups, piece)
    ending = [Choice(End())] * desk.allows(*preview.orders, End())
    return all_choices([*groups, ChoiceGroup((), ending)])


def _settled(desk: Desk[Any], *purpose: str) -> Random:
    return Random(msgspec.json.encode((desk.pending.prompts[0].id, desk.view, *purpose), order="deterministic"))


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name} {_in_words(each)}' for name, each in value.items())})"
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value)) or "none"
    return "none" if value is None else str(value)
