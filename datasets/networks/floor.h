// What can be walked on in one world: its polygons on some layers as triangles, joined wherever Godot 4.6 joins them.
#ifndef DATASETS_NETWORKS_FLOOR_H
#define DATASETS_NETWORKS_FLOOR_H

#include "datasets/networks/mesh.h"
#include "nav/navmesh/parts.h"

typedef struct Floor {
    const Mesh *mesh;
    uint32_t layers;
    Mesh triangles;  // its links lead one way: the mesh's own that Godot uses, and joins that no triangle can stand for
    GArray *regions; // by triangle; all 0 if the mesh has none
    size_t loose_link_count;
    bool has_costs, has_other_layers;
    mesh_tree whole, own;    // of the mesh and of the floor, once they are needed
    iso_allocator allocator; // whose blocks go with the floor
} Floor;

Floor *floor_new(const Mesh *mesh, uint32_t layers);
void floor_free(Floor *floor);

// False for a door that stands on other layers: one that is farther from the floor than from the whole mesh, by more
// than the link radius.
bool floor_has_door(Floor *floor, iso_vec3 position);

#endif
