"""The one way that reading a mail fails."""


class UnreadableMail(Exception):
    """The mail has no text we can read. The message tells the player why."""
