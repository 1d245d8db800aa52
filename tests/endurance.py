"""Runs applications while one agent retransforms every loaded class again and again, and another calls
AsyncGetCallTrace a thousand times a second. Their answers must be the stock JVM's, and nearly all samples must reach
the bottom of their stacks. Then it sees whether memory levels off over many redefinitions."""
from __future__ import annotations

import argparse
import re
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.agents import make_java_agent, make_native_agent
from tests.cases import Case, compile_cases, execute, find_cases, first_difference, is_named, refuse_unknown
from tests.jdks import OPTION_HELP, ROOT, choose_jdk

SHORT_APPLICATION = "JdkLibrary"
REDEFINITIONS = 10_000
LEAST_WHOLE_SHARE = 0.95
# What AsyncGetCallTrace answers for a thread that is not running Java.
NO_JAVA_FRAME, IN_PAUSE = "0", "-2"
# The methods that the VM and the launcher call on a thread that has no Java frame.
BOTTOM = re.compile(r".*\.(main|run|<clinit>):|java/lang/(Thread\.(exit|<init>)|Shutdown\.shutdown):"
                    r"|sun/(launcher/LauncherHelper|instrument/InstrumentationImpl)\.|.*ClassLoader\.loadClass:")
# How far each peak, in KB, may rise from the middle of the redefinitions to their end, besides by a tenth.
GAUGES = {"resident": 6144, "metaspace": 4096, "code": 512}


def endure(case: Case, agent_flags: list[str], samples: Path, options: argparse.Namespace) -> str | None:
    """Prints the application's row, and returns what went wrong."""
    flags = case.flag_sets()[0]
    expected = case.run(case.jdk.stock, [*flags, "-Dbench.iterations=1"])
    outcome = case.run(case.jdk.kiln, [*flags, *agent_flags, f"-Dbench.iterations={options.iterations}",
                                       f"-Dbench.seconds={options.seconds}", *shlex.split(options.flags)])
    churned = re.search(r"^churned (\d+) (\d+)$", outcome.stderr, re.MULTILINE)
    if outcome.status != 0 or not churned:
        return f"exit {outcome.status}\n{outcome.stdout[-3000:]}{outcome.stderr[:3000]}"
    bottoms = Counter(samples.read_text().splitlines())
    paused = bottoms.pop(IN_PAUSE, 0)
    bottoms.pop(NO_JAVA_FRAME, 0)
    broken = Counter({bottom: count for bottom, count in bottoms.items() if not BOTTOM.match(bottom)})
    share = 1 - broken.total() / max(bottoms.total(), 1)
    print(f"{case.path.stem:16}{outcome.seconds:8.1f}{churned[1]:>8}{churned[2]:>9}{paused:10}{bottoms.total():9}"
          f"{share:9.2%}  {dict(broken.most_common(4)) or ''}", flush=True)
    if not int(churned[2]) or not bottoms:
        return "an agent did nothing"
    if share < LEAST_WHOLE_SHARE:
        return "too few samples reach the bottom"
    return first_difference(expected.stdout, outcome.stdout)


def level_off(agents: Case, agent_flag: str, options: argparse.Namespace) -> str | None:
    """LLVM is left out, since loading it at some moment would look like growth."""
    outcome = execute([str(agents.jdk.kiln / "bin/java"), "-Xmx32m", "-XX:TieredStopAtLevel=3",
                       *shlex.split(options.flags), agent_flag, "Redefinitions", str(REDEFINITIONS)], 600, {})
    if outcome.status != 0:
        return f"exit {outcome.status}\n{outcome.stderr[-3000:]}"
    print(f"Peaks in each tenth of {REDEFINITIONS} redefinitions, in KB:")
    fault = None
    for (name, slack), column in zip(GAUGES.items(), zip(*(line.split() for line in outcome.stdout.splitlines()))):
        peaks = [int(peak) for peak in column]
        print(f"{name:16}" + "".join(f"{peak:8}" for peak in peaks))
        if max(peaks[7:]) > max(peaks[:6]) * 1.1 + slack:
            fault = f"{name} keeps growing"
    return fault


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/endure", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"in bench/apps; default: {SHORT_APPLICATION}")
    parser.add_argument("--long", action="store_true", help="run all the applications")
    parser.add_argument("--iterations", type=int, default=2, help="of each application's work, at least")
    parser.add_argument("--seconds", type=int, default=0, help="for which each repeats its work, at least")
    parser.add_argument("--jdk", help=OPTION_HELP)
    parser.add_argument("--flags", default="", help="more options for Kiln, as --flags='-Xbatch'")
    options = parser.parse_intermixed_args()
    jdk = choose_jdk(options.jdk)
    known = [case for case in find_cases(ROOT / "bench", jdk) if case.name.startswith("apps/") and case.suits(jdk)]
    refuse_unknown(options.names, [case.name for case in known])
    names = options.names or ([] if options.long else [SHORT_APPLICATION])
    cases = [case for case in known if is_named(case.name, names)]
    agents = Case(ROOT / "tests/java/agents/Endurance.sh", jdk)
    compile_cases([agents, *cases])
    if errors := "".join(case.compile_errors() for case in [agents, *cases]):
        sys.exit(errors)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sampler = make_native_agent(folder / "libsampler.so", agents.data / "sampler.c", jdk)
        samples = folder / "samples"
        agent_flags = [f"{sampler}=bottom,{samples}",
                       make_java_agent(folder / "churner.jar", "Churner", agents.class_path())]
        print(f"{'':16}{'seconds':>8}{'rounds':>8}{'classes':>9}{'in pause':>10}{'in Java':>9}{'whole':>9}")
        faults = {case.name: endure(case, agent_flags, samples, options) for case in cases}
        redefiner = make_java_agent(folder / "redefiner.jar", "Redefiner", agents.class_path())
        faults["redefinitions"] = level_off(agents, redefiner, options)
    sys.exit("\n".join(f"{name}: {fault}" for name, fault in faults.items() if fault) or 0)


if __name__ == "__main__":
    main()
