"""Effects beginning and ending, and counters (Part Fifteen)."""

from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Count
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import LIMIT
from pbem.games.warlords.model.state import Action, Duration, Effect, Part, Piece, State
from pbem.games.warlords.rules.definitions import CARDS, Definition, Replaceable, Source, word
from pbem.games.warlords.rules.queries import LEAVES
from pbem.games.warlords.rules.zones import discarding

_DURATION_WORDS: dict[Duration | None, str] = {"permanent": "Permanent", "turn": "Turn", "rounds": "Round"}
_CHANGED_DURATIONS: dict[str, Duration] = {"Permanent": "permanent", "Turn": "turn", "Round": "until controller's turn"}


def is_permanent_spell(state: State, effect: Effect) -> bool:
    return effect.duration == "permanent" and state.is_spell(effect.name)


def is_the_card(source: Source) -> bool:
    """As opposed to something that the card has left behind under its name."""
    return source.effect.duration == duration_of(source.effect) if source.effect else not CARDS[source.name].lasts


class Attach(Replaceable, frozen=True):
    effect: Effect

    def happen(self, context: Context[State]) -> Consequences | None:
        state, effect = context.state, self.effect
        if (effect.bearer and effect.bearer not in state.pieces) or state.players[effect.controller].out:
            return discarding(effect.cards)
        return [facts.EffectBegan(replace(effect, id=state.serial + 1, began=state.turn.number))]


def duration_word(card: Definition) -> str | None:
    """The printed word for how long a spell lasts. A card that keeps another spell has that one's words instead."""
    return _DURATION_WORDS.get(card.lasts) if card.figures.type == "spell" and not card.copies else None


def is_instant_now(effect: Effect) -> bool:
    printed = duration_word(CARDS[effect.name]) if effect.swaps else None
    return bool(printed and word(effect, printed) == "Instant")


def duration_of(spell: Action | Effect) -> Duration | None:
    """As its text now reads."""
    card = CARDS[spell.name or ""]
    if not spell.swaps or not (printed := duration_word(card)) or (now := word(spell, printed)) == printed:
        return card.lasts
    # X rounds become X turns, which the same counters measure.
    return card.lasts if (printed, now) == ("Round", "Turn") else _CHANGED_DURATIONS.get(now, card.lasts)


def is_card(state: State, effect: Effect) -> bool:
    """Or a copy of one, as opposed to something that a card has left behind."""
    return bool(effect.cards) or (state.is_spell(effect.name) and effect.duration == duration_of(effect))


def in_play(state: State) -> list[Effect]:
    return [effect for effect in state.effects if is_card(state, effect)]


def lasting(action: Action, definition: Definition) -> Effect:
    duration = duration_of(action)
    assert duration
    rounds = max(1, action.x) if duration == "rounds" else 0
    return Effect(
        definition.name,
        action.seat,
        duration,
        cards=action.cards,
        bearer=action.marks[0].piece if action.marks else None,
        marks=action.marks,
        x=action.x,
        counters=definition.counters or rounds,
        words=action.words,
        swaps=action.swaps,
        controls=definition.controls,
    )


def leaving(action: Action, duration: Duration, bearer: str | None = None, **details: Any) -> Attach:
    """What an ability, or a spell that does not itself stay, leaves behind."""
    assert action.name
    return Attach(Effect(action.name, action.seat, duration, bearer=bearer, **details))


class EndEffect(Replaceable, frozen=True):
    effect: Count

    def happen(self, context: Context[State]) -> Consequences | None:
        if not (effect := context.state.effect(self.effect)):
            return None
        leaves = CARDS[effect.name].hooks.get(LEAVES) if effect.name in CARDS else None
        ended = facts.EffectEnded(effect.id, effect.name if effect.cards else None)
        return [ended, *(leaves(context.state, effect) if leaves else ()), *discarding(effect.cards)]


def reforming(piece: Piece, old: Part, **changes: Any) -> Consequence:
    parts = tuple(replace(part, **changes) if part is old else part for part in piece.parts)
    return facts.PieceReformed(piece.id, piece.controller, parts)


def with_counters(source: Source, counters: int) -> Consequence:
    counters = max(0, min(LIMIT, counters))
    if source.effect:
        return facts.EffectChanged(replace(source.effect, counters=counters))
    assert source.piece and source.part
    return reforming(source.piece, source.part, counters=counters)


def source_of(state: State, action: Action) -> Source | None:
    """The card whose ability this is, if it is still in play."""
    piece = state.pieces.get(action.piece or "")
    if action.effect is not None:
        effect = state.effect(action.effect)
        bearer = state.pieces.get(effect.bearer or "") if effect else None
        return Source(effect.name, effect.controller, bearer, effect=effect) if effect else None
    part = next((part for part in piece.parts if part.name == action.name), None) if piece else None
    return Source(part.name, piece.controller, piece, part) if piece and part else None
