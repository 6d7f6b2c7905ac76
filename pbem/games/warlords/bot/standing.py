"""The standing orders that the bot leaves behind it, aimed afresh each turn."""

from collections.abc import Iterator

from pbem.engine import Order
from pbem.games.warlords.bot.evaluation import Evaluation
from pbem.games.warlords.bot.fighters import Fighter
from pbem.games.warlords.model.figures import WARLORD
from pbem.games.warlords.model.orders import CREATURE, IT, Activate, Cancel, Cast, Cue, MindPointsAre, Named, Standing
from pbem.games.warlords.model.state import Choices
from pbem.games.warlords.rules.naming import name_of
from pbem.games.warlords.rules.private import MOST_STANDING

_ENEMY, _ME, _OUR_LORD = Named(side="enemy"), Named(side="my"), Named(WARLORD, side="my")
_AMBUSHERS = ("Cromwell", "Living Tree", "Wolf-In-Sheeps-Clothing")
# The cards whose standing orders the bot sets and cancels. A player's orders for any other are left alone.
_MANAGED = (
    *_AMBUSHERS,
    "Counter Attack",
    "Counterspell",
    "Darkness",
    "Duplicate",
    "Field Aura",
    "Fortune",
    "Freeze Spell",
    "Lake of Blood",
    "Redirect",
    "Revive",
    "Roadblock",
    "Sleep",
    "Suit of Death",
    "Viscious Dreams",
)
# A creature that is worth a card to save, or to stop.
_PRECIOUS = 6.0


def revised(evaluation: Evaluation, before: Choices) -> list[Order]:
    """The orders that turn those set `before` this reply into those that the position calls for."""
    wanted = list(dict.fromkeys([*_for_spells(evaluation), *_for_creatures(evaluation)]))
    stale = [n for n, order in enumerate(before.standing, 1) if _card(order) in _MANAGED and order not in wanted]
    room = MOST_STANDING // 2 - len(before.standing) + len(stale)
    fresh = [order for order in wanted if order not in before.standing][: max(0, room)]
    return [*map(Cancel, reversed(stale)), *fresh]


def _card(standing: Standing) -> str | None:
    order = standing.order
    return order.card if isinstance(order, Cast) else order.source.name if isinstance(order, Activate) else None


def _for_creatures(evaluation: Evaluation) -> Iterator[Standing]:
    for piece in evaluation.state.controlled_by(evaluation.seat):
        name = name_of(piece)
        if piece.name in _AMBUSHERS:
            cues = [Cue("attacks", _ENEMY), Cue("enters", _ENEMY)]
            yield from (Standing(cue, Activate(name, (IT,)), repeat=True) for cue in cues)
        if piece.name == "Viscious Dreams":
            yield Standing(Cue("dies", on=name), Activate(name), repeat=True)


def _for_spells(evaluation: Evaluation) -> Iterator[Standing]:
    state = evaluation.state
    held = [card.name for card in state.mind_of(evaluation.seat).hand]
    dearest = sorted((f for f in evaluation.ours if not f.is_warlord and f.value >= _PRECIOUS), key=lambda f: -f.value)
    enemies = sorted((f for f in evaluation.theirs if not f.is_warlord), key=lambda fighter: -fighter.value)
    ours, theirs = [name_of(fighter.piece) for fighter in dearest[:2]], [name_of(f.piece) for f in enemies[:1]]
    # Where the game waits for an answer, it is better chosen on seeing the spell.
    unasked = state.pace == "express"
    for card in dict.fromkeys(held):
        match card:
            case "Darkness" | "Sleep":
                yield from _parries(evaluation, card)
            case "Counterspell":
                if held.count(card) > 1 or any(state.mind_of(rival).points >= 5 for rival in evaluation.rivals):
                    yield Standing(Cue("summons", _ENEMY), Cast(card))
                for ward in [*ours[:1], _OUR_LORD] if unasked else []:
                    yield Standing(Cue("casts", _ENEMY, "spell", ward), Cast(card))
            case "Redirect" if unasked:
                for target in theirs:
                    yield Standing(Cue("casts", _ENEMY, "Kill"), Cast(card, (Named("Kill"), target)))
            case "Revive":
                yield from (Standing(Cue("dies", on=name), Cast(card)) for name in ours)
            case "Counter Attack":
                yield from (Standing(Cue("attacks", _ENEMY, on=name), Cast(card, (name,))) for name in ours[:1])
            case "Suit of Death":
                yield Standing(Cue("dies", on=Named(CREATURE, side="my")), Cast(card, (IT,)))
            case "Lake of Blood" | "Roadblock" if enemies and enemies[0].value >= _PRECIOUS:
                yield Standing(Cue("enters", theirs[0]), Cast(card, (IT,)))
            case "Fortune":
                roll = Cue("rolls", _ME, purpose="mind points", comparison="<=", amount=4)
                yield Standing(roll, Cast(card, words=("X2",)), MindPointsAre("<", 15))


def _parries(evaluation: Evaluation, card: str) -> Iterator[Standing]:
    """Against the hardest hitters, or against anything once the Warlord is near death."""
    answer = Cast(card, (IT,)) if card == "Sleep" else Cast(card)
    able: list[Fighter] = [enemy for enemy in evaluation.theirs if card == "Darkness" or not enemy.is_warlord]
    if evaluation.lord and evaluation.lord.piece.life <= 12:
        yield Standing(
            Cue("attacks", _ENEMY if card == "Darkness" else Named(CREATURE, side="enemy"), on=_OUR_LORD),
            answer,
            repeat=True,
        )
        return
    for enemy in sorted(able, key=lambda enemy: -enemy.strength)[:2]:
        if enemy.strength >= 4:
            # With several rivals, an attack may well be on someone else.
            yield Standing(
                Cue("attacks", name_of(enemy.piece), on=_OUR_LORD if evaluation.rivals[1:] else None), answer
            )
