// Turns a draft into the arrays that queries read.
#include "nav/hierarchy/hierarchy.h"
#include "nav/snapper.h"

enum {
    TIER_GROWTH = 7
};

// Marks a node of the tier that is being ranked.
#define WAITING (ISO_NO_NODE - 1)

// Ranks a waiting node below all that it climbs to. Returns the lowest rank given so far.
static uint32_t rank_upwards(const iso_draft *draft, iso_hierarchy *hierarchy, uint32_t node, uint32_t lowest) {
    if (hierarchy->ranks[node] != WAITING) {
        return lowest;
    }
    for (uint32_t side = 0; draft->states[node] == ISO_CONTRACTED && side < draft->side_count; side++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, side, node);
        for (uint32_t i = 0; i < draft->lists[side][node].count; i++) {
            lowest = rank_upwards(draft, hierarchy, arcs[i].node, lowest);
        }
    }
    hierarchy->ranks[node] = --lowest;
    hierarchy->nodes[lowest] = node;
    return lowest;
}

// Gives some nodes the ranks below `lowest`, as nearly as can be in the order of the K-D tree.
static void rank_tier(const iso_draft *draft, iso_hierarchy *hierarchy, const uint32_t *nodes, uint32_t count,
                      uint32_t lowest) {
    const iso_snapper *snapper = hierarchy->snapper;
    for (uint32_t i = 0; i < count; i++) {
        hierarchy->ranks[nodes[i]] = WAITING;
    }
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        if (snapper->nodes[slot] != ISO_NO_NODE) {
            lowest = rank_upwards(draft, hierarchy, snapper->nodes[slot], lowest);
        }
    }
}

// A query waits mostly for memory. The nodes that it visits are near in space, and most were contracted late, so the
// ranks go by tiers that grow downwards from the core, and within a tier by position.
static void rank_nodes(const iso_draft *draft, iso_hierarchy *hierarchy) {
    memset(hierarchy->ranks, 0xff, draft->node_count * sizeof(uint32_t));
    rank_tier(draft, hierarchy, draft->remaining, draft->remaining_count, draft->node_count);
    for (uint32_t end = hierarchy->core_start; end > 0;) {
        const uint32_t wanted = TIER_GROWTH * (draft->node_count - end) + 1;
        const uint32_t count = wanted < end ? wanted : end;
        rank_tier(draft, hierarchy, draft->contracted + end - count, count, end);
        end -= count;
    }
}

// Returns the next free shortcut.
static uint32_t measure_side(const iso_draft *draft, uint32_t side, const iso_hierarchy *hierarchy, uint32_t shortcut) {
    iso_link_range next = {0, shortcut};
    for (uint32_t rank = 0; rank < draft->node_count; rank++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, side, hierarchy->nodes[rank]);
        const uint32_t count = draft->lists[side][hierarchy->nodes[rank]].count;
        hierarchy->sides[side].ranges[rank] = next;
        next.first_link += count;
        for (uint32_t i = 0; i < count; i++) {
            next.first_shortcut += arcs[i].via != ISO_NO_NODE;
        }
    }
    hierarchy->sides[side].ranges[draft->node_count] = next;
    return next.first_shortcut;
}

static void write_links(const iso_draft *draft, uint32_t side, const iso_hierarchy *hierarchy, uint32_t rank) {
    const iso_draft_arc *arcs = iso_draft_arcs(draft, side, hierarchy->nodes[rank]);
    const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
    iso_link *links = hierarchy->sides[side].links + range->first_link;
    uint32_t shortcuts = 0;
    uint32_t plain = range[1].first_shortcut - range->first_shortcut;
    for (uint32_t i = 0; i < range[1].first_link - range->first_link; i++) {
        const iso_link link = iso_make_link(arcs[i].cost, hierarchy->ranks[arcs[i].node]);
        if (arcs[i].via == ISO_NO_NODE) {
            links[plain++] = link;
        } else {
            hierarchy->shortcuts[range->first_shortcut + shortcuts].via = arcs[i].via;
            links[shortcuts++] = link;
        }
    }
}

static void write_halves(const iso_hierarchy *hierarchy, uint32_t side, uint32_t rank) {
    const iso_hierarchy_side *same = &hierarchy->sides[side];
    const iso_hierarchy_side *opposite = &hierarchy->sides[1 - side];
    const iso_link_range *range = &same->ranges[rank];
    for (uint32_t i = 0; i < range[1].first_shortcut - range->first_shortcut; i++) {
        iso_shortcut *shortcut = &hierarchy->shortcuts[range->first_shortcut + i];
        const uint32_t via = hierarchy->ranks[shortcut->via];
        const uint32_t far_end = same->links[range->first_link + i].node;
        shortcut->halves[0] = iso_shortcut_between(opposite, via, rank);
        shortcut->halves[1] = iso_shortcut_between(same, via, far_end);
    }
}

iso_status iso_lay_out_hierarchy(const iso_draft *draft, iso_hierarchy *hierarchy) {
    iso_arena *arena = &hierarchy->arena;
    const uint32_t node_count = draft->node_count;
    hierarchy->core_start = node_count - draft->remaining_count;
    hierarchy->two_way = draft->side_count == 1;
    hierarchy->depth = draft->round_count;
    hierarchy->ranks = iso_arena_array(arena, node_count, sizeof(uint32_t));
    hierarchy->nodes = iso_arena_array(arena, node_count, sizeof(uint32_t));
    for (uint32_t side = 0; side < draft->side_count; side++) {
        hierarchy->sides[side].ranges = iso_arena_array(arena, (size_t)node_count + 1, sizeof(iso_link_range));
    }
    if (arena->failed) {
        return ISO_OUT_OF_MEMORY;
    }
    rank_nodes(draft, hierarchy);
    uint32_t shortcut_count = 0;
    for (uint32_t side = 0; side < draft->side_count; side++) {
        shortcut_count = measure_side(draft, side, hierarchy, shortcut_count);
        const uint32_t link_count = hierarchy->sides[side].ranges[node_count].first_link;
        hierarchy->sides[side].links = iso_arena_array(arena, link_count, sizeof(iso_link));
    }
    hierarchy->sides[ISO_IN] = hierarchy->sides[draft->side_count - 1];
    hierarchy->shortcut_count = shortcut_count;
    hierarchy->shortcuts = iso_arena_array(arena, shortcut_count, sizeof(iso_shortcut));
    if (arena->failed) {
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t side = 0; side < draft->side_count; side++) {
        for (uint32_t rank = 0; rank < node_count; rank++) {
            write_links(draft, side, hierarchy, rank);
        }
    }
    for (uint32_t side = 0; side < draft->side_count; side++) {
        for (uint32_t rank = 0; rank < node_count; rank++) {
            write_halves(hierarchy, side, rank);
        }
    }
    return ISO_OK;
}
