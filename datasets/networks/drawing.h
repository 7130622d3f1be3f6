// A network from above, x across and z down: a frame for each world, a colour for each island, and its doors.
#ifndef DATASETS_NETWORKS_DRAWING_H
#define DATASETS_NETWORKS_DRAWING_H

#include "datasets/common/picture.h"
#include "datasets/networks/network.h"

static inline iso_location network_location_of(const Network *network, uint32_t node) {
    return (iso_location){network_world_of(network, node), network->graph.positions[node]};
}

static inline Spot spot_of_position(iso_vec3 position) {
    return (Spot){position.x, position.z, position.y};
}

static inline void mark_location(Marks *marks, Ink ink, iso_location at, char letter) {
    marks_add(marks, (Marker){MARK_DOT, ink, .to = spot_of_position(at.position), letter, at.world});
}

// A line, or a dot on each side of a door.
static inline void mark_step(Marks *marks, Ink ink, iso_location from, iso_location to) {
    if (from.world == to.world) {
        marks_add(marks, (Marker){MARK_LINE, ink, spot_of_position(from.position), spot_of_position(to.position), 0,
                                  to.world});
    } else {
        mark_location(marks, ink, from, 0);
        mark_location(marks, ink, to, 0);
    }
}

// Also draws the shortest route of each query, taut where there is a mesh. Warns of those that have none.
Picture *network_draw(const Network *network, const iso_route_query *queries, size_t count, GError **error);

// The first few worlds that have marks, in grey, with the numbers of a small network's nodes.
Picture *network_draw_marks(const Network *network, const Marks *marks);

#endif
