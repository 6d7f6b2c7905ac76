"""What is kept for programs: the feed that streams read, and webhooks with their outbox."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

WebhookFormat: TypeAlias = Literal["json", "slack", "discord"]
Occasion: TypeAlias = Literal[
    "ping",
    "game.invitation",
    "game.waiting",
    "game.reminder",
    "game.vote",
    "game.finished",
    "game.news",
    "tournament.invitation",
    "tournament.reminder",
]


class FeedRow(NamedTuple):
    """The event at `position`, or else a `message`. At position 0 it is a change to the invitations."""

    game: str
    position: int
    message: int | None = None
    id: int = 0


@dataclass(frozen=True)
class Webhook:
    name: str
    email: str
    url: str
    secret: str
    format: WebhookFormat
    created: float
    # When it last took a delivery, and why the last attempt failed, if it did.
    delivered: float = 0
    error: str = ""
    is_stopped: bool = False


@dataclass(frozen=True)
class Delivery:
    """Its body is made from these fields alone, so that every attempt has the same. `game` may be a tournament."""

    webhook: str
    type: Occasion
    game: str
    ruleset: str
    position: int
    at: float
    attempts: int = 0
    next_try: float = 0
    id: int = 0
