// Small networks on which snap and route variants go wrong. A case combines a size, a way to place the nodes, a shape
// of connections and a kind of costs, each aimed at a class of faults. The second half simplifies a failing one.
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
    MOST_NODES_TIDIED = 400,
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

static void add_world(Maker *maker, const char *name, uint32_t count, bool connected) {
    const uint32_t first = maker->positions->len;
    network_add_world(maker->builder, name, NULL);
    for (uint32_t i = 0; i < count; i++) {
        const iso_vec3 position = place(maker, i, count);
        network_add_node(maker->builder, position, NULL);
        g_array_append_val(maker->positions, position);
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
    g_autoptr(GArray) positions = NEW_GARRAY(iso_vec3);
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

static iso_vec3 take_position(iso_bytes *unread) {
    iso_vec3 position;
    position.x = take_real(unread);
    position.y = take_real(unread);
    position.z = take_real(unread);
    return position;
}

// The queries, each world with its nodes, and then for routes the arcs.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    iso_bytes unread = {bytes, size};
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

// ---- Shrinking. It cannot go round in a circle, because each way lowers one of these without raising an earlier one:
// the nodes, the worlds, the arcs, the query ends that are on no node, the numbers that have a fraction, the sum of all
// magnitudes.

// Nodes and arcs keep their old numbers until the change is over. `graph` is the unchanged original.
typedef struct Edit {
    const Network *network;
    const iso_network *graph;
    iso_vec3 *positions;
    bool *removed;   // by node
    uint32_t *heirs; // by node: the one that absorbs it, itself if it absorbs another, or ISO_NO_NODE
    bool *merged;    // by world: it becomes part of the one before it
    iso_arc *arcs;   // one to ISO_NO_NODE or to a removed node is dropped
    iso_location *ends;
    size_t arc_count, end_count;
    bool changed;
} Edit;

static Network *build_network(const Edit *edit) {
    const iso_network *graph = edit->graph;
    char **names = edit->network->world_names;
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_autofree uint32_t *numbers = g_new(uint32_t, graph->node_count + 1);
    bool ok = true;
    for (uint32_t world = 0; ok && world < graph->world_count; world++) {
        ok = edit->merged[world] || network_add_world(builder, names[world], NULL);
        for (uint32_t node = graph->world_starts[world]; ok && node < graph->world_starts[world + 1]; node++) {
            numbers[node] = network_builder_node_count(builder);
            ok = edit->removed[node] || network_add_node(builder, edit->positions[node], NULL);
        }
    }
    for (const iso_arc *arc = edit->arcs; ok && arc < edit->arcs + edit->arc_count; arc++) {
        if (arc->to != ISO_NO_NODE && !edit->removed[arc->from] && !edit->removed[arc->to]) {
            ok = network_add_arc(builder, numbers[arc->from], numbers[arc->to], arc->cost, NULL);
        }
    }
    return ok ? network_builder_finish(builder, NULL) : NULL;
}

// Each change is to the parts from `first` up to `end`, and sets `changed` if that did anything.

static void remove_nodes(Edit *edit, uint32_t first, uint32_t end) {
    for (uint32_t node = first; node < end; node++) {
        edit->changed = edit->removed[node] = true;
    }
}

// Takes an arc that enters removed nodes on through them, or drops it if they lead nowhere.
static void extend_arc(const Edit *edit, iso_arc *arc, uint32_t most_steps) {
    const iso_network *graph = edit->graph;
    uint32_t previous = arc->from;
    for (uint32_t step = 0; step < most_steps && edit->removed[arc->to]; step++) {
        const iso_arc *onward = &graph->arcs[graph->arc_starts[arc->to]];
        const iso_arc *end = &graph->arcs[graph->arc_starts[arc->to + 1]];
        while (onward < end && (onward->to == previous || onward->to == onward->from)) {
            onward++;
        }
        if (onward == end) {
            break;
        }
        previous = arc->to;
        arc->to = onward->to;
        arc->cost += onward->cost;
    }
    if (arc->to == arc->from) {
        arc->to = ISO_NO_NODE;
    }
}

// Removes the nodes along a corridor and keeps the way through it.
static void bypass_nodes(Edit *edit, uint32_t first, uint32_t end) {
    const iso_network *graph = edit->graph;
    for (uint32_t node = first; node < end; node++) {
        const uint32_t degree = graph->arc_starts[node + 1] - graph->arc_starts[node];
        edit->removed[node] = degree == 1 || degree == 2;
        edit->changed |= edit->removed[node];
    }
    for (iso_arc *arc = edit->arcs; arc < edit->arcs + edit->arc_count; arc++) {
        if (!edit->removed[arc->from] && edit->removed[arc->to]) {
            extend_arc(edit, arc, end - first);
        }
    }
}

static uint32_t nearest_node(const iso_network *graph, const iso_location *location) {
    uint32_t nearest = ISO_NO_NODE;
    double least = INFINITY;
    for (uint32_t node = graph->world_starts[location->world]; node < graph->world_starts[location->world + 1];
         node++) {
        const double distance = network_distance(graph->positions[node], location->position);
        if (distance < least) {
            least = distance;
            nearest = node;
        }
    }
    return nearest;
}

// The node that a query end is on, or ISO_NO_NODE.
static uint32_t node_under(const iso_network *graph, const iso_location *location) {
    const uint32_t node = nearest_node(graph, location);
    return node != ISO_NO_NODE && network_distance(graph->positions[node], location->position) == 0 ? node
                                                                                                    : ISO_NO_NODE;
}

static void absorb(Edit *edit, uint32_t heir, uint32_t node) {
    edit->heirs[heir] = heir;
    edit->heirs[node] = heir;
    edit->changed = edit->removed[node] = true;
}

static uint32_t heir_of(const Edit *edit, uint32_t node) {
    return edit->removed[node] ? edit->heirs[node] : node;
}

// Hands the arcs and the query ends of absorbed nodes to their heirs.
static void hand_over(Edit *edit, bool stretch_costs) {
    const iso_vec3 *positions = edit->positions;
    const Network *network = edit->network;
    for (iso_arc *arc = edit->arcs; arc < edit->arcs + edit->arc_count; arc++) {
        const iso_arc old = *arc;
        arc->from = heir_of(edit, old.from);
        arc->to = heir_of(edit, old.to);
        const double length = network_distance(positions[old.from], positions[old.to]);
        if (arc->from == arc->to && old.from != old.to) {
            arc->to = ISO_NO_NODE;
        } else if (stretch_costs && length > 0 &&
                   network_world_of(network, old.from) == network_world_of(network, old.to)) {
            arc->cost *= network_distance(positions[arc->from], positions[arc->to]) / length;
        }
    }
    for (iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
        const uint32_t node = node_under(edit->graph, at);
        if (node != ISO_NO_NODE) {
            *at = network_location_of(network, heir_of(edit, node));
        }
    }
}

// Each node absorbs a neighbour in its world. That halves a large network and keeps its shape and the ratio of cost to
// length, where removing a range of nodes would cut the routes.
static void coarsen(Edit *edit, uint32_t first, uint32_t end) {
    const iso_network *graph = edit->graph;
    for (uint32_t node = first; node < end; node++) {
        const uint32_t world = network_world_of(edit->network, node);
        uint32_t partner = ISO_NO_NODE;
        double least = INFINITY;
        for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
            const uint32_t next = graph->arcs[arc].to;
            const double length = network_distance(graph->positions[node], graph->positions[next]);
            if (next != node && edit->heirs[next] == ISO_NO_NODE && nav_world_has(graph, world, next) &&
                length < least) {
                partner = next;
                least = length;
            }
        }
        if (partner != ISO_NO_NODE && edit->heirs[node] == ISO_NO_NODE) {
            absorb(edit, node, partner);
        }
    }
    hand_over(edit, true);
}

// Makes one node of the two ends of an arc, at the place of the first.
static void collapse_arcs(Edit *edit, uint32_t first, uint32_t end) {
    for (const iso_arc *arc = edit->arcs + first; arc < edit->arcs + end; arc++) {
        if (arc->from != arc->to && edit->heirs[arc->from] == ISO_NO_NODE && edit->heirs[arc->to] == ISO_NO_NODE) {
            absorb(edit, arc->from, arc->to);
        }
    }
    hand_over(edit, false);
}

static void merge_worlds(Edit *edit, uint32_t first, uint32_t end) {
    first = MAX(first, 1);
    for (uint32_t world = first; world < end; world++) {
        edit->changed = edit->merged[world] = true;
    }
    for (iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
        at->world -= at->world >= first ? MIN(at->world + 1, end) - first : 0;
    }
}

// The arc and its twin change together, so that an edge stays an edge.
static iso_arc *twin_of(const Edit *edit, uint32_t index) {
    const iso_arc *arc = &edit->graph->arcs[index];
    const iso_arc *back = nav_find_arc(edit->graph, arc->to, arc->from);
    return &edit->arcs[back != NULL && back->cost == arc->cost ? back - edit->graph->arcs : index];
}

static void remove_arcs(Edit *edit, uint32_t first, uint32_t end) {
    for (uint32_t arc = first; arc < end; arc++) {
        edit->arcs[arc].to = twin_of(edit, arc)->to = ISO_NO_NODE;
        edit->changed = true;
    }
}

static void change_costs(Edit *edit, uint32_t first, uint32_t end, double (*simplify)(double)) {
    for (uint32_t arc = first; arc < end; arc++) {
        const double cost = edit->graph->arcs[arc].cost;
        edit->arcs[arc].cost = twin_of(edit, arc)->cost = simplify(cost);
        edit->changed |= simplify(cost) != cost;
    }
}

static double one_unless_free(double cost) {
    return cost > 0 ? 1 : 0;
}

static double half_above_one(double cost) {
    return cost >= 2 ? floor(cost / 2) : cost;
}

static void move(Edit *edit, iso_vec3 *position, iso_vec3 to) {
    edit->changed |= network_distance(*position, to) > 0;
    *position = to;
}

static void move_ends_onto_nodes(Edit *edit, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const uint32_t node = nearest_node(edit->graph, &edit->ends[i]);
        if (node != ISO_NO_NODE) {
            move(edit, &edit->ends[i].position, edit->positions[node]);
        }
    }
}

// The points are the nodes and then the query ends. An end that is on a node goes where that goes.
static void move_points(Edit *edit, uint32_t first, uint32_t end, iso_vec3 (*simplify)(iso_vec3)) {
    const iso_network *graph = edit->graph;
    for (uint32_t node = first; node < MIN(end, graph->node_count); node++) {
        move(edit, &edit->positions[node], simplify(edit->positions[node]));
    }
    for (uint32_t i = 0; i < edit->end_count; i++) {
        iso_vec3 *position = &edit->ends[i].position;
        const uint32_t node = node_under(graph, &edit->ends[i]);
        if (node != ISO_NO_NODE) {
            *position = edit->positions[node];
        } else if (graph->node_count + i >= first && graph->node_count + i < end) {
            move(edit, position, simplify(*position));
        }
    }
}

// Adding 0 turns -0 into 0.
static iso_vec3 rounded(iso_vec3 at) {
    return (iso_vec3){roundf(at.x) + 0, roundf(at.y) + 0, roundf(at.z) + 0};
}

static iso_vec3 halved(iso_vec3 at) {
    return (iso_vec3){truncf(at.x / 2) + 0, truncf(at.y / 2) + 0, truncf(at.z / 2) + 0};
}

static iso_vec3 flattened(iso_vec3 at) {
    return (iso_vec3){at.x, 0, at.z};
}

// The whole part of the coordinate nearest to 0, if all are on one side of it.
static float common_offset(float low, float high) {
    return truncf(low > 0 ? low : MIN(high, 0));
}

static void shift(Edit *edit, iso_vec3 *position, iso_vec3 offset) {
    move(edit, position, (iso_vec3){position->x - offset.x, position->y - offset.y, position->z - offset.z});
}

static void shift_worlds_to_origin(Edit *edit, uint32_t first, uint32_t end) {
    const iso_network *graph = edit->graph;
    for (uint32_t world = first; world < end; world++) {
        NavBounds box = nav_world_bounds(graph, world);
        for (const iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
            if (at->world == world) {
                nav_bounds_include(&box, at->position);
            }
        }
        const iso_vec3 offset = {common_offset(box.low.x, box.high.x), common_offset(box.low.y, box.high.y),
                                 common_offset(box.low.z, box.high.z)};
        for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
            shift(edit, &edit->positions[node], offset);
        }
        for (iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
            if (at->world == world) {
                shift(edit, &at->position, offset);
            }
        }
    }
}

typedef enum Parts {
    NODES,
    ARCS,
    WORLDS,
    ENDS,
    POINTS
} Parts;

// In the order of trying. Each has one of the three functions.
static const struct {
    Parts parts;
    bool tidies; // on a large network, that would use up the time that shrinking it needs
    void (*change)(Edit *edit, uint32_t first, uint32_t end);
    iso_vec3 (*point)(iso_vec3 at);
    double (*cost)(double cost);
} ways[] = {
    {NODES, false, .change = remove_nodes}, {ARCS, false, .change = remove_arcs},
    {NODES, false, .change = coarsen},      {NODES, false, .change = bypass_nodes},
    {WORLDS, true, .change = merge_worlds}, {ENDS, true, .change = move_ends_onto_nodes},
    {ARCS, true, .change = collapse_arcs},  {POINTS, true, .point = flattened},
    {POINTS, true, .point = rounded},       {WORLDS, true, .change = shift_worlds_to_origin},
    {ARCS, true, .cost = one_unless_free},  {ARCS, true, .cost = round},
    {POINTS, true, .point = halved},        {ARCS, true, .cost = half_above_one},
};

static size_t count_parts(const Workload *workload, unsigned way) {
    const iso_network *graph = nav_graph(workload);
    const size_t nodes = graph->node_count;
    const size_t ends = workload->queries.count * nav_ends(&workload->queries);
    const size_t parts[] = {nodes, graph->arc_starts[nodes], graph->world_count, ends, nodes + ends};
    return ways[way].tidies && nodes > MOST_NODES_TIDIED ? 0 : parts[ways[way].parts];
}

static Workload *reduce(const Workload *workload, unsigned way, size_t first, size_t count) {
    const iso_network *graph = nav_graph(workload);
    const size_t nodes = graph->node_count;
    g_autofree iso_vec3 *positions = g_memdup2(graph->positions, nodes * sizeof *positions);
    g_autofree bool *flags = g_new0(bool, nodes + graph->world_count);
    g_autofree uint32_t *heirs = g_new(uint32_t, nodes);
    g_autofree iso_arc *arcs = g_memdup2(graph->arcs, graph->arc_starts[nodes] * sizeof *arcs);
    for (size_t node = 0; node < nodes; node++) {
        heirs[node] = ISO_NO_NODE;
    }
    g_autoptr(Workload) copy = workload_copy(workload);
    Edit edit = {workload->input,
                 graph,
                 positions,
                 flags,
                 heirs,
                 flags + nodes,
                 arcs,
                 copy->queries.items,
                 graph->arc_starts[nodes],
                 copy->queries.count * nav_ends(&copy->queries),
                 false};
    if (ways[way].point != NULL) {
        move_points(&edit, (uint32_t)first, (uint32_t)(first + count), ways[way].point);
    } else if (ways[way].cost != NULL) {
        change_costs(&edit, (uint32_t)first, (uint32_t)(first + count), ways[way].cost);
    } else {
        ways[way].change(&edit, (uint32_t)first, (uint32_t)(first + count));
    }
    Network *network = edit.changed ? build_network(&edit) : NULL;
    return network != NULL ? workload_with_input(copy, network) : NULL;
}

const CaseKind network_cases = {
    .draw = draw, .from_bytes = from_bytes, .reductions = &(const Reductions){G_N_ELEMENTS(ways), count_parts, reduce}};
