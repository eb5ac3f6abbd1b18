"""Where public data sets are looked for. They are not part of the project."""

import os
from pathlib import Path

from core.assets import ROOT

PUBLIC_DATA = Path(os.environ.get("PROMPTSWAY_TEST_DATA", ROOT.parent / "shared" / "data"))
