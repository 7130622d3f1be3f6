// A network's arcs as the fast routers prepare from them: listed at both of their ends, without self-loops.
#ifndef ISOBENCH_NAV_ROUTE_GRAPH_H
#define ISOBENCH_NAV_ROUTE_GRAPH_H

#include "nav/network.h"

// The two sides of a node: the arcs that leave it, and those that arrive.
enum {
    ISO_OUT = 0,
    ISO_IN = 1
};

// An arc as one of its ends lists it. A double would pad it from 12 bytes to 16.
typedef struct iso_link {
    uint32_t cost_bits[2];
    uint32_t node; // the other end
} iso_link;

static inline iso_link iso_make_link(double cost, uint32_t node) {
    iso_link link = {.node = node};
    memcpy(link.cost_bits, &cost, sizeof cost);
    return link;
}

static inline double iso_link_cost(const iso_link *link) {
    double cost = 0;
    memcpy(&cost, link->cost_bits, sizeof cost);
    return cost;
}

typedef struct iso_adjacency {
    uint32_t *starts; // node n has the links from starts[n] up to starts[n + 1]
    iso_link *links;  // each node's are sorted by their other end
} iso_adjacency;

typedef struct iso_route_graph {
    uint32_t node_count;
    uint32_t side_count; // 1 if every arc has a reverse of the same cost: both sides are then the same arrays
    iso_adjacency sides[2];
} iso_route_graph;

// ISO_INVALID_ARGUMENT if a pair of nodes has two arcs.
iso_status iso_route_graph_build(const iso_network *network, iso_arena *arena, iso_route_graph *graph);

// Gives each node the number of its island, from 0, and returns how many there are. An arc joins its ends whichever
// way it leads.
uint32_t iso_find_islands(const iso_network *network, uint32_t *islands);

static inline bool iso_has_bit(const uint64_t *bits, uint32_t place) {
    return (bits[place / 64] >> (place % 64)) & 1;
}

static inline void iso_set_bit(uint64_t *bits, uint32_t place) {
    bits[place / 64] |= UINT64_C(1) << (place % 64);
}

static inline bool iso_share_an_island(const uint32_t *islands, uint32_t node_count, uint32_t start, uint32_t goal) {
    return start < node_count && goal < node_count && islands[start] == islands[goal];
}

// Answers the queries that need no search, and returns whether this is one: a missing end, two islands, equal ends.
static inline bool iso_route_is_trivial(const uint32_t *islands, uint32_t node_count, uint32_t start, uint32_t goal,
                                        iso_path *path) {
    iso_clear_path(path);
    if (!iso_share_an_island(islands, node_count, start, goal)) {
        return true;
    }
    if (start == goal) {
        path->nodes[path->length++] = start;
    }
    return start == goal;
}

#endif
