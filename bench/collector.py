"""Reads the collector's log while a benchmark of bench/pauses runs, and holds it to a claim of docs/collector.md."""
from __future__ import annotations

import argparse
import re
import shlex
import statistics
import sys

from tests.cases import KILN, ROOT, STOCK, Outcome, compile_cases, find_cases

PAUSE = re.compile(r"Pause (Young \(Mixed\)|Young|Remark|Full).* ([\d.]+)ms$", re.MULTILINE)
STALL = re.compile(r"(Allocation Stall) ([\d.]+)ms$", re.MULTILINE)
MOST_GROWTH = 1.25


def run(name: str, flags: list[str], options: argparse.Namespace, patience: float = 10) -> Outcome:
    case, = (case for case in find_cases(ROOT / "bench") if case.name == f"pauses/{name}")
    compile_cases([case])
    flags = case.flag_sets()[0] + case.words("bench") + ["-Xlog:gc", *flags, *shlex.split(options.flags)]
    outcome = case.run(STOCK if options.stock else KILN, flags, patience)
    if outcome.status != 0:
        sys.exit(f"{case.name}: exit {outcome.status}\n{case.compile_errors()}{outcome.stderr[-2000:]}")
    return outcome


def scaling(options: argparse.Namespace) -> bool:
    """Young pauses grow by at most a quarter from 100 MB to 1 GB of old data."""
    medians = []
    for megabytes in 100, 300, 1024:
        log = run("OldBallast", [f"-Dmegabytes={megabytes}"], options).stdout.partition("Pause Full")[2]
        pauses = [float(millis) for kind, millis in PAUSE.findall(log) if kind == "Young"]
        medians.append(statistics.median(pauses))
        print(f"{megabytes:5} MB old: median of {len(pauses)} young pauses {medians[-1]:.3f} ms,"
              f" {medians[-1] / medians[0]:.2f} times the first", flush=True)
    return max(medians) <= MOST_GROWTH * medians[0]


def endurance(options: argparse.Namespace) -> bool:
    """A cache that fills half of the heap is churned with no full collection."""
    outcome = run("CacheChurn", [f"-Dbench.seconds={options.seconds}"], options, patience=1 + options.seconds / 100)
    by_kind: dict[str, list[float]] = {}
    for kind, millis in PAUSE.findall(outcome.stdout) + STALL.findall(outcome.stdout):
        by_kind.setdefault(kind, []).append(float(millis))
    for kind, times in by_kind.items():
        print(f"{kind:17}{len(times):6}, median {statistics.median(times):6.1f} ms, longest {max(times):6.1f} ms")
    print(f"{len(by_kind.get('Full', []))} full collections in {outcome.seconds:.0f} s")
    return "Full" not in by_kind


def main() -> None:
    claims = {"scaling": scaling, "endurance": endurance}
    parser = argparse.ArgumentParser(prog="bench/collector", description=__doc__)
    parser.add_argument("claim", choices=claims, help=" ".join(f"{name}: {claim.__doc__}" for name, claim in claims.items()))
    parser.add_argument("--seconds", type=int, default=300, help="how long endurance runs")
    parser.add_argument("--flags", default="", help="more options, as --flags='-XX:ParallelGCThreads=1'")
    parser.add_argument("--stock", action="store_true", help="measure the stock JVM instead")
    options = parser.parse_args()
    if not claims[options.claim](options):
        sys.exit("The claim does not hold")


if __name__ == "__main__":
    main()
