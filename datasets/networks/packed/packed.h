// The resource of the add-on in examples/godot. Its iso_network.gd and iso_world.gd say what each array holds.
#ifndef DATASETS_NETWORKS_PACKED_PACKED_H
#define DATASETS_NETWORKS_PACKED_PACKED_H

#include "datasets/networks/levels.h"

#define PACKED_FORMAT 2

bool packed_is_network(const GodotFile *file);

// Adds the file's worlds. Refuses a network that has other worlds than those of meshes.
void packed_read(const GodotFile *file, GPtrArray *levels);

// Replaces no other file than an earlier one of its kind.
bool packed_write(const Network *network, const char *path, GError **error);

#endif
