"""Items, which lie in a square until a hero picks them up."""

from collections.abc import Iterable

from msgspec.structs import replace

from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.labels import is_hero, title
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.rules.draft import Draft


def drop(draft: Draft, square: Square, units: Iterable[Unit]) -> None:
    ground = draft.state.ground(square)
    if ground.terrain != "lava" and (items := tuple(item for unit in units for item in unit.items)):
        draft.record(facts.GroundChanged(replace(ground, items=ground.items + items)))


def pick_up(draft: Draft, square: Square) -> None:
    """A hero there takes all, the one whose turn it is before any other. What a cache holds is rolled only now.

    A hidden hero takes nothing, since those it hides from would see the items go.
    """
    state, ground = draft.state, draft.state.ground(square)
    if not (ground.cache or ground.items):
        return
    seats = sorted(state.living, key=lambda seat: seat != state.active)
    present = (unit for seat in seats for unit in state.sides[seat].at(square))
    hero = next((unit for unit in present if is_hero(draft.data, unit) and not unit.hidden), None)
    if not hero or draft.unforeseeable(hero.owner):
        return
    items = draft.data.items
    found = ground.items + ((items[draft.roll(hero.owner, len(items)) - 1].name,) if ground.cache else ())
    draft.explain(lambda: f"for the item that {title(hero)} finds at {square}: {found[-1]}" if ground.cache else "")
    draft.record(facts.GroundChanged(replace(ground, cache=False, items=())))
    draft.change([hero], items=hero.items + found)
    draft.tell(hero.owner, "found item", square, title(hero), ", ".join(found))
