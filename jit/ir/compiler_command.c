#include "jit/ir/compiler_command.h"

#include "base/console.h"
#include "base/flags.h"
#include "base/method_pattern.h"
#include "base/options.h"
#include "base/text.h"

#include <ctype.h>

typedef struct Rule {
    MethodPattern pattern;
    float value; /* of a switch, 0 or 1 */
    atomic_flag has_warned;
} Rule;

static VECTOR(Rule) rules[COMMAND_COUNT];
static bool is_quiet;

static char *next_in_lower_case(char **rest)
{
    char *word = method_pattern_next_word(rest);
    for (char *c = word; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return word;
}

static CompilerCommand command_spelt(const char *name)
{
    static const char *const all_spellings[COMMAND_COUNT] = {
#define X(name, spellings) spellings,
        COMPILE_COMMANDS(X)
#undef X
    };
    CompilerCommand command = 0;
    while (command < COMMAND_COUNT && !text_lists(all_spellings[command], ' ', name))
        command++;
    return command;
}

static void add_rule(CompilerCommand command, MethodPattern pattern, float value)
{
    VECTOR_PUSH(rules[command], (Rule){.pattern = pattern, .value = value});
    /* Each of these two overrides the other. */
    if (value != 0 && (command == COMMAND_INLINE || command == COMMAND_DONTINLINE))
        VECTOR_PUSH(rules[command == COMMAND_INLINE ? COMMAND_DONTINLINE : COMMAND_INLINE],
                    (Rule){.pattern = pattern});
    /* JMH uses blackholes only on a VM that answers so. */
    if (command == COMMAND_BLACKHOLE && !is_quiet)
        console_print("CompileCommand: blackhole %s.%s%s bool blackhole = %s\n", pattern.class,
                      pattern.method, pattern.descriptor, value != 0 ? "true" : "false");
}

/* These three return NULL, or what is wrong. */
static const char *add_command(const char *name, MethodPattern pattern, const char *text)
{
    CompilerCommand command = command_spelt(name);
    if (command == COMMAND_COUNT)
        return "Kiln has only exclude, compileonly, inline, dontinline, blackhole, print, PrintInlining, "
               "CompileThresholdScaling and quiet";
    if (command == COMMAND_BLACKHOLE && !flags.UnlockExperimentalVMOptions)
        return "it is experimental and must be enabled via -XX:+UnlockExperimentalVMOptions";
    long double value;
    if (command == COMMAND_THRESHOLD_SCALING) {
        if (!flag_parse(FLAG_TYPE_DOUBLE, text, &value) || value < 0)
            return "its value must be a number that is not negative";
    } else if (!flag_parse(FLAG_TYPE_BOOL, *text ? text : "true", &value)) {
        return "only true or false may follow the method";
    }
    add_rule(command, pattern, (float)value);
    return NULL;
}

/* The older form: after `option` and the pattern, any number of `name` or `type,name,value`. */
static const char *add_options(MethodPattern pattern, char *rest)
{
    const char *fault = NULL;
    do {
        const char *name = next_in_lower_case(&rest);
        bool has_type = text_lists("bool intx uintx double ccstr ccstrlist", ' ', name);
        if (has_type)
            name = next_in_lower_case(&rest);
        fault = add_command(name, pattern, has_type ? next_in_lower_case(&rest) : "") ?: fault;
    } while (*rest);
    return fault;
}

static const char *parse_line(char *rest)
{
    rest[strcspn(rest, "#")] = '\0';
    const char *name = next_in_lower_case(&rest);
    is_quiet |= text_equals(name, "quiet");
    if (!*name || text_equals(name, "quiet"))
        return *rest ? "nothing may follow quiet" : NULL;
    MethodPattern pattern;
    if (!method_pattern_parse(&rest, &pattern))
        return "expected a command, then package.Class::method and perhaps a descriptor without stars";
    if (text_equals(name, "option"))
        return add_options(pattern, rest);
    const char *value = next_in_lower_case(&rest);
    return *rest ? "a command takes one pattern and at most one value" : add_command(name, pattern, value);
}

static void parse_lines(const char *text)
{
    OWNED char *copy = text_copy(text);
    for (char *rest = copy, *line; (line = strsep(&rest, "\r\n"));) {
        OWNED char *whole = text_copy(line);
        const char *fault = parse_line(line);
        if (fault)
            options_warn("Ignoring CompileCommand '%s': %s", whole, fault);
    }
}

static void parse_compile_only(const char *text)
{
    OWNED char *copy = text_copy(text);
    text_replace_char(copy, '\n', ',');
    for (char *rest = copy, *word; *(word = method_pattern_next_word(&rest));)
        add_rule(COMMAND_COMPILEONLY, method_pattern_parse_abridged(word), 1);
}

void compiler_command_start(void)
{
    if (flags.CompileCommand)
        parse_lines(flags.CompileCommand);
    if (flags.CompileOnly)
        parse_compile_only(flags.CompileOnly);
    /* Start scripts name a file that may be absent, and HotSpot starts without it. */
    OWNED char *file = flags.CompileCommandFile && *flags.CompileCommandFile
                           ? options_read_file("CompileCommand", flags.CompileCommandFile)
                           : NULL;
    if (file)
        parse_lines(file);
}

static Rule *last_match(CompilerCommand command, const Method *method)
{
    for (uint32_t i = rules[command].count; i--;)
        if (method_pattern_matches(&rules[command].at[i].pattern, method->holder->name->text,
                                   method->name->text, method->descriptor->text))
            return &rules[command].at[i];
    return NULL;
}

bool compiler_command_applies(CompilerCommand command, const Method *method)
{
    const Rule *rule = last_match(command, method);
    return rule && rule->value != 0;
}

bool compiler_command_forbids_compiling(const Method *method)
{
    return compiler_command_applies(COMMAND_EXCLUDE, method) ||
           compiler_command_threshold_scaling(method) == 0 ||
           (rules[COMMAND_COMPILEONLY].count && !compiler_command_applies(COMMAND_COMPILEONLY, method));
}

bool compiler_command_makes_blackhole(Method *method)
{
    Rule *rule = last_match(COMMAND_BLACKHOLE, method);
    if (!rule || rule->value == 0)
        return false;
    /* Leaving out any other call would change what the program does. */
    if (method_is_static(method) && !(method->access & ACC_SYNCHRONIZED) &&
        method->result_type == TYPE_VOID && method_has_bytecode(method) &&
        method_bytecode(method)->length == 1)
        return true;
    if (!atomic_flag_test_and_set(&rule->has_warned))
        options_warn("%s.%s%s cannot be a blackhole, which is static, void, empty and not synchronized",
                     method->holder->name->text, method->name->text, method->descriptor->text);
    return false;
}

float compiler_command_threshold_scaling(const Method *method)
{
    const Rule *rule = last_match(COMMAND_THRESHOLD_SCALING, method);
    return (float)flags.CompileThresholdScaling * (rule ? rule->value : 1);
}
