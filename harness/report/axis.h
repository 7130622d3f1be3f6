// Ranges and ticks. gnuplot's own would know no units, and would fail on a single value.
#ifndef HARNESS_REPORT_AXIS_H
#define HARNESS_REPORT_AXIS_H

#include "datasets/common/number.h"
#include "harness/report/text.h"

typedef enum AxisUnit {
    UNIT_NUMBER,
    UNIT_NANOSECONDS,
    UNIT_RATIO,
} AxisUnit;

typedef enum Spacing {
    SPACING_LINEAR, // includes zero
    SPACING_LOG,
    SPACING_FITTING,     // linear for values within a factor of ten, else logarithmic
    SPACING_LOG_OR_ZERO, // zero has a place of its own
    SPACING_AT_VALUES,   // logarithmic, with ticks where the values are
} Spacing;

typedef struct Axis {
    const char *label;
    AxisUnit unit;
    Spacing spacing;
} Axis;

Axis axis_new(const char *label, AxisUnit unit, Spacing spacing);

bool axis_can_show(const Axis *axis, double value);

typedef struct Tick {
    double at;
    NumberText label;
} Tick;

enum {
    MOST_TICKS = 12
};

// An axis fitted to its values.
typedef struct Ruler {
    bool log;
    double low, high;
    double zero_at; // where zero is drawn
    Tick ticks[MOST_TICKS];
    size_t tick_count;
} Ruler;

// `values` holds at least one double, each of which the axis can show. They get sorted.
Ruler axis_fit(const Axis *axis, GArray *values);

// How far along the ruler a value is drawn, from 0 to 1.
double ruler_share(const Ruler *ruler, double value);

#endif
