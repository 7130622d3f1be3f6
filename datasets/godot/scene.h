// The node tree of a scene, with the scenes that it instances or inherits put in their places.
#ifndef DATASETS_GODOT_SCENE_H
#define DATASETS_GODOT_SCENE_H

#include "datasets/godot/project.h"

typedef struct GodotScene GodotScene;

GodotScene *godot_scene_new(GodotProject *project, const GodotFile *file, GError **error);
void godot_scene_free(GodotScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GodotScene, godot_scene_free)

#define GODOT_NO_NODE UINT32_MAX

uint32_t godot_node_count(const GodotScene *scene);
uint32_t godot_node_parent(const GodotScene *scene, uint32_t node);

// The sections that describe the node, the outermost first. For g_ptr_array_unref.
GPtrArray *godot_node_sections(const GodotScene *scene, uint32_t node);

// Whether the node came into the scene with an instance of a file in this set.
bool godot_node_comes_with(const GodotScene *scene, uint32_t node, GHashTable *files);

// A value, and the section in which it stands. An absent one has the node's outermost section.
typedef struct GodotSetting {
    const GodotSection *section;
    Span value;
} GodotSetting;

// An outer scene's value overrides that of the scene that it instances.
GodotSetting godot_node_property(const GodotScene *scene, uint32_t node, const char *name);

// Empty for the instance of a scene that could not be opened.
Span godot_node_type(const GodotScene *scene, uint32_t node);

// Whether the node's type matches one of these patterns, which have spaces between them.
bool godot_node_is(const GodotScene *scene, uint32_t node, const char *patterns);

// Whether the node hangs from a root because its own parent has vanished.
bool godot_node_is_orphan(const GodotScene *scene, uint32_t node);

// For what only the engine can place or join. These return false, with an error that names the node, gives the cause
// and points to the add-on's builder.
bool godot_refuse(const GodotSection *node, const char *cause, GError **error);
bool godot_refuse_node(const GodotScene *scene, uint32_t node, const char *cause, GError **error);

// The sections that instance a file which could not be opened, such as a model.
const Array *godot_closed_instances(const GodotScene *scene);

// The sections whose parent, or whose node in an instance, has vanished. As in Godot's editor, the former hang from the
// root of their file and the latter are dropped.
const Array *godot_orphans(const GodotScene *scene);

#endif
