"""Trains one of the sense encoders, and writes its adapter."""

import argparse
import hashlib
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import chain, count, cycle, islice
from pathlib import Path

import torch
import transformers
from definitions import definition_vectors
from huggingface_hub import hf_hub_download
from losses import Dictionary, SenseLoss, pair_losses
from model import SenseModel
from noise import Noise, lower_case
from recipes import RECIPES, REVISIONS, Recipe
from safetensors.torch import save_file
from sentences import (
    Pair,
    Sentence,
    Tag,
    one_pass,
    pairs_across_languages,
    senses_by_lemma,
    tagged_sentences,
)

WARM_UP, STARTING_BATCHES, SORTED_TOGETHER = 0.06, 24, 4000
PAIR_WEIGHT = 1.0


def train(
    folder: Path, recipe: Recipe, seed: int, precision: torch.dtype
) -> tuple[SenseModel, float]:
    """The model, and its accuracy on the held-back documents."""
    torch.manual_seed(seed)
    draw, device = random.Random(seed), torch.device("cuda" if torch.cuda.is_available() else "cpu")
    senses, (sentences, held_back) = senses_by_lemma(folder), tagged_sentences(folder)
    lemmas = {tag.lemma for tag in tags_in(sentences + held_back)} & senses.keys()
    names = sorted({sense for lemma in lemmas for sense in senses[lemma]})
    dictionary = Dictionary(
        senses, names, definition_vectors(folder, names, recipe, device, precision)
    )

    passes = (one_pass(sentences, senses, recipe.enough, draw) for _ in count())
    text = map(Noise(recipe, draw), up_to(chain.from_iterable(passes), recipe.characters))
    batches = list(in_batches(ambiguous(list(text), senses), recipe.batch_characters, draw))
    counts = Counter(tag.sense for batch in batches for tag in tags_in(batch))
    pairs = pairs_across_languages(folder) if recipe.pairs_per_batch else []

    model = SenseModel(recipe, precision).to(device)
    first = batches[:STARTING_BATCHES]
    with torch.no_grad():
        targets = dictionary.of([tag.sense for batch in first for tag in tags_in(batch)])
        model.start_head(torch.cat([model.states(batch) for batch in first]), targets)
    loss = SenseLoss(dictionary, counts, recipe)
    descend(model, loss, batches, cycle(draw.sample(pairs, len(pairs))), recipe)
    return model, accuracy(model, dictionary, ambiguous(held_back, senses))


def descend(
    model: SenseModel,
    sense_loss: SenseLoss,
    batches: list[list[Sentence]],
    pairs: Iterator[Pair],
    recipe: Recipe,
) -> None:
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(learning, recipe.learning_rate, betas=(0.9, 0.98), fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, round(WARM_UP * len(batches)), len(batches)
    )
    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        loss = sense_loss(model(batch), tags_in(batch))
        if some := list(islice(pairs, recipe.pairs_per_batch)):
            uses = model([lower_case(use) for pair in some for use in pair.uses])
            same = [pair.same for pair in some]
            loss += PAIR_WEIGHT * pair_losses(uses[::2], uses[1::2], same).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learning, 1)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            minutes, mean = (time.monotonic() - started) / 60, sum(losses[-100:]) / 100
            print(f"{step} of {len(batches)} batches, {minutes:.1f} min: {mean:.3f}", flush=True)


@torch.no_grad()
def accuracy(model: SenseModel, dictionary: Dictionary, sentences: list[Sentence]) -> float:
    """How often the nearest of its lemma's definitions is a use's own."""
    hits = []
    for batch in in_batches(list(map(lower_case, sentences)), 4000, random.Random(0)):
        cosines, own, right = dictionary.choices(model(batch), tags_in(batch))
        hits.append(cosines.masked_fill(~own, -1).argmax(dim=1) == right)
    return torch.cat(hits).float().mean().item()


def tags_in(sentences: list[Sentence]) -> list[Tag]:
    return [tag for sentence in sentences for tag in sentence.tags]


def ambiguous(sentences: list[Sentence], senses: dict[str, list[str]]) -> list[Sentence]:
    """With only the tags of lemmas that have several senses."""
    kept = (Sentence(text, [t for t in tags if t.lemma in senses]) for text, tags in sentences)
    return [sentence for sentence in kept if sentence.tags]


def up_to(sentences: Iterator[Sentence], characters: int) -> Iterator[Sentence]:
    while characters > 0:
        yield (sentence := next(sentences))
        characters -= len(sentence.text)


def in_batches(
    sentences: list[Sentence], characters: int, draw: random.Random
) -> Iterator[list[Sentence]]:
    """Sentences of like length share a batch, so that little is padding."""
    for first in range(0, len(sentences), SORTED_TOGETHER):
        batches: list[list[Sentence]] = [[]]
        for sentence in sorted(sentences[first:][:SORTED_TOGETHER], key=lambda s: len(s.text)):
            if len(batches[-1]) * len(sentence.text) >= characters:
                batches.append([])
            batches[-1].append(sentence)
        yield from draw.sample(batches, len(batches))


def pin(base: str) -> dict[str, str]:
    """By these, senseshift finds the base model on the hub, or knows it in a folder."""
    with Path(hf_hub_download(base, "model.safetensors", revision=REVISIONS[base])).open(
        "rb"
    ) as weights:
        return {
            "revision": REVISIONS[base],
            "checksum": hashlib.file_digest(weights, "sha256").hexdigest(),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", choices=RECIPES)
    parser.add_argument("data", type=Path, help="The folder that holds senses/.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="A .safetensors file.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1, help="Their number changes the rounding.")
    parser.add_argument(
        "--precision",
        choices=["bfloat16", "float32"],
        default="bfloat16",
        help="A CPU without bf16 instructions is quicker in float32.",
    )
    parser.add_argument("--change", type=json.loads, default={}, help='Such as {"rank": 16}.')
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    recipe = replace(RECIPES[arguments.encoder], **arguments.change)
    model, right = train(
        arguments.data / "senses", recipe, arguments.seed, getattr(torch, arguments.precision)
    )
    print(f"Right sense in the held-back documents: {right:.1%}")
    about = {"recipe": json.dumps(asdict(recipe) | pin(recipe.base) | {"seed": arguments.seed})}
    save_file(model.adapter(), arguments.output, about)


if __name__ == "__main__":
    main()
