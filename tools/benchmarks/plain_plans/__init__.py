"""What a beginner might try in each game. A module has `PLANS`, each of which answers a desk, and `SCENARIOS`."""
