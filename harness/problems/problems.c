#include "harness/problems/problems.h"

#include "harness/problems/drawn/drawn.h"
#include "harness/system/words.h"
#include "harness/worker/build.h"
#include "harness/worker/channel.h"

extern const Problem walkable_problem, raster_problem, snap_problem, route_problem, walk_problem, function_problem;
extern const iso_problem iso_problem_path, iso_problem_distances, iso_problem_lookup, iso_problem_update;

// `function` has no variants of its own, and must come first.
static const Problem *const plain[] = {&function_problem, &walkable_problem, &raster_problem,
                                       &snap_problem,     &route_problem,    &walk_problem};

// Those that are written on the public interface, as a user's are.
static const iso_problem *const drawn[] = {&iso_problem_path, &iso_problem_distances, &iso_problem_lookup,
                                           &iso_problem_update, NULL};

static const Problem *find_plain_problem(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++) {
        if (g_ascii_strcasecmp(plain[i]->name, name) == 0) {
            return plain[i];
        }
    }
    return NULL;
}

const Problem *const *built_in_problems(void) {
    static const Problem *all[G_N_ELEMENTS(plain) + G_N_ELEMENTS(drawn)];
    if (all[0] == NULL) {
        memcpy(all, plain, sizeof plain);
        for (size_t i = 0; drawn[i] != NULL; i++) {
            all[G_N_ELEMENTS(plain) + i] = find_problem_here(drawn[i]->name, "");
        }
    }
    return all;
}

// `others` only makes the error complete.
static const Problem *find_built_in(const char *name, const GPtrArray *others, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Problem *const *problem = built_in_problems(); *problem != NULL; problem++) {
        list_add(names, (*problem)->name);
    }
    FOR_EACH (char, other, others) {
        list_add(names, other);
    }
    size_t index = 0;
    return word_to_choice("problem", name, words_of(names), &index, error) ? built_in_problems()[index] : NULL;
}

const Problem *find_problem(const char *name, GError **error) {
    return find_built_in(name, NULL, error);
}

const Problem *find_problem_of_worker(const char *name, const char *library) {
    const Problem *problem = find_plain_problem(name);
    return problem != NULL ? problem : &definition_new(name, *library != '\0' ? library : NULL, true)->problem;
}

const Problem *find_problem_here(const char *name, const char *library) {
    const Problem *problem = find_problem_of_worker(name, library);
    return problem == find_plain_problem(name) || definition_complete(problem->definition, NULL) ? problem : NULL;
}

const Problem *open_problem(const char *name, const Guests *guests, GError **error) {
    GPtrArray *others = kept_list();
    const bool may_be_theirs = guests->plugins != NULL && find_plain_problem(name) == NULL;
    for (size_t i = may_be_theirs ? words_count(guests->plugins) : 0; i-- > 0;) {
        const char *path = plugin_file(guests->plugins[i]);
        const Plugin *plugin = plugin_build(guests, i, error);
        if (plugin == NULL) {
            return NULL;
        }
        Words names = service_list(REQUEST_PROBLEMS, &function_problem, plugin->library, error);
        if (names == NULL) {
            g_prefix_error(error, "%s: ", path);
            return NULL;
        }
        for (Words own = names; *own != NULL; own++) {
            if (g_ascii_strcasecmp(*own, name) == 0) {
                Definition *definition = definition_new(*own, plugin->library, false);
                definition->source = path;
                return definition_complete(definition, error) ? &definition->problem : NULL;
            }
            list_add(others, *own);
        }
    }
    return find_built_in(name, others, error);
}
