import os
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from core.assets import ROOT
from tests.browser.chromium import MISSING, find_chromium

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            pytest.skip(MISSING)
        # No other host can be reached. Intercepting requests would do that too, but turns the browser's cache off.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[only_loopback, "--disable-gpu"])


class Dashboard:
    """`promptsway app` on a free port, with tabs that record any request to another address."""

    def __init__(self, chromium, wait_until):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.url, self.wait_until, self.strays = f"http://127.0.0.1:{self.port}", wait_until, []
        self.context = chromium.new_context(base_url=self.url, viewport={"width": 1280, "height": 720})
        self.context.set_default_timeout(60_000)
        self.context.on("request", self._note)
        self.start()

    def start(self, *flags):
        command = [sys.executable, "-m", "core", "app", "--port", str(self.port), *flags]
        self.process = subprocess.Popen(command, cwd=ROOT, env={**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"})
        self.wait_until(self._listening)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def open(self, address):
        tab = self.context.new_page()
        tab.goto(address)
        return tab

    @staticmethod
    def settle(tab):
        """Wait until the page has answered the last action."""
        tab.wait_for_timeout(500)
        tab.wait_for_selector('[data-test-script-state="notRunning"]')

    def _listening(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _note(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url):
            self.strays.append(request.url)


@pytest.fixture
def dashboard(chromium, workspace, wait_until):
    started = Dashboard(chromium, wait_until)
    yield started
    started.context.close()
    started.stop()
    assert started.strays == []
