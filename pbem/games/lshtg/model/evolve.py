"""Apply a fact to the state. No rule is consulted, so correcting one never changes a game's past."""

from fractions import Fraction

from msgspec.structs import replace

from pbem.engine import Fact, Setup
from pbem.games.lshtg.model import facts, packing
from pbem.games.lshtg.model.pieces import Glimpse
from pbem.games.lshtg.model.state import Side, State


def initial(setup: Setup) -> State:
    return State(setup, [Side() for _ in setup.seats], living=tuple(setup.seats), order=tuple(setup.seats))


def evolve(state: State, fact: Fact) -> None:
    match fact:
        case facts.Happened() | facts.Marched() | facts.Produced() | facts.Fought() | facts.Sighted():
            state.sides[fact.seat].news += (fact,)
        case facts.UnitsChanged():
            _change_units(state.sides[fact.seat], fact)
        case facts.CoinChanged():
            state.sides[fact.seat].coin = Fraction(fact.balance)
            state.sides[fact.seat].ledger += fact.entries
        case facts.Remembered():
            memories = state.sides[fact.seat].memories
            memories.update((square, Glimpse(square, fact.round)) for square in fact.bare.split())
            memories.update((glimpse.square, glimpse) for glimpse in fact.glimpses)
        case facts.CityChanged():
            state.cities[fact.city.square] = fact.city
        case facts.CityRazed():
            del state.cities[fact.square]
        case facts.GroundChanged():
            state.grounds[fact.ground.square] = fact.ground
        case facts.CorpsesChanged(square, corpses):
            state.corpses[square] = corpses
            if not corpses:
                del state.corpses[square]
        case facts.NewsRead():
            state.sides[fact.seat].news = state.sides[fact.seat].ledger = ()
        case facts.TurnBegan():
            state.active = fact.seat
        case facts.RoundBegan():
            state.round, state.active = fact.round, None
        case facts.Unlocked():
            state.sides[fact.seat].unlocked += fact.kinds
        case facts.DoctrinesSet():
            state.sides[fact.seat].doctrines = fact.doctrines
        case facts.UsualWorksSet():
            state.sides[fact.seat].usual_works = fact.works
        case facts.CitiesPlanned():
            state.sides[fact.seat].planned = fact.cities
        case facts.MagicChanged():
            side = state.sides[fact.seat]
            side.scried, side.fertile, side.zones = fact.scried, fact.fertile, fact.zones
        case facts.Eliminated():
            state.living = tuple(seat for seat in state.living if seat != fact.seat)
        case facts.MapDrawn():
            state.board, state.order, state.living = fact.board, fact.order, fact.order
            state.grounds = {ground.square: ground for ground in fact.board.features}
        case facts.Foreseen():
            state.unsure = True
        case _:
            raise TypeError(f"no way to apply {fact!r}")


def _change_units(side: Side, fact: facts.UnitsChanged) -> None:
    changes = sorted(packing.unpacked(fact.changed).items())
    units = [replace(side.units.get(n) or packing.blank(fact.seat, n), **fields) for n, fields in changes]
    side.update(units, packing.numbers_in(fact.removed))
    side.counters = fact.counters
