#include "harness/results/exports.h"

#include "datasets/common/csv_table.h"
#include "datasets/common/json.h"
#include "datasets/common/output.h"
#include "harness/results/statistics.h"
#include "harness/system/quantile.h"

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
    fprintf(stream, ",%s", count >= 0 ? format_integer(count).text : "");
}

static void start_row(FILE *stream, const Case *measured) {
    csv_write_label(stream, measured->problem);
    put_label(stream, measured->input);
    put_number(stream, measured->scale);
}

static void put_measurement(FILE *stream, const Case *measured, const Measurement *measurement,
                            const Machine *machine) {
    const Latency *latency = &measurement->latency;
    const Estimate query = estimate_time(measurement, PHASE_QUERY);
    start_row(stream, measured);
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
    put_number(stream, latency->queries > 0 ? latency->median_ns : NAN);
    put_number(stream, latency->queries > 0 ? latency->p99_ns : NAN);
    put_number(stream, latency->queries > 0 ? latency->slowest_ns : NAN);
    put_label(stream, latency->slowest_query);
    put_label(stream, measurement->contract);
    put_label(stream, origin_name(measurement->origin));
    put_label(stream, measurement->passed ? "true" : "false");
    put_count(stream, (int64_t)measurement->check.checked);
    put_count(stream, measurement->team > 0 ? measurement->team : -1);
    put_count(stream, measurement->query->len);
    put_count(stream, (int64_t)measured->size);
    put_label(stream, measured->size_unit);
    put_label(stream, machine->id);
    put_number(stream, estimate_time(measurement, PHASE_QUERY_WALL).value);
    put_number(stream, estimate_time(measurement, PHASE_QUERY_CPU).value);
    put_number(stream, measurement->prepare_instructions);
    put_number(stream, measurement->query_instructions);
    put_label(stream, measurement->own_times ? "true" : "false");
    put_label(stream, measured->trivial);
    put_label(stream, measurement->plugin.checksum);
    put_number(stream, measurement->allocations);
    put_number(stream, measurement->allocated_bytes);
    put_number(stream, measurement->page_faults);
    put_number(stream, measurement->leaked_bytes);
    put_number(stream, measurement->quality);
    fputc('\n', stream);
}

void export_summary(const Results *results, FILE *stream) {
    fputs("problem,input,scale,variant,threads,verdict,prepare_ns,query_ns,kept_bytes,peak_bytes,"
          "scratch_bytes,resident_bytes,query_low_ns,query_high_ns,p50_ns,p99_ns,slowest_ns,slowest_query,"
          "contract,origin,passed,checked_queries,team,rounds,size,size_unit,machine,"
          "wall_ns,cpu_ns,prepare_instructions,query_instructions,own_times,trivial,plugin_checksum,"
          "allocations,allocated_bytes,page_faults,leaked_bytes,quality\n",
          stream);
    FOR_EACH (Case, measured, results->cases) {
        FOR_EACH (Measurement, measurement, measured->measurements) {
            put_measurement(stream, measured, measurement, results->machines->pdata[measured->machine]);
        }
    }
}

void export_ratios(const Results *results, FILE *stream) {
    static const char *const conclusions[] = {"undecided", "faster", "slower"};
    fputs("problem,input,scale,threads,variant,baseline,speedup,low,high,conclusion,timed,verdict,machine,"
          "instruction_speedup,trivial,other_answers\n",
          stream);
    g_autoptr(GArray) ratios = list_ratios(results);
    FOR_VALUES (Ratio, ratio, ratios) {
        const Case *measured = ratio->measured;
        const Measurement *variant = ratio->variant, *baseline = baseline_of(measured, variant);
        const Phase phase = compared_phase(measured);
        start_row(stream, measured);
        put_count(stream, variant->threads);
        put_label(stream, variant->variant);
        put_label(stream, measured->baseline);
        put_number(stream, ratio->speedup.value);
        put_number(stream, ratio->speedup.low);
        put_number(stream, ratio->speedup.high);
        put_label(stream, conclusions[measured->trivial == NULL ? conclude(ratio->speedup) : CONCLUSION_UNDECIDED]);
        put_label(stream, phase == PHASE_BOTH ? "prepare+query" : "query");
        put_label(stream, verdict_name(variant->check.verdict));
        put_label(stream, ((const Machine *)results->machines->pdata[measured->machine])->id);
        put_number(stream, count_instructions(baseline, phase) / count_instructions(variant, phase));
        put_label(stream, measured->trivial);
        const bool same = baseline != NULL && variant->check.verdict == VERDICT_IDENTICAL &&
                          (g_strcmp0(variant->check.against, baseline->variant) == 0 ||
                           (g_strcmp0(variant->check.against, baseline->check.against) == 0 &&
                            baseline->check.verdict == VERDICT_IDENTICAL));
        put_label(stream, same ? "false" : "true");
        fputc('\n', stream);
    }
}

// The JSON of Google Benchmark's --benchmark_out: a benchmark for each measurement and phase, a repetition per round.
typedef struct Benchmark {
    JsonWriter *writer;
    const char *name;
    int64_t family;
    const Measurement *measurement;
    const GArray *samples;
} Benchmark;

static void write_context(JsonWriter *writer, const Results *results) {
    json_open_object(writer, "context");
    json_write_string(writer, "date", results->started);
    json_write_string(writer, "executable", "isobench");
    if (results->machines->len > 0) {
        const Machine *machine = results->machines->pdata[0];
        json_write_string(writer, "host_name", results->machines->len == 1 ? machine->id : "several machines");
        json_write_integer(writer, "num_cpus", machine->usable_threads);
    }
    // Not recorded, but tools expect the keys.
    json_write_integer(writer, "mhz_per_cpu", 0);
    json_open_array(writer, "caches");
    json_close_array(writer);
    json_write_string(writer, "isobench_command", results->command);
    json_write_string(writer, "isobench_commit", results->build.commit);
    if (results->format == 1) {
        json_write_string(writer, "isobench_note", "cpu_time repeats real_time: only wall time was measured");
    }
    json_close_object(writer);
}

static void open_run(const Benchmark *benchmark, const char *name, const char *type, int64_t iterations, double wall,
                     double cpu) {
    JsonWriter *writer = benchmark->writer;
    json_open_object(writer, NULL);
    json_write_string(writer, "name", name);
    json_write_integer(writer, "family_index", benchmark->family);
    json_write_integer(writer, "per_family_instance_index", 0);
    json_write_string(writer, "run_name", benchmark->name);
    json_write_string(writer, "run_type", type);
    json_write_integer(writer, "repetitions", MAX(benchmark->samples->len, 1));
    json_write_integer(writer, "threads", benchmark->measurement->threads);
    json_write_integer(writer, "iterations", iterations);
    json_write_double(writer, "real_time", wall);
    json_write_double(writer, "cpu_time", isnan(cpu) ? wall : cpu);
    json_write_string(writer, "time_unit", "ns");
}

static void write_rounds(const Benchmark *benchmark) {
    JsonWriter *writer = benchmark->writer;
    const guint count = benchmark->samples->len;
    g_autofree double *walls = g_new(double, count);
    g_autofree double *cpus = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        const Sample *sample = &g_array_index(benchmark->samples, Sample, i);
        const uint64_t iterations = MAX(sample->iterations, 1) * MAX(sample->queries, 1);
        open_run(benchmark, benchmark->name, "iteration", (int64_t)MIN(iterations, INT64_MAX), sample->wall_ns,
                 sample->cpu_ns);
        walls[i] = sample->wall_ns;
        cpus[i] = isnan(sample->cpu_ns) ? sample->wall_ns : sample->cpu_ns;
        json_write_integer(writer, "repetition_index", i);
        json_close_object(writer);
    }
    const char *name = JOIN(benchmark->name, "_median");
    open_run(benchmark, name, "aggregate", count, quantile(walls, count, 0.5), quantile(cpus, count, 0.5));
    json_write_string(writer, "aggregate_name", "median");
    json_write_string(writer, "aggregate_unit", "time");
    json_close_object(writer);
}

// A phase that takes no time is left out: tools divide by times. Returns the number of benchmarks written.
static int write_phase(JsonWriter *writer, const Case *measured, const Measurement *measurement, Phase phase,
                       int64_t family) {
    const bool query = phase == PHASE_QUERY;
    const char *name =
        textf("%s/%s/%s/%s/scale:%s/threads:%d", measured->problem, measurement->variant, query ? "query" : "prepare",
              measured->input, format_double(measured->scale).text, measurement->threads);
    const Benchmark benchmark = {writer, name, family, measurement, query ? measurement->query : measurement->prepare};
    if (estimate_time(measurement, phase).value > 0) {
        write_rounds(&benchmark);
    } else if (query && !measurement->passed) {
        open_run(&benchmark, name, "iteration", 0, 0, 0);
        json_write_integer(writer, "repetition_index", 0);
        json_write_bool(writer, "error_occurred", true);
        json_write_string(writer, "error_message", verdict_name(measurement->check.verdict));
        json_close_object(writer);
    } else {
        return 0;
    }
    return 1;
}

void export_google_benchmark(const Results *results, FILE *stream) {
    g_autoptr(JsonWriter) writer = json_writer_new(stream, false);
    json_open_object(writer, NULL);
    write_context(writer, results);
    json_open_array(writer, "benchmarks");
    int64_t family = 0;
    FOR_EACH (Case, measured, results->cases) {
        FOR_EACH (Measurement, measurement, measured->measurements) {
            family += write_phase(writer, measured, measurement, PHASE_PREPARE, family);
            family += write_phase(writer, measured, measurement, PHASE_QUERY, family);
        }
    }
    json_close_array(writer);
    json_close_object(writer);
}

static bool write_into(const char *folder, const char *name, void (*write)(const Results *results, FILE *stream),
                       const Results *results, GError **error) {
    g_autoptr(Output) output = make_folder(folder, error) ? output_open(PATH(folder, name), error) : NULL;
    if (output != NULL) {
        write(results, output_stream(output));
    }
    return output != NULL && output_commit(output, error);
}

bool results_export(const Results *results, const char *folder, GError **error) {
    return write_into(folder, "summary.csv", export_summary, results, error) &&
           write_into(folder, "ratios.csv", export_ratios, results, error) &&
           write_into(folder, "benchmark.json", export_google_benchmark, results, error);
}
