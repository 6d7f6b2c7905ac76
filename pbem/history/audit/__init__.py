"""Export a history, and check one with no server."""
