// Finds the triangles under positions and paths. A node's number, as build.c gives it, tells its place on the mesh.
#include "nav/navmesh/plan.h"
#include "nav/snapper.h"

// One world's mesh and its nodes.
typedef struct mesh_floor {
    const mesh_plan *plan;
    uint32_t *side_nodes; // by side; ISO_NO_NODE for one that is not shared
    uint32_t *node_sides; // by node, counted from the first that lies on a side
    uint32_t side_node_count;
} mesh_floor;

struct iso_walker {
    iso_shortest shortest; // first, as its arena holds all
    iso_snapper snapper;
    iso_network network;
    mesh_floor *floors; // by world
};

static bool is_at_node(const iso_walker *walker, uint32_t node, iso_vec3 position) {
    return mesh_squared_distance(mesh_widen(walker->network.positions[node]), mesh_widen(position)) == 0;
}

// Whether a node lies where build.c puts it: in the middle of `count` corners.
static bool is_middle_of(const iso_walker *walker, uint32_t world, uint32_t node, uint32_t corner, uint32_t count) {
    const mesh_surface *surface = &walker->floors[world].plan->tree.surface;
    return node < walker->network.world_starts[world + 1] &&
           is_at_node(walker, node, mesh_middle(surface, corner, count));
}

// Numbers the sides' nodes. Returns false if the network does not fit the mesh, or without memory.
static bool lay_floor(iso_walker *walker, uint32_t world) {
    const mesh_plan *plan = iso_walker_plan(walker, world);
    mesh_floor *ground = &walker->floors[world];
    *ground = (mesh_floor){.plan = plan};
    if (plan->side_count > 0) {
        ground->side_nodes = iso_arena_array(&walker->shortest.arena, plan->side_count, sizeof(uint32_t));
        ground->node_sides = iso_arena_array(&walker->shortest.arena, plan->side_count / 2, sizeof(uint32_t));
    }
    const uint32_t first_node = walker->network.world_starts[world];
    bool fits = !walker->shortest.arena.failed;
    for (uint32_t side = 0; fits && side < plan->side_count; side++) {
        const uint32_t first = plan->twins[side]; // or one that has its node already
        fits = side % 3 > 0 || is_middle_of(walker, world, first_node + side / 3, side, 3);
        if (first < side && ground->side_nodes[first] == ISO_NO_NODE) {
            ground->side_nodes[first] = first_node + plan->side_count / 3 + ground->side_node_count;
            ground->node_sides[ground->side_node_count++] = first;
            fits = fits && is_middle_of(walker, world, ground->side_nodes[first], side, 2);
        }
        ground->side_nodes[side] = first < side ? ground->side_nodes[first] : ISO_NO_NODE;
    }
    return fits;
}

iso_status iso_walker_create(const iso_navmesh_input *input, const iso_network *network, const iso_context *context,
                             iso_walker **walker) {
    *walker = NULL;
    if (input->world_count != network->world_count) {
        return ISO_INVALID_ARGUMENT;
    }
    iso_walker *made = iso_object_create(context, sizeof *made);
    iso_status status = iso_plan_worlds(input, (iso_shortest *)made);
    if (status == ISO_OK) {
        made->network = *network;
        made->floors = iso_arena_array(&made->shortest.arena, network->world_count, sizeof *made->floors);
        status = iso_snapper_build(network, context->cpu, &made->shortest.arena, &made->snapper);
    }
    for (uint32_t world = 0; status == ISO_OK && world < network->world_count; world++) {
        status = lay_floor(made, world) ? ISO_OK : ISO_INVALID_ARGUMENT;
    }
    *walker = iso_object_finish(made, &status);
    return status;
}

void iso_walker_destroy(iso_walker *walker) {
    iso_object_destroy(walker);
}

const mesh_plan *iso_walker_plan(const iso_walker *walker, uint32_t world) {
    return &walker->shortest.plans[world];
}

// Moves a location onto its world's mesh, and returns the triangle there; ISO_NO_NODE if there is no mesh.
static uint32_t put_on_floor(const iso_walker *walker, iso_location *location) {
    const bool has_mesh =
        location->world < walker->network.world_count && walker->floors[location->world].plan->tree.boxes != NULL;
    return has_mesh ? iso_mesh_project(&walker->floors[location->world].plan->tree, &location->position) : ISO_NO_NODE;
}

iso_location iso_walker_project(const iso_walker *walker, const iso_location *location) {
    iso_location foot = *location;
    put_on_floor(walker, &foot);
    return foot;
}

// Where a node lies: on a side, or else inside a triangle. Both are ISO_NO_NODE for a node that is not on a mesh.
typedef struct mesh_place {
    uint32_t side, triangle;
    bool is_door_end;
} mesh_place;

static mesh_place place_of_node(const iso_walker *walker, uint32_t world, uint32_t node) {
    const iso_network *network = &walker->network;
    const mesh_floor *ground = &walker->floors[world];
    const uint32_t triangles = ground->plan->side_count / 3;
    const uint32_t first = network->world_starts[world];
    if (node - first < triangles) {
        return (mesh_place){ISO_NO_NODE, node - first, false};
    }
    if (node - first - triangles < ground->side_node_count) {
        return (mesh_place){ground->node_sides[node - first - triangles], ISO_NO_NODE, false};
    }
    for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
        if (network->arcs[arc].to - first < triangles) {
            return (mesh_place){ISO_NO_NODE, network->arcs[arc].to - first, true};
        }
    }
    return (mesh_place){ISO_NO_NODE, ISO_NO_NODE, true};
}

// The twin of `side`, or itself, that belongs to the triangle; ISO_NO_NODE if there is none.
static uint32_t mesh_twin_in(const mesh_floor *ground, uint32_t side, uint32_t triangle) {
    uint32_t twin = side;
    while (twin != ISO_NO_NODE && twin / 3 != triangle) {
        twin = ground->plan->twins[twin] != side ? ground->plan->twins[twin] : ISO_NO_NODE;
    }
    return twin;
}

static bool is_place_in(const mesh_floor *ground, mesh_place place, uint32_t triangle) {
    return triangle != ISO_NO_NODE &&
           (place.triangle == triangle || mesh_twin_in(ground, place.side, triangle) != ISO_NO_NODE);
}

iso_location iso_walker_node_under(const iso_walker *walker, const iso_location *location) {
    iso_location foot = *location;
    const uint32_t triangle = put_on_floor(walker, &foot);
    if (triangle == ISO_NO_NODE) {
        return *location;
    }
    const iso_vec3 *positions = walker->network.positions;
    const mesh_floor *ground = &walker->floors[location->world];
    uint32_t best = iso_snapper_nearest(&walker->snapper, location);
    if (!is_at_node(walker, best, location->position) &&
        !is_place_in(ground, place_of_node(walker, location->world, best), triangle)) {
        const mesh_point target = mesh_widen(location->position);
        best = walker->network.world_starts[location->world] + triangle;
        for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
            const uint32_t node = ground->side_nodes[side];
            if (node != ISO_NO_NODE && mesh_squared_distance(mesh_widen(positions[node]), target) <
                                           mesh_squared_distance(mesh_widen(positions[best]), target)) {
                best = node;
            }
        }
    }
    return (iso_location){location->world, positions[best]};
}

// A walk in the making. Its last waypoint is where the corridor starts.
typedef struct walk_maker {
    const iso_walker *walker;
    iso_arena arena;
    iso_list waypoints, corridor, points;
    iso_shortest_scratch *scratch; // for ISO_SHORTER_SIDES
    iso_location last;
    double length;
    uint32_t triangle; // in which the corridor ends; ISO_NO_NODE off the mesh
    mesh_place place;  // of the node that was reached last
} walk_maker;

static void add_waypoint(walk_maker *maker, iso_location location, bool is_jump, bool counts) {
    const double distance = mesh_distance(mesh_widen(maker->last.position), mesh_widen(location.position));
    if (is_jump || distance > 0 || maker->waypoints.count == 0) {
        iso_list_append(&maker->arena, &maker->waypoints, &(iso_waypoint){location, is_jump}, sizeof(iso_waypoint));
        maker->length += counts ? distance : 0;
        maker->last = location;
    }
}

// From above, a wall costs nothing to climb and a fold is hard to pass, so on such a mesh the corridor is tried too.
static void end_corridor(walk_maker *maker, iso_vec3 end) {
    const iso_location from = maker->last;
    const mesh_plan *plan = &maker->walker->shortest.plans[from.world];
    iso_line best = {0};
    if (maker->scratch != NULL && maker->corridor.count > 0) {
        best = iso_plan_walk(plan, maker->scratch, from.position, end);
    }
    // An end on a wall has moved.
    const bool fits =
        best.count > 0 && mesh_distance(mesh_widen(best.points[0]), mesh_widen(from.position)) +
                                  mesh_distance(mesh_widen(best.points[best.count - 1]), mesh_widen(end)) <=
                              2 * plan->weld_distance;
    if (!fits || plan->has_folds) {
        maker->points.count = 0;
        iso_mesh_pull_taut(&maker->arena, &plan->tree.surface, &maker->corridor, from.position, end, &maker->points);
        const iso_line taut = {maker->points.items, (uint32_t)maker->points.count, (uint32_t)maker->points.count};
        best = !fits || iso_line_length(&taut) < iso_line_length(&best) ? taut : best;
    }
    iso_mesh_write_line(best.points, best.count, &best);
    for (uint32_t i = 1; i + 1 < best.count; i++) {
        add_waypoint(maker, (iso_location){from.world, best.points[i]}, false, true);
    }
    add_waypoint(maker, (iso_location){from.world, end}, false, true);
    maker->corridor.count = 0;
}

static void stand_at(walk_maker *maker, mesh_place place) {
    maker->place = place;
    maker->triangle = place.side != ISO_NO_NODE ? place.side / 3 : place.triangle;
}

// Extends the corridor to a place, if that shares a triangle with the last one.
static bool step_to_place(walk_maker *maker, mesh_place place) {
    const mesh_floor *ground = &maker->walker->floors[maker->last.world];
    if (place.is_door_end && maker->place.is_door_end) {
        return false;
    }
    if (!is_place_in(ground, place, maker->triangle)) {
        uint32_t out = mesh_twin_in(ground, maker->place.side, maker->triangle);
        uint32_t in = out != ISO_NO_NODE ? ground->plan->twins[out] : out;
        while (in != out && !is_place_in(ground, place, in / 3)) {
            in = ground->plan->twins[in];
        }
        if (in == out) {
            return false;
        }
        // Two steps over one side become one, or none.
        iso_list *corridor = &maker->corridor;
        const uint32_t *sides = corridor->items;
        if (corridor->count > 0 && ground->side_nodes[sides[corridor->count - 1]] == ground->side_nodes[out]) {
            out = sides[--corridor->count];
        }
        if (out / 3 != in / 3) {
            iso_list_append(&maker->arena, corridor, &out, sizeof out);
        }
        maker->triangle = in / 3;
    }
    maker->place = place;
    return true;
}

static iso_location walker_node_location(const iso_network *network, uint32_t node) {
    uint32_t low = 0;
    for (uint32_t high = network->world_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(network->world_starts[middle] <= node ? &low : &high) = middle;
    }
    return (iso_location){low, network->positions[node]};
}

static bool is_free_arc(const iso_network *network, uint32_t from, uint32_t to) {
    for (uint32_t arc = network->arc_starts[from]; arc < network->arc_starts[from + 1]; arc++) {
        if (network->arcs[arc].to == to) {
            return network->arcs[arc].cost == 0;
        }
    }
    return false;
}

// An end of the query counts if the path starts or ends in the triangle under it. Otherwise the node stands for it.
static void follow_path(walk_maker *maker, iso_route_query query, const iso_path *path) {
    const iso_walker *walker = maker->walker;
    const iso_network *network = &walker->network;
    iso_location here = walker_node_location(network, path->nodes[0]);
    stand_at(maker, place_of_node(walker, here.world, path->nodes[0]));
    const uint32_t start = query.from.world == here.world ? put_on_floor(walker, &query.from) : ISO_NO_NODE;
    const bool starts_here = is_place_in(&walker->floors[here.world], maker->place, start);
    maker->triangle = starts_here ? start : maker->triangle;
    add_waypoint(maker, starts_here ? query.from : here, false, false);
    for (uint32_t i = 1; i < path->length; i++) {
        const iso_location next = walker_node_location(network, path->nodes[i]);
        const mesh_place place = place_of_node(walker, next.world, path->nodes[i]);
        if (next.world != here.world || !step_to_place(maker, place)) {
            end_corridor(maker, here.position);
            add_waypoint(maker, next, true,
                         next.world == here.world && !is_free_arc(network, path->nodes[i - 1], path->nodes[i]));
            stand_at(maker, place);
        }
        here = next;
    }
    const uint32_t goal = query.to.world == here.world ? put_on_floor(walker, &query.to) : ISO_NO_NODE;
    end_corridor(maker,
                 step_to_place(maker, (mesh_place){ISO_NO_NODE, goal, false}) ? query.to.position : here.position);
}

iso_status iso_walker_straighten(const iso_walker *walker, const iso_route_query *query, const iso_path *path,
                                 iso_walk_sides sides, iso_walk *walk) {
    *walk = (iso_walk){0};
    for (uint32_t i = 0; i < path->length; i++) {
        if (path->nodes[i] >= walker->network.node_count) {
            return ISO_INVALID_ARGUMENT;
        }
    }
    if (path->length == 0) {
        return ISO_OK;
    }
    const iso_context context = {.allocator = walker->shortest.arena.allocator};
    walk_maker maker = {.walker = walker, .arena.allocator = context.allocator};
    if (sides != ISO_SHORTER_SIDES ||
        iso_shortest_create_scratch(&walker->shortest, &context, &maker.scratch) == ISO_OK) {
        follow_path(&maker, *query, path);
        const size_t bytes = maker.waypoints.count * sizeof(iso_waypoint);
        void *copy = maker.arena.failed ? NULL : iso_allocate(&context.allocator, bytes, 1);
        if (copy != NULL) {
            *walk =
                (iso_walk){memcpy(copy, maker.waypoints.items, bytes), (uint32_t)maker.waypoints.count, maker.length};
        }
    }
    iso_shortest_destroy_scratch(maker.scratch);
    iso_arena_free(maker.arena);
    return walk->waypoints != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
}

void iso_walker_destroy_walk(const iso_walker *walker, iso_walk *walk) {
    iso_release(&walker->shortest.arena.allocator, walk->waypoints);
    *walk = (iso_walk){0};
}
