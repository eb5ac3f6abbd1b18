"""From replies to scores: reading an answer, the two similarity scorers, and whether an answer flipped."""
