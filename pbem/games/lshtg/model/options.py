"""What the organiser chooses when creating a game."""

from typing import Annotated, Literal

from msgspec import Meta

from pbem.engine import Shape


class Options(Shape, frozen=True):
    rules: Annotated[
        Literal["printed", "balanced"],
        Meta(
            description="printed follows the rulebook: every miner is paid, every new unit gets a lucky roll, "
            "Shadlith can be your hero, and the game may last 150 rounds. balanced pays six miners a mine, gives each "
            "city one lucky roll a turn, leaves Shadlith out, and ends after 80 rounds. It also ends a move at the "
            "first enemy, founds no city among enemies, shelters those inside a city from area attacks, and weakens "
            "Traps, Ravens, Backstab and the bonus from many leaders."
        ),
    ] = "printed"
    map: Annotated[
        str,
        Meta(
            min_length=1,
            max_length=60,
            description="full is a newly generated map with capitals at least 12 squares apart, and small a "
            "quick-start one with 6. Any other name is a hand-made map, such as crossing.",
        ),
    ] = "full"
    map_seed: Annotated[
        int, Meta(ge=0, le=999_999_999, description="The same number generates the same map; 0 leaves it to the dice.")
    ] = 0
    turns: Annotated[
        Literal["default", "alternating", "simultaneous"],
        Meta(
            description="alternating: players take turns. simultaneous: all send sealed orders by one deadline, "
            "and these run in rotating order. The default is simultaneous from three players."
        ),
    ] = "default"
    round_limit: Annotated[
        int,
        Meta(
            ge=0,
            le=999,
            description="After this round the most city levels win, then the most coin. 0 leaves it to the rules.",
        ),
    ] = 0
    dragons: Annotated[bool, Meta(description="Everyone starts with Shadlith and 20,000 coin.")] = False
