// A folder of files that appears whole or not at all, and never costs the user a file. Errors start with the path.
#ifndef DATASETS_NETWORKS_STAGED_FOLDER_H
#define DATASETS_NETWORKS_STAGED_FOLDER_H

#include "datasets/common/error.h"

#include <stdio.h>

typedef struct StagedFolder StagedFolder;

// The folder must be new, empty, or just as an earlier commit left it. Hidden entries do not count, and stay.
// Signals that end the program wait until the next file, or until the folder is freed.
StagedFolder *staged_folder_open(const char *path, GError **error);

// Whether the folder is just as a commit left it.
bool staged_folder_is_unchanged(const char *path);

// Ends the previous file and starts one, whose name may have a subfolder. Write to it without checking each call.
FILE *staged_folder_next_file(StagedFolder *folder, const char *name, GError **error);

bool staged_folder_commit(StagedFolder *folder, GError **error);

// Without a commit, this leaves all as it was.
void staged_folder_free(StagedFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StagedFolder, staged_folder_free)

#endif
