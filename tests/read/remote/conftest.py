"""A stand-in for a web server and for the Hugging Face hub, on this computer."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "c0ffee" + "0" * 34


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, unquote(urlsplit(self.path).path)
        server.asked.append((path, dict(self.headers)))
        if listed := re.fullmatch(r"/api/datasets/([^/]+/[^/]+)(?:/revision/.+)?", path):
            start = f"/datasets/{listed[1]}/resolve/{COMMIT}/"
            names = [{"rfilename": name[len(start) :]} for name in server.files if name.startswith(start)]
            if not names:
                return self.answer(404, b"{}", {"X-Error-Code": "RepoNotFound"})
            return self.answer(200, json.dumps({"id": listed[1], "sha": COMMIT, "siblings": names}).encode())
        if path in server.moved:
            return self.answer(302, b"", {"Location": server.moved[path]})
        if path not in server.files:
            return self.answer(404, b"")
        data = server.files[path]
        headers = {"ETag": f'"{hashlib.sha256(data).hexdigest()}"', **server.headers}
        if self.headers["If-None-Match"] == headers["ETag"]:
            return self.answer(304, b"")
        span = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "")
        if not span or not server.has_ranges or self.headers["If-Range"] not in (None, headers["ETag"]):
            return self.answer(200, data, headers)
        start, end = int(span[1]), min(int(span[2] or len(data)), len(data) - 1)
        headers["Content-Range"] = f"bytes {start}-{end}/{len(data)}"
        return self.answer(206, data[start : end + 1], headers)

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        body = body[: max(self.server.budget - self.server.sent, 0)]
        self.server.sent += len(body)
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """It serves `files`, and cuts every answer short once it has `sent` its `budget` of bytes."""

    commit, has_ranges = COMMIT, True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.headers, self.asked, self.sent, self.budget = {}, {}, [], 0, 1 << 40
        self.moved = {}
        self.url = f"http://127.0.0.1:{self.server_port}"

    def publish(self, repository, path, data):
        self.files[f"/datasets/{repository}/resolve/{COMMIT}/{path}"] = data


@pytest.fixture
def server(tmp_path, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("SEMSPACE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_TOKEN", "hf_secret")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
