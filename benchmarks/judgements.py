"""The sets of word pairs on which spaces are scored."""

import senseshift

PAIRS = {
    "MEN": "MEN_dataset_natural_form_full",
    "WordSim-353": "wordsim353.tsv",
    "SimLex": "SimLex-999.txt",
    "SimVerb": "simverb-3500.csv",
    "Rare Words": "EN-RW-STANFORD.txt",
}


def report(space, data, name, **options):
    return senseshift.relatedness(space, data / "relatedness" / PAIRS[name], **options)


def quality(space, data, **options):
    """Spearman on each set, over the pairs that the space covers."""
    return [report(space, data, name, **options)["spearman"] for name in PAIRS]
