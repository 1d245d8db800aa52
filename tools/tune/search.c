#include "tools/tune/search.h"

#include "tools/measure/child.h"
#include "tools/measure/program.h"
#include "tools/tune/knobs.h"

#include <math.h>

/* A trial is given up once it has taken this many times the baseline's time or the limit, and a second more.
 */
enum { HOPELESS_FACTOR = 3 };

typedef struct Search {
    const Goal *goal;
    double deadline, timeout;
    GPtrArray *knobs;
    const char **settings; /* of each knob; NULL leaves it alone */
    GHashTable *tried;     /* names of configurations */
    Configuration best;
} Search;

static char *join_settings(const Search *search)
{
    GString *flags = g_string_new(NULL);
    for (guint knob = 0; knob < search->knobs->len; knob++)
        if (search->settings[knob])
            g_string_append_printf(flags, "%s%s", flags->len ? " " : "", search->settings[knob]);
    return g_string_free(flags, false);
}

/* Most candidates lose their first run, and cost no more. */
static bool wins(const Search *search, const Configuration *candidate)
{
    while (candidate->runs->len < SEARCH_RUNS) {
        double left = search->deadline - seconds_now();
        if (left <= 0 || child_interruption())
            return false;
        g_autofree char *fault = NULL;
        Run *run = program_try(candidate, false, fmin(search->timeout, left), &fault);
        if (!run) {
            if (fault && seconds_now() < search->deadline)
                show_progress("Set aside: %s", g_strdelimit(fault, "\n", ' '));
            return false;
        }
        g_ptr_array_add(candidate->runs, run);
        g_autofree char *figure = figure_to_text(search->goal->figure, run->figures[search->goal->figure]);
        show_progress("%10s with %s", figure, candidate->name);
        if (!goal_prefers(search->goal, candidate, &search->best))
            return false;
    }
    return true;
}

static bool try_setting(Search *search, guint knob, const char *setting)
{
    const char *before = search->settings[knob];
    search->settings[knob] = setting;
    char *flags = join_settings(search);
    if (g_hash_table_contains(search->tried, flags)) {
        g_free(flags);
    } else {
        g_hash_table_add(search->tried, flags);
        Configuration candidate = configuration_new(flags, g_strsplit(flags, " ", 0));
        if (wins(search, &candidate)) {
            search->best = candidate;
            return true;
        }
    }
    search->settings[knob] = before;
    return false;
}

Configuration search(const Goal *goal, const Configuration *baseline, double deadline)
{
    g_autoptr(GPtrArray) knobs = knobs_for(goal, configuration_median_run(baseline));
    const char **settings = g_new0(const char *, knobs->len);
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    double seconds = fmax(configuration_median(baseline, FIGURE_SECONDS), goal->limits[FIGURE_SECONDS]);
    Search state = {goal, deadline, HOPELESS_FACTOR * seconds + 1, knobs, settings, tried, *baseline};

    /* One knob can change what is best for another, so the passes go on until one changes nothing. */
    for (bool has_improved = true; has_improved;) {
        has_improved = false;
        for (guint knob = 0; knob < knobs->len; knob++)
            for (char **setting = knobs->pdata[knob]; *setting; setting++)
                has_improved |= try_setting(&state, knob, *setting);
    }
    g_free(settings);
    return state.best;
}
