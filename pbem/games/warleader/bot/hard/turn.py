"""The orders that put the hard bot's army where the search has placed it."""

from functools import cached_property

from pbem.engine import Seat
from pbem.games.warleader.bot.hard.bitboard import bitboard_of
from pbem.games.warleader.bot.hard.forecast import Forecast
from pbem.games.warleader.bot.hard.options import Options
from pbem.games.warleader.bot.hard.placing import Placing
from pbem.games.warleader.bot.hard.stacks import NOWHERE, Spot
from pbem.games.warleader.bot.hard.values import Values
from pbem.games.warleader.bot.strategy import strategy_of
from pbem.games.warleader.bot.turn_orders import TurnOrders
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import DIRECTIONS
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules.queries import has_room, lead


class HardTurn(TurnOrders):
    def __init__(self, state: State, seat: Seat, values: Values) -> None:
        super().__init__(state, seat)
        self.values, self.hexes = values, bitboard_of(state.board).hex

    @cached_property
    def spots(self) -> dict[str, Spot]:
        """Chosen when first needed, which is after any being has been summoned."""
        return self.search()

    def search(self) -> dict[str, Spot]:
        forecast = Forecast(self.state, self.seat, strategy_of(self.state, self.seat, self.values.aims), self.values)
        if forecast.has_fought:
            best = Placing(forecast, Options(forecast).advances()).best_advance()
        else:
            best = Placing(forecast, Options(forecast).moves()).best_move()
        return {spot.piece.unit.id: spot for spot in best}

    def would_stay(self, unit: Unit) -> bool:
        return not self.spots[unit.id].moved

    def charge(self) -> None:
        for unit in self.units("skirmish charges"):
            if (place := self.spots[unit.id].charged) != NOWHERE:
                self.give(orders.Charge(unit.id, lead(self.state, self.state.at(self.hexes[place])).id))

    def manoeuvre(self) -> None:
        """A unit waits until there is room for it."""
        if not self.dry_run.reach("movement moves"):
            return
        waiting = [spot for spot in self.spots.values() if spot.moved]
        while waiting:
            spot = next(filter(self._has_room, waiting), waiting[0])
            waiting.remove(spot)
            via = () if spot.via == NOWHERE else (self.hexes[spot.via],)
            self.go(self.state.units[spot.piece.unit.id], self.hexes[spot.place], DIRECTIONS[spot.facing], via)

    def _has_room(self, spot: Spot) -> bool:
        return has_room(self.state, self.hexes[spot.place], [spot.piece.unit])

    def build(self) -> None:
        for unit in self.units("movement building"):
            self.give(orders.Build(unit.id))

    def advance(self) -> None:
        if not self.dry_run.reach("advance moves"):
            return
        spots = self.search()
        for id, spot in spots.items():
            unit, hex, facing = self.state.units[id], self.hexes[spot.place], DIRECTIONS[spot.facing]
            if spot.piece.is_group and hex != unit.hex:
                stack = tuple(each.id for each in self.state.at(unit.hex) if spots[each.id].place == spot.place)
                self.give(orders.Advance(stack, hex, facing=facing if facing != unit.facing else None))
            elif spot.piece.is_group and facing != unit.facing:
                self.give(orders.Face((id,), facing), qualified=True)
