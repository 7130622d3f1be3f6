// The least cost between every two nodes of the core, and the link that ends each path: a Dijkstra search per row.
#include "common/platform.h"
#include "nav/hierarchy/hierarchy.h"
#include "nav/node_heap.h"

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

iso_status iso_tabulate_core(const iso_context *context, iso_hierarchy *hierarchy) {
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
