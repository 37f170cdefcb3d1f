"""The options as editors and type checkers see them. A test keeps these in step with the groups."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict

from senseshift.options.fields import FilePath, WordList


class ReadingKeywords(TypedDict, total=False):
    text_column: str
    pretokenized: bool
    encoding: str
    format: str | None
    metadata: FilePath | None
    path_pattern: str | None
    where: str | Mapping[str, Any] | None
    drop_duplicates: bool
    layer: str | None
    pos: bool
    vertical_columns: str | None
    language: str | None
    no_cleaning: bool
    keep_case: bool
    fold_historical: bool
    lemmatize: str | None
    phrases: WordList | None
    tokenizer: Callable[[str], Iterable[str]] | str | None
    threads: int | None
    scheduler: Any
    progress: Callable[[str, float | None], Callable[[float], None]] | None


class TrainingKeywords(ReadingKeywords, total=False):
    model: str
    dim: int | None
    window: int
    negative: int
    min_count: int | None
    epochs: int | None
    learning_rate: float | None
    sample: float
    seed: int
    lock_free: bool
    design: str
    columns: str | Sequence[str] | None
    value_column: str | None
    scaling: str | None
    weighting: str | None
    smoothing: float
    shift: float
    exponent: float


class EncoderKeywords(TypedDict, total=False):
    encoder: FilePath | None
    encoder_layer: int | None
    mark_target: bool
    precision: str
    device: str | None


class DivisionKeywords(TypedDict, total=False):
    by: str | None
    periods: str | Sequence[tuple[int | None, int | None]] | None
    groups: str | Sequence[str] | None


class CheckKeywords(TrainingKeywords, EncoderKeywords, total=False):
    method: str
    threshold: float | None
    unit: str | None
    stratify: str | None
    keep_repeats: bool
    seeds: int | None


class CompareKeywords(CheckKeywords, DivisionKeywords, total=False):
    targets: WordList | None
    only_targets: bool
    signals: str | Sequence[str | Callable[[Any], Any]] | None
    landmarks: int | WordList | None
    neighbors: int
    no_quotes: bool
    title: str | None
    period_names: str | Sequence[str] | None


class TimelineKeywords(CompareKeywords, total=False):
    every: int | None


class InspectKeywords(ReadingKeywords, DivisionKeywords, total=False):
    every: int | None


class SpaceKeywords(TrainingKeywords, EncoderKeywords, total=False):
    pooling: str
    contexts: int


class RelatednessKeywords(TypedDict, total=False):
    distance: str
    subwords: bool
    learn: str | None
    dim: int | None
    errors: int
    seed: int
    encoding: str


class ConcordanceKeywords(TypedDict, total=False):
    period: str | int | None
    sense: str | int | None
    near: str | None
    where: str | Mapping[str, Any] | None
    sort: str
    seed: int
    limit: int | None
    offset: int
    paragraph: bool
