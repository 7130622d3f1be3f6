// Godot files that refer to each other, and the project around them: the nearest folder with a project.godot. Each file
// is read once, and only when needed, so circles of references do no harm. All text that is returned is for g_free.
#ifndef DATASETS_GODOT_PROJECT_H
#define DATASETS_GODOT_PROJECT_H

#include "datasets/godot/file.h"
#include "isobench/nav.h"

typedef struct GodotProject {
    // The first fault in any file. It sticks, and readers go on with harmless values, so that they need one check.
    GError *error;
    GPtrArray *excuses;      // the messages of faults that are no reason to stop, each once
    GHashTable *files;       // by real path; NULL for an excused one
    GHashTable *given;       // the user's files: a list for each base name and each uid
    GHashTable *targets;     // the file, or NULL, of each [ext_resource] that was followed
    GHashTable *uid_indexes; // for the root of a project, a table from uids to paths
} GodotProject;

GodotProject *godot_project_new(void);
void godot_project_free(GodotProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GodotProject, godot_project_free)

typedef enum GodotNeed {
    GODOT_OPTIONAL, // a file counts as null if it is missing, or is faulty and says nothing of navigation
    GODOT_REQUIRED,
} GodotNeed;

// Reads a file that the user gave, or returns NULL. References prefer these, so add them all before following any.
GodotFile *godot_project_add(GodotProject *project, const char *path, GodotNeed need);

// Notes a fault at a value of the section, or at the section if the value is absent.
void godot_fail(const GodotSection *section, Span value, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Moves a fault to the project's excuses.
void godot_excuse(GodotProject *project, GError **fault);

static inline bool godot_has_failed(const GodotSection *section) {
    return section->file->project->error != NULL;
}

// The object that a value of `section` refers to, which for a file is its main one. NULL if absent or null.
GodotSection *godot_follow(const GodotSection *section, Span value, GodotNeed need);

// Zero if the property is absent.
iso_vec3 godot_vector(const GodotSection *section, const char *name);

// Whether the extension is .tres, .tscn, .res or .scn.
bool godot_is_path(const char *path);

// Whether Godot looks into the folder: a .gdignore file keeps it out.
bool godot_sees_folder(const char *path);

// The "res://" path of a folder; outside a project, as if it lay in the root.
char *godot_resource_path(const char *folder);

// The file that `path` names when it stands in the file `from`, or NULL.
char *godot_locate(const char *from, const char *path);

// The paths of all files that Godot sees in the project around `place`, if there is one.
GPtrArray *godot_list_files(const char *place);

// A number in the [navigation] section of the project around `place`, or else `fallback`. True is 1.
double godot_navigation_setting(const char *place, const char *key, double fallback);

#endif
