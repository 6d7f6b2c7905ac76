"""How a card plugs into the rules, which know no card by name.

A card in play is a Source. It can replace a Replaceable or add to it, act at a set
moment of the turn, and have its say in a Query such as a price or a prohibition.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Seat
from pbem.games.warlords.model.figures import PROTECTION_FROM_MAGIC, CardFigures, Figure, Keyword, Rarity
from pbem.games.warlords.model.state import Action, Duration, Effect, Mark, Part, Piece, PieceId, State
from pbem.games.warlords.rules.undoing import Undoable

# After this many steps in one move, triggers and standing orders are dropped.
BACKSTOP = 50_000


@dataclass(frozen=True)
class Source:
    """One card in play: a part of a creature, or an effect. `piece` is that creature, or the effect's bearer."""

    name: str
    controller: Seat
    piece: Piece | None
    part: Part | None = None
    effect: Effect | None = None

    @property
    def key(self) -> str:
        if self.effect:
            return f"{self.effect.id}/{self.name}"
        # Two cards of one name may be merged into a piece.
        alike = [part for part in self.piece.parts if part.name == self.name] if self.piece else []
        return f"{self.id}/{self.name}" + "+" * next((n for n, part in enumerate(alike) if part is self.part), 0)

    @property
    def id(self) -> PieceId:
        assert self.piece
        return self.piece.id

    @property
    def holder(self) -> Seat:
        """Who uses its abilities, and whose rounds it keeps: its piece's controller, if it has one."""
        return self.piece.controller if self.piece else self.controller

    @property
    def counters(self) -> int:
        return (self.effect or self.part or Part("X", "0", "0")).counters

    @property
    def spell(self) -> Effect:
        assert self.effect
        return self.effect

    def is_(self, piece: PieceId | None) -> bool:
        """Whether this is that very creature."""
        return bool(self.part) and self.id == piece

    def bears_on(self, piece: PieceId | None) -> bool:
        """Whether this is an effect on that piece."""
        return bool(self.effect and self.piece and self.piece.id == piece)


def word(spell: Action | Effect, printed: str) -> Any:
    """What a word of a spell's text reads now."""
    return next((swap.now for swap in spell.swaps if swap.printed == printed), printed)


def is_a(piece: Piece, spell: Action | Effect, printed: Literal["Creature", "Warlord"]) -> bool:
    """Whether the piece is what that word of the spell now names."""
    return piece.mind is not None if word(spell, printed) == "Warlord" else not piece.is_warlord


class Replaceable(Undoable, frozen=True, kw_only=True):
    """Whatever a card might change or add to. Each card in play may replace it once."""

    replaced_by: tuple[str, ...] = ()

    def happen(self, context: Context[State]) -> Consequences | None:
        """None if it turns out not to happen at all, so that nothing follows from it."""
        raise NotImplementedError

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        replacements = hooks(state, ("instead", type(self)))
        for source, replacement in sorted(replacements, key=lambda found: CARDS[found[0].name].ranks[type(self)]):
            if source.key not in self.replaced_by and (others := replacement(state, source, self)) is not None:
                seen = (*self.replaced_by, source.key)
                context.explain(partial(self._changed, source.name, others))
                return [replace(item, replaced_by=seen) if isinstance(item, Replaceable) else item for item in others]
        consequences = self.happen(context)
        if consequences is None or context.steps_run > BACKSTOP:
            return consequences or []
        triggers = active_first(state, hooks(state, ("after", type(self))))
        return [*consequences, *(item for source, trigger in triggers for item in trigger(state, source, self))]

    def _changed(self, card: str, others: Consequences) -> str:
        before = getattr(self, "amount", None)
        after = next((getattr(other, "amount", None) for other in others if type(other) is type(self)), before)
        return "" if after == before else f"{card} changes the amount from {before} to {after}."


class Rank(IntEnum):
    """The order in which replacements apply. Within a rank the oldest comes first."""

    PROHIBITION = 0
    REDIRECTION = 1
    ARITHMETIC = 2
    PREVENTION = 3


F = TypeVar("F", bound=Callable[..., Any])
H = TypeVar("H", bound=Replaceable)
Moment: TypeAlias = Literal["own round", "every round", "every turn", "turn has begun", "end of every turn"]
Resolution: TypeAlias = Callable[[State, Action], Consequences]
Replacement: TypeAlias = Callable[[State, Source, H], Consequences | None]
Trigger: TypeAlias = Callable[[State, Source, H], Consequences]
Deed: TypeAlias = Callable[[State, Source], Consequences]
Objection: TypeAlias = Callable[[State, Action], str | None]


class Query(Generic[F]):
    """A question that the rules put to every card in play."""

    def __call__(self, state: State) -> Iterator[tuple[Source, F]]:
        return hooks(state, self)


# A keyword that the source gives a piece.
GRANTS = Query[Callable[[State, Source, Piece], Keyword | None]]()


@dataclass(frozen=True)
class Aim:
    """One target of a card or ability: the things of the right sort, and why one of them will not do."""

    noun: str
    pool: Callable[[State, Action], Iterable[Mark]]
    objection: Callable[[State, Action, Mark], str | None] = lambda state, action, mark: None
    # Whose things it is usually meant for, which decides what a bare name points at.
    friendly: bool = False
    # "many" takes all the names that are left; "first" falls back on the first legal thing.
    count: Literal["one", "many", "optional", "any", "first"] = "one"
    # Further names give new targets to the spell that this one is aimed at.
    retargets: bool = False
    # The names are a wish list for a search, which the other players do not learn.
    private: bool = False
    # It may name what an earlier target already has.
    repeats: bool = False
    # Only a piece with a mind will do.
    minded: bool = False
    # It may be in play or on the stack. In an answer, one in play must be named.
    answers: bool = False
    # Why the targets, each legal alone, do not go together.
    together: Objection | None = None


@dataclass(kw_only=True)
class Playable:
    """What a card and an activated ability have in common."""

    aims: Sequence[Aim] = ()
    # The values of X that the player may name, and the one taken if they name none.
    x: range | None = None
    usual_x: int | None = None
    # X, where the table decides it and the player does not.
    given_x: Callable[[State, Action], int] | None = None
    # Mind points on top of the fixed cost.
    extra: Callable[[State, Action], int] | None = None
    # Each legal way to fill in `as ...`. The first is taken if the player names none.
    options: Callable[[State, Action], Sequence[tuple[str, ...]]] | None = None
    objection: Objection | None = None
    resolution: Resolution | None = None

    def resolves(self, resolution: Resolution) -> Resolution:
        self.resolution = resolution
        return resolution

    def unless(self, objection: Objection) -> Objection:
        """Return why it cannot be played now."""
        self.objection = objection
        return objection


@dataclass(kw_only=True)
class Ability(Playable):
    """Costs are multiplied by X where it is `repeatable`. One that costs nothing works once a turn."""

    word: str | None = None
    cost: int = 0
    life: int = 0
    counters: int = 0
    repeatable: bool = False
    # What else it costs. That lifts the limit of once a turn.
    sacrifice: Callable[[State, Action], PieceId] | None = None
    # It uses up a creature by its effect, which lifts that limit too.
    consumes: bool = False
    # A "beginning" one is judged as the turn began, so it may be ordered at any point of it.
    timing: Literal["fast", "slow", "own turn", "beginning", "first thing", "others' turns"] = "fast"
    once_a: Literal["turn", "round"] | None = None
    # The balanced rules allow it once in its player's own turn.
    curbed: bool = False
    anyone: bool = False
    # It is an attack by its creature on its target, and can be answered as one.
    attack: bool = False
    # Its limit counts once for each attack that its creature has.
    per_attack: bool = False
    # It casts a copy of the spell that its effect keeps, at `cost` times that spell's own.
    recasts: bool = False
    # It takes an action back, and so is not one to take back.
    undoes: bool = False


@dataclass(frozen=True)
class Body:
    """What a creature card brings to the board."""

    life: Figure
    part: Part


@dataclass(kw_only=True)
class Definition(Playable):
    """A card's figures, which a new game records, and its behaviour, which stays here."""

    figures: CardFigures
    # How long it stays in play as an effect, borne by its first target if that is a piece.
    lasts: Duration | None = None
    counters: int = 0
    controls: bool = False
    # The words of its text that another card may change. In a tuple, the printed word comes with all it may become.
    words: tuple[str | tuple[str, ...], ...] = ()
    # Whether it is good for its caster's side when it has no target, so that nobody need be asked.
    harmless: bool = False
    # Its resolution finds a place for its own card, and makes any effect itself.
    keeps_card: bool = False
    # Once it is in play its targets are no longer what it named, so it cannot be copied or given others.
    spends_targets: bool = False
    # What it does to a target as it comes to rest there, when it is cast or moved.
    settles: Callable[[State, Effect], Consequences] | None = None
    # It makes a slow spell, cast with it, fast.
    carries: bool = False
    # It copies or keeps another spell, so no copy of such a card may be aimed at it.
    copies: bool = False
    # It has a hand and mind points of its own.
    has_mind: bool = False
    # It is summoned to a secret square.
    hides: bool = False
    # It summons its target anew, so the square that it names is as secret as that card's.
    hides_copy: bool = False
    casts_a_turn: int = 2
    # It can give more mind points than it costs, so recasting it would never end.
    pays_back: bool = False
    # All its targets for each of these first ones, when it is spread. Without this they share its further targets.
    spreads: Callable[[State, Action, Sequence[Mark]], Iterable[tuple[Mark, ...]]] | None = None
    # The words that `prefer` takes for it, the default first.
    preferences: tuple[str, ...] = ()
    body: Callable[[State, Action, Body], Body] | None = None
    abilities: list[Ability] = field(default_factory=list)
    hooks: dict[object, Any] = field(default_factory=dict)
    ranks: dict[type, Rank] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.figures.name

    def enters(self, body: Callable[[State, Action, Body], Body]) -> None:
        """Change the printed body that it arrives with."""
        self.body = body

    def ability(self, **details: Any) -> Ability:
        self.abilities.append(ability := Ability(**details))
        if ability.repeatable:
            ability.x, ability.usual_x = range(1, 1000), 1
        return ability

    def instead(self, kind: type[H], rank: Rank = Rank.ARITHMETIC) -> Callable[[Replacement[H]], Replacement[H]]:
        """Return what happens in its place, or None to leave it be."""
        self.ranks[kind] = rank
        return self._hooking(("instead", kind))

    def after(self, kind: type[H]) -> Callable[[Trigger[H]], Trigger[H]]:
        """Return what follows it. The state is still as it was before."""
        return self._hooking(("after", kind))

    def at(self, moment: Moment) -> Callable[[Deed], Deed]:
        return self._hooking(moment)

    def answers(self, query: Query[F]) -> Callable[[F], F]:
        return self._hooking(query)

    def _hooking(self, key: object) -> Callable[[Any], Any]:
        _HOOKED.setdefault(key, set()).add(self.name)
        return lambda hook: self.hooks.setdefault(key, hook)


# The names of the cards that have each hook.
_HOOKED: dict[object, set[str]] = {}
CARDS: dict[str, Definition] = {}


def _define(name: str, type: Any, rarity: Rarity, cost: int | str, figures: dict[str, Any], more: Any) -> Definition:
    """A price such as "2+X" costs its leading number, and `extra` says what the rest comes to."""
    fixed = str(cost).partition("+")[0]
    told = {key: more.pop(key) for key in ("aliases", "fast", "usage") if key in more}
    printed = CardFigures(
        **{"aliases": (), **told, **figures},
        name=name,
        type=type,
        cost=int(fixed) if fixed.isdigit() else 0,
        price=str(cost),
        rarity=rarity,
        text=more.pop("text", ""),
    )
    CARDS[name] = Definition(figures=printed, **more)
    return CARDS[name]


def creature(
    name: str,
    rarity: Rarity,
    cost: int | str,
    life: int | Figure,
    strength: int | Figure,
    speed: int | Figure,
    *keywords: Keyword,
    **more: Any,
) -> Definition:
    """`more` takes `text`, `aliases`, `usage` and the fields of Definition."""
    figures = {"life": str(life), "strength": str(strength), "speed": str(speed), "keywords": keywords}
    return _define(name, "creature", rarity, cost, figures, more)


def spell(name: str, rarity: Rarity, cost: int | str, *aims: Aim, **more: Any) -> Definition:
    """`more` takes `text`, `fast`, `aliases`, `usage` and the fields of Definition."""
    return _define(name, "spell", rarity, cost, {}, {"aims": aims, **more})


def sources(state: State, names: Container[str]) -> list[Source]:
    """The cards of these names that have a say just now, oldest first."""
    found: list[tuple[int, Source]] = []
    for piece in state.pieces.values():
        for part in piece.parts:
            if part.name in names:
                found.append((piece.age, Source(part.name, piece.controller, piece, part)))
    for effect in state.effects:
        if effect.name in names and (source := _in_force(state, effect)):
            found.append((effect.id, source))
    return [source for _, source in sorted(found, key=lambda aged: aged[0])]


def hooks(state: State, key: object) -> Iterator[tuple[Source, Any]]:
    return ((source, CARDS[source.name].hooks[key]) for source in sources(state, _HOOKED.get(key, ())))


def active_first(state: State, found: Iterable[tuple[Source, Any]]) -> list[tuple[Source, Any]]:
    return sorted(found, key=lambda pair: pair[0].controller != state.turn.seat)


def has_begun(state: State, effect: Effect) -> bool:
    if effect.duration != "bearer's next turn":
        return True
    bearer = state.pieces.get(effect.bearer or "")
    return bool(bearer and state.turn.number > effect.began and state.turn.seat == bearer.controller)


def _in_force(state: State, effect: Effect) -> Source | None:
    bearer = state.pieces.get(effect.bearer or "")
    if (effect.bearer and not bearer) or not has_begun(state, effect):
        return None
    ignored = bearer and state.is_spell(effect.name) and not _wards(state, effect, bearer) and warded(state, bearer)
    return None if ignored else Source(effect.name, effect.controller, bearer, effect=effect)


def _wards(state: State, effect: Effect, piece: Piece) -> bool:
    grants = CARDS[effect.name].hooks.get(GRANTS) if effect.name in CARDS else None
    source = Source(effect.name, effect.controller, piece, effect=effect)
    return bool(grants) and grants is not None and grants(state, source, piece) == PROTECTION_FROM_MAGIC


def warded(state: State, piece: Piece) -> bool:
    """Protection from Magic, which shuts out every spell but the one that gives it."""
    return any(PROTECTION_FROM_MAGIC in part.keywords for part in piece.parts) or any(
        effect.bearer == piece.id and _wards(state, effect, piece) for effect in state.effects
    )
