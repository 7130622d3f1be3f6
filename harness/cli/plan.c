#include "harness/cli/plan.h"

#include "harness/problems/problems.h"
#include "harness/system/topology.h"
#include "harness/worker/callgrind.h"
#include "harness/worker/roster.h"
#include "harness/worker/sanitizer.h"

#include <math.h>

static const Flag *find_flag(const Problem *problem, const char *name) {
    const Flag *flag = NULL;
    for (size_t at = 0; (flag = problem_flag_at(problem, at)) != NULL; at++) {
        if (g_str_equal(flag->name, name)) {
            return flag;
        }
    }
    return NULL;
}

static const Pace *choose_pace(const Settings *settings) {
    return settings->quick                                      ? &quick_pace
           : settings->preset == PRESET_AB                      ? &waiting_pace
           : settings->preset == PRESET_BENCH || settings->full ? &thorough_pace
                                                                : &brisk_pace;
}

static uint32_t count_random_cases(const Settings *settings, const Problem *problem) {
    if (settings->random >= 0) {
        return (uint32_t)settings->random;
    }
    if (settings->preset == PRESET_RUN) {
        return choose_pace(settings)->random_cases;
    }
    const bool wanted =
        settings->preset == PRESET_AB ||
        (settings->preset == PRESET_VERIFY && (settings->inputs[0] == NULL || problem->cases->mutate != NULL));
    return wanted ? DEFAULT_RANDOM_CASES : 0;
}

static bool pass_flags(Selection *selection, const Settings *settings, GError **error) {
    const Problem *problem = selection->problem;
    if (settings->query_file != NULL && !has_query_files(problem)) {
        return FAIL(error, "--queries does not apply to %s", problem->name);
    }
    if (settings->scales->len > 0 && !problem->kind->scaled) {
        return FAIL(error, "--scale does not apply to %s", problem->name);
    }
    if (!isnan(settings->limits.quality_loss) && problem->answers.quality == NULL) {
        return FAIL(error, "--max-quality-loss does not apply to %s, whose answers have no .quality", problem->name);
    }
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(settings->other_flags, NULL);
    for (const char **name = names; *name != NULL; name++) {
        const Flag *flag = find_flag(problem, *name);
        if (flag == NULL) {
            return FAIL(error, "--%s does not apply to %s", *name, problem->name);
        }
        if (flag->use == FLAG_FOR_RANDOM_CASES && count_random_cases(settings, problem) == 0) {
            return FAIL(error, "--%s is about random cases, and there are none; add --random N", *name);
        }
    }
    if (*names != NULL) {
        Problem *with_flags = keep(g_memdup2(problem, sizeof *problem));
        with_flags->flag_values = settings->other_flags;
        selection->problem = with_flags;
    }
    return problem->queries->check_flags == NULL || problem->queries->check_flags(selection->problem, error);
}

static bool choose_variants(Selection *selection, Words names, GError **error) {
    selection->roster = roster_new(selection->problem, &selection->guests, error);
    if (selection->roster == NULL) {
        return false;
    }
    if (selection->roster->len == 0) {
        return FAIL(error, "%s has no variants yet: bring them with --plugin or --command; see isobench new",
                    selection->problem->name);
    }
    selection->variants_named = names != NULL;
    const bool only_guests = selection->guests.plugins != NULL || selection->guests.commands != NULL;
    if (names == NULL && !only_guests) {
        roster_add_peers(selection->roster);
    }
    for (guint i = 0; names == NULL && i < selection->roster->len; i++) {
        if (!only_guests || variant_is_guest(selection->roster->pdata[i])) {
            list_add(selection->variants, selection->roster->pdata[i]);
        }
    }
    for (; names != NULL && *names != NULL; names++) {
        const Variant *variant = roster_find(selection->roster, *names, error);
        if (variant == NULL) {
            return false;
        }
        list_add(selection->variants, variant);
    }
    return true;
}

Selection *selection_open(const Settings *settings, GError **error) {
    const Problem *problem =
        settings_check(settings, error) ? open_problem(settings->problem, &settings->guests, error) : NULL;
    Selection *selection = KEPT(Selection, problem, settings->guests, .variants = kept_list(), .jobs = kept_list(),
                                kept_list(), settings->scales, keep(g_array_copy(settings->threads)),
                                settings->query_file, settings->seed, settings->timeout);
    const bool is_open =
        problem != NULL && pass_flags(selection, settings, error) &&
        choose_variants(selection, settings->variants, error) &&
        jobs_add_files(selection->jobs, selection->problem, settings->inputs, selection->scales, error);
    return is_open ? selection : NULL;
}

// Without variants.
static Contest *add_contest(Plan *plan, const Settings *settings, const Selection *selection) {
    Contest *contest = KEPT(Contest, *selection, *selection, NULL, settings->criteria,
                            count_random_cases(settings, selection->problem));
    contest->criteria.by_quality = !isnan(settings->limits.quality_loss);
    contest->timed.variants = kept_list();
    contest->checked.variants = kept_list();
    list_add(plan->contests, contest);
    return contest;
}

// Guests are brought to be run: if none is among the variants or is `used` in another role, this adds them all.
static void add_variants(Selection *into, const Selection *selection, const Variant *used) {
    g_ptr_array_extend(into->variants, selection->variants, NULL, NULL);
    bool any_named = used != NULL && variant_is_guest(used);
    for (guint i = 0; i < selection->variants->len; i++) {
        any_named = any_named || variant_is_guest(selection->variants->pdata[i]);
    }
    for (guint i = 0; !any_named && i < selection->roster->len; i++) {
        if (variant_is_guest(selection->roster->pdata[i])) {
            list_add(into->variants, selection->roster->pdata[i]);
        }
    }
}

static bool plan_one_contest(Plan *plan, const Settings *settings, const Selection *selection, GError **error) {
    const GPtrArray *roster = selection->roster;
    const char *against = settings->criteria.against;
    Contest *contest = add_contest(plan, settings, selection);
    contest->baseline = settings->baseline != NULL ? roster_find(roster, settings->baseline, error) : NULL;
    if (settings->baseline != NULL && contest->baseline == NULL) {
        return false;
    }
    add_variants(&contest->timed, selection, contest->baseline);
    if (contest->baseline != NULL && !g_ptr_array_find(contest->timed.variants, contest->baseline, NULL)) {
        g_ptr_array_insert(contest->timed.variants, 0, (Variant *)contest->baseline);
    }
    // A guest that is the reference is not checked against itself, unless it was named, is all there is, or is watched
    // by sanitizers.
    const Variant *reference = against != NULL ? roster_find_reference(roster, against, NULL)
                                               : roster_reference_of(roster, selection->problem->contracts);
    add_variants(&contest->checked, selection, reference);
    if (reference != NULL && variant_is_guest(reference) && !selection->variants_named && !selection->guests.sanitize &&
        contest->checked.variants->len > 1) {
        g_ptr_array_remove(contest->checked.variants, (Variant *)reference);
    }
    return true;
}

static bool is_of(const Variant *variant, const char *side) {
    return variant_is_guest(variant) && g_str_has_prefix(variant->name, side);
}

// The other side's variant of the same name. If each side has just one, it may have been renamed.
static const Variant *find_counterpart(const GPtrArray *roster, const Variant *own) {
    const char *own_side = is_of(own, "head") ? "head" : "base", *side = is_of(own, "head") ? "base" : "head";
    FOR_EACH (Variant, other, roster) {
        if (is_of(other, side) && (g_str_equal(other->own_name, own->own_name) ||
                                   (g_str_equal(other->name, side) && g_str_equal(own->name, own_side)))) {
            return other;
        }
    }
    return NULL;
}

static void add_pair(Plan *plan, const Settings *settings, const Selection *selection, const Variant *base,
                     const Variant *head) {
    Contest *contest = add_contest(plan, settings, selection);
    contest->baseline = base;
    list_add(contest->timed.variants, base);
    list_add(contest->timed.variants, head);
    list_add(contest->checked.variants, head);
    if (contest->criteria.against == NULL) {
        contest->criteria.against = base->name;
        contest->criteria.strict = contest->criteria.same_bytes = true;
    }
    plan->plugin = head->plugin;
    plan->same_code = base->plugin != NULL && g_str_equal(base->plugin->checksum, head->plugin->checksum);
}

static bool plan_pairs(Plan *plan, const Settings *settings, const Selection *selection, GError **error) {
    FOR_EACH (Variant, variant, selection->variants) {
        if (!is_of(variant, "head") && !is_of(variant, "base")) {
            return FAIL(error, "--variant: %s is not of the head; to time it beside the plug-in, use bench",
                        variant->name);
        }
        const Variant *other = find_counterpart(selection->roster, variant);
        if (other == NULL) {
            list_add(plan->left_out, variant->name);
        } else if (is_of(variant, "head")) {
            add_pair(plan, settings, selection, other, variant);
        }
    }
    return plan->contests->len > 0 || FAIL(error, "no variant of the head has one of the same name in the base");
}

static bool check_sanitized(const GPtrArray *variants, GError **error) {
    bool any = false;
    FOR_EACH (Variant, variant, variants) {
        any = any || (variant->plugin != NULL && variant->plugin->sanitized);
    }
    for (guint i = 0; any && i < variants->len; i++) {
        const Variant *variant = variants->pdata[i];
        if (variant_is_guest(variant) && (variant->plugin == NULL || !variant->plugin->sanitized)) {
            warn_user("%s runs without sanitizers, as isobench did not compile it", variant->name);
        }
    }
    return any ||
           FAIL(error, "--sanitize needs a --plugin that is a source file, or was built with -fsanitize=address");
}

// Gives a selection that is to be timed its inputs and thread counts, where the user gave none.
static bool complete_for_timing(Selection *selection, const Settings *settings, GError **error) {
    if (selection->jobs->len == 0 && selection->problem->suite != NULL) {
        const Effort effort = settings->quick ? EFFORT_QUICK : settings->full ? EFFORT_FULL : EFFORT_NORMAL;
        jobs_add_suite(selection->jobs, selection->problem, effort, selection->scales);
    }
    if (selection->threads->len == 0) {
        const bool alone = settings->preset == PRESET_AB || settings->cold || settings->instructions;
        const int32_t cores = alone ? 1 : topology_cores();
        for (int32_t threads = 1; threads < cores; threads = settings->full ? threads * 2 : cores) {
            g_array_append_val(selection->threads, threads);
        }
        g_array_append_val(selection->threads, cores);
    }
    return selection->jobs->len > 0 || FAIL(error, "%s needs an input to be timed on", selection->problem->name);
}

static bool plan_problem(Plan *plan, const Settings *settings, GError **error) {
    Selection *selection = selection_open(settings, error);
    const char *against = settings->criteria.against;
    if (selection != NULL && settings->base != NULL) {
        selection->clues = sides_find_clues(&plan->sides);
    }
    return selection != NULL && (against == NULL || roster_find_reference(selection->roster, against, error) != NULL) &&
           (settings->preset == PRESET_VERIFY || complete_for_timing(selection, settings, error)) &&
           (settings->base != NULL ? plan_pairs : plan_one_contest)(plan, settings, selection, error);
}

static bool plan_benchmarks(Plan *plan, const Settings *settings, GError **error) {
    size_t cases = 0, comparisons = 0;
    FOR_EACH (Contest, each, plan->contests) {
        const Selection *timed = &each->timed;
        cases += timed->jobs->len;
        comparisons += (size_t)timed->jobs->len * timed->threads->len * (timed->variants->len - 1);
    }
    FOR_EACH (Contest, contest, plan->contests) {
        const GPtrArray *jobs = contest->timed.jobs;
        FOR_EACH (Job, job, jobs) {
            const bool is_main = settings->full && job->problem->classic[0] != NULL && job == jobs_find_main(jobs);
            Benchmark benchmark = {&contest->timed,
                                   contest->baseline,
                                   job,
                                   pace_among(is_main ? &headline_pace : choose_pace(settings), cases),
                                   .studied = settings->preset == PRESET_RUN && job->generated->studied,
                                   contest->criteria,
                                   &settings->limits,
                                   comparisons,
                                   settings->instructions,
                                   .cold = settings->cold};
            benchmark.pace.patience = settings->patience > 0 ? settings->patience : benchmark.pace.patience;
            benchmark.pace.whole_patience = settings->patience > 0 ? settings->patience : benchmark.pace.whole_patience;
            g_array_append_val(plan->benchmarks, benchmark);
        }
    }
    plan->has_pairs = comparisons > 0;
    if (!plan->has_pairs && !settings->in_batch && gate_has_limits(&settings->limits)) {
        return FAIL(error, "a limit such as --max-slowdown needs two variants to compare: add --baseline V");
    }
    return !settings->instructions || callgrind_is_installed(error);
}

bool plan_make(Plan *plan, const Settings *settings, bool sanitized, GError **error) {
    *plan = (Plan){kept_list(), kept_list(), .benchmarks = KEPT_ARRAY(Benchmark)};
    Settings own = *settings;
    if (settings->base != NULL && !sides_open(&plan->sides, settings, &own.guests, error)) {
        return false;
    }
    own.guests.sanitize = sanitized;
    bool fine = settings->problem == NULL || plan_problem(plan, &own, error);
    for (const Problem *const *problem = suite_problems(); fine && settings->problem == NULL && *problem; problem++) {
        own.problem = (*problem)->name;
        fine = plan_problem(plan, &own, error);
    }
    for (guint i = 0; fine && sanitized && i < plan->contests->len; i++) {
        fine = check_sanitized(((const Contest *)plan->contests->pdata[i])->checked.variants, error);
    }
    return fine && (settings->preset == PRESET_VERIFY || plan_benchmarks(plan, settings, error));
}
