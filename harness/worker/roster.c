#include "harness/worker/roster.h"

#include "datasets/common/source.h"
#include "harness/system/build_info.h"
#include "harness/system/words.h"
#include "harness/worker/build.h"
#include "harness/worker/channel.h"
#include "harness/worker/command.h"

static void variant_free(void *data) {
    Variant *variant = data;
    g_free(variant->name);
    g_free(variant->own_name);
    g_free(variant->summary);
    g_free(variant->source);
    g_free(variant);
}

static bool add_variant(GPtrArray *roster, const Problem *problem, const iso_variant *described, Origin origin,
                        const char *source, GError **error) {
    const Contract *contract = find_contract(problem, described->contract, error);
    if (contract == NULL) {
        return false;
    }
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){.problem = problem,
                         .name = g_strdup(described->name),
                         .own_name = g_strdup(described->name),
                         .summary = g_strdup(described->summary),
                         .contract = contract,
                         .origin = origin,
                         .timing = origin == ORIGIN_COMMAND ? TIMING_PROCESS : TIMING_CALLS,
                         .updates = offers_updates(problem, described),
                         .source = g_strdup(source)};
    g_ptr_array_add(roster, variant);
    return true;
}

// A label names a plug-in's only variant, and stands before the names of several: head, or head:pack and head:unpack.
static void label_variant(Variant *variant, const char *label, bool alone) {
    g_free(variant->name);
    variant->name = alone ? g_strdup(label) : g_strconcat(label, ":", variant->own_name, NULL);
}

static bool add_plugin(GPtrArray *roster, const Problem *problem, const char *word, const Guests *guests, Origin origin,
                       GError **error) {
    const char *path = plugin_file(word);
    const Plugin *plugin = plugin_build(word, guests, error);
    if (plugin == NULL) {
        return false;
    }
    g_autofree char *label = path > word ? g_strndup(word, strcspn(word, "@=")) : NULL;
    g_auto(GStrv) fields = service_list(REQUEST_DESCRIBE, problem, plugin->library, error);
    bool added = fields != NULL;
    for (char **field = fields; added && *field != NULL; field += DESCRIPTION_FIELDS) {
        const iso_variant described = {.name = field[0], .contract = field[1], .summary = field[2]};
        added = add_variant(roster, problem, &described, origin, plugin->source, error);
        if (added) {
            Variant *variant = roster->pdata[roster->len - 1];
            variant->plugin = plugin;
            variant->updates = *field[3] != '\0';
            if (label != NULL) {
                label_variant(variant, label, fields[DESCRIPTION_FIELDS] == NULL);
            }
        }
    }
    if (!added) {
        g_prefix_error(error, "%s%s%s: ", path, label != NULL ? " of " : "", label != NULL ? label : "");
    }
    return added;
}

// In the build folder or in an installation; NULL if no peer was built.
static GPtrArray *list_peers(void) {
    g_autofree char *built = beside_program("lib/isobench/peers");
    g_autofree char *installed = beside_program(build_info.peer_folder);
    return list_folder(g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed, NULL);
}

static void add_peers(GPtrArray *roster, const Problem *problem) {
    g_autoptr(GPtrArray) paths = list_peers();
    g_autofree char *prefix = g_strconcat(problem->name, "-", NULL);
    for (guint i = 0; paths != NULL && i < paths->len; i++) {
        g_autofree char *file = g_path_get_basename(paths->pdata[i]);
        g_autoptr(GError) error = NULL;
        if (g_str_has_prefix(file, prefix) &&
            !add_plugin(roster, problem, paths->pdata[i], &(Guests){0}, ORIGIN_PEER, &error)) {
            warn_user("a peer is left out: %s", error->message);
        }
    }
}

static bool add_command(GPtrArray *roster, const Problem *problem, const char *line, const char *contract,
                        GError **error) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, error)) {
        g_prefix_error(error, "--command: ");
        return false;
    }
    g_autofree char *program = g_find_program_in_path(words[0]);
    if (program == NULL) {
        return FAIL(error, "--command: %s is not an executable program", words[0]);
    }
    if (!has_query_files(problem) && command_mentions(line, "queries")) {
        return FAIL(error, "--command: %s has no {queries}", problem->name);
    }
    const iso_variant variant = {.name = "command", .contract = contract != NULL ? contract : "exact", .summary = line};
    return add_variant(roster, problem, &variant, ORIGIN_COMMAND, line, error);
}

static bool name_is_taken(const GPtrArray *roster, guint before, const char *name) {
    for (guint i = 0; i < before; i++) {
        if (g_str_equal(((const Variant *)roster->pdata[i])->name, name)) {
            return true;
        }
    }
    return false;
}

// An old and a new build of one plug-in bring the same name: they become mine and mine-2.
static void make_names_unique(GPtrArray *roster) {
    for (guint i = 0; i < roster->len; i++) {
        Variant *variant = roster->pdata[i];
        g_autofree char *wanted = g_strdup(variant->name);
        for (unsigned number = 2; name_is_taken(roster, i, variant->name); number++) {
            g_free(variant->name);
            variant->name = g_strdup_printf("%s-%u", wanted, number);
        }
        if (variant->origin == ORIGIN_PLUGIN && !g_str_equal(variant->name, wanted)) {
            warn_user("%s: the name %s is taken, so this variant is called %s", variant->source, wanted, variant->name);
        }
    }
}

GPtrArray *roster_new(const Problem *problem, const Guests *guests, GError **error) {
    g_autoptr(GPtrArray) roster = g_ptr_array_new_with_free_func(variant_free);
    for (const iso_variant *const *variant = problem->variants; variant != NULL && *variant != NULL; variant++) {
        if (!add_variant(roster, problem, *variant, ORIGIN_BUILT_IN, NULL, error)) {
            return NULL;
        }
    }
    add_peers(roster, problem);
    for (char **path = guests->plugins; path != NULL && *path != NULL; path++) {
        if (!add_plugin(roster, problem, *path, guests, ORIGIN_PLUGIN, error)) {
            return NULL;
        }
    }
    for (char **line = guests->commands; line != NULL && *line != NULL; line++) {
        if (!add_command(roster, problem, *line, guests->contract, error)) {
            return NULL;
        }
    }
    make_names_unique(roster);
    return g_steal_pointer(&roster);
}
