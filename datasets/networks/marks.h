// Marks on a network.
#ifndef DATASETS_NETWORKS_MARKS_H
#define DATASETS_NETWORKS_MARKS_H

#include "datasets/common/marks.h"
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

#endif
