"""Coarse tasks run through joblib, with a progress bar and a prompt Ctrl-C."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from sklearn import config_context, get_config
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Result = TypeVar("Result")


@dataclass
class _Call:
    """What the tasks of one call share: the caller's settings, and its patience."""

    config: dict[str, Any] = field(default_factory=get_config)
    filters: list[Any] = field(default_factory=lambda: list(warnings.filters))
    process: int = field(default_factory=os.getpid)
    abandoned: bool = False  # not an Event, which would not pickle


_current_call: ContextVar[_Call | None] = ContextVar("current_call", default=None)
_blas_lock = Lock()


def stop_if_abandoned() -> None:
    """End a worker's task once nobody waits for it; call this in every long loop.

    Ctrl-C reaches the main thread alone, so the others would run to their end.
    """
    call = _current_call.get()
    if call is not None and call.abandoned:
        raise InterruptedError


def _run_task(call: _Call, task: Callable[[], Result]) -> Result:
    with ExitStack() as stack:
        stack.callback(
            _current_call.reset, _current_call.set(_current_call.get() or call)
        )
        stack.enter_context(config_context(**call.config))
        stack.enter_context(one_blas_thread())
        # Threads share the filters, and scikit-learn's Parallel races to reset them.
        if call.process != os.getpid():
            stack.enter_context(warnings.catch_warnings())
            _set_warning_filters(call.filters)
        return task()


def _set_warning_filters(filters: list[Any]) -> None:
    warnings.resetwarnings()
    for action, message, category, module, line in filters:
        message, module = (getattr(p, "pattern", p) or "" for p in (message, module))
        warnings.filterwarnings(action, message, category, module, line, append=True)


@cache
def _blas_libraries() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread; with its own, two workers are slower than one.

    A limit may hold for the thread or for the process, so each task sets it where it
    runs. Touching only what is not yet limited means that overlapping calls never
    restore each other's limit for good.
    """
    with ExitStack() as stack:
        with _blas_lock:
            blas = _blas_libraries()
            busy = [b.filepath for b in blas.lib_controllers if b.num_threads > 1]
            if busy:
                stack.enter_context(blas.select(filepath=busy).limit(limits=1))
        yield


@dataclass(frozen=True)
class Runner:
    """Runs tasks on threads, or on whichever joblib backend the user has set."""

    n_jobs: int | None = None
    verbose: int = 0

    def run(self, tasks: Sequence[Callable[[], Result]], label: str) -> list[Result]:
        """Return the tasks' results, in order."""
        if not self.verbose and (len(tasks) < 2 or effective_n_jobs(self.n_jobs) == 1):
            with one_blas_thread():
                return [task() for task in tasks]
        call, results = _Call(), []
        # Tasks on other processes may write to their own arguments.
        parallel = Parallel(self.n_jobs, prefer="threads", mmap_mode="c")
        # Not every backend can yield results as they come, so a bar moves in rounds.
        step = effective_n_jobs(self.n_jobs) if self.verbose else max(len(tasks), 1)
        with ExitStack() as stack:
            stack.callback(setattr, call, "abandoned", True)
            stack.enter_context(one_blas_thread())
            if self.verbose:
                bar = stack.enter_context(tqdm(desc=label, total=len(tasks)))
            for start in range(0, len(tasks), step):
                batch = tasks[start : start + step]
                results += parallel(delayed(_run_task)(call, task) for task in batch)
                if self.verbose:
                    bar.update(len(batch))
        return results
