// Private copies of a git repository's files. Nothing here writes to the repository or to its working tree.
#ifndef HARNESS_WORKER_REVISION_H
#define HARNESS_WORKER_REVISION_H

#include "datasets/common/error.h"
#include "harness/system/keep.h"

// In place of a revision: the working tree's files, but for those that git ignores.
#define WORKING_TREE "."

// Both are about the repository that holds `folder`.
const char *revision_commit(const char *folder, const char *revision, GError **error);
const char *repository_root(const char *folder, GError **error);

// Without asking git, which complains outside a repository. The folder is absolute. NULL if there is none.
const char *repository_around(const char *folder);
bool is_repository(const char *folder);
// The commit at which the current branch left `base`, as in a pull request.
const char *revision_fork(const char *base, GError **error);

// A file's text; NULL if the revision has none there.
const char *revision_file(const char *root, const char *revision, const char *path);

// The differences, without context. A C or C++ file that git does not track yet is one hunk, longer than the file.
const char *revision_patch(const char *root, const char *base, const char *head, GError **error);

// Writes the files into the new folder `copy`, with those of the submodules that are checked out.
bool revision_export(const char *root, const char *revision, const char *copy, GError **error);

#endif
