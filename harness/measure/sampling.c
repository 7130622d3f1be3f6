#include "harness/measure/sampling.h"

#include "datasets/common/number.h"
#include "harness/results/gate.h"
#include "harness/system/quantile.h"

#include <math.h>

// A new process's page faults and cold caches explain this much, and this share of its first queries.
#define USUAL_OPENING_NS 1e5
#define USUAL_OPENING_SHARE 0.3
// The processor's own caches explain this factor between a new query and a repeated one, and this much time.
#define USUAL_REPEAT_GAIN 3.0
#define USUAL_REPEAT_NS 300.0

static double quantile_of(const GArray *samples, double share) {
    g_autofree double *times = g_new(double, samples->len);
    for (guint i = 0; i < samples->len; i++) {
        times[i] = g_array_index(samples, Sample, i).nanoseconds;
    }
    return samples->len > 0 ? quantile(times, samples->len, share) : 0;
}

bool prepares_lazily(const TimedVariant *timed, double share) {
    return quantile_of(timed->openings, 0.25) > share * fmax(USUAL_OPENING_NS, USUAL_OPENING_SHARE * timed->opening_ns);
}

// How many times as fast it answers a query again; 0 unless that takes a memory of its own.
static double repeat_gain(const TimedVariant *timed) {
    const double first = timed->first_passes->len > 1 ? quantile_of(timed->first_passes, 0) : 0;
    const double again = quantile_of(timed->batches, 0.5);
    return first > USUAL_REPEAT_GAIN * again && first > again + USUAL_REPEAT_NS ? first / again : 0;
}

static void replace(GArray *samples, const GArray *with) {
    g_array_append_vals(g_array_set_size(samples, 0), with->data, with->len);
}

static void charge_openings(GArray *preparations, const GArray *openings) {
    for (guint i = 0; i < preparations->len * openings->len; i++) {
        Sample *sample = &g_array_index(preparations, Sample, i / openings->len);
        const Sample *opening = &g_array_index(openings, Sample, i % openings->len);
        if (opening->process == sample->process) {
            sample->nanoseconds += opening->nanoseconds;
            sample->wall_ns += opening->wall_ns;
            sample->cpu_ns += opening->cpu_ns;
        }
    }
}

// What one variant shows is applied to all that come near it, so that two alike never fall on both sides of a bound.
void settle_samples(const TimedCase *all) {
    bool any_lazy = false;
    bool any_remembers = false;
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        any_lazy = any_lazy || prepares_lazily(timed, 1);
        any_remembers = any_remembers || repeat_gain(timed) > 0;
    }
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        Measurement *measurement = timed->measurement;
        if (measurement->passed) {
            replace(measurement->query,
                    any_remembers && timed->first_passes->len > 0 ? timed->first_passes : timed->batches);
            replace(measurement->prepare, timed->preparations);
            if (any_lazy && prepares_lazily(timed, 0.5)) {
                charge_openings(measurement->prepare, timed->openings);
            }
        }
    }
}

void warn_of_samples(const TimedCase *all) {
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        const double opening = quantile_of(timed->openings, 0.25);
        if (opening > fmax(10 * USUAL_OPENING_NS, timed->opening_ns) &&
            opening > quantile_of(timed->preparations, 0.5)) {
            timed_warn(timed, "does %s of work in its first queries, which counts as preparation",
                       format_duration(opening).text);
        }
        if (repeat_gain(timed) > 0) {
            timed_warn(
                timed,
                "answers a repeated query %.0f times as fast as a new one, as a cache would; only new queries count",
                repeat_gain(timed));
        }
    }
}

static bool is_wider(Estimate estimate, double share) {
    return estimate.high > estimate.value * (1 + share);
}

static bool lacks_queries(const TimedVariant *timed) {
    const size_t count = count_timed_queries(timed->measurement);
    return count < ENOUGH_TIMED_QUERIES && count + timed->group->batch <= timed->group->pool;
}

static void wake(const TimedCase *all, const Measurement *measurement, double unless_within) {
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (timed->measurement == measurement && measurement->passed &&
            is_wider(estimate_time(measurement, compared_phase(all->measured)), unless_within)) {
            timed->group->rests = false;
        }
    }
}

bool choose_groups(const TimedCase *all, uint32_t processes, double seconds) {
    // How far a case may overrun its time and still start each of the first processes: an interval from few is wide.
    static const double overruns[] = {INFINITY, INFINITY, 4, 2};
    const Pace *pace = all->pace;
    const bool has_time = seconds < pace->case_seconds * (processes < G_N_ELEMENTS(overruns) ? overruns[processes] : 1);
    const TimedVariant *const end = all->variants + all->count;
    for (const TimedVariant *timed = all->variants; timed < end; timed++) {
        if (timed->measurement->passed) {
            timed->group->rests = !has_time || processes >= pace->processes;
        }
    }
    for (const TimedVariant *timed = all->variants; timed < end; timed++) {
        const Measurement *variant = timed->measurement;
        const Measurement *baseline = baseline_of(all->measured, variant);
        if (!variant->passed) {
            continue;
        }
        const bool undecided = seconds < pace->patience && all->limits != NULL &&
                               gate_is_open(all->measured, variant, all->limits, all->comparisons);
        const Estimate speedup = estimate_speedup(variant, baseline, compared_phase(all->measured), 1);
        if (undecided || (has_time && variant != baseline && is_wider(speedup, pace->precision))) {
            wake(all, variant, undecided ? 0 : pace->precision / 2);
            wake(all, baseline, undecided ? 0 : pace->precision / 2);
        }
        if (has_time && lacks_queries(timed)) {
            wake(all, variant, 0);
        }
    }
    bool any = false;
    for (const TimedVariant *timed = all->variants; timed < end; timed++) {
        any = any || (timed->measurement->passed && !timed->group->rests);
    }
    return any;
}
