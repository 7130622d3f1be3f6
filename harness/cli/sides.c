#include "harness/cli/sides.h"

#include "harness/worker/compile.h"
#include "harness/worker/revision.h"

enum {
    SHORT_COMMIT = 12
};

static const char *name_revision(const char *revision, const char *commit) {
    const char *tip = revision_commit(NULL, revision != NULL ? revision : "HEAD", NULL);
    return revision == NULL              ? textf("the working tree, on %.*s", SHORT_COMMIT, tip)
           : g_strcmp0(tip, commit) != 0 ? textf("%.*s, where the branch left %s", SHORT_COMMIT, commit, revision)
           : g_str_has_prefix(commit, revision) ? text_start(commit, SHORT_COMMIT)
                                                : textf("%s (%.*s)", revision, SHORT_COMMIT, commit);
}

static bool find_commits(Sides *sides, const Settings *settings, GError **error) {
    sides->root = repository_root(NULL, error);
    if (sides->root != NULL) {
        sides->base = settings->head != NULL ? revision_commit(NULL, settings->base, error)
                                             : revision_fork(settings->base, error);
    }
    if (sides->base != NULL) {
        sides->head = settings->head != NULL ? revision_commit(NULL, settings->head, error) : WORKING_TREE;
    }
    return sides->head != NULL;
}

bool sides_open(Sides *sides, const Settings *settings, Guests *guests, GError **error) {
    Words *given = guests->plugins != NULL ? &guests->plugins : &guests->commands;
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
    // A base that lacks the plug-in takes the head's.
    const bool names_head = settings->head != NULL && guests->plugins != NULL && !guests->sides_alike;
    *given = NULL;
    ADD_WORDS(given, JOIN("base@", sides->base, names_head ? "," : "", names_head ? sides->head : "", "=", guest),
              JOIN("head@", sides->head, "=", guest));
    const char *old = name_revision(settings->base, sides->base), *new = name_revision(settings->head, sides->head);
    sides->sentence = textf("The base is %s, and the head is %s.", old, new);
    sides->patch = revision_patch(sides->root, sides->base, sides->head, error);
    return sides->patch != NULL;
}

static GPtrArray *read_patch(const char *patch, const char *root, const char *plugin) {
    const GRegex *heading = regex("(*LF)(?m)^diff --git .* \"?b/(.*?)\"?$|^@@ -(\\S+) \\+(\\d+),?(\\d*) @@");
    GPtrArray *files = kept_list();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(heading, patch, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (*parts[1] != '\0') {
            list_add(files, KEPT(ChangedFile, keep_text(g_strcompress(parts[1])), KEPT_ARRAY(Hunk)));
            continue;
        }
        const ChangedFile *file = files->pdata[files->len - 1];
        const Hunk hunk = {(guint)strtoul(parts[3], NULL, 10), *parts[4] ? (guint)strtoul(parts[4], NULL, 10) : 1};
        if (g_str_equal(parts[2], "0,0") && g_strcmp0(PATH(root, file->path), plugin) == 0) {
            g_ptr_array_remove_index(files, files->len - 1);
        } else if (hunk.first > 0) {
            g_array_append_vals(file->hunks, hunk.count > 0 ? &hunk : &(Hunk){hunk.first + 1, 1}, 1);
        }
    }
    return files;
}

static gboolean append_octal(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *user) {
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_string_append_printf(text, "\\%03lo", strtoul(digits, NULL, 16));
    return FALSE;
}

// GLib knows C's escapes, but for those in hexadecimal.
static const char *unescape(const char *literal) {
    const GRegex *hexadecimal = regex("\\\\x([[:xdigit:]]{1,2})|\\\\.(*SKIP)(*FAIL)");
    g_autofree char *octal = g_regex_replace_eval(hexadecimal, literal, -1, 0, 0, append_octal, NULL, NULL);
    return keep_text(g_strcompress(octal));
}

static void add_clue(GHashTable *seen, GPtrArray *clues, const char *text) {
    if (text != NULL && *text != '\0' && set_add(seen, text)) {
        list_add(clues, text);
    }
}

const GPtrArray *sides_find_clues(const Sides *sides) {
    const GRegex *all_but_added = regex("(*LF)(?m)^([^+].*\n?|\\+\\+\\+ .*\n?|\\+)");
    const GRegex *literal = regex("(?|\"((?:[^\"\\\\\n]|\\\\.)*+)\"|'([^'\\\\\n]|\\\\.)')");
    GPtrArray *clues = kept_list();
    GHashTable *seen = kept_table();
    g_auto(GStrv) hunks = g_regex_split(regex("(*LF)(?m)^@@ .*\n"), sides->patch, 0);
    for (char **hunk = hunks + (*hunks != NULL); *hunk != NULL; hunk++) {
        add_clue(seen, clues, keep_text(g_regex_replace_literal(all_but_added, *hunk, -1, 0, "", 0, NULL)));
        // A test in C writes a long example as many literals.
        GString *joined = g_string_new(NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(literal, *hunk, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *escaped = g_match_info_fetch(match, 1);
            const char *text = unescape(escaped);
            add_clue(seen, clues, text);
            g_string_append(joined, text);
        }
        add_clue(seen, clues, keep_string(joined));
    }
    return clues;
}

bool sides_describe(Sides *sides, const char *plugin, Change *change, GError **error) {
    sides->files = read_patch(sides->patch, sides->root, plugin);
    FOR_EACH (ChangedFile, file, sides->files) {
        list_add(change->files, keep_text(g_utf8_make_valid(file->path, -1)));
    }
    const bool is_tree = g_str_equal(sides->head, WORKING_TREE);
    const char *uncommitted = is_tree ? revision_patch(sides->root, "HEAD", WORKING_TREE, NULL) : NULL;
    change->base = sides->base;
    change->head = revision_commit(NULL, is_tree ? "HEAD" : sides->head, error);
    change->modified = uncommitted != NULL && *uncommitted != '\0';
    return change->head != NULL;
}
