"""The rules, a file for each chapter of the rulebook. None of them knows a card by name."""
