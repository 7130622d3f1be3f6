// The tables here are the shape of results.json.
#include "harness/results/results.h"

#include <float.h>
#include <math.h>

#define MOST_THREADS 65536
#define DIFFERENCE(key, verdict) \
    key, (verdict) * sizeof(Difference), sizeof(Difference), FIELD_RECORD, .record = &difference_record, .sparse = true

static const char *name_verdict(unsigned choice) {
    return verdict_name((Verdict)choice);
}

static const char *name_fault(unsigned choice) {
    return choice == FAULT_NONE ? "none" : fault_name((FaultKind)choice);
}

static const char *name_origin(unsigned choice) {
    return origin_name((Origin)choice);
}

static const char *name_exhibit_kind(unsigned choice) {
    static const char *const names[] = {"pictures", "table", "chart"};
    return names[choice];
}

// clang-format off
DEFINE_RECORD(static, Panel, panel,
    {MEMBER(Panel, label), .kind = FIELD_TEXT},
    {MEMBER(Panel, png), .kind = FIELD_PNG});

DEFINE_RECORD(static, ChartPoint, point,
    {MEMBER(ChartPoint, x), FIELD_NUMBER, .low = -DBL_MAX, .high = DBL_MAX},
    {MEMBER(ChartPoint, y), FIELD_NUMBER, .low = -DBL_MAX, .high = DBL_MAX});

DEFINE_RECORD(static, ChartSeries, series,
    {MEMBER(ChartSeries, name), .kind = FIELD_TEXT},
    {MEMBER(ChartSeries, points), FIELD_VALUES, .record = &point_record});

DEFINE_RECORD(static, Exhibit, exhibit,
    {MEMBER(Exhibit, kind), FIELD_CHOICE, .high = EXHIBIT_CHART, .name = name_exhibit_kind},
    {MEMBER(Exhibit, title), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, caption), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, panels), FIELD_POINTERS, .record = &panel_record},
    {MEMBER(Exhibit, rows), .kind = FIELD_ROWS},
    {MEMBER(Exhibit, series), FIELD_POINTERS, .record = &series_record},
    {MEMBER(Exhibit, x_label), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, y_label), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, log_x), .kind = FIELD_BOOL},
    {MEMBER(Exhibit, log_y), .kind = FIELD_BOOL});

DEFINE_RECORD(static, Sample, sample,
    {MEMBER(Sample, process), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Sample, round), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Sample, first_query), FIELD_INTEGER, .high = UINT32_MAX},
    {MEMBER(Sample, queries), FIELD_INTEGER, .high = UINT32_MAX},
    {MEMBER(Sample, iterations), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Sample, nanoseconds), FIELD_NUMBER, .high = MOST_STORED},
    {MEMBER(Sample, wall_ns), FIELD_NUMBER, .high = MOST_STORED, .added = true},
    {MEMBER(Sample, cpu_ns), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .added = true, .initial = NAN});

DEFINE_RECORD(static, Latency, latency,
    {MEMBER(Latency, queries), FIELD_INTEGER, .high = UINT32_MAX},
    {MEMBER(Latency, median_ns), FIELD_NUMBER, .high = MOST_STORED},
    {MEMBER(Latency, p99_ns), FIELD_NUMBER, .high = MOST_STORED},
    {MEMBER(Latency, slowest_ns), FIELD_NUMBER, .high = MOST_STORED},
    {MEMBER(Latency, slowest_query), .kind = FIELD_TEXT});

DEFINE_RECORD(static, ProbeTime, probe,
    {MEMBER(ProbeTime, name), .kind = FIELD_TEXT},
    {MEMBER(ProbeTime, nanoseconds), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED});

DEFINE_RECORD(static, Tally, tally,
    {NAMED("identical", Tally, counts[VERDICT_IDENTICAL]), FIELD_INTEGER, .high = MOST_STORED},
    {NAMED("tie", Tally, counts[VERDICT_TIE]), FIELD_INTEGER, .high = MOST_STORED},
    {NAMED("better", Tally, counts[VERDICT_BETTER]), FIELD_INTEGER, .high = MOST_STORED},
    {NAMED("worse", Tally, counts[VERDICT_WORSE]), FIELD_INTEGER, .high = MOST_STORED},
    {NAMED("invalid", Tally, counts[VERDICT_INVALID]), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Tally, sized), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Tally, error_sum), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX},
    {MEMBER(Tally, error_max), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX});

DEFINE_RECORD(static, Difference, difference,
    {MEMBER(Difference, count), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Difference, fault), FIELD_CHOICE, .high = FAULT_KINDS - 1, .name = name_fault, .sparse = true},
    {MEMBER(Difference, detail), FIELD_OPTIONAL_TEXT, .sparse = true},
    {MEMBER(Difference, smallest), FIELD_OPTIONAL_TEXT, .sparse = true},
    {MEMBER(Difference, counterexample), FIELD_OPTIONAL_TEXT, .sparse = true});

_Static_assert(ALL_VERDICTS == 9, "each verdict needs a row here");
DEFINE_RECORD(static, Difference[ALL_VERDICTS], differences,
    {DIFFERENCE("identical", VERDICT_IDENTICAL)},
    {DIFFERENCE("tie", VERDICT_TIE)},
    {DIFFERENCE("better", VERDICT_BETTER)},
    {DIFFERENCE("worse", VERDICT_WORSE)},
    {DIFFERENCE("invalid", VERDICT_INVALID)},
    {DIFFERENCE("crashed", VERDICT_CRASHED)},
    {DIFFERENCE("timeout", VERDICT_TIMEOUT)},
    {DIFFERENCE("accepts", VERDICT_ACCEPTS)},
    {DIFFERENCE("mends", VERDICT_MENDS)});

DEFINE_RECORD(static, Finding, finding,
    {MEMBER(Finding, problem), FIELD_OPTIONAL_TEXT, .sparse = true},
    {MEMBER(Finding, variant), FIELD_OPTIONAL_TEXT, .sparse = true},
    {MEMBER(Finding, input), FIELD_OPTIONAL_TEXT, .sparse = true},
    {MEMBER(Finding, against), .kind = FIELD_TEXT},
    {MEMBER(Finding, strict), FIELD_BOOL, .added = true},
    {MEMBER(Finding, allowed), FIELD_INTEGER, .high = VERDICT_BIT(ALL_VERDICTS) - 1, .sparse = true},
    {MEMBER(Finding, evidence), FIELD_INTEGER, .high = MOST_STORED, .sparse = true},
    {MEMBER(Finding, tolerance), FIELD_NUMBER, .high = DBL_MAX, .added = true},
    {MEMBER(Finding, passed), FIELD_BOOL, .added = true},
    {MEMBER(Finding, set_aside), FIELD_BOOL, .sparse = true},
    {MEMBER(Finding, verdict), FIELD_CHOICE, .high = ALL_VERDICTS - 1, .name = name_verdict},
    {MEMBER(Finding, tally), FIELD_RECORD, .record = &tally_record},
    {MEMBER(Finding, differences), FIELD_RECORD, .record = &differences_record, .sparse = true},
    {MEMBER(Finding, summary), FIELD_OPTIONAL_TEXT, .sparse = true},
    {NAMED("queries", Finding, checked), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Finding, cases), FIELD_INTEGER, .high = MOST_STORED, .sparse = true},
    {MEMBER(Finding, cases_set_aside), FIELD_INTEGER, .high = MOST_STORED, .sparse = true},
    {NAMED("detail", Finding, summary), FIELD_OPTIONAL_TEXT, .retired = true});

DEFINE_RECORD(static, PluginBuild, plugin,
    {MEMBER(PluginBuild, checksum), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(PluginBuild, recipe), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(PluginBuild, compiler), .kind = FIELD_OPTIONAL_TEXT});

DEFINE_RECORD(extern, Measurement, measurement,
    {MEMBER(Measurement, variant), .kind = FIELD_TEXT},
    {MEMBER(Measurement, contract), .kind = FIELD_TEXT},
    {MEMBER(Measurement, origin), FIELD_CHOICE, .high = ORIGIN_COMMAND, .name = name_origin},
    {MEMBER(Measurement, threads), FIELD_INTEGER, .low = 1, .high = MOST_THREADS},
    {MEMBER(Measurement, team), FIELD_INTEGER, .high = MOST_THREADS},
    {MEMBER(Measurement, passed), .kind = FIELD_BOOL},
    {MEMBER(Measurement, check), FIELD_RECORD, .record = &finding_record},
    {MEMBER(Measurement, differences), FIELD_POINTERS, .record = &finding_record},
    {MEMBER(Measurement, prepare), FIELD_VALUES, .record = &sample_record},
    {MEMBER(Measurement, query), FIELD_VALUES, .record = &sample_record},
    {MEMBER(Measurement, kept_bytes), FIELD_INTEGER, .low = -1, .high = MOST_STORED, .initial = -1},
    {MEMBER(Measurement, peak_bytes), FIELD_INTEGER, .low = -1, .high = MOST_STORED, .initial = -1},
    {MEMBER(Measurement, scratch_bytes), FIELD_INTEGER, .low = -1, .high = MOST_STORED, .initial = -1},
    {MEMBER(Measurement, resident_bytes), FIELD_INTEGER, .low = -1, .high = MOST_STORED, .initial = -1},
    {MEMBER(Measurement, latency), FIELD_RECORD, .record = &latency_record},
    {MEMBER(Measurement, probes), FIELD_POINTERS, .record = &probe_record, .retired = true},
    {MEMBER(Measurement, plugin), FIELD_RECORD, .record = &plugin_record, .added = true},
    {MEMBER(Measurement, own_times), FIELD_BOOL, .added = true},
    {MEMBER(Measurement, given_queries), FIELD_INTEGER, .high = MOST_STORED, .added = true},
    {MEMBER(Measurement, prepare_instructions), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .added = true, .initial = NAN},
    {MEMBER(Measurement, query_instructions), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .added = true, .initial = NAN},
    {MEMBER(Measurement, allocations), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX, .added = true, .initial = NAN},
    {MEMBER(Measurement, allocated_bytes), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX, .added = true, .initial = NAN},
    {MEMBER(Measurement, page_faults), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX, .added = true, .initial = NAN},
    {MEMBER(Measurement, leaked_bytes), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX, .added = true, .initial = NAN},
    {MEMBER(Measurement, quality), FIELD_OPTIONAL_NUMBER, .low = -DBL_MAX, .high = DBL_MAX, .added = true, .initial = NAN},
    {MEMBER(Measurement, warnings), FIELD_TEXTS, .added = true});

DEFINE_RECORD(extern, Case, case,
    {MEMBER(Case, number), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Case, problem), .kind = FIELD_TEXT},
    {MEMBER(Case, problem_summary), .kind = FIELD_TEXT},
    {MEMBER(Case, input), .kind = FIELD_TEXT},
    {MEMBER(Case, description), .kind = FIELD_TEXT},
    {MEMBER(Case, series), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Case, checksum), .kind = FIELD_TEXT},
    {MEMBER(Case, scale), FIELD_NUMBER, .high = MOST_STORED, .initial = 1},
    {NAMED("renders", Case, single_use), .kind = FIELD_BOOL},
    {MEMBER(Case, scaled), FIELD_BOOL, .added = true},
    {MEMBER(Case, trivial), FIELD_OPTIONAL_TEXT, .added = true},
    {MEMBER(Case, size), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Case, query_count), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Case, size_unit), .kind = FIELD_TEXT},
    {MEMBER(Case, answer_noun), .kind = FIELD_TEXT},
    {MEMBER(Case, error_unit), .kind = FIELD_TEXT},
    {MEMBER(Case, quality_name), FIELD_OPTIONAL_TEXT, .added = true},
    {MEMBER(Case, baseline), .kind = FIELD_TEXT},
    {MEMBER(Case, classic_old), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Case, classic_new), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Case, classic_fair), FIELD_OPTIONAL_TEXT, .added = true},
    {MEMBER(Case, machine), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Case, measurements), FIELD_POINTERS, .record = &measurement_record},
    {MEMBER(Case, exhibits), FIELD_POINTERS, .record = &exhibit_record});

DEFINE_RECORD(extern, Machine, machine,
    {MEMBER(Machine, id), .kind = FIELD_TEXT},
    {MEMBER(Machine, processor), .kind = FIELD_TEXT},
    {MEMBER(Machine, system), .kind = FIELD_TEXT},
    {MEMBER(Machine, topology), .kind = FIELD_TEXT},
    {MEMBER(Machine, code_path), .kind = FIELD_TEXT},
    {MEMBER(Machine, usable_cores), FIELD_INTEGER, .high = MOST_THREADS},
    {MEMBER(Machine, usable_threads), FIELD_INTEGER, .high = MOST_THREADS},
    {MEMBER(Machine, memory_bytes), FIELD_INTEGER, .high = MOST_STORED},
    {MEMBER(Machine, load), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED},
    {MEMBER(Machine, warnings), .kind = FIELD_TEXTS});

DEFINE_RECORD(static, Build, build,
    {MEMBER(Build, version), .kind = FIELD_TEXT},
    {MEMBER(Build, commit), .kind = FIELD_TEXT},
    {MEMBER(Build, compiler), .kind = FIELD_TEXT},
    {MEMBER(Build, flags), .kind = FIELD_TEXT});

DEFINE_RECORD(static, Limits, limits,
    {MEMBER(Limits, slowdown), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .initial = NAN},
    {MEMBER(Limits, prepare_slowdown), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .initial = NAN},
    {MEMBER(Limits, memory_growth), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .initial = NAN},
    {MEMBER(Limits, quality_loss), FIELD_OPTIONAL_NUMBER, .high = MOST_STORED, .added = true, .initial = NAN});

// In format 2, a finding apart from the timing. Loading moves its case to the verdict that it shows.
DEFINE_RECORD(static, Finding, check,
    {"judgement", 0, sizeof(Finding), FIELD_RECORD, .record = &finding_record},
    {MEMBER(Finding, variant), .kind = FIELD_TEXT},
    {MEMBER(Finding, passed), .kind = FIELD_BOOL},
    {NAMED("random_cases", Finding, cases), FIELD_INTEGER, .high = INT32_MAX},
    {NAMED("smallest", Finding, differences[0].smallest), .kind = FIELD_OPTIONAL_TEXT},
    {NAMED("replay", Finding, differences[0].counterexample), .kind = FIELD_OPTIONAL_TEXT});

DEFINE_RECORD(static, Change, change,
    {MEMBER(Change, base), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Change, head), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Change, modified), .kind = FIELD_BOOL},
    {MEMBER(Change, files), .kind = FIELD_TEXTS},
    {MEMBER(Change, same_code), .kind = FIELD_BOOL},
    {MEMBER(Change, lines_changed), FIELD_INTEGER, .low = -1, .high = MOST_STORED, .initial = -1},
    {MEMBER(Change, lines_run), FIELD_INTEGER, .low = -1, .high = MOST_STORED, .initial = -1},
    {MEMBER(Change, lines_missed), .kind = FIELD_TEXTS},
    {MEMBER(Change, left_out), .kind = FIELD_TEXTS});

DEFINE_RECORD(extern, Results, results,
    {MEMBER(Results, format), FIELD_INTEGER, .low = 1, .high = RESULTS_FORMAT, .initial = RESULTS_FORMAT},
    {MEMBER(Results, command), .kind = FIELD_TEXT},
    {MEMBER(Results, started), .kind = FIELD_TEXT},
    {MEMBER(Results, seed), .kind = FIELD_SEED},
    {MEMBER(Results, limits), FIELD_RECORD, .record = &limits_record, .added = true},
    {MEMBER(Results, plugins), FIELD_TEXTS, .added = true},
    {MEMBER(Results, cold), FIELD_BOOL, .added = true},
    {MEMBER(Results, build), FIELD_RECORD, .record = &build_record},
    {MEMBER(Results, shard), FIELD_INTEGER, .low = 1, .high = INT32_MAX, .initial = 1},
    {MEMBER(Results, shard_count), FIELD_INTEGER, .low = 1, .high = INT32_MAX, .initial = 1},
    {MEMBER(Results, plan), .kind = FIELD_TEXTS},
    {MEMBER(Results, machines), FIELD_POINTERS, .record = &machine_record},
    {MEMBER(Results, cases), FIELD_POINTERS, .record = &case_record},
    {NAMED("findings", Results, checks), FIELD_POINTERS, .record = &finding_record, .added = true},
    {MEMBER(Results, checks), FIELD_POINTERS, .record = &check_record, .retired = true},
    {MEMBER(Results, change), FIELD_RECORD, .record = &change_record, .added = true},
    {MEMBER(Results, errors), FIELD_TEXTS, .added = true},
    {MEMBER(Results, repeat), FIELD_OPTIONAL_TEXT, .sparse = true},
    {MEMBER(Results, must_decide), FIELD_BOOL, .sparse = true},
    {MEMBER(Results, revisions), FIELD_OPTIONAL_TEXT, .added = true});
// clang-format on

const Record *const results_schema = &results_record, *const case_schema = &case_record;

Results *results_new(void) {
    return record_new(&results_record);
}

Machine *machine_new(void) {
    return record_new(&machine_record);
}

Case *case_new(void) {
    return record_new(&case_record);
}

Measurement *measurement_new(void) {
    return record_new(&measurement_record);
}

static int by_number(const void *a, const void *b) {
    const uint32_t first = (*(const Case *const *)a)->number;
    const uint32_t second = (*(const Case *const *)b)->number;
    return (first > second) - (first < second);
}

void results_sort_cases(Results *results) {
    g_ptr_array_sort(results->cases, by_number);
}

guint results_first_missing(const Results *results) {
    guint first = 0;
    while (first < results->cases->len && ((const Case *)results->cases->pdata[first])->number == first) {
        first++;
    }
    return first;
}

const Measurement *case_find(const Case *measured, const char *variant, int32_t threads) {
    FOR_EACH (Measurement, measurement, measured->measurements) {
        if (measurement->threads == threads && g_strcmp0(measurement->variant, variant) == 0) {
            return measurement;
        }
    }
    return NULL;
}

const char *case_label(const Case *measured, int32_t threads) {
    return textf("%s on %s%s, %s", measured->problem, measured->input,
                 measured->scaled ? textf(", scale %g", measured->scale) : "", counted((uint64_t)threads, "thread"));
}

const char *origin_name(Origin origin) {
    static const char *const names[] = {"built-in", "peer", "plug-in", "command"};
    return names[origin];
}

Exhibit *case_add_exhibit(Case *measured, ExhibitKind kind, const char *title, const char *caption) {
    Exhibit *exhibit = record_new(&exhibit_record);
    exhibit->kind = kind;
    exhibit->title = title;
    exhibit->caption = caption;
    list_add(measured->exhibits, exhibit);
    return exhibit;
}

void exhibit_add_picture(Exhibit *exhibit, const char *label, const Picture *picture) {
    GBytes *png = picture == NULL ? NULL : picture_encode_png(picture, NULL);
    if (png != NULL) {
        list_add(exhibit->panels, g_memdup2(&(Panel){label, png}, sizeof(Panel)));
    }
}

void exhibit_add_row(Exhibit *exhibit, Words cells) {
    g_assert(exhibit->rows->len == 0 || words_count(cells) == words_count(exhibit->rows->pdata[0]));
    list_add(exhibit->rows, keep(g_strdupv((char **)cells)));
}

void exhibit_set_axes(Exhibit *exhibit, const char *x_label, bool log_x, const char *y_label, bool log_y) {
    exhibit->x_label = x_label;
    exhibit->y_label = y_label;
    exhibit->log_x = log_x;
    exhibit->log_y = log_y;
}

static ChartSeries *series_named(Exhibit *exhibit, const char *name) {
    FOR_EACH (ChartSeries, series, exhibit->series) {
        if (g_str_equal(series->name, name)) {
            return series;
        }
    }
    ChartSeries *series = record_new(&series_record);
    series->name = name;
    list_add(exhibit->series, series);
    return series;
}

void exhibit_add_point(Exhibit *exhibit, const char *series, double x, double y) {
    if (isfinite(x) && isfinite(y)) {
        const ChartPoint point = {x, y};
        g_array_append_val(series_named(exhibit, series)->points, point);
    }
}
