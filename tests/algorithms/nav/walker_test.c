#include "datasets/common/random.h"
#include "tests/support/support.h"
#include "tests/support/walks.h"

#include <math.h>

enum {
    SIDE = 10,
    VERTICES = (SIDE + 1) * (SIDE + 1),
    MOST_TRIANGLES = 2 * SIDE * SIDE,
};

typedef struct Ground {
    iso_vec3 vertices[VERTICES];
    uint32_t corners[3 * MOST_TRIANGLES], starts[MOST_TRIANGLES + 1];
    iso_navmesh mesh;
} Ground;

// Squares with either diagonal, of which a share is missing.
static void make_ground(Ground *ground, Random *random, double height, double holes) {
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t row = i / (SIDE + 1);
        ground->vertices[i] = (iso_vec3){(float)(i % (SIDE + 1)), (float)(height * random_unit(random)), (float)row};
    }
    uint32_t count = 0;
    for (uint32_t square = 0; square < SIDE * SIDE; square++) {
        const uint32_t first = square + square / SIDE;
        const uint32_t ring[] = {first, first + 1, first + SIDE + 2, first + SIDE + 1};
        const uint32_t turn = random_below(random, 2);
        const uint32_t corners = random_chance(random, holes) ? 0 : 6;
        for (uint32_t i = 0; i < corners; i++) {
            ground->corners[count++] = ring[(turn + i - i / 3) % 4];
        }
    }
    for (uint32_t i = 0; i <= count / 3; i++) {
        ground->starts[i] = 3 * i;
    }
    ground->mesh = (iso_navmesh){VERTICES, count / 3, ground->vertices, ground->starts, ground->corners};
}

static Network *build(const iso_navmesh_input *input, const iso_door *links, uint32_t link_count) {
    const iso_context context = iso_default_context();
    iso_network graph;
    g_assert_cmpint(iso_navmesh_build_linked_network(&context, input, links, link_count, &graph), ==, ISO_OK);
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_assert_true(network_add_graph(builder, &graph, (const char *const[]){"a", "b"}, input->meshes, NULL));
    iso_navmesh_destroy_network(&context, &graph);
    return network_builder_finish(builder, NULL);
}

// Half of them lie on vertices, sides and nodes.
static iso_location random_location(Random *random) {
    const uint32_t steps = random_chance(random, 0.5) ? 2 : 1000;
    const float x = (float)random_below(random, SIDE * steps + 1) / (float)steps;
    return (iso_location){0, {x, 0, (float)random_below(random, SIDE * steps + 1) / (float)steps}};
}

static bool is_at(const iso_walk *walk, uint32_t index, iso_location location) {
    return walk->waypoints[index].location.world == location.world &&
           network_distance(walk->waypoints[index].location.position, location.position) < 1e-5;
}

static void walk_about(double height, double holes) {
    unsigned arrivals = 0;
    unsigned gains = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Ground ground;
        make_ground(&ground, &random, height, holes);
        g_autoptr(Network) network = build(&(iso_navmesh_input){1, 0, &ground.mesh, NULL, 0}, NULL, 0);
        for (int trip = 0; trip < 100; trip++) {
            iso_route_query query = {.from = random_location(&random)};
            query.to = random_location(&random);
            iso_walk walk = checked_walk(network, query, ISO_SAME_SIDES);
            iso_walk shorter = checked_walk(network, query, ISO_SHORTER_SIDES);
            g_assert_true(height > 0 || shorter.length <= walk.length + 1e-5);
            if (height == 0 && holes == 0) {
                g_assert_cmpfloat_with_epsilon(shorter.length, network_distance(query.from.position, query.to.position),
                                               1e-5);
            }
            gains += shorter.length < walk.length - 0.01;
            iso_walker_destroy_walk(network->walker, &shorter);
            if (walk.count > 0) {
                arrivals++;
                g_assert_true(is_at(&walk, 0, iso_walker_project(network->walker, &query.from)));
                g_assert_true(is_at(&walk, walk.count - 1, iso_walker_project(network->walker, &query.to)));
            }
            for (uint32_t i = 1; height == 0 && i + 1 < walk.count; i++) {
                const iso_vec3 bend = walk.waypoints[i].location.position;
                g_assert_true(bend.x == roundf(bend.x) && bend.z == roundf(bend.z));
            }
            iso_walker_destroy_walk(network->walker, &walk);
        }
    }
    g_assert_cmpuint(arrivals, >, 1500);
    g_assert_cmpuint(gains, >, 0);
}

static void test_open_floor_is_crossed_straight(void) {
    walk_about(0, 0);
}

static void test_flat_walks_bend_only_at_vertices(void) {
    walk_about(0, 0.2);
}

static void test_walks_follow_hills(void) {
    walk_about(1, 0.2);
}

// A route that avoids costly ground in the open must not be pulled across it.
static void test_walks_keep_off_costly_ground(void) {
    Ground ground;
    make_ground(&ground, &(Random){1}, 0, 0);
    g_autoptr(Network) network = build(&(iso_navmesh_input){1, 0, &ground.mesh, NULL, 0}, NULL, 0);
    const iso_network *graph = &network->graph;
    for (uint32_t i = 0; i < graph->arc_starts[graph->node_count]; i++) {
        const iso_vec3 to = graph->positions[graph->arcs[i].to];
        ((iso_arc *)graph->arcs)[i].cost *= fabsf(to.x - 5) <= 2 && fabsf(to.z - 5) <= 2 ? 100 : 1;
    }
    iso_walk walk =
        checked_walk(network, (iso_route_query){{0, {1.5f, 0, 5.25f}}, {0, {8.5f, 0, 5.25f}}}, ISO_SAME_SIDES);
    g_assert_cmpfloat(walk.length, >=, 4 + 2 * hypot(1.5, 1.75) - 1e-5);
    g_assert_cmpfloat(walk.length, <, 9.5);
    iso_walker_destroy_walk(network->walker, &walk);
}

static void test_doors_and_links(void) {
    Ground ground;
    make_ground(&ground, &(Random){1}, 0, 0);
    // The second world is two triangles that do not touch.
    const iso_navmesh islands = {6, 2,
                                 (const iso_vec3[]){{0, 0, 0}, {4, 0, 0}, {0, 0, 4}, {5, 0, 0}, {9, 0, 0}, {5, 0, 4}},
                                 (const uint32_t[]){0, 3, 6}, (const uint32_t[]){0, 1, 2, 3, 4, 5}};
    const iso_door door = {{0, {7.25f, 0, 9}}, {1, {1, 0, 1}}};
    const iso_door link = {{1, {2, 0, 1}}, {1, {6, 0, 1}}};
    g_autoptr(Network) network =
        build(&(iso_navmesh_input){2, 1, (const iso_navmesh[]){ground.mesh, islands}, &door, 0}, &link, 1);
    const iso_route_query query = {{0, {1.25f, 0, 1}}, {1, {6, 0, 2}}};
    iso_walk walk = checked_walk(network, query, ISO_SHORTER_SIDES);
    const iso_location expected[] = {query.from, door.from, door.to, link.from, link.to, query.to};
    g_assert_cmpuint(walk.count, ==, G_N_ELEMENTS(expected));
    for (uint32_t i = 0; i < walk.count; i++) {
        g_assert_true(is_at(&walk, i, expected[i]) && walk.waypoints[i].is_jump == (i == 2 || i == 4));
    }
    g_assert_cmpfloat_with_epsilon(walk.length, 10 + 1 + 4 + 1, 1e-6);
    iso_walker_destroy_walk(network->walker, &walk);
    g_assert_cmpuint(checked_walk(network, (iso_route_query){query.to, query.from}, ISO_SAME_SIDES).count, ==, 0);

    const iso_path stray = {(uint32_t[]){network->graph.node_count}, 1, 0};
    g_assert_cmpint(iso_walker_straighten(network->walker, &query, &stray, ISO_SAME_SIDES, &walk), ==,
                    ISO_INVALID_ARGUMENT);
}

static iso_status attempt_walking(const iso_context *context, void *user) {
    const Network *network = user;
    const iso_network *graph = &network->graph;
    uint32_t nodes[40] = {0};
    for (size_t i = 1; i < G_N_ELEMENTS(nodes); i++) {
        const uint32_t *starts = &graph->arc_starts[nodes[i - 1]];
        nodes[i] = graph->arcs[starts[1] - 1 - i % 2].to;
    }
    const iso_route_query query = {{0, graph->positions[0]}, {0, graph->positions[nodes[G_N_ELEMENTS(nodes) - 1]]}};
    iso_walker *walker;
    iso_status status =
        iso_walker_create(&(iso_navmesh_input){1, 0, network->meshes, NULL, 0}, graph, context, &walker);
    for (iso_walk_sides sides = ISO_SAME_SIDES; status == ISO_OK && sides <= ISO_SHORTER_SIDES; sides++) {
        iso_walk walk;
        status = iso_walker_straighten(walker, &query, &(iso_path){nodes, G_N_ELEMENTS(nodes), 0}, sides, &walk);
        iso_walker_destroy_walk(walker, &walk);
    }
    iso_walker_destroy(walker);
    return status;
}

static void test_out_of_memory(void) {
    Ground ground;
    make_ground(&ground, &(Random){1}, 1, 0);
    g_autoptr(Network) network = build(&(iso_navmesh_input){1, 0, &ground.mesh, NULL, 0}, NULL, 0);
    fail_each_allocation(attempt_walking, network);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/walker/open-floor-is-crossed-straight", test_open_floor_is_crossed_straight);
    g_test_add_func("/walker/flat-walks-bend-only-at-vertices", test_flat_walks_bend_only_at_vertices);
    g_test_add_func("/walker/walks-follow-hills", test_walks_follow_hills);
    g_test_add_func("/walker/walks-keep-off-costly-ground", test_walks_keep_off_costly_ground);
    g_test_add_func("/walker/doors-and-links", test_doors_and_links);
    g_test_add_func("/walker/out-of-memory", test_out_of_memory);
    return g_test_run();
}
