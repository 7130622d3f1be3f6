#include "nav/route_graph.h"

// Leaves each list sorted by node, as the arcs come sorted by their origin.
static iso_adjacency list_incoming(const iso_network *network, iso_arena *arena) {
    const uint32_t arc_count = iso_arc_count(network);
    iso_adjacency in = {0};
    in.starts = iso_arena_zeroed(arena, (size_t)network->node_count + 2, sizeof(uint32_t));
    in.links = iso_arena_array(arena, arc_count, sizeof(iso_link));
    if (arena->failed) {
        return in;
    }
    for (uint32_t i = 0; i < arc_count; i++) {
        in.starts[network->arcs[i].to + 2] += network->arcs[i].from != network->arcs[i].to;
    }
    for (uint32_t node = 0; node < network->node_count; node++) {
        in.starts[node + 2] += in.starts[node + 1];
    }
    for (uint32_t i = 0; i < arc_count; i++) {
        const iso_arc arc = network->arcs[i];
        if (arc.from != arc.to) {
            in.links[in.starts[arc.to + 1]++] = iso_make_link(arc.cost, arc.from);
        }
    }
    return in;
}

static bool repeats_a_pair(const iso_adjacency *sorted, uint32_t node_count) {
    bool repeats = false;
    for (uint32_t node = 0; node < node_count; node++) {
        for (uint32_t i = sorted->starts[node]; i + 1 < sorted->starts[node + 1]; i++) {
            repeats |= sorted->links[i].node == sorted->links[i + 1].node;
        }
    }
    return repeats;
}

static iso_adjacency transpose(const iso_adjacency *in, uint32_t node_count, iso_arena *arena) {
    const uint32_t link_count = in->starts[node_count];
    iso_adjacency out = {0};
    out.starts = iso_arena_zeroed(arena, (size_t)node_count + 2, sizeof(uint32_t));
    out.links = iso_arena_array(arena, link_count, sizeof(iso_link));
    if (arena->failed) {
        return out;
    }
    for (uint32_t i = 0; i < link_count; i++) {
        out.starts[in->links[i].node + 2]++;
    }
    for (uint32_t node = 0; node < node_count; node++) {
        out.starts[node + 2] += out.starts[node + 1];
    }
    for (uint32_t node = 0; node < node_count; node++) {
        for (uint32_t i = in->starts[node]; i < in->starts[node + 1]; i++) {
            out.links[out.starts[in->links[i].node + 1]++] = iso_make_link(iso_link_cost(&in->links[i]), node);
        }
    }
    return out;
}

iso_status iso_route_graph_build(const iso_network *network, iso_arena *arena, iso_route_graph *graph) {
    const uint32_t node_count = network->node_count;
    iso_arena temporary = {.allocator = arena->allocator};
    const iso_adjacency in = list_incoming(network, &temporary);
    arena->failed |= temporary.failed;
    const iso_adjacency out = arena->failed ? in : transpose(&in, node_count, arena);
    const bool repeats = !arena->failed && repeats_a_pair(&in, node_count);
    const bool two_way =
        arena->failed || (memcmp(in.starts, out.starts, ((size_t)node_count + 1) * sizeof(uint32_t)) == 0 &&
                          memcmp(in.links, out.links, out.starts[node_count] * sizeof(iso_link)) == 0);
    iso_arena_free(temporary);
    *graph = (iso_route_graph){node_count, two_way ? 1 : 2, {out, two_way ? out : transpose(&out, node_count, arena)}};
    return arena->failed ? ISO_OUT_OF_MEMORY : repeats ? ISO_INVALID_ARGUMENT : ISO_OK;
}

uint32_t iso_find_islands(const iso_network *network, uint32_t *islands) {
    uint32_t *parents = islands;
    for (uint32_t node = 0; node < network->node_count; node++) {
        parents[node] = node;
    }
    const uint32_t arc_count = iso_arc_count(network);
    for (uint32_t i = 0; i < arc_count; i++) {
        iso_join_sets(parents, network->arcs[i].from, network->arcs[i].to);
    }
    // A parent is a lower node, so it already holds its island's number.
    uint32_t island_count = 0;
    for (uint32_t node = 0; node < network->node_count; node++) {
        islands[node] = parents[node] == node ? island_count++ : islands[parents[node]];
    }
    return island_count;
}
