// Prepared labels. labels.c makes them, and search.c answers from them.
#ifndef ISOBENCH_NAV_LABELS_H
#define ISOBENCH_NAV_LABELS_H

#include "nav/hierarchy/query.h"

enum {
    ISO_SLOT_BITS = 7,
    ISO_MAX_HUBS = 256, // a longer label is not kept, since comparing two would take as long as a climb
    ISO_REGION_WORDS = 4,
    ISO_MAX_RUN = 4096,
    ISO_NO_RUN = UINT16_MAX,
};

_Static_assert(ISO_MAX_NEIGHBOURS <= 1 << ISO_SLOT_BITS && ISO_MAX_NODES <= UINT32_MAX >> ISO_SLOT_BITS,
               "a rank and the place of a link must fit in a key");

// A node has two labels on each side. Some cheapest path either goes through the core, by an entry of each end, or
// turns below it, at a local hub of both.
typedef enum iso_hub_kind {
    ISO_ENTRIES,
    ISO_LOCAL_HUBS, // by rising rank, so that the node itself is the first
} iso_hub_kind;

typedef struct iso_label {
    uint32_t first;
    uint16_t count;
    uint16_t is_kept; // then so are the labels of this kind of all nodes above
} iso_label;

typedef struct iso_label_set {
    iso_label *labels; // by rank
    uint32_t hub_count;
    uint32_t *keys; // a hub's rank, over the place of the link by which the way to it begins
    double *costs;
} iso_label_set;

// The network is cut into regions, and each has a bit: whether a local hub of a node may lie in it.
typedef struct iso_regions {
    uint64_t words[ISO_REGION_WORDS];
} iso_regions;

// The nodes that a shortcut passes, between its owner and its far end. A shortcut's run holds those of its halves.
typedef struct iso_run {
    uint32_t first;
    uint16_t length; // ISO_NO_RUN if there was no room for it
    uint16_t side;   // ISO_OUT if they are stored from the owner on
} iso_run;

struct iso_labels {
    iso_hierarchy hierarchy;  // first, as its arena holds all
    iso_label_set sets[2][2]; // by kind, then by side
    iso_regions *regions[2];  // by side, then by node
    iso_run *runs;            // by shortcut + 1, so that ISO_NO_SHORTCUT finds an empty one
    uint32_t *run_nodes;
    uint32_t run_node_count;
    double cheapest_arc;
};

struct iso_labels_scratch {
    iso_arena arena;
    iso_hierarchy_scratch *search;
    iso_hops core_hops, goal_hops; // empty, like those of `search`
    double *core_costs;            // from the one start of many goals
};

static inline uint32_t iso_hub_of(uint32_t key) {
    return key >> ISO_SLOT_BITS;
}

// Both sizes are in bytes, and the budget includes the table.
iso_status iso_labels_create_with_table(const iso_network *network, double budget, double table,
                                        const iso_context *context, iso_labels **labels);

// A climb that leaps from the first nodes with a label of this kind to all their hubs.
void iso_climb_by_labels(const iso_labels *labels, iso_hub_kind kind, iso_hierarchy_scratch *scratch, uint32_t side,
                         uint32_t origin);

#endif
