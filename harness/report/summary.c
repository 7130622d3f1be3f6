// What people paste into a pull request: the comparison that was asked for, under a first line that agrees with the
// exit code.
#include "harness/report/survey.h"
#include "harness/results/gate.h"
#include "harness/system/words.h"

#include <math.h>

enum {
    MOST_REMARKS = 4,
    MOST_ROWS = 12,
    MOST_INPUTS = 24,
    MOST_NAMES = 12,     // in a list of files or lines
    LONGEST_LINES = 120, // columns for those of one file
    MOST_CASES = 6,
    MOST_LINES_OF_A_CASE = 24,
};

static void add_missing_cases(Document *document, const Results *results) {
    const guint first = results_first_missing(results);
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
    // After a failure on random cases, or for the same code, nothing need be timed.
    if (results->cases->len > 0 || (results->checks->len == 0 && !results->change.same_code)) {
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
    GHashTable *warned = kept_table();
    FOR_EACH (Machine, machine, results->machines) {
        FOR_EACH (char, warning, machine->warnings) {
            const char *kind = textf("%.*s", (int)strcspn(warning, G_CSET_DIGITS), warning);
            warnings = text_join(warnings, "; ", set_add(document->warned, kind) ? shown(warning) : NULL);
        }
    }
    const Case *trivial = NULL;
    unsigned trivial_count = 0;
    FOR_EACH (Case, measured, results->cases) {
        trivial = measured->trivial != NULL && trivial_count++ == 0 ? measured : trivial;
        FOR_EACH (Measurement, variant, measured->measurements) {
            FOR_EACH (char, warning, variant->warnings) {
                // Once for all cases, which differ only in its figures.
                const char *kind = textf("%s %.*s", variant->variant, (int)strcspn(warning, G_CSET_DIGITS), warning);
                if (set_add(warned, kind)) {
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
    Speedups speedups;
    uint64_t answers, inputs, random_cases, set_aside;
    uint64_t counts[ALL_VERDICTS];
    const Difference *examples[ALL_VERDICTS];
    Tally tally;
    bool fails, differs;
    bool answers_differ, timed_answers_differ; // other than where the baseline has none
    bool may_differ; // each was judged by a contract of its own, or the baseline strays from theirs
    Text where;      // the input on which it first failed
} Contrast;

// An input may have been checked twice, to shrink a failure. Only one of its findings `counts`.
static void add_finding(Contrast *sum, const Finding *finding, bool counts) {
    const uint64_t answers = counts ? tally_total(&finding->tally) : 0;
    sum->against = finding->against;
    sum->inputs += finding->cases == 0 && answers > 0;
    sum->answers += answers;
    sum->random_cases += finding->cases;
    sum->set_aside += finding->cases_set_aside;
    tally_merge(&sum->tally, counts ? &finding->tally : &(Tally){0});
    for (int kind = VERDICT_TIE; kind < ALL_VERDICTS; kind++) {
        const Difference *difference = &finding->differences[kind];
        const uint64_t count = MAX(MAX(difference->count, kind < ANSWER_VERDICTS ? finding->tally.counts[kind] : 0),
                                   kind == (int)finding->verdict);
        sum->counts[kind] = counts ? sum->counts[kind] + count : MAX(sum->counts[kind], count);
        sum->differs |= count > 0;
        sum->answers_differ |= count > 0 && kind != VERDICT_MENDS;
        sum->timed_answers_differ |= count > 0 && kind != VERDICT_MENDS && finding->cases == 0;
        if (count > 0 && (sum->examples[kind] == NULL || sum->examples[kind]->smallest == NULL)) {
            sum->examples[kind] = difference;
        }
    }
}

static void add_case(Contrast *sum, const CaseView *view) {
    const Measurement *variant = find_variant(view, sum->variant), *baseline = find_variant(view, sum->baseline);
    const Measurement *failed = find_failure(view, sum->variant);
    if (variant != NULL) {
        add_finding(sum, &(failed != NULL ? failed : variant)->check, true);
    }
    if (failed != NULL && !sum->fails) {
        sum->fails = true;
        sum->where = TEXT(" on {name}", view->label);
    }
    if (variant != NULL && baseline != NULL && g_strcmp0(sum->against, sum->baseline) != 0) {
        sum->may_differ |= g_strcmp0(sum->against, baseline->check.against) != 0 || describe_straying(baseline) != NULL;
    }
}

static void add_contrast(GPtrArray *list, const Survey *survey, const char *variant, const char *baseline) {
    Contrast sum = {variant, baseline, baseline, .speedups.overall = {NAN, NAN, NAN}};
    FOR_EACH (ProblemView, problem, survey->problems) {
        sum.speedups = speedups_of(problem, variant, baseline);
        FOR_EACH (CaseView, view, problem->cases) {
            add_case(&sum, view);
        }
    }
    const bool was_measured = sum.inputs > 0 || sum.fails;
    FOR_EACH (Finding, finding, survey->results->checks) {
        if (g_str_equal(finding->variant, variant)) {
            add_finding(&sum, finding, finding->cases > 0 || !was_measured);
            sum.fails |= finding_fails(finding);
        }
    }
    list_add(list, keep(g_memdup2(&sum, sizeof sum)));
}

static int worst_first(const void *first, const void *second) {
    const Contrast *a = *(Contrast *const *)first, *b = *(Contrast *const *)second;
    const double x = fmin(a->speedups.overall.value, INFINITY), y = fmin(b->speedups.overall.value, INFINITY);
    return a->fails != b->fails ? b->fails - a->fails : (x > y) - (x < y);
}

// The user's variants, or all if there are none. A run of several problems has no such list.
static GPtrArray *list_contrasts(const Survey *survey) {
    GPtrArray *list = kept_list();
    GHashTable *seen = kept_table();
    for (int any = 0; any <= 1 && list->len == 0 && survey->problems->len == 1; any++) {
        FOR_EACH (CaseView, view, survey->cases) {
            FOR_EACH (Measurement, variant, view->variants) {
                if ((any || is_users(variant)) && !g_str_equal(variant->variant, view->measured->baseline) &&
                    set_add(seen, variant->variant)) {
                    add_contrast(list, survey, variant->variant, view->measured->baseline);
                }
            }
        }
    }
    FOR_EACH (Finding, finding, survey->results->checks) {
        // Where the base dies on every input, nothing is timed beside the head.
        const guint most_problems = finding->differences[VERDICT_MENDS].count > 0;
        if (survey->problems->len <= most_problems && set_add(seen, finding->variant)) {
            add_contrast(list, survey, finding->variant, finding->against);
        }
    }
    g_ptr_array_sort(list, worst_first);
    return list;
}

// Such as "990 worse, 1 crashed".
static Text kinds_text(const Contrast *sum) {
    Text kinds = NULL;
    for (size_t rank = 0; rank < ALL_VERDICTS; rank++) {
        const Verdict kind = verdicts_by_gravity[rank];
        if (sum->counts[kind] > 0) {
            kinds = text_join(kinds, ", ", textf("%s %s", count_text(sum->counts[kind]), verdict_name(kind)));
        }
    }
    return kinds;
}

static Text answers_text(const Contrast *sum) {
    const Text cases = text_join(sum->inputs > 0 ? counted(sum->inputs, "input") : NULL, " and ",
                                 sum->random_cases > 0 ? counted(sum->random_cases, "random case") : NULL);
    const Text compared = text_join(sum->answers > sum->inputs + sum->random_cases ? count_text(sum->answers) : NULL,
                                    sum->inputs > 0 && sum->random_cases > 0 ? " in all, on " : " on ", cases);
    const Text found = sum->differs ? TEXT(sum->fails ? "{bad}" : "{strong}", text_to_plain(kinds_text(sum)))
                       : text_is_empty(compared) ? "none compared"
                                                 : "all identical";
    return TEXT("{text}{aside}", text_join(compared, ", ", found),
                sum->set_aside > 0 ? textf("%s set aside, as neither side answers", counted(sum->set_aside, "case"))
                                   : NULL);
}

static Text overall_text(const Contrast *sum) {
    return text_join(speedup_text(sum->speedups.overall), ", ",
                     sum->timed_answers_differ && sum->speedups.count > 0 ? "of other answers" : NULL);
}

static Text claim(const Contrast *sum) {
    static const char *const verbs[] = {[CONCLUSION_UNDECIDED] = "is not clearly faster or slower",
                                        [CONCLUSION_FASTER] = "is faster",
                                        [CONCLUSION_SLOWER] = "is slower"};
    if (sum->fails) {
        return TEXT("{variant} differs from {variant}{text}", sum->variant, sum->against,
                    sum->differs ? TEXT(": {text}", kinds_text(sum)) : sum->where);
    }
    const Text answers = sum->answers_differ ? TEXT("gives other answers{aside}", text_to_plain(kinds_text(sum)))
                         : sum->may_differ   ? "may give other answers"
                         : sum->differs      ? textf("mends %s, gives the same answers otherwise",
                                                     counted(sum->counts[VERDICT_MENDS], "case"))
                                             : "gives the same answers";
    return sum->speedups.count == 0
               ? TEXT("{variant} {text}, but could not be timed against {variant}", sum->variant, answers,
                      sum->baseline)
               : TEXT("{variant} {text}, and {} than {variant}: {text}", sum->variant, answers,
                      verbs[conclude(sum->speedups.overall)], sum->baseline, speedup_text(sum->speedups.overall));
}

// All that a summary is made from.
typedef struct Summary {
    const Survey *survey;
    const Results *results;
    ExitCode outcome;
    GPtrArray *contrasts;  // the worst first
    const Contrast *worst; // NULL if there is none
    const Contrast *only;  // NULL unless there is just one
    GPtrArray *remarks;    // strings: errors and failures, and then what the gate found
    const char *gravest;   // the remark that explains the outcome; may be NULL
} Summary;

static Summary summary_of(const Survey *survey) {
    const Results *results = survey->results;
    Summary summary = {survey, results, results_outcome(results), list_contrasts(survey), .remarks = kept_list()};
    summary.worst = summary.contrasts->len > 0 ? summary.contrasts->pdata[0] : NULL;
    summary.only = summary.contrasts->len == 1 ? summary.worst : NULL;
    FOR_EACH (char, message, results->errors) {
        list_add(summary.remarks, JOIN("left out: ", message));
    }
    FOR_EACH (Case, measured, results->cases) {
        FOR_EACH (Measurement, variant, measured->measurements) {
            // The table of inputs shows how the only variant's answers differ.
            const bool is_shown = summary.only != NULL && *describe_differences(&variant->check.tally) != '\0' &&
                                  g_str_equal(variant->variant, summary.only->variant);
            if (!variant->passed && !is_shown) {
                list_add(summary.remarks, textf("%s: %s failed: %s", case_label(measured, variant->threads),
                                                variant->variant, describe_failure(measured, &variant->check)));
            }
        }
    }
    FOR_EACH (Finding, finding, results->checks) {
        if (finding_fails(finding) && summary.contrasts->len == 0) {
            list_add(summary.remarks,
                     textf("%s: %s failed: %s", shown(finding->problem), finding->variant, shown(finding->summary)));
        }
    }
    const guint failures = summary.remarks->len;
    if (survey->problems->len > 0 && !results->change.same_code) {
        gate_judge_run(results, summary.remarks);
    }
    // The gate's sentences start with their outcome: "too slow", "likely slower", "could not tell" or "held".
    const char *const starts[] = {summary.outcome == EXIT_TOO_SLOW ? "too " : "likely ", "could not "};
    summary.gravest = failures > 0 ? summary.remarks->pdata[0] : NULL;
    for (size_t s = 0; s < G_N_ELEMENTS(starts) && summary.outcome != EXIT_VARIANT_FAILED; s++) {
        FOR_EACH (char, remark, summary.remarks) {
            summary.gravest = summary.gravest == NULL && g_str_has_prefix(remark, starts[s]) ? remark : summary.gravest;
        }
    }
    return summary;
}

static bool is_unreached(const Summary *summary) {
    return summary->results->change.same_code && summary->outcome == EXIT_FINE;
}

static const struct {
    const char *word;
    Gravity gravity;
} outcomes[] = {
    [EXIT_FINE] = {"Passes", GRAVITY_PASSED},
    [EXIT_VARIANT_FAILED] = {"Fails", GRAVITY_FAILED},
    [EXIT_BAD_INPUT] = {"Error", GRAVITY_ERROR},
    [EXIT_TOO_SLOW] = {"Over a limit", GRAVITY_EXCEEDED},
    [EXIT_UNDECIDED] = {"Undecided", GRAVITY_UNDECIDED},
};

static const char *lines_text(const Change *change) {
    return textf("%s of %s", count_text((uint64_t)change->lines_run),
                 counted((uint64_t)change->lines_changed, "changed line"));
}

static Text passing_claim(const Summary *summary) {
    const Change *change = &summary->results->change;
    const guint count = summary->contrasts->len;
    bool same = true;
    FOR_EACH (Contrast, sum, summary->contrasts) {
        same = same && !sum->differs && !sum->may_differ;
    }
    const Text all = count == 0 ? "every variant meets its contract"
                                : textf("%u variants %s", count, same ? "give the same answers" : "pass their checks");
    const bool none_ran = change->lines_run == 0 && change->lines_changed > 0;
    return TEXT("{}{text}{}{}", none_ran ? "no changed line ran; " : NULL, count == 1 ? claim(summary->only) : all,
                change->lines_run < change->lines_changed && !none_ran ? textf("; only %s ran", lines_text(change))
                                                                       : NULL,
                summary->gravest != NULL ? "; the gate could not tell" : NULL);
}

static Text outcome_claim(const Summary *summary) {
    const Contrast *worst = summary->worst;
    return summary->outcome == EXIT_FINE                                              ? passing_claim(summary)
           : summary->outcome == EXIT_VARIANT_FAILED && worst != NULL && worst->fails ? claim(worst)
           : summary->gravest != NULL                                                 ? shown(summary->gravest)
                                                                                      : "no answers could be compared";
}

static Text names_text(const GPtrArray *names) {
    Text list = NULL;
    for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++) {
        list = text_join(list, ", ", TEXT("{name}", names->pdata[i]));
    }
    return text_join(list, " and ", names->len > MOST_NAMES ? textf("%u more", names->len - MOST_NAMES) : NULL);
}

// A file is named once, as in "a.c:5-7,12". One without a line is not in the build.
static Text missed_text(const Change *change) {
    g_autoptr(GPtrArray) places = g_ptr_array_new(), files = g_ptr_array_new();
    FOR_EACH (char, missed, change->lines_missed) {
        const char *lines = matches(":[0-9-]+$", missed) ? strrchr(missed, ':') + 1 : NULL;
        void **last = places->len > 0 ? &places->pdata[places->len - 1] : NULL;
        if (lines != NULL && last != NULL && strncmp(*last, missed, (size_t)(lines - missed)) == 0) {
            *last = (void *)shorten(textf("%s,%s", (const char *)*last, lines), lines - missed + LONGEST_LINES);
        } else {
            list_add(lines != NULL ? places : files, missed);
        }
    }
    return text_join(text_join(textf("%s ran", lines_text(change)), "; not run: ", names_text(places)),
                     "; changed, but not compiled for this plug-in: ", names_text(files));
}

static Text coverage_text(const Change *change) {
    return change->base == NULL || change->same_code ? NULL
           : change->lines_changed < 0  ? "cannot tell which changed lines ran, as the build gives no coverage"
           : change->lines_changed == 0 ? "no changed line of the head holds code"
                                        : missed_text(change);
}

// The commits, and the compilers of the user's variants or else of isobench.
static Text sides_text(const Summary *summary) {
    const Results *results = summary->results;
    GHashTable *seen = kept_table();
    Text compilers = NULL;
    bool any_users = false;
    FOR_EACH (ProblemView, problem, summary->survey->problems) {
        FOR_EACH (Measurement, variant, problem->variants) {
            const char *compiler = variant->plugin.compiler;
            any_users |= is_users(variant);
            compilers =
                text_join(compilers, " and ", compiler != NULL && set_add(seen, compiler) ? shown(compiler) : NULL);
        }
    }
    compilers = any_users || summary->survey->problems->len == 0 ? compilers : shown(results->build.compiler);
    return text_join(shown(results->revisions), " ",
                     text_is_empty(compilers) ? NULL : TEXT("Built with {text}.", compilers));
}

static Text method_text(const Summary *summary) {
    const Contrast *first = summary->worst;
    const CaseView *view = first != NULL ? first->speedups.largest : NULL;
    return view == NULL
               ? NULL
               : textf("%s on %s%s%s, with 95%% intervals.%s", time_label(view),
                       counted((uint64_t)view->threads, "thread"), summary->results->cold ? " with cold caches" : "",
                       first->speedups.count > 1 ? textf(", as the geometric mean of %u inputs", first->speedups.count)
                                                 : "",
                       is_repeated(view->measured) ? " A call repeats one input, which the processor may learn." : "");
}

static Text extreme_text(const Contrast *sum, const CaseView *view) {
    return sum->speedups.count > 1
               ? TEXT("{text} on {name}", speedup_text(speedup_in(view, sum->variant, sum->baseline)), view->label)
               : NULL;
}

// Empty unless both are known, and one is more than nothing.
static Text versus(const char *before, Text own, Text old, const char *after) {
    const bool tells = !text_is_empty(own) && !text_is_empty(old) &&
                       (strpbrk(own, "123456789") != NULL || strpbrk(old, "123456789") != NULL);
    return tells ? TEXT("{}{text} → {text}{}", before, old, own, after) : NULL;
}

static Text memory_text(const Contrast *sum) {
    const CaseView *view = sum->speedups.largest;
    const Measurement *own = find_variant(view, sum->variant), *old = find_variant(view, sum->baseline);
    return text_join(versus("keeps ", bytes_text(own->kept_bytes), bytes_text(old->kept_bytes), ""), "; ",
                     versus("at its peak ", bytes_text(own->peak_bytes), bytes_text(old->peak_bytes), ""));
}

static Text call_text(const Measurement *own, const Measurement *old) {
    const Text bytes =
        versus(", of ", mean_bytes_text(own->allocated_bytes), mean_bytes_text(old->allocated_bytes), "");
    Text text = TEXT("{text}{text}",
                     versus("", mean_text(own->allocations), mean_text(old->allocations), " allocations"), bytes);
    // Less than one for a call is a process warming up.
    if (fmax(own->page_faults, old->page_faults) >= 1) {
        text =
            text_join(text, "; ", versus("", mean_text(own->page_faults), mean_text(old->page_faults), " page faults"));
    }
    return text_join(text, "; ",
                     versus("", mean_bytes_text(own->leaked_bytes), mean_bytes_text(old->leaked_bytes), " leaked"));
}

static void add_item(Document *document, Text label, Text content) {
    if (!text_is_empty(content)) {
        document_say(document, PART_ITEM, TEXT("{text}: {text}", label, content));
    }
}

static void add_figures(Document *document, const Summary *summary, const Contrast *sum) {
    const Speedups *all = &sum->speedups;
    const CaseView *view = all->largest;
    const Measurement *own = find_variant(view, sum->variant), *old = find_variant(view, sum->baseline);
    const Text on = all->count > 1 ? TEXT(", on {name}", view->label) : NULL;
    add_item(document, "Speed-up", summary->outcome != EXIT_FINE || sum->differs ? overall_text(sum) : NULL);
    if (all->count > MOST_INPUTS) {
        add_item(document, "Worst", extreme_text(sum, all->worst));
        add_item(document, "Best", extreme_text(sum, all->best));
    }
    add_item(document, textf("On %d threads", view->most_threads),
             view->most_threads > view->threads ? speedup_text(all->threaded) : NULL);
    add_item(document, "Preparation",
             (has_index(own) || has_index(old)) && view->phase == PHASE_QUERY ? speedup_text(all->prepared) : NULL);
    add_item(document, "Instructions",
             isnan(all->instructions) ? NULL : textf("%+.1f%%", 100 * (all->instructions - 1)));
    add_item(document, TEXT("Memory{text}", on), memory_text(sum));
    add_item(document, TEXT("For a call{text}", on), call_text(own, old));
}

static Text side_text(const CaseView *view, const Measurement *side) {
    return side == NULL ? NULL
                        : TEXT("{text}{aside}", time_text(estimate_time(side, view->phase).value),
                               throughput_text(view->measured, side));
}

static void add_input(Part *table, const CaseView *view, const char *variant, const char *baseline) {
    const Measurement *own = find_variant(view, variant), *old = find_variant(view, baseline);
    Contrast sum = {variant, baseline, .against = baseline};
    add_case(&sum, view);
    const char *shares = sum.answers > 1 ? describe_differences(&sum.tally) : "";
    const bool is_rated = own != NULL && old != NULL && !isnan(own->quality + old->quality);
    ROW(table, TEXT("{name}", view->label),
        *shares != '\0'   ? TEXT("{}{aside}", shares, textf("of %s", count_text(sum.answers)))
        : sum.differs     ? kinds_text(&sum)
        : sum.answers > 0 ? "identical"
                          : "none compared",
        is_rated ? textf("%.7g → %.7g", old->quality, own->quality) : NULL, side_text(view, old), side_text(view, own),
        speedup_text(speedup_over(own, old, view->phase)));
}

// Of too many inputs, only those on which it fails.
static void add_inputs(Document *document, const ProblemView *problem, const Contrast *sum) {
    const guint count = problem->cases->len;
    const char *quality = problem->main->measured->quality_name;
    Part *table = TABLE(document, NULL, count > MOST_INPUTS ? textf("The report has all %u inputs.", count) : NULL,
                        "Input", "Answers", TEXT("Mean {}", quality != NULL ? quality : "quality"),
                        TEXT("{variant}", sum->baseline), TEXT("{variant}", sum->variant), "Speed-up");
    FOR_EACH (CaseView, view, problem->cases) {
        if (count <= MOST_INPUTS || (table->rows->len <= MOST_INPUTS && find_failure(view, sum->variant) != NULL)) {
            add_input(table, view, sum->variant, sum->baseline);
        }
    }
}

static void add_table(Document *document, const Summary *summary) {
    const guint count = summary->contrasts->len;
    Part *table =
        TABLE(document, NULL, count > MOST_ROWS ? textf("The report has %u more.", count - MOST_ROWS) : NULL, "Variant",
              "Against", "Answers", "Speed-up", "Worst", "Best", "Memory, on the largest input", "For a call");
    for (guint i = 0; i < MIN(count, MOST_ROWS); i++) {
        const Contrast *sum = summary->contrasts->pdata[i];
        const CaseView *view = sum->speedups.largest;
        ROW(table, TEXT("{variant}", sum->variant), TEXT("{variant}", sum->baseline),
            TEXT("{text}{aside}", answers_text(sum), sum->may_differ ? textf("against %s", sum->against) : NULL),
            overall_text(sum), extreme_text(sum, sum->speedups.worst), extreme_text(sum, sum->speedups.best),
            view != NULL ? memory_text(sum) : NULL,
            view != NULL ? call_text(find_variant(view, sum->variant), find_variant(view, sum->baseline)) : NULL);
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

// A long one loses its middle, as the answers come last.
static void add_drawing(Document *document, const char *drawing) {
    g_auto(GStrv) lines = g_strsplit(keep_text(g_strchomp(g_strdup(drawing))), "\n", -1);
    const guint count = g_strv_length(lines), half = MOST_LINES_OF_A_CASE / 2;
    for (guint i = 0; i < count; i++) {
        const bool is_cut = count > MOST_LINES_OF_A_CASE && i >= half && i <= count - half;
        if (*lines[i] != '\0' && (!is_cut || i == half)) {
            document_say(document, PART_VERBATIM, is_cut ? "…" : shown(lines[i]));
        }
    }
}

// Each kind of difference, with its count and its smallest case.
static void add_examples(Document *document, const Summary *summary) {
    unsigned added = 0;
    FOR_EACH (Contrast, sum, summary->contrasts) {
        for (size_t rank = 0; rank < ALL_VERDICTS; rank++) {
            const Verdict kind = verdicts_by_gravity[rank];
            const Difference *example = sum->examples[kind];
            if (example == NULL || (example->smallest == NULL && example->detail == NULL) || added++ >= MOST_CASES) {
                continue;
            }
            const char *const replay[] = {"isobench", "replay", example->counterexample, NULL};
            document_say(document, PART_PARAGRAPH,
                         TEXT("{variant}, {strong}{aside}.{}{text}{}", sum->variant,
                              textf("%s %s", count_text(sum->counts[kind]), verdict_name(kind)), example->detail,
                              example->smallest != NULL ? " The smallest case" : NULL,
                              example->smallest != NULL && replay[2] != NULL
                                  ? TEXT(", which {name} runs again", quote_words(replay))
                                  : NULL,
                              example->smallest != NULL ? ":" : NULL));
            add_drawing(document, example->smallest != NULL ? example->smallest : "");
        }
    }
}

static void add_findings(Document *document, const Summary *summary, guint most_remarks) {
    const Change *change = &summary->results->change;
    const Contrast *only = summary->only;
    if (only != NULL) {
        add_item(document, TEXT("Answers, against {name}", only->against), answers_text(only));
    } else if (summary->contrasts->len > 1) {
        add_table(document, summary);
    } else {
        add_fastest(document, summary->survey);
    }
    add_item(document, "Coverage", coverage_text(change));
    add_item(document, "Not compared, as only one side has it", names_text(change->left_out));
    if (only != NULL && only->speedups.count > 0) {
        add_figures(document, summary, only);
    }
    const guint count = summary->remarks->len;
    for (guint i = 0; i < MIN(count, most_remarks); i++) {
        const char *more =
            i + 1 == most_remarks && count > most_remarks ? textf("and %u more", count - most_remarks) : NULL;
        document_say(document, PART_ITEM, TEXT("{}{aside}", summary->remarks->pdata[i], more));
    }
    if (only != NULL && summary->survey->problems->len > 0) {
        add_inputs(document, summary->survey->problems->pdata[0], only);
    }
    add_examples(document, summary);
}

void add_details(Document *document, const Survey *survey) {
    const Summary summary = summary_of(survey);
    add_notices(document, survey);
    add_findings(document, &summary, MOST_REMARKS);
}

void add_changed_files(Document *document, const Change *change) {
    add_item(document, "Both sides build to the same code. Changed",
             change->files->len > 0 ? names_text(change->files) : "nothing");
}

void add_command(Document *document, const Change *change, const char *command) {
    document_say(document, PART_PARAGRAPH,
                 change->modified
                     ? TEXT("To repeat it, with the same uncommitted changes to {name}:", textf("%.12s", change->head))
                     : "To repeat it:");
    document_say(document, PART_VERBATIM, TEXT("{} -o repeated", command));
}

void add_verdict(Document *document, const Survey *survey) {
    const Summary summary = summary_of(survey);
    if (is_unreached(&summary)) {
        document_add(document, PART_CLAIM, "The change does not reach this plug-in", sides_text(&summary));
        add_changed_files(document, &survey->results->change);
    } else {
        document_add(document, PART_CLAIM, TEXT("{}: {text}", outcomes[summary.outcome].word, outcome_claim(&summary)),
                     text_join(sides_text(&summary), " ", method_text(&summary)));
    }
}

void add_evidence(Document *document, const Survey *survey) {
    const Summary summary = summary_of(survey);
    add_item(document, "Coverage", coverage_text(&survey->results->change));
    add_examples(document, &summary);
}

void add_summary(Document *document, const Survey *survey, bool on_terminal) {
    const Summary summary = summary_of(survey);
    const Results *results = survey->results;
    add_verdict(document, survey);
    if (!is_unreached(&summary)) {
        add_notices(document, survey);
        add_findings(document, &summary, on_terminal ? G_MAXUINT : MOST_REMARKS);
    }
    add_command(document, &results->change, results->repeat != NULL ? results->repeat : results->command);
}

Digest summary_digest(const Survey *survey) {
    const Summary summary = summary_of(survey);
    const Change *change = &survey->results->change;
    if (is_unreached(&summary)) {
        return (Digest){GRAVITY_UNREACHED, "Not reached", .sides = sides_text(&summary), .speedup = {1, 1, 1}};
    }
    Digest digest = {.outcome = outcomes[summary.outcome].word,
                     outcome_claim(&summary),
                     sides_text(&summary),
                     .coverage = coverage_text(change),
                     .speedup = {NAN, NAN, NAN}};
    FOR_EACH (Contrast, sum, summary.contrasts) {
        const Text name = summary.contrasts->len > 1 ? TEXT("{variant}", sum->variant) : NULL;
        const Estimate speedup = sum->speedups.overall;
        digest.answers = text_join(digest.answers, "; ", text_join(name, ": ", answers_text(sum)));
        digest.speed = text_join(digest.speed, "; ", text_join(name, ": ", overall_text(sum)));
        digest.differs |= sum->differs;
        if (isnan(digest.speedup.value) || fabs(log(speedup.value)) > fabs(log(digest.speedup.value))) {
            digest.speedup = speedup;
        }
    }
    digest.gravity = summary.outcome != EXIT_FINE                           ? outcomes[summary.outcome].gravity
                     : digest.differs                                       ? GRAVITY_OTHER_ANSWERS
                     : summary.gravest != NULL || change->left_out->len > 0 ? GRAVITY_REMARK
                                                                            : GRAVITY_PASSED;
    return digest;
}
