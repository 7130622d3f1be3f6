#include "isobench/navmesh.h"

#include "datasets/common/random.h"
#include "nav/navmesh/parts.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/support.h"

enum {
    SIDE = 9,
    MOST_CORNERS = 6 * SIDE * SIDE,
};

// Triangles without a shared vertex number, so that only positions make them neighbours.
typedef struct Soup {
    iso_vec3 vertices[MOST_CORNERS];
    uint32_t corners[MOST_CORNERS];
    uint32_t starts[MOST_CORNERS / 3 + 1];
    iso_navmesh mesh;
} Soup;

static void add_triangle(Soup *soup, iso_vec3 a, iso_vec3 b, iso_vec3 c) {
    const iso_vec3 points[] = {a, b, c};
    uint32_t count = soup->mesh.vertex_count;
    for (size_t i = 0; i < 3; i++, count++) {
        soup->vertices[count] = points[i];
        soup->corners[count] = count;
    }
    soup->starts[count / 3] = count;
    soup->mesh = (iso_navmesh){count, count / 3, soup->vertices, soup->starts, soup->corners};
}

// Hilly ground with holes.
static void make_ground(Soup *soup, Random *random) {
    iso_vec3 grid[SIDE + 1][SIDE + 1];
    for (int x = 0; x <= SIDE; x++) {
        for (int z = 0; z <= SIDE; z++) {
            grid[x][z] = (iso_vec3){(float)x, (float)random_unit(random), (float)z};
        }
    }
    for (int x = 0; x < SIDE; x++) {
        for (int z = 0; z < SIDE; z++) {
            if (random_chance(random, 0.75)) {
                add_triangle(soup, grid[x][z], grid[x + 1][z], grid[x][z + 1]);
                add_triangle(soup, grid[x + 1][z + 1], grid[x + 1][z], grid[x][z + 1]);
            }
        }
    }
}

typedef struct Built {
    iso_network graph;
} Built;

static Built build(const iso_navmesh *meshes, uint32_t world_count, const iso_door *doors, uint32_t door_count) {
    const iso_context context = iso_default_context();
    const iso_navmesh_input input = {world_count, door_count, meshes, doors, ISO_DEFAULT_WELD_DISTANCE};
    Built built;
    g_assert_cmpint(iso_navmesh_build_linked_network(&context, &input, NULL, 0, &built.graph), ==, ISO_OK);
    assert_well_formed(&built.graph);
    return built;
}

static void built_clear(Built *built) {
    const iso_context context = iso_default_context();
    iso_navmesh_destroy_network(&context, &built->graph);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Built, built_clear)

static double doubled_area(iso_vec3 a, iso_vec3 b, iso_vec3 c) {
    const mesh_point normal = mesh_normal(mesh_widen(a), mesh_widen(b), mesh_widen(c));
    return sqrt(mesh_dot(normal, normal));
}

// A point of a triangle cuts it into three that have its area.
static bool is_on_triangle(const iso_vec3 *t, iso_vec3 p) {
    return doubled_area(p, t[0], t[1]) + doubled_area(p, t[1], t[2]) + doubled_area(p, t[2], t[0]) <
           doubled_area(t[0], t[1], t[2]) + 1e-5;
}

static bool is_on_one_triangle(const Soup *soup, iso_vec3 a, iso_vec3 b) {
    for (uint32_t first = 0; first < soup->mesh.vertex_count; first += 3) {
        if (is_on_triangle(&soup->vertices[first], a) && is_on_triangle(&soup->vertices[first], b)) {
            return true;
        }
    }
    return false;
}

static double sampled_distance(const Soup *soup, iso_vec3 point) {
    double least = INFINITY;
    for (const iso_vec3 *t = soup->vertices; t < soup->vertices + soup->mesh.vertex_count; t += 3) {
        const mesh_point origin = mesh_widen(t[0]);
        for (int u = 0; u <= 10; u++) {
            for (int v = 0; u + v <= 10; v++) {
                const mesh_point along = mesh_along(origin, u / 10.0, mesh_minus(mesh_widen(t[1]), origin));
                const mesh_point sample = mesh_along(along, v / 10.0, mesh_minus(mesh_widen(t[2]), origin));
                least = fmin(least, network_distance(point, mesh_narrow(sample)));
            }
        }
    }
    return least;
}

static void test_edges_and_doors_stay_on_the_mesh(void) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Soup soup = {0};
        make_ground(&soup, &random);
        iso_door door = {.to.world = 1};
        door.from.position.x = (float)(13 * random_unit(&random) - 2);
        door.from.position.y = (float)(3 * random_unit(&random) - 1);
        door.from.position.z = (float)(13 * random_unit(&random) - 2);
        g_auto(Built) built = build((const iso_navmesh[]){soup.mesh, {0}}, 2, &door, 1);
        const iso_network *graph = &built.graph;
        const uint32_t far_end = graph->node_count - 1;
        const uint32_t near_end = far_end - 1;
        for (const iso_arc *arc = graph->arcs; arc->to != far_end; arc++) {
            g_assert_true(is_on_one_triangle(&soup, graph->positions[arc->from], graph->positions[arc->to]));
            g_assert_cmpfloat(arc->cost, ==, network_distance(graph->positions[arc->from], graph->positions[arc->to]));
            g_assert_cmpfloat(arc_cost(graph, arc->to, arc->from), ==, arc->cost);
        }
        g_assert_cmpuint(graph->arc_starts[far_end] - graph->arc_starts[near_end], >=, 2);
        g_assert_cmpfloat(network_distance(graph->positions[near_end], door.from.position), <=,
                          sampled_distance(&soup, door.from.position) + 1e-5);
        g_assert_cmpfloat(arc_cost(graph, near_end, far_end), ==, 0);
        g_assert_cmpfloat(arc_cost(graph, far_end, near_end), ==, -1);
    }
}

// Two triangles have a third node if they share a side.
static uint32_t nodes_with_gap(float x, float gap) {
    Soup soup = {0};
    add_triangle(&soup, (iso_vec3){x, 0, 0}, (iso_vec3){x, 0, 1}, (iso_vec3){x - 1, 0, 0});
    add_triangle(&soup, (iso_vec3){x + gap, -0.0f, gap}, (iso_vec3){x + gap, -gap, 1}, (iso_vec3){x + 1, 0, 0});
    g_auto(Built) built = build(&soup.mesh, 1, NULL, 0);
    return built.graph.node_count;
}

static void test_neighbours_by_position(void) {
    for (int step = -100; step < 100; step++) {
        const float x = 0.0001f * (float)step;
        g_assert_cmpuint(nodes_with_gap(x, 0), ==, 3);
        g_assert_cmpuint(nodes_with_gap(x, 0.0004f), ==, 3);
        g_assert_cmpuint(nodes_with_gap(x, 0.001f), ==, 2);
    }
}

static void test_concave_polygon(void) {
    // A U, with one corner in the middle of a side.
    static const iso_vec3 outline[] = {{0, 0, 0}, {1.5f, 0, 0}, {3, 0, 0}, {3, 0, 3}, {2, 0, 3},
                                       {2, 0, 1}, {1, 0, 1},    {1, 0, 3}, {0, 0, 3}};
    for (uint32_t turn = 0; turn < 18; turn++) {
        uint32_t corners[9];
        for (uint32_t i = 0; i < 9; i++) {
            corners[i] = (turn < 9 ? turn + i : turn - i) % 9;
        }
        g_auto(Built) built = build(&(iso_navmesh){9, 1, outline, (const uint32_t[]){0, 9}, corners}, 1, NULL, 0);
        const iso_network *graph = &built.graph;
        g_assert_cmpuint(graph->node_count, ==, 7 + 6);
        for (const iso_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_starts[graph->node_count]; arc++) {
            const mesh_point from = mesh_widen(graph->positions[arc->from]);
            for (int step = 0; step < 16; step++) {
                const mesh_point p =
                    mesh_along(from, step / 16.0, mesh_minus(mesh_widen(graph->positions[arc->to]), from));
                g_assert_false(p.x > 1 && p.x < 2 && p.z > 1);
            }
        }
    }
}

static void test_repeats_and_slivers(void) {
    const iso_vec3 a = {0, 0, 0};
    const iso_vec3 b = {1, 0, 0};
    const iso_vec3 c = {0, 0, 1};
    Soup soup = {0};
    add_triangle(&soup, a, b, c);
    add_triangle(&soup, c, b, a);
    add_triangle(&soup, a, b, a);
    add_triangle(&soup, a, a, a);
    const iso_door doors[] = {{{0, a}, {0, b}}, {{0, a}, {0, b}}, {{0, b}, {0, a}}, {{0, a}, {0, a}}};
    g_auto(Built) built = build(&soup.mesh, 1, doors, G_N_ELEMENTS(doors));
    g_assert_cmpuint(built.graph.node_count, ==, 4 + 3 + 2);
    g_assert_cmpfloat(arc_cost(&built.graph, 7, 8), ==, 0);
    g_assert_cmpfloat(arc_cost(&built.graph, 8, 7), ==, 0);
    g_assert_cmpfloat(arc_cost(&built.graph, 7, 7), ==, -1);
}

static iso_status attempt(const iso_context *context, void *input) {
    iso_network graph;
    const iso_status status = iso_navmesh_build_linked_network(context, input, NULL, 0, &graph);
    g_assert_true((status == ISO_OK) == (graph.positions != NULL));
    iso_navmesh_destroy_network(context, &graph);
    return status;
}

static void test_bad_input(void) {
    const iso_context context = iso_default_context();
    Soup soup = {0};
    add_triangle(&soup, (iso_vec3){0, 0, 0}, (iso_vec3){1, 0, 0}, (iso_vec3){0, 0, 1});
    iso_door door = {0};
    iso_navmesh_input input = {1, 1, &soup.mesh, &door, 0};
    g_assert_cmpint(attempt(&context, &input), ==, ISO_OK);
    const struct {
        uint32_t *field, value;
        iso_status status;
    } faults[] = {{&soup.corners[1], 3, ISO_INVALID_ARGUMENT},
                  {&soup.starts[1], 2, ISO_INVALID_ARGUMENT},
                  {&soup.starts[0], 4, ISO_INVALID_ARGUMENT},
                  {&soup.starts[1], ISO_MAX_POLYGON_CORNERS + 1, ISO_TOO_LARGE},
                  {&door.to.world, 1, ISO_INVALID_ARGUMENT}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        const uint32_t good = *faults[i].field;
        *faults[i].field = faults[i].value;
        g_assert_cmpint(attempt(&context, &input), ==, faults[i].status);
        *faults[i].field = good;
    }
    float *numbers[] = {&soup.vertices[2].y, &door.from.position.z, &input.weld_distance};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        *numbers[i] = NAN;
        g_assert_cmpint(attempt(&context, &input), ==, ISO_INVALID_ARGUMENT);
        *numbers[i] = 0;
    }
    g_assert_cmpint(attempt(&context, &(iso_navmesh_input){0}), ==, ISO_OK);
}

static void test_out_of_memory(void) {
    Soup soup = {0};
    make_ground(&soup, &(Random){1});
    const iso_door doors[] = {{{0, {1, 1, 1}}, {1, {2, 2, 2}}}, {{2, {3, 3, 3}}, {0, {4, 4, 4}}}};
    fail_each_allocation(attempt,
                         &(iso_navmesh_input){3, 2, (const iso_navmesh[]){soup.mesh, {0}, soup.mesh}, doors, 0});
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/navmesh/edges-and-doors-stay-on-the-mesh", test_edges_and_doors_stay_on_the_mesh);
    g_test_add_func("/navmesh/neighbours-by-position", test_neighbours_by_position);
    g_test_add_func("/navmesh/concave-polygon", test_concave_polygon);
    g_test_add_func("/navmesh/repeats-and-slivers", test_repeats_and_slivers);
    g_test_add_func("/navmesh/bad-input", test_bad_input);
    g_test_add_func("/navmesh/out-of-memory", test_out_of_memory);
    return g_test_run();
}
