"""Reads the collector's log while a benchmark of bench/pauses runs, and holds it to a claim of docs/collector.md."""
from __future__ import annotations

import argparse
import re
import shlex
import statistics
import sys

from tests.cases import Outcome, compile_cases, find_cases
from tests.jdks import OPTION_HELP, ROOT, choose_jdk

PAUSE = re.compile(r"Pause (Young \(Mixed\)|Young|Remark|Cleanup|Full).* ([\d.]+)ms$", re.MULTILINE)
STALL = re.compile(r"(Allocation Stall) ([\d.]+)ms$", re.MULTILINE)
MOST_GROWTH = 1.25
PATIENCE = 10


def run(name: str, flags: list[str], options: argparse.Namespace, on_stock: bool = False) -> Outcome:
    jdk = choose_jdk(options.jdk)
    case, = (case for case in find_cases(ROOT / "bench", jdk) if case.name == f"pauses/{name}")
    compile_cases([case])
    flags = case.flag_sets()[0] + case.words("bench") + ["-Xlog:gc", *flags, *shlex.split(options.flags)]
    outcome = case.run(jdk.stock if on_stock else jdk.kiln, flags, PATIENCE + options.seconds / 100)
    if outcome.status != 0:
        sys.exit(f"{case.name}: exit {outcome.status}\n{case.compile_errors()}{outcome.stderr[-2000:]}")
    return outcome


def pauses(options: argparse.Namespace) -> bool:
    """Each benchmark is stopped for less time in all than on the stock JVM."""
    print(f"{'':14}" + "".join(f"{title:>18}{'stock':>9}" for title in ("stopped ms", "longest ms", "p99 wait ms")))
    holds = True
    for name in "CacheChurn", "LargeArrays", "ShortLived", "TreeBuilding":
        figures = []
        for on_stock in False, True:
            outcome = run(name, [], options, on_stock)
            stops = [float(millis) for _, millis in PAUSE.findall(outcome.stdout) + STALL.findall(outcome.stdout)]
            wait, = re.findall(r"^stall p99 (\d+)", outcome.stderr, re.MULTILINE)
            figures.append((sum(stops), max(stops), int(wait) / 1000))
        print(f"{name:14}" + "".join(f"{ours:18.1f}{theirs:9.1f}" for ours, theirs in zip(*figures)), flush=True)
        holds &= figures[0][0] < figures[1][0]
    return holds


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
    claims = {"pauses": pauses, "scaling": scaling, "endurance": endurance}
    parser = argparse.ArgumentParser(prog="bench/collector", description=__doc__)
    parser.add_argument("claim", choices=claims,
                        help=" ".join(f"{name}: {claim.__doc__}" for name, claim in claims.items()))
    parser.add_argument("--jdk", help=OPTION_HELP)
    parser.add_argument("--seconds", type=int, default=300, help="how long endurance runs")
    parser.add_argument("--flags", default="", help="more options for each JVM, as --flags='-XX:+UseParallelGC'")
    options = parser.parse_args()
    if not claims[options.claim](options):
        sys.exit("The claim does not hold")


if __name__ == "__main__":
    main()
