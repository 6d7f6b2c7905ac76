"""Who is acting."""

from datetime import tzinfo
from typing import Literal, NamedTuple

from pbem.engine.records import Seat
from pbem.history.events import Channel


class Actor(NamedTuple):
    """The operator, a person, one seat's token, or with none of these the service itself."""

    channel: Channel
    operator: bool = False
    # In lower case.
    email: str | None = None
    # What shows that they are that person: a seat's API token, a reply to a letter, or a fresh word from the mailbox.
    proof: Literal["seat", "letter", "mailbox"] = "seat"
    seat: tuple[str, Seat] | None = None
    # The game that a spectator's token opens.
    watches: str | None = None
    # The game or tournament that the letter they answer was about, if that was no report.
    about: str = ""
    # How many votes the letter they answer knew of.
    votes: int | None = None
    # What their mail says of them.
    name: str = ""
    zone: tzinfo | None = None
    # Text of their choosing, for the dice.
    entropy: str = ""
    # The hash of a secret that their browser offers to commit to.
    digest: str = ""


SERVICE = Actor("deadline")
OPERATOR = Actor("cli", operator=True)
