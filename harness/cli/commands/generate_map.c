#include "datasets/common/output.h"
#include "datasets/maps/map.h"
#include "harness/cli/commands/commands.h"
#include "harness/system/terminal.h"

enum {
    MAX_CELLS = 1000000,
    MAX_CANVAS_SIDE = 65536,
};

static ExitCode generate_map(const Command *command, int argc, char **argv, GError **error) {
    g_autofree char *cells_text = NULL;
    g_autofree char *size_text = NULL;
    g_autofree char *seed_text = NULL;
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"cells", 0, 0, G_OPTION_ARG_FILENAME, &cells_text, "Number of cells, up to 1000000 (default 10000)", "N"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size_text, "Size of the canvas (default 1920x1080)", "WxH"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "The same seed gives the same map (default 1)", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The JSON file to write; - for standard output", "PATH"},
        G_OPTION_ENTRY_NULL,
    };
    int64_t cells = 10000;
    int32_t width = 1920, height = 1080;
    uint64_t seed = 1;
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 0, 0, error);
    if (arguments == NULL || !word_to_integer("--cells", cells_text, 1, MAX_CELLS, &cells, error) ||
        !word_to_size("--size", size_text, MAX_CANVAS_SIDE, &width, &height, error) ||
        !word_to_seed(seed_text, &seed, error)) {
        return EXIT_BAD_INPUT;
    }
    if (path == NULL) {
        set_error(error, "generate map needs -o PATH");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return EXIT_BAD_INPUT;
    }
    progress_show("generating a map of %u cells", (uint32_t)cells);
    g_autoptr(Map) map = map_generate((uint32_t)cells, width, height, seed, error);
    progress_clear();
    if (map == NULL) {
        return EXIT_BAD_INPUT;
    }
    map_write_json(map, output_stream(output));
    return output_commit(output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_map_command = {
    .name = "generate map",
    .arguments = "[OPTION...] -o PATH",
    .summary = "Write a seeded map in the shape of a Fantasy Map Generator export",
    .example = "isobench generate map --cells 50000 --size 3840x2160 --seed 7 -o world.json",
    .run = generate_map,
};
