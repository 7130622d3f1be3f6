// Several inputs as one network.
#ifndef DATASETS_NETWORKS_LOAD_H
#define DATASETS_NETWORKS_LOAD_H

#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

typedef struct LoadOptions {
    bool prefers_meshes;       // to the Skelerealms network of the same world
    const char *output_folder; // is not read, although an input holds it; may be NULL
} LoadOptions;

// `paths` ends with NULL, and each is anything that network_load takes. Only the readers' own warnings are added.
Network *network_load_all(const char *const *paths, LoadOptions options, Warnings *warnings, GError **error);

#endif
