// What can be walked on in one world: its polygons on some layers as triangles, joined wherever Godot 4.6 joins them.
#ifndef DATASETS_NETWORKS_FLOOR_H
#define DATASETS_NETWORKS_FLOOR_H

#include "datasets/networks/mesh.h"

typedef struct Floor {
    Array vertices, corners, starts;
    Array regions; // by triangle; all 0 if the mesh has none
    // Of MeshLink, each one way: the mesh's own links that Godot uses, and joins that no triangle can stand for.
    Array links;
    size_t loose_link_count;
} Floor;

// Clear the floor even if this fails.
bool floor_build(const Mesh *mesh, uint32_t layers, Floor *floor, GError **error);
void floor_clear(Floor *floor);

// Borrows the floor's arrays.
iso_navmesh floor_view(const Floor *floor);

// Sets *is_on to false for a door that stands on other layers: one that is farther from the floor than from the whole
// mesh, by more than the link radius.
bool floor_has_door(const Floor *floor, const Mesh *mesh, iso_vec3 position, bool *is_on, GError **error);

// Turns a status of the library into an error.
bool floor_check(iso_status status, GError **error);

#endif
