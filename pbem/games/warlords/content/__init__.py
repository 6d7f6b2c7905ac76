"""The ready-made decks."""
