"""Read what a player typed. docs/developing/reading.md describes the design.

typed lines -> tokens -> terms -> nouns -> clauses -> sentences -> a Reading, with its doubts
"""
