// A query: climb from both ends to the core, cross it, and unpack the path.
#include "nav/hierarchy/hierarchy.h"

struct iso_hierarchy_scratch {
    iso_arena arena;
    iso_climb climbs[2];
    uint64_t *pending;       // a bit per rank
    uint64_t *pending_words; // a bit per word of `pending`
    iso_hop *hops;
    iso_unpacker *unpacker;
};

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
    made.hops =
        iso_arena_array(&made.arena, 2 * ((size_t)hierarchy->depth + iso_core_size(hierarchy)), sizeof(iso_hop));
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

static void mark_pending(const iso_hierarchy_scratch *scratch, uint32_t rank) {
    scratch->pending[rank / 64] |= UINT64_C(1) << (rank % 64);
    scratch->pending_words[rank / 4096] |= UINT64_C(1) << (rank / 64 % 64);
}

// Whether a higher node leads to this one as cheaply as the climb did. Whatever lies beyond is then reached from that
// higher node too, so the climb need not go on from here. Ranks only rise in that argument, so ties are safe.
static bool is_stalled(const iso_climb *climb, uint32_t rank) {
    const iso_hierarchy_side *side = climb->opposite;
    double least = INFINITY;
    for (size_t link = side->ranges[rank].first_link, end = side->ranges[rank + 1].first_link; link < end; link++) {
        const double cost = climb->costs[side->links[link].node] + side->links[link].cost;
        least = least < cost ? least : cost;
    }
    return least * ISO_TIE_FACTOR <= climb->costs[rank];
}

// A bit for each of up to 64 links: whether it lowers a cost. That cannot be predicted, so no branch depends on it.
static uint64_t find_better(const iso_link *links, size_t count, double here, const double *costs) {
    uint64_t better = 0;
    for (size_t i = count; i-- > 0;) {
        better = 2 * better + (here + links[i].cost < costs[links[i].node]);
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
            const iso_link link = links[first + (size_t)__builtin_ctzll(better)];
            costs[link.node] = here + link.cost;
            climb->parents[link.node] = rank;
            mark_pending(scratch, link.node);
        }
    }
}

// Links lead to higher ranks, so a node's cost is final once all lower ones are done: no heap is needed.
static void climb_to_core(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, uint32_t side,
                          uint32_t origin) {
    iso_climb *climb = &scratch->climbs[side];
    climb->costs[origin] = 0;
    climb->parents[origin] = ISO_NO_NODE;
    climb->reached_count = climb->first_entry = 0;
    mark_pending(scratch, origin);
    for (uint32_t group = origin / 4096; group <= hierarchy->node_count / 4096; group++) {
        for (uint64_t *words = &scratch->pending_words[group]; *words != 0; *words &= *words - 1) {
            const uint32_t word = group * 64 + (uint32_t)__builtin_ctzll(*words);
            for (uint64_t *bits = &scratch->pending[word]; *bits != 0; *bits &= *bits - 1) {
                const uint32_t rank = word * 64 + (uint32_t)__builtin_ctzll(*bits);
                climb->reached[climb->reached_count++] = rank;
                if (rank < hierarchy->core_start) {
                    climb->first_entry++;
                    if (!is_stalled(climb, rank)) {
                        climb_from(scratch, climb, rank);
                    }
                }
            }
        }
    }
}

static iso_meeting meet_while_climbing(const iso_climb *climbs) {
    iso_meeting best = {.cost = INFINITY};
    for (uint32_t i = 0; i < climbs[ISO_OUT].reached_count; i++) {
        const uint32_t rank = climbs[ISO_OUT].reached[i];
        const double cost = climbs[ISO_OUT].costs[rank] + climbs[ISO_IN].costs[rank];
        if (cost < best.cost) {
            best = (iso_meeting){cost, {rank, rank}};
        }
    }
    return best;
}

// Lists the links of the path, start first, and returns how many there are.
static uint32_t trace_hops(const iso_hierarchy *hierarchy, const iso_climb *climbs, const iso_meeting *meeting,
                           iso_hop *hops) {
    const iso_hierarchy_side *out = &hierarchy->sides[ISO_OUT];
    const iso_hierarchy_side *in = &hierarchy->sides[ISO_IN];
    const size_t row = (size_t)(meeting->ranks[ISO_OUT] - hierarchy->core_start) * iso_core_size(hierarchy);
    uint32_t count = 0;
    uint32_t rank = meeting->ranks[ISO_IN];
    while (rank != meeting->ranks[ISO_OUT]) {
        const size_t entry = row + (rank - hierarchy->core_start);
        const uint32_t link = in->ranges[rank].first_link + hierarchy->core_last_links[entry];
        hops[count++] = (iso_hop){iso_shortcut_of(in, rank, link), ISO_IN, hierarchy->nodes[rank]};
        rank = in->links[link].node;
    }
    for (const uint32_t *parents = climbs[ISO_OUT].parents; parents[rank] != ISO_NO_NODE; rank = parents[rank]) {
        const uint32_t shortcut = iso_shortcut_between(out, parents[rank], rank);
        hops[count++] = (iso_hop){shortcut, ISO_OUT, hierarchy->nodes[rank]};
    }
    for (uint32_t i = 0; i < count / 2; i++) {
        const iso_hop hop = hops[i];
        hops[i] = hops[count - 1 - i];
        hops[count - 1 - i] = hop;
    }
    rank = meeting->ranks[ISO_IN];
    for (const uint32_t *parents = climbs[ISO_IN].parents; parents[rank] != ISO_NO_NODE; rank = parents[rank]) {
        const uint32_t shortcut = iso_shortcut_between(in, parents[rank], rank);
        hops[count++] = (iso_hop){shortcut, ISO_IN, hierarchy->nodes[parents[rank]]};
    }
    return count;
}

void iso_hierarchy_route_nodes(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path) {
    if (iso_route_is_trivial(hierarchy->islands, hierarchy->node_count, start, goal, path)) {
        return;
    }
    iso_climb *climbs = scratch->climbs;
    climb_to_core(hierarchy, scratch, ISO_OUT, hierarchy->ranks[start]);
    climb_to_core(hierarchy, scratch, ISO_IN, hierarchy->ranks[goal]);
    iso_meeting meeting = meet_while_climbing(climbs);
    iso_cross_core(hierarchy, climbs, &meeting);
    if (meeting.cost < INFINITY) {
        const uint32_t hop_count = trace_hops(hierarchy, climbs, &meeting, scratch->hops);
        iso_unpack(scratch->unpacker, hierarchy->shortcuts, start, scratch->hops, hop_count, path);
        path->cost = meeting.cost;
    }
    if (order == ISO_GOAL_FIRST) {
        iso_reverse_path(path);
    }
    for (const iso_climb *climb = climbs; climb < climbs + 2; climb++) {
        for (uint32_t i = 0; i < climb->reached_count; i++) {
            climb->costs[climb->reached[i]] = INFINITY;
        }
    }
}
