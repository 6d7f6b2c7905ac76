"""Staged positions and random play, for scenarios, simulations and the conformance suite."""
