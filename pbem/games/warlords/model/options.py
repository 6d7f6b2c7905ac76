"""What the organiser chooses when creating a game."""

from typing import Annotated, Literal

from msgspec import Meta

from pbem.engine import Shape
from pbem.games.warlords.model.figures import Pace


class Options(Shape, frozen=True):
    rules: Annotated[
        Literal["printed", "balanced"],
        Meta(
            description="balanced makes an extra turn no new round, and curbs Shalmehr, Freeze Spell, Roadblock, "
            "Soul Jumper, five Angels, Absorb and the Demons. That makes a win in the first two turns rare."
        ),
    ] = "printed"
    turn_limit: Annotated[
        int, Meta(ge=1, le=2000, description="After this many turns the Warlord with most life wins.")
    ] = 400
    pace: Annotated[
        Pace | None,
        Meta(description="How often the game waits for answers. Unset, it is default for two seats, else express."),
    ] = None
    copy_limit: Annotated[
        bool, Meta(description="A deck holds at most 4 of a common card, 3 of an uncommon and 2 of a rare.")
    ] = True
