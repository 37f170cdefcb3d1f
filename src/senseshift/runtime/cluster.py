"""Workers on a dask.distributed cluster. Tasks name files in a shared folder, and carry no data."""

import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from senseshift.runtime.checkpoints import UNFINISHED
from senseshift.runtime.errors import InputError, note
from senseshift.runtime.workers import Progress, Workers

CONNECT_SECONDS = 10


@contextmanager
def cluster_workers(scheduler: Any, work: Path, progress: Progress | None) -> Iterator[Workers]:
    """`scheduler` is an address, or a `Client`, which is left open."""
    with ExitStack() as stack:
        client = (
            stack.enter_context(_connect(scheduler)) if isinstance(scheduler, str) else scheduler
        )
        if not hasattr(client, "get_executor"):
            raise InputError(f"scheduler is an address or a Dask Client, not {scheduler!r:.60}.")
        if not client.nthreads():
            note("The cluster has no workers yet. Waiting for the first.")
            client.wait_for_workers(1)
        _check_shared(client, work)
        stack.enter_context(threadpool_limits(1))
        executor = _OneThreadEach(client.get_executor(pure=False))
        stack.callback(executor.inner.shutdown, wait=False)  # cancels what is left
        yield Workers(executor, sum(client.nthreads().values()), progress, remote=True)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In the senseshift folder, run: pip install ".[cluster]"'
        ) from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Check the address."
        ) from None


def _check_shared(client: Any, work: Path) -> None:
    probe = work.absolute() / f"{UNFINISHED}-{uuid.uuid4().hex}"
    probe.mkdir()
    try:
        blind = [worker for worker, sees in client.run(Path.exists, probe).items() if not sees]
    finally:
        probe.rmdir()
    if blind:
        raise InputError(
            f"The worker {blind[0]} cannot see {work.absolute()}. Put the output folder on a file "
            "system that all machines share under the same path."
        )


class _OneThreadEach(Executor):
    """Holds BLAS to one thread on the workers too, so that they round as a local run does."""

    def __init__(self, inner: Executor) -> None:
        self.inner = inner

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self.inner.submit(_run, task, *arguments, **keywords)


def _run(task: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    import scipy.linalg  # noqa: F401  (a BLAS must be loaded before it can be limited)

    # Not undone afterwards: other tasks may be running in the same process.
    threadpool_limits(1)
    return task(*arguments, **keywords)
