"""The game as data: options, board, state, orders and facts. Nothing here consults a rule."""
