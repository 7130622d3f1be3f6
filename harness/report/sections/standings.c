// Which variant wins where, which loses or fails, and how their answers differ.
#include "harness/report/sections.h"

void add_failures(Document *document, const Survey *survey) {
    document_say(document, PART_SECTION, "Failures");
    Part *table = TABLE(document, NULL, NULL, "Case", "Variant", "Threads", "Verdict", "What happened");
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (CaseView, view, problem->cases) {
            FOR_EACH (Measurement, variant, view->measured->measurements) {
                if (variant == find_failure(view, variant->variant)) {
                    ROW(table,
                        TEXT("{name}{aside}", view->label, survey->problems->len > 1 ? view->measured->problem : NULL),
                        variant_text(variant), count_text((uint64_t)variant->threads),
                        TEXT("{bad}", failure_name(variant)), shown(describe_failure(view->measured, &variant->check)));
                }
            }
        }
    }
}

// Only variants that give the same answers compete, so each contract has its own winner.
void add_winners(Document *document, const Survey *survey, const ProblemView *problem) {
    Part *table = TABLE(document, NULL, NULL, "Case", "Answers", "Fastest", time_label(problem->main), "Throughput",
                        "Keeps", "Runner-up", "Lead");
    FOR_EACH (CaseView, view, problem->cases) {
        FOR_EACH (Measurement, winner, view->ranking) {
            const Measurement *second = fastest_of(view, winner->contract, winner);
            if (!survey->small && winner == fastest_of(view, winner->contract, NULL) &&
                (second != NULL || winner == view->ranking->pdata[0])) {
                ROW(table, TEXT("{name}", view->label),
                    TEXT("{name}{aside}", winner->contract, describe_straying(winner)), variant_text(winner),
                    time_text(estimate_time(winner, view->phase).value), throughput_text(view->measured, winner),
                    bytes_text(winner->kept_bytes), variant_text(second),
                    speedup_text(speedup_over(winner, second, view->phase)));
            }
        }
    }
}

// Those that it is meant to beat are the baseline, the old side of its classic comparison, and itself on fewer threads.
// A small run shows these ratios among its measurements, and the winners' table shows any peer that leads.
void add_losses(Document *document, const Survey *survey, const ProblemView *problem) {
    Part *table = TABLE(document, NULL, NULL, "Case", "Variant", "Threads", "Loses to", "By");
    FOR_EACH (CaseView, view, problem->cases) {
        const Case *measured = view->measured;
        FOR_EACH (Measurement, variant, measured->measurements) {
            const bool threaded = variant->threads > view->threads;
            const bool classic = g_strcmp0(variant->variant, measured->classic_new) == 0;
            const char *old = classic ? measured->classic_old : measured->baseline;
            const char *role = threaded ? "on fewer threads" : classic ? "the old way" : "the baseline";
            const Measurement *winner = find_variant(view, threaded ? variant->variant : old);
            const Estimate speedup = speedup_over(variant, winner, view->phase);
            if (!survey->small && measured->trivial == NULL && conclude(speedup) == CONCLUSION_SLOWER) {
                ROW(table, TEXT("{name}", view->label), variant_text(variant), count_text((uint64_t)variant->threads),
                    TEXT("{variant}{aside}", winner->variant, role), speedup_text(speedup));
            }
        }
    }
}

// How a variant's answers compare with a contract's, over all cases. Lists whatever it was judged against, exact first.
static Tally tally_against(const ProblemView *problem, const char *name, const char *contract, GPtrArray *contracts) {
    Tally sum = {0};
    FOR_EACH (CaseView, view, problem->cases) {
        const Measurement *variant = find_variant(view, name);
        for (guint i = 0; variant != NULL && i <= variant->differences->len; i++) {
            const Judgement *found = i == 0 ? &variant->check : variant->differences->pdata[i - 1];
            if (tally_total(&found->tally) > 0 &&
                !g_ptr_array_find_with_equal_func(contracts, found->against, g_str_equal, NULL)) {
                g_ptr_array_insert(contracts, g_str_equal(found->against, CONTRACT_EXACT) ? 0 : -1, found->against);
            }
            if (g_strcmp0(found->against, contract) == 0) {
                tally_merge(&sum, &found->tally);
                break;
            }
        }
    }
    return sum;
}

void add_answers(Document *document, const Survey *survey, const ProblemView *problem) {
    (void)survey;
    g_autoptr(GPtrArray) contracts = g_ptr_array_new();
    FOR_EACH (Measurement, variant, problem->variants) {
        tally_against(problem, variant->variant, "", contracts);
    }
    Part *table = TABLE(document, NULL, NULL, "Variant");
    FOR_EACH (char, contract, contracts) {
        table_add_cell(table, TEXT("Against {name}", contract));
        table_add_cell(table, "Mean error of a miss");
    }
    FOR_EACH (Measurement, variant, problem->variants) {
        ROW(table, TEXT("{variant}", variant->variant));
        FOR_EACH (char, contract, contracts) {
            const Tally tally = tally_against(problem, variant->variant, contract, contracts);
            const char *differences = describe_differences(&tally),
                       *total = words("of %s", count_text(tally_total(&tally)));
            const Text verdicts = *differences != '\0' ? differences : TEXT("{strong}", "identical");
            const Text error =
                TEXT("{} {}{aside}", format_rounded(tally.error_sum / (double)MAX(tally.sized, 1)).text,
                     problem->main->measured->error_unit, words("at most %s", format_rounded(tally.error_max).text));
            table_add_cell(table, tally_total(&tally) > 0 ? TEXT("{text}{aside}", verdicts, total) : NULL);
            table_add_cell(table, tally.sized > 0 && contract == contracts->pdata[0] ? error : NULL);
        }
    }
}
