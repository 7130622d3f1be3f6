// A prepared hierarchy. contract.c and hierarchy.c make it; for a query, see query.h.
//
// Nodes go by rank here: every link of a node below the core leads to a higher rank, and the core has the highest.
#ifndef ISOBENCH_NAV_HIERARCHY_H
#define ISOBENCH_NAV_HIERARCHY_H

#include "isobench/routing.h"
#include "nav/hierarchy/contract.h"

#define ISO_NO_SHORTCUT UINT32_MAX

enum {
    ISO_LEAST_TABLE_PER_NODE = 40 // bytes
};

// Where a node's links and shortcuts begin; the next node's say where they end. Its first links are the shortcuts.
typedef struct iso_link_range {
    uint32_t first_link, first_shortcut;
} iso_link_range;

typedef struct iso_hierarchy_side {
    iso_link_range *ranges; // by rank
    iso_link *links;
} iso_hierarchy_side;

// The two links of a lower node that a link stands for: the one to its owner and the one to its far end.
typedef struct iso_shortcut {
    uint32_t via;       // the lower node, as the network numbers it
    uint32_t halves[2]; // shortcuts, or ISO_NO_SHORTCUT for arcs of the network
} iso_shortcut;

struct iso_hierarchy {
    iso_arena arena;
    iso_snapper *snapper;
    uint32_t node_count;
    uint32_t core_start; // the lowest rank in the core
    uint32_t depth;      // no chain of links below the core, and no nesting of shortcuts, is longer
    bool two_way;        // both sides are then the same arrays
    bool was_read;       // from saved bytes, which hold the arrays, and those of the snapper too
    uint32_t *islands;   // by node
    uint32_t *ranks;     // by node
    uint32_t *nodes;     // by rank
    iso_hierarchy_side sides[2];
    iso_shortcut *shortcuts;
    uint32_t shortcut_count;
    // The core's table, a row per origin; NULL if the core is too large for one.
    double *core_costs;
    uint16_t *core_last_links; // which of the destination's incoming links ends the path
};

static inline uint32_t iso_core_size(const iso_hierarchy *hierarchy) {
    return hierarchy->node_count - hierarchy->core_start;
}

static inline uint32_t iso_side_count(const iso_hierarchy *hierarchy) {
    return hierarchy->two_way ? 1 : 2;
}

static inline uint32_t iso_shortcut_of(const iso_hierarchy_side *side, uint32_t rank, uint32_t link) {
    const iso_link_range *range = &side->ranges[rank];
    const uint32_t shortcut = range->first_shortcut + (link - range->first_link);
    return shortcut < range[1].first_shortcut ? shortcut : ISO_NO_SHORTCUT;
}

// The link of `rank` that leads to `other`, which must exist.
static inline uint32_t iso_find_link(const iso_hierarchy_side *side, uint32_t rank, uint32_t other) {
    uint32_t link = side->ranges[rank].first_link;
    while (side->links[link].node != other) {
        link++;
    }
    return link;
}

static inline uint32_t iso_shortcut_between(const iso_hierarchy_side *side, uint32_t rank, uint32_t other) {
    return iso_shortcut_of(side, rank, iso_find_link(side, rank, other));
}

iso_status iso_hierarchy_create_within(const iso_network *network, iso_table_budget budget, const iso_context *context,
                                       iso_hierarchy **hierarchy);

#endif
