#include "harness/model/job.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "harness/system/terminal.h"

static void add_at_scales(GPtrArray *jobs, Job job, const GArray *scales, GHashTable *titles) {
    const guint count = scales != NULL ? scales->len : 0;
    for (guint i = 0; i < MAX(count, 1); i++) {
        job.scale = count > 0 ? g_array_index(scales, double, i) : job.scale;
        if (set_add(titles, job_title(&job))) {
            list_add(jobs, keep(g_memdup2(&job, sizeof job)));
        }
    }
}

// One bad file in a folder, or one that Git has not fetched, does not stop the others.
static bool is_good(Job job, bool is_in_folder, GPtrArray *faults) {
    g_autoptr(GError) fault = NULL;
    void *input =
        check_not_lfs_pointer(job.name, &fault) && is_in_folder ? job.problem->kind->load(&job, &fault) : NULL;
    if (input != NULL) {
        job.problem->kind->release(input);
    }
    if (fault != NULL) {
        list_add(faults, keep_copy(fault->message));
    }
    return fault == NULL;
}

bool jobs_add_files(GPtrArray *jobs, const Problem *problem, Words paths, const GArray *scales, GError **error) {
    GPtrArray *faults = kept_list();
    GHashTable *titles = kept_table();
    for (; *paths != NULL; paths++) {
        g_autoptr(GPtrArray) inputs = NULL;
        if (problem->kind->expand_path != NULL && (inputs = problem->kind->expand_path(*paths, error)) == NULL) {
            return false;
        }
        const guint count = inputs != NULL ? inputs->len : 1;
        for (guint i = 0; i < count; i++) {
            const Job job = {problem, keep_copy(inputs != NULL ? inputs->pdata[i] : *paths), NULL, 1};
            if (is_good(job, count > 1, faults)) {
                add_at_scales(jobs, job, scales, titles);
            }
        }
    }
    if (jobs->len == 0 && faults->len > 0) {
        return FAIL(error, "%s", (const char *)faults->pdata[0]);
    }
    FOR_EACH (char, fault, faults) {
        print_deferred_error(fault);
    }
    return true;
}

void jobs_add_suite(GPtrArray *jobs, const Problem *problem, Effort effort, const GArray *scales) {
    GHashTable *titles = kept_table();
    for (const SuiteInput *entry = problem->suite; entry->name != NULL; entry++) {
        if ((entry->efforts & effort) != 0) {
            add_at_scales(jobs, (Job){problem, entry->name, entry, problem->kind->scaled ? entry->scale : 1}, scales,
                          titles);
        }
    }
}

const char *job_title(const Job *job) {
    const bool scaled = job->problem->kind->scaled;
    return JOIN(job->problem->name, " ", job->name, scaled ? " at scale " : "",
                scaled ? format_double(job->scale).text : "");
}

bool job_leaves_out(const Job *job, const char *variant) {
    const char *left_out = job->generated != NULL ? job->generated->left_out : NULL;
    g_auto(GStrv) names = g_strsplit(left_out != NULL ? left_out : "", ",", -1);
    return g_strv_contains((const char *const *)names, variant);
}

static guint count_left_out(const Job *job) {
    g_auto(GStrv) names = g_strsplit(job->generated->left_out != NULL ? job->generated->left_out : "", ",", -1);
    return g_strv_length(names);
}

const Job *jobs_find_main(const GPtrArray *jobs) {
    const Job *found = jobs->pdata[0];
    for (guint i = 1; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (g_strcmp0(job->generated->series, found->generated->series) == 0 &&
            count_left_out(job) <= count_left_out(found)) {
            found = job;
        }
    }
    return found;
}

Workload *job_load(const Job *job, const char *query_file, uint64_t seed, size_t count, GError **error) {
    const Problem *problem = job->problem;
    progress_show("%s %s", job->generated != NULL ? "generating" : "loading", job->name);
    void *input = job->generated != NULL ? problem->kind->generate(job, seed, error) : problem->kind->load(job, error);
    if (input == NULL) {
        return NULL;
    }
    g_autoptr(Workload) workload =
        workload_new(problem, input, job->scale, (Array){.item_size = problem->queries->size});
    // Not the generator's sequence, or the queries would land on what it placed.
    Random random = {~seed};
    if (query_file != NULL && !problem->queries->read(workload, query_file, error)) {
        return NULL;
    }
    if ((query_file == NULL && !problem->queries->seeded(workload, &random, count, error)) ||
        (problem->queries->move != NULL && !problem->queries->move(workload, error))) {
        g_prefix_error(error, "%s: ", job->name);
        return NULL;
    }
    return g_steal_pointer(&workload);
}

Workload *job_load_some(const Job *job, const char *query_file, uint64_t seed, size_t count, GError **error) {
    Workload *workload = job_load(job, query_file, seed, count, error);
    if (workload != NULL && workload->queries.count == 0) {
        set_error(error, "%s: there are no queries", query_file != NULL ? query_file : job->name);
        g_clear_pointer(&workload, workload_free);
    }
    return workload;
}
