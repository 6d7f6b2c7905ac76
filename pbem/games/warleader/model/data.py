"""The module data that a game records when it starts, and what follows from it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pbem.engine import Seat, Shape
from pbem.games.warleader.model.board import Board, board_of
from pbem.games.warleader.model.figures import Module, Scenario, Spell, UnitFigures
from pbem.games.warleader.model.hexes import Hex


@dataclass(frozen=True)
class RosterEntry:
    """One unit of the order of battle. Its `number` there is the "unit ID" that breaks ties."""

    id: str
    code: str
    number: int
    seat: Seat
    figures: UnitFigures
    at: Hex | None


class Data(Shape, frozen=True, dict=True):
    """A module of exactly one scenario."""

    module: Module

    @property
    def scenario(self) -> Scenario:
        return self.module.scenarios[0]

    @cached_property
    def board(self) -> Board:
        return board_of(self.scenario.map, self.module.sheets, self.module.terrain)

    @cached_property
    def spells(self) -> dict[str, Spell]:
        """By name, as orders and facts give them."""
        return {spell.name: spell for spell in self.module.spells}

    @cached_property
    def sides(self) -> list[str]:
        names = {allegiance.id: allegiance.name for allegiance in self.module.allegiances}
        return [names[army.allegiance] for army in self.scenario.armies]

    @cached_property
    def roster(self) -> dict[str, RosterEntry]:
        """A side's being comes after its forces."""
        types = {figures.id: figures for figures in self.module.units}
        beings = {allegiance.id: allegiance.being for allegiance in self.module.allegiances}
        units: list[tuple[Seat, UnitFigures, Hex | None]] = []
        for seat, army in enumerate(self.scenario.armies):
            for force in army.forces:
                units += [(seat, types[force.unit], at) for at in [*force.at, *[None] * force.count][: force.count]]
            if self.scenario.magic and (being := beings[army.allegiance]):
                units.append((seat, types[being], None))
        total, so_far, roster = Counter(figures.id for _, figures, _ in units), Counter[str](), {}
        for number, (seat, figures, at) in enumerate(units):
            so_far[figures.id] += 1
            id = f"{figures.name} {so_far[figures.id]}" if total[figures.id] > 1 else figures.name
            roster[id] = RosterEntry(id, f"{figures.code}{so_far[figures.id]}", number, seat, figures, at)
        return roster

    def being(self, seat: Seat) -> RosterEntry | None:
        return next((unit for unit in self.roster.values() if unit.seat == seat and unit.figures.is_being), None)

    def repertoire(self, figures: UnitFigures) -> list[Spell]:
        """The spells and prayers that a unit can use in this scenario."""
        ids = [*(figures.magic.spells if figures.magic else ()), *(figures.faith.prayers if figures.faith else ())]
        return [spell for id in ids for spell in self.module.spells if spell.id == id and self.scenario.magic]
