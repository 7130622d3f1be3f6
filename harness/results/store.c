#include "harness/results/store.h"

#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "datasets/common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define RESULTS_FILE "results.json"
#define UNFINISHED_FOLDER "unfinished"

static bool save_record(const char *folder, const char *name, const Record *record, const void *item, GError **error) {
    g_autoptr(Output) output = make_folder(folder, error) ? output_open(PATH(folder, name), error) : NULL;
    if (output != NULL) {
        record_write(record, item, output_stream(output));
    }
    return output != NULL && output_commit(output, error);
}

// The files that results_save_case wrote. A user's folder of that name keeps what else it holds.
static GPtrArray *list_unfinished(const char *folder) {
    g_autoptr(GPtrArray) all = list_folder(PATH(folder, UNFINISHED_FOLDER), NULL);
    GPtrArray *files = kept_list();
    FOR_EACH (char, file, all) {
        if (matches("/isobench-case-[0-9]+\\.json$", file)) {
            list_add(files, keep_copy(file));
        }
    }
    return files;
}

static void remove_unfinished(const char *folder) {
    const GPtrArray *files = list_unfinished(folder);
    for (guint i = 0; i < files->len; i++) {
        unlink(files->pdata[i]);
    }
    rmdir(PATH(folder, UNFINISHED_FOLDER));
}

bool results_save(const Results *results, const char *folder, GError **error) {
    const bool saved = save_record(folder, RESULTS_FILE, results_schema, results, error);
    if (saved) {
        remove_unfinished(folder);
    }
    return saved;
}

bool results_save_case(const Case *measured, const char *folder, GError **error) {
    const char *name = textf("isobench-case-%u.json", measured->number);
    return save_record(PATH(folder, UNFINISHED_FOLDER), name, case_schema, measured, error);
}

static const char *const file_names[] = {RESULTS_FILE,  "summary.csv", "ratios.csv", "benchmark.json",
                                         "report.html", "report.md",   "summary.md"};

const char *results_in_the_way(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++) {
        if (g_file_test(PATH(folder, file_names[i]), G_FILE_TEST_EXISTS)) {
            return file_names[i];
        }
    }
    return NULL;
}

void results_remove(const char *folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++) {
        unlink(PATH(folder, file_names[i]));
    }
    remove_unfinished(folder);
}

// The lock lasts as long as its descriptor, which is never closed.
bool results_own_folder(const char *folder, const char *remedy, GError **error) {
    if (folder == NULL || *folder == '\0') {
        return FAIL(error, "the results need a folder: -o DIR");
    }
    if (!make_folder(folder, error)) {
        return false;
    }
    static GData *owned;
    const char *whole = keep_text(absolute_path(folder));
    if (g_datalist_get_data(&owned, whole) == NULL &&
        flock(open(folder, O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return FAIL(error, "%s: another isobench is writing its results there; choose another folder", folder);
    }
    g_datalist_set_data(&owned, whole, &owned);
    const char *file = remedy != NULL ? results_in_the_way(folder) : NULL;
    if (file != NULL) {
        return FAIL(error, "%s: it already holds %s; choose another folder, or give %s", folder, file, remedy);
    }
    g_autoptr(Output) trial = output_open(PATH(folder, RESULTS_FILE), error);
    return trial != NULL;
}

static bool check_contents(const Case *measured, GError **error) {
    GHashTable *seen = kept_table();
    bool has_baseline = measured->measurements->len == 0;
    for (guint i = 0; i < measured->measurements->len; i++) {
        const Measurement *measurement = measured->measurements->pdata[i];
        if (!set_add(seen, textf("%d %s", measurement->threads, measurement->variant))) {
            return FAIL(error, "measurements[%u] repeats the variant and threads of an earlier one", i);
        }
        has_baseline = has_baseline || g_str_equal(measurement->variant, measured->baseline);
    }
    for (guint i = 0; i < measured->exhibits->len; i++) {
        const GPtrArray *rows = ((const Exhibit *)measured->exhibits->pdata[i])->rows;
        for (guint row = 0; row < rows->len; row++) {
            if (g_strv_length(rows->pdata[row]) != MAX(g_strv_length(rows->pdata[0]), 1)) {
                return FAIL(error, "exhibits[%u].rows[%u] must be a list of cells, as many as the header has", i, row);
            }
        }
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
    return check_contents(measured, error);
}

// What the schema cannot say: how the parts refer to each other.
static bool check_references(const Results *results, GError **error) {
    if (results->shard > results->shard_count) {
        return FAIL(error, "shard is %u, but shard_count is %u", results->shard, results->shard_count);
    }
    for (guint i = 0; i < results->checks->len; i++) {
        if (((const Finding *)results->checks->pdata[i])->variant == NULL) {
            return FAIL(error, "findings[%u].variant is missing", i);
        }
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
    FOR_VALUES (Sample, sample, samples) {
        sample->wall_ns = sample->nanoseconds;
    }
}

static void migrate_probes(Case *measured) {
    Exhibit *table = NULL;
    FOR_EACH (Measurement, measurement, measured->measurements) {
        FOR_EACH (ProbeTime, probe, measurement->probes) {
            if (table == NULL) {
                table = case_add_exhibit(measured, EXHIBIT_TABLE, "Other operations", "");
                exhibit_add_row(table, WORDS("variant", "operation", "time"));
            }
            exhibit_add_row(table, WORDS(measurement->variant, probe->name, format_duration(probe->nanoseconds).text));
        }
    }
}

// Before format 3, a finding had only its gravest kind of difference.
static void migrate_finding(Finding *finding) {
    Difference gravest = finding->differences[0];
    finding->differences[0] = (Difference){.count = 0};
    g_auto(GStrv) replay = NULL;
    if (gravest.counterexample != NULL && g_shell_parse_argv(gravest.counterexample, NULL, &replay, NULL)) {
        gravest.counterexample = keep_copy(replay[g_strv_length(replay) - 1]);
    }
    finding->differences[finding->verdict] = gravest;
    for (int verdict = VERDICT_TIE; verdict < ALL_VERDICTS; verdict++) {
        finding->differences[verdict].count =
            verdict < ANSWER_VERDICTS ? finding->tally.counts[verdict] : verdict == (int)finding->verdict;
    }
}

static void migrate(Results *results) {
    FOR_EACH (Case, measured, results->cases) {
        migrate_probes(measured);
        measured->scaled |= results->format == 1 && measured->single_use;
        FOR_EACH (Measurement, measurement, measured->measurements) {
            Finding *check = &measurement->check;
            if (results->format < 3 && check->variant == NULL) {
                migrate_finding(check);
                check->variant = measurement->variant;
                check->passed = measurement->passed;
                check->differences[check->verdict].detail = g_steal_pointer(&check->summary);
            }
            if (results->format == 1) {
                migrate_samples(measurement->prepare);
                migrate_samples(measurement->query);
            }
        }
    }
    FOR_EACH (Finding, finding, results->checks) {
        if (results->format < 3 && finding->input == NULL) {
            migrate_finding(finding);
            finding->input = finding->cases > 0 ? "random" : "";
        }
    }
}

// A run that was stopped while it saved has some cases in both places.
static bool load_unfinished(Results *results, const char *file, GError **error) {
    const char *folder = folder_of(file), *name = name_of(file);
    const GPtrArray *files = list_unfinished(folder);
    g_autoptr(GHashTable) saved = g_hash_table_new(NULL, NULL);
    FOR_EACH (Case, each, results->cases) {
        g_hash_table_add(saved, GUINT_TO_POINTER(each->number));
    }
    for (guint i = 0; i < files->len && g_str_equal(name, RESULTS_FILE); i++) {
        g_autoptr(Case) measured = record_read(case_schema, files->pdata[i], error);
        if (measured == NULL) {
            return false;
        }
        if (!g_hash_table_contains(saved, GUINT_TO_POINTER(measured->number))) {
            list_add(results->cases, g_steal_pointer(&measured));
        }
    }
    return true;
}

Results *results_load(const char *path, GError **error) {
    const char *file = PATH(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? RESULTS_FILE : NULL);
    g_autoptr(Results) results = record_read(results_schema, file, error);
    if (results == NULL || !load_unfinished(results, file, error)) {
        return NULL;
    }
    if (!check_references(results, error)) {
        g_prefix_error(error, "%s: ", file);
        return NULL;
    }
    migrate(results);
    results_sort_cases(results);
    return g_steal_pointer(&results);
}
