// The library's contraction hierarchy, laid out for few steps of an interpreter. A way is an arc or a shortcut.
#ifndef DATASETS_NETWORKS_PACKED_WAYS_H
#define DATASETS_NETWORKS_PACKED_WAYS_H

#include "datasets/common/array.h"
#include "datasets/networks/network.h"

typedef struct Ways {
    size_t list_count, count, core_count, table_size;
    int32_t *starts, *ends, *halves, *core_places, *core_ways;
    double *costs, *core_costs;
    int32_t *entry_starts;
    Array entries; // of int32_t
    uint64_t *zones;
} Ways;

// `zones` has a number below 64 for each node, the same for nodes that are near each other. Clear the ways even if this
// fails.
bool ways_prepare(const iso_network *graph, const uint8_t *zones, Ways *ways, GError **error);

void ways_clear(Ways *ways);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ways, ways_clear)

#endif
