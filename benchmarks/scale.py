"""Growth with the number of tokens, and runs that are killed or stopped. Needs Linux."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np
import polars as pl
from common import FIRST_RELEASE, first_release, run_parts, table, timed

from senseshift.cli.compare import DEMO_PERIODS, addresses

SENTENCE, DOCUMENT, TOPICS = 20, 2000, 50
TRAINING = ["--dim=96", "--seeds=1", "--min-count=10"]


def generate(path, tokens, seed):
    """Zipf's law with a steeper tail, so that types grow as in real text; documents have topics."""
    random, ranks = np.random.default_rng(seed), np.arange(1, 20_000_001)
    shares = np.cumsum(1 / (ranks + 2.0) / np.maximum(ranks / 8000, 1) ** 0.9)
    with path.open("wb") as stream:
        for _ in range(tokens // 1_000_000):
            words = np.searchsorted(shares, random.random(1_000_000) * shares[-1])
            topics = random.integers(TOPICS, size=1_000_000 // DOCUMENT).repeat(DOCUMENT)
            topical = (words > 200) & (random.random(len(words)) < 0.3)
            words = np.where(topical, words - words % TOPICS + topics, words)
            ends = np.where(np.arange(1, len(words) + 1) % SENTENCE, " ", ". ")
            text = pl.DataFrame({"word": words, "end": ends}).select(
                text=pl.format("w{}{}", "word", "end")
            )
            text.to_series().reshape((-1, DOCUMENT)).arr.join("").to_frame().write_ndjson(stream)


def start(*arguments, env=None):
    command = [sys.executable, "-m", "senseshift", "compare", *map(str, arguments)]
    command += ["--method=usage"] * (env is None)  # the first release had no name for it
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=env
    )


def watch(*arguments, env=None):
    """Seconds in each stage, and the peak in GB of the memory that no file backs."""
    run, starts, peak = start(*arguments, env=env), [("Starting", time.perf_counter())], 0
    lines = (line.removesuffix("...\n") for line in run.stderr if line.endswith("...\n"))
    Thread(target=lambda: starts.extend((stage, time.perf_counter()) for stage in lines)).start()
    while run.poll() is None:
        status = Path(f"/proc/{run.pid}/status").read_text().partition("RssAnon:")[2].split()
        peak = max(peak, int(status[0]) if status else 0)
        time.sleep(0.02)
    assert run.returncode == 0
    stages = {}
    for (stage, begin), (_, end) in zip(
        starts, [*starts[1:], (None, time.perf_counter())], strict=True
    ):
        stages[stage] = stages.get(stage, 0) + end - begin
    return stages, peak * 1024 / 1e9


def measure(tokens, epochs, versions):
    """A column of figures for each version, which is given by its environment."""
    columns = {}
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        paths = [Path(folder, f"{n}.jsonl") for n in (1, 2)]
        list(pool.map(generate, paths, [tokens // 2] * 2, (0, 1)))
        for name, env in versions.items():
            out = Path(folder, name)
            stages, memory = watch(*paths, *TRAINING, f"--epochs={epochs}", "-o", out, env=env)
            columns[name] = stages | {
                "All stages": sum(stages.values()),
                "Types": len(pl.read_parquet(out / "vocabulary.parquet")),
                "Scored words": pl.read_parquet(out / "changes.parquet")["score"].count(),
                "Peak GB, not file-backed": memory,
                "GB on disk": sum(file.stat().st_size for file in out.rglob("*")) / 1e9,
            }
    return columns


def compared(tokens, epochs, versions):
    measure(2_000_000, 1, versions)  # compiles
    columns = measure(tokens, epochs, versions)
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [[name, *(column.get(name) for column in columns.values())] for name in names]
    table(f"{tokens:,} tokens: seconds by stage", ["Stage", *columns], rows)


def hundred_million(data):
    with first_release() as env:
        compared(100_000_000, 3, {"Now": None, FIRST_RELEASE: env})


def billion(data):
    compared(1_000_000_000, 1, {"Now": None})


def crashes(data):
    """Each of 20 runs on the addresses is killed at a random moment, and then run again."""
    random = np.random.default_rng(1)
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "addresses.csv")
        addresses().to_csv(corpus, index=False)
        command = [
            corpus,
            "--by=year",
            f"--periods={DEMO_PERIODS}",
            "--epochs=1",
            "--dim=32",
            "--min-count=30",
            "-o",
        ]

        def finish(name):
            assert start(*command, Path(folder, name)).wait() == 0
            return pl.read_parquet(Path(folder, name, "changes.parquet"))

        finish("compiles")
        unbroken, seconds = timed(finish, "unbroken")
        rows = []
        for kind, count in ((signal.SIGKILL, 20), (signal.SIGINT, 8)):
            same, slowest = 0, 0
            for number in range(count):
                run = None
                while run is None or run.poll() is not None:  # a run that ended first is tried anew
                    name = f"{kind.name}-{number}-{random.integers(10**9)}"
                    run = start(*command, Path(folder, name))
                    time.sleep(random.uniform(0.05, 1) * seconds)
                run.send_signal(kind)
                slowest = max(slowest, timed(run.wait)[1])
                same += finish(name).equals(unbroken)
            rows.append([kind.name, count, same, slowest])
    table("Broken runs", ["Signal", "Runs", "Same table", "Slowest stop, s"], rows)


if __name__ == "__main__":
    run_parts(__doc__, hundred_million, billion, crashes)
