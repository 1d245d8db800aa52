"""Java programs and shell scripts that comments direct: finding, compiling and running them.

The tests and the benchmarks share this. docs/testing.md lists the directives.
"""
from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.jdks import BUILD, RELEASES, ROOT, Jdk, describe_build

SUPPORT = [ROOT / "tests/java/support", ROOT / "bench/support"]
DIRECTIVE = re.compile(r"^(?://|#) ([a-z]+):(?: (.*))?$", re.MULTILINE)
OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH")

running: set[int] = set()


@dataclass
class Outcome:
    status: int | None  # None if it ran out of time
    stdout: str
    stderr: str
    seconds: float
    peak_megabytes: float


class Case:
    """A program over one JDK, whose javac compiles it and whose own JVM gives the right answer."""

    def __init__(self, path: Path, jdk: Jdk) -> None:
        self.path = path
        self.jdk = jdk
        self.name = f"{path.parent.name}/{path.stem}"
        self.is_script = path.suffix == ".sh"
        self.data = path.with_suffix("")
        self.jar: Path | None = None
        self.asking_stock = threading.Lock()
        self.directives: list[tuple[str, str]] = [
            (name, value.replace("$RELEASE", str(jdk.release)))
            for name, value in DIRECTIVE.findall(path.read_text(encoding="utf-8"))]

    def lines(self, key: str) -> list[str]:
        return [value for name, value in self.directives if name == key]

    def words(self, key: str) -> list[str]:
        return [word for line in self.lines(key) for word in shlex.split(line)]

    def setting(self, key: str, default: str) -> str:
        return (self.lines(key) or [default])[-1]

    def suits(self, jdk: Jdk) -> bool:
        releases = self.words("releases")
        if unknown := set(releases) - set(map(str, RELEASES)):
            sys.exit(f"{self.path}: Kiln knows no release {unknown.pop()}")
        return not releases or str(jdk.release) in releases

    def flag_sets(self) -> list[list[str]]:
        return [shlex.split(line) for line in self.lines("flags")] or [[]]

    @cached_property
    def folder(self) -> Path:
        """Holds its classes and the stock JVM's answers. Any change to what made them names a new folder.

        Neither depends on Kiln, so all builds share it.
        """
        inputs = [path for folder in [self.data, *SUPPORT] for path in folder.rglob("*") if path.is_file()]
        contents = b"".join([self.path.read_bytes(), describe_build(self.jdk.stock).encode(),
                             *(path.read_bytes() for path in sorted(inputs))])
        return ROOT / "build/cases" / f"{self.name}-{hashlib.sha256(contents).hexdigest()[:12]}"

    def class_path(self) -> str:
        libraries = [f"/usr/share/java/{name}.jar" for name in self.words("jars")]
        return ":".join([str(self.jar or self.folder / "classes"), *libraries])

    def pack(self, jar: Path) -> None:
        """From now on its classes are run from this jar. HotSpot caches nothing from a folder."""
        with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted((self.folder / "classes").rglob("*")):
                archive.write(path, path.relative_to(self.folder / "classes"))
        self.jar = jar

    def sources(self) -> list[Path]:
        if not self.is_script:
            return [self.path]
        return sorted(self.data.glob("*.java")) if self.lines("javac") else []

    def compile_errors(self) -> str:
        errors = self.folder / "errors"
        return errors.read_text() if errors.exists() else ""

    def command(self, home: Path, flags: list[str]) -> list[str]:
        if self.is_script:
            return ["bash", str(self.path)]
        return [str(home / "bin/java"), *flags, "-cp", self.class_path(), self.path.stem, *self.words("args")]

    def run(self, home: Path, flags: list[str], patience: float = 1) -> Outcome:
        variables = {"JAVA": str(home / "bin/java"), "JAVA_HOME": str(home), "STOCK_HOME": str(self.jdk.stock),
                     "VM_FLAGS": " ".join(flags), "DATA": str(self.data), "ROOT": str(ROOT),
                     "CLASSES": self.class_path(), "RELEASE": str(self.jdk.release), "BUILD": str(BUILD)}
        return execute(self.command(home, flags), float(self.setting("timeout", "60")) * patience, variables)


def find_cases(folder: Path, jdk: Jdk) -> list[Case]:
    return [Case(path, jdk) for path in sorted(folder.glob("*/*"))
            if path.suffix in (".java", ".sh") and path.parent not in SUPPORT]


def is_named(name: str, patterns: list[str]) -> bool:
    """Whether a pattern is area/Name or either part of it. With no patterns everything is named."""
    return not patterns or bool({name, *name.split("/")} & set(patterns))


def refuse_unknown(patterns: list[str], names: list[str]) -> None:
    """A mistyped name among good ones must not pass for a run that succeeded."""
    for pattern in patterns:
        if not any(is_named(name, [pattern]) for name in names):
            sys.exit(f"Nothing is named {pattern}")


def compiler_command(stock: Path) -> list[Path | str]:
    """Starts a javac that takes a job from each line of its input."""
    return [stock / "bin/java", "-XX:TieredStopAtLevel=1", SUPPORT[0] / "CompileEach.java"]


def compile_cases(cases: list[Case]) -> None:
    """With the stock javac, so that a fault in Kiln cannot hide behind another."""
    packages = sorted({package for case in cases for package in case.words("needs")})
    if packages and subprocess.run([ROOT / "tools/need", *packages]).returncode:
        sys.exit(1)
    stale = [case for case in cases if not (case.folder / "ready").exists()]
    jobs = defaultdict(list)
    for case in stale:
        (case.folder / "classes").mkdir(parents=True, exist_ok=True)
        if sources := case.sources():
            jobs[case.jdk.stock].append([
                case.folder / "errors", "-g", "-nowarn", "-encoding", "UTF-8", "-proc:none",
                "-d", case.folder / "classes", "-cp", case.class_path(),
                "-sourcepath", ":".join(map(str, SUPPORT)), *case.words("javac"), *sources])
    for stock, commands in jobs.items():
        subprocess.run(compiler_command(stock),
                       input="".join("\t".join(map(str, command)) + "\n" for command in commands).encode(),
                       stdout=subprocess.DEVNULL, env=environment({}), check=True)
    for case in stale:
        (case.folder / "ready").touch()


def environment(variables: dict[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in OPTION_VARIABLES}
    return inherited | {"LC_ALL": "C.UTF-8", "TZ": "UTC"} | variables


def end_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def end_running() -> None:
    """The commands have sessions of their own, which Ctrl-C does not reach."""
    for leader in running.copy():
        end_group(leader)


def execute(command: list[str], seconds: float, variables: dict[str, str]) -> Outcome:
    """Runs a command in an empty folder, and leaves none of its processes behind."""
    with (tempfile.TemporaryDirectory() as folder,
          tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr):
        start = time.monotonic()
        child = subprocess.Popen(command, cwd=folder, env=environment(variables), start_new_session=True,
                                 stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        running.add(child.pid)
        alarm = threading.Timer(seconds, end_group, [child.pid])
        alarm.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            alarm.cancel()
            running.remove(child.pid)
            end_group(child.pid)
        elapsed = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        return Outcome(child.returncode if elapsed < seconds else None, stdout.read().decode(errors="replace"),
                       stderr.read().decode(errors="replace"), elapsed, usage.ru_maxrss / 1024)


def first_difference(expected: str, actual: str) -> str | None:
    pairs = zip([*expected.splitlines(), "<end>"], [*actual.splitlines(), "<end>"])
    for number, (wanted, got) in enumerate(pairs, 1):
        if wanted != got:
            return f"line {number} is {got[:200]!r}, but on the stock JVM {wanted[:200]!r}"
    return None
