#include "harness/worker/roster.h"

#include "datasets/common/source.h"
#include "harness/system/build_info.h"
#include "harness/system/words.h"
#include "harness/worker/build.h"
#include "harness/worker/channel.h"
#include "harness/worker/command.h"

static Variant *add_variant(GPtrArray *roster, const Problem *problem, const iso_variant *described, Origin origin,
                            const char *source, GError **error) {
    const Contract *contract = find_contract(problem, described->contract, error);
    if (contract == NULL) {
        return NULL;
    }
    Variant *variant = KEPT(Variant, problem, .name = described->name, .own_name = described->name, described->summary,
                            contract, origin, offers_updates(problem, described), source);
    list_add(roster, variant);
    return variant;
}

// Variants in other plug-ins than their problem load that as a library.
static bool share_problem(const Problem *problem, const Plugin *plugin, const Guests *guests, GError **error) {
    const Plugin *definer = plugin_at(problem->library);
    if (definer == NULL || definer == plugin || !definer->is_program) {
        return true;
    }
    Words own = service_list(REQUEST_PROBLEMS, problem, plugin->library, error);
    return own != NULL && (g_strv_contains(own, problem->name) || plugin_add_twin(definer, guests, error));
}

static bool add_plugin(GPtrArray *roster, const Problem *problem, const Guests *guests, size_t place, Origin origin,
                       GError **error) {
    const char *word = guests->plugins[place], *path = plugin_file(word);
    const Plugin *plugin = plugin_build(guests, place, error);
    if (plugin == NULL) {
        return false;
    }
    const char *label = path > word ? text_start(word, strcspn(word, "@=")) : NULL;
    Words fields = share_problem(problem, plugin, guests, error)
                       ? service_list(REQUEST_DESCRIBE, problem, plugin->library, error)
                       : NULL;
    Words field = fields;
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
            variant->name = join_words(":", WORDS(label, fields[DESCRIPTION_FIELDS] != NULL ? field[0] : NULL));
        }
    }
    g_prefix_error(error, "%s%s%s: ", path, label != NULL ? " of " : "", label != NULL ? label : "");
    return field != NULL && *field == NULL;
}

// A revision's command runs in its copy.
static const char *place_command(const Site *site, const char *line, const Guests *guests) {
    const char *folder = keep_text(g_shell_quote(site->folder)), *moved = site_translate(site, guests, line);
    return site->root != NULL ? JOIN("env -C ", folder, site->is_base ? " ISOBENCH_BASE=1 " : " ", moved) : line;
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
    const char *first = site_translate(site, guests, words[0]);
    const char *file = strchr(first, '/') != NULL ? path_from(first, site->folder) : first;
    if (keep_text(g_find_program_in_path(file)) == NULL) {
        return FAIL(error, "--command: %s is not an executable program", words[0]);
    }
    if (!has_query_files(problem) && command_mentions(line, "queries")) {
        return FAIL(error, "--command: %s has no {queries}", problem->name);
    }
    const char *name = line > word ? text_start(word, label) : "command";
    const iso_variant variant = {
        .name = name, .contract = guests->contract != NULL ? guests->contract : "exact", .summary = line};
    return add_variant(roster, problem, &variant, ORIGIN_COMMAND, place_command(site, line, guests), error) != NULL;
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
        const char *wanted = variant->name;
        for (unsigned number = 2; name_is_taken(roster, i, variant->name); number++) {
            variant->name = textf("%s-%u", wanted, number);
        }
        if (variant->origin == ORIGIN_PLUGIN && !g_str_equal(variant->name, wanted)) {
            warn_user("%s: the name %s is taken, so this variant is called %s", variant->source, wanted, variant->name);
        }
    }
}

GPtrArray *roster_new(const Problem *problem, const Guests *guests, GError **error) {
    GPtrArray *roster = kept_list();
    bool added = true;
    for (const iso_variant *const *own = problem->variants; added && own != NULL && *own != NULL; own++) {
        added = add_variant(roster, problem, *own, ORIGIN_BUILT_IN, NULL, error) != NULL;
    }
    for (size_t place = 0; added && place < words_count(guests->plugins); place++) {
        added = add_plugin(roster, problem, guests, place, ORIGIN_PLUGIN, error);
    }
    for (Words line = guests->commands; added && line != NULL && *line != NULL; line++) {
        added = add_command(roster, problem, *line, guests, error);
    }
    if (!added) {
        return NULL;
    }
    make_names_unique(roster);
    return roster;
}

// A peer's file is PROBLEM-NAME.so. A guest of that name takes its place. `only` may be NULL.
static void add_peers(GPtrArray *roster, const char *only) {
    const Problem *problem = roster->len > 0 ? ((const Variant *)roster->pdata[0])->problem : NULL;
    const char *folder = own_file("peers");
    g_autoptr(GPtrArray) paths = problem != NULL && problem->library == NULL ? list_folder(folder, NULL) : NULL;
    FOR_EACH (char, path, paths) {
        g_auto(GStrv) parts = g_strsplit(text_start(name_of(path), strcspn(name_of(path), ".")), "-", 2);
        g_autoptr(GError) error = NULL;
        if (g_strv_length(parts) == 2 && g_str_equal(parts[0], problem->name) &&
            (only == NULL || g_ascii_strcasecmp(parts[1], only) == 0) &&
            !name_is_taken(roster, roster->len, parts[1]) &&
            !add_plugin(roster, problem, &(Guests){.plugins = WORDS(keep_copy(path))}, 0, ORIGIN_PEER, &error)) {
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
            list_add(names, contract->name);
            list_add(variants, reference);
        }
    }
    FOR_EACH (Variant, variant, roster) {
        if (list_add_new(names, variant->name)) {
            list_add(variants, variant);
        }
    }
    size_t index = 0;
    const char *kind = with_contracts ? "contract or variant" : "variant";
    return word_to_choice(kind, name, words_of(names), &index, error) ? variants->pdata[index] : NULL;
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
