"""The stock JDKs on this machine, and Kiln's JAVA_HOME over each."""
from __future__ import annotations

import contextlib
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("KILN_BUILD", "build")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
RELEASES = (17, 21, 25)
OPTION_HELP = "the JDK to run over: a release's number, or a folder"


@dataclass(frozen=True)
class Jdk:
    release: int
    stock: Path
    kiln: Path


@cache
def describe_build(stock: Path) -> str:
    """Text that tells one build of the JDK from another. Some have no release file."""
    with contextlib.suppress(OSError):
        return (stock / "release").read_text()
    with contextlib.suppress(OSError):
        return subprocess.run([stock / "bin/java", "-fullversion"], capture_output=True, text=True).stderr
    return ""


def release_of(stock: Path) -> int | None:
    found = re.search(r'(?:JAVA_VERSION=|full version )"?(\d+)', describe_build(stock))
    return int(found[1]) if found else None


def stock_under(home: Path) -> Path:
    return (home / "lib/modules").readlink().parent.parent


def usual_jdk(build: Path = BUILD) -> Jdk:
    """The one that Kiln was built for."""
    stock = stock_under(build / "jdk")
    return Jdk(release_of(stock) or sys.exit(f"{stock} is no longer a JDK"), stock, build / "jdk")


def jdk_in(folder: Path) -> Jdk:
    answer = subprocess.run([BUILD / "tools/kiln", "--jdk", folder, "--home"], stdout=subprocess.PIPE, text=True)
    if answer.returncode:
        sys.exit(answer.returncode)  # kiln has said why
    kiln = Path(answer.stdout.removesuffix("\n"))
    stock = stock_under(kiln)
    if not (stock / "bin/javac").exists():
        sys.exit(f"{folder} has no javac to compile the programs with")
    return Jdk(release_of(stock) or 0, stock, kiln)


def find_release(release: int) -> Jdk | None:
    """Looks where tools/get-jdk, distributions, SDKMAN and IDEs put JDKs."""
    if (usual := usual_jdk()).release == release:
        return usual
    folders = [CACHE / f"kiln-jdk{release}/lib/jvm"]
    for parent in (Path("/usr/lib/jvm"), Path.home() / ".sdkman/candidates/java", Path.home() / ".jdks"):
        folders += sorted(parent.glob("*"))
    return next((jdk_in(folder) for folder in folders if release_of(folder) == release
                 and (folder / "bin/javac").exists() and (folder / "lib/server/libjvm.so").exists()), None)


def choose_jdk(name: str | None) -> Jdk:
    """What --jdk means. A folder is relative to where the user was, which the calling script may have left."""
    if name is None:
        return usual_jdk()
    if not name.isdecimal():
        return jdk_in(Path(os.environ.get("KILN_CALLED_FROM", ".")) / os.path.expanduser(name))
    if int(name) not in RELEASES:
        sys.exit(f"Kiln runs over JDK {', '.join(map(str, RELEASES))}, and not {name}")
    return find_release(int(name)) or sys.exit(f"No JDK {name} was found: name its folder, or run tools/get-jdk {name}")
