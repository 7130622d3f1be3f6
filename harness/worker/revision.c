#include "harness/worker/revision.h"

#include "harness/system/assets.h"
#include "harness/system/process.h"

const char *repository_root(const char *folder, GError **error) {
    // git gives these to a hook, where they would make the current folder the top.
    g_unsetenv("GIT_DIR");
    g_unsetenv("GIT_WORK_TREE");
    g_unsetenv("GIT_INDEX_FILE");
    const char *root = process_output(WORDS("git", "rev-parse", "--show-toplevel"), folder, error);
    g_prefix_error(error, "revisions need a git repository around the current folder: ");
    return root;
}

bool is_repository(const char *folder) {
    return g_file_test(PATH(folder, ".git"), G_FILE_TEST_EXISTS);
}

const char *repository_around(const char *folder) {
    return is_repository(folder) ? folder : g_str_equal(folder, "/") ? NULL : repository_around(folder_of(folder));
}

const char *revision_commit(const char *folder, const char *revision, GError **error) {
    const char *wanted = JOIN(revision, "^{commit}");
    const char *const argv[] = {"git", "rev-parse", "--quiet", "--verify", "--end-of-options", wanted, NULL};
    const char *commit = process_output(argv, folder, NULL);
    if (commit == NULL) {
        set_error(error, "the repository has no commit \"%s\"; a shallow clone may have to fetch it", revision);
    }
    return commit;
}

bool revision_export(const char *root, const char *revision, const char *copy, GError **error) {
    const char *commit = g_str_equal(revision, WORKING_TREE) ? revision : revision_commit(root, revision, error);
    const char *scratch = commit != NULL ? process_scratch_folder(error) : NULL;
    if (scratch == NULL) {
        return false;
    }
    const char *const argv[] = {"bash", "-c", asset_text("export.sh"), "git", root, commit, copy, scratch, NULL};
    const char *why = "";
    return process_run(argv, NULL, &why, NULL) ||
           FAIL(error, "the files of %s could not be copied%s%s", revision, *why != '\0' ? ": " : "", why);
}

const char *revision_file(const char *root, const char *revision, const char *path) {
    const char *const argv[] = {"sh", "-c", "exec git cat-file --filters --end-of-options \"$0\" 2>/dev/null",
                                JOIN(revision, ":", path), NULL};
    return process_output(argv, root, NULL);
}

const char *revision_fork(const char *base, GError **error) {
    const char *commit = revision_commit(NULL, base, error);
    const char *fork = commit != NULL ? process_output(WORDS("git", "merge-base", commit, "HEAD"), NULL, NULL) : NULL;
    if (commit != NULL && fork == NULL) {
        set_error(error, "%s and HEAD have no commit in common; fetch more of a shallow clone, or give --head", base);
    }
    return fork;
}

// Unlike `git diff`, these never write to the index.
const char *revision_patch(const char *root, const char *base, const char *head, GError **error) {
    static const char script[] =
        "git() { command git -c core.quotePath=false -c core.fsmonitor=false \"$@\"; }\n"
        "shape=(-p -U0 -M --submodule=diff --src-prefix=a/ --dst-prefix=b/)\n"
        "[[ $2 == . ]] || { git diff-tree \"${shape[@]}\" \"$1\" \"$2\"; exit; }\n"
        "git diff-index \"${shape[@]}\" \"$1\" || exit\n"
        "git ls-files --others --exclude-standard '*.[ch]' '*.[ch]pp' '*.cc' '*.hh' '*.[ch]xx' |\n"
        "    sed 's|.*|diff --git a/& b/&\\n@@ -0,0 +1,999999999 @@|'\n";
    return process_output(WORDS("bash", "-c", script, "git", base, head), root, error);
}
