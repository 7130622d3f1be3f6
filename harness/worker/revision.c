#include "harness/worker/revision.h"

#include "datasets/common/output.h"
#include "harness/system/process.h"

// Through an index of our own. A split index, a monitor or a hook would write to the repository. `git archive` would
// leave out what is marked export-ignore, as tests often are.
static const char export_script[] =
    "set -eo pipefail; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE\n"
    "git() { command git -c core.splitIndex=false -c core.fsmonitor=false -c core.hooksPath=/dev/null \"$@\"; }\n"
    "copy() (\n"
    "    cd \"$1\"; mkdir -p \"$3\"\n"
    "    if [[ $2 == " WORKING_TREE " ]]; then\n"
    "        git ls-files -z --cached --others --exclude-standard |\n"
    "            tar -c --null --no-recursion --ignore-failed-read --warning=none -T - | tar -x -C \"$3\"\n"
    "    else\n"
    "        export GIT_INDEX_FILE=$index GIT_LFS_SKIP_SMUDGE=1\n"
    "        rm -f \"$index\"; git read-tree \"$2\"; git checkout-index --all --prefix=\"$3/\"\n"
    "    fi\n"
    "    git ls-files -z --stage >\"$index.$BASHPID\"; unset GIT_INDEX_FILE\n"
    "    while IFS=$'\\t' read -rd '' entry path; do\n"
    "        if [[ $entry == 160000* && -e $path/.git ]]; then\n"
    "            read -r _ commit _ <<<\"$entry\"; [[ $2 != " WORKING_TREE " ]] || commit=$2\n"
    "            copy \"./$path\" \"$commit\" \"$3/$path\"\n"
    "        fi\n"
    "    done <\"$index.$BASHPID\"\n"
    ")\n"
    "index=$4/index; copy \"$1\" \"$2\" \"$3\"\n";

static char *ask_git(const char *folder, const char *const *argv, GError **error) {
    g_autofree char *answer = NULL;
    return process_run(argv, folder, NULL, &answer, error) ? g_strndup(answer, strcspn(answer, "\n")) : NULL;
}

char *repository_root(const char *folder, GError **error) {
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
    const char *const argv[] = {"bash", "-c", export_script, "git", root, commit, copy, scratch, NULL};
    return process_run(argv, NULL, NULL, NULL, NULL) || FAIL(error, "the files of %s could not be copied", revision);
}
