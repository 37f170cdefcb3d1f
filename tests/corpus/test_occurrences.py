import numpy as np

from senseshift.corpus import occurrences
from senseshift.corpus.occurrences import Units, sample_occurrences, sentences_of
from senseshift.runtime.workers import local_workers


def test_tokens_find_their_sentences_also_past_empty_ones():
    starts = np.array([0, 0, 3, 4, 4, 4, 9])
    assert sentences_of(starts, np.array([8, 0, 2, 3, 4])).tolist() == [5, 1, 1, 2, 5]


def test_the_sample_is_the_same_in_any_slices(encoded, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    corpus = encoded([" ".join(random.choice(list("aaaaabbc"), 50)) for _ in range(60)])
    starts, owners = corpus.document_starts, np.arange(20)
    spans = np.column_stack([starts[:-1], starts[1:], owners.repeat(3)])
    units, found = Units(spans, owners // 14, owners * 0, owners), []
    for size in (10_000, 70):
        monkeypatch.setattr(occurrences, "_SLICE_TOKENS", size)
        with local_workers(2) as workers:
            path = tmp_path / f"{size}.npy"
            found.append(sample_occurrences(corpus, np.arange(3), units, 40, path, workers))
    assert np.array_equal(found[0].table, found[1].table)
    for word in range(3):
        positions, holders = found[1].of(word)
        assert 40 < len(positions) < 200
        assert set(corpus.tokens[positions]) == {word}
        assert np.array_equal(holders, positions // 150)
