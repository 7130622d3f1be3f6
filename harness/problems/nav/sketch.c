// A counterexample as text: each world from above, the connections, the query and both answers.
#include "datasets/common/number.h"
#include "harness/problems/nav/answers.h"
#include "harness/problems/nav/faults.h"

enum {
    MOST_NODES_DRAWN = 12,
    MOST_ARCS_LISTED = 40,
    MOST_WORLDS_DRAWN = 4,
    MOST_MARKS = MOST_NODES_DRAWN + 2,
};

typedef char *(*DescribeAnswer)(const Workload *workload, const Answers *answers, size_t query);

typedef struct Mark {
    iso_vec3 position;
    char label[12];
} Mark;

// The distinct coordinates along one side of a drawing, in order. Each gets a row or a column.
typedef struct Ticks {
    float values[MOST_MARKS];
    size_t count;
} Ticks;

static void add_tick(Ticks *ticks, float value) {
    size_t place = 0;
    while (place < ticks->count && ticks->values[place] < value) {
        place++;
    }
    if (place == ticks->count || ticks->values[place] != value) {
        memmove(&ticks->values[place + 1], &ticks->values[place], (ticks->count++ - place) * sizeof(float));
        ticks->values[place] = value;
    }
}

// Such as "3", "0=S" or "2(y 1.5)"; a dot where there is nothing.
static char *cell_text(const Mark *marks, size_t count, float x, float z) {
    GString *cell = g_string_new(NULL);
    const Mark *previous = NULL;
    for (const Mark *mark = marks; mark < marks + count; mark++) {
        if (mark->position.x == x && mark->position.z == z) {
            const bool coincide = previous != NULL && previous->position.y == mark->position.y;
            g_string_append_printf(cell, "%s%s", coincide ? "=" : previous != NULL ? "," : "", mark->label);
            if (mark->position.y != 0) {
                g_string_append_printf(cell, "(y %s)", format_float(mark->position.y).text);
            }
            previous = mark;
        }
    }
    return g_string_free(cell->len > 0 ? cell : g_string_append(cell, "."), FALSE);
}

static void append_grid(GString *text, const Mark *marks, size_t count) {
    Ticks xs = {.count = 0};
    Ticks zs = {.count = 0};
    for (size_t i = 0; i < count; i++) {
        add_tick(&xs, marks[i].position.x);
        add_tick(&zs, marks[i].position.z);
    }
    const size_t columns = xs.count + 1;
    int widths[MOST_MARKS + 1] = {0};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row <= zs.count; row++) {
        for (size_t column = 0; column < columns; column++) {
            char *cell = NULL;
            if (row > 0 && column > 0) {
                cell = cell_text(marks, count, xs.values[column - 1], zs.values[row - 1]);
            } else if (row > 0) {
                cell = g_strconcat("z=", format_float(zs.values[row - 1]).text, NULL);
            } else {
                cell = column > 0 ? g_strconcat("x=", format_float(xs.values[column - 1]).text, NULL) : g_strdup("");
            }
            widths[column] = MAX(widths[column], (int)strlen(cell));
            g_ptr_array_add(cells, cell);
        }
    }
    for (guint i = 0; i < cells->len; i++) {
        g_string_append_printf(text, "  %*s%s", widths[i % columns], (const char *)cells->pdata[i],
                               (i + 1) % columns == 0 ? "\n" : "");
    }
}

static void append_world(GString *text, const Workload *workload, uint32_t world, const char *end_letters) {
    const Network *network = workload->input;
    const iso_location *ends = workload_query(workload, 0);
    const uint32_t *starts = network->graph.world_starts;
    Mark marks[MOST_MARKS];
    size_t count = 0;
    for (uint32_t node = starts[world]; node < starts[world + 1]; node++, count++) {
        marks[count].position = network->graph.positions[node];
        g_snprintf(marks[count].label, sizeof marks[count].label, "%u", node);
    }
    for (size_t end = 0; end_letters[end] != '\0'; end++) {
        if (ends[end].world == world) {
            marks[count++] = (Mark){ends[end].position, {end_letters[end]}};
        }
    }
    g_string_append_printf(text, "world \"%s\"%s\n", network->world_names[world],
                           starts[world] == starts[world + 1] ? " has no nodes" : ", with its nodes by number:");
    if (count > 0) {
        append_grid(text, marks, count);
    }
}

static void append_arcs(GString *text, const iso_network *graph) {
    for (const iso_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_starts[graph->node_count]; arc++) {
        const iso_arc *back = nav_find_arc(graph, arc->to, arc->from);
        const bool is_edge = back != NULL && back->cost == arc->cost;
        if (!is_edge || arc->from <= arc->to) {
            g_string_append_printf(text, "%u %s %u costs %s\n", arc->from, is_edge ? "<->" : "->", arc->to,
                                   format_double(arc->cost).text);
        }
    }
}

static void append_answer(GString *text, const char *name, const Workload *workload, const Answers *answers,
                          DescribeAnswer describe) {
    g_autofree char *answer = answers != NULL ? describe(workload, answers, 0) : g_strdup("no answer");
    g_string_append_printf(text, "%s: %s\n", name, answer);
}

static char *sketch(const Comparison *comparison, const char *end_letters, const char *key, DescribeAnswer describe) {
    const Workload *workload = comparison->workload;
    const iso_network *graph = nav_graph(workload);
    const bool has_query = workload->queries.count > 0;
    GString *text = g_string_new(NULL);
    if (has_query && graph->node_count <= MOST_NODES_DRAWN && graph->world_count <= MOST_WORLDS_DRAWN &&
        graph->arc_starts[graph->node_count] <= MOST_ARCS_LISTED) {
        for (uint32_t world = 0; world < graph->world_count; world++) {
            append_world(text, workload, world, end_letters);
        }
        append_arcs(text, graph);
    } else {
        g_autofree char *summary = workload_describe(workload);
        g_string_append_printf(text, "%s: too many to draw\n", summary);
        key = "query";
    }
    if (has_query) {
        g_autofree char *query = workload_describe_query(workload, 0);
        g_string_append_printf(text, "%s: %s\n", key, query);
        append_answer(text, comparison->variant_name, workload, comparison->answers, describe);
        append_answer(text, comparison->reference_name, workload, comparison->reference, describe);
    }
    return g_string_free(text, FALSE);
}

char *snap_sketch(const Comparison *comparison) {
    return sketch(comparison, "Q", "query Q", snap_describe_answer);
}

char *route_sketch(const Comparison *comparison) {
    return sketch(comparison, "SG", "query S to G", route_describe_answer);
}
