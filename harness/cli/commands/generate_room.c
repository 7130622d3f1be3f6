#include "datasets/common/output.h"
#include "datasets/rooms/generate.h"
#include "harness/cli/commands/commands.h"

static bool ends_in(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && g_ascii_strcasecmp(dot, extension) == 0;
}

static bool check_path(const char *path, GError **error) {
    if (path == NULL) {
        return FAIL(error, "generate room needs -o FILE, ending in .png or .pgm");
    }
    if (!ends_in(path, ".png") && !ends_in(path, ".pgm") && strcmp(path, "-") != 0) {
        return FAIL(error, "%s: the name must end in .png or .pgm, which chooses the format", path);
    }
    return true;
}

static bool save(const Room *room, const char *path, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return false;
    }
    if (!ends_in(path, ".png")) {
        room_write_pgm(room, output_stream(output));
    } else if (!room_write_png(room, output_stream(output), error)) {
        return false;
    }
    return output_commit(output, error);
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_autofree char *size_text = NULL;
    g_autofree char *style_text = NULL;
    g_autofree char *seed_text = NULL;
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size_text, "In pixels (default 1920x1080)", "WxH"},
        {"style", 0, 0, G_OPTION_ARG_FILENAME, &style_text,
         "floor, islands (default), paths, sparse (nearly empty) or noise", "STYLE"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "The same seed gives the same room (default 1)", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "A .png or .pgm file, or - for PGM on standard output",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 0, 0, error);
    RoomRecipe recipe = {.width = 1920, .height = 1080};
    size_t style = ROOM_ISLANDS;
    uint64_t seed = 1;
    if (arguments == NULL ||
        !word_to_size("--size", size_text, ISO_MAX_MASK_SIDE, &recipe.width, &recipe.height, error) ||
        (style_text != NULL && !word_to_choice("style", style_text, room_style_names, &style, error)) ||
        !word_to_seed(seed_text, &seed, error) || !check_path(path, error)) {
        return EXIT_BAD_INPUT;
    }
    recipe.style = (RoomStyle)style;
    g_autoptr(Room) room = room_generate(&recipe, seed, error);
    return room != NULL && save(room, path, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_room_command = {
    .name = "generate room",
    .arguments = "[OPTION...] -o FILE",
    .summary = "Write a seeded walkable mask",
    .example = "isobench generate room --style paths --size 3840x2160 --seed 7 -o paths.png",
    .run = run,
};
