"""The maps and the tables of figures that a game is made from."""
