// Looks for networks on which a tuned router or the snapper is far slower than on a generated one with as many nodes
// and arcs together. Prints processor time on one thread, over that of the generated network.
// Usage: route_cliffs [SIZE [SHAPE]]
#include "datasets/common/number.h"
#include "datasets/common/random.h"
#include "datasets/networks/network.h"
#include "isobench/routing.h"

#include <math.h>
#include <time.h>

enum {
    DEFAULT_SIZE = 90000,
    NODES_PER_INTERIOR = 1250,
    QUERIES = 400,
};

// Queries end early once they have taken this long, in nanoseconds.
#define QUERY_PATIENCE 1e8

static const iso_variant *const variants[] = {&iso_snap_packed_variant, &iso_route_packed_variant,
                                              &iso_route_landmarks_variant, &iso_route_hierarchy_variant,
                                              &iso_route_labels_variant};

typedef enum Layout {
    SQUARE,
    ONE_POINT,
    CIRCLE,   // asked from its centre
    SPHERE,   // likewise
    FAR_AWAY, // a square, asked from so far that rounding ties all distances
    WORLD_EACH,
} Layout;

typedef enum Links {
    GRID,
    OPEN_GRID, // with diagonals
    CUBE,
    LINE,
    TREE,
    STAR,
    GRID_WITH_HUB,
    GRID_WITH_PORTALS,
    CLIQUES,
    RANDOM,
    PREFERENTIAL, // low numbers have many neighbours
} Links;

typedef enum Costs {
    EQUAL,
    ZERO,
    UNIFORM,
    WIDE,
} Costs;

typedef struct Shape {
    const char *name;
    Links links;
    uint32_t degree; // arcs a node
    Costs costs;
    bool one_way;
    Layout layout;
} Shape;

static const Shape shapes[] = {
    {"grid", GRID, 4, EQUAL, false, SQUARE},
    {"open-grid", OPEN_GRID, 8, UNIFORM, false, SQUARE},
    {"free-grid", GRID, 4, ZERO, false, SQUARE},
    {"wide-costs", GRID, 4, WIDE, false, SQUARE},
    {"downhill", GRID, 2, UNIFORM, true, SQUARE},
    {"cube", CUBE, 6, UNIFORM, false, SQUARE},
    {"line", LINE, 2, UNIFORM, false, SQUARE},
    {"tree", TREE, 2, UNIFORM, false, SQUARE},
    {"star", STAR, 2, UNIFORM, false, SQUARE},
    {"hub", GRID_WITH_HUB, 6, UNIFORM, false, SQUARE},
    {"portals", GRID_WITH_PORTALS, 4, UNIFORM, false, SQUARE},
    {"cliques", CLIQUES, 100, UNIFORM, false, SQUARE},
    {"random-3", RANDOM, 3, UNIFORM, true, SQUARE},
    {"random-8", RANDOM, 8, UNIFORM, false, SQUARE},
    {"random-24", RANDOM, 24, EQUAL, true, SQUARE},
    {"random-89", RANDOM, 89, UNIFORM, false, SQUARE},
    {"random-89-one-way", RANDOM, 89, UNIFORM, true, SQUARE},
    {"random-300", RANDOM, 300, UNIFORM, false, SQUARE},
    {"preferential", PREFERENTIAL, 6, UNIFORM, false, SQUARE},
    {"one-point", GRID, 4, UNIFORM, false, ONE_POINT},
    {"circle", GRID, 4, UNIFORM, false, CIRCLE},
    {"sphere", GRID, 4, UNIFORM, false, SPHERE},
    {"far-away", GRID, 4, UNIFORM, false, FAR_AWAY},
    {"world-each", GRID, 4, UNIFORM, false, WORLD_EACH},
};

typedef struct Times {
    double preparation, query;
} Times;

static double processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static iso_vec3 place_node(Layout layout, uint32_t node, uint32_t width, Random *random) {
    const double angle = 2 * G_PI * random_unit(random);
    const double height = layout == SPHERE ? 2 * random_unit(random) - 1 : 0;
    const double radius = 1000 * sqrt(1 - height * height);
    const uint32_t row = node / width;
    if (layout == CIRCLE || layout == SPHERE) {
        return (iso_vec3){(float)(radius * cos(angle)), (float)(1000 * height), (float)(radius * sin(angle))};
    }
    return layout == ONE_POINT ? (iso_vec3){0, 0, 0} : (iso_vec3){(float)(node % width), 0, (float)row};
}

// Where a node's connection of this number leads; past the last node for nowhere.
static uint32_t neighbour(Links links, uint32_t node, uint32_t number, uint32_t count, Random *random) {
    const uint32_t width = (uint32_t)(links == CUBE ? cbrt(count) : sqrt(count));
    const uint32_t east = (node + 1) % width > 0 ? node + 1 : count;
    const uint32_t west = node % width > 0 ? node - 1 : count;
    const uint32_t steps[] = {east, node + width, links == CUBE ? node + width * width : east + width, west + width};
    switch (links) {
    case LINE:
        return node + 1;
    case TREE:
        return random_below(random, node);
    case STAR:
        return 0;
    case GRID_WITH_HUB:
        return number < 2 ? steps[number] : 0;
    case GRID_WITH_PORTALS:
        return random_chance(random, 0.02) ? random_below(random, count) : steps[number];
    case CLIQUES:
        return number == 0 ? node + 1 : node / 100 * 100 + (node + number + 1) % 100;
    case RANDOM:
        return random_below(random, count);
    case PREFERENTIAL:
        return (uint32_t)(node * pow(random_unit(random), 2));
    default:
        return steps[number];
    }
}

static double draw_cost(Costs costs, Random *random) {
    const double unit = random_unit(random);
    return costs == EQUAL ? 1 : costs == ZERO ? 0 : costs == UNIFORM ? 1 + unit : exp2(80 * unit - 40);
}

static Network *make_network(const Shape *shape, uint32_t size, GError **error) {
    const uint32_t count = size / (shape->degree + 1);
    Random random = {1};
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    bool made = true;
    for (uint32_t node = 0; made && node < count; node++) {
        g_autofree char *name = node == 0 || shape->layout == WORLD_EACH ? g_strdup_printf("%08u", node) : NULL;
        made = (name == NULL || network_add_world(builder, name, error)) &&
               network_add_node(builder, place_node(shape->layout, node, (uint32_t)sqrt(count), &random), error);
    }
    const uint32_t connections = shape->one_way ? shape->degree : shape->degree / 2;
    for (uint32_t i = 0; made && i < count * connections; i++) {
        const uint32_t node = i / connections;
        const uint32_t other = neighbour(shape->links, node, i % connections, count, &random);
        const double cost = draw_cost(shape->costs, &random);
        made =
            other >= count || (shape->one_way ? network_add_arc : network_add_edge)(builder, node, other, cost, error);
    }
    return made ? network_builder_finish(builder, error) : NULL;
}

static iso_location draw_location(const Network *network, Layout layout, Random *random) {
    const uint32_t node = random_below(random, network->graph.node_count);
    iso_vec3 position = network->graph.positions[node];
    if (layout == CIRCLE || layout == SPHERE) {
        position = (iso_vec3){position.x / 1000, position.y / 1000, position.z / 1000};
    }
    position.y += layout == FAR_AWAY ? 1e9F : 0;
    return (iso_location){network_world_of(network, node), position};
}

static Times time_variant(const iso_variant *variant, const Network *network, Layout layout) {
    iso_context context = iso_default_context();
    context.threads = 1;
    Random random = {2};
    iso_route_query queries[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        queries[i].from = draw_location(network, layout, &random);
        queries[i].to = draw_location(network, layout, &random);
    }
    const bool snaps = variant == &iso_snap_packed_variant;
    void *state = NULL, *scratch = NULL;
    const double start = processor_time();
    if (variant->prepare(&network->graph, &context, &state) != ISO_OK ||
        (!snaps && variant->create_scratch(state, &context, &scratch) != ISO_OK)) {
        g_error("%s could not prepare", variant->name);
    }
    g_autofree uint32_t *nodes = g_new0(uint32_t, network->graph.node_count);
    const double middle = processor_time();
    uint32_t asked = 0;
    for (; asked < QUERIES && (asked % 20 > 0 || processor_time() - middle < QUERY_PATIENCE); asked++) {
        if (snaps) {
            ((const iso_snap_calls *)variant->calls)->snap(state, NULL, &queries[asked].from);
        } else {
            ((const iso_route_calls *)variant->calls)
                ->route(state, scratch, &queries[asked], &(iso_path){.nodes = nodes});
        }
    }
    const Times times = {middle - start, (processor_time() - middle) / asked};
    if (!snaps) {
        variant->release_scratch(scratch);
    }
    variant->release(state);
    return times;
}

static Network *generate_of_size(uint32_t size, GError **error) {
    g_autoptr(Network) sample = network_generate(10 * NODES_PER_INTERIOR, 10, 1, error);
    if (sample == NULL) {
        return NULL;
    }
    const double count = sample->graph.node_count;
    const uint32_t nodes = (uint32_t)(size * count / (count + sample->graph.arc_starts[sample->graph.node_count]));
    return network_generate(nodes, nodes / NODES_PER_INTERIOR, 1, error);
}

static bool compare_shapes(uint32_t size, const char *only, GError **error) {
    g_autoptr(Network) usual = generate_of_size(size, error);
    if (usual == NULL) {
        return false;
    }
    Times usual_times[G_N_ELEMENTS(variants)];
    printf("%-18s", "preparation, query");
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        printf(" %10s/%-9s", variants[i]->problem, variants[i]->name);
    }
    printf("\n%-18s", "generated");
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        usual_times[i] = time_variant(variants[i], usual, SQUARE);
        printf(" %10s %10s", format_duration(usual_times[i].preparation).text,
               format_duration(usual_times[i].query).text);
    }
    for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS(shapes); shape++) {
        if (only != NULL && !g_str_has_prefix(shape->name, only)) {
            continue;
        }
        g_autoptr(Network) network = make_network(shape, size, error);
        if (network == NULL) {
            return false;
        }
        printf("\n%-18s", shape->name);
        for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
            const Times times = time_variant(variants[i], network, shape->layout);
            printf(" %10.1f %9.1f", times.preparation / usual_times[i].preparation, times.query / usual_times[i].query);
            fflush(stdout);
        }
    }
    putchar('\n');
    return true;
}

int main(int argc, char **argv) {
    guint64 size = DEFAULT_SIZE;
    g_autoptr(GError) error = NULL;
    if ((argc > 1 && !g_ascii_string_to_unsigned(argv[1], 10, 10000, 10000000, &size, &error)) ||
        !compare_shapes((uint32_t)size, argc > 2 ? argv[2] : NULL, &error)) {
        fprintf(stderr, "%s\nUsage: route_cliffs [SIZE [SHAPE]]\n", error->message);
        return 2;
    }
    return 0;
}
