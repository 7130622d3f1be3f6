// route/landmarks: A* with lower bounds from the triangle inequality (ALT: Goldberg and Harrelson, 2005).
//
// Every node knows its distance from a few far-flung landmarks of its island. A route from it to the goal costs at
// least the difference between their distances from any of them. That owes nothing to positions, so it holds across
// portals and for costs below length.
//
// Dearer arcs leave those bounds valid, so a door can lock without a new preparation.
//
// Costs: preparation is about 20 whole searches. It keeps 154 bytes a node and 20 an arc, or 32 if any is one-way.
#include "nav/landmarks/landmarks.h"

#include "nav/router_variant.h"

static iso_adjacency copy_adjacency(const iso_adjacency *adjacency, uint32_t node_count, iso_arena *arena) {
    const size_t link_count = adjacency->starts[node_count];
    iso_adjacency copy = {.starts = iso_arena_array(arena, (size_t)node_count + 1, sizeof(uint32_t))};
    copy.links = iso_arena_array(arena, link_count, sizeof(iso_link));
    if (!arena->failed) {
        memcpy(copy.starts, adjacency->starts, ((size_t)node_count + 1) * sizeof(uint32_t));
        memcpy(copy.links, adjacency->links, link_count * sizeof(iso_link));
    }
    return copy;
}

static iso_status keep_arcs(const iso_route_graph *graph, iso_landmarks *landmarks) {
    const uint32_t link_count = graph->sides[ISO_OUT].starts[graph->node_count];
    landmarks->two_way = graph->side_count == 1;
    landmarks->out = graph->sides[ISO_OUT];
    landmarks->in = landmarks->two_way ? landmarks->out
                                       : copy_adjacency(&graph->sides[ISO_IN], graph->node_count, &landmarks->arena);
    landmarks->base_costs = iso_arena_array(&landmarks->arena, link_count, sizeof(double));
    for (uint32_t link = 0; landmarks->base_costs != NULL && link < link_count; link++) {
        landmarks->base_costs[link] = iso_link_cost(&landmarks->out.links[link]);
    }
    return landmarks->arena.failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}

static iso_status build(const iso_network *network, const iso_context *context, iso_landmarks *landmarks) {
    iso_arena temporary = {.allocator = context->allocator};
    iso_route_graph graph;
    landmarks->islands = iso_arena_array(&landmarks->arena, network->node_count, sizeof(uint32_t));
    landmarks->potentials = iso_arena_array(&landmarks->arena, network->node_count, sizeof(iso_potentials));
    iso_status status = iso_route_graph_build(network, &landmarks->arena, &temporary, &graph);
    if (status == ISO_OK) {
        status = keep_arcs(&graph, landmarks);
    }
    if (status == ISO_OK) {
        status = iso_measure_landmarks(&graph, iso_find_islands(network, landmarks->islands), context, landmarks);
    }
    iso_arena_free(temporary);
    return status;
}

iso_status iso_landmarks_create(const iso_network *network, const iso_context *context, iso_landmarks **landmarks) {
    *landmarks = NULL;
    iso_arena arena = {.allocator = context->allocator};
    iso_landmarks *made = iso_arena_array(&arena, 1, sizeof *made);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    *made = (iso_landmarks){.arena = arena, .cpu = context->cpu, .node_count = network->node_count};
    iso_status status = iso_snapper_create(network, context, &made->snapper);
    if (status == ISO_OK) {
        status = iso_arcs_are_valid(network) ? build(network, context, made) : ISO_INVALID_ARGUMENT;
    }
    if (status != ISO_OK) {
        iso_landmarks_destroy(made);
        return status;
    }
    *landmarks = made;
    return ISO_OK;
}

void iso_landmarks_destroy(iso_landmarks *landmarks) {
    if (landmarks != NULL) {
        iso_snapper_destroy(landmarks->snapper);
        iso_arena_free(landmarks->arena);
    }
}

uint32_t iso_landmarks_link(const iso_landmarks *landmarks, uint32_t from, uint32_t to) {
    if (from >= landmarks->node_count) {
        return ISO_NO_LINK;
    }
    const iso_adjacency out = landmarks->out;
    uint32_t first = out.starts[from];
    for (uint32_t end = out.starts[from + 1]; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        first = out.links[middle].node < to ? middle + 1 : first;
        end = out.links[middle].node < to ? end : middle;
    }
    return first < out.starts[from + 1] && out.links[first].node == to ? first : ISO_NO_LINK;
}

iso_status iso_landmarks_set_cost(iso_landmarks *landmarks, uint32_t from, uint32_t to, double cost) {
    const uint32_t link = iso_landmarks_link(landmarks, from, to);
    if (link == ISO_NO_LINK || !(cost >= landmarks->base_costs[link])) {
        return ISO_INVALID_ARGUMENT;
    }
    landmarks->out.links[link] = iso_make_link(cost, to);
    return ISO_OK;
}

iso_status iso_landmarks_restore_cost(iso_landmarks *landmarks, uint32_t from, uint32_t to) {
    const uint32_t link = iso_landmarks_link(landmarks, from, to);
    return link != ISO_NO_LINK ? iso_landmarks_set_cost(landmarks, from, to, landmarks->base_costs[link])
                               : ISO_INVALID_ARGUMENT;
}

uint32_t iso_landmarks_nearest_node(const iso_landmarks *landmarks, const iso_location *location) {
    return iso_snapper_nearest(landmarks->snapper, location);
}

void iso_landmarks_route(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path) {
    const uint32_t start = iso_snapper_nearest(landmarks->snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest(landmarks->snapper, &query->to);
    iso_landmarks_route_nodes(landmarks, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(landmarks, "A* with lower bounds from landmarks, valid across portals; light preparation");
