"""Time and memory of whole comparisons, and of the signals on a large vocabulary."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import (
    FIRST_RELEASE,
    LATIN,
    LATIN_OPTIONS,
    first_release,
    flags,
    process,
    run_parts,
    table,
    timed,
)

import senseshift

HERE = Path(__file__).parent


def twice(*arguments, env):
    """Seconds and peak GB of a first run, which compiles the kernels, and of a later one."""
    with TemporaryDirectory() as folder:
        env = env | {"NUMBA_CACHE_DIR": f"{folder}/compiled"}
        return [
            process("-m", "senseshift", *arguments, "-o", f"{folder}/{n}", env=env)[1:]
            for n in (1, 2)
        ]


def latin(data):
    """Each is a whole process, from the compressed file to the ranking."""
    _, peer, memory = process(HERE / "gensim_recipe.py", data / LATIN)
    rows = [["gensim skip-gram, SciPy, scikit-learn", peer, 1.0, peer, 1.0, memory]]
    for method in ("schme", "usage"):
        options = flags(LATIN_OPTIONS | {"method": method})
        (first, _), (later, memory) = twice("compare", data / LATIN, *options, env=os.environ)
        rows.append([f"--method {method}", first, peer / first, later, peer / later, memory])
    headers = ["Pipeline", "First run, s", "Ratio", "Later run, s", "Ratio", "Peak GB"]
    table("LatinISE, BC against AD", headers, rows)


def demo(data):
    with first_release() as env:
        runs = {
            FIRST_RELEASE: twice("demo", env=env),
            "Now": twice("demo", "--method=usage", env=os.environ),
        }
    peer = runs[FIRST_RELEASE][1][0]
    rows = [[name, first[0], *later, peer / later[0]] for name, (first, later) in runs.items()]
    table("The demo", ["Version", "First run, s", "Later run, s", "Peak GB", "Ratio"], rows)


def random_spaces(size):
    random, words = np.random.default_rng(0), [f"w{n}" for n in range(size)]
    counts = 10**7 // np.arange(1, size + 1)
    return [
        senseshift.Space(words, random.standard_normal((size, 300), np.float32), counts)
        for _ in range(2)
    ]


def time_signals():
    senseshift.compare(*random_spaces(400), method="schme")  # compiles
    print(timed(senseshift.compare, *random_spaces(50_000), method="schme")[1])


def bare_products(spaces):
    """Each space against itself, a block of rows at a time, on every core, into one buffer."""
    out = np.empty((1000, 50_000), np.float32)
    for space in spaces:
        for start in range(0, 50_000, 1000):
            np.matmul(space.matrix[start : start + 1000], space.matrix.T, out=out)


def signals(data):
    env = os.environ | {"PYTHONPATH": str(HERE)}
    out, _, memory = process("-c", "import pipeline; pipeline.time_signals()", env=env)
    seconds, (_, bare) = json.loads(out), timed(bare_products, random_spaces(50_000))
    headers = ["Seconds", "Bare products, s", "Ratio", "Peak GB"]
    table("All signals for 50,000 words", headers, [[seconds, bare, seconds / bare, memory]])


if __name__ == "__main__":
    run_parts(__doc__, signals, latin, demo)
