// The reference for walks: A* over every corner of every triangle. Corners at one vertex are neighbours where their
// triangles share a side, and any corner is a neighbour of those that it sees from above. Of the plan it reads only the
// triangles and their neighbours. It looks again for each query, and allocates as it goes; without memory it finds no
// walk.
#include "nav/navmesh/plan.h"

// The directions that enter a triangle by a side. Both rays are 0 while the eye lies on the side.
typedef struct beam {
    flat_point left, right;
    uint32_t side;
    uint32_t before, same_side; // the beam that it came from, and the last one at this side
} beam;

// The nodes are the corners, then the goal, then the start. A node's `beam` is the one in which `previous` saw it.
typedef struct seen_node {
    double length;
    uint32_t previous, beam;
    uint32_t last_beam; // of the side of this number, from the present eye
} seen_node;

typedef struct seen_search {
    iso_arena arena;
    const mesh_plan *world;
    mesh_spot ends[2]; // the goal and the start
    uint32_t goal, eye;
    seen_node *nodes;
    iso_node_heap heap;
    iso_list beams, points;
} seen_search;

static flat_point seen_at(const seen_search *search, uint32_t node) {
    return node < search->goal ? mesh_flat_corner(&search->world->tree.surface, node)
                               : search->ends[node - search->goal].at;
}

static flat_point ray_to(const seen_search *search, uint32_t node) {
    return flat_minus(seen_at(search, node), seen_at(search, search->eye));
}

static beam *beam_at(const seen_search *search, size_t number) {
    return (beam *)search->beams.items + number;
}

static bool lights(const beam *light, flat_point ray) {
    return flat_cross(ray, light->left) >= 0 && flat_cross(light->right, ray) >= 0;
}

static void offer_seen(seen_search *search, uint32_t node, uint32_t number) {
    const double length =
        search->nodes[search->eye].length + flat_distance(seen_at(search, search->eye), seen_at(search, node));
    seen_node *seen = &search->nodes[node];
    if (length < seen->length * (1 - 1e-13)) {
        *seen = (seen_node){length, search->eye, number, seen->last_beam};
        iso_node_heap_offer(&search->heap, node, length + flat_distance(seen_at(search, node), search->ends[0].at));
    }
}

// Narrows a beam to a side of its triangle, and sends it into each triangle that lies beyond.
static void pass_side(seen_search *search, beam light, uint32_t number, uint32_t side) {
    const flat_point a = ray_to(search, side);
    const flat_point b = ray_to(search, mesh_next_corner(side));
    const double turn = flat_cross(a, b);
    if (turn != 0) {
        light.left = flat_cross(light.left, turn > 0 ? b : a) <= 0 ? (turn > 0 ? b : a) : light.left;
        light.right = flat_cross(light.right, turn > 0 ? a : b) >= 0 ? (turn > 0 ? a : b) : light.right;
    }
    const bool is_on_side = flat_dot(light.left, light.left) == 0;
    if (is_on_side ? flat_dot(a, b) >= 0 : turn == 0 || flat_cross(light.right, light.left) <= 0) {
        return;
    }
    for (uint32_t twin = search->world->twins[side]; twin != side; twin = search->world->twins[twin]) {
        const flat_point start = seen_at(search, side);
        const double ahead = flat_cross(flat_minus(seen_at(search, mesh_next_corner(side)), start),
                                        flat_minus(seen_at(search, mesh_previous_corner(twin)), start));
        bool is_new = ahead * turn <= 0;
        for (uint32_t i = search->nodes[twin].last_beam; is_new && i != ISO_NO_NODE;
             i = beam_at(search, i)->same_side) {
            is_new = !lights(beam_at(search, i), light.left) || !lights(beam_at(search, i), light.right);
        }
        if (is_new) {
            const beam onward = {light.left, light.right, twin, number, search->nodes[twin].last_beam};
            iso_list_append(&search->arena, &search->beams, &onward, sizeof onward);
            search->nodes[twin].last_beam = (uint32_t)search->beams.count - 1;
        }
    }
}

static void light_triangle(seen_search *search, beam light, uint32_t number, uint32_t triangle) {
    if (triangle == search->ends[0].triangle && lights(&light, ray_to(search, search->goal))) {
        offer_seen(search, search->goal, number);
    }
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3 && !search->arena.failed; corner++) {
        if (lights(&light, ray_to(search, corner))) {
            offer_seen(search, corner, number);
        }
        if (corner != light.side) {
            pass_side(search, light, number, corner);
        }
    }
}

// Leaves the beams in their list, always in the same order.
static void look_from(seen_search *search, uint32_t eye) {
    const uint32_t *vertices = search->world->tree.surface.corners;
    while (search->beams.count > 0) {
        search->nodes[beam_at(search, --search->beams.count)->side].last_beam = ISO_NO_NODE;
    }
    search->eye = eye;
    for (uint32_t i = 0; eye < search->goal && i < 2; i++) {
        const uint32_t side = i == 0 ? eye : mesh_previous_corner(eye);
        for (uint32_t twin = search->world->twins[side]; twin != side; twin = search->world->twins[twin]) {
            offer_seen(search, vertices[twin] == vertices[eye] ? twin : mesh_next_corner(twin), ISO_NO_NODE);
        }
    }
    light_triangle(search, (beam){.side = ISO_NO_NODE}, ISO_NO_NODE,
                   eye < search->goal ? eye / 3 : search->ends[1].triangle);
    for (uint32_t number = 0; number < search->beams.count; number++) {
        light_triangle(search, *beam_at(search, number), number, beam_at(search, number)->side / 3);
    }
}

static void list_seen_walk(seen_search *search) {
    const mesh_surface *surface = &search->world->tree.surface;
    for (uint32_t node = search->goal; node != search->goal + 1; node = search->nodes[node].previous) {
        mesh_add_point(&search->arena, &search->points,
                       node < search->goal ? surface->vertices[surface->corners[node]] : search->ends[0].position);
        const seen_node seen = search->nodes[node];
        look_from(search, seen.previous);
        for (uint32_t i = seen.beam; i != ISO_NO_NODE && !search->arena.failed; i = beam_at(search, i)->before) {
            const beam *light = beam_at(search, i);
            if (flat_dot(light->left, light->left) > 0) {
                mesh_add_point(
                    &search->arena, &search->points,
                    mesh_passage(surface, light->side, seen_at(search, seen.previous), ray_to(search, node)));
            }
        }
    }
    mesh_add_point(&search->arena, &search->points, search->ends[1].position);
}

// It searches from the query's end to its start, so that the walk is listed forwards.
static void walk_by_sight(const void *state, void *scratch, const iso_route_query *query, iso_line *line) {
    (void)scratch;
    const iso_shortest *all = state;
    line->count = 0;
    if (query->from.world != query->to.world || query->from.world >= all->world_count) {
        return;
    }
    const mesh_plan *world = &all->plans[query->from.world];
    const mesh_tree bare = {world->tree.surface, NULL, 0, world->tree.low, world->tree.high};
    seen_search search = {.arena.allocator = all->arena.allocator, .world = world, .goal = world->side_count};
    search.ends[0] = iso_mesh_stand(&bare, world->bears, world->weld_distance, query->from.position);
    search.ends[1] = iso_mesh_stand(&bare, world->bears, world->weld_distance, query->to.position);
    search.nodes = iso_arena_array(&search.arena, search.goal + 2, sizeof *search.nodes);
    search.heap = iso_node_heap_create(&search.arena, search.goal + 2);
    if (!search.arena.failed && search.ends[0].triangle != ISO_NO_NODE) {
        for (uint32_t node = 0; node < search.goal + 2; node++) {
            search.nodes[node] = (seen_node){node <= search.goal ? INFINITY : 0, ISO_NO_NODE, ISO_NO_NODE, ISO_NO_NODE};
        }
        for (uint32_t node = search.goal + 1; node != search.goal;) {
            look_from(&search, node);
            node = search.heap.size > 0 ? iso_node_heap_pop(&search.heap) : search.goal;
        }
        if (search.nodes[search.goal].length < INFINITY) {
            list_seen_walk(&search);
        }
    }
    iso_mesh_write_line(search.points.items, search.arena.failed ? 0 : (uint32_t)search.points.count, line);
    iso_arena_free(search.arena);
}

const iso_variant iso_walk_visibility_variant = {
    .problem = "walk",
    .name = "visibility",
    .contract = "exact",
    .summary = "A* over all vertices that see each other",
    .calls = &(const iso_walk_calls){walk_by_sight},
    .prepare = iso_walk_prepare_plans,
    .release = iso_object_destroy,
};
