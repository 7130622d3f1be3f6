#include "datasets/common/number.h"
#include "harness/cli/pipeline.h"
#include "harness/cli/commands/commands.h"
#include "harness/report/text.h"
#include "harness/results/comparison.h"
#include "harness/results/gate.h"
#include "harness/results/store.h"
#include "harness/system/terminal.h"

#include <math.h>

// Smaller differences come from the allocator's rounding.
#define MEMORY_MARGIN 0.01

// Appends what there is to say about a match, if anything.
typedef void (*Describe)(const Match *match, GString *text);

static bool in_both(const Match *match) {
    return match->before.variant != NULL && match->after.variant != NULL;
}

static void describe_speed(const Match *match, GString *text) {
    if (isnan(match->change.value)) {
        return;
    }
    const Phase phase = compared_phase(match->measured);
    const Estimate before = estimate_speedup(match->before.variant, match->before.baseline, phase, 1);
    const Estimate after = estimate_speedup(match->after.variant, match->after.baseline, phase, 1);
    g_string_append_printf(text, "%s -> %s %s, a change of %s (%s to %s): %s", format_ratio(before.value).text,
                           format_ratio(after.value).text, match->after.baseline->variant,
                           format_ratio(match->change.value).text, format_rounded(match->change.low).text,
                           format_rounded(match->change.high).text, conclusion_name(conclude(match->change)));
}

static void append_verdict(GString *text, const Measurement *measurement) {
    g_string_append(text, measurement == NULL ? "absent" : verdict_name(measurement->check.verdict));
    if (measurement != NULL && !measurement->passed) {
        g_string_append(text, " (failed)");
    }
}

static void describe_verdict(const Match *match, GString *text) {
    const Measurement *before = match->before.variant;
    const Measurement *after = match->after.variant;
    if (match_newly_fails(match) ||
        (in_both(match) && (before->check.verdict != after->check.verdict || before->passed != after->passed))) {
        append_verdict(text, before);
        g_string_append(text, " -> ");
        append_verdict(text, after);
    }
}

static void append_bytes(GString *text, const char *what, int64_t before, int64_t after) {
    if (before >= 0 && after >= 0 && fabs((double)(after - before)) > MEMORY_MARGIN * (double)before) {
        g_string_append_printf(text, "%s%s %s -> %s", text->len > 0 ? ", " : "", what,
                               format_bytes((double)before).text, format_bytes((double)after).text);
    }
}

static void describe_memory(const Match *match, GString *text) {
    if (in_both(match)) {
        append_bytes(text, "kept", match->before.variant->kept_bytes, match->after.variant->kept_bytes);
        append_bytes(text, "peak", match->before.variant->peak_bytes, match->after.variant->peak_bytes);
        append_bytes(text, "scratch", match->before.variant->scratch_bytes, match->after.variant->scratch_bytes);
    }
}

static void describe_gap(const Match *match, GString *text) {
    if (!in_both(match)) {
        g_string_append_printf(text, "only in the %s run", match->after.variant == NULL ? "old" : "new");
    } else if (!match->before.variant->passed || !match->after.variant->passed) {
        g_string_append_printf(text, "failed in the %s run", match->after.variant->passed ? "old" : "new");
    } else if (match->changed_baseline != NULL) {
        g_string_append_printf(text, "the baseline %s may have changed too", match->changed_baseline);
    } else if (match->after.baseline == NULL) {
        g_string_append(text, "neither baseline is in both runs");
    } else if (match->after.baseline != match->after.variant && isnan(match->change.value)) {
        g_string_append(text, "its baseline has no times");
    }
}

static void print_text(int indent, const char *text) {
    g_autofree char *line = printable(text);
    printf("%*s%s\n", indent, "", line);
}

static void print_section(const GArray *matches, const char *title, Describe describe) {
    printf("%s%s%s\n", style_code(stdout, STYLE_BOLD), title, style_code(stdout, STYLE_PLAIN));
    g_autofree char *heading = NULL;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        g_autoptr(GString) text = g_string_new(NULL);
        describe(match, text);
        if (text->len == 0) {
            continue;
        }
        const Measurement *variant = match->after.variant != NULL ? match->after.variant : match->before.variant;
        g_autofree char *label = case_label(match->measured, variant->threads);
        if (g_strcmp0(label, heading) != 0) {
            print_text(2, label);
            g_free(heading);
            heading = g_steal_pointer(&label);
        }
        g_autofree char *line = g_strdup_printf("%-14s %s", variant->variant, text->str);
        print_text(4, line);
    }
    if (heading == NULL) {
        print_text(2, "none");
    }
}

static ExitCode gate_changes(const GArray *matches, double percent, bool must_decide) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    GateOutcome gravest = GATE_NONE;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (!isnan(match->change.value) && match->measured->trivial == NULL) {
            const Ratio ratio = {match->measured, match->after.variant,
                                 estimate_change(match->before, match->after, compared_phase(match->measured), 1)};
            const GateOutcome outcome = gate_judge_ratio(&ratio, match->change, "in the old run", percent, lines);
            gravest = MAX(gravest, outcome);
        }
    }
    if (gravest == GATE_HELD) {
        g_ptr_array_add(lines, g_strdup_printf("held: no variant is over %g%% slower than in the old run", percent));
    }
    return gate_exit(gravest == GATE_NONE ? GATE_UNDECIDED : gravest, lines, must_decide);
}

typedef struct Overview {
    bool shares_variants, shares_ratios, newly_fails;
    const char *changed_baseline;
} Overview;

static Overview survey(const GArray *matches) {
    Overview overview = {0};
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        overview.shares_variants |= in_both(match);
        overview.shares_ratios |= !isnan(match->change.value);
        overview.changed_baseline =
            match->changed_baseline != NULL ? match->changed_baseline : overview.changed_baseline;
        overview.newly_fails |= match_newly_fails(match);
    }
    return overview;
}

// `percent` is NAN without a gate. A gate with nothing to judge is an error, as it could never fail.
static ExitCode judge(const GArray *matches, double percent, bool must_decide, GError **error) {
    const Overview overview = survey(matches);
    if (!overview.shares_variants) {
        set_error(error, "have no variant in common on the same input, scale and thread count");
        return EXIT_BAD_INPUT;
    }
    if (!isnan(percent) && overview.changed_baseline != NULL && !overview.newly_fails) {
        set_error(error,
                  "cannot be compared: their baseline %s is not known to be the same code in both, and if it got "
                  "slower the others would seem faster; time a built-in variant in each run",
                  overview.changed_baseline);
        return EXIT_BAD_INPUT;
    }
    if (!isnan(percent) && !overview.shares_ratios && !overview.newly_fails) {
        set_error(error, "share no ratio to a baseline, which --max-slowdown needs: time two variants in each run");
        return EXIT_BAD_INPUT;
    }
    print_section(matches, "Speed-ups over the baseline, old -> new, with 95% intervals", describe_speed);
    print_section(matches, "Changed verdicts", describe_verdict);
    print_section(matches, "Changed memory", describe_memory);
    print_section(matches, "Times not compared", describe_gap);
    const ExitCode gated = isnan(percent) ? EXIT_FINE : gate_changes(matches, percent, must_decide);
    return overview.newly_fails ? EXIT_VARIANT_FAILED : gated;
}

static Results *load_run(const char *path, GError **error) {
    Results *results = results_load(path, error);
    if (results != NULL && results->cases->len < results->plan->len) {
        warn_user("%s holds only %u of its run's %u cases", path, results->cases->len, results->plan->len);
    }
    return results;
}

static ExitCode run_compare(const Command *command, int argc, char **argv, GError **error) {
    g_autofree char *limit = NULL;
    gboolean must_decide = FALSE;
    const GOptionEntry entries[] = {
        {"max-slowdown", 0, 0, G_OPTION_ARG_FILENAME, &limit,
         "Exit with 3 if a variant has confidently lost more than this against its baseline", "PERCENT"},
        {"must-decide", 0, 0, G_OPTION_ARG_NONE, &must_decide, "Exit with 4 if the gate cannot tell", NULL},
        {0},
    };
    double percent = NAN;
    g_auto(GStrv) paths = cli_parse(command, entries, argc, argv, 2, 2, error);
    if (paths == NULL || !gate_parse_limit("--max-slowdown", limit, &percent, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Results) before = load_run(paths[0], error);
    g_autoptr(Results) after = before == NULL ? NULL : load_run(paths[1], error);
    if (after == NULL) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GArray) matches = match_runs(before, after);
    const ExitCode code = judge(matches, percent, must_decide, error);
    g_prefix_error(error, "%s and %s ", paths[0], paths[1]);
    return code;
}

const Command compare_command = {
    .name = "compare",
    .arguments = "OLD_DIR NEW_DIR",
    .summary = "Show how speed, verdicts and memory changed between two stored runs",
    .example = "isobench compare results-main results-branch --max-slowdown 10",
    .run = run_compare,
};
