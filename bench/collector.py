"""Reads the collector's log while a benchmark of bench/pauses runs, and holds it to a claim of docs/collector.md."""
from __future__ import annotations

import argparse
import re
import statistics
import sys

from bench.collector_large import LOADS, goal, parallel
from bench.collector_log import PAUSE, STALL, iteration_seconds, millis_of, run
from tests.jdks import OPTION_HELP

PROGRAMS = ["CacheChurn", "LargeArrays", "ShortLived", "TreeBuilding"]
MOST_GROWTH = 1.25
MOST_TIME_OF_ZGC = 0.6
SHORT_PAUSE_MILLIS = 10


def chosen_programs(options: argparse.Namespace) -> list[str]:
    return [name for name in PROGRAMS if not options.names or name in options.names]


def pauses(options: argparse.Namespace) -> bool:
    """Each benchmark is stopped for less time in all than on the stock JVM."""
    print(f"{'':14}" + "".join(f"{title:>18}{'stock':>9}" for title in ("stopped ms", "longest ms", "p99 wait ms")))
    holds = True
    for name in chosen_programs(options):
        figures = []
        for on_stock in False, True:
            outcome = run(name, [], options, on_stock)
            stops = millis_of(PAUSE, outcome) + millis_of(STALL, outcome)
            wait, = re.findall(r"^stall p99 (\d+)", outcome.stderr, re.MULTILINE)
            figures.append((sum(stops), max(stops), int(wait) / 1000))
        print(f"{name:14}" + "".join(f"{ours:18.1f}{theirs:9.1f}" for ours, theirs in zip(*figures)), flush=True)
        holds &= figures[0][0] < figures[1][0]
    return holds


def short(options: argparse.Namespace) -> bool:
    """With -XX:+UseZGC on both sides Kiln takes at most 0.6 of the time, and 99 in 100 pauses are under 10 ms."""
    print(f"{'':14}{'work s':>8}{'ZGC':>8}{'ratio':>7}{'pauses':>8}{'short':>8}{'longest ms':>12}{'stalled ms':>12}"
          f"{'ZGC':>8}")
    ratios, are_short = [], True
    for name in chosen_programs(options):
        ours, theirs = (run(name, ["-XX:+UseZGC"], options, on_stock) for on_stock in (False, True))
        stops = millis_of(PAUSE, ours)
        share = sum(millis < SHORT_PAUSE_MILLIS for millis in stops) / len(stops)
        ratios.append(iteration_seconds(ours) / iteration_seconds(theirs))
        are_short &= share >= 0.99
        print(f"{name:14}{iteration_seconds(ours):8.2f}{iteration_seconds(theirs):8.2f}{ratios[-1]:7.2f}{len(stops):8}"
              f"{share:8.1%}{max(stops):12.1f}{sum(millis_of(STALL, ours)):12.0f}{sum(millis_of(STALL, theirs)):8.0f}",
              flush=True)
    print(f"{'geometric mean':14}{statistics.geometric_mean(ratios):23.2f}")
    return are_short and statistics.geometric_mean(ratios) <= MOST_TIME_OF_ZGC


def scaling(options: argparse.Namespace) -> bool:
    """Young pauses grow by at most a quarter from 100 MB to 1 GB of old data."""
    medians = []
    for megabytes in 100, 300, 1024:
        log = run("OldBallast", [f"-Dmegabytes={megabytes}"], options).stdout.partition("Pause Full")[2]
        young = [float(millis) for kind, millis in PAUSE.findall(log) if kind == "Young"]
        medians.append(statistics.median(young))
        print(f"{megabytes:5} MB old: median of {len(young)} young pauses {medians[-1]:.3f} ms,"
              f" {medians[-1] / medians[0]:.2f} times the first", flush=True)
    return max(medians) <= MOST_GROWTH * medians[0]


def endurance(options: argparse.Namespace) -> bool:
    """A cache that fills half of the heap is churned with no full collection."""
    outcome = run("CacheChurn", [f"-Dbench.seconds={options.seconds}"], options)
    by_kind: dict[str, list[float]] = {}
    for kind, millis in PAUSE.findall(outcome.stdout) + STALL.findall(outcome.stdout):
        by_kind.setdefault(kind, []).append(float(millis))
    for kind, times in by_kind.items():
        print(f"{kind:17}{len(times):6}, median {statistics.median(times):6.1f} ms, longest {max(times):6.1f} ms")
    print(f"{len(by_kind.get('Full', []))} full collections in {outcome.seconds:.0f} s")
    return "Full" not in by_kind


def main() -> None:
    claims = {claim.__name__: claim for claim in (pauses, short, scaling, endurance, goal, parallel)}
    large = [load.name for load in LOADS]
    choices = {"pauses": PROGRAMS, "short": PROGRAMS, "goal": large, "parallel": [*large, "ManyAllocators"]}
    parser = argparse.ArgumentParser(prog="bench/collector", description=__doc__)
    parser.add_argument("claim", choices=claims,
                        help=" ".join(f"{name}: {claim.__doc__}" for name, claim in claims.items()))
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these of the claim's programs")
    parser.add_argument("--jdk", help=f"{OPTION_HELP} (default: 25 for short, goal and parallel)")
    parser.add_argument("--scale", type=float, default=1,
                        help="multiplies the data and the heap of the loads of goal and parallel")
    parser.add_argument("--alone", action="store_true",
                        help="goal and parallel make no comparison to G1 or to one worker")
    parser.add_argument("--seconds", type=int, default=300, help="how long endurance runs")
    parser.add_argument("--flags", default="", help="more options for each JVM, as --flags='-XX:+UseParallelGC'")
    options = parser.parse_intermixed_args()
    for name in set(options.names) - set(choices.get(options.claim, [])):
        parser.error(f"{options.claim} has no program named {name}")
    if options.claim in ("short", "goal", "parallel"):
        options.jdk = options.jdk or "25"
    if not claims[options.claim](options):
        sys.exit("The claim does not hold")


if __name__ == "__main__":
    main()
