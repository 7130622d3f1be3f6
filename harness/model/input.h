// A kind of input, such as a room. Any number of problems stand on one. Returned strings are for g_free.
#ifndef HARNESS_MODEL_INPUT_H
#define HARNESS_MODEL_INPUT_H

#include "datasets/common/marks.h"
#include "datasets/common/random.h"
#include "harness/model/fields.h"

typedef enum Effort {
    EFFORT_QUICK = 1,
    EFFORT_NORMAL = 2,
    EFFORT_FULL = 4,
} Effort;

// A generated input of `isobench run`.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the adapters' tables
typedef struct SuiteInput {
    const char *name;   // such as "islands-1920x1080"
    const char *series; // inputs that differ only in size share one, and are plotted against size
    unsigned efforts;   // the Effort values that include it, or-ed
    double scale;
    bool studied;         // whether `run` shows on it where the legacy variants go wrong
    const char *left_out; // variants too slow for this input, with commas between; may be NULL
    const void *recipe;   // for InputKind.generate
} SuiteInput;

// The ways to simplify a failing workload, which by then has as few queries as it can. The shrinker applies each in
// turn to ranges of parts, long ones first, and keeps each result that still fails.
typedef struct Reductions {
    unsigned ways;
    // Such as the rows of a mask, or the sites that could be rounded.
    size_t (*count_parts)(const Workload *workload, unsigned way);
    // A new workload with these parts removed or simplified, or NULL if that is impossible or changes nothing.
    // No sequence of reductions may lead back to where it began.
    Workload *(*apply)(const Workload *workload, unsigned way, size_t first, size_t count);
} Reductions;

// How faults are looked for. Each kind of input has its own, which serve any problem whose queries are places on it.
typedef struct CaseKind {
    // Small hard cases, simplest first as `number` counts up from 0.
    Workload *(*draw)(const Problem *problem, Random *random, uint32_t number);
    // Optional: a random case near one of the user's inputs.
    Workload *(*mutate)(const Workload *given, Random *random);
    // The case that any bytes stand for, for a coverage-guided search. NULL if they stand for none.
    Workload *(*from_bytes)(const Problem *problem, const uint8_t *bytes, size_t size);
    const Reductions *reductions;
} CaseKind;

typedef struct InputKind {
    const char *size_unit; // what `size` counts, in the singular: "pixel"
    const char *file;      // a name for what `write` writes: "input.pgm"
    bool scaled;           // an input is taken at a scale
    const Flag *flags;     // optional: those that `load` heeds; ends with a NULL name

    // Optional: the inputs that a path stands for, such as the rooms in a game's folder, or else the path itself.
    GPtrArray *(*expand_path)(const char *path, GError **error);
    void *(*load)(const Problem *problem, const char *path, double scale, GError **error);
    void *(*generate)(const Problem *problem, const SuiteInput *entry, uint64_t seed, GError **error);
    void (*release)(void *input);

    uint64_t (*size)(const void *input);
    char *(*describe)(const void *input); // "752x272 pixels, 4.3% walkable"
    // Optional: why times on this input would say nothing, such as "it has no walkable pixel"; else NULL.
    const char *(*why_trivial)(const void *input);
    // The form that commands and counterexamples get. Loading it again gives the same answers.
    void (*write)(const Workload *workload, FILE *stream);
    // Appends lines that draw the input with these marks, or sum it up if it is too large. See also pictures.h.
    void (*sketch)(const Workload *workload, const Marks *marks, GString *text);

    // `pack` lists the input's memory and returns the number of blocks; only the first may hold pointers, which mean
    // nothing in a worker. There, `unpack` makes a view of the copies: one block for g_free that starts with what
    // variants take as input.
    size_t (*pack)(const void *input, Block blocks[MAX_BLOCKS]);
    void *(*unpack)(const Block *blocks);
} InputKind;

#endif
