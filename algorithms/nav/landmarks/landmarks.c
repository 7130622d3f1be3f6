// route/landmarks: A* with lower bounds from the triangle inequality (ALT: Goldberg and Harrelson, 2005).
//
// Every node knows its distance from a few far-flung landmarks of its island. A route from it to the goal costs at
// least the difference between their distances from any of them. That owes nothing to positions, so it holds across
// portals and for costs below length.
//
// Costs: preparation is about 20 whole searches. It keeps 154 bytes a node and 12 an arc.
#include "nav/landmarks/landmarks.h"

#include "nav/router_variant.h"

static iso_status build(const iso_network *network, const iso_context *context, iso_landmarks *landmarks) {
    iso_arena temporary = {.allocator = context->allocator};
    iso_route_graph graph;
    landmarks->islands = iso_arena_array(&landmarks->arena, network->node_count, sizeof(uint32_t));
    landmarks->potentials = iso_arena_array(&landmarks->arena, network->node_count, sizeof(iso_potentials));
    iso_status status = iso_route_graph_build(network, &landmarks->arena, &temporary, &graph);
    if (status == ISO_OK) {
        landmarks->out = graph.sides[ISO_OUT];
        landmarks->two_way = graph.side_count == 1;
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

void iso_landmarks_route(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path) {
    const uint32_t start = iso_snapper_nearest(landmarks->snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest(landmarks->snapper, &query->to);
    iso_landmarks_route_nodes(landmarks, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(landmarks, "A* with lower bounds from landmarks, valid across portals; light preparation");
