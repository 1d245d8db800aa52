/* jit/ir/transcript.h: what makes a compilation repeatable in a later run, so that the AOT cache can supply
 * its machine code. See docs/aot-design.md.
 *
 * A *hint* is an answer that may steer the compiler any way at all without making its code wrong: a count, a
 * class that has been seen, a failure, or a choice to inline. In training the transcript takes down the hints
 * of the last parse and of the passes, in order. A *replay* is given them back instead of its own. Whatever
 * the code's correctness rests on is never transcribed: a replay asks the VM again, and assumes afresh.
 *
 * A *symbol* is a constant whose value differs from run to run, such as an address. The passes treat it as
 * any other, but LLVM is given only a name for it.
 *
 * (1) Any bytes are a valid transcript, of a program that may never have existed.
 * (2) A hint that is not transcribed, or a symbol that is not noted, costs only the use of the cached code:
 *     the graph then differs, and so does its digest (llvm/digest.h).
 *
 * Without a transcript, each of these functions returns what it is given.
 */
#pragma once
#include "jit/ir/compilation.h"
#include "runtime/aot/stream.h"

typedef struct Transcript {
    bool is_replay;
    AotWriter hints; /* in training */
    AotReader hints_left;
    /* What the back end has made in training, and what it may use in a replay. */
    AotWriter code;
    AotReader cached_code;

    /* Of the present parse. */
    Map addresses;   /* symbols, by value */
    Map numbers;     /* symbols, by node */
    bool holds_data; /* so the code must not be kept: see privacy.h */
    bool lacks_data; /* some was withheld, so other code might be faster */
} Transcript;

/* Stored with each hint, so that a replay which has gone another way ends early. */
typedef enum Question : uint8_t {
    ASK_CAUTION,
    ASK_FAILURE,
    ASK_COUNTS,
    ASK_PROBABILITY,
    ASK_SETTLED,
    ASK_RECEIVERS,
    ASK_CALLEE,
    ASK_INLINING,
    ASK_INFLATION,
} Question;

static inline bool transcript_is_replay(const Compilation *compilation)
{
    return compilation->transcript && compilation->transcript->is_replay;
}

/* Forgets the parses before. A replay has only one. */
void transcript_begin_parse(Compilation *compilation);

/* ---- Hints. Each takes this run's answer, and returns the one to go by. A replay that has no answer to such
 * a question sets Compilation.failure. ---- */

uint64_t transcript_exchange(Compilation *compilation, Question question, uint64_t answer);

static inline uint64_t transcript_number(Compilation *compilation, Question question, uint64_t answer)
{
    return compilation->transcript ? transcript_exchange(compilation, question, answer) : answer;
}

static inline bool transcript_flag(Compilation *compilation, Question question, bool answer)
{
    return transcript_number(compilation, question, answer);
}

/* Of a number that is finite and not negative. */
float transcript_float(Compilation *compilation, Question question, float answer);

/* Of `length` counts of 32 bits, or NULL. */
const void *transcript_counts(Compilation *compilation, const void *counts, uint32_t length);

/* ---- Symbols ---- */

/* Every constant of the graph that has this value is a symbol, however it has come about. */
void transcript_note_address(Compilation *compilation, const void *address);

/* For a number that may well be equal to a literal: only this node is the symbol, and only if it is a
 * constant. Lowering alone may call it, since a pass might replace the node. */
Node *transcript_note_number(Compilation *compilation, Node *node);

/* What is the same for all constants that are one symbol, and 0 for any other node. */
uintptr_t transcript_symbol_of(const Compilation *compilation, const Node *node);
