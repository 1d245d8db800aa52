#include "tests/classfile/stages.h"

#include "base/text.h"
#include "classfile/attribute.h"
#include "classfile/null_message.h"
#include "classfile/retention.h"
#include "tests/classfile/library.h"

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
    const Flow *flow = flow_analyse(arena, file, &code);
    const FlowBlock *block = &flow->blocks[random_below(state, flow->block_count)];
    BasicType *types = ARENA_ARRAY(arena, BasicType, code.max_locals + code.max_stack);
    if (block->is_reachable)
        retention_add_references(retention_analyse(arena, flow, types), block->start, types);
    for (uint32_t bci = block->start; block->is_reachable && bci < block->end;
         bci += bytecode_length_at(&code, bci)) {
        REQUIRE(flow_slot_types(flow, bci, types) <= code.max_stack);
        if (random_below(state, 8) == 0)
            free(null_message_build(file, method, &code, bci));
    }
}

Outcome stages_run(const uint8_t *bytes, uint32_t length, uint64_t *state)
{
    SCRATCH_ARENA(arena);
    ParseError error = {0};
    ParseOptions options = {.honoured_annotations = ALL_ANNOTATIONS, .relaxes_names = random_below(state, 2)};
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
