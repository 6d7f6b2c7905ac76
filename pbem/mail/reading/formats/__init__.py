"""Get the lines of text out of each format that a mail may come in."""
