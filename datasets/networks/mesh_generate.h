// Navigation meshes made from seeds, each as a network of one world. They are the same on every machine.
#ifndef DATASETS_NETWORKS_MESH_GENERATE_H
#define DATASETS_NETWORKS_MESH_GENERATE_H

#include "datasets/common/random.h"
#include "datasets/networks/network.h"

// Ground with an obstacle for about every ten triangles, hills on one half of it, and bridges.
Network *mesh_generate(uint32_t triangles, uint64_t seed, GError **error);

// A small one with what is hard: vertices in line, slivers, cracks, repeats, steps, folds, and ramps from open floor.
Network *mesh_generate_awkward(Random *random, GError **error);

// Takes three vertices for each triangle.
Network *mesh_from_triangles(const char *name, const iso_vec3 *vertices, uint32_t count, GError **error);

#endif
