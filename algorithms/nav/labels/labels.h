// Prepared labels, as their parts share them. build.c makes the labels and runs.c the runs; a query goes through
// search.c, and path.c if it wants the nodes.
#ifndef ISOBENCH_NAV_LABELS_H
#define ISOBENCH_NAV_LABELS_H

#include "nav/hierarchy/query.h"

enum {
    ISO_SLOT_BITS = 7,
    ISO_MAX_HUBS = 256, // a longer label is not kept, since comparing two would take as long as a climb
    ISO_MAX_RUN = 4096,
    ISO_NO_RUN = UINT16_MAX,
};

_Static_assert(ISO_MAX_NEIGHBOURS <= 1 << ISO_SLOT_BITS && ISO_MAX_NODES <= UINT32_MAX >> ISO_SLOT_BITS,
               "a rank and the place of a link must fit in a key");

// A node's hubs: first those below the core, by rising rank, and then its entries to the core. The node itself is the
// first, so a count of 0 means that it has no label. Every node above a labelled one is labelled.
typedef struct iso_label {
    uint32_t first;
    uint16_t local_count, count;
} iso_label;

typedef struct iso_label_side {
    iso_label *labels; // by rank
    uint32_t hub_count;
    uint32_t *keys; // a hub's rank, over the place of the link by which the way to it begins
    double *costs;
} iso_label_side;

// The nodes that a shortcut passes, between its owner and its far end. A shortcut's run holds those of its halves.
typedef struct iso_run {
    uint32_t first;
    uint16_t length; // ISO_NO_RUN if there was no room for it
    uint16_t side;   // ISO_OUT if they are stored from the owner on
} iso_run;

struct iso_labels {
    iso_arena arena;
    iso_hierarchy *hierarchy;
    iso_label_side sides[2];
    iso_run *runs; // by shortcut + 1, so that ISO_NO_SHORTCUT finds an empty one
    uint32_t *run_nodes;
    uint32_t run_node_count;
    double cheapest_arc;
};

struct iso_labels_scratch {
    iso_hierarchy_scratch *search;
    iso_hop *stack; // for shortcuts without a run
};

static inline uint32_t iso_hub_of(uint32_t key) {
    return key >> ISO_SLOT_BITS;
}

// Takes over the hierarchy, and destroys it on failure. Returns NULL if there is no memory.
iso_labels *iso_labels_around(iso_hierarchy *hierarchy, const iso_context *context);

// The stages of preparation. Each keeps at most `room` hubs or nodes.
iso_status iso_build_labels(iso_labels *labels, uint32_t room, const iso_context *context);
iso_status iso_build_runs(iso_labels *labels, uint32_t room);

// A climb that leaps from the first labelled nodes that it reaches to all their hubs.
void iso_climb_by_labels(const iso_labels *labels, iso_hierarchy_scratch *scratch, uint32_t side, uint32_t origin);

// Writes the path of a meeting, start first. `climbs` is NULL if the labels of the two ends gave it.
void iso_write_labelled_path(const iso_labels *labels, const iso_labels_scratch *scratch, const uint32_t ends[2],
                             const iso_climb *climbs, const iso_meeting *meeting, iso_path *path);

#endif
