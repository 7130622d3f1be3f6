// A shrunk failure as a folder: the input, the queries, case.json and pictures.
#ifndef HARNESS_CHECK_COUNTEREXAMPLE_H
#define HARNESS_CHECK_COUNTEREXAMPLE_H

#include "datasets/common/picture.h"
#include "harness/check/check.h"

typedef struct Evidence {
    const Trial *trial;
    const GPtrArray *cases; // the shrunk Workload, after any that it needs before it
    const Finding *finding; // on the last
    const char *found_in;
    const Picture *picture;  // of the shrunk case; may be NULL
    const Picture *overview; // of the whole input; may be NULL
} Evidence;

// Makes a new folder inside the checker's, and returns its path. The same failure gets the same folder.
const char *counterexample_save(const Checker *checker, const Evidence *evidence, GError **error);

typedef struct Counterexample {
    GPtrArray *cases; // as in Evidence
    const char *variant;
    Criteria criteria;
    GArray *threads; // int32_t
    Guests guests;
} Counterexample;

// Takes the folder, or the path of its case.json. What is `given` replaces what is stored. If anything else is not this
// user's, the error has the whole line that would replay it.
bool counterexample_load(const char *path, const Guests *given, Counterexample *counterexample, GError **error);

void counterexample_clear(Counterexample *counterexample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counterexample, counterexample_clear)

#endif
