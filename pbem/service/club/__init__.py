"""What spans many games: the archive, ratings and tournaments."""
