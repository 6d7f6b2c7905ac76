"""Weigh the words that are in no order, and decide whether to ask."""
