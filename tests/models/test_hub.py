"""Finding, refusing and downloading models, against a scripted Hub on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save, save_file

from core.errors import InputError
from core.models.backends import backend_of
from core.models.hardware import GB, Hardware
from core.models.local import hub
from core.models.local.vetting import check_local
from core.spec import ModelSpec

FILES = {"config.json": b"{}", "model.safetensors": save({"w": np.zeros(250_000, np.float32)})}
ADAPTER = {
    "adapter_config.json": b'{"peft_type": "LORA", "base_model_name_or_path": "acme/small"}',
    "adapter_model.safetensors": save({"w": np.zeros(8, np.float32)}),
}
OWN_FILES = {"acme/lora": ADAPTER, "acme/gguf": {"m.gguf": b""}}
COMMIT = "a" * 40
MODELS = {
    "acme/small": {},
    "acme/gated": {"gated": "manual"},
    "acme/huge": {"safetensors": {"parameters": {"BF16": 10**12}, "total": 10**12}},
    "acme/lora": {},
    "acme/gguf": {},
    # The Hub counts the weights that whole numbers hold, not the whole numbers.
    "acme/packed": {
        "safetensors": {"parameters": {"I32": 8 * 10**9, "F16": 10**6}, "total": 0},
        "siblings": [{"rfilename": "config.json"}, {"rfilename": "model.safetensors", "size": 4 * 10**9}],
    },
    "acme/pickled": {"siblings": [{"rfilename": "pytorch_model.bin"}, {"rfilename": "config.json"}]},
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        name = next((name for name in MODELS if name in self.path), None)
        if name is None:
            return self.answer(404, b"{}", {"X-Error-Code": "RepoNotFound"})
        if self.path.endswith("auth-check"):
            return self.answer(401, b"{}", {"X-Error-Code": "GatedRepo"})
        files = OWN_FILES.get(name, FILES)
        if "/resolve/" in self.path:
            file = self.path.rpartition("/")[2]
            return self.answer(200, files[file], {"X-Repo-Commit": COMMIT, "ETag": f'"{len(files[file])}"'})
        tree = [
            {"type": "file", "path": file, "size": len(data), "oid": str(len(data))} for file, data in files.items()
        ]
        info = {"id": name, "sha": COMMIT, "siblings": [{"rfilename": file} for file in files], **MODELS[name]}
        return self.answer(200, json.dumps(tree if "/tree/" in self.path else info).encode(), {})

    do_HEAD = do_GET

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def scripted_hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("acme/unknown", "Check the spelling"),
        ("not a name!", "Check the spelling"),
        ("acme/gated", "is gated. Accept its terms"),
        ("acme/huge", "needs about [0-9.]+ GB .* Choose a smaller model"),
        ("acme/pickled", "safetensors"),
        ("acme/gguf", "GGUF format"),
        ("./missing", "no model folder"),
    ],
)
def test_an_unusable_model_is_refused_with_the_remedy(name, expected):
    with pytest.raises(InputError, match=expected):
        check_local(ModelSpec(name=name))


def test_a_download_reports_its_bytes_and_the_model_then_needs_no_network(scripted_hub):
    reports = []
    assert hub.on_disk("acme/small") is None
    folder = hub.download_model("acme/small", None, lambda *counts: reports.append(counts))
    assert reports[-1] == (sum(map(len, FILES.values())),) * 2
    scripted_hub.shutdown()
    scripted_hub.server_close()
    check_local(ModelSpec(name="acme/small"))
    assert (hub.on_disk("acme/small"), folder.name) == (folder, COMMIT)
    with pytest.raises(InputError, match="not on this machine and could not be downloaded"):
        check_local(ModelSpec(name="acme/gated"))


def test_packed_weights_on_the_hub_are_sized_by_their_files():
    assert check_local(ModelSpec(name="acme/packed", precision="float16")) == pytest.approx(1.15 * 4e9)


def test_an_adapter_on_the_hub_is_fetched_with_its_base():
    backend = backend_of(ModelSpec(name="acme/lora"))
    backend.check(False, None)
    assert not (hub.on_disk("acme/lora") or hub.on_disk("acme/small"))
    assert backend.fetch({}, print) == {"revision": COMMIT, "base": "acme/small", "base_revision": COMMIT}
    assert hub.on_disk("acme/lora") and hub.on_disk("acme/small")


def test_a_folder_is_sized_by_its_weights_and_precision(tmp_path):
    with pytest.raises(InputError, match=r"no config\.json"):
        check_local(ModelSpec(name=str(tmp_path)))
    (tmp_path / "config.json").write_text("{}")
    save_file({"w": np.zeros(1000, np.float16)}, tmp_path / "model.safetensors")
    check_local(ModelSpec(name=str(tmp_path), precision="bfloat16"), free_memory=3000)
    with pytest.raises(InputError, match="bfloat16, which halves it"):
        check_local(ModelSpec(name=str(tmp_path), precision="float32"), free_memory=3000)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        check_local(ModelSpec(name=str(tmp_path)))


@pytest.mark.parametrize(
    ("machine", "precision", "preset"),
    [
        (Hardware("cpu", 64 * GB), "float32", "cpu"),
        (Hardware("mps", 64 * GB), "float32", "cpu"),
        (Hardware("cuda", 8 * GB, ["small"], True), "bfloat16", "cpu"),
        (Hardware("cuda", 80 * GB, ["large"], True), "bfloat16", "gpu"),
    ],
)
def test_precision_and_preset_follow_the_hardware(machine, precision, preset):
    assert (machine.precision("auto"), machine.precision("float16"), machine.preset) == (precision, "float16", preset)
