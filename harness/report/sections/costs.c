// What an index costs in memory and preparation, and when it has paid for itself.
#include "harness/report/sections.h"

#include <math.h>

static void add_cost_plot(Document *document, const Survey *survey, const CaseView *view, bool memory) {
    const char *cost = memory ? "memory" : "preparation";
    Plot *plot = plot_new(PLOT_POINTS, words("Time per query against %s", cost), case_subtitle(view),
                          axis_new("Time per query", UNIT_NANOSECONDS, SPACING_LOG));
    plot->places = axis_new(memory ? words("Bytes kept per %s", view->measured->size_unit) : "Preparation",
                            memory ? UNIT_NUMBER : UNIT_NANOSECONDS, SPACING_LOG_OR_ZERO);
    bool any_index = false;
    FOR_EACH (Measurement, variant, view->variants) {
        const double place = !has_index(variant) ? 0
                             : memory            ? (double)variant->kept_bytes / (double)view->measured->size
                                                 : estimate_time(variant, PHASE_PREPARE).value;
        if (variant->passed && variant->prepare->len > 0) {
            plot_variant(plot, survey, variant, place, estimate_time(variant, PHASE_QUERY));
            any_index |= place > 0;
        }
    }
    if (!any_index || plot->series->len < 2) {
        g_ptr_array_set_size(plot->series, 0);
    }
    document_add_plot(document, words("%s %s %s", cost, view->measured->problem, view->label), plot, NULL);
}

// The fastest variant of the contract that has no index; where all have one, the one that is soonest ready.
static const Measurement *find_plainest(const CaseView *view, const char *contract) {
    const Measurement *soonest = NULL;
    FOR_EACH (Measurement, variant, view->ranking) {
        if (g_str_equal(variant->contract, contract) && variant->prepare->len > 0 &&
            (soonest == NULL ||
             (has_index(soonest) && (!has_index(variant) || estimate_time(variant, PHASE_PREPARE).value <
                                                                estimate_time(soonest, PHASE_PREPARE).value)))) {
            soonest = variant;
        }
    }
    return soonest;
}

static Text payback_text(const Measurement *indexed, const Measurement *plain) {
    const Conclusion conclusion = conclude(speedup_over(indexed, plain, PHASE_QUERY));
    const double outlay = estimate_time(indexed, PHASE_PREPARE).value - estimate_time(plain, PHASE_PREPARE).value;
    const double saving = estimate_time(plain, PHASE_QUERY).value - estimate_time(indexed, PHASE_QUERY).value;
    const double queries = fmax(1, ceil(outlay / saving));
    const char *count = queries < 1000 ? count_text((uint64_t)queries) : shown(format_rounded(queries).text);
    const char *when = conclusion == CONCLUSION_FASTER ? count : conclusion_name(conclusion);
    return TEXT("{}{aside}", conclusion == CONCLUSION_SLOWER ? "never" : when, words("against %s", plain->variant));
}

// A problem that is prepared for a single use has its preparation in every ratio already.
void add_costs(Document *document, const Survey *survey, const ProblemView *problem) {
    FOR_EACH (CaseView, view, problem->cases) {
        if (view->featured && view->phase == PHASE_QUERY) {
            add_cost_plot(document, survey, view, true);
            add_cost_plot(document, survey, view, false);
        }
    }
    Part *table = TABLE(document, "Queries after which an index has paid for its preparation", NULL, "Case");
    FOR_EACH (Measurement, variant, problem->variants) {
        table_add_cell(table, variant_text(variant));
    }
    FOR_EACH (CaseView, view, problem->cases) {
        bool any = false;
        ROW(table, TEXT("{name}", view->label));
        FOR_EACH (Measurement, variant, problem->variants) {
            const Measurement *indexed = find_variant(view, variant->variant),
                              *plain = find_plainest(view, variant->contract);
            const bool pays = view->phase == PHASE_QUERY && g_ptr_array_find(view->ranking, indexed, NULL) &&
                              has_index(indexed) && plain != NULL && indexed != plain;
            table_add_cell(table, pays ? payback_text(indexed, plain) : NULL);
            any |= pays;
        }
        g_ptr_array_set_size(table->rows, (int)table->rows->len - !any);
    }
}
