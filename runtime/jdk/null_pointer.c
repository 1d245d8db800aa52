/* NullPointerException's message, which is made only when someone asks for it. */
#include "base/flags.h"
#include "base/text.h"
#include "classfile/null_message.h"
#include "runtime/frame/backtrace.h"
#include "runtime/jni/entry.h"
#include "runtime/object/java_string.h"

JVM_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable)
{
    JVM_ENTRY(env);
    const Object *exception = jni_object(throwable);
    const Object *backtrace = KNOWN_REF(exception, Throwable_backtrace);
    if (!flags.ShowCodeDetailsInExceptionMessages || !backtrace ||
        KNOWN_FIELD(int32_t, exception, Throwable_depth) == 0 || !backtrace_starts_at_thrower(backtrace))
        return NULL;
    TraceFrame top = backtrace_frame(backtrace, 0);
    if (!method_has_bytecode(top.method))
        return NULL;
    OWNED char *message =
        null_message_build(top.method->version->file, top.method->info, method_bytecode(top.method), top.bci);
    return message ? JVM_RESULT(java_string_from_utf8(thread, message)) : NULL;
}
