// Times the path finders on clicks at any pixel from a walkable start. Nothing is prepared, so each time includes
// reading the mask. The variants take turns on each query, and `ags-fast` must give the waypoints of `ags`. Usage:
// path_targets QUERIES ROOM...    where a ROOM is a file, or STYLE:WIDTHxHEIGHT:SEED
#include "datasets/common/number.h"
#include "datasets/common/random.h"
#include "datasets/rooms/generate.h"
#include "isobench/path.h"

#include <time.h>

enum {
    AGS,
    AGS_FAST,
    JUMP,
    VARIANTS,
    THREAD_ROUNDS = 3,
};

static const char *const names[VARIANTS] = {"ags", "ags-fast", "jump"};
static iso_path_function *const functions[VARIANTS] = {iso_path_ags, iso_path_ags_fast, iso_path_jump};

typedef struct Batch {
    iso_mask mask;
    const iso_path_query *queries;
    int count;
    gint taken;
} Batch;

typedef struct Walker {
    Batch *batch;
    iso_path_function *find;
    iso_path_finder *finder;
} Walker;

typedef struct Totals {
    double time, slowest, length;
    double shared_length; // of the walks that `ags` and `jump` end at the same pixel
} Totals;

static Walker new_walker(Batch *batch, int variant) {
    const iso_context context = iso_default_context();
    Walker walker = {batch, functions[variant], NULL};
    if (iso_path_finder_create(&context, &walker.finder) != ISO_OK) {
        g_error("out of memory");
    }
    return walker;
}

static iso_waypoints walk(const Walker *walker, int query) {
    iso_waypoints found;
    if (walker->find(walker->finder, &walker->batch->mask, &walker->batch->queries[query], &found) != ISO_OK) {
        g_error("out of memory");
    }
    return found;
}

static double nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void *walk_batch(void *data) {
    const Walker *walker = data;
    for (int i; (i = g_atomic_int_add(&walker->batch->taken, 1)) < walker->batch->count;) {
        walk(walker, i);
    }
    return NULL;
}

static double two_thread_gain(Batch *batch, int variant) {
    Walker walkers[2] = {new_walker(batch, variant), new_walker(batch, variant)};
    double least[2] = {G_MAXDOUBLE, G_MAXDOUBLE};
    for (int round = 0; round < 2 * THREAD_ROUNDS; round++) {
        batch->taken = 0;
        const double start = nanoseconds(CLOCK_MONOTONIC);
        GThread *second = round % 2 == 1 ? g_thread_new(NULL, walk_batch, &walkers[1]) : NULL;
        walk_batch(&walkers[0]);
        if (second != NULL) {
            g_thread_join(second);
        }
        const double time = nanoseconds(CLOCK_MONOTONIC) - start;
        least[round % 2] = MIN(least[round % 2], time);
    }
    iso_path_finder_destroy(walkers[0].finder);
    iso_path_finder_destroy(walkers[1].finder);
    return least[0] / least[1];
}

static bool same_points(const iso_point *a, const iso_point *b, size_t count) {
    return count == 0 || memcmp(a, b, count * sizeof *a) == 0;
}

static void time_queries(Batch *batch, Totals totals[VARIANTS]) {
    Walker walkers[VARIANTS];
    for (int v = 0; v < VARIANTS; v++) {
        walkers[v] = new_walker(batch, v);
        for (int i = 0; i < MIN(batch->count, 10); i++) {
            walk(&walkers[v], i);
        }
    }
    for (int i = 0; i < batch->count; i++) {
        iso_waypoints walks[VARIANTS];
        for (int v = 0; v < VARIANTS; v++) {
            const double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
            walks[v] = walk(&walkers[v], i);
            const double time = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
            totals[v].time += time;
            totals[v].slowest = MAX(totals[v].slowest, time);
            totals[v].length += iso_path_length(walks[v]);
        }
        const iso_waypoints legacy = walks[AGS];
        if (walks[AGS_FAST].count != legacy.count ||
            !same_points(walks[AGS_FAST].points, legacy.points, legacy.count)) {
            g_error("ags-fast differs from ags on query %d", i);
        }
        if (legacy.count > 0 &&
            same_points(&legacy.points[legacy.count - 1], &walks[JUMP].points[walks[JUMP].count - 1], 1)) {
            for (int v = 0; v < VARIANTS; v++) {
                totals[v].shared_length += iso_path_length(walks[v]);
            }
        }
    }
    for (int v = 0; v < VARIANTS; v++) {
        iso_path_finder_destroy(walkers[v].finder);
    }
}

static iso_point any_pixel(const iso_mask *mask, Random *random) {
    const int32_t x = random_between(random, 0, mask->width - 1);
    return (iso_point){x, random_between(random, 0, mask->height - 1)};
}

static void measure(const char *name, const iso_mask *mask, int count) {
    g_autofree iso_path_query *queries = g_new0(iso_path_query, (size_t)count);
    Random random = {1};
    for (int i = 0; i < count; i++) {
        do {
            queries[i].from = any_pixel(mask, &random);
        } while (!iso_mask_is_walkable(mask, queries[i].from));
        queries[i].to = any_pixel(mask, &random);
    }
    Batch batch = {*mask, queries, count, 0};
    Totals totals[VARIANTS] = {{0}};
    time_queries(&batch, totals);
    printf("%s\n  variant        mean    gain    slowest    gain  mean length  to the same ends  two threads\n", name);
    for (int v = 0; v < VARIANTS; v++) {
        // About half a second's worth.
        batch.count = (int)CLAMP(0.5e9 * count / totals[v].time, 1, count);
        printf("  %-8s %10s %6.1fx %10s %6.1fx %12.4f %16.4f%% %11.2fx\n", names[v],
               format_duration(totals[v].time / count).text, totals[AGS].time / totals[v].time,
               format_duration(totals[v].slowest).text, totals[AGS].slowest / totals[v].slowest,
               totals[v].length / count, 100 * totals[v].shared_length / totals[AGS].shared_length,
               two_thread_gain(&batch, v));
    }
    fflush(stdout);
}

static Room *open_room(const char *name, GError **error) {
    g_auto(GStrv) parts = g_strsplit_set(name, ":x", 0);
    for (int style = 0; g_strv_length(parts) == 4 && room_style_names[style] != NULL; style++) {
        if (g_str_equal(parts[0], room_style_names[style])) {
            const RoomRecipe recipe = {(RoomStyle)style, atoi(parts[1]), atoi(parts[2])};
            return room_generate(&recipe, g_ascii_strtoull(parts[3], NULL, 10), error);
        }
    }
    return room_load(name, error);
}

int main(int argc, char **argv) {
    if (argc < 3 || atoi(argv[1]) < 1) {
        fputs("Usage: path_targets QUERIES ROOM...    where a ROOM is a file, or such as floor:3840x2160:1\n", stderr);
        return 2;
    }
    for (int i = 2; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Room) room = open_room(argv[i], &error);
        if (room == NULL || room_count_walkable(room) == 0) {
            fprintf(stderr, "%s\n", room == NULL ? error->message : "a room has no walkable pixel");
            return 2;
        }
        measure(argv[i], &room->mask, atoi(argv[1]));
    }
    return 0;
}
