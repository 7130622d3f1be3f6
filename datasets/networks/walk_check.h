// Whether a walk is sound, on a network that has meshes.
#ifndef DATASETS_NETWORKS_WALK_CHECK_H
#define DATASETS_NETWORKS_WALK_CHECK_H

#include "datasets/networks/network.h"

// What the rounding of floats explains, at this distance from the origin.
double rounding_at(iso_vec3 point);

// How many waypoints lie on the world's mesh, with each leg passing through its triangles as seen from above.
uint32_t walk_count_sound_points(const Network *network, uint32_t world, const iso_line *line);

// Whether a point is as near to a location as the end of a walk must be.
bool walk_may_end_at(const Network *network, const iso_location *asked, iso_vec3 end);

#endif
