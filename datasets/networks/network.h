// A navigation network in memory, and the builder that every reader and generator makes it with.
#ifndef DATASETS_NETWORKS_NETWORK_H
#define DATASETS_NETWORKS_NETWORK_H

#include "datasets/common/error.h"
#include "datasets/common/number.h"
#include "isobench/navmesh.h"

#include <stdio.h>

enum {
    NETWORK_MAX_GENERATED_NODES = 2000000
};

typedef struct Network {
    iso_network graph;                // owns its arrays
    char **world_names;               // in byte order, ending with NULL
    uint32_t grid_width, grid_height; // of a Moving AI map, and otherwise 0
    double origin[3]; // of the positions, in the coordinates of files; 0 unless those are too large for floats
    // By world, made of triangles; NULL if no world has any. Owns their arrays.
    iso_navmesh *meshes;
    iso_walker *walker;        // only with meshes
    iso_walk_sides walk_sides; // for the walker: a route must keep its sides where costs are not lengths
    // Only from Godot and OBJ files: the levels as they were read, and other names for worlds, with their own.
    GPtrArray *levels;
    GHashTable *aliases;
} Network;

void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

// Whether there is a world of this name or alias.
bool network_find_world(const Network *network, const char *name, uint32_t *world);

// The world that holds this node.
uint32_t network_world_of(const Network *network, uint32_t node);

static inline uint32_t network_size_of(const Network *network, uint32_t world) {
    return network->graph.world_starts[world + 1] - network->graph.world_starts[world];
}

// Empty if the world has none.
static inline iso_navmesh network_mesh_of(const Network *network, uint32_t world) {
    return network->meshes != NULL ? network->meshes[world] : (iso_navmesh){0};
}

// Moves both ends to a node of the triangle under them, so that no router starts behind a wall.
iso_route_query network_move_ends(const Network *network, iso_route_query query);

static inline bool network_has_origin(const Network *network) {
    return network->origin[0] != 0 || network->origin[1] != 0 || network->origin[2] != 0;
}

// A coordinate as files have it, along axis 0, 1 or 2.
NumberText network_format_coordinate(const Network *network, iso_vec3 position, size_t axis);

// The straight distance, in double precision.
double network_distance(iso_vec3 a, iso_vec3 b);

// The name of the world that a file stands for: its base name without the extension. For g_free.
char *network_world_name(const char *path);

typedef struct NetworkBuilder NetworkBuilder;

NetworkBuilder *network_builder_new(void);
void network_builder_free(NetworkBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetworkBuilder, network_builder_free)

// Nodes go into the world that was added last. Until `finish`, they are numbered from 0 in the order of adding.
bool network_add_world(NetworkBuilder *builder, const char *name, GError **error);
bool network_add_node(NetworkBuilder *builder, iso_vec3 position, GError **error);
uint32_t network_builder_node_count(const NetworkBuilder *builder);

// Copies the mesh, which is made of triangles. The world's nodes must be as isobench/navmesh.h makes them.
void network_add_mesh(NetworkBuilder *builder, const iso_navmesh *mesh);

// Connecting a pair again replaces its cost. An edge is an arc each way.
bool network_add_arc(NetworkBuilder *builder, uint32_t from, uint32_t to, double cost, GError **error);
bool network_add_edge(NetworkBuilder *builder, uint32_t a, uint32_t b, double cost, GError **error);

// Adds all the worlds of a graph, which have these names, with their nodes, arcs and any meshes.
bool network_add_graph(NetworkBuilder *builder, const iso_network *graph, const char *const *names,
                       const iso_navmesh *meshes, GError **error);

// Sorts the worlds by name and numbers the nodes accordingly. Afterwards the builder can only be freed.
Network *network_builder_finish(NetworkBuilder *builder, GError **error);

// Any network input: network JSON, a Moving AI map, Skelerealms resources or a folder of them, or a navmesh.
Network *network_load(const char *path, GError **error);

// The readers of single formats, which network_load chooses from. Errors start with the path.
Network *network_read_json(const char *path, GError **error);
Network *network_read_moving_ai(const char *path, GError **error);
Network *network_read_dimacs(const char *path, GError **error);

// An overworld and `interiors` interiors joined by portals, shortcuts included. The same on every machine. It is one
// island of exactly `nodes` nodes, which must be more than `interiors`.
Network *network_generate(uint32_t nodes, uint32_t interiors, uint64_t seed, GError **error);

// network_load gives the same network back, down to the order of each node's arcs.
void network_write_json(const Network *network, FILE *stream);

// Prepares and saves the router that the extension names: .hierarchy or .labels.
bool is_router_path(const char *path);
bool router_file_write(const Network *network, const char *path, int32_t threads, GError **error);

#endif
