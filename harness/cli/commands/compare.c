// Two stored runs side by side.
#include "harness/cli/pipeline.h"
#include "harness/cli/settings.h"
#include "harness/report/document.h"
#include "harness/results/store.h"

#include <math.h>

// Smaller differences come from the allocator's rounding.
#define MEMORY_MARGIN 0.01

// One variant on one case and thread count, in both runs or in only one.
typedef struct Match {
    const Case *measured;         // of the new run, if that has the variant
    Pair before, after;           // `variant` is NULL in a run without it, and `baseline` where the runs share none
    Estimate change;              // the new speed-up divided by the old; NAN unless both runs have one
    const char *changed_baseline; // the baseline, if it may have changed and no variant can stand in for it
} Match;

// A file may have been renamed, or been given other queries. So a case has three keys, from the surest to the loosest.
enum {
    KEYS = 3
};

static const char *case_key(const Case *measured, int key) {
    return textf("%d\n%s\n%a\n%" G_GUINT64_FORMAT "\n%s\n%s", key, measured->problem, measured->scale, measured->size,
                 key < 2 ? measured->checksum : "", key != 1 ? measured->input : "");
}

static GHashTable *index_cases(const Results *results) {
    GHashTable *index = kept_table();
    for (guint i = results->cases->len; i-- > 0;) {
        for (int key = 0; key < KEYS; key++) {
            g_hash_table_insert(index, (void *)case_key(results->cases->pdata[i], key), results->cases->pdata[i]);
        }
    }
    return index;
}

static const Case *find_counterpart(GHashTable *index, const Case *measured) {
    const Case *found = NULL;
    for (int key = 0; key < KEYS && found == NULL; key++) {
        found = g_hash_table_lookup(index, case_key(measured, key));
    }
    return found;
}

static bool is_same_code(const Measurement *before, const Measurement *after) {
    return after->origin == ORIGIN_BUILT_IN || after->origin == ORIGIN_PEER ||
           (after->plugin.checksum != NULL && g_strcmp0(before->plugin.checksum, after->plugin.checksum) == 0);
}

// Any variant can serve as the baseline, since all of a case's variants took their rounds together. One that was
// rebuilt cannot: what it lost would show as the others' gain.
static void choose_baseline(Match *match, const Case *earlier) {
    const int32_t threads = match->after.variant->threads;
    const GPtrArray *others = match->measured->measurements;
    const char *const names[] = {earlier->baseline, match->measured->baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(names) + others->len; i++) {
        const char *name =
            i < G_N_ELEMENTS(names) ? names[i] : ((const Measurement *)others->pdata[i - G_N_ELEMENTS(names)])->variant;
        const Measurement *before = case_find(earlier, name, threads);
        const Measurement *after = case_find(match->measured, name, threads);
        if (before == NULL || after == NULL) {
            continue;
        }
        if (is_same_code(before, after)) {
            match->before.baseline = before;
            match->after.baseline = after;
            match->changed_baseline = NULL;
            return;
        }
        match->changed_baseline = match->changed_baseline != NULL ? match->changed_baseline : name;
    }
}

static void warn_of_differences(const Case *earlier, const Case *later) {
    if (!g_str_equal(earlier->checksum, later->checksum)) {
        warn_user("%s on %s: the input or the queries differ between the runs", later->problem, later->input);
    }
    if (!g_str_equal(earlier->baseline, later->baseline)) {
        warn_user("%s: the old run's baseline is %s and the new run's is %s", later->problem, earlier->baseline,
                  later->baseline);
    }
}

static void match_case(GPtrArray *pairings, const Case *earlier, const Case *later, GHashTable *matched) {
    FOR_EACH (Measurement, variant, later->measurements) {
        Match *match = KEPT(Match, .measured = later, .after.variant = variant);
        match->before.variant = earlier == NULL ? NULL : case_find(earlier, variant->variant, variant->threads);
        if (match->before.variant != NULL) {
            set_add(matched, match->before.variant);
            choose_baseline(match, earlier);
        }
        list_add(pairings, match);
    }
}

static bool has_ratio(const Match *match) {
    return match->after.baseline != NULL && match->after.baseline != match->after.variant;
}

static void estimate_changes(const GPtrArray *pairings) {
    size_t comparisons = 0;
    for (guint i = 0; i < pairings->len; i++) {
        comparisons += has_ratio(pairings->pdata[i]);
    }
    FOR_EACH (Match, match, pairings) {
        match->change = has_ratio(match)
                            ? estimate_change(match->before, match->after, compared_phase(match->measured), comparisons)
                            : (Estimate){NAN, NAN, NAN};
    }
}

// The Match of every measurement: first those of the new run in its order, then those that only the old one has.
// Warns about cases that are compared although their data or baselines differ.
static GPtrArray *match_runs(const Results *before, const Results *after) {
    GPtrArray *pairings = kept_list();
    GHashTable *index = index_cases(before);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    FOR_EACH (Case, later, after->cases) {
        const Case *earlier = find_counterpart(index, later);
        if (earlier != NULL) {
            warn_of_differences(earlier, later);
        }
        match_case(pairings, earlier, later, matched);
    }
    FOR_EACH (Case, earlier, before->cases) {
        FOR_EACH (Measurement, variant, earlier->measurements) {
            if (!g_hash_table_contains(matched, variant)) {
                list_add(pairings, KEPT(Match, .measured = earlier, .before.variant = variant));
            }
        }
    }
    estimate_changes(pairings);
    return pairings;
}

// Whether the variant fails in the new run, and did not in the old.
static bool match_newly_fails(const Match *match) {
    return match->after.variant != NULL && !match->after.variant->passed &&
           (match->before.variant == NULL || match->before.variant->passed);
}

static bool in_both(const Match *match) {
    return match->before.variant != NULL && match->after.variant != NULL;
}

static const char *describe_verdict(const Measurement *measurement) {
    return measurement == NULL
               ? "absent"
               : textf("%s%s", verdict_name(measurement->check.verdict), measurement->passed ? "" : " (failed)");
}

static Text verdict_text(const Match *match) {
    const char *before = describe_verdict(match->before.variant), *after = describe_verdict(match->after.variant);
    return match_newly_fails(match) || (in_both(match) && !g_str_equal(before, after)) ? textf("%s → %s", before, after)
                                                                                       : NULL;
}

static Text growth_text(int64_t before, int64_t after) {
    return before >= 0 && after >= 0 && fabs((double)(after - before)) > MEMORY_MARGIN * (double)before
               ? textf("%s → %s", bytes_text(before), bytes_text(after))
               : NULL;
}

static Text gap_text(const Match *match) {
    const Pair after = match->after;
    return !in_both(match) ? textf("only in the %s run", after.variant == NULL ? "old" : "new")
           : !match->before.variant->passed || !after.variant->passed
               ? textf("failed in the %s run", after.variant->passed ? "old" : "new")
           : match->changed_baseline != NULL
               ? TEXT("the baseline {variant} may have changed too", match->changed_baseline)
           : after.baseline == NULL          ? "neither baseline is in both runs"
           : after.baseline == after.variant ? "it is the baseline"
           : isnan(match->change.value)      ? "its baseline has no times"
                                             : NULL;
}

static Text pair_text(const Match *match, Pair pair) {
    const Estimate speedup = estimate_speedup(pair.variant, pair.baseline, compared_phase(match->measured), 1);
    return isnan(match->change.value) ? NULL : ratio_text(speedup.value);
}

static void add_matches(Document *document, const GPtrArray *pairings) {
    Part *table = NULL;
    FOR_EACH (Match, match, pairings) {
        const Measurement *before = match->before.variant, *after = match->after.variant,
                          *either = after != NULL ? after : before;
        const Text title = shown(case_label(match->measured, either->threads));
        if (table == NULL || !g_str_equal(title, table->text)) {
            table = TABLE(document, title, NULL, "Variant", "Old speed-up", "New speed-up", "Change", "Not compared",
                          "Verdict", "Keeps", "Peak", "Scratch");
        }
        ROW(table, TEXT("{variant}", either->variant), pair_text(match, match->before), pair_text(match, match->after),
            speedup_text(match->change), gap_text(match), verdict_text(match));
        if (before != NULL && after != NULL) {
            table_add_cell(table, growth_text(before->kept_bytes, after->kept_bytes));
            table_add_cell(table, growth_text(before->peak_bytes, after->peak_bytes));
            table_add_cell(table, growth_text(before->scratch_bytes, after->scratch_bytes));
        }
    }
}

static GateOutcome add_gate(Document *document, const GPtrArray *pairings, double percent) {
    GPtrArray *lines = kept_list();
    GateOutcome gravest = GATE_NONE;
    FOR_EACH (Match, match, pairings) {
        if (!isnan(match->change.value) && match->measured->trivial == NULL) {
            const Ratio ratio = {match->measured, match->after.variant,
                                 estimate_change(match->before, match->after, compared_phase(match->measured), 1)};
            const GateOutcome outcome = gate_judge_ratio(&ratio, match->change, "in the old run", percent, lines);
            gravest = MAX(gravest, outcome);
        }
    }
    if (gravest == GATE_HELD) {
        list_add(lines, textf("held: no variant is over %g%% slower than in the old run", percent));
    }
    FOR_EACH (char, line, lines) {
        document_say(document, PART_ITEM, shown(line));
    }
    return gravest == GATE_NONE ? GATE_UNDECIDED : gravest;
}

// A gate with nothing to judge is an error, as it could never fail.
static bool can_compare(const GPtrArray *pairings, bool is_gated, GError **error) {
    bool shares_variants = false, shares_ratios = false;
    const char *changed_baseline = NULL;
    FOR_EACH (Match, match, pairings) {
        shares_variants |= in_both(match);
        shares_ratios |= !isnan(match->change.value);
        changed_baseline = match->changed_baseline != NULL ? match->changed_baseline : changed_baseline;
    }
    if (!shares_variants) {
        return FAIL(error, "have no variant in common on the same input, scale and thread count");
    }
    if (is_gated && changed_baseline != NULL) {
        return FAIL(error,
                    "cannot be compared: their baseline %s is not known to be the same code in both, and if it got "
                    "slower the others would seem faster; time a built-in variant in each run",
                    changed_baseline);
    }
    return !is_gated || shares_ratios ||
           FAIL(error, "share no ratio to a baseline, which --max-slowdown needs: time two variants in each run");
}

static Results *load_run(const char *path, GError **error) {
    Results *results = results_load(path, error);
    if (results != NULL && results->cases->len < results->plan->len) {
        warn_user("%s holds only %u of its run's %u cases", path, results->cases->len, results->plan->len);
    }
    return results;
}

static ExitCode run_compare(Settings *settings, GError **error) {
    Words paths = settings->arguments;
    double percent = NAN;
    if (!gate_parse_limit("--max-slowdown", flag_value(settings, "max-slowdown"), &percent, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Results) before = load_run(paths[0], error);
    g_autoptr(Results) after = before == NULL ? NULL : load_run(paths[1], error);
    if (after == NULL) {
        return EXIT_BAD_INPUT;
    }
    const GPtrArray *pairings = match_runs(before, after);
    bool newly_fails = false;
    for (guint i = 0; i < pairings->len; i++) {
        newly_fails |= match_newly_fails(pairings->pdata[i]);
    }
    if (!can_compare(pairings, !isnan(percent) && !newly_fails, error)) {
        g_prefix_error(error, "%s and %s ", paths[0], paths[1]);
        return EXIT_BAD_INPUT;
    }
    Document *document = document_new();
    add_matches(document, pairings);
    const GateOutcome gate = isnan(percent) ? GATE_NONE : add_gate(document, pairings, percent);
    render_console(document, stdout);
    return newly_fails ? EXIT_VARIANT_FAILED : gate_exit(gate, flag_value(settings, "must-decide") != NULL);
}

static const Flag flags[] = {
    {"max-slowdown", "PERCENT",
     .help = "Exit with 3 if a variant has confidently lost more than this against its baseline"},
    {"must-decide", .help = "Exit with 4 if the gate cannot tell"},
    {0},
};

const Command compare_command = {
    .name = "compare",
    .arguments = "OLD_DIR NEW_DIR",
    .summary = "Show how speed, verdicts and memory changed between two stored runs",
    .example = "isobench compare results-main results-branch --max-slowdown 10",
    .run = run_compare,
    .count = {2, 2},
    .flags = flags,
};
