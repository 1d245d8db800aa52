"""What both generators share: a program is a tree of pieces, grown from a seed, that the reducer can prune."""
from __future__ import annotations

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

HOLE = re.compile(r"<([A-Za-z][\w \[\]]*)>")
MOST_DEPTH = 4
MOST_TRIPS = 3000
# A loop around a call may make this many trips, and the callee's own loops the rest.
TRIPS_AROUND_CALLS = MOST_TRIPS // 8


@dataclass(eq=False)
class Piece:
    kind: str
    parts: list[str | Piece] = field(default_factory=list)

    def children(self) -> list[Piece]:
        return [part for part in self.parts if isinstance(part, Piece)]

    def text(self, edits: Mapping[Piece, Piece]) -> str:
        if self in edits:
            return edits[self].text(edits)
        return "".join(part if isinstance(part, str) else part.text(edits) for part in self.parts)


@dataclass
class Program(ABC):
    """A subclass of Subject.java. Its last method is `run`, and each may call the helpers before it."""
    suffix: ClassVar[str]
    # For each kind of expression, what the reducer puts in its place.
    simplest: ClassVar[Mapping[str, str]]

    name: str
    seed: int
    classes: str
    methods: list[Piece]
    repeats: int
    edits: Mapping[Piece, Piece] = field(default_factory=dict)

    @abstractmethod
    def source(self) -> str: ...

    def used_methods(self) -> list[str]:
        *helpers, run = [method.text(self.edits) for method in self.methods]
        used = [run]
        for number in reversed(range(len(helpers))):
            if any(f"help{number}(" in text for text in used):
                used.append(helpers[number])
        return used


class Grower(ABC):
    """Each program draws its own weights, so that some are all loops, some all objects, and so on."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.weights: dict[str, float] = {}
        self.nesting = self.depth = self.statements_left = self.work = 0
        self.trips = 1

    @abstractmethod
    def statement(self) -> Piece: ...

    @abstractmethod
    def program(self) -> Program: ...

    def pick(self, choices: list[str]) -> str:
        weights = [self.weights.setdefault(choice, self.random.choice([0.1, 1, 1, 4])) for choice in choices]
        return self.random.choices(choices, weights)[0]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick_loop(self, loops: list[tuple[int, str]]) -> tuple[int, str]:
        """Of pairs of the most trips and a template, one that the loops around it leave time for."""
        fitting = {template: trips for trips, template in loops if self.trips * trips <= MOST_TRIPS}
        template = self.pick(list(fitting))
        return fitting[template], template

    def may_nest(self) -> bool:
        return self.statements_left > 0 and self.nesting <= MOST_DEPTH

    def block(self, length: int) -> Piece:
        depth = self.depth
        self.nesting += 1
        statements = []
        for _ in range(length):
            self.statements_left -= 1
            self.work += min(self.trips, 300)
            self.depth = 0
            statements.append(self.statement())
        self.nesting -= 1
        self.depth = depth
        return Piece("block", [*statements, "\n"])

    def repeats(self) -> int:
        return min(16, 1 + 2000 // self.work)
