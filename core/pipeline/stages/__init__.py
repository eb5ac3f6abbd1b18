"""The stages of a run, and the way that they call models. Each computes only what is missing."""
