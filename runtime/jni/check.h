/* runtime/jni/check.h: -Xcheck:jni. Doubtful use of JNI gets a warning, and wrong use ends the process.
 *
 * Call the checks through CHECKED; check_fail, check_lend and check_take_back also serve without the flag.
 * All but check_entry need a running thread, and reach no safepoint.
 */
#pragma once
#include "base/flags.h"
#include "runtime/jni/entry.h"

#define CHECKED(check) (UNLIKELY(flags.CheckJNICalls) ? (check) : (void)0)

/* When the JNI specification lets a function be called, besides the ordinary case. */
typedef enum [[clang::flag_enum]] Leeway : uint8_t {
    LEEWAY_NONE = 0,
    LEEWAY_EXCEPTION = 1 << 0, /* with an exception pending */
    LEEWAY_CRITICAL = 1 << 1,  /* in a critical section */
} Leeway;

void check_entry(JNIEnv *env, Leeway leeway);

/* Native code owes an exception check after a call of Java, until it makes one or returns. */
void check_expect_exception_test(bool expects);

/* check_reference and check_reference_kind accept null, and the other two do not. */
void check_reference(Thread *thread, jobject reference);
void check_object(Thread *thread, jobject reference);
void check_instance(Thread *thread, jobject reference, KnownClass class);
void check_reference_kind(Thread *thread, jobject reference, uintptr_t tag);

/* `element` is TYPE_VOID for any array, and TYPE_LIMIT for any array of primitives. */
void check_array(Thread *thread, jarray array, BasicType element);

/* `owner` is a class if the member is meant to be static, and else an instance. */
void check_field(Thread *thread, jobject owner, const Field *field, BasicType type, bool is_static);
void check_method(Thread *thread, jobject owner, const Method *method, bool is_static);

/* Prints `message` and the Java stack, and aborts. */
[[noreturn]] void check_fail(Thread *thread, const char *message);

/* Memory that is lent to native code. Under -Xcheck:jni it has guards, which giving it back verifies. */
void *check_lend(size_t size);
void check_take_back(Thread *thread, void *memory);
