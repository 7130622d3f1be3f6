// The packed layout of the nodes. They sit in slots, in the order of an implicit K-D tree per world, so that nodes that
// are near in space are near in memory.
#ifndef ISOBENCH_NAV_SNAPPER_H
#define ISOBENCH_NAV_SNAPPER_H

#include "nav/network.h"

enum {
    ISO_LEAF_SLOTS = 16,
    ISO_FANOUT_BITS = 3,
    ISO_FANOUT = 1 << ISO_FANOUT_BITS,
    ISO_MAX_TREE_HEIGHT = 7,
};

_Static_assert((ISO_LEAF_SLOTS << (ISO_FANOUT_BITS * ISO_MAX_TREE_HEIGHT)) >= ISO_MAX_NODES, "the tree is too low");

// Sorted by node number, so that the first of equally near slots wins. A world's last leaf repeats its last position
// in the spare slots.
typedef struct iso_leaf {
    float at[3][ISO_LEAF_SLOTS];
} iso_leaf;

// The tight boxes of up to eight subtrees: three levels of a binary K-D tree in one step.
typedef struct iso_branch {
    float low[3][ISO_FANOUT], high[3][ISO_FANOUT];
} iso_branch;

// Every subtree but the last is full, and branches are stored in preorder, so no links are needed.
typedef struct iso_world_tree {
    uint32_t first_leaf, end_leaf;
    uint32_t root;
    uint32_t height; // levels of branches; 0 for a single leaf
} iso_world_tree;

struct iso_snapper {
    iso_arena arena; // unused within a router, whose own holds the arrays
    iso_cpu cpu;
    uint32_t world_count;
    uint32_t slot_count, branch_count;
    iso_world_tree *worlds;
    iso_branch *branches;
    uint32_t *lowest_nodes; // by branch, then by lane: the lowest number in that subtree
    iso_leaf *leaves;
    uint32_t *nodes; // by slot; ISO_NO_NODE in spare ones
};

// The leaves in a full tree of this height.
static inline uint32_t iso_full_leaves(uint32_t height) {
    return 1U << (ISO_FANOUT_BITS * height);
}

// Its branches: 1 + 8 + 64 + ..., which is a row of ones in octal.
static inline uint32_t iso_full_branches(uint32_t height) {
    return 011111111U & (iso_full_leaves(height) - 1);
}

static inline iso_vec3 iso_slot_position(const iso_snapper *snapper, uint32_t slot) {
    const iso_leaf *leaf = &snapper->leaves[slot / ISO_LEAF_SLOTS];
    const uint32_t lane = slot % ISO_LEAF_SLOTS;
    return (iso_vec3){leaf->at[0][lane], leaf->at[1][lane], leaf->at[2][lane]};
}

// Fills in a zeroed snapper. Fails as iso_snapper_create does.
iso_status iso_snapper_build(const iso_network *network, iso_cpu cpu, iso_arena *arena, iso_snapper *snapper);

// The same for a router, which also needs valid arcs.
static inline iso_status iso_router_begin(const iso_network *network, iso_cpu cpu, iso_arena *arena,
                                          iso_snapper *snapper) {
    const iso_status status = iso_snapper_build(network, cpu, arena, snapper);
    return status == ISO_OK && !iso_arcs_are_valid(network) ? ISO_INVALID_ARGUMENT : status;
}

// Gives a world the next `leaves` leaves and the branches over them, and adds both to the snapper's counts.
iso_world_tree iso_plan_world(iso_snapper *snapper, uint32_t leaves);

// The slot of the node that iso_snapper_nearest gives, or ISO_NO_NODE.
uint32_t iso_snapper_nearest_slot(const iso_snapper *snapper, const iso_location *location);

#endif
