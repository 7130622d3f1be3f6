// A problem of your own, in C or C++: say how to draw the arguments, and give the variants. It links against nothing.
//
//     struct count_bits { const uint8_t *bytes; size_t length; };
//
//     ISO_PROBLEM(count_bits, args, draw) {
//         args->length = iso_draw_int(draw, "length", 0, iso_draw_size(draw));
//         args->bytes = iso_draw_bytes(draw, "bytes", args->length);
//     }
//     ISO_VARIANT(count_bits, plain, args, output) { int n = plain(args->bytes, args->length); ISO_WRITE(output, n); }
//     ISO_VARIANT(count_bits, fast, args, output) { int n = fast(args->bytes, args->length); ISO_WRITE(output, n); }
//
// `isobench verify count_bits --plugin bits.c` holds each variant to the first. isobench records what was drawn, so it
// can shrink a failure, print it by name and replay it. The names are also the columns of a file of queries.
#ifndef ISOBENCH_PROBLEM_H
#define ISOBENCH_PROBLEM_H

#include "isobench/function.h"
#include "isobench/walkable.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Drawing. A generator must depend on nothing but its draws: every process runs it again from the record.
// Names are made of letters, digits and underscores; one may be drawn many times. Ranges include both ends. Checks
// favour edges and repeats, and timings draw evenly. Memory from a draw is aligned to 64 bytes, lasts as long as the
// case, and is read-only once the generator has returned.

typedef struct iso_draw iso_draw;
struct iso_draw {
    size_t struct_size;
    const void *input;
    int64_t size;
    int64_t (*integer)(iso_draw *draw, const char *name, int64_t low, int64_t high);
    double (*real)(iso_draw *draw, const char *name, double low, double high);
    uint8_t *(*bytes)(iso_draw *draw, const char *name, size_t count);
    void *(*memory)(iso_draw *draw, size_t size);
    iso_point (*pixel)(iso_draw *draw, const char *name, bool walkable);
    iso_rect *(*rects)(iso_draw *draw, const char *name, size_t most, size_t *count);
    double (*real_or_nan)(iso_draw *draw, const char *name, double low, double high);
};

// How large the case should be, from 1 up. Checks go from small to large, and timings climb a ladder of sizes.
// With an input from a file, it is that input's size: its bytes, pixels, cells or nodes.
static inline int64_t iso_draw_size(const iso_draw *draw) {
    return draw->size;
}

// What the query is about; NULL in a problem without an input.
static inline const void *iso_draw_input(const iso_draw *draw) {
    return draw->input;
}

static inline int64_t iso_draw_int(iso_draw *draw, const char *name, int64_t low, int64_t high) {
    return draw->integer(draw, name, low, high);
}

static inline bool iso_draw_bool(iso_draw *draw, const char *name) {
    return draw->integer(draw, name, 0, 1) != 0;
}

static inline double iso_draw_real(iso_draw *draw, const char *name, double low, double high) {
    return draw->real(draw, name, low, high);
}

// Checks now and then give NaN, and a file of queries may. For infinities, make them the ends of the range.
static inline double iso_draw_real_or_nan(iso_draw *draw, const char *name, double low, double high) {
    return draw->real_or_nan(draw, name, low, high);
}

static inline uint8_t *iso_draw_bytes(iso_draw *draw, const char *name, size_t count) {
    return draw->bytes(draw, name, count);
}

// Zeroed memory, for what a generator works out from its draws.
static inline void *iso_draw_memory(iso_draw *draw, size_t size) {
    return draw->memory(draw, size);
}

// For a sequence, such as of operations: draws a count up to the size, and returns so many zeroed items. Then draw
// each item in a loop, starting each with the same name. A failure shrinks by dropping whole items.
static inline void *iso_draw_list(iso_draw *draw, const char *name, size_t item_size, size_t *count) {
    *count = (size_t)iso_draw_int(draw, name, 0, iso_draw_size(draw));
    return iso_draw_memory(draw, *count * item_size);
}

static inline int32_t *iso_draw_ints(iso_draw *draw, const char *name, size_t count, int32_t low, int32_t high) {
    int32_t *values = (int32_t *)iso_draw_memory(draw, count * sizeof(int32_t));
    for (size_t i = 0; i < count; i++) {
        values[i] = (int32_t)iso_draw_int(draw, name, low, high);
    }
    return values;
}

static inline float *iso_draw_floats(iso_draw *draw, const char *name, size_t count, float low, float high) {
    float *values = (float *)iso_draw_memory(draw, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)iso_draw_real(draw, name, (double)low, (double)high);
    }
    return values;
}

// These two are for a problem that reads rooms, and follow the pixels as a room is shrunk.

// The columns NAME_x and NAME_y. It is on the mask, and walkable if asked; but checks, like a user's file, now and then
// give any pixel, even one outside.
static inline iso_point iso_draw_pixel(iso_draw *draw, const char *name, bool walkable) {
    return draw->pixel(draw, name, walkable);
}

// An optional column of `left:top:right:bottom`, with spaces between. Checks draw up to `most`, and timings none.
static inline iso_rect *iso_draw_rects(iso_draw *draw, const char *name, size_t most, size_t *count) {
    return draw->rects(draw, name, most, count);
}

// ---- Judging, printing and painting. An answer may be any bytes at all, since it may come from a faulty variant.

typedef struct iso_case {
    size_t struct_size;
    const void *input, *query;
    iso_bytes answer;
    iso_bytes reference;  // only for the judge
    const char *contract; // likewise: the one that the reference claims
    // Likewise: `ab` asks what has changed, so say which of the two is better, even where both meet the contract.
    bool is_change;
} iso_case;

typedef enum iso_verdict_kind {
    ISO_IDENTICAL, // the contract does not tell the two apart, so even `--strict` passes it; for `ab` it is a tie
    ISO_TIE,
    ISO_BETTER,
    ISO_WORSE,
    ISO_INVALID,
} iso_verdict_kind;

typedef struct iso_verdict {
    iso_verdict_kind kind;
    double error;    // how much better or worse, in the problem's unit; NAN if that has no size
    const char *why; // may be NULL; it must outlast the call
} iso_verdict;

static inline iso_verdict iso_invalid(const char *why) {
    const iso_verdict verdict = {ISO_INVALID, NAN, why};
    return verdict;
}

// For two valid answers, where the lower cost is the better.
static inline iso_verdict iso_compare_costs(double answer, double reference) {
    const iso_verdict_kind kind = answer == reference ? ISO_TIE : answer < reference ? ISO_BETTER : ISO_WORSE;
    const iso_verdict verdict = {kind, kind == ISO_TIE ? 0 : fabs(answer - reference), NULL};
    return verdict;
}

__attribute__((format(printf, 2, 3))) static inline void iso_printf(iso_output *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t spare = text->capacity - text->size;
    const size_t length = (size_t)vsnprintf((char *)text->data + text->size, spare, format, arguments);
    va_end(arguments);
    char *place = (char *)iso_reserve(text, length + 1);
    if (length >= spare) {
        va_start(arguments, format);
        vsnprintf(place, length + 1, format, arguments);
        va_end(arguments);
    }
    text->size--;
}

// A line, or a dot if both ends are the same. On a room the unit is a pixel; elsewhere the picture fits the strokes.
static inline void iso_stroke(iso_output *canvas, double x0, double y0, double x1, double y1) {
    const double ends[4] = {x0, y0, x1, y1};
    ISO_WRITE(canvas, ends);
}

// ---- The problem. Members after `draw_query` are the options of ISO_PROBLEM. C++ wants them in this order.

// The files that are inputs, and what generators, variants and judges get of one.
typedef enum iso_reader {
    ISO_READS_NOTHING,
    ISO_READS_BYTES,   // any file, as an iso_bytes
    ISO_READS_ROOM,    // an iso_mask
    ISO_READS_MAP,     // an iso_raster_input, from raster.h
    ISO_READS_NETWORK, // an iso_network, from nav.h
} iso_reader;

// What an answer is an array of. It decides how answers are printed, and compared where there is no judge.
typedef enum iso_element {
    ISO_BYTES,
    ISO_INT32S,
    ISO_FLOATS, // the error is the greatest difference, relative where the reference is beyond -1 to 1
    ISO_DOUBLES,
} iso_element;

typedef struct iso_contract {
    const char *name;
    const char *reference; // a variant's name; default: the first that claims the contract
    const char *summary;
    const char *deputy; // optional: a fast variant that judges where the reference is too slow, which samples it
} iso_contract;

// A generated input of `isobench bench` without a file.
typedef struct iso_sample {
    const char *style; // of a room, as in `isobench generate room`
    int32_t width, height;
    bool quick, usual;    // whether `--quick` takes it, and a run without that; `run --full` takes all
    const char *left_out; // variants too slow for it, with commas between
} iso_sample;

typedef struct iso_problem {
    size_t struct_size;
    const char *name;
    size_t query_size;
    void (*draw_query)(iso_draw *draw, void *query); // the query starts zeroed

    const char *summary;
    // An input is what variants prepare once, before many queries. It is read, or drawn, or there is none.
    iso_reader reads;
    const void *(*draw_input)(iso_draw *draw);
    int64_t largest_size; // default: the size at which a case takes about a megabyte, up to 65,536

    iso_element element;
    double tolerance; // errors up to this are ties
    const char *unit; // of errors, such as "pixels"
    // Called where two answers' bytes differ. Without it, any difference beyond the tolerance is `worse`.
    iso_verdict (*judge)(const iso_case *compared);
    const iso_contract *contracts; // "exact" first; ends with a NULL name

    // An answer as a row of CSV, without its line end, and back from a command's fields; that may reject them.
    const char *answer_columns; // such as "length,waypoints"
    void (*print_answer)(const iso_case *answered, iso_output *text);
    void (*parse_answer)(const char *const *fields, iso_output *answer);
    // Paints an answer with iso_stroke, for a counterexample.
    void (*paint)(const iso_case *answered, iso_output *canvas);

    const iso_sample *samples; // for ISO_READS_ROOM; ends with a NULL style
    // A figure for each answer, in the problem's unit. Reports show each variant's mean.
    const char *quality_name; // such as "length"
    double (*quality)(const iso_case *answered);
    const char *classic[2]; // the comparison that opens a report: an old variant, and its replacement
    uint32_t most_queries;  // of an input's seeded ones, which every process draws again; default: 32,768
} iso_problem;

// ISO_PROBLEM(name, query, draw[, options]) defines a problem whose queries are a `struct name`. A body follows, which
// fills in `query` from `draw`.
#define ISO_PROBLEM(called, query, ...) ISO_DEFINE_PROBLEM(called, query, __VA_ARGS__, )

#define ISO_DEFINE_PROBLEM(called, query, draw, ...)                                                 \
    static void iso_generate_##called(struct called *query, iso_draw *draw);                         \
    static void iso_query_##called(iso_draw *iso_from, void *iso_query) {                            \
        iso_generate_##called((struct called *)iso_query, iso_from);                                 \
    }                                                                                                \
    extern const iso_problem iso_problem_##called;                                                   \
    ISO_WITH_DEFAULTS(const iso_problem iso_problem_##called = {.struct_size = sizeof(iso_problem),  \
                                                                .name = #called,                     \
                                                                .query_size = sizeof(struct called), \
                                                                .draw_query = iso_query_##called,    \
                                                                __VA_ARGS__};)                       \
    ISO_ENTER(called, &iso_problem_##called, 0, 0, 0)                                                \
    static void iso_generate_##called(struct called *query ISO_UNUSED, iso_draw *draw ISO_UNUSED)

// Defines a variant. A body follows, which answers `query` into `output`.
#define ISO_VARIANT(problem, name, query, output) \
    ISO_DEFINE_VARIANT(problem, name, iso_no_state, iso_no_scratch, query, output, )

// ISO_PREPARED_VARIANT(problem, name, state, scratch, query, output[, options]) is for a problem with an input, and
// takes members of iso_variant as options. In its body, `state` is what `.prepare` made, or else the input.
#define ISO_PREPARED_VARIANT(problem, name, state, scratch, query, ...) \
    ISO_DEFINE_VARIANT(problem, name, state, scratch, query, __VA_ARGS__, )

#define ISO_DEFINE_VARIANT(of, called, state, scratch, query, output, ...)                                  \
    static void iso_body_##of##_##called(const void *state, void *scratch, const struct of *query,          \
                                         iso_output *output);                                               \
    static void iso_answer_##of##_##called(const void *iso_state, void *iso_scratch, const void *iso_query, \
                                           iso_output *iso_answer) {                                        \
        iso_body_##of##_##called(iso_state, iso_scratch, (const struct of *)iso_query, iso_answer);         \
    }                                                                                                       \
    ISO_ENTER_VARIANT(of, called, __VA_ARGS__)                                                              \
    static void iso_body_##of##_##called(const void *state ISO_UNUSED, void *scratch ISO_UNUSED,            \
                                         const struct of *query ISO_UNUSED, iso_output *output ISO_UNUSED)

#ifdef __cplusplus
}
#endif

#endif
