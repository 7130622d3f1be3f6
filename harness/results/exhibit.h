// A picture, table or chart that is stored with a case, so that the report needs to know no problem by name.
#ifndef HARNESS_RESULTS_EXHIBIT_H
#define HARNESS_RESULTS_EXHIBIT_H

#include "datasets/common/picture.h"

typedef enum ExhibitKind {
    EXHIBIT_PICTURES,
    EXHIBIT_TABLE,
    EXHIBIT_CHART,
} ExhibitKind;

// One of the pictures that stand side by side.
typedef struct Panel {
    char *label;
    GBytes *png;
} Panel;

typedef struct ChartPoint {
    double x, y;
} ChartPoint;

// A series that is named after a variant gets that variant's colour.
typedef struct ChartSeries {
    char *name;
    GArray *points; // ChartPoint
} ChartSeries;

typedef struct Exhibit {
    ExhibitKind kind;
    char *title;
    char *caption;
    GPtrArray *panels; // Panel
    GPtrArray *rows;   // string vectors; the first is the header
    GPtrArray *series; // ChartSeries
    char *x_label, *y_label;
    bool log_x, log_y;
} Exhibit;

// All of these copy their arguments.
Exhibit *exhibit_new(ExhibitKind kind, const char *title, const char *caption);
void exhibit_free(Exhibit *exhibit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exhibit, exhibit_free)

// A picture that is NULL, or too large to encode, is left out.
void exhibit_add_picture(Exhibit *exhibit, const char *label, const Picture *picture);
void exhibit_add_png(Exhibit *exhibit, const char *label, GBytes *png);

// Every row has as many cells as the first.
void exhibit_add_row(Exhibit *exhibit, const char *first_cell, ...) G_GNUC_NULL_TERMINATED;

void exhibit_set_axes(Exhibit *exhibit, const char *x_label, bool log_x, const char *y_label, bool log_y);
// A point that is not finite is left out.
void exhibit_add_point(Exhibit *exhibit, const char *series, double x, double y);

#endif
