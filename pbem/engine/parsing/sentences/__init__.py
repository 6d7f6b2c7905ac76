"""From a sentence's terms to clauses, and from clauses to orders."""
