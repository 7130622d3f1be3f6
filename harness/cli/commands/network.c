#include "harness/cli/settings.h"

#include "datasets/common/json.h"
#include "datasets/common/output.h"
#include "datasets/common/source.h"
#include "datasets/networks/drawing.h"
#include "datasets/networks/load.h"
#include "datasets/networks/packed/packed.h"
#include "datasets/networks/skelerealms.h"
#include "datasets/networks/survey.h"
#include "harness/problems/nav.h"
#include "harness/system/terminal.h"
#include "harness/system/topology.h"

enum {
    MAX_LISTED_WORLDS = 40
};

static void print_json(const Network *network, const NetworkSurvey *survey) {
    const iso_network *graph = &network->graph;
    g_autoptr(JsonWriter) writer = json_writer_new(stdout, true);
    json_open_object(writer, NULL);
    json_write_integer(writer, "worlds", graph->world_count);
    json_write_integer(writer, "nodes", graph->node_count);
    json_write_integer(writer, "edges", survey->edges);
    json_write_integer(writer, "portals", survey->portals);
    json_write_integer(writer, "islands", survey->islands);
    json_write_integer(writer, "one_way", survey->one_way);
    json_open_array(writer, "by_world");
    for (uint32_t world = 0; world < graph->world_count; world++) {
        json_open_object(writer, NULL);
        json_write_string(writer, "name", network->world_names[world]);
        json_write_integer(writer, "first_node", graph->world_starts[world]);
        json_write_integer(writer, "nodes", network_size_of(network, world));
        json_close_object(writer);
    }
    json_close_array(writer);
    json_close_object(writer);
}

static void print_count(const char *label, uint32_t count) {
    printf("%-8s %10s\n", label, count_text(count));
}

static void print_text(const Network *network, const NetworkSurvey *survey) {
    const uint32_t worlds = network->graph.world_count;
    print_count("worlds", worlds);
    print_count("nodes", network->graph.node_count);
    print_count("edges", survey->edges);
    print_count("portals", survey->portals);
    print_count("one-way", survey->one_way);
    print_count("islands", survey->islands);
    printf("\n%10s  world\n", "nodes");
    for (uint32_t world = 0; world < MIN(worlds, MAX_LISTED_WORLDS); world++) {
        printf("%10s  %s\n", count_text(network_size_of(network, world)), shown(network->world_names[world]));
    }
    if (worlds > MAX_LISTED_WORLDS) {
        printf("%10s  and %s more, which --json lists\n", "", count_text(worlds - MAX_LISTED_WORLDS));
    }
}

static bool is_standard_output(const char *path) {
    return g_strcmp0(path, "-") == 0 || g_strcmp0(path, "/dev/stdout") == 0;
}

static bool is_picture(const char *path) {
    return path != NULL && has_extension(path, ".png") && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool draw(const Network *network, const char *path, const char *query_file, GError **error) {
    Workload trips = {&route_problem, network, .queries = ARRAY_OF(iso_route_query)};
    const bool is_read = query_file == NULL || read_locations(&trips, query_file, error);
    g_autoptr(Picture) picture =
        is_read ? network_draw(network, trips.queries.items, trips.queries.count, error) : NULL;
    array_clear(&trips.queries);
    return picture != NULL && picture_save_png(picture, path, error);
}

static bool save(const Network *network, const char *path, const char *source, Warnings *warnings, GError **error) {
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const bool is_device = g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    const bool is_json = is_standard_output(path) || (!is_folder && (is_device || has_extension(path, ".json")));
    if (!is_json && network_has_origin(network)) {
        warn_user("%s: positions in it count from (%.0f, %.0f, %.0f), as floats cannot hold those of %s", path,
                  network->origin[0], network->origin[1], network->origin[2], source);
    }
    if (!is_folder && is_router_path(path)) {
        return router_file_write(network, path, topology_hardware_threads(), error);
    }
    if (is_json) {
        g_autoptr(Output) output = output_open(is_standard_output(path) ? NULL : path, error);
        if (output != NULL) {
            network_write_json(network, output_stream(output));
        }
        return output != NULL && output_commit(output, error);
    }
    if (!is_folder && g_str_has_suffix(path, ".res")) {
        return packed_write(network, path, error);
    }
    if (!is_folder && (g_file_test(path, G_FILE_TEST_EXISTS) || godot_is_path(path))) {
        return FAIL(error,
                    "%s: -o takes a .json file, or a folder for a .tres file per world; a packed resource ends in .res",
                    path);
    }
    return skelerealms_write(network, path, source, warnings, error);
}

static bool convert(const Settings *settings, GError **error) {
    const char *path = flag_value(settings, "output"), *query_file = flag_value(settings, "queries");
    const bool as_json = settings_has(settings, "json");
    const LoadOptions options = {settings_has(settings, "from-meshes"), path, flag_value(settings, "layers")};
    Words inputs = settings->arguments;
    if (query_file != NULL && !is_picture(path)) {
        return FAIL(error, "--queries draws routes, so it needs -o NAME.png; isobench solve route lists them");
    }
    if (as_json && is_standard_output(path)) {
        return FAIL(error, "--json and -o %s would both write to standard output", path);
    }
    g_auto(Warnings) warnings = {0};
    g_autoptr(Network) network = network_load_all(inputs, options, &warnings, error);
    if (network == NULL) {
        return false;
    }
    const NetworkSurvey survey = network_survey(network, &warnings);
    if (path != NULL && !(is_picture(path) ? draw(network, path, query_file, error)
                                           : save(network, path, inputs[0], &warnings, error))) {
        return false;
    }
    warnings_show(&warnings);
    if (!is_standard_output(path)) {
        (as_json ? print_json : print_text)(network, &survey);
    }
    return true;
}

static ExitCode run(Settings *settings, GError **error) {
    return convert(settings, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const Flag flags[] = {
    {"json", .help = "Print the counts as JSON"},
    {"from-meshes", .help = "Build a world from its mesh even if it has a Skelerealms network"},
    {"layers", "MASK", .help = LAYERS_HELP},
    {"queries", "FILE", .help = "Draw the routes of these queries in the picture"},
    {"output", "PATH",
     .help =
         "Write network JSON (NAME.json, or - for standard output), a picture (NAME.png), a packed Godot resource "
         "(NAME.res), a prepared router (NAME.hierarchy or NAME.labels), or else a folder of Skelerealms .tres files"},
    {0},
};

const Command network_command = {
    .name = "network",
    .arguments = "INPUT... [--json] [-o PATH]",
    .summary = "Build a network from navmeshes and doors, or check and convert one",
    .example = "isobench network yard.tscn cellar.tscn -o networks\n"
               "isobench network networks --json -o world.json\n"
               "isobench network game --queries trips.csv -o worlds.png",
    .run = run,
    .count = {1, G_MAXUINT},
    .flags = flags,
};
