"""Why something that a person asked of the service was not done."""

from pbem.engine.orders import OrderError


class Denied(OrderError):
    """What was asked is wrong in itself."""


class Forbidden(Denied):
    """It is not this person's to ask."""


class Untimely(Denied):
    """It cannot be done as the game stands."""


class Missing(Denied):
    """What it names does not exist."""


class TooOften(Denied):
    """A daily limit is reached."""


class NotMeant(Denied):
    """It only looks like one of the service's words. In a mail it is chat, and costs no turn."""
