// What people paste into a pull request: the comparison that was asked for, in at most 40 lines.
#include "harness/report/survey.h"
#include "harness/results/gate.h"
#include "harness/system/words.h"

#include <math.h>

enum {
    MOST_LINES = 40,
    LINES_AFTER_COUNTEREXAMPLE = 11, // its fences, its two sentences, and the command
    MOST_REMARKS = 4,
    MOST_ROWS = 12,
    MOST_ROWS_BESIDE_COUNTEREXAMPLE = 3,
};

static void add_missing_cases(Document *document, const Results *results) {
    guint first = 0;
    while (first < results->cases->len && ((const Case *)results->cases->pdata[first])->number == first) {
        first++;
    }
    if (first < results->plan->len) {
        const Text remedy = results->shard_count > 1
                                ? TEXT("It is shard {} of {}; {name} joins the shards.", count_text(results->shard),
                                       count_text(results->shard_count), "isobench merge")
                                : TEXT("The same command with {name} completes it.", "--resume");
        document_say(document, PART_NOTICE,
                     TEXT("{strong} It lacks {} of {}, first {name}. {text}", "This run is incomplete.",
                          count_text(results->plan->len - results->cases->len), counted(results->plan->len, "case"),
                          results->plan->pdata[first], remedy));
    }
}

void add_notices(Document *document, const Survey *survey) {
    const Results *results = survey->results;
    // After a failure on random cases, nothing is meant to be timed.
    if (results->cases->len > 0 || results->checks->len == 0) {
        add_missing_cases(document, results);
    }
    Text warnings = NULL;
    if (results->format == 1) {
        warnings =
            "this run is in format 1, whose old estimator took the wall time of too few queries to see rare ones";
    }
    if (results->machines->len > 1) {
        warnings = text_join(warnings, "; ", "the run spans several machines, so compare times only within one");
    }
    g_autoptr(GHashTable) warned = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Machine, machine, results->machines) {
        FOR_EACH (char, warning, machine->warnings) {
            warnings = text_join(warnings, "; ", g_hash_table_add(warned, (void *)warning) ? shown(warning) : NULL);
        }
    }
    const Case *trivial = NULL;
    unsigned trivial_count = 0;
    FOR_EACH (Case, measured, results->cases) {
        trivial = measured->trivial != NULL && trivial_count++ == 0 ? measured : trivial;
        FOR_EACH (Measurement, variant, measured->measurements) {
            FOR_EACH (char, warning, variant->warnings) {
                // Once for all cases, which differ only in its figures.
                const char *kind = words("%s %.*s", variant->variant, (int)strcspn(warning, G_CSET_DIGITS), warning);
                if (g_hash_table_add(warned, (void *)kind)) {
                    warnings = text_join(warnings, "; ", TEXT("{variant} {}", variant->variant, warning));
                }
            }
        }
    }
    if (trivial != NULL) {
        warnings = text_join(warnings, "; ",
                             TEXT("the conclusions leave out {}, first {name}{aside}",
                                  counted(trivial_count, "trivial case"), trivial->input, trivial->trivial));
    }
    if (!text_is_empty(warnings)) {
        document_say(document, PART_NOTICE, TEXT("{strong} {text}.", "Warning:", warnings));
    }
}

// One variant against its baseline, over all of a problem's cases.
typedef struct Contrast {
    const char *variant, *baseline, *against;
    const CaseView *worst, *best, *largest; // NULL if nothing was timed
    Tally on_inputs, on_random;
    unsigned inputs, random_cases, timed;
    Text failure;
    bool may_differ;     // each was judged by a contract of its own, or the baseline strays from theirs
    double instructions; // the sum of the logarithms of its ratios
} Contrast;

static Estimate contrast_in(const Contrast *comparison, const CaseView *view) {
    return speedup_over(find_variant(view, comparison->variant), find_variant(view, comparison->baseline), view->phase);
}

static void add_case(Contrast *sum, const CaseView *view) {
    const Measurement *variant = find_variant(view, sum->variant), *baseline = find_variant(view, sum->baseline);
    const Measurement *failed = find_failure(view, sum->variant);
    if (failed != NULL && sum->failure == NULL) {
        sum->failure = TEXT("{bad} on {name}", failure_name(failed), view->label);
    }
    if (variant == NULL || baseline == NULL) {
        return;
    }
    sum->against = variant->check.against;
    sum->inputs += tally_total(&variant->check.tally) > 0;
    tally_merge(&sum->on_inputs, &variant->check.tally);
    const bool one_standard = g_strcmp0(sum->against, baseline->check.against) == 0 && !describe_straying(baseline);
    sum->may_differ |= !one_standard && g_strcmp0(sum->against, sum->baseline) != 0;
    const double speedup = contrast_in(sum, view).value;
    if (!isnan(speedup) && view->measured->trivial == NULL) {
        const bool first = sum->timed++ == 0;
        sum->worst = first || speedup < contrast_in(sum, sum->worst).value ? view : sum->worst;
        sum->best = first || speedup > contrast_in(sum, sum->best).value ? view : sum->best;
        sum->largest = first || view->measured->size > sum->largest->measured->size ? view : sum->largest;
        sum->instructions += log(count_instructions(variant, view->phase) / count_instructions(baseline, view->phase));
    }
}

static void add_contrast(GArray *list, const Survey *survey, const char *variant, const char *baseline) {
    Contrast sum = {variant, baseline, .against = baseline};
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (CaseView, view, problem->cases) {
            add_case(&sum, view);
        }
    }
    FOR_EACH (Finding, check, survey->results->checks) {
        if (g_str_equal(check->variant, variant) && check->cases > 0) {
            tally_merge(&sum.on_random, &check->tally);
            sum.random_cases += (unsigned)check->cases;
        }
        if (g_str_equal(check->variant, variant) && !check->passed && sum.failure == NULL) {
            sum.failure = TEXT("{bad} on random cases: {}", verdict_name(check->verdict), check->summary);
        }
    }
    g_array_insert_val(list, sum.failure != NULL ? 0 : list->len, sum);
}

// The user's variants, or all if there are none; those that failed first.
static GArray *list_contrasts(const Survey *survey) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Contrast));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int any = 0; any <= 1 && list->len == 0 && survey->problems->len == 1; any++) {
        FOR_EACH (CaseView, view, ((const ProblemView *)survey->problems->pdata[0])->cases) {
            FOR_EACH (Measurement, variant, view->variants) {
                if ((any || is_users(variant)) && !g_str_equal(variant->variant, view->measured->baseline) &&
                    g_hash_table_add(seen, variant->variant)) {
                    add_contrast(list, survey, variant->variant, view->measured->baseline);
                }
            }
        }
    }
    FOR_EACH (Finding, check, survey->results->checks) {
        if (survey->problems->len == 0 && g_hash_table_add(seen, check->variant)) {
            add_contrast(list, survey, check->variant, check->against);
        }
    }

    return list;
}

static Estimate overall(const Survey *survey, const Contrast *sum) {
    return estimate_overall(survey->results->cases, sum->variant, sum->baseline, sum->best->threads, sum->best->phase);
}

static Text claim(const Survey *survey, const Contrast *sum) {
    static const char *const verbs[] = {[CONCLUSION_UNDECIDED] = "is not clearly faster or slower",
                                        [CONCLUSION_FASTER] = "is faster",
                                        [CONCLUSION_SLOWER] = "is slower"};
    if (sum->failure != NULL) {
        return TEXT("The check of {variant} against {variant} fails", sum->variant, sum->against);
    }
    if (sum->timed == 0) {
        return TEXT("{variant} could not be timed against {variant}", sum->variant, sum->baseline);
    }
    const Verdict gravest = MAX(tally_verdict(&sum->on_inputs), tally_verdict(&sum->on_random));
    const char *answers = gravest == VERDICT_IDENTICAL && !sum->may_differ ? "gives the same" : "may give other";
    const Estimate speedup = overall(survey, sum);
    return TEXT("{variant} {} answers, and {} than {variant}: {text}", sum->variant, answers, verbs[conclude(speedup)],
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
    return sum->timed > 1 ? TEXT("{text} on {name}", speedup_text(contrast_in(sum, view)), view->label) : NULL;
}

static Text both_times(const Contrast *sum, const CaseView *view) {
    const Measurement *variant = find_variant(view, sum->variant), *baseline = find_variant(view, sum->baseline);
    return TEXT("{}{aside} against {}{aside}", time_text(estimate_time(variant, view->phase).value),
                throughput_text(view->measured, variant), time_text(estimate_time(baseline, view->phase).value),
                throughput_text(view->measured, baseline));
}

static Text memory_text(const Contrast *sum) {
    const Measurement *own = find_variant(sum->largest, sum->variant), *old = find_variant(sum->largest, sum->baseline);
    if (MIN(own->peak_bytes, old->peak_bytes) < 0) {
        return NULL;
    }
    Text peak = TEXT("at its peak {} against {}", bytes_text(own->peak_bytes), bytes_text(old->peak_bytes));
    return MIN(own->kept_bytes, old->kept_bytes) < 0 // as for commands
               ? peak
               : TEXT("keeps {} against {}; {text}", bytes_text(own->kept_bytes), bytes_text(old->kept_bytes), peak);
}

static void add_item(Document *document, Text label, Text content) {
    if (!text_is_empty(content)) {
        document_say(document, PART_ITEM, TEXT("{text}: {text}", label, content));
    }
}

static void add_details(Document *document, const Results *results, const Contrast *sum) {
    const CaseView *view = sum->largest;
    if (sum->timed == 1) {
        add_item(document, TEXT("{} on {name}", time_label(view), view->label), both_times(sum, view));
    } else {
        add_item(document, "Worst", text_join(extreme_text(sum, sum->worst), ", ", both_times(sum, sum->worst)));
        add_item(document, "Best", text_join(extreme_text(sum, sum->best), ", ", both_times(sum, sum->best)));
    }
    const Estimate threaded =
        estimate_overall(results->cases, sum->variant, sum->baseline, view->most_threads, view->phase);
    const Estimate prepared =
        estimate_overall(results->cases, sum->variant, sum->baseline, view->threads, PHASE_PREPARE);
    const bool indexed = has_index(find_variant(view, sum->variant)) || has_index(find_variant(view, sum->baseline));
    const double growth = 100 * expm1(sum->instructions / sum->timed);
    add_item(document, words("On %d threads", view->most_threads),
             view->most_threads > view->threads ? speedup_text(threaded) : NULL);
    add_item(document, "Preparation", indexed && view->phase == PHASE_QUERY ? speedup_text(prepared) : NULL);
    add_item(document, "Instructions", isnan(growth) ? NULL : words("%+.1f%%", growth));
    add_item(document, sum->timed > 1 ? TEXT("Memory, on {name}", view->label) : "Memory", memory_text(sum));
}

static void add_table(Document *document, const Survey *survey, const GArray *list, guint most) {
    Part *table = TABLE(document, NULL, list->len > most ? words("The report has %u more.", list->len - most) : NULL,
                        "Variant", "Against", "Answers", "Speed-up", "Worst", "Best", "Memory, on the largest input");
    for (guint i = 0; i < MIN(list->len, most); i++) {
        const Contrast *sum = &g_array_index(list, Contrast, i);
        ROW(table, TEXT("{variant}", sum->variant), TEXT("{variant}", sum->baseline),
            TEXT("{text}{aside}", answers_text(sum), sum->may_differ ? words("against %s", sum->against) : NULL),
            sum->timed > 0 ? speedup_text(overall(survey, sum)) : NULL, extreme_text(sum, sum->worst),
            extreme_text(sum, sum->best), sum->timed > 0 ? memory_text(sum) : NULL);
    }
}

static void add_fastest(Document *document, const Survey *survey) {
    Part *table =
        TABLE(document, NULL, NULL, "Problem", "Input", "Fastest", "Takes", "Baseline", "Which takes", "Speed-up");
    FOR_EACH (ProblemView, problem, survey->problems) {
        const CaseView *view = problem->main;
        const Measurement *fastest = find_fastest(view), *baseline = find_variant(view, view->measured->baseline);
        if (fastest != NULL) {
            baseline = baseline != fastest ? baseline : NULL;
            ROW(table, shown(view->measured->problem), TEXT("{name}", view->label), variant_text(fastest),
                time_text(estimate_time(fastest, view->phase).value), variant_text(baseline),
                time_text(estimate_time(baseline, view->phase).value),
                speedup_text(speedup_over(fastest, baseline, view->phase)));
        }
    }
}

// Failures, and then what the gate found.
static void add_remarks(Document *document, const Survey *survey, guint most) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Case, measured, survey->results->cases) {
        FOR_EACH (Measurement, variant, measured->measurements) {
            if (!variant->passed) {
                const char *where = keep(case_label(measured, variant->threads));
                const char *how = describe_failure(measured, &variant->check);
                g_ptr_array_add(lines, g_strdup_printf("%s: %s failed: %s", where, variant->variant, how));
            }
        }
    }
    if (survey->problems->len > 0) {
        gate_judge_run(survey->results, lines);
    }
    for (guint i = 0; i < MIN(lines->len, most); i++) {
        const char *more = i + 1 == most && lines->len > most ? words("and %u more", lines->len - most) : NULL;
        document_say(document, PART_ITEM, TEXT("{}{aside}", lines->pdata[i], more));
    }
}

static void add_counterexample(Document *document, const Finding *check) {
    g_autoptr(GString) so_far = render_markdown(document);
    g_auto(GStrv) lines = g_strsplit(finding_gravest(check)->smallest, "\n", -1);
    const char *folder = finding_gravest(check)->counterexample;
    int room = MOST_LINES - LINES_AFTER_COUNTEREXAMPLE - (int)g_string_replace(so_far, "\n", "\n", 0);
    document_say(document, PART_PARAGRAPH,
                 TEXT("The smallest case on which {variant} fails{text}:", check->variant,
                      folder != NULL ? TEXT(", which {name} runs again",
                                            keep(quote_words((const char *[]){"isobench", "replay", folder, NULL})))
                                     : NULL));
    for (char **line = lines; *line != NULL && room > 0; line++) {
        if (**line != '\0') {
            document_say(document, PART_VERBATIM, --room == 0 && line[1] != NULL ? "…" : shown(*line));
        }
    }
}

void add_summary(Document *document, const Survey *survey, bool on_terminal) {
    const Results *results = survey->results;
    const Finding *shrunk = NULL;
    FOR_EACH (Finding, check, results->checks) {
        shrunk = shrunk == NULL && finding_gravest(check)->smallest != NULL ? check : shrunk;
    }
    g_autoptr(GArray) list = list_contrasts(survey);
    const Contrast *first = list->len > 0 ? &g_array_index(list, Contrast, 0) : &(Contrast){0};
    Text method = NULL, title = list->len > 1 ? words("%u variants pass their checks", list->len) : "Summary";
    if (first->timed > 0) {
        method = words("%s on %s%s%s, with 95%% intervals.", time_label(first->best),
                       counted((uint64_t)first->best->threads, "thread"), results->cold ? " with cold caches" : "",
                       first->timed > 1 ? words(", as the geometric mean of %u inputs", first->timed) : "");
    }
    title = list->len == 1 || first->failure != NULL ? claim(survey, first) : title;
    document_add(document, PART_CLAIM, title, text_join(shown(results->revisions), " ", method));
    add_notices(document, survey);
    if (list->len == 0) {
        add_fastest(document, survey);
    } else if (list->len > 1) {
        add_table(document, survey, list, shrunk != NULL ? MOST_ROWS_BESIDE_COUNTEREXAMPLE : MOST_ROWS);
    } else {
        add_item(document, TEXT("Answers, against {name}", first->against), answers_text(first));
        if (first->timed > 0) {
            add_details(document, results, first);
        }
    }
    add_remarks(document, survey, on_terminal ? G_MAXUINT : MOST_REMARKS);
    if (shrunk != NULL) {
        add_counterexample(document, shrunk);
    }
    document_say(document, PART_PARAGRAPH, "To repeat it:");
    document_say(document, PART_VERBATIM, TEXT("{} -o repeated", results->command));
}
