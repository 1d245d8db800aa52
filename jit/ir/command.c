#include "jit/ir/command.h"

#include "base/flags.h"
#include "base/text.h"
#include "base/vector.h"

#include <fnmatch.h>
#include <stdio.h>
#include <strings.h>

typedef struct Pattern {
    const char *class; /* with slashes */
    const char *method;
    const char *descriptor; /* a prefix of it */
} Pattern;

static VECTOR(Pattern) patterns[COMMAND_COUNT];
static char *pattern_text; /* what they point into */

/* Takes p.C::m, p/C.m, p/C,m or "p/C m", then perhaps a descriptor. */
static bool parse_pattern(char *text, Pattern *pattern)
{
    char *descriptor = strchr(text, '(');
    pattern->descriptor = descriptor ? text_copy(descriptor) : "";
    text[strcspn(text, "(")] = '\0';
    char *end = strstr(text, "::");
    end = end ? end : strpbrk(text, ", ");
    end = end ? end : strrchr(text, '.');
    if (!end)
        return false;
    char *method = end + strspn(end, ":, .");
    method[strcspn(method, ", \t\r")] = '\0';
    *end = '\0';
    text_replace_char(text, '.', '/');
    pattern->class = text;
    pattern->method = method;
    return *text && *method;
}

static bool parse_command(char *line)
{
    static const char *const names[COMMAND_COUNT] = {"exclude", "compileonly", "inline", "dontinline",
                                                     "print"};
    const char *name = strsep(&line, ", ");
    for (int command = 0; line && command < COMMAND_COUNT; command++) {
        Pattern pattern;
        if (strcasecmp(name, names[command]) == 0 && parse_pattern(line + strspn(line, ", "), &pattern)) {
            VECTOR_PUSH(patterns[command], pattern);
            return true;
        }
    }
    return strcasecmp(name, "quiet") == 0;
}

void command_start(void)
{
    if (!flags.CompileCommand)
        return;
    char *rest = pattern_text = text_copy(flags.CompileCommand);
    for (char *line; (line = strsep(&rest, "\n"));) {
        OWNED char *whole = text_copy(line);
        if (*line && !parse_command(line))
            fprintf(stderr,
                    "Kiln: ignoring CompileCommand '%s': expected exclude, compileonly, inline, dontinline "
                    "or print, then Class::method\n",
                    whole);
    }
}

static bool is_named(Command command, const Method *method)
{
    VECTOR_EACH (pattern, patterns[command])
        if (fnmatch(pattern->class, method->holder->name->text, FNM_NOESCAPE) == 0 &&
            fnmatch(pattern->method, method->name->text, FNM_NOESCAPE) == 0 &&
            text_after(method->descriptor->text, pattern->descriptor))
            return true;
    return false;
}

bool command_applies(Command command, const Method *method)
{
    if (command == COMMAND_EXCLUDE && patterns[COMMAND_COMPILEONLY].count &&
        !is_named(COMMAND_COMPILEONLY, method))
        return true;
    return is_named(command, method);
}
