"""A real scheduler and two worker processes, on loopback."""

import os

import pytest
import toy
from distributed import Client, LocalCluster

import senseshift

ERAS = {"by": "era", "groups": "Early,Late"}


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def local(toy_csv):
    return senseshift.compare(toy_csv, **ERAS, **toy.SMALL)


def test_the_table_is_that_of_a_local_run(run, client, local, toy_csv, tmp_path):
    options = [
        "--by=era",
        "--groups=Early,Late",
        *toy.SMALL_FLAGS,
        "--scheduler",
        client.scheduler.address,
    ]
    assert run("compare", toy_csv, *options, "-o", tmp_path).code == 0
    result = senseshift.load(tmp_path)
    assert result.table.equals(local.table)
    assert result.explain("mouse").to_dict() == local.explain("mouse").to_dict()
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_also_when_a_worker_is_killed(client, local, toy_csv, tmp_path):
    victims = list(client.run(os.getpid).values())[:1]

    def progress(stage, total):
        return lambda amount: stage == "Training" and victims and os.kill(victims.pop(), 9)

    options = {"scheduler": client, "progress": progress, "output": tmp_path}
    assert senseshift.compare(toy_csv, **ERAS, **toy.SMALL, **options).table.equals(local.table)
    assert victims == []


def test_a_worker_that_cannot_see_the_folder(client, toy_csv, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "run", lambda *_: {"tcp://127.0.0.1:1": False})
    with pytest.raises(senseshift.InputError, match=r"cannot see .* all machines share"):
        senseshift.compare(toy_csv, **ERAS, scheduler=client, output=tmp_path)
