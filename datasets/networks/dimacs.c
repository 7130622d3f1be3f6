// The road graphs of the 9th DIMACS Implementation Challenge: arcs in NAME.gr, and coordinates in NAME.co beside it.
#include "datasets/common/array.h"
#include "datasets/common/scanner.h"
#include "datasets/common/source.h"
#include "datasets/networks/network.h"

// Up to here, a float holds every whole number.
#define EXACT_FLOATS 0x1p24

// A line "a FROM TO COST" or "v NODE X Y".
typedef struct Row {
    double numbers[3];
} Row;

// Of several arcs between two nodes the cheapest comes last, and so counts.
static int compare_rows(const void *a, const void *b) {
    const double *p = ((const Row *)a)->numbers;
    const double *q = ((const Row *)b)->numbers;
    const size_t i = p[0] != q[0] ? 0 : p[1] != q[1] ? 1 : 2;
    return ((p[i] > q[i]) - (p[i] < q[i])) * (i == 2 ? -1 : 1);
}

static bool skip_words(Span *line, const char *text) {
    bool are_there = true;
    for (Span words = span_of(text); words.length > 0;) {
        are_there &= span_equal(take_word(line), take_word(&words));
    }
    return are_there;
}

// Reads the line "p sp NODES ARCS" or "p aux sp co NODES", and the rows after it. Returns the nodes, or 0 if it fails.
static uint32_t read_rows(const char *path, bool has_arcs, GArray *rows, GError **error) {
    const char *tag = has_arcs ? "a" : "v";
    uint32_t nodes = 0, promised = 0;
    Scanner file = scan_open(path);
    while (scan_line(&file)) {
        const Span kind = take_word(&file.line);
        if (nodes > 0 && span_is(kind, tag)) {
            Row row = {{scan_whole(&file, "the node", 1, nodes)}};
            row.numbers[1] = has_arcs ? scan_whole(&file, "the node", 1, nodes) : scan_number(&file, "x");
            row.numbers[2] = scan_number(&file, has_arcs ? "the cost" : "y");
            g_array_append_val(rows, row);
        } else if (nodes == 0 && span_is(kind, "p") && skip_words(&file.line, has_arcs ? "sp" : "aux sp co")) {
            nodes = scan_whole(&file, "the number of nodes", 1, ISO_MAX_NODES);
            promised = has_arcs ? scan_whole(&file, "the number of arcs", 0, UINT32_MAX) : nodes;
        } else if (kind.length > 0 && kind.text[0] != 'c') {
            scan_fail(&file, "not a DIMACS file, which has one line \"p %s\" and then lines \"%s\"",
                      has_arcs ? "sp" : "aux sp co", tag);
        }
    }
    if (nodes == 0) {
        scan_fail(&file, "the line \"p\" is missing");
    } else if (rows->len != promised) {
        scan_fail(&file, "the line \"p\" announces %u rows, but there are %u", promised, rows->len);
    }
    g_array_sort(rows, compare_rows);
    return scan_close(&file, error) ? nodes : 0;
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

static Network *build(const char *path, uint32_t nodes, const GArray *arcs, const GArray *points, GError **error) {
    g_autofree char *name = network_world_name(path);
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    const double origin[3] = {find_origin(points, 1), 0, find_origin(points, 2)};
    bool is_rounded = false;
    bool ok = points->len == nodes ? network_add_world(builder, name, error)
                                   : FAIL(error, "its .co file has another number of nodes");
    for (size_t i = 0; ok && i < points->len; i++) {
        const double *row = g_array_index(points, Row, i).numbers;
        const double x = row[1] - origin[0], z = row[2] - origin[2];
        is_rounded |= fmax(fabs(x), fabs(z)) > EXACT_FLOATS;
        ok = row[0] == (double)(i + 1) ? network_add_node(builder, (iso_vec3){(float)x, 0, (float)z}, error)
                                       : FAIL(error, "its .co file lists a node twice");
    }
    for (size_t i = 0; ok && i < arcs->len; i++) {
        const double *row = g_array_index(arcs, Row, i).numbers;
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
    g_autoptr(GArray) arcs = NEW_GARRAY(Row), points = NEW_GARRAY(Row);
    const uint32_t nodes = read_rows(path, true, arcs, error);
    g_autofree char *beside = nodes > 0 ? find_coordinates(path, error) : NULL;
    return beside != NULL && read_rows(beside, false, points, error) > 0 ? build(path, nodes, arcs, points, error)
                                                                         : NULL;
}
