// A figure has two kinds of luck in it: where its processes' memory lay, and which queries were drawn. Each is found by
// leaving out one process, or one batch, at a time. What two variants share is left out of both, and so cancels.
#include "harness/results/statistics.h"

#include "harness/system/quantile.h"

#include <math.h>

// Two or three processes say little of their own spread, so what is usual counts as this many more.
#define USUAL_PROCESS_SPREAD 0.03
#define USUAL_PROCESS_WEIGHT 2.0
// With a single process, an interval spans about a factor of two.
#define LONE_PROCESS_SPREAD 0.16

#define RISK 0.05
// What no number of samples takes away, such as the cost of reading the clock.
#define LEAST_ERROR 0.005
#define MOST_DEGREES 200

// The variance of a logarithm, and the degrees of freedom with which it is known.
typedef struct Spread {
    double variance, degrees;
} Spread;

typedef struct Figure {
    double value; // NAN without samples
    Spread spread;
} Figure;

// The time of one batch in one process.
typedef struct Cell {
    uint64_t batch;
    uint32_t process;
    double queries, nanoseconds;
} Cell;

// What leaving out one process or one batch changes.
typedef struct Omission {
    uint64_t key;
    double change, queries;
} Omission;

typedef struct Time {
    double nanoseconds;
    GArray *processes, *batches; // Omission, with the change of `nanoseconds`
    double repeated;             // the share of the cells whose batch another cell has too
    double unseen;               // the share of all possible queries that was not timed
} Time;

static int by_batch_and_process(const void *first, const void *second) {
    const Cell *a = first;
    const Cell *b = second;
    return a->batch != b->batch ? (a->batch > b->batch) - (a->batch < b->batch)
                                : (a->process > b->process) - (a->process < b->process);
}

static int by_key(const void *first, const void *second) {
    const Omission *a = first;
    const Omission *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static double read_clock(const Sample *sample, Phase phase) {
    return phase == PHASE_QUERY_WALL  ? sample->wall_ns
           : phase == PHASE_QUERY_CPU ? sample->cpu_ns
                                      : sample->nanoseconds;
}

// Preparing is the same work every time, so its repeats give their median. Queries may pay off what others have put
// by, so theirs are added up.
static GArray *list_cells(const GArray *samples, Phase phase) {
    GArray *cells = g_array_sized_new(false, false, sizeof(Cell), samples->len);
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        const Cell cell = {(uint64_t)sample->first_query << 32 | sample->queries, sample->process,
                           MAX(sample->queries, 1), read_clock(sample, phase)};
        g_array_append_val(cells, cell);
    }
    g_array_sort(cells, by_batch_and_process);
    Cell *all = (Cell *)(void *)cells->data;
    g_autofree double *repeats = g_new(double, cells->len);
    guint kept = 0;
    for (guint first = 0, end = 0; first < cells->len; first = end) {
        double sum = 0;
        for (; end < cells->len && by_batch_and_process(&all[end], &all[first]) == 0; end++) {
            sum += repeats[end - first] = all[end].nanoseconds;
        }
        all[kept] = all[first];
        all[kept++].nanoseconds = phase == PHASE_PREPARE ? quantile(repeats, end - first, 0.5) : sum / (end - first);
    }
    return g_array_set_size(cells, kept);
}

static void merge_omissions(GArray *omissions) {
    g_array_sort(omissions, by_key);
    Omission *all = (Omission *)(void *)omissions->data;
    guint kept = 0;
    for (guint i = 0; i < omissions->len; i++) {
        if (kept > 0 && all[kept - 1].key == all[i].key) {
            all[kept - 1].change += all[i].change;
            all[kept - 1].queries += all[i].queries;
        } else {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(omissions, kept);
}

// From what they take off the totals to how they move the quotient.
static void divide_omissions(GArray *omissions, double total, double queries) {
    merge_omissions(omissions);
    for (guint i = 0; i < omissions->len; i++) {
        Omission *omission = &g_array_index(omissions, Omission, i);
        const double left = queries - omission->queries;
        omission->change = left > 0 ? (total - omission->change) / left - total / queries : 0;
    }
}

// Each batch counts by its queries, however often it was repeated.
static Time add_up(const Measurement *measurement, Phase phase) {
    g_autoptr(GArray) cells = list_cells(phase == PHASE_PREPARE ? measurement->prepare : measurement->query, phase);
    const Cell *all = (const Cell *)(void *)cells->data;
    Time time = {.processes = NEW_GARRAY(Omission), .batches = NEW_GARRAY(Omission)};
    double total = 0;
    double queries = 0;
    for (guint first = 0, end = 0; first < cells->len; first = end) {
        double sum = 0;
        for (; end < cells->len && all[end].batch == all[first].batch; end++) {
            sum += all[end].nanoseconds;
        }
        const guint repeats = end - first;
        const double mean = sum / repeats;
        const Omission batch = {all[first].batch, mean * all[first].queries, all[first].queries};
        g_array_append_val(time.batches, batch);
        total += batch.change;
        queries += batch.queries;
        for (guint i = first; i < end; i++) {
            const Omission process =
                repeats == 1
                    ? (Omission){all[i].process, batch.change, batch.queries}
                    : (Omission){all[i].process, batch.queries * (all[i].nanoseconds - mean) / (repeats - 1), 0};
            g_array_append_val(time.processes, process);
        }
    }
    divide_omissions(time.processes, total, queries);
    divide_omissions(time.batches, total, queries);
    time.nanoseconds = cells->len > 0 ? total / queries : NAN;
    time.repeated = 1 - (double)time.batches->len / MAX(cells->len, 1);
    time.unseen = measurement->given_queries > 0 ? fmax(1 - queries / (double)measurement->given_queries, 0) : 1;
    return time;
}

static void time_clear(Time *time) {
    g_array_unref(time->processes);
    g_array_unref(time->batches);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Time, time_clear)

static Time time_of(const Measurement *measurement, Phase phase) {
    Time time = add_up(measurement, phase);
    if (phase == PHASE_BOTH && measurement->prepare->len > 0) {
        g_auto(Time) preparation = add_up(measurement, PHASE_PREPARE);
        time.nanoseconds += preparation.nanoseconds;
        g_array_append_vals(time.processes, preparation.processes->data, preparation.processes->len);
        merge_omissions(time.processes);
    }
    return time;
}

static void add_logarithms(GArray *changes, const GArray *omissions, double nanoseconds, double sign) {
    for (guint i = 0; i < omissions->len; i++) {
        Omission omission = g_array_index(omissions, Omission, i);
        omission.change = sign * log(fmax(1 + omission.change / nanoseconds, 1e-9));
        g_array_append_val(changes, omission);
    }
}

// Where a few omissions carry all the variance, as with rare slow queries, there are only so many degrees of freedom.
static Spread spread_of(GArray *changes) {
    merge_omissions(changes);
    const double count = changes->len;
    double mean = 0;
    for (guint i = 0; i < changes->len; i++) {
        mean += g_array_index(changes, Omission, i).change / count;
    }
    double squares = 0;
    double fourths = 0;
    for (guint i = 0; i < changes->len; i++) {
        const double deviation = g_array_index(changes, Omission, i).change - mean;
        squares += deviation * deviation;
        fourths += deviation * deviation * deviation * deviation;
    }
    const double degrees = 2 * squares * squares / fmax(fourths - squares * squares / count, 0);
    return (Spread){squares * (count - 1) / count, fmax(fmin(degrees, count - 1), 1)};
}

// That of the sum of two independent logarithms, after Welch and Satterthwaite.
static Spread spread_add(Spread a, Spread b) {
    const double sum = a.variance + b.variance;
    const double doubt = a.variance * a.variance / a.degrees + b.variance * b.variance / b.degrees;
    return (Spread){sum, doubt > 0 ? sum * sum / doubt : a.degrees};
}

// What is usual may raise a variance that was seen, but never lowers it.
static Spread with_usual_spread(Spread seen, guint processes) {
    const double usual = pow(processes > 1 ? USUAL_PROCESS_SPREAD : LONE_PROCESS_SPREAD, 2) / processes;
    const double weight = processes - 1.0;
    const double blend = (seen.variance * weight + usual * USUAL_PROCESS_WEIGHT) / (weight + USUAL_PROCESS_WEIGHT);
    return (Spread){fmax(blend, seen.variance),
                    fmin(seen.degrees, weight) + USUAL_PROCESS_WEIGHT * usual / fmax(seen.variance, usual)};
}

// The time of `above`, divided by that of `below` unless that is NULL.
static Figure jackknife(const Measurement *above, const Measurement *below, Phase phase) {
    g_autoptr(GArray) processes = NEW_GARRAY(Omission);
    g_autoptr(GArray) batches = NEW_GARRAY(Omission);
    Figure figure = {1, {0, 1}};
    double repeated = 0;
    double unseen = 0;
    guint fewest = G_MAXUINT;
    for (int side = 0; side < (below != NULL ? 2 : 1); side++) {
        g_auto(Time) time = time_of(side == 0 ? above : below, phase);
        if (!(time.nanoseconds > 0)) {
            return (Figure){below != NULL ? NAN : time.nanoseconds, {0, 1}};
        }
        figure.value = side == 0 ? time.nanoseconds : figure.value / time.nanoseconds;
        add_logarithms(processes, time.processes, time.nanoseconds, side == 0 ? 1 : -1);
        add_logarithms(batches, time.batches, time.nanoseconds, side == 0 ? 1 : -1);
        repeated = fmax(repeated, time.repeated);
        unseen = fmax(unseen, time.unseen);
        fewest = MIN(fewest, time.processes->len);
    }
    // As far as processes have queries of their own, their spread holds that of the queries already.
    Spread of_queries = spread_of(batches);
    of_queries.variance *= unseen;
    const Spread of_both = spread_add(with_usual_spread(spread_of(processes), fewest),
                                      (Spread){of_queries.variance * repeated, of_queries.degrees});
    figure.spread = of_both.variance > of_queries.variance ? of_both : of_queries;
    return figure;
}

// P(|T| < t) for t = sqrt(degrees) tan(angle). With whole degrees of freedom this is a finite sum of powers of the
// cosine.
static double central_probability(double angle, unsigned degrees) {
    const unsigned odd = degrees % 2;
    const double cosine = cos(angle);
    double sum = 0;
    double term = odd ? cosine : 1;
    for (unsigned power = odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_critical_value(double risk, unsigned degrees) {
    double low = 0;
    double high = M_PI_2;
    for (int halving = 0; halving < 48; halving++) {
        const double middle = (low + high) / 2;
        if (central_probability(middle, degrees) < 1 - risk) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sqrt(degrees) * tan(high);
}

static const Figure no_figure = {NAN, {0, 1}};

// Student's interval around the logarithm, with Bonferroni's correction.
static Estimate interval(Figure figure, size_t comparisons) {
    const unsigned degrees = (unsigned)fmin(fmax(round(figure.spread.degrees), 1), MOST_DEGREES);
    const double critical = student_critical_value(RISK / (double)MAX(comparisons, 1), degrees);
    const double reach = exp(fmin(hypot(critical * sqrt(figure.spread.variance), LEAST_ERROR), 50));
    return (Estimate){figure.value, figure.value / reach, figure.value * reach};
}

// Other answers have times, but not a variant that died after some samples.
static bool has_times(const Measurement *measurement) {
    return measurement != NULL &&
           (measurement->passed || (measurement->query->len > 0 && measurement->check.verdict != VERDICT_CRASHED &&
                                    measurement->check.verdict != VERDICT_TIMEOUT));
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

Estimate estimate_overall(const GPtrArray *cases, const char *variant, const char *baseline, int32_t threads,
                          Phase phase) {
    Figure sum = {0, {0, 1}};
    double count = 0;
    for (guint i = 0; i < cases->len; i++) {
        const Case *measured = cases->pdata[i];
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
