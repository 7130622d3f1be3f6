// route/labels: hub labels (Abraham, Delling, Goldberg and Werneck, 2012) that end at a table, as in transit node
// routing (Bast, Funke, Sanders and Schultes, 2007).
//
// It starts from a hierarchy with a larger table, and stores for each node where a climb from it would lead: the dozen
// nodes by which it enters the core, and the hubs below the core at which a short path can turn. A query looks up each
// pair of entries, and compares the local hubs only if the ends are near each other. Every shortcut's nodes are stored
// too, so the path is some dozens of copies. Where the memory budget runs out, the lowest nodes go without local hubs,
// and then without entries; a query climbs from them to nodes that have some.
//
// Costs: preparation takes up to about twice as long as a hierarchy's. It keeps at most 1,000 bytes a node by default.
#include "nav/labels/labels.h"

#include "nav/router_variant.h"

enum {
    DEFAULT_BYTES_PER_NODE = 1000,
    DEFAULT_LEAST_BYTES = 1 << 16,
    DEFAULT_MOST_BYTES = 1 << 30,
    UNSAVED_BYTES = 1 << 13, // structures, and the padding of arrays
    HUB_BYTES = sizeof(uint32_t) + sizeof(double),
};

// How the budget is shared, in bytes a node: the table gets a part of what a bare hierarchy usually leaves.
enum {
    USUAL_BARE_BYTES = 200,
    TABLE_PERCENT = 40,
    MOST_TABLE_BYTES = 500, // more takes longer to fill than it is worth
    RUN_PERCENT = 30,       // of what is left then
};

iso_labels *iso_labels_around(iso_hierarchy *hierarchy, const iso_context *context) {
    iso_arena arena = {.allocator = context->allocator};
    iso_labels *labels = iso_arena_array(&arena, 1, sizeof *labels);
    if (labels == NULL) {
        iso_hierarchy_destroy(hierarchy);
        return NULL;
    }
    *labels = (iso_labels){.arena = arena, .hierarchy = hierarchy};
    return labels;
}

static double find_cheapest_arc(const iso_network *network) {
    double cheapest = INFINITY;
    for (uint32_t i = 0, count = iso_arc_count(network); i < count; i++) {
        const iso_arc arc = network->arcs[i];
        cheapest = arc.from != arc.to && arc.cost < cheapest ? arc.cost : cheapest;
    }
    return cheapest;
}

// How many items of this size fit in a percentage of what is left of the budget.
static uint32_t items_that_fit(const iso_labels *labels, double budget, double percent, double size) {
    const double left = budget - UNSAVED_BYTES - (double)iso_labels_save(labels, NULL, 0);
    return (uint32_t)fmin(fmax(left * percent / 100 / size, 0), INT32_MAX);
}

static iso_status spend_budget(iso_labels *labels, double budget, const iso_context *context) {
    iso_status status = iso_build_runs(labels, items_that_fit(labels, budget, RUN_PERCENT, sizeof(uint32_t)));
    for (iso_hub_kind kind = ISO_ENTRIES; status == ISO_OK && kind <= ISO_LOCAL_HUBS; kind++) {
        status = iso_build_labels(labels, kind, items_that_fit(labels, budget, 100, HUB_BYTES), context);
    }
    return status == ISO_OK ? iso_mark_regions(labels) : status;
}

iso_status iso_labels_create_within(const iso_network *network, size_t bytes, const iso_context *context,
                                    iso_labels **labels) {
    *labels = NULL;
    const double nodes = network->node_count;
    const double budget = (double)bytes;
    const double share = (budget - USUAL_BARE_BYTES * nodes) * TABLE_PERCENT / 100;
    const double table = fmin(fmax(share, ISO_LEAST_TABLE_PER_NODE * nodes), MOST_TABLE_BYTES * nodes);
    iso_hierarchy *hierarchy = NULL;
    iso_status status = iso_hierarchy_create_within(network, (iso_table_budget){.table = table}, context, &hierarchy);
    if (status != ISO_OK) {
        return status;
    }
    iso_labels *made = iso_labels_around(hierarchy, context);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    made->cheapest_arc = find_cheapest_arc(network);
    status = spend_budget(made, budget, context);
    if (status != ISO_OK) {
        iso_labels_destroy(made);
        return status;
    }
    *labels = made;
    return ISO_OK;
}

iso_status iso_labels_create(const iso_network *network, const iso_context *context, iso_labels **labels) {
    const double bytes = (double)DEFAULT_BYTES_PER_NODE * network->node_count;
    return iso_labels_create_within(network, (size_t)fmin(fmax(bytes, DEFAULT_LEAST_BYTES), DEFAULT_MOST_BYTES),
                                    context, labels);
}

void iso_labels_destroy(iso_labels *labels) {
    if (labels != NULL) {
        iso_hierarchy_destroy(labels->hierarchy);
        iso_arena_free(labels->arena);
    }
}

uint32_t iso_labels_node_count(const iso_labels *labels) {
    return labels->hierarchy->node_count;
}

uint32_t iso_labels_nearest_node(const iso_labels *labels, const iso_location *location) {
    return iso_snapper_nearest(labels->hierarchy->snapper, location);
}

iso_status iso_labels_create_scratch(const iso_labels *labels, const iso_context *context,
                                     iso_labels_scratch **scratch) {
    *scratch = NULL;
    iso_hierarchy_scratch *search = NULL;
    const iso_status status = iso_hierarchy_create_scratch(labels->hierarchy, context, &search);
    if (status != ISO_OK) {
        return status;
    }
    iso_labels_scratch made = {.search = search, .core_hops = search->hops, .goal_hops = search->hops};
    made.stack = iso_arena_array(&search->arena, (size_t)labels->hierarchy->depth + 1, sizeof(iso_hop));
    made.core_hops.items = iso_arena_array(&search->arena, (size_t)search->hops.room + 1, sizeof(iso_hop));
    made.goal_hops.items = iso_arena_array(&search->arena, (size_t)search->hops.room + 1, sizeof(iso_hop));
    made.core_costs = iso_arena_array(&search->arena, iso_core_size(labels->hierarchy), sizeof(double));
    *scratch = iso_arena_array(&search->arena, 1, sizeof **scratch);
    if (*scratch == NULL) {
        iso_hierarchy_destroy_scratch(search);
        return ISO_OUT_OF_MEMORY;
    }
    **scratch = made;
    return ISO_OK;
}

void iso_labels_destroy_scratch(iso_labels_scratch *scratch) {
    if (scratch != NULL) {
        iso_hierarchy_destroy_scratch(scratch->search);
    }
}

void iso_labels_route(const iso_labels *labels, iso_labels_scratch *scratch, const iso_route_query *query,
                      iso_path_order order, iso_path *path) {
    const uint32_t start = iso_labels_nearest_node(labels, &query->from);
    const uint32_t goal = iso_labels_nearest_node(labels, &query->to);
    iso_labels_route_nodes(labels, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(labels, "hub labels that end at a table, with every shortcut unpacked; the most memory");
