// One ratio for each problem, and its best-known comparison, on the case that stands for it.
#include "harness/report/sections.h"

#include <math.h>

enum {
    MOST_CLASSIC_ROWS = 24
};

// The user's fastest variant; without one the fastest exact variant; without that the fastest.
static const Measurement *find_champion(const CaseView *view) {
    FOR_EACH (Measurement, variant, view->ranking) {
        if (is_users(variant) && !g_str_equal(variant->variant, view->measured->baseline)) {
            return variant;
        }
    }
    const Measurement *exact = fastest_of(view, CONTRACT_EXACT, NULL);
    return exact != NULL || view->ranking->len == 0 ? exact : view->ranking->pdata[0];
}

// The fastest other variant. A built-in champion is not set against its siblings of the same contract if anything else
// ran: a peer, another contract, or the code that the problem began with.
static const Measurement *find_rival(const CaseView *view, const Measurement *champion) {
    const Measurement *runner_up = NULL, *old = NULL;
    FOR_EACH (Measurement, variant, view->ranking) {
        if (variant == champion) {
            continue;
        }
        if (champion->origin != ORIGIN_BUILT_IN || variant->origin != ORIGIN_BUILT_IN ||
            !g_str_equal(variant->contract, champion->contract)) {
            return old != NULL ? old : variant;
        }
        const bool is_old = g_str_equal(variant->variant, view->measured->baseline) ||
                            g_strcmp0(variant->variant, view->measured->classic_old) == 0;
        old = old == NULL && is_old ? variant : old;
        runner_up = runner_up == NULL ? variant : runner_up;
    }
    return runner_up;
}

static Text cost_text(const CaseView *view, const Measurement *variant) {
    const bool keeps = variant != NULL && has_index(variant) && variant->kept_bytes > 0;
    const char *kept = keeps ? words("keeps %s", bytes_text(variant->kept_bytes)) : NULL;
    const char *aside = text_to_plain(text_join(throughput_text(view->measured, variant), ", ", kept));
    return TEXT("{}{aside}", time_text(estimate_time(variant, view->phase).value), aside);
}

static Part *add_duel_table(Document *document, Text title) {
    return TABLE(document, title, NULL, "Problem", "Input", "Variant", "Takes", "Against", "Which takes", "Speed-up");
}

static void add_duel(Part *table, const CaseView *view, const Measurement *variant, const Measurement *rival) {
    const bool differs =
        rival != NULL && g_strcmp0(variant->check.against, rival->variant) != 0 &&
        (!g_str_equal(rival->contract, variant->contract) || rival->check.verdict != VERDICT_IDENTICAL);
    ROW(table, shown(view->measured->problem), TEXT("{name}", view->label),
        TEXT("{text}{aside}", variant_text(variant), describe_straying(variant)), cost_text(view, variant),
        TEXT("{text}{aside}", variant_text(rival), differs ? "other answers" : NULL), cost_text(view, rival),
        speedup_text(speedup_over(variant, rival, view->phase)));
}

static void add_overview_plot(Document *document, const Survey *survey) {
    const Axis times = axis_new("Time per query, or of one use with its preparation", UNIT_NANOSECONDS, SPACING_LOG);
    Plot *plot = plot_new(PLOT_ROWS, "Time of each variant", "On each problem's main input, with 95% intervals", times);
    FOR_EACH (ProblemView, problem, survey->problems) {
        const CaseView *view = problem->main;
        plot_add_row(plot, case_subtitle(view), NULL);
        for (guint i = view->ranking->len; i-- > 0;) {
            const Estimate time = estimate_time(view->ranking->pdata[i], view->phase);
            plot_variant_row(plot, survey, view->ranking->pdata[i], time_text(time.value), time);
        }
    }
    document_add_plot(document, "overview", plot, NULL);
}

static void add_classic_plot(Document *document, const Survey *survey, const ProblemView *problem) {
    const Case *main = problem->main->measured;
    const char *const names[] = {main->classic_old, main->classic_fair, main->classic_new};
    const bool has_fair = find_variant(problem->main, names[1]) != NULL;
    const char *also = has_fair ? words(" and %s", names[1]) : "";
    Plot *plot = plot_new(PLOT_ROWS, words("%s against %s%s", shown(names[2]), shown(names[0]), also),
                          words("%s; on the right, the speed-up over %s", main->problem, shown(names[has_fair])),
                          axis_new(time_label(problem->main), UNIT_NANOSECONDS, SPACING_FITTING));
    plot->has_key = true;
    FOR_EACH (CaseView, view, problem->cases) {
        const Measurement *rival = find_variant(view, names[has_fair]), *newer = find_variant(view, names[2]);
        if (rival == NULL || newer == NULL || view->measured->trivial != NULL || plot->rows->len == MOST_CLASSIC_ROWS) {
            continue;
        }
        const double speedup = speedup_over(newer, rival, view->phase).value;
        const double row =
            plot_add_row(plot, view->label, isnan(speedup) ? "failed" : shown(format_ratio(speedup).text));
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const Measurement *variant = find_variant(view, names[i]);
            plot_variant(plot, survey, variant, row, estimate_time(variant, view->phase));
        }
    }
    document_add_plot(document, words("classic %s", main->problem), plot, NULL);
}

void add_champions(Document *document, const Survey *survey) {
    Part *table = add_duel_table(document, "The fastest, against its strongest rival");
    FOR_EACH (ProblemView, problem, survey->problems) {
        const Measurement *champion = find_champion(problem->main);
        if (champion != NULL) {
            add_duel(table, problem->main, champion, find_rival(problem->main, champion));
        }
    }
}

void add_headlines(Document *document, const Survey *survey) {
    document_add(document, PART_SECTION, "Headlines",
                 "Times are those of a query, or of one use with its preparation, at the fewest threads that ran. "
                 "Intervals are 95%.");
    add_champions(document, survey);
    Part *classics = add_duel_table(document, "The classic comparisons");
    FOR_EACH (ProblemView, problem, survey->problems) {
        const CaseView *view = problem->main;
        const Measurement *champion = find_champion(view);
        const Measurement *newer = find_variant(view, view->measured->classic_new);
        const Measurement *const older[] = {find_variant(view, view->measured->classic_old),
                                            find_variant(view, view->measured->classic_fair)};
        for (size_t i = 0; i < G_N_ELEMENTS(older); i++) {
            if (newer != NULL && !isnan(speedup_over(newer, older[i], view->phase).value) &&
                (newer != champion || older[i] != find_rival(view, champion))) {
                add_duel(classics, view, newer, older[i]);
            }
        }
    }
    if (survey->problems->len > 1) {
        add_overview_plot(document, survey);
    }
    FOR_EACH (ProblemView, problem, survey->problems) {
        if (problem->cases->len > 1) {
            add_classic_plot(document, survey, problem);
        }
    }
}
