// Problems whose own code is at fault, and ones that take the other readers' inputs.
#include <isobench/nav.h>
#include <isobench/problem.h>
#include <isobench/raster.h>

#include <stdlib.h>
#include <time.h>

#define WITH_VARIANTS(name, second_adds)                     \
    ISO_VARIANT(name, first, args, output) {                 \
        ISO_WRITE(output, args->number);                     \
    }                                                        \
    ISO_VARIANT(name, second, args, output) {                \
        const int64_t number = args->number + (second_adds); \
        ISO_WRITE(output, number);                           \
    }

#define NUMBER_PROBLEM(name, second_adds, ...) \
    struct name {                              \
        int64_t number;                        \
    };                                         \
    WITH_VARIANTS(name, second_adds)           \
    ISO_PROBLEM(name, args, draw, __VA_ARGS__)

NUMBER_PROBLEM(crashing_generator, 0, .largest_size = 100) {
    args->number = iso_draw_int(draw, "number", 0, 9);
    if (args->number == 7) {
        abort();
    }
}

NUMBER_PROBLEM(empty_range, 0, .largest_size = 100) {
    args->number = iso_draw_int(draw, "number", 3, iso_draw_size(draw));
}

NUMBER_PROBLEM(unsteady, 0, .largest_size = 100) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    args->number = iso_draw_int(draw, "number", 0, 9) + now.tv_nsec;
}

static iso_verdict crashing(const iso_case *compared) {
    (void)compared;
    abort();
}

NUMBER_PROBLEM(crashing_judge, 1, .judge = crashing) {
    args->number = iso_draw_int(draw, "number", 0, 9);
}

NUMBER_PROBLEM(two_inputs, 0, .reads = ISO_READS_ROOM,
               .draw_input = (const void *(*)(iso_draw *))(void (*)(void))abort) {
}

// The second variant is wrong from a size of 3 on.
NUMBER_PROBLEM(of_bytes, args->number >= 3, .reads = ISO_READS_BYTES) {
    args->number = (int64_t)((const iso_bytes *)iso_draw_input(draw))->size;
}

NUMBER_PROBLEM(of_map, args->number >= 3, .reads = ISO_READS_MAP) {
    args->number = ((const iso_raster_input *)iso_draw_input(draw))->diagram.cell_count;
}

NUMBER_PROBLEM(of_network, args->number >= 2, .reads = ISO_READS_NETWORK) {
    const uint32_t nodes = ((const iso_network *)iso_draw_input(draw))->node_count;
    args->number = iso_draw_int(draw, "node", 0, nodes > 0 ? nodes - 1 : 0);
}
