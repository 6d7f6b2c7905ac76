"""What the referee offers to play when it is unsure, and the answer to that."""
