// Query files of snap and route: CSV and Moving AI scenarios.
#include "tests/support/nav_cases.h"

// In byte order. Node n is in world n.
static const char *const names[] = {" padded ", "Café", "a,b", "say \"hi\"", "yard"};

static Network *make_network(size_t first_name) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    for (size_t i = first_name; i < G_N_ELEMENTS(names); i++) {
        network_add_world(builder, names[i], NULL);
        network_add_node(builder, (iso_vec3){(float)i / 3, -1e-7F, 1e20F}, NULL);
    }
    return network_builder_finish(builder, NULL);
}

static void assert_reads(const Problem *problem, const Network *network, const char *path, const void *expected,
                         size_t size) {
    Workload workload = {problem, network, .queries.item_size = problem->queries->size};
    g_autoptr(GError) error = NULL;
    problem->queries->read(&workload, path, &error);
    g_auto(Array) queries = workload.queries;
    g_assert_no_error(error);
    g_assert_cmpuint(queries.count * queries.item_size, ==, size);
    g_assert_cmpint(memcmp(queries.items, expected, size), ==, 0);
}

static void assert_rejects(const Problem *problem, const char *name, const char *text, const char *message) {
    g_autoptr(Network) network = make_network(0);
    Workload workload = {problem, network, .queries.item_size = problem->queries->size};
    g_autoptr(GError) error = NULL;
    g_assert_false(problem->queries->read(&workload, put_text(name, text), &error));
    array_clear(&workload.queries);
    assert_contains(error->message, message);
}

static void test_round_trip(const void *data) {
    const Problem *problem = data;
    Network *network = make_network(0);
    g_autoptr(Workload) workload = workload_new(problem, network, 1, (Array){.item_size = problem->queries->size});
    g_assert_true(problem->queries->seeded(workload, &(Random){1}, 50, NULL));
    FILE *stream = fopen("written.csv", "w");
    workload->problem->queries->write(workload, stream);
    fclose(stream);
    assert_reads(problem, network, "written.csv", workload->queries.items,
                 workload->queries.count * problem->queries->size);
}

static void test_spreadsheet(void) {
    g_autoptr(Network) network = make_network(0);
    const char *path = put_text("sheet.csv", "\xef\xbb\xbfMy queries\r\nZ;Note;World;X;Y\r\n"
                                             "3;;Café;1,5;2\r\n;;;;\r\n0;apart;Cafe\xcc\x81;0;0\r\n0;;a,b;0;0\r\n");
    const iso_location expected[] = {{1, {1.5F, 2, 3}}, {1, {0, 0, 0}}, {2, {0, 0, 0}}};
    assert_reads(&snap_problem, network, path, expected, sizeof expected);
}

static void test_letter_case(void) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    static const char *const similar[] = {"Café", "Yard", "yard"};
    for (size_t i = 0; i < G_N_ELEMENTS(similar); i++) {
        network_add_world(builder, similar[i], NULL);
    }
    g_autoptr(Network) network = network_builder_finish(builder, NULL);
    const iso_location expected[] = {{0, {0, 0, 0}}, {1, {0, 0, 0}}, {2, {0, 0, 0}}};
    const char *path = put_text("case.csv", "world,x,y,z\nCAFÉ,0,0,0\nYard,0,0,0\nyard,0,0,0\n");
    assert_reads(&snap_problem, network, path, expected, sizeof expected);

    Workload workload = {&snap_problem, network, .queries = ARRAY_OF(iso_location)};
    g_autoptr(GError) error = NULL;
    g_assert_false(snap_problem.queries->read(&workload, put_text("both.csv", "world,x,y,z\nYARD,0,0,0\n"), &error));
    assert_contains(error->message, "no world \"YARD\"; the network has \"Café\", \"Yard\", \"yard\"");
}

static void test_bad_csv(void) {
    assert_rejects(&snap_problem, "q.csv", "world,x,y,z\nyard,0,0,0\nyards,0,0,0\n",
                   "q.csv: line 3: there is no world \"yards\"; the network has \" padded \", \"Café\", \"a,b\"");
    assert_rejects(&snap_problem, "q.csv", "world,x,y,z\nyard,0,1e39,0\n", "line 2: y is 1e+39, too large");
    assert_rejects(&snap_problem, "q.csv", "world,x,y,z\nyard,0,0,NaN\n", "line 2: z is \"NaN\"");
    assert_rejects(&route_problem, "q.csv", "world,x,y,z\nyard,0,0,0\n", "from_world");
    assert_rejects(&snap_problem, "q.scen", "version 1\n", "queries for route");
}

static void test_scenario(void) {
    static const char *const forms[] = {
        "version 1\n0\tmaps/own/yard.map\t8\t6\t1\t2\t7\t5\t7.24264\n",
        "\xef\xbb\xbfversion 1.0\r\n\r\n0 my maps\\yard.MAP 8 6 1 2 7 5.0 7.24 \r\n\r\n",
        "version 1\r0\tyard\t8\t6\t1\t2\t7\t5\t7.24264",
    };
    g_autoptr(Network) network = make_network(0);
    const iso_route_query expected = {{4, {1, 0, 2}}, {4, {7, 0, 5}}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        assert_reads(&route_problem, network, put_text("yard.map.SCEN", forms[i]), &expected, sizeof expected);
        assert_reads(&route_problem, network, put_text("unnamed", forms[i]), &expected, sizeof expected);
    }
}

static void test_scenario_of_renamed_map(void) {
    g_autoptr(Network) network = make_network(4);
    const char *path = put_text("old.scen", "version 1\n0 old.map 8 6 1 2 7 5 7\n0 old.map 8 6 0 0 0 0 0\n");
    const iso_route_query expected[] = {{{0, {1, 0, 2}}, {0, {7, 0, 5}}}, {{0, {0, 0, 0}}, {0, {0, 0, 0}}}};
    g_test_expect_message(NULL, G_LOG_LEVEL_MESSAGE, "*for the map \"old\"*on \"yard\"*");
    assert_reads(&route_problem, network, path, expected, sizeof expected);
    g_test_assert_expected_messages();
}

static void test_bad_scenarios(void) {
    static const char *const cases[][2] = {
        {"", "s.scen: line 1: the file is empty"},
        {"0 yard.map 8 6 1 2 7 5 7\n", "line 1: a Moving AI scenario starts with"},
        {"version 2\n", "line 1: version 2 is not known"},
        {"version 1\n\n0 yard.map 8 6 1 2 7 5\n", "line 3: a row needs 9 fields"},
        {"version 1\n7\n", "line 2: a row needs 9 fields"},
        {"version 1\n0 yard.map 8 6 1 two 7 5 7\n", "line 2: start y is \"two\", not a number"},
        {"version 1\n0 yard.map 8 6 1 2 7 6 7\n", "line 2: goal y is 6, not a whole number from 0 to 5"},
        {"version 1\n0 yard.map 8 6 -1 2 7 5 7\n", "line 2: start x is -1"},
        {"version 1\n0 pit.map 8 6 1 2 7 5 7\n", "line 2: there is no world \"pit\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_rejects(&route_problem, "s.scen", cases[i][0], cases[i][1]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_data_func("/nav-queries/round-trip/snap", &snap_problem, test_round_trip);
    g_test_add_data_func("/nav-queries/round-trip/route", &route_problem, test_round_trip);
    g_test_add_func("/nav-queries/spreadsheet", test_spreadsheet);
    g_test_add_func("/nav-queries/letter-case", test_letter_case);
    g_test_add_func("/nav-queries/bad-csv", test_bad_csv);
    g_test_add_func("/nav-queries/scenario", test_scenario);
    g_test_add_func("/nav-queries/scenario-of-renamed-map", test_scenario_of_renamed_map);
    g_test_add_func("/nav-queries/bad-scenarios", test_bad_scenarios);
    return g_test_run();
}
