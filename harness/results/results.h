// A run's results in memory: what results.json holds. Each struct owns its arrays.
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include "datasets/common/picture.h"
#include "harness/model/finding.h"
#include "harness/model/sample.h"
#include "harness/model/variant.h"
#include "harness/results/record.h"

// Queries timed one by one, on one thread.
typedef struct Latency {
    uint32_t queries; // 0 if not measured
    double median_ns, p99_ns, slowest_ns;
    const char *slowest_query;
} Latency;

typedef struct ProbeTime {
    const char *name;
    double nanoseconds;
} ProbeTime;

// The build of a plug-in that was measured. Each member may be NULL.
typedef struct PluginBuild {
    const char *checksum, *recipe, *compiler;
} PluginBuild;

// One variant at one thread count. One that failed its check has samples only in `ab`.
typedef struct Measurement {
    const char *variant; // unique in the case at this thread count: a variant named twice is "spiral" and "spiral#2"
    const char *contract;
    PluginBuild plugin;
    Origin origin;
    int32_t threads;
    int32_t team;           // the threads that really ran; 0 if unknown
    bool own_times;         // a command has reported them itself
    bool passed;            // false also after a crash or a time-out while it was timed
    Finding check;          // against its own contract ("none": against exact, and never failed for its answers)
    GPtrArray *differences; // Finding: against the problem's other contracts; only at the case's first thread count
    GArray *prepare;        // Sample; at least one per process, and none for a command
    GArray *query;          // Sample
    int64_t kept_bytes, peak_bytes, scratch_bytes, resident_bytes; // -1 if unknown
    Latency latency;
    GPtrArray *probes;      // ProbeTime, of formats 1 and 2; loading turns them into an exhibit
    uint64_t given_queries; // how many there are if they are the user's; 0 if they were drawn, and stand for others too
    double prepare_instructions, query_instructions;                // of one; NAN unless they were counted
    double allocations, allocated_bytes, page_faults, leaked_bytes; // of one query; NAN if unknown
    double quality;      // the mean over the queries; NAN if the problem has none
    GPtrArray *warnings; // strings that complete a sentence about the variant: "leaks 32 bytes with every query"
} Measurement;

typedef enum ExhibitKind {
    EXHIBIT_PICTURES,
    EXHIBIT_TABLE,
    EXHIBIT_CHART,
} ExhibitKind;

// One of the pictures that stand side by side.
typedef struct Panel {
    const char *label;
    GBytes *png;
} Panel;

typedef struct ChartPoint {
    double x, y;
} ChartPoint;

// A series that is named after a variant gets that variant's colour.
typedef struct ChartSeries {
    const char *name;
    GArray *points; // ChartPoint
} ChartSeries;

// A picture, table or chart that is stored with a case, so that the report needs to know no problem by name.
typedef struct Exhibit {
    ExhibitKind kind;
    const char *title;
    const char *caption;
    GPtrArray *panels; // Panel
    GPtrArray *rows;   // Words; the first is the header
    GPtrArray *series; // ChartSeries
    const char *x_label, *y_label;
    bool log_x, log_y;
} Exhibit;

// One input at one scale: the unit that is compared, saved, resumed and sharded.
typedef struct Case {
    uint32_t number; // its place in Results.plan
    const char *problem, *problem_summary;
    const char *input, *description;
    const char *series;   // see SuiteInput.series; may be NULL
    const char *checksum; // SHA-256 of the input and the queries as workers get them
    double scale;
    bool scaled, single_use; // as in its Problem
    const char *trivial;     // why the case stays out of conclusions: "it has no walkable pixel"; mostly NULL
    uint64_t size, query_count;
    const char *size_unit, *answer_noun, *error_unit;
    const char *quality_name; // such as "length"; may be NULL
    const char *baseline;
    const char *classic_old, *classic_new, *classic_fair; // see Problem.classic
    uint32_t machine;                                     // index into Results.machines
    GPtrArray *measurements;                              // Measurement
    GPtrArray *exhibits;                                  // Exhibit
} Case;

typedef struct Machine {
    const char *id; // a hash that tells machines apart without naming them
    const char *processor, *system;
    const char *topology;  // "1 package, 2 cores, 2 hardware threads; L1 32 KiB, ..."
    const char *code_path; // "avx2", "simd128" or "portable"
    int32_t usable_cores, usable_threads;
    uint64_t memory_bytes;
    double load;         // the one-minute load average at the start
    GPtrArray *warnings; // strings: oversubscription, load, an unoptimised build
} Machine;

typedef struct Build {
    const char *version, *commit, *compiler, *flags;
} Build;

enum {
    RESULTS_FORMAT = 3
};

// How much more than its baseline a variant may take, in percent; NAN for no limit.
typedef struct Limits {
    double slowdown, prepare_slowdown, memory_growth, quality_loss;
} Limits;

// What `ab` compared. In other runs, `base` is NULL.
typedef struct Change {
    const char *base, *head; // commits; for the working tree, that of HEAD
    bool modified;           // the head is the working tree, and differs from its commit
    GPtrArray *files;        // strings: those that differ between the sides, from the repository's top
    bool same_code;          // the change does not reach the plug-in

    int64_t lines_changed, lines_run; // that hold code in the head's build; -1 if it gives no coverage
    GPtrArray *lines_missed;          // strings: "src/a.c:5" or "src/a.c:5-9"
    GPtrArray *left_out;              // strings: the variants that only one side has
} Change;

typedef struct Results {
    uint32_t format; // in format 1, all samples are wall times
    Limits limits;
    bool cold;           // the caches were emptied before each query
    const char *command; // quoted for a shell; without --shard, --resume, --force and -o, so that all shards share it
    const char *started; // ISO 8601
    uint64_t seed;       // stored as a string: a JSON number would lose bits
    Build build;
    uint32_t shard, shard_count; // 1 of 1 for a whole run
    GPtrArray *plan;             // strings that name every case of the whole run, all shards together
    GPtrArray *plugins;          // strings: the name and the checksum of each variant from a plug-in
    GPtrArray *machines;         // Machine
    GPtrArray *cases;            // Case: the finished ones, by number
    GPtrArray *checks;           // Finding: those made apart from the timing, such as on random cases
    GPtrArray *errors;           // strings: why inputs were left out
    const char *revisions;       // a sentence that names those that `ab` compared; may be NULL
    Change change;
    const char *repeat; // the command for another clone, with commits in place of branches; may be NULL
    bool must_decide;
} Results;

extern const Record *const results_schema, *const case_schema;

// Each comes with empty arrays that free their items, and with unknown bytes as -1.
Results *results_new(void);
Machine *machine_new(void);
Case *case_new(void);
Measurement *measurement_new(void);

void results_free(void *item);
void machine_free(void *item);
void case_free(void *item);
void measurement_free(void *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)

void results_sort_cases(Results *results);

// The number of the first case of the plan that sorted results lack, or else the length of the plan.
guint results_first_missing(const Results *results);

// NULL if there is none.
const Measurement *case_find(const Case *measured, const char *variant, int32_t threads);

// Such as "raster on a.json, scale 2, 4 threads".
const char *case_label(const Case *measured, int32_t threads);

// "built-in", "peer", "plug-in" or "command".
const char *origin_name(Origin origin);

Exhibit *case_add_exhibit(Case *measured, ExhibitKind kind, const char *title, const char *caption);

// A picture that is NULL, or too large to encode, is left out.
void exhibit_add_picture(Exhibit *exhibit, const char *label, const Picture *picture);

// Every row has as many cells as the first.
void exhibit_add_row(Exhibit *exhibit, Words cells);

void exhibit_set_axes(Exhibit *exhibit, const char *x_label, bool log_x, const char *y_label, bool log_y);
// A point that is not finite is left out.
void exhibit_add_point(Exhibit *exhibit, const char *series, double x, double y);

#endif
