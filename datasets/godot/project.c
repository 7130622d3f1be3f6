#include "datasets/godot/project.h"

#include "datasets/common/source.h"

enum {
    MAX_EXCUSES = 1000
};

struct GodotProject {
    GHashTable *files;   // by real path; NULL for an excused one
    GHashTable *by_name; // the user's files: a list for each base name
    GHashTable *by_uid;  // the user's files
    GHashTable *targets; // the file, or NULL, of each [ext_resource] that was followed
    GHashTable *used;
    GHashTable *uid_indexes; // for the root of a project, a table from uids to paths
    GPtrArray *excuses;
};

GodotProject *godot_project_new(void) {
    GodotProject *project = g_new(GodotProject, 1);
    *project = (GodotProject){
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)godot_file_free),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .by_uid = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .targets = g_hash_table_new(NULL, NULL),
        .used = g_hash_table_new(NULL, NULL),
        .uid_indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        .excuses = g_ptr_array_new_with_free_func(g_free),
    };
    return project;
}

void godot_project_free(GodotProject *project) {
    g_hash_table_unref(project->files);
    g_hash_table_unref(project->by_name);
    g_hash_table_unref(project->by_uid);
    g_hash_table_unref(project->targets);
    g_hash_table_unref(project->used);
    g_hash_table_unref(project->uid_indexes);
    g_ptr_array_unref(project->excuses);
    g_free(project);
}

void godot_project_excuse(GodotProject *project, const GError *fault) {
    if (project->excuses->len < MAX_EXCUSES &&
        !g_ptr_array_find_with_equal_func(project->excuses, fault->message, g_str_equal, NULL)) {
        g_ptr_array_add(project->excuses, g_strdup(fault->message));
    }
}

const GPtrArray *godot_project_excuses(const GodotProject *project) {
    return project->excuses;
}

static bool mentions_navigation(const char *path) {
    size_t length = 0;
    g_autofree char *bytes = read_bytes(path, &length, NULL);
    return bytes != NULL && godot_mentions_navigation((Span){bytes, length});
}

static bool open_file(GodotProject *project, const char *path, GodotNeed need, GodotFile **file, GError **error) {
    g_autofree char *key = absolute_path(path);
    *file = NULL;
    if (g_hash_table_lookup_extended(project->files, key, NULL, (void **)file) &&
        (*file != NULL || need == GODOT_OPTIONAL)) {
        return true;
    }
    g_autoptr(GError) fault = NULL;
    if ((*file = godot_file_read(path, &fault)) == NULL) {
        if (need == GODOT_REQUIRED || mentions_navigation(path)) {
            return FAIL(error, "%s", fault->message);
        }
        godot_project_excuse(project, fault);
    }
    g_hash_table_insert(project->files, g_steal_pointer(&key), *file);
    return true;
}

static void index_given(GodotProject *project, const char *path, GodotFile *file) {
    g_autofree char *name = g_path_get_basename(path);
    GPtrArray *namesakes = g_hash_table_lookup(project->by_name, name);
    if (namesakes == NULL) {
        g_hash_table_insert(project->by_name, g_steal_pointer(&name), namesakes = g_ptr_array_new());
    }
    g_ptr_array_add(namesakes, file);
    char *uid = godot_string(godot_attribute(godot_section(file, 0), "uid"));
    if (uid != NULL) {
        g_hash_table_insert(project->by_uid, uid, file);
    }
}

GodotFile *godot_project_add(GodotProject *project, const char *path, GError **error) {
    GodotFile *file = NULL;
    if (open_file(project, path, GODOT_REQUIRED, &file, error) && file != NULL) {
        file->is_vital = true;
        index_given(project, path, file);
    }
    return file;
}

bool godot_project_offer(GodotProject *project, const char *path, GodotFile **file, GError **error) {
    const bool ok = open_file(project, path, GODOT_OPTIONAL, file, error);
    if (*file != NULL) {
        index_given(project, path, *file);
    }
    return ok;
}

bool godot_project_uses(const GodotProject *project, const GodotFile *file) {
    return g_hash_table_contains(project->used, file);
}

static size_t shared_folders_at_end(const char *a, const char *b) {
    size_t count = 0;
    size_t i = strlen(a);
    size_t j = strlen(b);
    for (; i > 0 && j > 0 && a[i - 1] == b[j - 1]; i--, j--) {
        count += a[i - 1] == '/';
    }
    return count + (i == 0 && j > 0 && b[j - 1] == '/');
}

// Of the user's files with this base name and no other uid, the one whose path ends most alike; else any of this uid.
static GodotFile *find_given(const GodotProject *project, const char *path, Span uid) {
    g_autofree char *name = g_path_get_basename(path);
    const GPtrArray *namesakes = g_hash_table_lookup(project->by_name, name);
    GodotFile *best = NULL;
    for (guint i = 0; namesakes != NULL && i < namesakes->len; i++) {
        GodotFile *file = g_ptr_array_index(namesakes, i);
        const Span own_uid = godot_attribute(godot_section(file, 0), "uid");
        if ((uid.text == NULL || own_uid.text == NULL || span_equal(uid, own_uid)) &&
            (best == NULL || shared_folders_at_end(file->path, path) > shared_folders_at_end(best->path, path))) {
            best = file;
        }
    }
    g_autofree char *uid_text = godot_string(uid);
    return best != NULL || uid_text == NULL ? best : g_hash_table_lookup(project->by_uid, uid_text);
}

static void index_uid(const char *path, void *index) {
    char *uid = godot_is_path(path) ? godot_file_uid(path) : NULL;
    if (uid != NULL) {
        g_hash_table_insert(index, uid, g_strdup(path));
    }
}

// Godot tries the uid first. The file at the path nearly always has it, which spares looking through the project.
static char *find_in_project(GodotProject *project, const GodotFile *from, const char *path, Span uid) {
    g_autofree char *found = godot_locate(from->path, path);
    g_autofree char *wanted = godot_string(uid);
    g_autofree char *own = found != NULL && wanted != NULL ? godot_file_uid(found) : NULL;
    g_autofree char *root = wanted != NULL && g_strcmp0(own, wanted) != 0 ? godot_root(from->path) : NULL;
    if (root == NULL) {
        return g_steal_pointer(&found);
    }
    GHashTable *index = g_hash_table_lookup(project->uid_indexes, root);
    if (index == NULL) {
        index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        godot_visit_files(root, index_uid, index);
        g_hash_table_insert(project->uid_indexes, g_steal_pointer(&root), index);
    }
    const char *by_uid = g_hash_table_lookup(index, wanted);
    return by_uid != NULL ? g_strdup(by_uid) : g_steal_pointer(&found);
}

// *target is NULL if there is no such file.
static bool find_target(GodotProject *project, const GodotSection *declaration, GodotNeed need, GodotFile **target,
                        GError **error) {
    g_autofree char *path = godot_string(godot_attribute(declaration, "path"));
    *target = NULL;
    if (path == NULL || !godot_is_path(path)) {
        return true;
    }
    const Span uid = godot_attribute(declaration, "uid");
    g_autofree char *found = find_in_project(project, declaration->file, path, uid);
    if (found == NULL && (*target = find_given(project, path, uid)) == NULL) {
        found = godot_locate_nearby(declaration->file->path, path);
    }
    return found == NULL || open_file(project, found, need, target, error);
}

static bool report_missing(const GodotSection *declaration, GError **error) {
    g_autofree char *path = godot_string(godot_attribute(declaration, "path"));
    if (path == NULL) {
        return GODOT_FAIL(declaration, NO_SPAN, error, "[ext_resource] has no usable path");
    }
    return godot_is_path(path)
               ? GODOT_FAIL(declaration, NO_SPAN, error, "cannot find %s; give the folder that holds it", path)
               : GODOT_FAIL(declaration, NO_SPAN, error, "%s is no .tres or .res file; save it as one in Godot", path);
}

bool godot_follow(GodotProject *project, const GodotSection *section, Span value, GodotNeed need, GodotSection **object,
                  GError **error) {
    *object = NULL;
    if (value.text == NULL || span_is(value, "null")) {
        return true;
    }
    GodotSection *declaration = godot_declaration(section->file, value);
    if (declaration == NULL) {
        return GODOT_FAIL(section, value, error, "%.*s is not a resource that this file declares", SPAN_EXCERPT(value));
    }
    if (declaration->tag == GODOT_SUB_RESOURCE) {
        *object = declaration;
        return true;
    }
    GodotFile *target = NULL;
    if (!g_hash_table_lookup_extended(project->targets, declaration, NULL, (void **)&target)) {
        if (!find_target(project, declaration, need, &target, error)) {
            return false;
        }
        g_hash_table_insert(project->targets, declaration, target);
    }
    if (target == NULL) {
        return need == GODOT_OPTIONAL || report_missing(declaration, error);
    }
    if (target != section->file) {
        g_hash_table_add(project->used, target);
    }
    *object = target->main;
    return true;
}
