// Saving and reading hierarchy and labels, in the library and through `isobench network`.
#include "isobench/routing.h"
#include "tests/support/route_cases.h"
#include "tests/support/support.h"

enum {
    STARTS = 4,
    GOALS = 40,
    VERSION_OFFSET = 8,
};

typedef enum Kind {
    HIERARCHY,
    LABELS,
} Kind;

static const char *const kind_names[] = {"hierarchy", "labels"};

// One of the two is set.
typedef struct Router {
    iso_hierarchy *hierarchy;
    iso_labels *labels;
} Router;

static void clear_router(Router *router) {
    iso_hierarchy_destroy(router->hierarchy);
    iso_labels_destroy(router->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Router, clear_router)

static size_t save_into(const Router *router, void *bytes, size_t capacity) {
    return router->labels != NULL ? iso_labels_save(router->labels, bytes, capacity)
                                  : iso_hierarchy_save(router->hierarchy, bytes, capacity);
}

static GBytes *bytes_of(const Router *router) {
    const size_t size = save_into(router, NULL, 0);
    uint8_t *bytes = memset(g_malloc(size), g_test_rand_int_range(1, 'a'), size);
    g_assert_cmpuint(save_into(router, bytes, size - 1), ==, size);
    g_assert_cmpuint(bytes[0], ==, bytes[size - 1]);
    g_assert_cmpuint(save_into(router, bytes, size), ==, size);
    return g_bytes_new_take(bytes, size);
}

static GBytes *prepare_and_save(Kind kind, const Network *network, iso_context context) {
    g_auto(Router) router = {0};
    const iso_status status = kind == LABELS ? iso_labels_create(&network->graph, &context, &router.labels)
                                             : iso_hierarchy_create(&network->graph, &context, &router.hierarchy);
    g_assert_cmpint(status, ==, ISO_OK);
    return bytes_of(&router);
}

static iso_status read_router(Kind kind, const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                              Router *router) {
    return kind == LABELS ? iso_labels_read(bytes, size, use, context, &router->labels)
                          : iso_hierarchy_read(bytes, size, use, context, &router->hierarchy);
}

static iso_location location_of(const Network *network, uint32_t node) {
    return (iso_location){network_world_of(network, node), network->graph.positions[node]};
}

// The network's nodes must have distinct positions.
static void check_routes(const Router *router, const Network *network) {
    const iso_context context = iso_default_context();
    const uint32_t node_count = network->graph.node_count;
    iso_hierarchy_scratch *hierarchy_scratch = NULL;
    iso_labels_scratch *labels_scratch = NULL;
    if (router->labels != NULL) {
        g_assert_cmpuint(iso_labels_node_count(router->labels), ==, node_count);
        g_assert_cmpint(iso_labels_create_scratch(router->labels, &context, &labels_scratch), ==, ISO_OK);
    } else {
        g_assert_cmpuint(iso_hierarchy_node_count(router->hierarchy), ==, node_count);
        g_assert_cmpint(iso_hierarchy_create_scratch(router->hierarchy, &context, &hierarchy_scratch), ==, ISO_OK);
    }
    g_autofree uint32_t *nodes = g_new(uint32_t, node_count);
    Random random = {1};
    for (uint32_t round = 0; node_count > 0 && round < STARTS; round++) {
        const uint32_t start = random_below(&random, node_count);
        g_autofree double *least = plain_costs_from(&network->graph, start);
        for (uint32_t i = 0; i < GOALS; i++) {
            const uint32_t goal = random_below(&random, node_count);
            const iso_route_query query = {location_of(network, start), location_of(network, goal)};
            iso_path path = {.nodes = nodes};
            if (router->labels != NULL) {
                iso_labels_route(router->labels, labels_scratch, &query, ISO_START_FIRST, &path);
            } else {
                iso_hierarchy_route(router->hierarchy, hierarchy_scratch, &query, ISO_START_FIRST, &path);
            }
            assert_cheapest_path(&network->graph, &path, start, goal, least[goal]);
        }
    }
    iso_hierarchy_destroy_scratch(hierarchy_scratch);
    iso_labels_destroy_scratch(labels_scratch);
}

static void check_saved(Kind kind, GBytes *saved, const Network *network) {
    const iso_context context = iso_default_context();
    const size_t size = g_bytes_get_size(saved);
    for (iso_bytes_use use = ISO_BORROW_BYTES; use <= ISO_COPY_BYTES; use++) {
        g_autofree void *bytes = g_memdup2(g_bytes_get_data(saved, NULL), size);
        g_auto(Router) router = {0};
        g_assert_cmpint(read_router(kind, bytes, size, use, &context, &router), ==, ISO_OK);
        if (use == ISO_COPY_BYTES) {
            memset(bytes, 0xff, size);
        }
        check_routes(&router, network);
        g_autoptr(GBytes) again = bytes_of(&router);
        g_assert_true(g_bytes_equal(again, saved));
    }
}

static void check_file(Kind kind, const char *path, const Network *network) {
    char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    g_autoptr(GBytes) saved = g_bytes_new_take(bytes, size);
    check_saved(kind, saved, network);
}

static void test_round_trip(void) {
    Random random = {1};
    for (uint32_t i = 0; i < RECIPE_KINDS; i++) {
        const ShapeRecipe recipe = numbered_recipe(i, i < 3 ? i : 300);
        g_autoptr(Network) network = shaped_network(&random, &recipe);
        for (Kind kind = HIERARCHY; kind <= LABELS; kind++) {
            g_autoptr(GBytes) saved = prepare_and_save(kind, network, iso_default_context());
            check_saved(kind, saved, network);
        }
    }
}

static void test_same_on_every_setting(void) {
    g_autoptr(Network) network = network_generate(1500, 5, 1, NULL);
    for (Kind kind = HIERARCHY; kind <= LABELS; kind++) {
        g_autoptr(GBytes) first = prepare_and_save(kind, network, iso_default_context());
        iso_context context;
        for (size_t setting = 0; context_setting(setting, &context); setting++) {
            g_autoptr(GBytes) saved = prepare_and_save(kind, network, context);
            g_assert_true(g_bytes_equal(saved, first));
        }
    }
}

static void assert_not_read(Kind kind, const void *bytes, size_t size) {
    const iso_context context = iso_default_context();
    Router router = {0};
    g_assert_cmpint(read_router(kind, bytes, size, ISO_BORROW_BYTES, &context, &router), ==, ISO_INVALID_ARGUMENT);
    g_assert_true(router.hierarchy == NULL && router.labels == NULL);
}

static void test_damage(void) {
    g_autoptr(Network) network = network_generate(30, 1, 1, NULL);
    for (Kind kind = HIERARCHY; kind <= LABELS; kind++) {
        g_autoptr(GBytes) saved = prepare_and_save(kind, network, iso_default_context());
        const size_t size = g_bytes_get_size(saved);
        g_autofree uint8_t *bytes = memcpy(g_malloc0(size + 64), g_bytes_get_data(saved, NULL), size);
        for (size_t i = 0; i < size; i++) {
            assert_not_read(kind, bytes, i);
            bytes[i] ^= (uint8_t)(1U << i % 8);
            assert_not_read(kind, bytes, size);
            bytes[i] ^= (uint8_t)(1U << i % 8);
        }
        assert_not_read(kind, NULL, 0);
        assert_not_read(kind, bytes, size + 64);
        assert_not_read(kind == LABELS ? HIERARCHY : LABELS, bytes, size);
        bytes[VERSION_OFFSET]++;
        assert_not_read(kind, bytes, size);
        assert_not_read(kind, memcpy(bytes + 1, g_bytes_get_data(saved, NULL), size), size);
    }
}

static iso_status try_to_read_labels(const iso_context *context, void *saved) {
    g_auto(Router) router = {0};
    return read_router(LABELS, g_bytes_get_data(saved, NULL), g_bytes_get_size(saved), ISO_COPY_BYTES, context,
                       &router);
}

static void test_out_of_memory(void) {
    g_autoptr(Network) network = network_generate(30, 1, 1, NULL);
    g_autoptr(GBytes) saved = prepare_and_save(LABELS, network, iso_default_context());
    fail_each_allocation(try_to_read_labels, saved);
}

// These files are never written anew: they stand for what games have shipped.
static void test_version_1(void) {
    const char *const samples[] = {"two-way", "one-way"};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *stem = g_strdup_printf("%s/version-1-%s", source_path("tests/fuzz/seeds/router"), samples[i]);
        g_autofree char *json = g_strconcat(stem, ".json", NULL);
        g_autoptr(Network) network = network_load(json, NULL);
        g_assert_nonnull(network);
        for (Kind kind = HIERARCHY; kind <= LABELS; kind++) {
            g_autofree char *path = g_strconcat(stem, ".", kind_names[kind], NULL);
            check_file(kind, path, network);
        }
    }
}

static void test_command(void) {
    g_autoptr(Run) run = run_shell("isobench generate network --nodes 500 -o town.json && "
                                   "isobench network town.json -o town.hierarchy && "
                                   "isobench network town.json -o town.labels");
    assert_exit(run, 0);
    g_autoptr(Network) network = network_load("town.json", NULL);
    check_file(HIERARCHY, "town.hierarchy", network);
    check_file(LABELS, "town.labels", network);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/saved-routers/round-trip", test_round_trip);
    g_test_add_func("/saved-routers/same-on-every-setting", test_same_on_every_setting);
    g_test_add_func("/saved-routers/damage", test_damage);
    g_test_add_func("/saved-routers/out-of-memory", test_out_of_memory);
    g_test_add_func("/saved-routers/version-1", test_version_1);
    g_test_add_func("/saved-routers/command", test_command);
    return g_test_run();
}
