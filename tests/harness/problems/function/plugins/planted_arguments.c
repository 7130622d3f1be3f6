// Problems with drawn arguments, each with a right variant first, and then wrong ones.
#include <isobench/problem.h>

#include <stdlib.h>

struct copy {
    size_t width, height, pitch, offset;
    const uint8_t *pixels;
};

ISO_PROBLEM(copy, args, draw) {
    args->width = (size_t)iso_draw_int(draw, "width", 1, iso_draw_size(draw));
    args->height = (size_t)iso_draw_int(draw, "height", 1, iso_draw_size(draw));
    args->pitch = args->width + (size_t)iso_draw_int(draw, "padding", 0, 15);
    args->offset = (size_t)iso_draw_int(draw, "offset", 0, 15);
    args->pixels = iso_draw_bytes(draw, "pixels", args->offset + args->pitch * args->height) + args->offset;
}

static void copy_rows(const struct copy *args, const uint8_t *pixels, size_t pitch, size_t mask, iso_output *output) {
    for (size_t y = 0; y < args->height; y++) {
        iso_write(output, pixels + (y * pitch & mask), args->width);
    }
}

ISO_VARIANT(copy, right, args, output) {
    copy_rows(args, args->pixels, args->pitch, SIZE_MAX, output);
}

ISO_VARIANT(copy, wrong_pitch, args, output) {
    copy_rows(args, args->pixels, args->width, SIZE_MAX, output);
}

ISO_VARIANT(copy, assumes_alignment, args, output) {
    copy_rows(args, args->pixels - (args->width < 16 ? 0 : (uintptr_t)args->pixels % 4), args->pitch, SIZE_MAX, output);
}

ISO_VARIANT(copy, narrow_offset, args, output) {
    copy_rows(args, args->pixels, args->pitch, UINT16_MAX, output);
}

struct middle {
    int32_t low, high;
};

ISO_PROBLEM(middle, args, draw, .element = ISO_INT32S) {
    args->low = (int32_t)iso_draw_int(draw, "low", INT32_MIN, INT32_MAX);
    args->high = (int32_t)iso_draw_int(draw, "high", args->low, INT32_MAX);
}

ISO_VARIANT(middle, right, args, output) {
    const int32_t middle = (int32_t)(((int64_t)args->low + args->high) / 2);
    ISO_WRITE(output, middle);
}

ISO_VARIANT(middle, overflows, args, output) {
    const int32_t middle = (int32_t)((uint32_t)args->low + (uint32_t)args->high) / 2;
    ISO_WRITE(output, middle);
}

ISO_VARIANT(middle, shifts, args, output) {
    const int32_t middle = (int32_t)(((int64_t)args->low + args->high) >> 1);
    ISO_WRITE(output, middle);
}

struct largest {
    size_t count;
    const float *values;
};

ISO_PROBLEM(largest, args, draw, .largest_size = 1000, .element = ISO_FLOATS, .tolerance = 1e-3) {
    args->count = (size_t)iso_draw_int(draw, "count", 1, iso_draw_size(draw));
    args->values = iso_draw_floats(draw, "values", args->count, -100, 100);
}

static void write_largest(const float *values, size_t count, float largest, float factor, iso_output *output) {
    for (size_t i = 0; i < count; i++) {
        largest = values[i] > largest ? values[i] : largest;
    }
    largest *= factor;
    ISO_WRITE(output, largest);
}

ISO_VARIANT(largest, right, args, output) {
    write_largest(args->values, args->count, -INFINITY, 1, output);
}

ISO_VARIANT(largest, rounds, args, output) {
    write_largest(args->values, args->count, -INFINITY, 1.0001F, output);
}

ISO_VARIANT(largest, starts_at_zero, args, output) {
    write_largest(args->values, args->count, 0, 1, output);
}

ISO_VARIANT(largest, dropped_lane, args, output) {
    write_largest(args->values, args->count < 8 ? args->count : args->count / 4 * 4, -INFINITY, 1, output);
}

// A room as the input, with a judge, columns and a drawing: is the way along a row free?
struct sight {
    iso_point from;
    int32_t length;
};

static iso_verdict judge_sight(const iso_case *compared) {
    return compared->answer.data[0] != 0 ? iso_invalid("it sees through a wall") : iso_compare_costs(1, 0);
}

static void print_sight(const iso_case *answered, iso_output *text) {
    iso_printf(text, "%s", answered->answer.data[0] != 0 ? "yes" : "no");
}

static void parse_sight(const char *const *fields, iso_output *answer) {
    *iso_reserve(answer, 1) = strcmp(fields[0], "yes") == 0;
    answer->rejected = answer->data[0] == 0 && strcmp(fields[0], "no") != 0;
}

static void paint_sight(const iso_case *answered, iso_output *canvas) {
    const struct sight *query = answered->query;
    iso_stroke(canvas, query->from.x, query->from.y, query->from.x + answered->answer.data[0] * query->length,
               query->from.y);
}

ISO_PROBLEM(sight, query, draw, .reads = ISO_READS_ROOM, .judge = judge_sight, .answer_columns = "visible",
            .print_answer = print_sight, .parse_answer = parse_sight, .paint = paint_sight) {
    query->from = iso_draw_pixel(draw, "from", true);
    query->length = (int32_t)iso_draw_int(draw, "length", 0, 20);
}

static bool is_free(const iso_mask *mask, const struct sight *query, int32_t step) {
    const int32_t last = query->from.x + query->length;
    bool clear = query->from.y >= 0 && query->from.y < mask->height && query->from.x >= 0 && last < mask->width;
    for (int32_t x = query->from.x; clear && x <= last; x += step) {
        clear = iso_mask_row(mask, query->from.y)[x] != 0 && iso_mask_row(mask, query->from.y)[last] != 0;
    }
    return clear;
}

ISO_PREPARED_VARIANT(sight, right, mask, scratch, query, output) {
    *iso_reserve(output, 1) = is_free(mask, query, 1);
}

ISO_PREPARED_VARIANT(sight, skips, mask, scratch, query, output) {
    *iso_reserve(output, 1) = is_free(mask, query, 2);
}
