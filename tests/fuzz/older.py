"""Older versions of generated programs, on which an AOT cache is trained that is then stale in one way."""
from __future__ import annotations

from dataclasses import replace

from tests.fuzz.pieces import Program

# Each edits grammar.CLASSES. The class with the program's own methods keeps its bytes, so what was cached for those
# is found, and must be seen to rest on something that has changed.
CHANGES = {
    "constant": [("int GAIN = 5;", "int GAIN = 6;")],
    "superclass": [("class Blue extends Node", "class Blue extends Red"),
                   ("class Late extends Red", "class Late extends Node")],
    "field layout": [("int i;\nlong l;", "long spare;\nint gap;\nNode other;\nbyte tag;\nint i;\nlong l;")],
    "static final": [("int bias() { return 11; }", "int bias() { return 12; }")],
    "inlined body": [("return i++ ^ n;", "return i-- + n;"), ("return i + 3 * l", "return i - 3 * l")],
}


def change_for(seed: int) -> str:
    return list(CHANGES)[seed % len(CHANGES)]


def older_version(program: Program) -> Program:
    classes = program.classes
    for current, older in CHANGES[change_for(program.seed)]:
        assert classes.count(current) == 1, current
        classes = classes.replace(current, older)
    return replace(program, classes=classes)
