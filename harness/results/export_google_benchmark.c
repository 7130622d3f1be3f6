// The JSON of Google Benchmark's --benchmark_out: a benchmark for each measurement and phase, a repetition per round.
#include "harness/results/exports.h"

#include "datasets/common/json_writer.h"
#include "datasets/common/number.h"
#include "harness/results/statistics.h"
#include "harness/system/quantile.h"

#include <math.h>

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
    json_write_integer(writer, "repetitions", benchmark->measurement->passed ? benchmark->samples->len : 1);
    json_write_integer(writer, "threads", benchmark->measurement->threads);
    json_write_integer(writer, "iterations", iterations);
    json_write_double(writer, "real_time", wall);
    json_write_double(writer, "cpu_time", isnan(cpu) ? wall : cpu);
    json_write_string(writer, "time_unit", "ns");
}

static void write_failure(const Benchmark *benchmark) {
    open_run(benchmark, benchmark->name, "iteration", 0, 0, 0);
    json_write_integer(benchmark->writer, "repetition_index", 0);
    json_write_bool(benchmark->writer, "error_occurred", true);
    json_write_string(benchmark->writer, "error_message", verdict_name(benchmark->measurement->check.verdict));
    json_close_object(benchmark->writer);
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
    g_autofree char *name = g_strconcat(benchmark->name, "_median", NULL);
    open_run(benchmark, name, "aggregate", count, quantile(walls, count, 0.5), quantile(cpus, count, 0.5));
    json_write_string(writer, "aggregate_name", "median");
    json_write_string(writer, "aggregate_unit", "time");
    json_close_object(writer);
}

// A phase that takes no time is left out: tools divide by times. Returns the number of benchmarks written.
static int write_phase(JsonWriter *writer, const Case *measured, const Measurement *measurement, Phase phase,
                       int64_t family) {
    const bool query = phase == PHASE_QUERY;
    g_autofree char *name = g_strdup_printf("%s/%s/%s/%s/scale:%s/threads:%d", measured->problem, measurement->variant,
                                            query ? "query" : "prepare", measured->input,
                                            format_double(measured->scale).text, measurement->threads);
    const Benchmark benchmark = {writer, name, family, measurement, query ? measurement->query : measurement->prepare};
    if (estimate_time(measurement, phase).value > 0) {
        write_rounds(&benchmark);
    } else if (query && !measurement->passed) {
        write_failure(&benchmark);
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
    for (guint c = 0; c < results->cases->len; c++) {
        const Case *measured = results->cases->pdata[c];
        for (guint m = 0; m < measured->measurements->len; m++) {
            family += write_phase(writer, measured, measured->measurements->pdata[m], PHASE_PREPARE, family);
            family += write_phase(writer, measured, measured->measurements->pdata[m], PHASE_QUERY, family);
        }
    }
    json_close_array(writer);
    json_close_object(writer);
}
