// Trips on real meshes, beside those of Godot's navigation server.
#include "datasets/common/csv_table.h"
#include "tests/support/support.h"
#include "tests/support/walks.h"

typedef struct Trips {
    const Network *network;
    iso_shortest *shortest;
    iso_shortest_scratch *scratch;
    unsigned count, differing, finished;
    double length, godot_length;
} Trips;

static bool take_trip(const CsvRow *row, void *user, GError **error) {
    Trips *trips = user;
    const bool godot_arrives = *csv_text(row, 6) != '\0';
    double n[7] = {0};
    for (size_t i = 0; i < 6U + godot_arrives; i++) {
        g_assert_true(csv_number(row, i, &n[i], error));
    }
    const iso_route_query query = {{0, {(float)n[0], (float)n[1], (float)n[2]}},
                                   {0, {(float)n[3], (float)n[4], (float)n[5]}}};
    iso_walk walk = checked_walk(trips->network, query, ISO_SHORTER_SIDES);
    trips->count++;
    trips->differing += (walk.count > 0) != godot_arrives;
    if (walk.count > 0 && godot_arrives) {
        g_assert_cmpfloat(network_distance(walk.waypoints[0].location.position, query.from.position), <, 0.002);
        g_assert_cmpfloat(network_distance(walk.waypoints[walk.count - 1].location.position, query.to.position), <,
                          0.002);
        trips->finished++;
        trips->length += walk.length;
        trips->godot_length += n[6];
    }
    iso_walker_destroy_walk(trips->network->walker, &walk);
    return true;
}

static void test_trips(const void *file) {
    g_autoptr(Network) network = network_load(real_data_path("nav/navmesh/%s", (const char *)file), NULL);
    g_assert_nonnull(network);
    static const char *const columns[] = {"from_x", "from_y", "from_z", "to_x", "to_y", "to_z", "godot_length", NULL};
    Trips trips = {.network = network};
    g_assert_true(csv_read_file(real_data_path("nav/navmesh/%s.walks.csv", network->world_names[0]),
                                &(CsvLayout){columns, 7, .on_row = take_trip}, &trips, NULL));
    g_test_message("%u differ in arriving; %u finish, at %.4f of Godot's length", trips.differing, trips.finished,
                   trips.length / trips.godot_length);
    g_assert_cmpuint(trips.count, ==, 500);
    g_assert_cmpuint(trips.differing, <=, 2);
    g_assert_cmpfloat(trips.length, <=, trips.godot_length);
}

static bool take_shortest_trip(const CsvRow *row, void *user, GError **error) {
    Trips *trips = user;
    double n[7];
    for (size_t i = 0; i < 7; i++) {
        g_assert_true(csv_number(row, i, &n[i], error));
    }
    const iso_route_query query = {{0, {(float)n[0], (float)n[1], (float)n[2]}},
                                   {0, {(float)n[3], (float)n[4], (float)n[5]}}};
    iso_vec3 points[200];
    iso_line line = {points, G_N_ELEMENTS(points), 0};
    iso_shortest_walk(trips->shortest, trips->scratch, &query, &line);
    g_assert_cmpfloat_with_epsilon(iso_line_length_from_above(&line), n[6], 1e-5 * (1 + n[6]));
    iso_walk walk = checked_walk(trips->network, query, ISO_SHORTER_SIDES);
    g_assert_cmpfloat_with_epsilon(walk.length, iso_line_length(&line), 1e-4 * (1 + n[6]));
    iso_walker_destroy_walk(trips->network->walker, &walk);
    trips->count++;
    return true;
}

// Beside the lengths from above that Polyanya gives.
static void test_shortest_trips(const void *file) {
    g_autoptr(Network) network = network_load(real_data_path("nav/navmesh/%s", (const char *)file), NULL);
    g_assert_nonnull(network);
    const iso_context context = iso_default_context();
    const iso_navmesh_input input = {1, 0, network->meshes, NULL, ISO_DEFAULT_WELD_DISTANCE};
    Trips trips = {.network = network};
    g_assert_cmpint(iso_shortest_create(&input, ISO_DEFAULT_INDEX_BYTES, &context, &trips.shortest), ==, ISO_OK);
    g_assert_cmpint(iso_shortest_create_scratch(trips.shortest, &context, &trips.scratch), ==, ISO_OK);
    static const char *const columns[] = {"from_x", "from_y", "from_z",           "to_x",
                                          "to_y",   "to_z",   "plan_lower_bound", NULL};
    g_assert_true(
        csv_read_file(real_data_path("nav/navmesh/%.*s.shortest.csv", (int)strcspn(file, "."), (const char *)file),
                      &(CsvLayout){columns, 7, .on_row = take_shortest_trip}, &trips, NULL));
    g_assert_cmpuint(trips.count, ==, 500);
    iso_shortest_destroy_scratch(trips.scratch);
    iso_shortest_destroy(trips.shortest);
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    g_test_add_data_func("/walks/demo-2d", "demo_2d.res", test_trips);
    g_test_add_data_func("/walks/demo-3d", "demo_3d.res", test_trips);
    g_test_add_data_func("/walks/ld57", "ld57.tres", test_trips);
    g_test_add_data_func("/walks/sponza", "sponza.tres", test_trips);
    g_test_add_data_func("/walks/shortest/demo-2d", "demo_2d.res", test_shortest_trips);
    g_test_add_data_func("/walks/shortest/demo-3d", "demo_3d.res", test_shortest_trips);
    g_test_add_data_func("/walks/shortest/level", "level.nav.obj", test_shortest_trips);
    g_test_add_data_func("/walks/shortest/ld57", "ld57.tres", test_shortest_trips);
    return g_test_run();
}
