// A kind of input, such as a room. Any number of problems stand on one. Returned strings are for g_free.
#ifndef HARNESS_MODEL_INPUT_H
#define HARNESS_MODEL_INPUT_H

#include "harness/model/workload.h"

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
    bool studied;         // whether Problem.study runs on it
    const char *left_out; // variants too slow for this input, with commas between; may be NULL
    const void *recipe;   // for InputKind.generate
} SuiteInput;

typedef struct InputKind {
    const char *size_unit; // what `size` counts, in the singular: "pixel"
    const char *file;      // a name for what `write` writes: "input.pgm"
    bool scaled;           // an input is taken at a scale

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
    void (*write)(const void *input, FILE *stream);

    // `pack` lists the input's memory and returns the number of blocks; only the first may hold pointers, which mean
    // nothing in a worker. There, `unpack` makes a view of the copies: one block for g_free that starts with what
    // variants take as input.
    size_t (*pack)(const void *input, Block blocks[MAX_BLOCKS]);
    void *(*unpack)(const Block *blocks);
} InputKind;

#endif
