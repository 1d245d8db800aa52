"""Grows a listing of bytecode from a seed. It follows the operand stack, so that code can jump almost anywhere."""
from __future__ import annotations

import itertools
import re
from dataclasses import dataclass
from pathlib import Path

from tests.fuzz import bytecode_grammar as grammar
from tests.fuzz.pieces import HOLE, MOST_DEPTH, MOST_TRIPS, TRIPS_AROUND_CALLS, Grower, Piece, Program

STACK_NOTE = re.compile(r"\{([^}]*)\} ?")
FUEL = 5
# The first versions with stack maps, with final fields that only initialisers write, and with dynamic constants.
STACK_MAPS, STRICT_FINALS, DYNAMIC_CONSTANTS = 50, 53, 55


class Listing(Program):
    suffix = ".listing"
    simplest = grammar.SIMPLEST

    def source(self) -> str:
        methods = [text.replace("$LOCALS", first_values(text)) for text in self.used_methods()]
        text = "\n".join([self.classes, f".method repeats()I bipush {self.repeats} ireturn\n", *methods])
        return re.sub(r" *\n[ \n]*", "\n", text.replace("@", self.name)).replace("\n.method", "\n\n.method")


class SavedListing(Listing):
    """All its text is in `classes`, so there is nothing to reduce."""

    @staticmethod
    def read(path: Path) -> SavedListing:
        return SavedListing(path.stem, 0, path.read_text(), [], 0)

    def source(self) -> str:
        return self.classes


def first_values(body: str) -> str:
    """Counters too are set at the start, since a leap may land inside their loops."""
    words = set(body.split())
    counters = [("int", name, "iconst_0") for name in sorted(words) if re.fullmatch(r"i\d+", name)]
    return "".join(f"\n{value} {grammar.PREFIXES[kind]}store {name}"
                   for kind, name, value in [*grammar.LOCALS, *counters] if name in words)


def slots_of(kinds: list[str]) -> list[str]:
    """The upper half of a wide value is the empty string."""
    return [slot for kind in kinds for slot in [kind, ""][:1 + (kind in grammar.WIDE_KINDS)]]


def reshape(present: list[str], wanted: list[str]) -> str:
    """Keeps the operands that both stacks start with."""
    kept = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], zip(present, wanted))))
    return " ".join([*("pop2" if kind in grammar.WIDE_KINDS else "pop" for kind in reversed(present[kept:])),
                     *(grammar.SIMPLEST[kind] for kind in wanted[kept:])])


@dataclass(frozen=True, eq=False)
class Scope:
    """A hole in a template that keeps something in its slots. Code may leap out of it, but never into it."""
    holds_lock: bool


@dataclass
class Place:
    stack: list[str]
    scopes: list[Scope]

    def reaches(self, other: Place) -> bool:
        shared = len(other.scopes)
        return self.scopes[:shared] == other.scopes and not any(scope.holds_lock for scope in self.scopes[shared:])


class BytecodeGenerator(Grower):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.version = self.random.choice(grammar.VERSIONS)
        self.numbers = itertools.count()
        self.helpers: list[tuple[str, str]] = []
        self.result = "long"
        self.stack: list[str] = []
        self.scopes: list[Scope] = []
        self.counters: list[str] = []
        self.limit = ""
        self.landings: dict[str, Place] = {}
        self.leaps: dict[Piece, Place] = {}

    def here(self) -> Place:
        return Place(self.stack.copy(), self.scopes.copy())

    def pick_template(self, templates: list[str]) -> str:
        may_refill = "opaque" not in self.stack
        return self.pick([template for template in templates if may_refill or "<refill>" not in template])

    def fill(self, kind: str, template: str) -> Piece:
        """The caller accounts for the value that the template leaves."""
        under, scopes = self.stack, self.scopes
        # The outermost pair of slots is that of `this` and the first argument.
        slot = f"t{len(scopes)}" if scopes else "0"
        opens_scopes = re.search(r"\$[TU]|monitorenter|jsr", template)
        template = template.replace("$T", slot).replace("$U", f"{slot}+1")
        template = re.sub(r"\$([A-G])", rf"\g<1>{next(self.numbers)}", template).replace("$N", f"i{next(self.numbers)}")
        self.stack = under.copy()
        self.depth += 1
        piece = Piece(kind)
        for index, text in enumerate(HOLE.split(template)):
            if index % 2:
                self.scopes = [*scopes, Scope("monitorenter" in template)] if opens_scopes else scopes
                piece.parts.append(self.grow(text, under))
                continue
            for held in STACK_NOTE.findall(text):
                self.stack = [*under, *held.split()]
            piece.parts.append(STACK_NOTE.sub("", text))
        self.depth -= 1
        self.stack, self.scopes = under, scopes
        return piece

    def grow(self, hole: str, under: list[str]) -> str | Piece:
        match hole.split():
            case ["init" | "clinit"]:
                return f"<{hole}>"
            case ["block"]:
                return self.block(self.random.randint(1, 2)) if self.nesting <= MOST_DEPTH + 1 else "nop"
            case ["usually" | "rarely" | "caught" | "constructor"]:
                return self.pick(grammar.WORDS[hole])
            case ["limit"]:
                return self.limit
            case ["burn"]:
                return "iinc fuel -1 iload fuel iflt"
            case ["name", kind]:
                return self.pick([name for its_kind, name, _ in grammar.LOCALS if its_kind == kind])
            case ["note", kind]:
                self.stack = self.stack[:max(len(under), len(self.stack) - 1)]
                return f"{grammar.TO_LONG[kind]} {grammar.NOTE}"
            case ["empty"]:
                return reshape(under, [])
            case ["refill"]:
                self.stack = under.copy()
                return reshape([], under)
            case ["leap"]:
                leap = Piece("leap")
                self.leaps[leap] = self.here()
                return leap
            case ["condition"]:
                return self.fill(hole, self.pick(grammar.EXPRESSIONS[hole]))
        kind = "int" if hole == "index" else hole
        piece = self.fill(kind, self.index() if hole == "index" else self.expression(kind))
        self.stack = [*self.stack, kind]
        return piece

    def index(self) -> str:
        if self.counters and self.chance(0.7):
            return self.pick(grammar.INDEXES).replace("$I", self.counters[-1])
        return self.pick(["<int> bipush 31 iand", "iconst_2", "iload n"])

    def expression(self, kind: str) -> str:
        if not self.chance((0.8 if kind in grammar.NUMBERS else 0.45) - 0.25 * (self.depth - 1)):
            if kind == "int" and self.chance(0.3):
                return f"iload {self.counters[-1] if self.counters else 'n'}"
            if kind in grammar.NUMBERS and self.chance(0.25):
                return f"ldc {self.random.choice(grammar.CONSTANTS[kind].split())}"
            return f"{grammar.PREFIXES[kind]}load <name {kind}>"
        calls = [call for result, call in self.helpers if result == kind]
        if calls and self.trips <= TRIPS_AROUND_CALLS and self.chance(0.25):
            return self.pick(calls)
        if self.chance(0.2):
            return self.shuffle(kind) if self.chance(0.4) else self.pick_simple(grammar.CARRIERS[kind])
        return self.pick_simple([*grammar.EXPRESSIONS[kind],
                                 *grammar.WITH_STACK_MAPS.get(kind, []) * (self.version >= STACK_MAPS),
                                 *grammar.DYNAMIC_CONSTANTS.get(kind, []) * (self.version >= DYNAMIC_CONSTANTS)])

    def pick_simple(self, templates: list[str]) -> str:
        return self.pick_template([template for template in templates if self.may_nest() or "<block>" not in template])

    def shuffle(self, kind: str) -> str:
        """Applies random dups and swaps to some values, and notes all that lie above the lowest of `kind`."""
        kinds = [kind, *self.random.choices(grammar.KINDS, k=self.random.randint(1, 3))]
        words, slots = [f"<{each}>" for each in kinds], slots_of(kinds)
        for name in self.random.choices([*grammar.DUPS, "swap"], k=6):
            copied, skipped = grammar.DUPS.get(name, (1, 1))
            top, bottom = len(slots) - copied, len(slots) - copied - skipped
            if bottom >= 0 and slots[top] and slots[bottom]:
                slots[bottom:] = slots[top:] + slots[bottom:top if name == "swap" else None]
                words.append(name)
        kinds = list(filter(None, slots))
        if self.may_nest() and self.chance(0.3):
            words.append(f"{{{' '.join(kinds)}}} <block>")
        lowest = kinds.index(kind)
        words += [f"<note {each}>" for each in reversed(kinds[lowest + 1:])]
        if lowest:
            notes = [f"<note {each}>" for each in reversed(kinds[:lowest])]
            words += [f"{grammar.PREFIXES[kind]}store $T", *notes, f"{grammar.PREFIXES[kind]}load $T"]
        return " ".join(words)

    def loop(self) -> Piece:
        outer_limit, counter = self.limit, f"i{next(self.numbers)}"
        trips, self.limit = self.pick_loop(grammar.LIMITS)
        self.counters.append(counter)
        self.trips *= trips
        piece = self.fill("statement", "\n" + self.pick_template(grammar.LOOPS).replace("$N", counter))
        self.trips //= trips
        self.counters.pop()
        self.limit = outer_limit
        return piece

    def landing(self) -> str:
        """Its `nop` keeps the range between any two landings from being empty."""
        if "opaque" in self.stack or not self.chance(0.3):
            return ""
        label = f"L{next(self.numbers)}"
        self.landings[label] = self.here()
        return f"\n{label}: nop"

    def statement(self) -> Piece:
        landing = self.landing()
        forms = {"simple": grammar.STATEMENTS, "leap": grammar.LEAPS, "compound": grammar.COMPOUND_STATEMENTS,
                 "monitor": grammar.MONITORS, "subroutine": grammar.SUBROUTINES, "final": grammar.FINAL_WRITES,
                 "pause": [grammar.PAUSE], "constant": [grammar.FAILING_CONSTANT, "nop"],
                 "return": [f"<usually> $A {self.ending()} $A:"]}
        names = ["simple"] * 10 + ["leap"] * 2 + ["pause"] + ["final"] * (self.version < STRICT_FINALS)
        names += ["constant"] * (self.version >= DYNAMIC_CONSTANTS and self.chance(0.2))
        names += ["return"] * (self.chance(0.3) and not any(scope.holds_lock for scope in self.scopes))
        if self.may_nest():
            names += ["compound"] * 4 + ["monitor"] + ["subroutine"] * 3 * (self.version < STACK_MAPS)
            names += ["loop"] * (4 - len(self.counters) if self.trips * 4 <= MOST_TRIPS else 0)
        name = self.pick(names)
        piece = self.loop() if name == "loop" else self.fill("statement", "\n" + self.pick_template(forms[name]))
        return Piece("statement", [landing, piece]) if landing else piece

    def ending(self) -> str:
        """Whatever else is on the stack stays there."""
        return f"<{self.result}> lload h invokestatic @.report(J)V {grammar.PREFIXES[self.result]}return"

    def stray_handler(self) -> Piece:
        """Covers all between two landings, whatever it cuts through, and goes on at a third."""
        start, end = sorted(self.random.sample(list(self.landings), 2), key=list(self.landings).index)
        return self.fill("statement", f"\ngoto $B $A: pop <burn> $B <leap> $B: .catch <caught> {start} {end} $A")

    def aim_leaps(self) -> None:
        for leap, place in self.leaps.items():
            labels = [label for label, landing in self.landings.items() if place.reaches(landing)]
            jumps = [f"{reshape(place.stack, self.landings[label].stack)} goto {label}" for label in labels]
            leap.parts = [self.random.choice(jumps or [grammar.THROW])]

    def method(self, heading: str, result: str, size: int, opening: str) -> Piece:
        self.result, self.statements_left = result, size
        self.landings, self.leaps = {}, {}
        body = Piece("block")
        while self.statements_left > 0:
            body.parts.append(self.fill("statement", "<block>" if self.chance(0.4) else grammar.GUARD))
        if len(self.landings) > 1:
            body.parts += [self.stray_handler() for _ in range(self.random.randint(0, 2))]
        words = body.text({}).split()
        body.parts += [self.fill("statement", f"\n{grammar.PREFIXES[kind]}load {name} <note {kind}>")
                       for kind, name, _ in grammar.LOCALS if name in words and self.chance(0.8)]
        ending = self.fill("ending", "\n" + self.ending())
        self.aim_leaps()
        unused = self.random.choice([0, 0, 0, 55, 245])
        return Piece("method", [f".method {heading}\n.locals {unused} aload 0 astore self iload 1 istore n "
                                f"lconst_0 lstore h bipush {FUEL} istore fuel$LOCALS{opening}", body, ending, "\n"])

    def helper(self, number: int) -> Piece:
        result = self.pick(list(grammar.RESULTS))
        flags, invoke = self.random.choice(grammar.HELPERS)
        name = f"help{number}({'L@;' * (invoke == 'invokestatic')}{self.random.choice('IIIZBCS')}JL@Cell;){result}"
        self.trips = TRIPS_AROUND_CALLS
        method = self.method(f"{flags} {name}", grammar.RESULTS[result], self.random.randint(1, 5),
                             "\nlload 2 lstore p aload 4 astore g")
        self.helpers.append((grammar.RESULTS[result],
                             f"aload self {{opaque}} <int> sipush 300 irem <long> <Cell> {invoke} @.{name}"))
        return method

    def program(self) -> Program:
        classes = grammar.CLASSES + grammar.BOOTSTRAPS * (self.version >= DYNAMIC_CONSTANTS)
        classes = classes.replace("$VERSION", str(self.version)).replace("$UNUSED", self.random.choice(["0", "300"]))
        classes = self.fill("classes", classes).text({})
        methods = [self.helper(number) for number in range(self.random.randint(0, 2))]
        self.trips = 1
        methods.append(self.method("run(I)J", "long", self.random.choice([3, 6, 10, 16]), ""))
        return Listing(f"Bytecode{self.seed}", self.seed, classes, methods, self.repeats())
