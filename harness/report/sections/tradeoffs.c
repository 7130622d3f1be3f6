// What an index costs in memory and preparation, and when it has paid for itself.
#include "harness/report/sections.h"

#include <math.h>

// Leaves out commands, whose preparation cannot be told from their queries.
static bool has_preparation_time(const Measurement *measurement) {
    return measurement->passed && measurement->prepare->len > 0;
}

static double bytes_per_unit(const Case *measured, const Measurement *measurement) {
    if (measurement->kept_bytes < 0) {
        return NAN;
    }
    return prepares_nothing(measurement) ? 0 : (double)measurement->kept_bytes / (double)measured->size;
}

static double preparation_time(const Case *measured, const Measurement *measurement) {
    (void)measured;
    return prepares_nothing(measurement) ? 0 : estimate_time(measurement, PHASE_PREPARE).value;
}

static void add_cost_plot(Document *document, const Survey *survey, const CaseView *view, const char *cost_name,
                          Axis axis, double (*cost)(const Case *measured, const Measurement *measurement)) {
    g_autofree char *title = g_strdup_printf("Time per query against %s", cost_name);
    g_autofree char *subtitle = case_subtitle(view);
    Plot *plot = plot_new(PLOT_POINTS, title, subtitle);
    plot->places = axis;
    plot->values = axis_new("Time per query", UNIT_NANOSECONDS, SPACING_LOG);
    unsigned shown = 0;
    bool any_cost = false;
    for (guint i = 0; i < view->measured->measurements->len; i++) {
        const Measurement *measurement = view->measured->measurements->pdata[i];
        if (measurement->threads != view->threads) {
            continue;
        }
        Series *series = plot_series(plot, measurement->variant, palette_look(survey->palette, measurement->variant));
        if (!measurement->passed) {
            plot_add_failure(plot, series, NAN, failure_name(measurement));
        } else if (has_preparation_time(measurement)) {
            double place = cost(view->measured, measurement);
            plot_add_mark(plot, series, place, estimate_time(measurement, PHASE_QUERY));
            shown += series->marks->len;
            any_cost = any_cost || place > 0;
        }
    }
    if (shown < 2 || !any_cost) {
        plot_free(plot);
        return;
    }
    g_autofree char *file = g_strdup_printf("%s %s %s", cost_name, view->measured->problem, view->label);
    document_add_plot(document, file, plot, NULL);
}

// The fastest variant of the contract that prepares nothing; where all must prepare, the one that is soonest ready.
static const Measurement *find_yardstick(const GPtrArray *ranking, const char *contract) {
    const Measurement *soonest = NULL;
    for (guint i = 0; i < ranking->len; i++) {
        const Measurement *candidate = ranking->pdata[i];
        if (!g_str_equal(candidate->contract, contract) || !has_preparation_time(candidate)) {
            continue;
        }
        if (prepares_nothing(candidate)) {
            return candidate;
        }
        if (soonest == NULL ||
            estimate_time(candidate, PHASE_PREPARE).value < estimate_time(soonest, PHASE_PREPARE).value) {
            soonest = candidate;
        }
    }
    return soonest;
}

static Text *payback_text(const Survey *survey, const Measurement *indexed, const Measurement *yardstick) {
    Margin margin = {0};
    margin_add(&margin, speedup_over(survey, indexed, yardstick, PHASE_QUERY));
    Conclusion conclusion = conclude(margin.last);
    double outlay = estimate_time(indexed, PHASE_PREPARE).value - estimate_time(yardstick, PHASE_PREPARE).value;
    double saving = estimate_time(yardstick, PHASE_QUERY).value - estimate_time(indexed, PHASE_QUERY).value;
    if (conclusion == CONCLUSION_SLOWER || margin_is_tie(&margin) || !(saving > 0)) {
        return TEXT(conclusion == CONCLUSION_SLOWER ? "never" : "undecided");
    }
    double queries = fmax(1, ceil(outlay / saving));
    NumberText count = queries < 1000 ? format_count((unsigned)queries) : format_rounded(queries);
    return conclusion == CONCLUSION_FASTER ? TEXT("{strong}", count.text) : TEXT("{}{aside}", count.text, "undecided");
}

// Adds none if the contract has no index to set against its yardstick. `first_row` is that of the contract.
static void add_payback_row(Table *table, const Survey *survey, const ProblemView *problem, const CaseView *view,
                            const char *contract, guint first_row) {
    g_autoptr(GPtrArray) ranking = rank_variants(view);
    const Measurement *yardstick = find_yardstick(ranking, contract);
    guint row = table_rows(table);
    for (guint i = 0; yardstick != NULL && i < problem->variants->len; i++) {
        const Measurement *indexed = find_variant(view, ((const Measurement *)problem->variants->pdata[i])->variant);
        if (!g_ptr_array_find(ranking, indexed, NULL) || indexed == yardstick || !has_preparation_time(indexed) ||
            prepares_nothing(indexed) || !g_str_equal(indexed->contract, contract)) {
            continue;
        }
        if (table_rows(table) == row) {
            table_add_row(table, row == first_row);
            table_add_cell(table, TEXT("{name}", view->label));
            table_add_cell(table, variant_text(yardstick));
        }
        table->next_column = 2 + i;
        table_add_cell(table, payback_text(survey, indexed, yardstick));
    }
}

static void add_payback_table(Document *document, const Survey *survey, const ProblemView *problem) {
    Table *table = table_new();
    table_add_column(table, TEXT("Case"), ALIGN_LEFT);
    table_add_column(table, TEXT("Against"), ALIGN_LEFT);
    for (guint i = 0; i < problem->variants->len; i++) {
        table_add_column(table, variant_text(problem->variants->pdata[i]), ALIGN_RIGHT);
    }
    g_autoptr(GHashTable) contracts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < problem->variants->len; i++) {
        char *contract = ((const Measurement *)problem->variants->pdata[i])->contract;
        if (g_hash_table_add(contracts, contract)) {
            guint first_row = table_rows(table);
            for (guint j = 0; j < problem->cases->len; j++) {
                add_payback_row(table, survey, problem, problem->cases->pdata[j], contract, first_row);
            }
        }
    }
    document_add_table(document, TEXT("Queries after which an index pays for itself"), table, NULL);
}

static void add_cost_plots(Document *document, const Survey *survey, const ProblemView *problem) {
    g_autofree char *bytes_label = g_strdup_printf("Bytes kept per %s", problem->sample->size_unit);
    g_autoptr(GPtrArray) featured = featured_cases(survey, problem);
    for (guint i = 0; i < featured->len; i++) {
        add_cost_plot(document, survey, featured->pdata[i], "memory",
                      axis_new(bytes_label, UNIT_NUMBER, SPACING_LOG_OR_ZERO), bytes_per_unit);
        add_cost_plot(document, survey, featured->pdata[i], "preparation",
                      axis_new("Preparation", UNIT_NANOSECONDS, SPACING_LOG_OR_ZERO), preparation_time);
    }
}

void add_tradeoffs(Document *document, const Survey *survey, const ProblemView *problem) {
    // A speed-up in rendering already includes the preparation.
    if (!problem->sample->single_use) {
        add_cost_plots(document, survey, problem);
        add_payback_table(document, survey, problem);
    }
    // A small run has shown them with its measurements.
    if (!survey_is_small(survey)) {
        const CaseView *view = main_case(problem);
        add_probe_table(document, view->measured, TEXT("Other operations, on {name}", view->label));
    }
}
