"""Find what a ruleset tells a reader, who is a seat or the public, that its own `scramble` says is hidden."""
