// The engine that the variable GODOT names writes files and says what they mean; see engine/main.gd.
#include "datasets/common/number.h"
#include "datasets/common/span.h"
#include "datasets/networks/skelerealms.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

enum {
    SCENES = 160,
    FIELDS = 64,
    SKIPPED = 77,
};

static void run_engine(const char *task, const char *place, int count) {
    g_autofree char *path = g_canonicalize_filename(place, NULL);
    g_autoptr(Run) run =
        run_program((const char *const[]){"timeout", "200", g_getenv("GODOT"), "--headless", "--path", "project", "--",
                                          task, path, format_double(count).text, NULL});
    assert_exit(run, 0);
    g_assert_null(strstr(run->err, "SCRIPT ERROR"));
}

// The scene of this number, whichever form it has.
static char *scene_path(const char *start, int number) {
    g_autofree char *text = g_strdup_printf("%s%d.tscn", start, number);
    return g_file_test(text, G_FILE_TEST_EXISTS) ? g_steal_pointer(&text) : g_strdup_printf("%s%d.scn", start, number);
}

static void assert_has_point(const iso_network *graph, iso_vec3 point, const char *path) {
    double nearest = INFINITY;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        nearest = fmin(nearest, network_distance(graph->positions[node], point));
    }
    if (nearest > 0.01) {
        g_error("%s: Godot has a triangle around (%g, %g, %g), which is %g from any here", path, point.x, point.y,
                point.z, nearest);
    }
}

static double take_number(Span *line) {
    const Span word = take_word(line);
    double number = 0;
    g_assert_true(parse_double(word.text, word.length, &number));
    return number;
}

static void test_scenes(void) {
    g_assert_cmpint(g_mkdir("scenes", 0700), ==, 0);
    run_engine("scenes", "scenes", SCENES);
    for (int number = 0; number < SCENES; number++) {
        g_autofree char *path = scene_path("scenes/scene", number);
        g_autofree char *meaning = g_strconcat(path, ".txt", NULL);
        g_auto(Loaded) scene = LOAD(path);
        g_autofree char *middles = get_text(meaning);
        uint32_t count = 0;
        for (Span rest = {middles, strlen(middles)}; rest.length > 0; count++) {
            Span line = take_line(&rest);
            iso_vec3 middle = {(float)take_number(&line), 0, 0};
            middle.y = (float)take_number(&line);
            middle.z = (float)take_number(&line);
            assert_has_point(scene.graph, middle, path);
        }
        g_assert_cmpuint(scene.graph->node_count, ==, count);
        ASSERT_WARNINGS(scene, {0});
    }
}

static iso_location take_location(Span *line) {
    const float x = (float)take_number(line);
    return (iso_location){0, {x, 0, (float)take_number(line)}};
}

// Counts the trips that the engine does not complete, and those that it does.
static void assert_trips(const char *path, const char *layers, const char *trips, size_t counts[2]) {
    g_autoptr(GError) error = NULL;
    g_auto(Warnings) warnings = {0};
    g_autoptr(Network) network =
        network_load_all((const char *const[]){path, NULL}, (LoadOptions){.layers = layers}, &warnings, &error);
    g_assert_no_error(error);
    const iso_context context = iso_default_context();
    iso_hybrid *router = NULL;
    iso_hybrid_scratch *scratch = NULL;
    g_assert_true(iso_hybrid_create(&network->graph, &context, &router) == ISO_OK &&
                  iso_hybrid_create_scratch(router, &context, &scratch) == ISO_OK);
    g_autofree uint32_t *nodes = g_new(uint32_t, network->graph.node_count);
    g_assert_cmpstr(trips, !=, "");
    for (Span rest = {trips, strlen(trips)}; rest.length > 0;) {
        Span line = take_line(&rest);
        const iso_location from = take_location(&line);
        const iso_route_query query = network_move_ends(network, (iso_route_query){from, take_location(&line)});
        iso_path route = {.nodes = nodes};
        iso_hybrid_route(router, scratch, &query, ISO_START_FIRST, &route);
        const bool arrives = take_number(&line) != 0;
        const bool walker_arrives = take_number(&line) != 0;
        counts[arrives]++;
        if ((route.length > 0) != arrives || walker_arrives != arrives) {
            g_test_fail();
            g_test_message("%s, layers %s: from (%g, %g) to (%g, %g), Godot says %d, the add-on %d and isobench %d",
                           path, layers, from.position.x, from.position.z, query.to.position.x, query.to.position.z,
                           arrives, walker_arrives, route.length > 0);
            break;
        }
    }
    iso_hybrid_destroy_scratch(scratch);
    iso_hybrid_destroy(router);
}

static void test_reachability(void) {
    g_assert_cmpint(g_mkdir("fields", 0700), ==, 0);
    const int count = g_test_thorough() ? 8 * FIELDS : FIELDS;
    run_engine("trips", "fields", count);
    size_t counts[2] = {0};
    for (int number = 0; number < count; number++) {
        g_autofree char *scene = scene_path("fields/field", number);
        g_autofree char *built = g_strdup_printf("fields/field%d.%s", number, number % 8 < 4 ? "res" : "tres");
        for (size_t i = 0; i < 2; i++) {
            const char *layers = i == 0 ? "1" : "3";
            g_autofree char *list = g_strdup_printf("fields/field%d-%s.txt", number, layers);
            g_autofree char *trips = get_text(list);
            assert_trips(scene, layers, trips, counts);
            assert_trips(built, layers, trips, counts);
        }
    }
    g_test_message("%zu trips fail, and %zu arrive", counts[0], counts[1]);
    g_assert_cmpuint(MIN(counts[0], counts[1]), >, (counts[0] + counts[1]) / 10);
}

static void test_our_networks_load(void) {
    g_autoptr(Network) network = network_generate(600, 10, 1, NULL);
    g_auto(Warnings) warnings = {0};
    g_assert_true(skelerealms_write(network, "project/networks", NULL, &warnings, NULL));
    run_engine("networks", "found.json", 0);
    g_auto(Loaded) found = LOAD("found.json");
    const iso_network *graph = &network->graph;
    g_assert_cmpstrv(found.network->world_names, network->world_names);
    g_assert_cmpuint(found.graph->node_count, ==, graph->node_count);
    g_assert_cmpuint(found.graph->arc_starts[graph->node_count], ==, graph->arc_starts[graph->node_count]);
    for (const iso_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_starts[graph->node_count]; arc++) {
        g_assert_cmpfloat(network_distance(found.graph->positions[arc->from], graph->positions[arc->from]), ==, 0);
        g_assert_cmpfloat_with_epsilon(arc_cost(found.graph, arc->from, arc->to), arc->cost, 1e-12);
    }
}

int main(int argc, char **argv) {
    if (g_getenv("GODOT") == NULL || *g_getenv("GODOT") == '\0') {
        puts("skipped: GODOT names no Godot 4 program");
        return SKIPPED;
    }
    test_init(&argc, &argv);
    g_autoptr(Run) copy =
        run_program((const char *const[]){"cp", "-R", source_path("tests/datasets/godot/engine"), "project", NULL});
    assert_exit(copy, 0);
    run_free(run_program((const char *const[]){"cp", "-R", source_path("examples/godot/addons"), "project", NULL}));
    g_test_add_func("/engine/scenes", test_scenes);
    g_test_add_func("/engine/our-networks-load", test_our_networks_load);
    g_test_add_func("/engine/reachability", test_reachability);
    return g_test_run();
}
