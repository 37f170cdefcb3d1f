"""Draws the steps of word2vec training: every random choice, and no arithmetic on vectors.

A step is up to three adjacent centre words, which share one window size and one draw of
negatives. The expected gradient is word2vec's, and a step fits one small matrix product.
"""

from typing import NamedTuple

import numpy as np

from senseshift.options.training import Training
from senseshift.runtime.arrays import Floats, Ints
from senseshift.runtime.compiled import draw, kernel

CENTRES = 3
TILE = 8
"""Output rows that are updated together: the centres, then the negatives."""

STEP_WINDOW = 10
"""Skip-gram takes a wider window in several steps, since one sum of its updates would overshoot."""

FIRST, END, CENTRE, CENTRE_END, REACH = range(5)
"""A step's columns: the kept words its windows cover, its centres, and its window size."""


class Sampler(NamedTuple):
    rows: Ints  # each corpus word's row in the model
    keep: Floats  # the chance that a use of a corpus word is kept; 0 outside the vocabulary
    stay: Floats  # Walker's alias table for the negatives
    alias: Ints
    window: int
    negative: int
    span: int  # the most words that one step's windows cover


class Steps(NamedTuple):
    words: Ints  # the rows of the words that were kept
    bounds: Ints  # a row for each step
    targets: Ints  # each step's output rows, padded with the spare row that follows the model's


def make_sampler(word_ids: Ints, corpus_counts: Ints, training: Training) -> Sampler:
    """Subsampling and negatives as in Mikolov et al. (2013), with word2vec's own formulas."""
    counts, window = corpus_counts[word_ids], training.window
    rows = np.zeros(len(corpus_counts), np.int32)
    rows[word_ids] = np.arange(len(word_ids))
    keep = np.zeros(len(corpus_counts), np.float32)
    rarity = training.sample * counts.sum() / counts
    keep[word_ids] = np.minimum(np.sqrt(rarity) + rarity, 1) if training.sample else 1
    span = 2 * (min(window, STEP_WINDOW) if training.model == "skipgram" else window) + CENTRES
    return Sampler(rows, keep, *_alias_table(counts**0.75), window, training.negative, span)


def empty_steps(tokens: int, sampler: Sampler) -> Steps:
    """Room for the steps of so many tokens, and a little more for the look ahead."""
    steps = (tokens // 2 + 1) * -(-(2 * sampler.window + CENTRES) // sampler.span) + 1
    width = -(-(CENTRES + sampler.negative) // TILE) * TILE
    return Steps(
        np.zeros(tokens + CENTRES, np.int32),
        np.zeros((steps, 5), np.int32),
        np.zeros((steps, width), np.int32),
    )


@kernel
def draw_steps(
    tokens: Ints, sentence_starts: Ints, pieces: Ints, sampler: Sampler, seed: int, into: Steps
) -> int:
    """Fill `into` for pieces of (start, end, first sentence), and return the number of steps."""
    rows, keep, stay, alias, window, negative, span = sampler
    words, bounds, targets = into
    state, spare = np.uint64(seed), len(stay)
    kept = steps = 0
    for piece in range(len(pieces)):
        start, end, sentence = pieces[piece, 0], pieces[piece, 1], pieces[piece, 2]
        while start < end:
            sentence += 1
            first, stop = kept, min(sentence_starts[sentence], end)
            for position in range(start, stop):
                state, chance, _ = draw(state, 1)
                words[kept] = rows[tokens[position]]
                kept += chance < keep[tokens[position]]
            start = stop
            for centre in range(first, kept if kept - first > 1 else first, CENTRES):
                state, _, shrink = draw(state, window)
                reach, centre_end = window - int(shrink), min(centre + CENTRES, kept)
                window_end = min(kept, centre_end + reach)
                for window_start in range(max(first, centre - reach), window_end, span):
                    bounds[steps, FIRST] = window_start
                    bounds[steps, END] = min(window_start + span, window_end)
                    bounds[steps, CENTRE] = centre
                    bounds[steps, CENTRE_END] = centre_end
                    bounds[steps, REACH] = reach
                    steps += 1

    for step in range(steps):
        centre, centre_end = bounds[step, CENTRE], bounds[step, CENTRE_END]
        for slot in range(targets.shape[1]):
            targets[step, slot] = spare
        for slot in range(centre_end - centre):
            targets[step, slot] = words[centre + slot]
        for slot in range(CENTRES, CENTRES + negative):
            state, chance, row = draw(state, spare)
            # Arithmetic in place of a branch, which would be mispredicted half the time.
            targets[step, slot] = row + (alias[row] - row) * (chance >= stay[row])
    return steps


def _alias_table(weights: Floats) -> tuple[Floats, Ints]:
    stay = (weights * len(weights) / weights.sum()).tolist()
    alias = list(range(len(stay)))
    short = [row for row, share in enumerate(stay) if share < 1]
    tall = [row for row, share in enumerate(stay) if share >= 1]
    while short and tall:
        row = short.pop()
        alias[row] = tall[-1]
        stay[tall[-1]] -= 1 - stay[row]
        if stay[tall[-1]] < 1:
            short.append(tall.pop())
    return np.array(stay, np.float32), np.array(alias, np.int32)
