"""Runs generated programs on the stock JVM and in each of Kiln's tiers. Any difference is a fault."""
from __future__ import annotations

import argparse
import contextlib
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.cases import SUPPORT, compiler_command, environment, execute
from tests.fuzz.generator import Program, generate
from tests.fuzz.grammar import VECTOR_MODULE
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
BATCH = 100
SECONDS_EACH = 3


class Laboratory:
    """Keeps one javac running, since starting it costs as much as compiling a hundred programs."""

    def __init__(self, folder: Path, jdk: Jdk, flags: list[str], modules: list[str]) -> None:
        self.folder, self.jdk, self.flags, self.modules = folder, jdk, flags, modules
        self.javac = subprocess.Popen(compiler_command(jdk.stock),
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment({}))

    def compile(self, programs: list[Program]) -> None:
        assert self.javac.stdin and self.javac.stdout
        paths = [self.folder / f"{program.name}.java" for program in programs]
        for path, program in zip(paths, programs):
            path.write_text(program.source())
        errors = self.folder / "errors"
        job = [errors, "-g", "-nowarn", "-proc:none", *self.modules, "-d", self.folder,
               SUPPORT[0] / "Subject.java", *paths]
        print(*job, sep="\t", file=self.javac.stdin, flush=True)
        if not self.javac.stdout.readline() or errors.exists():
            sys.exit(f"A generated program does not compile:\n{errors.read_text()[:2000]}")

    def answers(self, home: Path, flags: list[str], programs: list[Program]) -> list[str]:
        """A program that ends the VM answers with how it did so, and a new VM goes on from the next."""
        answers: list[str] = []
        while rest := [program.name for program in programs[len(answers):]]:
            command = [str(home / "bin/java"), *self.modules, *flags, "-cp", str(self.folder), "Subject", *rest]
            outcome = execute(command, 10 + SECONDS_EACH * len(rest), {})
            lines = [line for line in outcome.stdout.splitlines() if line.split(" ")[0] in rest]
            answers += lines
            if len(lines) < len(rest):
                report = " ".join(line for line in outcome.stderr.splitlines() if line.strip("# "))
                answers.append("no answer" if outcome.status is None else f"exit {outcome.status}: {report[:300]}")
        return answers

    def faults(self, programs: list[Program], modes: list[str]) -> Iterator[tuple[Program, str, str]]:
        self.compile(programs)
        expected = self.answers(self.jdk.stock, ["-XX:TieredStopAtLevel=1"], programs)
        for mode in modes:
            actual = self.answers(self.jdk.kiln, [*MODES[mode].split(), "-XX:+VerifyIR", *self.flags], programs)
            yield from ((program, mode, got if not got.startswith(program.name) else "wrong answer")
                        for program, wanted, got in zip(programs, expected, actual) if wanted != got)

    def reduce(self, program: Program, mode: str, fault: str) -> Program:
        def still_fail(candidates: list[Program]) -> list[bool]:
            failing = {candidate.name for candidate, _, how in self.faults(candidates, [mode])
                       if how.split(":")[0] == fault.split(":")[0]}
            return [candidate.name in failing for candidate in candidates]
        return reduce(program, still_fail)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/fuzz programs", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first seed (default 1)")
    parser.add_argument("--count", type=int, default=BATCH, help="how many programs (default %(default)s)")
    parser.add_argument("--jdk", help=OPTION_HELP)
    parser.add_argument("--mode", action="append", choices=list(MODES), help="only this tier; may repeat")
    parser.add_argument("--flags", default="", help="more options for Kiln, as --flags='-XX:StressGCInterval=100'")
    parser.add_argument("--vectors", action="store_true", help="use the vector API too")
    parser.add_argument("--reduce", action="store_true", help="shrink each program that fails")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    seeds = range(options.seed, options.seed + options.count)
    failed = set()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        laboratory = Laboratory(Path(folder), choose_jdk(options.jdk), shlex.split(options.flags),
                                [VECTOR_MODULE] if options.vectors else [])
        stack.enter_context(laboratory.javac)
        for first in range(0, len(seeds), BATCH):
            programs = [generate(seed, options.vectors) for seed in seeds[first:first + BATCH]]
            for program, mode, fault in list(laboratory.faults(programs, options.mode or list(MODES))):
                path = BUILD / "fuzz/programs" / f"{program.name}.java"
                if program.name not in failed:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text((laboratory.reduce(program, mode, fault) if options.reduce else program).source())
                failed.add(program.name)
                print(f"{path} ({mode}): {fault}", flush=True)
    print(f"{len(seeds)} programs, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
