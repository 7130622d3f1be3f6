// Finds the commits at which answers or speed changed, by running `ab` on the halves of ranges whose ends differ.

#include "harness/cli/pipeline.h"
#include "harness/cli/plan.h"
#include "harness/cli/project.h"
#include "harness/cli/settings.h"
#include "harness/report/survey.h"
#include "harness/results/store.h"
#include "harness/system/process.h"
#include "harness/system/terminal.h"
#include "harness/worker/revision.h"

#include <math.h>

// In percent, without --max-slowdown. Real commits move code, and with it times, by nearly as much.
#define LEAST_CHANGE 5.0

typedef struct Search {
    const Settings *section;
    Trace *trace;
    const char *build_error; // the first
} Search;

static Settings between(const Search *search, guint base, guint head) {
    Settings settings = *search->section;
    settings.preset = PRESET_AB;
    settings.base = search->trace->ids[base];
    settings.head = search->trace->ids[head];
    settings.quiet = settings.in_batch = settings.guests.sides_alike = true;
    settings.resume = !settings.force;
    return settings;
}

// A process keeps its builds, so the comparisons that follow do not repeat this one.
static bool builds(Search *search, guint index) {
    Step *step = &search->trace->steps[index];
    if (step->outcome == STEP_UNTRIED) {
        progress_show("%s: building %.12s", search->trace->name, search->trace->ids[index]);
        const Settings settings = between(search, index, index);
        Plan plan;
        g_autoptr(GError) error = NULL;
        *step = (Step){plan_make(&plan, &settings, false, &error) ? STEP_SAME : STEP_UNBUILT, {NAN, NAN, NAN}, NULL};
        search->build_error =
            search->build_error == NULL && error != NULL ? keep_copy(error->message) : search->build_error;
    }
    return step->outcome != STEP_UNBUILT;
}

// The one that builds nearest to the middle; `low` if none between the two does.
static guint find_middle(Search *search, guint low, guint high) {
    const guint middle = low + (high - low) / 2;
    for (guint away = 0; away < high - low; away++) {
        if (middle + away > low && middle + away < high && builds(search, middle + away)) {
            return middle + away;
        }
        if (middle > low + away && middle - away < high && builds(search, middle - away)) {
            return middle - away;
        }
    }
    return low;
}

// STEP_UNDECIDED is a change of speed that may be one.
static StepOutcome judge(const Settings *settings, Digest digest) {
    const double least = log1p((isnan(settings->limits.slowdown) ? LEAST_CHANGE : settings->limits.slowdown) / 100);
    const bool allows = settings_has(settings, "allow") || settings_has(settings, "allow-better");
    if (digest.differs && (!allows || digest.gravity >= GRAVITY_FAILED)) {
        return STEP_DIFFERENT;
    }
    const Conclusion conclusion = conclude(digest.speedup);
    const double size = fabs(log(digest.speedup.value));
    if (size <= least * (conclusion == CONCLUSION_UNDECIDED ? 1 : 0.7)) {
        return STEP_SAME;
    }
    return size < least || conclusion == CONCLUSION_UNDECIDED ? STEP_UNDECIDED
           : conclusion == CONCLUSION_FASTER                  ? STEP_FASTER
                                                              : STEP_SLOWER;
}

// Only a run that `confirms` spends time on small cases and on coverage.
static bool compare(const Search *search, guint low, guint high, bool confirms, Step *step, GError **error) {
    Settings settings = between(search, low, high);
    const char *folder = confirms ? textf("%s/%.12s", settings.output, settings.head)
                                  : textf("%s/search/%.12s-%.12s", settings.output, settings.base, settings.head);
    settings.output = folder;
    settings.command = settings_line(&settings, settings.base, settings.head, NULL);
    settings.shrink = confirms ? settings.shrink : 0;
    settings.searching = !confirms;
    g_autoptr(Results) results = NULL;
    pipeline_run(&settings, &results, error);
    if (results == NULL) {
        g_prefix_error(error, "%.12s against %.12s: ", settings.head, settings.base);
        return false;
    }
    const Digest digest = summary_digest(survey_new(results));
    *step = (Step){judge(&settings, digest), digest.speedup, NULL};
    step->results = confirms ? keep(g_steal_pointer(&results)) : NULL;
    progress_clear();
    fprintf(stderr, "%s: %.12s..%.12s, %s: %s\n", search->trace->name, settings.base, settings.head,
            counted(high - low, "commit"), step_outcome_name(step->outcome));
    return true;
}

// A range that cannot be compared, as when both ends crash on every case, does not end the search.
static Step try_range(const Search *search, guint low, guint high, bool confirms) {
    Step step = {STEP_UNDECIDED, {NAN, NAN, NAN}, NULL};
    g_autoptr(GError) error = NULL;
    if (!compare(search, low, high, confirms, &step, &error)) {
        warn_user("%s", error->message);
    }
    return step;
}

// Among many comparisons, one will be unlucky. So a change must show twice.
static Step confirm(const Search *search, guint low, guint high, Step first) {
    Step second = try_range(search, low, high, true);
    const bool is_of_speed = second.outcome == STEP_SLOWER || second.outcome == STEP_FASTER;
    if (first.outcome == STEP_DIFFERENT ? second.outcome != STEP_DIFFERENT
                                        : is_of_speed && (first.speedup.value > 1) != (second.speedup.value > 1)) {
        second.outcome = STEP_UNDECIDED;
    }
    return second;
}

// `ends` is how `high` compares with `low`.
static void search_range(Search *search, guint low, guint high, Step ends) {
    // Without times, halving would go on to every commit.
    const bool is_settled = ends.outcome == STEP_SAME || (ends.outcome == STEP_UNDECIDED && isnan(ends.speedup.value));
    const guint middle = is_settled ? low : find_middle(search, low, high);
    if (middle > low) {
        search_range(search, low, middle, try_range(search, low, middle, false));
        search_range(search, middle, high, try_range(search, middle, high, false));
    } else {
        search->trace->steps[high] = is_settled ? ends : confirm(search, low, high, ends);
    }
}

static bool search_trace(const Settings *section, Trace *trace, GError **error) {
    Search search = {section, trace, NULL};
    guint low = 0, high = trace->count - 1;
    // If neither end builds, the fault is likely in the command.
    const bool is_possible = builds(&search, high) || builds(&search, low);
    while (is_possible && !builds(&search, high)) {
        high--;
    }
    while (is_possible && !builds(&search, low)) {
        low++;
    }
    const bool fine = is_possible && low < high
                          ? compare(&search, low, high, false, &trace->ends, error)
                          : FAIL(error, "%s: %s", is_possible ? "only one commit builds" : "neither end builds",
                                 search.build_error != NULL ? search.build_error : "");
    trace->steps[low].speedup = (Estimate){1, 1, 1};
    if (fine && !section->every) {
        search_range(&search, low, high, trace->ends);
    }
    for (guint next = low + 1; fine && section->every && next <= high; next++) {
        if (builds(&search, next)) {
            search_range(&search, low, next, try_range(&search, low, next, false));
            low = next;
        }
    }
    g_prefix_error(error, "%s: ", trace->name);
    return fine;
}

// The first parents from `to` back to `from`, or to where that branched off.
static Trace *trace_new(const char *name, const char *from, const char *to, GError **error) {
    static const char script[] = "count=$(git rev-list --first-parent --count \"$1..$2\") && git log --first-parent "
                                 "--no-show-signature --reverse --format='%H,%s' -n $((count + 1)) \"$2\" --";
    const char *root = repository_root(NULL, error);
    const char *first = root != NULL ? revision_commit(NULL, from, error) : NULL;
    const char *last = first != NULL ? revision_commit(NULL, to, error) : NULL;
    const char *const argv[] = {"sh", "-c", script, "git", first, last, NULL};
    const char *text = last != NULL ? process_output(argv, NULL, error) : NULL;
    if (text == NULL) {
        return NULL;
    }
    if (strchr(text, '\n') == NULL) {
        set_error(error, "%s..%s holds no commit; the older end comes first", from, to);
        return NULL;
    }
    GStrv lines = keep(g_strsplit(text, "\n", -1));
    const guint count = g_strv_length(lines);
    Trace *trace =
        KEPT(Trace, name, (Words)lines, keep(g_new(const char *, count)), count, .steps = keep(g_new0(Step, count)));
    for (guint i = 0; i < count; i++) {
        char *comma = strchr(lines[i], ',');
        *comma = '\0';
        trace->subjects[i] = comma + 1;
    }
    return trace;
}

// A merge keeps the blame unless a commit of its branch takes it.
static void search_merges(const Settings *section, const Trace *trace, GPtrArray *traces) {
    for (guint i = 0; i < trace->count; i++) {
        Step *merge = &trace->steps[i];
        const char *from = JOIN(trace->ids[i], "^1"), *to = JOIN(trace->ids[i], "^2");
        Trace *branch = merge->outcome > STEP_UNDECIDED ? trace_new(trace->name, from, to, NULL) : NULL;
        if (branch != NULL) {
            branch->merge = merge;
            list_add(traces, branch);
            g_autoptr(GError) ignored = NULL;
            search_trace(section, branch, &ignored);
            for (guint j = 0; j < branch->count; j++) {
                merge->outcome = branch->steps[j].outcome == merge->outcome ? STEP_SAME : merge->outcome;
            }
            search_merges(section, branch, traces);
        }
    }
}

static bool claim_folder(const Settings *settings, GError **error) {
    if (settings->head != NULL || settings->shard.count > 1) {
        return FAIL(error, "history takes neither --head nor --shard");
    }
    const bool is_ours = settings->force || g_file_test(PATH(settings->output, "history.csv"), G_FILE_TEST_EXISTS);
    return results_own_folder(settings->output, is_ours ? NULL : "--force", error);
}

static ExitCode run(Settings *settings, GError **error) {
    g_auto(GStrv) ends = g_strsplit(settings->base, "..", 2);
    if (g_strv_length(ends) != 2 || *ends[0] == '\0' || *ends[1] == '.') {
        set_error(error, "\"%s\" is no range of commits, such as v1.0..HEAD", settings->base);
        return EXIT_BAD_INPUT;
    }
    const GPtrArray *sections = project_sections(settings, error);
    GPtrArray *traces = kept_list();
    for (guint i = 0; sections != NULL && i < MAX(sections->len, 1); i++) {
        const Settings *section = sections->len > 0 ? sections->pdata[i] : settings;
        Trace *trace = trace_new(sections->len > 0 ? section->section : settings->problem, ends[0],
                                 *ends[1] != '\0' ? ends[1] : "HEAD", error);
        if (trace == NULL) {
            return EXIT_BAD_INPUT;
        }
        list_add(traces, trace);
        if (!claim_folder(settings, error) || !search_trace(section, trace, error)) {
            return EXIT_BAD_INPUT;
        }
        search_merges(section, trace, traces);
    }
    progress_clear();
    return sections != NULL &&
                   report_history(traces, settings->command, settings->every, settings->output, stdout, error)
               ? EXIT_FINE
               : EXIT_BAD_INPUT;
}

const Command history_command = {
    .name = "history",
    .arguments = "FROM..TO [PROBLEM [INPUT...] --plugin FILE | BENCHMARK...] -o DIR",
    .summary = "Find the commits at which answers or speed changed",
    .example = "isobench history v1.0..HEAD -o history\n"
               "isobench history v1.0..v2.0 function samples/ --plugin unpack.c --cflags '-Isrc src/lzw.c' -o history",
    .run = run,
    .count = {1, G_MAXUINT},
    .preset = PRESET_AB | PRESET_HISTORY,
};
