#include "harness/model/finding.h"

void difference_drop_case(Difference *difference) {
    g_clear_pointer(&difference->workload, workload_free);
    g_clear_pointer(&difference->history, g_ptr_array_unref);
}

void difference_clear(Difference *difference) {
    g_free(difference->detail);
    g_free(difference->smallest);
    g_free(difference->counterexample);
    difference_drop_case(difference);
    *difference = (Difference){.count = 0};
}

void finding_clear(Finding *finding) {
    for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
        difference_clear(&finding->differences[verdict]);
    }
    char *texts[] = {finding->problem, finding->variant, finding->against,
                     finding->input,   finding->summary, finding->deputy};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(texts[i]);
    }
    *finding = (Finding){.passed = false};
}

static void finding_free(void *finding) {
    finding_clear(finding);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func(finding_free);
}

void findings_take(GPtrArray *findings, Finding *finding) {
    g_ptr_array_add(findings, g_memdup2(finding, sizeof *finding));
    *finding = (Finding){.passed = false};
}

static bool is_fault(const Finding *finding, Verdict verdict) {
    const Difference *difference = &finding->differences[verdict];
    return difference->count > 0 && verdict != VERDICT_MENDS && fault_is_death(difference->fault);
}

bool finding_fails_by(const Finding *finding, Verdict verdict) {
    return is_fault(finding, verdict) ||
           (finding->differences[verdict].count > 0 && (finding->allowed & VERDICT_BIT(verdict)) == 0);
}

bool finding_can_be_timed(const Finding *finding) {
    return !finding->set_aside && !is_fault(finding, VERDICT_INVALID) && !is_fault(finding, VERDICT_CRASHED) &&
           !is_fault(finding, VERDICT_TIMEOUT);
}
