"""The collector's claims about large programs, and about machines larger than the one that measures them."""
from __future__ import annotations

import argparse
import math
import statistics
from collections import Counter
from dataclasses import dataclass

from bench.collector_log import (ACCOUNT_FLAG, PAUSE, STALL, Account, accounts, edens, iteration_seconds,
                                 iteration_times, millis_of, run)
from tests.cases import Outcome

GOAL_MILLIS = 50
MOST_SERIAL_SHARE = 0.03
LEAST_SPEEDUP = 1.7
# Two pauses are alike if each of their amounts differs by at most this share, or by less than the least that matters.
LIKE_SHARE = 0.2
LEAST_AMOUNT = 200
PROJECTED_CORES = 64
PROJECTED_BYTES_A_SECOND = 30e9


@dataclass
class Load:
    """At full size. --scale multiplies the heap and each of `sizes`."""

    name: str
    heap_megabytes: int
    sizes: dict[str, int]
    is_heap_fixed: bool = False

    def flags(self, scale: float) -> list[str]:
        heap = f"{round(self.heap_megabytes * scale)}m"
        return [f"-Xmx{heap}", *([f"-Xms{heap}"] if self.is_heap_fixed else []), f"-XX:MaxGCPauseMillis={GOAL_MILLIS}",
                *(f"-D{key}={round(size * scale)}" for key, size in self.sizes.items())]


LOADS = [
    Load("LargeCache", 14 << 10, {"megabytes": 8192}, is_heap_fixed=True),
    Load("WeakReferences", 3 << 10, {"weak.count": 10_000_000}),
    Load("DeepThreads", 2 << 10, {"threads": 10_000, "megabytes": 200, "requests": 100_000}),
    Load("ManyLoaders", 2 << 10, {"loaders.count": 200_000}),
]


def chosen_loads(options: argparse.Namespace) -> list[Load]:
    return [load for load in LOADS if not options.names or load.name in options.names]


def report_goal(title: str, outcome: Outcome) -> bool:
    pauses, stalls = millis_of(PAUSE, outcome), millis_of(STALL, outcome)
    share = sum(millis <= GOAL_MILLIS for millis in pauses) / len(pauses) if pauses else 1
    longest = max(pauses, default=0)
    full = sum(kind == "Full" for kind, _ in PAUSE.findall(outcome.stdout))
    times = iteration_times(outcome)
    print(f"{title:22}{len(pauses):7}{share:9.1%}{longest:12.1f}{sum(pauses):12.0f}{full:6}{len(stalls):8}"
          f"{max(stalls, default=0):12.1f}{len(times):8}{statistics.mean(times):8.2f}{outcome.seconds:9.1f}",
          flush=True)
    return share >= 0.99 and longest <= 2 * GOAL_MILLIS and not full


def goal(options: argparse.Namespace) -> bool:
    """With a goal of 50 ms, 99 in 100 of a large load's pauses meet it, none takes twice that, and none is full."""
    print(f"{'':22}{'pauses':>7}{'in goal':>9}{'longest ms':>12}{'in all ms':>12}{'full':>6}{'stalls':>8}"
          f"{'longest ms':>12}{'rounds':>8}{'each s':>8}{'whole s':>9}")
    holds = True
    for load in chosen_loads(options):
        flags = load.flags(options.scale)
        outcome = run(load.name, flags, options)
        holds &= report_goal(load.name, outcome)
        if not options.alone:  # G1 may take many times as long, so it begins no round after Kiln's time
            limit = f"-Dbench.most.seconds={math.ceil(iteration_seconds(outcome))}"
            theirs = run(load.name, ["-XX:+UseG1GC", limit, *flags], options, on_stock=True)
            report_goal("  G1", theirs)
            same_rounds = iteration_times(outcome)[:len(iteration_times(theirs))]
            print(f"  Kiln took {sum(same_rounds) / iteration_seconds(theirs):.2f} of G1's time for those rounds")
    return holds


def projected_millis(pause: Account) -> float:
    """Amdahl's law for each step. It knows nothing of memory bandwidth, or of the time that helpers take to wake."""
    return sum(max(step.serial + (step.work - step.serial) / PROJECTED_CORES, step.longest_piece)
               for step in pause.steps)


def report_serial_share(pauses: list[Account]) -> float:
    work = sum(step.work for pause in pauses for step in pause.steps)
    serial: Counter[str] = Counter()
    for pause in pauses:
        serial.update({step.name: round(step.serial * 1000) for step in pause.steps})
    share = serial.total() / 1000 / work
    parts = ", ".join(f"{name} {micros / 1000 / work:.1%}" for name, micros in serial.most_common(5))
    print(f"  serial: {share:.1%} of {work:.0f} ms of work in {len(pauses)} pauses ({parts})")
    shares = [sum(step.serial for step in pause.steps) / sum(step.work for step in pause.steps) for pause in pauses]
    print(f"  serial in the median pause: {statistics.median(shares):.1%} (a busy machine starts some helpers late)")
    measured, projected = [pause.elapsed for pause in pauses], list(map(projected_millis, pauses))
    print(f"  mean and longest pause: {statistics.mean(measured):.1f} and {max(measured):.1f} ms; projected to"
          f" {PROJECTED_CORES} cores, {statistics.mean(projected):.2f} and {max(projected):.2f} ms", flush=True)
    return share


def are_alike(first: Account, second: Account) -> bool:
    return bool(first.amounts and second.amounts) and all(
        abs(a - b) <= max(LIKE_SHARE * max(a, b), LEAST_AMOUNT) for a, b in zip(first.amounts, second.amounts))


def pair_up(pauses: list[Account]) -> list[tuple[Account, Account]]:
    """Each pause of one worker gets the nearest of two workers that is like it, and is in no other pair."""
    pairs = []
    free = {place for place, pause in enumerate(pauses) if not pause.is_alone}
    for place, pause in enumerate(pauses):
        likes = [(abs(other - place), other) for other in free if pause.is_alone and are_alike(pause, pauses[other])]
        if likes:
            _, nearest = min(likes)
            free.remove(nearest)
            pairs.append((pause, pauses[nearest]))
    return pairs


def report_speedup(pauses: list[Account]) -> float:
    """Two runs would differ in their pauses, and in the machine's mood. So this compares like pauses of one run."""
    pairs = pair_up(pauses)
    if not pairs:
        print("  no two pauses were alike")
        return 0
    sides = [alone for alone, _ in pairs], [helped for _, helped in pairs]
    one, two = (sum(pause.elapsed for pause in side) for side in sides)
    print(f"  {len(pairs)} pairs of like pauses, {(one + two) / sum(pause.elapsed for pause in pauses):.0%} of the time"
          f" stopped: {one:.0f} ms with one worker, {two:.0f} ms with two, {one / two:.2f} times as fast")
    one_work, two_work = (sum(step.work for pause in side for step in pause.steps) for side in sides)
    print(f"  two workers use {two_work / one_work:.2f} times the processor time of one", flush=True)
    return one / two


def report_allocation(options: argparse.Namespace) -> None:
    """Threads share nothing but eden's top. With no buffers every allocation goes there, which times a refill."""
    bare = run("ManyAllocators", [ACCOUNT_FLAG, "-XX:-UseTLAB", "-Xmn32m", "-Dthreads=2", "-Dmegabytes=64"], options)
    nanos = iteration_seconds(bare) * 1e9 / sum(refills for _, refills in edens(bare))
    buffered = run("ManyAllocators", [ACCOUNT_FLAG, f"-Dthreads={PROJECTED_CORES}"], options)
    size, refills = map(sum, zip(*edens(buffered)))
    rate = PROJECTED_BYTES_A_SECOND / (size / refills)
    print(f"ManyAllocators\n  two threads that do nothing else refill every {nanos:.0f} ns; {PROJECTED_CORES} threads"
          f" refill every {size / refills / 1024:.0f} KB\n  projected to {PROJECTED_BYTES_A_SECOND / 1e9:.0f} GB/s:"
          f" {rate:,.0f} refills a second, which keep eden's top busy for {rate * nanos / 1e9:.1%} of the time")


def parallel(options: argparse.Namespace) -> bool:
    """Under 3 in 100 of the work in a large load's pauses is serial, and two workers are 1.7 times as fast as one."""
    holds = True
    for load in chosen_loads(options):
        print(load.name)
        flags = [*load.flags(options.scale), ACCOUNT_FLAG, "-XX:ParallelGCThreads=2"]
        pauses = accounts(run(load.name, flags if options.alone else [*flags, "-XX:+AlternateGCWorkers"], options))
        holds &= report_serial_share([pause for pause in pauses if not pause.is_alone]) < MOST_SERIAL_SHARE
        if not options.alone:
            holds &= report_speedup(pauses) >= LEAST_SPEEDUP
    if not options.names or "ManyAllocators" in options.names:
        report_allocation(options)
    return holds
