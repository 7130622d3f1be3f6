#include "harness/results/schema.h"

#include "harness/results/results.h"

#include <float.h>

// Counts stay exact in a double, and sums of times stay finite.
#define MOST 0x1p53
#define MOST_THREADS 65536

#define MEMBER(type, member) #member, offsetof(type, member), sizeof(((type *)NULL)->member)
#define COUNT(verdict) offsetof(Tally, counts[verdict]), sizeof(uint64_t)

static const char *name_verdict(unsigned choice) {
    return verdict_name((Verdict)choice);
}

static const char *name_origin(unsigned choice) {
    return origin_name((Origin)choice);
}

static const char *name_exhibit_kind(unsigned choice) {
    static const char *const names[] = {"pictures", "table", "chart"};
    return names[choice];
}

static void *create_series(void) {
    return chart_series_new(NULL);
}

static void *create_exhibit(void) {
    return exhibit_new(EXHIBIT_PICTURES, NULL, NULL);
}

static void *create_measurement(void) {
    return measurement_new();
}

static void *create_case(void) {
    return case_new();
}

static void *create_machine(void) {
    return machine_new();
}

static const Field panel_fields[] = {
    {MEMBER(Panel, label), .kind = FIELD_TEXT},
    {MEMBER(Panel, png), .kind = FIELD_PNG},
    {0},
};
static const Record panel_record = {panel_fields, sizeof(Panel), NULL};

static const Field point_fields[] = {
    {MEMBER(ChartPoint, x), FIELD_NUMBER, .low = -DBL_MAX, .high = DBL_MAX},
    {MEMBER(ChartPoint, y), FIELD_NUMBER, .low = -DBL_MAX, .high = DBL_MAX},
    {0},
};
static const Record point_record = {point_fields, sizeof(ChartPoint), NULL};

static const Field series_fields[] = {
    {MEMBER(ChartSeries, name), .kind = FIELD_TEXT},
    {MEMBER(ChartSeries, points), FIELD_VALUES, .record = &point_record},
    {0},
};
static const Record series_record = {series_fields, sizeof(ChartSeries), create_series};

static const Field exhibit_fields[] = {
    {MEMBER(Exhibit, kind), FIELD_CHOICE, .high = EXHIBIT_CHART, .name = name_exhibit_kind},
    {MEMBER(Exhibit, title), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, caption), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, panels), FIELD_POINTERS, .record = &panel_record},
    {MEMBER(Exhibit, rows), .kind = FIELD_ROWS},
    {MEMBER(Exhibit, series), FIELD_POINTERS, .record = &series_record},
    {MEMBER(Exhibit, x_label), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, y_label), .kind = FIELD_TEXT},
    {MEMBER(Exhibit, log_x), .kind = FIELD_BOOL},
    {MEMBER(Exhibit, log_y), .kind = FIELD_BOOL},
    {0},
};
static const Record exhibit_record = {exhibit_fields, sizeof(Exhibit), create_exhibit};

static const Field sample_fields[] = {
    {MEMBER(Sample, process), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Sample, round), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Sample, first_query), FIELD_INTEGER, .high = UINT32_MAX},
    {MEMBER(Sample, queries), FIELD_INTEGER, .high = UINT32_MAX},
    {MEMBER(Sample, iterations), FIELD_INTEGER, .high = MOST},
    {MEMBER(Sample, nanoseconds), FIELD_NUMBER, .high = MOST},
    {MEMBER(Sample, wall_ns), FIELD_NUMBER, .high = MOST, .added = true},
    {MEMBER(Sample, cpu_ns), FIELD_OPTIONAL_NUMBER, .high = MOST, .added = true},
    {0},
};
static const Record sample_record = {sample_fields, sizeof(Sample), NULL};

static const Field latency_fields[] = {
    {MEMBER(Latency, queries), FIELD_INTEGER, .high = UINT32_MAX},
    {MEMBER(Latency, median_ns), FIELD_NUMBER, .high = MOST},
    {MEMBER(Latency, p99_ns), FIELD_NUMBER, .high = MOST},
    {MEMBER(Latency, slowest_ns), FIELD_NUMBER, .high = MOST},
    {MEMBER(Latency, slowest_query), .kind = FIELD_TEXT},
    {0},
};
static const Record latency_record = {latency_fields, sizeof(Latency), NULL};

static const Field probe_fields[] = {
    {MEMBER(ProbeTime, name), .kind = FIELD_TEXT},
    {MEMBER(ProbeTime, nanoseconds), FIELD_OPTIONAL_NUMBER, .high = MOST},
    {0},
};
static const Record probe_record = {probe_fields, sizeof(ProbeTime), NULL};

static const Field tally_fields[] = {
    {"identical", COUNT(VERDICT_IDENTICAL), FIELD_INTEGER, .high = MOST},
    {"tie", COUNT(VERDICT_TIE), FIELD_INTEGER, .high = MOST},
    {"better", COUNT(VERDICT_BETTER), FIELD_INTEGER, .high = MOST},
    {"worse", COUNT(VERDICT_WORSE), FIELD_INTEGER, .high = MOST},
    {"invalid", COUNT(VERDICT_INVALID), FIELD_INTEGER, .high = MOST},
    {MEMBER(Tally, sized), FIELD_INTEGER, .high = MOST},
    {MEMBER(Tally, error_sum), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX},
    {MEMBER(Tally, error_max), FIELD_OPTIONAL_NUMBER, .high = DBL_MAX},
    {0},
};
static const Record tally_record = {tally_fields, sizeof(Tally), NULL};

static const Field judgement_fields[] = {
    {MEMBER(Judgement, against), .kind = FIELD_TEXT},
    {MEMBER(Judgement, strict), FIELD_BOOL, .added = true},
    {MEMBER(Judgement, tolerance), FIELD_NUMBER, .high = DBL_MAX, .added = true},
    {MEMBER(Judgement, verdict), FIELD_CHOICE, .high = ALL_VERDICTS - 1, .name = name_verdict},
    {MEMBER(Judgement, tally), FIELD_RECORD, .record = &tally_record},
    {MEMBER(Judgement, queries), FIELD_INTEGER, .high = MOST},
    {MEMBER(Judgement, detail), .kind = FIELD_OPTIONAL_TEXT},
    {0},
};
static const Record judgement_record = {judgement_fields, sizeof(Judgement), NULL};

static const Field plugin_fields[] = {
    {MEMBER(PluginBuild, checksum), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(PluginBuild, recipe), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(PluginBuild, compiler), .kind = FIELD_OPTIONAL_TEXT},
    {0},
};
static const Record plugin_record = {plugin_fields, sizeof(PluginBuild), NULL};

static const Field measurement_fields[] = {
    {MEMBER(Measurement, variant), .kind = FIELD_TEXT},
    {MEMBER(Measurement, contract), .kind = FIELD_TEXT},
    {MEMBER(Measurement, origin), FIELD_CHOICE, .high = ORIGIN_COMMAND, .name = name_origin},
    {MEMBER(Measurement, threads), FIELD_INTEGER, .low = 1, .high = MOST_THREADS},
    {MEMBER(Measurement, team), FIELD_INTEGER, .high = MOST_THREADS},
    {MEMBER(Measurement, passed), .kind = FIELD_BOOL},
    {MEMBER(Measurement, check), FIELD_RECORD, .record = &judgement_record},
    {MEMBER(Measurement, differences), FIELD_POINTERS, .record = &judgement_record},
    {MEMBER(Measurement, prepare), FIELD_VALUES, .record = &sample_record},
    {MEMBER(Measurement, query), FIELD_VALUES, .record = &sample_record},
    {MEMBER(Measurement, kept_bytes), FIELD_INTEGER, .low = -1, .high = MOST},
    {MEMBER(Measurement, peak_bytes), FIELD_INTEGER, .low = -1, .high = MOST},
    {MEMBER(Measurement, scratch_bytes), FIELD_INTEGER, .low = -1, .high = MOST},
    {MEMBER(Measurement, resident_bytes), FIELD_INTEGER, .low = -1, .high = MOST},
    {MEMBER(Measurement, latency), FIELD_RECORD, .record = &latency_record},
    {MEMBER(Measurement, probes), FIELD_POINTERS, .record = &probe_record},
    {MEMBER(Measurement, plugin), FIELD_RECORD, .record = &plugin_record, .added = true},
    {MEMBER(Measurement, own_times), FIELD_BOOL, .added = true},
    {MEMBER(Measurement, given_queries), FIELD_INTEGER, .high = MOST, .added = true},
    {MEMBER(Measurement, prepare_instructions), FIELD_OPTIONAL_NUMBER, .high = MOST, .added = true},
    {MEMBER(Measurement, query_instructions), FIELD_OPTIONAL_NUMBER, .high = MOST, .added = true},
    {MEMBER(Measurement, warnings), FIELD_TEXTS, .added = true},
    {0},
};
static const Record measurement_record = {measurement_fields, sizeof(Measurement), create_measurement};

static const Field case_fields[] = {
    {MEMBER(Case, number), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Case, problem), .kind = FIELD_TEXT},
    {MEMBER(Case, problem_summary), .kind = FIELD_TEXT},
    {MEMBER(Case, input), .kind = FIELD_TEXT},
    {MEMBER(Case, description), .kind = FIELD_TEXT},
    {MEMBER(Case, series), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Case, checksum), .kind = FIELD_TEXT},
    {MEMBER(Case, scale), FIELD_NUMBER, .high = MOST},
    {"renders", offsetof(Case, single_use), sizeof(bool), .kind = FIELD_BOOL},
    {MEMBER(Case, scaled), FIELD_BOOL, .added = true},
    {MEMBER(Case, trivial), FIELD_OPTIONAL_TEXT, .added = true},
    {MEMBER(Case, size), FIELD_INTEGER, .high = MOST},
    {MEMBER(Case, query_count), FIELD_INTEGER, .high = MOST},
    {MEMBER(Case, size_unit), .kind = FIELD_TEXT},
    {MEMBER(Case, answer_noun), .kind = FIELD_TEXT},
    {MEMBER(Case, error_unit), .kind = FIELD_TEXT},
    {MEMBER(Case, baseline), .kind = FIELD_TEXT},
    {MEMBER(Case, classic_old), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Case, classic_new), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Case, classic_fair), FIELD_OPTIONAL_TEXT, .added = true},
    {MEMBER(Case, machine), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Case, measurements), FIELD_POINTERS, .record = &measurement_record},
    {MEMBER(Case, exhibits), FIELD_POINTERS, .record = &exhibit_record},
    {0},
};
static const Record case_record = {case_fields, sizeof(Case), create_case};

static const Field machine_fields[] = {
    {MEMBER(Machine, id), .kind = FIELD_TEXT},
    {MEMBER(Machine, processor), .kind = FIELD_TEXT},
    {MEMBER(Machine, system), .kind = FIELD_TEXT},
    {MEMBER(Machine, topology), .kind = FIELD_TEXT},
    {MEMBER(Machine, code_path), .kind = FIELD_TEXT},
    {MEMBER(Machine, usable_cores), FIELD_INTEGER, .high = MOST_THREADS},
    {MEMBER(Machine, usable_threads), FIELD_INTEGER, .high = MOST_THREADS},
    {MEMBER(Machine, memory_bytes), FIELD_INTEGER, .high = MOST},
    {MEMBER(Machine, load), FIELD_OPTIONAL_NUMBER, .high = MOST},
    {MEMBER(Machine, warnings), .kind = FIELD_TEXTS},
    {0},
};
static const Record machine_record = {machine_fields, sizeof(Machine), create_machine};

static const Field build_fields[] = {
    {MEMBER(Build, version), .kind = FIELD_TEXT},
    {MEMBER(Build, commit), .kind = FIELD_TEXT},
    {MEMBER(Build, compiler), .kind = FIELD_TEXT},
    {MEMBER(Build, flags), .kind = FIELD_TEXT},
    {0},
};
static const Record build_record = {build_fields, sizeof(Build), NULL};

static const Field limits_fields[] = {
    {MEMBER(Limits, slowdown), FIELD_OPTIONAL_NUMBER, .high = MOST},
    {MEMBER(Limits, prepare_slowdown), FIELD_OPTIONAL_NUMBER, .high = MOST},
    {MEMBER(Limits, memory_growth), FIELD_OPTIONAL_NUMBER, .high = MOST},
    {0},
};
static const Record limits_record = {limits_fields, sizeof(Limits), NULL};

static const Field check_fields[] = {
    {MEMBER(Check, variant), .kind = FIELD_TEXT},
    {MEMBER(Check, passed), .kind = FIELD_BOOL},
    {MEMBER(Check, random_cases), FIELD_INTEGER, .high = INT32_MAX},
    {MEMBER(Check, judgement), FIELD_RECORD, .record = &judgement_record},
    {MEMBER(Check, smallest), .kind = FIELD_OPTIONAL_TEXT},
    {MEMBER(Check, replay), .kind = FIELD_OPTIONAL_TEXT},
    {0},
};
static const Record check_record = {check_fields, sizeof(Check), NULL};

static const Field results_fields[] = {
    {MEMBER(Results, format), FIELD_INTEGER, .low = 1, .high = RESULTS_FORMAT},
    {MEMBER(Results, command), .kind = FIELD_TEXT},
    {MEMBER(Results, started), .kind = FIELD_TEXT},
    {MEMBER(Results, seed), .kind = FIELD_SEED},
    {MEMBER(Results, limits), FIELD_RECORD, .record = &limits_record, .added = true},
    {MEMBER(Results, plugins), FIELD_TEXTS, .added = true},
    {MEMBER(Results, cold), FIELD_BOOL, .added = true},
    {MEMBER(Results, build), FIELD_RECORD, .record = &build_record},
    {MEMBER(Results, shard), FIELD_INTEGER, .low = 1, .high = INT32_MAX},
    {MEMBER(Results, shard_count), FIELD_INTEGER, .low = 1, .high = INT32_MAX},
    {MEMBER(Results, plan), .kind = FIELD_TEXTS},
    {MEMBER(Results, machines), FIELD_POINTERS, .record = &machine_record},
    {MEMBER(Results, cases), FIELD_POINTERS, .record = &case_record},
    {MEMBER(Results, checks), FIELD_POINTERS, .record = &check_record, .added = true},
    {MEMBER(Results, revisions), FIELD_OPTIONAL_TEXT, .added = true},
    {0},
};
const Record results_record = {results_fields, sizeof(Results), NULL};
