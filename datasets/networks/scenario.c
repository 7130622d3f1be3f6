#include "datasets/networks/scenario.h"

#include "datasets/common/array.h"
#include "datasets/common/source.h"

#include <limits.h>
#include <stdlib.h>

enum {
    // Nodes times rows. Beyond this, evenly spaced rows are searched, and the rest held to the distance on open ground.
    SEARCH_BUDGET = 10000000
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_hybrid, iso_hybrid_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_hybrid_scratch, iso_hybrid_destroy_scratch)

// A row is a bucket, the map's path and then these numbers.
enum {
    WIDTH,
    HEIGHT,
    START_X,
    START_Y,
    GOAL_X,
    GOAL_Y,
    LENGTH,
    NUMBERS
};

static const char *const number_names[NUMBERS] = {"the width", "the height", "start x",   "start y",
                                                  "goal x",    "goal y",     "the length"};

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

static bool check_cells(const double *numbers, GError **error) {
    for (int field = START_X; field <= GOAL_Y; field++) {
        const double value = numbers[field];
        const double size = numbers[field == START_X || field == GOAL_X ? WIDTH : HEIGHT];
        if (!is_whole_between(value, 0, ISO_MAX_NODES) || value >= size) {
            return FAIL(error, "%s is %s, which is no cell of this %sx%s map", number_names[field],
                        format_double(value).text, format_double(numbers[WIDTH]).text,
                        format_double(numbers[HEIGHT]).text);
        }
    }
    return true;
}

// Reads from the right, because the map's path may hold spaces, and older files have spaces between the fields too.
static bool read_row(Span line, size_t number, ScenarioHandler handler, void *user, GError **error) {
    Span fields[NUMBERS];
    for (int field = NUMBERS - 1; field >= 0; field--) {
        fields[field] = take_last_word(&line);
    }
    take_word(&line); // the bucket
    const Span map = without_final_blanks(line);
    if (map.length == 0) {
        return FAIL(error,
                    "a row needs 9 fields: bucket, map, width, height, start x, start y, goal x, goal y, length");
    }
    double numbers[NUMBERS];
    for (int field = 0; field < NUMBERS; field++) {
        if (!parse_double(fields[field].text, fields[field].length, &numbers[field])) {
            return FAIL(error, "%s is \"%.*s\", not a number", number_names[field], SPAN_EXCERPT(fields[field]));
        }
    }
    if (!check_cells(numbers, error)) {
        return false;
    }
    g_autofree char *world = world_of_map(map);
    const ScenarioRow row = {.world = world,
                             .start = {(float)numbers[START_X], 0, (float)numbers[START_Y]},
                             .goal = {(float)numbers[GOAL_X], 0, (float)numbers[GOAL_Y]},
                             .width = numbers[WIDTH],
                             .height = numbers[HEIGHT],
                             .line = number,
                             .length = numbers[LENGTH]};
    return handler(&row, user, error);
}

static bool check_version(Span line, GError **error) {
    const Span number = take_last_word(&line);
    const Span keyword = take_word(&line);
    if (keyword.length != strlen("version") || g_ascii_strncasecmp(keyword.text, "version", keyword.length) != 0 ||
        take_word(&line).length > 0) {
        return FAIL(error, "a Moving AI scenario starts with \"version 1\"");
    }
    return span_number(number) == 1 ||
           FAIL(error, "version %.*s is not known; only version 1 is", SPAN_EXCERPT(number));
}

bool is_scenario(const char *path) {
    if (has_extension(path, ".scen") || has_extension(path, ".csv")) {
        return has_extension(path, ".scen");
    }
    char start[32];
    Span text = {start, read_start(path, start, sizeof start)};
    return check_version(take_line(&text), NULL);
}

typedef struct Reader {
    ScenarioHandler handler;
    void *user;
    bool has_version;
} Reader;

static bool read_line(Span line, size_t number, void *user, GError **error) {
    Reader *reader = user;
    const bool is_first = !reader->has_version;
    reader->has_version |= line.length > 0;
    return line.length == 0 ||
           (is_first ? check_version(line, error) : read_row(line, number, reader->handler, reader->user, error));
}

bool scenario_read(const char *path, ScenarioHandler handler, void *user, GError **error) {
    Reader reader = {handler, user, false};
    return read_lines(path, read_line, &reader, error) &&
           (reader.has_version || FAIL(error, "%s: the file is empty", path));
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
    Finding blocked = {0};
    Finding wrong = {0};
    for (size_t i = 0; i < rows->len; i++) {
        const ScenarioRow *row = &g_array_index(rows, ScenarioRow, i);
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
