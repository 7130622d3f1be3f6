// A query: climb from both ends to the core, cross it, and unpack the path.
#include "nav/hierarchy/query.h"

iso_status iso_hierarchy_create_scratch(const iso_hierarchy *hierarchy, const iso_context *context,
                                        iso_hierarchy_scratch **scratch) {
    const uint32_t node_count = hierarchy->node_count;
    iso_hierarchy_scratch made = {.arena = {.allocator = context->allocator}};
    for (uint32_t side = 0; side < 2; side++) {
        iso_climb *climb = &made.climbs[side];
        climb->side = &hierarchy->sides[side];
        climb->opposite = &hierarchy->sides[1 - side];
        climb->reached = iso_arena_array(&made.arena, node_count, sizeof(uint32_t));
        climb->heap = iso_node_heap_create(&made.arena, hierarchy->core_costs == NULL ? iso_core_size(hierarchy) : 0);
        climb->entries = iso_arena_array(&made.arena, hierarchy->core_costs != NULL ? iso_core_size(hierarchy) : 0,
                                         sizeof(iso_core_entry));
        climb->parents = iso_arena_array(&made.arena, node_count, sizeof(uint32_t));
        climb->costs = iso_arena_array(&made.arena, node_count, sizeof(double));
        for (uint32_t rank = 0; climb->costs != NULL && rank < node_count; rank++) {
            climb->costs[rank] = INFINITY;
        }
    }
    made.pending = iso_arena_zeroed(&made.arena, node_count / 64 + 1, sizeof(uint64_t));
    made.pending_words = iso_arena_zeroed(&made.arena, node_count / 4096 + 1, sizeof(uint64_t));
    made.hops.room = 2 * (hierarchy->depth + iso_core_size(hierarchy)) + 1;
    made.hops.items = iso_arena_array(&made.arena, (size_t)made.hops.room + 1, sizeof(iso_hop));
    made.unpacker = iso_unpacker_create(&made.arena, hierarchy);
    *scratch = iso_arena_array(&made.arena, 1, sizeof(made));
    if (*scratch == NULL) {
        iso_arena_free(made.arena);
        return ISO_OUT_OF_MEMORY;
    }
    **scratch = made;
    return ISO_OK;
}

void iso_hierarchy_destroy_scratch(iso_hierarchy_scratch *scratch) {
    if (scratch != NULL) {
        iso_arena_free(scratch->arena);
    }
}

// Whether a higher node leads to this one as cheaply as the climb did. Whatever lies beyond is then reached from that
// higher node too, so the climb need not go on from here. Ranks only rise in that argument, so ties are safe.
static bool is_stalled(const iso_climb *climb, uint32_t rank) {
    const iso_hierarchy_side *side = climb->opposite;
    double least = INFINITY;
    for (size_t link = side->ranges[rank].first_link, end = side->ranges[rank + 1].first_link; link < end; link++) {
        const double cost = climb->costs[side->links[link].node] + iso_link_cost(&side->links[link]);
        least = least < cost ? least : cost;
    }
    return least * ISO_TIE_FACTOR <= climb->costs[rank];
}

// A bit for each of up to 64 links: whether it lowers a cost. That cannot be predicted, so no branch depends on it.
static uint64_t find_better(const iso_link *links, size_t count, double here, const double *costs) {
    uint64_t better = 0;
    for (size_t i = count; i-- > 0;) {
        better = 2 * better + (here + iso_link_cost(&links[i]) < costs[links[i].node]);
    }
    return better;
}

static void climb_from(const iso_hierarchy_scratch *scratch, const iso_climb *climb, uint32_t rank) {
    const iso_link_range *ranges = climb->side->ranges;
    const iso_link *links = climb->side->links;
    double *costs = climb->costs;
    const double here = costs[rank];
    for (size_t first = ranges[rank].first_link, end = ranges[rank + 1].first_link; first < end; first += 64) {
        uint64_t better = find_better(links + first, end - first < 64 ? end - first : 64, here, costs);
        for (; better != 0; better &= better - 1) {
            const iso_link link = links[first + (size_t)iso_lowest_bit(better)];
            costs[link.node] = here + iso_link_cost(&link);
            climb->parents[link.node] = rank;
            iso_mark_pending(scratch, link.node);
        }
    }
}

static inline void follow_links(const void *unused, const iso_hierarchy_scratch *scratch, const iso_climb *climb,
                                uint32_t rank) {
    (void)unused;
    if (!is_stalled(climb, rank)) {
        climb_from(scratch, climb, rank);
    }
}

void iso_follow_links(const iso_hierarchy_scratch *scratch, const iso_climb *climb, uint32_t rank) {
    follow_links(NULL, scratch, climb, rank);
}

void iso_trace_climb(const iso_hierarchy *hierarchy, const iso_climb *climb, uint32_t side, uint32_t rank,
                     iso_hops *hops) {
    for (const uint32_t *parents = climb->parents; parents[rank] != ISO_NO_NODE; rank = parents[rank]) {
        const uint32_t shortcut = iso_shortcut_between(climb->side, parents[rank], rank);
        iso_add_hop(hops, (iso_hop){shortcut, side, hierarchy->nodes[side == ISO_OUT ? rank : parents[rank]]});
    }
}

void iso_hierarchy_route_nodes(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path) {
    if (iso_route_is_trivial(hierarchy->islands, hierarchy->node_count, start, goal, path)) {
        return;
    }
    iso_climb *climbs = scratch->climbs;
    const uint32_t ends[2] = {start, goal};
    for (uint32_t side = 0; side < 2; side++) {
        iso_climb_to_core(hierarchy, scratch, side, hierarchy->ranks[ends[side]], follow_links, NULL);
    }
    const iso_meeting meeting = iso_join_climbs(hierarchy, climbs);
    if (meeting.cost < INFINITY) {
        iso_hops hops = scratch->hops;
        for (iso_meeting rest = meeting; rest.ranks[ISO_IN] != rest.ranks[ISO_OUT];) {
            iso_step_back_in_core(hierarchy, &rest, &hops);
        }
        iso_trace_climb(hierarchy, &climbs[ISO_OUT], ISO_OUT, meeting.ranks[ISO_OUT], &hops);
        iso_reverse_hops(&hops, 0);
        iso_trace_climb(hierarchy, &climbs[ISO_IN], ISO_IN, meeting.ranks[ISO_IN], &hops);
        if (!iso_hops_are_lost(&hops)) {
            iso_unpack(scratch->unpacker, hierarchy->shortcuts, start, hops.items, hops.count, path);
            path->cost = meeting.cost;
        }
    }
    if (order == ISO_GOAL_FIRST) {
        iso_reverse_path(path);
    }
    iso_forget_climb(&climbs[ISO_OUT]);
    iso_forget_climb(&climbs[ISO_IN]);
}
