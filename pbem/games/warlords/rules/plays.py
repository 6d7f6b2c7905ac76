"""Cards and abilities that a seat might play now, with targets filled in: for the bot and for random play.

They are likely, not certain, to be legal. The rules have the last word.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from msgspec.structs import replace

from pbem.engine import Desk, Order, Seat
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import span
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import Action, Mark, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules import abilities, casting, naming, queries, targeting
from pbem.games.warlords.rules.aims import SUMMONING_SQUARE
from pbem.games.warlords.rules.definitions import CARDS, Aim, Playable


@dataclass(frozen=True)
class Offer:
    """A card or an ability at hand, and the order for it that still lacks targets, amount and options."""

    state: State
    action: Action
    bare: orders.Cast | orders.Activate

    @property
    def playable(self) -> Playable:
        return targeting.playable_of(self.action)

    def order(self, marks: Sequence[Mark], x: int | None, words: Sequence[str]) -> orders.Cast | orders.Activate:
        targets = tuple(name_for(self.state, self.action.seat, mark) for mark in marks)
        return replace(self.bare, targets=targets, x=x, words=(*self.bare.words, *words))


def offers(state: State, seat: Seat) -> list[Offer]:
    return [*card_offers(state, seat), *ability_offers(state, seat)]


def card_offers(state: State, seat: Seat) -> Iterator[Offer]:
    slow = casting.is_slow_time(state, seat)
    for mind in state.minds_of(seat):
        held = sorted((state.figures(card.name) for card in state.minds[mind].hand), key=lambda card: -card.cost)
        for card in dict.fromkeys(held):
            if not (slow or card.fast) or casting.price(state, mind, card.cost, card.name) > state.minds[mind].points:
                continue
            action = Action("card", seat, name=card.name, mind=mind)
            if CARDS[card.name].carries:
                for carried in dict.fromkeys(c.name for c in reversed(held) if c.type == "spell" and not c.fast):
                    yield Offer(state, replace(action, name=carried), orders.Cast(card.name, partner=carried))
            elif card.type == "spell":
                yield Offer(state, action, orders.Cast(card.name))
            else:
                yield Offer(state, action, orders.Summon(card.name))
                others = [c.name for c in held if c.type == "creature" and c != card]
                if others and queries.any_says(state, queries.MERGES, mind):
                    yield Offer(state, action, orders.Summon(card.name, partner=others[-1]))


def ability_offers(state: State, seat: Seat) -> Iterator[Offer]:
    for source, ability in abilities.usable(state, seat):
        action = abilities.using(state, seat, source, ability)
        named, words = name_for(state, seat, abilities.mark_of(source)), (ability.word,) if ability.word else ()
        action = abilities.recasting(action, source) if ability.recasts else action
        yield Offer(state, action, orders.Activate(named, words=words))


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


def _filled(offer: Offer, random: Random, most: int) -> Iterator[orders.Cast | orders.Activate]:
    state, action, playable = offer.state, offer.action, offer.playable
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
            yield offer.order((*aimed.marks, *more), x, words)


def _new_targets(state: State, action: Action, random: Random) -> tuple[Mark, ...]:
    other = targeting.reaimed(state, action)
    if not other or (len(action.words) == 2 and action.words[0] not in ("Creature", "Warlord", "Caster")):
        return ()
    aimed = _aimed(state, replace(other, seat=action.seat), targeting.playable_of(other).aims, random, 1)
    return next(aimed, other).marks


def card_plays(state: State, seat: Seat, random: Random, most: int = 3) -> Iterator[orders.Cast | orders.Activate]:
    """Dearest card first, with up to `most` targets for each."""
    return (order for offer in card_offers(state, seat) for order in _filled(offer, random, most))


def ability_plays(state: State, seat: Seat, random: Random, most: int = 3) -> Iterator[orders.Cast | orders.Activate]:
    return (order for offer in ability_offers(state, seat) for order in _filled(offer, random, most))


def all_plays(state: State, seat: Seat, random: Random, most: int = 3) -> list[Order]:
    return [*card_plays(state, seat, random, most), *ability_plays(state, seat, random, most)]


def standing_orders(desk: Desk[View]) -> Iterator[Order]:
    """Those that the cards in hand and in play suggest for themselves, and that are not yet set."""
    view, grammar = desk.view, None
    assert view.choices
    names = [
        *(card.name for card in view.hand),
        *(piece.name for piece in view.pieces if piece.controller == desk.seat),
    ]
    room = 20 - len(view.choices.standing)
    for name in list(dict.fromkeys(names)):
        usage = desk.setup.data.by_name[name].usage if name in desk.setup.data.by_name else ()
        if room > 0 and usage and usage[0].startswith("if "):
            grammar = grammar or desk.ruleset.grammar(desk.setup)
            if (order := grammar.parse(usage[0])) not in view.choices.standing:
                room -= 1
                yield order
