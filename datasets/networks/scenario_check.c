#include "datasets/networks/scenario.h"

#include "datasets/common/array.h"
#include "datasets/common/number.h"

#include <math.h>
#include <stdlib.h>

enum {
    // Nodes times rows. Beyond this, evenly spaced rows are searched, and the rest held to the distance on open ground.
    SEARCH_BUDGET = 10000000
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_hybrid, iso_hybrid_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_hybrid_scratch, iso_hybrid_destroy_scratch)

typedef struct Check {
    const Network *network;
    Array rows;
} Check;

static bool keep_row(const ScenarioRow *row, void *user, GError **error) {
    Check *check = user;
    const Network *network = check->network;
    if (row->width != network->grid_width || row->height != network->grid_height) {
        return FAIL(error, "the row is for a map of %sx%s, but this one is %ux%u", format_double(row->width).text,
                    format_double(row->height).text, network->grid_width, network->grid_height);
    }
    return array_append(&check->rows, row, 1, error);
}

static int compare_cells(const void *a, const void *b) {
    const iso_vec3 *p = a;
    const iso_vec3 *q = b;
    return p->z != q->z ? (p->z > q->z) - (p->z < q->z) : (p->x > q->x) - (p->x < q->x);
}

static bool is_open(const iso_network *graph, iso_vec3 cell) {
    return graph->node_count > 0 &&
           bsearch(&cell, graph->positions, graph->node_count, sizeof cell, compare_cells) != NULL;
}

// Lengths are published with six digits, and in the oldest files with two decimals.
static double slack(const ScenarioRow *row) {
    return fmax(0.0051, 1e-5 * row->length);
}

static double length_on_open_ground(const ScenarioRow *row) {
    const double dx = fabs((double)row->goal.x - row->start.x);
    const double dz = fabs((double)row->goal.z - row->start.z);
    return fmax(dx, dz) + (M_SQRT2 - 1) * fmin(dx, dz);
}

typedef struct Finding {
    size_t count, first_line;
} Finding;

static void note(Finding *finding, const ScenarioRow *row) {
    finding->first_line = finding->count++ == 0 ? row->line : finding->first_line;
}

static void tell(const char *path, Finding finding, const char *text) {
    if (finding.count > 0) {
        warn_user("%s: line %zu: %s (%s found)", path, finding.first_line, text, format_count(finding.count).text);
    }
}

bool scenario_check(const char *path, const Network *network, GError **error) {
    Check check = {network, ARRAY_OF(ScenarioRow)};
    const bool is_read = network->grid_width == 0 || scenario_read(path, keep_row, &check, error);
    g_auto(Array) rows = check.rows;
    if (!is_read || rows.count == 0) {
        return is_read;
    }
    const iso_context context = iso_default_context();
    g_autoptr(iso_hybrid) router = NULL;
    g_autoptr(iso_hybrid_scratch) scratch = NULL;
    g_autofree uint32_t *nodes = try_allocate(network->graph.node_count, sizeof *nodes, NULL);
    if (nodes == NULL || iso_hybrid_create(&network->graph, &context, &router) != ISO_OK ||
        iso_hybrid_create_scratch(router, &context, &scratch) != ISO_OK) {
        return FAIL(error, "%s: out of memory", path);
    }
    const size_t stride = (size_t)((double)rows.count * network->graph.node_count / SEARCH_BUDGET) + 1;
    Finding blocked = {0};
    Finding wrong = {0};
    for (size_t i = 0; i < rows.count; i++) {
        const ScenarioRow *row = &ARRAY_AT(&rows, ScenarioRow, i);
        if (!is_open(&network->graph, row->start) || !is_open(&network->graph, row->goal)) {
            note(&blocked, row);
        } else if (row->length < length_on_open_ground(row) - slack(row)) {
            note(&wrong, row);
        } else if (i % stride == stride / 2) {
            iso_path route = {.nodes = nodes};
            const iso_route_query query = {{0, row->start}, {0, row->goal}};
            iso_hybrid_route(router, scratch, &query, ISO_START_FIRST, &route);
            if (fabs(route.cost - row->length) > slack(row)) {
                note(&wrong, row);
            }
        }
    }
    tell(path, blocked, "an end lies on a blocked cell, and moves to the nearest open one");
    tell(path, wrong, "the listed length is not that of the shortest route with eight moves and no cut corners");
    return true;
}
