"""Generators that need no large model. Each prefers no variant to a bad one."""
