"""Chooses the rows of runtime/interp/pair_table.h from samples of what the benchmarks run.

From the project's root: python3 -m tools.choose_pairs [--write]. docs/interpreter.md describes the method.
"""
from __future__ import annotations

import argparse
import heapq
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.cases import Case, compile_cases, find_cases
from tests.jdks import ROOT, usual_jdk

TABLE = ROOT / "runtime/interp/pair_table.h"
TRACING_BUILD = ROOT / "build-trace"
ROW_COUNT = 500
PATIENCE = 20
# Beyond this share of one program's dispatches, a row's saving there counts only a tenth, so that no program's
# inner loop can take over the table.
FULLY_COUNTED_SHARE = 0.004
# One stretch of ops in this many is sampled.
SAMPLING_PERIODS = {"startup": 1, "kernels": 4000, "apps": 2000}
# ENTER goes on to another cell than the next, which the table cannot express.
NEVER_FIRST = {"ENTER"}
LONGEST_FUSION = int(re.findall(r"LONGEST_FUSION = (\d+)", TABLE.read_text())[0])

Run = tuple[str, ...]  # ops of which each goes straight on to the next


@dataclass
class Sample:
    name: str
    runs: Counter[Run]

    def op_count(self) -> int:
        return sum(len(run) * times for run, times in self.runs.items())

    def saving(self, rows: set[Run]) -> float:
        return 1 - sum(len(list(dispatches(run, rows))) * times for run, times in self.runs.items()) / self.op_count()


def dispatches(run: Run, rows: set[Run]) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that one dispatch serves: the longest fusion, as patch.c takes it."""
    start = 0
    while start < len(run):
        end = start + 1
        while end < len(run) and run[start:end + 1] in rows:
            end += 1
        yield start, end
        start = end


class Chooser:
    """Adds the best row again and again. A row changes where later fusions start, so each is tried on the samples."""

    def __init__(self, samples: list[Sample]) -> None:
        self.rows: set[Run] = set()
        self.holders: defaultdict[Run, list[tuple[int, Run, float]]] = defaultdict(list)
        self.costs: dict[Run, int] = {}
        for number, sample in enumerate(samples):
            total = sample.op_count()
            for run, times in sample.runs.items():
                self.costs[run] = len(run)
                for part in {run[start:start + length] for length in range(2, LONGEST_FUSION + 1)
                             for start in range(len(run) - length + 1)}:
                    self.holders[part].append((number, run, times / total))

    def cost(self, run: Run) -> int:
        return sum(1 for _ in dispatches(run, self.rows))

    def worth(self, row: Run) -> float:
        """Nothing, unless it helps at least two programs."""
        savings: defaultdict[int, float] = defaultdict(float)
        self.rows.add(row)
        for program, run, share in self.holders[row]:
            savings[program] += (self.costs[run] - self.cost(run)) * share
        self.rows.remove(row)
        if sum(saving > 0 for saving in savings.values()) < 2:
            return 0
        return sum(min(saving, FULLY_COUNTED_SHARE) + max(saving - FULLY_COUNTED_SHARE, 0) / 10
                   for saving in savings.values())

    def choose(self, count: int) -> set[Run]:
        extensions: defaultdict[Run, list[Run]] = defaultdict(list)
        for part in self.holders:
            if part[-2] not in NEVER_FIRST:
                extensions[part[:-1]].append(part)
        queue = [(-self.worth(part), part) for start, parts in extensions.items() if len(start) == 1 for part in parts]
        heapq.heapify(queue)
        while queue and len(self.rows) < count:
            # Other rows mostly lessen a row's worth, so only the one that looks best needs to be tried again.
            _, row = heapq.heappop(queue)
            worth = self.worth(row)
            if worth <= 0:
                continue
            if queue and worth < -queue[0][0]:
                heapq.heappush(queue, (-worth, row))
                continue
            self.rows.add(row)
            self.costs.update({run: self.cost(run) for _, run, _ in self.holders[row]})
            for longer in extensions[row]:
                heapq.heappush(queue, (-self.worth(longer), longer))
        return self.rows


def read_table() -> set[Run]:
    rows = re.findall(r"^    X\((\w+), (\w+)\)", TABLE.read_text(), re.M)
    return {(*first.split("__"), second) for first, second in rows}


def write_table(rows: Iterable[Run]) -> None:
    """Sorting puts each row after the one that it extends."""
    lines = " \\\n".join(f"    X({'__'.join(row[:-1])}, {row[-1]})" for row in sorted(rows))
    TABLE.write_text(re.sub(r"^    X\(.*\)$", lambda _: lines, TABLE.read_text(), flags=re.M | re.S))


def build_tracing_vm() -> None:
    if not (TRACING_BUILD / "build.ninja").exists():
        subprocess.run(["meson", "setup", TRACING_BUILD, "-Dop_trace=true"], cwd=ROOT, check=True,
                       env=os.environ | {"CC": "clang-22"}, stdout=subprocess.DEVNULL)
    subprocess.run([ROOT / "tools/build"], env=os.environ | {"KILN_BUILD": TRACING_BUILD.name}, check=True)


def take_sample(case: Case) -> Sample:
    """A trace is kept, and used again until it is deleted."""
    trace = TRACING_BUILD / f"{case.path.stem}.trace"
    if not trace.exists():
        draft = trace.with_suffix(".draft")
        os.environ.update(KILN_OP_TRACE=str(draft), KILN_OP_TRACE_PERIOD=str(SAMPLING_PERIODS[case.path.parent.name]))
        outcome = case.run(TRACING_BUILD / "jdk", ["-Xint", *case.flag_sets()[0], "-Dbench.iterations=1"], PATIENCE)
        if outcome.status != 0:
            sys.exit(f"{case.name}: exit {outcome.status}\n{outcome.stderr[-2000:]}")
        draft.replace(trace)
    return read_sample(case.name, trace)


def read_sample(name: str, trace: Path) -> Sample:
    return Sample(name, Counter(tuple(line.split()) for line in trace.read_text().splitlines() if line))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.choose_pairs", description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the table's rows")
    parser.add_argument("--hold-out", metavar="GROUP", choices=list(SAMPLING_PERIODS),
                        help="choose without this group of benchmarks, to see how far the choice carries")
    options = parser.parse_args()
    build_tracing_vm()
    cases = [case for case in find_cases(ROOT / "bench", usual_jdk(TRACING_BUILD))
             if case.path.parent.name in SAMPLING_PERIODS]
    compile_cases(cases)
    samples = [take_sample(case) for case in cases]
    old = read_table()
    new = Chooser([sample for sample in samples if sample.name.split("/")[0] != options.hold_out]).choose(ROW_COUNT)

    print(f"{'Dispatches saved':30}{'table':>8}{'chosen':>8}")
    for sample in samples:
        print(f"{sample.name:30}{sample.saving(old):8.1%}{sample.saving(new):8.1%}")
    means = [sum(sample.saving(rows) for sample in samples) / len(samples) for rows in (old, new)]
    print(f"{'mean':30}{means[0]:8.1%}{means[1]:8.1%}")
    if options.write:
        write_table(new)


if __name__ == "__main__":
    main()
