#include "runtime/link/verify.h"
#include "base/c_heap.h"
#include "base/flags.h"
#include "base/options.h"
#include "base/text.h"
#include "classfile/verifier.h"
#include "runtime/link/load.h"
#include "runtime/link/select.h"
#include "runtime/link/verdict.h"
#include "runtime/model/version.h"
#include "runtime/object/exception.h"
#include "runtime/thread/local_frame.h"

#include <dlfcn.h>

typedef struct Verification {
    Thread *thread;
    Class *class;
    VerdictNotes notes;
} Verification;

static Class *load(void *context, const Symbol *name)
{
    const Verification *verification = context;
    return load_class_from(verification->thread, verification->class, name);
}

static Class *super_of(const Class *class)
{
    return class->super;
}

static const Symbol *name_of(const Class *class)
{
    return class->name;
}

static bool is_protected_from(const Class *accessor, const Class *named, const Symbol *name,
                              const Symbol *descriptor)
{
    if (descriptor->text[0] != '(') {
        const Field *field = select_lookup_field(named, name, descriptor);
        return field && field->access & ACC_PROTECTED && !class_same_package(accessor, field->holder);
    }
    const Method *method = select_lookup_method(named, name, descriptor);
    return method && method->access & ACC_PROTECTED && !class_same_package(accessor, method->holder);
}

static void overhear(void *context, const VerifierQuestion *question)
{
    Verification *verification = context;
    verdict_note(&verification->notes, question);
}

static Verdict check_types(Thread *thread, const ClassVersion *version, char **message)
{
    Class *class = version->class;
    Verification verification = {.thread = thread, .class = class};
    VerifierHost host = {&verification,     class, load, super_of, name_of, class_is_interface,
                         is_protected_from, NULL};
    Verdict verdict;
    if (verdict_recall(version, &host, &verdict))
        return verdict;
    if (!verdict_is_wanted(version))
        return verifier_check(version->file, &host, message);
    host.overhear = overhear;
    verdict = verifier_check(version->file, &host, message);
    verdict_end_notes(&verification.notes, class, verdict);
    return verdict;
}

typedef enum InferenceResult : uint8_t {
    INFERENCE_VERIFY_ERROR,
    INFERENCE_VALID,
    INFERENCE_OUT_OF_MEMORY,
    INFERENCE_CLASS_FORMAT_ERROR,
} InferenceResult;

/* It takes a JNIEnv and a jclass, and calls back through runtime/jdk/old_verifier.c. */
typedef InferenceResult Inference(void *env, Object **class, char *message, int32_t room, int32_t version);

static Inference *find_inference(Thread *thread)
{
    static _Atomic(Inference *) inference;
    if (!inference) {
        OWNED char *path = text_format("%s/lib/libverify.so", options.java_home);
        void *library = dlopen(path, RTLD_LAZY);
        inference = library ? (Inference *)dlsym(library, "VerifyClassForMajorVersion") : NULL;
        if (!inference)
            exception_throw(thread, KNOWN_VerifyError, "Could not link verifier: %s", dlerror());
    }
    return inference;
}

static thread_local const ClassVersion *being_inferred;

const ClassVersion *verify_version_in_question(const Class *class)
{
    return being_inferred && being_inferred->class == class ? being_inferred : &class->first_version;
}

/* JVMS 4.10.2. */
static bool infer_types(Thread *thread, const ClassVersion *version)
{
    const Class *class = version->class;
    Inference *inference = find_inference(thread);
    if (!inference)
        return false;
    size_t room = class->name->length + 1024;
    OWNED char *message = c_heap_allocate(room, 1);
    LOCAL_FRAME(thread);
    Handle mirror = handle_new(thread, class->mirror);
    const ClassVersion *outer = being_inferred;
    being_inferred = version;
    thread_leave_java(thread, THREAD_IN_NATIVE);
    InferenceResult result =
        inference(&thread->jni_functions, mirror.root, message, (int32_t)room, version->file->major_version);
    thread_enter_java(thread);
    being_inferred = outer;

    if (thread->exception || result == INFERENCE_VALID)
        return !thread->exception;
    if (result == INFERENCE_OUT_OF_MEMORY)
        exception_throw_out_of_memory(thread, "no memory left to verify a class");
    else
        exception_throw(thread,
                        result == INFERENCE_CLASS_FORMAT_ERROR ? KNOWN_ClassFormatError : KNOWN_VerifyError,
                        "%s", message);
    return false;
}

static bool is_exempt(const ClassVersion *version)
{
    const Class *class = version->class;
    /* Reflection's accessors break the rules on purpose, and the other four are needed to report a fault. */
    if (class->is_magic_accessor || class == known_classes[KNOWN_Object] ||
        class == known_classes[KNOWN_Class] || class == known_classes[KNOWN_String] ||
        class == known_classes[KNOWN_Throwable])
        return true;
    /* From Java 25 an agent's code is verified in the boot loader's classes too. */
    if (!version_is_first(version) && library_release >= 25)
        return !flags.BytecodeVerificationRemote;
    return class->skips_verification;
}

static bool verify_by_format(Thread *thread, const ClassVersion *version)
{
    uint16_t format = version->file->major_version;
    if (format < JAVA_6)
        return infer_types(thread, version);

    OWNED char *message = NULL;
    Verdict verdict = check_types(thread, version, &message);
    if (verdict == VERDICT_VALID || verdict == VERDICT_LOAD_FAILED)
        return verdict == VERDICT_VALID;
    /* JAVA_6's stack maps are optional. If inference fails too, it decides the error's class, and the first
     * fault gives the message. */
    if (format == JAVA_6 && verdict != VERDICT_UNREADABLE_STACK_MAP) {
        if (infer_types(thread, version))
            return true;
        if (!exception_is(thread, KNOWN_VerifyError) && !exception_is(thread, KNOWN_ClassFormatError))
            return false;
        verdict = exception_is(thread, KNOWN_VerifyError) ? VERDICT_VERIFY_ERROR : VERDICT_CLASS_FORMAT_ERROR;
    }
    exception_throw(thread, verdict == VERDICT_VERIFY_ERROR ? KNOWN_VerifyError : KNOWN_ClassFormatError,
                    "%s", message);
    return false;
}

bool verify_version(Thread *thread, const ClassVersion *version)
{
    if (is_exempt(version))
        return true;
    loader_work_begin(CLASS_WORK_VERIFYING);
    bool is_valid = verify_by_format(thread, version);
    loader_work_end(CLASS_WORK_VERIFYING);
    loader_class_counts.verified++;
    return is_valid;
}
