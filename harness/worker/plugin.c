#include "harness/worker/plugin.h"

#include "isobench/plugin.h"

#include <gmodule.h>

// Either may be NULL.
static bool open_plugin(const char *path, const iso_plugin **table, const iso_entry **entries, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return FAIL(error, "no such file");
    }
    g_autoptr(GError) cause = NULL;
    GModule *module = g_module_open_full(path, G_MODULE_BIND_LOCAL, &cause);
    if (module == NULL) {
        const size_t repeated_path = g_str_has_prefix(cause->message, path) ? strlen(path) + strlen(": ") : 0;
        return FAIL(error, "cannot be loaded as a plug-in: %s", cause->message + repeated_path);
    }
    void *symbol = NULL;
    *entries = g_module_symbol(module, "isobench_entries", &symbol) ? *(const iso_entry **)symbol : NULL;
    *table = g_module_symbol(module, "isobench_plugin", &symbol) ? symbol : NULL;
    if (*table == NULL && *entries == NULL) {
        return FAIL(error, "not an isobench plug-in: it exports no isobench_plugin, and has no ISO_FUNCTION or "
                           "ISO_VARIANT; see plugin.h, function.h and problem.h");
    }
    for (const iso_entry *entry = *entries; entry != NULL; entry = entry->next) {
        if ((entry->solver != NULL && entry->solver->struct_size != sizeof(iso_solver)) ||
            (entry->problem != NULL && entry->problem->struct_size != sizeof(iso_problem))) {
            return FAIL(error, "built with the headers of another isobench; rebuild it");
        }
    }
    return *table == NULL || (*table)->version == ISO_PLUGIN_VERSION ||
           FAIL(error, "built for plug-in interface version %u, but this isobench has version %d; rebuild it",
                (*table)->version, ISO_PLUGIN_VERSION);
}

bool plugin_entries(const char *path, const iso_entry **entries, GError **error) {
    const iso_plugin *table = NULL;
    return open_plugin(path, &table, entries, error);
}

const iso_problem *entries_problem(const iso_entry *entries, const char *name) {
    while (entries != NULL && (entries->problem == NULL || !g_str_equal(entries->problem->name, name))) {
        entries = entries->next;
    }
    return entries != NULL ? entries->problem : NULL;
}

static iso_variant *variant_of(const iso_solver *solver) {
    const iso_variant variant = {.problem = solver->problem,
                                 .name = solver->name != NULL ? solver->name : solver->identifier,
                                 .contract = solver->contract != NULL ? solver->contract : "exact",
                                 .summary = solver->summary,
                                 .calls = solver,
                                 .prepare = solver->prepare,
                                 .release = solver->release,
                                 .create_scratch = solver->create_scratch,
                                 .release_scratch = solver->release_scratch};
    return g_memdup2(&variant, sizeof variant);
}

GPtrArray *entries_variants(const iso_entry *entries, const char *problem) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    // The list runs backwards. Within a file, some compilers run constructors in any order.
    for (; entries != NULL; entries = entries->next) {
        guint place = 0;
        while (place < sorted->len && g_str_equal(((iso_entry *)sorted->pdata[place])->file, entries->file) &&
               ((iso_entry *)sorted->pdata[place])->place < entries->place) {
            place++;
        }
        if (entries->solver != NULL && g_str_equal(entries->solver->problem, problem)) {
            g_ptr_array_insert(sorted, (int)place, (iso_entry *)entries);
        }
    }
    for (guint i = 0; i < sorted->len; i++) {
        sorted->pdata[i] = variant_of(((iso_entry *)sorted->pdata[i])->solver);
    }
    return g_steal_pointer(&sorted);
}

static bool check_variant(const Problem *problem, const iso_variant *variant, const GPtrArray *earlier,
                          GError **error) {
    if (variant->name == NULL || *variant->name == '\0' || strchr(variant->name, ',') != NULL) {
        return FAIL(error, "a variant needs a name, without commas");
    }
    for (guint i = 0; i < earlier->len; i++) {
        if (g_str_equal(((const iso_variant *)earlier->pdata[i])->name, variant->name)) {
            return FAIL(error, "two variants are called %s", variant->name);
        }
    }
    if (variant->contract == NULL) {
        return FAIL(error, "variant %s names no contract", variant->name);
    }
    if (problem->calls_are_complete != NULL &&
        (variant->calls == NULL || !problem->calls_are_complete(variant->calls))) {
        return FAIL(error, "variant %s lacks its query function", variant->name);
    }
    return true;
}

static GPtrArray *table_variants(const iso_plugin *table, const char *problem) {
    GPtrArray *variants = g_ptr_array_new();
    for (uint32_t i = 0; table != NULL && i < table->variant_count; i++) {
        if (g_strcmp0(table->variants[i].problem, problem) == 0) {
            g_ptr_array_add(variants, (iso_variant *)&table->variants[i]);
        }
    }
    return variants;
}

static void explain_no_variant(const char *problem, const iso_plugin *table, const iso_entry *entry, GError **error) {
    const char *other = table != NULL && table->variant_count > 0 ? table->variants->problem : NULL;
    other = entry == NULL ? other : entry->solver != NULL ? entry->solver->problem : entry->problem->name;
    if (g_strcmp0(other, problem) == 0) {
        set_error(error, "%s is built in, and takes variants of another form; see isobench new %s mine", problem,
                  problem);
    } else {
        set_error(error, "has no variant for %s%s%s", problem, other != NULL ? ", but one for " : "",
                  other != NULL ? other : "");
    }
}

GPtrArray *plugin_variants(const Problem *problem, const char *path, GError **error) {
    const iso_plugin *table = NULL;
    const iso_entry *entries = NULL;
    if (!open_plugin(path, &table, &entries, error)) {
        return NULL;
    }
    const bool takes_solvers = problem->calls_are_complete == NULL;
    g_autoptr(GPtrArray) found =
        takes_solvers ? entries_variants(entries, problem->name) : table_variants(table, problem->name);
    if (found->len == 0 && (problem->library == NULL || entries_problem(entries, problem->name) == NULL)) {
        explain_no_variant(problem->name, table, entries, error);
        return NULL;
    }
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        if (!check_variant(problem, found->pdata[i], variants, error)) {
            return NULL;
        }
        g_ptr_array_add(variants, found->pdata[i]);
    }
    return g_steal_pointer(&variants);
}

const iso_variant *load_variant(const Problem *problem, const char *name, const char *path, GError **error) {
    const iso_variant *const *variants = problem->variants;
    g_autoptr(GPtrArray) loaded = NULL;
    if (path != NULL && *path != '\0') {
        loaded = plugin_variants(problem, path, error);
        if (loaded == NULL) {
            return NULL;
        }
        g_ptr_array_add(loaded, NULL);
        variants = (const iso_variant *const *)loaded->pdata;
    }
    while (*variants != NULL && !g_str_equal((*variants)->name, name)) {
        variants++;
    }
    if (*variants == NULL) {
        set_error(error, "no variant %s", name);
    }
    return *variants;
}
