// The problem "route": the path between two positions, across worlds.
#include "harness/problems/nav/members.h"
#include "harness/problems/nav/studies.h"
#include "isobench/routing.h"

#include <math.h>

static const Contract contracts[] = {
    {"exact", "dijkstra", "any cheapest path between the nearest nodes"},
    {"hybrid", "node-tree", "A* in the goal's world and Dijkstra elsewhere, as the Skelerealms wiki describes it"},
    {"skelerealms", "skelerealms", "the search that Skelerealms ships, which seldom finds the cheapest path"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {
    &iso_route_dijkstra_variant,    &iso_route_landmarks_variant,
    &iso_route_hierarchy_variant,   &iso_route_labels_variant,
    &iso_route_node_tree_variant,   &iso_route_packed_variant,
    &iso_route_skelerealms_variant, NULL,
};

static const SuiteInput suite[] = {
    {"network-2k", "network", EFFORT_QUICK | EFFORT_NORMAL | EFFORT_FULL, 1, true, NULL, &(NetworkRecipe){2000, 12}},
    {"network-8k", "network", EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){8000, 20}},
    {"network-30k", "network", EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){30000, 40}},
    {"network-250k", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){250000, 200}},
    {"network-2m", "network", EFFORT_FULL, 1, false, "labels", &(NetworkRecipe){2000000, 1000}},
    {.name = NULL},
};

static const Flag flags[] = {
    {"straighten", NULL, "With solve, add each route as a taut walk on the mesh", FLAG_FOR_SOLVE},
    {0},
};

static bool calls_are_complete(const void *calls) {
    return ((const iso_route_calls *)calls)->route != NULL;
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const Judgement judgement = route_compare(comparison, query);
    tally_add(tally, judgement.verdict, judgement.error);
}

static double difficulty(const void *query, Answer answer) {
    (void)query;
    const uint32_t length = route_from_answer(answer).length;
    return length > 0 ? (double)length : NAN;
}

const Problem route_problem = {
    NAV_MEMBERS,
    .name = "route",
    .summary = "the path between two positions, across worlds",
    .contracts = contracts,
    .variants = variants,
    .deputies = (const char *const[]){"landmarks", "hierarchy", "packed", NULL},
    .classic = {"node-tree", "packed"},
    .answer_noun = "routes",
    .error_unit = "in cost",
    .judge_needs_exact = true,

    .flags = flags,

    .query_size = sizeof(iso_route_query),
    .default_queries = route_default_queries,
    .read_queries = route_read_queries,
    .move_queries = route_move_queries,
    .describe_query = route_describe_query,

    .calls_are_complete = calls_are_complete,
    .answer_capacity = route_answer_capacity,
    .answer = route_answer,

    .write_answers = route_write_answers,
    .answer_columns = &route_answer_columns,
    .judge = judge,

    .sketch = route_sketch,
    .picture = route_picture,
    .picture_legend = "Each frame is a world, seen from above. The worst query runs from the green dot to the black "
                      "one: the reference's route is blue and the variant's red, with discs at portals. Orange dots "
                      "are the ends of the other queries whose answers differ.",

    .suite = suite,
    .difficulty_label = "points on the route",
    .difficulty = difficulty,
    .study = route_study,
};
