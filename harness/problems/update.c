// The problem `update`: a square of a room is switched between walkable and blocked, the nearest walkable pixel is
// asked for, and the square is switched back. It shows whether an index pays in a room that keeps changing. Like
// path.c, it uses only what a user's own problem can.
#include "isobench/problem.h"

#include <stdlib.h>

enum {
    LONGEST_SIDE = 128
};

struct update {
    iso_rect square;
    iso_walkable_query query;
};

static const iso_sample samples[] = {
    {"islands", 1280, 720, .quick = true, .usual = true},
    {"islands", 3840, 2160, .usual = false},
    {0},
};

ISO_PROBLEM(update, change, draw, .summary = "the nearest walkable pixel after a change to the room",
            .reads = ISO_READS_ROOM, .element = ISO_INT32S, .unit = "pixels", .samples = samples,
            .most_queries = 4096) {
    const iso_point corner = iso_draw_pixel(draw, "corner", false);
    const int32_t side = (int32_t)iso_draw_int(draw, "side", 1, LONGEST_SIDE);
    change->square = iso_rect_intersect((iso_rect){corner.x, corner.y, corner.x + side - 1, corner.y + side - 1},
                                        iso_mask_bounds(iso_draw_input(draw)));
    change->query.start = iso_draw_pixel(draw, "start", false);
}

// Each thread changes a room of its own.
typedef struct Copy {
    iso_mask mask;
    iso_cpu cpu;
    iso_tile_index *index; // may be NULL
    uint8_t pixels[];
} Copy;

static iso_status copy_room(const void *room, const iso_context *context, void **scratch) {
    const iso_mask *mask = room;
    const size_t area = (size_t)mask->width * (size_t)mask->height;
    Copy *copy = *scratch = malloc(sizeof *copy + area);
    if (copy == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    *copy = (Copy){*mask, context->cpu, NULL};
    copy->mask.pixels = memcpy(copy->pixels, mask->pixels, area);
    return ISO_OK;
}

static iso_status copy_and_index(const void *room, const iso_context *context, void **scratch) {
    iso_status status = copy_room(room, context, scratch);
    Copy *copy = *scratch;
    if (status == ISO_OK && (status = iso_tile_index_create(&copy->mask, context, &copy->index)) != ISO_OK) {
        free(copy);
    }
    return status;
}

static void release(void *copy) {
    iso_tile_index_destroy(((Copy *)copy)->index);
    free(copy);
}

static void flip(Copy *copy, iso_rect square) {
    for (int32_t y = square.top; y <= square.bottom; y++) {
        uint8_t *row = copy->pixels + (size_t)y * (size_t)copy->mask.width;
        for (int32_t x = square.left; x <= square.right; x++) {
            row[x] = row[x] == 0;
        }
    }
    if (copy->index != NULL && !iso_rect_is_empty(square)) {
        iso_tile_index_update(copy->index, square);
    }
}

static void change_and_ask(Copy *copy, const struct update *change, iso_output *output) {
    iso_point pixel;
    flip(copy, change->square);
    if (copy->index != NULL ? iso_tile_index_nearest(copy->index, &change->query, &pixel)
                            : iso_walkable_row_sweep(&copy->mask, &change->query, copy->cpu, &pixel)) {
        ISO_WRITE(output, pixel);
    }
    flip(copy, change->square);
}

ISO_PREPARED_VARIANT(update, row_sweep, room, copy, change, output, .name = "row-sweep", .summary = "keeps no index",
                     .create_scratch = copy_room, .release_scratch = release) {
    change_and_ask(copy, change, output);
}

ISO_PREPARED_VARIANT(update, tile_index, room, copy, change, output, .name = "tile-index",
                     .summary = "updates its tiles after each change", .create_scratch = copy_and_index,
                     .release_scratch = release) {
    change_and_ask(copy, change, output);
}
