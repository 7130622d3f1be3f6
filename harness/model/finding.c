#include "harness/model/finding.h"

void difference_drop_case(Difference *difference) {
    g_clear_pointer(&difference->workload, workload_free);
    g_clear_pointer(&difference->history, g_ptr_array_unref);
}

void finding_clear(Finding *finding) {
    for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
        difference_drop_case(&finding->differences[verdict]);
    }
}

Finding finding_without_cases(Finding finding) {
    for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
        finding.differences[verdict].workload = NULL;
        finding.differences[verdict].history = NULL;
    }
    return finding;
}

void findings_add(GPtrArray *findings, const Finding *finding) {
    const Finding copy = finding_without_cases(*finding);
    list_add(findings, g_memdup2(&copy, sizeof copy));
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
