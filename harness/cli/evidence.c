#include "harness/cli/evidence.h"

#include "harness/check/verify.h"

char *counterexample_folder(const Campaign *campaign) {
    return g_build_filename(campaign->flags->folder, "counterexamples", NULL);
}

void record_findings(Results *results, const GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const Outcome *outcome = &finding->outcome;
        const Standard *standard = &finding->standard;
        const char *const replay[] = {"isobench", "replay", finding->counterexample, NULL};
        if (outcome->set_aside) {
            continue;
        }
        Check *check = g_new(Check, 1);
        *check =
            (Check){.variant = g_strdup(finding->variant->name),
                    .passed = outcome->passed,
                    .random_cases = finding->cases,
                    .judgement = {g_strdup(standard->name), standard->strict, standard->tolerance, outcome->verdict,
                                  outcome->tally, outcome->checked, outcome_explain(outcome, finding->variant)},
                    .smallest = g_strdup(finding->smallest),
                    .replay = finding->counterexample != NULL ? quote_words(replay) : NULL};
        g_ptr_array_add(results->checks, check);
    }
}

static bool shrink_failure(Campaign *campaign, const Benchmark *benchmark, const Variant *variant, GError **error) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new(), findings = findings_new();
    g_ptr_array_add(alone, (Variant *)variant);
    Selection selection = *benchmark->selection;
    selection.variants = alone;
    g_autofree char *folder = counterexample_folder(campaign);
    const Verification verification = {&selection, benchmark->criteria, DEFAULT_SHRINK_SECONDS, folder,
                                       .findings = findings};
    const bool checked = verify_job(&verification, benchmark->job, error);
    record_findings(campaign->results, findings);
    return checked;
}

bool record_first_failure(Campaign *campaign, GError **error) {
    for (guint i = 0; i < campaign->results->cases->len; i++) {
        const Case *measured = campaign->results->cases->pdata[i];
        const Benchmark *benchmark = &g_array_index(campaign->benchmarks, Benchmark, measured->number);
        for (guint j = 0; j < measured->measurements->len; j++) {
            const Measurement *measurement = measured->measurements->pdata[j];
            const Variant *variant = roster_find(benchmark->selection->roster, measurement->variant, NULL);
            if (!measurement->passed && variant != NULL && variant_is_guest(variant)) {
                return shrink_failure(campaign, benchmark, variant, error);
            }
        }
    }
    return true;
}
