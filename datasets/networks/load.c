// Sorts inputs by kind and hands them to their readers.
#include "datasets/networks/load.h"

#include "datasets/common/json.h"
#include "datasets/common/source.h"
#include "datasets/networks/levels.h"
#include "datasets/networks/skelerealms.h"
#include "datasets/networks/survey.h"

typedef struct Loader {
    NetworkBuilder *builder;
    GodotProject *project; // its fault is that of any input
    Warnings *warnings;
    GPtrArray *godot_files, *obj_paths;
    GHashTable *seen;     // the real paths of files and folders
    GHashTable *networks; // from a world's name to its file, for all but meshes
    const char *output_folder;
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

static void claim_name(const Loader *loader, const char *name, const char *path) {
    const char *other = g_hash_table_lookup(loader->networks, name);
    if (other != NULL && loader->project->error == NULL) {
        set_error(&loader->project->error, "%s: two worlds are named \"%.200s\"; rename this file or %s", path, name,
                  other);
    }
    g_hash_table_insert(loader->networks, g_strdup(name), (void *)path);
}

static void add_alone(const Loader *loader, const char *path, GError **error) {
    g_autoptr(Network) network = read_alone(path, error);
    if (network != NULL && network_has_origin(network)) {
        set_error(error, "%s: its coordinates are too large to share a network with other files; give it alone", path);
    }
    for (uint32_t world = 0; network != NULL && world < network->graph.world_count; world++) {
        claim_name(loader, network->world_names[world], path);
    }
    if (network != NULL && *error == NULL &&
        !network_add_graph(loader->builder, &network->graph, (const char *const *)network->world_names, network->meshes,
                           error)) {
        g_prefix_error(error, "%s: ", path);
    }
}

// Deep in a game's folder an OBJ file is a model, and not a navigation mesh.
static bool is_wanted_in_folder(const char *path, unsigned depth) {
    return is_folder(path) ? godot_sees_folder(path)
                           : (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                              (godot_is_path(path) || (depth == 1 && has_extension(path, ".obj"))));
}

static void gather(const Loader *loader, const char *path, unsigned depth) {
    GError **error = &loader->project->error;
    g_autofree char *real_path = absolute_path(path);
    if (*error != NULL || (depth > 0 && g_strcmp0(real_path, loader->output_folder) == 0) ||
        !g_hash_table_add(loader->seen, g_steal_pointer(&real_path))) {
        return;
    }
    GodotFile *file = NULL;
    if (stands_alone(path)) {
        add_alone(loader, path, error);
    } else if (is_folder(path)) {
        g_autoptr(GPtrArray) entries = list_folder(path, error);
        for (guint i = 0; entries != NULL && i < entries->len; i++) {
            if (is_wanted_in_folder(entries->pdata[i], depth + 1)) {
                gather(loader, entries->pdata[i], depth + 1);
            }
        }
    } else if (!godot_is_path(path)) {
        g_ptr_array_add(loader->obj_paths, g_strdup(path));
    } else if ((file = godot_project_add(loader->project, path, depth == 0 ? GODOT_REQUIRED : GODOT_OPTIONAL))) {
        file->is_idle = depth == 0;
        g_ptr_array_add(loader->godot_files, file);
    }
}

static int compare_world_names(const void *a, const void *b) {
    const char *paths[] = {(*(GodotFile *const *)a)->path, (*(GodotFile *const *)b)->path};
    const int order = strcmp(level_name(paths[0]), level_name(paths[1]));
    return order != 0 ? order : strcmp(paths[0], paths[1]);
}

// A network hides no mesh if it has no points yet, or if isobench wrote it: the mesh may have changed since.
static bool gives_way(const GodotFile *file, const GPtrArray *levels, bool prefers_meshes) {
    const int level = levels_find(levels, level_name(file->path));
    g_autofree char *folder = g_path_get_dirname(file->path);
    return level >= 0 && ((Level *)levels->pdata[level])->mesh.corners->len > 0 &&
           (prefers_meshes || skelerealms_is_empty(file) || skelerealms_is_unchanged_output(folder));
}

static void add_skelerealms_networks(const Loader *loader, const GPtrArray *levels, bool prefers_meshes) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < loader->godot_files->len; i++) {
        skelerealms_find_files(loader->godot_files->pdata[i], found);
    }
    g_ptr_array_sort(found, compare_world_names);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        GodotFile *file = found->pdata[i];
        if ((i == 0 || file != found->pdata[i - 1]) && !gives_way(file, levels, prefers_meshes)) {
            claim_name(loader, level_name(file->path), file->path);
            g_ptr_array_add(files, file);
        }
    }
    skelerealms_read(files, loader->builder, loader->warnings);
}

// Drops the levels that networks hide, and warns of them and of whatever else is left out.
static void leave_out(const Loader *loader, GPtrArray *levels) {
    for (guint i = 0; i < loader->project->excuses->len; i++) {
        warnings_add(loader->warnings, loader->project->excuses->pdata[i], NULL,
                     "left out, as it says nothing of navigation");
    }
    for (guint i = 0; i < levels->len; i++) {
        const Level *level = levels->pdata[i];
        if (g_hash_table_contains(loader->networks, level->name)) {
            warnings_add(loader->warnings, level->path, NULL,
                         "this world has a network, so its mesh and doors are left out; isobench network --from-meshes "
                         "prefers them");
            g_ptr_array_remove_index(levels, i--);
        }
    }
    for (guint i = 0; i < loader->godot_files->len; i++) {
        const GodotFile *file = loader->godot_files->pdata[i];
        if (file->is_idle && !file->is_used) {
            warnings_add(loader->warnings, file->path, NULL, "the file holds no network, navigation mesh or door");
        }
    }
}

// What was left out first is then the likely cause.
static bool check_not_empty(const Network *network, const GPtrArray *levels, uint32_t layers, const Warnings *warnings,
                            GError **error) {
    for (guint i = 0; network->graph.node_count == 0 && i < levels->len; i++) {
        if (((const Level *)levels->pdata[i])->mesh.regions->len > 0) {
            return FAIL(error, "no navigation region is on the layers %u; --layers chooses others", layers);
        }
    }
    g_autofree char *cause = warnings->list != NULL ? warning_line(warnings->list->data) : NULL;
    return network->graph.world_count > 0 || FAIL(error, "found no Skelerealms network, navigation mesh or door%s%s",
                                                  cause != NULL ? "; " : "", cause != NULL ? cause : "");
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
    g_autoptr(GHashTable) networks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *output = options.output_folder != NULL ? absolute_path(options.output_folder) : NULL;
    const Loader loader = {builder, project, warnings, godot_files, obj_paths, seen, networks, output};
    for (const char *const *path = paths; *path != NULL; path++) {
        gather(&loader, *path, 0);
    }
    g_autoptr(GHashTable) aliases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) levels = levels_read(project, godot_files, obj_paths, aliases, warnings);
    add_skelerealms_networks(&loader, levels, options.prefers_meshes);
    if (project->error != NULL) {
        g_propagate_error(error, g_steal_pointer(&project->error));
        return NULL;
    }
    leave_out(&loader, levels);
    doors_pair(levels, networks, warnings);
    g_autoptr(Network) network =
        levels_build(levels, layers, warnings, builder, error) ? network_builder_finish(builder, error) : NULL;
    if (network == NULL || !check_not_empty(network, levels, layers, warnings, error)) {
        g_prefix_error(error, "%s%s: ", paths[0], paths[1] != NULL ? " and the other inputs" : "");
        return NULL;
    }
    network->levels = g_steal_pointer(&levels);
    network->aliases = g_steal_pointer(&aliases);
    return g_steal_pointer(&network);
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
