// The resource that the add-on in examples/godot routes in. Its iso_network.gd says what each array holds.
#ifndef DATASETS_NETWORKS_PACKED_PACKED_H
#define DATASETS_NETWORKS_PACKED_PACKED_H

#include "datasets/networks/network.h"

// Replaces no other file than an earlier one of its kind.
bool packed_write(const Network *network, const char *path, GError **error);

#endif
