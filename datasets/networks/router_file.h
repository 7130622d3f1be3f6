// A network as a prepared router, which a game reads with iso_hierarchy_read or iso_labels_read.
#ifndef DATASETS_NETWORKS_ROUTER_FILE_H
#define DATASETS_NETWORKS_ROUTER_FILE_H

#include "datasets/networks/network.h"

// Whether it ends in .hierarchy or .labels.
bool is_router_path(const char *path);

// Prepares the router that the extension names.
bool router_file_write(const Network *network, const char *path, int32_t threads, GError **error);

#endif
