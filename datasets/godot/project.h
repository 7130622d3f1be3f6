// Godot files that refer to each other. Each is read once, and only when needed, so circles of references do no harm.
#ifndef DATASETS_GODOT_PROJECT_H
#define DATASETS_GODOT_PROJECT_H

#include "datasets/godot/file.h"
#include "datasets/godot/folder.h"

typedef struct GodotProject GodotProject;

GodotProject *godot_project_new(void);
void godot_project_free(GodotProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GodotProject, godot_project_free)

// Reads a file that the user gave. References prefer these, so add them all before following any.
GodotFile *godot_project_add(GodotProject *project, const char *path, GError **error);

// The same for a file that only lies in a folder. A fault is excused unless the file mentions navigation; *file is then
// NULL.
bool godot_project_offer(GodotProject *project, const char *path, GodotFile **file, GError **error);

// Keeps a fault that is no reason to stop. The list has each message once.
void godot_project_excuse(GodotProject *project, const GError *fault);
const GPtrArray *godot_project_excuses(const GodotProject *project);

// Whether a reference from another file has led to this one.
bool godot_project_uses(const GodotProject *project, const GodotFile *file);

typedef enum GodotNeed {
    GODOT_OPTIONAL, // a file that is missing or excused counts as null
    GODOT_REQUIRED,
} GodotNeed;

// Finds the object that a value of `section` refers to, which for a file is its main one. NULL if absent or null.
bool godot_follow(GodotProject *project, const GodotSection *section, Span value, GodotNeed need, GodotSection **object,
                  GError **error);

#endif
