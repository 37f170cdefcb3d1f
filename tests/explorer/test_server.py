"""The explorer's own server, on loopback."""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import polars as pl
import pytest

import senseshift
from senseshift import InputError


def ask(url, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(url).netloc)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def signed(url, path, body, **headers):
    return ask(url, path, body, x_senseshift_token=url.partition("token=")[2], **headers)


@pytest.fixture
def url(out):
    with senseshift.load(out).serve(browser=False, wait=False) as server:
        yield server.url


def test_only_its_own_page_is_answered_and_only_its_token_writes(url, out):
    rename, own = json.dumps({"word": "mouse", "was": "0", "sense": "a"}), urlsplit(url).netloc
    assert url.startswith("http://127.0.0.1:")
    status, page = ask(url, "/")
    assert (status, url.partition("token=")[2] in page) == (200, False)
    for host in ("example.org", f"{own}.example.org", "localhost.example.org:80", ""):
        assert ask(url, "/", host=host)[0] == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
        assert ask(url, "/view/lines?word=mouse", origin=origin)[0] == 403
        assert signed(url, "/label", rename, origin=origin)[0] == 403
    assert ask(url, "/view/lines?word=mouse", sec_fetch_site="cross-site")[0] == 403
    assert ask(url, "/label", rename)[0] == 403
    assert ask(url, "/label", rename, x_senseshift_token="é")[0] == 403
    assert ask(url, "/undo?word=mouse")[0] == 405
    assert not (out / "labels.csv").exists()
    assert signed(url, "/label", rename, origin=f"http://{own}") == (200, '["mouse"]')


def test_no_address_names_a_file(url):
    for path in ("/run.json", "/../texts.csv", "/%2e%2e/texts.csv", "/view/../../texts.csv"):
        assert ask(url, path)[0] == 404


def test_bad_requests_get_a_message(url):
    for body in ("", "[1]", '{"word": "\\ud800"}', "[" * 5000, '{"word": "mouse", "sense": "a"}'):
        assert signed(url, "/label", body)[0] == 400
    assert signed(url, "/label", " " * 20_000)[0] == 413
    for query in ("panel?word=mosue", "lines?word=mouse&offset=x", "paragraph?word=mouse&use=u1-1"):
        assert ask(url, "/view/" + query)[0] == 400


@pytest.mark.parametrize("view", ["panel", "lines", "breakdown", "tagging"])
def test_every_kind_of_word_has_every_view(url, view):
    for word in ("Mouse", "radar", "unicorn", "the+cow", "cow+ship"):
        status, answer = ask(url, f"/view/{view}?word={word}&order=left")
        assert (status, json.loads(answer)["word"]) == (200, word.lower().replace("+", " "))


def test_only_the_use_on_offer_counts_as_drawn_at_random(url, out):
    offered = senseshift.load(out)._study.word("mouse")
    first, other = offered.uses.ids([offered.next_to_tag(), len(offered.uses) - 1])
    for use, sense in ((other, "a"), (first, "a"), (first, "b")):
        label = {"word": "mouse", "use": use, "sense": sense, "drawn": True}
        assert signed(url, "/label", json.dumps(label))[0] == 200
    assert pl.read_csv(out / "labels.csv")["random"].to_list() == ["no", "yes", "yes"]


def test_a_port_in_use_is_named(url, out):
    with pytest.raises(InputError, match="Cannot listen on port"):
        senseshift.load(out).serve(urlsplit(url).port, browser=False, wait=False)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_the_command_prints_its_address_and_leaves_a_fresh_report(out):
    command = [sys.executable, "-m", "senseshift", "serve", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            signed(url, "/label", json.dumps({"word": "mouse", "was": "0", "sense": "rodent"}))
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
    assert "rodent" in (out / "report.html").read_text("utf-8")
