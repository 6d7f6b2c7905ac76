"""Who may read how much of a history."""
