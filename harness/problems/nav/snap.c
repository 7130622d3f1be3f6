// The problem "snap": the node of a world that is nearest to a position.
#include "harness/problems/nav/members.h"
#include "harness/problems/nav/studies.h"

static const Contract contracts[] = {
    {"exact", "scan", "the least float32 squared distance, then the lowest node number"},
    {"skelerealms", "skelerealms", "what the K-D tree of Skelerealms finds, which is often not the nearest node"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {
    &iso_snap_scan_variant, &iso_snap_node_tree_variant, &iso_snap_packed_variant, &iso_snap_skelerealms_variant, NULL,
};

static const SuiteInput suite[] = {
    {"network-5k", "network", EFFORT_QUICK | EFFORT_NORMAL | EFFORT_FULL, 1, true, NULL, &(NetworkRecipe){5000, 8}},
    {"network-30k", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){30000, 40}},
    {"network-250k", "network", EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){250000, 200}},
    {"network-2m", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){2000000, 1000}},
    {.name = NULL},
};

static bool calls_are_complete(const void *calls) {
    return ((const iso_snap_calls *)calls)->snap != NULL;
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const Judgement judgement = snap_compare(comparison, query);
    tally_add(tally, judgement.verdict, judgement.error);
}

const Problem snap_problem = {
    NAV_MEMBERS,
    .name = "snap",
    .summary = "the nearest node in a world",
    .contracts = contracts,
    .variants = variants,
    .deputies = (const char *const[]){"packed", "node-tree", NULL},
    .classic = {"node-tree", "packed"},
    .answer_noun = "answers",
    .error_unit = "in distance",

    .query_size = sizeof(iso_location),
    .default_queries = snap_default_queries,
    .read_queries = snap_read_queries,
    .describe_query = snap_describe_query,

    .calls_are_complete = calls_are_complete,
    .answer_capacity = snap_answer_capacity,
    .answer = snap_answer,

    .write_answers = columns_write_answers,
    .answer_columns = &snap_answer_columns,
    .judge = judge,

    .sketch = snap_sketch,
    .picture = snap_picture,
    .picture_legend = "Each frame is a world, seen from above. Black dots are queries whose answers differ, joined "
                      "in blue to the reference's node and in red to the variant's.",

    .suite = suite,
    .study = snap_study,
};
