#include "harness/check/guided.h"
#include "harness/check/series.h"
#include "harness/cli/commands/commands.h"
#include "harness/cli/criteria.h"
#include "harness/cli/selection.h"
#include "harness/worker/sanitizer.h"

typedef struct VerifyFlags {
    CriteriaFlags criteria;
    char *random, *guided, *shrink, *shard, *folder;
    gboolean json;
} VerifyFlags;

static void verify_flags_clear(VerifyFlags *flags) {
    criteria_flags_clear(&flags->criteria);
    g_free(flags->random);
    g_free(flags->guided);
    g_free(flags->shrink);
    g_free(flags->shard);
    g_free(flags->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VerifyFlags, verify_flags_clear)

// A guest that is the reference is not checked against itself, unless it was named, is all there is, or is watched by
// sanitizers.
static bool settle_variants(Selection *selection, const char *against, GError **error) {
    const Variant *reference = against != NULL ? roster_find_reference(selection->roster, against, error)
                                               : roster_reference_of(selection->roster, selection->problem->contracts);
    if (against != NULL && reference == NULL) {
        return false;
    }
    selection_add_unnamed_guests(selection, reference);
    if (reference != NULL && variant_is_guest(reference) && !selection->variants_named && !selection->guests.sanitize &&
        selection->variants->len > 1) {
        g_ptr_array_remove(selection->variants, (Variant *)reference);
    }
    return true;
}

static bool check_sanitized(const Selection *selection, GError **error) {
    bool any = false;
    for (guint i = 0; i < selection->variants->len; i++) {
        const Variant *variant = selection->variants->pdata[i];
        any = any || (variant->plugin != NULL && is_sanitized(variant->plugin->library));
    }
    for (guint i = 0; any && i < selection->variants->len; i++) {
        const Variant *variant = selection->variants->pdata[i];
        if (variant_is_guest(variant) && (variant->plugin == NULL || !is_sanitized(variant->plugin->library))) {
            warn_user("%s runs without sanitizers, as isobench did not compile it", variant->name);
        }
    }
    return any ||
           FAIL(error, "--sanitize needs a --plugin that is a source file, or was built with -fsanitize=address");
}

static bool verify_all(const Verification *verification, const char *random, GError **error) {
    const GPtrArray *jobs = verification->selection->jobs;
    int64_t cases = jobs->len == 0 || verification->given != NULL ? DEFAULT_RANDOM_CASES : 0;
    if (!word_to_integer("--random", random, jobs->len == 0, INT32_MAX, &cases, error)) {
        return false;
    }
    if (jobs->len == 0 && verification->selection->scales->len > 0) {
        return FAIL(error, "--scale needs an input to go with; the random cases have scales of their own");
    }
    for (guint i = 0; i < jobs->len; i++) {
        if (shard_takes(verification->shard, i) && !verify_job(verification, jobs->pdata[i], error)) {
            return false;
        }
    }
    if (cases > 0 && verification->text == NULL) {
        fprintf(stderr, "isobench: seed %" G_GUINT64_FORMAT "\n", verification->selection->seed);
    }
    return cases == 0 || verify_random(verification, (uint32_t)cases, random != NULL, error);
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(VerifyFlags) flags = {0};
    g_auto(Selection) selection = {0};
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        CRITERIA_ENTRIES(&flags.criteria),
        {"random", 0, 0, text, &flags.random, "Run N small hard cases (default: 1000 if there is no input)", "N"},
        {"sanitize", 0, 0, G_OPTION_ARG_NONE, &selection.guests.sanitize,
         "Compile and run source files with ASan and UBSan", NULL},
        {"guided", 0, 0, text, &flags.guided, "Also search this long, guided by the coverage of source files",
         "SECONDS"},
        {"shrink", 0, 0, text, &flags.shrink, "Time for shrinking each failure (default: 10)", "SECONDS"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &flags.json, "Print the findings as JSON", NULL},
        {"shard", 0, 0, text, &flags.shard, "Take only the I-th of every N cases", "I/N"},
        {"output", 'o', 0, text, &flags.folder, "Save counterexamples here (default: isobench-counterexamples)", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    if (!selection_parse(&selection, command, entries, argc, argv, 0, G_MAXINT, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    Verification verification = {.selection = &selection,
                                 .shrink_seconds = DEFAULT_SHRINK_SECONDS,
                                 .folder = flags.folder != NULL ? flags.folder : "isobench-counterexamples",
                                 .text = flags.json ? NULL : stdout,
                                 .findings = findings,
                                 .given = selection.problem->mutate != NULL ? given : NULL};
    double guided = 0;
    if (!word_to_number("--guided", flags.guided, 1, 1e7, &guided, error) ||
        !word_to_number("--shrink", flags.shrink, 0, 1e7, &verification.shrink_seconds, error) ||
        !parse_shard(flags.shard, &verification.shard, error) ||
        !criteria_parse(&flags.criteria, &verification.criteria, error) ||
        !settle_variants(&selection, verification.criteria.against, error) ||
        (selection.guests.sanitize && !check_sanitized(&selection, error))) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Guide) guide = guided > 0 ? guide_new(&verification, error) : NULL;
    if ((guided > 0 && guide == NULL) || !verify_all(&verification, flags.random, error) ||
        (guide != NULL && !verify_guided(guide, guided, error))) {
        return EXIT_BAD_INPUT;
    }
    if (flags.json) {
        findings_write_json(findings, selection.seed, stdout);
    }
    return findings_all_passed(findings) ? EXIT_FINE : EXIT_VARIANT_FAILED;
}

const Command verify_command = {
    .name = "verify",
    .arguments = "PROBLEM [INPUT...]",
    .summary = "Check variants' answers, and shrink any failure to a small example",
    .example = "isobench verify walkable --variant ags362 --against exact\n"
               "isobench verify raster map.json --plugin mine.so --scale 0.1,1\n"
               "isobench verify function --plugin unpack.c --sanitize --guided 30",
    .run = run,
};
