// The node tree of a scene, with the scenes that it instances or inherits put in their places.
#ifndef DATASETS_GODOT_SCENE_H
#define DATASETS_GODOT_SCENE_H

#include "datasets/godot/project.h"

// A file in one of its places. The scene's own has no outer one.
typedef struct GodotInstance {
    GodotFile *file;
    const struct GodotInstance *outer;
} GodotInstance;

typedef struct GodotNode {
    struct GodotNode *parent;
    Span name;
    GSList *sections;            // those that describe it, the outermost first
    const GodotInstance *origin; // of the innermost
    bool is_opaque;              // in an instance that could not be opened, so it may have children that we do not know
    bool is_orphan;              // it hangs from a root because its own parent has vanished
} GodotNode;

typedef struct GodotScene {
    GPtrArray *nodes, *instances;
    GHashTable *children; // the nodes that a path can lead to
    GPtrArray *closed;    // the sections that instance a file which could not be opened, such as a model
    // The sections whose parent, or whose node in an instance, has vanished. As in Godot's editor, the former hang from
    // the root of their file and the latter are dropped.
    GPtrArray *orphans;
    size_t work;
} GodotScene;

// After a fault, the scene is incomplete.
GodotScene *godot_scene_new(GodotFile *file);
void godot_scene_free(GodotScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GodotScene, godot_scene_free)

// A value, and the section in which it stands. An absent one has the node's outermost section.
typedef struct GodotSetting {
    const GodotSection *section;
    Span value;
} GodotSetting;

// An outer scene's value overrides that of the scene that it instances.
GodotSetting godot_setting(const GodotNode *node, const char *name);

// Empty for the instance of a scene that could not be opened.
Span godot_node_type(const GodotNode *node);

// Whether the node's type matches one of these patterns, which have spaces between them.
bool godot_node_is(const GodotNode *node, const char *patterns);

// The fault for what only the engine can place or join. It names the node and points to the add-on's builder.
void godot_refuse(const GodotSection *node, const char *cause);

// Each row gives one coordinate: three factors and an offset. They are floats, and are multiplied in
// the engine's order, as rounding decides which sides it merges.
typedef struct GodotTransform {
    float rows[3][4];
} GodotTransform;

#define GODOT_IDENTITY ((GodotTransform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// From the node's coordinates to the scene's. Refuses a node whose place is known only when the engine runs.
GodotTransform godot_node_transform(const GodotNode *node);

// A result beyond the range of floats is a fault of the section.
iso_vec3 godot_transform_point(const GodotTransform *transform, iso_vec3 point, const GodotSection *section);

#endif
