// What lets a query skip the search: each node's entries into the core, and the zones that it reaches without it.
#ifndef DATASETS_NETWORKS_PACKED_ENTRIES_H
#define DATASETS_NETWORKS_PACKED_ENTRIES_H

#include "datasets/networks/packed/ways.h"
#include "nav/hierarchy/contract.h"

static inline size_t list_of(const iso_draft *draft, uint32_t side, uint32_t node) {
    return (size_t)(side % draft->side_count) * draft->node_count + node;
}

// For ways that have their lists and their table.
bool entries_prepare(const iso_draft *draft, const uint8_t *zones, Ways *ways, GError **error);

#endif
