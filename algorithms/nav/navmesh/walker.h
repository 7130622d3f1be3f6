// What walker.c, which follows a path through the triangles, shares with taut.c.
#ifndef ISOBENCH_NAV_NAVMESH_WALKER_H
#define ISOBENCH_NAV_NAVMESH_WALKER_H

#include "nav/navmesh/plan.h"

// One world's mesh and its nodes.
typedef struct mesh_floor {
    const mesh_plan *plan;
    uint32_t *side_nodes; // by side; ISO_NO_NODE for one that is not shared
    uint32_t *node_sides; // by node, counted from the first that lies on a side
    uint32_t side_node_count;
} mesh_floor;

// A step from the triangle of side `out` into that of its twin `in`.
typedef struct mesh_crossing {
    uint32_t out, in;
} mesh_crossing;

// Adds a step to a corridor, which is a list of them. Two steps over one side become one, or none.
void iso_mesh_cross(const mesh_floor *ground, mesh_list *corridor, mesh_crossing step);

// `from` lies in the first triangle of the corridor and `to` in its last. Changes the corridor until no line through
// it can be shortened, and appends that line as iso_vec3: its ends, and a point on each side. False without memory.
bool iso_mesh_pull_taut(const mesh_floor *ground, mesh_list *corridor, iso_vec3 from, iso_vec3 to, mesh_list *points);

#endif
