// A prepared hierarchy, as its parts share it. Preparation goes through contract.c, layout.c and
// table.c; a query through search.c, cross.c and unpack.c.
//
// Nodes go by rank here: every link of a node below the core leads to a higher rank, and the core has the highest.
#ifndef ISOBENCH_NAV_HIERARCHY_H
#define ISOBENCH_NAV_HIERARCHY_H

#include "isobench/routing.h"
#include "nav/hierarchy/contract.h"
#include "nav/node_heap.h"

#define ISO_NO_SHORTCUT UINT32_MAX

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
    uint32_t *islands;   // by node
    uint32_t *ranks;     // by node
    uint32_t *nodes;     // by rank
    iso_hierarchy_side sides[2];
    iso_shortcut *shortcuts;
    // The core's table, a row per origin; NULL if the core is too large for one.
    double *core_costs;
    uint16_t *core_last_links; // which of the destination's incoming links ends the path
};

static inline uint32_t iso_core_size(const iso_hierarchy *hierarchy) {
    return hierarchy->node_count - hierarchy->core_start;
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

// The stages of preparation that follow iso_contract.
iso_status iso_lay_out_hierarchy(const iso_draft *draft, iso_hierarchy *hierarchy);
iso_status iso_tabulate_core(const iso_context *context, iso_hierarchy *hierarchy);

// A node of the core that a search from one end has reached.
typedef struct iso_core_entry {
    double cost;
    uint32_t place; // its rank, less that of the core's first node
    bool needed;    // no entry that was kept so far leads to it as cheaply
} iso_core_entry;

// The search from one end of a query: along outgoing links from the start, or incoming ones from the goal.
typedef struct iso_climb {
    const iso_hierarchy_side *side, *opposite;
    double *costs;     // by rank; infinite between queries
    uint32_t *parents; // by rank; ISO_NO_NODE at the origin
    uint32_t *reached; // ranks: those below the core, and then from `first_entry` those in it
    uint32_t reached_count, first_entry;
    iso_core_entry *entries; // only for a core with a table
    iso_node_heap heap;      // only for one without
} iso_climb;

// The ranks at which the two searches end: one node, or two of the core with the table's path between them.
typedef struct iso_meeting {
    double cost;
    uint32_t ranks[2];
} iso_meeting;

// Improves on `best` with the paths through the core, once both climbs have ended.
void iso_cross_core(const iso_hierarchy *hierarchy, iso_climb *climbs, iso_meeting *best);

// One link of a path through the hierarchy.
typedef struct iso_hop {
    uint32_t shortcut;
    uint32_t side; // ISO_OUT if the path runs from the link's owner to its far end
    uint32_t node; // where it arrives, as the network numbers it
} iso_hop;

// One thread's working memory for turning hops into nodes.
typedef struct iso_unpacker iso_unpacker;

iso_unpacker *iso_unpacker_create(iso_arena *arena, const iso_hierarchy *hierarchy);

// Writes the nodes of a path, start first.
void iso_unpack(iso_unpacker *unpacker, const iso_shortcut *shortcuts, uint32_t start, const iso_hop *hops,
                uint32_t hop_count, iso_path *path);

#endif
