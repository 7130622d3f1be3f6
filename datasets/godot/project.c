#include "datasets/godot/project.h"

#include "datasets/common/source.h"

enum {
    MAX_EXCUSES = 1000
};

static const char resource_prefix[] = "res://";

bool godot_is_path(const char *path) {
    return has_extension(path, ".tres") || has_extension(path, ".tscn") || has_extension(path, ".res") ||
           has_extension(path, ".scn");
}

static char *regular_file(const char *folder, const char *relative) {
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

bool godot_sees_folder(const char *path) {
    g_autofree char *marker = regular_file(path, ".gdignore");
    return marker == NULL;
}

// The regular file at `relative` under the absolute path `folder`, or under the nearest folder above it.
static char *find_upwards(const char *folder, const char *relative) {
    for (size_t length = strlen(folder) + 1; length-- > 0;) {
        if (folder[length] == '/' || folder[length] == '\0') {
            g_autofree char *path = g_strdup_printf("%.*s/%s", (int)length, folder, relative);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                return g_steal_pointer(&path);
            }
        }
    }
    return NULL;
}

// The place need not exist.
static char *root_of(const char *place) {
    g_autofree char *absolute = absolute_path(place);
    g_autofree char *settings = find_upwards(absolute, "project.godot");
    return settings != NULL ? g_path_get_dirname(settings) : NULL;
}

char *godot_resource_path(const char *folder) {
    g_autofree char *absolute = absolute_path(folder);
    g_autofree char *root = root_of(absolute);
    const char *below = root != NULL ? absolute + strlen(root) : strrchr(absolute, '/');
    g_autofree char *valid = g_utf8_make_valid(below + (*below == '/'), -1);
    return g_strconcat(resource_prefix, valid, NULL);
}

static char *folder_of(const char *file) {
    g_autofree char *absolute = absolute_path(file);
    return g_path_get_dirname(absolute);
}

char *godot_locate(const char *from, const char *path) {
    const bool is_relative = !g_str_has_prefix(path, resource_prefix);
    g_autofree char *base = is_relative ? folder_of(from) : root_of(from);
    return base != NULL ? regular_file(base, is_relative ? path : path + strlen(resource_prefix)) : NULL;
}

// For files that were taken out of their project: the longest end of the path that exists near `from`, or NULL.
static char *locate_nearby(const char *from, const char *path) {
    g_autofree char *folder = folder_of(from);
    const char *end = g_str_has_prefix(path, resource_prefix) ? path + strlen(resource_prefix) : path;
    for (const char *slash; (slash = strchr(end, '/')) != NULL; end = slash + 1) {
        char *found = find_upwards(folder, end);
        if (found != NULL) {
            return found;
        }
    }
    return regular_file(folder, end);
}

GPtrArray *godot_list_files(const char *place) {
    // Links can lead in circles.
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queue, root_of(place));
    for (guint i = 0; i < queue->len && queue->pdata[i] != NULL; i++) {
        const char *path = queue->pdata[i];
        GPtrArray *entries = NULL;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(files, g_strdup(path));
        } else if (godot_sees_folder(path) && g_hash_table_add(seen, absolute_path(path)) &&
                   (entries = list_folder(path, NULL)) != NULL) {
            g_ptr_array_extend_and_steal(queue, entries);
        }
    }
    return files;
}

double godot_navigation_setting(const char *place, const char *key, double fallback) {
    g_autofree char *path = godot_locate(place, "res://project.godot");
    size_t length = 0;
    g_autofree char *text = path != NULL ? read_bytes(path, &length, NULL) : NULL;
    bool is_in_section = false;
    for (Span rest = {text, text != NULL ? length : 0}; rest.length > 0;) {
        Span line = take_line(&rest);
        if (span_starts_with(line, "[")) {
            is_in_section = span_is(line, "[navigation]");
        } else if (is_in_section && span_is(without_final_blanks(take_until(&line, '=')), key)) {
            const Span value = take_word(&line);
            const double number = span_is(value, "true") ? 1 : span_is(value, "false") ? 0 : span_number(value);
            return number >= 0 && number <= G_MAXFLOAT ? number : fallback;
        }
    }
    return fallback;
}

static GHashTable *new_table(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

GodotProject *godot_project_new(void) {
    const GodotProject project = {.excuses = g_ptr_array_new_with_free_func(g_free),
                                  .files = new_table((GDestroyNotify)godot_file_free),
                                  .given = new_table((GDestroyNotify)g_ptr_array_unref),
                                  .targets = g_hash_table_new(NULL, NULL),
                                  .uid_indexes = new_table((GDestroyNotify)g_hash_table_unref)};
    return g_memdup2(&project, sizeof project);
}

void godot_project_free(GodotProject *project) {
    g_clear_error(&project->error);
    g_ptr_array_unref(project->excuses);
    g_hash_table_unref(project->files);
    g_hash_table_unref(project->given);
    g_hash_table_unref(project->targets);
    g_hash_table_unref(project->uid_indexes);
    g_free(project);
}

void godot_fail(const GodotSection *section, Span value, const char *format, ...) {
    if (!godot_has_failed(section)) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *cause = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        g_autofree char *place = godot_place(section, value);
        set_error(&section->file->project->error, "%s: %s", place, cause);
    }
}

void godot_excuse(GodotProject *project, GError **fault) {
    if (project->excuses->len < MAX_EXCUSES &&
        !g_ptr_array_find_with_equal_func(project->excuses, (*fault)->message, g_str_equal, NULL)) {
        g_ptr_array_add(project->excuses, g_strdup((*fault)->message));
    }
    g_clear_error(fault);
}

static bool mentions_navigation(const char *path) {
    size_t length = 0;
    g_autofree char *bytes = read_bytes(path, &length, NULL);
    return bytes != NULL && godot_mentions_navigation((Span){bytes, length});
}

static GodotFile *open_file(GodotProject *project, const char *path, GodotNeed need) {
    g_autofree char *key = absolute_path(path);
    GodotFile *file = NULL;
    const bool is_known = g_hash_table_lookup_extended(project->files, key, NULL, (void **)&file);
    if (project->error != NULL || file != NULL || (is_known && need == GODOT_OPTIONAL)) {
        return file;
    }
    if ((file = godot_file_read(path, &project->error)) != NULL) {
        file->project = project;
    } else if (need == GODOT_OPTIONAL && !mentions_navigation(path)) {
        godot_excuse(project, &project->error);
    }
    g_hash_table_insert(project->files, g_steal_pointer(&key), file);
    return file;
}

static Span uid_of(const GodotFile *file) {
    return godot_attribute(godot_section(file, 0), "uid");
}

GodotFile *godot_project_add(GodotProject *project, const char *path, GodotNeed need) {
    GodotFile *file = open_file(project, path, need);
    if (file == NULL) {
        return NULL;
    }
    file->is_vital |= need == GODOT_REQUIRED;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *uid = godot_string(uid_of(file));
    for (const char *const *key = (const char *const[]){name, uid, NULL}; *key != NULL; key++) {
        if (!g_hash_table_contains(project->given, *key)) {
            g_hash_table_insert(project->given, g_strdup(*key), g_ptr_array_new());
        }
        g_ptr_array_add(g_hash_table_lookup(project->given, *key), file);
    }
    return file;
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

// Of the user's files under this base name or uid that have no other uid, the one whose path ends most alike.
static GodotFile *find_given(const GodotProject *project, const char *key, const char *path, Span uid) {
    const GPtrArray *files = key != NULL ? g_hash_table_lookup(project->given, key) : NULL;
    GodotFile *best = NULL;
    for (guint i = 0; files != NULL && i < files->len; i++) {
        GodotFile *file = files->pdata[i];
        if ((uid.text == NULL || uid_of(file).text == NULL || span_equal(uid, uid_of(file))) &&
            (best == NULL || shared_folders_at_end(file->path, path) > shared_folders_at_end(best->path, path))) {
            best = file;
        }
    }
    return best;
}

static GHashTable *index_uids(const char *root) {
    GHashTable *index = new_table(g_free);
    g_autoptr(GPtrArray) paths = godot_list_files(root);
    for (guint i = 0; i < paths->len; i++) {
        char *uid = godot_is_path(paths->pdata[i]) ? godot_file_uid(paths->pdata[i]) : NULL;
        if (uid != NULL) {
            g_hash_table_insert(index, uid, g_strdup(paths->pdata[i]));
        }
    }
    return index;
}

// Godot tries the uid first. The file at the path nearly always has it, which spares looking through the project.
static char *find_in_project(const GodotFile *from, const char *path, const char *uid) {
    g_autofree char *found = godot_locate(from->path, path);
    g_autofree char *own = found != NULL && uid != NULL ? godot_file_uid(found) : NULL;
    g_autofree char *root = uid != NULL && g_strcmp0(own, uid) != 0 ? root_of(from->path) : NULL;
    GHashTable *indexes = from->project->uid_indexes;
    if (root != NULL && !g_hash_table_contains(indexes, root)) {
        g_hash_table_insert(indexes, g_strdup(root), index_uids(root));
    }
    const char *by_uid = root != NULL ? g_hash_table_lookup(g_hash_table_lookup(indexes, root), uid) : NULL;
    return g_strdup(by_uid != NULL ? by_uid : found);
}

static GodotFile *find_target(const GodotSection *declaration, GodotNeed need) {
    GodotProject *project = declaration->file->project;
    g_autofree char *path = godot_string(godot_attribute(declaration, "path"));
    if (path == NULL || !godot_is_path(path)) {
        if (need == GODOT_REQUIRED) {
            godot_fail(declaration, NO_SPAN, "%s is no .tres or .res file; save it as one in Godot",
                       path != NULL ? path : "this");
        }
        return NULL;
    }
    const Span uid = godot_attribute(declaration, "uid");
    g_autofree char *uid_text = godot_string(uid);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *found = find_in_project(declaration->file, path, uid_text);
    GodotFile *given = NULL;
    if (found == NULL && ((given = find_given(project, name, path, uid)) != NULL ||
                          (given = find_given(project, uid_text, path, uid)) != NULL)) {
        return given;
    }
    found = found != NULL ? found : locate_nearby(declaration->file->path, path);
    if (found == NULL && need == GODOT_REQUIRED) {
        godot_fail(declaration, NO_SPAN, "cannot find %s; give the folder that holds it", path);
    }
    return found != NULL ? open_file(project, found, need) : NULL;
}

GodotSection *godot_follow(const GodotSection *section, Span value, GodotNeed need) {
    GodotSection *declaration = godot_declaration(section->file, value);
    if (declaration == NULL && value.text != NULL && !span_is(value, "null")) {
        godot_fail(section, value, "%.*s is not a resource that this file declares", SPAN_EXCERPT(value));
    }
    if (declaration == NULL || declaration->tag == GODOT_SUB_RESOURCE) {
        return declaration;
    }
    GHashTable *targets = section->file->project->targets;
    GodotFile *target = g_hash_table_lookup(targets, declaration);
    if (target == NULL && !godot_has_failed(section) &&
        (need == GODOT_REQUIRED || !g_hash_table_contains(targets, declaration))) {
        g_hash_table_insert(targets, declaration, target = find_target(declaration, need));
    }
    if (target == NULL) {
        return NULL;
    }
    target->is_used |= target != section->file;
    return target->main;
}

iso_vec3 godot_vector(const GodotSection *section, const char *name) {
    const Span value = godot_property(section, name);
    float xyz[3] = {0, 0, 0};
    if (value.text != NULL && !(godot_point(value, xyz) && isfinite(xyz[0]) && isfinite(xyz[1]) && isfinite(xyz[2]))) {
        godot_fail(section, value, "%s must be a Vector3 of three numbers in the range of a 32-bit float", name);
    }
    return (iso_vec3){xyz[0], xyz[1], xyz[2]};
}
