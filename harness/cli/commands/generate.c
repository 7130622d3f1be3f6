// Seeded inputs, as files.
#include "datasets/common/output.h"
#include "datasets/common/picture.h"
#include "datasets/common/source.h"
#include "datasets/maps/map.h"
#include "datasets/networks/mesh_generate.h"
#include "datasets/rooms/room.h"
#include "harness/cli/settings.h"
#include "harness/system/terminal.h"

enum {
    MAX_CELLS = 1000000,
    MAX_CANVAS_SIDE = 65536,
    NODES_PER_INTERIOR = 1250,
};

// What each command has, after two flags of its own.
#define USUAL_FLAGS                                                                  \
    {"seed", "N", .help = "The same seed gives the same bytes (default 1)"},         \
        {"output", "FILE", .help = "The file to write, or - for standard output"}, { \
        0                                                                            \
    }

// Also sets the seed.
static Output *open_file(Settings *settings, GError **error) {
    const char *path = flag_value(settings, "output");
    return word_to_seed(flag_value(settings, "seed"), &settings->seed, error) &&
                   (path != NULL || FAIL(error, "%s needs -o FILE", g_get_prgname() + strlen("isobench ")))
               ? output_open(path, error)
               : NULL;
}

static bool read_count(const Settings *settings, const char *flag, int64_t least, int64_t most, int64_t *count,
                       GError **error) {
    return word_to_integer(JOIN("--", flag), flag_value(settings, flag), least, most, count, error);
}

// Takes over the network, which is NULL with an error.
static ExitCode write_network(Network *made, Output *output, GError **error) {
    g_autoptr(Network) network = made;
    if (network != NULL) {
        network_write_json(network, output_stream(output));
    }
    return network != NULL && output_commit(output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

static ExitCode generate_room(Settings *settings, GError **error) {
    g_autoptr(Output) output = open_file(settings, error);
    const char *path = flag_value(settings, "output"), *style_name = flag_value(settings, "style");
    RoomRecipe recipe = {.width = 1920, .height = 1080};
    size_t style = ROOM_ISLANDS;
    if (output == NULL ||
        !word_to_size("--size", flag_value(settings, "size"), ISO_MAX_MASK_SIDE, &recipe.width, &recipe.height,
                      error) ||
        (style_name != NULL && !word_to_choice("style", style_name, room_style_names, &style, error))) {
        return EXIT_BAD_INPUT;
    }
    const bool is_png = has_extension(path, ".png");
    if (!is_png && !has_extension(path, ".pgm") && !g_str_equal(path, "-")) {
        set_error(error, "%s: the name must end in .png or .pgm, which chooses the format", path);
        return EXIT_BAD_INPUT;
    }
    recipe.style = (RoomStyle)style;
    g_autoptr(Room) room = room_generate(&recipe, settings->seed, error);
    FILE *stream = output_stream(output);
    if (room == NULL ||
        (is_png && !write_pixels_as_png(room->pixels, recipe.width, recipe.height, false, stream, error))) {
        return EXIT_BAD_INPUT;
    }
    if (!is_png) {
        room_write_pgm(room, stream);
    }
    return output_commit(output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_room_command = {
    .name = "generate room",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Write a seeded walkable mask, as PNG or PGM",
    .example = "isobench generate room --style paths --size 3840x2160 --seed 7 -o paths.png",
    .run = generate_room,
    .flags =
        (const Flag[]){{"size", "WxH", .help = "In pixels (default 1920x1080)"},
                       {"style", "STYLE", .help = "floor, islands (default), paths, sparse (nearly empty) or noise"},
                       USUAL_FLAGS},
};

static ExitCode generate_map(Settings *settings, GError **error) {
    g_autoptr(Output) output = open_file(settings, error);
    int64_t cells = 10000;
    int32_t width = 1920, height = 1080;
    if (output == NULL || !read_count(settings, "cells", 1, MAX_CELLS, &cells, error) ||
        !word_to_size("--size", flag_value(settings, "size"), MAX_CANVAS_SIDE, &width, &height, error)) {
        return EXIT_BAD_INPUT;
    }
    progress_show("generating a map of %u cells", (uint32_t)cells);
    g_autoptr(Map) map = map_generate((uint32_t)cells, width, height, settings->seed, error);
    progress_clear();
    if (map == NULL) {
        return EXIT_BAD_INPUT;
    }
    map_write_json(map, output_stream(output));
    return output_commit(output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_map_command = {
    .name = "generate map",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Write a seeded map in the shape of a Fantasy Map Generator export",
    .example = "isobench generate map --cells 50000 --size 3840x2160 --seed 7 -o world.json",
    .run = generate_map,
    .flags = (const Flag[]){{"cells", "N", .help = "Number of cells, up to 1000000 (default 10000)"},
                            {"size", "WxH", .help = "Size of the canvas (default 1920x1080)"},
                            USUAL_FLAGS},
};

static ExitCode generate_network(Settings *settings, GError **error) {
    g_autoptr(Output) output = open_file(settings, error);
    int64_t nodes = 10000;
    if (output == NULL || !read_count(settings, "nodes", 1, NETWORK_MAX_GENERATED_NODES, &nodes, error)) {
        return EXIT_BAD_INPUT;
    }
    // Even a small network gets an interior of each kind.
    int64_t interiors = MAX(nodes / NODES_PER_INTERIOR, MIN(4, nodes / 10));
    return read_count(settings, "interiors", 0, nodes - 1, &interiors, error)
               ? write_network(network_generate((uint32_t)nodes, (uint32_t)interiors, settings->seed, error), output,
                               error)
               : EXIT_BAD_INPUT;
}

const Command generate_network_command = {
    .name = "generate network",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Make a navigation network: an overworld and interiors, joined by portals",
    .example = "isobench generate network --nodes 250000 --interiors 200 -o province.json",
    .run = generate_network,
    .flags = (const Flag[]){{"nodes", "N", .help = "Nodes in all, up to 2000000 (default 10000)"},
                            {"interiors", "N",
                             .help = "Houses, halls, cellars and tunnels (default: one for every 1250 nodes, and at "
                                     "least 4 from 40 nodes)"},
                            USUAL_FLAGS},
};

static ExitCode generate_mesh(Settings *settings, GError **error) {
    g_autoptr(Output) output = open_file(settings, error);
    int64_t triangles = 3000, holes = MESH_USUAL_HOLES;
    if (output == NULL || !read_count(settings, "triangles", 1, 500000, &triangles, error) ||
        !read_count(settings, "obstacles", 0, 40, &holes, error)) {
        return EXIT_BAD_INPUT;
    }
    return write_network(mesh_generate((uint32_t)triangles, (uint32_t)holes, settings->seed, error), output, error);
}

const Command generate_mesh_command = {
    .name = "generate mesh",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Make a navigation mesh with obstacles, hills and bridges",
    .example = "isobench generate mesh --triangles 30000 -o ground.json",
    .run = generate_mesh,
    .flags = (const Flag[]){{"triangles", "N", .help = "Up to 500000 (default 3000)"},
                            {"obstacles", "PERCENT", .help = "Of the ground, up to 40 (default 20)"},
                            USUAL_FLAGS},
};
