"""Shrinks a failing program, from the outside in. Many candidates are tried in each run of the VM."""
from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from tests.fuzz.pieces import Piece, Program

Edit = tuple[Piece, Piece]
StillFail = Callable[[list[Program]], list[bool]]


def current(piece: Piece, program: Program) -> Piece:
    while piece in program.edits:
        piece = program.edits[piece]
    return piece


def jumps_out(text: str) -> bool:
    return bool(set(re.findall(r"(loop\d);", text)) - set(re.findall(r"(loop\d):", text)))


def simpler_forms(piece: Piece, program: Program) -> Iterator[Piece]:
    children = [current(child, program) for child in piece.children()]
    if piece.kind == "statement" and piece.parts:
        yield Piece("statement")
        is_loop = piece.text(program.edits).startswith("\nloop")
        yield from (child for child in children
                    if child.kind in ("block", "statement") and not (is_loop and jumps_out(child.text(program.edits))))
    elif piece.kind in program.simplest and children:
        yield Piece(piece.kind, [program.simplest[piece.kind]])
        yield from (child for child in children if child.kind == piece.kind)


def with_edits(program: Program, edits: list[Edit], name: str) -> Program:
    return replace(program, name=name, edits={**program.edits, **dict(reversed(edits))})


def apply_harmless(program: Program, edits: list[Edit], still_fail: StillFail) -> Program:
    """Tries each edit alone, and then takes as many of the harmless ones together as it can."""
    verdicts = still_fail([with_edits(program, [edit], f"Try{number}") for number, edit in enumerate(edits)])
    harmless = list(dict(reversed([edit for edit, fails in zip(edits, verdicts) if fails])).items())
    count = len(harmless)
    while harmless:
        if still_fail([with_edits(program, harmless[:count], "Try")])[0]:
            program, harmless = with_edits(program, harmless[:count], program.name), harmless[count:]
        elif count == 1:
            harmless = harmless[1:]
        else:
            count = (count + 1) // 2
    return program


def reduce(program: Program, still_fail: StillFail) -> Program:
    while True:
        before = program.source()
        for method in reversed(program.methods):
            level = [method] if method.text(program.edits) in program.used_methods() else []
            while level:
                edits = [(piece, form) for piece in level for form in simpler_forms(piece, program)]
                program = apply_harmless(program, edits, still_fail) if edits else program
                level = [current(child, program) for piece in level for child in current(piece, program).children()]
        if program.source() == before:
            return program
