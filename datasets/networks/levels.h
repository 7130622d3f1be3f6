// Decides which Godot and OBJ files are worlds, and what these are called.
#ifndef DATASETS_NETWORKS_LEVELS_H
#define DATASETS_NETWORKS_LEVELS_H

#include "datasets/networks/mesh.h"
#include "datasets/networks/warnings.h"

// A world that comes as a navigation mesh, doors or both.
typedef struct Level {
    char *name;
    char *path; // of the file that gave the polygons, if one did
    Mesh mesh;
    Array doors;
    uint32_t number; // free for the caller
} Level;

// The levels in these Godot and OBJ files, by name. Takes the files that hold one out of the set `idle`.
GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *idle,
                       Warnings *warnings, GError **error);

#endif
