// Where the parts of a plot go, in pixels from its top left corner, so that the SVG and the PDF look alike.
#ifndef HARNESS_REPORT_LAYOUT_H
#define HARNESS_REPORT_LAYOUT_H

#include "harness/report/plot.h"

enum {
    PLOT_WIDTH = 500,
    EDGE = 10,
    LINE_HEIGHT = 18,
    ROW_HEIGHT = 20,
    MARKER_WIDTH = 16,
    // In characters.
    LONGEST_TITLE = 66,
    LONGEST_NAME = 28,
};

// The name of a series. (x, y) is the middle of its left end, where its marker stands.
typedef struct Tag {
    guint series;
    const char *text;
    int x, y;

} Tag;

typedef struct Layout {
    Ruler places, values;
    const char *title_break; // the space at which a long title goes on to a second line, or NULL
    int height;
    int left, right, top, bottom; // of the frame
    GArray *tags;                 // Tag
} Layout;

// Names stand at the right, level with their last marks. Without room there, they go into a key below.
Layout layout_of(const Plot *plot);
void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

#endif
