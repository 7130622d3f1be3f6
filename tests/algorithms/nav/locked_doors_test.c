// Closed, dearer and barred arcs in landmarks, against a plain search of the changed network.
#include "isobench/routing.h"
#include "tests/support/route_cases.h"
#include "tests/support/support.h"

#include <math.h>

enum {
    ROUNDS = 4,
    GOALS = 25,
    MOST_BARRED = 200,
};

// A router, and a copy of its network that gets the same changes.
typedef struct Town {
    const iso_network *original;
    iso_network changed;
    iso_arc *arcs;
    uint32_t arc_count;
    iso_landmarks *router;
    iso_landmarks_scratch *scratch;
    iso_path path;
} Town;

static Town open_town(const iso_network *network) {
    const iso_context context = iso_default_context();
    Town town = {.original = network, .changed = *network, .arc_count = network->arc_starts[network->node_count]};
    town.changed.arcs = town.arcs = g_memdup2(network->arcs, town.arc_count * sizeof(iso_arc));
    town.path.nodes = g_new(uint32_t, network->node_count);
    g_assert_cmpint(iso_landmarks_create(network, &context, &town.router), ==, ISO_OK);
    g_assert_cmpint(iso_landmarks_create_scratch(town.router, &context, &town.scratch), ==, ISO_OK);
    return town;
}

static void close_town(Town *town) {
    iso_landmarks_destroy_scratch(town->scratch);
    iso_landmarks_destroy(town->router);
    g_free(town->path.nodes);
    g_free(town->arcs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Town, close_town)

static void change_arcs(Town *town, Random *random) {
    for (uint32_t i = 0; i < town->arc_count; i++) {
        iso_arc *arc = &town->arcs[i];
        const double base = town->original->arcs[i].cost;
        const uint32_t choice = random_below(random, 8);
        if (arc->from != arc->to && choice < 2) {
            arc->cost = choice == 0 ? INFINITY : base + (base + 1) * random_unit(random);
            g_assert_cmpint(iso_landmarks_set_cost(town->router, arc->from, arc->to, arc->cost), ==, ISO_OK);
        } else if (arc->from != arc->to && choice < 5) {
            arc->cost = base;
            g_assert_cmpint(iso_landmarks_restore_cost(town->router, arc->from, arc->to), ==, ISO_OK);
        }
    }
}

// Returns how many goals had no path.
static uint32_t check_routes(Town *town, Random *random, size_t door_count) {
    iso_network barred = town->changed;
    g_autofree iso_arc *arcs = g_memdup2(town->arcs, town->arc_count * sizeof(iso_arc));
    barred.arcs = arcs;
    iso_arc_ends doors[MOST_BARRED];
    for (size_t i = 0; i < door_count; i++) {
        iso_arc *arc = &arcs[random_below(random, town->arc_count)];
        arc->cost = INFINITY;
        doors[i] = (iso_arc_ends){arc->from, arc->to};
    }
    const uint32_t start = random_below(random, barred.node_count);
    g_autofree double *costs = plain_costs_from(&barred, start);
    uint32_t missed = 0;
    for (uint32_t i = 0; i < GOALS; i++) {
        const uint32_t goal = random_below(random, barred.node_count);
        iso_landmarks_route_barring(town->router, town->scratch, start, goal, doors, door_count, ISO_START_FIRST,
                                    &town->path);
        assert_cheapest_path(&barred, &town->path, start, goal, costs[goal]);
        missed += town->path.length == 0;
    }
    return missed;
}

static void test_random_changes(void) {
    Random random = {1};
    uint32_t missed = 0;
    for (uint32_t kind = 0; kind < RECIPE_KINDS; kind++) {
        const ShapeRecipe recipe = numbered_recipe(kind, 900);
        g_autoptr(Network) network = shaped_network(&random, &recipe);
        g_auto(Town) town = open_town(&network->graph);
        for (uint32_t round = 0; round < ROUNDS; round++) {
            missed += check_routes(&town, &random, MOST_BARRED);
            missed += check_routes(&town, &random, 0);
            change_arcs(&town, &random);
        }
    }
    g_assert_cmpuint(missed, >, 0);
    g_assert_cmpuint(missed, <, RECIPE_KINDS * ROUNDS * GOALS);
}

// Far enough from the start for the flood from the goal to end the search.
static void test_locked_interiors(void) {
    g_autoptr(Network) network = network_generate(6000, 12, 1, NULL);
    g_auto(Town) town = open_town(&network->graph);
    Random random = {2};
    for (iso_arc *arc = town.arcs; arc < town.arcs + town.arc_count; arc++) {
        const uint32_t world = network_world_of(network, arc->to);
        if (world != network_world_of(network, arc->from) && world % 2 == 1) {
            arc->cost = INFINITY;
            g_assert_cmpint(iso_landmarks_set_cost(town.router, arc->from, arc->to, INFINITY), ==, ISO_OK);
        }
    }
    uint32_t missed = 0;
    for (uint32_t round = 0; round < 4 * ROUNDS; round++) {
        missed += check_routes(&town, &random, round);
    }
    g_assert_cmpuint(missed, >, 0);
}

static void test_bad_changes(void) {
    static const uint32_t world_starts[] = {0, 3}, arc_starts[] = {0, 2, 3, 3};
    static const iso_vec3 positions[3] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    static const iso_arc arcs[] = {{0, 1, 2}, {0, 0, 1}, {1, 2, 3}};
    const iso_network network = {1, 3, world_starts, positions, arc_starts, arcs};
    g_auto(Town) town = open_town(&network);
    const iso_arc_ends no_arcs[] = {{1, 0}, {0, 2}, {0, 0}, {3, 0}, {0, ISO_NO_NODE}, {ISO_NO_NODE, 0}};
    for (const iso_arc_ends *door = no_arcs; door < no_arcs + G_N_ELEMENTS(no_arcs); door++) {
        g_assert_cmpint(iso_landmarks_set_cost(town.router, door->from, door->to, 9), ==, ISO_INVALID_ARGUMENT);
        g_assert_cmpint(iso_landmarks_restore_cost(town.router, door->from, door->to), ==, ISO_INVALID_ARGUMENT);
    }
    g_assert_cmpint(iso_landmarks_set_cost(town.router, 0, 1, 1.5), ==, ISO_INVALID_ARGUMENT);
    g_assert_cmpint(iso_landmarks_set_cost(town.router, 0, 1, NAN), ==, ISO_INVALID_ARGUMENT);
    const uint32_t goal = iso_landmarks_nearest_node(town.router, &(iso_location){0, {5, 0, 0}});
    iso_landmarks_route_barring(town.router, town.scratch, 0, goal, no_arcs, G_N_ELEMENTS(no_arcs), ISO_START_FIRST,
                                &town.path);
    assert_cheapest_path(&network, &town.path, 0, 2, 5);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/doors/random-changes", test_random_changes);
    g_test_add_func("/doors/locked-interiors", test_locked_interiors);
    g_test_add_func("/doors/bad-changes", test_bad_changes);
    return g_test_run();
}
