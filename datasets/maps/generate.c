// Seeded maps. The sites are as Fantasy Map Generator leaves them: a jittered grid, of which the land and the shallows
// stay while the deep sea keeps next to nothing. Biomes follow the climate, realms spread from random capitals, and
// rivers run downhill. Only operations that IEEE 754 rounds exactly are used, so every machine gives the same map.
#include "datasets/common/array.h"
#include "datasets/common/random.h"
#include "datasets/maps/map.h"

#include <math.h>
#include <stdlib.h>

#define GRID_POINTS_PER_CELL 2.0
#define LAND_SHARE 0.75     // of the cells
#define DEEP_SEA_SHARE 0.02 // likewise
#define LEAST_SPACING 0.2   // sites have two decimals, and must stay apart

typedef struct GridPoint {
    iso_vec2 site;
    double elevation;
    uint32_t number; // in reading order
} GridPoint;

static double noise_knot(uint64_t seed, double x, double y) {
    Random random = {seed ^ ((uint64_t)x << 32) ^ (uint64_t)y};
    return random_unit(&random);
}

static double blend(double from, double to, double share) {
    return from + (to - from) * (share * share * (3 - 2 * share));
}

// Smooth noise from 0 to 1, with hills about one unit wide.
static double map_noise(uint64_t seed, double x, double y) {
    Random octave_seeds = {seed};
    double sum = 0, weight = 1, weights = 0;
    for (int octave = 0; octave < 6; octave++) {
        const uint64_t knots = random_next(&octave_seeds);
        const double left = floor(x), top = floor(y);
        const double upper = blend(noise_knot(knots, left, top), noise_knot(knots, left + 1, top), x - left);
        const double lower = blend(noise_knot(knots, left, top + 1), noise_knot(knots, left + 1, top + 1), x - left);
        sum += weight * blend(upper, lower, y - top);
        weights += weight;
        weight *= 0.55;
        x *= 2;
        y *= 2;
    }
    return sum / weights;
}

// Continents, which sink towards the edges of the canvas.
static double elevation_at(uint64_t seed, iso_vec2 site, double width, double height) {
    const double continent = sqrt(width * height) / 4;
    const double across = 2 * site.x / width - 1, down = 2 * site.y / height - 1;
    const double rim = across * across * across * across + down * down * down * down;
    return map_noise(seed, site.x / continent, site.y / continent) - 0.3 * rim;
}

static double jitter(Random *random, uint32_t step, double spacing) {
    return round((step + 0.05 + 0.9 * random_unit(random)) * spacing * 100) / 100;
}

static int by_number(const void *left, const void *right) {
    const GridPoint *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static int highest_first(const void *left, const void *right) {
    const GridPoint *a = left, *b = right;
    return a->elevation != b->elevation ? (a->elevation < b->elevation ? 1 : -1) : by_number(left, right);
}

// Highest first.
static GridPoint *lay_grid(uint32_t columns, uint32_t rows, double width, double height, Random *random) {
    GridPoint *grid = g_new(GridPoint, columns * rows);
    const uint64_t terrain = random_next(random);
    for (uint32_t i = 0; i < columns * rows; i++) {
        const double x = jitter(random, i % columns, width / columns);
        const double y = jitter(random, i / columns, height / rows);
        grid[i] = (GridPoint){{x, y}, elevation_at(terrain, (iso_vec2){x, y}, width, height), i};
    }
    qsort(grid, columns * rows, sizeof *grid, highest_first);
    return grid;
}

static int32_t height_of(double elevation, double bottom, double coast, double peak) {
    if (elevation < coast) {
        return (int32_t)((MAP_SEA_LEVEL - 1) * (elevation - bottom) / (coast - bottom));
    }
    const double rise = peak > coast ? (elevation - coast) / (peak - coast) : 0;
    return MAP_SEA_LEVEL + (int32_t)((100 - MAP_SEA_LEVEL) * rise * sqrt(rise));
}

static void choose_sites(GridPoint *grid, uint32_t count, uint32_t cells, Random *random, iso_vec2 *sites,
                         int32_t *heights) {
    const double peak = grid[0].elevation, bottom = grid[count - 1].elevation;
    const double coast = grid[(uint32_t)(cells * LAND_SHARE)].elevation;
    for (uint32_t i = cells - (uint32_t)(cells * DEEP_SEA_SHARE); i < cells; i++) {
        const uint32_t chosen = i + random_below(random, count - i);
        const GridPoint deep = grid[chosen];
        grid[chosen] = grid[i];
        grid[i] = deep;
    }
    qsort(grid, cells, sizeof *grid, by_number);
    for (uint32_t i = 0; i < cells; i++) {
        sites[i] = grid[i].site;
        heights[i] = height_of(grid[i].elevation, bottom, coast, peak);
    }
}

typedef struct World {
    const iso_diagram *diagram;
    const int32_t *heights;
    Random *random;
    int32_t *values[ISO_MAP_PROPERTY_COUNT];
    GArray *tables[ISO_MAP_PROPERTY_COUNT]; // iso_map_record
    uint32_t *queue;                        // room for every cell
} World;

static bool is_land(const World *world, uint32_t cell) {
    return world->heights[cell] >= MAP_SEA_LEVEL;
}

static void add_record(World *world, iso_map_property property, iso_map_record record) {
    record.name = g_strdup(record.name);
    g_array_append_val(world->tables[property], record);
}

static void add_named(World *world, iso_map_property property, int32_t id, uint32_t colour) {
    static const char *const syllables[] = {"al", "bor", "cas", "dun", "el", "fen", "gar", "hol", "ith", "jor",
                                            "ka", "lin", "mor", "nes", "or", "pel", "ra",  "sul", "tor", "vy"};
    char name[16] = "";
    for (int32_t left = random_between(world->random, 2, 3); left > 0; left--) {
        g_strlcat(name, syllables[random_below(world->random, G_N_ELEMENTS(syllables))], sizeof name);
    }
    name[0] = g_ascii_toupper(name[0]);
    add_record(world, property, (iso_map_record){id, colour, name});
}

static void add_biomes(World *world) {
    // The sea, then dry, middling and wet for each of hot, mild and cold.
    static const iso_map_record biomes[] = {
        {0, 0x3f6fa8, "Sea"},    {1, 0xf0dfa0, "Desert"},    {2, 0xcfcf7a, "Savanna"}, {3, 0x4fae45, "Jungle"},
        {4, 0xbdb98a, "Steppe"}, {5, 0xa9cc7f, "Grassland"}, {6, 0x3f8f55, "Forest"},  {7, 0x9a8565, "Tundra"},
        {8, 0x4f6f48, "Taiga"},  {9, 0xe2edf0, "Ice"},
    };
    const iso_diagram *diagram = world->diagram;
    const uint64_t rain = random_next(world->random);
    const double reach = sqrt(diagram->width * diagram->height) / 6;
    for (uint32_t cell = 0; cell < diagram->cell_count; cell++) {
        const iso_vec2 site = diagram->sites[cell];
        const double cold = fabs(2 * site.y / diagram->height - 1) + (world->heights[cell] - MAP_SEA_LEVEL) / 120.0;
        const double wet = map_noise(rain, site.x / reach, site.y / reach);
        const int32_t biome = 1 + 3 * ((cold > 0.3) + (cold > 0.75)) + (wet > 0.43) + (wet > 0.55);
        world->values[ISO_MAP_BIOME][cell] = is_land(world, cell) ? biome : 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(biomes); i++) {
        add_record(world, ISO_MAP_BIOME, biomes[i]);
    }
}

// Breadth first from the queued cells, which hand their values on to neighbours that have none. Nothing crosses a
// coast, or a border of `within`.
static void spread(World *world, int32_t *values, uint32_t queued, const int32_t *within) {
    const iso_diagram *diagram = world->diagram;
    for (uint32_t next = 0; next < queued; next++) {
        const uint32_t cell = world->queue[next];
        for (uint32_t i = diagram->neighbour_starts[cell]; i < diagram->neighbour_starts[cell + 1]; i++) {
            const uint32_t other = diagram->neighbours[i];
            if (values[other] == 0 && is_land(world, other) == is_land(world, cell) &&
                (within == NULL || within[other] == within[cell])) {
                values[other] = values[cell];
                world->queue[queued++] = other;
            }
        }
    }
}

static void add_features(World *world) {
    int32_t *features = world->values[ISO_MAP_FEATURE];
    int32_t id = 0;
    for (uint32_t cell = 0; cell < world->diagram->cell_count; cell++) {
        if (features[cell] == 0) {
            features[cell] = ++id;
            world->queue[0] = cell;
            spread(world, features, 1, NULL);
            add_named(world, ISO_MAP_FEATURE, id, ISO_MAP_NO_COLOUR);
        }
    }
}

// Numbers those of so many random cells that are free land, and queues them. Returns how many there are.
static uint32_t found_places(World *world, iso_map_property property, uint32_t attempts) {
    int32_t *values = world->values[property];
    uint32_t count = 0;
    for (uint32_t i = 0; i < attempts; i++) {
        const uint32_t cell = random_below(world->random, world->diagram->cell_count);
        const uint32_t pastel = 0x707070 + ((uint32_t)random_next(world->random) & 0x7f7f7f);
        if (is_land(world, cell) && values[cell] == 0) {
            world->queue[count++] = cell;
            values[cell] = (int32_t)count;
            add_named(world, property, values[cell], property == ISO_MAP_BURG ? ISO_MAP_NO_COLOUR : pastel);
        }
    }
    return count;
}

static void add_realms(World *world, iso_map_property property, uint32_t attempts, const char *nobody) {
    add_record(world, property, (iso_map_record){0, ISO_MAP_NO_COLOUR, nobody});
    const uint32_t capitals = found_places(world, property, attempts);
    spread(world, world->values[property], capitals,
           property == ISO_MAP_PROVINCE ? world->values[ISO_MAP_STATE] : NULL);
}

// Ends at the sea, at another river or in a hollow.
static void trace_river(World *world, uint32_t cell, int32_t id) {
    const iso_diagram *diagram = world->diagram;
    int32_t *rivers = world->values[ISO_MAP_RIVER];
    while (is_land(world, cell) && rivers[cell] == 0) {
        rivers[cell] = id;
        uint32_t lowest = cell;
        for (uint32_t i = diagram->neighbour_starts[cell]; i < diagram->neighbour_starts[cell + 1]; i++) {
            const uint32_t other = diagram->neighbours[i];
            if (rivers[other] != id && world->heights[other] <= world->heights[lowest]) {
                lowest = other;
            }
        }
        cell = lowest;
    }
}

// Attempts that fail leave gaps in the ids, as real maps have them.
static void add_rivers(World *world, uint32_t attempts) {
    for (int32_t id = 1; id <= (int32_t)attempts; id++) {
        const uint32_t source = random_below(world->random, world->diagram->cell_count);
        if (is_land(world, source) && world->values[ISO_MAP_RIVER][source] == 0) {
            trace_river(world, source, id);
            add_named(world, ISO_MAP_RIVER, id, ISO_MAP_NO_COLOUR);
        }
    }
}

static void populate(Map *map, int32_t *heights, Random *random) {
    const uint32_t cells = map->diagram.cell_count;
    g_autofree uint32_t *queue = g_new(uint32_t, cells);
    World world = {.diagram = &map->diagram, .heights = heights, .random = random, .queue = queue};
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        world.values[property] = property == ISO_MAP_HEIGHT ? heights : g_new0(int32_t, cells);
        world.tables[property] = NEW_GARRAY(iso_map_record);
    }
    const uint32_t across = (uint32_t)sqrt(cells);
    add_biomes(&world);
    add_features(&world);
    add_realms(&world, ISO_MAP_CULTURE, 16, "No culture");
    add_realms(&world, ISO_MAP_RELIGION, 12, "No faith");
    add_realms(&world, ISO_MAP_STATE, 28, "No state");
    add_realms(&world, ISO_MAP_PROVINCE, 3 * across, "No province");
    found_places(&world, ISO_MAP_BURG, 6 * across);
    add_rivers(&world, across);
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        map->data.values[property] = world.values[property];
        map->data.tables[property].count = world.tables[property]->len;
        map->data.tables[property].records = (void *)g_array_free(world.tables[property], FALSE);
    }
}

Map *map_generate(uint32_t cells, int32_t width, int32_t height, uint64_t seed, GError **error) {
    g_assert(cells > 0 && cells <= ISO_MAX_CELLS && width > 0 && height > 0);
    const double wanted = cells * GRID_POINTS_PER_CELL;
    const uint32_t columns = (uint32_t)ceil(MIN(sqrt(wanted * width / height), wanted));
    const uint32_t rows = (uint32_t)ceil(wanted / columns);
    if ((double)width / columns < LEAST_SPACING || (double)height / rows < LEAST_SPACING) {
        set_error(error, "a canvas of %d x %d is too small for %u cells", width, height, cells);
        return NULL;
    }
    Random random = {seed};
    g_autofree iso_vec2 *sites = g_new(iso_vec2, cells);
    g_autofree int32_t *heights = g_new(int32_t, cells);
    GridPoint *grid = lay_grid(columns, rows, width, height, &random);
    choose_sites(grid, columns * rows, cells, &random, sites, heights);
    g_free(grid); // before Qhull needs the room
    Map *map = map_from_sites(sites, cells, width, height, error);
    if (map == NULL) {
        return NULL;
    }
    populate(map, g_steal_pointer(&heights), &random);
    // Further digits would only make the file large and slow.
    iso_vec2 *vertices = (iso_vec2 *)map->diagram.vertices;
    for (uint32_t i = 0; i < map->diagram.vertex_count; i++) {
        vertices[i] = (iso_vec2){round(vertices[i].x * 1e4) / 1e4, round(vertices[i].y * 1e4) / 1e4};
    }
    return map;
}
