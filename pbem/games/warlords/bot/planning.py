"""Put a reply together an order at a time, rehearsing each under the real rules."""

import dataclasses
from collections.abc import Iterable

from msgspec.structs import replace

from pbem.engine import Desk, If, Order, Rehearsal, Seat
from pbem.games.warlords.bot import tactics, values
from pbem.games.warlords.bot.candidates import Candidate, candidates, echoes
from pbem.games.warlords.bot.evaluation import Evaluation
from pbem.games.warlords.bot.fighters import Fighter
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import span, summoning_squares
from pbem.games.warlords.model.figures import dice_of
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules.naming import name_of
from pbem.games.warlords.rules.turn import excess

# A limit on thinking that does not depend on the clock: a rehearsed play uses up one for each piece on the board.
_EFFORT = 1500
_LEAST_GAIN = 0.2


def without_queue(desk: Desk[View]) -> Desk[View]:
    """Orders of its own that are waiting would run on in a rehearsal, and blur what this answer does."""
    return dataclasses.replace(desk, pending=replace(desk.pending, queue=()))


class Plan:
    def __init__(self, rehearsal: Rehearsal, seat: Seat, most_plays: int | None = None) -> None:
        self.rehearsal, self.seat = rehearsal, seat
        self._plays, self._most_plays = 0, most_plays
        self.price = values.of_mind_point(self.state, seat)
        # Whether the dice of its orders so far should be seen before any more are given.
        self.waits = False
        self._outlook: Evaluation | None = None
        self._effort = _EFFORT
        self._useless: set[tuple[Order, ...]] = set()
        self._done: set[str] = set()
        # Enemies that the rehearsal has killed with dice, and that may really survive.
        self._doubtful: list[Fighter] = []

    @property
    def state(self) -> State:
        state: State = self.rehearsal.state
        return state

    @property
    def evaluation(self) -> Evaluation:
        self._outlook = self._outlook or Evaluation(self.state, self.seat, self.price)
        return self._outlook

    @property
    def goes_on(self) -> bool:
        return self.rehearsal.goes_on and not self.waits

    def attempt(self, order: Order) -> bool:
        if done := self.rehearsal.attempt(order):
            self._outlook = None
        return done

    def best(self, options: Iterable[Candidate], floor: float) -> tuple[Candidate, Rehearsal, Evaluation] | None:
        """The one that leaves the best position, if that is worth more than `floor`."""
        found, most = None, floor
        for option in options:
            if self._effort <= 0:
                break
            if option.orders in self._useless:
                continue
            self._effort -= len(self.state.pieces) + 5
            trial, worth = self.rehearsal.fork(), floor
            if all(map(trial.attempt, option.orders)):
                after = Evaluation(trial.state, self.seat, self.price)
                if (worth := after.worth + option.hunch) > most:
                    found, most = (option, trial, after), worth
            if worth <= floor:
                self._useless.add(option.orders)
        return found

    def play_cards(self) -> None:
        """Cards and abilities, the best first, for as long as any gains something."""
        while self.goes_on and self._plays != self._most_plays and (options := list(candidates(self.evaluation))):
            floor = self.evaluation.worth + _LEAST_GAIN
            found = self.best((option for option in options if option.first_thing), floor) or self.best(options, floor)
            if not found:
                return
            # A standing order is set before the whole reply runs, so it must meet no earlier spell of that name.
            cast = [order.card for order in found[1].orders if isinstance(order, orders.Cast)]
            if cast and cast.count(cast[-1]) == 1:
                found = self.best(echoes(self.evaluation, found[0]), found[2].worth + _LEAST_GAIN) or found
            _, self.rehearsal, self._outlook = found
            self._plays += 1

    def take_turn(self) -> None:
        """Cards come first, since they decide the attacks, and again once wounds and room have been made."""
        self._leave_home()
        self.play_cards()
        self.fight()
        self._useless.clear()
        for _ in range(3):
            count = len(self.rehearsal.orders)
            self.march()
            self.play_cards()
            if len(self.rehearsal.orders) == count:
                break
        self.march()

    def _leave_home(self) -> None:
        """A Warlord with nobody to fight gets out before its own creatures stand in the way."""
        lord, colour = self.evaluation.lord, self.state.players[self.seat].colour
        if lord and lord.square in summoning_squares(colour) and not self.evaluation.targets(lord):
            self._move(lord.piece.id)

    def fight(self) -> None:
        """The Warlord strikes first, since any creature may fall to it, and then the hardest hitters."""
        quarry = self.evaluation.quarry
        for first in sorted(self.evaluation.ours, key=lambda fighter: (not fighter.is_warlord, -fighter.strength)):
            id = first.piece.id
            self._make_sure(id)
            struck = False
            while self._attack(id):
                struck = True
            if struck and not first.is_warlord:
                # It makes room for the next.
                self._move(id)
        # A kill that hangs on the dice is finished with them in sight.
        self.waits |= bool(
            quarry and self._has_rolled and any(isinstance(o, orders.Attack) for o in self.rehearsal.orders)
        )

    def march(self) -> None:
        """The foremost go first and make room for the rest. The Warlord goes last."""
        while self.goes_on and (waiting := [f for f in self.evaluation.ours if f.piece.id not in self._done]):
            home = self.state.warlord_of(self.seat).square
            id = max(waiting, key=lambda fighter: (not fighter.is_warlord, span(fighter.square, home))).piece.id
            while self._attack(id):
                pass
            self._move(id)

    def discard(self) -> list[Order]:
        mind = self.state.players[self.seat].mind
        names = sorted(
            (card.name for card in self.state.minds[mind].hand), key=lambda name: values.of_card(self.state, name)
        )
        return [orders.Discard(name) for name in names[: excess(self.state, mind)]]

    @property
    def _has_rolled(self) -> bool:
        """After a roll, the real game may differ from the rehearsal."""
        return bool(dice_of(self.state.roll.dice))

    def _ours(self, id: str) -> Fighter | None:
        return next((f for f in self.evaluation.ours if f.piece.id == id), None) if self.goes_on else None

    def _name(self, fighter: Fighter) -> Named:
        """An enemy is named as one, in case the dice have made it ours."""
        named, ours = name_of(fighter.piece), fighter.piece.controller == self.seat
        if fighter.is_warlord:
            return replace(named, side="my") if ours else named
        return named if ours else replace(named, side="enemy")

    def _attack(self, id: str) -> bool:
        if not (fighter := self._ours(id)):
            return False
        name = self._name(fighter)
        if fighter.piece.name == "Doctor" and (lord := self.evaluation.lord) and fighter.attacks_left:
            return self.attempt(orders.Attack(self._name(lord), name))
        for target in tactics.victims(self.evaluation, fighter)[:3]:
            if self.attempt(orders.Attack(self._name(target), name)):
                if fighter.force[0] < target.piece.life and target.piece.id not in self.state.pieces:
                    self._doubtful.append(target)
                return True
        return False

    def _make_sure(self, id: str) -> None:
        """Go for an enemy that has survived against the odds, if that gains more than any other attack."""
        fighter = self._ours(id)
        if not fighter or not fighter.attacks_left or fighter.is_warlord:
            return
        usual = max((fighter.gain_from(t, t.piece.life) for t in self.evaluation.targets(fighter)), default=0)
        for target in self._doubtful:
            near = fighter.range[target.square] <= fighter.steps and fighter.piece.arrived != self.state.turn.number
            if near and not target.is_warlord and fighter.gain_from(target, min(2, target.piece.life)) > usual:
                named = self._name(target)
                self.attempt(If(orders.IsAlive(named), orders.Attack(named, self._name(fighter))))
                return

    def _move(self, id: str) -> None:
        self._done.add(id)
        if not (fighter := self._ours(id)) or not (fighter.steps or fighter.now.captures):
            return
        name, square = self._name(fighter), tactics.best_square(self.evaluation, fighter)
        if square == fighter.square:
            return
        unrolled = fighter.piece.arrived == self.state.turn.number and dice_of(fighter.now.speed.figure)
        if (
            unrolled
            and self._has_rolled
            and (aim := tactics.goal(self.evaluation, fighter))
            and not tactics.hazards(self.evaluation)
        ):
            # Its speed is still to be rolled, so it is given a goal that will use all of it.
            self.attempt(orders.Move(name, Named(square=aim.square), toward=True))
        else:
            self.attempt(orders.Move(name, Named(square=square), toward=self._has_rolled))
