"""Where tasks run: in local processes, or on a Dask cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, contextmanager
from typing import TypeAlias

from joblib import Parallel, delayed

from regretcheck.errors import InputError
from regretcheck.experiments.problems import Samples
from regretcheck.experiments.tasks import Outcome, Task, run_task

# Yields each task's outcome as it finishes, in any order.
Pool: TypeAlias = Callable[[Sequence[Task]], Iterator[Outcome]]
CONNECT_SECONDS = 10
_KEPT = "The same command goes on from the finished tasks."


def open_pool(samples: Samples | None, jobs: int, scheduler: str | None) -> AbstractContextManager[Pool]:
    return _local(samples, jobs) if scheduler is None else _cluster(samples, scheduler)


@contextmanager
def _local(samples: Samples | None, jobs: int) -> Iterator[Pool]:
    parallel = Parallel(
        jobs, return_as="generator_unordered", batch_size=1, initializer=_follow, initargs=(os.getpid(),)
    )
    try:
        with parallel:
            yield lambda tasks: parallel(delayed(run_task)(task, samples) for task in tasks)
    except (BrokenExecutor, MemoryError) as error:
        raise InputError(f"a worker died or ran out of memory; try fewer --jobs. {_KEPT}") from error


def _follow(parent: int) -> None:
    """The command stops its workers on Ctrl-C. When it is killed it cannot, so each watches for that."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(samples: Samples | None, scheduler: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'regretcheck[cluster]'") from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        # Scattered data dies with its worker; the result of a task is made again by the scheduler.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            held = client.submit(lambda: samples, pure=False)

        def run(tasks: Sequence[Task]) -> Iterator[Outcome]:
            futures = [client.submit(_bound(task), held, pure=False) for task in tasks]
            for future in as_completed(futures, loop=client.loop):
                yield future.result()

        try:
            yield run
        except (CancelledError, KilledWorker) as error:
            raise InputError(
                f"the cluster at {scheduler} could not finish a task: {error}. {_KEPT}"
            ) from error


def _bound(task: Task) -> Callable[[Samples | None], Outcome]:
    """Hides the task from Dask, which would take its lists apart in search of futures."""
    return lambda samples: run_task(task, samples)
