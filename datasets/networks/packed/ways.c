#include "datasets/networks/packed/ways.h"

#include "datasets/networks/packed/entries.h"
#include "nav/node_heap.h"

// The table of the core saves most of a search, and is about a quarter of the file.
enum {
    TABLE_BYTES_PER_NODE = 45,
    MOST_TABLE_BYTES = 40 << 20,
};

void ways_clear(Ways *ways) {
    void *arrays[] = {ways->starts, ways->ends,       ways->halves,       ways->core_places,   ways->core_ways,
                      ways->costs,  ways->core_costs, ways->entry_starts, ways->entries.items, ways->zones};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_free(arrays[i]);
    }
    *ways = (Ways){0};
}

static int32_t find_way(const Ways *ways, size_t list, uint32_t end) {
    int32_t way = ways->starts[list];
    while (way < ways->starts[list + 1] && ways->ends[way] != (int32_t)end) {
        way++;
    }
    g_assert(way < ways->starts[list + 1]);
    return way;
}

static bool list_ways(const iso_draft *draft, Ways *ways, GError **error) {
    const uint32_t nodes = draft->node_count;
    ways->list_count = (size_t)draft->side_count * nodes;
    if ((ways->starts = try_allocate(ways->list_count + 1, sizeof(int32_t), error)) == NULL) {
        return false;
    }
    for (size_t list = 0; list < ways->list_count; list++) {
        ways->count += draft->lists[list / nodes][list % nodes].count;
        if (ways->count > INT32_MAX / 2) {
            return FAIL(error, "more than the limit of 2^30 arcs and shortcuts");
        }
        ways->starts[list + 1] = (int32_t)ways->count;
    }
    if ((ways->ends = try_allocate(ways->count, sizeof(int32_t), error)) == NULL ||
        (ways->costs = try_allocate(ways->count, sizeof(double), error)) == NULL ||
        (ways->halves = try_allocate(ways->count, 2 * sizeof(int32_t), error)) == NULL) {
        return false;
    }
    for (size_t list = 0; list < ways->list_count; list++) {
        const iso_draft_arc *arc = iso_draft_arcs(draft, (uint32_t)(list / nodes), (uint32_t)(list % nodes));
        for (int32_t way = ways->starts[list]; way < ways->starts[list + 1]; way++, arc++) {
            ways->ends[way] = (int32_t)arc->node;
            ways->costs[way] = arc->cost;
        }
    }
    return true;
}

static void find_halves(const iso_draft *draft, const Ways *ways) {
    for (uint32_t side = 0; side < draft->side_count; side++) {
        for (uint32_t node = 0; node < draft->node_count; node++) {
            const iso_draft_arc *arc = iso_draft_arcs(draft, side, node);
            int32_t *halves = &ways->halves[2 * (size_t)ways->starts[list_of(draft, side, node)]];
            for (uint32_t i = 0; i < draft->lists[side][node].count; i++, arc++) {
                const bool is_arc = arc->via == ISO_NO_NODE;
                *halves++ = is_arc ? ~(int32_t)arc->node : 2 * find_way(ways, list_of(draft, 1 - side, arc->via), node);
                *halves++ = is_arc ? ~(int32_t)node : 2 * find_way(ways, list_of(draft, side, arc->via), arc->node);
            }
        }
    }
}

static void fill_table_row(const iso_draft *draft, const Ways *ways, uint32_t row, iso_node_heap *heap) {
    double *costs = &ways->core_costs[row * ways->core_count];
    int32_t *last_ways = &ways->core_ways[row * ways->core_count];
    for (size_t place = 0; place < ways->core_count; place++) {
        costs[place] = place == row ? 0 : INFINITY;
    }
    iso_node_heap_offer(heap, row, 0);
    while (heap->size > 0) {
        const uint32_t place = iso_node_heap_pop(heap);
        const int32_t *starts = &ways->starts[draft->remaining[place]];
        for (int32_t way = starts[0]; way < starts[1]; way++) {
            const int32_t next = ways->core_places[ways->ends[way]];
            if (costs[place] + ways->costs[way] < costs[next]) {
                costs[next] = costs[place] + ways->costs[way];
                last_ways[next] = way;
                iso_node_heap_offer(heap, (uint32_t)next, costs[next]);
            }
        }
    }
}

// A core that is too large for a table is searched like the rest.
static bool fill_table(const iso_draft *draft, const iso_context *context, Ways *ways, GError **error) {
    ways->core_count = draft->wants_table ? draft->remaining_count : 0;
    ways->table_size = ways->core_count * ways->core_count;
    if ((ways->core_places = try_allocate(draft->node_count, sizeof(int32_t), error)) == NULL ||
        (ways->core_costs = try_allocate(ways->table_size, sizeof(double), error)) == NULL ||
        (ways->core_ways = try_allocate(ways->table_size, sizeof(int32_t), error)) == NULL) {
        return false;
    }
    memset(ways->core_places, 0xff, draft->node_count * sizeof(int32_t));
    for (size_t place = 0; place < ways->core_count; place++) {
        ways->core_places[draft->remaining[place]] = (int32_t)place;
    }
    iso_arena arena = {.allocator = context->allocator};
    iso_node_heap heap = iso_node_heap_create(&arena, (uint32_t)ways->core_count);
    for (uint32_t row = 0; !arena.failed && row < ways->core_count; row++) {
        fill_table_row(draft, ways, row, &heap);
    }
    iso_arena_free(arena);
    return !arena.failed || FAIL(error, "%s", iso_status_text(ISO_OUT_OF_MEMORY));
}

bool ways_prepare(const iso_network *graph, const uint8_t *zones, Ways *ways, GError **error) {
    const iso_context context = iso_default_context();
    const iso_table_budget budget = {fmin((double)TABLE_BYTES_PER_NODE * graph->node_count, MOST_TABLE_BYTES), 0};
    iso_draft draft;
    const iso_status status = iso_contract(graph, budget, &context, &draft);
    const bool ok = (status == ISO_OK || FAIL(error, "%s", iso_status_text(status))) &&
                    list_ways(&draft, ways, error) && fill_table(&draft, &context, ways, error) &&
                    entries_prepare(&draft, zones, ways, error);
    if (ok) {
        find_halves(&draft, ways);
    }
    iso_draft_free(&draft);
    return ok;
}
