/* classfile/verifier.h: verification by type checking (JVMS 4.10.1), for class files from JAVA_6 on. */
#pragma once
#include "classfile/class_file.h"

typedef struct Class Class;

typedef enum QuestionKind : uint8_t {
    /* Whether `subject`, a class or an array, is assignable to the class `target`. */
    QUESTION_ASSIGNABLE,
    /* Whether the member of `target`, a superclass, is protected from this class. `subject` is its name. */
    QUESTION_PROTECTED,
    QUESTION_KIND_COUNT,
} QuestionKind;

/* A verdict follows from the class file, the class's name, its superclasses' names and the answers to the
 * verifier's questions. Classes are loaded only to answer those. */
typedef struct VerifierQuestion {
    QuestionKind kind;
    bool answer;
    const Symbol *subject, *target;
    const Symbol *descriptor; /* of the member, or NULL */
} VerifierQuestion;

/* What the verifier asks about other classes. It asks as little as the stock JVM does, since a class that
 * it loads needlessly may be missing. */
typedef struct VerifierHost {
    void *context;
    Class *class; /* the one being verified; its supertypes are loaded */

    /* Loads, as `class`'s loader does, and neither links nor initialises. `name` is no array's. NULL ends
     * the verification with VERDICT_LOAD_FAILED. */
    Class *(*load)(void *context, const Symbol *name);
    Class *(*super_of)(const Class *class);
    const Symbol *(*name_of)(const Class *class);
    bool (*is_interface)(const Class *class);

    /* Whether looking the member up from `named` finds a protected one that is declared outside the
     * run-time package of `accessor`. */
    bool (*is_protected_from)(const Class *accessor, const Class *named, const Symbol *name,
                              const Symbol *descriptor);

    /* Is told each question once it has its answer, and as often as it arises. The symbols last until the
     * verification ends. May be NULL. */
    void (*overhear)(void *context, const VerifierQuestion *question);
} VerifierHost;

typedef enum Verdict : uint8_t {
    VERDICT_VALID,
    VERDICT_VERIFY_ERROR,
    VERDICT_CLASS_FORMAT_ERROR, /* a table that does not fit the code */
    /* A ClassFormatError too, but a JAVA_6 file gets no second try by the old verifier. */
    VERDICT_UNREADABLE_STACK_MAP,
    VERDICT_LOAD_FAILED,
} Verdict;

/* For the three errors `*message` names the class, method and offset, and the caller frees it. */
Verdict verifier_check(const ClassFile *file, const VerifierHost *host, char **message);

/* Asks an earlier verification's questions again, in order, for as long as they get the same answers. So far
 * verifier_check would load the same classes. Gives VERDICT_VALID if all do, VERDICT_VERIFY_ERROR if one does
 * not, or VERDICT_LOAD_FAILED. */
Verdict verifier_ask_again(const VerifierHost *host, const VerifierQuestion *questions, size_t count);
