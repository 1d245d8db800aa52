/* The short cases of comparing and searching byte arrays, and so Latin-1 strings.
 *
 * Each looks at two words with no loop, and leaves the rest to the method's routine. All of these routines
 * need the instructions that count bits, so those are there to use.
 */
#include "jit/front/invoke.h"
#include "jit/ir/privacy.h"
#include "jit/ir/words.h"
#include "runtime/routine/routine.h"

enum { SHORT_RUN = 2 * WORD_SIZE, LONGEST_LITERAL = 4 * WORD_SIZE };

#define EACH_BYTE(byte) ((int64_t)(UINT64_MAX / UINT8_MAX * (byte)))

/* The share of calls that the short case answers. Chosen, not measured. */
#define SHORT_SHARE 0.85F

static bool has_short_case(const Parser *p, const ParsedCall *call)
{
    return routine_of(call->method) && invoke_may_speculate(p) && words_are_worthwhile(p->b);
}

/* `from` may be NULL. */
static Node *load_word(Builder *b, Node *array, Node *from, int32_t offset)
{
    return build_load(b, array, from, words_access(MEMORY_I64, offset, alias_of_array(TYPE_BYTE)));
}

static Node *differing_bits(Builder *b, Node *one, Node *from, Node *other, Node *other_from, int32_t offset)
{
    return build_binary(b, IR_XOR, load_word(b, one, from, offset), load_word(b, other, other_from, offset));
}

/* Gives the call the results in `done`, and that of the routine on the builder's own path. */
static bool finish_with_routine(Parser *p, ParsedCall *call, Join *done)
{
    tally_add(p->b->graph, GAIN_SHORT_SEARCH);
    if (p->b->block) {
        invoke_as_routine(p, call);
        join_add(p->b, done, call->result);
    }
    call->result = parser_finish_join(p, done);
    return true;
}

/* ---- Equality ---- */

/* NULL unless it is the array of a constant string, which never changes, and is short. */
static const Object *literal_of(Parser *p, Node *array)
{
    array = unrefined(array);
    if (!map_get(&p->front->stable_dimensions, (uintptr_t)array))
        return NULL;
    const Object *literal = compilation_object_of(p->front->compilation, array);
    return array_length(literal) <= LONGEST_LITERAL && privacy_admits_text(p->front->compilation, literal)
               ? literal
               : NULL;
}

/* This has no branch: if the lengths differ, it does not matter what the words hold. */
static Node *equals_literal(Builder *b, Node *array, const Object *literal)
{
    int32_t length = array_length(literal);
    uint64_t words[LONGEST_LITERAL / WORD_SIZE] = {0};
    memcpy(words, ARRAY_ELEMENTS(char, literal), (size_t)length);
    Node *bits = build_unary(b, IR_ZERO_EXTEND, IR_I64,
                             build_with(b, IR_XOR, build_unary(b, IR_LENGTH, IR_I32, array), length));
    for (int32_t at = 0; at < length; at += WORD_SIZE) {
        Node *differing =
            build_with(b, IR_XOR, load_word(b, array, NULL, at), (int64_t)words[at / WORD_SIZE]);
        int32_t excess = MAX(at + WORD_SIZE - length, 0);
        bits = build_binary(b, IR_OR, bits, build_with(b, IR_SHIFT_LEFT, differing, 8L * excess));
    }
    tally_add(b->graph, GAIN_LITERAL);
    return build_with(b, IR_EQUAL, bits, 0);
}

/* Of two arrays of 1 to SHORT_RUN bytes. It compares their first and last words, which may be the same, and
 * shifts the padding out. Such aligned loads can take their data from the stores that made a new string,
 * where others would have to wait. */
static Node *short_arrays_are_equal(Builder *b, Node *one, Node *other, Node *length)
{
    Node *last = build_with(b, IR_AND, build_with(b, IR_SUBTRACT, length, 1), WORD_SIZE);
    Node *in_first = build_with(b, IR_MIN, length, WORD_SIZE);
    /* A shift takes its count modulo 64. */
    Node *at_start = build_binary(b, IR_SHIFT_LEFT, differing_bits(b, one, NULL, other, NULL, 0),
                                  build_with(b, IR_MULTIPLY, in_first, -8));
    Node *at_end = build_binary(b, IR_SHIFT_LEFT, differing_bits(b, one, last, other, last, 0),
                                build_with(b, IR_MULTIPLY, length, -8));
    return build_with(b, IR_EQUAL, build_binary(b, IR_OR, at_start, at_end), 0);
}

bool invoke_as_bytes_equal(Parser *p, ParsedCall *call)
{
    if (!routine_of(call->method) || !invoke_may_speculate(p))
        return false;
    Builder *b = p->b;
    Node *arrays[] = {invoke_speculate_not_null(p, call->arguments[0]),
                      invoke_speculate_not_null(p, call->arguments[1])};
    for (int i = 0; i < 2; i++) {
        const Object *literal = literal_of(p, arrays[i]);
        if (literal) {
            call->result = equals_literal(b, arrays[!i], literal);
            return true;
        }
    }
    bool is_worthwhile = words_are_worthwhile(b);
    Node *length = build_unary(b, IR_LENGTH, IR_I32, arrays[0]);
    Node *is_as_long = build_binary(b, IR_EQUAL, length, build_unary(b, IR_LENGTH, IR_I32, arrays[1]));
    Join done = {0};
    join_if(b, &done, build_not(b, is_as_long), 0.5F, build_int(b, false));
    if (b->block && is_worthwhile) {
        Node *is_short = build_with(b, IR_BELOW, build_with(b, IR_SUBTRACT, length, 1), SHORT_RUN);
        Block *longer = build_branch(b, is_short, SHORT_SHARE);
        if (b->block)
            join_add(b, &done, short_arrays_are_equal(b, arrays[0], arrays[1], length));
        b->block = longer;
    }
    return finish_with_routine(p, call, &done);
}

/* ---- Searches for the first byte of some kind ---- */

/* Speculates that the array has `count` elements from `from` on, and returns it. */
static Node *speculate_run(Parser *p, Node *array, Node *from, Node *count)
{
    array = invoke_speculate_not_null(p, array);
    invoke_speculate_not_negative(p, build_binary(p->b, IR_OR, from, count));
    invoke_speculate_room(p, array, from, count);
    return array;
}

/* The index of the first byte that has a bit set in the two words of `marks`, or SHORT_RUN. If that tells too
 * little of a run of `count`, control goes to `*undecided` instead. */
static Node *first_marked(Builder *b, Node *const marks[2], Node *count, Block **undecided)
{
    Node *zeros[2];
    for (int i = 0; i < 2; i++)
        zeros[i] = build_unary(b, IR_CONVERT, IR_I32, build_unary(b, IR_TRAILING_ZEROS, IR_I64, marks[i]));
    Node *bit =
        build_select(b, build_with(b, IR_EQUAL, marks[0], 0), build_with(b, IR_ADD, zeros[1], 64), zeros[0]);
    Node *at = build_with(b, IR_SHIFT_RIGHT, bit, 3);
    Node *last_needed = build_binary(b, IR_MIN, at, build_with(b, IR_SUBTRACT, count, 1));
    *undecided = build_branch(b, build_with(b, IR_LESS, last_needed, SHORT_RUN), SHORT_SHARE);
    return at;
}

/* Ends the short case, whose result is `if_found` when `at` is within the run. */
static bool finish_search(Parser *p, ParsedCall *call, Node *at, Node *count, Node *if_found, Node *otherwise,
                          Block *undecided)
{
    Builder *b = p->b;
    Join done = {0};
    join_add(b, &done, build_select(b, build_binary(b, IR_LESS, at, count), if_found, otherwise));
    b->block = undecided;
    return finish_with_routine(p, call, &done);
}

static Node *first_difference(Builder *b, Node *one, Node *from, Node *other, Node *other_from, Node *count,
                              Block **undecided)
{
    Node *marks[] = {differing_bits(b, one, from, other, other_from, 0),
                     differing_bits(b, one, from, other, other_from, WORD_SIZE)};
    return first_marked(b, marks, count, undecided);
}

/* ArraysSupport.mismatch. The variant says whether each array is followed by an index. */
bool invoke_as_bytes_mismatch(Parser *p, ParsedCall *call)
{
    if (!has_short_case(p, call))
        return false;
    Builder *b = p->b;
    Node *const *in = call->arguments;
    Node *count = in[call->argument_count - 1], *zero = build_int(b, 0);
    Node *from = call->variant ? in[1] : zero, *other_from = call->variant ? in[3] : zero;
    Node *one = speculate_run(p, in[0], from, count);
    Node *other = speculate_run(p, in[1 + call->variant], other_from, count);
    Block *undecided;
    Node *at = first_difference(b, one, from, other, other_from, count, &undecided);
    return finish_search(p, call, at, count, at, build_int(b, -1), undecided);
}

/* StringLatin1.compareTo(one, other, length, other length) */
bool invoke_as_bytes_compare(Parser *p, ParsedCall *call)
{
    if (!has_short_case(p, call))
        return false;
    Builder *b = p->b;
    Node *const *in = call->arguments;
    Node *zero = build_int(b, 0), *common = build_binary(b, IR_MIN, in[2], in[3]);
    Node *one = speculate_run(p, in[0], zero, in[2]), *other = speculate_run(p, in[1], zero, in[3]);
    Block *undecided;
    Node *at = first_difference(b, one, NULL, other, NULL, common, &undecided);
    IrAccess letter = words_access(MEMORY_U8, 0, alias_of_array(TYPE_BYTE));
    Node *by_letters =
        build_binary(b, IR_SUBTRACT, build_load(b, one, at, letter), build_load(b, other, at, letter));
    return finish_search(p, call, at, common, by_letters, build_binary(b, IR_SUBTRACT, in[2], in[3]),
                         undecided);
}

/* StringCoding.countPositives(array, from, count), or hasNegatives if the variant is true. */
bool invoke_as_negative_search(Parser *p, ParsedCall *call)
{
    if (!has_short_case(p, call))
        return false;
    Builder *b = p->b;
    Node *from = call->arguments[1], *count = call->arguments[2];
    Node *array = speculate_run(p, call->arguments[0], from, count), *marks[2];
    for (int i = 0; i < 2; i++)
        marks[i] = build_with(b, IR_AND, load_word(b, array, from, i * WORD_SIZE), EACH_BYTE(0x80));
    Block *undecided;
    Node *at = first_marked(b, marks, count, &undecided);
    return call->variant
               ? finish_search(p, call, at, count, build_int(b, true), build_int(b, false), undecided)
               : finish_search(p, call, at, count, at, count, undecided);
}

/* Marks the first zero byte, and perhaps later bytes: subtracting 1 sets a top bit that was clear only there,
 * or after a borrow from there. */
static Node *mark_zero_byte(Builder *b, Node *word)
{
    Node *risen = build_binary(b, IR_AND, build_with(b, IR_SUBTRACT, word, EACH_BYTE(1)),
                               build_with(b, IR_XOR, word, -1));
    return build_with(b, IR_AND, risen, EACH_BYTE(0x80));
}

/* StringLatin1.indexOfChar(array, key, from, end). It may be given a `from` past the end, and then finds
 * nothing. */
bool invoke_as_byte_search(Parser *p, ParsedCall *call)
{
    if (!has_short_case(p, call))
        return false;
    Builder *b = p->b;
    Node *const *in = call->arguments;
    Node *array = speculate_run(p, in[0], build_int(b, 0), in[3]);
    invoke_speculate_not_negative(p, in[2]);
    Node *from = build_binary(b, IR_MIN, in[2], in[3]), *count = build_binary(b, IR_SUBTRACT, in[3], from);
    Node *key = build_unary(b, IR_ZERO_EXTEND, IR_I64, build_with(b, IR_AND, in[1], UINT8_MAX));
    Node *keys = build_with(b, IR_MULTIPLY, key, EACH_BYTE(1)), *marks[2];
    for (int i = 0; i < 2; i++)
        marks[i] = mark_zero_byte(b, build_binary(b, IR_XOR, load_word(b, array, from, i * WORD_SIZE), keys));
    Block *undecided;
    Node *at = first_marked(b, marks, count, &undecided);
    return finish_search(p, call, at, count, build_binary(b, IR_ADD, from, at), build_int(b, -1), undecided);
}
