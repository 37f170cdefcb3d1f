"""The settings of each encoder that was trained."""

from dataclasses import dataclass

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
XLM_R = "FacebookAI/xlm-roberta-base"
REVISIONS = {
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MPNET: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    XLM_R: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    base: str
    layers: int  # those of the base that are kept
    frozen_layers: int = 0  # the lowest, which stay as they are
    rank: int  # of the change to each matrix
    dimensions: int = 256

    characters: int  # how much tagged text is read in all
    enough: int = 3  # a pass skips a sentence once it has met each of its senses so often
    batch_characters: int = 2500
    learning_rate: float

    teacher: str = MPNET  # gives the definitions their vectors
    hypernym_weight: float = 0.25
    class_weight: float = 0.25
    sharpness: float = 12  # cosines are multiplied by this before the softmax
    batch_weight: float = 0.5  # of the choice among all senses in the batch
    pairs_per_batch: int = 0  # from AM2iCo

    # The shares of sentences that are spoilt in each way.
    lower_case: float = 1
    lemmatised: float = 0
    scanned: float = 0


RECIPES = {
    "english": Recipe(
        base=MINILM,
        layers=6,
        rank=56,
        characters=10_000_000,
        batch_characters=4000,
        learning_rate=1.5e-3,
        lemmatised=0.05,
        scanned=0.1,
    ),
    "multilingual": Recipe(
        base=XLM_R,
        layers=8,
        frozen_layers=3,
        rank=32,
        characters=3_000_000,
        batch_characters=3000,
        learning_rate=7e-4,
        teacher=MINILM,
        pairs_per_batch=4,
        lower_case=0.8,
        lemmatised=0.15,
        scanned=0.2,
    ),
}
