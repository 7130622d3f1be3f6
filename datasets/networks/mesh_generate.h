// Navigation meshes made from seeds, each as a network of one world. They are the same on every machine.
#ifndef DATASETS_NETWORKS_MESH_GENERATE_H
#define DATASETS_NETWORKS_MESH_GENERATE_H

#include "datasets/common/array.h"
#include "datasets/common/random.h"
#include "datasets/networks/network.h"

enum {
    MESH_USUAL_HOLES = 20 // which is an obstacle for about every ten triangles
};

// Ground with hills on one half of it, and bridges. `holes` is the percentage of its squares that are obstacles.
Network *mesh_generate(uint32_t triangles, uint32_t holes, uint64_t seed, GError **error);

// A small one with what is hard: vertices in line, slivers, cracks, repeats, steps, folds, and ramps from open floor.
Network *mesh_generate_awkward(Random *random, int32_t most_side, GError **error);

// In world 0: on a vertex, on a side, inside a triangle, or somewhat off the mesh.
iso_location mesh_awkward_place(const iso_navmesh *mesh, Random *random);

// Takes three vertices for each triangle.
Network *mesh_from_triangles(const char *name, const iso_vec3 *vertices, uint32_t count, GError **error);

// Appends iso_route_query, spread evenly over the area of a network's meshes, each with both ends on one island.
bool mesh_random_trips(const Network *network, Random *random, size_t count, Array *queries, GError **error);

#endif
