// Makes the nodes and arcs of the worlds that come as navigation meshes and doors.
#ifndef DATASETS_NETWORKS_MESH_WORLDS_H
#define DATASETS_NETWORKS_MESH_WORLDS_H

#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

// `levels` are those of levels_read. `networks` has as keys the names of the worlds that come as networks. Errors are
// the cause alone.
bool mesh_worlds_build(const GPtrArray *levels, GHashTable *networks, uint32_t layers, Warnings *warnings,
                       NetworkBuilder *builder, GError **error);

#endif
