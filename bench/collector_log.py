"""Runs a program of bench/pauses, and reads what its collector has logged."""
from __future__ import annotations

import argparse
import re
import shlex
import sys
from dataclasses import dataclass

from tests.cases import Outcome, compile_cases, find_cases
from tests.jdks import ROOT, choose_jdk

PAUSE = re.compile(r"Pause (Young \(Mixed\)|Young|Full|\w+).* ([\d.]+)ms$", re.MULTILINE)
STALL = re.compile(r"(Allocation Stall).* ([\d.]+)ms$", re.MULTILINE)
STEP = re.compile(r"Phase (.+): ([\d.]+)ms, work ([\d.]+)ms, serial ([\d.]+)ms, locked [\d.]+ms,"
                  r" longest piece ([\d.]+)ms$", re.MULTILINE)
ACCOUNT_END = re.compile(r"\) +Account: .*")
# Cards, frames, and kilobytes that were kept or swept.
AMOUNTS = [re.compile(pattern) for pattern in (r"(?:Cards:|with) (\d+)", r"Frames: (\d+)",
                                               r"(?:survived|promoted|moved): (\d+)K", r"In Place \(\w+, (\d+)K")]
REFILLS = re.compile(r"Allocated: (\d+)K in (\d+) refills$", re.MULTILINE)
ACCOUNT_FLAG = "-Xlog:gc+phases=debug"
PATIENCE = 10


def run(name: str, flags: list[str], options: argparse.Namespace, on_stock: bool = False) -> Outcome:
    """`flags` come after the program's own, and so override them."""
    jdk = choose_jdk(options.jdk)
    case, = (case for case in find_cases(ROOT / "bench", jdk) if case.name == f"pauses/{name}")
    compile_cases([case])
    flags = case.flag_sets()[0] + case.words("bench") + ["-Xlog:gc", *flags, *shlex.split(options.flags)]
    outcome = case.run(jdk.stock if on_stock else jdk.kiln, flags, PATIENCE + options.seconds / 100)
    if outcome.status != 0:
        sys.exit(f"{case.name}: exit {outcome.status}\n{case.compile_errors()}{outcome.stderr[-2000:]}")
    return outcome


def millis_of(pattern: re.Pattern[str], outcome: Outcome) -> list[float]:
    return [float(millis) for _, millis in pattern.findall(outcome.stdout)]


def iteration_times(outcome: Outcome) -> list[float]:
    """In seconds, pauses included."""
    return [int(nanos) / 1e9 for nanos in re.findall(r"^iteration \d+ (\d+)$", outcome.stderr, re.MULTILINE)]


def iteration_seconds(outcome: Outcome) -> float:
    return sum(iteration_times(outcome))


@dataclass
class Step:
    """One line of a pause's account (gc/account.h), in milliseconds."""

    name: str
    elapsed: float
    work: float
    serial: float
    longest_piece: float


@dataclass
class Account:
    """One stop of the world. `amounts` say how much it had to do, in the order of AMOUNTS, if it evacuated."""

    steps: list[Step]
    amounts: list[int]
    is_alone: bool  # under -XX:+AlternateGCWorkers

    @property
    def elapsed(self) -> float:
        return sum(step.elapsed for step in self.steps)


def accounts(outcome: Outcome) -> list[Account]:
    found = []
    for text in ACCOUNT_END.split(outcome.stdout)[:-1]:
        steps = [Step(name, *map(float, times)) for name, *times in STEP.findall(text)]
        amounts = [sum(map(int, pattern.findall(text))) for pattern in AMOUNTS] if "Cards:" in text else []
        found.append(Account(steps, amounts, "No helpers were called" in text))
    return found


def edens(outcome: Outcome) -> list[tuple[int, int]]:
    """The bytes allocated before each collection, and the refills that they took."""
    return [(int(kilobytes) << 10, int(refills)) for kilobytes, refills in REFILLS.findall(outcome.stdout)]
