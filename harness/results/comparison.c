#include "harness/results/comparison.h"

#include <math.h>

// A file may have been renamed, or been given other queries. So a case has three keys, from the surest to the loosest.
enum {
    KEYS = 3
};

static char *case_key(const Case *measured, int key) {
    return g_strdup_printf("%d\n%s\n%a\n%" G_GUINT64_FORMAT "\n%s\n%s", key, measured->problem, measured->scale,
                           measured->size, key < 2 ? measured->checksum : "", key != 1 ? measured->input : "");
}

static GHashTable *index_cases(const Results *results) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = results->cases->len; i-- > 0;) {
        for (int key = 0; key < KEYS; key++) {
            g_hash_table_insert(index, case_key(results->cases->pdata[i], key), results->cases->pdata[i]);
        }
    }
    return index;
}

static const Case *find_counterpart(GHashTable *index, const Case *measured) {
    const Case *found = NULL;
    for (int key = 0; key < KEYS && found == NULL; key++) {
        g_autofree char *name = case_key(measured, key);
        found = g_hash_table_lookup(index, name);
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

static void match_case(GArray *matches, const Case *earlier, const Case *later, GHashTable *matched) {
    for (guint i = 0; i < later->measurements->len; i++) {
        const Measurement *variant = later->measurements->pdata[i];
        Match match = {.measured = later, .after.variant = variant};
        match.before.variant = earlier == NULL ? NULL : case_find(earlier, variant->variant, variant->threads);
        if (match.before.variant != NULL) {
            g_hash_table_add(matched, (void *)match.before.variant);
            choose_baseline(&match, earlier);
        }
        g_array_append_val(matches, match);
    }
}

static void add_unmatched(GArray *matches, const Case *earlier, GHashTable *matched) {
    for (guint i = 0; i < earlier->measurements->len; i++) {
        const Match match = {.measured = earlier, .before.variant = earlier->measurements->pdata[i]};
        if (!g_hash_table_contains(matched, match.before.variant)) {
            g_array_append_val(matches, match);
        }
    }
}

static bool has_ratio(const Match *match) {
    return match->after.baseline != NULL && match->after.baseline != match->after.variant;
}

static void estimate_changes(GArray *matches) {
    size_t comparisons = 0;
    for (guint i = 0; i < matches->len; i++) {
        comparisons += has_ratio(&g_array_index(matches, Match, i));
    }
    for (guint i = 0; i < matches->len; i++) {
        Match *match = &g_array_index(matches, Match, i);
        match->change = has_ratio(match)
                            ? estimate_change(match->before, match->after, compared_phase(match->measured), comparisons)
                            : (Estimate){NAN, NAN, NAN};
    }
}

GArray *match_runs(const Results *before, const Results *after) {
    GArray *matches = g_array_new(false, false, sizeof(Match));
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL), index = index_cases(before);
    for (guint i = 0; i < after->cases->len; i++) {
        const Case *later = after->cases->pdata[i];
        const Case *earlier = find_counterpart(index, later);
        if (earlier != NULL) {
            warn_of_differences(earlier, later);
        }
        match_case(matches, earlier, later, matched);
    }
    for (guint i = 0; i < before->cases->len; i++) {
        add_unmatched(matches, before->cases->pdata[i], matched);
    }
    estimate_changes(matches);
    return matches;
}

bool match_newly_fails(const Match *match) {
    return match->after.variant != NULL && !match->after.variant->passed &&
           (match->before.variant == NULL || match->before.variant->passed);
}
