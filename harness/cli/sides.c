#include "harness/cli/sides.h"

#include "harness/worker/build.h"
#include "harness/worker/revision.h"

enum {
    SHORT_COMMIT = 12
};

static char *name_revision(const char *revision, const char *commit) {
    g_autofree char *tip = revision != NULL ? revision_commit(NULL, revision, NULL) : NULL;
    return revision == NULL ? g_strdup("the working tree")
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

void sides_clear(Sides *sides) {
    g_free(sides->root);
    g_free(sides->base);
    g_free(sides->head);
    g_free(sides->sentence);
    g_strfreev(sides->words);
}
