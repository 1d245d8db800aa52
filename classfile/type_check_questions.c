/* All that the type checker wants to know of other classes. */
#include "classfile/type_check.h"

static Class *load(TypeChecker *checker, const Symbol *name)
{
    CheckedType type = checked_named(name);
    Class *class = type == checker->self ? checker->host->class : map_get(&checker->classes, type);
    if (class)
        return class;
    class = checker->host->load(checker->host->context, name);
    if (!class) {
        checker->verdict = VERDICT_LOAD_FAILED;
        longjmp(checker->failure, 1);
    }
    map_put(&checker->classes, type, class);
    return class;
}

bool type_check_is_superclass(const TypeChecker *checker, CheckedType type)
{
    const VerifierHost *host = checker->host;
    for (const Class *super = host->super_of(host->class); super; super = host->super_of(super))
        if (host->name_of(super) == checked_name(type))
            return true;
    return false;
}

/* Any object passes for any interface; invokeinterface checks it when it runs. */
static bool is_assignable(TypeChecker *checker, const Symbol *from, const Symbol *to)
{
    const VerifierHost *host = checker->host;
    const Class *target = load(checker, to);
    if (checked_is_array(checked_named(from)))
        return to == SYMBOL("java/lang/Cloneable") || to == SYMBOL("java/io/Serializable");
    if (host->is_interface(target))
        return true;
    const Class *class = load(checker, from);
    while (class && class != target)
        class = host->super_of(class);
    return class != NULL;
}

bool type_check_ask(TypeChecker *checker, VerifierQuestion question)
{
    const VerifierHost *host = checker->host;
    question.answer = question.kind == QUESTION_ASSIGNABLE
                          ? is_assignable(checker, question.subject, question.target)
                          : host->is_protected_from(host->class, load(checker, question.target),
                                                    question.subject, question.descriptor);
    if (host->overhear)
        host->overhear(host->context, &question);
    return question.answer;
}

static void ask_all(TypeChecker *checker, const VerifierQuestion *questions, size_t count)
{
    if (setjmp(checker->failure))
        return;
    for (size_t i = 0; i < count && checker->verdict == VERDICT_VALID; i++)
        if (type_check_ask(checker, questions[i]) != questions[i].answer)
            checker->verdict = VERDICT_VERIFY_ERROR;
}

Verdict verifier_ask_again(const VerifierHost *host, const VerifierQuestion *questions, size_t count)
{
    TypeChecker checker = {.host = host, .self = checked_named(host->name_of(host->class))};
    checker.classes.arena = &checker.arena;
    ask_all(&checker, questions, count);
    arena_release(&checker.arena);
    return checker.verdict;
}
