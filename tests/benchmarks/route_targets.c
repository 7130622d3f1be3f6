// Times `labels` against `hierarchy` on one thread, in processor time: queries, preparation, memory and reading.
// Usage: route_targets NETWORK...
// A network is a file, or a number of nodes to generate. FILE.scen has the queries if it exists; else they are random.
#include "datasets/common/number.h"
#include "datasets/common/random.h"
#include "datasets/networks/network.h"
#include "datasets/networks/scenario.h"
#include "isobench/routing.h"

#include <math.h>
#include <time.h>

enum {
    RANDOM_TRIPS = 4000,
    QUERY_ROUNDS = 9,
    SLOW_ROUNDS = 3,
    NODES_PER_INTERIOR = 1250,
};

// Preparation is repeated only until it has taken this long, in nanoseconds.
#define PREPARATION_PATIENCE 5e9

typedef struct Trial {
    iso_context context;
    const iso_network *network;
    GArray *queries;          // of iso_route_query
    uint32_t *starts, *goals; // their nodes
    iso_path path;
    iso_hierarchy *hierarchy;
    iso_hierarchy_scratch *hierarchy_scratch;
    iso_labels *labels;
    iso_labels_scratch *labels_scratch;
} Trial;

static double processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void require(iso_status status) {
    if (status != ISO_OK) {
        g_error("failed with status %d", (int)status);
    }
}

static bool add_scenario_row(const ScenarioRow *row, void *queries, GError **error) {
    (void)error;
    g_array_append_vals(queries, &(iso_route_query){{0, row->start}, {0, row->goal}}, 1);
    return true;
}

static iso_location draw_location(const Network *network, Random *random) {
    const uint32_t node = random_below(random, network->graph.node_count);
    return (iso_location){network_world_of(network, node), network->graph.positions[node]};
}

static bool find_queries(const char *name, const Network *network, GArray *queries, GError **error) {
    g_autofree char *scenario = g_strconcat(name, ".scen", NULL);
    if (g_file_test(scenario, G_FILE_TEST_EXISTS)) {
        return scenario_read(scenario, add_scenario_row, queries, error);
    }
    Random random = {1};
    while (queries->len < RANDOM_TRIPS) {
        iso_route_query query = {.from = draw_location(network, &random)};
        query.to = draw_location(network, &random);
        g_array_append_val(queries, query);
    }
    return true;
}

static void print_row(const char *what, double time, const char *unit, double ratio) {
    printf("  %-36s %9s  %7.2f %s\n", what, format_duration(time).text, ratio, unit);
}

// Leaves both routers prepared, and gives the least times.
static void prepare(Trial *trial, double *hierarchy_time, double *labels_time) {
    *hierarchy_time = *labels_time = INFINITY;
    const double first = processor_time();
    for (int round = 0; round < SLOW_ROUNDS && processor_time() - first < PREPARATION_PATIENCE; round++) {
        iso_hierarchy_destroy(trial->hierarchy);
        iso_labels_destroy(trial->labels);
        const double start = processor_time();
        require(iso_hierarchy_create(trial->network, &trial->context, &trial->hierarchy));
        const double middle = processor_time();
        require(iso_labels_create(trial->network, &trial->context, &trial->labels));
        *labels_time = fmin(*labels_time, processor_time() - middle);
        *hierarchy_time = fmin(*hierarchy_time, middle - start);
    }
    require(iso_hierarchy_create_scratch(trial->hierarchy, &trial->context, &trial->hierarchy_scratch));
    require(iso_labels_create_scratch(trial->labels, &trial->context, &trial->labels_scratch));
}

static double hierarchy_path(Trial *trial, size_t i) {
    const iso_route_query *query = &g_array_index(trial->queries, iso_route_query, i);
    iso_hierarchy_route(trial->hierarchy, trial->hierarchy_scratch, query, ISO_START_FIRST, &trial->path);
    return trial->path.cost;
}

static double labels_path(Trial *trial, size_t i) {
    const iso_route_query *query = &g_array_index(trial->queries, iso_route_query, i);
    iso_labels_route(trial->labels, trial->labels_scratch, query, ISO_START_FIRST, &trial->path);
    return trial->path.cost;
}

static double finite_or_zero(double cost) {
    return cost < INFINITY ? cost : 0;
}

static double cost_by_position(Trial *trial, size_t i) {
    const iso_route_query *query = &g_array_index(trial->queries, iso_route_query, i);
    const uint32_t start = iso_labels_nearest_node(trial->labels, &query->from);
    const uint32_t goal = iso_labels_nearest_node(trial->labels, &query->to);
    return finite_or_zero(iso_labels_cost(trial->labels, trial->labels_scratch, start, goal));
}

static double cost_by_node(Trial *trial, size_t i) {
    return finite_or_zero(iso_labels_cost(trial->labels, trial->labels_scratch, trial->starts[i], trial->goals[i]));
}

// The least time of a query, over rounds of all of them. Their costs must add up to `*sum`, unless that is NaN.
static double time_queries(Trial *trial, double (*ask)(Trial *trial, size_t i), double *sum) {
    double least = INFINITY;
    for (int round = 0; round < QUERY_ROUNDS; round++) {
        double total = 0;
        const double start = processor_time();
        for (size_t i = 0; i < trial->queries->len; i++) {
            total += ask(trial, i);
        }
        least = fmin(least, processor_time() - start);
        if (fabs(total - *sum) > 1e-9 * total) {
            g_error("the costs add up to %.17g, and before to %.17g", total, *sum);
        }
        *sum = total;
    }
    return least / trial->queries->len;
}

static double time_many_goals(const Trial *trial) {
    const size_t count = trial->queries->len;
    const size_t start_count = MIN(count, 100);
    const double start = processor_time();
    for (size_t i = 0; i < start_count; i++) {
        iso_labels_costs(trial->labels, trial->labels_scratch, trial->starts[i], trial->goals, count, NULL);
    }
    return (processor_time() - start) / (double)(count * start_count);
}

static void compare_queries(Trial *trial) {
    for (size_t i = 0; i < trial->queries->len; i++) {
        const iso_route_query *query = &g_array_index(trial->queries, iso_route_query, i);
        trial->starts[i] = iso_labels_nearest_node(trial->labels, &query->from);
        trial->goals[i] = iso_labels_nearest_node(trial->labels, &query->to);
    }
    double sum = NAN;
    const double base = time_queries(trial, hierarchy_path, &sum);
    const char *const names[] = {"hierarchy, path", "labels, path", "labels, cost between positions",
                                 "labels, cost between nodes", "labels, each of many goals"};
    double times[G_N_ELEMENTS(names)] = {base};
    times[1] = time_queries(trial, labels_path, &sum);
    times[2] = time_queries(trial, cost_by_position, &sum);
    times[3] = time_queries(trial, cost_by_node, &sum);
    times[4] = time_many_goals(trial);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        print_row(names[i], times[i], "times as fast", base / times[i]);
    }
}

static void compare_reading(const Trial *trial, bool of_labels, double preparation) {
    const size_t size =
        of_labels ? iso_labels_save(trial->labels, NULL, 0) : iso_hierarchy_save(trial->hierarchy, NULL, 0);
    g_autofree void *bytes = g_malloc(size);
    (void)(of_labels ? iso_labels_save(trial->labels, bytes, size) : iso_hierarchy_save(trial->hierarchy, bytes, size));
    const char *name = of_labels ? "labels" : "hierarchy";
    for (iso_bytes_use use = ISO_BORROW_BYTES; use <= ISO_COPY_BYTES; use++) {
        double least = INFINITY;
        for (int round = 0; round < SLOW_ROUNDS; round++) {
            iso_hierarchy *hierarchy = NULL;
            iso_labels *labels = NULL;
            const double start = processor_time();
            require(of_labels ? iso_labels_read(bytes, size, use, &trial->context, &labels)
                              : iso_hierarchy_read(bytes, size, use, &trial->context, &hierarchy));
            least = fmin(least, processor_time() - start);
            iso_hierarchy_destroy(hierarchy);
            iso_labels_destroy(labels);
        }
        g_autofree char *what = g_strdup_printf("%s, reading %s", name, use == ISO_COPY_BYTES ? "a copy" : "in place");
        print_row(what, least, "times as fast as preparing", preparation / least);
    }
    printf("  %s keeps %.0f bytes a node\n", name, (double)size / trial->network->node_count);
}

static bool run_trial(const char *name, GError **error) {
    guint64 nodes = 0;
    g_autoptr(Network) network = g_ascii_string_to_unsigned(name, 10, 1, NETWORK_MAX_GENERATED_NODES, &nodes, NULL)
                                     ? network_generate((uint32_t)nodes, (uint32_t)nodes / NODES_PER_INTERIOR, 1, error)
                                     : network_load(name, error);
    g_autoptr(GArray) queries = g_array_new(false, false, sizeof(iso_route_query));
    if (network == NULL || !find_queries(name, network, queries, error)) {
        return false;
    }
    printf("%s: %s nodes, %s queries\n", name, format_count(network->graph.node_count).text,
           format_count(queries->len).text);
    g_autofree uint32_t *ends = g_new(uint32_t, 2 * (size_t)queries->len);
    g_autofree uint32_t *path = g_new(uint32_t, network->graph.node_count);
    Trial trial = {.context = iso_default_context(), .network = &network->graph, .queries = queries};
    trial.context.threads = 1;
    trial.starts = ends;
    trial.goals = ends + queries->len;
    trial.path.nodes = path;
    double hierarchy_time = 0, labels_time = 0;
    prepare(&trial, &hierarchy_time, &labels_time);
    print_row("hierarchy, preparation", hierarchy_time, "times as long", 1);
    print_row("labels, preparation", labels_time, "times as long", labels_time / hierarchy_time);
    compare_queries(&trial);
    compare_reading(&trial, false, hierarchy_time);
    compare_reading(&trial, true, labels_time);
    iso_hierarchy_destroy_scratch(trial.hierarchy_scratch);
    iso_hierarchy_destroy(trial.hierarchy);
    iso_labels_destroy_scratch(trial.labels_scratch);
    iso_labels_destroy(trial.labels);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("Usage: route_targets NETWORK...\n", stderr);
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        if (!run_trial(argv[i], &error)) {
            fprintf(stderr, "%s\n", error->message);
            return 2;
        }
        fflush(stdout);
    }
    return 0;
}
