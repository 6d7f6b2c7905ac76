"""Cards and abilities that a seat might play now, with targets filled in: for the bot and for examples.

They are likely, not certain, to be legal. The rules have the last word.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from msgspec.structs import replace

from pbem.engine import Order, Seat
from pbem.games.warlords import orders
from pbem.games.warlords.board import span
from pbem.games.warlords.orders import Named
from pbem.games.warlords.rules import abilities, casting, naming, queries, targeting
from pbem.games.warlords.rules.aims import SUMMONING_SQUARE
from pbem.games.warlords.rules.cardbook import CARDS, Aim, Playable
from pbem.games.warlords.state import Action, Mark, State

Details = tuple[tuple[Named, ...], int | None, tuple[str, ...]]


def name_for(state: State, seat: Seat, mark: Mark) -> Named:
    """The shortest name that is sure to mean it."""
    named = naming.name_of_mark(state, mark)
    return replace(named, side="my") if named.side == state.players[seat].colour else named


def _shortlist(state: State, action: Action, aim: Aim, random: Random, most: int) -> list[Mark]:
    pool = list(aim.pool(state, action))
    random.shuffle(pool)
    if pool and pool[0].square:
        # Squares matter near whatever is being moved, or else near the enemy.
        rivals = [piece.square for piece in state.visible if piece.controller != action.seat]
        near = random.choice([*action.squares, *rivals] or ["g7"])
        pool.sort(key=lambda mark: span(mark.square or near, near))
    pool.sort(key=lambda mark: (naming.side_of(state, mark) == action.seat) != aim.friendly)
    return list(islice((m for m in pool if m not in action.marks and not aim.objection(state, action, m)), most))


def _aimed(state: State, action: Action, aims: Sequence[Aim], random: Random, most: int) -> Iterator[Action]:
    if (
        not aims
        or aims[0].count in ("optional", "any")
        or (aims[0].count == "first" and random.random() < 0.5)
        or aims[0] is SUMMONING_SQUARE
    ):
        yield action
    else:
        for mark in _shortlist(state, action, aims[0], random, most):
            yield from _aimed(state, replace(action, marks=(*action.marks, mark)), aims[1:], random, 1)


def _details(state: State, action: Action, playable: Playable, random: Random, most: int) -> Iterator[Details]:
    aims, points = targeting.aims_of(playable), state.minds[action.mind].points
    for aimed in _aimed(state, action, aims, random, most):
        lives = [state.pieces[id].life for id in aimed.targets]
        amounts: list[int | None] = [
            x for x in dict.fromkeys([*lives[:1], points - 2, points // 3, 1]) if x in (playable.x or ())
        ]
        for x in [None] if playable.usual_x is not None and most == 1 else amounts[:3] or [None]:
            sized = replace(aimed, x=x or playable.usual_x or 0)
            options = list(playable.options(state, sized)) if playable.options else [()]
            if not options:
                continue
            words = random.choice(options)
            more = _new_targets(state, replace(sized, words=words), random) if aims and aims[0].retargets else ()
            yield tuple(name_for(state, action.seat, mark) for mark in (*aimed.marks, *more)), x, words


def _new_targets(state: State, action: Action, random: Random) -> tuple[Mark, ...]:
    other = targeting.reaimed(state, action)
    if not other or (len(action.words) == 2 and action.words[0] not in ("Creature", "Warlord")):
        return ()
    aimed = _aimed(state, replace(other, seat=action.seat), targeting.playable_of(other).aims, random, 1)
    return next(aimed, other).marks


def card_plays(state: State, seat: Seat, random: Random, most: int = 3) -> Iterator[orders.Cast]:
    """Dearest card first, with up to `most` targets for each."""
    slow = casting.is_slow_time(state, seat)
    for mind in state.minds_of(seat):
        held = sorted((state.figures(card.name) for card in state.minds[mind].hand), key=lambda card: -card.cost)
        for card in dict.fromkeys(held):
            if not (slow or card.fast) or casting.price(state, mind, card.cost) > state.minds[mind].points:
                continue
            partner, aimed = None, card.name
            if CARDS[card.name].carries:
                if not (partner := next((c.name for c in reversed(held) if c.type == "spell" and not c.fast), None)):
                    continue
                aimed = partner
            verb = orders.Summon if card.type == "creature" else orders.Cast
            for details in _details(state, Action("card", seat, name=aimed, mind=mind), CARDS[aimed], random, most):
                yield verb(card.name, *details, partner)
            others = [c.name for c in held if c.type == "creature" and c != card]
            if verb is orders.Summon and others and queries.any_says(state, queries.MERGES, mind):
                yield verb(card.name, partner=others[-1])


def ability_plays(state: State, seat: Seat, random: Random, most: int = 3) -> Iterator[orders.Activate]:
    for source, ability in abilities.usable(state, seat):
        action = abilities.using(state, seat, source, ability)
        action = abilities.recasting(action, source) if ability.recasts else action
        for targets, x, words in _details(state, action, targeting.playable_of(action), random, most):
            named = name_for(state, seat, abilities.mark_of(source))
            yield orders.Activate(named, targets, x, (*filter(None, [ability.word]), *words))


def all_plays(state: State, seat: Seat, random: Random, most: int = 3) -> list[Order]:
    return [*card_plays(state, seat, random, most), *ability_plays(state, seat, random, most)]


def settled(state: State) -> Random:
    """Chance that depends on the position alone, so that a hint or an example is the same each time."""
    return Random(state.turn.number * 10_000 + state.serial)
