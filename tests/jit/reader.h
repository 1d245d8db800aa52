/* tests/jit/reader.h: makes a graph from text. docs/testing.md describes the notation. */
#pragma once
#include "jit/ir/compilation.h"

typedef VECTOR(char *) Words;

/* One line of a file, without its comment. It has at least one word. */
typedef struct Line {
    const char *place; /* file:number */
    Words words;
} Line;

typedef VECTOR(Line) Lines;

/* The values that a PARAMETER is tried with, if its line lists them. */
typedef VECTOR(int64_t) Samples;

typedef struct IrProgram {
    Compilation *compilation;
    NodeList parameters;
    VECTOR(Samples) samples; /* one for each parameter */
} IrProgram;

/* The graph is clean, and has its stamps. A fault in the text fails the test. */
IrProgram reader_read(Lines lines);

/* Each fails the test if the word is not such a name. */
IrOp reader_op(const Line *line, const char *word);
Failure reader_failure(const Line *line, const char *word);
