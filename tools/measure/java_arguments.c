#include "tools/measure/java_arguments.h"

#include <glib.h>

static const char *const options_with_value[] = {"-cp",
                                                 "-classpath",
                                                 "--class-path",
                                                 "-p",
                                                 "--module-path",
                                                 "--upgrade-module-path",
                                                 "--add-modules",
                                                 "--enable-native-access",
                                                 "--limit-modules",
                                                 "--add-exports",
                                                 "--add-opens",
                                                 "--add-reads",
                                                 "--patch-module",
                                                 "--source",
                                                 NULL};

/* An @file quotes and comments nearly as a shell does. If in doubt, it may name the program. */
static bool holds_only_options(const char *path)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) words = NULL;
    int count;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL) ||
        !g_shell_parse_argv(g_strdelimit(text, "\r", '\n'), &count, &words, NULL))
        return false;
    /* The launcher expands no @file within another. */
    for (char **word = words; *word; word++)
        if (**word == '@')
            return false;
    return java_arguments_option_count(words) == (size_t)count;
}

size_t java_arguments_option_count(char *const *arguments)
{
    size_t count = 0;
    for (const char *word; (word = arguments[count]); count++) {
        if (g_str_equal(word, "-m") || g_str_equal(word, "--module") || g_str_has_prefix(word, "--module="))
            break;
        if (g_strv_contains(options_with_value, word)) {
            if (!arguments[count + 1])
                break;
            count++;
        } else if (*word != '-' && !(*word == '@' && holds_only_options(word + 1))) {
            break;
        }
    }
    return count;
}
