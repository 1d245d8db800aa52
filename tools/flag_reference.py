"""Rewrites the tables at the end of docs/flags.md from the flag tables. With --check, fails if they are stale."""
from __future__ import annotations

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/flags.md"
MARKER = "<!-- tools/flag_reference.py writes what follows. -->\n"
GROUP = re.compile(r"^#define (\w+)_FLAGS\(X\) \\\n((?:    .*\n)+)", re.MULTILINE)
ROW = re.compile(r'X\((\w+), (\w+), (.+?), ([^,]+), ([^,]+), "(.*)"\)')
LOCKED = re.compile(r'X\((DIAGNOSTIC|EXPERIMENTAL), \w+, [^"]+((?:[\s\\]*"[^"]*")+)')
STOCK_FLAGS = (ROOT / "base/x86_64/hotspot_flag_table.h").read_text()
UNLOCKS = {name: kind.lower() for kind, names in LOCKED.findall(STOCK_FLAGS) for name in re.findall(r"\w+", names)}
NO_LIMIT = ("INT64_MAX", "INT32_MAX", "2147483647")


def show(kind: str, value: str) -> str:
    if value in (*NO_LIMIT, "NULL"):
        return "none"
    for unit, size in (("g", 1 << 30), ("m", 1 << 20), ("k", 1 << 10)):
        if kind == "SIZE" and value.isdigit() and int(value) and int(value) % size == 0:
            return f"{int(value) // size}{unit}"
    return value.strip('"')


def table_row(name: str, kind: str, default: str, least: str, most: str, meaning: str) -> str:
    has_range = kind in ("INT", "SIZE", "DOUBLE") and most not in (least, *NO_LIMIT)
    limits = f"{show(kind, least)} to {show(kind, most)}" if has_range else ""
    mark = f" ({UNLOCKS[name]})" if name in UNLOCKS else ""
    return f"| `{name}`{mark} | {show(kind, default)} | {limits} | {meaning} |\n"


def reference() -> str:
    tables = (ROOT / "base/flag_table.h").read_text() + (ROOT / "base/fixed_flag_table.h").read_text()
    return "".join(f"\n### {group.capitalize()}\n\n| Flag | Default | Range | Meaning |\n| --- | --- | --- | --- |\n"
                   + "".join(table_row(*row) for row in ROW.findall(rows))
                   for group, rows in GROUP.findall(tables))


if __name__ == "__main__":
    current = PAGE.read_text()
    fresh = current[:current.index(MARKER)] + MARKER + reference()
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(fresh)
    elif fresh != current:
        sys.exit("docs/flags.md is stale: run python3 tools/flag_reference.py")
