"""The pages that start or find a game."""
