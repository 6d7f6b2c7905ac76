"""From typed text to tokens, and what each may mean."""
