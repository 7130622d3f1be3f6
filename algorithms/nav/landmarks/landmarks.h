// Prepared landmarks, as preparation and search share them.
#ifndef ISOBENCH_NAV_LANDMARKS_H
#define ISOBENCH_NAV_LANDMARKS_H

#include "isobench/routing.h"
#include "nav/route_graph.h"

enum {
    ISO_POTENTIALS = 16
};

// Along an arc, none of these rises by more than the arc's cost. So goal's value - node's value is a lower bound on the
// cost from the node to the goal. In a two-way network none falls by more either, and the difference counts both ways.
typedef struct iso_potentials {
    double values[ISO_POTENTIALS];
} iso_potentials;

struct iso_landmarks {
    iso_arena arena;
    iso_snapper *snapper;
    iso_cpu cpu;
    uint32_t node_count;
    bool two_way;
    uint32_t *islands;          // by node
    iso_adjacency out;          // at the costs of the moment: infinite for a closed arc
    iso_adjacency in;           // its costs are not kept up; the same arrays as `out` in a two-way network
    double *base_costs;         // beside the links of `out`: the network's own
    iso_potentials *potentials; // by node
};

#define ISO_NO_LINK UINT32_MAX

// The link of `out` between two nodes, or ISO_NO_LINK.
uint32_t iso_landmarks_link(const iso_landmarks *landmarks, uint32_t from, uint32_t to);

// Chooses the landmarks of each island and fills in `potentials`.
iso_status iso_measure_landmarks(const iso_route_graph *graph, uint32_t island_count, const iso_context *context,
                                 iso_landmarks *landmarks);

#endif
