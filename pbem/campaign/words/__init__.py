"""The service's own words, the same in every game and at every door: finding them in a text, and carrying them out."""
