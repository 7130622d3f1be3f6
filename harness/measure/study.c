#include "harness/measure/study.h"

#include "harness/results/results.h"
#include "harness/system/quantile.h"
#include "harness/worker/roster.h"
#include "harness/worker/worker.h"

#include <math.h>

enum {
    STUDY_ROUNDS = 3
};

struct Study {
    const GPtrArray *roster;
    const Pace *pace;
    Case *measured;
};

void study_case(const GPtrArray *roster, const Pace *pace, const Workload *workload, Case *measured) {
    if (workload->problem->study != NULL) {
        workload->problem->study(&(Study){roster, pace, measured}, workload);
    }
}

static const Measurement *find_measurement(const Study *study, const char *variant) {
    for (guint i = 0; i < study->measured->measurements->len; i++) {
        const Measurement *measurement = study->measured->measurements->pdata[i];
        if (measurement->passed && g_str_equal(measurement->variant, variant)) {
            return measurement;
        }
    }
    return NULL;
}

bool study_includes(const Study *study, const char *variant) {
    return find_measurement(study, variant) != NULL;
}

Effort study_effort(const Study *study) {
    return study->pace->effort;
}

int64_t study_kept_bytes(const Study *study, const char *variant) {
    const Measurement *measurement = find_measurement(study, variant);
    return measurement != NULL ? measurement->kept_bytes : -1;
}

static void warn_of_fault(const char *variant, const Worker *worker) {
    warn_user("the report lacks an exhibit: %s: %s", variant, worker_fault(worker)->detail);
}

static Worker *start_worker(const Study *study, const char *variant, const Workload *workload, Purpose purpose) {
    const Variant *found = roster_find(study->roster, variant, NULL);
    g_assert(found != NULL);
    Worker *worker = worker_new(found, purpose);
    if (!worker_load(worker, workload, 0) || !worker_time_preparation(worker, 1, &(Sample){.iterations = 1})) {
        warn_of_fault(variant, worker);
        g_clear_pointer(&worker, worker_free);
    }
    return worker;
}

Answers *study_answers(Study *study, const char *variant, const Workload *workload) {
    g_autoptr(Worker) worker = start_worker(study, variant, workload, PURPOSE_CHECK);
    if (worker == NULL) {
        return NULL;
    }
    Answers *answers = answers_new();
    if (!worker_answer(worker, workload->queries.count, INFINITY, answers)) {
        warn_of_fault(variant, worker);
        g_clear_pointer(&answers, answers_free);
    }
    return answers;
}

double study_time(Study *study, const char *variant, const Workload *workload) {
    g_autoptr(Worker) worker =
        workload->queries.count > 0 ? start_worker(study, variant, workload, PURPOSE_TIME) : NULL;
    if (worker == NULL) {
        return NAN;
    }
    double rounds[STUDY_ROUNDS];
    for (size_t round = 0; round < STUDY_ROUNDS; round++) {
        Sample sample = {.queries = (uint32_t)workload->queries.count, .iterations = 1};
        if (!worker_time_queries(worker, &(TimedBatch){0}, &sample)) {
            warn_of_fault(variant, worker);
            return NAN;
        }
        rounds[round] = sample.nanoseconds;
    }
    return quantile(rounds, STUDY_ROUNDS, 0.5);
}

void study_add(Study *study, Exhibit *exhibit) {
    if (exhibit != NULL) {
        g_ptr_array_add(study->measured->exhibits, exhibit);
    }
}
