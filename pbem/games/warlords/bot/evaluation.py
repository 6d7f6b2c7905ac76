"""How good a position is for one seat: what each side has, and what each can take from the other next."""

from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.warlords.bot import values
from pbem.games.warlords.bot.fighters import DEATHBLOW, Fighter
from pbem.games.warlords.model.board import quadrant_of, span
from pbem.games.warlords.model.state import State
from pbem.games.warlords.rules import casting, routes

_WON = 1000.0
# How much of the best attacks counts: ours are at hand, and theirs we may yet get away from.
_OUR_ATTACKS, _THEIR_ATTACKS = 0.8, 0.4


class Evaluation:
    """`price` is what a mind point is worth. It stays the same through a plan, so that positions compare."""

    def __init__(self, state: State, seat: Seat, price: float) -> None:
        self.state, self.seat, self.price = state, seat, price
        kept = [effect for effect in state.effects if effect.duration != "turn"]
        self.lasting = state if len(kept) == len(state.effects) else replace(state, effects=kept)
        self.ground = routes.passable(state)
        pieces = (*state.pieces.values(), *state.aside.values())
        self.fighters = {piece.id: Fighter(state, self.lasting, self.ground, piece) for piece in pieces}
        visible = [self.fighters[piece.id] for piece in state.visible if piece.life > 0]
        self.ours = [fighter for fighter in visible if fighter.piece.controller == seat]
        self.theirs = [fighter for fighter in visible if fighter.piece.controller != seat]
        self.lord = next((fighter for fighter in self.ours if fighter.is_warlord), None)
        self.rivals = state.clockwise_after(seat)
        # What one of several rivals loses is a gain for the others too.
        self.share = 1.0 if len(self.rivals) < 2 else 0.8

    @cached_property
    def worth(self) -> float:
        if self.seat not in self.state.living:
            return -_WON
        if not self.rivals:
            return _WON
        total = self._material() + self._holdings() - DEATHBLOW * len(self.rivals)
        if self.state.turn.seat == self.seat:
            total += _OUR_ATTACKS * self._our_attacks() + DEATHBLOW / 2 * bool(self.quarry)
        return total - _THEIR_ATTACKS * self._their_attacks()

    def _for_us(self, seat: Seat | None, value: float) -> float:
        return value if seat == self.seat else -self.share * value

    def _material(self) -> float:
        ghosts = {effect.marks[1].piece for effect in self.state.effects if effect.name == "Possession"}
        owned = [(fighter.side, fighter.value) for id, fighter in self.fighters.items() if id not in ghosts]
        owned += [values.of_effect(self.state, effect) for effect in self.lasting.effects]
        owned += [(seat, values.TURN) for seat in self.state.schedule.extra]
        return sum(self._for_us(seat, value) for seat, value in owned)

    def _holdings(self) -> float:
        total = 0.0
        own = self.state.mind_of(self.seat)
        for mind in self.state.minds:
            if mind.seat in self.state.living:
                cards = sum(values.of_card(self.state, card.name) for card in mind.hand)
                points = mind.points * (self.price if mind is own else 0.05 if mind.seat == self.seat else 0.35)
                total += self._for_us(mind.seat, points + cards)
        return total

    def targets(self, attacker: Fighter) -> list[Fighter]:
        """The enemies that one of ours seems able to attack this turn."""
        if not attacker.attacks_left:
            return []
        found = [other for other in self.theirs if attacker.range[other.square] <= attacker.steps]
        if attacker.piece.arrived == self.state.turn.number:
            home = self.state.players[attacker.piece.owner].colour
            return [other for other in found if quadrant_of(other.square) == home]
        return found

    def _our_attacks(self) -> float:
        return _allotted(
            (fighter, [(target, 1.0) for target in self.targets(fighter)])
            for fighter in self.ours
            for _ in range(min(4, fighter.attacks_left))
        )

    def _their_attacks(self) -> float:
        ours = [fighter for fighter in self.ours if fighter.side == self.seat]
        return _allotted(
            (enemy, [(target, odds) for target in ours if (odds := enemy.odds_of_reaching(target.square))])
            for enemy in (*self.ours, *self.theirs)
            if enemy.side != self.seat
            for _ in range(min(4, enemy.attacks_next_turn))
        )

    @cached_property
    def quarry(self) -> Fighter | None:
        """An enemy Warlord that average dice would fell this turn, were everything thrown at it."""
        for lord in sorted((f for f in self.theirs if f.is_warlord), key=lambda fighter: fighter.piece.life):
            life = lord.piece.life
            blows = sum(f.damage_to(lord, life) * f.attacks_left for f in self.ours if lord in self.targets(f))
            if blows + self._spell_damage() >= life:
                return lord
        return None

    def _spell_damage(self) -> int:
        """What the spells in hand could do to a Warlord, with the mind points there are."""
        state, mind = self.state, self.state.players[self.seat].mind
        points, held, damage = state.minds[mind].points, [card.name for card in state.minds[mind].hand], 0
        for name, dealt in (("Psi-Attack", 6), ("Wrath", 3)):
            for _ in range(held.count(name)):
                if (price := casting.price(state, mind, state.figures(name).cost)) <= points:
                    points, damage = points - price, damage + dealt
        return damage + (max(0, points - 2) // 3 if "Hurt" in held else 0)

    def prey(self, hunter: Fighter) -> Fighter | None:
        """The Warlord to march on: a near one, or a strong one. Among equals it is the next to play."""
        lords = [fighter for fighter in self.theirs if fighter.is_warlord]
        lords.sort(key=lambda lord: self.rivals.index(lord.side))
        return min(lords, key=lambda lord: span(hunter.square, lord.square) - self._lead(lord), default=None)

    def _lead(self, lord: Fighter) -> float:
        return sum(fighter.value for fighter in self.theirs if fighter.side == lord.side) / 3


def _allotted(attacks: Iterable[tuple[Fighter, list[tuple[Fighter, float]]]]) -> float:
    """What attacks gain if each goes for its best target, given with its odds of being reached."""
    total, lives = 0.0, dict[Fighter, float]()
    for attacker, targets in attacks:
        best, most, its_odds = None, 0.0, 0.0
        for target, odds in targets:
            life = lives.get(target, target.piece.life)
            if life > 0 and (gain := odds * attacker.gain_from(target, life)) > most:
                best, most, its_odds = target, gain, odds
        if best:
            life = lives.get(best, best.piece.life)
            total, lives[best] = total + most, life - its_odds * attacker.damage_to(best, life)
    return total
