// A game world: an overworld with villages of houses and halls, cellars under houses, and tunnels that are shorter
// inside than outside. Only arithmetic that IEEE 754 rounds exactly is used.
#include "datasets/common/array.h"
#include "datasets/common/random.h"
#include "datasets/networks/network.h"
#include "nav/node_heap.h"

#include <math.h>

enum {
    USUAL_INTERIOR_NODES = 300,
    INTERIORS_PER_VILLAGE = 10,
    VILLAGE_WALK = 200, // steps of a random walk from the village's middle to a door
    HALL_WALK = 6,      // and from a hall's front door to its back door
    TUNNEL_EXIT_TRIES = 32,
};

typedef enum TerrainKind {
    TERRAIN_OVERWORLD,
    TERRAIN_HOUSE,
    TERRAIN_HALL,
    TERRAIN_CELLAR,
    TERRAIN_TUNNEL,
} TerrainKind;

// The ground plan of one world: which cells of a lattice can be walked on.
typedef struct Terrain {
    TerrainKind kind;
    uint64_t seed;
    uint32_t width, height; // a cell is row * width + column; those of the border are never open
    bool *open;
    uint32_t open_count;
    uint32_t *open_cells; // in ascending order
} Terrain;

static void terrain_clear(Terrain *terrain) {
    g_free(terrain->open);
    g_free(terrain->open_cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Terrain, terrain_clear)

// Independent random fields over one lattice.
typedef enum Field {
    FIELD_COAST,
    FIELD_LAKES,
    FIELD_RIDGES,
    FIELD_PASSES,
    FIELD_CLUTTER,
    FIELD_DOORWAYS,
    FIELD_HILLS,
    FIELD_SHIFT_X,
    FIELD_SHIFT_Z,
} Field;

typedef struct Style {
    const char *name;
    int32_t weight; // for an interior's share of the nodes
    double spacing; // metres between cells
    double scatter; // how far a node strays from its cell's middle, in cells
    double relief;  // metres from the lowest ground to the highest
    double clutter; // the share of cells under a rock, a tree or furniture
} Style;

static const Style styles[] = {
    [TERRAIN_OVERWORLD] = {"overworld", 0, 4, 0.35, 40, 0.06},
    [TERRAIN_HOUSE] = {"house", 20, 1.25, 0.15, 0, 0.05},
    [TERRAIN_HALL] = {"hall", 60, 2, 0.15, 0, 0},
    [TERRAIN_CELLAR] = {"cellar", 12, 1.5, 0.3, 0, 0.15},
    [TERRAIN_TUNNEL] = {"tunnel", 30, 1.5, 0.3, 10, 0.05},
};

static double blend(double from, double to, double share) {
    return from + (to - from) * share * share * (3 - 2 * share);
}

// From 0 to 1, with features about `size` cells across. Slanted, so that they do not line up with the lattice.
static double smooth_noise(const Terrain *terrain, Field field, uint32_t x, uint32_t y, double size) {
    const double u = (0.8 * x + 0.6 * y) / size + 100 * size;
    const double v = (0.6 * (terrain->width - x) + 0.8 * y) / size;
    const uint32_t i = (uint32_t)u;
    const uint32_t j = (uint32_t)v;
    const double near =
        blend(random_unit_at(terrain->seed, field, i, j), random_unit_at(terrain->seed, field, i + 1, j), u - i);
    const double far = blend(random_unit_at(terrain->seed, field, i, j + 1),
                             random_unit_at(terrain->seed, field, i + 1, j + 1), u - i);
    return blend(near, far, v - j);
}

static double rough_noise(const Terrain *terrain, Field field, uint32_t x, uint32_t y, double size) {
    return 0.6 * smooth_noise(terrain, field, x, y, size) + 0.28 * smooth_noise(terrain, field, x, y, size / 2.7) +
           0.12 * smooth_noise(terrain, field, x, y, size / 7);
}

// Lakes, and long ridges with passes through them. Both grow with the world, but more slowly.
static bool is_wilderness(const Terrain *terrain, uint32_t x, uint32_t y) {
    const double size = 1.5 * sqrt(terrain->width);
    return rough_noise(terrain, FIELD_LAKES, x, y, size) > 0.66 ||
           (fabs(rough_noise(terrain, FIELD_RIDGES, x, y, 4 * size) - 0.5) < 0.012 &&
            smooth_noise(terrain, FIELD_PASSES, x, y, size) > 0.45);
}

// Rooms of four cells a side, with one doorway in each wall.
static bool is_wall(const Terrain *terrain, uint32_t x, uint32_t y) {
    const uint32_t doorway = 1 + (uint32_t)(4 * random_unit_at(terrain->seed, FIELD_DOORWAYS, x / 5, y / 5));
    return (x % 5 == 0 || y % 5 == 0) && x % 5 + y % 5 != doorway;
}

static bool is_obstacle(const Terrain *terrain, uint32_t x, uint32_t y) {
    return random_unit_at(terrain->seed, FIELD_CLUTTER, x, y) < styles[terrain->kind].clutter ||
           (terrain->kind == TERRAIN_OVERWORLD && is_wilderness(terrain, x, y)) ||
           (terrain->kind == TERRAIN_HOUSE && is_wall(terrain, x, y)) ||
           (terrain->kind == TERRAIN_HALL && x % 3 == 0 && y % 3 == 0);
}

// About 0 in the middle and 1 at the border. Its contours are the outlines that the world can have.
static double remoteness(const Terrain *terrain, uint32_t x, uint32_t y) {
    const double across = (2.0 * x + 1) / terrain->width - 1;
    const double along = (2.0 * y + 1) / terrain->height - 1;
    switch (terrain->kind) {
    case TERRAIN_OVERWORLD:
    case TERRAIN_CELLAR:
        return sqrt(across * across + along * along) +
               0.6 * (rough_noise(terrain, FIELD_COAST, x, y, terrain->width / 4.0) - 0.5);
    case TERRAIN_TUNNEL:
        return MAX(fabs(along), 4 * fabs(across + smooth_noise(terrain, FIELD_COAST, 0, y, 10) - 0.5));
    default:
        return MAX(fabs(across), fabs(along));
    }
}

// Adds a cell to those beside the world so far. The key is the reluctance to take it, and then its number.
static void offer(iso_node_heap *frontier, const Terrain *terrain, uint32_t cell) {
    const uint32_t x = cell % terrain->width;
    const uint32_t y = cell / terrain->width;
    const bool is_met = terrain->open[cell] || frontier->places[cell] != ISO_NOT_QUEUED;
    if (!is_met && x > 0 && y > 0 && x < terrain->width - 1 && y < terrain->height - 1) {
        // An obstacle gives way only where the world has no other room to grow.
        const double reluctance = 1 + remoteness(terrain, x, y) + (is_obstacle(terrain, x, y) ? 1 : 0);
        iso_node_heap_offer(frontier, cell, trunc(reluctance * 0x1p24) * 0x1p24 + cell);
    }
}

// A world grows from its middle, always by the most inviting cell beside it, until it has its count. So it is connected
// and of the exact size, and it flows around obstacles.
static Terrain grow(TerrainKind kind, uint32_t open_count, uint64_t seed) {
    // The lattice has cells to spare for obstacles and for an outline that is not its own.
    const double room = open_count * (kind == TERRAIN_TUNNEL ? 4.5 : 2.4);
    const double across = kind == TERRAIN_TUNNEL ? 12 : sqrt(kind == TERRAIN_HALL ? room / 3 : room);
    const uint32_t width = (uint32_t)ceil(across) + 2, height = (uint32_t)ceil(room / across) + 2;
    const uint32_t cells = width * height;
    const Terrain terrain = {kind, seed, width, height, g_new0(bool, cells), open_count, g_new0(uint32_t, open_count)};
    g_auto(Pool) pool = pool_new();
    iso_arena arena = {.allocator = pool};
    iso_node_heap frontier = iso_node_heap_create(&arena, cells);
    g_assert(!arena.failed);
    offer(&frontier, &terrain, height / 2 * width + width / 2);
    for (uint32_t count = 0; count < open_count; count++) {
        const uint32_t cell = iso_node_heap_pop(&frontier);
        terrain.open[cell] = true;
        offer(&frontier, &terrain, cell - width);
        offer(&frontier, &terrain, cell - 1);
        offer(&frontier, &terrain, cell + 1);
        offer(&frontier, &terrain, cell + width);
    }
    for (uint32_t cell = 0, count = 0; cell < cells; cell++) {
        if (terrain.open[cell]) {
            terrain.open_cells[count++] = cell;
        }
    }
    return terrain;
}

static float to_millimetres(double metres) {
    return (float)(floor(metres * 1000 + 0.5) / 1000);
}

// In metres, to the millimetre. Halls and tunnels run along z, so their first and last open cells are their ends.
static iso_vec3 terrain_position(const Terrain *terrain, uint32_t cell) {
    const Style *style = &styles[terrain->kind];
    const uint32_t x = cell % terrain->width;
    const uint32_t y = cell / terrain->width;
    const double shift_x = style->scatter * (2 * random_unit_at(terrain->seed, FIELD_SHIFT_X, x, y) - 1);
    const double shift_z = style->scatter * (2 * random_unit_at(terrain->seed, FIELD_SHIFT_Z, x, y) - 1);
    return (iso_vec3){to_millimetres(style->spacing * (x + shift_x - terrain->width / 2.0)),
                      to_millimetres(style->relief * rough_noise(terrain, FIELD_HILLS, x, y, 60)),
                      to_millimetres(style->spacing * (y + shift_z - terrain->height / 2.0))};
}

// Each village has these. The tunnel is first, so that even one interior is a shortcut; a cellar follows its house.
static const TerrainKind village[INTERIORS_PER_VILLAGE] = {
    TERRAIN_TUNNEL, TERRAIN_HOUSE,  TERRAIN_CELLAR, TERRAIN_HALL, TERRAIN_HOUSE,
    TERRAIN_HOUSE,  TERRAIN_CELLAR, TERRAIN_HOUSE,  TERRAIN_HALL, TERRAIN_HOUSE,
};

// The doors of an interior. Both are the same node in one that is tiny.
typedef struct Doors {
    uint32_t front, back;
    double distance;
} Doors;

typedef struct Link {
    uint32_t inside;  // a node
    uint32_t outside; // a cell of the overworld or, from a cellar, a node of its house
    bool to_overworld;
} Link;

typedef struct Generator {
    NetworkBuilder *builder; // refuses nothing, as a generated network is far within its limits
    Random random;
    const Terrain *overworld;
    uint32_t village_cell;
    Doors previous_doors;
    uint32_t kind_counts[G_N_ELEMENTS(styles)];
    GArray *links;
} Generator;

// A world on its way into the builder.
typedef struct Site {
    const Terrain *terrain;
    uint32_t first_node;
    uint32_t *nodes;     // by cell
    iso_vec3 *positions; // by node, from the first
} Site;

static iso_vec3 position_at(const Site *site, uint32_t cell) {
    return site->positions[site->nodes[cell] - site->first_node];
}

static double length_between(const Site *site, uint32_t a, uint32_t b) {
    return network_distance(position_at(site, a), position_at(site, b));
}

static void join(Generator *generator, const Site *site, uint32_t a, uint32_t b) {
    // Rounded up with a margin, so that the cost is not below the length as 32-bit floats compute it either.
    const double cost = ceil(length_between(site, a, b) * 100000.05) / 100000;
    network_add_edge(generator->builder, site->nodes[a], site->nodes[b], cost, NULL);
}

// Joins a cell to the open ones east and south of it. Half of all open squares also get their shorter diagonal.
static void join_cell(Generator *generator, const Site *site, uint32_t cell) {
    const bool *open = site->terrain->open;
    const uint32_t east = cell + 1;
    const uint32_t south = cell + site->terrain->width;
    if (open[east]) {
        join(generator, site, cell, east);
    }
    if (open[south]) {
        join(generator, site, cell, south);
    }
    if (open[east] && open[south] && open[south + 1] && !random_chance(&generator->random, 0.5)) {
        const bool falls = length_between(site, cell, south + 1) < length_between(site, east, south);
        join(generator, site, falls ? cell : east, falls ? south + 1 : south);
    }
}

// Numbers the nodes by rows, with the doors last as in Skelerealms. Replaces each cell in `doors` with its node.
static void add_world(Generator *generator, const char *name, const Terrain *terrain, uint32_t *doors,
                      size_t door_count) {
    g_autofree uint32_t *nodes = g_new0(uint32_t, (size_t)terrain->width * terrain->height);
    g_autofree iso_vec3 *positions = g_new0(iso_vec3, terrain->open_count);
    network_add_world(generator->builder, name, NULL);
    const Site site = {terrain, network_builder_node_count(generator->builder), nodes, positions};
    for (size_t i = 0; i < door_count; i++) {
        nodes[doors[i]] = ISO_NO_NODE;
    }
    for (uint32_t i = 0, count = 0; count < terrain->open_count; i++) {
        const uint32_t cell = terrain->open_cells[i % terrain->open_count];
        const bool doors_turn = i >= terrain->open_count;
        if ((nodes[cell] == ISO_NO_NODE) == doors_turn) {
            nodes[cell] = site.first_node + count;
            positions[count] = terrain_position(terrain, cell);
            network_add_node(generator->builder, positions[count++], NULL);
        }
    }
    for (uint32_t i = 0; i < terrain->open_count; i++) {
        join_cell(generator, &site, terrain->open_cells[i]);
    }
    for (size_t i = 0; i < door_count; i++) {
        doors[i] = nodes[doors[i]];
    }
}

static uint32_t any_cell(Generator *generator) {
    return generator->overworld->open_cells[random_below(&generator->random, generator->overworld->open_count)];
}

static uint32_t wander(Generator *generator, uint32_t cell, uint32_t steps) {
    const uint32_t width = generator->overworld->width;
    for (uint32_t step = 0; step < steps; step++) {
        const uint32_t neighbours[] = {cell - width, cell - 1, cell + 1, cell + width};
        const uint32_t next = neighbours[random_below(&generator->random, 4)];
        cell = generator->overworld->open[next] ? next : cell;
    }
    return cell;
}

// Aims at three to six times as far from the entrance as the tunnel is long.
static uint32_t tunnel_exit(Generator *generator, uint32_t entrance, double length) {
    const iso_vec3 origin = terrain_position(generator->overworld, entrance);
    const double wanted = (length + 1) * (3 + 3 * random_unit(&generator->random));
    uint32_t best = entrance;
    double least_miss = INFINITY;
    for (int attempt = 0; attempt < TUNNEL_EXIT_TRIES; attempt++) {
        const uint32_t cell = any_cell(generator);
        const double miss = fabs(network_distance(origin, terrain_position(generator->overworld, cell)) - wanted);
        if (miss < least_miss) {
            least_miss = miss;
            best = cell;
        }
    }
    return best;
}

static void link_interior(Generator *generator, TerrainKind kind, Doors doors) {
    Link links[2] = {{doors.front, generator->previous_doors.back, false}, {doors.back, 0, true}};
    generator->previous_doors = doors;
    if (kind != TERRAIN_CELLAR) {
        links[0] = (Link){doors.front, wander(generator, generator->village_cell, VILLAGE_WALK), true};
    }
    if (kind == TERRAIN_HALL) {
        links[1].outside = wander(generator, links[0].outside, HALL_WALK);
    } else if (kind == TERRAIN_TUNNEL) {
        links[1].outside = tunnel_exit(generator, links[0].outside, doors.distance);
    }
    g_array_append_vals(generator->links, links, kind == TERRAIN_HALL || kind == TERRAIN_TUNNEL ? 2 : 1);
}

static void add_interior(Generator *generator, uint32_t index, uint32_t nodes) {
    const TerrainKind kind = village[index % INTERIORS_PER_VILLAGE];
    if (index % INTERIORS_PER_VILLAGE == 0) {
        generator->village_cell = any_cell(generator);
    }
    g_auto(Terrain) terrain = grow(kind, nodes, random_next(&generator->random));
    uint32_t ends[] = {terrain.open_cells[0], terrain.open_cells[nodes - 1]};
    const double distance = network_distance(terrain_position(&terrain, ends[0]), terrain_position(&terrain, ends[1]));
    g_autofree char *name = g_strdup_printf("%s_%03u", styles[kind].name, ++generator->kind_counts[kind]);
    add_world(generator, name, &terrain, ends, G_N_ELEMENTS(ends));
    link_interior(generator, kind, (Doors){ends[0], ends[1], distance});
}

static uint32_t draw_weight(Random *random, uint32_t index) {
    const int32_t usual = styles[village[index % INTERIORS_PER_VILLAGE]].weight;
    return (uint32_t)random_between(random, usual / 2, usual * 3 / 2);
}

// Each interior gets one node, and a share of the others by its weight.
static void add_interiors(Generator *generator, uint32_t count, uint32_t nodes) {
    Random weights = {random_next(&generator->random)};
    Random preview = weights;
    uint64_t weight_left = 0;
    for (uint32_t i = 0; i < count; i++) {
        weight_left += draw_weight(&preview, i);
    }
    uint64_t spare = nodes - count;
    for (uint32_t i = 0; weight_left > 0; i++) {
        const uint32_t weight = draw_weight(&weights, i);
        const uint64_t share = spare * weight / weight_left;
        spare -= share;
        weight_left -= weight;
        add_interior(generator, i, 1 + (uint32_t)share);
    }
}

static void add_overworld_and_links(Generator *generator) {
    const Link *links = (const void *)generator->links->data;
    const size_t link_count = generator->links->len;
    g_autofree uint32_t *doors = g_new(uint32_t, link_count);
    size_t door_count = 0;
    for (size_t i = 0; i < link_count; i++) {
        if (links[i].to_overworld) {
            doors[door_count++] = links[i].outside;
        }
    }
    add_world(generator, styles[TERRAIN_OVERWORLD].name, generator->overworld, doors, door_count);
    for (size_t i = 0, door = 0; i < link_count; i++) {
        const uint32_t outside = links[i].to_overworld ? doors[door++] : links[i].outside;
        network_add_edge(generator->builder, links[i].inside, outside, 0, NULL);
    }
}

Network *network_generate(uint32_t nodes, uint32_t interiors, uint64_t seed, GError **error) {
    if (nodes > NETWORK_MAX_GENERATED_NODES) {
        set_error(error, "a generated network has at most %s nodes", format_count(NETWORK_MAX_GENERATED_NODES).text);
        return NULL;
    }
    if (nodes <= interiors) {
        set_error(error, "%u nodes are too few for an overworld and %u interiors", nodes, interiors);
        return NULL;
    }
    const uint32_t indoors = MAX(interiors, MIN(nodes * 3 / 10, interiors * USUAL_INTERIOR_NODES));
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_autoptr(GArray) links = NEW_GARRAY(Link);
    Random random = {seed};
    g_auto(Terrain) overworld = grow(TERRAIN_OVERWORLD, nodes - indoors, random_next(&random));
    Generator generator = {.builder = builder, .random = random, .overworld = &overworld, .links = links};
    add_interiors(&generator, interiors, indoors);
    add_overworld_and_links(&generator);
    return network_builder_finish(builder, error);
}
