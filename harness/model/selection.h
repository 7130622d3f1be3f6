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
    Problem *with_flags; // its copy, which holds the values of its flags; may be NULL
    Guests guests;
    GPtrArray *roster;
    GPtrArray *variants; // Variants of the roster, in the order given; one may occur twice
    bool variants_named; // by --variant
    GPtrArray *jobs;     // of the inputs given; may be empty
    GArray *scales;      // double; empty if not given
    GArray *threads;     // int32_t, ascending; empty if not given
    char *query_file;
    uint64_t seed;
    double timeout; // 0 if not given
} Selection;

#endif
