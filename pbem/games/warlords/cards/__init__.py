"""Every card, grouped by what it does."""
