// The report answers five questions in their order, and keeps the rest for an appendix. Every speed-up is over the
// baseline, or within the pair that a problem names.
#include "harness/report/report.h"

#include "harness/report/survey.h"
#include "harness/results/exports.h"

#include <math.h>

enum {
    MOST_INPUT_ROWS = 18,       // in a plot
    WIDEST_QUERY = 44,          // on a terminal
    MOST_SWEEPS = 3,            // of one kind, for one problem
    FEWEST_FOR_PERCENTILE = 100 // of fewer queries, the 99th is just the slowest
};

static const char *problem_name(const ProblemView *problem) {
    return problem->main->measured->problem;
}

// For a column that a run of one problem does without.
static Text problem_text(const Survey *survey, const ProblemView *problem) {
    return survey->problems->len > 1 ? shown(problem_name(problem)) : NULL;
}

// Such as "walkable, room.png, 1 thread".
static const char *case_subtitle(const CaseView *view) {
    return textf("%s, %s, %s", view->measured->problem, view->label, counted((uint64_t)view->threads, "thread"));
}

// "crashed", "timeout", "worse" and the like.
static const char *failure_name(const Measurement *failed) {
    return failed->check.verdict == VERDICT_IDENTICAL ? "failed" : verdict_name(failed->check.verdict);
}

// Marks the estimate in the variant's series, or else names its failure in the key.
static void plot_variant(Plot *plot, const Survey *survey, const Measurement *variant, double place,
                         Estimate estimate) {
    if (variant != NULL && (!variant->passed || estimate.value > 0)) {
        Series *series =
            plot_series(plot, text_to_plain(variant_text(variant)), variant_look(survey->palette, variant->variant));
        series->failure = variant->passed ? series->failure : failure_name(variant);
        plot_add_mark(plot, series, place, estimate);
    }
}

// The same in a new row, named after the variant.
static void plot_variant_row(Plot *plot, const Survey *survey, const Measurement *variant, const char *remark,
                             Estimate estimate) {
    if (!variant->passed || !isnan(estimate.value)) {
        const char *name = text_to_plain(variant_text(variant));
        const double row = plot_add_row(plot, name, variant->passed ? shown(remark) : failure_name(variant));
        plot_variant(plot, survey, variant, row, estimate);
    }
}

// Are the answers the same?

// Before format 3, only a run of one problem stored findings, and without its name.
static bool is_of(const Finding *finding, const ProblemView *problem) {
    return finding->problem == NULL || g_str_equal(finding->problem, problem_name(problem));
}

static void add_failures(Document *document, const Survey *survey) {
    Part *table =
        TABLE(document, "Failures", NULL, "Problem", "Input", "Variant", "Threads", "Verdict", "What happened");
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (CaseView, view, problem->cases) {
            FOR_EACH (Measurement, variant, view->measured->measurements) {
                if (variant == find_failure(view, variant->variant)) {
                    ROW(table, problem_text(survey, problem), TEXT("{name}", view->label), variant_text(variant),
                        count_text((uint64_t)variant->threads), TEXT("{bad}", failure_name(variant)),
                        shown(describe_failure(view->measured, &variant->check)));
                }
            }
        }
        FOR_EACH (Finding, finding, survey->results->checks) {
            if (finding_fails(finding) && is_of(finding, problem)) {
                ROW(table, problem_text(survey, problem), TEXT("{name}", finding->input),
                    TEXT("{variant}", finding->variant), NULL, TEXT("{bad}", verdict_name(finding->verdict)),
                    shown(finding->summary));
            }
        }
    }
}

// How a variant's answers compare with a contract's, over all cases.
static Tally tally_against(const ProblemView *problem, const char *name, const char *contract) {
    Tally sum = {0};
    FOR_EACH (CaseView, view, problem->cases) {
        const Measurement *variant = find_variant(view, name);
        for (guint i = 0; variant != NULL && i <= variant->differences->len; i++) {
            const Finding *found = i == 0 ? &variant->check : variant->differences->pdata[i - 1];
            if (g_strcmp0(found->against, contract) == 0) {
                tally_merge(&sum, &found->tally);
                break;
            }
        }
    }
    return sum;
}

// All that was checked of a variant against its own reference, on the inputs and on random cases.
typedef struct Standing {
    Tally tally;
    bool fails;
    Verdict fault; // one that is no kind of answer, such as `mends`; else VERDICT_IDENTICAL
} Standing;

static void add_to_standing(Standing *standing, const Finding *finding, bool fails) {
    standing->fails |= fails;
    standing->fault = (int)finding->verdict >= ANSWER_VERDICTS ? finding->verdict : standing->fault;
}

static Standing standing_of(const Survey *survey, const ProblemView *problem, const Measurement *variant) {
    Standing standing = {.tally = tally_against(problem, variant->variant, variant->check.against)};
    FOR_EACH (CaseView, view, problem->cases) {
        const Measurement *own = find_variant(view, variant->variant);
        if (own != NULL) {
            add_to_standing(&standing, &own->check, find_failure(view, variant->variant) != NULL);
        }
    }
    FOR_EACH (Finding, finding, survey->results->checks) {
        if (is_of(finding, problem) && g_str_equal(finding->variant, variant->variant)) {
            add_to_standing(&standing, finding, finding_fails(finding));
            tally_merge(&standing.tally, finding->cases > 0 ? &finding->tally : &(Tally){0});
        }
    }
    return standing;
}

// Variants that give a contract's answers throughout share a row.
static void add_agreement(Part *table, const Survey *survey, const ProblemView *problem, const char *contract) {
    Text agreeing = NULL;
    uint64_t answers = 0;
    FOR_EACH (Measurement, variant, problem->variants) {
        if (g_strcmp0(variant->check.against, contract) != 0 || g_str_equal(variant->contract, CONTRACT_NONE) ||
            (is_users(variant) && g_str_equal(variant->variant, contract))) {
            continue;
        }
        const Standing standing = standing_of(survey, problem, variant);
        const Text found = text_join(standing.fault != VERDICT_IDENTICAL ? verdict_name(standing.fault) : NULL, ", ",
                                     describe_differences(&standing.tally));
        if (standing.fails || !text_is_empty(found) || tally_total(&standing.tally) == 0) {
            ROW(table, problem_text(survey, problem), TEXT("{name}", contract),
                text_join(standing.fails ? TEXT("{bad}", "fails") : NULL, ": ", found),
                TEXT("{variant}", variant->variant), count_text(tally_total(&standing.tally)));
        } else {
            agreeing = text_join(agreeing, ", ", TEXT("{variant}", variant->variant));
            answers += tally_total(&standing.tally);
        }
    }
    if (agreeing != NULL) {
        ROW(table, problem_text(survey, problem), TEXT("{name}", contract), TEXT("{strong}", "identical"), agreeing,
            count_text(answers));
    }
}

// Whatever any variant was compared with.
static GPtrArray *list_contracts(const ProblemView *problem) {
    GPtrArray *contracts = kept_list();
    FOR_EACH (Measurement, variant, problem->variants) {
        for (guint i = 0; i <= variant->differences->len; i++) {
            const Finding *found = i == 0 ? &variant->check : variant->differences->pdata[i - 1];
            if (found->against != NULL) {
                list_add_new(contracts, found->against);
            }
        }
    }
    return contracts;
}

static void add_answers(Document *document, const Survey *survey) {
    document_say(document, PART_SECTION, "Are the answers the same?");
    add_failures(document, survey);
    Part *table = TABLE(document, NULL, "Each variant is checked against the reference of the contract that it claims.",
                        "Problem", "Against", "Result", "Variants", "Answers");
    FOR_EACH (ProblemView, problem, survey->problems) {
        const GPtrArray *contracts = list_contracts(problem);
        FOR_EACH (char, contract, contracts) {
            add_agreement(table, survey, problem, contract);
        }
    }
    add_evidence(document, survey);
}

// How much faster?

static void add_overview_plot(Document *document, const Survey *survey) {
    const bool several = survey->problems->len > 1;
    const CaseView *first = ((const ProblemView *)survey->problems->pdata[0])->main;
    const char *label = several ? "Time per query, or of one use with its preparation" : time_label(first);
    Plot *plot = document_add_plot(document, "overview", NULL,
                                   (Plot){PLOT_ROWS, "Time of each variant",
                                          several ? "On each problem's main input" : case_subtitle(first),
                                          .values = {label, UNIT_NANOSECONDS, SPACING_FITTING}});
    FOR_EACH (ProblemView, problem, survey->problems) {
        if (several) {
            plot_add_row(plot, case_subtitle(problem->main), NULL);
        }
        FOR_EACH (Measurement, variant, problem->main->variants) {
            const Estimate time = estimate_time(variant, problem->main->phase);
            plot_variant_row(plot, survey, variant, time_text(time.value), time);
        }
    }
}

// The named pair, or else all variants, on every input.
static void add_input_plot(Document *document, const Survey *survey, const ProblemView *problem) {
    const Case *main = problem->main->measured;
    const char *const pair[] = {main->classic_old, main->classic_new, main->classic_fair, NULL};
    const bool paired = find_variant(problem->main, pair[0]) != NULL && find_variant(problem->main, pair[1]) != NULL;
    const char *old = find_variant(problem->main, pair[2]) != NULL ? pair[2] : pair[0];
    Plot *plot = document_add_plot(document, textf("inputs %s", main->problem), NULL,
                                   (Plot){PLOT_ROWS,
                                          paired ? textf("%s against %s", pair[1], old) : "Time on each input",
                                          textf("%s%s", main->problem, paired ? "; on the right, the speed-up" : ""),
                                          {time_label(problem->main), UNIT_NANOSECONDS, SPACING_FITTING},
                                          .has_key = true});
    FOR_EACH (CaseView, view, problem->cases) {
        const double speedup = speedup_in(view, pair[1], old).value;
        if (view->measured->trivial != NULL || (paired && isnan(speedup))) {
            continue;
        }
        const double row = plot_add_row(plot, view->label, paired ? ratio_text(speedup) : "");
        FOR_EACH (Measurement, variant, view->variants) {
            if (!paired || g_strv_contains(pair, variant->variant)) {
                plot_variant(plot, survey, variant, row, estimate_time(variant, view->phase));
            }
        }
    }
}

static void add_pairs(Document *document, const Survey *survey) {
    Part *table = TABLE(document, "The classic comparisons", NULL, "Problem", "New", "Old", "Speed-up", "Input");
    FOR_EACH (ProblemView, problem, survey->problems) {
        const CaseView *view = problem->main;
        const char *newer = view->measured->classic_new;
        const char *const older[] = {view->measured->classic_old, view->measured->classic_fair};
        for (size_t i = 0; i < G_N_ELEMENTS(older); i++) {
            const Text speedup = speedup_text(speedup_in(view, newer, older[i]));
            if (speedup != NULL && (survey->problems->len > 1 || !g_str_equal(older[i], view->measured->baseline))) {
                const bool same =
                    g_str_equal(find_variant(view, newer)->contract, find_variant(view, older[i])->contract);
                ROW(table, problem_text(survey, problem), TEXT("{variant}", newer),
                    TEXT("{variant}{aside}", older[i], same ? NULL : "other answers"), speedup,
                    TEXT("{name}", view->label));
            }
        }
    }
}

static Text contract_text(const Measurement *variant) {
    return !variant->passed ? TEXT("{bad}", failure_name(variant))
           : g_str_equal(variant->contract, CONTRACT_NONE)
               ? "approximate"
               : TEXT("{name}{aside}", variant->contract, describe_straying(variant));
}

static Text instructions_text(const Measurement *variant, Phase phase) {
    const double instructions = count_instructions(variant, phase);
    return isnan(instructions) ? NULL : count_text((uint64_t)instructions);
}

static Text against_baseline(const CaseView *view, const Measurement *variant) {
    const Measurement *baseline = baseline_of(view->measured, variant);
    const Text speedup = speedup_text(speedup_over(variant, baseline, view->phase));
    const bool differs = speedup != NULL && g_strcmp0(variant->check.against, baseline->variant) == 0 &&
                         variant->check.verdict != VERDICT_IDENTICAL;
    return variant != baseline       ? text_join(speedup, ", ", differs ? "of other answers" : NULL)
           : view->variants->len > 1 ? "baseline"
                                     : NULL;
}

// The queries after which an index has made up for its preparation.
static Text payback_text(const CaseView *view, const Measurement *variant) {
    const Measurement *baseline = baseline_of(view->measured, variant);
    const double outlay = estimate_time(variant, PHASE_PREPARE).value - estimate_time(baseline, PHASE_PREPARE).value;
    if (view->phase != PHASE_QUERY || !has_index(variant) || !(outlay > 0)) {
        return NULL;
    }
    const double saving = estimate_time(baseline, PHASE_QUERY).value - estimate_time(variant, PHASE_QUERY).value;
    const Conclusion conclusion = conclude(speedup_over(variant, baseline, PHASE_QUERY));
    return conclusion == CONCLUSION_FASTER   ? count_text((uint64_t)fmin(ceil(outlay / saving), MOST_STORED))
           : conclusion == CONCLUSION_SLOWER ? "never"
                                             : "undecided";
}

static Text describe_case(const CaseView *view) {
    const uint64_t queries = view->phase == PHASE_BOTH ? 1 : view->measured->query_count;
    return TEXT("{}{}{aside}", view->measured->description,
                queries > 1                   ? textf("; %s queries", count_text(queries))
                : is_repeated(view->measured) ? "; one input, repeated"
                                              : NULL,
                view->measured->trivial != NULL ? textf("trivial: %s", view->measured->trivial) : NULL);
}

static Text case_title(const CaseView *view) {
    return TEXT("{} on {name}", view->measured->problem, view->label);
}

static void add_speed_table(Document *document, const Survey *survey, const CaseView *view) {
    const char *baseline = view->measured->baseline;
    Part *table =
        TABLE(document, case_title(view), describe_case(view), "Variant", "Answers", time_label(view), "Speed-up",
              "Over all inputs", "At its worst", "Throughput", "Instructions", "Preparation", "Queries to repay it");
    FOR_EACH (Measurement, variant, view->variants) {
        const Speedups all = speedups_of(view->problem, variant->variant, baseline);
        const bool sums_up = !survey->small && all.count > 1 && !g_str_equal(variant->variant, baseline);
        const double worst = sums_up ? speedup_in(all.worst, variant->variant, baseline).value : NAN;
        ROW(table, variant_text(variant), contract_text(variant),
            time_estimate_text(estimate_time(variant, view->phase)), against_baseline(view, variant),
            sums_up ? speedup_text(all.overall) : NULL,
            sums_up ? TEXT("{}{aside}", ratio_text(worst), all.worst->label) : NULL,
            throughput_text(view->measured, variant), instructions_text(variant, view->phase),
            has_index(variant) ? time_text(estimate_time(variant, PHASE_PREPARE).value) : NULL,
            payback_text(view, variant));
    }
}

static void add_speed(Document *document, const Survey *survey) {
    document_add(document, PART_SECTION, "How much faster?",
                 TEXT("At the fewest threads that ran, and against the baseline. A speed-up is undecided if its 95% "
                      "interval comes within {} of 1.",
                      share_text(NOISE_MARGIN)));
    add_pairs(document, survey);
    add_overview_plot(document, survey);
    FOR_EACH (ProblemView, problem, survey->problems) {
        if (problem->cases->len > 1 && problem->cases->len <= MOST_INPUT_ROWS) {
            add_input_plot(document, survey, problem);
        }
    }
    FOR_EACH (CaseView, view, survey->featured) {
        add_speed_table(document, survey, view);
    }
}

// How much memory?

static void add_memory_plot(Document *document, const Survey *survey, const CaseView *view) {
    Plot *plot =
        document_add_plot(document, textf("memory %s %s", view->measured->problem, view->label), NULL,
                          (Plot){PLOT_POINTS, "Time against memory", case_subtitle(view),
                                 .values = {time_label(view), UNIT_NANOSECONDS, SPACING_LOG},
                                 .places = {"Kept; lower and farther left is better", UNIT_BYTES, SPACING_LOG}});
    bool any_index = false;
    FOR_EACH (Measurement, variant, view->variants) {
        if (variant->passed && variant->kept_bytes >= 0) {
            plot_variant(plot, survey, variant, has_index(variant) ? (double)variant->kept_bytes : 0,
                         estimate_time(variant, view->phase));
            any_index |= has_index(variant);
        }
    }
    if (!any_index || plot->series->len < 2) {
        g_ptr_array_set_size(plot->series, 0);
    }
}

static void add_memory_table(Document *document, const CaseView *view) {
    Part *table = TABLE(document, case_title(view), NULL, "Variant", "Keeps", "Scratch", "Peak", "Resident",
                        "Allocations for a call", "Page faults for a call");
    FOR_EACH (Measurement, variant, view->variants) {
        if (variant->query->len > 0) {
            ROW(table, variant_text(variant), bytes_text(variant->kept_bytes), bytes_text(variant->scratch_bytes),
                bytes_text(variant->peak_bytes), bytes_text(variant->resident_bytes), mean_text(variant->allocations),
                mean_text(variant->page_faults));
        }
    }
}

// How does it scale?

static double extent(const CaseView *view, bool by_scale) {
    return by_scale ? view->measured->scale : (double)view->measured->size;
}

// Cases of one name differ in nothing but their extent. Times from different machines never share a line.
static const char *sweep_name(const Survey *survey, const CaseView *view, bool by_scale) {
    const Case *measured = view->measured;
    const char *family = by_scale ? view->input : measured->series;
    return textf("%s%s%s%s, %s", measured->problem, family != NULL ? textf(", %s", family) : "",
                 !by_scale && (measured->scaled || measured->scale != 1) ? textf(", scale %g", measured->scale) : "",
                 survey->results->machines->len > 1 ? textf(", machine %u", measured->machine + 1) : "",
                 counted((uint64_t)view->threads, "thread"));
}

static void add_sweep(Document *document, const Survey *survey, const GPtrArray *sweep, bool by_scale, Phase phase) {
    const CaseView *first = sweep->pdata[0];
    const char *measure = phase == PHASE_PREPARE ? "Preparation" : time_label(first);
    const char *against = by_scale ? "scale" : "size", *name = sweep_name(survey, first, by_scale);
    const char *file = textf("%s %s %.*s", against, phase == PHASE_PREPARE ? "preparation" : "",
                             (int)(strrchr(name, ',') - name), name);
    const char *label = by_scale ? "Scale" : textf("Size in %ss", shown(first->measured->size_unit));
    // Unrelated inputs differ in more than size, which lines between them would hide.
    const PlotKind kind = by_scale || first->measured->series != NULL ? PLOT_LINES : PLOT_POINTS;
    Plot *plot = document_add_plot(document, file, NULL,
                                   (Plot){kind, textf("%s against %s", measure, against), name,
                                          .values = {measure, UNIT_NANOSECONDS, SPACING_LOG},
                                          .places = {label, UNIT_NUMBER, SPACING_LOG}});
    FOR_EACH (CaseView, view, sweep) {
        FOR_EACH (Measurement, variant, view->variants) {
            if (phase != PHASE_PREPARE || has_index(variant)) {
                plot_variant(plot, survey, variant, extent(view, by_scale), estimate_time(variant, phase));
            }
        }
    }
}

static void add_sweeps(Document *document, const Survey *survey, const ProblemView *problem, bool by_scale) {
    GPtrArray *sweeps = kept_list();
    GHashTable *by_name = kept_table();
    FOR_EACH (CaseView, view, problem->cases) {
        const char *name = sweep_name(survey, view, by_scale);
        const bool outside_series = view->measured->series == NULL && problem->main->measured->series != NULL;
        if (view->measured->trivial != NULL || (outside_series && !by_scale)) {
            continue;
        }
        if (!g_hash_table_contains(by_name, name)) {
            list_add(sweeps, kept_list());
            g_hash_table_insert(by_name, (void *)name, sweeps->pdata[sweeps->len - 1]);
        }
        list_add(g_hash_table_lookup(by_name, name), view);
    }
    unsigned added = 0;
    FOR_EACH (GPtrArray, sweep, sweeps) {
        const CaseView *first = sweep->pdata[0];
        bool varies = false;
        FOR_EACH (CaseView, view, sweep) {
            varies |= extent(view, by_scale) != extent(first, by_scale);
        }
        if (varies && added++ < MOST_SWEEPS) {
            add_sweep(document, survey, sweep, by_scale, first->phase);
            if (first->phase == PHASE_QUERY) {
                add_sweep(document, survey, sweep, by_scale, PHASE_PREPARE);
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
    const char *subtitle = textf("%s, %s", view->measured->problem, view->label);
    const char *label = textf("Speed-up over %s; the ideal on %d is %.3g×", counted((uint64_t)view->threads, "thread"),
                              view->most_threads, (double)view->most_threads / view->threads);
    const char *title = textf("%s on more threads", phase == PHASE_PREPARE ? "Preparation" : time_label(view));
    Plot *plot =
        document_add_plot(document, textf("threads %s %s", phase == PHASE_PREPARE ? "preparation" : "", subtitle), NULL,
                          (Plot){rows ? PLOT_ROWS : PLOT_LINES, title, subtitle,
                                 .values = {label, UNIT_RATIO, rows ? SPACING_LINEAR : SPACING_FITTING},
                                 .places = {"Threads", UNIT_NUMBER, SPACING_DOUBLING}});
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
            plot_variant_row(plot, survey, variant, ratio_text(gain.value), gain);
        }
    }
}

// What a problem stored with its cases

static void add_exhibit_table(Document *document, const Survey *survey, const Exhibit *exhibit) {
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
    return (Axis){is_time ? text_start(label, strlen(label) - strlen(" (ns)")) : label,
                  is_time ? UNIT_NANOSECONDS : UNIT_NUMBER, log ? SPACING_LOG : SPACING_LINEAR};
}

static void add_exhibit(Document *document, const Survey *survey, const CaseView *view, const Exhibit *exhibit) {
    const char *subtitle = textf("%s, %s", view->measured->problem, view->input);
    if (exhibit->kind != EXHIBIT_CHART) {
        document_add(document, PART_TOPIC, TEXT("{}: {name}", exhibit->title, view->label), shown(exhibit->caption));
        FOR_EACH (Panel, panel, exhibit->panels) {
            Part *picture = document_add(document, PART_PICTURE, shown(panel->label), shown(panel->label));
            picture->image.text = g_bytes_get_data(panel->png, &picture->image.length);
            picture->file = textf("picture %s %s", subtitle, exhibit->title);
        }
        add_exhibit_table(document, survey, exhibit);
        return;
    }
    Plot *plot = document_add_plot(document, textf("study %s %s", subtitle, exhibit->title), shown(exhibit->caption),
                                   (Plot){PLOT_LINES, exhibit->title, subtitle,
                                          .values = chart_axis(shown(exhibit->y_label), exhibit->log_y),
                                          .places = chart_axis(shown(exhibit->x_label), exhibit->log_x)});
    FOR_EACH (ChartSeries, stored, exhibit->series) {
        const bool is_variant = g_hash_table_contains(survey->palette, shown(stored->name));
        Series *series =
            plot_series(plot, stored->name,
                        is_variant ? variant_look(survey->palette, stored->name) : other_look(plot->series->len));
        FOR_VALUES (ChartPoint, chartpoint, stored->points) {
            const ChartPoint point = *chartpoint;
            plot_add_mark(plot, series, point.x, (Estimate){point.y, point.y, point.y});
        }
    }
}

static guint count_content(const Exhibit *exhibit) {
    guint count = exhibit->panels->len + exhibit->rows->len;
    FOR_EACH (ChartSeries, series, exhibit->series) {
        count += series->points->len;
    }
    return count;
}

typedef enum Shelf {
    SHELF_TIMES,  // charts of them, which show how it scales
    SHELF_CHARTS, // the others
    SHELF_OTHERS,
} Shelf;

static Shelf shelf_of(const Exhibit *exhibit) {
    return exhibit->kind != EXHIBIT_CHART                ? SHELF_OTHERS
           : g_str_has_suffix(exhibit->y_label, " (ns)") ? SHELF_TIMES
                                                         : SHELF_CHARTS;
}

// In a large run, the first of the fullest exhibits of a title stands for all. The other tables are for the appendix,
// and the other charts and pictures stay in results.json.
static void add_exhibits(Document *document, const Survey *survey, Shelf shelf) {
    FOR_EACH (ProblemView, problem, survey->problems) {
        GHashTable *fullest = kept_table();
        FOR_EACH (CaseView, view, problem->cases) {
            FOR_EACH (Exhibit, exhibit, view->measured->exhibits) {
                const Exhibit *other = g_hash_table_lookup(fullest, exhibit->title);
                if (other == NULL || count_content(exhibit) > count_content(other)) {
                    g_hash_table_insert(fullest, (void *)exhibit->title, (void *)exhibit);
                }
            }
        }
        FOR_EACH (CaseView, view, problem->cases) {
            FOR_EACH (Exhibit, exhibit, view->measured->exhibits) {
                const bool stands = survey->small || exhibit == g_hash_table_lookup(fullest, exhibit->title);
                if (shelf_of(exhibit) == shelf &&
                    (document->in_appendix ? !stands && exhibit->kind == EXHIBIT_TABLE : stands)) {
                    add_exhibit(document, survey, view, exhibit);
                }
            }
        }
    }
}

// Where does the legacy code go wrong?

// Against the exact answers, or else against the other contracts. Returns whether there is any difference.
static bool add_differences(Document *document, const Survey *survey, Text title, bool from_exact) {
    Part *table = TABLE(document, title, NULL, "Problem", "Variant", "Against", "Answers", "Of which",
                        "Mean error of a miss", "Largest");
    FOR_EACH (ProblemView, problem, survey->problems) {
        const GPtrArray *contracts = list_contracts(problem);
        FOR_EACH (char, contract, contracts) {
            FOR_EACH (Measurement, variant, problem->variants) {
                const Tally tally = tally_against(problem, variant->variant, contract);
                const bool is_claimed =
                    g_strcmp0(variant->check.against, contract) == 0 && !g_str_equal(variant->contract, CONTRACT_NONE);
                if (is_claimed || tally_total(&tally) == 0 || g_str_equal(contract, CONTRACT_EXACT) != from_exact) {
                    continue;
                }
                const char *differences = describe_differences(&tally), *unit = problem->main->measured->error_unit;
                const double mean = tally.error_sum / (double)MAX(tally.sized, 1);
                ROW(table, problem_text(survey, problem), TEXT("{variant}", variant->variant),
                    from_exact ? NULL : TEXT("{name}", contract), count_text(tally_total(&tally)),
                    *differences != '\0' ? differences : "all identical",
                    tally.sized > 0 ? TEXT("{} {}", format_rounded(mean).text, unit) : NULL,
                    tally.sized > 0 ? shown(format_rounded(tally.error_max).text) : NULL);
            }
        }
    }
    return table->rows->len > 1;
}

// The appendix, and the terminal

// The measurements on more than so many threads.
static void add_measurements(Document *document, const CaseView *view, int32_t threads) {
    const bool once = view->phase == PHASE_BOTH;
    Part *table = TABLE(document, NULL, NULL, "Variant", "Answers", "Threads", "Prepare", once ? "Use" : "Query",
                        "Throughput", "Instructions", "Keeps", "Peak", once ? "Speed-up with preparation" : "Speed-up");
    FOR_EACH (Measurement, variant, view->measured->measurements) {
        const bool shrunk = variant->team > 0 && variant->team != variant->threads;
        if (variant->threads > threads) {
            ROW(table, variant_text(variant), contract_text(variant),
                TEXT("{}{aside}", count_text((uint64_t)variant->threads),
                     shrunk ? textf("%d ran", variant->team) : NULL),
                time_text(estimate_time(variant, PHASE_PREPARE).value),
                time_text(estimate_time(variant, PHASE_QUERY).value), throughput_text(view->measured, variant),
                instructions_text(variant, view->phase), bytes_text(variant->kept_bytes),
                bytes_text(variant->peak_bytes), against_baseline(view, variant));
        }
    }
}

static void add_single_times(Document *document, const CaseView *view, long widest) {
    Part *table = TABLE(document, "Queries timed one by one", NULL, "Variant", "Queries", "Median", "99th percentile",
                        "Slowest", "Slowest query");
    FOR_EACH (Measurement, variant, view->variants) {
        const Latency *latency = &variant->latency;
        if (latency->queries > 0) {
            ROW(table, variant_text(variant), count_text(latency->queries), time_text(latency->median_ns),
                latency->queries < FEWEST_FOR_PERCENTILE ? "too few" : time_text(latency->p99_ns),
                time_text(latency->slowest_ns), TEXT("{name}", shorten(shown(latency->slowest_query), widest)));
        }
    }
}

static void add_appendix(Document *document, const Survey *survey) {
    document->in_appendix = !survey->small;
    document_add(document, PART_SECTION, "Appendix",
                 "The other measurements. A slow variant gets through fewer queries, so its worst may be worse still.");
    FOR_EACH (CaseView, view, survey->cases) {
        const bool featured = g_ptr_array_find(survey->featured, view, NULL);
        document_add(document, survey->small ? PART_TOPIC : PART_FOLD, case_title(view),
                     featured ? NULL : describe_case(view));
        add_measurements(document, view, featured ? view->threads : 0);
        add_single_times(document, view, G_MAXSHORT);
    }
    document_say(document, PART_TOPIC, "Against the other contracts");
    add_differences(document, survey, NULL, false);
    if (!survey->small) {
        add_exhibits(document, survey, SHELF_OTHERS);
    }
    document->in_appendix = false;
}

static void add_provenance(Document *document, const Survey *survey) {
    const Results *results = survey->results;
    document_say(document, PART_SECTION, "Machine and command");
    for (guint i = 0; i < results->machines->len; i++) {
        const Machine *machine = results->machines->pdata[i];
        document_say(document, PART_ITEM,
                     TEXT("{strong} {}; {}; {} of memory; {}. Usable: {}, {}. Code path: {}.{}",
                          results->machines->len > 1 ? textf("Machine %u:", i + 1) : "Machine:", machine->processor,
                          machine->topology, format_bytes((double)machine->memory_bytes).text, machine->system,
                          counted((uint64_t)machine->usable_cores, "core"),
                          counted((uint64_t)machine->usable_threads, "thread"), machine->code_path,
                          isnan(machine->load) ? NULL : textf(" Load at the start: %.2f.", machine->load)));
    }
    const Build *build = &results->build;
    document_say(document, PART_ITEM,
                 TEXT("{strong} isobench {}, commit {name}, {}, {name}.", "Build:", build->version, build->commit,
                      build->compiler, build->flags));
    GHashTable *listed = kept_table();
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (Measurement, variant, problem->variants) {
            const PluginBuild *plugin = &variant->plugin;
            if (plugin->recipe != NULL && (plugin->checksum == NULL || set_add(listed, plugin->checksum))) {
                document_say(document, PART_ITEM,
                             TEXT("{strong} {variant}, by {name}{aside}.", "Plug-in:", variant->variant, plugin->recipe,
                                  plugin->compiler));
            }
        }
    }
    document_say(document, PART_ITEM,
                 TEXT("{strong} started {}, with seed {name}. To repeat it:", "Run:", results->started,
                      textf("%" G_GUINT64_FORMAT, results->seed)));
    document_say(document, PART_VERBATIM, TEXT("{} -o repeated", results->command));
}

static void add_questions(Document *document, const Survey *survey) {
    add_answers(document, survey);
    add_speed(document, survey);

    document_say(document, PART_SECTION, "How much memory?");
    FOR_EACH (CaseView, view, survey->featured) {
        add_memory_plot(document, survey, view);
    }
    FOR_EACH (CaseView, view, survey->featured) {
        add_memory_table(document, view);
    }

    document_say(document, PART_SECTION, "How does it scale?");
    FOR_EACH (ProblemView, problem, survey->problems) {
        add_sweeps(document, survey, problem, false);
        add_sweeps(document, survey, problem, true);
    }
    add_exhibits(document, survey, SHELF_TIMES);
    FOR_EACH (CaseView, view, survey->featured) {
        if (view->most_threads > view->threads) {
            add_thread_plot(document, survey, view, view->phase);
        }
        if (view->most_threads > view->threads && view->phase == PHASE_QUERY) {
            add_thread_plot(document, survey, view, PHASE_PREPARE);
        }
    }

    Part *heading = document_say(document, PART_SECTION, "Studies");
    if (add_differences(document, survey, TEXT("Against the {name} answers", CONTRACT_EXACT), true)) {
        heading->text = "Where does the legacy code go wrong?";
    }
    add_exhibits(document, survey, SHELF_CHARTS);
    add_exhibits(document, survey, SHELF_OTHERS);
    add_appendix(document, survey);
}

static Document *compose(const Survey *survey) {
    Document *document = document_new();
    document->palette = survey->palette;
    const Results *results = survey->results;
    const ProblemView *only = survey->problems->len == 1 ? survey->problems->pdata[0] : NULL;
    const Case *main = only != NULL ? only->main->measured : &(Case){0};
    const Text extent = TEXT("{} · {}", counted(results->cases->len, "case"), textf("%.10s", results->started));
    document_add(document, PART_TITLE, text_join("isobench report", ": ", shown(main->problem)),
                 text_join(shown(main->problem_summary), " · ", extent));
    if (survey->problems->len == 0) {
        add_summary(document, survey, false);
    } else {
        add_verdict(document, survey);
        add_notices(document, survey);
        add_questions(document, survey);
    }
    add_provenance(document, survey);
    return document;
}

bool report_write(const Results *results, const char *folder, bool trimmed, GError **error) {
    const Survey *survey = survey_new(results);
    Document *document = compose(survey), *summary = document_new();
    add_summary(summary, survey, false);
    const bool written =
        results_export(results, folder, error) && plot_folder_write(document, folder, trimmed, error) &&
        save_html(document, folder, "report.html", error) && save_markdown(document, folder, "report.md", error) &&
        save_markdown(summary, folder, "summary.md", error);
    return written;
}

void report_print(const Results *results, const char *folder, FILE *stream) {
    const Survey *survey = survey_new(results);
    Document *document = document_new();
    FOR_EACH (CaseView, view, survey->cases) {
        document_add(document, PART_TOPIC, case_title(view), describe_case(view));
        add_measurements(document, view, 0);
        if (survey->small) {
            add_single_times(document, view, WIDEST_QUERY);
        }
    }
    document_say(document, PART_PARAGRAPH, TEXT("Report: {}", PATH(folder, "report.html")));
    add_summary(document, survey, true);
    render_console(document, stream);
}
