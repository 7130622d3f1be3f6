// The first stage of preparing a hierarchy: taking nodes out of the graph, and keeping its distances with shortcuts.
#ifndef ISOBENCH_NAV_HIERARCHY_CONTRACT_H
#define ISOBENCH_NAV_HIERARCHY_CONTRACT_H

#include "nav/route_graph.h"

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

// Free the draft even if this fails.
iso_status iso_contract(const iso_network *network, iso_table_budget budget, const iso_context *context,
                        iso_draft *draft);
void iso_draft_free(iso_draft *draft);

#endif
