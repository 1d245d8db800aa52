#include "runtime/jdk/contract.h"

#include "base/console.h"
#include "base/options.h"
#include "base/text.h"
#include "runtime/link/load.h"
#include "runtime/model/builtin.h"
#include "runtime/model/known.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

typedef struct ContractTally {
    size_t bound;
    size_t missing;
} ContractTally;

/* NULL if the library lacks it, or on an exception. */
static const Class *find_class(Thread *thread, const char *name)
{
    const Class *class = load_class_or_null(thread, &loader_boot, symbol_permanent(name));
    /* Loading binds the class's rows, and this is how it reports a required one. */
    if (thread->exception && object_class(thread->exception) == known_classes[KNOWN_LinkageError]) {
        const Object *message = KNOWN_REF(thread->exception, Throwable_detailMessage);
        options_abort_start("%s", message ? java_string_to_utf8(message) : name);
    }
    return class;
}

static void report_missing(ContractTally *tally, const char *what)
{
    console_print("Optional, and not bound: %s\n", what);
    tally->missing++;
}

static void verify_members(ContractTally *tally, KnownClass known, const Class *class)
{
    for (size_t row = 0; row < KNOWN_MEMBER_COUNT; row++) {
        KnownMember member = known_member(row);
        if (member.class != known || member.need == KNOWN_UNUSED)
            continue;
        if (class && known_member_exists(row, class)) {
            tally->bound++;
        } else {
            OWNED char *what = known_describe_missing(row);
            report_missing(tally, what);
        }
    }
}

static void verify_class(Thread *thread, ContractTally *tally, KnownClass known)
{
    const char *name = known_class_names[known];
    const Class *class = find_class(thread, name);
    if (thread->exception)
        return;
    if (class)
        tally->bound++;
    else if (known_class_need(known) == KNOWN_REQUIRED)
        options_abort_start("This class library has no class %s, which Kiln needs", name);
    else
        report_missing(tally, name);
    verify_members(tally, known, class);
}

static bool has_native_for(const Class *class, const BuiltinRow *row)
{
    for (uint32_t i = 0; i < class->method_count; i++)
        if ((class->methods[i].access & ACC_NATIVE) && builtin_matches(row, &class->methods[i]))
            return true;
    return false;
}

/* The VM offers a builtin and never calls it, so none is required. */
static void verify_builtins(Thread *thread, ContractTally *tally, const BuiltinTable *table)
{
    const Class *class = find_class(thread, table->class_name);
    if (thread->exception)
        return;
    for (const BuiltinRow *row = table->rows; row != table->rows + table->count; row++) {
        if (class && has_native_for(class, row)) {
            tally->bound++;
        } else {
            OWNED char *what = text_format("%s has no native method %s%s", table->class_name, row->name,
                                           row->descriptor ?: "");
            report_missing(tally, what);
        }
    }
}

bool contract_verify(Thread *thread)
{
    ContractTally tally = {0};
    for (KnownClass known = 0; known < KNOWN_CLASS_COUNT && !thread->exception; known++)
        if (known_class_need(known) != KNOWN_UNUSED)
            verify_class(thread, &tally, known);
    for (const BuiltinTable *table = builtin_tables; table != builtin_tables_end && !thread->exception;
         table++)
        if (release_is_among(table->releases))
            verify_builtins(thread, &tally, table);
    if (thread->exception)
        return false;
    console_print("Class library %d: %zu rows bound, %zu missing\n", library_release, tally.bound,
                  tally.missing);
    return true;
}
