"""Finding the browser. `make test` runs this first, so that a missing one is explained before any test starts."""

import os
import shutil
import sys

from playwright.sync_api import sync_playwright

MISSING = """The browser tests need Chromium, and none was found. Do one of these:
  - install it with your system's package manager, such as: sudo apt-get install chromium
  - let Playwright download its own: .venv/bin/playwright install chromium
  - set PROMPTSWAY_TEST_BROWSER to the path of a Chromium or Chrome
`make quick` needs no browser, and `.venv/bin/python -m pytest` runs all the other tests without one."""


def find_chromium(playwright):
    named = os.environ.get("PROMPTSWAY_TEST_BROWSER")
    usual = ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, [named] if named else usual)), None)


if __name__ == "__main__":
    with sync_playwright() as started:
        found = find_chromium(started)
    sys.exit(0 if found else MISSING)
