// Small things that every router does with the types of isobench/nav.h.
#ifndef ISOBENCH_NAV_NETWORK_H
#define ISOBENCH_NAV_NETWORK_H

#include "common/allocate.h"
#include "isobench/nav.h"

#include <math.h>

static inline uint32_t iso_arc_count(const iso_network *network) {
    return network->node_count > 0 ? network->arc_starts[network->node_count] : 0;
}

static inline bool iso_arcs_are_valid(const iso_network *network) {
    bool valid = network->node_count == 0 || network->arc_starts[0] == 0;
    for (uint32_t node = 0; node < network->node_count; node++) {
        valid &= network->arc_starts[node] <= network->arc_starts[node + 1];
    }
    for (uint32_t node = 0; valid && node < network->node_count; node++) {
        for (uint32_t i = network->arc_starts[node]; i < network->arc_starts[node + 1]; i++) {
            const iso_arc *arc = &network->arcs[i];
            valid &= arc->from == node && arc->to < network->node_count && arc->cost >= 0 && isfinite(arc->cost);
        }
    }
    return valid;
}

// Each copies its own part of a network. An empty list of ranges needs no array.
static inline void iso_copy_nodes(iso_network *copy, const iso_network *network, iso_arena *arena) {
    const size_t starts = network->world_count > 0 ? (size_t)network->world_count + 1 : 0;
    copy->world_count = network->world_count;
    copy->node_count = network->node_count;
    copy->world_starts = iso_arena_copy(arena, network->world_starts, starts, sizeof(uint32_t));
    copy->positions = iso_arena_copy(arena, network->positions, network->node_count, sizeof(iso_vec3));
}

static inline void iso_copy_arcs(iso_network *copy, const iso_network *network, iso_arena *arena) {
    const size_t starts = network->node_count > 0 ? (size_t)network->node_count + 1 : 0;
    copy->node_count = network->node_count;
    copy->arc_starts = iso_arena_copy(arena, network->arc_starts, starts, sizeof(uint32_t));
    copy->arcs = iso_arena_copy(arena, network->arcs, iso_arc_count(network), sizeof(iso_arc));
}

// Sets as trees: `parents` leads from any member to the lowest, which is its own parent.
static inline uint32_t iso_set_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

// Returns whether they were two.
static inline bool iso_join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = iso_set_of(parents, a);
    b = iso_set_of(parents, b);
    parents[a > b ? a : b] = a < b ? a : b;
    return a != b;
}

static inline void iso_reverse_path(iso_path *path) {
    for (uint32_t i = 0, length = path->length; i < length / 2; i++) {
        const uint32_t node = path->nodes[i];
        path->nodes[i] = path->nodes[length - 1 - i];
        path->nodes[length - 1 - i] = node;
    }
}

static inline void iso_clear_path(iso_path *path) {
    path->length = 0;
    path->cost = 0;
}

#endif
