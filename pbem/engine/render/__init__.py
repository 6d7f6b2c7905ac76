"""What a player is shown: the report, the story, the text map and the picture."""
