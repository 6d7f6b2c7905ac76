"""A piece as the bot sizes it up: what it is worth, whom it can reach, and what its blow would gain."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from pbem.games.warlords.bot import distances, values
from pbem.games.warlords.model.board import EVERY_WAY, Square
from pbem.games.warlords.model.figures import (
    COUNTER_ATTACK,
    MISSILE_ATTACK,
    PROTECTION_FROM_BATTLE,
    SHADOW_WALKING,
    Figure,
    dice_of,
    fixed_part,
    highest,
)
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.rules import routes
from pbem.games.warlords.rules.life import rightful_controller
from pbem.games.warlords.rules.queries import Stat, Traits, traits
from pbem.games.warlords.rules.speed import may_jump, steps_left

# What felling a Warlord is worth, beyond the life that it had left.
DEATHBLOW = 40.0
_SPARES_WARLORDS = ("Queen", "The Grim Reaper")
# One blow of theirs is the end of a creature, or of its loyalty.
_SLAYERS = ("Kain", "Queen", "False God")
# How far a jump is reckoned to go.
_JUMPS = {"warp": 24, "slide": 6, "knight": 3}


@lru_cache(256)
def _bounds(figure: Figure) -> tuple[int, int]:
    return fixed_part(figure) + len(dice_of(figure)), highest(figure)


def _spread(stat: Stat, extra: int = 0) -> tuple[int, int]:
    low, high = _bounds(stat.figure)
    return stat.of(low + extra), stat.of(high + extra)


def _odds(spread: tuple[int, int], needed: float) -> float:
    """Of rolling at least this much, were every result as likely."""
    low, high = spread
    return 1.0 if needed <= low else 0.0 if needed > high else (high - needed + 1) / (high - low + 1)


def _pace(piece: Piece, now: Traits) -> tuple[int, int]:
    if piece.is_warlord:
        return _spread(now.speed, 3)
    low, high = _spread(now.speed)
    jump = max((_JUMPS[gait] for gait in now.gaits), default=0)
    return max(low, jump) * now.moves, max(high, jump) * now.moves


class Fighter:
    """`lasting` is the game as it will be when the effects of this turn have ended."""

    def __init__(self, state: State, lasting: State, ground: frozenset[Square], piece: Piece) -> None:
        self.state, self.piece, self.square, self.is_warlord = state, piece, piece.square, piece.is_warlord
        self.now = traits(state, piece)
        self.later = self.now if lasting is state else traits(lasting, piece)
        self.side = rightful_controller(lasting, piece)
        self.ground = state.board if SHADOW_WALKING in self.now.keywords else ground
        self.directions = EVERY_WAY if self.now.captures else routes.directions_of(self.now.keywords)
        self.pace = _pace(piece, self.later)
        self.force = _spread(self.now.strength, 2 * self.is_warlord)
        self.strength = sum(self.force) / 2
        self.value = self._value()

    def _value(self) -> float:
        piece, later = self.piece, self.later
        if self.is_warlord:
            return values.of_life(piece.life)
        strength = sum(_spread(later.strength)) / 2 * (1 + 0.8 * (later.attacks - 1))
        body = values.of_body(piece.life, strength, sum(self.pace) / 2, later.keywords)
        health = max(0, min(1, piece.life / max(1, piece.entry_life)))
        return values.with_text(self.state.figures(piece.name), body, health)

    @cached_property
    def range(self) -> Mapping[Square, int]:
        """The steps that it needs to strike at each square."""
        missile = MISSILE_ATTACK in self.now.keywords or self.now.captures
        return distances.strikes(self.ground, self.square, self.directions, missile)

    @cached_property
    def steps(self) -> int:
        """What it has left this turn."""
        if "Move" in self.now.barred or self.now.captures:
            return 0
        jumps = [_JUMPS[gait] for gait in self.now.gaits] if self.now.gaits and may_jump(self.state, self.piece) else []
        return max([steps_left(self.state, self.piece), *jumps])

    @property
    def attacks_left(self) -> int:
        able = self.now.initiates and "Attack" not in self.now.barred
        return max(0, self.now.attacks - self.piece.attacks) if able else 0

    @property
    def attacks_next_turn(self) -> int:
        return self.later.attacks if self.later.initiates and "Attack" not in self.later.barred else 0

    @property
    def hunts_warlords(self) -> bool:
        return self.piece.name not in (*_SPARES_WARLORDS, "False God", "Garath", "Imp")

    def odds_of_reaching(self, square: Square) -> float:
        """In its next turn."""
        steps = self.range[square]
        if "Move" in self.later.barred or self.later.captures:
            return float(not steps)
        # One face of a Warlord's speed die is Warp.
        return (1 + 5 * _odds(self.pace, steps)) / 6 if self.is_warlord else _odds(self.pace, steps)

    def damage_to(self, target: "Fighter", life: float) -> float:
        name = self.piece.name
        if name in _SLAYERS and not target.is_warlord:
            return life
        if PROTECTION_FROM_BATTLE in target.now.keywords or (target.is_warlord and name in _SPARES_WARLORDS):
            return 0
        return life / 2 if name == "Minotaur" else 0 if name == "Doctor" else self.strength

    def gain_from(self, target: "Fighter", life: float) -> float:
        """What attacking a piece with this much life left is worth, less the cost of its Counter Attack."""
        damage = self.damage_to(target, life)
        kills = _odds(self.force, life) if damage == self.strength else float(damage >= life)
        if target.is_warlord:
            return values.of_life(life) - values.of_life(life - damage) + DEATHBLOW * kills
        gain = target.value * (kills + (1 - kills) * 0.5 * min(1, damage / life))
        if self.is_warlord and target.piece.mind is None:
            # The faces Kill and Control.
            gain, kills = gain * 2 / 3 + target.value / 2, kills * 2 / 3 + 1 / 3
        if COUNTER_ATTACK in target.now.keywords and MISSILE_ATTACK not in self.now.keywords:
            gain -= (1 - kills) * self._loss_to(target)
        return gain

    def _loss_to(self, defender: "Fighter") -> float:
        life, damage = self.piece.life, defender.damage_to(self, self.piece.life)
        if damage and defender.piece.name == "Tholar":
            damage = life
        if self.is_warlord:
            dies = damage >= life or _odds(defender.force, life)
            return 1.5 * (self.value - values.of_life(life - damage)) + 2 * DEATHBLOW * dies
        return self.value * (1 if damage >= life else 0.5 * damage / life)
