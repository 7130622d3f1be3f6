// The parts of a query, which `hierarchy` and `labels` share: climbs, their meeting, its hops and their nodes.
#ifndef ISOBENCH_NAV_HIERARCHY_QUERY_H
#define ISOBENCH_NAV_HIERARCHY_QUERY_H

#include "nav/hierarchy/hierarchy.h"
#include "nav/node_heap.h"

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
    uint32_t *reached; // ranks: those below the core, ascending, and then from `first_entry` those in it
    uint32_t reached_count, first_entry;
    iso_core_entry *entries; // only for a core with a table
    iso_node_heap heap;      // only for one without
} iso_climb;

// The ranks at which the two searches end: one node, or two of the core with the table's path between them.
typedef struct iso_meeting {
    double cost;
    uint32_t ranks[2];
} iso_meeting;

// One link of a path through the hierarchy.
typedef struct iso_hop {
    uint32_t shortcut;
    uint32_t side; // ISO_OUT if the path runs from the link's owner to its far end
    uint32_t node; // where it arrives, as the network numbers it
} iso_hop;

// No path fills the room. A trace through forged bytes may, or may lead nowhere: the hops are then lost.
typedef struct iso_hops {
    iso_hop *items; // one more than `room`
    uint32_t count, room;
} iso_hops;

// A node of the path, in a linked list.
typedef struct iso_bead {
    uint32_t node, next;
} iso_bead;

// A shortcut that has yet to be opened, and the bead that it starts from.
typedef struct iso_gap {
    uint32_t shortcut;
    uint16_t after, side;
} iso_gap;

struct iso_hierarchy_scratch {
    iso_arena arena;
    iso_climb climbs[2];
    uint64_t *pending;       // a bit per rank
    uint64_t *pending_words; // a bit per word of `pending`
    iso_hops hops;           // empty: a query works on a copy
    // For turning hops into nodes.
    iso_bead *beads;
    iso_gap *gaps;
    uint64_t *seen; // a bit per node, all clear between paths
    uint32_t *predecessors;
    iso_hop *stack;
};

// NULL if the arena fails. Its own arena is left empty.
iso_hierarchy_scratch *iso_scratch_in(const iso_hierarchy *hierarchy, iso_arena *arena);

static inline void iso_mark_pending(const iso_hierarchy_scratch *scratch, uint32_t rank) {
    iso_set_bit(scratch->pending, rank);
    iso_set_bit(scratch->pending_words, rank / 64);
}

// Lowers the costs of higher ranks by way of this one, and marks those as pending.
typedef void (*iso_climb_step)(const void *data, const iso_hierarchy_scratch *scratch, const iso_climb *climb,
                               uint32_t rank);

// The step along a node's links.
void iso_follow_links(const void *unused, const iso_hierarchy_scratch *scratch, const iso_climb *climb, uint32_t rank);

// Steps lead to higher ranks, so a node's cost is final once all lower ones are done: no heap is needed.
static ISO_ALWAYS_INLINE void iso_climb_to_core(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch,
                                                uint32_t side, uint32_t origin, iso_climb_step step, const void *data) {
    iso_climb *climb = &scratch->climbs[side];
    climb->costs[origin] = 0;
    climb->parents[origin] = ISO_NO_NODE;
    climb->reached_count = climb->first_entry = 0;
    iso_mark_pending(scratch, origin);
    for (uint32_t group = origin / 4096; group <= hierarchy->node_count / 4096; group++) {
        for (uint64_t *words = &scratch->pending_words[group]; *words != 0; *words &= *words - 1) {
            const uint32_t word = group * 64 + (uint32_t)iso_lowest_bit(*words);
            for (uint64_t *bits = &scratch->pending[word]; *bits != 0; *bits &= *bits - 1) {
                const uint32_t rank = word * 64 + (uint32_t)iso_lowest_bit(*bits);
                climb->reached[climb->reached_count++] = rank;
                if (rank < hierarchy->core_start) {
                    climb->first_entry++;
                    step(data, scratch, climb, rank);
                }
            }
        }
    }
}

static inline void iso_forget_climb(const iso_climb *climb) {
    for (uint32_t i = 0; i < climb->reached_count; i++) {
        climb->costs[climb->reached[i]] = INFINITY;
    }
}

// Lists in `climb->entries` the nodes by which a climb needs to enter a core with a table, and counts them.
size_t iso_select_entries(const iso_hierarchy *hierarchy, const iso_climb *climb, uint32_t side);

// The cheapest way by a node that both climbs reached.
iso_meeting iso_meet_climbs(const iso_climb *climbs);

// The cheapest way from one climb to the other, below the core or through it.
iso_meeting iso_join_climbs(const iso_hierarchy *hierarchy, iso_climb *climbs);

// Carries the start's climb on to the whole core, and writes the cost of each place in it.
void iso_flood_core(const iso_hierarchy *hierarchy, iso_climb *climbs, double *costs);

static inline void iso_add_hop(iso_hops *hops, iso_hop hop) {
    hops->items[hops->count] = hop;
    hops->count += hops->count < hops->room;
}

static inline void iso_lose_hops(iso_hops *hops) {
    hops->room = hops->count;
}

static inline bool iso_hops_are_lost(const iso_hops *hops) {
    return hops->count == hops->room;
}

// Reverses those from `first` on.
static inline void iso_reverse_hops(const iso_hops *hops, uint32_t first) {
    for (uint32_t end = hops->count; first + 1 < end; first++) {
        const iso_hop hop = hops->items[first];
        hops->items[first] = hops->items[--end];
        hops->items[end] = hop;
    }
}

// Adds the last hop of the table's path between the two ranks of a meeting, which differ, and takes it off that path.
static inline void iso_step_back_in_core(const iso_hierarchy *hierarchy, iso_meeting *meeting, iso_hops *hops) {
    const iso_hierarchy_side *in = &hierarchy->sides[ISO_IN];
    const size_t row = (size_t)(meeting->ranks[ISO_OUT] - hierarchy->core_start) * iso_core_size(hierarchy);
    const uint32_t rank = meeting->ranks[ISO_IN];
    const uint32_t link =
        in->ranges[rank].first_link + hierarchy->core_last_links[row + (rank - hierarchy->core_start)];
    if (link < in->ranges[rank + 1].first_link && !iso_hops_are_lost(hops)) {
        iso_add_hop(hops, (iso_hop){iso_shortcut_of(in, rank, link), ISO_IN, hierarchy->nodes[rank]});
        meeting->ranks[ISO_IN] = in->links[link].node;
    } else {
        iso_lose_hops(hops);
        meeting->ranks[ISO_IN] = meeting->ranks[ISO_OUT];
    }
}

// Adds the links by which a climb reached a rank, from there down to the origin.
void iso_trace_climb(const iso_hierarchy *hierarchy, const iso_climb *climb, uint32_t side, uint32_t rank,
                     iso_hops *hops);

// Writes the nodes of a path, start first.
void iso_unpack(const iso_hierarchy *hierarchy, const iso_hierarchy_scratch *scratch, uint32_t start,
                const iso_hop *hops, uint32_t hop_count, iso_path *path);

bool iso_repeats_a_node(const iso_hierarchy_scratch *scratch, const iso_path *path);

#endif
