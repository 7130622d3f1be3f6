// Each problem's best-known comparison: the old way against the new.
#include "harness/report/sections.h"

#include <math.h>

enum {
    MOST_ROWS = 24
};

typedef struct Duel {
    const ProblemView *problem;
    const char *old_name, *new_name;
    GPtrArray *cases; // CaseView: those in which both were timed
    unsigned failures;
    Margin margin;
    Range memory_shares;
    Keeping old_keeping, new_keeping;
} Duel;

// Whether both took part in the case.
static bool is_duel(const CaseView *view) {
    const Case *measured = view->measured;
    return measured->classic_old != NULL && measured->classic_new != NULL &&
           find_variant(view, measured->classic_old) != NULL && find_variant(view, measured->classic_new) != NULL;
}

static bool has_failed(const CaseView *view) {
    return find_failure(view, view->measured->classic_old) != NULL ||
           find_failure(view, view->measured->classic_new) != NULL;
}

static Estimate classic_speedup(const Survey *survey, const CaseView *view) {
    return speedup_over(survey, find_variant(view, view->measured->classic_new),
                        find_variant(view, view->measured->classic_old), view->phase);
}

static void add_case(Duel *duel, const Survey *survey, CaseView *view) {
    const Measurement *old = find_variant(view, duel->old_name), *new = find_variant(view, duel->new_name);
    Estimate speedup = classic_speedup(survey, view);
    if (has_failed(view) || isnan(speedup.value)) {
        duel->failures += has_failed(view);
        return;
    }
    g_ptr_array_add(duel->cases, view);
    margin_add(&duel->margin, speedup);
    keeping_add(&duel->old_keeping, view->measured, old);
    keeping_add(&duel->new_keeping, view->measured, new);
    if (old->kept_bytes > 0 && new->kept_bytes >= 0) {
        range_add(&duel->memory_shares, (double)new->kept_bytes / (double)old->kept_bytes);
    }
}

static Text *headline(const Duel *duel) {
    if (duel->cases->len == 0) {
        return TEXT("{variant} and {variant} could not be compared", duel->new_name, duel->old_name);
    }
    if (margin_is_tie(&duel->margin)) {
        return TEXT("{variant} and {variant} are too close to call", duel->new_name, duel->old_name);
    }
    Text *text = TEXT("{variant} {} ", duel->new_name, margin_verb(&duel->margin));
    add_margin(text, &duel->margin);
    return TEXT_ADD(text, "{variant}", duel->old_name);
}

static void add_outcomes(Text *text, const Duel *duel) {
    unsigned slower = duel->margin.conclusions[CONCLUSION_SLOWER];
    add_whereabouts(TEXT_ADD(text, "Measured on "), duel->problem, duel->cases);
    TEXT_ADD(text, "{}", duel->problem->sample->single_use ? ", preparation included" : "");
    if (slower > 0 && duel->cases->len > 1) {
        TEXT_ADD(text, "; {strong} on {}", "slower", format_count(slower).text);
    }
    TEXT_ADD(text, ".");
}

static void add_memory(Text *text, const Duel *duel) {
    const char *unit = duel->problem->sample->size_unit;
    g_autofree char *old = keeping_describe(&duel->old_keeping, unit);
    g_autofree char *new = keeping_describe(&duel->new_keeping, unit);
    if (old == NULL || new == NULL) {
        return;
    }
    if (!duel->old_keeping.has_index && !duel->new_keeping.has_index) {
        TEXT_ADD(text, " Neither keeps an index.");
    } else if (duel->old_keeping.has_index && duel->memory_shares.most < 1) {
        g_autofree char *shares = range_describe(&duel->memory_shares, format_share);
        TEXT_ADD(text, " {name} keeps {strong} as many bytes.", duel->new_name, shares);
    } else {
        TEXT_ADD(text, " {name} keeps {}; {name} keeps {}.", duel->new_name, new, duel->old_name, old);
    }
}

static void add_difference(Text *text, const Duel *duel) {
    const CaseView *first = duel->cases->pdata[0];
    const char *contract = find_variant(first, duel->new_name)->contract;
    if (g_str_equal(contract, find_variant(first, duel->old_name)->contract)) {
        TEXT_ADD(text, " Both give the {name} answers.", contract);
        return;
    }
    Tally tally = {0};
    for (guint i = 0; i < duel->cases->len; i++) {
        add_judgement(duel->cases->pdata[i], duel->old_name, contract, &tally);
    }
    TEXT_ADD(text, " {name} gives the {name} answers", duel->new_name, contract);
    if (differing_share(&tally) > 0) {
        TEXT_ADD(text, ", from which {name} departs in {} of {}", duel->old_name,
                 format_share(differing_share(&tally)).text, first->measured->answer_noun);
    } else if (tally_total(&tally) > 0) {
        TEXT_ADD(text, ", and here so does {name}", duel->old_name);
    }
    TEXT_ADD(text, ".");
}

static Text *explain(const Duel *duel) {
    Text *text = text_new();
    if (duel->cases->len > 0) {
        add_outcomes(text, duel);
        add_memory(text, duel);
        add_difference(text, duel);
    }
    if (duel->failures > 0) {
        TEXT_ADD(text, "{}One of the two {bad} on {} {}.", text->len > 0 ? " " : "", "failed",
                 format_count(duel->failures).text, duel->failures == 1 ? "case" : "cases");
    }
    return text;
}

static void add_classic(Document *document, const Survey *survey, const ProblemView *problem) {
    const Case *sample = problem->sample;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    Duel duel = {.problem = problem, .old_name = sample->classic_old, .new_name = sample->classic_new, .cases = cases};
    for (guint i = 0; i < problem->cases->len; i++) {
        if (is_duel(problem->cases->pdata[i])) {
            add_case(&duel, survey, problem->cases->pdata[i]);
        }
    }
    if (cases->len + duel.failures > 0) {
        document_add_finding(document, sample->problem, headline(&duel), explain(&duel));
    }
}

void add_classics(Document *document, const Survey *survey) {
    document_add(document, PART_SUBSECTION,
                 TEXT(survey->problems->len > 1 ? "The classic comparisons" : "The classic comparison"), NULL);
    for (guint i = 0; i < survey->problems->len; i++) {
        add_classic(document, survey, survey->problems->pdata[i]);
    }
}

static void plot_contender(Plot *plot, const Survey *survey, const CaseView *view, const char *variant, double row) {
    Series *series = plot_series(plot, variant, palette_look(survey->palette, variant));
    const Measurement *failed = find_failure(view, variant);
    if (failed != NULL) {
        plot_add_failure(plot, series, row, failure_name(failed));
    } else {
        plot_add_mark(plot, series, row, estimate_time(find_variant(view, variant), view->phase));
    }
}

void add_classic_plot(Document *document, const Survey *survey, const ProblemView *problem) {
    const Case *sample = problem->sample;
    if (sample->classic_old == NULL || sample->classic_new == NULL) {
        return;
    }
    g_autofree char *title = g_strdup_printf("%s against %s", sample->classic_old, sample->classic_new);
    g_autofree char *subtitle = g_strdup_printf("%s, %s; speed-ups on the right", sample->problem,
                                                format_threads(main_case(problem)->threads).text);
    Plot *plot = plot_new(PLOT_ROWS, title, subtitle);
    plot->values = axis_new(time_label(sample), UNIT_NANOSECONDS, SPACING_FITTING);
    plot->has_key = true;
    for (guint i = 0; i < problem->cases->len && plot->rows->len < MOST_ROWS; i++) {
        const CaseView *view = problem->cases->pdata[i];
        if (!is_duel(view)) {
            continue;
        }
        double speedup = classic_speedup(survey, view).value;
        if (has_failed(view) || !isnan(speedup)) {
            double row = plot_add_row(plot, view->label, has_failed(view) ? "failed" : format_ratio(speedup).text);
            plot_contender(plot, survey, view, sample->classic_old, row);
            plot_contender(plot, survey, view, sample->classic_new, row);
        }
    }
    g_autofree char *file = g_strdup_printf("classic %s", sample->problem);
    document_add_plot(document, file, plot, NULL);
}
