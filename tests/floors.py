"""Reports every include that points up the house or sideways, and all x86 outside the folders for it.

It also reports hooks of the runtime that are not in its one table or that the table leaves unfilled, and types that
share a name.
See docs/architecture.md.
"""
from __future__ import annotations

import re
import sys
from pathlib import Path

RUNTIME_ROOMS = ("model thread object code sync frame routine aot link interp invoke jni foreign jdk service jvmti "
                 "recorder")

# Lowest first. Folders in one row know nothing of each other.
ROWS = [
    ["base"],
    ["classfile", "gc"],
    *([f"runtime/{room}"] for room in RUNTIME_ROOMS.split()),
    *([f"jit/{room}"] for room in "ir aot front opt lower quick llvm explain broker".split()),
    ["tools"],
]
HEIGHTS = {room: height for height, row in enumerate(ROWS) for room in row}
JDK_INTERFACE = ("runtime/jni", "runtime/jdk", "runtime/service", "runtime/jvmti", "runtime/recorder")

MACHINE = "x86_64"
# Portable code may hold none of these. Its comments may speak of x86, but not of x86's registers or folders.
MACHINE_CODE = {
    # An empty template only steers the compiler, and a string that starts with __ names a symbol.
    "inline assembly": r'\b(?:__)?asm(?:__)?\b[\w\s]*\((?!\s*"(?:__\w+)?"\s*[:)])',
    "a builtin of x86": r"\b__(?:builtin_ia32_|builtin_cpu_|seg_[fg]s|rdtsc|cpuid|get_cpuid)\w*",
    "a header of intrinsics": r"\b(?:\w*intrin|cpuid)\.h\b",
    "an intrinsic": r"\b(?:_mm\d*_\w+|__m(?:64|128|256|512)\w*)",
    "a target attribute": r'\b(?:__)?target(?:_clones)?(?:__)?\s*\(\s*"',
    "the machine's name": r"(?<!0)[xX]86|(?i:amd64)",
}
MACHINE_WORDS = {
    "a register": r"(?i)%[fg]s\b|\b(?:REG_)?(?:[re](?:[abcd]x|[sd]i|[sbi]p)|r(?:[89]|1[0-5])|[xyz]mm\d+)\b",
    "the machine's folder": rf"\b{MACHINE}/",
}
LITERAL_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(/\*.*?\*/|//[^\n]*)""", re.S)
HOOKS_HEADER = "runtime/thread/hooks.h"
HOOKS_TABLE = "tools/hooks.c"
FUNCTION_POINTER = r"\(\*(\w+)\)\("


def room_of(path: str) -> str | None:
    return next((room for room in HEIGHTS if path.startswith(room + "/")), None)


def may_include(room: str, header: str, is_system: bool) -> bool:
    if is_system:
        return room == "jit/llvm" or not header.startswith("llvm")
    other = room_of(header)
    if other is None or (room.startswith("jit/") and other in JDK_INTERFACE):
        return False
    return other == room or HEIGHTS[other] < HEIGHTS[room]


def without_comments(text: str) -> str:
    """Each line keeps its number."""
    return LITERAL_OR_COMMENT.sub(lambda match: " " + "\n" * match[1].count("\n") if match[1] else match[0], text)


def machine_faults(name: str, text: str) -> list[str]:
    if MACHINE in name.split("/"):
        return []
    if name.endswith(".S"):
        return [f"{name} is assembly outside {MACHINE}/"]
    faults = []
    for rules, searched in (MACHINE_CODE, without_comments(text)), (MACHINE_WORDS, text):
        for kind, pattern in rules.items():
            for match in re.finditer(pattern, searched):
                line = searched.count("\n", 0, match.start()) + 1
                faults.append(f"{name}:{line} has {kind} outside {MACHINE}/: {match[0]}")
    return faults


def function_variables(header: str) -> list[str]:
    """The exported variables that can be set to a function, or to a table of them that the header defines."""
    types = re.findall(r"^typedef [^;({]*\b(\w+)\(", header, re.M)
    types += [name for body, name in re.findall(r"^typedef struct \w+ \{$(.*?)^\} (\w+);", header, re.M | re.S)
              if re.search(FUNCTION_POINTER, body)]
    return (re.findall(r"^extern [^;(]*" + FUNCTION_POINTER, header, re.M) +
            [name for kind, name in re.findall(r"^extern (\w+) \*?(\w+);", header, re.M) if kind in types])


def hook_faults_in(root: Path) -> list[str]:
    faults = [f"{path.relative_to(root)}: {name} belongs in {HOOKS_HEADER}"
              for path in sorted((root / "runtime").rglob("*.h")) for name in function_variables(path.read_text())]
    if (root / HOOKS_HEADER).exists():
        # C lets an initialiser leave a member out.
        filled = re.findall(r"\.(\w+) = ", (root / HOOKS_TABLE).read_text())
        faults += [f"{HOOKS_TABLE} does not fill {name}"
                   for name in re.findall(FUNCTION_POINTER, (root / HOOKS_HEADER).read_text()) if name not in filled]
    return faults


def type_names(text: str) -> set[str]:
    """Those that a file defines outside any function. A forward declaration defines nothing."""
    code = without_comments(text)
    return {*re.findall(r"^(?:typedef )?(?:struct|union|enum) (\w+) (?::[^{;]*)?\{", code, re.M),
            *re.findall(r"^typedef (?!struct \w+ \w+;)[^;{(]*\b(\w*[a-z]\w*)[;(]", code, re.M),
            *re.findall(r"^typedef [^;{]*\) (\w+);", code, re.M)} - {"__attribute__"}


def faults_in(root: Path) -> list[str]:
    faults = []
    definers: dict[str, str] = {}
    for floor in sorted({room.split("/")[0] for room in HEIGHTS}):
        for path in sorted((root / floor).rglob("*.[chS]")):
            name = str(path.relative_to(root))
            room = room_of(name)
            if room is None:
                faults.append(f"{name} is in no room")
                continue
            text = path.read_text()
            faults += machine_faults(name, text)
            faults += [f"{name} defines the type {kind}, as {definers[kind]} does"
                       for kind in sorted(type_names(text)) if definers.setdefault(kind, name) != name]
            faults += [f"{name} may not include {header}"
                       for bracket, header in re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', text, re.M)
                       if not may_include(room, header, bracket == "<")]
    return faults + hook_faults_in(root)


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(Path(sys.argv[1]))) or None)
