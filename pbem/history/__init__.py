"""A game as its events: their types and schemas, the hash chain, replay, and how the next event is made."""
