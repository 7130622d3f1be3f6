// Each case in full.
#include "harness/report/sections.h"

#include <math.h>

enum {
    // Of fewer queries, the 99th percentile is just the slowest.
    FEWEST_FOR_PERCENTILE = 100
};

// A terminal has no room for the intervals of times, or for scratch memory.
static void add_time_table(Document *document, const CaseView *view, bool on_page) {
    const Case *measured = view->measured;
    const bool once = view->phase == PHASE_BOTH;
    Part *table =
        TABLE(document, NULL, NULL, "Variant", "Answers", "Threads", "Prepare", once ? "Use" : "Query", "Throughput",
              "Instructions", "Keeps", "Scratch", "Peak", once ? "Speed-up with preparation" : "Speed-up");
    FOR_EACH (Measurement, variant, measured->measurements) {
        const Measurement *baseline = baseline_of(measured, variant);
        const Estimate prepare = estimate_time(variant, PHASE_PREPARE), query = estimate_time(variant, PHASE_QUERY);
        const double instructions = count_instructions(variant, view->phase);
        const bool shrunk = variant->team > 0 && variant->team != variant->threads;
        ROW(table, variant_text(variant),
            !variant->passed ? TEXT("{bad}", failure_name(variant))
            : g_str_equal(variant->contract, CONTRACT_NONE)
                ? "approximate"
                : TEXT("{name}{aside}", variant->contract, describe_straying(variant)),
            TEXT("{}{aside}", count_text((uint64_t)variant->threads), shrunk ? words("%d ran", variant->team) : NULL),
            on_page && has_index(variant) ? time_estimate_text(prepare) : time_text(prepare.value),
            on_page ? time_estimate_text(query) : time_text(query.value), throughput_text(measured, variant),
            isnan(instructions) ? NULL : count_text((uint64_t)instructions), bytes_text(variant->kept_bytes),
            on_page && variant->scratch_bytes > 0 ? bytes_text(variant->scratch_bytes) : NULL,
            bytes_text(variant->peak_bytes),
            variant != baseline       ? speedup_text(speedup_over(variant, baseline, view->phase))
            : view->variants->len > 1 ? "baseline"
                                      : NULL);
    }
}

static void add_single_times(Document *document, const CaseView *view, Text where, bool on_page) {
    Part *queries = TABLE(document, TEXT("Queries timed one by one{text}", where), NULL, "Variant", "Queries", "Median",
                          "99th percentile", "Slowest", "Slowest query");
    Part *probes = TABLE(document, TEXT("Other operations{text}", where), NULL, "Variant", "Operation", "Time");
    FOR_EACH (Measurement, variant, view->variants) {
        const Latency *latency = &variant->latency;
        if (latency->queries > 0) {
            ROW(queries, variant_text(variant), count_text(latency->queries), time_text(latency->median_ns),
                latency->queries < FEWEST_FOR_PERCENTILE ? "too few" : time_text(latency->p99_ns),
                time_text(latency->slowest_ns),
                TEXT("{name}", shorten(shown(latency->slowest_query), on_page ? G_MAXSHORT : 44)));
        }
        FOR_EACH (ProbeTime, probe, variant->probes) {
            ROW(probes, variant_text(variant), shown(probe->name), time_text(probe->nanoseconds));
        }
    }
}

void add_slowest_queries(Document *document, const Survey *survey, const ProblemView *problem) {
    if (!survey->small) {
        add_single_times(document, problem->main, TEXT(", on {name}", problem->main->label), true);
    }
}

static Text describe_case(const CaseView *view) {
    const uint64_t queries = view->phase == PHASE_BOTH ? 1 : view->measured->query_count;
    return TEXT("{}{}{aside}", view->measured->description,
                queries > 1 ? words("; %s queries", count_text(queries)) : NULL,
                view->measured->trivial != NULL ? words("trivial: %s", view->measured->trivial) : NULL);
}

void add_measurements(Document *document, const Survey *survey, const ProblemView *problem) {
    FOR_EACH (CaseView, view, problem->cases) {
        const Case *measured = view->measured;
        document_add(document, survey->small ? PART_TOPIC : PART_FOLD, TEXT("{name}", view->label),
                     TEXT("{text}; checksum {name}{text}", describe_case(view), words("%.12s", measured->checksum),
                          g_str_equal(view->input, measured->input) ? NULL : TEXT("; from {name}", measured->input)));
        Plot *plot = plot_new(PLOT_ROWS, time_label(view), case_subtitle(view),
                              axis_new("With its 95% interval", UNIT_NANOSECONDS, SPACING_FITTING));
        FOR_EACH (Measurement, variant, view->variants) {
            const Estimate time = estimate_time(variant, view->phase);
            plot_variant_row(plot, survey, variant, time_text(time.value), time);
        }
        document_add_plot(document, words("time %s %s", measured->problem, view->label), plot, NULL);
        add_time_table(document, view, true);
        if (survey->small || view != problem->main) {
            add_single_times(document, view, NULL, true);
        }
    }
}

void add_console_case(Document *document, const Survey *survey, const CaseView *view) {
    document_add(document, PART_TOPIC, TEXT("{} on {name}", view->measured->problem, view->label), describe_case(view));
    add_time_table(document, view, false);
    if (survey->small) {
        add_single_times(document, view, NULL, false);
    }
}
