// One plug-in at two revisions: built, checked against each other, timed and gated.
#include "harness/check/series.h"
#include "harness/cli/bench.h"
#include "harness/cli/commands/commands.h"
#include "harness/cli/evidence.h"
#include "harness/worker/build.h"
#include "harness/worker/revision.h"

enum {
    SHORT_COMMIT = 12,
    // In seconds: for one case, and what all cases share.
    USUAL_PATIENCE = 18,
    USUAL_RUN = 55,
};

// A variant of the head and its counterpart, as a run of `bench` of their own. Both structs borrow from the command's.
typedef struct Pairing {
    Selection selection;
    BenchFlags flags;
} Pairing;

typedef struct AbRun {
    BenchFlags bench;
    char *head, *random;
    gboolean allow_better;
    Pace pace;
    char *revisions;     // in words
    GPtrArray *pairings; // Pairing
} AbRun;

static void free_pairing(void *pairing) {
    g_ptr_array_unref(((Pairing *)pairing)->selection.variants);
    g_free(pairing);
}

static void ab_run_clear(AbRun *ab) {
    bench_flags_clear(&ab->bench);
    g_free(ab->head);
    g_free(ab->random);
    g_free(ab->revisions);
    g_ptr_array_unref(ab->pairings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AbRun, ab_run_clear)

static char *name_revision(const char *revision, const char *commit) {
    return commit == NULL                       ? g_strdup("the working tree")
           : g_str_has_prefix(commit, revision) ? g_strndup(commit, SHORT_COMMIT)
                                                : g_strdup_printf("%s (%.*s)", revision, SHORT_COMMIT, commit);
}

// Turns the plug-in into two, tied to commits, so that a counterexample can still be replayed when a branch has moved.
static bool split_plugin(Guests *guests, const char *base, void *user, GError **error) {
    AbRun *ab = user;
    if (guests->plugins == NULL || guests->plugins[1] != NULL || guests->commands != NULL ||
        ab->bench.baseline != NULL || plugin_file(guests->plugins[0]) != guests->plugins[0]) {
        return FAIL(error, "ab compares one --plugin FILE with itself at BASE; for other comparisons, use bench");
    }
    g_autofree char *file = g_strdup(guests->plugins[0]);
    if (!is_source_file(file) && guests->build == NULL) {
        return FAIL(error, "%s: ab builds the plug-in twice, so it needs a .c or .cpp file, or --build", file);
    }
    g_autofree char *root = repository_root(NULL, error);
    g_autofree char *old = root != NULL ? revision_commit(NULL, base, error) : NULL;
    g_autofree char *new = old != NULL && ab->head != NULL ? revision_commit(NULL, ab->head, error) : NULL;
    if (old == NULL || (ab->head != NULL && new == NULL)) {
        return false;
    }
    // A user's own build writes files, so it runs in a copy even of the working tree.
    const char *tree = new != NULL ? new : guests->build != NULL ? WORKING_TREE : NULL;
    g_strfreev(guests->plugins);
    guests->plugins = g_new0(char *, 3);
    guests->plugins[0] = g_strconcat("base@", old, new != NULL ? "," : "", new != NULL ? new : "", "=", file, NULL);
    guests->plugins[1] = g_strconcat("head", tree != NULL ? "@" : "", tree != NULL ? tree : "", "=", file, NULL);
    g_autofree char *old_name = name_revision(base, old), *new_name = name_revision(ab->head, new);
    ab->revisions = g_strdup_printf("The base is %s, and the head is %s.", old_name, new_name);
    return true;
}

static bool is_of(const Variant *variant, const char *side) {
    return variant->origin == ORIGIN_PLUGIN && g_str_has_prefix(variant->name, side);
}

// The base's variant of the same name. If each side has just one, it may have been renamed.
static const Variant *find_counterpart(const GPtrArray *roster, const Variant *head) {
    for (guint i = 0; i < roster->len; i++) {
        const Variant *base = roster->pdata[i];
        if (is_of(base, "base") && (g_str_equal(base->own_name, head->own_name) ||
                                    (g_str_equal(base->name, "base") && g_str_equal(head->name, "head")))) {
            return base;
        }
    }
    return NULL;
}

static void add_pairing(AbRun *ab, const Selection *selection, const Variant *base, const Variant *head) {
    Pairing *pairing = g_new(Pairing, 1);
    *pairing = (Pairing){*selection, ab->bench};
    pairing->selection.variants = g_ptr_array_new();
    g_ptr_array_add(pairing->selection.variants, (Variant *)head);
    pairing->flags.baseline = base->name;
    CriteriaFlags *criteria = &pairing->flags.criteria;
    if (criteria->against == NULL) {
        criteria->against = base->name;
        criteria->strict |= !ab->allow_better && criteria->tolerance == NULL;
    }
    g_ptr_array_add(ab->pairings, pairing);
    if (g_str_equal(base->plugin->checksum, head->plugin->checksum)) {
        warn_user("the base and the head build to the same library: no change between them reaches the plug-in");
    }
}

static bool pair_variants(AbRun *ab, const Selection *selection, GError **error) {
    for (guint i = 0; i < selection->variants->len; i++) {
        const Variant *variant = selection->variants->pdata[i];
        const Variant *base = is_of(variant, "head") ? find_counterpart(selection->roster, variant) : NULL;
        if (base != NULL) {
            add_pairing(ab, selection, base, variant);
        } else if (is_of(variant, "head")) {
            warn_user("%s is left out: the base has no variant called %s", variant->name, variant->own_name);
        } else if (!is_of(variant, "base")) {
            return FAIL(error, "--variant: %s is not of the head; to time it beside the plug-in, use bench",
                        variant->name);
        }
    }
    return ab->pairings->len > 0 || FAIL(error, "no variant of the head has one of the same name in the base");
}

// The inputs themselves are checked as they are timed.
static bool check_random_cases(Campaign *campaign, const Pairing *pairing, uint32_t cases, bool exhaustive,
                               GError **error) {
    Selection selection = pairing->selection;
    g_autoptr(GPtrArray) head = g_ptr_array_new(), findings = findings_new();
    g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    g_ptr_array_add(head, selection.variants->pdata[selection.variants->len - 1]);
    selection.variants = head;
    for (guint i = 0; selection.problem->mutate != NULL && i < selection.jobs->len; i++) {
        Workload *workload = job_load_some(selection.jobs->pdata[i], selection.query_file, selection.seed, 1, error);
        if (workload == NULL) {
            return false;
        }
        g_ptr_array_add(given, workload);
    }
    g_autofree char *folder = counterexample_folder(campaign);
    Verification verification = {&selection,           .shrink_seconds = DEFAULT_SHRINK_SECONDS,
                                 .folder = folder,     .shard = campaign->shard,
                                 .findings = findings, .given = selection.problem->mutate != NULL ? given : NULL};
    if (!criteria_parse(&pairing->flags.criteria, &verification.criteria, error) ||
        !verify_random(&verification, cases, exhaustive, error)) {
        return false;
    }
    for (guint i = 0; i < findings->len; i++) {
        const Outcome *outcome = &((const Finding *)findings->pdata[i])->outcome;
        if (!outcome->passed && !outcome->set_aside && verdict_passes(outcome->verdict, false)) {
            warn_user("on random cases, answers differ but none is worse; --allow-better passes such");
        }
    }
    record_findings(campaign->results, findings);
    return true;
}

static bool open_run(Campaign *campaign, AbRun *ab, Selection *selection, char **argv, GError **error) {
    if (selection->threads->len == 0) {
        g_array_append_vals(selection->threads, &(int32_t){1}, 1);
    }
    for (guint i = 0; i < ab->pairings->len; i++) {
        Pairing *pairing = ab->pairings->pdata[i];
        if (!bench_plan(campaign, &pairing->selection, &pairing->flags, argv[0], error)) {
            return false;
        }
    }
    // Somebody is waiting for the answer; --patience gives an undecided gate more time.
    ab->pace = ab->bench.campaign.quick ? quick_pace : brisk_pace;
    ab->pace.patience = MIN(ab->pace.patience, USUAL_PATIENCE);
    ab->pace.run_seconds = MIN(ab->pace.run_seconds, USUAL_RUN);
    campaign->pace = &ab->pace;
    if (!campaign_open(campaign, argv, error)) {
        return false;
    }
    g_free(campaign->results->revisions);
    campaign->results->revisions = g_strdup(ab->revisions);
    g_ptr_array_set_size(campaign->results->checks, 0);
    return true;
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(AbRun) ab = {.pairings = g_ptr_array_new_with_free_func(free_pairing)};
    const GOptionEntry own[] = {
        {"head", 0, 0, G_OPTION_ARG_FILENAME, &ab.head, "The new revision (default: the working tree)", "REV"},
        {"allow-better", 0, 0, G_OPTION_ARG_NONE, &ab.allow_better,
         "Also pass answers that tie with the base's or beat them", NULL},
        {"random", 0, 0, G_OPTION_ARG_FILENAME, &ab.random, "Check N small hard cases (default: 1000)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree GOptionEntry *entries = bench_entries(&ab.bench, own);
    g_auto(Selection) selection = {0};
    g_auto(Campaign) campaign = {0};
    int64_t cases = DEFAULT_RANDOM_CASES;
    if (!selection_parse_after(&selection, command, entries, argc, argv, split_plugin, &ab, error) ||
        !word_to_integer("--random", ab.random, 0, INT32_MAX, &cases, error) ||
        !pair_variants(&ab, &selection, error) || !open_run(&campaign, &ab, &selection, argv, error)) {
        return EXIT_BAD_INPUT;
    }
    for (guint i = 0; cases > 0 && i < ab.pairings->len; i++) {
        if (!check_random_cases(&campaign, ab.pairings->pdata[i], (uint32_t)cases, ab.random != NULL, error)) {
            return EXIT_BAD_INPUT;
        }
    }
    if (!campaign_all_passed(&campaign)) {
        return campaign_publish(&campaign, error) ? EXIT_VARIANT_FAILED : EXIT_BAD_INPUT;
    }
    return bench_run(&campaign, &ab.bench, error);
}

const Command ab_command = {
    .name = "ab",
    .arguments = "BASE PROBLEM [INPUT...] --plugin FILE -o DIR",
    .summary = "Build a plug-in at two git revisions, demand the same answers, and compare their speed",
    .example = "isobench ab main walkable game/ --plugin tests/nearest.cpp --max-slowdown 5 -o evidence\n"
               "isobench ab v1.2 function samples/ --plugin unpack.c --cflags '-Isrc src/lzw.c' -o evidence",
    .run = run,
};
