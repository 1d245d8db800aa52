"""Builds agents. Each function returns the option that loads what it has made."""
from __future__ import annotations

import subprocess
import zipfile
from pathlib import Path

from tests.jdks import ROOT, Jdk


def make_java_agent(path: Path, agent: str, class_path: str) -> str:
    """A bare manifest, whose long line is folded as the format asks."""
    folder, *jars = class_path.split(":")
    places = " ".join([Path(folder).as_uri() + "/", *(Path(jar).as_uri() for jar in jars)])
    folded = "\n ".join(places[at:at + 50] for at in range(0, len(places), 50))
    with zipfile.ZipFile(path, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Premain-Class: {agent}\nCan-Redefine-Classes: true\n"
                                             f"Can-Retransform-Classes: true\nClass-Path: {folded}\n")
    return f"-javaagent:{path}"


def make_native_agent(path: Path, source: Path, jdk: Jdk) -> str:
    include = jdk.stock / "include"
    subprocess.run(["clang-22", "-O1", "-Wall", "-Werror", "-D_GNU_SOURCE", "-shared", "-fPIC", f"-I{include}",
                    f"-I{include}/linux", f"-I{ROOT}", "-o", path, source], check=True)
    return f"-agentpath:{path}"
