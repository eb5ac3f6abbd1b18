"""Rewording questions, and wrapping them in templates."""
