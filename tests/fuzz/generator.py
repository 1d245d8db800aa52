"""Grows a Java program from a seed."""
from __future__ import annotations

import re
from collections.abc import Iterator

from tests.fuzz import grammar, library_grammar
from tests.fuzz.pieces import HOLE, MOST_DEPTH, MOST_TRIPS, TRIPS_AROUND_CALLS, Grower, Piece, Program

HELPER_KINDS = ["int", "long", "double", "Node", "boolean"]


class JavaProgram(Program):
    suffix = ".java"
    simplest = {kind: constants.split()[0] for kind, constants in grammar.CONSTANTS.items()}

    def source(self) -> str:
        methods = "\n".join(text.replace("$LOCALS", declarations(text)) for text in self.used_methods())
        main = (f"int repeats() {{ return {self.repeats}; }}\n\n"
                f"public static void main(String[] args) {{ new {self.name}().drill(); }}")
        needed = [support for support in grammar.SUPPORTS if re.search(rf"\b({support.words})\b", methods)]
        preamble = "".join(support.preamble for support in needed)
        members = "\n".join([methods, self.classes, *(support.members for support in needed), main])
        return "".join(indented(f"{preamble}public class {self.name} extends Subject {{\n{members}\n}}"))


def declarations(body: str) -> str:
    words = set(re.findall(r"(?<![.\w'])\w+", body))
    counters = [("long" if name[0] == "j" else "int", name, "0") for name in sorted(words)
                if re.fullmatch(r"(i|j|fuel)\d", name)]
    return "".join(f"\n{kind} {name} = {value};"
                   for kind, name, value in [*grammar.LOCALS, ("int[]", "pair", "{n, 5}"), *counters] if name in words)


def indented(text: str) -> Iterator[str]:
    depth = 0
    for line in text.splitlines():
        yield ("    " * (depth - line.startswith("}")) + line).rstrip() + "\n"
        depth += line.count("{") - line.count("}")


class JavaGenerator(Grower):
    def __init__(self, seed: int, libraries: list[str]) -> None:
        """`libraries` are keys of library_grammar.OPTIONAL_STATEMENTS."""
        super().__init__(seed)
        self.libraries = libraries
        self.helpers: list[str] = []
        self.result = "long"
        self.loops = 0

    def fill(self, kind: str, template: str) -> Piece:
        self.depth += 1
        texts = HOLE.split(template)
        piece = Piece(kind, [self.grow(text) if index % 2 else text for index, text in enumerate(texts)])
        self.depth -= 1
        return piece

    def grow(self, hole: str) -> str | Piece:
        match hole.split():
            case ["block"]:
                return self.block(self.random.randint(1, 3))
            case ["rare"]:
                return Piece("boolean", [self.pick(grammar.RARE)])
            case ["divisor"]:
                return self.pick(grammar.DIVISORS)
            case ["part"]:
                return self.fill("part", self.pick(library_grammar.PARTS))
            case ["segment"]:
                return self.fill("segment", self.pick(library_grammar.SEGMENTS))
            case ["term"]:
                return self.pick(grammar.TERMS)
            case ["index"]:
                return self.fill("index", self.index())
            case ["constant", kind]:
                return self.random.choice(grammar.CONSTANTS[kind].split())
            case ["odd", kind]:
                return self.fill(kind, f"(<{kind}> | 1)")
            case ["local", kind]:
                return self.pick([name for its_kind, name, _ in grammar.LOCALS if its_kind == kind])
            case ["place", kind]:
                is_local = kind not in grammar.PLACES or self.chance(0.5)
                return self.fill("place", f"<local {kind}>" if is_local else self.pick(grammar.PLACES[kind]))
        return self.fill(hole, self.expression(hole))

    def counter(self) -> str:
        return f"i{self.loops - 1 if self.chance(0.8) else self.random.randrange(self.loops)}"

    def index(self) -> str:
        if self.loops and self.chance(0.75):
            return self.pick(grammar.INDEXES).replace("$I", self.counter())
        return self.pick(["<constant index>", "<int> & 31", "n & 31", "bound", "n"])

    def expression(self, kind: str) -> str:
        if not self.chance((0.85 if kind in grammar.NUMBERS or kind == "boolean" else 0.4) - 0.2 * (self.depth - 1)):
            if kind == "int" and self.chance(0.3):
                return self.counter() if self.loops else "n"
            if kind in grammar.NUMBERS and self.chance(0.2):
                return f"<constant {kind}>"
            return f"<place {kind}>" if self.depth < MOST_DEPTH else f"<local {kind}>"
        helpers = [number for number, result in enumerate(self.helpers) if result == kind]
        if helpers and self.trips <= TRIPS_AROUND_CALLS and self.chance(0.2):
            return f"help{self.random.choice(helpers)}(<int> % 100, <long>, <Node>)"
        if self.chance(0.08):
            return f"(<boolean> ? <{kind}> : <{kind}>)"
        if kind in grammar.NUMBERS and self.chance(0.12):
            return f"(({kind}) <{self.pick(grammar.NUMBERS)}>)"
        return self.pick(grammar.EXPRESSIONS[kind])

    def assignment(self) -> str:
        kind = self.pick([*grammar.NUMBERS, "int", "int", "int", "long", "boolean", "Node", "Node", "Integer", "int[]"])
        operators = ["=", "+=", "-=", "*="] if kind in grammar.NUMBERS else ["="]
        if kind in ("int", "long", "byte", "short", "char"):
            operators += ["^=", "|=", ">>="]
        return f"<place {kind}> {self.pick(operators)} <{kind}>;"

    def jump(self) -> str:
        if self.loops and self.chance(0.85):
            return f"if (<boolean>) {self.pick(['break', 'continue'])} loop{self.random.randrange(self.loops)};"
        return f"if (<rare>) return <{self.result}>;"

    def loop(self) -> Piece:
        trips, header = self.pick_loop(grammar.LOOPS)
        for mark, name in (("$I", "i"), ("$J", "j"), ("$F", "fuel")):
            header = header.replace(mark, f"{name}{self.loops}")
        label = f"loop{self.loops}"
        self.loops += 1
        self.trips *= trips
        body = self.block(self.random.randint(1, 4))
        self.loops -= 1
        self.trips //= trips
        return Piece("statement", [f"\n{label}: {header} {{", body, "}"])

    def statement(self) -> Piece:
        forms = ["assignment"] * 6 + ["simple"] * 2 + ["jump", "pause"] + self.libraries * 6
        if self.may_nest():
            forms += ["compound"] * 3 + ["loop"] * (4 - self.loops if self.trips * 4 <= MOST_TRIPS else 0)
        match self.pick(forms):
            case "loop":
                return self.loop()
            case "compound":
                template = self.pick(grammar.COMPOUND_STATEMENTS).replace("$E", f"e{self.nesting}")
            case "simple":
                template = self.pick(grammar.SIMPLE_STATEMENTS)
            case "pause":
                template = "pause();"
            case library if library in self.libraries:
                template = self.pick(library_grammar.OPTIONAL_STATEMENTS[library])
            case "jump":
                template = self.jump()
            case _:
                template = self.assignment()
        return self.fill("statement", "\n" + template)

    def guarded(self) -> Piece:
        """Without a handler, one statement that often throws would hide all that follow."""
        block = self.block(1)
        if self.chance(0.4):
            return Piece("statement", [block])
        return Piece("statement", ["\ntry {", block, "} catch (RuntimeException e0) { h++; }"])

    def digest(self, body: str) -> list[Piece]:
        forms = {"Node": "{}.sum()", "boolean": "{} ? 1 : 0", "float": "Float.hashCode({})",
                 "double": "Double.hashCode({})", "int[]": "java.util.Arrays.hashCode({})",
                 "IntVector": "{}.addIndex(5).reduceLanes(VectorOperators.MUL)"}
        values = [forms.get(kind, "{}").format(name) for kind, name in re.findall(r"(\S+) (\w+) =", declarations(body))]
        if self.trips == 1:
            values += ["count", "total", "shared", "flag ? 1 : 0", "kept.sum()", "nodes[n & 3].sum()"]
        values = [value.replace("java.util.Arrays.hashCode(pair)", "pair[0] * 3 + pair[1]") for value in values]
        return [Piece("statement", [f"\nh = mix(h, {value});"]) for value in values if self.chance(0.8)]

    def method(self, heading: str, result: str, size: int, opening: str, closing: str) -> Piece:
        self.result, self.statements_left = result, size
        body = Piece("block")
        while self.statements_left > 0:
            body.parts.append(self.guarded())
        body.parts += self.digest(body.text({}))
        self.depth = 0
        ending = self.fill("ending", closing)
        return Piece("method", [f"{heading} {{\nlong h = 0;$LOCALS{opening}", body, ending, "\n}\n"])

    def program(self) -> Program:
        methods = []
        for number in range(self.random.randint(0, 3)):
            result = self.pick(HELPER_KINDS)
            self.trips = TRIPS_AROUND_CALLS
            modifier = self.pick(["private ", "synchronized ", ""])
            heading = f"{modifier}{result} help{number}(int n, long given, Node node)"
            methods.append(self.method(heading, result, self.random.randint(1, 4), "\np = given;\ng = node;",
                                       f"\ntotal += h;\nreturn <{result}>;"))
            self.helpers.append(result)
        self.trips = 1
        methods.append(self.method("long run(int n)", "long", self.random.choice([3, 6, 10, 16]), "", "\nreturn h;"))
        return JavaProgram(f"Seed{self.seed}", self.seed, grammar.CLASSES, methods, self.repeats())
