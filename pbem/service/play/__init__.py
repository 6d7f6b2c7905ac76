"""A seat's turn: its orders, the receipt or offer that answers them, reports, messages and votes."""
