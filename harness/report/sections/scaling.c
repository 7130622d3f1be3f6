// Time against the size of the input, against the scale, and against threads.
#include "harness/report/sections.h"

#include <math.h>

static double extent(const CaseView *view, bool by_scale) {
    return by_scale ? view->measured->scale : (double)view->measured->size;
}

// Whether nothing but their extent sets two cases apart. Times from different machines never share a line.
static bool in_one_sweep(const CaseView *first, const CaseView *second, bool by_scale) {
    const Case *a = first->measured, *b = second->measured;
    const bool one_series = g_strcmp0(a->series, b->series) == 0;
    return a->machine == b->machine && a->trivial == NULL && b->trivial == NULL && first->threads == second->threads &&
           (by_scale ? g_str_equal(a->input, b->input) || (a->series != NULL && one_series && a->size == b->size)
                     : one_series && a->scale == b->scale);
}

// Whether the case is the first of a sweep that has several extents.
static bool starts_sweep(const ProblemView *problem, const CaseView *first, bool by_scale) {
    bool varies = false;
    FOR_EACH (CaseView, view, problem->cases) {
        if (in_one_sweep(first, view, by_scale)) {
            if (view->measured->number < first->measured->number) {
                return false;
            }
            varies |= extent(view, by_scale) != extent(first, by_scale);
        }
    }
    return varies;
}

static void add_sweep(Document *document, const Survey *survey, const ProblemView *problem, const CaseView *first,
                      bool by_scale, Phase phase) {
    const Case *measured = first->measured;
    const char *measure = phase == PHASE_PREPARE ? "Preparation" : time_label(first),
               *against = by_scale ? "scale" : "size";
    const char *name =
        words("%s%s%s%s", measured->problem,
              by_scale || measured->series != NULL ? words(", %s", by_scale ? first->input : measured->series) : "",
              !by_scale && (measured->scaled || measured->scale != 1) ? words(", scale %g", measured->scale) : "",
              survey->results->machines->len > 1 ? words(", machine %u", measured->machine + 1) : "");
    // Unrelated inputs differ in more than size, which lines between them would hide.
    const bool related = by_scale || measured->series != NULL;
    Plot *plot = plot_new(related ? PLOT_LINES : PLOT_POINTS, words("%s against %s", measure, against),
                          words("%s, %s", name, counted((uint64_t)first->threads, "thread")),
                          axis_new(measure, UNIT_NANOSECONDS, SPACING_LOG));
    plot->places = by_scale ? axis_new("Scale", UNIT_NUMBER, SPACING_AT_VALUES)
                            : axis_new(words("Size in %ss", measured->size_unit), UNIT_NUMBER, SPACING_LOG);
    FOR_EACH (CaseView, view, problem->cases) {
        FOR_EACH (Measurement, variant, view->variants) {
            if (in_one_sweep(first, view, by_scale) && (phase != PHASE_PREPARE || has_index(variant))) {
                plot_variant(plot, survey, variant, extent(view, by_scale), estimate_time(variant, phase));
            }
        }
    }
    document_add_plot(document, words("%s %s %s", against, phase == PHASE_PREPARE ? "preparation" : "", name), plot,
                      related ? NULL : "These inputs differ in more than their size.");
}

void add_size_scaling(Document *document, const Survey *survey, const ProblemView *problem) {
    for (int by_scale = 0; by_scale <= 1; by_scale++) {
        FOR_EACH (CaseView, view, problem->cases) {
            const bool outside_series = view->measured->series == NULL && problem->main->measured->series != NULL;
            if ((by_scale || !outside_series) && starts_sweep(problem, view, by_scale)) {
                add_sweep(document, survey, problem, view, by_scale, view->phase);
                if (view->phase == PHASE_QUERY) {
                    add_sweep(document, survey, problem, view, by_scale, PHASE_PREPARE);
                }
            }
        }
    }
}

// Two thread counts give each variant one figure, which reads better as a row than as one of many short lines.
static void add_thread_plot(Document *document, const Survey *survey, const CaseView *view, Phase phase) {
    bool rows = true;
    FOR_EACH (Measurement, variant, view->measured->measurements) {
        rows &= variant->threads == view->threads || variant->threads == view->most_threads;
    }
    const char *subtitle = words("%s, %s", view->measured->problem, view->label);
    const char *label = words("Speed-up over %s; the ideal on %d is %.3g×", counted((uint64_t)view->threads, "thread"),
                              view->most_threads, (double)view->most_threads / view->threads);
    Plot *plot = plot_new(rows ? PLOT_ROWS : PLOT_LINES,
                          words("%s on more threads", phase == PHASE_PREPARE ? "Preparation" : time_label(view)),
                          subtitle, axis_new(label, UNIT_RATIO, rows ? SPACING_LINEAR : SPACING_FITTING));
    plot->places = rows ? plot->places : axis_new("Threads", UNIT_NUMBER, SPACING_AT_VALUES);
    FOR_EACH (Measurement, variant, view->measured->measurements) {
        const bool fewest = variant->threads == view->threads;
        const Estimate gain =
            fewest ? (Estimate){1, 1, 1} : speedup_over(variant, find_variant(view, variant->variant), phase);
        if (phase == PHASE_PREPARE && !has_index(variant)) {
            continue;
        }
        if (!rows) {
            plot_variant(plot, survey, variant, variant->threads, gain);
        } else if (!fewest) {
            plot_variant_row(plot, survey, variant, format_ratio(gain.value).text, gain);
        }
    }
    document_add_plot(document, words("threads %s %s", phase == PHASE_PREPARE ? "preparation" : "", subtitle), plot,
                      NULL);
}

void add_thread_scaling(Document *document, const Survey *survey, const ProblemView *problem) {
    FOR_EACH (CaseView, view, problem->cases) {
        if (view->featured && view->most_threads > view->threads) {
            add_thread_plot(document, survey, view, view->phase);
            if (view->phase == PHASE_QUERY) {
                add_thread_plot(document, survey, view, PHASE_PREPARE);
            }
        }
    }
}
