// Decides which Godot and OBJ files are worlds, and what these are called.
#include "datasets/networks/levels.h"

#include "datasets/common/source.h"
#include "datasets/networks/packed/packed.h"

typedef struct Reader {
    Warnings *warnings;
    GHashTable *door_worlds; // the names on either side of any door
    GHashTable *shown;       // the files that became worlds by way of a main scene
    GHashTable *aliases;
    GPtrArray *levels;
} Reader;

const char *level_name(const char *path) {
    g_autofree char *name = network_world_name(path);
    return g_intern_string(name);
}

Level *level_add(GPtrArray *levels, const char *path) {
    Level *level = g_new(Level, 1);
    *level = (Level){level_name(path), g_intern_string(path), mesh_new(), NEW_GARRAY(Door)};
    g_ptr_array_add(levels, level);
    return level;
}

static void free_level(void *level) {
    mesh_clear(&((Level *)level)->mesh);
    g_array_unref(((Level *)level)->doors);
    g_free(level);
}

static bool has_mesh(const Level *level) {
    return level->mesh.corners->len > 0;
}

// Opening a scene shows which others are parts of it, and which are worlds because doors lead there. Returns whether
// the scene is sound.
static bool survey_scene(const Reader *reader, GodotFile *file) {
    g_autoptr(GodotScene) scene = godot_scene_new(file);
    if (file->project->error != NULL) {
        if (!file->is_vital) {
            godot_excuse(file->project, &file->project->error);
        }
        return false;
    }
    g_autoptr(GArray) doors = NEW_GARRAY(Door);
    g_auto(Warnings) told_later = {0};
    doors_read(scene, doors, &told_later);
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < doors->len; i++) {
        const Door *door = &g_array_index(doors, Door, i);
        const char *worlds[] = {door->near.world, door->far.world};
        const GodotFile *other = door->is_marked ? g_hash_table_lookup(marks, door->near.name) : NULL;
        // A scene that instances both sides of a door only shows their worlds.
        if (other != NULL && other != door->node->file) {
            worlds[0] = level_name(other->path);
            worlds[1] = level_name(door->node->file->path);
        } else if (door->is_marked) {
            g_hash_table_insert(marks, (void *)door->near.name, door->node->file);
        }
        g_hash_table_add(reader->door_worlds, (void *)worlds[0]);
        g_hash_table_add(reader->door_worlds, (void *)worlds[1]);
    }
    return true;
}

static bool has_door_to_it(const Reader *reader, const GodotFile *file) {
    return godot_is_scene(file) && g_hash_table_contains(reader->door_worlds, level_name(file->path));
}

// Whether the scene only starts the game in a world that has a file of its own.
static bool only_shows_worlds(const Reader *reader, const GodotScene *scene) {
    bool shows_one = false;
    for (guint i = 0; i < scene->nodes->len; i++) {
        const GodotNode *node = scene->nodes->pdata[i];
        if (is_navigation_node(node) || godot_setting(node, "destination_instance").value.text != NULL) {
            const GodotInstance *instance = node->origin;
            while (instance->outer != NULL && !has_door_to_it(reader, instance->file)) {
                instance = instance->outer;
            }
            if (instance->outer == NULL) {
                return false;
            }
            shows_one = true;
        }
    }
    return shows_one;
}

// Whether a scene on its own has the level's mesh. If so, *has_doors says whether it has all of its doors too, and
// those are marked ones.
static bool is_shown_by(GodotFile *part, const Level *level, bool *has_doors) {
    g_autoptr(GodotScene) scene = godot_scene_new(part);
    g_auto(Mesh) mesh = mesh_new();
    g_autoptr(GArray) doors = NEW_GARRAY(Door);
    g_auto(Warnings) told_before = {0};
    if (!godot_has_failed(part->main)) {
        mesh_read_scene(&mesh, scene, &told_before);
        doors_read(scene, doors, &told_before);
    }
    g_clear_error(&part->project->error);
    *has_doors = doors->len > 0 && doors->len == level->doors->len && g_array_index(doors, Door, 0).is_marked;
    return mesh.vertices->len == level->mesh.vertices->len &&
           memcmp(mesh.vertices->data, level->mesh.vertices->data, mesh.vertices->len * sizeof(iso_vec3)) == 0;
}

// A main scene that only instances a level goes by both names. With marked doors it is the level itself, as in the
// add-on, so that another such scene makes no second world with the same doors. Returns whether the world is a new one.
static bool name_after_part(const Reader *reader, const GodotScene *scene, Level *level) {
    guint first = 0;
    while (!is_navigation_node(scene->nodes->pdata[first])) {
        first++;
    }
    const GodotInstance *part = ((GodotNode *)scene->nodes->pdata[first])->origin;
    for (bool has_doors = false; part->outer != NULL; part = part->outer) {
        const char *name = level_name(part->file->path);
        if (!is_shown_by(part->file, level, &has_doors)) {
            continue;
        }
        g_hash_table_insert(reader->aliases, (void *)name, (void *)level->name);
        if (has_doors) {
            g_hash_table_insert(reader->aliases, (void *)level->name, (void *)name);
            level->name = name;
            level->path = g_intern_string(part->file->path);
            return g_hash_table_add(reader->shown, part->file);
        }
    }
    return true;
}

// A file that another one uses is no world of its own, unless a door leads to it.
static void add_godot_file(const Reader *reader, GodotFile *file) {
    if (file->is_used && !has_door_to_it(reader, file)) {
        return;
    }
    g_autoptr(GodotScene) scene = godot_is_scene(file) ? godot_scene_new(file) : NULL;
    if (godot_has_failed(file->main) ||
        (scene != NULL && !has_door_to_it(reader, file) && only_shows_worlds(reader, scene))) {
        file->is_idle = false;
        return;
    }
    Level *level = level_add(reader->levels, file->path);
    if (scene != NULL) {
        mesh_read_scene(&level->mesh, scene, reader->warnings);
        doors_read(scene, level->doors, reader->warnings);
    } else {
        mesh_read_resource(&level->mesh, file, reader->warnings);
    }
    const bool is_world = has_mesh(level) || level->doors->len > 0;
    file->is_idle &= !is_world;
    if (!is_world || godot_has_failed(file->main) ||
        (scene != NULL && has_mesh(level) && !name_after_part(reader, scene, level))) {
        g_ptr_array_remove_index(reader->levels, reader->levels->len - 1);
    }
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
    for (guint i = 0; i < count; i++) {
        const char *rest = g_strdelimit((char *)g_ptr_array_index(paths, i) + shared, "/", '-');
        g_autofree char *valid = g_utf8_make_valid(rest, -1);
        namesakes[i]->name = needs_extensions ? g_intern_string(valid) : level_name(valid);
        warnings_add(warnings, namesakes[i]->path, namesakes[i]->name,
                     "several worlds have this name, so they are called by their paths");
    }
}

static void rename_namesakes(GPtrArray *levels, Warnings *warnings) {
    g_ptr_array_sort(levels, compare_levels);
    Level **list = (Level **)levels->pdata;
    for (guint first = 0, end = 0; first < levels->len; first = end) {
        while (end < levels->len && list[end]->name == list[first]->name) {
            end++;
        }
        if (end - first > 1 && has_mesh(list[first + 1])) {
            name_by_paths(list + first, end - first, warnings);
        }
    }
}

// Files of one name make one world if only one of them has a mesh.
static void merge_namesakes(GPtrArray *levels, GError **error) {
    g_ptr_array_sort(levels, compare_levels);
    for (guint i = 1; i < levels->len && *error == NULL; i++) {
        const Level *kept = levels->pdata[i - 1];
        const Level *level = levels->pdata[i];
        if (kept->name == level->name && has_mesh(level)) {
            set_error(error, "%s: two worlds are named \"%s\"; rename this file or %s", level->path, level->name,
                      kept->path);
        } else if (kept->name == level->name) {
            g_array_append_vals(kept->doors, level->doors->data, level->doors->len);
            g_ptr_array_remove_index(levels, i--);
        }
    }
}

GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *aliases,
                       Warnings *warnings) {
    g_autoptr(GHashTable) door_worlds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) scenes = g_ptr_array_new();
    GPtrArray *levels = g_ptr_array_new_with_free_func(free_level);
    const Reader reader = {warnings, door_worlds, shown, aliases, levels};
    for (guint i = 0; project->error == NULL && i < files->len; i++) {
        if (godot_is_scene(files->pdata[i]) && survey_scene(&reader, files->pdata[i])) {
            g_ptr_array_add(scenes, files->pdata[i]);
        }
    }
    for (guint i = 0; i < scenes->len; i++) {
        add_godot_file(&reader, scenes->pdata[i]);
    }
    for (guint i = 0; i < files->len; i++) {
        GodotFile *file = files->pdata[i];
        // In a folder, a packed network is only the output of the scenes around it.
        if (packed_is_network(file) && file->is_idle) {
            file->is_idle = false;
            packed_read(file, levels);
        } else if (is_navigation_mesh(file->main)) {
            add_godot_file(&reader, file);
        }
    }
    for (guint i = 0; project->error == NULL && i < obj_paths->len; i++) {
        mesh_read_obj(&level_add(levels, obj_paths->pdata[i])->mesh, obj_paths->pdata[i], &project->error);
    }
    rename_namesakes(levels, warnings);
    merge_namesakes(levels, &project->error);
    return levels;
}

static int compare_with_level(const void *name, const void *level) {
    return strcmp(name, (*(Level *const *)level)->name);
}

int levels_find(const GPtrArray *levels, const char *name) {
    void **found =
        levels->len > 0 ? bsearch(name, levels->pdata, levels->len, sizeof *found, compare_with_level) : NULL;
    return found != NULL ? (int)(found - levels->pdata) : -1;
}
