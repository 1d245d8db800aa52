"""Times the benchmarks on Kiln and on the stock JVM in turn. Each ratio is Kiln's figure over the other's."""
from __future__ import annotations

import argparse
import math
import re
import shlex
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tests.cases import Case, Outcome, compile_cases, find_cases, first_difference, is_named, refuse_unknown
from tests.jdks import OPTION_HELP, ROOT, choose_jdk

PATIENCE = 10


def peak_milliseconds(outcome: Outcome) -> float:
    """The median of the last third of the iterations, by when compilation has settled."""
    nanos = [int(number) for number in re.findall(r"^iteration \d+ (\d+)$", outcome.stderr, re.MULTILINE)]
    return statistics.median(nanos[-max(1, len(nanos) // 3):]) / 1e6 if nanos else outcome.seconds * 1e3


FIGURES: dict[str, Callable[[Outcome], float]] = {
    "peak ms": peak_milliseconds,
    "whole ms": lambda outcome: outcome.seconds * 1e3,
    "memory MB": lambda outcome: outcome.peak_megabytes,
}


def train(case: Case, home: Path, flags: list[str], cache: Path) -> list[str]:
    """Returns the option that uses the cache."""
    outcome = case.run(home, [*flags, f"-XX:AOTCacheOutput={cache}"], PATIENCE)
    if not cache.exists():
        sys.exit(f"{case.name}: {home} wrote no cache\n{outcome.stdout[-1000:]}{outcome.stderr[-1000:]}")
    return [f"-XX:AOTCache={cache}"]


def race(case: Case, options: argparse.Namespace) -> tuple[list[Outcome], list[Outcome]]:
    """Kiln's runs and the other's. A wrong answer ends the whole race."""
    flags = case.flag_sets()[0] + case.words("bench") + shlex.split(options.both)
    jdk = case.jdk
    other_home = jdk.stock if options.against is None else jdk.kiln
    our_flags = flags + shlex.split(options.flags)
    other_flags = flags + shlex.split(options.against or options.stock_flags)
    if options.trained:
        case.pack(options.folder / "classes.jar")
        for stale in options.folder.glob("*.aot"):
            stale.unlink()
        our_flags += train(case, jdk.kiln, our_flags, options.folder / "kiln.aot")
        if options.against is None:
            other_flags += train(case, other_home, other_flags, options.folder / "stock.aot")
    our_flags += shlex.split(options.after_training)
    other_flags += shlex.split(options.after_training)
    ours, theirs = [], []
    for _ in range(options.runs):
        ours.append(case.run(jdk.kiln, our_flags, PATIENCE))
        theirs.append(case.run(other_home, other_flags, PATIENCE))
        for outcome in ours[-1], theirs[-1]:
            if outcome.status != 0:
                sys.exit(f"{case.name}: exit {outcome.status}\n{case.compile_errors()}{outcome.stderr[-2000:]}")
        if difference := first_difference(theirs[-1].stdout, ours[-1].stdout):
            sys.exit(f"{case.name}: {difference}")
    return ours, theirs


def race_programs(cases: list[Case], options: argparse.Namespace, other: str) -> None:
    print(f"{'':28}" + "".join(f"{title:>11}{other:>9}{'ratio':>7}" for title in FIGURES))
    ratios = []
    for case in cases:
        sides = race(case, options)
        pairs = [[statistics.median(map(figure, runs)) for runs in sides] for figure in FIGURES.values()]
        ratios.append([ours / theirs for ours, theirs in pairs])
        print(f"{case.name:28}" + "".join(f"{ours:11.1f}{theirs:9.1f}{ours / theirs:7.2f}" for ours, theirs in pairs),
              flush=True)
    print(f"{'geometric mean':28}" + "".join(f"{statistics.geometric_mean(column):27.2f}" for column in zip(*ratios)))


def best_nanoseconds(runs: list[Outcome]) -> dict[str, float]:
    """By probe. Other work on the machine can only slow so short a measurement, so the least time counts."""
    best: dict[str, float] = {}
    for outcome in runs:
        for name, nanos in re.findall(r"^probe (\S+) (\S+)$", outcome.stderr, re.MULTILINE):
            best[name] = min(float(nanos), best.get(name, math.inf))
    return best


def race_probes(cases: list[Case], options: argparse.Namespace, other: str) -> None:
    """Lists the worst first."""
    rows = []
    for case in cases:
        ours, theirs = map(best_nanoseconds, race(case, options))
        rows += [(ours[name] / theirs[name], name, ours[name], theirs[name]) for name in ours]
    if not rows:
        sys.exit("No probe has such a name")
    print(f"{'':28}{'ns':>15}{other:>15}{'ratio':>7}")
    for ratio, name, our_nanos, their_nanos in sorted(rows, reverse=True):
        print(f"{name:28}{our_nanos:15.3f}{their_nanos:15.3f}{ratio:7.2f}")
    print(f"{f'geometric mean of {len(rows)}':28}{statistics.geometric_mean(row[0] for row in rows):37.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="group/Name or either part; default: all")
    parser.add_argument("--jdk", help=OPTION_HELP)
    parser.add_argument("--runs", type=int, default=1, help="processes on each side; medians are shown")
    parser.add_argument("--flags", default="", help="more options for Kiln, as --flags='-Xbatch'")
    parser.add_argument("--both", default="", help="more options for both sides")
    parser.add_argument("--trained", action="store_true",
                        help="give each side an AOT cache from a training run; with --against, only the first")
    parser.add_argument("--after-training", default="", metavar="FLAGS",
                        help="more options for both sides, which their training runs do not get")
    rival = parser.add_mutually_exclusive_group()
    rival.add_argument("--stock-flags", default="", help="more options for the stock JVM")
    rival.add_argument("--against", metavar="FLAGS", help="race Kiln with these options instead, as --against=-Xint")
    options = parser.parse_intermixed_args()
    known = find_cases(ROOT / "bench", choose_jdk(options.jdk))
    refuse_unknown(options.names, [case.name for case in known])
    cases = [case for case in known if is_named(case.name, options.names) and case.suits(case.jdk)]
    if not cases:
        sys.exit("Those benchmarks need another release: add --jdk 25")
    if options.runs < 1:
        parser.error("there is nothing to run")
    if options.trained and options.against is None and cases[0].jdk.release < 25:
        parser.error("the stock JVM has an AOT cache only from 25 on: add --jdk 25, or --against= for a cold Kiln")
    compile_cases(cases)

    other = "stock" if options.against is None else "against"
    probes = [case for case in cases if case.name.startswith("probes/")]
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        if programs := [case for case in cases if case not in probes]:
            race_programs(programs, options, other)
        if probes:
            race_probes(probes, options, other)


if __name__ == "__main__":
    main()
