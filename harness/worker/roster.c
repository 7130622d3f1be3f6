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

static Variant *add_variant(GPtrArray *roster, const Problem *problem, const iso_variant *described, Origin origin,
                            const char *source, GError **error) {
    const Contract *contract = find_contract(problem, described->contract, error);
    if (contract == NULL) {
        return NULL;
    }
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){.problem = problem,
                         .name = g_strdup(described->name),
                         .own_name = g_strdup(described->name),
                         .summary = g_strdup(described->summary),
                         .contract = contract,
                         .origin = origin,
                         .updates = offers_updates(problem, described),
                         .source = g_strdup(source)};
    g_ptr_array_add(roster, variant);
    return variant;
}

// Variants in other plug-ins than their problem load that as a library.
static bool share_problem(const Problem *problem, const Plugin *plugin, const Guests *guests, GError **error) {
    const Plugin *definer = plugin_at(problem->library);
    if (definer == NULL || definer == plugin || !definer->is_program) {
        return true;
    }
    g_auto(GStrv) own = service_list(REQUEST_PROBLEMS, problem, plugin->library, error);
    return own != NULL &&
           (g_strv_contains((const char *const *)own, problem->name) || plugin_add_twin(definer, guests, error));
}

static bool add_plugin(GPtrArray *roster, const Problem *problem, const char *word, const Guests *guests, Origin origin,
                       GError **error) {
    const char *path = plugin_file(word);
    const Plugin *plugin = plugin_build(word, guests, error);
    if (plugin == NULL) {
        return false;
    }
    g_autofree char *label = path > word ? g_strndup(word, strcspn(word, "@=")) : NULL;
    g_auto(GStrv) fields = share_problem(problem, plugin, guests, error)
                               ? service_list(REQUEST_DESCRIBE, problem, plugin->library, error)
                               : NULL;
    char **field = fields;
    for (; field != NULL && *field != NULL; field += DESCRIPTION_FIELDS) {
        const iso_variant described = {.name = field[0], .contract = field[1], .summary = field[2]};
        Variant *variant = add_variant(roster, problem, &described, origin, plugin->source, error);
        if (variant == NULL) {
            break;
        }
        variant->plugin = plugin;
        variant->updates = *field[3] != '\0';
        // A label names a plug-in's only variant, and stands before the names of several: head:pack and head:unpack.
        if (label != NULL) {
            g_free(variant->name);
            variant->name = g_strjoin(":", label, fields[DESCRIPTION_FIELDS] != NULL ? field[0] : NULL, NULL);
        }
    }
    g_prefix_error(error, "%s%s%s: ", path, label != NULL ? " of " : "", label != NULL ? label : "");
    return field != NULL && *field == NULL;
}

// A revision's command runs in its copy.
static char *place_command(const Site *site, const char *line, const Guests *guests) {
    g_autofree char *folder = g_shell_quote(site->folder), *moved = site_translate(site, guests, line);
    return site->root != NULL ? g_strconcat("env -C ", folder, site->is_base ? " ISOBENCH_BASE=1 " : " ", moved, NULL)
                              : g_strdup(line);
}

static bool add_command(GPtrArray *roster, const Problem *problem, const char *word, const Guests *guests,
                        GError **error) {
    const size_t label = strcspn(word, "@=");
    const char *line = word[label] == '@' ? plugin_file(word) : word;
    g_auto(GStrv) words = NULL;
    const Site *site =
        g_shell_parse_argv(line, NULL, &words, error) ? site_open(line > word ? word : "", guests, error) : NULL;
    if (site == NULL) {
        g_prefix_error(error, "--command%s%.*s: ", line > word ? " of " : "", line > word ? (int)label : 0, word);
        return false;
    }
    g_autofree char *first = site_translate(site, guests, words[0]);
    g_autofree char *file = strchr(first, '/') != NULL ? g_canonicalize_filename(first, site->folder) : g_strdup(first);
    g_autofree char *program = g_find_program_in_path(file);
    if (program == NULL) {
        return FAIL(error, "--command: %s is not an executable program", words[0]);
    }
    if (!has_query_files(problem) && command_mentions(line, "queries")) {
        return FAIL(error, "--command: %s has no {queries}", problem->name);
    }
    g_autofree char *name = line > word ? g_strndup(word, label) : g_strdup("command");
    g_autofree char *placed = place_command(site, line, guests);
    const iso_variant variant = {
        .name = name, .contract = guests->contract != NULL ? guests->contract : "exact", .summary = line};
    return add_variant(roster, problem, &variant, ORIGIN_COMMAND, placed, error) != NULL;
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
    bool added = true;
    for (const iso_variant *const *own = problem->variants; added && own != NULL && *own != NULL; own++) {
        added = add_variant(roster, problem, *own, ORIGIN_BUILT_IN, NULL, error) != NULL;
    }
    for (char **path = guests->plugins; added && path != NULL && *path != NULL; path++) {
        added = add_plugin(roster, problem, *path, guests, ORIGIN_PLUGIN, error);
    }
    for (char **line = guests->commands; added && line != NULL && *line != NULL; line++) {
        added = add_command(roster, problem, *line, guests, error);
    }
    if (!added) {
        return NULL;
    }
    make_names_unique(roster);
    return g_steal_pointer(&roster);
}

// A peer's file is PROBLEM-NAME.so. A guest of that name takes its place. `only` may be NULL.
static void add_peers(GPtrArray *roster, const char *only) {
    const Problem *problem = roster->len > 0 ? ((const Variant *)roster->pdata[0])->problem : NULL;
    g_autofree char *folder = own_file("peers");
    g_autoptr(GPtrArray) paths = problem != NULL && problem->library == NULL ? list_folder(folder, NULL) : NULL;
    for (guint i = 0; paths != NULL && i < paths->len; i++) {
        g_autofree char *file = g_path_get_basename(paths->pdata[i]);
        file[strcspn(file, ".")] = '\0';
        g_auto(GStrv) parts = g_strsplit(file, "-", 2);
        g_autoptr(GError) error = NULL;
        if (g_strv_length(parts) == 2 && g_str_equal(parts[0], problem->name) &&
            (only == NULL || g_ascii_strcasecmp(parts[1], only) == 0) &&
            !name_is_taken(roster, roster->len, parts[1]) &&
            !add_plugin(roster, problem, paths->pdata[i], &(Guests){0}, ORIGIN_PEER, &error)) {
            warn_user("a peer is left out: %s", error->message);
        }
    }
}

void roster_add_peers(GPtrArray *roster) {
    add_peers(roster, NULL);
}

static const Variant *choose(const GPtrArray *roster, const char *name, bool with_contracts, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    const Contract *contract = with_contracts ? ((const Variant *)roster->pdata[0])->problem->contracts : NULL;
    for (; contract != NULL && contract->name != NULL; contract++) {
        const Variant *reference = roster_reference_of(roster, contract);
        if (reference != NULL) {
            g_ptr_array_add(names, (char *)contract->name);
            g_ptr_array_add(variants, (Variant *)reference);
        }
    }
    for (guint i = 0; i < roster->len; i++) {
        Variant *variant = roster->pdata[i];
        if (!g_ptr_array_find_with_equal_func(names, variant->name, g_str_equal, NULL)) {
            g_ptr_array_add(names, variant->name);
            g_ptr_array_add(variants, variant);
        }
    }
    g_ptr_array_add(names, NULL);
    size_t index = 0;
    const char *kind = with_contracts ? "contract or variant" : "variant";
    return word_to_choice(kind, name, (const char *const *)names->pdata, &index, error) ? variants->pdata[index] : NULL;
}

static const Variant *find(const GPtrArray *roster, const char *name, bool with_contracts, GError **error) {
    if (choose(roster, name, with_contracts, NULL) == NULL) {
        add_peers((GPtrArray *)roster, name);
    }
    if (error != NULL && choose(roster, name, with_contracts, NULL) == NULL) {
        add_peers((GPtrArray *)roster, NULL); // for the list of names
    }
    return choose(roster, name, with_contracts, error);
}

const Variant *roster_find(const GPtrArray *roster, const char *name, GError **error) {
    return find(roster, name, false, error);
}

const Variant *roster_find_reference(const GPtrArray *roster, const char *name, GError **error) {
    return find(roster, name, true, error);
}

const Variant *roster_reference_of(const GPtrArray *roster, const Contract *contract) {
    for (guint i = 0; contract->reference != NULL && i < roster->len; i++) {
        const Variant *variant = roster->pdata[i];
        if (g_str_equal(contract->reference, FIRST_CLAIMANT) ? variant->contract == contract
                                                             : g_str_equal(variant->name, contract->reference)) {
            return variant;
        }
    }
    return NULL;
}
