#include "harness/measure/details.h"

#include "harness/system/quantile.h"
#include "harness/system/terminal.h"

#include <math.h>

enum {
    PERCENTILE_QUERIES = 100, // a slow variant gets more time to reach so many
    LEAST_PER_BIN = 3,
    DIFFICULTY_BINS = 40,
};

// Bin k has the difficulties from 2^k up to 2^(k + 1).
static void chart_difficulty(Exhibit *chart, const char *variant, const QueryTime *times, size_t count) {
    g_autofree double *nanoseconds = g_new(double, count);
    for (int bin = 0; bin < DIFFICULTY_BINS; bin++) {
        size_t members = 0;
        for (size_t i = 0; i < count; i++) {
            if (times[i].difficulty >= 1 && ilogb(times[i].difficulty) == bin) {
                nanoseconds[members++] = times[i].nanoseconds;
            }
        }
        if (members >= LEAST_PER_BIN) {
            exhibit_add_point(chart, variant, ldexp(M_SQRT2, bin), quantile(nanoseconds, members, 0.5));
        }
    }
}

static Latency summarise(const Workload *workload, const QueryTime *times, size_t count) {
    g_autofree double *nanoseconds = g_new(double, count);
    size_t slowest = 0;
    for (size_t i = 0; i < count; i++) {
        nanoseconds[i] = times[i].nanoseconds;
        slowest = times[i].nanoseconds > times[slowest].nanoseconds ? i : slowest;
    }
    Latency latency = {.queries = (uint32_t)count, .slowest_ns = times[slowest].nanoseconds};
    latency.median_ns = quantile(nanoseconds, count, 0.5);
    latency.p99_ns = quantile(nanoseconds, count, 0.99);
    latency.slowest_query = workload->problem->describe_query(workload->input, workload_query(workload, slowest));
    return latency;
}

static bool measure_latency(const Race *race, const Contender *contender, Exhibit *chart) {
    Measurement *measurement = contender->measurement;
    const double pass_seconds = race->pace->latency_seconds / LATENCY_PASSES;
    const double affordable = ceil(pass_seconds / (contender->query_seconds * measurement->threads));
    const double wanted = fmax(affordable, fmin(PERCENTILE_QUERIES, affordable * race->pace->stretch));
    const size_t count = (size_t)fmin(wanted, (double)race->workload->queries.count);
    g_autofree QueryTime *times = g_new(QueryTime, count);
    if (!worker_time_each_query(contender->worker, count, times)) {
        return false;
    }
    measurement->latency = summarise(race->workload, times, count);
    chart_difficulty(chart, measurement->variant, times, count);
    return true;
}

static bool measure_probes(const Problem *problem, const Contender *contender) {
    for (size_t i = 0; problem->probes != NULL && problem->probes[i].name != NULL; i++) {
        double nanoseconds = NAN;
        if (!worker_time_probe(contender->worker, i, &nanoseconds)) {
            return false;
        }
        if (!isnan(nanoseconds)) {
            const ProbeTime time = {g_strdup(problem->probes[i].name), nanoseconds};
            g_ptr_array_add(contender->measurement->probes, g_memdup2(&time, sizeof time));
        }
    }
    return true;
}

void measure_details(const Race *race, int32_t threads, Case *measured) {
    const Problem *problem = race->workload->problem;
    const char *label = problem->difficulty_label != NULL ? problem->difficulty_label : "";
    g_autofree char *title = g_strconcat("Query time against ", label, NULL);
    g_autoptr(Exhibit) chart = exhibit_new(EXHIBIT_CHART, title, "Medians of queries timed one by one, on one thread.");
    exhibit_set_axes(chart, label, true, "query time (ns)", true);
    for (size_t i = 0; i < race->count; i++) {
        Contender *contender = &race->contenders[i];
        if (contender->worker == NULL || contender->measurement->threads != threads ||
            contender->variant->origin == ORIGIN_COMMAND) {
            continue;
        }
        progress_show("%s: single queries of %s", race->title, contender->measurement->variant);
        // A rendering is one query, whose time the rounds have given.
        if (!(problem->query_uses_team || measure_latency(race, contender, chart)) ||
            !measure_probes(problem, contender)) {
            contender_fail(contender);
        }
    }
    if (chart->series->len > 0) {
        g_ptr_array_add(measured->exhibits, g_steal_pointer(&chart));
    }
}
