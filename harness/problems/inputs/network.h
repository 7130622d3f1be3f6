// What snap and route share: their input is a Network, and a query is a row of locations, one or two.
#ifndef HARNESS_PROBLEMS_INPUTS_NETWORK_H
#define HARNESS_PROBLEMS_INPUTS_NETWORK_H

#include "datasets/networks/network.h"
#include "harness/model/problem.h"

extern const InputKind network_kind;
extern const Problem snap_problem;
extern const Problem route_problem;

// SuiteInput.recipe
typedef struct NetworkRecipe {
    uint32_t nodes, interiors;
} NetworkRecipe;

static inline const iso_network *nav_graph(const Workload *workload) {
    return &((const Network *)workload->input)->graph;
}

static inline size_t nav_ends(const Array *queries) {
    return queries->item_size / sizeof(iso_location);
}

static inline bool nav_world_has(const iso_network *graph, uint32_t world, uint32_t node) {
    return node >= graph->world_starts[world] && node < graph->world_starts[world + 1];
}

iso_location nav_location_of(const Network *network, uint32_t node);

// NULL if there is none.
const iso_arc *nav_find_arc(const iso_network *graph, uint32_t from, uint32_t to);

// As the contracts round it. The judges do not share this with the variants that they judge.
static inline float nav_squared_distance(iso_vec3 a, iso_vec3 b) {
    const iso_vec3 offset = {a.x - b.x, a.y - b.y, a.z - b.z};
    return (offset.x * offset.x + offset.y * offset.y) + offset.z * offset.z;
}

typedef struct NavBounds {
    iso_vec3 low, high;
} NavBounds;

// Of an empty world, `low` is above `high`.
NavBounds nav_world_bounds(const iso_network *graph, uint32_t world);
void nav_bounds_include(NavBounds *bounds, iso_vec3 position);

#endif
