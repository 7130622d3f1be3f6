// The top of the project is stored as {top}, and any other folder of the user's as {elsewhere-KEY}. A record in the
// user's cache has those folders, and all that the user has given, each under a key that is its hash.
#include "harness/check/stored_guests.h"

#include "datasets/common/output.h"
#include "harness/system/process.h"
#include "harness/system/words.h"
#include "harness/worker/revision.h"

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
static char **text_at(const Guests *guests, const Member *member, size_t index) {
    void *place = (char *)guests + member->offset;
    char **texts = member->is_list ? *(GStrv *)place : index == 0 ? place : NULL;
    return texts != NULL && texts[index] != NULL ? &texts[index] : NULL;
}

// The record.

static char *key_of(const char *entry) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, entry, -1);
    return g_strndup(hash, 12);
}

static char *record_path(const char *key) {
    return g_build_filename(g_get_user_cache_dir(), "isobench", "given", key, NULL);
}

// What this process has put on record, as the cache may not be writable.
static GData *recent;

// Returns the key.
static char *remember(const char *kind, const char *text) {
    g_autofree char *folder = record_path(NULL);
    char *entry = g_strconcat(kind, text, NULL), *key = key_of(entry);
    g_autofree char *path = record_path(key);
    if (g_mkdir_with_parents(folder, 0700) == 0) {
        write_file(path, entry, strlen(entry), NULL);
    }
    g_datalist_set_data_full(&recent, key, entry, g_free);
    return key;
}

// NULL unless the key has an entry of this kind.
static char *recall(const char *kind, const char *key) {
    g_autofree char *path = record_path(key), *entry = g_strdup(g_datalist_get_data(&recent, key));
    const bool found = entry != NULL || (strchr(key, '/') == NULL && g_file_get_contents(path, &entry, NULL, NULL));
    return found && g_str_has_prefix(entry, kind) ? g_strdup(entry + strlen(kind)) : NULL;
}

static bool remembers(const char *kind, const char *text) {
    g_autofree char *entry = g_strconcat(kind, text, NULL), *key = key_of(entry), *known = recall(kind, key);
    return g_strcmp0(known, text) == 0;
}

// Paths.

static bool is_repository(const char *folder) {
    g_autofree char *git = g_build_filename(folder, ".git", NULL);
    return g_file_test(git, G_FILE_TEST_EXISTS);
}

static char *current_folder(void) {
    char *here = realpath(".", NULL);
    return here != NULL ? here : g_strdup("/");
}

// Of the repository around the current folder, or else that folder.
static char *find_top(void) {
    g_autofree char *folder = current_folder();
    while (*folder != '\0' && !is_repository(folder)) {
        *strrchr(folder, '/') = '\0';
    }
    return *folder != '\0' ? g_steal_pointer(&folder) : current_folder();
}

// What follows the folder in the path; NULL if it is not in there.
static const char *within(const char *path, const char *folder) {
    const char *rest = path != NULL && g_str_has_prefix(path, folder) ? path + strlen(folder) : NULL;
    return rest != NULL && (*rest == '/' || *rest == '\0') ? rest : NULL;
}

static gboolean name_folder(const GMatchInfo *match, GString *text, void *top) {
    g_autofree char *path = g_match_info_fetch(match, 0), *real = realpath(path, NULL), *folder = g_strdup(path);
    const char *inside = within(path, top) != NULL ? within(path, top) : within(real, top);
    while (*folder != '\0' && !g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        *strrchr(folder, '/') = '\0';
    }
    if (inside != NULL) {
        g_string_append_printf(text, "{top}%s", inside);
    } else if (g_regex_match_simple("^/*$|^/(usr|s?bin|lib\\w*|etc|dev|proc)(/|$)", folder, G_REGEX_RAW, 0)) {
        g_string_append(text, path);
    } else {
        g_autofree char *key = remember("folder ", folder);
        g_string_append_printf(text, "{elsewhere-%s}%s", key, path + strlen(folder));
    }
    return FALSE;
}

// A path may be joined to a flag. Only the top is known to go on past a space.
static char *name_folders(const char *text, const char *top) {
    g_autofree char *literal = g_regex_escape_string(top, -1);
    g_autofree char *pattern =
        g_strconcat("(?<![\\w./~})*-])(?:-[A-Za-z]+)?\\K(?:", literal, "|/)[^\\s'\"=:,;]*", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, name_folder, (void *)top, NULL);
}

char *without_paths(const char *text) {
    g_autofree char *top = find_top();
    return name_folders(text, top);
}

static gboolean find_folder(const GMatchInfo *match, GString *text, void *top) {
    g_autofree char *name = g_match_info_fetch(match, 0), *key = g_match_info_fetch(match, 1);
    g_autofree char *folder = g_str_equal(name, "{top}") ? g_strdup(top) : recall("folder ", key);
    g_string_append(text, folder != NULL ? folder : name);
    return FALSE;
}

static char *find_folders(const char *text, const char *top) {
    g_autoptr(GRegex) regex = g_regex_new("\\{top\\}|\\{elsewhere-([0-9a-f]+)\\}", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, text, -1, 0, 0, find_folder, (void *)top, NULL);
}

// Storing.

// In another folder, a command such as `make` is another command. Only a repository may have several clones.
static char *kind_of(const Member *member, const char *folder, const char *top) {
    return quote_words(
        (const char *[]){member->flag, member != members ? folder : "", is_repository(top) ? "" : top, "is", NULL});
}

// The stored form of a text that the user has given. It goes on record.
static char *take_given(const Member *member, const char *text, const char *folder, const char *top) {
    const char *file = member == members ? plugin_file(text) : NULL;
    g_autofree char *here = current_folder(), *path = file != NULL ? g_canonicalize_filename(file, here) : NULL;
    g_autofree char *whole = file != NULL ? g_strdup_printf("%.*s%s", (int)(file - text), text, path) : g_strdup(text);
    g_autofree char *kind = kind_of(member, folder, top);
    char *stored = name_folders(whole, top);
    g_free(remember(kind, stored));
    return stored;
}

void guests_store(const Guests *guests, JsonWriter *json) {
    g_autofree char *top = find_top(), *key = remember("top ", top);
    g_autofree char *commit = is_repository(top) ? revision_commit(top, "HEAD", NULL) : NULL;
    g_autofree char *here = current_folder(), *folder = name_folders(here, top);
    json_write_string(json, "top", key);
    json_write_string(json, "commit", commit);
    json_write_string(json, "working_folder", folder);
    for (const Member *member = members; member < members_end; member++) {
        const bool opens = member->is_list && text_at(guests, member, 0) != NULL;
        if (opens) {
            json_open_array(json, member->key);
        }
        for (size_t i = 0; text_at(guests, member, i) != NULL; i++) {
            g_autofree char *stored = take_given(member, *text_at(guests, member, i), folder, top);
            json_write_string(json, opens ? NULL : member->key, stored);
        }
        if (opens) {
            json_close_array(json);
        }
    }
    json_write_string(json, "contract", guests->contract);
    json_write_bool(json, "sanitize", guests->sanitize);
}

// Restoring.

static const char *text_member(JsonValue *root, const char *key) {
    JsonValue *value = json_member(root, key, yajl_t_string);
    return value != NULL ? value->u.string : "";
}

static void append(Guests *guests, const Member *member, char *text) {
    void *place = (char *)guests + member->offset;
    if (member->is_list) {
        const guint count = *(GStrv *)place != NULL ? g_strv_length(*(GStrv *)place) : 0;
        GStrv list = *(GStrv *)place = g_renew(char *, *(GStrv *)place, count + 2);
        list[count + 1] = NULL;
        place = &list[count];
    }
    *(char **)place = text;
}

// The maker's own folder serves from anywhere but another clone.
static char *choose_top(JsonValue *root) {
    g_autofree char *own = recall("top ", text_member(root, "top")), *current = find_top();
    g_autofree char *commit =
        own != NULL && is_repository(current) ? revision_commit(current, text_member(root, "commit"), NULL) : NULL;
    return g_strdup(own != NULL && commit == NULL && g_file_test(own, G_FILE_TEST_IS_DIR) ? own : current);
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
    JsonValue *list = member->is_list ? json_member(root, member->key, yajl_t_array) : NULL;
    for (size_t i = 0; list != NULL && i < list->u.array.len; i++) {
        if (!YAJL_IS_STRING(list->u.array.values[i])) {
            return FAIL(error, "\"%s\" must hold strings", member->key);
        }
        append(guests, member, g_strdup(list->u.array.values[i]->u.string));
    }
    if (!member->is_list && *text_member(root, member->key) != '\0') {
        append(guests, member, g_strdup(text_member(root, member->key)));
    }
    return true;
}

// A plug-in takes the place of a stored one with its label.
static void add_given(Guests *guests, const Member *member, char *text) {
    const size_t length = strcspn(text, "@=");
    for (char **word = guests->plugins; member == members && word != NULL && *word != NULL; word++) {
        if (plugin_file(text) != text && strcspn(*word, "@=") == length && strncmp(*word, text, length) == 0) {
            g_free(*word);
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
    g_autofree char *real = realpath(counterexample, NULL), *listed = NULL;
    const char *const argv[] = {"git", "--literal-pathspecs", "ls-files", "--", path, NULL};
    if (!is_repository(top) && g_str_equal(made_in, top)) {
        return true;
    }
    return within(path, top) != NULL && strstr(path, "/../") == NULL &&
           (within(real, top) == NULL || (is_repository(top) && process_run(argv, top, &listed, NULL) && *listed));
}

// What is for all plug-ins comes before the first, and each one's own flags follow it.
static char *write_line(const Guests *guests, const char *counterexample) {
    g_autofree char *here = current_folder(), *whole = g_canonicalize_filename(counterexample, NULL);
    const bool moves = !g_str_equal(here, guests->folder);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "isobench", "replay", moves ? whole : counterexample, NULL);
    for (const Member *member = members + OF_EACH_PLUGIN; member < members_end; member++) {
        for (size_t i = 0; text_at(guests, member, i) != NULL; i++) {
            g_strv_builder_add_many(words, member->flag, *text_at(guests, member, i), NULL);
        }
    }
    for (size_t i = 0; text_at(guests, members, i) != NULL; i++) {
        g_strv_builder_add_many(words, "--plugin", guests->plugins[i], NULL);
        for (const Member *member = members + 1; member < members + OF_EACH_PLUGIN; member++) {
            char **own = text_at(guests, member, 0);
            if (own != NULL) {
                g_strv_builder_add_many(words, member->flag, guests_own(guests, own, guests->plugins[i]), NULL);
            }
        }
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *line = quote_words((const char *const *)argv);
    g_autofree char *move = quote_words((const char *[]){"cd", guests->folder, NULL});
    return moves ? g_strconcat(move, " && ", line, NULL) : g_steal_pointer(&line);
}

bool guests_restore(JsonValue *root, const Guests *given, const char *counterexample, Guests *guests, GError **error) {
    for (const Member *member = members; member < members_end; member++) {
        if (!is_replaced(member, given) && !read_member(root, member, guests, error)) {
            return false;
        }
    }
    const char *made_in = text_member(root, "working_folder"), *contract = text_member(root, "contract");
    g_autofree char *top = choose_top(root), *here = current_folder();
    g_autofree char *folder = has_flags(given) ? name_folders(here, top)
                                               : g_strdup(has_flags(guests) || guests->compiler ? made_in : "{top}");
    guests->folder = find_folders(folder, top);
    guests->contract = *contract != '\0' ? g_strdup(contract) : NULL;
    guests->sanitize = json_member(root, "sanitize", yajl_t_true) != NULL;
    bool is_own = true;
    for (const Member *member = members; member < members_end; member++) {
        for (size_t i = 0; text_at(given, member, i) != NULL; i++) {
            add_given(guests, member, take_given(member, *text_at(given, member, i), folder, top));
        }
        g_autofree char *kind = kind_of(member, folder, top);
        char **text = NULL;
        for (size_t i = 0; (text = text_at(guests, member, i)) != NULL; i++) {
            g_autofree char *stored = *text;
            *text = find_folders(stored, top);
            is_own = is_own && (remembers(kind, stored) ||
                                (member == members && is_own_plugin(*text, top, counterexample, made_in)));
        }
    }
    g_autofree char *line = is_own ? NULL : write_line(guests, counterexample);
    return is_own || FAIL(error, "it would run something that you have not given here. If you trust it, run: %s", line);
}
