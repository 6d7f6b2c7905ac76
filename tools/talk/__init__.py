"""Learn which talk beside an order is harmless."""
