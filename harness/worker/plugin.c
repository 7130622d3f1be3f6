#include "harness/worker/plugin.h"

#include <dlfcn.h>
#include <errno.h>

bool plugin_entries(const char *path, const iso_entry **entries, GError **error) {
    // A source plug-in is linked into this very program.
    void *module = dlopen(g_str_equal(path, program_invocation_name) ? NULL : path, RTLD_NOW);
    if (module == NULL) {
        const char *cause = dlerror();
        return FAIL(error, "cannot be loaded as a plug-in: %s",
                    cause + (g_str_has_prefix(cause, path) ? strlen(path) + strlen(": ") : 0));
    }
    const iso_entry *const *list = dlsym(module, "isobench_registry");
    *entries = list != NULL ? *list : NULL;
    if (*entries == NULL) {
        return FAIL(error,
                    "not an isobench plug-in: it has no ISO_PLUGIN, ISO_FUNCTION, ISO_PROBLEM or ISO_VARIANT, or "
                    "was built with the headers of another version");
    }
    return (*entries)->version == ISO_PLUGIN_VERSION ||
           FAIL(error, "built for plug-in interface version %u, but this isobench has version %d; rebuild it",
                (*entries)->version, ISO_PLUGIN_VERSION);
}

const iso_problem *entries_problem(const iso_entry *entries, const char *name) {
    while (entries != NULL && (entries->problem == NULL || !g_str_equal(entries->problem->name, name))) {
        entries = entries->next;
    }
    return entries != NULL ? entries->problem : NULL;
}

// A variant from an older header is shorter, and the members that it lacks are zero.
static iso_variant *complete_variant(const iso_entry *entry, size_t index) {
    iso_variant *variant = keep(g_new0(iso_variant, 1));
    memcpy(variant, (const char *)entry->variants + index * entry->variant_size,
           MIN(entry->variant_size, sizeof *variant));
    variant->name = variant->name != NULL ? variant->name : entry->identifier;
    variant->contract = variant->contract != NULL ? variant->contract : "exact";
    return variant;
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
        g_ptr_array_insert(sorted, (int)place, (iso_entry *)entries);
    }
    GPtrArray *variants = g_ptr_array_new();
    FOR_EACH (iso_entry, entry, sorted) {
        for (size_t index = 0; index < entry->variant_count; index++) {
            iso_variant *variant = complete_variant(entry, index);
            if (g_strcmp0(variant->problem, problem) == 0) {
                list_add(variants, variant);
            }
        }
    }
    return variants;
}

static bool check_variant(const Problem *problem, const GPtrArray *variants, guint index, GError **error) {
    const iso_variant *variant = variants->pdata[index];
    if (variant->name == NULL || *variant->name == '\0' || strchr(variant->name, ',') != NULL) {
        return FAIL(error, "a variant needs a name, without commas");
    }
    for (guint i = 0; i < index; i++) {
        if (g_str_equal(((const iso_variant *)variants->pdata[i])->name, variant->name)) {
            return FAIL(error, "two variants are called %s", variant->name);
        }
    }
    void (*first_call)(void) = NULL;
    if (variant->calls != NULL) {
        memcpy(&first_call, variant->calls, sizeof first_call);
    }
    const bool complete = problem->calls.answer != NULL ? first_call != NULL : variant->answer != NULL;
    return complete || FAIL(error, "variant %s lacks its query function; isobench new %s mine shows one", variant->name,
                            problem->name);
}

GPtrArray *plugin_variants(const Problem *problem, const char *path, GError **error) {
    const iso_entry *entries = NULL;
    if (!plugin_entries(path, &entries, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) variants = entries_variants(entries, problem->name);
    if (variants->len == 0 && (problem->library == NULL || entries_problem(entries, problem->name) == NULL)) {
        const char *other = entries->problem != NULL ? entries->problem->name : entries->variants->problem;
        set_error(error, "has no variant for %s%s%s", problem->name, other != NULL ? ", but one for " : "",
                  other != NULL ? other : "");
        return NULL;
    }
    for (guint i = 0; i < variants->len; i++) {
        if (!check_variant(problem, variants, i, error)) {
            return NULL;
        }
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
        list_add(loaded, NULL);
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
