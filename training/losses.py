"""What the encoder is trained to do."""

from collections import Counter

import torch
from recipes import Recipe
from sentences import Tag
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

SAME_SENSE_COSINE, PAIR_SHARPNESS = 0.6, 8


class Dictionary:
    """The senses of each lemma, with their definitions' vectors."""

    def __init__(self, senses: dict[str, list[str]], names: list[str], vectors: torch.Tensor):
        self.senses, self.vectors = senses, vectors
        self.row_of = {sense: row for row, sense in enumerate(names)}

    def of(self, senses: list[str]) -> torch.Tensor:
        return self.vectors[[self.row_of[sense] for sense in senses]]

    def choices(
        self, uses: torch.Tensor, tags: list[Tag]
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Each use's cosines with these lemmas' senses, which are its own, and which is right."""
        senses = sorted({sense for tag in tags for sense in self.senses[tag.lemma]})
        column = {sense: number for number, sense in enumerate(senses)}
        own = torch.zeros(len(tags), len(senses), dtype=torch.bool)
        for row, tag in enumerate(tags):
            own[row, [column[sense] for sense in self.senses[tag.lemma]]] = True
        right = torch.tensor([column[tag.sense] for tag in tags], device=uses.device)
        return uses @ self.of(senses).T, own.to(uses.device), right


class SenseLoss:
    def __init__(self, dictionary: Dictionary, counts: Counter[str], recipe: Recipe) -> None:
        self.dictionary, self.counts, self.recipe = dictionary, counts, recipe

    def __call__(self, uses: torch.Tensor, tags: list[Tag]) -> torch.Tensor:
        """A use should lie nearest to its definition, among its lemma's and among the batch's.

        A common sense's tags weigh less, since a change of meaning is often the rise of a rare one.
        """
        cosines, own, right = self.dictionary.choices(uses, tags)
        logits = self.recipe.sharpness * cosines
        losses = cross_entropy(logits.masked_fill(~own, -torch.inf), right, reduction="none")
        losses += self.recipe.batch_weight * cross_entropy(logits, right, reduction="none")
        weights = uses.new_tensor([self.counts[tag.sense] ** -0.5 for tag in tags])
        return (weights * losses).sum() / weights.sum()


def pair_losses(first: torch.Tensor, second: torch.Tensor, same: list[bool]) -> torch.Tensor:
    logits = PAIR_SHARPNESS * ((first * second).sum(dim=1) - SAME_SENSE_COSINE)
    return binary_cross_entropy_with_logits(logits, logits.new_tensor(same), reduction="none")
