// A Godot project on disk: its root, which is the nearest folder with a project.godot, its settings and its files.
// All text that is returned is for g_free.
#ifndef DATASETS_GODOT_FOLDER_H
#define DATASETS_GODOT_FOLDER_H

#include "datasets/common/error.h"

// Whether the extension is .tres, .tscn, .res or .scn.
bool godot_is_path(const char *path);

// Whether Godot looks into the folder: a .gdignore file keeps it out.
bool godot_sees_folder(const char *path);

// The root at or above a file or folder, which need not exist, or NULL.
char *godot_root(const char *place);

// The "res://" path of a folder; outside a project, as if it lay in the root.
char *godot_resource_path(const char *folder);

// The file that `path` names when it stands in the file `from`, or NULL.
char *godot_locate(const char *from, const char *path);

// For files that were taken out of their project: the longest end of the path that exists near `from`, or NULL.
char *godot_locate_nearby(const char *from, const char *path);

// Every file in and below the folder that Godot sees.
void godot_visit_files(const char *folder, void (*visit)(const char *path, void *user), void *user);

// A number in the [navigation] section of the project around `place`, or else `fallback`. True is 1.
double godot_navigation_setting(const char *place, const char *key, double fallback);

// Whether the file is a model, such as a .glb, of which Godot's importer makes a navigation mesh.
bool godot_imports_navigation(const char *path);

#endif
