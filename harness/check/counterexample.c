// The plug-ins, flags and commands in a counterexample hold no path of their maker's machine, and whoever reads them
// runs only what they have given themselves.
// The top of the project is stored as {top}, and any other folder of the user's as {elsewhere-KEY}. A record in the
// user's cache has those folders, and all that the user has given, each under a key that is its hash.
#include "harness/check/counterexample.h"

#include "datasets/common/output.h"
#include "harness/check/print.h"
#include "harness/problems/problems.h"
#include "harness/system/words.h"
#include "harness/worker/command.h"
#include "harness/worker/revision.h"

#define CASE_FILE "case.json"
#define QUERY_FILE "queries.csv"

enum {
    CASE_FORMAT = 2
};

// Each is a text of Guests, or a list of them.
typedef struct Member {
    const char *key, *flag;
    size_t offset;
    bool is_list;
} Member;

enum {
    OF_EACH_PLUGIN = 3 // the first so many members
};

// Those after the first are read in the working folder.
static const Member members[] = {
    {"plugins", "--plugin", offsetof(Guests, plugins), true},
    {"own_cflags", "--cflags", offsetof(Guests, own_cflags), true},
    {"own_compilers", "--cc", offsetof(Guests, own_compilers), true},
    {"commands", "--command", offsetof(Guests, commands), true},
    {"cflags", "--cflags", offsetof(Guests, cflags), false},
    {"compiler", "--cc", offsetof(Guests, compiler), false},
    {"build", "--build", offsetof(Guests, build), false},
};

static const Member *const members_end = members + G_N_ELEMENTS(members);

// NULL past the last.
static const char **text_at(const Guests *guests, const Member *member, size_t index) {
    void *place = (char *)guests + member->offset;
    const char **texts = member->is_list ? *(const char ***)place : index == 0 ? place : NULL;
    return texts != NULL && texts[index] != NULL ? &texts[index] : NULL;
}

// The record.

static const char *key_of(const char *entry) {
    return text_start(keep_text(g_compute_checksum_for_string(G_CHECKSUM_SHA256, entry, -1)), 12);
}

static const char *record_path(const char *key) {
    return PATH(g_get_user_cache_dir(), "isobench", "given", key);
}

// What this process has put on record, as the cache may not be writable.
static GData *recent;

// Returns the key.
static const char *remember(const char *kind, const char *text) {
    const char *entry = JOIN(kind, text), *key = key_of(entry);
    if (g_mkdir_with_parents(record_path(NULL), 0700) == 0) {
        write_file(record_path(key), entry, strlen(entry), NULL);
    }
    g_datalist_set_data(&recent, key, (void *)entry);
    return key;
}

// NULL unless the key has an entry of this kind.
static const char *recall(const char *kind, const char *key) {
    const char *entry = g_datalist_get_data(&recent, key);
    entry = entry == NULL && strchr(key, '/') == NULL ? file_text(record_path(key)) : entry;
    return entry != NULL && g_str_has_prefix(entry, kind) ? entry + strlen(kind) : NULL;
}

static bool remembers(const char *kind, const char *text) {
    return g_strcmp0(recall(kind, key_of(JOIN(kind, text))), text) == 0;
}

// Paths.

static const char *current_folder(void) {
    const char *here = real_path(".");
    return here != NULL ? here : "/";
}

// Of the repository around the current folder, or else that folder.
static const char *find_top(void) {
    const char *top = repository_around(current_folder());
    return top != NULL ? top : current_folder();
}

// What follows the folder in the path; NULL if it is not in there.
static const char *within(const char *path, const char *folder) {
    const char *rest = path != NULL && g_str_has_prefix(path, folder) ? path + strlen(folder) : NULL;
    return rest != NULL && (*rest == '/' || *rest == '\0') ? rest : NULL;
}

static gboolean name_folder(const GMatchInfo *match, GString *text, void *top) {
    const char *path = keep_text(g_match_info_fetch(match, 0)), *real = real_path(path), *folder = path;
    const char *inside = within(path, top) != NULL ? within(path, top) : within(real, top);
    while (*folder != '\0' && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        folder = text_start(folder, (size_t)(strrchr(folder, '/') - folder));
    }
    if (inside != NULL) {
        g_string_append_printf(text, "{top}%s", inside);
    } else if (matches("^/*$|^/(usr|s?bin|lib\\w*|etc|dev|proc)(/|$)", folder)) {
        g_string_append(text, path);
    } else {
        const char *key = remember("folder ", folder);
        g_string_append_printf(text, "{elsewhere-%s}%s", key, path + strlen(folder));
    }
    return FALSE;
}

// A path may be joined to a flag. Only the top is known to go on past a space.
static const char *name_folders(const char *text, const char *top) {
    const char *literal = keep_text(g_regex_escape_string(top, -1));
    const char *pattern = JOIN("(?<![\\w./~})*-])(?:-[A-Za-z]+)?\\K(?:", literal, "|/)[^\\s'\"=:,;]*");
    return keep_text(g_regex_replace_eval(regex(pattern), text, -1, 0, 0, name_folder, (void *)top, NULL));
}

static gboolean find_folder(const GMatchInfo *match, GString *text, void *top) {
    const char *name = keep_text(g_match_info_fetch(match, 0)), *key = keep_text(g_match_info_fetch(match, 1));
    const char *folder = g_str_equal(name, "{top}") ? top : recall("folder ", key);
    g_string_append(text, folder != NULL ? folder : name);
    return FALSE;
}

static const char *find_folders(const char *text, const char *top) {
    const GRegex *names = regex("\\{top\\}|\\{elsewhere-([0-9a-f]+)\\}");
    return keep_text(g_regex_replace_eval(names, text, -1, 0, 0, find_folder, (void *)top, NULL));
}

// Storing.

// In another folder, a command such as `make` is another command. Only a repository may have several clones.
static const char *kind_of(const Member *member, const char *folder, const char *top) {
    return quote_words(WORDS(member->flag, member != members ? folder : "", is_repository(top) ? "" : top, "is"));
}

// The stored form of a text that the user has given. It goes on record.
static const char *take_given(const Member *member, const char *text, const char *folder, const char *top) {
    const char *file = member == members ? plugin_file(text) : NULL;
    const char *here = current_folder(), *path = file != NULL ? path_from(file, here) : NULL;
    const char *whole = file != NULL ? textf("%.*s%s", (int)(file - text), text, path) : text;
    const char *stored = name_folders(whole, top);
    remember(kind_of(member, folder, top), stored);
    return stored;
}

static void store_guests(const Guests *guests, const char *top, JsonWriter *json) {
    const char *key = remember("top ", top);
    const char *commit = is_repository(top) ? revision_commit(top, "HEAD", NULL) : NULL;
    const char *here = current_folder(), *folder = name_folders(here, top);
    json_write_string(json, "top", key);
    json_write_string(json, "commit", commit);
    json_write_string(json, "working_folder", folder);
    for (const Member *member = members; member < members_end; member++) {
        const bool opens = member->is_list && text_at(guests, member, 0) != NULL;
        if (opens) {
            json_open_array(json, member->key);
        }
        for (size_t i = 0; text_at(guests, member, i) != NULL; i++) {
            const char *stored = take_given(member, *text_at(guests, member, i), folder, top);
            json_write_string(json, opens ? NULL : member->key, stored);
        }
        if (opens) {
            json_close_array(json);
        }
    }
    json_write_string(json, "contract", guests->contract);
    json_write_bool(json, "sanitize", guests->sanitize);
}

// The last case lies in the folder itself.
static const char *folder_of_case(const char *folder, guint index, guint count) {
    return index + 1 < count ? textf("%s/earlier-%u", folder, index + 1) : folder;
}

static bool save_part(const Workload *workload, void (*write)(const Workload *, FILE *), const char *folder,
                      const char *name, GError **error) {
    return write == NULL || write_case_file(PATH(folder, name), write, workload, error);
}

static bool save_picture(const Picture *picture, const char *folder, const char *name, GError **error) {
    return picture == NULL || picture_save_png(picture, PATH(folder, name), error);
}

static void write_case(const Checker *checker, const Evidence *evidence, FILE *stream) {
    const Trial *trial = evidence->trial;
    g_autoptr(JsonWriter) json = json_writer_new(stream, true);
    const char *seed = textf("%" G_GUINT64_FORMAT, checker->selection->seed), *top = find_top();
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
        store_guests(&checker->selection->guests, top, json);
    }
    verdict_write_json(evidence->finding, name_folders(evidence->finding->summary, top), json);
    json_write_string(json, "found_in", name_folders(evidence->found_in, top));
    json_write_string(json, "seed", seed);
    json_close_object(json);
}

static bool save_all(const Checker *checker, const Evidence *evidence, const char *folder, GError **error) {
    const Problem *problem = evidence->trial->variant->problem;
    for (guint i = 0; i < evidence->cases->len; i++) {
        const char *own = folder_of_case(folder, i, evidence->cases->len);
        if (!make_folder(own, error) ||
            !save_part(evidence->cases->pdata[i], problem->kind->write, own, problem->kind->file, error) ||
            !save_part(evidence->cases->pdata[i], problem->queries->write, own, QUERY_FILE, error)) {
            return false;
        }
    }
    g_autoptr(Output) output = output_open(PATH(folder, CASE_FILE), error);
    if (output != NULL) {
        write_case(checker, evidence, output_stream(output));
    }
    return output != NULL && save_picture(evidence->picture, folder, "picture.png", error) &&
           save_picture(evidence->overview, folder, "differences.png", error) && output_commit(output, error);
}

const char *counterexample_save(const Checker *checker, const Evidence *evidence, GError **error) {
    const Trial *trial = evidence->trial;
    const char *checksum = workload_checksum(workloads_last(evidence->cases));
    const char *identity =
        join_words("\n", WORDS(checksum, evidence->found_in, verdict_name(evidence->finding->verdict),
                               trial->variant->name, trial->standard.name, trial->variant->source));
    const char *hash = keep_text(g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1));
    g_autofree char *name = g_strdup_printf("%s-%.40s-%.8s", trial->variant->problem->name, trial->variant->name, hash);
    const char *folder = PATH(checker->folder, g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_'));
    const bool existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    const bool saved = save_all(checker, evidence, folder, error);
    if (!saved && !existed) {
        remove_folder(folder);
    }
    return saved ? folder : NULL;
}

// Restoring.

static const char *text_member(JsonValue *root, const char *key) {
    JsonValue *value = json_member(root, key, yajl_t_string);
    return value != NULL ? keep_copy(value->u.string) : "";
}

// NULL past the last.
static JsonValue *item_at(JsonValue *root, const char *key, size_t index) {
    JsonValue *list = json_member(root, key, yajl_t_array);
    return list != NULL && index < list->u.array.len ? list->u.array.values[index] : NULL;
}

static void append(Guests *guests, const Member *member, const char *text) {
    void *place = (char *)guests + member->offset;
    if (member->is_list) {
        ADD_WORDS(place, text);
    } else {
        *(const char **)place = text;
    }
}

// The maker's own folder serves from anywhere but another clone.
static const char *choose_top(JsonValue *root) {
    const char *own = recall("top ", text_member(root, "top")), *current = find_top();
    const char *commit =
        own != NULL && is_repository(current) ? revision_commit(current, text_member(root, "commit"), NULL) : NULL;
    return own != NULL && commit == NULL && g_file_test(own, G_FILE_TEST_IS_DIR) ? own : current;
}

// Plug-ins with labels, such as head=FILE, join the stored ones. Any other guest stands for all, and for their build.
static bool is_replaced(const Member *member, const Guests *given) {
    const bool joins = given->plugins != NULL && plugin_file(*given->plugins) != *given->plugins &&
                       given->own_cflags == NULL && given->own_compilers == NULL;
    const bool starts_anew = given->plugins != NULL ? !joins : given->commands != NULL;
    bool replaced = starts_anew && (member->is_list || g_str_equal(member->key, "build"));
    for (const Member *other = members; other < members_end; other++) {
        replaced = replaced || (other != members && g_str_equal(other->flag, member->flag) && text_at(given, other, 0));
    }
    return replaced;
}

static bool read_member(JsonValue *root, const Member *member, Guests *guests, GError **error) {
    JsonValue *item = NULL;
    for (size_t i = 0; member->is_list && (item = item_at(root, member->key, i)) != NULL; i++) {
        if (!YAJL_IS_STRING(item)) {
            return FAIL(error, "\"%s\" must hold strings", member->key);
        }
        append(guests, member, keep_copy(item->u.string));
    }
    if (!member->is_list && *text_member(root, member->key) != '\0') {
        append(guests, member, text_member(root, member->key));
    }
    return true;
}

// A plug-in takes the place of a stored one with its label.
static void add_given(Guests *guests, const Member *member, const char *text) {
    const size_t length = strcspn(text, "@=");
    for (const char **word = text_at(guests, members, 0); member == members && word != NULL && *word != NULL; word++) {
        if (plugin_file(text) != text && strcspn(*word, "@=") == length && strncmp(*word, text, length) == 0) {
            *word = text;
            return;
        }
    }
    append(guests, member, text);
}

static bool has_flags(const Guests *guests) {
    return guests->cflags != NULL || guests->own_cflags != NULL || guests->build != NULL || guests->commands != NULL;
}

// A file of the project is the user's own code, unless it may have come with the counterexample. Format 1 was not put
// on record, and tells where it was made.
static bool is_own_plugin(const char *word, const char *top, const char *counterexample, const char *made_in) {
    const char *path = plugin_file(word);
    const char *real = real_path(counterexample), *listed = NULL;
    const char *const argv[] = {"git", "--literal-pathspecs", "ls-files", "--", path, NULL};
    if (!is_repository(top) && g_str_equal(made_in, top)) {
        return true;
    }
    return within(path, top) != NULL && strstr(path, "/../") == NULL &&
           (within(real, top) == NULL || (is_repository(top) && process_run(argv, top, &listed, NULL) && *listed));
}

// What is for all plug-ins comes before the first, and each one's own flags follow it.
static const char *write_line(const Guests *guests, const char *counterexample) {
    const bool moves = !g_str_equal(current_folder(), guests->folder);
    Words words = WORDS("isobench", "replay", moves ? path_from(counterexample, NULL) : counterexample);
    for (const Member *member = members + OF_EACH_PLUGIN; member < members_end; member++) {
        for (size_t i = 0; text_at(guests, member, i) != NULL; i++) {
            ADD_WORDS(&words, member->flag, *text_at(guests, member, i));
        }
    }
    for (size_t i = 0; text_at(guests, members, i) != NULL; i++) {
        ADD_WORDS(&words, "--plugin", guests->plugins[i]);
        for (const Member *member = members + 1; member < members + OF_EACH_PLUGIN; member++) {
            Words own = text_at(guests, member, 0);
            if (own != NULL) {
                ADD_WORDS(&words, member->flag, guests_own(own, i));
            }
        }
    }
    return JOIN(moves ? JOIN(quote_words(WORDS("cd", guests->folder)), " && ") : "", quote_words(words));
}

static bool restore_guests(JsonValue *root, const Guests *given, const char *counterexample, Guests *guests,
                           GError **error) {
    for (const Member *member = members; member < members_end; member++) {
        if (!is_replaced(member, given) && !read_member(root, member, guests, error)) {
            return false;
        }
    }
    const char *made_in = text_member(root, "working_folder"), *contract = text_member(root, "contract");
    const char *top = choose_top(root), *here = current_folder();
    const char *folder = has_flags(given)                        ? name_folders(here, top)
                         : has_flags(guests) || guests->compiler ? made_in
                                                                 : "{top}";
    guests->folder = find_folders(folder, top);
    guests->contract = *contract != '\0' ? contract : NULL;
    guests->sanitize = json_member(root, "sanitize", yajl_t_true) != NULL;
    bool is_own = true;
    for (const Member *member = members; member < members_end; member++) {
        for (size_t i = 0; text_at(given, member, i) != NULL; i++) {
            add_given(guests, member, take_given(member, *text_at(given, member, i), folder, top));
        }
        const char *kind = kind_of(member, folder, top);
        const char **text = NULL;
        for (size_t i = 0; (text = text_at(guests, member, i)) != NULL; i++) {
            const char *stored = *text;
            *text = find_folders(stored, top);
            is_own = is_own && (remembers(kind, stored) ||
                                (member == members && is_own_plugin(*text, top, counterexample, made_in)));
        }
    }
    const char *line = is_own ? NULL : write_line(guests, counterexample);
    return is_own || FAIL(error, "it would run something that you have not given here. If you trust it, run: %s", line);
}

static bool read_text(JsonValue *root, const char *key, const char **text, GError **error) {
    *text = text_member(root, key);
    return json_member(root, key, yajl_t_string) != NULL || FAIL(error, "\"%s\" is missing, or is not a string", key);
}

static const char *number_text(JsonValue *value) {
    return YAJL_IS_NUMBER(value) ? value->u.number.r : "";
}

static bool read_criteria(JsonValue *root, Counterexample *example, GError **error) {
    Criteria *criteria = &example->criteria;
    JsonValue *item = json_member(root, "tolerance", yajl_t_number);
    bool read = read_text(root, "variant", &example->variant, error) &&
                read_text(root, "against", &criteria->against, error) &&
                word_to_number("\"tolerance\"", item != NULL ? number_text(item) : NULL, 0, DBL_MAX,
                               &criteria->tolerance, error);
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
    const char *queries = PATH(folder, QUERY_FILE);
    Job job = {problem, .name = PATH(folder, problem->kind->file)};
    if (!word_to_number("\"scale\" of " CASE_FILE, number_text(scale), LEAST_SCALE, MOST_SCALE, &job.scale, error)) {
        return false;
    }
    const bool has_queries =
        problem->queries->read != NULL && (has_query_files(problem) || g_file_test(queries, G_FILE_TEST_EXISTS));
    // What would be suspect in a user's input, such as a mask that is all walkable, is usual in a shrunk one.
    const guint silence = g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, ignore_warning, NULL);
    Workload *workload = job_load_some(&job, has_queries ? queries : NULL, DEFAULT_SEED, 1, error);
    g_log_remove_handler(NULL, silence);
    list_add(cases, workload);
    return workload != NULL;
}

bool counterexample_load(const char *path, const Guests *given, Counterexample *counterexample, GError **error) {
    *counterexample = (Counterexample){workloads_new(), .threads = KEPT_ARRAY(int32_t)};
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const char *folder = is_folder ? path : folder_of(path);
    const char *case_path = is_folder ? PATH(path, CASE_FILE) : path;
    g_autoptr(JsonValue) root = json_read_tree(case_path, error);
    if (root == NULL) {
        return false;
    }
    const char *name = NULL;
    const bool read = check_format(root, error) && read_text(root, "problem", &name, error) &&
                      read_criteria(root, counterexample, error) &&
                      restore_guests(root, given, path, &counterexample->guests, error);
    const Problem *problem = read ? open_problem(name, &counterexample->guests, error) : NULL;
    g_prefix_error(error, "%s: ", case_path);
    JsonValue *earlier = json_member(root, "earlier_scales", yajl_t_array);
    const guint count = 1 + (earlier != NULL ? (guint)earlier->u.array.len : 0);
    bool loaded = problem != NULL;
    for (guint i = 0; loaded && i < count; i++) {
        JsonValue *scale = i + 1 < count ? earlier->u.array.values[i] : json_member(root, "scale", yajl_t_number);
        loaded = load_case(problem, folder_of_case(folder, i, count), scale, counterexample->cases, error);
    }
    return loaded;
}

void counterexample_clear(Counterexample *counterexample) {
    g_clear_pointer(&counterexample->cases, g_ptr_array_unref);
}
