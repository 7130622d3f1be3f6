// Checks walks against a mesh, by other geometry than the library's.
#ifndef TESTS_SUPPORT_WALKS_H
#define TESTS_SUPPORT_WALKS_H

#include "datasets/networks/network.h"

// Whether the line keeps within `slack` of a mesh of triangles, at 33 points along it.
bool line_is_on_mesh(const iso_navmesh *mesh, iso_vec3 from, iso_vec3 to, double slack);

// The taut walk along the cheapest route. Asserts that it stays on the meshes, and that its length is that of its
// lines. Free it with iso_walker_destroy_walk.
iso_walk checked_walk(const Network *network, iso_route_query query, iso_walk_sides sides);

#endif
