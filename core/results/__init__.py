"""A stored run as figures, its verdict, and comparisons. `results.Results` is the one way in."""
