"""The plays worth rehearsing: for each card and ability, its few most promising targets and amounts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from pbem.engine import Order
from pbem.games.warlords.bot import tactics, values
from pbem.games.warlords.bot.evaluation import Evaluation
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CASTLES, CENTRE, Square, neighbours, span, summoning_squares
from pbem.games.warlords.model.figures import CardFigures
from pbem.games.warlords.model.orders import Cue, Named
from pbem.games.warlords.model.state import Action, Mark
from pbem.games.warlords.rules import aims, casting, naming, plays, routes, targeting
from pbem.games.warlords.rules.definitions import CARDS, Ability, Aim

# Spells that are aimed at a creature of ours, though most of their kind are aimed at an enemy's.
_ALSO_ON_OURS = ("Teleport", "Clone", "Possession")
# Spells worth copying or keeping, and the cards that do that.
_ECHOED, _ECHOES = ("Kill", "Wrath", "Psi-Attack", "Hurt"), ("Duplicate", "Field Aura", "Freeze Spell")
# The bot keeps no notes of what it has seen, and leaves the last three to standing orders.
_NEVER = (("Spy", "Look"), ("Telescope", None), ("Fortune", None), ("Lake of Blood", None), ("Roadblock", None))


@dataclass(frozen=True)
class Candidate:
    """`hunch` is what it is worth beyond what a rehearsal shows, which sees no secret and only middling dice."""

    orders: tuple[Order, ...]
    hunch: float = 0
    first_thing: bool = False


def candidates(evaluation: Evaluation) -> Iterator[Candidate]:
    state, seat = evaluation.state, evaluation.seat
    for offer in plays.offers(state, seat):
        action, playable = offer.action, offer.playable
        if (action.name, action.ability) in _NEVER:
            continue
        first_thing = isinstance(playable, Ability) and playable.timing == "first thing"
        for aimed in _aimed(evaluation, action, targeting.aims_of(playable), 3):
            for x in _amounts(evaluation, aimed) if playable.x else [None]:
                sized = replace(aimed, x=x or playable.usual_x or 0)
                for words in _options(evaluation, sized):
                    for more in _new_targets(evaluation, sized):
                        order = offer.order((*aimed.marks, *more), x, words)
                        yield Candidate((order,), _hunch(evaluation, sized), first_thing)
    yield from _paid_in_life(evaluation)


def _aimed(evaluation: Evaluation, action: Action, wanted: Sequence[Aim], most: int) -> Iterator[Action]:
    if not wanted or wanted[0].count in ("optional", "any"):
        yield action
        return
    marks = _shortlist(evaluation, action, wanted[0], most)
    for mark in marks:
        yield from _aimed(evaluation, replace(action, marks=(*action.marks, mark)), wanted[1:], 1)
    if wanted[0].count == "many" and marks[1:] and marks[0].piece:
        yield replace(action, marks=(*action.marks, *marks))


def _shortlist(evaluation: Evaluation, action: Action, aim: Aim, most: int) -> list[Mark]:
    state = evaluation.state

    def legal(marks: Sequence[Mark], count: int) -> list[Mark]:
        return list(islice((m for m in marks if m not in action.marks and not aim.objection(state, action, m)), count))

    first = next(iter(aim.pool(state, action)), None)
    if first and first.square:
        return legal([Mark(square=square) for square in _squares(evaluation, action, aim)], 1)
    pool = sorted(aim.pool(state, action), key=lambda mark: -_interest(evaluation, mark))
    if action.name == "Possession" and action.marks and naming.side_of(state, action.marks[0]) != evaluation.seat:
        pool.reverse()
    found = legal([mark for mark in pool if not mark.piece], most)
    pieces = {mark: state.pieces[mark.piece] for mark in pool if mark.piece}
    ours = [mark for mark, piece in pieces.items() if piece.controller == evaluation.seat]
    theirs = [mark for mark in pieces if mark not in ours]
    if pieces and action.name in _ALSO_ON_OURS:
        return [*legal(ours, 2), *legal(theirs, 1)]
    # Warlords are tried as well as the best creatures, and a frail one since it takes least to kill or save.
    side = legal(ours if aim.friendly else theirs, len(pieces))
    creatures = [mark for mark in side if not pieces[mark].is_warlord]
    frail = [mark for mark in creatures if pieces[mark].life <= 3]
    found += [*creatures[:2], *frail[:1], *(mark for mark in side if pieces[mark].is_warlord)]
    return list(dict.fromkeys(found))[: 1 if most == 1 else None]


def _interest(evaluation: Evaluation, mark: Mark) -> float:
    state = evaluation.state
    if mark.piece:
        return evaluation.fighters[mark.piece].value
    if mark.card:
        return values.of_card(state, mark.card)
    if effect := state.effect(mark.effect):
        return abs(values.of_effect(state, effect)[1]) + state.figures(effect.name).cost
    return mark.action or 0


def _squares(evaluation: Evaluation, action: Action, aim: Aim) -> list[Square]:
    """Where it would do most, the best first."""
    state, seat = evaluation.state, evaluation.seat
    snares = tactics.hazards(evaluation)
    home = sorted(aims.arrival_squares(state, seat), key=lambda square: (snares[square], span(square, CENTRE)))
    if aim is aims.SUMMONING_SQUARE:
        return home
    mover = evaluation.fighters[action.target] if action.targets else evaluation.lord
    if not mover or not (lord := evaluation.lord) or not (prey := evaluation.prey(mover)):
        return []
    colour = state.players[prey.side].colour
    match action.name:
        case "Trap":
            return sorted(summoning_squares(colour)[:2], key=lambda square: snares[square])
        case "The Gathering Place":
            return [mover.square] if span(mover.square, home[0]) > 6 else []
        case "Portal":
            if any(effect.name == action.name and effect.controller == seat for effect in state.effects):
                return []
            near = sorted(neighbours(CENTRE), key=lambda square: span(square, CASTLES[colour]))[0]
            return [near] if action.marks else _gate(evaluation, home)
        case "Teleport" | "Flee" if mover.piece.controller == seat:
            return list(neighbours(prey.square))
        case "Teleport" | "Flee":
            free = sorted(routes.free_squares(state))
            return sorted(free, key=lambda square: (-snares[square], -span(square, lord.square)))
    # What cannot move waits where the enemy's creatures must pass.
    return _gate(evaluation, summoning_squares(colour))


def _gate(evaluation: Evaluation, doors: Sequence[Square]) -> list[Square]:
    """The squares just outside some summoning squares, those beside most of them first."""
    beside = [square for door in doors for square in neighbours(door) if square not in doors]
    return sorted(dict.fromkeys(beside), key=lambda square: -beside.count(square))


def _amounts(evaluation: Evaluation, action: Action) -> list[int | None]:
    state, playable = evaluation.state, targeting.playable_of(action)
    points, target = state.minds[action.mind].points, state.pieces[action.target] if action.targets else None
    amounts: list[int | None]
    match action.name:
        case "Brain Growth" | "Forgotten Lore" | "Demon of Greed":
            room = state.data.hand_limit - len(state.minds[action.mind].hand)
            most = points if action.name == "Brain Growth" else points // 4 if action.name == "Forgotten Lore" else 2
            amounts = [min(4, room, most)]
        case "Hurt" | "Heal" if target and target.is_warlord:
            amounts = [min(target.life if action.name == "Hurt" else points, (points - 2) // 3)]
        case "Heal":
            amounts = [min(8, points - 2)]
        case "Iceball" | "The Weak Minded":
            amounts = [min(3, points)]
        case "Chameleon":
            amounts = [4]
        case "Clone":
            return [None]
        case _ if target and target.controller != action.seat:
            amounts = [target.life, min(points // 2, target.life)]
        case _:
            amounts = [points, points // 2]
    return [x for x in dict.fromkeys(amounts) if x in (playable.x or ())]


def _options(evaluation: Evaluation, action: Action) -> Sequence[tuple[str, ...]]:
    if action.name == "Prophecy":
        # A creature is the harder to go without.
        return [("Creature",)] if evaluation.state.minds[evaluation.state.mind_at(action.target)].hand else []
    options = targeting.playable_of(action).options
    return options(evaluation.state, action)[:4] if options else [()]


def _new_targets(evaluation: Evaluation, action: Action) -> list[tuple[Mark, ...]]:
    """For a spell that is being copied or turned aside."""
    wanted = targeting.playable_of(action).aims
    if (
        not wanted
        or not wanted[0].retargets
        or action.words
        or not (other := targeting.reaimed(evaluation.state, action))
    ):
        return [()]
    aimed = _aimed(evaluation, replace(other, seat=action.seat), targeting.playable_of(other).aims, 2)
    return [each.marks for each in aimed] or [()]


def _hunch(evaluation: Evaluation, action: Action) -> float:
    state = evaluation.state
    if action.kind == "card" and not state.is_spell(action.name):
        return 0
    left = sum(len(state.decks[pile]) for pile in state.players[evaluation.seat].decks)
    aimed = [evaluation.fighters[id] for id in action.targets]
    match action.name:
        case "Brain Growth" | "Forgotten Lore" | "Demon of Greed":
            return values.UNSEEN_CARD * min(left, action.x)
        case "Spy":
            return values.UNSEEN_CARD * bool(state.decks[action.marks[0].deck or 0])
        case "Apprentice of the Dark" | "Apprentice of the Light":
            return 2 * values.UNSEEN_CARD * bool(left)
        case "Satanic Guidance" | "Demon of Envy" if aimed[0].piece.mind is not None:
            # The thief's gain is the victim's loss.
            return 1.6 * values.UNSEEN_CARD * bool(state.minds[aimed[0].piece.mind].hand)
        case "Lore Strike" if aimed[0].piece.mind is not None:
            # It can be struck back with, so it pays only from the poorer hand.
            sizes = [len(state.minds[mind].hand) for mind in (aimed[0].piece.mind, action.mind)]
            return values.UNSEEN_CARD * (sizes[0] > sizes[1])
        case "Angel of Hope":
            return -0.6 * values.UNSEEN_CARD
        case "The Weak Minded" if aimed[0].piece.mind is not None:
            return values.UNSEEN_CARD / 2 * min(action.x, len(state.minds[aimed[0].piece.mind].hand))
        case "Sword of Destruction":
            return aimed[0].value / 10
        case "Chance":
            # The rehearsal's coin always shows heads.
            ours = sorted((fighter.value for fighter in evaluation.ours if not fighter.is_warlord), reverse=True)
            return -(1.3 * sum(fighter.value for fighter in aimed) + sum(ours[: len(aimed)])) / 2
    return 0


def _paid_in_life(evaluation: Evaluation) -> Iterator[Candidate]:
    """Absorb gains nothing by itself, only with the creature that it pays for."""
    state, seat = evaluation.state, evaluation.seat
    if not evaluation.lord or not any(
        e.name == "Absorb" and e.bearer == evaluation.lord.piece.id for e in state.effects
    ):
        return
    cards: list[CardFigures] = [state.figures(card.name) for card in state.mind_of(seat).hand]
    for card in dict.fromkeys(cards):
        short = casting.price(state, state.players[seat].mind, card.cost) - state.mind_of(seat).points
        if card.type == "creature" and short > 0:
            yield Candidate((orders.Activate(Named("Absorb"), x=short), orders.Summon(card.name)))


def echoes(evaluation: Evaluation, play: Candidate) -> Iterator[Candidate]:
    """The same spell with a card that copies or keeps it. Only a standing order can answer one's own spell."""
    order, held = play.orders[-1], {card.name for card in evaluation.state.mind_of(evaluation.seat).hand}
    if not isinstance(order, orders.Cast) or order.card not in _ECHOED:
        return
    for name in (name for name in _ECHOES if name in held):
        cue, answers = Cue("casts", Named(side="my"), order.card), [orders.Cast(name)]
        if name == "Duplicate":
            copy = Action("copy", evaluation.seat, name=order.card)
            others = [
                plays.name_for(evaluation.state, evaluation.seat, each.marks[0])
                for each in _aimed(evaluation, copy, CARDS[order.card].aims, 3)
            ]
            answers = [orders.Cast(name, (Named(order.card), other)) for other in others]
        yield from (Candidate((orders.Standing(cue, answer), order)) for answer in answers)
