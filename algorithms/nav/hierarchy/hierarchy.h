// A hierarchy, from its draft to the arrays that queries read. For a query, see query.h.
#ifndef ISOBENCH_NAV_HIERARCHY_H
#define ISOBENCH_NAV_HIERARCHY_H

#include "isobench/routing.h"
#include "nav/route_graph.h"
#include "nav/snapper.h"

// ---- The draft of contract.c: it takes nodes out of the graph, and keeps the distances with shortcuts.

enum {
    ISO_MAX_NEIGHBOURS = 128, // a node with more is not contracted
    ISO_MAX_ROUNDS = 2000,
};

// Equal paths differ by rounding when their arcs are added in another order. Grids are full of them.
#define ISO_TIE_FACTOR (1 - 0x1p-46)

typedef struct iso_draft_arc {
    double cost;
    uint32_t node;
    uint32_t via; // the contracted node that a shortcut passes; ISO_NO_NODE for an arc of the network
} iso_draft_arc;

typedef struct iso_draft_list {
    uint32_t first, count, room;
} iso_draft_list;

typedef enum iso_draft_state {
    ISO_REMAINING,
    ISO_CHOSEN, // to be contracted in this round, in the order of node numbers
    ISO_CONTRACTED,
} iso_draft_state;

// A remaining node lists its arcs to remaining nodes; a contracted node keeps those that it had at its turn.
typedef struct iso_draft {
    uint32_t node_count;
    uint32_t side_count;
    iso_draft_list *lists[2]; // by side, then by node; the same array twice for a two-way graph
    uint8_t *states;
    iso_draft_arc *arcs;
    size_t arcs_used, arcs_room;
    uint32_t *contracted; // in the order of their turns
    uint32_t *remaining;  // ascending; in the end, the core
    uint32_t remaining_count;
    uint32_t round_count; // no chain of upward arcs, and no nesting of shortcuts, is longer
    bool wants_table;     // whether the core is small enough for a table of its distances
    iso_arena arena;
} iso_draft;

static inline iso_draft_arc *iso_draft_arcs(const iso_draft *draft, uint32_t side, uint32_t node) {
    return draft->arcs + draft->lists[side][node].first;
}

// Contraction ends once the table of the core fits in `table` bytes, or the whole hierarchy in `whole` bytes.
typedef struct iso_table_budget {
    double table, whole;
} iso_table_budget;

// Free the draft's arena even if this fails.
iso_status iso_contract(const iso_network *network, iso_table_budget budget, const iso_context *context,
                        iso_draft *draft);

// ---- The prepared hierarchy. Nodes go by rank here: every link of a node below the core leads to a higher rank, and
// the core has the highest.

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
    iso_snapper snapper;
    uint32_t node_count;
    uint32_t core_start; // the lowest rank in the core
    uint32_t depth;      // no chain of links below the core, and no nesting of shortcuts, is longer
    bool two_way;        // both sides are then the same arrays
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

// Fills in an object that is otherwise zero, and may be NULL. The caller finishes it.
iso_status iso_hierarchy_build(const iso_network *network, iso_table_budget budget, const iso_context *context,
                               iso_hierarchy *hierarchy);

// Of a whole number of the blocks of a saved router.
#define ISO_ARCHIVE_BLOCK 64
uint64_t iso_archive_checksum(const uint8_t *bytes, size_t size);

#endif
