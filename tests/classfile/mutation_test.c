/* Spoils real classes at random. Whatever passes one stage must be safe to give to the next. Each file ends
 * at a page that cannot be read. KILN_MUTATIONS sets the number of files for each class. */
#include "base/os.h"
#include "base/text.h"
#include "classfile/attribute.h"
#include "classfile/flow.h"
#include "classfile/null_message.h"
#include "tests/check_main.h"
#include "tests/classfile/library.h"

static const char *const subjects[] = {
    "java/util/Map$Entry",
    "java/util/DualPivotQuicksort$Merger",
    "java/util/concurrent/FutureTask",
    "java/lang/ApplicationShutdownHooks",
    "java/lang/ConditionalSpecialCasing$Entry",
    "java/time/Month",
    "java/lang/constant/ConstantDesc",
    "java/util/stream/Collectors$CollectorImpl",
};

static uint32_t random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

/* Half of the changes fall among the methods, since most that fall in the pool end at once. */
static void mutate(uint64_t *state, uint8_t *bytes, const ClassFile *original)
{
    for (uint32_t count = 1 + random_below(state, 3); count > 0; count--) {
        uint32_t first = random_below(state, 2) ? original->interfaces_offset : 0;
        uint8_t *at = bytes + first + random_below(state, original->length - first);
        uint32_t step = random_below(state, 5);
        *at = (uint8_t)(step == 2 ? random_below(state, 256) : *at + step - 2);
    }
}

static void read_attributes(Arena *arena, const ClassFile *file)
{
    uint32_t count;
    attribute_own_inner_class(file, &(InnerClass){0});
    attribute_enclosing_method(file);
    attribute_record_components(arena, file, &count);
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
        attribute_method_parameters(file, method);
        if (method->code_offset)
            attribute_line_number(file, method, 3);
    }
}

static void analyse(Arena *arena, const ClassFile *file, const MethodInfo *method, uint64_t *state)
{
    Bytecode code = attribute_code(arena, file, method);
    const Flow *flow = flow_analyse(arena, file, &code, constant_utf8(file, method->descriptor_index).text,
                                    method->access & ACC_STATIC);
    const FlowBlock *block = &flow->blocks[random_below(state, flow->block_count)];
    BasicType *types = ARENA_ARRAY(arena, BasicType, code.max_locals + code.max_stack);
    for (uint32_t bci = block->start; block->is_reachable && bci < block->end;
         bci += bytecode_length_at(&code, bci)) {
        REQUIRE(flow_slot_types(flow, bci, types) <= code.max_stack);
        if (random_below(state, 8) == 0)
            free(null_message(file, method, &code, bci));
    }
}

typedef enum Outcome : uint8_t { MALFORMED, UNVERIFIED, VALID, OUTCOME_COUNT } Outcome;

static Outcome try_file(const uint8_t *bytes, uint32_t length, uint64_t *state)
{
    SCRATCH_ARENA(arena);
    ParseError error = {0};
    ParseOptions options = {.honours_vm_annotations = true, .relaxes_names = random_below(state, 2)};
    const ClassFile *file = class_file_parse(&arena, bytes, length, &options, &error);
    free(error.message);
    if (!file)
        return MALFORMED;
    read_attributes(&arena, file);
    OWNED char *message = NULL;
    bool is_valid = library_verify(file, &message) == VERDICT_VALID;
    for (uint32_t i = 0; is_valid && i < file->method_count; i++)
        if (file->methods[i].code_offset)
            analyse(&arena, file, &file->methods[i], state);
    class_file_release(file);
    return is_valid ? VALID : UNVERIFIED;
}

START_TEST(no_spoiled_class_crashes_any_stage)
{
    SCRATCH_ARENA(arena);
    const ClassFile *original = library_parse(&arena, library_read(&arena, subjects[_i]));
    size_t room = align_up(original->length, OS_PAGE_SIZE);
    uint8_t *pages = os_reserve(NULL, room + OS_PAGE_SIZE, OS_PAGE_SIZE);
    ck_assert(pages && os_commit(pages, room));
    uint8_t *bytes = memcpy(pages + room - original->length, original->bytes, original->length);
    uint64_t state = (uint64_t)_i;
    ck_assert_int_eq(try_file(bytes, original->length, &state), VALID);

    uint32_t outcomes[OUTCOME_COUNT] = {0};
    const char *wish = getenv("KILN_MUTATIONS");
    for (long count = wish ? strtol(wish, NULL, 10) : 2000; count > 0; count--) {
        memcpy(bytes, original->bytes, original->length);
        mutate(&state, bytes, original);
        outcomes[try_file(bytes, original->length, &state)]++;
    }
    ck_assert(outcomes[MALFORMED] > 0 && outcomes[VALID] > 0);
    ck_assert(outcomes[UNVERIFIED] > 0 || !original->methods[0].code_offset);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_spoiled_class_crashes_any_stage, 0, COUNT_OF(subjects));
}
