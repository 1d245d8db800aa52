#include "jit/ir/transcript.h"

#include <math.h>

void transcript_begin_parse(Compilation *compilation)
{
    Transcript *transcript = compilation->transcript;
    if (!transcript)
        return;
    transcript->hints.count = 0;
    transcript->addresses = transcript->numbers = (Map){.arena = &compilation->arena};
    transcript->holds_data = transcript->lacks_data = false;
    bool *cautions[] = {&compilation->trusts_context_profile, &compilation->trusts_hoisting,
                        &compilation->reports_exactly};
    for (size_t i = 0; i < COUNT_OF(cautions); i++)
        *cautions[i] = transcript_flag(compilation, ASK_CAUTION, *cautions[i]);
}

/* A hint starts with its question. Most answers are 0 or 1, and share that byte. */
enum { ANSWER_FOLLOWS = 2, FORMS };

uint64_t transcript_exchange(Compilation *compilation, Question question, uint64_t answer)
{
    Transcript *transcript = compilation->transcript;
    if (!transcript->is_replay) {
        aot_write_byte(&transcript->hints,
                       (uint8_t)(question * FORMS + (int)MIN(answer, (uint64_t)ANSWER_FOLLOWS)));
        if (answer >= ANSWER_FOLLOWS)
            aot_write_number(&transcript->hints, answer);
        return answer;
    }
    AotReader *hints = &transcript->hints_left;
    uint8_t head = aot_read_byte(hints);
    uint64_t recorded = head % FORMS == ANSWER_FOLLOWS ? aot_read_number(hints) : head % FORMS;
    if (head / FORMS == question && !hints->has_failed)
        return recorded;
    aot_reader_fail(hints);
    compilation->failure = compilation->failure ?: "it compiles otherwise than in training";
    return answer;
}

float transcript_float(Compilation *compilation, Question question, float answer)
{
    union {
        float value;
        uint32_t bits;
    } number = {answer};
    number.bits = (uint32_t)transcript_number(compilation, question, number.bits);
    return number.value >= 0 && number.value < INFINITY ? number.value : answer;
}

/* Training goes by a copy too, since the program goes on counting. */
const void *transcript_counts(Compilation *compilation, const void *counts, uint32_t length)
{
    if (!compilation->transcript)
        return counts;
    if (!transcript_flag(compilation, ASK_COUNTS, counts))
        return NULL;
    const uint32_t *own = counts;
    uint32_t *copy = ARENA_ARRAY(&compilation->arena, uint32_t, length);
    for (uint32_t i = 0; i < length; i++)
        copy[i] = (uint32_t)transcript_number(compilation, ASK_COUNTS, own ? own[i] : 0);
    return copy;
}

void transcript_note_address(Compilation *compilation, const void *address)
{
    if (compilation->transcript && address)
        map_put(&compilation->transcript->addresses, (uintptr_t)address, compilation);
}

Node *transcript_note_number(Compilation *compilation, Node *node)
{
    if (compilation->transcript && node->op == IR_CONSTANT)
        map_put(&compilation->transcript->numbers, (uintptr_t)node, compilation);
    return node;
}

/* Zero is never a symbol, since LLVM takes none to be. */
uintptr_t transcript_symbol_of(const Compilation *compilation, const Node *node)
{
    const Transcript *transcript = compilation->transcript;
    if (!transcript || node->op != IR_CONSTANT || !node->bits)
        return 0;
    if (node->type == IR_I64 && map_get(&transcript->addresses, (uintptr_t)node->bits))
        return (uintptr_t)node->bits;
    /* No node lies at an address that was noted: those are of the runtime's own structures. */
    return map_get(&transcript->numbers, (uintptr_t)node) ? (uintptr_t)node : 0;
}
