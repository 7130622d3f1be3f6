// Joins the parts of a run: its shards, or what was measured before and after an interruption.
#include "harness/results/store.h"

#include <math.h>

static bool check_same(const char *what, const char *ours, const char *theirs, GError **error) {
    return g_str_equal(ours, theirs) || FAIL(error, "%s: \"%s\" and \"%s\"", what, ours, theirs);
}

static bool check_same_list(const char *what, const GPtrArray *ours, const GPtrArray *theirs, GError **error) {
    for (guint i = 0; i < MAX(ours->len, theirs->len); i++) {
        if (!check_same(what, i < ours->len ? ours->pdata[i] : "", i < theirs->len ? theirs->pdata[i] : "", error)) {
            return false;
        }
    }
    return true;
}

bool check_same_run(const Results *a, const Results *b, GError **error) {
    return check_same("different builds, of the versions", a->build.version, b->build.version, error) &&
           check_same("different builds, of the commits", a->build.commit, b->build.commit, error) &&
           check_same("different builds, by the compilers", a->build.compiler, b->build.compiler, error) &&
           check_same("different builds, with the flags", a->build.flags, b->build.flags, error) &&
           (a->seed == b->seed || FAIL(error, "different runs, with the seeds %llu and %llu",
                                       (unsigned long long)a->seed, (unsigned long long)b->seed)) &&
           check_same("different runs, of the commands", a->command, b->command, error) &&
           (a->shard_count == b->shard_count ||
            FAIL(error, "different runs, of %u and of %u shards", a->shard_count, b->shard_count)) &&
           (a->format == b->format ||
            FAIL(error, "different builds, of the formats %u and %u", a->format, b->format)) &&
           check_same_list("different runs, with the cases", a->plan, b->plan, error) &&
           check_same_list("different builds of a plug-in", a->plugins, b->plugins, error);
}

static gboolean is_same_machine(const void *first, const void *second) {
    const Machine *a = first;
    const Machine *b = second;
    return g_str_equal(a->id, b->id) && g_str_equal(a->processor, b->processor) && g_str_equal(a->system, b->system) &&
           g_str_equal(a->topology, b->topology) && g_str_equal(a->code_path, b->code_path) &&
           a->usable_cores == b->usable_cores && a->usable_threads == b->usable_threads;
}

// Each shard on a busy machine names another load, and one such warning is enough.
static gboolean differ_only_in_digits(const void *first, const void *second) {
    g_autofree char *a = g_strdelimit(g_strdup(first), "123456789", '0');
    g_autofree char *b = g_strdelimit(g_strdup(second), "123456789", '0');
    return g_str_equal(a, b);
}

uint32_t results_add_machine(Results *results, Machine *machine) {
    GPtrArray *machines = results->machines;
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(machines, machine, is_same_machine, &index)) {
        list_add(machines, machine);
        return machines->len - 1;
    }
    Machine *known = machines->pdata[index];
    known->load = fmax(known->load, machine->load);
    FOR_EACH (char, warning, machine->warnings) {
        if (!g_ptr_array_find_with_equal_func(known->warnings, warning, differ_only_in_digits, NULL)) {
            list_add(known->warnings, warning);
        }
    }
    machine_free(machine);
    return index;
}

static void absorb(Results *whole, Results *shard) {
    g_autofree uint32_t *new_index = g_new(uint32_t, shard->machines->len);
    for (guint i = 0; i < shard->machines->len; i++) {
        new_index[i] = results_add_machine(whole, g_steal_pointer(&shard->machines->pdata[i]));
    }
    for (guint i = 0; i < shard->cases->len; i++) {
        Case *measured = g_steal_pointer(&shard->cases->pdata[i]);
        measured->machine = new_index[measured->machine];
        list_add(whole->cases, measured);
    }
    g_ptr_array_extend_and_steal(whole->checks, shard->checks);
    shard->checks = g_ptr_array_new();
    if (strcmp(shard->started, whole->started) < 0) {
        whole->started = shard->started;
    }
}

// The folder that has held a number before, or else NULL, and then this one holds it.
static const char *claim(GHashTable *holders, uint32_t number, const char *folder) {
    const char *earlier = g_hash_table_lookup(holders, GUINT_TO_POINTER(number));
    g_hash_table_insert(holders, GUINT_TO_POINTER(number), (void *)folder);
    return earlier;
}

static int by_shard(const void *a, const void *b) {
    return (int)(*(Results *const *)a)->shard - (int)(*(Results *const *)b)->shard;
}

// In their order. They are of one run, and share nothing.
static bool load_shards(Words folders, GPtrArray *shards, GError **error) {
    g_autoptr(GHashTable) of_shards = g_hash_table_new(NULL, NULL), of_cases = g_hash_table_new(NULL, NULL);
    for (Words folder = folders; *folder != NULL; folder++) {
        Results *shard = results_load(*folder, error);
        if (shard == NULL) {
            return false;
        }
        list_add(shards, shard);
        if (!check_same_run(shards->pdata[0], shard, error)) {
            g_prefix_error(error, "%s and %s are from ", folders[0], *folder);
            return false;
        }
        const char *earlier = claim(of_shards, shard->shard, *folder);
        if (earlier != NULL) {
            return FAIL(error, "%s and %s are duplicates: both hold shard %u/%u", earlier, *folder, shard->shard,
                        shard->shard_count);
        }
        FOR_EACH (Case, measured, shard->cases) {
            const uint32_t number = measured->number;
            earlier = claim(of_cases, number, *folder);
            if (earlier != NULL) {
                return FAIL(error, "%s and %s have a duplicate case: \"%s\"", earlier, *folder,
                            (const char *)shard->plan->pdata[number]);
            }
        }
    }
    g_ptr_array_sort(shards, by_shard);
    const uint32_t count = ((const Results *)shards->pdata[0])->shard_count;
    for (uint32_t number = 1; number <= count; number++) {
        if (!g_hash_table_contains(of_shards, GUINT_TO_POINTER(number))) {
            return FAIL(error, "shard %u/%u is missing: only %u of the %u shards were given", number, count,
                        shards->len, count);
        }
    }
    return true;
}

Results *merge_shards(Words folders, GError **error) {
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func(results_free);
    if (!load_shards(folders, shards, error)) {
        return NULL;
    }
    Results *whole = shards->pdata[0];
    for (guint i = 1; i < shards->len; i++) {
        absorb(whole, shards->pdata[i]);
    }
    whole->shard_count = 1;
    results_sort_cases(whole);
    const guint missing = results_first_missing(whole);
    if (missing < whole->plan->len) {
        set_error(error, "the case \"%s\" is missing; finish its shard with --resume",
                  (const char *)whole->plan->pdata[missing]);
        return NULL;
    }
    return g_steal_pointer(&shards->pdata[0]);
}
