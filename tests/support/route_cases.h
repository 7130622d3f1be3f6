// Networks that are hard for routers, and a plain search to judge them by.
#ifndef TESTS_SUPPORT_ROUTE_CASES_H
#define TESTS_SUPPORT_ROUTE_CASES_H

#include "datasets/common/random.h"
#include "datasets/networks/network.h"

typedef enum Shape {
    SHAPE_GRID,
    SHAPE_RING,
    SHAPE_HUBS,   // too many neighbours to contract
    SHAPE_RANDOM, // contraction gives up, and leaves a core without a table
    SHAPE_ISLANDS,
    SHAPE_COUNT,
} Shape;

typedef enum Costs {
    COSTS_EQUAL,
    COSTS_ROUNDED, // paths that are equal but for the order of their sums
    COSTS_MOSTLY_ZERO,
    COSTS_WIDE, // the small ones vanish beside the large
    COSTS_COUNT,
} Costs;

typedef struct ShapeRecipe {
    Shape shape;
    Costs costs;
    bool one_way;
    uint32_t nodes;
} ShapeRecipe;

enum {
    RECIPE_KINDS = 2 * SHAPE_COUNT * COSTS_COUNT
};

// Each number up to RECIPE_KINDS gives another kind.
ShapeRecipe numbered_recipe(uint32_t number, uint32_t nodes);

Network *shaped_network(Random *random, const ShapeRecipe *recipe);

// The least cost of each node, for g_free. An arc may cost INFINITY here.
double *plain_costs_from(const iso_network *network, uint32_t start);

void assert_same_cost(double cost, double expected);

// It must lead from start to goal along arcs, visit no node twice and cost `least`; or be empty if that is INFINITY.
void assert_cheapest_path(const iso_network *network, const iso_path *path, uint32_t start, uint32_t goal,
                          double least);

#endif
