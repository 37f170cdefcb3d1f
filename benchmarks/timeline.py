"""Timelines on Wikipedia articles split at random into periods, and the report on LatinISE."""

import logging
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import (
    LATIN,
    LATIN_OPTIONS,
    WIKIPEDIA,
    analyse,
    encoded,
    measured,
    process,
    run_parts,
    table,
    timed,
)
from method import alarms

import senseshift
from senseshift.evaluation.simulation import Plant, plant, split_at_random

PERIODS, PLANTS = 6, 50


def dating(data):
    """From a known period on, 50 words take over all the uses of 50 others."""
    random = np.random.default_rng(1)
    with encoded(data / WIKIPEDIA) as corpus, TemporaryDirectory() as folder:
        parts = split_at_random(corpus, [1] * PERIODS, random)
        control = alarms(parts, analyse(parts, seeds=1))
        counts = np.array([part.counts for part in parts])
        fit = (counts.sum(0) >= 300) & (counts.sum(0) <= 1200) & (counts.min(0) >= 10)
        words, donors = random.choice(np.flatnonzero(fit), (2, PLANTS), replace=False)
        dates = 1 + np.arange(PLANTS) % (PERIODS - 1)
        plants = [
            [
                Plant(w, d, counts[period, d])
                for w, d, date in zip(words, donors, dates, strict=True)
                if period >= date
            ]
            for period in range(PERIODS)
        ]
        found = measured(plant(parts, plants, Path(folder, "copy"), random), seeds=1)
        truth = {corpus.words[word]: date for word, date in zip(words, dates, strict=True)}
    rows = zip(
        found.scores["word"],
        found.scores["changed"],
        found.trajectories.cuts,
        found.trajectories.gradual,
        found.trajectories.ranges,
        strict=True,
    )
    marked = {word: rest for word, changed, *rest in rows if changed}
    hits = marked.keys() & truth.keys()
    exact, abrupt = np.mean([(marked[w][0] == truth[w], marked[w][1] == 0) for w in hits], axis=0)
    covered = np.mean([marked[w][2][0] <= truth[w] <= marked[w][2][1] for w in hits])
    table("No change", ["p ≤ .05, %", "Changed, %", "Spearman", "Pearson"], [control])
    headers = ["Planted", "Found", "Others marked", "Exact period", "In the range", "Called abrupt"]
    table(
        "Planted changes",
        headers,
        [[PLANTS, len(hits), len(marked) - len(hits), exact, covered, abrupt]],
    )


def growth(data):
    """The same four million tokens in more and more periods, with one training of three epochs."""
    rows = []
    with encoded(data / WIKIPEDIA) as corpus:
        for periods in (3, 3, 6, 12, 24):  # the first run compiles
            parts = split_at_random(
                corpus, [1] * periods + [1.5 * periods], np.random.default_rng(1)
            )[:-1]
            options = {"seeds": 1, "epochs": 3, "dim": 96, "min_count": 5}
            rows.append([periods, timed(analyse, parts, clock=time.process_time, **options)[1]])
    table(
        "Time by number of periods",
        ["Periods", "CPU seconds", "Ratio"],
        [[*r, r[1] / rows[1][1]] for r in rows[1:]],
    )


def report(data):
    from playwright.sync_api import sync_playwright

    starts = {}

    def progress(stage, total):
        starts[stage] = time.perf_counter()  # the last "Finding uses" is that for the evidence
        return lambda amount: None

    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        _, seconds = timed(
            senseshift.compare, data / LATIN, **LATIN_OPTIONS, output=folder, progress=progress
        )
        page_seconds = time.perf_counter() - starts["Writing the report"]
        evidence = starts["Writing the report"] - starts["Finding uses"]
        path = Path(folder, "report.html")
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page()
        _, opening = timed(page.goto, path.as_uri())
        search = page.evaluate("""() => {
            const box = document.getElementById("search"), start = performance.now();
            box.value = "a";
            box.dispatchEvent(new Event("input"));
            return document.body.offsetHeight && performance.now() - start;
        }""")
        explain = min(
            process("-m", "senseshift", "explain", folder, "sanctus")[1] for _ in range(3)
        )
        rows = [
            ["Size of report.html, MB", path.stat().st_size / 1e6],
            ["The whole run, s", seconds],
            [
                "Writing the folder with its report, share of the rest",
                page_seconds / (seconds - page_seconds),
            ],
            ["Gathering evidence for every word, share of the run", evidence / seconds],
            ["Opening the page, s", opening],
            ["One search, ms", search],
            ["`explain`, a whole process, s", explain],
        ]
    table("The LatinISE report", ["Measure", "Value"], rows)


if __name__ == "__main__":
    logging.disable()
    run_parts(__doc__, dating, growth, report)
