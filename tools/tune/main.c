/* kiln-tune: searches for the flags that suit one program, and confirms them. */
#include "tools/measure/child.h"
#include "tools/measure/program.h"
#include "tools/tune/search.h"

#include <err.h>
#include <math.h>
#include <stdio.h>

enum { FEWEST_ROUNDS = 6, MOST_ROUNDS = 40, FEWEST_TRIALS = 5 };

/* Of the budget, at least this share is kept for confirming the winner on fresh runs, and the rest goes to
 * the search. Chosen, not measured. */
#define CONFIRMING_SHARE 0.35

static struct {
    char *goal;
    double budget, pause, memory, slowdown;
} asked = {"throughput", 120, INFINITY, INFINITY, 25};

static const GOptionEntry entries[] = {{"goal", 'g', 0, G_OPTION_ARG_STRING, &asked.goal,
                                        "What to improve: throughput (the default), pause or memory", "GOAL"},
                                       {"budget", 0, 0, G_OPTION_ARG_DOUBLE, &asked.budget,
                                        "Finish within about this long (default 120)", "SECONDS"},
                                       {"max-pause", 0, 0, G_OPTION_ARG_DOUBLE, &asked.pause,
                                        "Keep the longest pause within this", "MILLISECONDS"},
                                       {"max-memory", 0, 0, G_OPTION_ARG_DOUBLE, &asked.memory,
                                        "Keep the peak resident memory within this", "MEGABYTES"},
                                       {"max-slowdown", 0, 0, G_OPTION_ARG_DOUBLE, &asked.slowdown,
                                        "Give up no more time than this (default 25)", "PERCENT"},
                                       {0}};

static Goal parse_goal(void)
{
    if (!(asked.budget > 0 && asked.pause > 0 && asked.memory > 0 && asked.slowdown >= 0))
        errx(EXIT_USAGE,
             "--budget, --max-pause and --max-memory must be more than 0, and --max-slowdown at least 0");
    Goal goal = {.limits = {[FIGURE_LONGEST_PAUSE] = isinf(asked.pause) ? 0 : asked.pause,
                            [FIGURE_MEMORY] = isinf(asked.memory) ? 0 : asked.memory}};
    if (g_str_equal(asked.goal, "throughput"))
        goal.figure = FIGURE_SECONDS;
    else if (g_str_equal(asked.goal, "pause"))
        goal.figure = FIGURE_LONGEST_PAUSE;
    else if (g_str_equal(asked.goal, "memory"))
        goal.figure = FIGURE_MEMORY;
    else
        errx(EXIT_USAGE, "the goal '%s' is none of throughput, pause and memory", asked.goal);
    return goal;
}

static void limit_time(Goal *goal, const Configuration *baseline)
{
    goal->limits[FIGURE_SECONDS] =
        run_configuration_median(baseline, FIGURE_SECONDS) * (1 + asked.slowdown / 100);
}

static Configuration measure_baseline(void)
{
    Configuration baseline = run_configuration_new("your options", g_new0(char *, 1));
    program_show_progress("Running with your options");
    while (baseline.runs->len < SEARCH_RUNS) {
        if (!program_run_round(&baseline, 1))
            errx(EXIT_SIGNALLED + child_interruption(), "interrupted before anything was tried");
        double seconds = run_configuration_median(&baseline, FIGURE_SECONDS);
        double needed = ceil(seconds * (SEARCH_RUNS + FEWEST_TRIALS + 2 * FEWEST_ROUNDS));
        if (baseline.runs->len == 1 && needed > asked.budget) {
            program_show_progress("%s", "");
            errx(EXIT_USAGE, "a run takes %.1f s, so searching and confirming need at least --budget %.0f",
                 seconds, needed);
        }
    }
    return baseline;
}

/* `pair` is the baseline and the winner, with no runs. */
static void confirm(const Goal *goal, Configuration pair[2], double deadline)
{
    for (guint done = 0; done < MOST_ROUNDS; done++) {
        if (done >= FEWEST_ROUNDS &&
            (child_clock_seconds() > deadline ||
             statistics_is_conclusive(run_configuration_ratio(&pair[0], &pair[1], goal->figure))))
            return;
        program_show_progress("Confirming, round %u", done + 1);
        if (!program_run_round(pair, 2))
            return;
    }
}

static void print_figures(const Configuration *before, const Configuration *after)
{
    static const Figure shown[] = {FIGURE_SECONDS, FIGURE_LONGEST_PAUSE, FIGURE_MEMORY};
    printf("\n    %s\n\n%-15s %12s %12s\n", after->name, "", "before", "after");
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        g_autofree char *old = run_figure_to_text(shown[i], run_configuration_median(before, shown[i]));
        g_autofree char *new = run_figure_to_text(shown[i], run_configuration_median(after, shown[i]));
        printf("%-15s %12s %12s\n", goal_figure_title(shown[i]), old, new);
    }
}

static int report_interrupted(const Configuration *baseline, const Configuration *best)
{
    if (*best->flags) {
        puts("Interrupted. The best flags so far, which are not confirmed:");
        print_figures(baseline, best);
    } else {
        puts("Interrupted. Nothing so far has beaten your options.");
    }
    return EXIT_SIGNALLED + child_interruption();
}

static int report_no_gain(const Goal *goal, const Configuration *baseline)
{
    Figure broken = goal_broken_limit(goal, baseline);
    Figure figure = broken == FIGURE_COUNT ? goal->figure : broken;
    g_autofree char *value = run_figure_to_text(figure, run_configuration_median(baseline, figure));
    if (broken == FIGURE_COUNT)
        printf("No gain: the defaults, with your options, are as good as anything tried (%s %s).\n",
               goal_figure_title(figure), value);
    else
        printf("Nothing tried keeps within all the limits, --max-slowdown among them. With your options the "
               "%s is %s.\n",
               goal_figure_title(figure), value);
    return broken == FIGURE_COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int report(const Goal *goal, const Configuration *baseline, const Configuration *winner)
{
    Ratio left = run_configuration_ratio(winner, baseline, goal->figure);
    bool is_needed = goal_broken_limit(goal, baseline) != FIGURE_COUNT;
    bool is_gain = left.high < 1;
    if (goal_broken_limit(goal, winner) != FIGURE_COUNT || !goal_prefers(goal, winner, baseline) ||
        !(is_needed || is_gain))
        return report_no_gain(goal, baseline);
    puts("Add these flags after your other options:");
    print_figures(baseline, winner);
    printf("\nConfirmed on %u fresh runs each.", winner->runs->len);
    if (is_needed)
        printf(" They keep within the limits, which your options alone do not.");
    if (is_gain)
        printf(" The %s is %.0f%% less (%.0f%% to %.0f%%, at %d%% confidence).",
               goal_figure_title(goal->figure), 100 * (1 - left.estimate), 100 * (1 - left.high),
               100 * (1 - left.low), CONFIDENCE_PERCENT);
    putchar('\n');
    return EXIT_SUCCESS;
}

int main(int, char **argv)
{
    program_start(argv,
                  "Searches for the flags that suit a Java program, and confirms the gain on fresh runs.",
                  entries);
    Goal goal = parse_goal();
    double deadline = child_clock_seconds() + asked.budget;
    Configuration baseline = measure_baseline();
    limit_time(&goal, &baseline);

    double kept = fmax(CONFIRMING_SHARE * asked.budget,
                       2 * FEWEST_ROUNDS * run_configuration_median(&baseline, FIGURE_SECONDS));
    Configuration best = search_run(&goal, &baseline, deadline - kept);
    Configuration fresh[] = {run_configuration_new(baseline.name, baseline.flags),
                             run_configuration_new(best.name, best.flags)};
    if (*best.flags && !child_interruption())
        confirm(&goal, fresh, deadline);
    program_show_progress("%s", "");

    if (child_interruption())
        return report_interrupted(&baseline, &best);
    if (!*best.flags)
        return report_no_gain(&goal, &baseline);
    limit_time(&goal, &fresh[0]);
    return report(&goal, &fresh[0], &fresh[1]);
}
