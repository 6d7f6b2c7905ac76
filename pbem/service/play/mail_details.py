"""What is known of a mail, besides its lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo


@dataclass(frozen=True)
class MailDetails:
    arrival: int
    message_id: str = ""
    # The sender's name and the offset of their clock, as their mail program gives them.
    name: str = ""
    zone: tzinfo | None = None
    # How many votes the letter it answers knew of.
    votes: int | None = None
    # When it was written, by its own date.
    written: float | None = None
    remarks: Sequence[str] = ()
    # Whether any of what was typed is struck out, and so left out of its lines.
    has_struck: bool = False
    # Why there is no text, if the mail could not be read.
    unreadable: str = ""
    # Set when its sender has had too many answers that moved nothing, as in a loop with a robot.
    muted: bool = False
    # The others who got it too, and so have its token.
    copied_to: Sequence[str] = ()
    # Set for the last answer before that.
    warning: str = ""
