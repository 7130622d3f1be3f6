// The road graphs of the 9th DIMACS Implementation Challenge: arcs in NAME.gr, and coordinates in NAME.co beside it.
#include "datasets/common/array.h"
#include "datasets/common/source.h"
#include "datasets/networks/network.h"

// Up to here, a float holds every whole number.
#define EXACT_FLOATS 0x1p24

// A line "a FROM TO COST" or "v NODE X Y".
typedef struct Row {
    double numbers[3];
} Row;

// The line "p sp NODES ARCS" or "p aux sp co NODES", and the rows after it.
typedef struct Table {
    bool has_arcs;
    double nodes, promised_rows;
    GArray *rows;
} Table;

static bool take_number(Span *line, double *number, GError **error) {
    const Span word = take_word(line);
    return parse_double(word.text, word.length, number) ||
           FAIL(error, "expected a number, not \"%.*s\"", SPAN_EXCERPT(word));
}

static bool read_counts(Table *table, Span line, GError **error) {
    const char *form = table->has_arcs ? "sp" : "aux sp co";
    bool is_known = table->nodes == 0;
    for (Span words = span_of(form); words.length > 0;) {
        is_known &= span_equal(take_word(&line), take_word(&words));
    }
    if (!is_known) {
        return FAIL(error, "expected one line that starts with \"p %s\"", form);
    }
    if (!take_number(&line, &table->nodes, error)) {
        return false;
    }
    if (table->nodes < 1 || table->nodes > ISO_MAX_NODES) {
        return FAIL(error, "there must be from 1 node to the limit of %s", format_count(ISO_MAX_NODES).text);
    }
    table->promised_rows = table->nodes;
    return !table->has_arcs || take_number(&line, &table->promised_rows, error);
}

static bool read_line(Span line, G_GNUC_UNUSED size_t number, void *user, GError **error) {
    Table *table = user;
    const Span kind = take_word(&line);
    if (kind.length == 0 || kind.text[0] == 'c') {
        return true;
    }
    if (span_is(kind, "p")) {
        return read_counts(table, line, error);
    }
    if (table->nodes == 0 || !span_is(kind, table->has_arcs ? "a" : "v")) {
        return FAIL(error, "not a DIMACS file, which has a line \"p\" and then lines \"%s\"",
                    table->has_arcs ? "a" : "v");
    }
    Row row;
    for (size_t i = 0; i < 3; i++) {
        if (!take_number(&line, &row.numbers[i], error)) {
            return false;
        }
        const double node = row.numbers[i];
        if (i <= table->has_arcs && !is_whole_between(node, 1, table->nodes)) {
            return FAIL(error, "there is no node %s: they count from 1 to %s", format_double(node).text,
                        format_double(table->nodes).text);
        }
    }
    g_array_append_val(table->rows, row);
    return true;
}

// Of several arcs between two nodes the cheapest comes last, and so counts.
static int compare_rows(const void *a, const void *b) {
    const double *p = ((const Row *)a)->numbers;
    const double *q = ((const Row *)b)->numbers;
    const size_t i = p[0] != q[0] ? 0 : p[1] != q[1] ? 1 : 2;
    return ((p[i] > q[i]) - (p[i] < q[i])) * (i == 2 ? -1 : 1);
}

static bool read_table(const char *path, Table *table, GError **error) {
    if (!read_lines(path, read_line, table, error)) {
        return false;
    }
    g_array_sort(table->rows, compare_rows);
    return table->nodes == 0 ? FAIL(error, "%s: the line \"p\" is missing", path)
                             : table->rows->len == table->promised_rows ||
                                   FAIL(error, "%s: the line \"p\" announces %s rows, but there are %u", path,
                                        format_double(table->promised_rows).text, table->rows->len);
}

// The challenge's time graphs, USA-road-t.*, share the coordinates of its distance graphs.
static char *find_coordinates(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = network_world_name(path);
    g_autoptr(GString) twin = g_string_new(name);
    g_string_replace(twin, "-road-t.", "-road-d.", 1);
    g_autoptr(GPtrArray) entries = list_folder(folder, NULL);
    const char *found = NULL;
    for (guint i = 0; entries != NULL && i < entries->len; i++) {
        g_autofree char *other = network_world_name(entries->pdata[i]);
        if (has_extension(entries->pdata[i], ".co") &&
            (g_str_equal(other, name) || (found == NULL && g_str_equal(other, twin->str)))) {
            found = entries->pdata[i];
        }
    }
    if (found == NULL) {
        set_error(error, "%s: a DIMACS graph needs its coordinates beside it, in %s.co", path, name);
    }
    return g_strdup(found);
}

// Road files count millionths of a degree, which floats would round to every eighth, and so merge neighbours. Counted
// from the middle of the map they stay whole.
static double find_origin(const GArray *points, size_t column) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < points->len; i++) {
        low = fmin(low, g_array_index(points, Row, i).numbers[column]);
        high = fmax(high, g_array_index(points, Row, i).numbers[column]);
    }
    return fmax(-low, high) > EXACT_FLOATS ? round(low / 2 + high / 2) : 0;
}

static Network *build(const char *path, const Table *arcs, const Table *points, GError **error) {
    g_autofree char *name = network_world_name(path);
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    const double origin[3] = {find_origin(points->rows, 1), 0, find_origin(points->rows, 2)};
    bool is_rounded = false;
    bool ok = arcs->nodes == points->nodes ? network_add_world(builder, name, error)
                                           : FAIL(error, "its .co file has another number of nodes");
    for (size_t i = 0; ok && i < points->rows->len; i++) {
        const double *row = g_array_index(points->rows, Row, i).numbers;
        const double x = row[1] - origin[0], z = row[2] - origin[2];
        is_rounded |= fmax(fabs(x), fabs(z)) > EXACT_FLOATS;
        ok = row[0] == (double)(i + 1) ? network_add_node(builder, (iso_vec3){(float)x, 0, (float)z}, error)
                                       : FAIL(error, "its .co file lists a node twice");
    }
    for (size_t i = 0; ok && i < arcs->rows->len; i++) {
        const double *row = g_array_index(arcs->rows, Row, i).numbers;
        ok = network_add_arc(builder, (uint32_t)row[0] - 1, (uint32_t)row[1] - 1, row[2], error);
    }
    Network *network = ok ? network_builder_finish(builder, error) : NULL;
    if (network == NULL) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    if (is_rounded) {
        warn_user("%s: the map is over 2^25 units across, so 32-bit floats round it, and close nodes may coincide",
                  path);
    }
    memcpy(network->origin, origin, sizeof origin);
    return network;
}

Network *network_read_dimacs(const char *path, GError **error) {
    g_autoptr(GArray) arc_rows = NEW_GARRAY(Row), point_rows = NEW_GARRAY(Row);
    Table arcs = {.has_arcs = true, .rows = arc_rows}, points = {.rows = point_rows};
    g_autofree char *coordinates = read_table(path, &arcs, error) ? find_coordinates(path, error) : NULL;
    return coordinates != NULL && read_table(coordinates, &points, error) ? build(path, &arcs, &points, error) : NULL;
}
