"""Coarse tasks run through joblib, with a progress bar and a prompt Ctrl-C."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from joblib import Parallel, delayed
from sklearn import config_context, get_config
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Result = TypeVar("Result")


@dataclass
class _Call:
    """What the tasks of one call share."""

    config: dict[str, Any]
    abandoned: bool = False  # not an Event, which would not pickle


_current_call: ContextVar[_Call | None] = ContextVar("current_call", default=None)
_blas_owner = Lock()


def stop_if_abandoned() -> None:
    """End a worker's task once nobody waits for it; call this in every long loop.

    Ctrl-C reaches the main thread alone, so the others would run to their end.
    """
    call = _current_call.get()
    if call is not None and call.abandoned:
        raise InterruptedError


def _run_task(call: _Call, task: Callable[[], Result]) -> Result:
    token = _current_call.set(_current_call.get() or call)
    try:
        with config_context(**call.config):
            return task()
    finally:
        _current_call.reset(token)


@cache
def _blas_libraries() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread; with its own, two workers are slower than one.

    Holding it for one worker too keeps the rounding the same for any `n_jobs`. The
    setting is process-wide, so among overlapping calls only the first touches it.
    """
    if not _blas_owner.acquire(blocking=False):
        yield
        return
    try:
        with _blas_libraries().limit(limits=1):
            yield
    finally:
        _blas_owner.release()


@dataclass(frozen=True)
class Runner:
    """Runs tasks on threads, or on whichever joblib backend the user has set."""

    n_jobs: int | None = None
    verbose: int = 0

    def run(self, tasks: Sequence[Callable[[], Any]], label: str) -> list[Any]:
        """Return the tasks' results, in order."""
        # scikit-learn's own Parallel resets the process-wide warning filters in each
        # task, which races under threads, so only its configuration is carried over.
        call = _Call(get_config())
        parallel = Parallel(
            self.n_jobs,
            prefer="threads",
            return_as="generator",
            mmap_mode="c",  # tasks on other processes may write to their own arguments
        )
        try:
            with _one_blas_thread():
                results = parallel(delayed(_run_task)(call, task) for task in tasks)
                return list(
                    tqdm(results, label, len(tasks)) if self.verbose else results
                )
        finally:
            call.abandoned = True
