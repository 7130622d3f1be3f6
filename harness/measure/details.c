#include "harness/measure/details.h"

#include "harness/system/quantile.h"
#include "harness/system/terminal.h"

#include <math.h>

enum {
    PERCENTILE_QUERIES = 100, // a slow variant gets more time to reach so many
    LATENCY_PASSES = 3,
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

// Each pass is in another process, so that none is a repeat. A query keeps its least time: a slow one is slow each
// time, an interrupt comes once.
static bool time_singly(TimedCase *all, TimedVariant *timed, Sample opening) {
    const double affordable =
        ceil(all->pace->latency_seconds / LATENCY_PASSES / timed->query_seconds / timed->measurement->threads);
    const double wanted = fmax(affordable, fmin(PERCENTILE_QUERIES, affordable * all->pace->stretch));
    const size_t known = timed->singles->len;
    const size_t count = known > 0 ? known : (size_t)fmin(wanted, MIN(timed->digests->len, timed->group->pool));
    g_autofree QueryTime *times = g_new(QueryTime, count);
    if (!timed_batch(all, timed, 0, &opening)) {
        return false;
    }
    if (!worker_time_each_query(timed->worker, count, times)) {
        return timed_fail(all, timed);
    }
    g_array_append_vals(timed->singles, times, (guint)(count - known));
    for (size_t i = 0; i < count; i++) {
        double *least = &g_array_index(timed->singles, QueryTime, i).nanoseconds;
        *least = fmin(*least, times[i].nanoseconds);
        if (!timed_confirm(all, timed, i, times[i].digest)) {
            return false;
        }
    }
    return true;
}

void time_details(TimedCase *all, TimedVariant *timed, Sample opening, uint32_t process) {
    const Problem *problem = all->workload->problem;
    if (process >= LATENCY_PASSES || all->cold ||
        timed->measurement->threads != ((const Measurement *)all->measured->measurements->pdata[0])->threads) {
        return;
    }
    progress_show("%s: single queries of %s", all->title, timed->measurement->variant);
    // The rounds have given the time of a rendering, or of an only query.
    if (!problem->query_uses_team && all->workload->queries.count > 1 && !time_singly(all, timed, opening)) {
        return;
    }
    for (const Probe *probe = problem->probes; process == 0 && probe != NULL && probe->name != NULL; probe++) {
        ProbeTime time = {NULL, NAN};
        if (!worker_time_probe(timed->worker, (size_t)(probe - problem->probes), &time.nanoseconds)) {
            timed_fail(all, timed);
            return;
        }
        if (!isnan(time.nanoseconds)) {
            time.name = g_strdup(probe->name);
            g_ptr_array_add(timed->measurement->probes, g_memdup2(&time, sizeof time));
        }
    }
}

void summarise_details(const TimedCase *all) {
    const Problem *problem = all->workload->problem;
    const char *label = problem->difficulty_label != NULL ? problem->difficulty_label : "";
    g_autofree char *title = g_strconcat("Query time against ", label, NULL);
    g_autoptr(Exhibit) chart = exhibit_new(EXHIBIT_CHART, title, "Medians of queries timed one by one, on one thread.");
    exhibit_set_axes(chart, label, true, "query time (ns)", true);
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        const QueryTime *times = (const QueryTime *)(void *)timed->singles->data;
        if (timed->measurement->passed && timed->singles->len > 0) {
            timed->measurement->latency = summarise(all->workload, times, timed->singles->len);
            chart_difficulty(chart, timed->measurement->variant, times, timed->singles->len);
        }
    }
    if (chart->series->len > 0) {
        g_ptr_array_add(all->measured->exhibits, g_steal_pointer(&chart));
    }
}
