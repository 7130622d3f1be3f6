// Decides which Godot and OBJ files are worlds, and what these are called.
#ifndef DATASETS_NETWORKS_LEVELS_H
#define DATASETS_NETWORKS_LEVELS_H

#include "datasets/networks/mesh.h"
#include "datasets/networks/warnings.h"

// A way through a door. The names of its two sides, and of the world, are interned.
typedef struct LevelExit {
    const char *names[2];
    iso_vec3 positions[2];
    const char *far_world;
} LevelExit;

// A world that comes as a navigation mesh, doors or both.
typedef struct Level {
    char *name;
    char *path;             // of the file that gave the polygons, if one did
    const GodotFile *scene; // that file if it is a scene; like the doors, it lasts only as long as the project
    Mesh mesh;
    Array doors, exits; // the doors of a scene become exits once all levels are known
    uint32_t number;    // free for the caller
} Level;

// Named after the file. The array that levels_read returns frees its levels.
Level *level_new(const char *path);

// The levels in these Godot and OBJ files, by name. The set `idle` has the files that were given by name, and loses
// those that hold a level. `aliases` gets the name of each scene to which a level adds nothing, with the name of that
// level.
GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *idle,
                       GHashTable *aliases, Warnings *warnings, GError **error);

#endif
