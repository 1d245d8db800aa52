/* runtime/service/command_line.h: what a diagnostic command accepts, and reading it from a line of text.
 *
 * Words are separated by white space, and single or double quotes keep a part of one together. An option is
 * `name=value`, or just `name` for a boolean. Other words are the arguments, in order.
 */
#pragma once
#include "base/basics.h"

typedef enum ParameterType : uint8_t { PARAMETER_STRING, PARAMETER_BOOLEAN, PARAMETER_INT } ParameterType;
typedef enum ParameterRole : uint8_t { ROLE_OPTION, ROLE_ARGUMENT, ROLE_OPTIONAL_ARGUMENT } ParameterRole;

typedef struct Parameter {
    const char *name;
    ParameterType type;
    ParameterRole role;
    const char *help;
} Parameter;

enum { MOST_PARAMETERS = 24 };

/* By position among the parameters. NULL if it was not given, or is a boolean that is false. */
typedef struct ParameterValues {
    const char *at[MOST_PARAMETERS];
} ParameterValues;

/* Cuts the next word out of `*rest`, without its quotes. NULL if there is none. */
char *command_line_next_word(char **rest);

/* `parameters` end with a null name, and the values point into `line`. Returns NULL, or what is wrong with
 * the line, which the caller frees. */
char *command_line_parse(char *line, const Parameter *parameters, ParameterValues *values);
