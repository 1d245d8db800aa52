"""Writes this machine's hotspot_flag_table.h from what these JDKs print: hotspot_flags.py JDK17 JDK21 JDK25"""
from __future__ import annotations

import itertools
import platform
import re
import subprocess
import sys
import textwrap
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "base" / platform.machine() / "hotspot_flag_table.h"
HEADER = """\
/* HotSpot's flags on this machine, as its -XX:+PrintFlagsFinal lists them. tools/hotspot_flags.py
 * writes this file. The names are run together so that loading the library relocates few pointers. */
#pragma once

// clang-format off
#define HOTSPOT_FLAGS(X) \\
"""
ROW = re.compile(r"^ *(\w+) (\w+) += .*?\{([^{}]*)\} \{", re.MULTILINE)
TYPES = {"bool": "BOOL", "int": "INT", "intx": "INT", "uint": "SIZE", "uintx": "SIZE", "size_t": "SIZE",
         "uint64_t": "SIZE", "double": "DOUBLE", "ccstr": "TEXT", "ccstrlist": "TEXT"}
Declaration = tuple[str, str]  # a kind and a type


def kind_of(name: str, category: str) -> str:
    """The two flags that unlock the others are listed among those, but need no unlocking."""
    locks = [kind for kind in ("DIAGNOSTIC", "EXPERIMENTAL") if kind.lower() in category]
    return locks[0] if locks and not name.startswith("Unlock") else "PRODUCT"


def flags_of(jdk: str) -> tuple[int, dict[str, Declaration]]:
    run = subprocess.run([f"{jdk}/bin/java", "-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions",
                          "-XX:+PrintFlagsFinal", "-version"], check=True, capture_output=True, text=True)
    release = int(re.findall(r'version "(\d+)', run.stderr)[0])
    return release, {name: (kind_of(name, category), TYPES[c_type])
                     for c_type, name, category in ROW.findall(run.stdout)}


def table(releases: dict[int, dict[str, Declaration]]) -> str:
    """A release that lacks a flag of an earlier and a later one is taken to have it, since an update may add it."""
    groups: dict[tuple[int, int, Declaration], list[str]] = {}
    for name in sorted({name for flags in releases.values() for name in flags}):
        having = [release for release in sorted(releases) if name in releases[release]]
        for declaration, run in itertools.groupby(having, {r: releases[r][name] for r in having}.get):
            span = list(run)
            assert declaration
            groups.setdefault((span[0], -span[-1], declaration), []).append(name)
    rows = []
    for (first, minus_last, (kind, flag_type)), names in sorted(groups.items()):
        among = f"SINCE({first})" if -minus_last == max(releases) else f"RANGE({first}, {-minus_last})"
        lines = ' " \\\n      "'.join(textwrap.wrap(" ".join(names), 98))
        rows.append(f'    X({kind}, {flag_type}, {among}, \\\n      "{lines}")')
    return HEADER + " \\\n".join(rows) + "\n// clang-format on\n"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    TABLE.write_text(table(dict(map(flags_of, sys.argv[1:]))))
