#include "tests/support/route_cases.h"

#include <math.h>

enum {
    GRID_WIDTH = 20
};

ShapeRecipe numbered_recipe(uint32_t number, uint32_t nodes) {
    return (ShapeRecipe){number % SHAPE_COUNT, number / SHAPE_COUNT % COSTS_COUNT,
                         number % RECIPE_KINDS >= RECIPE_KINDS / 2, nodes};
}

static double draw_cost(Random *random, Costs costs) {
    switch (costs) {
    case COSTS_ROUNDED:
        return 0.1 * random_between(random, 1, 3);
    case COSTS_MOSTLY_ZERO:
        return random_chance(random, 0.7) ? 0 : random_unit(random);
    case COSTS_WIDE:
        return random_chance(random, 0.5) ? 1e19 : ldexp(1 + random_unit(random), random_between(random, -40, 20));
    default:
        return 1;
    }
}

// The node that a node's connection of this number leads to; past the last node for none.
static uint32_t draw_neighbour(Random *random, const ShapeRecipe *recipe, uint32_t node, uint32_t connection) {
    const uint32_t grid[] = {node + 1, node + GRID_WIDTH, node + GRID_WIDTH + 1};
    switch (recipe->shape) {
    case SHAPE_RING:
        return (node + connection % 2) % recipe->nodes;
    case SHAPE_HUBS:
        return connection == 2 ? node % 2 : grid[connection];
    case SHAPE_RANDOM:
        return random_below(random, recipe->nodes);
    case SHAPE_ISLANDS:
        return random_chance(random, 0.4) ? grid[connection] : ISO_NO_NODE;
    default:
        return grid[connection];
    }
}

Network *shaped_network(Random *random, const ShapeRecipe *recipe) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_assert_true(network_add_world(builder, "a", NULL));
    for (uint32_t node = 0; node < recipe->nodes; node++) {
        g_assert_true(network_add_node(builder, (iso_vec3){(float)node, 0, 0}, NULL));
    }
    for (uint32_t i = 0; i < 3 * recipe->nodes; i++) {
        const uint32_t node = i / 3;
        const uint32_t other = draw_neighbour(random, recipe, node, i % 3);
        if (other >= recipe->nodes) {
            continue;
        }
        const double cost = draw_cost(random, recipe->costs);
        g_assert_true(network_add_arc(builder, node, other, cost, NULL));
        if (!recipe->one_way || random_chance(random, 0.7)) {
            const double back = recipe->one_way ? draw_cost(random, recipe->costs) : cost;
            g_assert_true(network_add_arc(builder, other, node, back, NULL));
        }
    }
    return network_builder_finish(builder, NULL);
}

// Bellman and Ford's method, which shares nothing with the routers.
double *plain_costs_from(const iso_network *network, uint32_t start) {
    double *costs = g_new(double, network->node_count);
    for (uint32_t node = 0; node < network->node_count; node++) {
        costs[node] = node == start ? 0 : INFINITY;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const iso_arc *arc = network->arcs; arc < network->arcs + network->arc_starts[network->node_count];
             arc++) {
            if (costs[arc->from] + arc->cost < costs[arc->to]) {
                costs[arc->to] = costs[arc->from] + arc->cost;
                changed = true;
            }
        }
    }
    return costs;
}

void assert_same_cost(double cost, double expected) {
    if (cost != expected) {
        g_assert_cmpfloat(fabs(cost - expected), <=, 1e-9 * fmin(cost, expected));
    }
}

static double arc_cost(const iso_network *network, uint32_t from, uint32_t to) {
    for (uint32_t i = network->arc_starts[from]; i < network->arc_starts[from + 1]; i++) {
        if (network->arcs[i].to == to) {
            return network->arcs[i].cost;
        }
    }
    return INFINITY;
}

void assert_cheapest_path(const iso_network *network, const iso_path *path, uint32_t start, uint32_t goal,
                          double least) {
    if (least == INFINITY) {
        g_assert_cmpuint(path->length, ==, 0);
        g_assert_cmpfloat(path->cost, ==, 0);
        return;
    }
    g_assert_cmpuint(path->length, >, 0);
    g_assert_cmpuint(path->nodes[0], ==, start);
    g_assert_cmpuint(path->nodes[path->length - 1], ==, goal);
    g_autofree bool *seen = g_new0(bool, network->node_count);
    double sum = 0;
    for (uint32_t i = 0; i < path->length; i++) {
        g_assert_false(seen[path->nodes[i]]);
        seen[path->nodes[i]] = true;
        sum += i > 0 ? arc_cost(network, path->nodes[i - 1], path->nodes[i]) : 0;
    }
    assert_same_cost(sum, least);
    assert_same_cost(path->cost, least);
}
