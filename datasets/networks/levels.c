#include "datasets/networks/levels.h"

#include "datasets/common/source.h"
#include "datasets/networks/doors.h"
#include "datasets/networks/network.h"
#include "datasets/networks/packed/packed.h"
#include "datasets/networks/regions.h"

typedef struct Reader {
    GodotProject *project;
    Warnings *warnings;
    GHashTable *idle;
    GHashTable *door_worlds; // the names on either side of any door
    GHashTable *door_files;  // the files of those names
    GPtrArray *levels;
    GPtrArray *parts; // the scenes that are no worlds, as others instance them
} Reader;

static void level_free(Level *level) {
    if (level != NULL) {
        g_free(level->name);
        g_free(level->path);
        mesh_clear(&level->mesh);
        array_clear(&level->doors);
        array_clear(&level->exits);
        g_free(level);
    }
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Level, level_free)

Level *level_new(const char *path) {
    Level *level = g_new(Level, 1);
    *level =
        (Level){network_world_name(path), g_strdup(path), NULL, EMPTY_MESH, ARRAY_OF(Door), ARRAY_OF(LevelExit), 0};
    return level;
}

static bool has_mesh(const Level *level) {
    return level->mesh.corners.count > 0;
}

static bool read_doors(Reader *reader, const GodotScene *scene, Array *doors, Warnings *warnings, GError **error) {
    for (uint32_t node = 0; node < godot_node_count(scene); node++) {
        if (!door_read(reader->project, scene, node, doors, warnings, error)) {
            return false;
        }
    }
    return true;
}

// Opening a scene shows which others are parts of it, and which are worlds because doors lead there.
static bool survey_scene(Reader *reader, const GodotFile *file, bool *is_sound, GError **error) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GodotScene) scene = godot_scene_new(reader->project, file, &fault);
    *is_sound = scene != NULL;
    if (scene == NULL) {
        godot_project_excuse(reader->project, fault);
        return !file->is_vital || FAIL(error, "%s", fault->message);
    }
    g_auto(Array) doors = ARRAY_OF(Door);
    g_auto(Warnings) told_later = {0};
    const bool ok = read_doors(reader, scene, &doors, &told_later, error);
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < doors.count; i++) {
        const Door *door = &ARRAY_AT(&doors, Door, i);
        const GodotFile *other = door->is_marked ? g_hash_table_lookup(marks, door->name) : NULL;
        // A scene that instances both sides of a door only shows their worlds.
        if (other != NULL && other != door->node->file) {
            g_hash_table_add(reader->door_worlds, network_world_name(other->path));
            g_hash_table_add(reader->door_worlds, network_world_name(door->node->file->path));
        } else if (door->is_marked) {
            g_hash_table_insert(marks, (void *)door->name, door->node->file);
        }
    }
    for (size_t i = 0; i < 2 * doors.count; i++) {
        const Door *door = &ARRAY_AT(&doors, Door, i / 2);
        char *name = door_side_world(i % 2 == 0 ? &door->near : &door->far);
        if (name != NULL) {
            g_hash_table_add(reader->door_worlds, name);
        }
    }
    return ok;
}

// Whether the scene only starts the game in a world that has a file of its own.
static bool only_shows_worlds(const Reader *reader, const GodotScene *scene) {
    bool shows_one = false;
    for (uint32_t node = 0; node < godot_node_count(scene); node++) {
        if (godot_node_comes_with(scene, node, reader->door_files)) {
            shows_one = true;
        } else if (is_navigation_node(scene, node) ||
                   godot_node_property(scene, node, "destination_instance").value.text != NULL) {
            return false;
        }
    }
    return shows_one;
}

static bool read_scene(Reader *reader, const GodotFile *file, Level *level, GError **error) {
    g_autoptr(GodotScene) scene = godot_scene_new(reader->project, file, error);
    if (scene != NULL && !g_hash_table_contains(reader->door_files, file) && only_shows_worlds(reader, scene)) {
        g_hash_table_remove(reader->idle, file);
        return true;
    }
    return scene != NULL && regions_read_scene(reader->project, file, scene, &level->mesh, reader->warnings, error) &&
           read_doors(reader, scene, &level->doors, reader->warnings, error);
}

// A file that another one uses is no world of its own, unless a door leads to it.
static bool add_godot_file(Reader *reader, const GodotFile *file, GError **error) {
    if (godot_project_uses(reader->project, file) && !g_hash_table_contains(reader->door_files, file)) {
        if (godot_is_scene(file)) {
            g_ptr_array_add(reader->parts, (void *)file);
        }
        return true;
    }
    g_autoptr(Level) level = level_new(file->path);
    level->scene = godot_is_scene(file) ? file : NULL;
    if (godot_is_scene(file) ? !read_scene(reader, file, level, error)
                             : !regions_read_resource(file, &level->mesh, reader->warnings, error)) {
        return false;
    }
    if (has_mesh(level) || level->doors.count > 0) {
        g_hash_table_remove(reader->idle, file);
        g_ptr_array_add(reader->levels, g_steal_pointer(&level));
    }
    return true;
}

static bool add_godot_files(Reader *reader, const GPtrArray *files, GError **error) {
    g_autoptr(GPtrArray) scenes = g_ptr_array_new();
    bool ok = true;
    for (guint i = 0; ok && i < files->len; i++) {
        GodotFile *file = g_ptr_array_index(files, i);
        bool is_sound = false;
        ok = !godot_is_scene(file) || survey_scene(reader, file, &is_sound, error);
        if (is_sound) {
            g_ptr_array_add(scenes, file);
        }
    }
    for (guint i = 0; i < scenes->len; i++) {
        GodotFile *file = g_ptr_array_index(scenes, i);
        g_autofree char *name = network_world_name(file->path);
        if (g_hash_table_contains(reader->door_worlds, name)) {
            g_hash_table_add(reader->door_files, file);
        }
    }
    for (guint i = 0; ok && i < scenes->len; i++) {
        ok = add_godot_file(reader, g_ptr_array_index(scenes, i), error);
    }
    for (guint i = 0; ok && i < files->len; i++) {
        const GodotFile *file = g_ptr_array_index(files, i);
        // In a folder, a packed network is only the output of the scenes around it.
        ok = packed_is_network(file)
                 ? !g_hash_table_remove(reader->idle, file) || packed_read(file, reader->levels, error)
                 : !is_navigation_mesh(file->main) || add_godot_file(reader, file, error);
    }
    return ok;
}

static bool add_obj_file(Reader *reader, const char *path, GError **error) {
    Level *level = level_new(path);
    g_ptr_array_add(reader->levels, level);
    return mesh_read_obj(&level->mesh, path, error);
}

// Of one name, those with a mesh come first.
static int compare_levels(const void *a, const void *b) {
    const Level *p = *(Level *const *)a;
    const Level *q = *(Level *const *)b;
    const int by_name = strcmp(p->name, q->name);
    return by_name != 0 ? by_name : has_mesh(p) != has_mesh(q) ? has_mesh(q) - has_mesh(p) : strcmp(p->path, q->path);
}

// "cave/level.tscn" and "forest/level.tscn" become "cave-level" and "forest-level", which can still name files. Two
// meshes in one folder keep their extensions. `namesakes` are sorted.
static void name_by_paths(Level **namesakes, guint count, Warnings *warnings) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool needs_extensions = false;
    size_t shared = SIZE_MAX;
    for (guint i = 0; i < count; i++) {
        char *path = absolute_path(namesakes[i]->path);
        g_ptr_array_add(paths, path);
        needs_extensions |= has_mesh(namesakes[i]) && !g_hash_table_add(folders, g_path_get_dirname(path));
        shared = MIN(shared, strlen(path));
        while (path[shared - 1] != '/' || strncmp(path, g_ptr_array_index(paths, 0), shared) != 0) {
            shared--;
        }
    }
    warnings_add(warnings, WARN_RENAMED_WORLDS, "%s", namesakes[0]->path);
    for (guint i = 0; i < count; i++) {
        const char *rest = g_strdelimit((char *)g_ptr_array_index(paths, i) + shared, "/", '-');
        g_free(namesakes[i]->name);
        namesakes[i]->name = needs_extensions ? g_utf8_make_valid(rest, -1) : network_world_name(rest);
        warnings_name_world(warnings, WARN_RENAMED_WORLDS, namesakes[i]->name);
    }
}

static void rename_namesakes(GPtrArray *levels, Warnings *warnings) {
    g_ptr_array_sort(levels, compare_levels);
    Level **list = (Level **)levels->pdata;
    for (guint first = 0, end = 0; first < levels->len; first = end) {
        while (end < levels->len && g_str_equal(list[end]->name, list[first]->name)) {
            end++;
        }
        if (end - first > 1 && has_mesh(list[first + 1])) {
            name_by_paths(list + first, end - first, warnings);
        }
    }
}

// Files of one name make one world if only one of them has a mesh.
static bool merge_namesakes(GPtrArray *levels, GError **error) {
    g_ptr_array_sort(levels, compare_levels);
    for (guint i = 1; i < levels->len;) {
        Level *kept = g_ptr_array_index(levels, i - 1);
        const Level *level = g_ptr_array_index(levels, i);
        if (!g_str_equal(kept->name, level->name)) {
            i++;
        } else if (has_mesh(level)) {
            return FAIL(error, "%s: two worlds are named \"%s\"; rename this file or %s", level->path, level->name,
                        kept->path);
        } else if (array_append(&kept->doors, level->doors.items, level->doors.count, error) &&
                   array_append(&kept->exits, level->exits.items, level->exits.count, error)) {
            g_ptr_array_remove_index(levels, i);
        } else {
            return false;
        }
    }
    return true;
}

static bool instances(const Reader *reader, const Level *level, const GodotFile *part) {
    g_autoptr(GodotScene) scene = level->scene != NULL ? godot_scene_new(reader->project, level->scene, NULL) : NULL;
    g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
    g_hash_table_add(parts, (void *)part);
    bool is_found = false;
    for (uint32_t node = 0; scene != NULL && node < godot_node_count(scene); node++) {
        is_found |= godot_node_comes_with(scene, node, parts);
    }
    return is_found;
}

// A main scene that only instances a level gives the world its name, but users know it by the level's.
static void add_alias(const Reader *reader, const GodotFile *part, GHashTable *aliases) {
    g_autoptr(GodotScene) scene = godot_scene_new(reader->project, part, NULL);
    g_auto(Mesh) mesh = EMPTY_MESH;
    g_auto(Warnings) told_before = {0};
    if (scene == NULL || !regions_read_scene(reader->project, part, scene, &mesh, &told_before, NULL)) {
        return;
    }
    for (guint i = 0; i < reader->levels->len && mesh.vertices.count > 0; i++) {
        const Level *level = g_ptr_array_index(reader->levels, i);
        const Array *vertices = &level->mesh.vertices;
        if (vertices->count == mesh.vertices.count &&
            memcmp(vertices->items, mesh.vertices.items, vertices->count * vertices->item_size) == 0 &&
            instances(reader, level, part)) {
            g_hash_table_insert(aliases, network_world_name(part->path), g_strdup(level->name));
        }
    }
}

GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *idle,
                       GHashTable *aliases, Warnings *warnings, GError **error) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func((GDestroyNotify)level_free);
    g_autoptr(GHashTable) door_worlds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) door_files = g_hash_table_new(NULL, NULL);
    Reader reader = {project, warnings, idle, door_worlds, door_files, levels, parts};
    bool ok = add_godot_files(&reader, files, error);
    for (guint i = 0; ok && i < obj_paths->len; i++) {
        ok = add_obj_file(&reader, g_ptr_array_index(obj_paths, i), error);
    }
    if (!ok) {
        return NULL;
    }
    rename_namesakes(levels, warnings);
    if (!merge_namesakes(levels, error)) {
        return NULL;
    }
    for (guint i = 0; i < parts->len; i++) {
        add_alias(&reader, g_ptr_array_index(parts, i), aliases);
    }
    return g_steal_pointer(&levels);
}
