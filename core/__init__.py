"""Everything in promptsway but its pages. No name in this package is public; see docs/reference.md."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
