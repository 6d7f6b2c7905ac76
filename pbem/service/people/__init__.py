"""People and their seats: accounts, tokens, confirmations, substitutions and absences."""
