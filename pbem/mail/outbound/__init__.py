"""Deliver letters, and deal with those that fail."""
