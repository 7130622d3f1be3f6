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

#include "nav/router_variant.h"

enum {
    HIERARCHY_BYTES_PER_NODE = 285
};

static iso_status build_hierarchy(const iso_network *network, iso_table_budget budget, const iso_context *context,
                                  iso_hierarchy *hierarchy) {
    iso_draft draft;
    iso_status status = iso_contract(network, budget, context, &draft);
    if (status == ISO_OK) {
        status = iso_lay_out_hierarchy(&draft, hierarchy);
    }
    iso_draft_free(&draft);
    if (status == ISO_OK && draft.wants_table) {
        status = iso_tabulate_core(context, hierarchy);
    }
    return status;
}

iso_status iso_hierarchy_create_within(const iso_network *network, iso_table_budget budget, const iso_context *context,
                                       iso_hierarchy **hierarchy) {
    *hierarchy = NULL;
    iso_arena arena = {.allocator = context->allocator};
    uint32_t *islands = iso_arena_array(&arena, network->node_count, sizeof(uint32_t));
    iso_hierarchy *made = iso_arena_array(&arena, 1, sizeof(iso_hierarchy));
    if (made == NULL) {
        iso_arena_free(arena);
        return ISO_OUT_OF_MEMORY;
    }
    *made = (iso_hierarchy){.arena = arena, .node_count = network->node_count, .islands = islands};
    iso_status status = iso_snapper_create(network, context, &made->snapper);
    if (status == ISO_OK && !iso_arcs_are_valid(network)) {
        status = ISO_INVALID_ARGUMENT;
    }
    if (status == ISO_OK) {
        iso_find_islands(network, islands);
        status = build_hierarchy(network, budget, context, made);
    }
    if (status != ISO_OK) {
        iso_hierarchy_destroy(made);
        return status;
    }
    *hierarchy = made;
    return ISO_OK;
}

iso_status iso_hierarchy_create(const iso_network *network, const iso_context *context, iso_hierarchy **hierarchy) {
    const double nodes = network->node_count;
    const iso_table_budget budget = {ISO_LEAST_TABLE_PER_NODE * nodes, HIERARCHY_BYTES_PER_NODE * nodes};
    return iso_hierarchy_create_within(network, budget, context, hierarchy);
}

uint32_t iso_hierarchy_node_count(const iso_hierarchy *hierarchy) {
    return hierarchy->node_count;
}

void iso_hierarchy_destroy(iso_hierarchy *hierarchy) {
    if (hierarchy != NULL) {
        iso_snapper_destroy(hierarchy->was_read ? NULL : hierarchy->snapper);
        iso_arena_free(hierarchy->arena);
    }
}

void iso_hierarchy_route(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path) {
    const uint32_t start = iso_snapper_nearest(hierarchy->snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest(hierarchy->snapper, &query->to);
    iso_hierarchy_route_nodes(hierarchy, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(hierarchy, "contraction hierarchy with a table over its top; heavy preparation");
