#include "datasets/networks/scenario.h"

#include "datasets/common/array.h"
#include "datasets/common/scanner.h"
#include "datasets/common/source.h"
#include "datasets/networks/warnings.h"

#include <limits.h>
#include <stdlib.h>

enum {
    // Nodes times rows. Beyond this, evenly spaced rows are searched, and the rest held to the distance on open ground.
    SEARCH_BUDGET = 10000000
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_hybrid, iso_hybrid_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_hybrid_scratch, iso_hybrid_destroy_scratch)

static char *world_of_map(Span path) {
    size_t name = 0;
    for (size_t i = 0; i < path.length; i++) {
        name = path.text[i] == '/' || path.text[i] == '\\' || (i == name && is_blank(path.text[i])) ? i + 1 : name;
    }
    span_take(&path, name);
    char *world = g_strndup(path.text, MIN(path.length, NAME_MAX));
    char *dot = strrchr(world, '.');
    if (dot != NULL && g_ascii_strcasecmp(dot, ".map") == 0) {
        *dot = '\0';
    }
    return world;
}

static float take_cell(Scanner *file, const char *name, double size) {
    return (float)scan_whole(file, name, 0, (uint32_t)CLAMP(size - 1, 0, ISO_MAX_NODES));
}

// A row is a bucket, the map's path and seven numbers. Those are found from the right, because the path may hold
// spaces, and older files have spaces between the fields too.
static void read_row(Scanner *file, ScenarioHandler handler, void *user) {
    Span map = file->line;
    for (int field = 0; field < 7; field++) {
        take_last_word(&map);
    }
    span_take(&file->line, map.length);
    take_word(&map);
    map = without_final_blanks(map);
    if (map.length == 0) {
        scan_fail(file, "a row needs 9 fields: bucket, map, width, height, start x, start y, goal x, goal y, length");
    }
    g_autofree char *world = world_of_map(map);
    ScenarioRow row = {world, .line = file->line_number};
    row.width = scan_whole(file, "the width", 1, INT32_MAX);
    row.height = scan_whole(file, "the height", 1, INT32_MAX);
    row.start.x = take_cell(file, "start x", row.width);
    row.start.z = take_cell(file, "start y", row.height);
    row.goal.x = take_cell(file, "goal x", row.width);
    row.goal.z = take_cell(file, "goal y", row.height);
    row.length = scan_number(file, "the length");
    g_autoptr(GError) cause = NULL;
    if (file->error == NULL && !handler(&row, user, &cause)) {
        scan_fail(file, "%s", cause->message);
    }
}

// NaN unless the line is "version N".
static double version_of(Span line) {
    const Span number = take_last_word(&line);
    const Span keyword = take_word(&line);
    const bool is_version =
        keyword.length == strlen("version") && g_ascii_strncasecmp(keyword.text, "version", keyword.length) == 0;
    return is_version && take_word(&line).length == 0 ? span_number(number) : NAN;
}

bool is_scenario(const char *path) {
    if (has_extension(path, ".scen") || has_extension(path, ".csv")) {
        return has_extension(path, ".scen");
    }
    char start[32];
    Span text = {start, read_start(path, start, sizeof start)};
    return version_of(take_line(&text)) == 1;
}

bool scenario_read(const char *path, ScenarioHandler handler, void *user, GError **error) {
    Scanner file = scan_open(path);
    while (scan_line(&file) && file.line.length == 0) {
    }
    const double version = file.line.length > 0 ? version_of(file.line) : NAN;
    if (isnan(version)) {
        scan_fail(&file, "%s",
                  file.line.length > 0 ? "a Moving AI scenario starts with \"version 1\"" : "the file is empty");
    } else if (version != 1) {
        scan_fail(&file, "version %s is not known; only version 1 is", format_double(version).text);
    }
    while (scan_line(&file)) {
        if (file.line.length > 0) {
            read_row(&file, handler, user);
        }
    }
    return scan_close(&file, error);
}

typedef struct Check {
    const Network *network;
    GArray *rows;
} Check;

static bool keep_row(const ScenarioRow *row, void *user, GError **error) {
    Check *check = user;
    const Network *network = check->network;
    if (row->width != network->grid_width || row->height != network->grid_height) {
        return FAIL(error, "the row is for a map of %sx%s, but this one is %ux%u", format_double(row->width).text,
                    format_double(row->height).text, network->grid_width, network->grid_height);
    }
    g_array_append_vals(check->rows, row, 1);
    return true;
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

static void warn_of_row(Warnings *warnings, const char *path, const ScenarioRow *row, const char *text) {
    g_autofree char *place = g_strdup_printf("%s: line %zu", path, row->line);
    warnings_add(warnings, place, NULL, text);
}

bool scenario_check(const char *path, const Network *network, GError **error) {
    g_autoptr(GArray) rows = NEW_GARRAY(ScenarioRow);
    const bool is_read = network->grid_width == 0 || scenario_read(path, keep_row, &(Check){network, rows}, error);
    if (!is_read || rows->len == 0) {
        return is_read;
    }
    const iso_context context = iso_default_context();
    g_autoptr(iso_hybrid) router = NULL;
    g_autoptr(iso_hybrid_scratch) scratch = NULL;
    g_autofree uint32_t *nodes = g_new(uint32_t, network->graph.node_count + 1);
    if (iso_hybrid_create(&network->graph, &context, &router) != ISO_OK ||
        iso_hybrid_create_scratch(router, &context, &scratch) != ISO_OK) {
        return FAIL(error, "%s: out of memory", path);
    }
    const size_t stride = (size_t)((double)rows->len * network->graph.node_count / SEARCH_BUDGET) + 1;
    g_auto(Warnings) warnings = {0};
    for (size_t i = 0; i < rows->len; i++) {
        const ScenarioRow *row = &g_array_index(rows, ScenarioRow, i);
        if (!is_open(&network->graph, row->start) || !is_open(&network->graph, row->goal)) {
            warn_of_row(&warnings, path, row, "an end lies on a blocked cell, and moves to the nearest open one");
            continue;
        }
        iso_path route = {.nodes = nodes, .cost = fmax(row->length, length_on_open_ground(row))};
        if (i % stride == stride / 2) {
            iso_hybrid_route(router, scratch, &(iso_route_query){{0, row->start}, {0, row->goal}}, ISO_START_FIRST,
                             &route);
        }
        if (fabs(route.cost - row->length) > slack(row)) {
            warn_of_row(&warnings, path, row,
                        "the listed length is not that of the shortest route with eight moves and no cut corners");
        }
    }
    warnings_show(&warnings);
    return true;
}
