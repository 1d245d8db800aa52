"""Reports every include that points up the house, or sideways between floors. See docs/architecture.md."""
from __future__ import annotations

import re
import sys
from pathlib import Path

RUNTIME_ROOMS = "model thread object code sync frame routine link interp invoke jni jdk service"

# Lowest first. Folders in one row know nothing of each other.
ROWS = [
    ["base"],
    ["classfile", "gc"],
    *([f"runtime/{room}"] for room in RUNTIME_ROOMS.split()),
    *([f"jit/{room}"] for room in "ir front opt lower quick llvm explain broker".split()),
    ["tools"],
]
HEIGHTS = {room: height for height, row in enumerate(ROWS) for room in row}
JDK_INTERFACE = ("runtime/jni", "runtime/jdk", "runtime/service")


def room_of(path: str) -> str | None:
    return next((room for room in HEIGHTS if path.startswith(room + "/")), None)


def may_include(room: str, header: str, is_system: bool) -> bool:
    if is_system:
        return room == "jit/llvm" or not header.startswith("llvm")
    other = room_of(header)
    if other is None or (room.startswith("jit/") and other in JDK_INTERFACE):
        return False
    return other == room or HEIGHTS[other] < HEIGHTS[room]


def faults_in(root: Path) -> list[str]:
    faults = []
    for floor in sorted({room.split("/")[0] for room in HEIGHTS}):
        for path in sorted((root / floor).rglob("*.[chS]")):
            name = str(path.relative_to(root))
            room = room_of(name)
            if room is None:
                faults.append(f"{name} is in no room")
                continue
            faults += [f"{name} may not include {header}"
                       for bracket, header in re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', path.read_text(), re.M)
                       if not may_include(room, header, bracket == "<")]
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(Path(sys.argv[1]))) or None)
