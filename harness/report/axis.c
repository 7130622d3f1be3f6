#include "harness/report/axis.h"

#include <math.h>

// Far beyond any measurement, and far within what gnuplot can compute with.
static const double largest = 1e30;

Axis axis_new(const char *label, AxisUnit unit, Spacing spacing) {
    return (Axis){shown(label), unit, spacing};
}

bool axis_can_show(const Axis *axis, double value) {
    if (value == 0) {
        return axis->spacing == SPACING_LINEAR || axis->spacing == SPACING_LOG_OR_ZERO;
    }
    double magnitude = axis->spacing == SPACING_LINEAR ? fabs(value) : value;
    return magnitude > 1 / largest && magnitude < largest;
}

static NumberText tick_label(AxisUnit unit, double value) {
    static const char *const suffixes[][4] = {
        [UNIT_NUMBER] = {"", "k", "M", "G"},
        [UNIT_NANOSECONDS] = {" ns", " µs", " ms", " s"},
        [UNIT_RATIO] = {"×", "k×", "M×", "G×"},
    };
    size_t thousands = 0;
    for (; thousands < 3 && fabs(value) > 999.9; thousands++) {
        value /= 1000;
    }
    NumberText label;
    g_snprintf(label.text, sizeof label.text, "%.4g%s", value, value == 0 ? "" : suffixes[unit][thousands]);
    return label;
}

static void add_tick(Ruler *ruler, AxisUnit unit, double at) {
    if (at >= ruler->low && at <= ruler->high && ruler->tick_count < MOST_TICKS) {
        ruler->ticks[ruler->tick_count++] = (Tick){at, tick_label(unit, at)};
    }
}

static Ruler fit_linear(AxisUnit unit, double least, double most) {
    Ruler ruler = {.low = MIN(least, 0) * 1.05, .high = least == 0 && most == 0 ? 1 : MAX(most, 0) * 1.05};
    double rough = (ruler.high - ruler.low) / 5;
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    for (int i = (int)ceil(ruler.low / step); i * step <= ruler.high; i++) {
        add_tick(&ruler, unit, i * step);
    }
    return ruler;
}

static Ruler log_range(double least, double most, double smallest_margin) {
    double margin = MAX(pow(most / least, 0.05), smallest_margin);
    return (Ruler){.log = true, .low = least / margin, .high = most * margin};
}

static Ruler fit_log(AxisUnit unit, double least, double most) {
    // At least a factor of six from end to end, which holds two ticks.
    Ruler ruler = log_range(least, most, sqrt(6 * least / most));
    double decades = log10(ruler.high / ruler.low);
    int stride = (int)ceil(decades / 6);
    for (int exponent = (int)floor(log10(ruler.low)); exponent <= log10(ruler.high); exponent++) {
        double power = pow(10, exponent);
        if (exponent % stride == 0) {
            add_tick(&ruler, unit, power);
        }
        if (decades < 1.8) {
            add_tick(&ruler, unit, 2 * power);
            add_tick(&ruler, unit, 5 * power);
        } else if (decades < 2.8) {
            add_tick(&ruler, unit, 3 * power);
        }
    }
    return ruler;
}

static Ruler fit_log_or_zero(AxisUnit unit, const double *values, guint count) {
    guint zeros = 0;
    while (zeros < count && values[zeros] == 0) {
        zeros++;
    }
    Ruler ruler = zeros < count ? fit_log(unit, values[zeros], values[count - 1]) : fit_log(unit, 1, 1);
    if (zeros > 0) {
        double gap = pow(ruler.high / ruler.low, 0.08);
        ruler.zero_at = ruler.low / (gap * gap);
        ruler.low = ruler.zero_at / gap;
        ruler.tick_count = MIN(ruler.tick_count, MOST_TICKS - 1);
        ruler.ticks[ruler.tick_count++] = (Tick){ruler.zero_at, {"0"}};
    }
    return ruler;
}

static Ruler fit_at_values(AxisUnit unit, const double *values, guint count) {
    Ruler ruler = log_range(values[0], values[count - 1], 1.05);
    double closest = pow(ruler.high / ruler.low, 1.0 / MOST_TICKS);
    for (guint i = 0; i < count; i++) {
        if (i == 0 || values[i] >= ruler.ticks[ruler.tick_count - 1].at * closest) {
            add_tick(&ruler, unit, values[i]);
        }
    }
    return ruler;
}

static int compare_values(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

Ruler axis_fit(const Axis *axis, GArray *values) {
    g_array_sort(values, compare_values);
    const double *sorted = &g_array_index(values, double, 0);
    double least = sorted[0], most = sorted[values->len - 1];
    if (axis->spacing == SPACING_LINEAR || (axis->spacing == SPACING_FITTING && most < 10 * least)) {
        return fit_linear(axis->unit, least, most);
    }
    if (axis->spacing == SPACING_AT_VALUES) {
        return fit_at_values(axis->unit, sorted, values->len);
    }
    return fit_log_or_zero(axis->unit, sorted, values->len);
}

double ruler_share(const Ruler *ruler, double value) {
    double shown = fmin(fmax(value == 0 ? ruler->zero_at : value, ruler->low), ruler->high);
    return ruler->log ? log(shown / ruler->low) / log(ruler->high / ruler->low)
                      : (shown - ruler->low) / (ruler->high - ruler->low);
}
