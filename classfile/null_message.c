/* One forward pass finds the instruction that pushed each operand. The message then follows the null
 * operand back through loads of fields and elements. */
#include "classfile/null_message.h"
#include "base/bitset.h"
#include "classfile/attribute.h"

#include <stdio.h>
#include <stdlib.h>

enum : uint32_t { SEVERAL_SOURCES = UINT32_MAX, DEEPEST_PATH = 5 };

typedef struct StackOperand {
    const struct StackOperand *below;
    uint32_t source; /* a bci */
} StackOperand;

typedef struct State {
    const StackOperand *top;
    uint64_t stored; /* the first 64 locals: those that no longer hold their argument */
    bool is_reached;
} State;

typedef struct Explainer {
    Arena *arena;
    const ClassFile *file;
    const MethodInfo *method;
    const Bytecode *code;
    State *states; /* by bci */
    Bitset pending;
    uint32_t lowest_pending;
    FILE *out;
} Explainer;

static const StackOperand *push(const Explainer *explainer, const StackOperand *below, uint32_t source)
{
    return arena_copy(explainer->arena, &(StackOperand){below, source}, sizeof(StackOperand));
}

static const StackOperand *merge(const Explainer *explainer, const StackOperand *one,
                                 const StackOperand *other)
{
    const StackOperand *merged;
    const StackOperand **link = &merged;
    for (; one && other && one != other; one = one->below, other = other->below) {
        StackOperand *operand = ARENA_NEW(explainer->arena, StackOperand);
        operand->source = one->source == other->source ? one->source : SEVERAL_SOURCES;
        *link = operand;
        link = &operand->below;
    }
    *link = one;
    return merged;
}

/* Each instruction is followed once, which is exact unless an operand is carried round a loop. */
static void reach(Explainer *explainer, uint32_t bci, State state)
{
    State *known = &explainer->states[bci];
    if (known->is_reached) {
        state.top = merge(explainer, state.top, known->top);
    } else {
        bitset_add(explainer->pending, bci);
        explainer->lowest_pending = MIN(explainer->lowest_pending, bci);
    }
    *known = state;
}

static State after(const Explainer *explainer, const Instruction *instruction, State state)
{
    if (instruction->opcode == OP_CHECKCAST)
        return state;
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    StackEffect effect = bytecode_stack_effect(explainer->file, instruction);
    uint32_t taken[4] = {0};
    for (uint32_t i = effect.pops; i-- > 0 && state.top; state.top = state.top->below)
        taken[i % COUNT_OF(taken)] = state.top->source;
    for (uint32_t i = 0; i < effect.pushes; i++)
        state.top = push(explainer, state.top,
                         info->flags & OPF_SHUFFLES ? taken[info->gives[i] - 'a'] : instruction->bci);
    if (info->flags & OPF_STORES && instruction->index < 64)
        state.stored |= (effect.pops == 2 ? 3ULL : 1ULL) << instruction->index;
    return state;
}

static void find_sources(Explainer *explainer)
{
    const Bytecode *code = explainer->code;
    reach(explainer, 0, (State){.is_reached = true});
    for (uint32_t i = 0; i < code->handler_count; i++)
        reach(explainer, code->handlers[i].handler,
              (State){.top = push(explainer, NULL, SEVERAL_SOURCES), .is_reached = true});
    for (uint32_t bci; (bci = bitset_next(explainer->pending, explainer->lowest_pending)) != BITSET_END;) {
        bitset_remove(explainer->pending, bci);
        explainer->lowest_pending = bci;
        Instruction instruction = bytecode_read(code, bci);
        if (opcode_has(instruction.opcode, OPF_RETURNS) || instruction.opcode == OP_ATHROW)
            continue;
        State state = after(explainer, &instruction, explainer->states[bci]);
        if (!opcode_has(instruction.opcode, OPF_STOPS) && instruction.next < code->length)
            reach(explainer, instruction.next, state);
        if (opcode_has(instruction.opcode, OPF_BRANCHES | OPF_SWITCHES))
            reach(explainer, instruction.target, state);
        for (uint32_t i = 0; i < instruction.case_count; i++)
            reach(explainer, bytecode_switch_case(code, &instruction, i).target, state);
    }
}

static void print_utf8(const Explainer *explainer, uint32_t index)
{
    fprintf(explainer->out, "%.*s", UTF8_ARGUMENTS(constant_utf8(explainer->file, index)));
}

/* Object and String are printed without their package. In a parameter list, so is any class whose name merely
 * starts that way, such as StringBuilder. */
static void print_class(const Explainer *explainer, Utf8 name, bool is_parameter)
{
    static const Utf8 package = {"java/lang/", 10};
    Utf8 start = {name.text, is_parameter ? MIN(name.length, package.length + 6) : name.length};
    bool is_short = utf8_is(start, "java/lang/Object") || utf8_is(start, "java/lang/String");
    for (uint32_t i = is_short ? package.length : 0; i < name.length; i++)
        fputc(name.text[i] == '/' ? '.' : name.text[i], explainer->out);
}

static void print_qualified_name(const Explainer *explainer, MemberRef member)
{
    print_class(explainer,
                constant_utf8(explainer->file, constant_text_index(explainer->file, member.class_index)),
                false);
    fputc('.', explainer->out);
    print_utf8(explainer, member.name_index);
}

static void print_type(const Explainer *explainer, const char *type)
{
    if (*type == '[') {
        print_type(explainer, type + 1);
        fputs("[]", explainer->out);
    } else if (*type == 'L') {
        print_class(explainer, (Utf8){type + 1, (uint32_t)(descriptor_skip(type) - type) - 2}, true);
    } else {
        fputs(descriptor_basic_types[descriptor_type(type)].name, explainer->out);
    }
}

static void print_method(const Explainer *explainer, uint32_t index)
{
    print_qualified_name(explainer, constant_member(explainer->file, index));
    fputc('(', explainer->out);
    const char *first = constant_member_descriptor(explainer->file, index) + 1;
    for (const char *type = first; *type != ')'; type = descriptor_skip(type)) {
        fputs(type == first ? "" : ", ", explainer->out);
        print_type(explainer, type);
    }
    fputc(')', explainer->out);
}

/* Counts from 1, after the receiver; 0 if `slot` holds no parameter. */
static uint32_t parameter_number(const Explainer *explainer, uint32_t slot)
{
    uint32_t end = !(explainer->method->access & ACC_STATIC);
    const char *type = constant_utf8(explainer->file, explainer->method->descriptor_index).text + 1;
    for (uint32_t number = 1; *type != ')' && end <= slot; type = descriptor_skip(type), number++) {
        end += descriptor_basic_types[descriptor_type(type)].slots;
        if (slot < end)
            return number;
    }
    return 0;
}

static void print_local(const Explainer *explainer, const Instruction *load, uint64_t stored)
{
    const uint16_t *original = explainer->code->original_bci;
    uint32_t slot = load->index;
    uint16_t name = attribute_local_name(explainer->file, explainer->method, slot,
                                         original ? original[load->bci] : load->bci);
    bool holds_argument = slot < 64 && !(stored >> slot & 1);
    if (name)
        print_utf8(explainer, name);
    else if (holds_argument && slot == 0 && !(explainer->method->access & ACC_STATIC))
        fputs("this", explainer->out);
    else if (holds_argument && parameter_number(explainer, slot))
        fprintf(explainer->out, "<parameter%u>", parameter_number(explainer, slot));
    else
        fprintf(explainer->out, "<local%u>", slot);
}

/* The instruction that pushed the operand `depth` slots down at `bci`, or a nop if that is unknown. */
static Instruction source_of(const Explainer *explainer, uint32_t bci, uint32_t depth)
{
    const StackOperand *operand = explainer->states[bci].top;
    for (; operand && depth > 0; depth--)
        operand = operand->below;
    if (!operand || operand->source == SEVERAL_SOURCES)
        return (Instruction){.opcode = OP_NOP};
    return bytecode_read(explainer->code, operand->source);
}

static bool is_call(Opcode opcode)
{
    return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEINTERFACE;
}

enum { LONGEST_MESSAGE = 4096 }; /* DEEPEST_PATH does not bound the nesting of array indexes */

/* Prints the expression behind an operand, or nothing if it returns false. */
static bool print_operand(const Explainer *explainer, uint32_t bci, uint32_t depth, uint32_t steps_left)
{
    if (steps_left == 0 || ftell(explainer->out) > LONGEST_MESSAGE)
        return false;
    FILE *out = explainer->out;
    Instruction source = source_of(explainer, bci, depth);
    switch (source.opcode) {
    case OP_ILOAD:
    case OP_ALOAD: print_local(explainer, &source, explainer->states[bci].stored); return true;
    case OP_ACONST_NULL: fputs("null", out); return true;
    case OP_SIPUSH: fprintf(out, "%d", source.value); return true;
    case OP_IALOAD:
    case OP_AALOAD:
        fputs(print_operand(explainer, source.bci, 1, steps_left - 1) ? "[" : "<array>[", out);
        fputs(print_operand(explainer, source.bci, 0, steps_left) ? "]" : "...]", out);
        return true;
    case OP_GETSTATIC:
        print_qualified_name(explainer, constant_member(explainer->file, source.index));
        return true;
    case OP_GETFIELD:
        fputs(print_operand(explainer, source.bci, 0, steps_left - 1) ? "." : "", out);
        print_utf8(explainer, constant_member(explainer->file, source.index).name_index);
        return true;
    default:
        if (is_call(source.opcode))
            print_method(explainer, source.index);
        return is_call(source.opcode);
    }
}

/* Returns false, having printed nothing, for an instruction that takes no reference that must not be null. */
static bool print_action(const Explainer *explainer, const Instruction *instruction)
{
    static const char elements[][13] = {"int",    "long",         "float", "double",
                                        "object", "byte/boolean", "char",  "short"};
    FILE *out = explainer->out;
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_IALOAD ... OP_SALOAD:
        fprintf(out, "Cannot load from %s array", elements[opcode - OP_IALOAD]);
        break;
    case OP_IASTORE ... OP_SASTORE:
        fprintf(out, "Cannot store to %s array", elements[opcode - OP_IASTORE]);
        break;
    case OP_ARRAYLENGTH: fputs("Cannot read the array length", out); break;
    case OP_ATHROW: fputs("Cannot throw exception", out); break;
    case OP_MONITORENTER: fputs("Cannot enter synchronized block", out); break;
    case OP_MONITOREXIT: fputs("Cannot exit synchronized block", out); break;
    case OP_GETFIELD:
    case OP_PUTFIELD:
        fprintf(out, "Cannot %s field \"", opcode == OP_GETFIELD ? "read" : "assign");
        print_utf8(explainer, constant_member(explainer->file, instruction->index).name_index);
        fputc('"', out);
        break;
    case OP_INVOKEVIRTUAL:
    case OP_INVOKESPECIAL:
    case OP_INVOKEINTERFACE:
        if (utf8_is(constant_utf8(explainer->file,
                                  constant_member(explainer->file, instruction->index).name_index),
                    "<init>"))
            return false;
        fputs("Cannot invoke \"", out);
        print_method(explainer, instruction->index);
        fputc('"', out);
        break;
    default: return false;
    }
    return true;
}

/* The reference that was null is always the instruction's deepest operand. */
static void print_cause(Explainer *explainer, const Instruction *instruction)
{
    find_sources(explainer);
    uint32_t depth = bytecode_stack_effect(explainer->file, instruction).pops - 1U;
    Opcode source = source_of(explainer, instruction->bci, depth).opcode;
    if (source == OP_NOP)
        return;
    fputs(is_call(source) ? " because the return value of \"" : " because \"", explainer->out);
    if (print_operand(explainer, instruction->bci, depth, DEEPEST_PATH))
        fputs("\" is null", explainer->out);
}

char *null_message_build(const ClassFile *file, const MethodInfo *method, const Bytecode *code, uint32_t bci)
{
    SCRATCH_ARENA(scratch);
    char *text;
    size_t length;
    Explainer explainer = {
        .arena = &scratch,
        .file = file,
        .method = method,
        .code = code,
        .states = ARENA_ARRAY(&scratch, State, code->length),
        .pending = bitset_new(&scratch, code->length),
        .out = open_memstream(&text, &length),
    };
    REQUIRE(explainer.out);
    Instruction instruction = bytecode_read(code, bci);
    bool is_implicit = print_action(&explainer, &instruction);
    if (is_implicit)
        print_cause(&explainer, &instruction);
    fclose(explainer.out);
    if (is_implicit)
        return text;
    free(text);
    return NULL;
}
