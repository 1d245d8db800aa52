"""The tools in tests/java/jit/Generated: the assembler of listings, and the agents that interrupt programs."""
from __future__ import annotations

import sys
from functools import cached_property
from pathlib import Path

from tests.agents import make_java_agent, make_native_agent
from tests.cases import Case, compile_cases, execute
from tests.jdks import ROOT, Jdk

INTERRUPTIONS = ["yields", "redefinitions", "stops"]


class Kit:
    """Builds each tool when it is first needed."""

    def __init__(self, folder: Path, jdk: Jdk, interruptions: list[str]) -> None:
        self.folder, self.interruptions = folder, interruptions
        self.case = Case(ROOT / "tests/java/jit/Generated.sh", jdk)

    @cached_property
    def class_path(self) -> str:
        compile_cases([self.case])
        if errors := self.case.compile_errors():
            sys.exit(errors)
        return self.case.class_path()

    def assemble(self, listings: list[Path]) -> None:
        """The reducer tries listings that are not valid. They leave no class, which both VMs then refuse."""
        java = self.case.jdk.stock / "bin/java"
        outcome = execute([str(java), "-XX:TieredStopAtLevel=1", "-cp", self.class_path, "Assembler",
                           *map(str, listings)], 600, {})
        if outcome.status != 0:
            sys.exit(f"The assembler failed:\n{outcome.stderr[-2000:]}")

    @cached_property
    def interrupter(self) -> list[str]:
        """The agents and the main class, to stand in place of `Subject`."""
        agents = []
        if "redefinitions" in self.interruptions:
            agents.append(make_java_agent(self.folder / "redefiner.jar", "Redefiner", self.class_path))
        if "stops" in self.interruptions:
            agents.append(make_native_agent(self.folder / "libmeddler.so", self.case.data / "meddler.c", self.case.jdk))
        return [*agents, "Interrupter", ",".join(self.interruptions)]
