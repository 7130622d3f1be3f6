// Networks as inputs. An input is a Network, variants get an iso_network, and a query is one location or two.
#ifndef HARNESS_PROBLEMS_INPUTS_NETWORK_H
#define HARNESS_PROBLEMS_INPUTS_NETWORK_H

#include "datasets/networks/drawing.h"
#include "harness/model/problem.h"

extern const InputKind network_kind;
extern const SuiteInput network_suite[];
// A network has arcs only for queries of two locations.
extern const CaseKind network_cases;

// One location, drawn evenly in the bounds of a world, which is drawn in proportion to its nodes.
extern const QueryKind location_queries;

// mesh.c: networks that have navigation meshes. An input starts with a Network, variants get an iso_navmesh_input, and
// a query is two locations.
extern const InputKind mesh_kind;
extern const SuiteInput mesh_suite[];
extern const CaseKind mesh_cases;
extern const QueryKind mesh_trips;

// The members of a QueryKind for an iso_route_query. Seeded ones are even pairs of nodes.
bool seeded_trips(Workload *workload, Random *random, size_t count, GError **error);
bool read_locations(Workload *workload, const char *path, GError **error);
void write_locations(const Workload *workload, FILE *stream);
const char *describe_trip(const void *input, const void *query);

// As "world:x:y:z", after a space unless it is the first. It needs no quotes in CSV.
void append_location(GString *text, const Network *network, const iso_location *location);

// "(1, 0, 2.5)"
const char *describe_position(const Network *network, iso_vec3 position);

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

// NULL if there is none.
const iso_arc *nav_find_arc(const iso_network *graph, uint32_t from, uint32_t to);

// What a command's node number becomes if it is negative or too large. No network has it.
#define NAV_IMPOSSIBLE_NODE (ISO_NO_NODE - 1)

static inline uint32_t nav_node_from_number(double number) {
    return number >= 0 && number < NAV_IMPOSSIBLE_NODE ? (uint32_t)number : NAV_IMPOSSIBLE_NODE;
}

typedef struct NavBounds {
    iso_vec3 low, high;
} NavBounds;

// Of an empty world, `low` is above `high`.
NavBounds nav_world_bounds(const iso_network *graph, uint32_t world);
void nav_bounds_include(NavBounds *bounds, iso_vec3 position);

#endif
