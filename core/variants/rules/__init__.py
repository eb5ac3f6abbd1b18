"""Generators that need no grammar."""
