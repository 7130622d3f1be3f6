// What a plot shows, and its files for gnuplot.
#ifndef HARNESS_REPORT_PLOT_H
#define HARNESS_REPORT_PLOT_H

#include "harness/report/text.h"

// Declares `item`, a pointer to each of a GPtrArray's items in turn. They are not NULL, and the array does not change.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define FOR_EACH(Type, item, array)                                                        \
    for (const Type *item = NULL, *const *item##_at = (const Type *const *)(array)->pdata; \
         (array)->len > 0 && item##_at < (const Type *const *)(array)->pdata + (array)->len && (item = *item##_at++);)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct Look {
    Colour colour;
    int marker;  // one of gnuplot's point types
    bool dashed; // its lines
} Look;

// A palette maps the printable name of each variant to the number of its look, from 1. Any other name is grey.
Look variant_look(GHashTable *palette, const char *name);

Look nth_look(unsigned index);

// For the series of a chart that are no variants: hollow and dashed.
Look other_look(unsigned index);

typedef enum AxisUnit {
    UNIT_NUMBER,
    UNIT_NANOSECONDS,
    UNIT_BYTES,
    UNIT_RATIO,
} AxisUnit;

typedef enum Spacing {
    SPACING_LINEAR,   // includes zero
    SPACING_LOG,      // zero gets a place of its own
    SPACING_FITTING,  // linear for values within a factor of ten, else logarithmic
    SPACING_DOUBLING, // logarithmic, with ticks at the powers of two
} Spacing;

typedef struct Axis {
    const char *label;
    AxisUnit unit;
    Spacing spacing;
} Axis;

typedef enum PlotKind {
    PLOT_LINES,
    PLOT_POINTS,
    PLOT_ROWS, // labelled rows, with their values along x
} PlotKind;

// `place` is along x, or in PLOT_ROWS the number of a row.
typedef struct Mark {
    double place;
    Estimate estimate;
} Mark;

typedef struct Series {
    const char *name;
    Look look;
    GArray *marks;       // Mark
    const char *failure; // how it last failed, such as "timeout"; NULL if it never did
} Series;

typedef struct PlotRow {
    const char *label, *remark; // left and right of it; a heading of the rows that follow has no remark
} PlotRow;

typedef struct Plot {
    PlotKind kind;
    const char *title, *subtitle;
    Axis places, values;
    GPtrArray *series; // Series
    GArray *rows;      // PlotRow
    bool has_key;
} Plot;

// All of these make their strings printable. The places' axis is set before the first mark.
Plot *plot_new(PlotKind kind, const char *title, const char *subtitle, Axis values);
void plot_free(Plot *plot);

// Finds or adds the series of this name.
Series *plot_series(Plot *plot, const char *name, Look look);

// Returns its place.
double plot_add_row(Plot *plot, const char *label, const char *remark);

// Ignores a mark that the axes cannot show.
void plot_add_mark(const Plot *plot, Series *series, double place, Estimate estimate);

bool plot_is_empty(const Plot *plot);

// Whether it is higher than the others, which all have one size.
bool plot_is_tall(const Plot *plot);

// A block of numbers for each series that has marks, and then one of the rows' labels.
GString *gnuplot_data(const Plot *plot);

// Reads FILE.dat, and writes FILE.svg and FILE.pdf. `file` must be a name of our own making.
GString *gnuplot_script(const Plot *plot, const char *file);

#endif
