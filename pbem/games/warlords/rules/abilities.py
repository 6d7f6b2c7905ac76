"""Using the ability of a creature or of a spell in play."""

import dataclasses

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, IllegalOrder, Seat, counted, listed
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.orders import Activate, Attack
from pbem.games.warlords.model.state import Action, Mark, State, Use
from pbem.games.warlords.rules import casting, combat, naming, targeting, zones
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import CARDS, Ability, Source, sources
from pbem.games.warlords.rules.effects import is_the_card, with_counters
from pbem.games.warlords.rules.life import CheckState, Damage, Destroy
from pbem.games.warlords.rules.queries import deed_objection, traits

LIFE_A_TURN = 5


def usable(state: State, seat: Seat) -> list[tuple[Source, Ability]]:
    """The abilities at this seat's command, whether or not they can be paid for now."""
    return [
        (source, ability)
        for source in sources(state, CARDS)
        for ability in CARDS[source.name].abilities
        if (source.holder == seat or ability.anyone) and is_the_card(source)
    ]


def mark_of(source: Source) -> Mark:
    return Mark(effect=source.effect.id) if source.effect else Mark(piece=source.id)


def as_ability(state: State, seat: Seat, order: Attack) -> Activate | None:
    """An attack order, for a piece whose attack just now is one of its abilities."""
    if order.attacker:
        piece = naming.own_piece(state, seat, order.attacker)
        ordinary = casting.is_slow_time(state, seat) and traits(state, piece).initiates
        if not ordinary and any(source.is_(piece.id) and ability.attack for source, ability in usable(state, seat)):
            return Activate(order.attacker, (order.target,))
    return None


def activate(state: State, seat: Seat, order: Activate) -> Consequences:
    found = [pair for pair in usable(state, seat) if naming.fits_mark(state, seat, order.source, mark_of(pair[0]))]
    if not found:
        names = listed(dict.fromkeys(source.name for source, _ in usable(state, seat))) or "nothing"
        raise IllegalOrder("ability.missing", f'"{order.source}" has no ability for you to use. You can use {names}.')
    marks = list(dict.fromkeys(mark_of(source) for source, _ in found))
    # Spells of one name do the same, so the first that can will serve.
    if any(mark.piece for mark in marks):
        mark = naming.pick(state, seat, order.source, marks, friendly=True)
        found = [pair for pair in found if mark_of(pair[0]) == mark]
    found = [pair for pair in found if pair[0].name == order.source.name] or found
    worded = [pair for pair in found if pair[1].word and pair[1].word in order.words]
    if not worded and len(choices := {ability.word for _, ability in found}) > 1:
        ways = listed((f'"as {word}"' for word in sorted(filter(None, choices))), "or")
        raise IllegalOrder("ability.which", f"{found[0][0].name} can be used {ways}.")
    errors = []
    for source, ability in worded or found:
        try:
            return _activate(state, seat, source, ability, order)
        except IllegalOrder as error:
            errors.append(error)
    raise errors[0]


def using(state: State, seat: Seat, source: Source, ability: Ability) -> Action:
    piece = source.piece
    # A creature that counts as a Warlord pays for the spells that it bears.
    own_mind = piece.mind if piece and source.effect and not ability.anyone else None
    return Action(
        "attack" if ability.attack else "ability",
        seat,
        name=source.name,
        ability=ability.word,
        mind=state.players[seat].mind if own_mind is None else own_mind,
        piece=piece.id if piece else None,
        effect=source.effect.id if source.effect else None,
        swaps=source.effect.swaps if source.effect else (),
    )


def _activate(state: State, seat: Seat, source: Source, ability: Ability, order: Activate) -> Consequences:
    piece, action = source.piece, using(state, seat, source, ability)
    if ability.recasts:
        return _recast(state, action, source, ability, order)
    if ability.curbed and state.is_balanced:
        ability = dataclasses.replace(ability, timing="own turn", once_a="turn")
    _require_timing(state, action, ability)
    action = targeting.filled(state, action, ability, order, [word for word in order.words if word != ability.word])
    casting.require_allowed(state, action, ability)
    if ability.attack and piece:
        target = state.pieces[action.target]
        if reason := deed_objection(state, piece, "Attack") or combat.forbidden(state, piece, target):
            raise IllegalOrder("piece.held", reason)
    times = action.x if ability.repeatable else 1
    cost = ability.cost * times + (ability.extra(state, action) if ability.extra else 0)
    paid = [*casting.paying(state, action, cost, order), *_other_costs(state, action, source, ability, times)]
    free = not (cost or ability.life or ability.counters or ability.sacrifice or ability.consumes)
    if limit := ability.once_a or ("turn" if free else None):
        paid.append(_counting(state, seat, source, ability, limit))
    return [*paid, Declare(action, cost), *_dear_costs(state, action, ability, times)]


def _counting(state: State, seat: Seat, source: Source, ability: Ability, limit: str) -> Consequence:
    """Take one of the uses that a turn or a round allows."""
    uses = 1
    if ability.per_attack and source.piece:
        now = traits(state, source.piece)
        uses = now.attacks - (0 if seat == state.turn.seat else now.own_turn_attacks)
    since = state.players[seat].round_began if limit == "round" else None
    for use in range(uses):
        if not state.used(key := f"{source.key}/{ability.word}/{seat if ability.anyone else ''}/{use}", since):
            return zones.using(state, key)
    often = "once" if uses == 1 else f"{uses} times"
    raise IllegalOrder("ability.spent", f"{source.name} can do that {often} a {limit}, and already has.")


def recasting(action: Action, source: Source) -> Action:
    return Action("card", action.seat, name=source.spell.words[0], mind=action.mind, swaps=source.spell.swaps)


def _recast(state: State, use: Action, source: Source, ability: Ability, order: Activate) -> Consequences:
    action = recasting(use, source)
    definition = CARDS[action.name or ""]
    casting.require_time_for(state, action)
    action = targeting.filled(state, action, definition, order, order.words)
    casting.require_allowed(state, action, definition)
    cost = ability.cost * casting.full_cost(state, action)
    if state.used(source.key) and (state.is_balanced or not cost or definition.pays_back):
        raise IllegalOrder("ability.spent", f"{source.name} can do that once a turn, and already has.")
    action, wishes = casting.keeping_private(state, action)
    counts = zones.using(state, source.key), casting.counting_a_card(state, action.seat)
    return [
        *casting.paying(state, action, cost, order),
        *counts,
        *wishes,
        Declare(replace(action, effect=use.effect), cost),
    ]


def _require_timing(state: State, action: Action, ability: Ability) -> None:
    own_turn, slow = state.turn.seat == action.seat, casting.is_slow_time(state, action.seat)
    first = own_turn and (state.turn.phase == "beginning" or (slow and not state.used("begun")))
    fits, when = {
        "fast": (True, ""),
        "slow": (slow, "in your main phase, and not as an answer"),
        "own turn": (own_turn, "in your own turn"),
        "beginning": (own_turn, "in your own turn"),
        "first thing": (first, "at the very start of your turn, before other orders"),
        "others' turns": (not own_turn, "in another player's turn"),
    }[ability.timing]
    if not fits:
        raise IllegalOrder("ability.timing", f"{action.name} can only be used {when}.")


def _lord(state: State, action: Action) -> str:
    """The Warlord, or the creature that counts as one, whose mind is paying."""
    if not (lord := next((piece for piece in state.lords if piece.mind == action.mind), None)):
        raise IllegalOrder("ability.absent", "Your Warlord is off the board, and cannot pay in life.")
    return lord.id


def _other_costs(state: State, action: Action, source: Source, ability: Ability, times: int) -> list[Consequence]:
    if ability.life and (life := state.pieces[_lord(state, action)].life) < ability.life * times:
        raise IllegalOrder("ability.life", f"That costs {ability.life * times} life, and you have {life}.")
    if ability.sacrifice and traits(state, state.pieces[ability.sacrifice(state, action)]).undying:
        raise IllegalOrder("ability.sacrifice", "That creature cannot leave play, so it cannot be sacrificed.")
    if (counters := ability.counters * times) > source.counters:
        reason = f"That takes {counted(counters, 'counter')}, and {source.name} has {source.counters}."
        raise IllegalOrder("ability.counters", reason)
    if ability.life and state.data.limits_life:
        return [_counting_life(state, source, ability.life * times)]
    return [with_counters(source, source.counters - counters)] if counters else []


def life_paid(state: State, source: Source) -> int:
    """In this turn."""
    return state.used(f"{source.key}/life")


def _counting_life(state: State, source: Source, life: int) -> Consequence:
    """A balanced rule: as printed, a whole life can be spent at once, and one card can win the first turn."""
    if (total := life_paid(state, source) + life) > LIFE_A_TURN:
        reason = f"Under the balanced rules {source.name} takes at most {LIFE_A_TURN} life a turn. This makes {total}."
        raise IllegalOrder("ability.life", reason)
    return facts.Used(Use(f"{source.key}/life", state.turn.number, total, undoable=True))


def _dear_costs(state: State, action: Action, ability: Ability, times: int) -> list[Consequence]:
    """Those that other cards can have a say in."""
    costs: list[Consequence] = [Damage(_lord(state, action), ability.life * times, action.name)] if ability.life else []
    if ability.sacrifice:
        costs.append(Destroy(ability.sacrifice(state, action), "sacrificed"))
    return [*costs, CheckState()] if costs else []
