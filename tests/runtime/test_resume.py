import errno
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import toy

import senseshift
from senseshift import InputError
from senseshift.runtime import checkpoints
from senseshift.runtime.checkpoints import Checkpoint
from senseshift.runtime.files.storage import RESULT
from senseshift.runtime.files.work import work_folder
from senseshift.runtime.resources import mapped_zeros, shortages_explained
from senseshift.spaces.jobs import Job

OPTIONS = {"by": "era", "groups": "Early,Late", **toy.SMALL}
FLAGS = ["--by=era", "--groups=Early,Late", *toy.SMALL_FLAGS]


def staged(corpus, folder, stop_at=None, **options):
    """The result, and the stages that had work to do."""
    stages = []

    def progress(stage, total):
        stages.append(stage)
        if stage == stop_at:
            raise KeyboardInterrupt
        return lambda amount: None

    return senseshift.compare(corpus, output=folder, progress=progress, **OPTIONS | options), stages


@pytest.fixture(scope="module")
def unbroken(toy_csv):
    return senseshift.compare(toy_csv, **OPTIONS)


@pytest.mark.parametrize("stage", ["Testing contexts", "Gathering evidence", "Writing the report"])
def test_a_stopped_run_goes_on(toy_csv, tmp_path, unbroken, stage):
    with pytest.raises(KeyboardInterrupt):
        staged(toy_csv, tmp_path, stop_at=stage)
    with pytest.raises(InputError, match="has not finished"):
        senseshift.load(tmp_path)
    result, stages = staged(toy_csv, tmp_path)
    assert stage in stages and not {"Reading", "Choosing uses", "Training"} & set(stages)
    assert result.table.equals(unbroken.table)
    assert result.run == unbroken.run


def test_what_is_reused(toy_csv, tmp_path):
    corpus, out = Path(shutil.copy(toy_csv, tmp_path)), tmp_path / "out"
    corpus.write_text(corpus.read_text() + "1999,Late,nobody,\n")
    first, _ = staged(corpus, out)
    again, stages = staged(corpus, out, threshold=5, signals="cos,map")
    assert not {"Reading", "Training"} & set(stages)
    assert again.run["warnings"] == first.run["warnings"]
    assert again.run["remarks"] == first.run["remarks"]
    assert "Training" in staged(corpus, out, seed=2)[1]

    corpus.write_text(corpus.read_text().replace("mouse", "moose"))
    edited, stages = staged(corpus, out)
    assert (edited.table["word"][0], stages[0], "Training" in stages) == ("moose", "Reading", True)


def test_a_data_frame_is_read_again_but_not_retrained(tmp_path):
    staged(toy.table(), tmp_path)
    assert {"Reading", "Training"} & set(staged(toy.table(), tmp_path)[1]) == {"Reading"}


def test_large_quick_steps_are_not_kept(toy_csv, tmp_path, unbroken, monkeypatch):
    monkeypatch.setattr(checkpoints, "SPARED_BYTES", 0)
    assert len(staged(toy_csv, tmp_path)[0].concordance("mouse")) > 100
    assert not list(work_folder(tmp_path).glob("uses-*"))
    again, stages = staged(toy_csv, tmp_path)
    assert not {"Reading", "Training"} & set(stages)
    assert again.table.equals(unbroken.table)


def test_a_disk_that_is_too_small_shows_before_the_long_work(run, toy_csv, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=300_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    ran = run("compare", toy_csv, *FLAGS, "-o", tmp_path)
    assert (ran.code, "needs at least" in ran.err, "Training" in ran.err) == (2, True, False)


def test_a_full_disk_leaves_the_earlier_result_whole(run, toy_csv, unbroken, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    staged(toy_csv, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(np, "save", full)
        for more in ("--seed=2", "--signals=cos"):  # fails as it trains, and as it saves
            ran = run("compare", toy_csv, *FLAGS, more, "-o", tmp_path)
            assert (ran.code, "disk is full" in ran.err) == (2, True)
    assert senseshift.load(tmp_path).table.equals(unbroken.table)


@pytest.mark.parametrize("limit", [20_000, 100_000])
def test_a_limit_on_a_files_size_is_not_called_a_full_disk(toy_csv, tmp_path, unbroken, limit):
    python = sys.executable, "-B"  # under the limit, Python would leave bytecode that is cut short
    done = subprocess.run(
        [*python, "-m", "senseshift", "compare", toy_csv, *FLAGS, "-o", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    said = " ".join(done.stderr.split())
    assert (done.returncode, "ulimit -f" in said, "is full" in said) == (2, True, False), said
    assert staged(toy_csv, tmp_path)[0].table.equals(unbroken.table)


def test_a_quota_is_not_called_a_full_disk(tmp_path):
    with (
        pytest.raises(OSError, match="Your quota on the disk is used up"),
        shortages_explained(tmp_path),
    ):
        raise OSError(errno.EDQUOT, os.strerror(errno.EDQUOT))


@pytest.mark.parametrize("moves", [0, 3, 8])
def test_a_crash_while_the_files_take_over(result, schme_result, tmp_path, monkeypatch, moves):
    schme_result.save(tmp_path)
    replace, left = Path.replace, list(range(moves))
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "replace", lambda *paths: (left.pop(), replace(*paths)))
        result.save(tmp_path)
    assert senseshift.load(tmp_path).table.equals(result.table)


def test_a_second_run_is_refused_and_ctrl_c_is_heard(run, toy_csv, tmp_path):
    command = [sys.executable, "-m", "senseshift", "compare", toy_csv, *FLAGS, "--epochs=10000000"]
    with subprocess.Popen([*command, "-o", tmp_path], stderr=subprocess.PIPE, text=True) as first:
        try:
            next(line for line in first.stderr if "Training" in line)
            second = run("compare", toy_csv, *FLAGS, "-o", tmp_path)
            first.send_signal(signal.SIGINT)
            assert first.wait(60) == 130 and "go on where it was" in first.stderr.read()
        finally:
            first.kill()
    assert (second.code, "Another run is using" in second.err) == (2, True)
    assert run("compare", toy_csv, *FLAGS, "-o", tmp_path).code == 0


def test_a_command_that_keeps_nothing_does_not_promise_to_go_on(toy_csv):
    command = [sys.executable, "-m", "senseshift", "check", toy_csv, "--method=usage"]
    with subprocess.Popen(
        [*command, "--epochs=10000000"], stderr=subprocess.PIPE, text=True
    ) as own:
        try:
            next(line for line in own.stderr if "Training" in line)
            own.send_signal(signal.SIGINT)
            assert own.wait(60) == 130
            assert own.stderr.read().endswith("Stopped: It did not finish.\n")
        finally:
            own.kill()


def test_the_cache_can_be_seen_and_cleared(run, toy_csv, unbroken, tmp_path):
    staged(toy_csv, tmp_path)
    kinds = {kind["kind"]: kind["steps"] for kind in run("cache", tmp_path, "--json").json["kinds"]}
    assert (kinds["corpus"], kinds["model"]) == (1, 15)
    (work_folder(tmp_path) / "my-notes").mkdir()
    assert run("cache", tmp_path, "--clear").code == 0
    assert (work_folder(tmp_path) / "my-notes").exists()
    assert run("cache", tmp_path, "--json").json["bytes"] == 0
    assert senseshift.load(tmp_path).table.equals(unbroken.table)


@pytest.mark.parametrize("name", ["changes.parquet", "uses.parquet", "spaces/2/matrix.npy"])
def test_a_damaged_folder_is_refused(result_folder, tmp_path, name):
    path = shutil.copytree(result_folder, tmp_path / "copy") / name
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"damaged.*{path.name}"):
        senseshift.load(tmp_path / "copy")


def test_a_newer_folder_is_neither_opened_nor_replaced(result, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format": RESULT.tag, "format_version": 99}))
    for action in (senseshift.load, result.save):
        with pytest.raises(InputError, match=r"version 99.*Upgrade"):
            action(tmp_path)


@pytest.mark.parametrize(
    "pattern",
    ["model-*/matrix.npy", "corpus-*/text.bin", "corpus-*/tokens.bin", "uses-*/positions.npy"],
)
@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:-9] + b"\xff" * 9])
def test_a_damaged_step_is_made_again(toy_csv, tmp_path, unbroken, caplog, pattern, damage):
    staged(toy_csv, tmp_path)
    for path in work_folder(tmp_path).glob(pattern):
        path.write_bytes(damage(path.read_bytes()))
    result, _ = staged(toy_csv, tmp_path)
    assert "are damaged, and are made again" in caplog.text
    assert result.table.equals(unbroken.table)
    assert result.explain("mouse").to_dict() == unbroken.explain("mouse").to_dict()


def test_different_inputs_have_different_keys(tmp_path):
    one = np.ones(4, np.int32)
    inputs = [
        (1, 23),
        (12, 3),
        ("1", "23"),
        ([1, 23],),
        ("a", "b"),
        ("ab",),
        ("a", "b", ""),
        (one,),
        (one[:2], one[2:]),
        (one.reshape(2, 2),),
        (one.view(np.float32),),
    ]
    assert len({Checkpoint(tmp_path).then("step", *each) for each in inputs}) == len(inputs)


def test_another_version_of_a_library_reuses_nothing(toy_csv, tmp_path, monkeypatch, request):
    staged(toy_csv, tmp_path)
    request.addfinalizer(checkpoints.code_identity.cache_clear)
    checkpoints.code_identity.cache_clear()
    monkeypatch.setattr(checkpoints, "version", lambda n: "99" if n == "numba" else version(n))
    assert {"Reading", "Training"} <= set(staged(toy_csv, tmp_path)[1])


def test_the_room_for_a_mapped_file_is_taken_at_once(tmp_path, monkeypatch):
    mapped_zeros(path := tmp_path / "uses.npy", np.int64, (1 << 20, 2))
    assert path.stat().st_blocks * 512 >= 1 << 24
    usage = shutil.disk_usage(tmp_path)._replace(free=5_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(OSError, match=r"has 5 MB free, and what comes next needs at least 17 MB"):
        mapped_zeros(path, np.int64, (1 << 20, 2))


def test_a_lack_of_memory_names_the_stage_and_the_options(run, toy_csv, tmp_path, monkeypatch):
    monkeypatch.setattr(Job, "run", lambda *_: np.zeros(1 << 60, np.uint8))
    ran = run("compare", toy_csv, *FLAGS, "-o", tmp_path)
    assert ran.code == 2
    assert "EiB more, in the stage 'Training', which holds the models" in " ".join(ran.err.split())
