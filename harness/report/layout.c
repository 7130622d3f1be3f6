#include "harness/report/layout.h"

#include <math.h>

enum {
    FRAME_HEIGHT = 250,
    AXIS_HEIGHT = 48, // tick labels and the axis label
    AXIS_WIDTH = 76,
    CHARACTER_WIDTH = 7, // generous, for the fonts that stand in for Arial
    TAG_HEIGHT = 14,

    LONGEST_AT_LINE_END = 16, // in characters
};

static int width_of(const char *text) {
    return (int)MIN(display_width(text), LONGEST_NAME) * CHARACTER_WIDTH;
}

static void fit_rulers(Layout *layout, const Plot *plot) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    FOR_EACH (Series, series, plot->series) {
        g_array_append_vals(places, series->failures->data, series->failures->len);
        for (guint j = 0; j < series->marks->len; j++) {
            Mark mark = g_array_index(series->marks, Mark, j);
            g_array_append_val(places, mark.place);
            // A very wide interval runs off the plot, rather than squeeze everything else.
            double value = mark.estimate.value;
            double ends[] = {fmax(fmin(mark.estimate.low, value), value / 1.5), value,
                             fmin(fmax(mark.estimate.high, value), value * 1.5)};
            g_array_append_vals(values, ends, G_N_ELEMENTS(ends));
        }
    }
    layout->places = axis_fit(&plot->places, places);
    layout->values = axis_fit(&plot->values, values);
}

static void place_frame(Layout *layout, const Plot *plot) {
    int labels = 0, remarks = 0;
    for (guint i = 0; i < plot->rows->len; i++) {
        const PlotRow *row = &g_array_index(plot->rows, PlotRow, i);
        labels = MAX(labels, row->remark != NULL ? width_of(row->label) : 0);
        remarks = MAX(remarks, row->remark != NULL ? width_of(row->remark) : 0);
    }
    if (display_width(plot->title) > LONGEST_TITLE) {
        layout->title_break = g_strrstr_len(plot->title, LONGEST_TITLE, " ");
    }
    bool rows = plot->kind == PLOT_ROWS;
    layout->left = rows ? EDGE + MAX(labels, EDGE) : AXIS_WIDTH;
    layout->right = PLOT_WIDTH - 2 * EDGE - remarks;
    layout->top = 2 * EDGE + (layout->title_break != NULL ? 3 : 2) * LINE_HEIGHT;
    layout->bottom = layout->top + (rows ? (int)plot->rows->len * ROW_HEIGHT : FRAME_HEIGHT);
}

static int highest_first(const void *left, const void *right) {
    return ((const Tag *)left)->y - ((const Tag *)right)->y;
}

// Pushes the tags down until none overlap, and then up as far as the frame demands.
static void spread_tags(Layout *layout) {
    g_array_sort(layout->tags, highest_first);
    int limit = layout->top;
    for (guint i = 0; i < layout->tags->len; i++) {
        Tag *tag = &g_array_index(layout->tags, Tag, i);
        tag->y = MAX(tag->y, limit);
        limit = tag->y + TAG_HEIGHT;
    }
    limit = layout->bottom - TAG_HEIGHT / 2;
    for (guint i = layout->tags->len; i-- > 0;) {
        Tag *tag = &g_array_index(layout->tags, Tag, i);
        tag->y = MIN(tag->y, limit);
        limit = tag->y - TAG_HEIGHT;
    }
}

// Narrows the frame to make room.
static void tag_line_ends(Layout *layout, const Plot *plot) {
    int widest = 0;
    FOR_EACH (Series, series, plot->series) {
        widest = MAX(widest, series->marks->len > 0 ? width_of(series->name) : 0);
    }
    if (widest > LONGEST_AT_LINE_END * CHARACTER_WIDTH || plot->series->len * TAG_HEIGHT > FRAME_HEIGHT) {
        return;
    }
    layout->right = PLOT_WIDTH - widest - MARKER_WIDTH - EDGE;
    for (guint i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        if (series->marks->len > 0) {
            const double end = g_array_index(series->marks, Mark, series->marks->len - 1).estimate.value;
            const int y = layout->bottom - (int)(ruler_share(&layout->values, end) * FRAME_HEIGHT);
            g_array_append_vals(layout->tags, &(Tag){i, series->name, layout->right + EDGE, y}, 1);
        }
    }
    spread_tags(layout);
}

// NULL if the key has nothing to say about the series.
static const char *key_text(const Series *series, bool tagged) {
    if (series->failure == NULL) {
        return series->marks->len > 0 && !tagged ? shorten(series->name, LONGEST_NAME) : NULL;
    }
    const char *name = shorten(series->name, LONGEST_NAME - (long)strlen(series->failure) - 5);
    return words("%s (× %s)", name, series->failure);
}

// Returns its height.
static int place_key(Layout *layout, const Plot *plot) {
    guint first = layout->tags->len;
    int widest = 0;
    for (guint i = 0; i < plot->series->len; i++) {
        Tag tag = {i, key_text(plot->series->pdata[i], first > 0), 0, 0};
        if (tag.text != NULL) {
            widest = MAX(widest, width_of(tag.text));
            g_array_append_val(layout->tags, tag);
        }
    }
    int entries = (int)(layout->tags->len - first), column_width = widest + MARKER_WIDTH + EDGE;
    int columns = (PLOT_WIDTH - EDGE) / column_width;
    for (int i = 0; i < entries; i++) {
        Tag *tag = &g_array_index(layout->tags, Tag, first + (guint)i);
        tag->x = EDGE + i % columns * column_width;
        tag->y = layout->bottom + AXIS_HEIGHT + i / columns * LINE_HEIGHT + LINE_HEIGHT / 2;
    }
    return (entries + columns - 1) / columns * LINE_HEIGHT;
}

Layout layout_of(const Plot *plot) {
    Layout layout = {.tags = g_array_new(FALSE, FALSE, sizeof(Tag))};
    fit_rulers(&layout, plot);
    place_frame(&layout, plot);
    if (plot->kind != PLOT_ROWS) {
        tag_line_ends(&layout, plot);
    }
    int key_height = plot->has_key ? place_key(&layout, plot) : 0;
    layout.height = layout.bottom + AXIS_HEIGHT + key_height + EDGE / 2;
    return layout;
}

void layout_clear(Layout *layout) {
    g_array_unref(layout->tags);
}
