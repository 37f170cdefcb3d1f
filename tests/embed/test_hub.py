"""Downloads, from a stand-in for the hub on loopback. The library reads its address on import."""

import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import tiny

PROGRAM = """
import sys
from senseshift.options.encoder import Pretrained
from senseshift.embed.encoders.encoder import Encoder
from senseshift.embed.encoders.windows import passages_of
encoder = Encoder(Pretrained(encoder=sys.argv[1]))
print(encoder.embed(passages_of([("the ", "cow", "")]), int).shape)
assert "torch" not in sys.modules
"""


@pytest.fixture
def hub(tmp_path):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if server.drops:
                return
            file = tmp_path / "base" / self.path.rpartition("/")[2]
            content = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f'"{len(content)}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content * (self.command == "GET"))

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.drops = [], False
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def python(hub, folder, *arguments):
    variables = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
    variables |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(folder / "cache"),
    }
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=variables | {"NO_PROXY": "*"}, capture_output=True, text=True
    )


def test_a_model_is_announced_and_downloaded_once_at_its_revision(hub, tmp_path):
    adapter = tiny.write(tmp_path, "some/model")
    first = python(hub, tmp_path, "-c", PROGRAM, adapter)
    assert first.stdout == f"(1, {tiny.DIMENSIONS})\n", first.stderr
    assert "Downloading the model some/model (0 MB) from Hugging Face, once." in first.stderr
    folders = {path.rpartition("/")[0] for path in hub.asked if "/resolve/" in path}
    assert folders == {f"/some/model/resolve/{'a' * 40}"}

    hub.asked.clear()
    second = python(hub, tmp_path, "-c", PROGRAM, adapter)
    assert (second.stdout, second.stderr, hub.asked) == (first.stdout, "", [])


@pytest.mark.parametrize("named", [[], ["--encoder=senseshift-english"]])
def test_without_a_network_one_try_is_made_before_any_long_work(named, hub, tmp_path, toy_csv):
    hub.drops = True
    options = *named, "-o", tmp_path / "out"
    done = python(hub, tmp_path, "-m", "senseshift", "compare", toy_csv, toy_csv, *options)
    assert (done.returncode, sum("/resolve/" in path for path in hub.asked)) == (2, 1)
    assert all(remedy in done.stderr for remedy in ("--encoder FOLDER", "--method usage"))
    assert ("Reading" in done.stderr, "Training" in done.stderr) == (not named, False)
