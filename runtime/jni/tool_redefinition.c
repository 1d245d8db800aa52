/* runtime/jni/tool_redefinition.c: JVMTI's functions that redefine and retransform classes. */
#include "base/c_heap.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/jni/tool_entry.h"
#include "runtime/link/message.h"
#include "runtime/link/redefine.h"
#include "runtime/object/exception.h"

static const jvmtiError errors_of_shape[] = {
    [SHAPE_UNCHANGED] = JVMTI_ERROR_NONE,
    [SHAPE_OTHER_NAME] = JVMTI_ERROR_NAMES_DONT_MATCH,
    [SHAPE_OTHER_SUPERTYPES] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED,
    [SHAPE_OTHER_MODIFIERS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED,
    [SHAPE_OTHER_ATTRIBUTES] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
    [SHAPE_OTHER_FIELDS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [SHAPE_ADDED_METHOD] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED,
    [SHAPE_DELETED_METHOD] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED,
    [SHAPE_OTHER_METHOD_MODIFIERS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED,
};

/* An error's number says little, so the exception's message goes to the log. */
static jvmtiError take_error(Thread *thread)
{
    jvmtiError error = exception_is(thread, KNOWN_UnsupportedClassVersionError)
                           ? JVMTI_ERROR_UNSUPPORTED_VERSION
                       : exception_is(thread, KNOWN_ClassFormatError) ? JVMTI_ERROR_INVALID_CLASS_FORMAT
                       : exception_is(thread, KNOWN_OutOfMemoryError) ? JVMTI_ERROR_OUT_OF_MEMORY
                       : exception_is(thread, KNOWN_LinkageError)     ? JVMTI_ERROR_FAILS_VERIFICATION
                                                                      : JVMTI_ERROR_INTERNAL;
    SCRATCH_ARENA(arena);
    log_line(LOG_REDEFINITION, LOG_INFO, "refused: %s", message_exception(&arena, exception_take(thread)));
    return error;
}

/* NULL unless the reference is to a Class. */
static Class *class_or_null(jclass reference)
{
    const Object *object = jni_object(reference);
    return object && object_class(object) == known_classes[KNOWN_Class] ? class_of_mirror(object) : NULL;
}

static jvmtiError redefine(Thread *thread, const Redefinition *batch, jint count)
{
    for (const Redefinition *request = batch; request < batch + count; request++) {
        if (!request->class)
            return JVMTI_ERROR_INVALID_CLASS;
        if (!redefine_is_possible(request->class))
            return JVMTI_ERROR_UNMODIFIABLE_CLASS;
        handle_new(thread, request->class->mirror);
    }
    ShapeChange change = redefine_classes(thread, batch, (size_t)count);
    return thread->exception ? take_error(thread) : errors_of_shape[change];
}

static jvmtiError redefine_all(jvmtiEnv *env, jint count, const jvmtiClassDefinition *definitions)
{
    TOOL_ENTRY();
    if (!tool_capabilities(env)->can_redefine_classes)
        return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0 || !definitions)
        return count < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_NULL_POINTER;
    OWNED Redefinition *batch = c_heap_allocate((size_t)count + 1, sizeof *batch);
    for (jint i = 0; i < count; i++) {
        const jvmtiClassDefinition *definition = &definitions[i];
        if (!definition->class_bytes || definition->class_byte_count <= 0)
            return definition->class_byte_count <= 0 ? JVMTI_ERROR_INVALID_CLASS_FORMAT
                                                     : JVMTI_ERROR_NULL_POINTER;
        batch[i] = (Redefinition){class_or_null(definition->klass), definition->class_bytes,
                                  (size_t)definition->class_byte_count};
    }
    return redefine(thread, batch, count);
}

static jvmtiError retransform_all(jvmtiEnv *env, jint count, const jclass *classes)
{
    TOOL_ENTRY();
    if (!tool_capabilities(env)->can_retransform_classes)
        return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0 || !classes)
        return count < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_NULL_POINTER;
    OWNED Redefinition *batch = c_heap_allocate((size_t)count + 1, sizeof *batch);
    for (jint i = 0; i < count; i++)
        batch[i].class = class_or_null(classes[i]);
    return redefine(thread, batch, count);
}

static jvmtiError is_modifiable_class(jvmtiEnv *, jclass reference, jboolean *is_modifiable)
{
    TOOL_ENTRY();
    const Class *class = class_or_null(reference);
    if (!class)
        return JVMTI_ERROR_INVALID_CLASS;
    *is_modifiable = redefine_is_possible(class);
    return JVMTI_ERROR_NONE;
}

void tool_add_redefinition_functions(struct jvmtiInterface_1_ *table)
{
    table->RedefineClasses = redefine_all;
    table->RetransformClasses = retransform_all;
    table->IsModifiableClass = is_modifiable_class;
}
