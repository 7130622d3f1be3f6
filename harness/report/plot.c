#include "harness/report/plot.h"

#include "harness/system/terminal.h"

static void free_series(void *item) {
    Series *series = item;
    g_free(series->name);
    g_array_unref(series->marks);
    g_array_unref(series->failures);
    g_free(series);
}

static void clear_row(void *item) {
    PlotRow *row = item;
    g_free(row->label);
    g_free(row->remark);
}

Plot *plot_new(PlotKind kind, const char *title, const char *subtitle) {
    Plot *plot = g_new0(Plot, 1);
    plot->kind = kind;
    plot->title = printable(title);
    plot->subtitle = printable(subtitle);
    plot->series = g_ptr_array_new_with_free_func(free_series);
    plot->rows = g_array_new(FALSE, FALSE, sizeof(PlotRow));
    g_array_set_clear_func(plot->rows, clear_row);
    plot->has_key = kind != PLOT_ROWS;
    return plot;
}

void plot_free(Plot *plot) {
    if (plot != NULL) {
        g_free(plot->title);
        g_free(plot->subtitle);
        g_free(plot->places.label);
        g_free(plot->values.label);
        g_ptr_array_unref(plot->series);
        g_array_unref(plot->rows);
        g_bytes_unref(plot->svg);
        g_free(plot);
    }
}

Series *plot_series(Plot *plot, const char *name, Look look) {
    g_autofree char *shown = printable(name);
    for (guint i = 0; i < plot->series->len; i++) {
        Series *series = plot->series->pdata[i];
        if (g_str_equal(series->name, shown)) {
            return series;
        }
    }
    Series *series = g_new0(Series, 1);
    series->name = g_steal_pointer(&shown);
    series->look = look;
    series->marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    series->failures = g_array_new(FALSE, FALSE, sizeof(double));
    g_ptr_array_add(plot->series, series);
    return series;
}

double plot_add_row(Plot *plot, const char *label, const char *remark) {
    PlotRow row = {printable(label), printable(remark), false};
    g_array_append_val(plot->rows, row);
    return plot->rows->len;
}

void plot_add_heading(Plot *plot, const char *heading) {
    PlotRow row = {printable(heading), g_strdup(""), true};
    g_array_append_val(plot->rows, row);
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

void plot_add_failed_row(Plot *plot, Series *series, const char *failure) {
    plot_add_failure(plot, series, plot_add_row(plot, series->name, failure), failure);
}

bool plot_is_empty(const Plot *plot) {
    for (guint i = 0; i < plot->series->len; i++) {
        const Series *series = plot->series->pdata[i];
        if (series->marks->len > 0) {
            return false;
        }
    }
    return true;
}

char *plot_describe(const Plot *plot) {
    return g_strdup_printf("%s: %s", plot->title, plot->subtitle);
}
