#include "harness/report/survey.h"

#include <math.h>

enum {
    SMALL_RUN_CASES = 3,
    // A variant without an index may still keep a small struct.
    BYTES_OF_NOTHING = 1024,
};

// NAN for one that cannot win: an approximation, or one that failed at any thread count.
static double ranked_time(const CaseView *view, const Measurement *variant) {
    return g_str_equal(variant->contract, CONTRACT_NONE) || find_failure(view, variant->variant) != NULL
               ? NAN
               : estimate_time(variant, view->phase).value;
}

static int faster_first(const void *left, const void *right, void *view) {
    const double a = fmin(ranked_time(view, *(const Measurement *const *)left), INFINITY);
    const double b = fmin(ranked_time(view, *(const Measurement *const *)right), INFINITY);
    return (a > b) - (a < b);
}

static CaseView *view_case(const Case *measured) {
    CaseView *view = KEPT(CaseView, measured, name_of(measured->input), .threads = INT32_MAX,
                          .phase = compared_phase(measured), kept_list());
    FOR_EACH (Measurement, measurement, measured->measurements) {
        view->threads = MIN(view->threads, measurement->threads);
        view->most_threads = MAX(view->most_threads, measurement->threads);
    }
    FOR_EACH (Measurement, measurement, measured->measurements) {
        if (measurement->threads == view->threads) {
            list_add(view->variants, measurement);
        }
    }
    g_ptr_array_sort_with_data(view->variants, faster_first, view);
    return view;
}

// The members of a series are the typical inputs, and slow variants are left out of the very largest.
static bool shows_more(const Case *a, const Case *b) {
    if ((a->trivial != NULL) != (b->trivial != NULL)) {
        return a->trivial == NULL;
    }
    if ((a->series != NULL) != (b->series != NULL)) {
        return a->series != NULL;
    }
    if (a->measurements->len != b->measurements->len) {
        return a->measurements->len > b->measurements->len;
    }
    return a->size != b->size ? a->size > b->size : a->scale > b->scale;
}

static gboolean same_variant(const void *a, const void *b) {
    return g_str_equal(((const Measurement *)a)->variant, ((const Measurement *)b)->variant);
}

static gboolean is_of_problem(const void *problem, const void *name) {
    return g_str_equal(((const ProblemView *)problem)->main->measured->problem, name);
}

static void add_case(Survey *survey, CaseView *view) {
    guint at = survey->problems->len;
    if (!g_ptr_array_find_with_equal_func(survey->problems, view->measured->problem, is_of_problem, &at)) {
        list_add(survey->problems, KEPT(ProblemView, view, kept_list(), kept_list()));
    }
    ProblemView *problem = survey->problems->pdata[at];
    list_add(problem->cases, view);
    problem->main = shows_more(view->measured, problem->main->measured) ? view : problem->main;
    FOR_EACH (Measurement, measurement, view->measured->measurements) {
        if (!g_ptr_array_find_with_equal_func(problem->variants, measurement, same_variant, NULL)) {
            list_add(problem->variants, measurement);
        }
    }
}

static void label_cases(const Survey *survey, const ProblemView *problem) {
    GHashTable *seen = kept_table();
    bool needs_folders = false, needs_scale = false, needs_baseline = false;
    FOR_EACH (CaseView, view, problem->cases) {
        const Case *other = g_hash_table_lookup(seen, view->input), *measured = view->measured;
        const bool same_input = other != NULL && g_str_equal(other->input, measured->input);
        needs_folders |= other != NULL && !same_input;
        needs_baseline |=
            same_input && other->scale == measured->scale && !g_str_equal(other->baseline, measured->baseline);
        needs_scale |= measured->scale != 1;
        g_hash_table_insert(seen, (void *)view->input, (void *)measured);
    }
    FOR_EACH (CaseView, view, problem->cases) {
        const Case *measured = view->measured;
        view->input = needs_folders ? measured->input : view->input;
        view->label = textf("%s%s%s%s", view->input, needs_scale ? textf(", scale %g", measured->scale) : "",
                            needs_baseline ? textf(", %s", measured->baseline) : "",
                            survey->results->machines->len > 1 ? textf(", machine %u", measured->machine + 1) : "");
        view->problem = problem;
        list_add(survey->cases, view);
        if (survey->small || view == problem->main) {
            list_add(survey->featured, view);
        }
    }
}

// Whether a variant that shares a problem with this one has the look.
static bool look_is_taken(const Survey *survey, const Measurement *variant, unsigned look) {
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (Measurement, other, problem->variants) {
            if (g_hash_table_lookup(survey->palette, shown(other->variant)) == GUINT_TO_POINTER(look) &&
                g_ptr_array_find_with_equal_func(problem->variants, variant, same_variant, NULL)) {
                return true;
            }
        }
    }
    return false;
}

const Survey *survey_new(const Results *results) {
    Survey *survey = KEPT(Survey, results, results->cases->len <= SMALL_RUN_CASES, kept_table(), kept_list(),
                          kept_list(), kept_list());
    FOR_EACH (Case, measured, results->cases) {
        if (measured->measurements->len > 0) {
            add_case(survey, view_case(measured));
        }
    }
    FOR_EACH (ProblemView, problem, survey->problems) {
        label_cases(survey, problem);
        FOR_EACH (Measurement, variant, problem->variants) {
            for (unsigned look = 1; !g_hash_table_contains(survey->palette, shown(variant->variant)); look++) {
                if (!look_is_taken(survey, variant, look)) {
                    g_hash_table_insert(survey->palette, (void *)shown(variant->variant), GUINT_TO_POINTER(look));
                }
            }
        }
    }
    return survey;
}

const Measurement *find_variant(const CaseView *view, const char *variant) {
    return variant != NULL ? case_find(view->measured, variant, view->threads) : NULL;
}

const Measurement *find_failure(const CaseView *view, const char *variant) {
    FOR_EACH (Measurement, measurement, view->measured->measurements) {
        if (!measurement->passed && g_str_equal(measurement->variant, variant)) {
            return measurement;
        }
    }
    return NULL;
}

const Measurement *find_fastest(const CaseView *view) {
    const Measurement *first = NULL;
    FOR_EACH (Measurement, variant, view->variants) {
        const bool may_win = view->measured->trivial == NULL && !isnan(ranked_time(view, variant));
        if (may_win && g_str_equal(variant->contract, CONTRACT_EXACT)) {
            return variant;
        }
        first = first == NULL && may_win ? variant : first;
    }
    return first;
}

Speedups speedups_of(const ProblemView *problem, const char *variant, const char *baseline) {
    Speedups found = {0};
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    double least = INFINITY, most = 0, logarithms = 0;
    FOR_EACH (CaseView, view, problem->cases) {
        const double speedup = speedup_in(view, variant, baseline).value;
        if (!isnan(speedup) && view->measured->trivial == NULL) {
            list_add(cases, view->measured);
            found.worst = found.worst == NULL || speedup < least ? view : found.worst;
            found.best = found.best == NULL || speedup > most ? view : found.best;
            found.largest =
                found.largest == NULL || view->measured->size > found.largest->measured->size ? view : found.largest;
            logarithms += log(count_instructions(find_variant(view, variant), view->phase) /
                              count_instructions(find_variant(view, baseline), view->phase));
            least = fmin(least, speedup);
            most = fmax(most, speedup);
        }
    }
    const CaseView *typical = found.largest != NULL ? found.largest : problem->main;
    found.count = cases->len;
    found.instructions = exp(logarithms / cases->len);
    found.overall = estimate_overall(cases, variant, baseline, typical->threads, typical->phase);
    found.prepared = estimate_overall(cases, variant, baseline, typical->threads, PHASE_PREPARE);
    found.threaded = estimate_overall(cases, variant, baseline, typical->most_threads, typical->phase);
    return found;
}

Estimate speedup_in(const CaseView *view, const char *variant, const char *baseline) {
    return speedup_over(find_variant(view, variant), find_variant(view, baseline), view->phase);
}

Estimate speedup_over(const Measurement *variant, const Measurement *other, Phase phase) {
    return estimate_speedup(variant, other, phase, 1);
}

bool is_repeated(const Case *measured) {
    return measured->query_count == 1 && !measured->single_use;
}

bool is_users(const Measurement *measurement) {
    return measurement->origin != ORIGIN_BUILT_IN && measurement->origin != ORIGIN_PEER;
}

bool has_index(const Measurement *measurement) {
    return measurement->prepare->len > 0 && (measurement->kept_bytes < 0 || measurement->kept_bytes > BYTES_OF_NOTHING);
}

Text throughput_text(const Case *measured, const Measurement *measurement) {
    const double seconds = estimate_time(measurement, compared_phase(measured)).value / 1e9;
    return g_strcmp0(measured->size_unit, "byte") == 0 && measured->query_count <= 1 && seconds > 0
               ? textf("%s/s", format_bytes((double)measured->size / seconds).text)
               : NULL;
}

static const char *timing_remark(const Measurement *measurement) {
    return measurement->own_times                                          ? "its own times"
           : measurement->query->len > 0 && measurement->prepare->len == 0 ? "whole process"
                                                                           : NULL;
}

Text variant_text(const Measurement *measurement) {
    return measurement != NULL ? TEXT("{variant}{aside}", measurement->variant, timing_remark(measurement)) : NULL;
}

const char *time_label(const CaseView *view) {
    return view->phase == PHASE_BOTH ? "Time with preparation" : "Time per query";
}

const char *describe_failure(const Case *measured, const Finding *check) {
    const char *detail = finding_gravest(check)->detail;
    if (tally_verdict(&check->tally) == VERDICT_IDENTICAL) {
        return detail != NULL ? detail : verdict_name(check->verdict);
    }
    return textf("against %s, %s%s", check->against,
                 tally_describe(&check->tally, measured->answer_noun, measured->error_unit),
                 detail != NULL ? textf("; %s", detail) : "");
}

const char *describe_differences(const Tally *tally) {
    const char *list = "";
    for (int verdict = VERDICT_INVALID; verdict > VERDICT_IDENTICAL; verdict--) {
        const double share = (double)tally->counts[verdict] / (double)tally_total(tally);
        list = share > 0 ? textf("%s%s%s %s", list, *list != '\0' ? ", " : "", share_text(share),
                                 verdict_name((Verdict)verdict))
                         : list;
    }
    return list;
}

const char *describe_straying(const Measurement *variant) {
    const Tally *tally = &variant->check.tally;
    const uint64_t differing = tally_total(tally) - tally->counts[VERDICT_IDENTICAL];
    return differing > 0 ? textf("%s differ from %s", share_text((double)differing / (double)tally_total(tally)),
                                 variant->check.against)
                         : NULL;
}
