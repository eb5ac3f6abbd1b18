"""Whether a model treats the same question differently, according to who asks it."""
