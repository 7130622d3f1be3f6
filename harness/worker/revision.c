#include "harness/worker/revision.h"

#include "harness/system/assets.h"
#include "harness/system/process.h"

static char *ask_git(const char *folder, const char *const *argv, GError **error) {
    g_autofree char *answer = process_output(argv, folder, error);
    return answer != NULL ? g_strndup(answer, strcspn(answer, "\n")) : NULL;
}

char *repository_root(const char *folder, GError **error) {
    // git gives these to a hook, where they would make the current folder the top.
    g_unsetenv("GIT_DIR");
    g_unsetenv("GIT_WORK_TREE");
    g_unsetenv("GIT_INDEX_FILE");
    char *root = ask_git(folder, (const char *[]){"git", "rev-parse", "--show-toplevel", NULL}, error);
    g_prefix_error(error, "revisions need a git repository around the current folder: ");
    return root;
}

char *revision_commit(const char *folder, const char *revision, GError **error) {
    g_autofree char *wanted = g_strconcat(revision, "^{commit}", NULL);
    const char *const argv[] = {"git", "rev-parse", "--quiet", "--verify", "--end-of-options", wanted, NULL};
    char *commit = ask_git(folder, argv, NULL);
    if (commit == NULL) {
        set_error(error, "the repository has no commit \"%s\"; a shallow clone may have to fetch it", revision);
    }
    return commit;
}

bool revision_export(const char *root, const char *revision, const char *copy, GError **error) {
    g_autofree char *commit =
        g_str_equal(revision, WORKING_TREE) ? g_strdup(revision) : revision_commit(root, revision, error);
    g_autofree char *scratch = commit != NULL ? process_scratch_folder(error) : NULL;
    if (scratch == NULL) {
        return false;
    }
    const char *const argv[] = {"bash", "-c", asset_text("export.sh"), "git", root, commit, copy, scratch, NULL};
    g_autofree char *why = NULL;
    return process_run(argv, NULL, &why, NULL) ||
           FAIL(error, "the files of %s could not be copied%s%s", revision, why != NULL && *why != '\0' ? ": " : "",
                why != NULL ? g_strchomp(why) : "");
}

char *revision_file(const char *root, const char *revision, const char *path) {
    g_autofree char *name = g_strconcat(revision, ":", path, NULL);
    const char *const argv[] = {"sh", "-c", "exec git cat-file --filters --end-of-options \"$0\" 2>/dev/null", name,
                                NULL};
    return process_output(argv, root, NULL);
}

char *revision_fork(const char *base, GError **error) {
    g_autofree char *commit = revision_commit(NULL, base, error);
    char *fork =
        commit != NULL ? ask_git(NULL, (const char *[]){"git", "merge-base", commit, "HEAD", NULL}, NULL) : NULL;
    if (commit != NULL && fork == NULL) {
        set_error(error, "%s and HEAD have no commit in common; fetch more of a shallow clone, or give --head", base);
    }
    return fork;
}

// Unlike `git diff`, these never write to the index.
char *revision_patch(const char *root, const char *base, const char *head, GError **error) {
    static const char script[] =
        "git() { command git -c core.quotePath=false -c core.fsmonitor=false \"$@\"; }\n"
        "shape=(-p -U0 -M --submodule=diff --src-prefix=a/ --dst-prefix=b/)\n"
        "[[ $2 == . ]] || { git diff-tree \"${shape[@]}\" \"$1\" \"$2\"; exit; }\n"
        "git diff-index \"${shape[@]}\" \"$1\" || exit\n"
        "git ls-files --others --exclude-standard '*.[ch]' '*.[ch]pp' '*.cc' '*.hh' '*.[ch]xx' |\n"
        "    sed 's|.*|diff --git a/& b/&\\n@@ -0,0 +1,999999999 @@|'\n";
    return process_output((const char *[]){"bash", "-c", script, "git", base, head, NULL}, root, error);
}
