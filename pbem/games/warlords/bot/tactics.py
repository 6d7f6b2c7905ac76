"""Whom a piece should attack, and where it should end its turn."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from pbem.games.warlords.bot import distances, values
from pbem.games.warlords.bot.evaluation import Evaluation
from pbem.games.warlords.bot.fighters import DEATHBLOW, Fighter
from pbem.games.warlords.model.board import CENTRE, Square, neighbours, quadrant_of, span, summoning_squares
from pbem.games.warlords.rules import routes
from pbem.games.warlords.rules.turn import base_die

# How much of the harm that could come to a piece is expected to: the enemy has other things to attack.
_CREATURES_CAUTION, _WARLORDS_CAUTION = 0.3, 0.7
# Enemies this near our Warlord are turned on.
_INTRUDING = 6
# From this round on the Warlord grows bolder, so that two careful players still finish.
_PATIENCE = 12


def victims(evaluation: Evaluation, fighter: Fighter) -> list[Fighter]:
    """Those worth attacking, the best first."""
    gains = {}
    for target in evaluation.targets(fighter):
        gain = fighter.gain_from(target, target.piece.life)
        if target is evaluation.quarry and gain > 0:
            gain += DEATHBLOW
        elif not target.is_warlord and gain > 0:
            gain *= 1 + _menace(evaluation, target) / target.value
        if fighter.is_warlord and gain > 0:
            gain -= _exposure(evaluation, fighter, target)
        gains[target] = gain
    return sorted((target for target in gains if gains[target] > 0), key=lambda target: -gains[target])


def _menace(evaluation: Evaluation, enemy: Fighter) -> float:
    """What it is about to do to our Warlord."""
    lord = evaluation.lord
    if not lord or not enemy.attacks_next_turn:
        return 0
    return 0.5 * enemy.odds_of_reaching(lord.square) * enemy.gain_from(lord, lord.piece.life)


def _exposure(evaluation: Evaluation, lord: Fighter, target: Fighter) -> float:
    """How much worse a square the Warlord must make do with, if it first goes to strike."""
    # It has an even chance of being rid of a creature.
    score = _warlords_score(evaluation, lord, None if target.is_warlord else target)
    here, there = (distances.walks(lord.ground, each.square, lord.directions) for each in (lord, target))
    left = 0 if lord.piece.warp else lord.steps - lord.range[target.square]
    free = routes.free_squares(evaluation.state, lord.piece)
    after = [score(square) for square in free if there[square] <= max(1, left - 1) and here[square] <= lord.steps]
    usual = _warlords_score(evaluation, lord)
    return max(usual(square) for square in (lord.square, *free) if here[square] <= lord.steps) - max(after, default=-99)


def goal(evaluation: Evaluation, fighter: Fighter) -> Fighter | None:
    """What a creature makes for: an enemy Warlord, or a creature that is nearer and has come for ours."""
    lord, prey = evaluation.lord, evaluation.prey(fighter)
    if fighter.piece.name == "Doctor":
        return lord
    others = [
        enemy for enemy in evaluation.theirs if not enemy.is_warlord and fighter.damage_to(enemy, enemy.piece.life)
    ]
    if fighter.hunts_warlords:
        others = [enemy for enemy in others if lord and span(enemy.square, lord.square) <= _INTRUDING]
        others += [prey] if prey else []
    return min(others, key=lambda enemy: fighter.range[enemy.square], default=prey)


def best_square(evaluation: Evaluation, fighter: Fighter) -> Square:
    """Of those that it can still get to."""
    state, piece = evaluation.state, fighter.piece
    score = _warlords_score(evaluation, fighter) if fighter.is_warlord else _creatures_score(evaluation, fighter)
    free, snares = routes.free_squares(state, piece), hazards(evaluation, fighter)
    needed = _needed_squares(evaluation, fighter)
    scores = {
        square: score(square) - 2 * (square in needed) - (sum(snares[step] for step in way.route) if snares else 0)
        for square, way in routes.within_reach(state, piece).items()
        if square in free
    }
    return max(scores, key=scores.__getitem__, default=piece.square)


def _needed_squares(evaluation: Evaluation, fighter: Fighter) -> set[Square]:
    """Those where it would be in the way of a summons, or of a friend that has yet to attack."""
    needed = set(summoning_squares(evaluation.state.players[evaluation.seat].colour))
    for friend in evaluation.ours:
        if friend is not fighter and (targets := evaluation.targets(friend)):
            needed.update(square for each in (friend, *targets) for square in neighbours(each.square))
    return needed


def hazards(evaluation: Evaluation, fighter: Fighter | None = None) -> Counter[Square]:
    """What it costs to come onto each square. A Warlord does not drown."""
    costs = {"Trap": 1, "Lake of Blood": 0 if fighter and fighter.is_warlord else 8}
    found = Counter[Square]()
    for effect in evaluation.state.effects:
        if effect.name in costs:
            found.update({mark.square: costs[effect.name] for mark in effect.marks if mark.square})
    return found


def _creatures_score(evaluation: Evaluation, fighter: Fighter) -> Callable[[Square], float]:
    """Each turn that it spends on the way is a blow lost."""
    aim, life = goal(evaluation, fighter), fighter.piece.life
    away = distances.walks(fighter.ground, (aim or fighter).square, fighter.directions)
    haste = 0.8 * max(2, fighter.strength) / max(3, min(8, sum(fighter.pace) / 2))
    threats = [(enemy, enemy.gain_from(fighter, life)) for enemy in evaluation.theirs if enemy.attacks_next_turn]
    threats = [(e, gain) for e, gain in threats if gain > 0 and (e.is_warlord or _could_meet(e, fighter))]

    def score(square: Square) -> float:
        harm = sum(gain * enemy.odds_of_reaching(square) for enemy, gain in threats)
        return -haste * away[square] - _CREATURES_CAUTION * min(harm, 1.5 * fighter.value)

    return score


def _could_meet(enemy: Fighter, fighter: Fighter) -> bool:
    return enemy.range[fighter.square] <= enemy.pace[1] + fighter.steps


def _warlords_score(evaluation: Evaluation, lord: Fighter, struck: Fighter | None = None) -> Callable[[Square], float]:
    """Income, and nearness to a weaker rival, against the wounds that it may take there."""
    state, life = evaluation.state, lord.piece.life
    threats = [
        (enemy, enemy.damage_to(lord, life) * enemy.attacks_next_turn * (0.4 if enemy is struck else 1))
        for enemy in evaluation.theirs
    ]
    threats = [
        (enemy, damage) for enemy, damage in threats if damage and (enemy.is_warlord or _could_meet(enemy, lord))
    ]
    prey = evaluation.prey(lord) or lord
    away = distances.walks(lord.ground, prey.square, lord.directions)
    late = max(0, state.players[evaluation.seat].turns - _PATIENCE)
    eagerness = 0.02 * late + max(0, min(0.25, (life - prey.piece.life) / 60))
    hostile = [state.players[rival].colour for rival in evaluation.rivals]

    def score(square: Square) -> float:
        wounds = sum(damage * enemy.odds_of_reaching(square) for enemy, damage in threats)
        # A creature can attack in its own quadrant as soon as it is summoned.
        wounds += 2.5 * (quadrant_of(square) in hostile)
        # The dice may run high, and a spell may follow.
        peril = max(0, min(1, (1.5 * wounds + 2 - life) / (wounds + 2))) if wounds else 0
        harm = lord.value - values.of_life(life - wounds) + DEATHBLOW * peril
        # With few ways out it is easily hemmed in.
        exits = sum(near in lord.ground for near in neighbours(square))
        return _income(evaluation, lord, square) - _WARLORDS_CAUTION * harm - eagerness * away[square] + 0.3 * exits

    return score


def _income(evaluation: Evaluation, lord: Fighter, square: Square) -> float:
    """The pull of the centre gets it under way when no better die is within reach."""
    there = replace(evaluation.state, pieces={lord.piece.id: replace(lord.piece, square=square)})
    return 1.5 * max(0.25, evaluation.price) * values.mean(base_die(there, evaluation.seat)) - 0.03 * span(
        square, CENTRE
    )
