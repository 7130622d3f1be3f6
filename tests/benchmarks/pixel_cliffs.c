// Times the tuned walkable and raster variants on awkward inputs, against generated ones of the same size. One thread,
// processor time, the least of several rounds.
// Usage: pixel_cliffs [maps|rooms...]
#include "datasets/common/random.h"
#include "datasets/maps/map.h"
#include "datasets/rooms/room.h"

#include <math.h>
#include <time.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    ROUNDS = 9,
    QUERIES = 400,
    CLIFF = 10,
};

// No more rounds once they have taken this many milliseconds.
#define PATIENCE 500

static iso_context context;

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double least_time(void (*run)(const void *job), const void *job) {
    double least = INFINITY;
    const double begin = milliseconds();
    for (int round = 0; round < ROUNDS && milliseconds() - begin < PATIENCE; round++) {
        const double start = milliseconds();
        run(job);
        least = fmin(least, milliseconds() - start);
    }
    return least;
}

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "pixel_cliffs: cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

// ---- Distance fields

typedef struct FieldJob {
    iso_mask mask;
    float *distances;
} FieldJob;

static void write_field(const void *data) {
    const FieldJob *job = data;
    require(iso_distance_field(&job->mask, &context, job->distances) == ISO_OK, "write a field");
}

static double time_field(const Room *room) {
    g_autofree float *distances = g_new0(float, room_area(room));
    return least_time(write_field, &(FieldJob){room->mask, distances});
}

// ---- Maps

typedef struct RenderJob {
    const iso_variant *variant;
    iso_raster_input map;
    iso_rows rows;
    int32_t *cells;
} RenderJob;

static void render(const void *data) {
    const RenderJob *job = data;
    const iso_raster_calls *calls = job->variant->calls;
    require(calls->render(&job->map, NULL, job->rows, &context, job->cells) == ISO_OK, "render");
}

static double time_render(const iso_variant *variant, const iso_diagram *diagram, double scale) {
    const iso_rows rows = {(int32_t)(diagram->width * scale), 0, (int32_t)(diagram->height * scale)};
    g_autofree int32_t *cells = g_new(int32_t, (size_t)rows.width * (size_t)rows.count);
    memset(cells, 1, (size_t)rows.width * (size_t)rows.count * sizeof *cells);
    return least_time(render, &(RenderJob){variant, {*diagram, scale}, rows, cells});
}

// Kept until the end, as a million cells take long to make.
static const iso_diagram *generated_map(uint32_t cells) {
    static Map *maps[8];
    size_t i = 0;
    while (maps[i] != NULL && maps[i]->diagram.cell_count != cells) {
        i++;
    }
    maps[i] = maps[i] != NULL ? maps[i] : map_generate(cells, WIDTH, HEIGHT, 1, NULL);
    require(maps[i] != NULL, "generate a map");
    return &maps[i]->diagram;
}

static const char *const layouts[] = {
    "even",          "square lattice",   "level line",       "upright line",      "slanted line",
    "rounded line",  "circle of 400",    "circle of 1e9",    "20 clusters of 60", "1,000 clusters of 1",
    "cluster of 10", "cluster of 0.001", "all in one place",
};

static iso_vec2 place_site(size_t layout, uint32_t i, uint32_t count, Random *random) {
    const double u = random_unit(random);
    const double v = random_unit(random);
    const double angle = 2 * G_PI * i / count;
    const uint32_t columns = (uint32_t)sqrt((double)count * WIDTH / HEIGHT);
    const uint32_t row = i / columns;
    const double pitch = floor(2.0 * WIDTH / columns) / 2;
    Random cluster = {random_below(random, layout == 8 ? 20 : 1000)};
    const double left = random_unit(&cluster) * WIDTH;
    const double top = random_unit(&cluster) * HEIGHT;
    const iso_vec2 sites[G_N_ELEMENTS(layouts)] = {
        {u * WIDTH, v * HEIGHT},
        {i % columns * pitch, row * pitch},
        {u * WIDTH, 540},
        {960, u * HEIGHT},
        {u * WIDTH, u * HEIGHT},
        {round(u * WIDTH * 100) / 100, round(u * HEIGHT * 100) / 100},
        {960 + 400 * cos(angle), 540 + 400 * sin(angle)},
        {960 + 1e9 * cos(angle), 540 + 1e9 * sin(angle)},
        {left + 60 * u, top + 60 * v},
        {left + u, top + v},
        {955 + 10 * u, 535 + 10 * v},
        {960 + 1e-3 * u, 540 + 1e-3 * v},
        {960, 540},
    };
    return sites[layout];
}

static void print_against(double time, double usual) {
    printf(" %8.2f %5.1fx%c", time, time / usual, time > CLIFF * usual ? '!' : ' ');
}

static void measure_maps(void) {
    static const uint32_t counts[] = {2000, 20000, 100000, 1000000};
    double usual[G_N_ELEMENTS(counts)];
    printf("\n%-22s", "scanline, ms, by sites");
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        printf(" %8u%8s", counts[c], "");
    }
    printf("\n%-22s", "generated");
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        usual[c] = time_render(&iso_raster_scanline_variant, generated_map(counts[c]), 1);
        print_against(usual[c], usual[c]);
    }
    for (size_t layout = 0; layout < G_N_ELEMENTS(layouts); layout++) {
        printf("\n%-22s", layouts[layout]);
        for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
            g_autofree iso_vec2 *sites = g_new(iso_vec2, counts[c]);
            Random random = {1};
            for (uint32_t i = 0; i < counts[c]; i++) {
                sites[i] = place_site(layout, i, counts[c], &random);
            }
            const iso_diagram diagram = {.width = WIDTH, .height = HEIGHT, .cell_count = counts[c], .sites = sites};
            print_against(time_render(&iso_raster_scanline_variant, &diagram, 1), usual[c]);
            fflush(stdout);
        }
    }
    putchar('\n');
}

// ---- Rooms

static const char *const patterns[] = {
    "generated",    "empty", "one corner", "ring",       "diagonal",
    "checkerboard", "dots",  "stripes",    "wide strip", "tall strip",
};

static Room *draw_room(size_t pattern) {
    if (pattern == 0) {
        return room_generate(&(RoomRecipe){ROOM_ISLANDS, WIDTH, HEIGHT}, 1, NULL);
    }
    const int32_t width = pattern == 8 ? 32400 : pattern == 9 ? 64 : WIDTH;
    Room *room = room_new(width, WIDTH * HEIGHT / width, NULL);
    for (int32_t y = 0; y < room->mask.height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const bool corner = x == 0 && y == 0;
            const bool on_ring = iso_squared_distance((iso_point){x, y}, (iso_point){960, 540}) / 1000 == 280;
            const bool walkable[G_N_ELEMENTS(patterns)] = {false,
                                                           false,
                                                           corner,
                                                           on_ring,
                                                           x * 9 / 16 == y,
                                                           (x + y) % 2 == 0,
                                                           x % 3 + y % 31 == 0,
                                                           (x + y) % 90 == 0,
                                                           corner,
                                                           corner};
            room_row(room, y)[x] = walkable[pattern];
        }
    }
    return room;
}

typedef struct SearchJob {
    const iso_variant *variant;
    const Room *room;
    void *state;
} SearchJob;

static void prepare(const void *data) {
    const SearchJob *job = data;
    void *state = NULL;
    require(job->variant->prepare(&job->room->mask, &context, &state) == ISO_OK, "prepare");
    job->variant->release(state);
}

static void ask(const void *data) {
    const SearchJob *job = data;
    const iso_walkable_calls *calls = job->variant->calls;
    Random random = {1};
    for (int i = 0; i < QUERIES; i++) {
        iso_walkable_query query = {0};
        query.start.x = random_between(&random, 0, job->room->mask.width - 1);
        query.start.y = random_between(&random, 0, job->room->mask.height - 1);
        iso_point found;
        calls->nearest(job->state, NULL, &query, &found);
    }
}

// In microseconds.
static double time_query(const iso_variant *variant, const Room *room) {
    SearchJob job = {variant, room, NULL};
    require(variant->prepare(&room->mask, &context, &job.state) == ISO_OK, "prepare");
    const double time = least_time(ask, &job);
    variant->release(job.state);
    return 1e3 * time / QUERIES;
}

static void measure_rooms(void) {
    static const char *const columns[] = {"row-sweep, us",  "tile-index, us",  "ags362-fast, us", "feature-map, us",
                                          "tile-index, ms", "feature-map, ms", "field, ms"};
    double usual[G_N_ELEMENTS(columns)];
    printf("\nA query in us, and preparation in ms, on %d pixels\n%-12s", WIDTH * HEIGHT, "");
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++) {
        printf(" %15s ", columns[c]);
    }
    for (size_t pattern = 0; pattern < G_N_ELEMENTS(patterns); pattern++) {
        g_autoptr(Room) room = draw_room(pattern);
        double times[G_N_ELEMENTS(columns)];
        times[0] = time_query(&iso_walkable_row_sweep_variant, room);
        times[1] = time_query(&iso_walkable_tile_index_variant, room);
        times[2] = time_query(&iso_walkable_ags362_fast_variant, room);
        times[3] = time_query(&iso_walkable_feature_map_variant, room);
        times[4] = least_time(prepare, &(SearchJob){&iso_walkable_tile_index_variant, room, NULL});
        times[5] = least_time(prepare, &(SearchJob){&iso_walkable_feature_map_variant, room, NULL});
        times[6] = time_field(room);
        printf("\n%-12s", patterns[pattern]);
        for (size_t c = 0; c < G_N_ELEMENTS(columns); c++) {
            usual[c] = pattern == 0 ? times[c] : usual[c];
            print_against(times[c], usual[c]);
        }
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    context = iso_default_context();
    if (argc == 1 || g_strv_contains((const char *const *)argv + 1, "maps")) {
        measure_maps();
    }
    if (argc == 1 || g_strv_contains((const char *const *)argv + 1, "rooms")) {
        measure_rooms();
    }
    return 0;
}
