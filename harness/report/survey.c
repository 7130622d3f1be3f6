#include "harness/report/survey.h"

#include <math.h>

enum {
    SMALL_RUN_CASES = 3,
    // A variant without an index may still keep a small struct.
    BYTES_OF_NOTHING = 1024,
};

static void free_case_view(void *view) {
    g_ptr_array_unref(((CaseView *)view)->variants);
    g_ptr_array_unref(((CaseView *)view)->ranking);
    g_free(view);
}

static void free_problem_view(void *problem) {
    g_ptr_array_unref(((ProblemView *)problem)->cases);
    g_ptr_array_unref(((ProblemView *)problem)->variants);
    g_free(problem);
}

static int faster_first(const void *left, const void *right, void *view) {
    const double a = estimate_time(*(const Measurement *const *)left, ((const CaseView *)view)->phase).value;
    const double b = estimate_time(*(const Measurement *const *)right, ((const CaseView *)view)->phase).value;
    return (a > b) - (a < b);
}

static CaseView *view_case(const Case *measured) {
    CaseView *view = g_new(CaseView, 1);
    *view = (CaseView){measured,
                       keep(g_path_get_basename(measured->input)),
                       .threads = INT32_MAX,
                       .phase = compared_phase(measured),
                       g_ptr_array_new(),
                       g_ptr_array_new()};
    FOR_EACH (Measurement, measurement, measured->measurements) {
        view->threads = MIN(view->threads, measurement->threads);
        view->most_threads = MAX(view->most_threads, measurement->threads);
    }
    FOR_EACH (Measurement, measurement, measured->measurements) {
        if (measurement->threads != view->threads) {
            continue;
        }
        g_ptr_array_add(view->variants, (void *)measurement);
        if (measured->trivial == NULL && !g_str_equal(measurement->contract, CONTRACT_NONE) &&
            find_failure(view, measurement->variant) == NULL && !isnan(estimate_time(measurement, view->phase).value)) {
            g_ptr_array_add(view->ranking, (void *)measurement);
        }
    }
    g_ptr_array_sort_with_data(view->ranking, faster_first, view);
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
        const ProblemView first = {view, g_ptr_array_new_with_free_func(free_case_view), g_ptr_array_new()};
        g_ptr_array_add(survey->problems, g_memdup2(&first, sizeof first));
    }
    ProblemView *problem = survey->problems->pdata[at];
    g_ptr_array_add(problem->cases, view);
    problem->main = shows_more(view->measured, problem->main->measured) ? view : problem->main;
    FOR_EACH (Measurement, measurement, view->measured->measurements) {
        if (!g_ptr_array_find_with_equal_func(problem->variants, measurement, same_variant, NULL)) {
            g_ptr_array_add(problem->variants, (void *)measurement);
        }
    }
}

static void label_cases(const Survey *survey, const ProblemView *problem) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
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
    for (guint i = 0; i < problem->cases->len; i++) {
        CaseView *view = problem->cases->pdata[i];
        const Case *measured = view->measured;
        view->input = needs_folders ? measured->input : view->input;
        view->label = words("%s%s%s%s", view->input, needs_scale ? words(", scale %g", measured->scale) : "",
                            needs_baseline ? words(", %s", measured->baseline) : "",
                            survey->results->machines->len > 1 ? words(", machine %u", measured->machine + 1) : "");
        view->featured = survey->small || view == problem->main;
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

Survey *survey_new(const Results *results) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){results, results->cases->len <= SMALL_RUN_CASES, g_hash_table_new(g_str_hash, g_str_equal),
                       g_ptr_array_new_with_free_func(free_problem_view)};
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

void survey_free(Survey *survey) {
    g_hash_table_unref(survey->palette);
    g_ptr_array_unref(survey->problems);
    g_free(survey);
    texts_release();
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

const Measurement *fastest_of(const CaseView *view, const char *contract, const Measurement *except) {
    FOR_EACH (Measurement, measurement, view->ranking) {
        if (measurement != except && g_str_equal(measurement->contract, contract)) {
            return measurement;
        }
    }
    return NULL;
}

Estimate speedup_over(const Measurement *variant, const Measurement *other, Phase phase) {
    return estimate_speedup(variant, other, phase, 1);
}

bool is_users(const Measurement *measurement) {
    return measurement->origin != ORIGIN_BUILT_IN && measurement->origin != ORIGIN_PEER;
}

bool has_index(const Measurement *measurement) {
    return measurement->prepare->len > 0 && (measurement->kept_bytes < 0 || measurement->kept_bytes > BYTES_OF_NOTHING);
}
