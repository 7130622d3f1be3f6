#include "harness/report/survey.h"

#include <math.h>

enum {
    SMALL_RUN_CASES = 3,
    // A variant without an index may still keep a small struct.
    BYTES_OF_NOTHING = 1024,
};

static void free_case_view(void *item) {
    CaseView *view = item;
    g_free(view->label);
    g_free(view->input);
    g_array_unref(view->thread_counts);
    g_free(view);
}

static void free_problem_view(void *item) {
    ProblemView *problem = item;
    g_ptr_array_unref(problem->cases);
    g_ptr_array_unref(problem->variants);
    g_free(problem);
}

static GArray *list_thread_counts(const Case *measured) {
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint i = 0; i < measured->measurements->len; i++) {
        int32_t threads = ((const Measurement *)measured->measurements->pdata[i])->threads;
        guint at = 0;
        while (at < counts->len && g_array_index(counts, int32_t, at) < threads) {
            at++;
        }
        if (at == counts->len || g_array_index(counts, int32_t, at) != threads) {
            g_array_insert_val(counts, at, threads);
        }
    }
    return counts;
}

static ProblemView *problem_of(Survey *survey, const Case *measured) {
    for (guint i = 0; i < survey->problems->len; i++) {
        ProblemView *problem = survey->problems->pdata[i];
        if (g_str_equal(problem->sample->problem, measured->problem)) {
            return problem;
        }
    }
    ProblemView *problem = g_new(ProblemView, 1);
    *problem = (ProblemView){measured, g_ptr_array_new_with_free_func(free_case_view), g_ptr_array_new()};
    g_ptr_array_add(survey->problems, problem);
    return problem;
}

static gboolean same_variant(const void *a, const void *b) {
    return g_str_equal(((const Measurement *)a)->variant, ((const Measurement *)b)->variant);
}

static void add_case(ProblemView *problem, const Case *measured) {
    CaseView *view = g_new0(CaseView, 1);
    view->measured = measured;
    view->thread_counts = list_thread_counts(measured);
    view->threads = g_array_index(view->thread_counts, int32_t, 0);
    view->phase = compared_phase(measured);
    view->input = g_path_get_basename(measured->input);
    g_ptr_array_add(problem->cases, view);
    for (guint i = 0; i < measured->measurements->len; i++) {
        if (!g_ptr_array_find_with_equal_func(problem->variants, measured->measurements->pdata[i], same_variant,
                                              NULL)) {
            g_ptr_array_add(problem->variants, measured->measurements->pdata[i]);
        }
    }
}

static void label_cases(const Survey *survey, ProblemView *problem) {
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    bool needs_folders = false, needs_scale = false;
    for (guint i = 0; i < problem->cases->len; i++) {
        const CaseView *view = problem->cases->pdata[i];
        const char *path = g_hash_table_lookup(paths, view->input);
        needs_folders = needs_folders || (path != NULL && !g_str_equal(path, view->measured->input));
        needs_scale = needs_scale || view->measured->scale != 1;
        g_hash_table_insert(paths, view->input, view->measured->input);
    }
    for (guint i = 0; i < problem->cases->len; i++) {
        CaseView *view = problem->cases->pdata[i];
        if (needs_folders) {
            g_free(view->input);
            view->input = g_strdup(view->measured->input);
        }
        GString *label = g_string_new(view->input);
        if (needs_scale) {
            g_string_append_printf(label, ", scale %g", view->measured->scale);
        }
        if (survey->results->machines->len > 1) {
            g_string_append_printf(label, ", machine %u", view->measured->machine + 1);
        }
        view->label = g_string_free(label, FALSE);
    }
}

Survey *survey_new(const Results *results) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){results, 1, palette_new(results), g_ptr_array_new_with_free_func(free_problem_view)};
    for (guint i = 0; i < results->cases->len; i++) {
        const Case *measured = results->cases->pdata[i];
        if (measured->measurements->len > 0) {
            add_case(problem_of(survey, measured), measured);
        }
    }
    for (guint i = 0; i < survey->problems->len; i++) {
        label_cases(survey, survey->problems->pdata[i]);
    }
    return survey;
}

void survey_free(Survey *survey) {
    palette_free(survey->palette);
    g_ptr_array_unref(survey->problems);
    g_free(survey);
}

bool survey_is_small(const Survey *survey) {
    return survey->results->cases->len <= SMALL_RUN_CASES;
}

// The members of a series are the typical inputs, and slow variants are left out of the very largest.
static bool shows_more(const Case *a, const Case *b) {
    if ((a->series != NULL) != (b->series != NULL)) {
        return a->series != NULL;
    }
    if (a->measurements->len != b->measurements->len) {
        return a->measurements->len > b->measurements->len;
    }
    return a->size != b->size ? a->size > b->size : a->scale > b->scale;
}

CaseView *main_case(const ProblemView *problem) {
    CaseView *best = problem->cases->pdata[0];
    for (guint i = 1; i < problem->cases->len; i++) {
        CaseView *view = problem->cases->pdata[i];
        best = shows_more(view->measured, best->measured) ? view : best;
    }
    return best;
}

GPtrArray *featured_cases(const Survey *survey, const ProblemView *problem) {
    if (survey_is_small(survey)) {
        return g_ptr_array_ref(problem->cases);
    }
    GPtrArray *featured = g_ptr_array_new();
    g_ptr_array_add(featured, main_case(problem));
    return featured;
}

const Measurement *find_variant(const CaseView *view, const char *variant) {
    return case_find(view->measured, variant, view->threads);
}

const Measurement *find_failure(const CaseView *view, const char *variant) {
    for (guint i = 0; i < view->measured->measurements->len; i++) {
        const Measurement *measurement = view->measured->measurements->pdata[i];
        if (!measurement->passed && g_str_equal(measurement->variant, variant)) {
            return measurement;
        }
    }
    return NULL;
}

const char *failure_name(const Measurement *failed) {
    return verdict_passes(failed->check.verdict, false) ? "failed" : verdict_name(failed->check.verdict);
}

GPtrArray *rank_variants(const CaseView *view) {
    GPtrArray *ranking = g_ptr_array_new();
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < view->measured->measurements->len; i++) {
        Measurement *measurement = view->measured->measurements->pdata[i];
        if (measurement->threads != view->threads || g_str_equal(measurement->contract, CONTRACT_NONE) ||
            find_failure(view, measurement->variant) != NULL) {
            continue;
        }
        double time = estimate_time(measurement, view->phase).value;
        guint at = 0;
        while (at < times->len && g_array_index(times, double, at) <= time) {
            at++;
        }
        if (!isnan(time)) {
            g_array_insert_val(times, at, time);
            g_ptr_array_insert(ranking, (int)at, measurement);
        }
    }
    return ranking;
}

Estimate speedup_over(const Survey *survey, const Measurement *variant, const Measurement *other, Phase phase) {
    return estimate_speedup(variant, other, phase, survey->comparisons);
}

static const Judgement *judgement_against(const Measurement *measurement, const char *contract) {
    if (g_strcmp0(measurement->check.against, contract) == 0) {
        return &measurement->check;
    }
    for (guint i = 0; i < measurement->differences->len; i++) {
        const Judgement *difference = measurement->differences->pdata[i];
        if (g_str_equal(difference->against, contract)) {
            return difference;
        }
    }
    return NULL;
}

void add_judgement(const CaseView *view, const char *variant, const char *contract, Tally *tally) {
    // Every thread count answers the same queries, so one stands for all: the gravest.
    const Judgement *gravest = NULL;
    for (guint i = 0; i < view->measured->measurements->len; i++) {
        const Measurement *measurement = view->measured->measurements->pdata[i];
        const Judgement *found =
            g_str_equal(measurement->variant, variant) ? judgement_against(measurement, contract) : NULL;
        if (found != NULL && tally_total(&found->tally) > 0 && (gravest == NULL || found->verdict > gravest->verdict)) {
            gravest = found;
        }
    }
    if (gravest != NULL) {
        tally_merge(tally, &gravest->tally);
    }
}

bool prepares_nothing(const Measurement *measurement) {
    return measurement->kept_bytes >= 0 && measurement->kept_bytes <= BYTES_OF_NOTHING;
}
