#include "harness/cli/commands/commands.h"

#include "datasets/common/output.h"
#include "datasets/networks/network.h"

enum {
    DEFAULT_NODES = 10000,
    NODES_PER_INTERIOR = 1250,
};

// Even a small network gets an interior of each kind.
static int64_t default_interiors(int64_t nodes) {
    return MAX(nodes / NODES_PER_INTERIOR, MIN(4, nodes / 10));
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_autofree char *nodes_text = NULL;
    g_autofree char *interiors_text = NULL;
    g_autofree char *seed_text = NULL;
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &nodes_text, "Nodes in all, up to 2000000 (default 10000)", "N"},
        {"interiors", 0, 0, G_OPTION_ARG_FILENAME, &interiors_text,
         "Houses, halls, cellars and tunnels (default: one for every 1250 nodes, and at least 4 from 40 nodes)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "The same seed gives the same bytes (default 1)", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Where to write network JSON, or - for standard output",
         "PATH"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 0, 0, error);
    int64_t nodes = DEFAULT_NODES;
    uint64_t seed = 1;
    if (arguments == NULL || !word_to_integer("--nodes", nodes_text, 1, NETWORK_MAX_GENERATED_NODES, &nodes, error) ||
        !word_to_seed(seed_text, &seed, error)) {
        return EXIT_BAD_INPUT;
    }
    int64_t interiors = default_interiors(nodes);
    if (!word_to_integer("--interiors", interiors_text, 0, nodes - 1, &interiors, error)) {
        return EXIT_BAD_INPUT;
    }
    if (path == NULL) {
        set_error(error, "say where to write the network, with -o PATH");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Network) network = network_generate((uint32_t)nodes, (uint32_t)interiors, seed, error);
    g_autoptr(Output) output = network != NULL ? output_open(path, error) : NULL;
    if (output == NULL) {
        return EXIT_BAD_INPUT;
    }
    network_write_json(network, output_stream(output));
    return output_commit(output, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command generate_network_command = {
    .name = "generate network",
    .arguments = "[OPTION...] -o PATH",
    .summary = "Make a navigation network: an overworld and interiors, joined by portals",
    .example = "isobench generate network --nodes 250000 --interiors 200 -o province.json",
    .run = run,
};
