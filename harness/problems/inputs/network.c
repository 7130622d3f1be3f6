#include "harness/problems/inputs/network.h"

#include "datasets/networks/load.h"
#include "datasets/networks/scenario.h"
#include "harness/problems/columns.h"

#include <math.h>

enum {
    MOST_NODES_LISTED = 12,
    MOST_ARCS_LISTED = 40,
    MOST_WORLDS_LISTED = 4,
    MOST_WORLDS_NAMED = 40, // in an error
    COLUMNS_PER_END = 4,
};

enum {
    BLOCK_COUNTS,
    BLOCK_WORLD_STARTS,
    BLOCK_POSITIONS,
    BLOCK_ARC_STARTS,
    BLOCK_ARCS,
    BLOCK_COUNT
};

static void *load(const Job *job, GError **error) {
    return network_load_with(job->name, (LoadOptions){.layers = problem_flag(job->problem, "layers")}, error);
}

static void *generate(const Job *job, uint64_t seed, GError **error) {
    const NetworkRecipe *recipe = job->generated->recipe;
    return network_generate(recipe->nodes, recipe->interiors, seed, error);
}

static uint64_t input_size(const void *input) {
    return ((const Network *)input)->graph.node_count;
}

static const char *describe_input(const void *input) {
    const iso_network *graph = &((const Network *)input)->graph;
    return textf("%s and %s in %s", counted(graph->node_count, "node"),
                 counted(graph->arc_starts[graph->node_count], "arc"), counted(graph->world_count, "world"));
}

// The queries' ends are on nodes by now, so the meshes are of no use to a command or a counterexample.
static void write_input(const Workload *workload, FILE *stream) {
    Network bare = *(const Network *)workload->input;
    bare.meshes = NULL;
    network_write_json(&bare, stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    const iso_network *graph = &((const Network *)input)->graph;
    blocks[BLOCK_COUNTS] = (Block){graph, sizeof *graph};
    blocks[BLOCK_WORLD_STARTS] = (Block){graph->world_starts, (graph->world_count + (size_t)1) * sizeof(uint32_t)};
    blocks[BLOCK_POSITIONS] = (Block){graph->positions, graph->node_count * sizeof(iso_vec3)};
    blocks[BLOCK_ARC_STARTS] = (Block){graph->arc_starts, (graph->node_count + (size_t)1) * sizeof(uint32_t)};
    blocks[BLOCK_ARCS] = (Block){graph->arcs, graph->arc_starts[graph->node_count] * sizeof(iso_arc)};
    return BLOCK_COUNT;
}

static void *unpack(const Block *blocks) {
    iso_network *view = g_memdup2(blocks[BLOCK_COUNTS].bytes, sizeof *view);
    view->world_starts = blocks[BLOCK_WORLD_STARTS].bytes;
    view->positions = blocks[BLOCK_POSITIONS].bytes;
    view->arc_starts = blocks[BLOCK_ARC_STARTS].bytes;
    view->arcs = blocks[BLOCK_ARCS].bytes;
    return view;
}

static void append_world(GString *text, const Network *network, uint32_t world) {
    const uint32_t *starts = network->graph.world_starts;
    g_string_append_printf(text, "world \"%s\"%s\n", network->world_names[world],
                           starts[world] == starts[world + 1] ? " has no nodes" : ", with its nodes by number:");
    for (uint32_t node = starts[world]; node < starts[world + 1]; node++) {
        g_string_append_printf(text, "  %u: %s\n", node, describe_position(network, network->graph.positions[node]));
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

static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    (void)marks;
    const void *input = workload->input;
    const iso_network *graph = &((const Network *)input)->graph;
    if (graph->node_count > MOST_NODES_LISTED || graph->world_count > MOST_WORLDS_LISTED ||
        graph->arc_starts[graph->node_count] > MOST_ARCS_LISTED) {
        g_string_append_printf(text, "%s: too many to list\n", describe_input(input));
        return;
    }
    for (uint32_t world = 0; world < graph->world_count; world++) {
        append_world(text, input, world);
    }
    append_arcs(text, graph);
}

const SuiteInput network_suite[] = {
    {"network-5k", "network", EFFORT_QUICK | USUAL_EFFORTS, 1, true, NULL, &(NetworkRecipe){5000, 8}},
    {"network-30k", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){30000, 40}},
    {"network-250k", "network", USUAL_EFFORTS, 1, false, NULL, &(NetworkRecipe){250000, 200}},
    {"network-2m", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){2000000, 1000}},
    {.name = NULL},
};

static const Flag flags[] = {{"layers", "MASK", LAYERS_HELP, FLAG_FOR_ALL}, {0}};

const InputKind network_kind = {
    .flags = flags,
    .size_unit = "node",
    .file = "input.json",
    .sketch = sketch,
    .load = load,
    .generate = generate,
    .release = (GDestroyNotify)network_free,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};

const iso_arc *nav_find_arc(const iso_network *graph, uint32_t from, uint32_t to) {
    for (uint32_t arc = graph->arc_starts[from]; arc < graph->arc_starts[from + 1]; arc++) {
        if (graph->arcs[arc].to == to) {
            return &graph->arcs[arc];
        }
    }
    return NULL;
}

void nav_bounds_include(NavBounds *bounds, iso_vec3 position) {
    const iso_vec3 low = bounds->low;
    const iso_vec3 high = bounds->high;
    bounds->low = (iso_vec3){MIN(low.x, position.x), MIN(low.y, position.y), MIN(low.z, position.z)};
    bounds->high = (iso_vec3){MAX(high.x, position.x), MAX(high.y, position.y), MAX(high.z, position.z)};
}

NavBounds nav_world_bounds(const iso_network *graph, uint32_t world) {
    NavBounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
        nav_bounds_include(&bounds, graph->positions[node]);
    }
    return bounds;
}

// ---- Locations, one or two to a query: seeded ones, and those of query files

static const char *const snap_columns[] = {"world", "x", "y", "z", NULL};
static const char *const route_columns[] = {"from_world", "from_x", "from_y", "from_z", "to_world",
                                            "to_x",       "to_y",   "to_z",   NULL};

static Words columns_of(const Array *queries) {
    return nav_ends(queries) == 1 ? snap_columns : route_columns;
}

// Makes room for the queries and returns their locations.
static iso_location *add_queries(Workload *workload, size_t count, GError **error) {
    if (nav_graph(workload)->node_count == 0) {
        set_error(error, "the network has no nodes to ask about");
        return NULL;
    }
    return array_extend(&workload->queries, count, error);
}

static float random_within(Random *random, float low, float high) {
    return (float)(low + ((double)high - low) * random_unit(random));
}

static bool seeded_locations(Workload *workload, Random *random, size_t count, GError **error) {
    const iso_network *graph = nav_graph(workload);
    iso_location *locations = add_queries(workload, count, error);
    if (locations == NULL) {
        return false;
    }
    g_autofree NavBounds *bounds = g_new(NavBounds, graph->world_count);
    for (uint32_t world = 0; world < graph->world_count; world++) {
        bounds[world] = nav_world_bounds(graph, world);
    }
    for (iso_location *location = locations; location < locations + count; location++) {
        location->world = network_world_of(workload->input, random_below(random, graph->node_count));
        const NavBounds *box = &bounds[location->world];
        location->position.x = random_within(random, box->low.x, box->high.x);
        location->position.y = random_within(random, box->low.y, box->high.y);
        location->position.z = random_within(random, box->low.z, box->high.z);
    }
    return true;
}

bool seeded_trips(Workload *workload, Random *random, size_t count, GError **error) {
    iso_location *ends = add_queries(workload, count, error);
    for (size_t i = 0; ends != NULL && i < 2 * count; i++) {
        ends[i] = network_location_of(workload->input, random_below(random, nav_graph(workload)->node_count));
    }
    return ends != NULL;
}

typedef struct QueryReader {
    const Network *network;
    const char *path;
    Array *queries;
    GHashTable *loose_names; // to a place in world_names, or to NULL if worlds share the name; filled when needed
    bool warned;
} QueryReader;

// World names are file names, in which macOS keeps an accent apart from its letter, while a spreadsheet joins them.
static const char *loose_name(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1), *folded = g_utf8_casefold(valid, -1);
    return keep_text(g_utf8_normalize(folded, -1, G_NORMALIZE_NFC));
}

static bool find_world(QueryReader *reader, const char *name, uint32_t *world) {
    char **names = reader->network->world_names;
    if (network_find_world(reader->network, name, world)) {
        return true;
    }
    const bool is_filled = g_hash_table_size(reader->loose_names) > 0;
    for (char **known = names; !is_filled && *known != NULL; known++) {
        char *loose = (char *)loose_name(*known);
        g_hash_table_insert(reader->loose_names, loose,
                            g_hash_table_contains(reader->loose_names, loose) ? NULL : known);
    }
    char **found = g_hash_table_lookup(reader->loose_names, loose_name(name));
    *world = found != NULL ? (uint32_t)(found - names) : 0;
    return found != NULL;
}

static bool refuse_world(const Network *network, const char *name, GError **error) {
    const uint32_t count = network->graph.world_count;
    g_autoptr(GString) known = g_string_new(count == 0 ? "none" : NULL);
    for (uint32_t world = 0; world < MIN(count, MOST_WORLDS_NAMED); world++) {
        g_string_append_printf(known, "%s\"%s\"", world > 0 ? ", " : "", network->world_names[world]);
    }
    if (count > MOST_WORLDS_NAMED) {
        g_string_append_printf(known, " and %s more, up to \"%s\"", count_text(count - MOST_WORLDS_NAMED),
                               network->world_names[count - 1]);
    }
    return FAIL(error, "there is no world \"%.100s\"; the network has %s", name, known->str);
}

static bool read_coordinate(const CsvRow *row, Words columns, size_t column, double origin, float *value,
                            GError **error) {
    double number = 0;
    if (!csv_number(row, column, &number, error)) {
        return false;
    }
    *value = (float)(number - origin);
    return isfinite(*value) ||
           FAIL(error, "%s is %s, too large for a float32", columns[column], format_double(number).text);
}

static bool take_csv_row(const CsvRow *row, void *user, GError **error) {
    QueryReader *reader = user;
    Words columns = columns_of(reader->queries);
    const double *origin = reader->network->origin;
    iso_location ends[2];
    for (size_t end = 0; end < G_N_ELEMENTS(ends) && columns[end * COLUMNS_PER_END] != NULL; end++) {
        const size_t first = end * COLUMNS_PER_END;
        iso_vec3 *position = &ends[end].position;
        if (!find_world(reader, csv_text(row, first), &ends[end].world)) {
            return refuse_world(reader->network, csv_text(row, first), error);
        }
        if (!read_coordinate(row, columns, first + 1, origin[0], &position->x, error) ||
            !read_coordinate(row, columns, first + 2, origin[1], &position->y, error) ||
            !read_coordinate(row, columns, first + 3, origin[2], &position->z, error)) {
            return false;
        }
    }
    return array_append(reader->queries, ends, 1, error);
}

static bool take_scenario_row(const ScenarioRow *row, void *user, GError **error) {
    QueryReader *reader = user;
    uint32_t world = 0;
    if (!find_world(reader, row->world, &world)) {
        if (reader->network->graph.world_count != 1) {
            return refuse_world(reader->network, row->world, error);
        }
        // The map may merely have been renamed.
        if (!reader->warned) {
            warn_user("%s: these queries are for the map \"%s\", but are run on \"%s\"", reader->path, row->world,
                      reader->network->world_names[0]);
        }
        reader->warned = true;
        world = 0;
    }
    const iso_route_query query = {{world, row->start}, {world, row->goal}};
    return array_append(reader->queries, &query, 1, error);
}

bool read_locations(Workload *workload, const char *path, GError **error) {
    Array *queries = &workload->queries;
    GHashTable *loose_names = kept_table();
    QueryReader reader = {workload->input, path, queries, .loose_names = loose_names};
    if (!is_scenario(path)) {
        const CsvLayout layout = {columns_of(queries), nav_ends(queries) * COLUMNS_PER_END, .on_row = take_csv_row};
        return csv_read_file(path, &layout, &reader, error);
    }
    return nav_ends(queries) == 2
               ? scenario_read(path, take_scenario_row, &reader, error) && scenario_check(path, workload->input, error)
               : FAIL(error, "%s: a scenario holds queries for route; snap takes CSV with the columns world,x,y,z",
                      path);
}

void write_locations(const Workload *workload, FILE *stream) {
    const Network *network = workload->input;
    const size_t ends = nav_ends(&workload->queries);
    columns_write_header(columns_of(&workload->queries), stream);
    for (size_t i = 0; i < workload->queries.count * ends; i++) {
        const iso_location *location = &ARRAY_AT(&workload->queries, iso_location, i);
        csv_write_field(stream, network->world_names[location->world]);
        fputc(',', stream);
        csv_put(stream, network_format_coordinate(network, location->position, 0), ',');
        csv_put(stream, network_format_coordinate(network, location->position, 1), ',');
        csv_put(stream, network_format_coordinate(network, location->position, 2), (i + 1) % ends == 0 ? '\n' : ',');
    }
}

void append_location(GString *text, const Network *network, const iso_location *location) {
    g_string_append(text, text->len > 0 ? " " : "");
    // A spreadsheet would take a leading minus for a formula.
    const char *name = network->world_names[location->world];
    g_string_append(text, name[0] == '-' ? "%2D" : "");
    g_string_append_uri_escaped(text, name + (name[0] == '-'), "/", true);
    for (size_t axis = 0; axis < 3; axis++) {
        g_string_append(g_string_append_c(text, ':'),
                        network_format_coordinate(network, location->position, axis).text);
    }
}

const char *describe_position(const Network *network, iso_vec3 position) {
    return textf("(%s, %s, %s)", network_format_coordinate(network, position, 0).text,
                 network_format_coordinate(network, position, 1).text,
                 network_format_coordinate(network, position, 2).text);
}

static const char *describe_location(const void *input, const void *query) {
    const iso_location *location = query;
    const char *position = describe_position(input, location->position);
    return textf("%s in \"%s\"", position, ((const Network *)input)->world_names[location->world]);
}

const char *describe_trip(const void *input, const void *query) {
    const iso_route_query *ends = query;
    return textf("from %s to %s", describe_location(input, &ends->from), describe_location(input, &ends->to));
}

const QueryKind location_queries = {sizeof(iso_location), .seeded = seeded_locations, .read = read_locations,
                                    .write = write_locations, .describe = describe_location};
