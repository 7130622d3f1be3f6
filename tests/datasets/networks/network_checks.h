// What the tests and fuzz targets of networks share.
#ifndef TESTS_DATASETS_NETWORKS_NETWORK_CHECKS_H
#define TESTS_DATASETS_NETWORKS_NETWORK_CHECKS_H

#include "datasets/networks/load.h"
#include "datasets/networks/survey.h"

#include <math.h>

// The cost of the arc between two nodes, or -1.
static inline double arc_cost(const iso_network *graph, uint32_t from, uint32_t to) {
    for (uint32_t i = graph->arc_starts[from]; i < graph->arc_starts[from + 1]; i++) {
        if (graph->arcs[i].to == to) {
            return graph->arcs[i].cost;
        }
    }
    return -1;
}

// All that isobench/nav.h promises of a network.
static inline void assert_well_formed(const iso_network *graph) {
    g_assert_true(graph->world_starts[0] == 0 && graph->world_starts[graph->world_count] == graph->node_count);
    g_autofree uint32_t *last_origins = g_new0(uint32_t, graph->node_count + 1);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        g_assert_true(isfinite(network_distance(graph->positions[node], (iso_vec3){0, 0, 0})));
        for (uint32_t i = graph->arc_starts[node]; i < graph->arc_starts[node + 1]; i++) {
            const iso_arc arc = graph->arcs[i];
            g_assert_true(arc.from == node && arc.to < graph->node_count && isfinite(arc.cost) && arc.cost >= 0);
            g_assert_cmpuint(last_origins[arc.to], !=, node + 1);
            last_origins[arc.to] = node + 1;
        }
    }
}

static inline void assert_same_graph(const iso_network *a, const iso_network *b) {
    g_assert_cmpuint(a->world_count, ==, b->world_count);
    g_assert_cmpuint(a->node_count, ==, b->node_count);
    const uint32_t arc_count = a->arc_starts[a->node_count];
    g_assert_cmpuint(arc_count, ==, b->arc_starts[b->node_count]);
    g_assert_true(memcmp(a->world_starts, b->world_starts, a->world_count * sizeof(uint32_t)) == 0);
    for (uint32_t node = 0; node < a->node_count; node++) {
        g_assert_cmpfloat(network_distance(a->positions[node], b->positions[node]), ==, 0);
    }
    for (uint32_t i = 0; i < arc_count; i++) {
        g_assert_true(a->arcs[i].from == b->arcs[i].from && a->arcs[i].to == b->arcs[i].to);
        g_assert_cmpfloat(a->arcs[i].cost, ==, b->arcs[i].cost);
    }
}

static inline void assert_same_network(const Network *a, const Network *b) {
    g_assert_cmpstrv(a->world_names, b->world_names);
    assert_same_graph(&a->graph, &b->graph);
}

static inline void assert_same_meshes(const Network *a, const Network *b) {
    g_assert_true((a->meshes == NULL) == (b->meshes == NULL));
    for (uint32_t world = 0; a->meshes != NULL && b->meshes != NULL && world < a->graph.world_count; world++) {
        const iso_navmesh *p = &a->meshes[world];
        const iso_navmesh *q = &b->meshes[world];
        g_assert_cmpuint(p->polygon_count, ==, q->polygon_count);
        for (uint32_t i = 0; i < 3 * p->polygon_count; i++) {
            g_assert_cmpfloat(network_distance(p->vertices[p->corners[i]], q->vertices[q->corners[i]]), ==, 0);
        }
    }
}

static inline void save_json(const Network *network, const char *path) {
    FILE *stream = fopen(path, "wb");
    g_assert_nonnull(stream);
    network_write_json(network, stream);
    g_assert_cmpint(fclose(stream), ==, 0);
}

// A network that must load, with all that is said about it.
typedef struct Loaded {
    Network *network;
    const iso_network *graph;
    NetworkSurvey survey;
    Warnings warnings;
} Loaded;

static inline Loaded load_inputs(const char *const *paths) {
    g_autoptr(GError) error = NULL;
    Loaded loaded = {0};
    loaded.network = network_load_all(paths, (LoadOptions){0}, &loaded.warnings, &error);
    g_assert_no_error(error);
    loaded.graph = &loaded.network->graph;
    assert_well_formed(loaded.graph);
    loaded.survey = network_survey(loaded.network, &loaded.warnings);
    return loaded;
}

#define LOAD(...) load_inputs((const char *const[]){__VA_ARGS__, NULL})

static inline void loaded_clear(Loaded *loaded) {
    network_free(loaded->network);
    warnings_clear(&loaded->warnings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_clear)

// How often the warning with these words was given.
static inline size_t count_warnings(const Warnings *warnings, const char *words) {
    size_t count = 0;
    for (const GSList *link = warnings->list; link != NULL; link = link->next) {
        const Warning *warning = link->data;
        count += strstr(warning->text, words) != NULL ? warning->count : 0;
    }
    return count;
}

typedef struct Expected {
    const char *words;
    size_t count;
} Expected;

// ASSERT_WARNINGS(loaded, {"self-loop", 2}): these counts, and no other warning. {0} stands for none.
#define ASSERT_WARNINGS(loaded, ...) assert_warning_counts(&(loaded).warnings, (const Expected[]){__VA_ARGS__, {0}})

static inline void assert_warning_counts(const Warnings *warnings, const Expected *expected) {
    size_t total = 0;
    bool is_right = true;
    for (; expected->words != NULL; expected++) {
        is_right &= count_warnings(warnings, expected->words) == expected->count;
        total += expected->count;
    }
    if (!is_right || count_warnings(warnings, "") != total) {
        warnings_show(warnings);
        g_error("other warnings were expected");
    }
}

// The error must start with the path and have `part` in it.
static inline void assert_load_fails(const char *path, const char *part) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Network) network = network_load(path, &error);
    if (network != NULL || !g_str_has_prefix(error->message, path) || strstr(error->message, part) == NULL) {
        g_error("%s: expected an error with \"%s\", not \"%s\"", path, part, network != NULL ? "" : error->message);
    }
}

#endif
