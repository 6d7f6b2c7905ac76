"""What each token may mean: terms, nouns, slips and small talk."""
