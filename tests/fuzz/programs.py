"""Runs generated programs on the stock JVM and in each of Kiln's tiers. Any difference is a fault."""
from __future__ import annotations

import argparse
import contextlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tests.cases import SUPPORT, compiler_command, environment, execute
from tests.fuzz.bytecode_generator import BytecodeGenerator, Listing, SavedListing
from tests.fuzz.generator import JavaGenerator
from tests.fuzz.kit import INTERRUPTIONS, Kit
from tests.fuzz.library_grammar import VECTOR_MODULE
from tests.fuzz.older import change_for, older_version
from tests.fuzz.pieces import Program
from tests.fuzz.reducer import reduce
from tests.jdks import BUILD, OPTION_HELP, Jdk, choose_jdk

MODES = {
    "interpreted": "-Xint",
    "quick": "-Xbatch -XX:TieredStopAtLevel=1",
    "optimised": "-Xbatch -XX:TieredStopAtLevel=3",
    "llvm": "-Xbatch -XX:-TieredCompilation -XX:CompileThreshold=200 -XX:HeapBaseMinAddress=4g",
    "tiered": "-Xbatch",
    "reprofiled": "-Xbatch -XX:ReprofileInterval=1",
}
STOCK_FLAGS = ["-XX:TieredStopAtLevel=1"]
OTHER_INPUTS = "-Dsubject.otherInputs=true"
DIGEST = re.compile(r"\w+ -?\d+")
BATCH = 100
SECONDS_EACH = 3


def differences(programs: list[Program], expected: list[str], actual: list[str]) -> list[tuple[Program, str]]:
    faults = []
    for program, wanted, got in zip(programs, expected, actual):
        if not DIGEST.fullmatch(wanted):
            faults.append((program, f"the generator is at fault: on the stock JVM, {wanted}"))
        elif wanted != got:
            faults.append((program, "wrong answer" if DIGEST.fullmatch(got) else got))
    return faults


class Laboratory(contextlib.ExitStack):
    def __init__(self, folder: Path, jdk: Jdk, options: argparse.Namespace) -> None:
        super().__init__()
        self.folder, self.jdk, self.flags = folder, jdk, shlex.split(options.flags)
        self.modules = [VECTOR_MODULE] * options.vectors
        self.kit = Kit(folder, jdk, options.interrupt)
        self.needs_kit = bool(options.bytecode or options.listings or options.interrupt)
        self.interruptions = Counter(dict.fromkeys(options.interrupt, 0))

    @cached_property
    def javac(self) -> subprocess.Popen[str]:
        """It keeps running, since starting it costs as much as compiling a hundred programs."""
        return self.enter_context(subprocess.Popen(compiler_command(self.jdk.stock), stdin=subprocess.PIPE,
                                                   stdout=subprocess.PIPE, text=True, env=environment({})))

    def compile(self, programs: list[Program], folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        paths = [folder / (program.name + program.suffix) for program in programs]
        for path, program in zip(paths, programs):
            path.write_text(program.source())
        if isinstance(programs[0], Listing):
            self.kit.assemble(paths)
            return
        assert self.javac.stdin and self.javac.stdout
        errors = self.folder / "errors"
        job = [errors, "-g", "-nowarn", "-proc:none", *self.modules, "-d", folder,
               SUPPORT[0] / "Subject.java", *paths]
        print(*job, sep="\t", file=self.javac.stdin, flush=True)
        if not self.javac.stdout.readline() or errors.exists():
            sys.exit(f"A generated program does not compile:\n{errors.read_text()[:2000]}")

    def answers(self, home: Path, flags: list[str], programs: list[Program], folder: Path) -> list[str]:
        """A program that ends the VM answers with how it did so, and a new VM goes on from the next."""
        answers: list[str] = []
        class_path = f"{folder}:{self.kit.class_path}" if self.needs_kit else str(folder)
        main = self.kit.interrupter if self.interruptions and home == self.jdk.kiln else ["Subject"]
        while rest := [program.name for program in programs[len(answers):]]:
            command = [str(home / "bin/java"), *self.modules, *flags, "-cp", class_path, *main, *rest]
            outcome = execute(command, 10 + SECONDS_EACH * len(rest), {})
            lines = [line for line in outcome.stdout.splitlines() if line.split(" ")[0] in rest]
            answers += lines
            for kind, count in re.findall(r"^interrupted (\w+) (\d+)$", outcome.stdout, re.MULTILINE):
                self.interruptions[kind] += int(count)
            if len(lines) < len(rest):
                report = " ".join(line for line in outcome.stderr.splitlines() if line.strip("# "))
                answers.append("no answer" if outcome.status is None else f"exit {outcome.status}: {report[:300]}")
        return answers

    def on_kiln(self, mode: str, flags: list[str], programs: list[Program], folder: Path) -> list[str]:
        all_flags = [*MODES[mode].split(), "-XX:+VerifyIR", *self.flags, *flags]
        return self.answers(self.jdk.kiln, all_flags, programs, folder)

    def faults(self, programs: list[Program], modes: list[str]) -> Iterator[tuple[Program, str, str]]:
        self.compile(programs, self.folder)
        expected = self.answers(self.jdk.stock, STOCK_FLAGS, programs, self.folder)
        for mode in modes:
            for program, fault in differences(programs, expected, self.on_kiln(mode, [], programs, self.folder)):
                yield program, mode, fault

    def reduce(self, program: Program, mode: str, fault: str) -> Program:
        def still_fail(candidates: list[Program]) -> list[bool]:
            failing = {candidate.name for candidate, _, how in self.faults(candidates, [mode])
                       if how.split(":")[0] == fault.split(":")[0]}
            return [candidate.name in failing for candidate in candidates]
        return reduce(program, still_fail)

    def summary(self) -> list[str]:
        return [f"Interrupted by {count} {kind}" for kind, count in self.interruptions.items()]


class TrainedLaboratory(Laboratory):
    """Runs each program with three AOT caches. To save time, the run with the first trains the other two."""

    def __init__(self, folder: Path, jdk: Jdk, options: argparse.Namespace) -> None:
        super().__init__(folder, jdk, options)
        self.entries_read: dict[str, Counter[str]] = {}

    def with_cache(self, trial: str, mode: str, flags: list[str], programs: list[Program]) -> list[str]:
        log = self.folder / "aot.log"
        answers = self.on_kiln(mode, [*flags, f"-Xlog:aot:{log}::filecount=0"], programs, self.folder)
        for count, section in re.findall(r"Read (\d+) of \d+ entries of ([a-z ]+) \(", log.read_text()):
            self.entries_read.setdefault(trial, Counter())[section] += int(count)
        log.unlink()
        return answers

    def faults(self, programs: list[Program], modes: list[str]) -> Iterator[tuple[Program, str, str]]:
        older, stale, fresh = self.folder / "older", self.folder / "older.aot", self.folder / "same.aot"
        self.compile(programs, self.folder)
        self.compile(list(map(older_version, programs)), older)
        usual = self.answers(self.jdk.stock, STOCK_FLAGS, programs, self.folder)
        unusual = self.answers(self.jdk.stock, [*STOCK_FLAGS, OTHER_INPUTS], programs, self.folder)
        trials = [("an older version", usual, [f"-XX:AOTCache={stale}", f"-XX:AOTCacheOutput={fresh}"]),
                  ("the same program", usual, [f"-XX:AOTCache={fresh}"]),
                  ("other inputs", unusual, [f"-XX:AOTCache={fresh}", OTHER_INPUTS])]
        for mode in modes:
            stale.unlink(missing_ok=True)
            fresh.unlink(missing_ok=True)
            for program, answer in zip(programs, self.on_kiln(mode, [f"-XX:AOTCacheOutput={stale}"], programs, older)):
                if not answer.startswith(program.name):
                    yield program, mode, f"{answer} (training the older version)"
            for trial, expected, flags in trials:
                # -Xshare:on refuses a cache that is of no use.
                actual = self.with_cache(trial, mode, ["-Xshare:on", *flags], programs)
                for program, fault in differences(programs, expected, actual):
                    change = f", with another {change_for(program.seed)}" * (trial == "an older version")
                    yield program, mode, f"{fault} (trained on {trial}{change})"

    def summary(self) -> list[str]:
        """Shows that the caches had a part in the answers."""
        return [f"Entries read from caches trained on {trial}: "
                + ", ".join(f"{section} {count}" for section, count in counts.items())
                for trial, counts in self.entries_read.items()]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/fuzz programs", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first seed (default 1)")
    parser.add_argument("--count", type=int, default=BATCH, help="how many programs (default %(default)s)")
    parser.add_argument("--jdk", help=OPTION_HELP)
    parser.add_argument("--mode", action="append", choices=list(MODES), help="only this tier; may repeat")
    parser.add_argument("--flags", default="", help="more options for Kiln, as --flags='-XX:StressGCInterval=100'")
    parser.add_argument("--vectors", action="store_true", help="use the vector API too")
    parser.add_argument("--segments", action="store_true", help="use memory segments too, on JDK 25")
    parser.add_argument("--bytecode", action="store_true", help="generate bytecode that javac never writes, not Java")
    parser.add_argument("--interrupt", action="append", choices=INTERRUPTIONS, default=[],
                        help="at random points, yield a virtual thread, redefine classes or stop as a debugger would; "
                             "may repeat")
    parser.add_argument("--trained", action="store_true",
                        help="run with AOT caches trained on the same program, other inputs and an older version; "
                             "the mode is `tiered` unless another is given")
    parser.add_argument("--reduce", action="store_true", help="shrink each program that fails")
    parser.add_argument("listings", nargs="*", metavar="LISTING", help="run these saved listings, and generate nothing")
    options = parser.parse_args()
    if (options.bytecode or options.listings) and (options.vectors or options.segments or options.trained):
        parser.error("--vectors, --segments and --trained are only for programs in Java")
    return options


def batches(options: argparse.Namespace) -> Iterator[list[Program]]:
    if options.listings:
        yield [SavedListing.read(Path(os.environ.get("KILN_CALLED_FROM", "."), name)) for name in options.listings]
        return
    libraries = ["vectors"] * options.vectors + ["segments"] * options.segments
    seeds = range(options.seed, options.seed + options.count)
    for first in range(0, len(seeds), BATCH):
        yield [(BytecodeGenerator(seed) if options.bytecode else JavaGenerator(seed, libraries)).program()
               for seed in seeds[first:first + BATCH]]


def main() -> int:
    options = parse_arguments()
    jdk = choose_jdk(options.jdk)
    if options.segments and jdk.release < 25:
        sys.exit("--segments needs --jdk 25")
    if "yields" in options.interrupt and jdk.release < 21:
        sys.exit("--interrupt yields needs --jdk 21 or 25")
    modes = options.mode or (["tiered"] if options.trained else list(MODES))
    count, failed = 0, set()
    with (tempfile.TemporaryDirectory() as folder,
          (TrainedLaboratory if options.trained else Laboratory)(Path(folder), jdk, options) as laboratory):
        for programs in batches(options):
            count += len(programs)
            for program, mode, fault in list(laboratory.faults(programs, modes)):
                path = BUILD / "fuzz/programs" / (program.name + program.suffix)
                if program.name not in failed:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text((laboratory.reduce(program, mode, fault) if options.reduce else program).source())
                failed.add(program.name)
                print(f"{path} ({mode}): {fault}", flush=True)
    print(*laboratory.summary(), f"{count} programs, {len(failed)} failed", sep="\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
