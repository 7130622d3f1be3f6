// What people paste into a pull request: the comparison that was asked for, in at most 40 lines.
#include "harness/report/sections.h"
#include "harness/results/gate.h"

#include <math.h>

enum {
    MOST_LINES = 40,
    LINES_AFTER_COUNTEREXAMPLE = 11, // its fences, its two sentences, and the command
    MOST_REMARKS = 4,
    MOST_ROWS = 12,
    MOST_ROWS_BESIDE_COUNTEREXAMPLE = 3,
};

// One variant against its baseline, over all of a problem's cases.
typedef struct Contrast {
    const char *variant, *baseline, *against;
    const CaseView *first, *worst, *best, *largest; // the last three are NULL if nothing was timed
    Tally on_inputs, on_random;
    unsigned inputs, random_cases, timed;
    Text failure;
    bool may_differ; // each was judged by a contract of its own, or the baseline strays from theirs
    double log_instructions;
} Contrast;

static Estimate speedup_in(const Contrast *comparison, const CaseView *view) {
    return speedup_over(find_variant(view, comparison->variant), find_variant(view, comparison->baseline), view->phase);
}

static void add_case(Contrast *sum, const CaseView *view) {
    const Measurement *variant = find_variant(view, sum->variant), *baseline = find_variant(view, sum->baseline);
    if (variant == NULL || baseline == NULL) {
        return;
    }
    const Measurement *failed = find_failure(view, sum->variant);
    if (failed != NULL && sum->failure == NULL) {
        sum->failure = TEXT("{bad} on {name}: {}", failure_name(failed), view->label,
                            describe_failure(view->measured, &failed->check));
    }
    sum->first = sum->first != NULL ? sum->first : view;
    sum->against = variant->check.against;
    sum->inputs += tally_total(&variant->check.tally) > 0;
    tally_merge(&sum->on_inputs, &variant->check.tally);
    sum->may_differ |=
        g_strcmp0(sum->against, sum->baseline) != 0 &&
        (g_strcmp0(sum->against, baseline->check.against) != 0 || baseline->check.verdict != VERDICT_IDENTICAL);
    const double speedup = speedup_in(sum, view).value;
    if (!isnan(speedup) && view->measured->trivial == NULL) {
        sum->worst = sum->timed == 0 || speedup < speedup_in(sum, sum->worst).value ? view : sum->worst;
        sum->best = sum->timed == 0 || speedup > speedup_in(sum, sum->best).value ? view : sum->best;
        sum->largest = sum->timed == 0 || variant->peak_bytes > find_variant(sum->largest, sum->variant)->peak_bytes
                           ? view
                           : sum->largest;
        sum->log_instructions +=
            log(count_instructions(variant, view->phase) / count_instructions(baseline, view->phase));
        sum->timed++;
    }
}

static Contrast compare(const Survey *survey, const char *variant, const char *baseline) {
    Contrast sum = {variant, baseline, .against = baseline};
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (CaseView, view, problem->cases) {
            add_case(&sum, view);
        }
    }
    FOR_EACH (Check, check, survey->results->checks) {
        if (g_str_equal(check->variant, variant) && check->random_cases > 0) {
            tally_merge(&sum.on_random, &check->judgement.tally);
            sum.random_cases += check->random_cases;
            sum.failure = check->passed ? sum.failure
                                        : TEXT("{bad} on random cases: {}", verdict_name(check->judgement.verdict),
                                               check->judgement.detail);
        }
    }
    return sum;
}

static int compare_by_interest(const void *left, const void *right) {
    return (((const Contrast *)right)->failure != NULL) - (((const Contrast *)left)->failure != NULL);
}

// The user's variants, or all if there are none; those that failed first.
static GArray *list_comparisons(const Survey *survey) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Contrast));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int any = 0; any <= 1 && list->len == 0 && survey->problems->len == 1; any++) {
        FOR_EACH (CaseView, view, ((const ProblemView *)survey->problems->pdata[0])->cases) {
            FOR_EACH (Measurement, variant, view->variants) {
                if ((any || is_users(variant)) && !g_str_equal(variant->variant, view->measured->baseline) &&
                    g_hash_table_add(seen, variant->variant)) {
                    g_array_append_vals(list, (Contrast[]){compare(survey, variant->variant, view->measured->baseline)},
                                        1);
                }
            }
        }
    }
    FOR_EACH (Check, check, survey->results->checks) {
        if (survey->problems->len == 0 && g_hash_table_add(seen, check->variant)) {
            g_array_append_vals(list, (Contrast[]){compare(survey, check->variant, check->judgement.against)}, 1);
        }
    }
    g_array_sort(list, compare_by_interest);
    return list;
}

static Estimate overall(const Survey *survey, const Contrast *sum, int32_t threads, Phase phase) {
    return estimate_overall(survey->results, sum->variant, sum->baseline, threads, phase);
}

static Text claim(const Survey *survey, const Contrast *sum) {
    if (sum->failure != NULL || sum->timed == 0) {
        return sum->failure != NULL
                   ? TEXT("{variant} fails the check against {variant}", sum->variant, sum->against)
                   : TEXT("{variant} could not be timed against {variant}", sum->variant, sum->baseline);
    }
    const bool same =
        !sum->may_differ && MAX(tally_verdict(&sum->on_inputs), tally_verdict(&sum->on_random)) == VERDICT_IDENTICAL;
    const Estimate speedup = overall(survey, sum, sum->first->threads, sum->first->phase);
    const Conclusion conclusion = conclude(speedup);
    return TEXT("{variant} {} {variant}: {text}", sum->variant,
                words("%s %s", same ? "gives the same answers, and" : "may give other answers, and",
                      conclusion == CONCLUSION_FASTER   ? "is faster than"
                      : conclusion == CONCLUSION_SLOWER ? "is slower than"
                                                        : "is not clearly faster or slower than"),
                sum->baseline, speedup_text(speedup));
}

static Text tally_text(const Tally *tally, unsigned cases, const char *noun) {
    const char *differences = describe_differences(tally);
    return cases == 0 ? NULL
                      : words("%s on %s, %s", count_text(tally_total(tally)), counted(cases, noun),
                              *differences != '\0' ? differences : "all identical");
}

static Text answers_text(const Contrast *sum) {
    return sum->failure != NULL ? sum->failure
                                : text_join(tally_text(&sum->on_inputs, sum->inputs, "input"), "; ",
                                            tally_text(&sum->on_random, sum->random_cases, "random case"));
}

static Text extreme_text(const Contrast *sum, const CaseView *view) {
    return sum->timed > 1 ? TEXT("{text} on {name}", speedup_text(speedup_in(sum, view)), view->label) : NULL;
}

static Text both_times(const Contrast *sum, const CaseView *view) {
    const Measurement *variant = find_variant(view, sum->variant), *baseline = find_variant(view, sum->baseline);
    return TEXT("{}{aside} against {}{aside}", time_text(estimate_time(variant, view->phase).value),
                throughput_text(view->measured, variant), time_text(estimate_time(baseline, view->phase).value),
                throughput_text(view->measured, baseline));
}

static Text memory_text(const Contrast *sum) {
    const Measurement *variant = sum->timed > 0 ? find_variant(sum->largest, sum->variant) : NULL;
    const Measurement *baseline = sum->timed > 0 ? find_variant(sum->largest, sum->baseline) : NULL;
    return variant == NULL || baseline == NULL || MIN(variant->peak_bytes, baseline->peak_bytes) < 0
               ? NULL
               : TEXT("keeps {} against {}; at its peak {} against {}", bytes_text(variant->kept_bytes),
                      bytes_text(baseline->kept_bytes), bytes_text(variant->peak_bytes),
                      bytes_text(baseline->peak_bytes));
}

static void add_item(Document *document, Text label, Text content) {
    if (!text_is_empty(content)) {
        document_add(document, PART_ITEM, TEXT("{text}: {text}", label, content), NULL);
    }
}

static void add_comparison(Document *document, const Survey *survey, const Contrast *sum) {
    add_item(document, TEXT("Answers, against {name}", sum->against), answers_text(sum));
    if (sum->timed == 0) {
        return;
    }
    const CaseView *first = sum->first;
    if (sum->timed == 1) {
        add_item(document, TEXT("{} on {name}", time_label(first), sum->best->label), both_times(sum, sum->best));
    } else {
        add_item(document, words("Worst of %s", counted(sum->timed, "input")),
                 text_join(extreme_text(sum, sum->worst), ", ", both_times(sum, sum->worst)));
        add_item(document, "Best", text_join(extreme_text(sum, sum->best), ", ", both_times(sum, sum->best)));
    }
    if (first->most_threads > first->threads) {
        add_item(document, words("On %d threads", first->most_threads),
                 speedup_text(overall(survey, sum, first->most_threads, first->phase)));
    }
    if (first->phase == PHASE_QUERY &&
        (has_index(find_variant(first, sum->variant)) || has_index(find_variant(first, sum->baseline)))) {
        add_item(document, "Preparation", speedup_text(overall(survey, sum, first->threads, PHASE_PREPARE)));
    }
    add_item(document, "Instructions",
             isnan(sum->log_instructions) ? NULL : words("%+.1f%%", 100 * expm1(sum->log_instructions / sum->timed)));
    add_item(document, sum->timed > 1 ? TEXT("Memory, on {name}", sum->largest->label) : "Memory", memory_text(sum));
}

static void add_comparisons(Document *document, const Survey *survey, const GArray *list, guint most) {
    Part *table = TABLE(document, NULL, list->len > most ? words("The report has %u more.", list->len - most) : NULL,
                        "Variant", "Against", "Answers", "Speed-up", "Worst", "Best", "Memory");
    for (guint i = 0; i < MIN(list->len, most); i++) {
        const Contrast *sum = &g_array_index(list, Contrast, i);
        ROW(table, TEXT("{variant}", sum->variant), TEXT("{variant}", sum->baseline),
            TEXT("{text}{aside}", answers_text(sum),
                 sum->may_differ && sum->failure == NULL ? words("against %s", sum->against) : NULL),
            sum->timed > 0 ? speedup_text(overall(survey, sum, sum->first->threads, sum->first->phase)) : NULL,
            extreme_text(sum, sum->worst), extreme_text(sum, sum->best), memory_text(sum));
    }
}

// Failures that no comparison has told, then what the gate found.
static void add_remarks(Document *document, const Survey *survey, bool all_failures, guint most) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Case, measured, survey->results->cases) {
        FOR_EACH (Measurement, variant, measured->measurements) {
            if (!variant->passed && (all_failures || g_str_equal(variant->variant, measured->baseline))) {
                g_ptr_array_add(lines,
                                g_strdup_printf("failed: %s: %s: %s", keep(case_label(measured, variant->threads)),
                                                variant->variant, describe_failure(measured, &variant->check)));
            }
        }
    }
    if (survey->problems->len > 0) {
        gate_judge_run(survey->results, lines);
    }
    for (guint i = 0; i < MIN(lines->len, most); i++) {

        document_add(document, PART_ITEM,
                     TEXT("{}{aside}", lines->pdata[i],
                          i + 1 == most && lines->len > i + 1 ? words("and %u more", lines->len - i - 1) : NULL),
                     NULL);
    }
}

static void add_counterexample(Document *document, const Check *check) {
    g_autoptr(GString) so_far = render_markdown(document);
    g_auto(GStrv) lines = g_strsplit(check->smallest, "\n", -1);
    int room = MOST_LINES - LINES_AFTER_COUNTEREXAMPLE - (int)g_string_replace(so_far, "\n", "\n", 0);
    document_add(document, PART_PARAGRAPH,
                 TEXT("The smallest case on which {variant} fails{text}:", check->variant,
                      check->replay != NULL ? TEXT(", which {name} runs again", check->replay) : NULL),
                 NULL);
    for (char **line = lines; *line != NULL && room > 0; line++) {
        if (**line != '\0') {
            document_add(document, PART_VERBATIM, --room == 0 && line[1] != NULL ? "…" : shown(*line), NULL);
        }
    }
}

void add_summary(Document *document, const Survey *survey, bool on_terminal) {
    const Results *results = survey->results;
    const Check *shrunk = NULL;
    FOR_EACH (Check, check, results->checks) {
        shrunk = shrunk == NULL && check->smallest != NULL ? check : shrunk;
    }
    g_autoptr(GArray) list = list_comparisons(survey);
    const Contrast *first = list->len > 0 ? &g_array_index(list, Contrast, 0) : NULL;
    const Text method =
        first == NULL || first->timed == 0
            ? NULL
            : words("%s on %s%s%s, with 95%% intervals.", time_label(first->first),
                    counted((uint64_t)first->first->threads, "thread"), results->cold ? " with cold caches" : "",
                    first->timed > 1 ? ", as the geometric mean over the inputs" : "");
    document_add(document, PART_CLAIM,
                 list->len == 1 || (first != NULL && first->failure != NULL) ? claim(survey, first)
                 : list->len > 1 ? words("%u variants pass their checks", list->len)
                                 : "Summary",
                 text_join(shown(results->revisions), " ", method));
    add_notices(document, survey);
    if (list->len == 1) {
        add_comparison(document, survey, first);
    } else if (list->len > 1) {
        add_comparisons(document, survey, list, shrunk != NULL ? MOST_ROWS_BESIDE_COUNTEREXAMPLE : MOST_ROWS);
    } else {
        add_champions(document, survey);
    }
    add_remarks(document, survey, list->len == 0, on_terminal ? G_MAXUINT : MOST_REMARKS);
    if (shrunk != NULL) {
        add_counterexample(document, shrunk);
    }
    document_add(document, PART_PARAGRAPH, "To repeat it:", NULL);
    document_add(document, PART_VERBATIM, TEXT("{} -o repeated", results->command), NULL);
}
