// Times every variant that has vector code on each code path: one thread, processor time, the least of several rounds
// in which the paths take turns.
// Usage: code_paths DATA [PREFIX]     DATA is the folder of real inputs; PREFIX chooses rows, such as "scanline".
#include "datasets/common/random.h"
#include "datasets/maps/map.h"
#include "datasets/networks/network.h"
#include "datasets/rooms/room.h"
#include "isobench/isobench.h"

#include <math.h>
#include <time.h>

enum {
    PATHS = 3,
    QUERIES = 1000,
    FEWEST_ROUNDS = 3,
    PATIENCE = 250, // milliseconds for a row
};

typedef struct Job {
    const iso_variant *variant;
    const void *input;
    iso_context context;
    void *state, *scratch, *output;
} Job;

static const char *data_folder, *prefix;

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void require(iso_status status) {
    if (status != ISO_OK) {
        g_error("%s", iso_status_text(status));
    }
}

static void prepare(const Job *job) {
    void *state = NULL;
    require(job->variant->prepare(job->input, &job->context, &state));
    job->variant->release(state);
}

static void render(const Job *job) {
    const iso_raster_input *map = job->input;
    const iso_rows rows = {(int32_t)(map->diagram.width * map->scale), 0, (int32_t)(map->diagram.height * map->scale)};
    require(
        ((const iso_raster_calls *)job->variant->calls)->render(job->state, NULL, rows, &job->context, job->output));
}

static void write_field(const Job *job) {
    require(iso_distance_field(job->input, &job->context, job->output));
}

static iso_point draw_pixel(const iso_mask *mask, Random *random) {
    const int32_t x = random_between(random, 0, mask->width - 1);
    return (iso_point){x, random_between(random, 0, mask->height - 1)};
}

static void find_pixels(const Job *job) {
    const iso_walkable_calls *calls = job->variant->calls;
    Random random = {1};
    for (int i = 0; i < QUERIES; i++) {
        calls->nearest(job->state, NULL, &(iso_walkable_query){.start = draw_pixel(job->input, &random)}, job->output);
    }
}

static void find_walks(const Job *job) {
    iso_path_finder *finder = NULL;
    require(iso_path_finder_create(&job->context, &finder));
    Random random = {1};
    for (int i = 0; i < QUERIES / 10;) {
        iso_path_query query = {.from = draw_pixel(job->input, &random)};
        query.to = draw_pixel(job->input, &random);
        if (iso_mask_is_walkable(job->input, query.from)) {
            require(iso_path_jump(finder, job->input, &query, job->output));
            i++;
        }
    }
    iso_path_finder_destroy(finder);
}

static iso_location draw_location(const iso_network *network, Random *random) {
    return (iso_location){0, network->positions[random_below(random, network->node_count)]};
}

static void snap(const Job *job) {
    Random random = {1};
    for (int i = 0; i < 10 * QUERIES; i++) {
        const iso_location location = draw_location(job->input, &random);
        ((const iso_snap_calls *)job->variant->calls)->snap(job->state, job->scratch, &location);
    }
}

static void route(const Job *job) {
    Random random = {1};
    for (int i = 0; i < QUERIES / 10; i++) {
        iso_route_query query = {.from = draw_location(job->input, &random)};
        query.to = draw_location(job->input, &random);
        iso_path path = {.nodes = job->output};
        ((const iso_route_calls *)job->variant->calls)->route(job->state, job->scratch, &query, &path);
    }
}

// Prints a row. `variant` is NULL for what is no variant.
static void compare(const char *name, const char *on, void (*run)(const Job *job), const iso_variant *variant,
                    const void *input, void *output) {
    static const iso_cpu cpus[PATHS] = {ISO_CPU_AVX2, ISO_CPU_SIMD128, ISO_CPU_PORTABLE};
    if (!g_str_has_prefix(name, prefix)) {
        return;
    }
    const bool prepares = variant != NULL && variant->prepare != NULL && run != prepare;
    Job jobs[PATHS];
    double least[PATHS] = {INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < PATHS; i++) {
        jobs[i] = (Job){variant, input, iso_default_context(), (void *)input, NULL, output};
        jobs[i].context.cpu = cpus[i];
        require(prepares ? variant->prepare(input, &jobs[i].context, &jobs[i].state) : ISO_OK);
        if (run != prepare && variant != NULL && variant->create_scratch != NULL) {
            require(variant->create_scratch(jobs[i].state, &jobs[i].context, &jobs[i].scratch));
        }
    }
    const double begin = milliseconds();
    for (int round = 0; round < FEWEST_ROUNDS || milliseconds() - begin < PATIENCE; round++) {
        for (int i = 0; i < (round < FEWEST_ROUNDS ? PATHS : PATHS - 1); i++) {
            const double start = milliseconds();
            run(&jobs[i]);
            least[i] = fmin(least[i], milliseconds() - start);
        }
    }
    printf("%-24s %-22s %9.3f %8.2f %8.2f\n", name, on, least[0], least[1] / least[0], least[2] / least[0]);
    for (int i = 0; i < PATHS; i++) {
        if (jobs[i].scratch != NULL) {
            variant->release_scratch(jobs[i].scratch);
        }
        if (prepares) {
            variant->release(jobs[i].state);
        }
    }
}

static void compare_on_map(const char *on, const Map *map, double scale) {
    const iso_raster_input input = {map->diagram, scale};
    g_autofree int32_t *cells = g_new(int32_t, (size_t)(map->diagram.width * map->diagram.height * scale * scale));
    compare("scanline", on, render, &iso_raster_scanline_variant, &input, cells);
    if (scale > 1) {
        compare("scanline: fill", on, render, &iso_raster_fill_variant, &input, cells);
    } else if (scale == 1) {
        compare("aabb-fast", on, render, &iso_raster_aabb_fast_variant, &input, cells);
    }
}

static void compare_on_room(const char *on, const Room *room) {
    g_autofree float *output = g_new(float, room_area(room));
    iso_area_set areas = iso_default_areas();
    iso_area_set_switch(&areas, 200, false);
    iso_mask switched = room->mask;
    switched.areas = &areas;
    compare("row-sweep", on, find_pixels, &iso_walkable_row_sweep_variant, &room->mask, output);
    compare("row-sweep, an area off", on, find_pixels, &iso_walkable_row_sweep_variant, &switched, output);
    compare("tile-index", on, find_pixels, &iso_walkable_tile_index_variant, &room->mask, output);
    compare("tile-index, preparation", on, prepare, &iso_walkable_tile_index_variant, &room->mask, output);
    compare("ags362-fast", on, find_pixels, &iso_walkable_ags362_fast_variant, &room->mask, output);
    compare("distance field", on, write_field, NULL, &room->mask, output);
    if (room_area(room) < 1000000) {
        compare("jump, an area off", on, find_walks, NULL, &switched, output);
    }
}

static char *data_file(const char *name) {
    char *path = g_build_filename(data_folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_error("%s is missing", path);
    }
    return path;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || iso_default_context().cpu != ISO_CPU_AVX2) {
        fputs("Usage: code_paths DATA [PREFIX], on a processor with AVX2\n", stderr);
        return 2;
    }
    data_folder = argv[1];
    prefix = argc > 2 ? argv[2] : "";
    printf("%-47s %9s %8s %8s\n", "Time over AVX2's", "AVX2, ms", "simd128", "portable");
    g_autofree char *small_path = data_file("maps/fmg-10k.json.gz");
    g_autofree char *large_path = data_file("maps/fmg-100k-packcells.json.gz");
    g_autoptr(Map) small = map_load(small_path, 0, 0, NULL);
    g_autoptr(Map) large = map_load(large_path, 0, 0, NULL);
    compare_on_map("fmg-10k", small, 1);
    compare_on_map("fmg-10k at scale 4", small, 4);
    compare_on_map("fmg-100k at scale 0.2", large, 0.2);
    compare_on_map("fmg-100k", large, 1);
    compare_on_map("fmg-100k at scale 4", large, 4);

    g_autofree char *sparse_path = data_file("rooms/sparse-4k.png");
    g_autofree char *played_path = data_file("rooms/rellax_room1.mask.png");
    g_autoptr(Room) sparse = room_load(sparse_path, NULL);
    g_autoptr(Room) played = room_load(played_path, NULL);
    g_autoptr(Room) noise = room_generate(&(RoomRecipe){ROOM_NOISE, 1920, 1080}, 1, NULL);
    compare_on_room("sparse-4k", sparse);
    compare_on_room("rellax_room1", played);
    compare_on_room("noise", noise);

    g_autofree char *network_path = data_file("nav/movingai/lak303d.map");
    g_autoptr(Network) network = network_load(network_path, NULL);
    g_autofree uint32_t *nodes = g_new(uint32_t, network->graph.node_count);
    compare("packed, snap", "lak303d", snap, &iso_snap_packed_variant, &network->graph, nodes);
    compare("landmarks", "lak303d", route, &iso_route_landmarks_variant, &network->graph, nodes);
    compare("hierarchy, preparation", "lak303d", prepare, &iso_route_hierarchy_variant, &network->graph, nodes);
    return 0;
}
