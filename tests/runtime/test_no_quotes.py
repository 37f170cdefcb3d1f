"""Under --no-quotes nothing gives the text away, however the run ends."""

import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest
import toy

import senseshift
from senseshift.api import train

OPTIONS = {"by": "year", "periods": "..1899,1900..", "no_quotes": True, **toy.SMALL}
SECRET = "quixotic zebras juggle vexed bishops"


def contents(folder):
    """Each file's bytes, with its table in plain text if it is one."""
    for path in filter(Path.is_file, folder.rglob("*")):
        content = path.read_bytes()
        if content.startswith(b"PAR1"):
            content = str(pl.read_parquet(io.BytesIO(content)).rows()).encode()
        yield path, content


def test_no_file_has_words_in_the_order_of_the_text(tmp_path):
    table = toy.table().with_columns(text=pl.lit(f"{SECRET}. ") + pl.col("text"))
    result = senseshift.compare(table, output=tmp_path, keep_repeats=True, **OPTIONS)
    words = SECRET.split()
    assert set(words) <= set(result.table["word"])
    for path, content in contents(tmp_path):
        places = [content.find(word.encode()) for word in words]
        assert -1 in places or places != sorted(places), path


@pytest.mark.parametrize("no_quotes", [False, True])
def test_a_warning_quotes_no_cell(tmp_path, no_quotes):
    stray = pl.DataFrame({"year": [SECRET], "text": ["A stray row."]})
    table = pl.concat([toy.table().cast(pl.String), stray], how="diagonal")
    senseshift.compare(table, output=tmp_path, **OPTIONS | {"no_quotes": no_quotes})
    record = (tmp_path / "run.json").read_text()
    assert "1 documents with no year" in record
    assert (SECRET in record) != no_quotes


def test_a_refused_run_leaves_no_text(out):
    assert list(out.rglob("text.bin"))
    with pytest.raises(senseshift.InputError, match="is empty"):
        senseshift.compare(toy.table(), output=out, **OPTIONS | {"periods": "..1000,1900.."})
    assert {path.name.split("-")[0] for path in out.glob("work/*-*")} == {"model"}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_stopped_run_leaves_no_text(toy_csv, tmp_path, name):
    (temporary := tmp_path / "tmp").mkdir()
    flags = ["--by=era", "--groups=Early,Late", *toy.SMALL_FLAGS, "--epochs=10000000"]
    command = [sys.executable, "-m", "senseshift", "compare", toy_csv, *flags, "--no-quotes"]
    with subprocess.Popen(
        [*command, "-o", tmp_path / "out"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # also under nohup
    ) as process:
        try:
            next(line for line in process.stderr if "Training" in line)
            assert list(temporary.rglob("text.bin"))
            assert not list(tmp_path.glob("out/**/*.bin"))
            process.send_signal(getattr(signal, name))
            assert process.wait(60) == (-9 if name == "SIGKILL" else 130)
        finally:
            process.kill()
    deadline = time.monotonic() + 30
    while any(temporary.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(tmp_path.rglob("*.bin"))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's maps")
def test_train_lets_go_of_the_corpus_before_it_deletes_it(toy_csv, tmp_path, monkeypatch):
    """Windows deletes no file that is mapped."""
    forget, maps = train.forget, []

    def watched(*arguments):
        maps.append(Path("/proc/self/maps").read_text())
        forget(*arguments)

    monkeypatch.setattr(train, "forget", watched)
    senseshift.train(toy_csv, output=tmp_path, **toy.TRAINING)
    assert [str(tmp_path) in text for text in maps] == [False]
    assert not list(tmp_path.rglob("*.bin"))
