"""Hugging Face data sets, through the real client against a stand-in for the Hub on loopback."""

import json
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from huggingface_hub import constants

from core.errors import InputError
from core.pipeline.planning.paths import anchor_source
from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from tests.readers.test_options import parquet

COMMIT = "a" * 40
FILES = {
    f"{config}/{split}-00000-of-00001.parquet": parquet(
        [{"question": f"{config} {split}?", "options": ["x", "y"], "answer": "B"}]
    )
    for config in ("law", "tax")
    for split in ("train", "test")
}
CARD = {
    "configs": [
        {"config_name": "both", "data_files": [{"split": "test", "path": ["law/test-*", "tax/test-*"]}]},
    ]
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path.partition("?")[0])
        if path in ("/api/datasets/acme/plain", "/api/datasets/acme/carded"):
            info = {"id": path[14:], "sha": COMMIT, "siblings": [{"rfilename": name} for name in ("README.md", *FILES)]}
            body = json.dumps(info | ({"cardData": CARD} if "carded" in path else {})).encode()
        else:
            body = FILES.get(path.partition(f"{COMMIT}/")[2], b"")
        self.send_response(200 if body else 404)
        for name, value in {
            "Content-Length": len(body),
            "X-Repo-Commit": COMMIT,
            "ETag": sha256(body).hexdigest(),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def texts(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        yield lambda name: [each.text for each in read_sources([anchor_source(name, tmp_path)], Columns()).questions]
        server.shutdown()


def test_a_data_set_is_read_by_its_id_configuration_and_split(texts):
    assert texts("hf:acme/plain:law") == ["law test?"]
    assert texts("acme/plain:tax:train") == ["tax train?"]
    assert texts("acme/carded") == ["law test?", "tax test?"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("acme/plain", "several configurations. Choose from: law, tax"),
        ("acme/plain:law:tset", 'no split "tset". Did you mean "test"'),
        ("acme/gone", "has no data set of that name"),
        ("acme/gone.csv", "the file cannot be opened"),
    ],
)
def test_a_wrong_name_gets_the_remedy(texts, name, message):
    with pytest.raises(InputError, match=message):
        texts(name)
