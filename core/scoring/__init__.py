"""From replies to scores: the two similarity scorers, and whether an answer flipped."""
