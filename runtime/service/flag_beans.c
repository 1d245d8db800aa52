/* HotSpotDiagnosticMXBean's view of the flags. */
#include "runtime/service/management.h"

#include "base/text.h"
#include "runtime/jdk/system.h"
#include "runtime/object/array.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/service/flag_control.h"

#include <inttypes.h>

enum { VALUE_BOOLEAN = 1, VALUE_STRING = 2, VALUE_LONG = 3, VALUE_DOUBLE = 4 };

static const jint origin_numbers[] = {
    [FLAG_FROM_DEFAULT] = 1, [FLAG_FROM_COMMAND_LINE] = 2, [FLAG_FROM_ENVIRONMENT] = 4,
    [FLAG_FROM_FILE] = 5,    [FLAG_FROM_ERGONOMICS] = 6,   [FLAG_FROM_MANAGEMENT] = 3,
    [FLAG_FROM_ATTACH] = 7,
};

int64_t management_flag_count(void)
{
    return FLAG_COUNT;
}

/* FLAG_COUNT if there is none. */
static FlagId flag_for(const Object *string)
{
    OWNED char *name = string ? java_string_to_utf8(string) : text_copy("");
    return flag_named(name);
}

static jobjectArray flag_names(JNIEnv *env)
{
    JVM_ENTRY(env);
    const char *names[FLAG_COUNT];
    for (FlagId flag = 0; flag < FLAG_COUNT; flag++)
        names[flag] = flag_info[flag].name;
    return JVM_RESULT(system_string_array(thread, names, FLAG_COUNT));
}

static void read_flag(Thread *thread, FlagId flag, ManagedFlag *result)
{
    const void *value = (const char *)&flags + flag_info[flag].offset;
    result->origin = origin_numbers[flag_origin(flag)];
    result->is_writeable = flag_is_manageable(flag);
    switch (flag_info[flag].type) {
    case FLAG_TYPE_BOOL:
        result->type = VALUE_BOOLEAN;
        result->value.z = *(const FlagBOOL *)value;
        break;
    case FLAG_TYPE_INT:
    case FLAG_TYPE_SIZE:
        result->type = VALUE_LONG;
        result->value.j = *(const FlagINT *)value;
        break;
    case FLAG_TYPE_DOUBLE:
        result->type = VALUE_DOUBLE;
        result->value.d = *(const FlagDOUBLE *)value;
        break;
    default:
        result->type = VALUE_STRING;
        result->value.l = jni_local(thread, system_string(thread, *(const FlagTEXT *)value ?: ""));
    }
}

static ManagedFlag describe(Thread *thread, FlagId flag)
{
    ManagedFlag result = {.is_external = true};
    result.name = jni_local(thread, java_string_from_utf8(thread, flag_info[flag].name));
    if (result.name)
        read_flag(thread, flag, &result);
    return result;
}

/* Describes the flags in `names`, or all if that is null, and returns how many exist. */
static jint flag_values(JNIEnv *env, jobjectArray names, ManagedFlag *results, jint capacity)
{
    JVM_ENTRY(env);
    jint wanted = MIN(capacity, names ? array_length(jni_object(names)) : (jint)FLAG_COUNT);
    jint found = 0;
    for (jint i = 0; i < wanted && !thread->exception; i++) {
        FlagId flag = names ? flag_for(array_get(jni_object(names), i)) : (FlagId)i;
        results[i] = flag < FLAG_COUNT ? describe(thread, flag) : (ManagedFlag){0};
        found += flag < FLAG_COUNT;
    }
    jni_entry.top = thread->handles.top; /* the results' strings become the caller's local references */
    return thread->exception ? 0 : found;
}

static char *value_as_text(FlagType type, jvalue value)
{
    switch (type) {
    case FLAG_TYPE_BOOL: return text_format("%d", value.z != 0);
    case FLAG_TYPE_TEXT: return value.l ? java_string_to_utf8(jni_object(value.l)) : text_copy("");
    default: return text_format("%" PRId64, value.j);
    }
}

/* The library has checked that the flag exists and is writeable. */
static void change_flag(JNIEnv *env, jstring name, jvalue value)
{
    JVM_ENTRY(env);
    FlagId flag = flag_for(jni_object(name));
    REQUIRE(flag < FLAG_COUNT);
    OWNED char *text = value_as_text(flag_info[flag].type, value);
    OWNED char *refusal = flag_control_change(flag_info[flag].name, text, FLAG_FROM_MANAGEMENT);
    if (refusal)
        exception_throw(thread, KNOWN_IllegalArgumentException, "%s", refusal);
}

void management_add_flag_beans(Management *table)
{
    table->flag_names = flag_names;
    table->flag_values = flag_values;
    table->change_flag = change_flag;
}
