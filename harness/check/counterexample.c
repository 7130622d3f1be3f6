#include "harness/check/counterexample.h"

#include "datasets/common/json_reader.h"
#include "datasets/common/output.h"
#include "harness/check/print.h"
#include "harness/model/selection.h"
#include "harness/system/words.h"

#define CASE_FILE "case.json"
#define QUERY_FILE "queries.csv"

enum {
    CASE_FORMAT = 1
};

static void write_input(const Evidence *evidence, FILE *stream) {
    workload_write_input(((const Workload *)evidence->cases->pdata[evidence->cases->len - 1]), stream);
}

static void write_queries(const Evidence *evidence, FILE *stream) {
    workload_write_queries(((const Workload *)evidence->cases->pdata[evidence->cases->len - 1]), stream);
}

// All of the run's guests, as their names depend on one another; but none if the failure involves none.
static void write_guests(const Evidence *evidence, JsonWriter *json) {
    const Guests *guests = evidence->guests;
    if (!variant_is_guest(evidence->trial->variant) && !variant_is_guest(evidence->trial->standard.reference)) {
        return;
    }
    json_open_array(json, "plugins");
    for (char **word = guests->plugins; word != NULL && *word != NULL; word++) {
        const char *path = plugin_file(*word);
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        g_autofree char *labelled = g_strdup_printf("%.*s%s", (int)(path - *word), *word, absolute);
        json_write_string(json, NULL, labelled);
    }
    json_close_array(json);
    json_write_string(json, "cflags", guests->cflags);
    json_write_string(json, "build", guests->build);
    json_write_bool(json, "sanitize", guests->sanitize);
    g_autofree char *folder = g_get_current_dir();
    json_write_string(json, "working_folder", folder);
    if (guests->commands != NULL) {
        json_open_array(json, "commands");
        for (char **line = guests->commands; *line != NULL; line++) {
            json_write_string(json, NULL, *line);
        }
        json_close_array(json);
        json_write_string(json, "contract", guests->contract);
    }
}

static void write_case(const Evidence *evidence, FILE *stream) {
    const Trial *trial = evidence->trial;
    g_autoptr(JsonWriter) json = json_writer_new(stream, true);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, evidence->seed);
    json_open_object(json, NULL);
    json_write_integer(json, "format", CASE_FORMAT);
    json_write_string(json, "problem", trial->variant->problem->name);
    json_write_string(json, "variant", trial->variant->name);
    json_write_string(json, "against", trial->standard.name);
    json_write_bool(json, "strict", trial->standard.strict);
    json_write_double(json, "tolerance", evidence->criteria->tolerance);
    json_write_double(json, "scale", ((const Workload *)evidence->cases->pdata[evidence->cases->len - 1])->scale);
    json_open_array(json, "threads");
    for (size_t i = 0; i < trial->thread_counts; i++) {
        json_write_integer(json, NULL, trial->threads[i]);
    }
    json_close_array(json);
    write_guests(evidence, json);
    verdict_write_json(evidence->finding, json);
    json_write_string(json, "found_in", evidence->found_in);
    json_write_string(json, "seed", seed);
    json_close_object(json);
}

static bool save_text(const Evidence *evidence, void (*write)(const Evidence *, FILE *), const char *folder,
                      const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return false;
    }
    write(evidence, output_stream(output));
    return output_commit(output, error);
}

static bool save_picture(const Picture *picture, const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return picture == NULL || picture_save_png(picture, path, error);
}

static char *folder_name(const Evidence *evidence) {
    const Trial *trial = evidence->trial;
    g_autofree char *checksum = workload_checksum(((const Workload *)evidence->cases->pdata[evidence->cases->len - 1]));
    g_autofree char *identity = g_strjoin("\n", checksum, evidence->found_in, trial->variant->name,
                                          trial->standard.name, trial->variant->source, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    char *name = g_strdup_printf("%s-%.40s-%.8s", trial->variant->problem->name, trial->variant->name, hash);
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
}

char *counterexample_save(const Evidence *evidence, const char *parent, GError **error) {
    const Problem *problem = ((const Workload *)evidence->cases->pdata[evidence->cases->len - 1])->problem;
    g_autofree char *name = folder_name(evidence);
    g_autofree char *folder = g_build_filename(parent, name, NULL);
    const bool existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    const bool saved =
        make_folder(folder, error) && save_text(evidence, write_input, folder, problem->kind->file, error) &&
        (problem->queries->write == NULL || save_text(evidence, write_queries, folder, QUERY_FILE, error)) &&
        save_picture(evidence->picture, folder, "picture.png", error) &&
        save_picture(evidence->overview, folder, "differences.png", error) &&
        save_text(evidence, write_case, folder, CASE_FILE, error);
    if (!saved && !existed) {
        remove_folder(folder);
    }
    return saved ? g_steal_pointer(&folder) : NULL;
}

static char *optional_text(JsonValue *root, const char *key) {
    JsonValue *value = json_member(root, key, yajl_t_string);
    return value != NULL ? g_strdup(value->u.string) : NULL;
}

static bool read_text_member(JsonValue *root, const char *key, char **text, GError **error) {
    *text = optional_text(root, key);
    return *text != NULL || FAIL(error, "\"%s\" is missing, or is not a string", key);
}

// An absent or empty list gives NULL.
static bool read_text_list(JsonValue *root, const char *key, GStrv *texts, GError **error) {
    JsonValue *list = json_member(root, key, yajl_t_array);
    const size_t count = list != NULL ? list->u.array.len : 0;
    *texts = count > 0 ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (!YAJL_IS_STRING(list->u.array.values[i])) {
            return FAIL(error, "\"%s\" must hold strings", key);
        }
        (*texts)[i] = g_strdup(list->u.array.values[i]->u.string);
    }
    return true;
}

static bool read_threads(JsonValue *root, GArray *threads, GError **error) {
    JsonValue *list = json_member(root, "threads", yajl_t_array);
    for (size_t i = 0; list != NULL && i < list->u.array.len; i++) {
        JsonValue *item = list->u.array.values[i];
        int64_t count = 0;
        if (!word_to_integer("\"threads\"", YAJL_IS_NUMBER(item) ? item->u.number.r : "", 1, MOST_THREADS, &count,
                             error)) {
            return false;
        }
        g_array_append_vals(threads, &(int32_t){(int32_t)count}, 1);
    }
    return threads->len > 0 || FAIL(error, "\"threads\" is missing, or is not a list of thread counts");
}

static const char *number_text(JsonValue *root, const char *key) {
    JsonValue *value = json_member(root, key, yajl_t_number);
    return value != NULL ? value->u.number.r : "";
}

static bool read_case(JsonValue *root, ProblemFinder *find, Counterexample *example, Job *job, GError **error) {
    int64_t format = 0;
    if (!word_to_integer("format", number_text(root, "format"), 1, INT32_MAX, &format, NULL)) {
        return FAIL(error, "not a counterexample: it has no \"format\" number");
    }
    if (format > CASE_FORMAT) {
        return FAIL(error, "format %lld is from a later isobench; this one reads format %d", (long long)format,
                    CASE_FORMAT);
    }
    g_autofree char *problem = NULL;
    if (!read_text_member(root, "problem", &problem, error)) {
        return false;
    }
    example->criteria.strict = json_member(root, "strict", yajl_t_true) != NULL;
    example->guests.sanitize = json_member(root, "sanitize", yajl_t_true) != NULL;
    example->guests.contract = optional_text(root, "contract");
    example->guests.cflags = optional_text(root, "cflags");
    example->guests.build = optional_text(root, "build");
    example->guests.folder = optional_text(root, "working_folder");
    const char *tolerance = number_text(root, "tolerance");
    const bool read =
        read_text_member(root, "variant", &example->variant, error) &&
        read_text_member(root, "against", &example->against, error) &&
        word_to_number("\"scale\"", number_text(root, "scale"), LEAST_SCALE, MOST_SCALE, &job->scale, error) &&
        (*tolerance == '\0' ||
         word_to_number("\"tolerance\"", tolerance, 0, DBL_MAX, &example->criteria.tolerance, error)) &&
        read_threads(root, example->threads, error) &&
        read_text_list(root, "plugins", &example->guests.plugins, error) &&
        read_text_list(root, "commands", &example->guests.commands, error);
    example->criteria.against = example->against;
    job->problem = read ? find(problem, &example->guests, error) : NULL;
    return job->problem != NULL;
}

static void ignore_warning(const char *domain, GLogLevelFlags level, const char *message, void *user) {
    (void)domain;
    (void)level;
    (void)message;
    (void)user;
}

bool counterexample_load(const char *path, ProblemFinder *find, Counterexample *counterexample, GError **error) {
    *counterexample = (Counterexample){.threads = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *case_path = is_folder ? g_build_filename(path, CASE_FILE, NULL) : g_strdup(path);
    g_autoptr(JsonValue) root = json_read_tree(case_path, error);
    if (root == NULL) {
        return false;
    }
    Job job = {0};
    if (!read_case(root, find, counterexample, &job, error)) {
        g_prefix_error(error, "%s: ", case_path);
        return false;
    }
    g_autofree char *input = g_build_filename(folder, job.problem->kind->file, NULL);
    g_autofree char *queries = g_build_filename(folder, QUERY_FILE, NULL);
    if (job.problem->queries->read == NULL ||
        (!has_query_files(job.problem) && !g_file_test(queries, G_FILE_TEST_EXISTS))) {
        g_clear_pointer(&queries, g_free);
    }
    job.name = input;
    // What would be suspect in a user's input, such as a mask that is all walkable, is usual in a shrunk one.
    const guint silence = g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, ignore_warning, NULL);
    counterexample->workload = job_load_some(&job, queries, DEFAULT_SEED, 1, error);
    g_log_remove_handler(NULL, silence);
    return counterexample->workload != NULL;
}

void counterexample_clear(Counterexample *counterexample) {
    workload_free(counterexample->workload);
    g_free(counterexample->variant);
    g_free(counterexample->against);
    guests_clear(&counterexample->guests);
    g_clear_pointer(&counterexample->threads, g_array_unref);
}
