#include "harness/cli/sides.h"

#include "harness/worker/compile.h"
#include "harness/worker/revision.h"

enum {
    SHORT_COMMIT = 12
};

static char *name_revision(const char *revision, const char *commit) {
    g_autofree char *tip = revision_commit(NULL, revision != NULL ? revision : "HEAD", NULL);
    return revision == NULL ? g_strdup_printf("the working tree, on %.*s", SHORT_COMMIT, tip)
           : g_strcmp0(tip, commit) != 0
               ? g_strdup_printf("%.*s, where the branch left %s", SHORT_COMMIT, commit, revision)
           : g_str_has_prefix(commit, revision) ? g_strndup(commit, SHORT_COMMIT)
                                                : g_strdup_printf("%s (%.*s)", revision, SHORT_COMMIT, commit);
}

static bool find_commits(Sides *sides, const Settings *settings, GError **error) {
    sides->root = repository_root(NULL, error);
    if (sides->root != NULL) {
        sides->base = settings->head != NULL ? revision_commit(NULL, settings->base, error)
                                             : revision_fork(settings->base, error);
    }
    if (sides->base != NULL) {
        sides->head = settings->head != NULL ? revision_commit(NULL, settings->head, error) : g_strdup(WORKING_TREE);
    }
    return sides->head != NULL;
}

bool sides_open(Sides *sides, const Settings *settings, Guests *guests, GError **error) {
    GStrv *given = guests->plugins != NULL ? &guests->plugins : &guests->commands;
    if (*given == NULL || (*given)[1] != NULL ||
        (guests->plugins != NULL && (guests->commands != NULL || plugin_file(**given) != **given))) {
        return FAIL(error, "ab compares one --plugin FILE or one --command with itself at BASE; for other comparisons, "
                           "use bench");
    }
    const char *guest = **given;
    if (guests->plugins != NULL && !is_source_file(guest) && guests->build == NULL) {
        return FAIL(error, "%s: ab builds the plug-in twice, so it needs a .c or .cpp file, or --build", guest);
    }
    if (!find_commits(sides, settings, error)) {
        return false;
    }
    *given = sides->words = g_new0(char *, 3);
    // A base that lacks the plug-in takes the head's.
    const bool names_head = settings->head != NULL && guests->plugins != NULL && !guests->sides_alike;
    sides->words[0] =
        g_strconcat("base@", sides->base, names_head ? "," : "", names_head ? sides->head : "", "=", guest, NULL);
    sides->words[1] = g_strconcat("head@", sides->head, "=", guest, NULL);
    g_autofree char *old = name_revision(settings->base, sides->base),
                    *new = name_revision(settings->head, sides->head);
    sides->sentence = g_strdup_printf("The base is %s, and the head is %s.", old, new);
    return true;
}

static void changed_file_free(void *data) {
    ChangedFile *file = data;
    g_free(file->path);
    g_array_unref(file->hunks);
    g_free(file);
}

static GPtrArray *read_patch(const char *patch, const char *root, const char *plugin) {
    g_autoptr(GRegex) heading = g_regex_new("^diff --git .* \"?b/(.*?)\"?$|^@@ -(\\S+) \\+(\\d+),?(\\d*) @@",
                                            G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
    GPtrArray *files = g_ptr_array_new_with_free_func(changed_file_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(heading, patch, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (*parts[1] != '\0') {
            const ChangedFile file = {g_strcompress(parts[1]), g_array_new(FALSE, FALSE, sizeof(Hunk))};
            g_ptr_array_add(files, g_memdup2(&file, sizeof file));
            continue;
        }
        const ChangedFile *file = files->pdata[files->len - 1];
        g_autofree char *path = g_build_filename(root, file->path, NULL);
        const Hunk hunk = {(guint)strtoul(parts[3], NULL, 10), *parts[4] ? (guint)strtoul(parts[4], NULL, 10) : 1};
        if (g_str_equal(parts[2], "0,0") && g_strcmp0(path, plugin) == 0) {
            g_ptr_array_remove_index(files, files->len - 1);
        } else if (hunk.first > 0) {
            g_array_append_vals(file->hunks, hunk.count > 0 ? &hunk : &(Hunk){hunk.first + 1, 1}, 1);
        }
    }
    return files;
}

bool sides_describe(Sides *sides, const char *plugin, Change *change, GError **error) {
    g_autofree char *patch = revision_patch(sides->root, sides->base, sides->head, error);
    if (patch == NULL) {
        return false;
    }
    sides->files = read_patch(patch, sides->root, plugin);
    for (guint i = 0; i < sides->files->len; i++) {
        g_ptr_array_add(change->files, g_utf8_make_valid(((const ChangedFile *)sides->files->pdata[i])->path, -1));
    }
    const bool is_tree = g_str_equal(sides->head, WORKING_TREE);
    g_autofree char *uncommitted = is_tree ? revision_patch(sides->root, "HEAD", WORKING_TREE, NULL) : NULL;
    change->base = g_strdup(sides->base);
    change->head = revision_commit(NULL, is_tree ? "HEAD" : sides->head, error);
    change->modified = uncommitted != NULL && *uncommitted != '\0';
    return change->head != NULL;
}

void sides_clear(Sides *sides) {
    g_clear_pointer(&sides->files, g_ptr_array_unref);
    g_free(sides->root);
    g_free(sides->base);
    g_free(sides->head);
    g_free(sides->sentence);
    g_strfreev(sides->words);
}
