"""The worlds that ship with the game, and reading a host's own modules."""
