// Sorts inputs by kind and hands them to their readers.
#include "datasets/networks/load.h"

#include "datasets/common/json.h"
#include "datasets/common/source.h"
#include "datasets/networks/levels.h"
#include "datasets/networks/mesh_worlds.h"
#include "datasets/networks/skelerealms.h"
#include "datasets/networks/staged_folder.h"
#include "datasets/networks/survey.h"

#include <stdlib.h>

typedef struct Loader {
    NetworkBuilder *builder;
    GodotProject *project;
    Warnings *warnings;
    GPtrArray *godot_files, *obj_paths;
    GHashTable *seen;     // the real paths of files and folders
    GHashTable *idle;     // the Godot files that were given by name and have not yet proved useful
    GHashTable *networks; // from a world's name to its file, for all but meshes
    const char *output_folder;
    bool prefers_meshes;
    uint32_t layers;
} Loader;

static bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

// Whether the input is a finished network, which refers to nothing else.
static bool stands_alone(const char *path) {
    return !is_folder(path) && !godot_is_path(path) && !has_extension(path, ".obj");
}

static Network *read_alone(const char *path, GError **error) {
    if (has_extension(path, ".scen")) {
        set_error(error, "%s: this holds queries; the network is the .map file beside it", path);
    } else if (has_extension(path, ".co")) {
        set_error(error, "%s: this holds coordinates; the network is the .gr file beside it", path);
    } else if (has_extension(path, ".map")) {
        return network_read_moving_ai(path, error);
    } else if (has_extension(path, ".gr")) {
        return network_read_dimacs(path, error);
    } else if (has_extension(path, ".json") || !is_other_than_json(path)) {
        return network_read_json(path, error);
    } else {
        set_error(error,
                  "%s: unknown kind of file; a network is network JSON, a Godot folder or file (.tscn, .tres, .scn, "
                  ".res), an .obj mesh, a Moving AI .map or a DIMACS .gr",
                  path);
    }
    return NULL;
}

static bool claim_name(Loader *loader, const char *name, const char *path, GError **error) {
    const char *other = g_hash_table_lookup(loader->networks, name);
    if (other != NULL) {
        return FAIL(error, "%s: two worlds are named \"%.200s\"; rename this file or %s", path, name, other);
    }
    g_hash_table_insert(loader->networks, g_strdup(name), (void *)path);
    return true;
}

static bool add_alone(Loader *loader, const char *path, GError **error) {
    g_autoptr(Network) network = read_alone(path, error);
    if (network == NULL) {
        return false;
    }
    if (network_has_origin(network)) {
        return FAIL(error, "%s: its coordinates are too large to share a network with other files; give it alone",
                    path);
    }
    for (char **name = network->world_names; *name != NULL; name++) {
        if (!claim_name(loader, *name, path, error)) {
            return false;
        }
    }
    if (!network_add_graph(loader->builder, &network->graph, (const char *const *)network->world_names, network->meshes,
                           error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return true;
}

// Deep in a game's folder an OBJ file is a model, and not a navigation mesh.
static bool is_wanted_in_folder(const char *path, unsigned depth) {
    return is_folder(path) ? godot_sees_folder(path)
                           : (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                              (godot_is_path(path) || (depth == 1 && has_extension(path, ".obj"))));
}

static bool gather(Loader *loader, const char *path, unsigned depth, GError **error) {
    char *real_path = realpath(path, NULL);
    if (real_path != NULL && depth > 0 && g_strcmp0(real_path, loader->output_folder) == 0) {
        free(real_path);
        return true;
    }
    if (real_path != NULL && !g_hash_table_add(loader->seen, real_path)) {
        return true;
    }
    if (stands_alone(path)) {
        return add_alone(loader, path, error);
    }
    if (is_folder(path)) {
        g_autoptr(GPtrArray) entries = list_folder(path, error);
        bool ok = entries != NULL;
        for (guint i = 0; ok && i < entries->len; i++) {
            const char *entry = g_ptr_array_index(entries, i);
            ok = !is_wanted_in_folder(entry, depth + 1) || gather(loader, entry, depth + 1, error);
        }
        return ok;
    }
    if (!godot_is_path(path)) {
        g_ptr_array_add(loader->obj_paths, g_strdup(path));
        return true;
    }
    GodotFile *file = NULL;
    const bool ok = depth == 0 ? (file = godot_project_add(loader->project, path, error)) != NULL
                               : godot_project_offer(loader->project, path, &file, error);
    if (file != NULL) {
        g_ptr_array_add(loader->godot_files, file);
        if (depth == 0) {
            g_hash_table_add(loader->idle, file);
        }
    }
    return ok;
}

static int compare_world_names(const void *a, const void *b) {
    const char *paths[] = {(*(GodotFile *const *)a)->path, (*(GodotFile *const *)b)->path};
    g_autofree char *first = network_world_name(paths[0]);
    g_autofree char *second = network_world_name(paths[1]);
    return g_str_equal(first, second) ? strcmp(paths[0], paths[1]) : strcmp(first, second);
}

static int compare_with_level(const void *name, const void *level) {
    return strcmp(name, (*(Level *const *)level)->name);
}

// A network hides no mesh if it has no points yet, or if isobench wrote it: the mesh may have changed since.
static bool gives_way(const Loader *loader, const GodotFile *file, const char *name, const GPtrArray *levels) {
    Level *const *level =
        levels->len > 0 ? bsearch(name, levels->pdata, levels->len, sizeof(void *), compare_with_level) : NULL;
    g_autofree char *folder = g_path_get_dirname(file->path);
    return level != NULL && (*level)->mesh.corners.count > 0 &&
           (loader->prefers_meshes || skelerealms_is_empty(file) || staged_folder_is_unchanged(folder));
}

static bool add_skelerealms_networks(Loader *loader, const GPtrArray *levels, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < loader->godot_files->len; i++) {
        GodotFile *file = g_ptr_array_index(loader->godot_files, i);
        const guint found_before = found->len;
        if (skelerealms_holds_network(file)) {
            g_ptr_array_add(found, file);
        }
        if (!skelerealms_add_shown_files(loader->project, file, found, error)) {
            return false;
        }
        if (found->len > found_before) {
            g_hash_table_remove(loader->idle, file);
        }
    }
    g_ptr_array_sort(found, compare_world_names);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        GodotFile *file = g_ptr_array_index(found, i);
        g_autofree char *name = network_world_name(file->path);
        if ((i == 0 || file != g_ptr_array_index(found, i - 1)) && !gives_way(loader, file, name, levels)) {
            if (!claim_name(loader, name, file->path, error)) {
                return false;
            }
            g_ptr_array_add(files, file);
        }
    }
    return skelerealms_read(loader->project, files, loader->builder, loader->warnings, error);
}

static void drop_hidden_levels(Loader *loader, GPtrArray *levels) {
    for (guint i = 0; i < levels->len;) {
        const Level *level = g_ptr_array_index(levels, i);
        if (g_hash_table_contains(loader->networks, level->name)) {
            warnings_add(loader->warnings, WARN_MESH_BESIDE_NETWORK, "%s", level->path);
            g_ptr_array_remove_index(levels, i);
        } else {
            i++;
        }
    }
}

static void warn_of_unused_files(Loader *loader) {
    for (guint i = 0; i < loader->godot_files->len; i++) {
        const GodotFile *file = g_ptr_array_index(loader->godot_files, i);
        if (g_hash_table_contains(loader->idle, file) && !godot_project_uses(loader->project, file)) {
            warnings_add(loader->warnings, WARN_UNUSED_FILE, "%s", file->path);
        }
    }
    const GPtrArray *excuses = godot_project_excuses(loader->project);
    for (guint i = 0; i < excuses->len; i++) {
        warnings_add(loader->warnings, WARN_EXCUSED_FAULT, "%s", (const char *)g_ptr_array_index(excuses, i));
    }
}

// What was left out is then the cause.
static void refuse_emptiness(const Warnings *warnings, GError **error) {
    static const WarningKind causes[] = {WARN_UNBAKED_MESH, WARN_DISABLED_REGION, WARN_MISSING_SCENE,
                                         WARN_EXCUSED_FAULT};
    g_autofree char *cause = NULL;
    for (size_t i = 0; cause == NULL && i < G_N_ELEMENTS(causes); i++) {
        cause = warnings_line(warnings, causes[i]);
    }
    set_error(error, "found no Skelerealms network, navigation mesh or door%s%s", cause != NULL ? "; " : "",
              cause != NULL ? cause : "");
}

static bool has_regions(const GPtrArray *levels) {
    bool has_regions = false;
    for (guint i = 0; i < levels->len; i++) {
        has_regions |= ((const Level *)g_ptr_array_index(levels, i))->mesh.regions.count > 0;
    }
    return has_regions;
}

static Network *finish(Loader *loader, const GPtrArray *levels, GError **error) {
    g_autoptr(Network) network =
        mesh_worlds_build(levels, loader->networks, loader->layers, loader->warnings, loader->builder, error)
            ? network_builder_finish(loader->builder, error)
            : NULL;
    if (network != NULL && network->graph.world_count == 0) {
        refuse_emptiness(loader->warnings, error);
        return NULL;
    }
    if (network != NULL && network->graph.node_count == 0 && has_regions(levels)) {
        set_error(error, "no navigation region is on the layers %u; --layers chooses others", loader->layers);
        return NULL;
    }
    return g_steal_pointer(&network);
}

static Network *load(Loader *loader, const char *const *paths, GError **error) {
    for (const char *const *path = paths; *path != NULL; path++) {
        if (!gather(loader, *path, 0, error)) {
            return NULL;
        }
    }
    g_autoptr(GHashTable) aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) levels = levels_read(loader->project, loader->godot_files, loader->obj_paths, loader->idle,
                                              aliases, loader->warnings, error);
    if (levels == NULL || !add_skelerealms_networks(loader, levels, error)) {
        return NULL;
    }
    drop_hidden_levels(loader, levels);
    warn_of_unused_files(loader);
    Network *network = finish(loader, levels, error);
    if (network == NULL) {
        g_prefix_error(error, "%s%s: ", paths[0], paths[1] != NULL ? " and the other inputs" : "");
        return NULL;
    }
    network->levels = g_steal_pointer(&levels);
    network->aliases = g_steal_pointer(&aliases);
    return network;
}

// As GDScript writes numbers.
static bool parse_layers(const char *text, uint32_t *layers, GError **error) {
    const guint base = g_ascii_strncasecmp(text, "0b", 2) == 0 ? 2 : g_ascii_strncasecmp(text, "0x", 2) == 0 ? 16 : 10;
    guint64 mask = 0;
    const bool ok = g_ascii_string_to_unsigned(text + (base != 10 ? 2 : 0), base, 1, UINT32_MAX, &mask, NULL);
    *layers = (uint32_t)mask;
    return ok ||
           FAIL(error, "--layers takes a bit mask from 1 to 0xffffffff, such as 5 or 0b101, and not \"%.40s\"", text);
}

Network *network_load_all(const char *const *paths, LoadOptions options, Warnings *warnings, GError **error) {
    uint32_t layers = 1;
    if (options.layers != NULL && !parse_layers(options.layers, &layers, error)) {
        return NULL;
    }
    if (paths[1] == NULL && stands_alone(paths[0])) {
        return read_alone(paths[0], error);
    }
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_autoptr(GodotProject) project = godot_project_new();
    g_autoptr(GPtrArray) godot_files = g_ptr_array_new();
    g_autoptr(GPtrArray) obj_paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) idle = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) networks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *output = options.output_folder != NULL ? absolute_path(options.output_folder) : NULL;
    return load(&(Loader){builder, project, warnings, godot_files, obj_paths, seen, idle, networks, output,
                          options.prefers_meshes, layers},
                paths, error);
}

Network *network_load(const char *path, GError **error) {
    return network_load_with(path, (LoadOptions){0}, error);
}

Network *network_load_with(const char *path, LoadOptions options, GError **error) {
    g_auto(Warnings) warnings = {0};
    g_autoptr(Network) network = network_load_all((const char *const[]){path, NULL}, options, &warnings, error);
    // JSON is how counterexamples are saved, and those are odd on purpose.
    if (network != NULL && !stands_alone(path)) {
        network_survey(network, &warnings);
    }
    if (network != NULL) {
        warnings_show(&warnings);
    }
    return g_steal_pointer(&network);
}
