"""Where the data files are, in a checkout and in an installed copy alike."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"


@cache
def load_asset(name: str) -> dict[str, Any]:
    """A TOML file in `assets/`. The result is shared, so do not change it."""
    return tomllib.loads((ASSETS / name).read_text(encoding="utf-8"))
