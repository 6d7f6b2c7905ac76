"""What the organiser chooses when creating a game."""

from typing import Annotated

from msgspec import Meta

from pbem.engine import Shape
from pbem.games.warleader.model.figures import (
    Turns,
)


class Options(Shape, frozen=True):
    scenario: Annotated[
        str,
        Meta(
            max_length=100,
            description="The battle: drovers-ford (small, no magic), toll-hill, cold-kilns (large, by night), or "
            "one of the host's own. The first seat has the south edge and moves first.",
        ),
    ] = "drovers-ford"
    turns: Annotated[Turns | None, Meta(description="Game Turns to play, in place of the scenario's number.")] = None
