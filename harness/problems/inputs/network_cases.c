// Small networks on which snap and route variants go wrong. A case combines a size, a way to place the nodes, a shape
// of connections and a kind of costs, each aimed at a class of faults.
#include "harness/problems/inputs/network.h"
#include "harness/problems/values.h"

enum {
    MOST_WORLDS = 4,
    TINY_CASES = 100, // these come first, so that most faults are found on an input that is small already
    LARGE_EVERY = 25,
    LONG_EVERY = 4 * LARGE_EVERY, // a path through all the nodes of a large world
    CROWDED_EVERY = 500,
    CROWD = 66000, // pushes node numbers past 16 bits
    SNAP_QUERIES = 48,
    ROUTE_QUERIES = 24,
    ENDS_FROM_BYTES = 4,
    NODES_FROM_BYTES = 64, // in a world
};

typedef enum Placement {
    PLACE_FLAT,     // whole numbers, y = 0
    PLACE_LATTICE,  // few positions in three dimensions: duplicates and ties
    PLACE_ROWS,     // a grid in reading order
    PLACE_LINE,     // along one axis
    PLACE_RING,     // all equally far from the origin
    PLACE_SPHERE,   // the same but for rounding, so that precision and the order of the sum decide
    PLACE_UNIFORM,  // fractions
    PLACE_CLUSTERS, // tight groups with a lot of space between them
    PLACE_FAR,      // where a float32 has few digits left after the point, or none
    PLACE_VAST,     // squared distances beyond 32-bit integers and the usual stand-ins for infinity
    PLACE_MINUTE,   // differences below any usual epsilon
    PLACEMENT_COUNT
} Placement;

typedef enum Shape {
    SHAPE_SPARSE, // islands and dead ends
    SHAPE_WEB,
    SHAPE_GRID,
    SHAPE_CHAIN, // long paths
    SHAPE_STAR,  // one node with many arcs
    SHAPE_COUNT
} Shape;

typedef enum Pricing {
    PRICE_LENGTH,
    PRICE_ONE, // the editor's default, mostly below the length
    PRICE_SMALL,
    PRICE_OFTEN_FREE,
    PRICE_AROUND_LENGTH,
    PRICE_CLOSE, // equal as float32
    PRICE_HUGE,
    PRICE_MINUTE,
    PRICE_ANY_MAGNITUDE,
    PRICING_COUNT
} Pricing;

typedef struct Maker {
    Random *random;
    NetworkBuilder *builder;
    GArray *positions; // iso_vec3, by node
    uint32_t world_count, world_starts[MOST_WORLDS + 1];
    Placement placement;
    Pricing pricing;
    int32_t spread; // of the positions that are whole numbers
    double one_way_chance;
    bool is_corridor; // the network is one plain chain, and a query runs from end to end
} Maker;

static iso_vec3 scaled(iso_vec3 position, float factor, float offset) {
    return (iso_vec3){position.x * factor + offset, position.y * factor, position.z * factor - offset};
}

static iso_vec3 whole_position(Random *random, int32_t spread, int32_t height) {
    iso_vec3 position;
    position.x = (float)random_between(random, -spread, spread);
    position.y = (float)random_between(random, -height, height);
    position.z = (float)random_between(random, -spread, spread);
    return position;
}

// Within the unit cube's eight mirror images.
static iso_vec3 fine_position(Random *random) {
    return scaled(whole_position(random, 999983, 999983), 1.0F / 999983, 0);
}

static iso_vec3 ring_position(Random *random) {
    static const float legs[][2] = {{0, 25}, {7, 24}, {15, 20}, {20, 15}, {24, 7}, {25, 0}};
    const float *pair = legs[random_below(random, G_N_ELEMENTS(legs))];
    const uint32_t signs = random_below(random, 4);
    return (iso_vec3){signs & 1 ? pair[0] : 0 - pair[0], 0, signs & 2 ? pair[1] : 0 - pair[1]};
}

static uint32_t grid_width(uint32_t count) {
    return (uint32_t)ceil(sqrt(count));
}

static iso_vec3 place(const Maker *maker, uint32_t index, uint32_t count) {
    Random *random = maker->random;
    switch (maker->placement) {
    case PLACE_FLAT:
        return whole_position(random, maker->spread, 0);
    case PLACE_LATTICE:
        return whole_position(random, 1 + maker->spread / 8, 1);
    case PLACE_ROWS: {
        const uint32_t row = index / grid_width(count);
        return (iso_vec3){(float)(index % grid_width(count)), 0, (float)row};
    }
    case PLACE_LINE: {
        const float along = (float)random_below(random, 2 * count);
        const int32_t axis = maker->spread % 3;
        return (iso_vec3){axis == 0 ? along : 0, axis == 1 ? along : 0, axis == 2 ? along : 0};
    }
    case PLACE_RING:
        return ring_position(random);
    case PLACE_SPHERE: {
        const iso_vec3 direction = fine_position(random);
        return scaled(direction, (float)(maker->spread / fmax(network_distance(direction, (iso_vec3){0, 0, 0}), 1e-3)),
                      0);
    }
    case PLACE_CLUSTERS:
        return scaled(fine_position(random), 1, (float)(index % 3 * 100));
    case PLACE_FAR:
        return scaled(fine_position(random), (float)maker->spread, maker->spread % 2 == 0 ? 0x1p24F : 1e5F);
    case PLACE_VAST:
        return scaled(whole_position(random, maker->spread, 2), maker->spread % 2 == 0 ? 1e4F : 1e9F, 0);
    case PLACE_MINUTE:
        return scaled(fine_position(random), 1e-6F, 0);
    default:
        return scaled(fine_position(random), (float)maker->spread, 0);
    }
}

static double price(const Maker *maker, uint32_t from, uint32_t to) {
    Random *random = maker->random;
    const iso_vec3 *positions = (const iso_vec3 *)(const void *)maker->positions->data;
    switch (maker->pricing) {
    case PRICE_LENGTH:
        return network_distance(positions[from], positions[to]);
    case PRICE_ONE:
        return 1;
    case PRICE_SMALL:
        return random_between(random, 1, 9);
    case PRICE_OFTEN_FREE:
        return random_chance(random, 0.5) ? 0 : random_between(random, 1, 3);
    case PRICE_AROUND_LENGTH:
        return network_distance(positions[from], positions[to]) * (0.5 + random_unit(random));
    case PRICE_CLOSE:
        return 1 + random_below(random, 6) * 1e-8;
    case PRICE_HUGE:
        return random_between(random, 1, 9) * (maker->spread % 2 == 0 ? 1e9 : 1e19);
    case PRICE_MINUTE:
        return random_unit(random) * 1e-12;
    default:
        return ldexp(1.1, random_between(random, -20, 20));
    }
}

// Both ways at one cost, or else one way, or each way at its own cost.
static void join(const Maker *maker, uint32_t a, uint32_t b, bool is_free) {
    const double cost = is_free ? 0 : price(maker, a, b);
    if (!random_chance(maker->random, maker->one_way_chance)) {
        network_add_edge(maker->builder, a, b, cost, NULL);
        return;
    }
    network_add_arc(maker->builder, a, b, cost, NULL);
    if (random_chance(maker->random, 0.4)) {
        network_add_arc(maker->builder, b, a, price(maker, b, a), NULL);
    }
}

// Any pair, so there are self-loops too.
static void join_at_random(const Maker *maker, uint32_t first, uint32_t count, uint32_t joins) {
    for (uint32_t i = 0; i < joins; i++) {
        const uint32_t from = first + random_below(maker->random, count);
        join(maker, from, first + random_below(maker->random, count), false);
    }
}

static void join_grid(const Maker *maker, uint32_t first, uint32_t count) {
    const uint32_t width = grid_width(count);
    const uint32_t steps[] = {1, width, width + 1};
    const uint32_t directions = random_below(maker->random, 2) == 0 ? 2 : 3;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t direction = 0; direction < directions; direction++) {
            const bool wraps = direction != 1 && i % width == width - 1;
            if (!wraps && i + steps[direction] < count && random_chance(maker->random, 0.9)) {
                join(maker, first + i, first + i + steps[direction], false);
            }
        }
    }
}

static void join_world(const Maker *maker, uint32_t first, uint32_t count) {
    const Shape shape = maker->is_corridor ? SHAPE_CHAIN : (Shape)random_below(maker->random, SHAPE_COUNT);
    if (shape == SHAPE_GRID) {
        join_grid(maker, first, count);
    } else if (shape == SHAPE_SPARSE || shape == SHAPE_WEB) {
        join_at_random(maker, first, count, shape == SHAPE_SPARSE ? count : count * (count < 40 ? 4 : 2));
    } else {
        for (uint32_t i = 1; i < count; i++) {
            join(maker, shape == SHAPE_STAR ? first : first + i - 1, first + i, false);
        }
        join_at_random(maker, first, count, shape == SHAPE_STAR ? count / 2 : !maker->is_corridor);
    }
}

// Several portals between the same worlds make routes that leave a world and return.
static void join_worlds(const Maker *maker) {
    const uint32_t *starts = maker->world_starts;
    const uint32_t portals = random_below(maker->random, 3 * maker->world_count);
    for (uint32_t i = 0; i < portals; i++) {
        const uint32_t a = random_below(maker->random, maker->world_count);
        const uint32_t b = random_below(maker->random, maker->world_count);
        if (a != b && starts[a] < starts[a + 1] && starts[b] < starts[b + 1]) {
            const uint32_t from = starts[a] + random_below(maker->random, starts[a + 1] - starts[a]);
            const uint32_t to = starts[b] + random_below(maker->random, starts[b + 1] - starts[b]);
            join(maker, from, to, random_chance(maker->random, 0.8));
        }
    }
}

// Larger worlds have sizes around those of vectors, leaves and fixed buffers.
static uint32_t world_size(Random *random, uint32_t number, uint32_t world) {
    if (world > 0 && random_chance(random, 0.1)) {
        return 0;
    }
    if (number < TINY_CASES) {
        return random_below(random, 2 + number / 16) + (number > 0);
    }
    if (number % LONG_EVERY == 0 && world == 0) {
        return (256U << number / LONG_EVERY % 3) + 2 + random_below(random, 8);
    }
    if (number % LARGE_EVERY == 0 && world == 0) {
        const uint32_t around = 128U << random_below(random, 4);
        return around - 1 + random_below(random, 2 + number % 4 * around / 8);
    }
    if (random_chance(random, 0.3)) {
        const uint32_t around = 8U << random_below(random, 4);
        return around - 1 + random_below(random, 3);
    }
    return random_below(random, 20);
}

static void add_node(Maker *maker, iso_vec3 position) {
    network_add_node(maker->builder, position, NULL);
    g_array_append_val(maker->positions, position);
}

static void add_world(Maker *maker, const char *name, uint32_t count, bool connected) {
    const uint32_t first = maker->positions->len;
    network_add_world(maker->builder, name, NULL);
    for (uint32_t i = 0; i < count; i++) {
        add_node(maker, place(maker, i, count));
    }
    maker->world_starts[++maker->world_count] = first + count;
    if (connected && count > 0) {
        join_world(maker, first, count);
    }
}

static Network *make_network(Maker *maker, uint32_t number, bool connected) {
    static const char *const names[MOST_WORLDS] = {"a", "b", "c", "d"};
    Random *random = maker->random;
    g_autoptr(NetworkBuilder) builder = maker->builder = network_builder_new();
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(iso_vec3));
    maker->positions = positions;
    const bool crowded = number % CROWDED_EVERY == CROWDED_EVERY - 1;
    const uint32_t worlds = crowded              ? 3
                            : maker->is_corridor ? 1
                                                 : 1 + random_below(random, number < TINY_CASES ? 2 : MOST_WORLDS);
    if (crowded) {
        maker->placement = PLACE_UNIFORM;
        add_world(maker, names[0], CROWD, false);
    }
    for (uint32_t world = maker->world_count; world < worlds; world++) {
        add_world(maker, names[world], crowded ? 12 : world_size(random, number, world), connected);
    }
    if (connected) {
        join_worlds(maker);
    }
    return network_builder_finish(builder, NULL);
}

// On a node, midway between two, at the origin that rings surround, far away, or wherever a node might have been.
static iso_location make_location(const Maker *maker, const iso_network *graph, double on_node_chance) {
    Random *random = maker->random;
    // The first world is the one that can be large.
    const uint32_t world = random_chance(random, 0.3) ? 0 : random_below(random, graph->world_count);
    const uint32_t count = graph->world_starts[world + 1] - graph->world_starts[world];
    if (count == 0) {
        return (iso_location){world, place(maker, 0, 1)};
    }
    // Loops and trees tend to lose their first or their last node.
    const uint32_t outermost = random_chance(random, 0.5) ? 0 : count - 1;
    const iso_vec3 *positions = graph->positions + graph->world_starts[world];
    const iso_vec3 a = positions[random_chance(random, 0.2) ? outermost : random_below(random, count)];
    const iso_vec3 b = positions[random_below(random, count)];
    if (random_chance(random, on_node_chance)) {
        return (iso_location){world, a};
    }
    switch (random_below(random, 8)) {
    case 0:
    case 1:
        return (iso_location){world, {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2}};
    case 2:
        return (iso_location){world, {0, 0, 0}};
    case 3:
        return (iso_location){world, scaled(whole_position(random, 9, 9), maker->spread % 2 == 0 ? 10 : 1e5F, 0)};
    case 4:
        return (iso_location){world, {a.x, b.y, b.z}};
    default:
        return (iso_location){world, place(maker, random_below(random, count), count)};
    }
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    const bool routes = problem->queries->size == sizeof(iso_route_query);
    const bool is_plain = number < TINY_CASES / 2;
    Maker maker = {.random = random};
    maker.placement = is_plain ? PLACE_FLAT : (Placement)random_below(random, PLACEMENT_COUNT);
    maker.pricing = (Pricing)(is_plain ? PRICE_ONE + random_below(random, 3) : random_below(random, PRICING_COUNT));
    maker.spread = random_between(random, 2, is_plain ? 6 : 30);
    maker.one_way_chance = is_plain || random_chance(random, 0.5) ? 0 : 1.3 * random_unit(random);
    if (routes && number >= TINY_CASES && number % LONG_EVERY == 0) {
        maker.is_corridor = true;
        maker.placement = PLACE_ROWS;
        maker.one_way_chance = 0;
    }
    Network *network = make_network(&maker, number, routes);
    g_assert(network != NULL);

    const size_t count = routes ? ROUTE_QUERIES : SNAP_QUERIES;
    const size_t size = problem->queries->size;
    iso_location *locations = g_malloc_n(count, size);
    for (size_t i = 0; i < count * size / sizeof(iso_location); i++) {
        const bool equal_ends = routes && i % 2 == 1 && random_chance(random, 0.05);
        locations[i] = equal_ends ? locations[i - 1] : make_location(&maker, &network->graph, routes ? 0.8 : 0.2);
    }
    if (maker.is_corridor) {
        locations[0] = network_location_of(network, 0);
        locations[1] = network_location_of(network, network->graph.node_count - 1);
    }
    return workload_new(problem, network, 1, (Array){locations, count, count, size});
}

static iso_vec3 take_position(Unread *unread) {
    iso_vec3 position;
    position.x = take_real(unread);
    position.y = take_real(unread);
    position.z = take_real(unread);
    return position;
}

// The queries, each world with its nodes, and then for routes the arcs.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    Unread unread = {bytes, size};
    const uint32_t worlds = 1 + take_below(&unread, MOST_WORLDS);
    g_autofree iso_location *ends = g_new(iso_location, ENDS_FROM_BYTES);
    for (size_t i = 0; i < ENDS_FROM_BYTES; i++) {
        ends[i].world = take_below(&unread, worlds);
        ends[i].position = take_position(&unread);
    }
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    for (uint32_t world = 0; world < worlds; world++) {
        network_add_world(builder, (char[]){(char)('a' + world), '\0'}, NULL);
        for (uint32_t left = take_below(&unread, NODES_FROM_BYTES); left > 0 && unread.size > 0; left--) {
            network_add_node(builder, take_position(&unread), NULL);
        }
    }
    const uint32_t nodes = network_builder_node_count(builder);
    while (problem->queries->size == sizeof(iso_route_query) && nodes > 0 && unread.size > 0) {
        const uint32_t from = take_below(&unread, nodes);
        const uint32_t to = take_below(&unread, nodes);
        const bool is_one_way = take_below(&unread, 4) == 3;
        (is_one_way ? network_add_arc : network_add_edge)(builder, from, to, fabsf(take_real(&unread)), NULL);
    }
    Network *network = network_builder_finish(builder, NULL);
    const size_t count = ENDS_FROM_BYTES * sizeof *ends / problem->queries->size;
    return network != NULL ? workload_new(problem, network, 1,
                                          (Array){g_steal_pointer(&ends), count, count, problem->queries->size})
                           : NULL;
}

const CaseKind network_cases = {.draw = draw, .from_bytes = from_bytes, .reductions = &network_reductions};
