// Seeded inputs, as files.
#include "datasets/common/output.h"
#include "datasets/common/picture.h"
#include "datasets/common/source.h"
#include "datasets/maps/map.h"
#include "datasets/networks/mesh_generate.h"
#include "datasets/rooms/room.h"
#include "harness/cli/commands/commands.h"
#include "harness/system/terminal.h"

enum {
    MAX_CELLS = 1000000,
    MAX_CANVAS_SIDE = 65536,
    NODES_PER_INTERIOR = 1250,
};

// Each command has two flags of its own, beside the seed and the file.
typedef struct Request {
    char *first, *second, *path;
    uint64_t seed;
    Output *output;
} Request;

static void request_clear(Request *request) {
    g_free(request->first);
    g_free(request->second);
    g_free(request->path);
    g_clear_pointer(&request->output, output_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

// Each of `own` is a name, a placeholder and the help.
static bool open_request(Request *request, const char *const own[2][3], const Command *command, int argc, char **argv,
                         GError **error) {
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    g_autofree char *seed = NULL;
    const GOptionEntry entries[] = {
        {own[0][0], 0, 0, text, &request->first, own[0][2], own[0][1]},
        {own[1][0], 0, 0, text, &request->second, own[1][2], own[1][1]},
        {"seed", 0, 0, text, &seed, "The same seed gives the same bytes (default 1)", "N"},
        {"output", 'o', 0, text, &request->path, "The file to write, or - for standard output", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 0, 0, error);
    request->seed = 1;
    return arguments != NULL && word_to_seed(seed, &request->seed, error) &&
           (request->path != NULL || FAIL(error, "%s needs -o FILE", command->name)) &&
           (request->output = output_open(request->path, error)) != NULL;
}

static ExitCode generate_room(const Command *command, int argc, char **argv, GError **error) {
    static const char *const own[2][3] = {
        {"size", "WxH", "In pixels (default 1920x1080)"},
        {"style", "STYLE", "floor, islands (default), paths, sparse (nearly empty) or noise"}};
    g_auto(Request) request = {0};
    RoomRecipe recipe = {.width = 1920, .height = 1080};
    size_t style = ROOM_ISLANDS;
    if (!open_request(&request, own, command, argc, argv, error) ||
        !word_to_size("--size", request.first, ISO_MAX_MASK_SIDE, &recipe.width, &recipe.height, error) ||
        (request.second != NULL && !word_to_choice("style", request.second, room_style_names, &style, error))) {
        return EXIT_BAD_INPUT;
    }
    const bool is_png = has_extension(request.path, ".png");
    if (!is_png && !has_extension(request.path, ".pgm") && !g_str_equal(request.path, "-")) {
        set_error(error, "%s: the name must end in .png or .pgm, which chooses the format", request.path);
        return EXIT_BAD_INPUT;
    }
    recipe.style = (RoomStyle)style;
    g_autoptr(Room) room = room_generate(&recipe, request.seed, error);
    FILE *stream = output_stream(request.output);
    if (room == NULL ||
        (is_png && !write_pixels_as_png(room->pixels, recipe.width, recipe.height, false, stream, error))) {
        return EXIT_BAD_INPUT;
    }
    if (!is_png) {
        room_write_pgm(room, stream);
    }
    return output_commit(request.output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_room_command = {
    .name = "generate room",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Write a seeded walkable mask, as PNG or PGM",
    .example = "isobench generate room --style paths --size 3840x2160 --seed 7 -o paths.png",
    .run = generate_room,
};

static ExitCode generate_map(const Command *command, int argc, char **argv, GError **error) {
    static const char *const own[2][3] = {{"cells", "N", "Number of cells, up to 1000000 (default 10000)"},
                                          {"size", "WxH", "Size of the canvas (default 1920x1080)"}};
    g_auto(Request) request = {0};
    int64_t cells = 10000;
    int32_t width = 1920, height = 1080;
    if (!open_request(&request, own, command, argc, argv, error) ||
        !word_to_integer("--cells", request.first, 1, MAX_CELLS, &cells, error) ||
        !word_to_size("--size", request.second, MAX_CANVAS_SIDE, &width, &height, error)) {
        return EXIT_BAD_INPUT;
    }
    progress_show("generating a map of %u cells", (uint32_t)cells);
    g_autoptr(Map) map = map_generate((uint32_t)cells, width, height, request.seed, error);
    progress_clear();
    if (map == NULL) {
        return EXIT_BAD_INPUT;
    }
    map_write_json(map, output_stream(request.output));
    return output_commit(request.output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_map_command = {
    .name = "generate map",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Write a seeded map in the shape of a Fantasy Map Generator export",
    .example = "isobench generate map --cells 50000 --size 3840x2160 --seed 7 -o world.json",
    .run = generate_map,
};

static ExitCode generate_network(const Command *command, int argc, char **argv, GError **error) {
    static const char *const own[2][3] = {
        {"nodes", "N", "Nodes in all, up to 2000000 (default 10000)"},
        {"interiors", "N",
         "Houses, halls, cellars and tunnels (default: one for every 1250 nodes, and at least 4 from 40 nodes)"}};
    g_auto(Request) request = {0};
    int64_t nodes = 10000;
    if (!open_request(&request, own, command, argc, argv, error) ||
        !word_to_integer("--nodes", request.first, 1, NETWORK_MAX_GENERATED_NODES, &nodes, error)) {
        return EXIT_BAD_INPUT;
    }
    // Even a small network gets an interior of each kind.
    int64_t interiors = MAX(nodes / NODES_PER_INTERIOR, MIN(4, nodes / 10));
    g_autoptr(Network) network = word_to_integer("--interiors", request.second, 0, nodes - 1, &interiors, error)
                                     ? network_generate((uint32_t)nodes, (uint32_t)interiors, request.seed, error)
                                     : NULL;
    if (network == NULL) {
        return EXIT_BAD_INPUT;
    }
    network_write_json(network, output_stream(request.output));
    return output_commit(request.output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_network_command = {
    .name = "generate network",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Make a navigation network: an overworld and interiors, joined by portals",
    .example = "isobench generate network --nodes 250000 --interiors 200 -o province.json",
    .run = generate_network,
};

static ExitCode generate_mesh(const Command *command, int argc, char **argv, GError **error) {
    static const char *const own[2][3] = {{"triangles", "N", "Up to 500000 (default 3000)"},
                                          {"obstacles", "PERCENT", "Of the ground, up to 40 (default 20)"}};
    g_auto(Request) request = {0};
    int64_t triangles = 3000;
    int64_t holes = MESH_USUAL_HOLES;
    if (!open_request(&request, own, command, argc, argv, error) ||
        !word_to_integer("--triangles", request.first, 1, 500000, &triangles, error) ||
        !word_to_integer("--obstacles", request.second, 0, 40, &holes, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Network) network = mesh_generate((uint32_t)triangles, (uint32_t)holes, request.seed, error);
    if (network == NULL) {
        return EXIT_BAD_INPUT;
    }
    network_write_json(network, output_stream(request.output));
    return output_commit(request.output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_mesh_command = {
    .name = "generate mesh",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Make a navigation mesh with obstacles, hills and bridges",
    .example = "isobench generate mesh --triangles 30000 -o ground.json",
    .run = generate_mesh,
};
