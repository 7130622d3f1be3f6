#include "harness/model/job.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "harness/system/terminal.h"

GPtrArray *jobs_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

static void add_at_scales(GPtrArray *jobs, Job job, const GArray *scales, GHashTable *titles) {
    const guint count = scales != NULL ? scales->len : 0;
    for (guint i = 0; i < MAX(count, 1); i++) {
        job.scale = count > 0 ? g_array_index(scales, double, i) : job.scale;
        if (g_hash_table_add(titles, job_title(&job))) {
            g_ptr_array_add(jobs, g_memdup2(&job, sizeof job));
        }
    }
}

// One bad file in a folder, or one that Git has not fetched, does not stop the others.
static bool is_good(Job job, bool is_in_folder, GPtrArray *faults) {
    GError *fault = NULL;
    void *input = check_not_lfs_pointer(job.name, &fault) && is_in_folder
                      ? job.problem->kind->load(job.problem, job.name, 1, &fault)
                      : NULL;
    if (input != NULL) {
        job.problem->kind->release(input);
    }
    if (fault != NULL) {
        g_ptr_array_add(faults, fault);
    }
    return fault == NULL;
}

bool jobs_add_files(GPtrArray *jobs, const Problem *problem, char *const *paths, const GArray *scales, GError **error) {
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths != NULL; paths++) {
        g_autoptr(GPtrArray) inputs = NULL;
        if (problem->kind->expand_path != NULL && (inputs = problem->kind->expand_path(*paths, error)) == NULL) {
            return false;
        }
        const guint count = inputs != NULL ? inputs->len : 1;
        for (guint i = 0; i < count; i++) {
            const Job job = {problem, g_intern_string(inputs != NULL ? inputs->pdata[i] : *paths), NULL, 1};
            if (is_good(job, count > 1, faults)) {
                add_at_scales(jobs, job, scales, titles);
            }
        }
    }
    if (jobs->len == 0 && faults->len > 0) {
        g_propagate_error(error, g_ptr_array_steal_index(faults, 0));
        return false;
    }
    for (guint i = 0; i < faults->len; i++) {
        print_deferred_error(((const GError *)faults->pdata[i])->message);
    }
    return true;
}

void jobs_add_suite(GPtrArray *jobs, const Problem *problem, Effort effort, const GArray *scales) {
    g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const SuiteInput *entry = problem->suite; entry->name != NULL; entry++) {
        if ((entry->efforts & effort) != 0) {
            add_at_scales(jobs, (Job){problem, entry->name, entry, problem->kind->scaled ? entry->scale : 1}, scales,
                          titles);
        }
    }
}

char *job_title(const Job *job) {
    const bool scaled = job->problem->kind->scaled;
    return g_strconcat(job->problem->name, " ", job->name, scaled ? " at scale " : "",
                       scaled ? format_double(job->scale).text : "", NULL);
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

static void *load_input(const Job *job, uint64_t seed, GError **error) {
    progress_show("%s %s", job->generated != NULL ? "generating" : "loading", job->name);
    if (job->generated == NULL) {
        return job->problem->kind->load(job->problem, job->name, job->scale, error);
    }
    SuiteInput entry = *job->generated;
    entry.scale = job->scale;
    return job->problem->kind->generate(job->problem, &entry, seed, error);
}

Workload *job_load(const Job *job, const char *query_file, uint64_t seed, size_t count, GError **error) {
    const Problem *problem = job->problem;
    void *input = load_input(job, seed, error);
    if (input == NULL) {
        return NULL;
    }
    g_autoptr(Workload) workload =
        workload_new(problem, input, job->scale, (Array){.item_size = problem->queries->size});
    // Not the generator's sequence, or the queries would land on what it placed.
    Random random = {~seed};
    if (query_file != NULL && !problem->queries->read(problem, input, query_file, &workload->queries, error)) {
        return NULL;
    }
    if ((query_file == NULL && !problem->queries->seeded(problem, input, &random, count, &workload->queries, error)) ||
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
