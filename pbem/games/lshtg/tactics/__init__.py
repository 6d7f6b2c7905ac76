"""The bot's duties, one to a module. Each adds orders to a Council, which knows only what its seat has seen."""
