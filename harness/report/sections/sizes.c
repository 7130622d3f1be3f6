// Time against the size of the input, and against the scale.
#include "harness/report/sections.h"

typedef enum Dimension {
    DIMENSION_SIZE,
    DIMENSION_SCALE,
} Dimension;

static double extent(const CaseView *view, Dimension dimension) {
    return dimension == DIMENSION_SIZE ? (double)view->measured->size : view->measured->scale;
}

// Whether nothing but the dimension sets two cases apart. Times from different machines never share a line.
static bool in_one_sweep(const CaseView *first, const CaseView *second, Dimension dimension) {
    const Case *a = first->measured, *b = second->measured;
    if (a->machine != b->machine || first->threads != second->threads) {
        return false;
    }
    if (dimension == DIMENSION_SIZE) {
        return a->scale == b->scale && g_strcmp0(a->series, b->series) == 0;
    }
    return g_str_equal(a->input, b->input) ||
           (a->series != NULL && g_strcmp0(a->series, b->series) == 0 && a->size == b->size);
}

// Arrays of CaseView.
static GPtrArray *find_sweeps(const ProblemView *problem, Dimension dimension) {
    GPtrArray *sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < problem->cases->len; i++) {
        CaseView *view = problem->cases->pdata[i];
        guint at = 0;
        while (at < sweeps->len && !in_one_sweep(((GPtrArray *)sweeps->pdata[at])->pdata[0], view, dimension)) {
            at++;
        }
        if (at == sweeps->len) {
            g_ptr_array_add(sweeps, g_ptr_array_new());
        }
        g_ptr_array_add(sweeps->pdata[at], view);
    }
    return sweeps;
}

static bool varies(const GPtrArray *sweep, Dimension dimension) {
    for (guint i = 1; i < sweep->len; i++) {
        if (extent(sweep->pdata[i], dimension) != extent(sweep->pdata[0], dimension)) {
            return true;
        }
    }
    return false;
}

static bool has_series(const ProblemView *problem) {
    for (guint i = 0; i < problem->cases->len; i++) {
        if (((const CaseView *)problem->cases->pdata[i])->measured->series != NULL) {
            return true;
        }
    }
    return false;
}

// Such as "raster, continents, scale 2, machine 3".
static char *name_sweep(const Survey *survey, const CaseView *first, Dimension dimension) {
    const Case *measured = first->measured;
    GString *name = g_string_new(measured->problem);
    if (dimension == DIMENSION_SCALE) {
        g_string_append_printf(name, ", %s", first->input);
    } else if (measured->series != NULL) {
        g_string_append_printf(name, ", %s", measured->series);
    }
    if (dimension == DIMENSION_SIZE && measured->single_use) {
        g_string_append_printf(name, ", scale %g", measured->scale);
    }
    if (survey->results->machines->len > 1) {
        g_string_append_printf(name, ", machine %u", measured->machine + 1);
    }
    return g_string_free(name, FALSE);
}

static void plot_variant(Plot *plot, const Survey *survey, const GPtrArray *sweep, const char *variant,
                         Dimension dimension, Phase phase) {
    for (guint i = 0; i < sweep->len; i++) {
        const CaseView *view = sweep->pdata[i];
        const Measurement *measurement = find_variant(view, variant);
        if (measurement == NULL ||
            (phase == PHASE_PREPARE && (prepares_nothing(measurement) || measurement->origin == ORIGIN_COMMAND))) {
            continue;
        }
        Series *series = variant_series(plot, survey, measurement);
        if (!measurement->passed) {
            plot_add_failure(plot, series, extent(view, dimension), failure_name(measurement));
        } else {
            plot_add_mark(plot, series, extent(view, dimension), estimate_time(measurement, phase));
        }
    }
}

static void add_sweep(Document *document, const Survey *survey, const ProblemView *problem, const GPtrArray *sweep,
                      Dimension dimension, Phase phase) {
    const CaseView *first = sweep->pdata[0];
    const char *measure = phase == PHASE_PREPARE ? "Preparation" : time_label(first->measured);
    const char *against = dimension == DIMENSION_SIZE ? "size" : "scale";
    g_autofree char *name = name_sweep(survey, first, dimension);
    g_autofree char *title = g_strdup_printf("%s against %s", measure, against);
    g_autofree char *subtitle = g_strdup_printf("%s, %s", name, format_threads(first->threads).text);
    g_autofree char *size_label = g_strdup_printf("Size in %ss", first->measured->size_unit);
    // Unrelated inputs differ in more than size, which lines between them would hide.
    bool related = dimension == DIMENSION_SCALE || first->measured->series != NULL;
    Plot *plot = plot_new(related ? PLOT_LINES : PLOT_POINTS, title, subtitle);
    plot->places = dimension == DIMENSION_SIZE ? axis_new(size_label, UNIT_NUMBER, SPACING_LOG)
                                               : axis_new("Scale", UNIT_NUMBER, SPACING_AT_VALUES);
    plot->values = axis_new(measure, UNIT_NANOSECONDS, SPACING_LOG);
    for (guint i = 0; i < problem->variants->len; i++) {
        plot_variant(plot, survey, sweep, ((const Measurement *)problem->variants->pdata[i])->variant, dimension,
                     phase);
    }
    g_autofree char *file = g_strdup_printf("%s %s %s", against, phase == PHASE_PREPARE ? "preparation" : "", name);
    document_add_plot(document, file, plot, related ? NULL : TEXT("These inputs differ in more than their size."));
}

void add_size_scaling(Document *document, const Survey *survey, const ProblemView *problem) {
    bool only_series = has_series(problem);
    for (Dimension dimension = DIMENSION_SIZE; dimension <= DIMENSION_SCALE; dimension++) {
        g_autoptr(GPtrArray) sweeps = find_sweeps(problem, dimension);
        for (guint i = 0; i < sweeps->len; i++) {
            const GPtrArray *sweep = sweeps->pdata[i];
            const CaseView *first = sweep->pdata[0];
            if (!varies(sweep, dimension) ||
                (dimension == DIMENSION_SIZE && only_series && first->measured->series == NULL)) {
                continue;
            }
            add_sweep(document, survey, problem, sweep, dimension, first->phase);
            if (first->phase == PHASE_QUERY) {
                add_sweep(document, survey, problem, sweep, dimension, PHASE_PREPARE);
            }
        }
    }
}
