// The pictures, tables and charts that a problem's adapter stored with a case.
#include "harness/report/sections.h"

static void add_table(Document *document, const Survey *survey, const Exhibit *exhibit) {
    Part *table = document_add(document, PART_TABLE, NULL, NULL);
    for (guint row = 0; row < exhibit->rows->len; row++) {
        table_add_row(table, NULL, 0);
        for (char **cell = exhibit->rows->pdata[row]; *cell != NULL; cell++) {
            table_add_cell(table,
                           TEXT(g_hash_table_contains(survey->palette, shown(*cell)) ? "{variant}" : "{}", *cell));
        }
    }
}

// A label that ends in " (ns)" gets ticks in whichever units of time suit them.
static Axis chart_axis(const char *label, bool log) {
    const bool is_time = g_str_has_suffix(label, " (ns)");
    return axis_new(is_time ? keep(g_strndup(label, strlen(label) - strlen(" (ns)"))) : label,
                    is_time ? UNIT_NANOSECONDS : UNIT_NUMBER, log ? SPACING_LOG_OR_ZERO : SPACING_LINEAR);
}

static void add_exhibit(Document *document, const Survey *survey, const CaseView *view, const Exhibit *exhibit) {
    const char *subtitle = words("%s, %s", view->measured->problem, view->input);
    if (exhibit->kind != EXHIBIT_CHART) {
        document_add(document, PART_TOPIC, TEXT("{}: {name}", exhibit->title, view->input), shown(exhibit->caption));
        FOR_EACH (Panel, panel, exhibit->panels) {
            document_add_picture(document, words("picture %s %s", subtitle, exhibit->title), panel->png,
                                 shown(panel->label));
        }
        add_table(document, survey, exhibit);
        return;
    }
    Plot *plot = plot_new(PLOT_LINES, exhibit->title, subtitle, chart_axis(shown(exhibit->y_label), exhibit->log_y));
    plot->places = chart_axis(shown(exhibit->x_label), exhibit->log_x);
    FOR_EACH (ChartSeries, stored, exhibit->series) {
        const bool is_variant = g_hash_table_contains(survey->palette, shown(stored->name));
        Series *series =
            plot_series(plot, stored->name,
                        is_variant ? variant_look(survey->palette, stored->name) : other_look(plot->series->len));
        for (guint i = 0; i < stored->points->len; i++) {
            const ChartPoint point = g_array_index(stored->points, ChartPoint, i);
            plot_add_mark(plot, series, point.x, (Estimate){point.y, point.y, point.y});
        }
    }
    document_add_plot(document, words("study %s %s", subtitle, exhibit->title), plot, shown(exhibit->caption));
}

static guint count_content(const Exhibit *exhibit) {
    guint count = exhibit->panels->len + exhibit->rows->len;
    FOR_EACH (ChartSeries, series, exhibit->series) {
        count += series->points->len;
    }
    return count;
}

// In a large run, the first of the fullest exhibits of a title stands for all. The other charts are left out, and the
// other pictures and tables go to the appendix. Charts carry their own titles, so they come before the first heading.
void add_exhibits(Document *document, const Survey *survey, const ProblemView *problem) {
    g_autoptr(GHashTable) fullest = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (CaseView, view, problem->cases) {
        FOR_EACH (Exhibit, exhibit, view->measured->exhibits) {
            const Exhibit *other = g_hash_table_lookup(fullest, exhibit->title);
            if (other == NULL || count_content(exhibit) > count_content(other)) {
                g_hash_table_insert(fullest, exhibit->title, (void *)exhibit);
            }
        }
    }
    for (int charts = 1; charts >= 0; charts--) {
        FOR_EACH (CaseView, view, problem->cases) {
            FOR_EACH (Exhibit, exhibit, view->measured->exhibits) {
                document->in_appendix = !survey->small && exhibit != g_hash_table_lookup(fullest, exhibit->title);
                if (exhibit->kind == EXHIBIT_CHART ? charts && !document->in_appendix : !charts) {
                    add_exhibit(document, survey, view, exhibit);
                }
            }
        }
    }
    document->in_appendix = false;
}
