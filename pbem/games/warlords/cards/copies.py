"""Cards that copy a spell, a creature or a card."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from pbem.engine import Consequences, Context, IllegalOrder, Seat
from pbem.games.warlords.cards.answers import aimed_at
from pbem.games.warlords.cards.common import named_opponent, opponents
from pbem.games.warlords.cards.draws import Give
from pbem.games.warlords.model import board, facts
from pbem.games.warlords.model.evolve import cards_in
from pbem.games.warlords.model.figures import BLANK, WARLORD
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import Action, Effect, Mark, State
from pbem.games.warlords.rules import aims, casting, naming, targeting, zones
from pbem.games.warlords.rules.choosing import AskChoice, chosen
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import CARDS, Aim, spell
from pbem.games.warlords.rules.effects import in_play
from pbem.games.warlords.rules.undoing import Undoable

A_SPELL = aims.a_spell("a spell", aims.can_copy, retargets=True)


def copying(original: Action, seat: Seat, mind: int, marks: tuple[Mark, ...]) -> Declare:
    """A copy is not cast: it costs nothing, and cannot be answered."""
    copy = replace(original, kind="copy", seat=seat, mind=mind, cards=(), keeper=None, carried=False, offered=True)
    return Declare(replace(copy, marks=marks or original.marks), forced=True)


def _first_copy(state: State, action: Action) -> Consequences:
    original = aimed_at(state, action)
    copy = copying(original, action.seat, action.mind, action.marks[1:])
    if original.seat == action.seat and not action.marks[1:]:
        return [copy]
    # A copied search must not go by the wish list of some earlier one.
    shown, wishes = casting.keeping_private(state, copy.action)
    return [*wishes, replace(copy, action=shown)]


spell(
    "Duplicate",
    "rare",
    4,
    A_SPELL,
    fast=True,
    copies=True,
    pays_back=True,
    resolution=_first_copy,
    text="Copy a spell, being cast or in play. Name a new target after it if you like.",
    usage=("if I cast spell then cast Duplicate", "cast Duplicate on Kill, enemy Archer"),
)

triplicate = spell(
    "Triplicate",
    "rare",
    2,
    A_SPELL,
    fast=True,
    copies=True,
    pays_back=True,
    options=opponents,
    text="Copy a spell twice, as Duplicate does. You aim the first copy, and an opponent the second.",
    usage=("cast Triplicate on Kill, enemy Archer",),
)


class AimCopy(Undoable, frozen=True):
    """Left to itself, the copy keeps the original's targets."""

    action: Action
    original: Action
    chooser: Seat

    def proceed(self, context: Context[State]) -> Consequences:
        marks: tuple[Mark, ...] = ()
        if names := chosen(context, self.chooser):
            copy = replace(self.original, kind="copy", seat=self.action.seat, mind=self.action.mind)
            marks = targeting.new_targets(context.state, copy, names, self.chooser)
        return [copying(self.original, self.action.seat, self.action.mind, marks)]


@triplicate.resolves
def two_copies(state: State, action: Action) -> Consequences:
    original, chooser = aimed_at(state, action), named_opponent(state, action)
    ask = [AskChoice(chooser, f"Choose the target of a copy of {original.name}.", True)] if original.marks else []
    return [*ask, AimCopy(action, original, chooser), *_first_copy(state, action)]


def _has_one_target(state: State, action: Action, other: Action) -> bool:
    """What else it names, such as the square of a Teleport, is no target. But a second of the same sort is."""
    # To spread a card that copies would multiply the spells in play without bound.
    if CARDS[other.name or ""].copies or not other.marks:
        return False
    first, *more = targeting.playable_of(other).aims
    return len(other.marks) == 1 or bool(more and first.pool is not more[0].pool)


field_aura = spell(
    "Field Aura",
    "rare",
    1,
    aims.a_spell("a spell with one target", _has_one_target),
    fast=True,
    copies=True,
    pays_back=True,
    text="A spell with one target, being cast or in play, reaches everything it could target, on both sides.",
    usage=("if I cast Kill then cast Field Aura",),
)


def _copies_of(state: State, mark: Mark) -> int:
    """One mark stands for all the cards of a name in a pile."""
    return sum(card.name == mark.card for card in cards_in(state, mark.zone)) if mark.zone else 1


@field_aura.resolves
def radiate(state: State, action: Action) -> Consequences:
    original = aimed_at(state, action)
    legal = targeting.legal_marks(state, replace(original, marks=()), targeting.playable_of(original).aims[0])
    places = {Mark(piece=piece.id): board.PLACES[piece.square] for piece in state.visible}
    each = (mark for mark in legal for _ in range(_copies_of(state, mark)))
    if not (marks := sorted(each, key=lambda mark: places.get(mark, (13, 0)))):
        return []
    spreads = CARDS[original.name or ""].spreads
    if not (aimed := list(spreads(state, original, marks)) if spreads else [(m, *original.marks[1:]) for m in marks]):
        return []
    if action.marks[0].effect is not None:
        others = (targets for targets in reversed(aimed) if targets[0] != original.marks[0])
        return [copying(original, original.seat, state.players[original.seat].mind, targets) for targets in others]
    # The stack resolves from the top, so the original takes the last target.
    last = replace(original, marks=aimed[-1], offered=True)
    return [
        facts.ActionChanged(last),
        *(copying(original, original.seat, original.mind, targets) for targets in aimed[-2::-1]),
    ]


freeze_spell = spell(
    "Freeze Spell",
    "rare",
    2,
    aims.pending("a spell being cast", lambda s, a, other: aims.can_copy(s, a, other) and not other.keeper),
    fast=True,
    copies=True,
    keeps_card=True,
    lasts="permanent",
    spends_targets=True,
    text="A spell being cast stays in play once it has worked. Use this to cast it again at twice its cost: "
    "once a turn if that is free, is Mind Blast, copies a spell, or the rules are balanced.",
    usage=("if I cast spell then cast Freeze Spell", "use Freeze Spell on enemy Archer"),
)
freeze_spell.ability(recasts=True, cost=2)


@freeze_spell.resolves
def freeze(state: State, action: Action) -> Consequences:
    frozen = aimed_at(state, action)
    keeper = Effect(
        freeze_spell.name, action.seat, "permanent", cards=action.cards, words=(frozen.name or "",), swaps=frozen.swaps
    )
    return [facts.ActionChanged(replace(frozen, keeper=keeper))]


def _creatures(state: State, action: Action) -> Iterator[Mark]:
    """One that lives in another has no piece."""
    yield from aims.CREATURE.pool(state, action)
    yield from (Mark(effect=e.id) for e in state.effects if CARDS.get(e.name) and _is_a_guest(state, e))


def _is_a_guest(state: State, effect: Effect) -> bool:
    return not state.is_spell(effect.name) and effect.duration == CARDS[effect.name].lasts


def _model(state: State, action: Action) -> str:
    """The card that a Clone copies."""
    guest = state.effect(action.marks[0].effect)
    return guest.name if guest else state.pieces[action.target].name


def _places(state: State, action: Action) -> Iterable[Mark]:
    return (aims.SQUARE if action.marks[0].piece else aims.CREATURE).pool(state, action)


def _like_its_target(state: State, action: Action) -> list[tuple[str, ...]]:
    name = _model(state, action)
    options = CARDS[name].options
    return [(), *(options(state, replace(action, name=name)) if options else ())]


clone = spell(
    "Clone",
    "uncommon",
    2,
    Aim("a creature", _creatures, lambda s, a, mark: aims.CREATURE.objection(s, a, mark) if mark.piece else None),
    Aim("a place for the copy", _places, count="optional"),
    x=range(1000),
    given_x=lambda state, action: CARDS[_model(state, action)].usual_x or 0,
    options=_like_its_target,
    hides_copy=True,
    spreads=lambda state, spell, creatures: (spell.marks if m == spell.marks[0] else (m,) for m in creatures),
    text="Summon a creature that is in play as if you held its card, paying its price as well.",
    usage=("cast Clone on enemy Archer, b13",),
)


def _cloning(state: State, action: Action) -> tuple[Action, int]:
    """The summons that a Clone makes, and its price."""
    name = _model(state, action)
    summons = Action("card", action.seat, name=name, mind=action.mind)
    place = [naming.name_of_mark(state, mark) for mark in action.marks[1:]]
    place += [
        Named(square=lair.square) for lair in state.players[action.seat].choices.lairs if lair.action == action.id
    ]
    summons, _ = targeting.choosing(state, summons, targeting.aims_of(CARDS[name]), place)
    summons = casting.as_part(state, summons, name, action.x, action.words)
    # Clone itself is the first of two cards.
    casting.require_allowed(state, replace(summons, carried=True), CARDS[name])
    return summons, casting.price(state, action.mind, casting.full_cost(state, summons), name)


@clone.unless
def cannot_pay_for_both(state: State, action: Action) -> str | None:
    both = _cloning(state, action)[1] + casting.price(state, action.mind, casting.full_cost(state, action), action.name)
    return f"Clone and its copy would cost {both} together." if both > state.minds[action.mind].points else None


@clone.resolves
def grow(state: State, action: Action) -> Consequences:
    with suppress(IllegalOrder):
        summons, price = _cloning(state, action)
        paid = casting.paying(state, summons, price)
        shown, secrets = casting.keeping_private(state, summons)
        return [*paid, casting.counting_a_card(state, action.seat), *secrets, Declare(shown, price)]
    return []


def _seen_cards(state: State, action: Action) -> Iterator[Mark]:
    glimpses = [g for g in state.players[action.seat].choices.glimpses if g.turn == state.turn.number]
    names = [
        *(part.name for piece in (*state.creatures, *state.aside.values()) for part in piece.parts),
        *(name for effect in in_play(state) for name in (effect.name, *(card.name for card in effect.cards))),
        *(card.name for other in state.stack for card in other.cards),
        *(card.name for player in state.players for card in player.discard),
        *(card.name for mind in state.minds_of(action.seat) for card in state.minds[mind].hand),
        *(deck[0].name for deck in state.decks if deck and zones.tops_face_up(state)),
        *(name for glimpse in glimpses for name in glimpse.cards),
    ]
    return (Mark(card=name) for name in dict.fromkeys(names) if name not in (action.name, BLANK, WARLORD))


ditto = spell(
    "Ditto",
    "rare",
    6,
    Aim("a card you can see", _seen_cards),
    fast=True,
    keeps_card=True,
    text="It returns to your hand as a copy of any other card you can see, until it is next discarded.",
)


@ditto.resolves
def mimic(state: State, action: Action) -> Consequences:
    name = action.marks[0].card or ""
    return [
        Give(action.mind, tuple(replace(card, name=name, printed=card.printed or card.name) for card in action.cards))
    ]
