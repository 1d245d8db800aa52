#include "runtime/service/command_line.h"

#include "base/flags.h"
#include "base/text.h"

static const char white_space[] = " \t\r\n";

/* A quote that is never closed is an ordinary character, as in a file's name. */
char *command_line_next_word(char **rest)
{
    char *from = *rest + strspn(*rest, white_space);
    char *word = from;
    char *to = from;
    if (!*from)
        return NULL;
    while (*from && !strchr(white_space, *from)) {
        char *closing = *from == '"' || *from == '\'' ? strchr(from + 1, *from) : NULL;
        if (!closing) {
            *to++ = *from++;
            continue;
        }
        while (++from < closing)
            *to++ = *from;
        from++;
    }
    *rest = from + (*from != '\0');
    *to = '\0';
    return word;
}

/* Narrows `*word` to the value, which is NULL if an option has none. */
static const Parameter *parameter_for(const char **word, const Parameter *parameters, const bool *is_given)
{
    for (const Parameter *option = parameters; option->name; option++) {
        const char *rest = option->role == ROLE_OPTION ? text_after(*word, option->name) : NULL;
        if (rest && (!*rest || *rest == '=')) {
            *word = *rest ? rest + 1 : NULL;
            return option;
        }
    }
    for (const Parameter *argument = parameters; argument->name && **word != '-'; argument++)
        if (argument->role != ROLE_OPTION && !is_given[argument - parameters])
            return argument;
    return NULL;
}

static char *read_value(const Parameter *parameter, const char *text, const char **value)
{
    long double number;
    if (parameter->type == PARAMETER_BOOLEAN) {
        if (text && strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
            return text_format("The option '%s' must be true or false, not '%s'.", parameter->name, text);
        *value = !text || strcasecmp(text, "true") == 0 ? "true" : NULL;
        return NULL;
    }
    if (!text)
        return text_format("The option '%s' needs a value.", parameter->name);
    if (parameter->type == PARAMETER_INT && !flag_parse(FLAG_TYPE_INT, text, &number))
        return text_format("The option '%s' must be an integer, not '%s'.", parameter->name, text);
    *value = text;
    return NULL;
}

char *command_line_parse(char *line, const Parameter *parameters, ParameterValues *values)
{
    bool is_given[MOST_PARAMETERS] = {false};
    *values = (ParameterValues){0};
    for (const char *word; (word = command_line_next_word(&line));) {
        const Parameter *parameter = parameter_for(&word, parameters, is_given);
        if (!parameter)
            return text_format("Unknown argument '%s' in diagnostic command.", word);
        ptrdiff_t index = parameter - parameters;
        if (is_given[index])
            return text_format("The option '%s' is given twice.", parameter->name);
        is_given[index] = true;
        char *fault = read_value(parameter, word, &values->at[index]);
        if (fault)
            return fault;
    }
    for (const Parameter *parameter = parameters; parameter->name; parameter++)
        if (parameter->role == ROLE_ARGUMENT && !is_given[parameter - parameters])
            return text_format("The argument '%s' is mandatory.", parameter->name);
    return NULL;
}
