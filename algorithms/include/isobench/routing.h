// Exact, fast routes for games: least-cost paths for any costs from 0 up, one-way arcs and portals included.
//
// There are three routers with the same basic functions. `landmarks` is quick to prepare, and its doors can lock;
// `hierarchy` prepares for longer and answers far sooner; `labels` spends memory to answer sooner still. For all:
// - `create` works on context->threads threads.
// - A router keeps nothing of the network, which may be freed once `create` returns.
// - A query changes nothing, so any number of threads may ask at once, each with a scratch object of its own.
//   A scratch object serves only the router that it was made for.
// - `route` gives the path between the nodes nearest to two locations, and `route_nodes` that between two nodes.
//   `nearest_node` is the node that iso_snapper_nearest would give.
// - A query allocates nothing and cannot fail. `path->nodes` needs room for `node_count` nodes.
// - A path visits no node twice, and its cost is within 1e-9, relative, of the least. It is the same on every run, at
//   every thread count and on every processor.
// - The path is empty, with a cost of 0, if the goal cannot be reached or an end is no node, such as ISO_NO_NODE.
// - A path whose cost overflows a double counts as none.
// - `create` fails as iso_snapper_create does, and with ISO_INVALID_ARGUMENT if an arc is listed under the wrong node,
//   leads to no node, repeats a pair of nodes, or has a cost that is negative or not finite.
// - A function that fails leaves NULL behind, and the `destroy` functions accept NULL.
#ifndef ISOBENCH_ROUTING_H
#define ISOBENCH_ROUTING_H

#include "isobench/nav.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct iso_landmarks iso_landmarks;
typedef struct iso_landmarks_scratch iso_landmarks_scratch;

iso_status iso_landmarks_create(const iso_network *network, const iso_context *context, iso_landmarks **landmarks);
void iso_landmarks_destroy(iso_landmarks *landmarks);

iso_status iso_landmarks_create_scratch(const iso_landmarks *landmarks, const iso_context *context,
                                        iso_landmarks_scratch **scratch);
void iso_landmarks_destroy_scratch(iso_landmarks_scratch *scratch);
void iso_landmarks_route(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path);
void iso_landmarks_route_nodes(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path);
uint32_t iso_landmarks_nearest_node(const iso_landmarks *landmarks, const iso_location *location);
uint32_t iso_landmarks_node_count(const iso_landmarks *landmarks);

// Doors that lock. Each of these takes one arc, so name a two-way door in both directions. No query may run meanwhile.
// `cost` is at least the arc's cost in the network, and INFINITY closes it. ISO_INVALID_ARGUMENT, and no change, if it
// is less, or if no arc leads from one node to the other. Self-loops count as no arcs.
iso_status iso_landmarks_set_cost(iso_landmarks *landmarks, uint32_t from, uint32_t to, double cost);
iso_status iso_landmarks_restore_cost(iso_landmarks *landmarks, uint32_t from, uint32_t to);

typedef struct iso_arc_ends {
    uint32_t from, to;
} iso_arc_ends;

// The path between two nodes that takes none of these arcs. It changes nothing for other queries, and ignores a pair of
// nodes that is no arc.
void iso_landmarks_route_barring(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start,
                                 uint32_t goal, const iso_arc_ends *doors, size_t door_count, iso_path_order order,
                                 iso_path *path);

typedef struct iso_hierarchy iso_hierarchy;
typedef struct iso_hierarchy_scratch iso_hierarchy_scratch;

// ISO_TOO_LARGE can also mean more than about 2^30 arcs and shortcuts.
iso_status iso_hierarchy_create(const iso_network *network, const iso_context *context, iso_hierarchy **hierarchy);
void iso_hierarchy_destroy(iso_hierarchy *hierarchy);

iso_status iso_hierarchy_create_scratch(const iso_hierarchy *hierarchy, const iso_context *context,
                                        iso_hierarchy_scratch **scratch);
void iso_hierarchy_destroy_scratch(iso_hierarchy_scratch *scratch);
void iso_hierarchy_route(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path);
void iso_hierarchy_route_nodes(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path);
uint32_t iso_hierarchy_nearest_node(const iso_hierarchy *hierarchy, const iso_location *location);
uint32_t iso_hierarchy_node_count(const iso_hierarchy *hierarchy);

typedef struct iso_labels iso_labels;
typedef struct iso_labels_scratch iso_labels_scratch;

// Within 1,000 bytes a node and 1 GiB. Fails as iso_hierarchy_create does.
iso_status iso_labels_create(const iso_network *network, const iso_context *context, iso_labels **labels);

// Keeps at most `bytes`; with fewer, queries are as exact and slower. It always keeps a bare hierarchy, of about 350
// bytes a node on maps, even if that is more. Preparation borrows up to three times as much again.
iso_status iso_labels_create_within(const iso_network *network, size_t bytes, const iso_context *context,
                                    iso_labels **labels);
void iso_labels_destroy(iso_labels *labels);

iso_status iso_labels_create_scratch(const iso_labels *labels, const iso_context *context,
                                     iso_labels_scratch **scratch);
void iso_labels_destroy_scratch(iso_labels_scratch *scratch);
void iso_labels_route(const iso_labels *labels, iso_labels_scratch *scratch, const iso_route_query *query,
                      iso_path_order order, iso_path *path);
void iso_labels_route_nodes(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, uint32_t goal,
                            iso_path_order order, iso_path *path);
uint32_t iso_labels_nearest_node(const iso_labels *labels, const iso_location *location);
uint32_t iso_labels_node_count(const iso_labels *labels);

// The cost of the path between two nodes, several times sooner than the path. INFINITY if there is none.
double iso_labels_cost(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, uint32_t goal);

// From one start to many goals, sooner than one by one. Writes each goal's cost, unless `costs` is NULL. Returns the
// index of the first of the cheapest goals, or `goal_count` if none can be reached.
size_t iso_labels_costs(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, const uint32_t *goals,
                        size_t goal_count, double *costs);

// Saving. The bytes hold all that queries need, and are the same on every platform and at every thread count. They are
// little-endian, and a big-endian processor neither writes nor reads them.

// Return the size of the saved router, which is also the memory that it keeps, within a few kilobytes. They write it
// only if it fits in `capacity`, so call them with NULL and 0 first. 0 means that it cannot be saved.
size_t iso_hierarchy_save(const iso_hierarchy *hierarchy, void *bytes, size_t capacity);
size_t iso_labels_save(const iso_labels *labels, void *bytes, size_t capacity);

typedef enum iso_bytes_use {
    // The router works in the caller's bytes, which may be a read-only mapping of a file. They must start at a multiple
    // of 8, and stay as they are until it is destroyed.
    ISO_BORROW_BYTES = 0,
    ISO_COPY_BYTES = 1, // slower, and the bytes may be freed at once
} iso_bytes_use;

// ISO_INVALID_ARGUMENT if the bytes are damaged or cut short, or are not of this router, or are of a later version.
iso_status iso_hierarchy_read(const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                              iso_hierarchy **hierarchy);
iso_status iso_labels_read(const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                           iso_labels **labels);

extern const iso_variant iso_route_landmarks_variant;
extern const iso_variant iso_route_hierarchy_variant;
extern const iso_variant iso_route_labels_variant;

#ifdef __cplusplus
}
#endif

#endif
