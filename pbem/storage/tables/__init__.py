"""The parts of the store, each with the queries of a few tables."""
