// Each case in full.
#include "harness/report/sections.h"

#include <math.h>

typedef enum Medium {
    MEDIUM_PAGE,
    MEDIUM_CONSOLE,
} Medium;

static Text *verdict_text(const Measurement *measurement) {
    if (g_str_equal(measurement->contract, CONTRACT_NONE) && measurement->passed) {
        return TEXT("approximate");
    }
    return TEXT(measurement->passed ? "{}" : "{bad}", verdict_name(measurement->check.verdict));
}

static Text *threads_text(const Measurement *measurement) {
    g_autofree char *team = g_strdup_printf("%d ran", measurement->team);
    bool shrunk = measurement->team > 0 && measurement->team != measurement->threads;
    return TEXT("{}{aside}", format_count((unsigned)measurement->threads).text, shrunk ? team : "");
}

static Text *baseline_speedup_text(const Survey *survey, const CaseView *view, const Measurement *measurement) {
    const Measurement *baseline = case_find(view->measured, view->measured->baseline, measurement->threads);
    if (baseline == measurement) {
        return view->measured->measurements->len > view->thread_counts->len ? TEXT("baseline") : NULL;
    }
    return speedup_text(speedup_over(survey, measurement, baseline, view->phase));
}

// Without an interval, or nothing at all, for a variant that has next to no preparation.
static Text *preparation_text(const Measurement *measurement, bool with_interval) {
    Estimate time = estimate_time(measurement, PHASE_PREPARE);
    if (time.value == 0) {
        return NULL;
    }
    return with_interval && !prepares_nothing(measurement) ? time_estimate_text(time) : time_text(time.value);
}

static void add_page_cells(Table *table, const Measurement *measurement) {
    table_add_cell(table, variant_text(measurement));
    table_add_cell(table, TEXT("{name}", measurement->contract));
    table_add_cell(table, verdict_text(measurement));
    table_add_cell(table, threads_text(measurement));
    table_add_cell(table, preparation_text(measurement, true));
    table_add_cell(table, time_estimate_text(estimate_time(measurement, PHASE_QUERY)));
    table_add_cell(table, bytes_text(measurement->kept_bytes));
    table_add_cell(table, measurement->scratch_bytes > 0 ? bytes_text(measurement->scratch_bytes) : NULL);
    table_add_cell(table, bytes_text(measurement->peak_bytes));
}

// A row must fit in a line, so one cell tells the contract, or else what became of it.
static void add_console_cells(Table *table, const Measurement *measurement) {
    bool kept_contract = measurement->passed && !g_str_equal(measurement->contract, CONTRACT_NONE);
    table_add_cell(table, TEXT("{variant}{}", measurement->variant, measurement->origin == ORIGIN_COMMAND ? "*" : ""));
    table_add_cell(table, NULL);
    table_add_cell(table, kept_contract ? TEXT("{name}", measurement->contract) : verdict_text(measurement));
    table_add_cell(table, threads_text(measurement));
    table_add_cell(table, preparation_text(measurement, false));
    table_add_cell(table, time_text(estimate_time(measurement, PHASE_QUERY).value));
    table_add_cell(table, bytes_text(measurement->kept_bytes));
    table_add_cell(table, NULL);
    table_add_cell(table, bytes_text(measurement->peak_bytes));
}

static Table *time_table(const Survey *survey, const CaseView *view, Medium medium) {
    const Case *measured = view->measured;
    bool on_page = medium == MEDIUM_PAGE;
    const char *const headers[] = {"Variant", "Contract", on_page ? "Verdict" : "Answers",
                                   "Threads", "Prepare",  measured->single_use ? "Render" : "Query",
                                   "Keeps",   "Scratch",  "Peak"};
    Table *table = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        table_add_column(table, TEXT("{}", headers[i]), i < 3 ? ALIGN_LEFT : ALIGN_RIGHT);
    }
    table_add_column(table, TEXT(measured->single_use ? "Speed-up with preparation" : "Speed-up"),
                     on_page ? ALIGN_RIGHT : ALIGN_LEFT);
    for (guint group = 0; group < view->thread_counts->len; group++) {
        guint first_row = table_rows(table);
        for (guint i = 0; i < measured->measurements->len; i++) {
            const Measurement *measurement = measured->measurements->pdata[i];
            if (measurement->threads == g_array_index(view->thread_counts, int32_t, group)) {
                table_add_row(table, table_rows(table) == first_row);
                (on_page ? add_page_cells : add_console_cells)(table, measurement);
                table_add_cell(table, baseline_speedup_text(survey, view, measurement));
            }
        }
    }
    return table;
}

static void add_time_plot(Document *document, const Survey *survey, const CaseView *view) {
    const Case *measured = view->measured;
    g_autofree char *subtitle = case_subtitle(view);
    Plot *plot = plot_new(PLOT_ROWS, time_label(measured), subtitle);
    plot->values = axis_new("Median, with its 95% interval", UNIT_NANOSECONDS, SPACING_FITTING);
    for (guint i = 0; i < measured->measurements->len; i++) {
        const Measurement *measurement = measured->measurements->pdata[i];
        if (measurement->threads != view->threads) {
            continue;
        }
        Series *series = variant_series(plot, survey, measurement);
        Estimate time = estimate_time(measurement, view->phase);
        if (!measurement->passed) {
            plot_add_failed_row(plot, series, failure_name(measurement));
        } else if (!isnan(time.value)) {
            plot_add_mark(plot, series, plot_add_row(plot, series->name, format_duration(time.value).text), time);
        }
    }
    g_autofree char *file = g_strdup_printf("time %s %s", measured->problem, view->label);
    document_add_plot(document, file, plot, NULL);
}

static Text *describe_case(const Case *measured) {
    Text *text = TEXT("{}", measured->description);
    if (measured->single_use) {
        return text;
    }
    TEXT_ADD(text, "; {} {}", format_count(measured->query_count).text,
             measured->query_count == 1 ? "query" : "queries");
    Range checked = {0};
    for (guint i = 0; i < measured->measurements->len; i++) {
        const Measurement *measurement = measured->measurements->pdata[i];
        range_add(&checked, measurement->passed ? (double)measurement->check.queries : NAN);
    }
    if (checked.count > 0 && checked.least < (double)measured->query_count) {
        TEXT_ADD(text, ", of which {}{} checked", checked.least < checked.most ? "at least " : "",
                 format_count((uint64_t)checked.least).text);
    }
    return text;
}

void add_measurements(Document *document, const Survey *survey, const ProblemView *problem) {
    for (guint i = 0; i < problem->cases->len; i++) {
        const CaseView *view = problem->cases->pdata[i];
        const Case *measured = view->measured;
        g_autofree char *checksum = g_strndup(measured->checksum, 12);
        Text *description = TEXT_ADD(describe_case(measured), "; checksum {name}", checksum);
        if (!g_str_equal(view->input, measured->input)) {
            TEXT_ADD(description, "; from {name}", measured->input);
        }
        document_add(document, survey_is_small(survey) ? PART_TOPIC : PART_FOLD, TEXT("{name}", view->label),
                     description);
        add_time_plot(document, survey, view);
        document_add_table(document, NULL, time_table(survey, view, MEDIUM_PAGE), NULL);
        add_latency_table(document, measured, TEXT("Queries timed one by one"));
        add_probe_table(document, measured, TEXT("Other operations"));
    }
}

static bool has_command(const Case *measured) {
    for (guint i = 0; i < measured->measurements->len; i++) {
        if (((const Measurement *)measured->measurements->pdata[i])->origin == ORIGIN_COMMAND) {
            return true;
        }
    }
    return false;
}

void add_console_case(Document *document, const Survey *survey, const CaseView *view) {
    const Case *measured = view->measured;
    document_add(document, PART_TOPIC, TEXT("{} on {name}", measured->problem, view->label), describe_case(measured));
    document_add_table(document, NULL, time_table(survey, view, MEDIUM_CONSOLE),
                       has_command(measured) ? TEXT(WHOLE_PROCESS_FOOTNOTE) : NULL);
    for (guint i = 0; i < measured->measurements->len; i++) {
        const Measurement *measurement = measured->measurements->pdata[i];
        if (measurement == find_failure(view, measurement->variant)) {
            g_autofree char *cause = describe_failure(measured, measurement);
            document_add(document, PART_NOTICE, TEXT("{variant} {bad}: {}", measurement->variant, "failed", cause),
                         NULL);
        }
    }
    if (survey_is_small(survey)) {
        add_latency_table(document, measured, TEXT("Queries timed one by one"));
        add_probe_table(document, measured, TEXT("Other operations"));
    }
}
