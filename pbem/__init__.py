"""An event-sourced referee for play-by-email games."""
