// What the harness needs to know of a problem. Checking, shrinking, measuring and reporting go through this alone.
// Only `name`, `summary`, `kind` and `adversarial` are required: defaults.h fills in the rest, for a function from
// bytes to bytes. Members that say "optional" may stay NULL. Returned strings are for g_free.
#ifndef HARNESS_MODEL_PROBLEM_H
#define HARNESS_MODEL_PROBLEM_H

#include "datasets/common/picture.h"
#include "datasets/common/random.h"
#include "harness/model/input.h"
#include "harness/model/verdict.h"
#include "isobench/function.h"
#include "isobench/variant.h"

#include <stdio.h>

typedef struct AnswerColumns AnswerColumns;
typedef struct Arena Arena;
typedef struct Study Study;

// In place of a reference's name: the first variant that claims the contract.
#define FIRST_CLAIMANT ""

typedef struct Contract {
    const char *name;
    const char *reference; // the name of a variant, or FIRST_CLAIMANT; NULL for "none"
    const char *summary;
} Contract;

// What an approximation claims, in any problem.
extern const Contract no_contract;

// Where a flag has an effect. Other commands refuse it.
typedef enum FlagUse {
    FLAG_FOR_ALL,
    FLAG_FOR_SOLVE,
    FLAG_FOR_RANDOM_CASES,
} FlagUse;

// One that `solve`, `verify` and `bench` take for a problem.
typedef struct Flag {
    const char *name;
    const char *placeholder; // of its value in the help, such as "N"; NULL for a switch
    const char *help;
    FlagUse use;
} Flag;

// A variant in its worker, ready for queries.
typedef struct Prepared {
    const iso_variant *variant;
    const iso_context *context;
    const void *view; // from InputKind.unpack
    void *state;
} Prepared;

// What variants are called with.
typedef struct Arguments {
    const void *input;
    const char *queries;
    size_t query_size, query_count;
} Arguments;

// Two sets of answers to one workload.
typedef struct Comparison {
    const Workload *workload;
    const char *variant_name, *reference_name;
    const Answers *answers; // NULL if the variant gave none, as after a crash
    const Answers *reference;
    const Answers *exact;     // only with Problem.judge_needs_exact
    const Contract *contract; // that the reference claims; may be NULL
} Comparison;

// One way to simplify a failing workload, which by then has as few queries as it can. The shrinker applies it to
// ranges of parts, long ones first, and keeps each result that still fails.
typedef struct Reduction {
    // Such as the rows of a mask, or the sites that could be rounded.
    size_t (*count_parts)(const Workload *workload);
    // A new workload with these parts removed or simplified, or NULL if that is impossible or changes nothing.
    // No sequence of reductions may lead back to where it began.
    Workload *(*apply)(const Workload *workload, size_t first, size_t count);
} Reduction;

// Something to time beside preparation and queries, such as updating an index. It runs in the worker, on one thread,
// on a state of its own, which it may change.
typedef struct Probe {
    const char *name; // one operation, such as "update of 64x64 pixels"
    // Returns the argument of `run`, and how many operations one call of it does; NULL if the variant has no such
    // thing.
    void *(*begin)(const Prepared *prepared, size_t *operations);
    void (*run)(void *probe);
    void (*end)(void *probe);
} Probe;

// For a problem whose input can change under a prepared variant. An update stands among the queries, and its answer is
// all zero. A variant without an update function of its own is prepared anew.
typedef struct Updates {
    bool (*is_update)(const void *query);
    // A random sequence of updates and of the workload's queries, on the same input.
    Workload *(*draw_sequence)(const Workload *workload, Random *random);
    void *(*changed_copy)(const void *input, const void *update);
    // In the worker: whether the variant has that function, the change to the input, and the call.
    bool (*is_offered)(const void *calls);
    void (*change_view)(void *view, const void *update);
    void (*tell_variant)(const Prepared *prepared, const void *update);
} Updates;

struct Problem {
    const char *name;
    const char *summary;
    const InputKind *kind;
    const Contract *contracts;          // "exact" first; ends with a NULL name
    const iso_variant *const *variants; // the built-in ones, exact's reference first; ends with NULL
    // Optional: fast built-in variants, which judge for their contracts where a reference is too slow. Ends with NULL.
    const char *const *deputies;
    const char *classic[3];  // its best-known comparison: old, new, and the old at its best; may be NULLs
    const char *answer_noun; // what a tally counts, in the plural: "answers", "pixels"
    const char *error_unit;  // of a tally's errors: "pixels", "in cost"

    const char *library; // the plug-in that defines the problem; NULL for a built-in one
    void *definition;    // the adapter's own

    // One query uses all threads by itself, and fills the whole capacity of its answer.
    bool query_uses_team;
    // An input is prepared for a single use, so speed-ups include preparation.
    bool single_use;
    // An input that the reference rejects, or dies on, is set aside.
    bool sets_aside;
    // The arrays behind a view are gone once a variant is prepared. The view itself stays.
    bool revokes_input;
    bool judge_needs_exact;

    const Flag *flags; // optional; ends with a NULL name
    // Optional: refuses bad values before anything is loaded.
    bool (*check_flags)(const Problem *problem, GError **error);
    GHashTable *flag_values; // for problem_flag; only the copy that a command makes of a problem has them

    // Queries, appended to an array of `query_size` items. Without read_queries and write_queries the input implies
    // its queries, and answers are binary.
    size_t query_size;
    // `count` seeded ones; or else whatever covers the input.
    bool (*default_queries)(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                            GError **error);
    bool (*read_queries)(const Problem *problem, const void *input, const char *path, Array *queries, GError **error);
    // Optional: changes them before any variant sees them, and keeps the old ones as Workload.given_queries.
    bool (*move_queries)(Workload *workload, GError **error);
    void (*write_queries)(const Workload *workload, FILE *stream);
    char *(*describe_query)(const void *input, const void *query);
    const Updates *updates; // optional

    // Workers.
    // Optional: replaces the view and the queries by what they are a record of. `library` holds the variant.
    bool (*redraw)(const Problem *problem, const char *library, Arena *arena, Arguments *arguments, GError **error);
    // Optional: does what the adapter asks of the user's own code through service_call.
    void (*serve)(const Problem *problem, const Block *blocks, GByteArray *reply);
    // Optional: whether a plug-in has filled in the functions that `answer` calls. Without it, a variant needs its own.
    bool (*calls_are_complete)(const void *calls);
    // Optional: the most bytes that an answer to this query can take. Without it, the output grows.
    size_t (*answer_capacity)(const void *view, const void *query);
    // Asks the variant. This is what gets timed, so it does little else. The output is empty, and its memory holds
    // leftovers, or 0xA5 in every byte at first. Without it, the variant's own `answer` is asked.
    iso_status (*answer)(const Prepared *prepared, void *scratch, const void *query, iso_output *output);

    // Answers, as `solve` prints them and as a command's output is read. Any bytes may come from a faulty variant.
    bool (*write_answers)(const Workload *workload, const Answers *answers, FILE *stream, GError **error);
    bool (*read_answers)(const Workload *workload, const char *output, size_t length, Answers *answers, GError **error);
    const AnswerColumns *answer_columns; // optional: for the two functions of problems/columns.h
    // Adds the verdict on one query's answer to the tally, or one for each of its elements.
    void (*judge)(const Comparison *comparison, size_t query, Tally *tally);

    // Finding faults. Small hard cases, simplest first as `number` counts up from 0.
    Workload *(*adversarial)(const Problem *problem, Random *random, uint32_t number);
    // Optional: a random case near one of the user's inputs.
    Workload *(*mutate)(const Workload *given, Random *random);
    // Optional: the case that any bytes stand for, for a coverage-guided search. NULL if they stand for none.
    Workload *(*from_bytes)(const Problem *problem, const uint8_t *bytes, size_t size);
    const Reduction *reductions; // ends with a NULL `apply`
    // A few lines of text that draw the input, the first query and both answers; a summary if it is too large.
    char *(*sketch)(const Comparison *comparison);
    // Where the answers differ, for inputs of any size; at most about 1200 pixels a side.
    Picture *(*picture)(const Comparison *comparison, GError **error);
    const char *picture_legend; // a sentence that explains its colours

    // Measuring.
    const SuiteInput *suite; // ends with a NULL name
    const Probe *probes;     // optional; ends with a NULL name
    // Optional: what makes a query hard, such as the distance to its answer. Time is plotted against it.
    const char *difficulty_label;
    double (*difficulty)(const void *query, Answer answer); // NAN leaves the query out
    // Optional: a figure for one answer, such as "length", in the unit of errors. Each variant's mean is reported.
    const char *quality_name;
    double (*quality)(const Workload *workload, const Answers *answers, size_t query);
    // Optional: adds the problem's own pictures, tables and charts to the results.
    void (*study)(Study *study, const Workload *workload);
};

// The value that the user gave: "" for a switch, and NULL if the flag was not given.
static inline const char *problem_flag(const Problem *problem, const char *name) {
    return problem->flag_values != NULL ? g_hash_table_lookup(problem->flag_values, name) : NULL;
}

// Otherwise an input implies its queries, and answers are binary.
static inline bool has_query_files(const Problem *problem) {
    return problem->read_queries != NULL;
}

static inline bool offers_updates(const Problem *problem, const iso_variant *variant) {
    return problem->updates != NULL && variant->calls != NULL && problem->updates->is_offered(variant->calls);
}

// On failure, the error lists the right names.
const Contract *find_contract(const Problem *problem, const char *name, GError **error);

#endif
