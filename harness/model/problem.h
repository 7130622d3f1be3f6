// What the harness needs to know of a problem. Checking, shrinking, measuring and reporting go through this alone.
// Members that say "optional" may stay NULL.
#ifndef HARNESS_MODEL_PROBLEM_H
#define HARNESS_MODEL_PROBLEM_H

#include "datasets/common/marks.h"
#include "datasets/common/random.h"
#include "harness/model/fields.h"
#include "harness/model/verdict.h"
#include "isobench/function.h"
#include "isobench/variant.h"

typedef struct AnswerColumns AnswerColumns;
typedef struct Arena Arena;

typedef enum Effort {
    EFFORT_QUICK = 1,
    EFFORT_NORMAL = 2,
    EFFORT_FULL = 4,
} Effort;

#define USUAL_EFFORTS (EFFORT_NORMAL | EFFORT_FULL)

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

// One input at one scale, before it is loaded.
typedef struct Job {
    const Problem *problem;
    const char *name;            // the path as it was typed, or the generated input's name
    const SuiteInput *generated; // NULL for a file
    double scale;
} Job;

// How faults are looked for. Each kind of input has its own, which serve any problem whose queries are places on it.
typedef struct CaseKind {
    // Small hard cases, simplest first as `number` counts up from 0.
    Workload *(*draw)(const Problem *problem, Random *random, uint32_t number);
    // Optional: a random case made from the user's inputs, which are workloads, and from clues, which are strings.
    // There is at least one of either.
    Workload *(*mutate)(const Problem *problem, const GPtrArray *given, const GPtrArray *clues, Random *random);
    // The case that any bytes stand for, for a coverage-guided search. NULL if they stand for none.
    Workload *(*from_bytes)(const Problem *problem, const uint8_t *bytes, size_t size);
    const Reductions *reductions;
} CaseKind;

// Such as a room. Any number of problems stand on one.
typedef struct InputKind {
    const char *size_unit; // what `size` counts, in the singular: "pixel"
    const char *file;      // a name for what `write` writes: "input.pgm"
    bool scaled;           // an input is taken at a scale
    const Flag *flags;     // optional: those that `load` heeds; ends with a NULL name

    // Optional: the inputs that a path stands for, such as the rooms in a game's folder, or else the path itself.
    GPtrArray *(*expand_path)(const char *path, GError **error);
    void *(*load)(const Job *job, GError **error);
    void *(*generate)(const Job *job, uint64_t seed, GError **error);
    void (*release)(void *input);

    uint64_t (*size)(const void *input);
    const char *(*describe)(const void *input); // "752x272 pixels, 4.3% walkable"
    // Optional: why times on this input would say nothing, such as "it has no walkable pixel"; else NULL.
    const char *(*why_trivial)(const void *input);
    // The form that commands and counterexamples get. Loading it again gives the same answers.
    void (*write)(const Workload *workload, FILE *stream);
    // Appends lines that draw the input with these marks, or sum it up if it is too large. See also pictures.c.
    void (*sketch)(const Workload *workload, const Marks *marks, GString *text);

    // `pack` lists the input's memory and returns the number of blocks; only the first may hold pointers, which mean
    // nothing in a worker. There, `unpack` makes a view of the copies: one block for g_free that starts with what
    // variants take as input.
    size_t (*pack)(const void *input, Block blocks[MAX_BLOCKS]);
    void *(*unpack)(const Block *blocks);
} InputKind;

// In place of a reference's name: the first variant that claims the contract.
#define FIRST_CLAIMANT ""

typedef struct Contract {
    const char *name;
    const char *reference; // the name of a variant, or FIRST_CLAIMANT; NULL for "none"
    const char *summary;
} Contract;

// What an approximation claims, in any problem.
extern const Contract no_contract;
// Of a problem that names none.
extern const Contract plain_contracts[];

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
    const Answers *exact;     // only with AnswerKind.needs_exact
    const Contract *contract; // that the reference claims; may be NULL
    bool same_bytes;          // as in `ab`: other bytes are not identical, whatever the contract allows
} Comparison;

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

// A workload's queries, of `size` bytes each. `seeded` and `read` give them to a workload that has none.
typedef struct QueryKind {
    size_t size;
    const QueryField *fields; // optional
    // Optional: refuses bad values before anything is loaded.
    bool (*check_flags)(const Problem *problem, GError **error);
    // `count` seeded ones; or else whatever covers the input.
    bool (*seeded)(Workload *workload, Random *random, size_t count, GError **error);
    // As CSV. Optional, as a pair, if the queries are implied.
    bool (*read)(Workload *workload, const char *path, GError **error);
    void (*write)(const Workload *workload, FILE *stream);
    const char *(*describe)(const void *input, const void *query);
    // Optional: changes them before any variant sees them, and keeps the old ones as Workload.given_queries.
    bool (*move)(Workload *workload, GError **error);
    // By the input: users and commands have no files of them, and answers are binary.
    bool implied;
} QueryKind;

// How a worker calls the variants.
typedef struct Caller {
    // One query uses all threads by itself, and fills the whole capacity of its answer.
    bool query_uses_team;
    // The arrays behind a view are gone once a variant is prepared. The view itself stays.
    bool revokes_input;
    // Optional: replaces the view and the queries by what they are a record of. `library` holds the variant.
    bool (*redraw)(const Problem *problem, const char *library, Arena *arena, Arguments *arguments, GError **error);
    // Optional: does what the adapter asks of the user's own code through service_call.
    void (*serve)(const Problem *problem, const Block *blocks, GByteArray *reply);
    // Optional: the most bytes that any answer can take, or else that to this query. Without both, the output grows.
    size_t answer_size;
    size_t (*answer_capacity)(const void *view, const void *query);
    // Asks the variant. This is what gets timed, so it does little else. The output is empty, and its memory holds
    // leftovers, or 0xA5 in every byte at first. It needs the first function of the variant's `calls`.
    // Without it, the variant's own `answer` is asked.
    iso_status (*answer)(const Prepared *prepared, void *scratch, const void *query, iso_output *output);
} Caller;

// What answers mean. Any bytes may come from a faulty variant.
typedef struct AnswerKind {
    const char *noun;       // what a tally counts, in the plural: "answers", "pixels"
    const char *error_unit; // of a tally's errors: "pixels", "in cost"
    // As `solve` prints them, and as a command's output is read.
    bool (*write)(const Workload *workload, const Answers *answers, FILE *stream, GError **error);
    bool (*read)(const Workload *workload, const char *output, size_t length, Answers *answers, GError **error);
    const AnswerColumns *columns; // optional: for the two functions of problems/columns.h

    // Adds the verdict on one query's answer to the tally, or one for each of its elements.
    void (*judge)(const Comparison *comparison, size_t query, Tally *tally);
    bool needs_exact;
    double tolerance; // errors up to this are ties, unless --tolerance says otherwise
    // Optional: marks a query, and each side's answer to it unless that side is NULL. Without it there is no picture.
    void (*mark)(const Comparison *comparison, size_t query, Marks *marks);
    // Optional: one answer to the first query, in a few words. Each side then gets a line after the query's.
    const char *(*describe)(const Workload *workload, Answer answer);
    // Optional: appends further lines on the first query and both answers to it.
    void (*explain)(const Comparison *comparison, GString *text);

    // Optional: what makes a query hard, such as the distance to its answer. Time is plotted against it.
    const char *difficulty_label;
    double (*difficulty)(const void *query, Answer answer); // NAN leaves the query out
    // Optional: a figure for one answer, such as "length", in the unit of errors. Each variant's mean is reported.
    const char *quality_name;
    double (*quality)(const Workload *workload, const Answers *answers, size_t query);
} AnswerKind;

struct Problem {
    const char *name, *summary;
    const InputKind *kind;
    const QueryKind *queries;
    const Updates *updates; // optional
    Caller calls;
    AnswerKind answers;
    const CaseKind *cases;
    const SuiteInput *suite; // ends with a NULL name

    const Contract *contracts;          // "exact" first; ends with a NULL name
    const iso_variant *const *variants; // the built-in ones, exact's reference first; ends with NULL
    // Optional: fast built-in variants, which judge for their contracts where a reference is too slow. Ends with NULL.
    Words deputies;
    const char *classic[3]; // its best-known comparison: old, new, and the old at its best; may be NULLs
    // An input is prepared for a single use, so speed-ups include preparation.
    bool single_use;
    // An input that the reference rejects, or dies on, is set aside.
    bool sets_aside;

    const char *library;     // the plug-in that defines the problem; NULL for a built-in one
    void *definition;        // the adapter's own
    GHashTable *flag_values; // for problem_flag; only the copy that a command makes of a problem has them
};

// The value that the user gave: "" for a switch, and NULL if the flag was not given.
static inline const char *problem_flag(const Problem *problem, const char *name) {
    return problem->flag_values != NULL ? g_hash_table_lookup(problem->flag_values, name) : NULL;
}

static inline size_t answer_capacity_of(const Problem *problem, const void *view, const void *query) {
    return problem->calls.answer_capacity != NULL ? problem->calls.answer_capacity(view, query)
                                                  : problem->calls.answer_size;
}

static inline bool has_query_files(const Problem *problem) {
    return !problem->queries->implied;
}

static inline bool offers_updates(const Problem *problem, const iso_variant *variant) {
    return problem->updates != NULL && variant->calls != NULL && problem->updates->is_offered(variant->calls);
}

// Those of its kind of input and of its queries; NULL past the last.
const Flag *problem_flag_at(const Problem *problem, size_t index);

// The answers that are drawn in INK_REFERENCE or INK_VARIANT.
static inline const Answers *side_of(const Comparison *comparison, Ink ink) {
    return ink == INK_REFERENCE ? comparison->reference : comparison->answers;
}

// The ink that shows a verdict.
Ink ink_of_verdict(Verdict verdict);

// A few lines of text that draw the input, the first query and both answers.
const char *comparison_sketch(const Comparison *comparison);

// On failure, the error lists the right names.
const Contract *find_contract(const Problem *problem, const char *name, GError **error);

#endif
