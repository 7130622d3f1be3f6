// A network from above, x across and z down: a frame for each world, a colour for each island, and its doors.
#ifndef DATASETS_NETWORKS_DRAWING_H
#define DATASETS_NETWORKS_DRAWING_H

#include "datasets/common/picture.h"
#include "datasets/networks/network.h"

// Also draws the shortest route of each query, taut where there is a mesh. Warns of those that have none.
Picture *network_draw(const Network *network, const iso_route_query *queries, size_t count, GError **error);

// The first few worlds that have marks, in grey, with the numbers of a small network's nodes.
Picture *network_draw_marks(const Network *network, const Marks *marks);

#endif
