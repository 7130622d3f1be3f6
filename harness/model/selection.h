// What a command works on. The guests, the scales and the query file belong to its settings.
#ifndef HARNESS_MODEL_SELECTION_H
#define HARNESS_MODEL_SELECTION_H

#include "harness/model/job.h"
#include "harness/model/variant.h"

#define DEFAULT_SEED 1

enum {
    MOST_THREADS = 1024
};

typedef struct Selection {
    const Problem *problem;
    Guests guests;
    GPtrArray *roster;
    GPtrArray *variants;    // Variants of the roster, in the order given; one may occur twice
    bool variants_named;    // by --variant
    GPtrArray *jobs;        // of the inputs given; may be empty
    const GPtrArray *clues; // strings from the change that is judged, for random cases; may be empty
    GArray *scales;         // double; empty if not given
    GArray *threads;        // int32_t, ascending; empty if not given
    const char *query_file;
    uint64_t seed;
    double timeout; // 0 if not given
} Selection;

// With the queries of the query file, or else with up to `count` seeded ones.
static inline Workload *selection_load(const Selection *selection, const Job *job, size_t count, GError **error) {
    // A command gets only the input, which must then imply one query.
    const bool wants_one = selection->guests.commands != NULL && !has_query_files(job->problem);
    return job_load_some(job, selection->query_file, selection->seed, wants_one ? 1 : count, error);
}

#endif
