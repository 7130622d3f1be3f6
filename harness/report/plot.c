#include "harness/report/plot.h"

// gnuplot's point types. One less is the hollow form.
enum {
    SQUARE = 5,
    DISC = 7,
    TRIANGLE = 9,
    WEDGE = 11,
    DIAMOND = 13,
};

// Okabe and Ito's colours, without the yellow that is lost on white; then wine, olive and indigo from Paul Tol's muted
// scheme. Two that share a marker are far apart in lightness or along the blue-yellow axis.
static const Look looks[] = {
    {COLOUR_BLUE, DISC, false},      {COLOUR_VERMILION, SQUARE, false}, {COLOUR_GREEN, TRIANGLE, false},
    {COLOUR_ORANGE, DIAMOND, false}, {COLOUR_PURPLE, WEDGE, false},     {COLOUR_SKY, SQUARE, false},
    {COLOUR_BLACK, TRIANGLE, false}, {0x882255, DIAMOND, false},        {0x999933, DISC, false},
    {0x332288, WEDGE, false},        {COLOUR_GREY, SQUARE, false},
};

// Colours that come round again get other markers.
static Look nth_look(unsigned index) {
    const unsigned count = G_N_ELEMENTS(looks);
    return (Look){looks[index % count].colour, looks[(index + index / count) % count].marker, false};
}

Look variant_look(GHashTable *palette, const char *name) {
    const unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(palette, shown(name)));
    return number > 0 ? nth_look(number - 1) : (Look){COLOUR_GREY, DISC, false};
}

Look other_look(unsigned index) {
    return (Look){nth_look(index).colour, nth_look(index).marker - 1, true};
}

static void free_series(void *item) {
    Series *series = item;
    g_array_unref(series->marks);
    g_array_unref(series->failures);
    g_free(series);
}

Plot *plot_new(PlotKind kind, const char *title, const char *subtitle, Axis values) {
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){kind, shown(title), shown(subtitle), .values = values, .has_key = kind != PLOT_ROWS};
    plot->series = g_ptr_array_new_with_free_func(free_series);
    plot->rows = g_array_new(FALSE, FALSE, sizeof(PlotRow));
    return plot;
}

void plot_free(Plot *plot) {
    if (plot != NULL) {
        g_ptr_array_unref(plot->series);
        g_array_unref(plot->rows);
        g_free(plot);
    }
}

Series *plot_series(Plot *plot, const char *name, Look look) {
    name = shown(name);
    FOR_EACH (Series, known, plot->series) {
        if (g_str_equal(known->name, name)) {
            return (Series *)known;
        }
    }
    Series *series = g_new(Series, 1);
    *series =
        (Series){name, look, g_array_new(FALSE, FALSE, sizeof(Mark)), g_array_new(FALSE, FALSE, sizeof(double)), NULL};
    g_ptr_array_add(plot->series, series);
    return series;
}

double plot_add_row(Plot *plot, const char *label, const char *remark) {
    return g_array_append_vals(plot->rows, &(PlotRow){shown(label), remark}, 1)->len;
}

void plot_add_mark(const Plot *plot, Series *series, double place, Estimate estimate) {
    if (!axis_can_show(&plot->places, place) || !axis_can_show(&plot->values, estimate.value)) {
        return;
    }
    guint at = series->marks->len;
    while (at > 0 && g_array_index(series->marks, Mark, at - 1).place > place) {
        at--;
    }
    Mark mark = {place, estimate};
    g_array_insert_val(series->marks, at, mark);
}

void plot_add_failure(const Plot *plot, Series *series, double place, const char *failure) {
    series->failure = failure;
    if (axis_can_show(&plot->places, place)) {
        g_array_append_val(series->failures, place);
    }
}

bool plot_is_empty(const Plot *plot) {
    FOR_EACH (Series, series, plot->series) {
        if (series->marks->len > 0) {
            return false;
        }
    }
    return true;
}
