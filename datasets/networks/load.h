// Several inputs as one network.
#ifndef DATASETS_NETWORKS_LOAD_H
#define DATASETS_NETWORKS_LOAD_H

#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

typedef struct LoadOptions {
    bool prefers_meshes;       // to the Skelerealms network of the same world
    const char *output_folder; // is not read, although an input holds it; may be NULL
    const char *layers;        // the value of --layers; may be NULL
} LoadOptions;

// `paths` ends with NULL, and each is anything that network_load takes. Only the readers' own warnings are added.
Network *network_load_all(const char *const *paths, LoadOptions options, Warnings *warnings, GError **error);

// The same for one input, and with the warnings shown.
Network *network_load_with(const char *path, LoadOptions options, GError **error);

#define LAYERS_HELP "Walk on these navigation layers of Godot worlds: a bit mask, such as 5 or 0b101 (default 1)"

#endif
