import numpy as np
import pytest
import toy

from senseshift.analysis.uses.units import document_units
from senseshift.corpus.encoded import Part
from senseshift.corpus.passages import LONGEST, passage_starts, read_passages, spread_uses
from senseshift.evaluation.simulation import Plant, plant
from senseshift.options.reading import Reading
from senseshift.runtime.workers import ignore


def spread(corpus, words, size, first=100):
    documents = np.split(np.arange(corpus.document_count), [first])
    units = document_units([Part(corpus, "", some) for some in documents])
    ids = np.array([corpus.index[word] for word in words])
    return spread_uses(corpus, ids, units, size, 1, ignore), units


def marked(corpus, word, **reading):
    positions = np.flatnonzero(corpus.tokens == corpus.index[word])
    found = read_passages(corpus, passage_starts(corpus), positions, Reading(**reading))
    places = zip(found.holders, found.spans, strict=True)
    return [f"{(t := found.texts[at])[:a]}[{t[a:b]}]{t[b:]}" for at, (a, b) in places]


def test_uses_are_bounded_spread_and_shared(encoded):
    corpus = encoded(toy.texts(1, {}, documents=200))
    found, units = spread(corpus, corpus.words, 20)
    for word in range(len(corpus.words)):
        positions, holders = found.of(word)
        assert set(corpus.tokens[positions]) == {word}
        assert (np.bincount(units.periods[holders]).tolist(), len(set(holders))) == ([20, 20], 40)
    passages = np.searchsorted(passage_starts(corpus), found.table[:, 0], side="right")
    assert len(found.table) > 2.5 * len(set(passages))
    alone, _ = spread(corpus, ["ship"], 20)
    assert np.array_equal(alone.of(0), found.of(corpus.index["ship"]))


def test_a_document_gives_as_many_uses_in_either_period(encoded):
    found, _ = spread(encoded(toy.texts(1, {}, documents=110)), ["the"], 20)
    assert set(np.unique(found.of(0)[1], return_counts=True)[1]) == {4}


def test_passages_are_spelled_like_the_words(encoded):
    corpus = encoded(["“Émile’s  ſhip,\nthe ſhip!” Nothing else."], fold_historical=True)
    assert [text.strip() for text in marked(corpus, "ship", fold_historical=True)] == [
        "“émile's [ship], the ship!”",
        "“émile's ship, the [ship]!”",
    ]
    tagged = encoded(["the Plane_nn land_VBD at white_house"], pretokenized=True)
    assert marked(tagged, "Plane_nn", pretokenized=True) == ["the [Plane] land at white_house"]


@pytest.mark.parametrize("place", [0, LONGEST - 1, LONGEST, 10 * LONGEST - 1])
def test_a_long_sentence_is_read_in_parts_with_margins(encoded, place):
    corpus = encoded([" ".join(f"w{n}" for n in range(10 * LONGEST))])
    (words,) = map(str.split, marked(corpus, f"w{place}"))
    at = words.index(f"[w{place}]")
    assert at >= min(place, 6) and len(words) - 1 - at >= min(10 * LONGEST - 1 - place, 6)
    assert len(words) <= LONGEST + 12


def test_a_planted_word_is_in_the_text(encoded, tmp_path):
    corpus = encoded(["An Ox, an öx and an ox ran.", "One ox. The elephant ran."])
    takeover = Plant(corpus.index["elephant"], corpus.index["ox"], 3)
    (part,) = plant([corpus.whole()], [[takeover]], tmp_path / "copy", np.random.default_rng(0))
    assert [text.strip() for text in marked(part.corpus, "ran")] == [
        "an elephant, an öx and an elephant [ran].",
        "the elephant [ran].",
    ]
