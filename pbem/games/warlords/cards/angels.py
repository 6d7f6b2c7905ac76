"""The seven Angels. Each works only if its drawback can be paid."""

from collections.abc import Callable
from typing import Any

from pbem.engine import Consequences, Seat
from pbem.games.warlords.cards.common import bar, caster, skipping
from pbem.games.warlords.model.state import Action, Effect, Piece, State
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Definition, Playable, Rank, Source, creature
from pbem.games.warlords.rules.effects import EndEffect, leaving, source_of, with_counters
from pbem.games.warlords.rules.life import GainLife
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.schedule import TakeTurn, extra_turn
from pbem.games.warlords.rules.zones import Draw, GainMindPoints

_CURBED = "Under the balanced rules it works once in your own turn."


def angel(virtue: str, text: str, **more: Any) -> Definition:
    return creature(f"Angel of {virtue}", "rare", 6, 10, 2, "1d10", text=text, **more)


def blessing(
    card: Definition, life: int, also: Callable[[State, Action], Consequences] = lambda s, a: [], **details: Any
) -> Playable:
    def bless(state: State, action: Action) -> Consequences:
        return [GainLife(caster(state, action).id, life, action.name), *also(state, action)]

    return card.ability(**details, resolution=bless)


charity = angel(
    "Charity", text=f"Use it to give 3 mind points to an opponent who has fewer than you, and gain 2 life. {_CURBED}"
)
alms = blessing(
    charity,
    2,
    lambda s, a: [GainMindPoints(s.mind_at(a.target), 3)],
    aims=[aims.ENEMY_WARLORD],
    cost=3,
    curbed=True,
)


@alms.unless
def not_poorer(state: State, action: Action) -> str | None:
    poorer = state.minds[state.mind_at(action.target)].points < state.minds[action.mind].points
    return None if poorer else f"{action.target} has no fewer mind points than you."


courage = angel(
    "Courage",
    text="Use it, once in any turn, to gain 1 life, if none of your creatures moves or attacks in that turn. "
    + _CURBED,
)
stand_firm = blessing(courage, 1, lambda state, action: [leaving(action, "turn")], curbed=True)


@stand_firm.unless
def already_acted(state: State, action: Action) -> str | None:
    acted = state.turn.creature_acted if action.seat == state.turn.seat else state.used(f"struck {action.seat}")
    return "One of your creatures has already moved or attacked this turn." if acted else None


@courage.after(Declare)
def note_an_attack(state: State, source: Source, declared: Declare) -> Consequences:
    """Out of turn, where the turn keeps no note of it."""
    action = declared.action
    attacker = state.pieces.get(action.piece or "") if action.kind == "attack" else None
    if not attacker or attacker.is_warlord or action.seat == state.turn.seat:
        return []
    return [zones.using(state, f"struck {action.seat}", undoable=True)]


@courage.answers(queries.MODIFIES)
def standing_firm(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if source.effect and piece.controller == source.controller and not piece.is_warlord:
        bar(source, now)


def _already_owed(state: State, action: Action) -> str | None:
    owed = any((effect.name, effect.controller) == (action.name, action.seat) for effect in state.effects)
    return "You have already given that up." if owed else None


faith = angel("Faith", text=f"Use it to gain 2 life and do without the card of your next draw phase. {_CURBED}")
blessing(faith, 2, lambda state, action: [leaving(action, "its own")], objection=_already_owed, curbed=True)


@faith.instead(Draw, Rank.PROHIBITION)
def do_without(state: State, source: Source, draw: Draw) -> Consequences | None:
    forfeit = source.effect and draw.usual and draw.mind == state.players[source.controller].mind
    return [EndEffect(source.spell.id)] if forfeit else None


foresight = angel(
    "Forsight",
    text="Use it to Skip your next turn and give it a counter, or in a later turn to Spend one on an extra turn. "
    "Under the balanced rules you can Skip only in your own turn.",
    aliases=("Angel of Foresight",),
    usage=("use Angel of Forsight as Skip", "use Angel of Forsight as Spend"),
)


def _already_foresaw(state: State, action: Action) -> str | None:
    return f"{action.name} works once a turn, and already has." if state.used(f"foresaw {action.piece}") else None


@foresight.ability(
    word="Skip", curbed=True, objection=lambda s, a: _already_owed(s, a) or _already_foresaw(s, a)
).resolves
def bank_a_turn(state: State, action: Action) -> Consequences:
    source = source_of(state, action)
    banked = [with_counters(source, source.counters + 1)] if source else []
    return [*banked, zones.using(state, f"foresaw {action.piece}"), leaving(action, "its own")]


@foresight.instead(TakeTurn)
def sit_out(state: State, source: Source, turn: TakeTurn) -> Consequences | None:
    return (
        skipping(source, turn, EndEffect(source.spell.id)) if source.effect and turn.seat == source.controller else None
    )


foresight.ability(
    word="Spend",
    counters=1,
    once_a="turn",
    resolution=lambda state, action: [zones.using(state, f"foresaw {action.piece}"), extra_turn(state, action.seat)],
    objection=_already_foresaw,
)

hope = angel(
    "Hope",
    text="Use it, once in any turn, to gain 3 life and let an opponent draw. If they then hold ten or more, "
    f"they keep all until down to nine. {_CURBED}",
)
blessing(
    hope,
    3,
    lambda s, a: [Draw(s.mind_at(a.target), 1), leaving(a, "its own", a.target)],
    aims=[aims.ENEMY_WARLORD],
    curbed=True,
)
hope.answers(queries.KEEPS_HAND)(lambda state, source, mind: bool(source.effect) and state.mind_at(source.id) == mind)


@hope.answers(queries.LAPSES)
def down_to_nine(state: State, effect: Effect) -> bool:
    return (
        effect.bearer in state.pieces
        and len(state.minds[state.mind_at(effect.bearer or "")].hand) < state.data.hand_limit
    )


def at_dawn(card: Definition, life: int, holds: Callable[[State, Seat], bool], otherwise: str) -> None:
    """The letter comes after the beginning phase, so the Angel notes then whether it may be used."""

    @card.at("turn has begun")
    def note(state: State, source: Source) -> Consequences:
        ready = source.controller == state.turn.seat and holds(state, source.controller)
        return [zones.using(state, f"{source.id}/{card.name}/ready")] if ready else []

    def objection(state: State, action: Action) -> str | None:
        return None if state.used(f"{action.piece}/{card.name}/ready") else otherwise

    blessing(card, life, timing="beginning", objection=objection)


at_dawn(
    angel("Purity", "Use it, once in your turn, to gain 2 life, if it was your only creature as the turn began."),
    2,
    lambda state, seat: sum(piece.controller == seat for piece in state.creatures) == 1,
    "It was not your only creature as this turn began.",
)
at_dawn(
    angel(
        "Temperance",
        "Use it, once in your turn, to gain 3 life, if you played no card from the start of your last turn to the "
        "start of this.",
    ),
    3,
    lambda state, seat: not state.used(f"cards {seat}", state.players[seat].previous_turn),
    "It must have been yours as this turn began, with no card played since the start of your last.",
)
