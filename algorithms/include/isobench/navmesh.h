// Finds the shortest walks on the walkable polygons of a world. Makes a navigation network from those of several worlds
// and the doors between them, and turns its routes into walks.
#ifndef ISOBENCH_NAVMESH_H
#define ISOBENCH_NAVMESH_H

#include "isobench/nav.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ISO_MAX_POLYGON_CORNERS 1024

// For meshes in metres: above the rounding of transformed vertices, and far below any gap that is meant.
#define ISO_DEFAULT_WELD_DISTANCE 0.0005f

// The walkable surface of one world, in that world's coordinates. Without polygons, its arrays may be NULL.
typedef struct iso_navmesh {
    uint32_t vertex_count;
    uint32_t polygon_count;
    const iso_vec3 *vertices;       // finite
    const uint32_t *polygon_starts; // polygon p has the corners from polygon_starts[p] up to polygon_starts[p + 1]
    const uint32_t *corners;        // vertex numbers, three or more a polygon, in either direction; it may be concave
} iso_navmesh;

// Leads one way, at no cost. The way back is another door.
typedef struct iso_door {
    iso_location from, to; // finite, in worlds that exist
} iso_door;

typedef struct iso_navmesh_input {
    uint32_t world_count;
    uint32_t door_count;
    const iso_navmesh *meshes; // one for each world
    const iso_door *doors;
    float weld_distance; // positions at most this far apart on every axis count as one; 0 asks for equality
} iso_navmesh_input;

// Polygons are cut into triangles, which are neighbours where they share a side by position. A world's nodes are the
// middles of its triangles, then those of the shared sides, then the points of the mesh nearest to the ends of doors
// (without a mesh, the ends themselves). Edges join nodes of one triangle, so each stays on the mesh; it costs its
// length. A link, such as a jump or a ladder, is like a door, but stays in its world and costs its length.
//
// Returns ISO_INVALID_ARGUMENT for input that breaks the rules above, and ISO_TOO_LARGE beyond ISO_MAX_NODES or
// ISO_MAX_POLYGON_CORNERS. *network is then empty. The input is not kept. Uses one thread; calls may run concurrently.
iso_status iso_navmesh_build_linked_network(const iso_context *context, const iso_navmesh_input *input,
                                            const iso_door *links, uint32_t link_count, iso_network *network);

// Takes the context that built the network, and leaves the network empty.
void iso_navmesh_destroy_network(const iso_context *context, iso_network *network);

// A walk on one mesh, start first: both ends, each corner, and each place where the slope changes.
typedef struct iso_line {
    iso_vec3 *points;  // the caller's array
    uint32_t capacity; // four for each triangle of the mesh are always enough
    uint32_t count;    // 0 if there is no walk. If it is above the capacity, only the first points were written
} iso_line;

// Of the points that were written.
double iso_line_length(const iso_line *line);
double iso_line_length_from_above(const iso_line *line);

// Finds the walk between two positions of a world that is shortest as seen from above, without doors or links.
// - An end that is within the weld distance above or below a triangle stays where it is. Any other moves to the nearest
//   point of the mesh. Nobody stands on a triangle that has no area from above. Of equal triangles, the first counts.
// - A walk passes between triangles that share a side, so floors may lie above one another. From above it turns only
//   at vertices, even where the mesh folds back under itself.
// Never changes once created, so any number of threads may ask at once, each with a scratch object of its own.
typedef struct iso_shortest iso_shortest;
typedef struct iso_shortest_scratch iso_shortest_scratch;

// Enough for the index of most meshes.
#define ISO_DEFAULT_INDEX_BYTES 3600

// Keeps nothing of the input, whose doors are not read. Fails as building a network does, and leaves NULL.
// `index_bytes` is what an index may take for each triangle, and also limits the time of making it. A world whose index
// would be larger gets a slower one, or none. With 0, creating takes linear time and each query searches the mesh,
// which suits a few queries or a mesh that changes.
iso_status iso_shortest_create(const iso_navmesh_input *input, size_t index_bytes, const iso_context *context,
                               iso_shortest **shortest);
iso_status iso_shortest_create_scratch(const iso_shortest *shortest, const iso_context *context,
                                       iso_shortest_scratch **scratch);

// The positions are finite. There is no walk between two worlds. Allocates nothing.
void iso_shortest_walk(const iso_shortest *shortest, iso_shortest_scratch *scratch, const iso_route_query *query,
                       iso_line *line);

// Both accept NULL.
void iso_shortest_destroy_scratch(iso_shortest_scratch *scratch);
void iso_shortest_destroy(iso_shortest *shortest);

// iso_variant.calls for "walk", whose input is an iso_navmesh_input.
typedef struct iso_walk_calls {
    void (*walk)(const void *state, void *scratch, const iso_route_query *query, iso_line *line);
} iso_walk_calls;

extern const iso_variant iso_walk_visibility_variant; // the reference
extern const iso_variant iso_walk_interval_variant;   // iso_shortest without an index
extern const iso_variant iso_walk_shortest_variant;

// Relates positions and routes to the meshes. Never changes once created, so any number of threads may ask at once.
typedef struct iso_walker iso_walker;

// `network` was built from `input`, whose doors are not read here. A world without polygons may have any nodes. The
// arrays of the network must outlive the walker. ISO_INVALID_ARGUMENT if they do not fit.
iso_status iso_walker_create(const iso_navmesh_input *input, const iso_network *network, const iso_context *context,
                             iso_walker **walker);

// Accepts NULL.
void iso_walker_destroy(iso_walker *walker);

// The nearest point of the world's mesh to a finite position. Without a mesh, the location itself.
iso_location iso_walker_project(const iso_walker *walker, const iso_location *location);

// The nearest node of the triangle under a finite position: give this to a router, as the nearest of all nodes may be
// behind a wall. Without a mesh, or exactly on a node, the location itself. Allocates nothing.
iso_location iso_walker_node_under(const iso_walker *walker, const iso_location *location);

typedef struct iso_waypoint {
    iso_location location;
    bool is_jump; // it is reached by a door, a link or another arc that does not lie on a mesh
} iso_waypoint;

typedef struct iso_walk {
    iso_waypoint *waypoints; // start first: both ends, each corner, and each place where the slope changes
    uint32_t count;          // 0 if there is no path
    double length;           // doors have none
} iso_walk;

// On which side a walk passes an obstacle. The cheapest path between nodes does not always take the shorter one.
typedef enum iso_walk_sides {
    ISO_SAME_SIDES = 0,    // through the path's own triangles, and so clear of costly ground and closed arcs
    ISO_SHORTER_SIDES = 1, // between jumps, as iso_shortest_walk without an index
} iso_walk_sides;

// Pulls a path taut between the points of the mesh under the query's own positions. The walk stays on the mesh, and
// takes the same doors and links as the path, which is start first. Where there is no mesh, it follows the nodes.
// Allocates through the walker's context. On failure *walk is empty; ISO_INVALID_ARGUMENT for an unknown node.
iso_status iso_walker_straighten(const iso_walker *walker, const iso_route_query *query, const iso_path *path,
                                 iso_walk_sides sides, iso_walk *walk);

// Leaves the walk empty.
void iso_walker_destroy_walk(const iso_walker *walker, iso_walk *walk);

#ifdef __cplusplus
}
#endif

#endif
