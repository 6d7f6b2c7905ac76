"""Fill in an action from a player's order: its targets, its options and its X."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat, counted, listed
from pbem.games.warlords.model.figures import LIMIT
from pbem.games.warlords.model.orders import Activate, Cast, Named
from pbem.games.warlords.model.state import Action, Mark, State, Swap
from pbem.games.warlords.rules import naming
from pbem.games.warlords.rules.aims import SUMMONING_SQUARE, spell_at
from pbem.games.warlords.rules.definitions import CARDS, Aim, Definition, Playable

# The option that says a creature's own mind is to play a card.
BY_TWIN = "Twin"


def playable_of(action: Action) -> Playable:
    definition = CARDS[action.name or ""]
    if action.kind in ("card", "copy"):
        return definition
    return next(ability for ability in definition.abilities if ability.word == action.ability)


def aims_of(playable: Playable) -> Sequence[Aim]:
    summoned = isinstance(playable, Definition) and playable.figures.type == "creature" and not playable.aims
    return (SUMMONING_SQUARE,) if summoned else playable.aims


def legal_marks(state: State, action: Action, aim: Aim) -> Iterator[Mark]:
    return (
        mark
        for mark in aim.pool(state, action)
        if (aim.repeats or mark not in action.marks) and not aim.objection(state, action, mark)
    )


def is_legal(state: State, action: Action, aim: Aim, mark: Mark) -> bool:
    return mark in aim.pool(state, action) and not aim.objection(state, action, mark)


def can_take(state: State, spell: Action, marks: Sequence[Mark]) -> bool:
    """Whether these are all legal targets for it."""
    aims = playable_of(spell).aims
    return all(
        is_legal(state, replace(spell, marks=tuple(marks[:place])), aims[min(place, len(aims) - 1)], mark)
        for place, mark in enumerate(marks)
    )


def _named(state: State, action: Action, aim: Aim, named: Named, speaker: Seat) -> Mark:
    found = [mark for mark in aim.pool(state, action) if naming.fits_mark(state, speaker, named, mark)]
    # A name that fits a piece as well as its square or its card means the piece.
    found = [mark for mark in found if not mark.square and not mark.card] or found
    # Of a spell being cast and one of that name in play, it means the first.
    found = [mark for mark in found if mark.action is not None] or found
    if not found:
        options = [str(naming.name_of_mark(state, mark)) for mark in islice(legal_marks(state, action, aim), 7)]
        there = "" if len(options) == 7 else f" There is {listed(options) or 'none'}."
        raise IllegalOrder("target.missing", f'{action.name} needs {aim.noun}, and "{named}" names none.{there}')
    fresh = [mark for mark in found if aim.repeats or mark not in action.marks]
    if not fresh:
        raise IllegalOrder("target.twice", f"{named} is named twice.")
    legal = [mark for mark in fresh if not aim.objection(state, action, mark)]
    mark = naming.pick(state, speaker, named, legal or fresh[-1:], aim.friendly)
    if reason := aim.objection(state, action, mark):
        raise IllegalOrder("target.illegal", reason)
    return mark


def _unnamed(state: State, action: Action, aim: Aim, speaker: Seat) -> Mark:
    """A target may go without saying where only one makes sense."""
    legal = list(islice(legal_marks(state, action, aim), 1 if aim.count == "first" else None))
    if aim.answers and state.stack:
        legal = [mark for mark in legal if mark.action is not None]
    if not legal:
        raise IllegalOrder("target.none", f"{action.name} needs {aim.noun}, and there is none.")
    likely = [mark for mark in legal if (naming.side_of(state, mark) == speaker) == aim.friendly]
    # A player's own Warlord, before any creature that counts as one.
    lords = [mark for mark in likely if mark.piece and state.pieces[mark.piece].is_warlord]
    if all(mark.piece and state.pieces[mark.piece].mind is not None for mark in likely):
        likely = lords or likely
    if aim.count == "first" or legal[-1].action is not None:
        return (likely or legal)[-1]
    if len(likely) == 1 or (len(legal) == 1 and (not legal[0].piece or state.stack)):
        return (likely or legal)[0]
    example = naming.name_of_mark(state, (likely or legal)[-1])
    raise IllegalOrder("target.needed", f'{action.name} needs {aim.noun}, as in "on {example}".')


def choosing(
    state: State, action: Action, aims: Sequence[Aim], names: Sequence[Named], speaker: Seat | None = None
) -> tuple[Action, list[Named]]:
    """The action with its targets, and the names left over. "My" and "enemy" are the speaker's, or else its seat's."""
    left, speaker = list(names), action.seat if speaker is None else speaker
    for aim in aims:
        taken, left = (left, []) if aim.count in ("many", "any") else (left[:1], left[1:])
        for named in taken:
            action = replace(action, marks=(*action.marks, _named(state, action, aim, named, speaker)))
        if not taken and aim.count not in ("optional", "any"):
            action = replace(action, marks=(*action.marks, _unnamed(state, action, aim, speaker)))
        if reason := aim.together and aim.together(state, action):
            raise IllegalOrder("card.forbidden", reason)
    return action, left


def new_targets(state: State, spell: Action, names: Sequence[Named], speaker: Seat) -> tuple[Mark, ...]:
    """Other targets for a spell that is already paid for, so no more of them than it had."""
    aims = playable_of(spell).aims
    aimed, left = choosing(state, replace(spell, marks=()), aims, names, speaker)
    if left:
        raise IllegalOrder("target.extra", f'{spell.name} has no use for the target "{left[0]}".')
    if any(aim.count == "many" for aim in aims) and len(aimed.marks) > len(spell.marks):
        raise IllegalOrder("target.extra", f"That {spell.name} was paid for {counted(len(spell.marks), 'target')}.")
    return aimed.marks


def swapped(swaps: tuple[Swap, ...], old: str, now: str) -> tuple[Swap, ...]:
    """`old` is the word as the spell reads now, which an earlier change may have put there."""
    printed = next((swap.printed for swap in swaps if swap.now == old), old)
    return (Swap(printed, now), *(swap for swap in swaps if swap.printed != printed))


def _spell_aimed_at(state: State, action: Action) -> Action | None:
    """The spell that this action is aimed at, with the caster and the words that it will have."""
    if not (other := spell_at(state, action.marks[0])):
        return None
    seat = action.seat if CARDS[action.name or ""].copies else other.seat
    swaps = swapped(other.swaps, *action.words) if len(action.words) == 2 else other.swaps
    return replace(other, seat=seat, swaps=swaps)


def reaimed(state: State, action: Action) -> Action | None:
    """That spell, ready to be given new targets."""
    other = _spell_aimed_at(state, action)
    return other and replace(other, marks=())


def filled(state: State, action: Action, playable: Playable, order: Cast | Activate, words: Sequence[str]) -> Action:
    aims = aims_of(playable)
    action, left = choosing(state, action, aims, order.targets)
    action = with_options(state, with_x(state, action, playable, order.x), playable, words)
    if left and aims and aims[0].retargets and (other := _spell_aimed_at(state, action)):
        action, left = replace(action, marks=action.marks + new_targets(state, other, left, action.seat)), []
    if left:
        raise IllegalOrder("target.extra", f'{action.name} has no use for the target "{left[0]}".')
    return replace(action, extra=min(LIMIT, playable.extra(state, action))) if playable.extra else action


def with_x(state: State, action: Action, playable: Playable, x: int | None) -> Action:
    if x is None and playable.given_x:
        return replace(action, x=playable.given_x(state, action))
    if playable.x is None:
        if x is not None:
            raise IllegalOrder("card.no_x", f'{action.name} takes no amount, so leave out the "for".')
        return replace(action, x=0)
    x = playable.usual_x if x is None else x
    if x is None:
        raise IllegalOrder("card.x", f'{action.name} needs an amount, as in "for {max(1, playable.x[0])}".')
    if x not in playable.x:
        raise IllegalOrder("card.x", f"The amount for {action.name} runs from {playable.x[0]} to {playable.x[-1]}.")
    return replace(action, x=x)


def with_options(state: State, action: Action, playable: Playable, words: Sequence[str]) -> Action:
    options = playable.options(state, action) if playable.options else [()]
    if not options:
        raise IllegalOrder("card.no_options", f"{action.name} has nothing to choose from there.")
    if words and tuple(words) not in options:
        ways = listed((f'"as {", ".join(option)}"' for option in options[:12] if option), "or")
        reason = f"{action.name} goes {ways}." if ways else f'{action.name} has no options, so leave out the "as".'
        raise IllegalOrder("card.options", reason)
    return replace(action, words=tuple(words) or options[0])
