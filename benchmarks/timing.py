"""Timing a call beside its peers, and printing tables."""

import math
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Peer:
    """A rival call, and a test that our answer and its answer agree."""

    name: str
    call: Callable
    agrees: Callable | None = None


def best_times(calls, seconds=0.4, turns=3):
    """Return each call's result and least time. They take turns, to share drift."""
    results, times = [None] * len(calls), [math.inf] * len(calls)
    for turn in range(turns):
        for index, call in enumerate(calls):
            if turn > 1 and index and times[index] > 5:  # the first turn may compile
                continue
            deadline = time.perf_counter() + seconds / turns
            while True:
                start = time.perf_counter()
                results[index] = call()
                stop = time.perf_counter()
                times[index] = min(times[index], stop - start)
                if stop > deadline:
                    break
    return results, times


def peak_megabytes(call):
    """Return the most memory that a call holds at once, beyond its inputs."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def race_header(title):
    header(title, "case", "ms", "peak MB", "times as fast as")


def race(case, ours, *peers):
    """Print one row of a race, and stop if the answers differ."""
    (answer, *others), (our_time, *times) = best_times(
        [ours, *(peer.call for peer in peers)]
    )
    for peer, other in zip(peers, others, strict=True):
        if peer.agrees and not peer.agrees(answer, other):
            raise AssertionError(f"{case}: the answer differs from {peer.name}'s")
    ratios = [
        f"{peer.name} {seconds / our_time:.1f}"
        for peer, seconds in zip(peers, times, strict=True)
    ]
    milliseconds = float(f"{1e3 * our_time:.3g}")
    row(case, f"{milliseconds:g}", f"{peak_megabytes(ours):.1f}", ", ".join(ratios))
