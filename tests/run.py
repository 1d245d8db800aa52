"""Runs Kiln's tests: Check programs, then Java programs and scripts in each of their modes."""
from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from tests.cases import (Case, Outcome, compile_cases, end_running, execute, find_cases, first_difference, is_named,
                         refuse_unknown)
from tests.jdks import BUILD, OPTION_HELP, RELEASES, ROOT, Jdk, choose_jdk, find_release

MODES = {
    "default": "",
    "interpreted": "-Xint",
    "quick": "-Xbatch -XX:TieredStopAtLevel=3 -XX:+VerifyIR",
    "compiled": "-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=200 -XX:+VerifyIR",
    "stressed": "-XX:StressGCInterval={stress}",
}
STRESSES = {
    "heap": "-XX:StressGCInterval=20000",
    "deoptimization": "-XX:StressDeoptimizationInterval=5000",
    "evacuation": "-XX:StressEvacuationInterval=4",
    "marking": "-XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=0 -XX:G1PeriodicGCInterval=1",
    "workers": "-XX:ParallelGCThreads=64 -XX:-UseDynamicNumberOfGCThreads",
    "refinement": "-XX:+StressRefinement -XX:MaxTenuringThreshold=0 -Xmn2m",
    "locks": "-XX:+StressLocks",
    "continuations": "-XX:StressContinuationInterval=50",
    "code-cache": "-XX:ReservedCodeCacheSize=2m",
    "reprofiling": "-XX:ReprofileInterval=1",
    "wide": "-XX:-UseCompressedOops",
    "above-4g": "-XX:HeapBaseMinAddress=4g",
    "above-32g": "-XX:HeapBaseMinAddress=32g",
    "aligned": "-XX:ObjectAlignmentInBytes=32 -XX:HeapBaseMinAddress=33g",
}
LAYOUTS = ("wide", "aligned")  # the stresses that change the sizes of objects
# By preference. The compilers see most of what a new class library changes.
ONE_MODE = {17: ["default", "quick"], 21: ["default", "quick"], 25: ["compiled", "default"]}
USUAL_STRESS = "1000"
CHECK_SECONDS = 300


@dataclass
class Result:
    label: str
    seconds: float
    passed: int = 0
    failed: int = 0
    fault: str = ""
    skipped: str = ""  # why it could not check anything


def describe_ending(outcome: Outcome) -> str:
    ending = f"no answer in {outcome.seconds:.0f} s" if outcome.status is None else f"exit {outcome.status}"
    return f"{ending}\n{outcome.stdout[-1000:]}{outcome.stderr[:3000]}".rstrip()


def run_check(name: str, program: str, options: argparse.Namespace) -> Result:
    variables = {"CK_VERBOSITY": "normal"} | ({"KILN_TEST_WORKERS": "64"} if "workers" in options.stress else {})
    outcome = execute([program], CHECK_SECONDS * options.patience, variables)
    summary = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", outcome.stdout)
    checks, failures, errors = map(int, summary.groups()) if summary else (0, 0, 0)
    if outcome.status == 0 and checks:
        return Result(name, outcome.seconds, passed=checks)
    failed = failures + errors
    return Result(name, outcome.seconds, checks - failed, max(failed, 1), describe_ending(outcome))


def expectation_fault(case: Case, outcome: Outcome, checks_patterns: bool = True) -> str | None:
    if outcome.status != int(case.setting("exit", "0")):
        return describe_ending(outcome)
    if not checks_patterns:
        return None
    for stream, text in (("stdout", outcome.stdout), ("stderr", outcome.stderr)):
        for pattern in case.lines(stream):
            if not re.search(pattern, text, re.MULTILINE):
                return f"nothing in {stream} matches {pattern}"
    for pattern in case.lines("never"):
        if found := re.search(f"^.*(?:{pattern}).*$", f"{outcome.stdout}\n{outcome.stderr}", re.MULTILINE):
            return f"it printed: {found[0]}"
    return None


def comparison_fault(case: Case, flags: list[str], outcome: Outcome, patience: float) -> str | None:
    if case.setting("stock", "yes") == "no":
        return None
    answer = case.folder / f"stdout-{hashlib.sha256(shlex.join(flags).encode()).hexdigest()[:12]}"
    with case.asking_stock:
        if not answer.exists():
            forgiving = ["-XX:+IgnoreUnrecognizedVMOptions"] if flags else []
            stock = case.run(case.jdk.stock, forgiving + flags, patience)
            if stock.status != outcome.status:
                return f"the stock JVM ends otherwise: {describe_ending(stock)}"
            with tempfile.NamedTemporaryFile("wb", dir=case.folder, delete=False) as draft:
                draft.write(stock.stdout.encode())
            Path(draft.name).replace(answer)
    return first_difference(answer.read_bytes().decode(), outcome.stdout)


def attempt_trained(attempt: Callable[[list[str], bool], tuple[Outcome, str | None]],
                    flags: list[str]) -> tuple[Outcome, str | None]:
    """One run trains and the next uses its cache. The VMs of a script share that, and each adds to it."""
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "test.aot"
        outcome, fault = attempt([f"-XX:SharedArchiveFile={archive}", "-XX:+AutoCreateSharedArchive"], True)
        if fault or not archive.exists():
            return outcome, fault and f"in training: {fault}"
        # What the compiler says of a cold start need not hold for a warm one.
        watches_vm = any(re.match(r"-Xlog|-XX:\+(Print|Explain)", flag) for flag in flags)
        outcome, fault = attempt([f"-XX:SharedArchiveFile={archive}"], not watches_vm)
        refusal = re.search(r"^.*test\.aot (is not|cannot be) used.*$", outcome.stderr, re.MULTILINE)
        return outcome, fault or (refusal[0] if refusal else None)


def run_case(case: Case, flags: list[str], mode: str, options: argparse.Namespace, *stresses: str) -> Result:
    label = " ".join([case.name, *flags, f"({', '.join([mode, *stresses])}, JDK {case.jdk.release})"])
    if errors := case.compile_errors():
        return Result(label, 0, failed=1, fault=errors)
    mode_flags = MODES[mode].format(stress=case.setting("stress", USUAL_STRESS)).split()
    stress_flags = [flag for name in (*options.stress, *stresses) for flag in STRESSES[name].split()]
    mode_flags += stress_flags
    mode_flags += ["-esa"] if options.assertions else []
    all_flags = mode_flags + case.words("kiln") + flags + shlex.split(options.flags)
    # A test may print sizes. The stock JVM is asked with the other layout only if its usual answer differs.
    changes_sizes = bool({*options.stress, *stresses} & set(LAYOUTS))

    def attempt(cache_flags: list[str], checks_patterns: bool = True) -> tuple[Outcome, str | None]:
        outcome = case.run(case.jdk.kiln, all_flags + cache_flags, options.patience)
        compare = partial(comparison_fault, case, outcome=outcome, patience=options.patience)
        return outcome, (expectation_fault(case, outcome, checks_patterns)
                         or (compare(flags) and compare(flags + stress_flags * changes_sizes)))

    outcome, fault = attempt_trained(attempt, all_flags) if options.trained else attempt([])
    if not fault and (skip := re.search(r"^skipped: (.*)$", outcome.stderr, re.MULTILINE)):
        return Result(label, outcome.seconds, skipped=skip[1])
    return Result(label, outcome.seconds, passed=int(not fault), failed=int(bool(fault)), fault=fault or "")


def modes_of(case: Case, options: argparse.Namespace) -> list[str]:
    usual = "default" if case.is_script else "interpreted quick compiled stressed"
    slow = case.words("slow")
    modes = list(dict.fromkeys(case.setting("modes", usual).split() + slow))
    if unknown := set(modes) - set(MODES):
        sys.exit(f"{case.path}: there is no mode named {unknown.pop()}")
    if options.mode:
        return [mode for mode in modes if mode in options.mode]
    return [mode for mode in modes if options.all or mode not in slow]


def describe_meson(what: str) -> list[dict[str, Any]]:
    return list(json.loads((BUILD / f"meson-info/intro-{what}.json").read_text()))


@cache
def has_wide_references() -> bool:
    return any(option["name"] == "wide_references" and option["value"] for option in describe_meson("buildoptions"))


def layout_runs(case: Case, options: argparse.Namespace) -> list[tuple[str, str]]:
    """The modes that `wide:` and `aligned:` ask to run once more, each with that stress."""
    layouts = [layout for layout in LAYOUTS if not options.stress and (layout != "wide" or has_wide_references())]
    return [(mode, layout) for layout in layouts for mode in case.words(layout)
            if not options.mode or mode in options.mode]


def one_mode_of(case: Case, modes: list[str]) -> list[str]:
    """For a test that an earlier release runs in every mode. The releases differ in which mode they take."""
    return [mode for mode in ONE_MODE[case.jdk.release] if mode in modes][:1] or modes[:1]


def find_check_programs(options: argparse.Namespace) -> dict[str, str]:
    """A slow one runs only with --all, with --stress wide, or if it is named in full."""
    tests = {test["name"].replace("_", "/", 1): test for test in describe_meson("tests")}
    return {name: test["cmd"][0] for name, test in tests.items()
            if "kiln:slow" not in test["suite"] or options.all or "wide" in options.stress or name in options.names}


def check_jobs(programs: dict[str, str], options: argparse.Namespace) -> list[Callable[[], Result]]:
    chosen = {name: program for name, program in programs.items()
              if not options.mode and (is_named(name, options.names) or "check" in options.names)}
    targets = [os.path.relpath(program, BUILD) for program in chosen.values()]
    if targets and subprocess.run([ROOT / "tools/build", *targets]).returncode:
        sys.exit("The Check programs do not build")
    return [partial(run_check, name, program, options) for name, program in chosen.items()]


def case_jobs(known: list[Case], options: argparse.Namespace) -> list[Callable[[], Result]]:
    """A test that takes its modes on the first JDK takes one mode on each other, unless more is asked."""
    cases = [case for case in known
             if is_named(case.name, options.names) and modes_of(case, options) and case.suits(case.jdk)
             and options.sanitize not in case.words("unsanitized")
             and not {*options.stress, *["trained"] * options.trained} & set(case.words("unstressed"))]
    compile_cases(cases)
    jobs: list[Callable[[], Result]] = []
    last_of_each = {case.name: case for case in cases}
    for case in cases:
        if options.all or case is last_of_each[case.name]:
            jobs += [partial(run_case, case, case.flag_sets()[0], mode, options, layout)
                     for mode, layout in layout_runs(case, options)]
        modes, first = modes_of(case, options), known[0].jdk
        if not (options.all or options.mode) and case.jdk != first and case.suits(first):
            modes = one_mode_of(case, modes)
        jobs += [partial(run_case, case, flags, mode, options) for mode in modes for flags in case.flag_sets()]
    return jobs


def choose_jdks(names: list[str]) -> list[Jdk]:
    jdks = map(choose_jdk, names) if names else filter(None, map(find_release, RELEASES))
    return list(dict.fromkeys(jdks))


def describe_releases(jdks: list[Jdk], options: argparse.Namespace) -> list[str]:
    lines = [f"JDK {jdk.release}: {jdk.stock}" for jdk in jdks]
    for release in sorted(set(RELEASES) - {jdk.release for jdk in jdks}):
        reason = "not asked for" if options.jdk else f"not found (tools/get-jdk {release}, or --jdk FOLDER)"
        lines.append(f"JDK {release}: no test ran, since it was {reason}")
    return lines


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/test", description=__doc__, allow_abbrev=False)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="area/Name or either part; `check` is all the Check programs")
    parser.add_argument("--all", action="store_true", help="include the slow runs, and every mode on every JDK")
    parser.add_argument("--jdk", action="append", default=[],
                        help=f"{OPTION_HELP}; may repeat (default: each release that is found)")
    parser.add_argument("--mode", action="append", choices=list(MODES), help="only the runs in this mode")
    parser.add_argument("--flags", default="", help="more options for Kiln, as --flags='-Xmx64m'")
    parser.add_argument("--stress", action="append", choices=list(STRESSES), default=[],
                        help="add this stress to every run; may repeat")
    parser.add_argument("--trained", action="store_true",
                        help="run each Java test and script twice: to train an AOT cache, and with that cache")
    parser.add_argument("--sanitize", choices=["address", "undefined", "thread"],
                        help="test a build with this sanitizer; write it with =, as --sanitize=address")
    parser.add_argument("--assertions", action="store_true",
                        help="test a build that checks the VM's invariants, with the class library's assertions on too")
    parser.add_argument("--jobs", "-j", type=int, default=len(os.sched_getaffinity(0)), help="runs at a time")
    parser.add_argument("--patience", type=float, default=3, help="multiplies every time limit (default 3)")
    return parser.parse_intermixed_args()


def seconds_by_area(results: list[Result]) -> str:
    areas: defaultdict[str, float] = defaultdict(float)
    for result in results:
        areas[result.label.split("/")[0]] += result.seconds
    return ", ".join(f"{area} {areas[area]:.0f}" for area in sorted(areas, key=areas.__getitem__, reverse=True))


def main() -> int:
    options = parse_arguments()
    start = time.monotonic()
    if options.sanitize != os.environ.get("KILN_SANITIZER"):
        sys.exit(f"Write it as tools/test --sanitize={options.sanitize}")
    programs = find_check_programs(options)
    jdks = [] if options.sanitize == "thread" else choose_jdks(options.jdk)
    skips_benchmarks = options.assertions and not (options.all or options.names)
    folders = ["tests/java"] if skips_benchmarks else ["tests/java", "bench"]
    cases = [case for jdk in jdks for folder in folders for case in find_cases(ROOT / folder, jdk)]
    refuse_unknown(options.names, ["check", *programs, *(case.name for case in cases)])
    jobs = check_jobs(programs, options) + case_jobs(cases, options)
    releases = describe_releases(jdks, options) if jdks else []
    if not jobs:
        sys.exit("\n".join([*releases, "No test matches on these releases; --all includes the slow ones"]))
    results = []
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for future in [pool.submit(job) for job in jobs]:
            result = future.result()
            verdict = "FAIL" if result.failed else "skip" if result.skipped else "ok  "
            print(f"{verdict} {result.seconds:5.1f} s  {result.label}", flush=True)
            if result.failed:
                print("    " + result.fault.replace("\n", "\n    "), flush=True)
            results.append(result)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        end_running()
    print(f"\nFinished in {time.monotonic() - start:.0f} s. Seconds by area: {seconds_by_area(results)}")
    for line in releases:
        print(line)
    for result in results:
        if result.failed:
            print(f"failed: {result.label}")
        elif result.skipped:
            print(f"skipped: {result.label}: {result.skipped}")
    failed = sum(result.failed for result in results)
    print(f"{sum(result.passed for result in results)} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
