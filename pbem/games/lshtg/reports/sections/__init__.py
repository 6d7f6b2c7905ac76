"""The parts that a position or a story is made of."""
