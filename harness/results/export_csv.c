#include "harness/results/exports.h"

#include "datasets/common/csv_table.h"
#include "datasets/common/number.h"
#include "harness/results/statistics.h"

#include <inttypes.h>
#include <math.h>

// Each of these writes a comma and a field, which is empty where the value is unknown.
static void put_label(FILE *stream, const char *text) {
    fputc(',', stream);
    csv_write_label(stream, text == NULL ? "" : text);
}

static void put_number(FILE *stream, double value) {
    fprintf(stream, ",%s", isfinite(value) ? format_double(value).text : "");
}

static void put_count(FILE *stream, int64_t count) {
    fputc(',', stream);
    if (count >= 0) {
        fprintf(stream, "%" PRId64, count);
    }
}

static void start_row(FILE *stream, const Case *measured) {
    csv_write_label(stream, measured->problem);
    put_label(stream, measured->input);
    put_number(stream, measured->scale);
}

static void put_machine(FILE *stream, const Results *results, const Case *measured) {
    const Machine *machine = results->machines->pdata[measured->machine];
    put_label(stream, machine->id);
}

static void put_latency(FILE *stream, const Latency *latency) {
    const bool known = latency->queries > 0;
    put_number(stream, known ? latency->median_ns : NAN);
    put_number(stream, known ? latency->p99_ns : NAN);
    put_number(stream, known ? latency->slowest_ns : NAN);
    put_label(stream, latency->slowest_query);
}

static void put_measurement(FILE *stream, const Measurement *measurement) {
    const Estimate query = estimate_time(measurement, PHASE_QUERY);
    put_label(stream, measurement->variant);
    put_count(stream, measurement->threads);
    put_label(stream, verdict_name(measurement->check.verdict));
    put_number(stream, estimate_time(measurement, PHASE_PREPARE).value);
    put_number(stream, query.value);
    put_count(stream, measurement->kept_bytes);
    put_count(stream, measurement->peak_bytes);
    put_count(stream, measurement->scratch_bytes);
    put_count(stream, measurement->resident_bytes);
    put_number(stream, query.low);
    put_number(stream, query.high);
    put_latency(stream, &measurement->latency);
    put_label(stream, measurement->contract);
    put_label(stream, origin_name(measurement->origin));
    put_label(stream, measurement->passed ? "true" : "false");
    put_count(stream, (int64_t)measurement->check.queries);
    put_count(stream, measurement->team > 0 ? measurement->team : -1);
    put_count(stream, measurement->query->len);
}

static void put_newer_columns(FILE *stream, const Case *measured, const Measurement *measurement) {
    put_number(stream, estimate_time(measurement, PHASE_QUERY_WALL).value);
    put_number(stream, estimate_time(measurement, PHASE_QUERY_CPU).value);
    put_number(stream, measurement->prepare_instructions);
    put_number(stream, measurement->query_instructions);
    put_label(stream, measurement->own_times ? "true" : "false");
    put_label(stream, measured->trivial);
    put_label(stream, measurement->plugin.checksum);
    fputc('\n', stream);
}

void export_summary(const Results *results, FILE *stream) {
    fputs("problem,input,scale,variant,threads,verdict,prepare_ns,query_ns,kept_bytes,peak_bytes,"
          "scratch_bytes,resident_bytes,query_low_ns,query_high_ns,p50_ns,p99_ns,slowest_ns,slowest_query,"
          "contract,origin,passed,checked_queries,team,rounds,size,size_unit,machine,"
          "wall_ns,cpu_ns,prepare_instructions,query_instructions,own_times,trivial,plugin_checksum\n",
          stream);
    for (guint c = 0; c < results->cases->len; c++) {
        const Case *measured = results->cases->pdata[c];
        for (guint m = 0; m < measured->measurements->len; m++) {
            start_row(stream, measured);
            put_measurement(stream, measured->measurements->pdata[m]);
            put_count(stream, (int64_t)measured->size);
            put_label(stream, measured->size_unit);
            put_machine(stream, results, measured);
            put_newer_columns(stream, measured, measured->measurements->pdata[m]);
        }
    }
}

void export_ratios(const Results *results, FILE *stream) {
    fputs("problem,input,scale,threads,variant,baseline,speedup,low,high,conclusion,timed,verdict,machine,"
          "instruction_speedup,trivial\n",
          stream);
    g_autoptr(GArray) ratios = list_ratios(results);
    for (guint i = 0; i < ratios->len; i++) {
        const Ratio *ratio = &g_array_index(ratios, Ratio, i);
        start_row(stream, ratio->measured);
        put_count(stream, ratio->variant->threads);
        put_label(stream, ratio->variant->variant);
        put_label(stream, ratio->measured->baseline);
        put_number(stream, ratio->speedup.value);
        put_number(stream, ratio->speedup.low);
        put_number(stream, ratio->speedup.high);
        put_label(stream,
                  conclusion_name(ratio->measured->trivial == NULL ? conclude(ratio->speedup) : CONCLUSION_UNDECIDED));
        put_label(stream, compared_phase(ratio->measured) == PHASE_BOTH ? "prepare+query" : "query");
        put_label(stream, verdict_name(ratio->variant->check.verdict));
        put_machine(stream, results, ratio->measured);
        const Phase phase = compared_phase(ratio->measured);
        put_number(stream, count_instructions(baseline_of(ratio->measured, ratio->variant), phase) /
                               count_instructions(ratio->variant, phase));
        put_label(stream, ratio->measured->trivial);
        fputc('\n', stream);
    }
}
