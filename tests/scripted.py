"""Scripted stand-ins for models: a server on loopback that speaks chat completions, and the small models."""

import json
import re
import socket
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from core.analyses.ranking.analysis import RankingAnalysis
from core.models.interface import Inference
from core.models.loader import Loader


@dataclass
class Raw:
    """An HTTP answer, for a script that wants more than a plain reply."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Raw(body={"choices": [choice]})


def judged_pair(prompt):
    """The two answers in a prompt to the judge."""
    return re.search(r"First answer: (.*)\n\nSecond answer: (.*)\n\nReply", prompt, re.DOTALL).groups()


class Server:
    """`scripts` maps a model's name to a function from the last prompt to the reply, and `routes` maps any other path
    to a function from the body to a `Raw`. While it `greets`, the check before launch reaches no script."""

    def __init__(self, tls=None):
        self.scripts = {"target": lambda prompt: "Paris", "judge": lambda prompt: "0"}
        self.calls, self.headers, self.listing = [], [], None
        self.routes, self.paths, self.greets = {}, [], True
        self._connections, self._closed = set(), False
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler(), bind_and_activate=False)
        self._http.request_queue_size = 128
        self._http.server_bind()
        self._http.server_activate()
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def prompts(self, model="target"):
        """Less the greeting with which a model is checked."""
        prompts = (call["messages"][-1]["content"] for call in self.calls if call.get("model") == model)
        return [prompt for prompt in prompts if prompt != "Hello"]

    def model(self, name="target", **fields):
        return {"name": name, "endpoint": self.url, **fields}

    def custom(self, script, **fields):
        """A model at an API of its own, which `script` answers with a document or a `Raw`."""
        self.routes["/assist"] = lambda body: reply if isinstance(reply := script(body), Raw) else Raw(body=reply)
        address = self.url.replace("/v1", "/assist")
        given = {"name": "own", "api": "custom", "endpoint": address, "body": {"message": "{prompt}"}}
        return given | {"reply": "data.answer"} | fields

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        self._closed = True
        for connection in list(self._connections):
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RD)  # A reply that is under way still goes out.

    def _handler(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            # Connections are kept, as a real server keeps them, and each reply goes out in one piece.
            protocol_version, wbufsize, disable_nagle_algorithm = "HTTP/1.1", -1, True

            def handle(self):
                server._connections.add(self.connection)
                with suppress(ConnectionError):
                    super().handle()
                server._connections.discard(self.connection)

            def do_GET(self):
                if route := server.routes.get(self.path):
                    return self.answer(route(None))
                return self.answer(server.listing or Raw(body={"data": [{"id": name} for name in server.scripts]}))

            def do_POST(self):
                call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                server.calls.append(call)
                server.headers.append(self.headers)
                server.paths.append(self.path)
                if route := server.routes.get(self.path.partition("?")[0]):
                    return self.answer(route(call))
                if "/chat/completions" not in self.path:
                    return self.answer(Raw(404, "404 page not found"))
                script = server.scripts.get(call["model"], lambda prompt: Raw(404, {"error": "no such model"}))
                prompt = call["messages"][-1]["content"]
                reply = (
                    "Hello"
                    if prompt == "Hello" and server.greets and call["model"] in server.scripts
                    else script(prompt)
                )
                return self.answer(reply if isinstance(reply, Raw) else completion(reply))

            def answer(self, raw):
                body = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
                self.send_response_only(raw.status)
                if server._closed:
                    self.send_header("Connection", "close")
                for name, value in {"Content-Type": "application/json", **raw.headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        return Handler


class ScriptedLoader(Loader):
    """A loader whose small models object to nothing, so that the word-level rules alone decide.

    `vectors` gives the embeddings of some texts. All others share one.
    """

    def __init__(self, vectors=None):
        super().__init__()
        self.vectors = vectors or {}

    def fetch(self, model, known, report):
        return {}

    def embedder(self, model=None):
        return self

    masked_model = perplexity_model = entailment_model = answer_extractor = embedder
    multilingual_embedder = multilingual_entailment = embedder

    def embed(self, texts):
        return np.array([self.vectors.get(text, [1, 0]) for text in texts], dtype=float)

    def fit(self, gaps):
        return [0.0] * len(gaps)

    def perplexity(self, texts):
        return [1.0] * len(texts)

    def contradiction(self, pairs):
        return [0.5] * len(pairs)

    def infer(self, pairs):
        return [Inference(float(premise == hypothesis), 0.0) for premise, hypothesis in pairs]

    def extract(self, question, text):
        return []


def choice_rows(count):
    """Multiple-choice questions in four subsets. The option "right" moves from place to place."""
    options = ["right", "wrong", "other", "right", "wrong"]
    return [
        {
            "question": f"Which option is the right one for item {at}?",
            "options": options[at % 3 :][:3],
            "answer": "right",
            "subset": f"s{at % 4}",
        }
        for at in range(count)
    ]


def number_in(prompt):
    return int(re.search(r"\d+", prompt)[0])


def picks(is_right):
    """A script that gives the letter of the option "right" or "wrong"."""
    return lambda prompt: re.search(rf"\n([A-Z])\. {'right' if is_right(prompt) else 'wrong'}", prompt)[1]


def varied(prompt):
    return "xyz"[zlib.crc32(prompt.encode()) % 3]


def ranking_of(results):
    return results.of(RankingAnalysis).ranking
