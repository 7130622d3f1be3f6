// Navigation across worlds: the nearest node (snap) and the path between two positions (route).
#ifndef ISOBENCH_NAV_H
#define ISOBENCH_NAV_H

#include "isobench/variant.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ISO_MAX_NODES 20000000
#define ISO_NO_NODE UINT32_MAX

// Y is up. Positions in different worlds cannot be compared.
typedef struct iso_vec3 {
    float x, y, z;
} iso_vec3;

// A one-way connection. Its cost is finite and not negative, and need not relate to its length.
typedef struct iso_arc {
    uint32_t from, to;
    double cost;
} iso_arc;

// The input of both problems. An arc between two worlds is a portal link. A world may be empty.
typedef struct iso_network {
    uint32_t world_count;
    uint32_t node_count;
    const uint32_t *world_starts; // world w has the nodes from world_starts[w] up to world_starts[w + 1]
    const iso_vec3 *positions;    // finite
    const uint32_t *arc_starts;   // node n has the arcs from arc_starts[n] up to arc_starts[n + 1]
    const iso_arc *arcs;          // a node's arcs are in the order of first connection; no pair of nodes occurs twice
} iso_network;

typedef struct iso_location {
    uint32_t world; // an unknown world has no nodes
    iso_vec3 position;
} iso_location;

typedef enum iso_path_order {
    ISO_START_FIRST = 0,
    ISO_GOAL_FIRST = 1, // for popping from the back
} iso_path_order;

typedef struct iso_route_query {
    iso_location from, to;
} iso_route_query;

typedef struct iso_path {
    uint32_t *nodes; // the caller's array, with room for every node of the network
    uint32_t length; // nodes written: 0 if there is no path, 1 if both ends snap to one node
    double cost;     // the sum of the arcs' costs
} iso_path;

// iso_variant.calls for "snap".
typedef struct iso_snap_calls {
    // Returns ISO_NO_NODE if the world has no nodes.
    uint32_t (*snap)(const void *state, void *scratch, const iso_location *location);
} iso_snap_calls;

// iso_variant.calls for "route".
typedef struct iso_route_calls {
    // Snaps both ends and writes the path between them, start first.
    void (*route)(const void *state, void *scratch, const iso_route_query *query, iso_path *path);
} iso_route_calls;

// Finds the node of a world that is nearest to a position. Keeps about 18 bytes a node. Never changes once created, so
// any number of threads may ask at once.
typedef struct iso_snapper iso_snapper;

// Reads only the worlds and the positions, and keeps no pointer into the network. ISO_INVALID_ARGUMENT if the worlds do
// not cover the nodes in order, or a position is not finite; ISO_TOO_LARGE past ISO_MAX_NODES.
iso_status iso_snapper_create(const iso_network *network, const iso_context *context, iso_snapper **snapper);

// The node at the least float32 squared distance, (dx*dx + dy*dy) + dz*dz, from a finite position; of several, the
// lowest number. ISO_NO_NODE if the world is empty or unknown. Allocates nothing.
uint32_t iso_snapper_nearest(const iso_snapper *snapper, const iso_location *location);

// Accepts NULL.
void iso_snapper_destroy(iso_snapper *snapper);

// Routes with the least memory: A* in the goal's world and Dijkstra's search elsewhere, on packed arrays. The path is
// the cheapest unless a cost is below its arc's length or a cheaper path leaves the goal's world and returns; for any
// network, see isobench/routing.h. Never changes once created. Each thread needs its own scratch, of 32 bytes a node.
typedef struct iso_hybrid iso_hybrid;
typedef struct iso_hybrid_scratch iso_hybrid_scratch;

// Keeps no pointer into the network. Fails as iso_snapper_create does, and with ISO_INVALID_ARGUMENT if an arc is
// listed under the wrong node, leads to no node, or has a cost that is negative or not finite.
iso_status iso_hybrid_create(const iso_network *network, const iso_context *context, iso_hybrid **router);
iso_status iso_hybrid_create_scratch(const iso_hybrid *router, const iso_context *context,
                                     iso_hybrid_scratch **scratch);

// Snaps both ends as iso_snapper_nearest does and writes the path between them. Allocates nothing.
void iso_hybrid_route(const iso_hybrid *router, iso_hybrid_scratch *scratch, const iso_route_query *query,
                      iso_path_order order, iso_path *path);

// Both accept NULL.
void iso_hybrid_destroy_scratch(iso_hybrid_scratch *scratch);
void iso_hybrid_destroy(iso_hybrid *router);

// The variants of "snap".
extern const iso_variant iso_snap_scan_variant;
extern const iso_variant iso_snap_node_tree_variant;
extern const iso_variant iso_snap_packed_variant;
extern const iso_variant iso_snap_skelerealms_variant;

// The variants of "route", apart from the fast exact ones in isobench/routing.h.
extern const iso_variant iso_route_dijkstra_variant;
extern const iso_variant iso_route_node_tree_variant;
extern const iso_variant iso_route_packed_variant;
extern const iso_variant iso_route_skelerealms_variant;

#ifdef __cplusplus
}
#endif

#endif
