"""From replies to scores: the option chosen, whether an answer is right, similarity, and whether it flipped."""
