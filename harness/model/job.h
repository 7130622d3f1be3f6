// Lists of jobs, and loading one.
#ifndef HARNESS_MODEL_JOB_H
#define HARNESS_MODEL_JOB_H

#include "harness/model/problem.h"

#define LEAST_SCALE 1e-9
#define MOST_SCALE 1e9

// Which of several runs this is; each takes every count-th case.
typedef struct Shard {
    uint32_t number, count; // from 1
} Shard;

static inline bool shard_takes(Shard shard, size_t index) {
    return index % shard.count == shard.number - 1;
}

// Both add a job for each scale (doubles), but none twice. Without scales a file gets 1, a generated input its own.
bool jobs_add_files(GPtrArray *jobs, const Problem *problem, Words paths, const GArray *scales, GError **error);
void jobs_add_suite(GPtrArray *jobs, const Problem *problem, Effort effort, const GArray *scales);

// Such as "raster map.json at scale 2".
const char *job_title(const Job *job);

bool job_leaves_out(const Job *job, const char *variant);

// The one of a suite's jobs that a report will take for its main case: in the first series, the last of those
// with the most variants.
const Job *jobs_find_main(const GPtrArray *jobs);

// With the queries of the file, or if that is NULL with `count` seeded ones. A count of 0 asks a problem without
// query files to cover the whole input, however large.
Workload *job_load(const Job *job, const char *query_file, uint64_t seed, size_t count, GError **error);

// Like job_load, but having no queries is an error.
Workload *job_load_some(const Job *job, const char *query_file, uint64_t seed, size_t count, GError **error);

#endif
