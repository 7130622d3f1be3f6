// What is drawn on top of a room, a map or a network, as text or in a picture. Plain data.
#ifndef DATASETS_COMMON_MARKS_H
#define DATASETS_COMMON_MARKS_H

#include <glib.h>
#include <stdint.h>

// In the input's own units. A pixel's centre has whole coordinates. Networks are seen from above, so `y` is their z.
typedef struct Spot {
    double x, y, height;
} Spot;

typedef enum MarkShape {
    MARK_DOT,
    MARK_ARROW, // points from a query at its answer; text shows only the tip
    MARK_LINE,
    MARK_BOX, // of pixels, both corners included
} MarkShape;

// What a mark stands for. Later ones cover earlier ones.
typedef enum Ink {
    INK_RECTANGLE, // that a query has
    INK_SAME,
    INK_TIE,
    INK_BETTER,
    INK_A_LITTLE_WORSE,
    INK_WORSE,
    INK_INVALID,
    INK_REFERENCE,
    INK_VARIANT,
    INK_QUERY,
    INKS,
} Ink;

typedef struct Marker {
    MarkShape shape;
    Ink ink;
    Spot from, to; // a dot is at `to`
    char letter;   // for a dot or an arrow's tip; may be 0
    uint32_t world;
} Marker;

// Of Markers.
typedef GArray Marks;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marks, g_array_unref)

static inline Marks *marks_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Marker));
}

static inline void marks_add(Marks *marks, Marker mark) {
    mark.from = mark.shape == MARK_DOT ? mark.to : mark.from;
    g_array_append_val(marks, mark);
}

static inline Marker *marks_at(const Marks *marks, size_t index) {
    return &g_array_index(marks, Marker, index);
}

#endif
