"""What the benchmarks share: the data folder, clocks, and tables in Markdown."""

import argparse
import io
import json
import lzma
import os
import platform
import subprocess
import sys
import tarfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl
from llvmlite.binding import get_host_cpu_name
from threadpoolctl import threadpool_info, threadpool_limits

from senseshift.corpus.build import build_corpus
from senseshift.design.names import with_written_forms
from senseshift.design.periods import periods_of
from senseshift.design.repeats import without_repeats
from senseshift.options.fields import sort_options
from senseshift.options.reading import Reading
from senseshift.options.settings import GROUPS, TIMELINE_GROUPS, Settings
from senseshift.pipeline.methods import method_of
from senseshift.runtime.checkpoints import Runtime
from senseshift.runtime.workers import core_count, local_workers

LANGUAGES = ("english", "german", "latin", "swedish")
LATIN = "semeval/latin/latinise.jsonl.xz"
LATIN_OPTIONS = {"by": "year", "periods": "..-1,0..", "pretokenized": True}
RELEASE = "5ea3107"
WORK = "SENSESHIFT_BENCHMARK_WORK"
WIKIPEDIA = "wikipedia-2015.jsonl.xz"


def arguments(description, *parts):
    """The data folder, and which of a benchmark's parts to run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder; see docs/benchmarks.md")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--work", help="a folder that keeps encoded uses for the next time")
    options = parser.parse_args()
    if options.work:
        os.environ[WORK] = options.work
    blas = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    cpu = f"{platform.machine()} {get_host_cpu_name()}, {core_count()} cores"
    print(f"{cpu}, BLAS kernel {', '.join(blas)}\n", flush=True)
    return options


def run_parts(description, *parts):
    """Run those of the functions that the command line names. Each takes the data folder."""
    options = arguments(description, *(part.__name__ for part in parts))
    for part in parts:
        if part.__name__ in options.only:
            part(options.data)


def timed(function, *args, clock=time.perf_counter, **kwargs):
    """The function's result, and the seconds that it took."""
    start = clock()
    result = function(*args, **kwargs)
    return result, clock() - start


# The peak that a process reports includes that of its parent, so a small process is put between.
_WATCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
out = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE, text=True).stdout
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
print(json.dumps([out, time.perf_counter() - start, peak]))
"""


def process(*command, env=None):
    """Run Python with these arguments: its output, seconds, and peak resident gigabytes (Linux)."""
    command = [sys.executable, "-c", _WATCHER, sys.executable, *map(str, command)]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


_SCAN = """
import json, sys, time, senseshift
stages = []
def progress(name, size):
    stages.append([name.startswith("Encoding"), size, time.perf_counter()])
    return lambda amount: None
sources, options = json.loads(sys.argv[1])
senseshift.compare(*sources, **options, progress=progress)
progress("", None)
steps = [(size, end - start) for (own, size, start), (*_, end) in zip(stages, stages[1:]) if own]
print(json.dumps([float(sum(step[n] for step in steps)) for n in (0, 1)]))
"""


class Scan(NamedTuple):
    seconds: float
    encoding_seconds: float
    tokens_encoded: int
    peak: float


def scan(*sources, env=None, **options):
    """A comparison, as a process of its own."""
    out, seconds, peak = process("-c", _SCAN, json.dumps([sources, options], default=str), env=env)
    tokens, encoding = json.loads(out)
    return Scan(seconds, encoding, round(tokens), peak)


def read_rows(path):
    return pl.read_ndjson(lzma.decompress(path.read_bytes()), infer_schema_length=None)


@contextmanager
def last_release():
    """An environment in which `python -m senseshift` is version 0.2.0, from git's history."""
    command = ["git", "-C", Path(__file__).parents[1], "archive", RELEASE, "src"]
    with TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            archive.extractall(folder, filter="data")
        yield os.environ | {"PYTHONPATH": f"{folder}/src"}


def megabytes(folder):
    """A file that is linked twice counts once."""
    files = (path.stat() for path in Path(folder).rglob("*") if path.is_file())
    return sum({file.st_ino: file.st_size for file in files}.values()) / 1e6


def flags(options):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


def semeval(data, language):
    """The sources and options that compare one SemEval set, and its gold files."""
    folder = data / "semeval" / language
    gold = {name: folder / f"{name}.txt" for name in ("graded", "binary")}
    if language == "latin":
        return [data / LATIN], LATIN_OPTIONS | {"targets": folder / "targets.txt"}, gold
    sources = [folder / f"corpus{number}.txt.xz" for number in (1, 2)]
    return sources, {"pretokenized": True, "targets": folder / "targets.txt"}, gold


@contextmanager
def encoded(*sources, **options):
    with TemporaryDirectory() as folder:
        with local_workers() as workers:
            corpus = build_corpus(sources, Path(folder), Reading(**options), workers)
        yield corpus


def within(parts, documents):
    return [replace(part, documents=np.intersect1d(part.documents, documents)) for part in parts]


def analyse(parts, work=None, **options):
    return measured(parts, work, **{"method": "usage"} | options).scores


def measured(parts, work=None, **options):
    """What a method finds in parts of an encoded corpus. Calls share the trainings in `work`."""
    settings = Settings(*sort_options(options, *(TIMELINE_GROUPS if len(parts) > 2 else GROUPS)))
    method = method_of(settings)
    with TemporaryDirectory() as folder, local_workers() as workers:
        runtime = Runtime(Path(os.environ.get(WORK) or work or folder), workers)
        periods = periods_of(parts, without_repeats(parts, settings, runtime))
        plan = method.plan(settings)
        return method.measure(with_written_forms(periods, plan, workers), plan, runtime)


def write_sentences(corpus, path):
    """The same tokens as a file for gensim, a sentence on each line."""
    words = np.array(corpus.words, object)
    with path.open("w", encoding="utf-8") as stream:
        for start, end in pairwise(corpus.sentence_starts.tolist()):
            print(*words[corpus.tokens[start:end]], file=stream)


def sgemm_rate():
    """The best of several large float32 matrix products on one core, in GFLOP/s."""
    square = np.ones((3000, 3000), np.float32)
    with threadpool_limits(1):
        runs = [timed(np.matmul, square, square, clock=time.process_time) for _ in range(5)]
    return 2 * 3000**3 / min(seconds for _, seconds in runs) / 1e9


def table(title, headers, rows):
    def cell(value):
        if isinstance(value, float | np.floating):
            return (
                f"{value:.3f}"
                if abs(value) < 1
                else f"{value:,.2f}"
                if abs(value) < 100
                else f"{value:,.0f}"
            )
        return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)

    lines = [headers, ["---"] * len(headers), *([cell(value) for value in row] for row in rows)]
    print(
        f"### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True
    )
