#include "harness/results/statistics.h"

#include "harness/results/jackknife.h"
#include "harness/results/student.h"

#include <math.h>

#define RISK 0.05
// What no number of samples takes away, such as the cost of reading the clock.
#define LEAST_ERROR 0.005
#define MOST_DEGREES 200

static const Figure no_figure = {NAN, {0, 1}};

// Student's interval around the logarithm, with Bonferroni's correction.
static Estimate interval(Figure figure, size_t comparisons) {
    const unsigned degrees = (unsigned)fmin(fmax(round(figure.spread.degrees), 1), MOST_DEGREES);
    const double critical = student_critical_value(RISK / (double)MAX(comparisons, 1), degrees);
    const double reach = exp(fmin(hypot(critical * sqrt(figure.spread.variance), LEAST_ERROR), 50));
    return (Estimate){figure.value, figure.value / reach, figure.value * reach};
}

static bool has_times(const Measurement *measurement) {
    return measurement != NULL && measurement->passed;
}

static Figure speedup_of(Pair pair, Phase phase) {
    return has_times(pair.variant) && has_times(pair.baseline) ? jackknife(pair.baseline, pair.variant, phase)
                                                               : no_figure;
}

Phase compared_phase(const Case *measured) {
    return measured->single_use ? PHASE_BOTH : PHASE_QUERY;
}

const Measurement *baseline_of(const Case *measured, const Measurement *variant) {
    return case_find(measured, measured->baseline, variant->threads);
}

Estimate estimate_time(const Measurement *measurement, Phase phase) {
    return interval(has_times(measurement) ? jackknife(measurement, NULL, phase) : no_figure, 1);
}

Estimate estimate_speedup(const Measurement *variant, const Measurement *baseline, Phase phase, size_t comparisons) {
    return interval(speedup_of((Pair){variant, baseline}, phase), comparisons);
}

Estimate estimate_overall(const Results *results, const char *variant, const char *baseline, int32_t threads,
                          Phase phase) {
    Figure sum = {0, {0, 1}};
    double count = 0;
    for (guint i = 0; i < results->cases->len; i++) {
        const Case *measured = results->cases->pdata[i];
        const Pair pair = {case_find(measured, variant, threads), case_find(measured, baseline, threads)};
        const Figure speedup = measured->trivial == NULL ? speedup_of(pair, phase) : no_figure;
        if (!isnan(speedup.value)) {
            sum = (Figure){sum.value + log(speedup.value), spread_add(sum.spread, speedup.spread)};
            count++;
        }
    }
    sum.spread.variance /= count * count;
    return interval(count > 0 ? (Figure){exp(sum.value / count), sum.spread} : no_figure, 1);
}

Estimate estimate_change(Pair before, Pair after, Phase phase, size_t comparisons) {
    const Figure earlier = speedup_of(before, phase);
    const Figure later = speedup_of(after, phase);
    return interval((Figure){later.value / earlier.value, spread_add(earlier.spread, later.spread)}, comparisons);
}

double count_instructions(const Measurement *measurement, Phase phase) {
    if (!has_times(measurement)) {
        return NAN;
    }
    return (phase == PHASE_PREPARE ? 0 : measurement->query_instructions) +
           (phase == PHASE_PREPARE || phase == PHASE_BOTH ? measurement->prepare_instructions : 0);
}

size_t count_timed_queries(const Measurement *measurement) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    for (guint i = 0; i < measurement->query->len; i++) {
        const Sample *sample = &g_array_index(measurement->query, Sample, i);
        count += g_hash_table_add(seen, GUINT_TO_POINTER(sample->first_query)) ? sample->queries : 0;
    }
    return count;
}

GArray *list_ratios(const Results *results) {
    GArray *rows = g_array_new(false, false, sizeof(Ratio));
    for (guint c = 0; c < results->cases->len; c++) {
        const Case *measured = results->cases->pdata[c];
        for (guint m = 0; m < measured->measurements->len; m++) {
            const Measurement *variant = measured->measurements->pdata[m];
            const Measurement *baseline = baseline_of(measured, variant);
            if (variant != baseline) {
                const Ratio row = {measured, variant, estimate_speedup(variant, baseline, compared_phase(measured), 1)};
                g_array_append_val(rows, row);
            }
        }
    }
    return rows;
}

Conclusion conclude(Estimate speedup) {
    if (speedup.low > 1 + NOISE_MARGIN) {
        return CONCLUSION_FASTER;
    }
    return speedup.high < 1 / (1 + NOISE_MARGIN) ? CONCLUSION_SLOWER : CONCLUSION_UNDECIDED;
}

const char *conclusion_name(Conclusion conclusion) {
    static const char *const names[] = {"undecided", "faster", "slower"};
    return names[conclusion];
}
