"""Opens whatever a user gives as vectors."""

from senseshift.corpus.sources import as_path
from senseshift.errors import InputError
from senseshift.spaces.space import Space, load_space
from senseshift.spaces.vector_files import is_vector_file, read_vectors
from senseshift.storage import SPACE


def is_space(source: object) -> bool:
    path = as_path(source)
    return SPACE.describes(path) or is_vector_file(path) if path else isinstance(source, Space)


def open_space(source: object) -> Space:
    if isinstance(source, Space):
        return source
    if (path := as_path(source)) is None:
        raise InputError(f"Vectors are a Space or a path, not {source!r:.60}.")
    if path.is_dir():
        return load_space(path)
    return Space(*read_vectors(path), record={"imported": path.name})
