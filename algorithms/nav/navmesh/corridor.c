// A route through the middles of sides zigzags where triangles are long, so the cheapest one can pass an obstacle on
// the longer side. This looks for a better corridor: A* over several points of each shared side (Lanthier, Maheshwari
// and Sack, 1997). It takes about 270 bytes for each triangle of the world.
#include "nav/navmesh/walker.h"

#include "nav/node_heap.h"

enum {
    SIDE_POINTS = 5
};

// The outer ones are short of the vertices, so that it costs something to go round one.
static const double side_point_shares[SIDE_POINTS] = {0.001, 0.25, 0.5, 0.75, 0.999};

// Of point p, which lies on the side of node p / SIDE_POINTS. One more, the last, stands for the goal.
typedef struct side_point_label {
    double length;
    uint32_t previous; // ISO_NO_NODE after the start
    uint32_t side;     // the one in the triangle through which it was reached
} side_point_label;

typedef struct corridor_search {
    const mesh_floor *ground;
    mesh_point to;
    uint32_t goal_triangle, goal;
    side_point_label *labels;
    iso_node_heap heap;
} corridor_search;

static mesh_point side_point_position(const mesh_floor *ground, uint32_t point) {
    const uint32_t side = ground->node_sides[point / SIDE_POINTS];
    return mesh_between(mesh_corner(&ground->tree.surface, side),
                        mesh_corner(&ground->tree.surface, mesh_next_corner(side)),
                        side_point_shares[point % SIDE_POINTS]);
}

static void offer_side_point(corridor_search *search, uint32_t point, mesh_point position, side_point_label label) {
    // The margin keeps rounding from opening a point again.
    if (label.length < search->labels[point].length * (1 - 1e-12)) {
        search->labels[point] = label;
        iso_node_heap_offer(&search->heap, point, label.length + mesh_distance(position, search->to));
    }
}

// `entry` has the length so far, the point at which it stands, and the side by which it comes in.
static void cross_triangle(corridor_search *search, uint32_t triangle, mesh_point here, side_point_label entry) {
    const mesh_floor *ground = search->ground;
    if (triangle == search->goal_triangle) {
        const double length = entry.length + mesh_distance(here, search->to);
        offer_side_point(search, search->goal, search->to, (side_point_label){length, entry.previous, 3 * triangle});
        return;
    }
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const bool leads_on = side != entry.side && ground->side_nodes[side] != ISO_NO_NODE;
        for (uint32_t i = 0; leads_on && i < SIDE_POINTS; i++) {
            const uint32_t point = (ground->side_nodes[side] - ground->first_side_node) * SIDE_POINTS + i;
            const mesh_point there = side_point_position(ground, point);
            const double length = entry.length + mesh_distance(here, there);
            offer_side_point(search, point, there, (side_point_label){length, entry.previous, side});
        }
    }
}

static void list_corridor(const corridor_search *search, mesh_list *corridor) {
    for (side_point_label label = search->labels[search->goal]; label.previous != ISO_NO_NODE;
         label = search->labels[label.previous]) {
        const uint32_t out = search->labels[label.previous].side;
        const uint32_t in = mesh_twin_in(search->ground, out, label.side / 3);
        iso_mesh_cross(search->ground, corridor, (mesh_crossing){in, out});
    }
}

bool iso_mesh_find_corridor(const mesh_floor *ground, mesh_spot from, mesh_spot to, mesh_list *corridor) {
    iso_arena arena = {.allocator = *corridor->allocator};
    // It searches backwards, so that the labels lead forwards.
    corridor_search search = {.ground = ground,
                              .to = mesh_widen(from.position),
                              .goal_triangle = from.triangle,
                              .goal = ground->side_node_count * SIDE_POINTS};
    search.labels = iso_arena_array(&arena, (size_t)search.goal + 1, sizeof *search.labels);
    search.heap = iso_node_heap_create(&arena, search.goal + 1);
    const bool has_memory = !arena.failed;
    if (has_memory) {
        for (uint32_t point = 0; point <= search.goal; point++) {
            search.labels[point] = (side_point_label){INFINITY, ISO_NO_NODE, ISO_NO_NODE};
        }
        cross_triangle(&search, to.triangle, mesh_widen(to.position), (side_point_label){0, ISO_NO_NODE, ISO_NO_NODE});
        for (uint32_t point; search.heap.size > 0 && (point = iso_node_heap_pop(&search.heap)) != search.goal;) {
            const side_point_label label = search.labels[point];
            for (uint32_t in = ground->twins[label.side]; in != label.side; in = ground->twins[in]) {
                cross_triangle(&search, in / 3, side_point_position(ground, point),
                               (side_point_label){label.length, point, in});
            }
        }
        list_corridor(&search, corridor);
    }
    iso_arena_free(arena);
    return has_memory;
}
