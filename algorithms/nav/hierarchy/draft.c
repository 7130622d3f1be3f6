// The graph under contraction: lists of arcs that grow and shrink in one pool.
#include "nav/hierarchy/contract.h"

// Shortcuts are numbered in 31 bits.
#define MAX_POOL ((size_t)INT32_MAX)

static size_t room_for(size_t count) {
    return count + count / 2 + 4;
}

// Gives each list its room, and allocates a pool with more than enough for all. The caller fills it.
static iso_status allocate_pool(iso_draft *draft, iso_draft_arc **pool) {
    size_t needed = 0;
    for (uint32_t side = 0; side < draft->side_count; side++) {
        for (uint32_t node = 0; node < draft->node_count; node++) {
            iso_draft_list *list = &draft->lists[side][node];
            const size_t room = draft->states[node] == ISO_REMAINING ? room_for(list->count) : list->count;
            list->room = (uint32_t)room;
            needed += room;
        }
    }
    draft->arcs_room = needed + needed / 3;
    if (draft->arcs_room > MAX_POOL) {
        return ISO_TOO_LARGE;
    }
    *pool = iso_allocate(&draft->arena.allocator, draft->arcs_room, sizeof(iso_draft_arc));
    draft->arcs_used = 0;
    return *pool != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
}

static void move_list(iso_draft *draft, iso_draft_list *list, iso_draft_arc *pool) {
    memcpy(pool + draft->arcs_used, draft->arcs + list->first, list->count * sizeof(iso_draft_arc));
    list->first = (uint32_t)draft->arcs_used;
    draft->arcs_used += list->room;
}

static iso_status repack(iso_draft *draft) {
    iso_draft_arc *pool = NULL;
    const iso_status status = allocate_pool(draft, &pool);
    if (status != ISO_OK) {
        return status;
    }
    for (uint32_t node = 0; node < draft->node_count; node++) {
        for (uint32_t side = 0; side < draft->side_count; side++) {
            move_list(draft, &draft->lists[side][node], pool);
        }
    }
    iso_release(&draft->arena.allocator, draft->arcs);
    draft->arcs = pool;
    return ISO_OK;
}

static iso_status copy_graph(const iso_route_graph *graph, iso_draft *draft) {
    draft->side_count = graph->side_count;
    draft->states = iso_arena_zeroed(&draft->arena, graph->node_count, sizeof(uint8_t));
    draft->contracted = iso_arena_array(&draft->arena, graph->node_count, sizeof(uint32_t));
    draft->remaining = iso_arena_array(&draft->arena, graph->node_count, sizeof(uint32_t));
    for (uint32_t side = 0; side < graph->side_count; side++) {
        draft->lists[side] = iso_arena_array(&draft->arena, graph->node_count, sizeof(iso_draft_list));
    }
    draft->lists[ISO_IN] = draft->lists[graph->side_count - 1];
    if (draft->arena.failed) {
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t node = 0; node < graph->node_count; node++) {
        draft->remaining[draft->remaining_count++] = node;
        for (uint32_t side = 0; side < graph->side_count; side++) {
            draft->lists[side][node].count = graph->sides[side].starts[node + 1] - graph->sides[side].starts[node];
        }
    }
    const iso_status status = allocate_pool(draft, &draft->arcs);
    for (uint32_t node = 0; status == ISO_OK && node < graph->node_count; node++) {
        for (uint32_t side = 0; side < graph->side_count; side++) {
            iso_draft_list *list = &draft->lists[side][node];
            const iso_link *links = graph->sides[side].links + graph->sides[side].starts[node];
            list->first = (uint32_t)draft->arcs_used;
            draft->arcs_used += list->room;
            for (uint32_t i = 0; i < list->count; i++) {
                draft->arcs[list->first + i] = (iso_draft_arc){iso_link_cost(&links[i]), links[i].node, ISO_NO_NODE};
            }
        }
    }
    return status;
}

iso_status iso_draft_create(const iso_network *network, const iso_context *context, iso_draft *draft) {
    *draft = (iso_draft){.node_count = network->node_count, .arena = {.allocator = context->allocator}};
    iso_arena temporary = {.allocator = context->allocator};
    iso_route_graph graph;
    iso_status status = iso_route_graph_build(network, &temporary, &temporary, &graph);
    if (status == ISO_OK) {
        status = copy_graph(&graph, draft);
    }
    iso_arena_free(temporary);
    return status;
}

void iso_draft_free(iso_draft *draft) {
    iso_release(&draft->arena.allocator, draft->arcs);
    iso_arena_free(draft->arena);
}

iso_status iso_draft_append(iso_draft *draft, uint32_t side, uint32_t node, iso_draft_arc arc) {
    iso_draft_list *list = &draft->lists[side][node];
    if (list->count == list->room) {
        const size_t room = room_for(list->count);
        if (draft->arcs_used + room <= draft->arcs_room) {
            list->room = (uint32_t)room;
            move_list(draft, list, draft->arcs);
        } else {
            const iso_status status = repack(draft);
            if (status != ISO_OK) {
                return status;
            }
        }
    }
    draft->arcs[list->first + list->count++] = arc;
    return ISO_OK;
}

void iso_draft_tidy(const iso_draft *draft, uint32_t side, uint32_t node, uint32_t *places) {
    iso_draft_list *list = &draft->lists[side][node];
    iso_draft_arc *arcs = draft->arcs + list->first;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const iso_draft_arc arc = arcs[i];
        if (draft->states[arc.node] == ISO_CONTRACTED) {
            continue;
        }
        if (places[arc.node] == 0) {
            arcs[kept++] = arc;
            places[arc.node] = kept;
        } else if (arc.cost < arcs[places[arc.node] - 1].cost) {
            arcs[places[arc.node] - 1] = arc;
        }
    }
    list->count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        places[arcs[i].node] = 0;
    }
}
