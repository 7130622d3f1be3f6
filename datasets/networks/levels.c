#include "datasets/networks/levels.h"

#include "datasets/networks/doors.h"
#include "datasets/networks/network.h"

typedef struct Reader {
    GodotProject *project;
    Warnings *warnings;
    GPtrArray *list;
    GHashTable *by_name;
} Reader;

static void world_free(void *pointer) {
    Level *world = pointer;
    g_free(world->name);
    g_free(world->path);
    mesh_clear(&world->mesh);
    array_clear(&world->doors);
    g_free(world);
}

// Takes over the mesh, if it has polygons.
static bool add_to_world(Reader *worlds, const char *path, Mesh *mesh, const Array *doors, GError **error) {
    g_autofree char *name = network_world_name(path);
    if (mesh->corners.count == 0 && doors->count == 0) {
        return true;
    }
    Level *world = g_hash_table_lookup(worlds->by_name, name);
    if (world == NULL) {
        world = g_new(Level, 1);
        *world = (Level){g_strdup(name), g_strdup(path), EMPTY_MESH, ARRAY_OF(Door), worlds->list->len};
        g_ptr_array_add(worlds->list, world);
        g_hash_table_insert(worlds->by_name, world->name, world);
    }
    if (mesh->corners.count > 0) {
        if (world->mesh.corners.count > 0) {
            return FAIL(error, "%s: two worlds are named \"%s\"; the other is in %s", path, name, world->path);
        }
        g_free(world->path);
        world->path = g_strdup(path);
        world->mesh = *mesh;
        *mesh = EMPTY_MESH;
    }
    return array_append(&world->doors, doors->items, doors->count, error);
}

static bool add_resource(Reader *worlds, Mesh *mesh, const GodotSection *resource, const GodotTransform *transform,
                         GError **error) {
    const size_t corners_before = mesh->corners.count;
    if (!mesh_add_resource(mesh, resource, transform, error)) {
        return false;
    }
    if (mesh->corners.count == corners_before) {
        warnings_add_at(worlds->warnings, WARN_UNBAKED_MESH, resource);
    }
    return true;
}

static bool read_region(Reader *worlds, const GodotScene *scene, uint32_t node, Mesh *mesh, GError **error) {
    const Span type = godot_node_type(scene, node);
    if (type.length > 0 && !span_is(type, "NavigationRegion3D") && !span_is(type, "NavigationMeshInstance")) {
        return true;
    }
    GodotSetting setting = godot_node_property(scene, node, "navigation_mesh");
    setting = setting.value.text != NULL ? setting : godot_node_property(scene, node, "navmesh");
    GodotSection *resource = NULL;
    if (!godot_follow(worlds->project, setting.section, setting.value, GODOT_REQUIRED, &resource, error)) {
        return false;
    }
    if (resource == NULL) {
        return true;
    }
    if (!is_navigation_mesh(resource)) {
        return GODOT_FAIL(setting.section, setting.value, error, "%.*s is not a NavigationMesh",
                          SPAN_EXCERPT(setting.value));
    }
    if (span_is(godot_node_property(scene, node, "enabled").value, "false")) {
        warnings_add_at(worlds->warnings, WARN_DISABLED_REGION, setting.section);
        return true;
    }
    GodotTransform transform;
    return godot_node_transform(scene, node, &transform, error) &&
           add_resource(worlds, mesh, resource, &transform, error);
}

static bool read_scene(Reader *worlds, const GodotFile *file, Mesh *mesh, Array *doors, GError **error) {
    g_autoptr(GodotScene) scene = godot_scene_new(worlds->project, file, error);
    if (scene == NULL) {
        return false;
    }
    for (uint32_t node = 0; node < godot_node_count(scene); node++) {
        if (!read_region(worlds, scene, node, mesh, error) ||
            !door_read(worlds->project, scene, node, doors, worlds->warnings, error)) {
            return false;
        }
    }
    const Array *missing = godot_missing_instances(scene);
    for (size_t i = 0; i < missing->count; i++) {
        warnings_add_at(worlds->warnings, WARN_MISSING_SCENE, ARRAY_AT(missing, GodotSection *, i));
    }
    return true;
}

static bool add_godot(Reader *worlds, const GodotFile *file, bool *found, GError **error) {
    g_auto(Mesh) mesh = EMPTY_MESH;
    g_auto(Array) doors = ARRAY_OF(Door);
    if ((godot_is_scene(file) && !read_scene(worlds, file, &mesh, &doors, error)) ||
        (is_navigation_mesh(file->main) && !add_resource(worlds, &mesh, file->main, &GODOT_IDENTITY, error))) {
        return false;
    }
    *found = mesh.corners.count > 0 || doors.count > 0;
    return add_to_world(worlds, file->path, &mesh, &doors, error);
}

static bool add_obj(Reader *worlds, const char *path, GError **error) {
    g_auto(Mesh) mesh = EMPTY_MESH;
    return mesh_read_obj(&mesh, path, error) && add_to_world(worlds, path, &mesh, &ARRAY_OF(Door), error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(Level *const *)a)->name, (*(Level *const *)b)->name);
}

GPtrArray *levels_read(GodotProject *project, const GPtrArray *files, const GPtrArray *obj_paths, GHashTable *named,
                       Warnings *warnings, GError **error) {
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(world_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {project, warnings, list, by_name};
    // Opening the scenes shows which of them are only parts of others.
    for (guint i = 0; i < files->len; i++) {
        const GodotFile *file = g_ptr_array_index(files, i);
        g_autoptr(GodotScene) scene = godot_is_scene(file) ? godot_scene_new(project, file, error) : NULL;
        if (godot_is_scene(file) && scene == NULL) {
            return NULL;
        }
    }
    for (guint i = 0; i < 2 * files->len; i++) {
        const GodotFile *file = g_ptr_array_index(files, i % files->len);
        if (godot_is_scene(file) != (i < files->len) || godot_project_uses(project, file)) {
            continue;
        }
        bool found = false;
        if (!add_godot(&reader, file, &found, error)) {
            return NULL;
        }
        if (!found && g_hash_table_contains(named, file)) {
            warnings_add(warnings, WARN_UNUSED_FILE, "%s", file->path);
        }
    }
    for (guint i = 0; i < obj_paths->len; i++) {
        if (!add_obj(&reader, g_ptr_array_index(obj_paths, i), error)) {
            return NULL;
        }
    }
    g_ptr_array_sort(list, compare_names);
    return g_steal_pointer(&list);
}
