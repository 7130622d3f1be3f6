#include "harness/results/store.h"

#include "datasets/common/array.h"
#include "datasets/common/output.h"
#include "harness/results/exports.h"
#include "harness/results/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#define RESULTS_FILE "results.json"

// What a key or a value takes in a JSON tree and in the results together, apart from its text.
#define BYTES_PER_EVENT 96

static bool write_into(const char *folder, const char *name, void (*write)(const Results *results, FILE *stream),
                       const Results *results, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(Output) output = make_folder(folder, error) ? output_open(path, error) : NULL;
    if (output == NULL) {
        return false;
    }
    write(results, output_stream(output));
    return output_commit(output, error);
}

static void write_results(const Results *results, FILE *stream) {
    g_autoptr(JsonWriter) writer = json_writer_new(stream, true);
    json_open_object(writer, NULL);
    record_write(writer, &results_record, results);
    json_close_object(writer);
}

bool results_save(const Results *results, const char *folder, GError **error) {
    return write_into(folder, RESULTS_FILE, write_results, results, error);
}

static const char *const file_names[] = {RESULTS_FILE,  "summary.csv", "ratios.csv", "benchmark.json",
                                         "report.html", "report.md",   "summary.md", "summary.md"};

const char *results_in_the_way(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++) {
        g_autofree char *path = g_build_filename(folder, file_names[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            return file_names[i];
        }
    }
    return NULL;
}

void results_remove(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++) {
        g_autofree char *path = g_build_filename(folder, file_names[i], NULL);
        unlink(path);
    }
}

// The lock lasts as long as its descriptor, which is never closed.
bool results_own_folder(const char *folder, GError **error) {
    if (!make_folder(folder, error)) {
        return false;
    }
    if (flock(open(folder, O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return FAIL(error, "%s: another isobench is writing its results there; choose another folder", folder);
    }
    g_autofree char *path = g_build_filename(folder, RESULTS_FILE, NULL);
    g_autoptr(Output) trial = output_open(path, error);
    return trial != NULL;
}

bool results_export(const Results *results, const char *folder, GError **error) {
    return write_into(folder, "summary.csv", export_summary, results, error) &&
           write_into(folder, "ratios.csv", export_ratios, results, error) &&
           write_into(folder, "benchmark.json", export_google_benchmark, results, error);
}

typedef struct FormatSearch {
    bool at_format, has_format;
    size_t bytes;
} FormatSearch;

static bool glance_at(const JsonEvent *event, void *user, GError **error) {
    FormatSearch *glance = user;
    glance->bytes += BYTES_PER_EVENT + 3 * event->length;
    if (glance->at_format && (event->kind != JSON_NUMBER || event->length != 1 || event->text[0] < '1' ||
                              event->text[0] > '0' + RESULTS_FORMAT)) {
        return FAIL(error, "format \"%.*s\" is unknown: this isobench reads the numbers 1 to %d",
                    (int)MIN(event->length, 20), event->text, RESULTS_FORMAT);
    }
    glance->at_format = event->kind == JSON_KEY && event->depth == 1 && json_text_is(event, "format");
    glance->has_format |= glance->at_format;
    return true;
}

// Building a tree is slow, so a file of another kind, or one too large for the memory at hand, is turned away first.
static bool check_at_a_glance(const char *file, GError **error) {
    FormatSearch glance = {0};
    if (!json_read_events(file, glance_at, &glance, error)) {
        return false;
    }
    if (!glance.has_format) {
        return FAIL(error, "%s: not a results file: it has no \"format\"", file);
    }
    g_autofree void *room = try_allocate(glance.bytes, 1, error);
    g_prefix_error(error, "%s: ", file);
    return room != NULL;
}

static bool check_measurements(const Case *measured, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_baseline = measured->measurements->len == 0;
    for (guint i = 0; i < measured->measurements->len; i++) {
        const Measurement *measurement = measured->measurements->pdata[i];
        if (!g_hash_table_add(seen, g_strdup_printf("%d %s", measurement->threads, measurement->variant))) {
            return FAIL(error, "measurements[%u] repeats the variant and threads of an earlier one", i);
        }
        has_baseline = has_baseline || g_str_equal(measurement->variant, measured->baseline);
    }
    return has_baseline || FAIL(error, "baseline is none of the measured variants");
}

static bool check_case(const Results *results, const Case *measured, bool *numbers_seen, GError **error) {
    if (measured->number >= results->plan->len) {
        return FAIL(error, "number is %u, past the end of the plan", measured->number);
    }
    if (numbers_seen[measured->number]) {
        return FAIL(error, "number is %u, like that of an earlier case", measured->number);
    }
    numbers_seen[measured->number] = true;
    if (measured->machine >= results->machines->len) {
        return FAIL(error, "machine is %u, past the end of the machines", measured->machine);
    }
    return check_measurements(measured, error);
}

// What the schema cannot say: how the parts refer to each other.
static bool check_references(const Results *results, GError **error) {
    if (results->shard > results->shard_count) {
        return FAIL(error, "shard is %u, but shard_count is %u", results->shard, results->shard_count);
    }
    g_autofree bool *numbers_seen = g_new0(bool, results->plan->len);
    for (guint i = 0; i < results->cases->len; i++) {
        if (!check_case(results, results->cases->pdata[i], numbers_seen, error)) {
            g_prefix_error(error, "cases[%u].", i);
            return false;
        }
    }
    return true;
}

static void migrate_samples(GArray *samples) {
    for (guint i = 0; i < samples->len; i++) {
        Sample *sample = &g_array_index(samples, Sample, i);
        sample->wall_ns = sample->nanoseconds;
        sample->cpu_ns = NAN;
    }
}

static void migrate_format_1(Results *results) {
    for (guint c = 0; c < results->cases->len; c++) {
        Case *measured = results->cases->pdata[c];
        measured->scaled = measured->single_use;
        for (guint m = 0; m < measured->measurements->len; m++) {
            const Measurement *measurement = measured->measurements->pdata[m];
            migrate_samples(measurement->prepare);
            migrate_samples(measurement->query);
        }
    }
}

Results *results_load(const char *path, GError **error) {
    g_autofree char *file = g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? RESULTS_FILE : NULL, NULL);
    g_autoptr(JsonValue) root = check_at_a_glance(file, error) ? json_read_tree(file, error) : NULL;
    if (root == NULL) {
        return NULL;
    }
    g_autoptr(Results) results = results_new();
    if (!record_read(root, &results_record, results, error) || !check_references(results, error)) {
        g_prefix_error(error, "%s: ", file);
        return NULL;
    }
    if (results->format == 1) {
        migrate_format_1(results);
    }
    results_sort_cases(results);
    return g_steal_pointer(&results);
}
