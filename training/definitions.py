"""The fixed vectors toward which uses are trained: one for each of WordNet's definitions."""

from pathlib import Path

import torch
import transformers
from recipes import REVISIONS, Recipe
from sentences import rows
from torch.nn.functional import normalize

LONGEST, BATCH_PIECES = 48, 1024


def definition_vectors(
    folder: Path, senses: list[str], recipe: Recipe, device: torch.device, precision: torch.dtype
) -> torch.Tensor:
    """A unit row for each sense. Its hypernyms and its class, such as noun.animal, draw it toward
    its kin, so that senses which WordNet tells apart finely stay close.
    """
    synsets = {row["sense"]: row for row in rows(folder / "wordnet-synsets.jsonl.xz")}
    needed = sorted({*senses, *(up for sense in senses for up in synsets[sense]["hypernyms"])})
    texts = [
        f"{', '.join(synsets[sense]['members'][:3])}: {synsets[sense]['definition']}"
        for sense in needed
    ]
    plain = sentence_vectors(texts, recipe.teacher, device, precision)
    plain = normalize(plain - plain.mean(dim=0))
    row_of = {sense: row for row, sense in enumerate(needed)}
    own = plain[[row_of[sense] for sense in senses]]

    above = [[row_of[up] for up in synsets[sense]["hypernyms"]] for sense in senses]
    hypernyms = normalize(torch.stack([plain[some].sum(dim=0) for some in above]))
    names = sorted({synsets[sense]["class"] for sense in senses})
    classes = torch.tensor([names.index(synsets[sense]["class"]) for sense in senses])
    centres = normalize(torch.zeros(len(names), own.shape[1]).index_add(0, classes, own))
    mixed = own + recipe.hypernym_weight * hypernyms + recipe.class_weight * centres[classes]

    mixed -= mixed.mean(dim=0)
    if recipe.dimensions < mixed.shape[1]:
        mixed = mixed @ torch.linalg.eigh(mixed.T @ mixed).eigenvectors[:, -recipe.dimensions :]
    return normalize(mixed).to(device)


@torch.no_grad()
def sentence_vectors(
    texts: list[str], teacher: str, device: torch.device, precision: torch.dtype
) -> torch.Tensor:
    pinned = {"pretrained_model_name_or_path": teacher, "revision": REVISIONS[teacher]}
    model = transformers.AutoModel.from_pretrained(**pinned, dtype=precision).to(device).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(**pinned)
    pieces = tokenizer(texts, truncation=True, max_length=LONGEST)["input_ids"]
    lengths = torch.tensor([len(own) for own in pieces])
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    for length in lengths.unique().tolist():
        for batch in (lengths == length).nonzero()[:, 0].split(BATCH_PIECES // length):
            ids = torch.tensor([pieces[row] for row in batch], device=device)
            vectors[batch] = model(input_ids=ids).last_hidden_state.float().mean(dim=1).cpu()
    return vectors
