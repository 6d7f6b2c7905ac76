"""Capturing and razing cities, the fall of a player, and the end of the game."""

from fractions import Fraction
from itertools import count

from msgspec.structs import replace

from pbem.engine import Ending, Out, Seat
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.pieces import City, Works
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import cities, items, production, sections, sight
from pbem.games.lshtg.rules.draft import Draft


def capture(draft: Draft, seat: Seat) -> None:
    """At the end of the seat's turn."""
    state = draft.state
    for square in sorted(state.sides[seat].posts.keys() & state.cities.keys()):
        city = state.cities[square]
        if city.owner == seat or not any(unit.section == "garrison" for unit in state.sides[seat].at(square)):
            continue
        if len(state.living) > 1 and not sections.held(state, seat, square) & {"garrison", "courtyard"}:
            witnesses = sight.witnesses(state, square)
            draft.set_city(replace(city, owner=seat, name=_free_name(state, seat, city), capital=False, works=Works()))
            production.open_works(draft, seat, square)
            _fall(draft, city, seat, witnesses, "captured")


def _free_name(state: State, seat: Seat, city: City) -> str:
    taken = {*state.sides[seat].named, *(other.name.casefold() for other in state.cities_of(seat))}
    names = (f"{city.name[:16]}{number}" if number > 1 else city.name for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def raze(draft: Draft, seat: Seat, square: Square) -> None:
    state = draft.state
    city, witnesses = state.cities[square], sight.witnesses(state, square)
    draft.record(facts.CityRazed(square))
    draft.change((unit for side in state.sides for unit in side.at(square)), section="outside")
    draft.earn(seat, Fraction(cities.worth(draft.data, city), 10), f"Razing {city.name}")
    _fall(draft, city, seat, witnesses, "razed")


def _fall(draft: Draft, city: City, victor: Seat, witnesses: list[Seat], how: facts.Happening) -> None:
    for seat in witnesses:
        draft.tell(seat, how, city.square, city.name, draft.state.setup.names[victor])
        draft.remember(seat, city.square)
    if city.capital and city.owner is not None:
        eliminate(draft, city.owner)


def eliminate(draft: Draft, seat: Seat, *, resigned: bool = False) -> None:
    """Its units vanish, and its other cities stand empty and unowned."""
    state = draft.state
    units = list(state.sides[seat].units.values())
    draft.put((), units)
    for unit in units:
        if unit.items:
            items.drop(draft, unit.square, [unit])
            items.pick_up(draft, unit.square)
    for city in state.cities_of(seat):
        draft.set_city(replace(city, owner=None, capital=False, works=Works()))
    draft.magic(seat, scried=(), fertile=(), zones=())
    for other in state.living:
        for unit in [unit for unit in state.sides[other].units.values() if unit.afflictions]:
            draft.change([unit], afflictions=tuple(a for a in unit.afflictions if a.clock != seat))
    draft.announce(facts.Eliminated(seat, resigned))
    draft.conclude(Out(seat))
    if len(state.living) == 1:
        draft.conclude(Ending(state.living, "Everyone else has resigned." if resigned else "Only one capital stands."))


def on_points(state: State) -> Ending:
    scores = {s: (sum(city.level for city in state.cities_of(s)), state.sides[s].coin) for s in state.living}
    best = max(scores.values())
    winners = tuple(sorted(seat for seat, score in scores.items() if score == best))
    return Ending(winners, f"Round {state.round} was the last. The most city levels win, and then the most coin.")
