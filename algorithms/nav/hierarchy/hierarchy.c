// route/hierarchy: a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008) whose top is replaced by a
// table, as in transit node routing (Arz, Luxen and Sanders, 2013).
//
// Preparation takes nodes out one after another, adding shortcuts that keep the distances between the rest, until so
// few remain that the costs between all of them fit in a table: the core. Some shortest path then climbs from the start
// into the core, crosses it and descends to the goal, or turns below it. A query climbs from both ends, which visits
// some hundreds of nodes, and looks the crossing up. Where contraction does not pay, as in dense or random graphs, it
// stops early; the core stays large and is searched from both sides instead.
//
// Costs: preparation is like 50 to 200 whole searches. On maps it keeps under 300 bytes a node, as the table
// takes only what the rest leaves of that.
#include "nav/hierarchy/hierarchy.h"
#include "nav/node_heap.h"
#include "nav/router_variant.h"

// ---- Turns a draft into the arrays that queries read.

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
    const iso_snapper *snapper = &hierarchy->snapper;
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

static void measure_side(const iso_draft *draft, uint32_t side, iso_hierarchy *hierarchy) {
    iso_link_range next = {0, hierarchy->shortcut_count};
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
    hierarchy->shortcut_count = next.first_shortcut;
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

static iso_status lay_out(const iso_draft *draft, iso_hierarchy *hierarchy) {
    iso_arena *arena = &hierarchy->arena;
    const uint32_t node_count = draft->node_count;
    hierarchy->node_count = node_count;
    hierarchy->core_start = node_count - draft->remaining_count;
    hierarchy->two_way = draft->side_count == 1;
    hierarchy->depth = draft->round_count;
    hierarchy->islands = iso_arena_array(arena, node_count, sizeof(uint32_t));
    hierarchy->ranks = iso_arena_array(arena, node_count, sizeof(uint32_t));
    hierarchy->nodes = iso_arena_array(arena, node_count, sizeof(uint32_t));
    for (uint32_t side = 0; side < draft->side_count; side++) {
        hierarchy->sides[side].ranges = iso_arena_array(arena, (size_t)node_count + 1, sizeof(iso_link_range));
    }
    if (arena->failed) {
        return ISO_OUT_OF_MEMORY;
    }
    rank_nodes(draft, hierarchy);
    for (uint32_t side = 0; side < draft->side_count; side++) {
        measure_side(draft, side, hierarchy);
        const uint32_t link_count = hierarchy->sides[side].ranges[node_count].first_link;
        hierarchy->sides[side].links = iso_arena_array(arena, link_count, sizeof(iso_link));
    }
    hierarchy->sides[ISO_IN] = hierarchy->sides[draft->side_count - 1];
    hierarchy->shortcuts = iso_arena_array(arena, hierarchy->shortcut_count, sizeof(iso_shortcut));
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

// ---- The least cost between every two nodes of the core, and the link that ends each path: a Dijkstra search per row.

enum {
    MIN_PARALLEL_ROWS = 32
};

// For each outgoing link of the core, its place among the incoming links of its far end.
static void find_twins(const iso_hierarchy *hierarchy, uint16_t *twins) {
    const iso_hierarchy_side *out = &hierarchy->sides[ISO_OUT];
    const iso_hierarchy_side *in = &hierarchy->sides[ISO_IN];
    for (uint32_t rank = hierarchy->core_start; rank < hierarchy->node_count; rank++) {
        for (uint32_t link = out->ranges[rank].first_link; link < out->ranges[rank + 1].first_link; link++) {
            const uint32_t far_end = out->links[link].node;
            *twins++ = (uint16_t)(iso_find_link(in, far_end, rank) - in->ranges[far_end].first_link);
        }
    }
}

static void fill_row(const iso_hierarchy *hierarchy, const uint16_t *twins, iso_node_heap heap, uint32_t origin) {
    const uint32_t core_start = hierarchy->core_start;
    const size_t size = iso_core_size(hierarchy);
    const iso_link_range *ranges = hierarchy->sides[ISO_OUT].ranges + core_start;
    const iso_link *links = hierarchy->sides[ISO_OUT].links;
    double *costs = hierarchy->core_costs + origin * size;
    uint16_t *last_links = hierarchy->core_last_links + origin * size;
    for (size_t i = 0; i < size; i++) {
        costs[i] = INFINITY;
        last_links[i] = 0;
    }
    costs[origin] = 0;
    iso_node_heap_offer(&heap, origin, 0);
    while (heap.size > 0) {
        const uint32_t node = iso_node_heap_pop(&heap);
        const double here = costs[node];
        for (uint32_t link = ranges[node].first_link, end = ranges[node + 1].first_link; link < end; link++) {
            const uint32_t next = links[link].node - core_start;
            const double cost = here + iso_link_cost(&links[link]);
            if (cost < costs[next]) {
                iso_node_heap_offer(&heap, next, cost);
                costs[next] = cost;
                last_links[next] = twins[link - ranges[0].first_link];
            }
        }
    }
}

static iso_status tabulate_core(const iso_context *context, iso_hierarchy *hierarchy) {
    const uint32_t size = iso_core_size(hierarchy);
    hierarchy->core_costs = iso_arena_array(&hierarchy->arena, (size_t)size * size, sizeof(double));
    hierarchy->core_last_links = iso_arena_array(&hierarchy->arena, (size_t)size * size, sizeof(uint16_t));
    if (hierarchy->arena.failed) {
        return ISO_OUT_OF_MEMORY;
    }
    const int32_t threads = size >= MIN_PARALLEL_ROWS ? context->threads : 1;
    const iso_link_range *ranges = hierarchy->sides[ISO_OUT].ranges + hierarchy->core_start;
    iso_arena temporary = {.allocator = context->allocator};
    uint16_t *twins = iso_arena_array(&temporary, ranges[size].first_link - ranges[0].first_link, sizeof(uint16_t));
    iso_node_heap *heaps = iso_arena_array(&temporary, (size_t)threads, sizeof(iso_node_heap));
    for (int32_t thread = 0; !temporary.failed && thread < threads; thread++) {
        heaps[thread] = iso_node_heap_create(&temporary, size);
    }
    if (!temporary.failed) {
        find_twins(hierarchy, twins);
        ISO_OMP(parallel for schedule(dynamic, 8) num_threads(threads))
        for (int64_t origin = 0; origin < size; origin++) {
            fill_row(hierarchy, twins, heaps[ISO_THREAD_NUMBER()], (uint32_t)origin);
        }
    }
    iso_arena_free(temporary);
    return temporary.failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}

// ---- The router.

enum {
    HIERARCHY_BYTES_PER_NODE = 285
};

iso_status iso_hierarchy_build(const iso_network *network, iso_table_budget budget, const iso_context *context,
                               iso_hierarchy *hierarchy) {
    iso_status status = hierarchy != NULL
                            ? iso_router_begin(network, context->cpu, &hierarchy->arena, &hierarchy->snapper)
                            : ISO_OUT_OF_MEMORY;
    if (status != ISO_OK) {
        return status;
    }
    iso_draft draft;
    status = iso_contract(network, budget, context, &draft);
    status = status == ISO_OK ? lay_out(&draft, hierarchy) : status;
    iso_arena_free(draft.arena);
    if (status != ISO_OK) {
        return status;
    }
    iso_find_islands(network, hierarchy->islands);
    return draft.wants_table ? tabulate_core(context, hierarchy) : ISO_OK;
}

iso_status iso_hierarchy_create(const iso_network *network, const iso_context *context, iso_hierarchy **hierarchy) {
    const double nodes = network->node_count;
    const iso_table_budget budget = {ISO_LEAST_TABLE_PER_NODE * nodes, HIERARCHY_BYTES_PER_NODE * nodes};
    iso_hierarchy *made = iso_object_create(context, sizeof *made);
    iso_status status = iso_hierarchy_build(network, budget, context, made);
    *hierarchy = iso_object_finish(made, &status);
    return status;
}

uint32_t iso_hierarchy_node_count(const iso_hierarchy *hierarchy) {
    return hierarchy->node_count;
}

uint32_t iso_hierarchy_nearest_node(const iso_hierarchy *hierarchy, const iso_location *location) {
    return iso_snapper_nearest(&hierarchy->snapper, location);
}

void iso_hierarchy_destroy(iso_hierarchy *hierarchy) {
    iso_object_destroy(hierarchy);
}

void iso_hierarchy_route(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path) {
    const uint32_t start = iso_snapper_nearest(&hierarchy->snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest(&hierarchy->snapper, &query->to);
    iso_hierarchy_route_nodes(hierarchy, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(hierarchy, hierarchy, "exact", "contraction hierarchy with a table over its top; heavy preparation");
