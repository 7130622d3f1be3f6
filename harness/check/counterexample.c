#include "harness/check/counterexample.h"

#include "datasets/common/output.h"
#include "harness/check/print.h"
#include "harness/check/stored_guests.h"
#include "harness/problems/problems.h"
#include "harness/system/words.h"
#include "harness/worker/command.h"

#define CASE_FILE "case.json"
#define QUERY_FILE "queries.csv"

enum {
    CASE_FORMAT = 2
};

// The last case lies in the folder itself.
static char *folder_of_case(const char *folder, guint index, guint count) {
    return index + 1 < count ? g_strdup_printf("%s/earlier-%u", folder, index + 1) : g_strdup(folder);
}

static bool save_part(const Workload *workload, void (*write)(const Workload *, FILE *), const char *folder,
                      const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return write == NULL || write_case_file(path, write, workload, error);
}

static bool save_picture(const Picture *picture, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return picture == NULL || picture_save_png(picture, path, error);
}

static void write_case(const Checker *checker, const Evidence *evidence, FILE *stream) {
    const Trial *trial = evidence->trial;
    g_autoptr(JsonWriter) json = json_writer_new(stream, true);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, checker->selection->seed);
    json_open_object(json, NULL);
    json_write_integer(json, "format", CASE_FORMAT);
    json_write_string(json, "problem", trial->variant->problem->name);
    json_write_string(json, "variant", trial->variant->name);
    json_write_string(json, "against", trial->standard.name);
    json_write_bool(json, "strict", trial->standard.strict);
    json_write_bool(json, "same_bytes", trial->standard.same_bytes);
    json_write_bool(json, "by_quality", checker->criteria.by_quality);
    json_write_double(json, "tolerance", checker->criteria.tolerance);
    json_open_array(json, "allow");
    for (Verdict verdict = 0; (int)verdict < ALL_VERDICTS; verdict++) {
        if ((checker->criteria.allowed & VERDICT_BIT(verdict)) != 0) {
            json_write_string(json, NULL, verdict_name(verdict));
        }
    }
    json_close_array(json);
    json_write_double(json, "scale", workloads_last(evidence->cases)->scale);
    json_open_array(json, "earlier_scales");
    for (guint i = 0; i + 1 < evidence->cases->len; i++) {
        json_write_double(json, NULL, ((const Workload *)evidence->cases->pdata[i])->scale);
    }
    json_close_array(json);
    json_open_array(json, "threads");
    for (size_t i = 0; i < trial->thread_counts; i++) {
        json_write_integer(json, NULL, trial->threads[i]);
    }
    json_close_array(json);
    // All of the run's guests, as their names depend on one another; but none if the failure involves none.
    if (variant_is_guest(trial->variant) || variant_is_guest(trial->standard.reference)) {
        guests_store(&checker->selection->guests, json);
    }
    g_autofree char *detail = without_paths(evidence->finding->summary), *input = without_paths(evidence->found_in);
    verdict_write_json(evidence->finding, detail, json);
    json_write_string(json, "found_in", input);
    json_write_string(json, "seed", seed);
    json_close_object(json);
}

static bool save_all(const Checker *checker, const Evidence *evidence, const char *folder, GError **error) {
    const Problem *problem = evidence->trial->variant->problem;
    for (guint i = 0; i < evidence->cases->len; i++) {
        g_autofree char *own = folder_of_case(folder, i, evidence->cases->len);
        if (!make_folder(own, error) ||
            !save_part(evidence->cases->pdata[i], problem->kind->write, own, problem->kind->file, error) ||
            !save_part(evidence->cases->pdata[i], problem->queries->write, own, QUERY_FILE, error)) {
            return false;
        }
    }
    g_autofree char *path = g_build_filename(folder, CASE_FILE, NULL);
    g_autoptr(Output) output = output_open(path, error);
    if (output != NULL) {
        write_case(checker, evidence, output_stream(output));
    }
    return output != NULL && save_picture(evidence->picture, folder, "picture.png", error) &&
           save_picture(evidence->overview, folder, "differences.png", error) && output_commit(output, error);
}

char *counterexample_save(const Checker *checker, const Evidence *evidence, GError **error) {
    const Trial *trial = evidence->trial;
    g_autofree char *checksum = workload_checksum(workloads_last(evidence->cases));
    g_autofree char *identity = g_strjoin("\n", checksum, evidence->found_in, verdict_name(evidence->finding->verdict),
                                          trial->variant->name, trial->standard.name, trial->variant->source, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_autofree char *name = g_strdup_printf("%s-%.40s-%.8s", trial->variant->problem->name, trial->variant->name, hash);
    g_autofree char *folder =
        g_build_filename(checker->folder, g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_'), NULL);
    const bool existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    const bool saved = save_all(checker, evidence, folder, error);
    if (!saved && !existed) {
        remove_folder(folder);
    }
    return saved ? g_steal_pointer(&folder) : NULL;
}

static bool read_text(JsonValue *root, const char *key, char **text, GError **error) {
    JsonValue *value = json_member(root, key, yajl_t_string);
    *text = value != NULL ? g_strdup(value->u.string) : NULL;
    return value != NULL || FAIL(error, "\"%s\" is missing, or is not a string", key);
}

static const char *number_text(JsonValue *value) {
    return YAJL_IS_NUMBER(value) ? value->u.number.r : "";
}

// NULL past the last.
static JsonValue *item_at(JsonValue *root, const char *key, size_t index) {
    JsonValue *list = json_member(root, key, yajl_t_array);
    return list != NULL && index < list->u.array.len ? list->u.array.values[index] : NULL;
}

static bool read_criteria(JsonValue *root, Counterexample *example, GError **error) {
    Criteria *criteria = &example->criteria;
    JsonValue *item = json_member(root, "tolerance", yajl_t_number);
    bool read = read_text(root, "variant", &example->variant, error) &&
                read_text(root, "against", &example->against, error) &&
                word_to_number("\"tolerance\"", item != NULL ? number_text(item) : NULL, 0, DBL_MAX,
                               &criteria->tolerance, error);
    criteria->against = example->against;
    criteria->strict = json_member(root, "strict", yajl_t_true) != NULL;
    criteria->same_bytes = json_member(root, "same_bytes", yajl_t_true) != NULL;
    criteria->by_quality = json_member(root, "by_quality", yajl_t_true) != NULL;
    for (size_t i = 0; read && (item = item_at(root, "allow", i)) != NULL; i++) {
        read = verdicts_parse(YAJL_IS_STRING(item) ? item->u.string : "", &criteria->allowed, error);
    }
    for (int64_t count = 0; read && (item = item_at(root, "threads", example->threads->len)) != NULL;) {
        read = word_to_integer("\"threads\"", number_text(item), 1, MOST_THREADS, &count, error);
        g_array_append_vals(example->threads, &(int32_t){(int32_t)count}, 1);
    }
    return read &&
           (example->threads->len > 0 || FAIL(error, "\"threads\" is missing, or is not a list of thread counts"));
}

static bool check_format(JsonValue *root, GError **error) {
    int64_t format = 0;
    if (!word_to_integer("format", number_text(json_member(root, "format", yajl_t_number)), 1, INT32_MAX, &format,
                         NULL)) {
        return FAIL(error, "not a counterexample: it has no \"format\" number");
    }
    return format <= CASE_FORMAT || FAIL(error, "format %lld is from a later isobench; this one reads format %d",
                                         (long long)format, CASE_FORMAT);
}

static void ignore_warning(const char *domain, GLogLevelFlags level, const char *message, void *user) {
    (void)domain;
    (void)level;
    (void)message;
    (void)user;
}

static bool load_case(const Problem *problem, const char *folder, JsonValue *scale, GPtrArray *cases, GError **error) {
    g_autofree char *input = g_build_filename(folder, problem->kind->file, NULL);
    g_autofree char *queries = g_build_filename(folder, QUERY_FILE, NULL);
    Job job = {problem, .name = input};
    if (!word_to_number("\"scale\" of " CASE_FILE, number_text(scale), LEAST_SCALE, MOST_SCALE, &job.scale, error)) {
        return false;
    }
    const bool has_queries =
        problem->queries->read != NULL && (has_query_files(problem) || g_file_test(queries, G_FILE_TEST_EXISTS));
    // What would be suspect in a user's input, such as a mask that is all walkable, is usual in a shrunk one.
    const guint silence = g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, ignore_warning, NULL);
    Workload *workload = job_load_some(&job, has_queries ? queries : NULL, DEFAULT_SEED, 1, error);
    g_log_remove_handler(NULL, silence);
    g_ptr_array_add(cases, workload);
    return workload != NULL;
}

bool counterexample_load(const char *path, const Guests *given, Counterexample *counterexample, GError **error) {
    *counterexample = (Counterexample){workloads_new(), .threads = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *case_path = is_folder ? g_build_filename(path, CASE_FILE, NULL) : g_strdup(path);
    g_autoptr(JsonValue) root = json_read_tree(case_path, error);
    if (root == NULL) {
        return false;
    }
    g_autofree char *name = NULL;
    const bool read = check_format(root, error) && read_text(root, "problem", &name, error) &&
                      read_criteria(root, counterexample, error) &&
                      guests_restore(root, given, path, &counterexample->guests, error);
    const Problem *problem = read ? open_problem(name, &counterexample->guests, error) : NULL;
    g_prefix_error(error, "%s: ", case_path);
    JsonValue *earlier = json_member(root, "earlier_scales", yajl_t_array);
    const guint count = 1 + (earlier != NULL ? (guint)earlier->u.array.len : 0);
    bool loaded = problem != NULL;
    for (guint i = 0; loaded && i < count; i++) {
        g_autofree char *own = folder_of_case(folder, i, count);
        JsonValue *scale = i + 1 < count ? earlier->u.array.values[i] : json_member(root, "scale", yajl_t_number);
        loaded = load_case(problem, own, scale, counterexample->cases, error);
    }
    return loaded;
}

void counterexample_clear(Counterexample *counterexample) {
    g_clear_pointer(&counterexample->cases, g_ptr_array_unref);
    g_free(counterexample->variant);
    g_free(counterexample->against);
    guests_clear(&counterexample->guests);
    g_clear_pointer(&counterexample->threads, g_array_unref);
}
