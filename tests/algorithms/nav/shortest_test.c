#include "datasets/networks/mesh_generate.h"
#include "nav/navmesh/plan.h"
#include "tests/support/support.h"
#include "tests/support/walks.h"

#include <math.h>

typedef struct Finder {
    const iso_variant *variant;
    void *state, *scratch;
} Finder;

static iso_status finder_open(Finder *finder, const iso_navmesh_input *input, const iso_context *context) {
    const iso_status status = finder->variant->prepare(input, context, &finder->state);
    return status != ISO_OK || finder->variant->create_scratch == NULL
               ? status
               : finder->variant->create_scratch(finder->state, context, &finder->scratch);
}

static void finder_close(Finder *finder) {
    if (finder->scratch != NULL) {
        finder->variant->release_scratch(finder->scratch);
    }
    if (finder->state != NULL) {
        finder->variant->release(finder->state);
    }
}

// With room for the corners' graph, but seldom for labels.
static iso_status prepare_small_index(const void *input, const iso_context *context, void **state) {
    return iso_shortest_create(input, 100, context, (iso_shortest **)state);
}

static iso_variant small_index_variant(void) {
    iso_variant variant = iso_walk_shortest_variant;
    variant.prepare = prepare_small_index;
    return variant;
}

// Each variant's walks stay on the mesh, and have the reference's ends and length. Returns how many arrive.
static unsigned compare_walks(const Network *network, Random *random, unsigned trips) {
    const iso_context context = iso_default_context();
    const iso_navmesh *mesh = network->meshes;
    const iso_navmesh_input input = {1, 0, mesh, NULL, ISO_DEFAULT_WELD_DISTANCE};
    const iso_variant small = small_index_variant();
    Finder finders[] = {{.variant = &iso_walk_visibility_variant},
                        {.variant = &small},
                        {.variant = &iso_walk_interval_variant},
                        {.variant = &iso_walk_shortest_variant}};
    iso_line lines[G_N_ELEMENTS(finders)];
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++) {
        g_assert_cmpint(finder_open(&finders[i], &input, &context), ==, ISO_OK);
        lines[i] = (iso_line){g_new(iso_vec3, 4 * (size_t)mesh->polygon_count), 4 * mesh->polygon_count, 0};
    }
    unsigned arrivals = 0;
    for (unsigned trip = 0; trip < trips; trip++) {
        iso_route_query query = {.from = mesh_awkward_place(mesh, random)};
        query.to = mesh_awkward_place(mesh, random);
        const double slack = 1e-6 * (20 + fabsf(query.from.position.x) + fabsf(query.from.position.z));
        for (size_t i = 0; i < G_N_ELEMENTS(finders); i++) {
            iso_line *line = &lines[i];
            ((const iso_walk_calls *)finders[i].variant->calls)
                ->walk(finders[i].state, finders[i].scratch, &query, line);
            g_assert_true((line->count > 0) == (lines->count > 0) && line->count <= line->capacity);
            g_assert_cmpfloat_with_epsilon(iso_line_length_from_above(line), iso_line_length_from_above(lines), slack);
            if (line->count > 0) {
                g_assert_cmpfloat(network_distance(line->points[0], lines->points[0]), <=, slack);
                g_assert_cmpfloat(network_distance(line->points[line->count - 1], lines->points[lines->count - 1]), <=,
                                  slack);
            }
            for (uint32_t leg = 1; leg < line->count; leg++) {
                g_assert_true(line_is_on_mesh(mesh, line->points[leg - 1], line->points[leg], 0.001 + slack));
            }
        }
        arrivals += lines[0].count > 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++) {
        finder_close(&finders[i]);
        g_free(lines[i].points);
    }
    return arrivals;
}

static void test_awkward_meshes(void) {
    unsigned arrivals = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        g_autoptr(Network) network = mesh_generate_awkward(&random, 12, NULL);
        arrivals += compare_walks(network, &random, 20);
    }
    g_assert_cmpuint(arrivals, >, 2000);
}

// A leg runs within an upright step, along one of its sides.
static void test_along_a_step(void) {
    Random random = {13963};
    g_autoptr(Network) network = mesh_generate_awkward(&random, 5, NULL);
    g_assert_cmpuint(compare_walks(network, &random, 20), >, 0);
}

static void test_generated_mesh(void) {
    g_autoptr(Network) network = mesh_generate(2000, MESH_USUAL_HOLES, 1, NULL);
    g_assert_cmpuint(network->meshes->polygon_count, ==, 2000);
    g_assert_cmpuint(compare_walks(network, &(Random){1}, 50), >, 40);
}

static iso_status attempt_preparing(const iso_context *context, void *input) {
    const iso_variant small = small_index_variant();
    Finder finders[] = {
        {.variant = &iso_walk_visibility_variant}, {.variant = &small}, {.variant = &iso_walk_shortest_variant}};
    iso_status status = ISO_OK;
    for (size_t i = 0; status == ISO_OK && i < G_N_ELEMENTS(finders); i++) {
        status = finder_open(&finders[i], input, context);
        finder_close(&finders[i]);
    }
    return status;
}

static void test_out_of_memory(void) {
    g_autoptr(Network) network = mesh_generate(60, MESH_USUAL_HOLES, 1, NULL);
    const iso_navmesh meshes[] = {{0}, *network->meshes};
    fail_each_allocation(attempt_preparing, &(iso_navmesh_input){2, 0, meshes, NULL, 0});
}

static void test_bad_weld_distance(void) {
    const iso_context context = iso_default_context();
    const iso_navmesh empty = {0};
    for (uint32_t world_count = 0; world_count < 2; world_count++) {
        const iso_navmesh_input input = {world_count, 0, &empty, NULL, -1};
        iso_shortest *shortest;
        g_assert_cmpint(iso_shortest_create(&input, 0, &context, &shortest), ==, ISO_INVALID_ARGUMENT);
        g_assert_null(shortest);
    }
}

typedef struct Spending {
    size_t calls, bytes;
} Spending;

static void *allocate_and_count(void *user, size_t size, size_t alignment) {
    Spending *spending = user;
    *spending = (Spending){spending->calls + 1, spending->bytes + size};
    const iso_allocator plain = iso_default_context().allocator;
    return plain.allocate(plain.user, size, alignment);
}

// Fewer bytes give a lesser index, and what will not fit is not made first. Queries allocate with none of them.
static void test_index_fits_its_bytes(void) {
    static const struct {
        size_t bytes;
        bool has_legs, has_labels;
    } kinds[] = {{0, false, false}, {20, false, false}, {300, true, false}, {ISO_DEFAULT_INDEX_BYTES, true, true}};
    const uint32_t triangles = 3000;
    g_autoptr(Network) network = mesh_generate(triangles, 8, 1, NULL);
    size_t plain_bytes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Spending spending = {0};
        iso_context context = iso_default_context();
        context.allocator = (iso_allocator){allocate_and_count, context.allocator.release, &spending};
        iso_shortest *shortest;
        iso_shortest_scratch *scratch;
        g_assert_cmpint(iso_shortest_create(&(iso_navmesh_input){1, 0, network->meshes, NULL, 0}, kinds[i].bytes,
                                            &context, &shortest),
                        ==, ISO_OK);
        g_assert_true((shortest->plans->index.legs != NULL) == kinds[i].has_legs);
        g_assert_true((shortest->plans->index.labels != NULL) == kinds[i].has_labels);
        plain_bytes = i == 0 ? spending.bytes : plain_bytes;
        g_assert_cmpuint(spending.bytes, <=, 2 * plain_bytes + 4 * kinds[i].bytes * triangles);
        g_assert_cmpint(iso_shortest_create_scratch(shortest, &context, &scratch), ==, ISO_OK);
        const size_t calls = spending.calls;
        unsigned turns = 0;
        for (Random random = {1}; turns < 100;) {
            iso_route_query query = {.from = mesh_awkward_place(network->meshes, &random)};
            query.to = mesh_awkward_place(network->meshes, &random);
            iso_line line = {0};
            iso_shortest_walk(shortest, scratch, &query, &line);
            turns += line.count > 2;
        }
        g_assert_cmpuint(spending.calls, ==, calls);
        iso_shortest_destroy_scratch(scratch);
        iso_shortest_destroy(shortest);
    }
}

// A ramp rises from a side in the middle of the floor, and a gallery leads from its top back over the floor.
static void test_floors_above_one_another(void) {
    static const iso_vec3 vertices[] = {{0, 0, 0}, {4, 0, 0}, {8, 0, 0}, {0, 0, 4}, {4, 0, 4}, {8, 0, 4}, {8, 3, 0},
                                        {8, 3, 4}, {9, 3, 0}, {9, 3, 4}, {9, 3, 5}, {8, 3, 5}, {0, 3, 5}, {0, 3, 4.5f}};
    static const uint32_t corners[] = {0, 1, 4, 3, 1, 2, 5, 4, 1, 6, 7, 4, 6, 8, 9, 7, 7, 9, 10, 11, 7, 11, 12, 13};
    const iso_navmesh mesh = {G_N_ELEMENTS(vertices), 6, vertices, (const uint32_t[]){0, 4, 8, 12, 16, 20, 24},
                              corners};
    const iso_context context = iso_default_context();
    static const size_t index_bytes[] = {0, 1, ISO_DEFAULT_INDEX_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(index_bytes); i++) {
        iso_shortest *shortest;
        iso_shortest_scratch *scratch;
        g_assert_cmpint(
            iso_shortest_create(&(iso_navmesh_input){1, 0, &mesh, NULL, 0}, index_bytes[i], &context, &shortest), ==,
            ISO_OK);
        g_assert_cmpint(iso_shortest_create_scratch(shortest, &context, &scratch), ==, ISO_OK);
        iso_vec3 points[4];
        iso_line line = {points, G_N_ELEMENTS(points), 0};
        iso_shortest_walk(shortest, scratch, &(iso_route_query){{0, {0, 0.5f, 1}}, {0, {6, 0, 1}}}, &line);
        g_assert_cmpuint(line.count, ==, 2);
        g_assert_cmpfloat(iso_line_length(&line), ==, 6);
        iso_shortest_walk(shortest, scratch, &(iso_route_query){{0, {0, 0, 0}}, {0, {1, 3, 4.75f}}}, &line);
        const iso_vec3 expected[] = {{0, 0, 0}, {4, 0, 2}, {8, 3, 4}, {1, 3, 4.75f}};
        g_assert_cmpuint(line.count, ==, G_N_ELEMENTS(expected));
        for (size_t p = 0; p < G_N_ELEMENTS(expected); p++) {
            g_assert_cmpfloat(network_distance(points[p], expected[p]), <, 1e-5);
        }
        line = (iso_line){&points[3], 1, 0};
        iso_shortest_walk(shortest, scratch, &(iso_route_query){{0, {0, 0, 0}}, {0, {1, 3, 4.75f}}}, &line);
        g_assert_true(line.count == 4 && points[3].x == 0);
        iso_shortest_walk(shortest, scratch, &(iso_route_query){{1, {0, 0, 0}}, {1, {1, 0, 1}}}, &line);
        g_assert_cmpuint(line.count, ==, 0);
        iso_shortest_destroy_scratch(scratch);
        iso_shortest_destroy(shortest);
    }
}

// Stairs wind round a post, and the goal is straight above the start.
static void test_straight_above(void) {
    static const iso_vec3 vertices[] = {{0, 2, 0}, {4, 0, 0}, {0, 1, 4}, {-4, 2, 0}, {0, 3, -4}, {4, 4, 0}, {0, 5, 4}};
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 6};
    const iso_context context = iso_default_context();
    for (uint32_t turn = 0; turn < 3; turn++) {
        uint32_t turned[G_N_ELEMENTS(corners)];
        for (uint32_t i = 0; i < G_N_ELEMENTS(corners); i++) {
            turned[i] = corners[i / 3 * 3 + (i + turn) % 3];
        }
        const iso_navmesh mesh = {G_N_ELEMENTS(vertices), 5, vertices, (const uint32_t[]){0, 3, 6, 9, 12, 15}, turned};
        Finder finder = {.variant = &iso_walk_shortest_variant};
        g_assert_cmpint(finder_open(&finder, &(iso_navmesh_input){1, 0, &mesh, NULL, 0}, &context), ==, ISO_OK);
        iso_vec3 points[20];
        iso_line line = {points, G_N_ELEMENTS(points), 0};
        iso_shortest_walk(finder.state, finder.scratch, &(iso_route_query){{0, {1, 1.25f, 1}}, {0, {1, 3.25f, 1}}},
                          &line);
        g_assert_cmpfloat_with_epsilon(iso_line_length_from_above(&line), 2 * sqrt(2), 1e-6);
        finder_close(&finder);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/shortest/floors-above-one-another", test_floors_above_one_another);
    g_test_add_func("/shortest/generated-mesh", test_generated_mesh);
    g_test_add_func("/shortest/index-fits-its-bytes", test_index_fits_its_bytes);
    g_test_add_func("/shortest/straight-above", test_straight_above);
    g_test_add_func("/shortest/along-a-step", test_along_a_step);
    g_test_add_func("/shortest/out-of-memory", test_out_of_memory);
    g_test_add_func("/shortest/bad-weld-distance", test_bad_weld_distance);
    g_test_add_func("/shortest/awkward-meshes", test_awkward_meshes);
    return g_test_run();
}
