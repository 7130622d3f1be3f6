// The worlds that come as navigation meshes and doors. All names and paths here are interned.
#ifndef DATASETS_NETWORKS_LEVELS_H
#define DATASETS_NETWORKS_LEVELS_H

#include "datasets/networks/mesh.h"
#include "datasets/networks/network.h"

typedef struct DoorSide {
    const char *world, *name; // the world may be NULL
    iso_vec3 position;
    const GodotSection *resource; // Skelerealms' door_instance.gd, if it is set and was found
} DoorSide;

// One way through a door. Until doors_pair, the sides are as Skelerealms has stored them.
typedef struct Door {
    DoorSide near, far;
    const GodotSection *node; // if it has one; like the resources, it lasts only as long as the project
    iso_vec3 position;        // of the node
    bool is_marked;           // it leads to the other door of its name
} Door;

typedef struct Level {
    const char *name, *path;
    Mesh mesh;
    GArray *doors;
} Level;

// Adds a level that is named after the file.
Level *level_add(GPtrArray *levels, const char *path);

// The levels in these Godot and OBJ files, in the order of their names. `aliases` gets the name of each scene to which
// a level adds nothing, with the name of that level.
GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *aliases,
                       Warnings *warnings);

// The place of a name among those levels, or -1.
int levels_find(const GPtrArray *levels, const char *name);

// Makes their nodes and arcs. Errors are the cause alone.
bool levels_build(const GPtrArray *levels, uint32_t layers, Warnings *warnings, NetworkBuilder *builder,
                  GError **error);

// Appends the scene's nodes that are marked as doors, and those of Skelerealms' doors that have at least one side.
void doors_read(const GodotScene *scene, GArray *doors, Warnings *warnings);

// Gives each door the sides between which it leads, or drops it. The keys of `networks` name the other worlds.
void doors_pair(const GPtrArray *levels, GHashTable *networks, Warnings *warnings);

// network_world_name, interned.
const char *level_name(const char *path);

#endif
