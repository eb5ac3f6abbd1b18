"""Everything in promptsway but its pages. No name in this package is public; see docs/reference.md."""

__version__ = "0.1.0"
