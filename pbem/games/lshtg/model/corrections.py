"""What a ruling can put right. Everyone reads a ruling, so each names its player."""

from typing import Annotated

from msgspec import Meta

from pbem.engine import Correction
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.figures import Amount, Exact, Name
from pbem.games.lshtg.model.orders import Pick


class SetCoin(Correction, frozen=True):
    player: str
    coin: Exact

    def __str__(self) -> str:
        return f"set coin of {self.player} to {self.coin}"


class SetWounds(Correction, frozen=True):
    player: str
    units: Pick
    wounds: Amount

    def __str__(self) -> str:
        return f"set wounds of {self.player}'s {self.units} to {self.wounds}"


class SetWalls(Correction, frozen=True):
    """The HP of all its layers together. The inner ones are filled first."""

    at: Square
    hp: Amount

    def __str__(self) -> str:
        return f"set walls at {self.at} to {self.hp}"


class ShiftUnits(Correction, frozen=True):
    player: str
    units: Pick
    to: Square

    def __str__(self) -> str:
        return f"move {self.player}'s {self.units} to {self.to}"


class RemoveUnits(Correction, frozen=True):
    player: str
    units: Pick

    def __str__(self) -> str:
        return f"remove {self.player}'s {self.units}"


class RestoreUnits(Correction, frozen=True):
    """They come with the exp that reaches `level`."""

    player: str
    kind: Name
    count: Annotated[int, Meta(ge=1, le=9999)]
    at: Square
    level: Annotated[int, Meta(ge=1, le=5)] = 1

    def __str__(self) -> str:
        level = f" level {self.level}" * (self.level > 1)
        return f"restore {self.player}'s {self.count} {self.kind} at {self.at}{level}"
