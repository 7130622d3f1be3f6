#include "harness/results/results.h"

#include <math.h>

Exhibit *exhibit_new(ExhibitKind kind, const char *title, const char *caption) {
    Exhibit *exhibit = record_new(exhibit_schema);
    exhibit->kind = kind;
    exhibit->title = g_strdup(title);
    exhibit->caption = g_strdup(caption);
    return exhibit;
}

void exhibit_free(Exhibit *exhibit) {
    record_free(exhibit_schema, exhibit);
}

void exhibit_add_picture(Exhibit *exhibit, const char *label, const Picture *picture) {
    g_autoptr(GBytes) png = picture == NULL ? NULL : picture_encode_png(picture, NULL);
    exhibit_add_png(exhibit, label, png);
}

void exhibit_add_png(Exhibit *exhibit, const char *label, GBytes *png) {
    if (png == NULL) {
        return;
    }
    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){g_strdup(label), g_bytes_ref(png)};
    g_ptr_array_add(exhibit->panels, panel);
}

void exhibit_add_row(Exhibit *exhibit, const char *first_cell, ...) {
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    va_list cells;
    va_start(cells, first_cell);
    for (const char *cell = first_cell; cell != NULL; cell = va_arg(cells, const char *)) {
        g_strv_builder_add(row, cell);
    }
    va_end(cells);
    g_ptr_array_add(exhibit->rows, g_strv_builder_end(row));
    g_assert(g_strv_length(exhibit->rows->pdata[exhibit->rows->len - 1]) == g_strv_length(exhibit->rows->pdata[0]));
}

void exhibit_set_axes(Exhibit *exhibit, const char *x_label, bool log_x, const char *y_label, bool log_y) {
    g_free(exhibit->x_label);
    g_free(exhibit->y_label);
    exhibit->x_label = g_strdup(x_label);
    exhibit->y_label = g_strdup(y_label);
    exhibit->log_x = log_x;
    exhibit->log_y = log_y;
}

static ChartSeries *series_named(Exhibit *exhibit, const char *name) {
    for (guint i = 0; i < exhibit->series->len; i++) {
        ChartSeries *series = exhibit->series->pdata[i];
        if (g_str_equal(series->name, name)) {
            return series;
        }
    }
    ChartSeries *series = record_new(series_schema);
    series->name = g_strdup(name);
    g_ptr_array_add(exhibit->series, series);
    return series;
}

void exhibit_add_point(Exhibit *exhibit, const char *series, double x, double y) {
    if (isfinite(x) && isfinite(y)) {
        const ChartPoint point = {x, y};
        g_array_append_val(series_named(exhibit, series)->points, point);
    }
}
