#include "runtime/link/verdict_entry.h"

void verdict_entry_write_question(AotWriter *writer, const VerifierQuestion *question)
{
    aot_write_number(writer, question->kind);
    aot_write_number(writer, question->answer);
    aot_write_text(writer, question->subject->text);
    aot_write_text(writer, question->target->text);
    if (question->kind == QUESTION_PROTECTED)
        aot_write_text(writer, question->descriptor->text);
}

static const Symbol *read_symbol(AotReader *reader)
{
    const char *text = aot_read_text(reader);
    size_t length = strlen(text);
    if (length == 0 || length > UINT16_MAX)
        aot_reader_fail(reader);
    return symbol_intern(text, reader->has_failed ? 0 : length);
}

static VerifierQuestion read_question(AotReader *reader)
{
    VerifierQuestion question = {.kind = (QuestionKind)aot_read_index(reader, QUESTION_KIND_COUNT)};
    question.answer = aot_read_index(reader, 2);
    question.subject = read_symbol(reader);
    question.target = read_symbol(reader);
    if (question.kind == QUESTION_PROTECTED)
        question.descriptor = read_symbol(reader);
    if (question.target->text[0] == '[')
        aot_reader_fail(reader);
    return question;
}

bool verdict_entry_read(VerdictEntry *entry, AotReader reader)
{
    for (uint32_t count = aot_read_count(&reader, 1); count; count--)
        ARENA_PUSH(&entry->arena, entry->superclasses, aot_read_text(&reader));
    while (aot_reader_left(&reader))
        ARENA_PUSH(&entry->arena, entry->questions, read_question(&reader));
    return aot_reader_is_done(&reader);
}

void verdict_entry_release(VerdictEntry *entry)
{
    VECTOR_EACH (question, entry->questions) {
        symbol_release(question->subject);
        symbol_release(question->target);
        if (question->descriptor)
            symbol_release(question->descriptor);
    }
    arena_release(&entry->arena);
}
