// Finds the commits at which answers or speed changed, by running `ab` on the halves of ranges whose ends differ.
#include "datasets/common/output.h"
#include "harness/cli/commands/commands.h"
#include "harness/cli/pipeline.h"
#include "harness/cli/plan.h"
#include "harness/cli/project.h"
#include "harness/report/report.h"
#include "harness/results/store.h"
#include "harness/system/process.h"
#include "harness/system/terminal.h"
#include "harness/worker/revision.h"

#include <math.h>

// In percent, without --max-slowdown. Real commits move code, and with it times, by nearly as much.
#define LEAST_CHANGE 5.0

typedef struct Search {
    Settings settings; // borrowed from a section
    const char *folder;
    const GPtrArray *commits; // Commit
    Trace *trace;
    GError *build_error; // the first
} Search;

static const char *commit_at(const Search *search, guint index) {
    return ((const Commit *)search->commits->pdata[index])->id;
}

static Settings between(const Search *search, guint base, guint head) {
    Settings settings = search->settings;
    settings.base = (char *)commit_at(search, base);
    settings.head = (char *)commit_at(search, head);
    settings.quiet = settings.in_batch = settings.guests.sides_alike = true;
    settings.resume = !settings.force;
    return settings;
}

// A process keeps its builds, so the comparisons that follow do not repeat this one.
static bool builds(Search *search, guint index) {
    Step *step = &search->trace->steps[index];
    if (step->outcome == STEP_UNTRIED) {
        progress_show("%s: building %.12s", search->trace->name, commit_at(search, index));
        const Settings settings = between(search, index, index);
        g_auto(Plan) plan = {0};
        g_autoptr(GError) error = NULL;
        *step = (Step){plan_make(&plan, &settings, false, &error) ? STEP_SAME : STEP_UNBUILT, {NAN, NAN, NAN}, NULL};
        search->build_error = search->build_error != NULL ? search->build_error : g_steal_pointer(&error);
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
static StepOutcome judge(const Settings *settings, const Results *results, Gist gist) {
    const double least = 1 + (isnan(settings->limits.slowdown) ? LEAST_CHANGE : settings->limits.slowdown) / 100;
    const bool allows = settings_has(settings, "allow") || settings_has(settings, "allow-better");
    if (gist.differs && (!allows || results_outcome(results) == OUTCOME_FAILED)) {
        return STEP_DIFFERENT;
    }
    const Conclusion conclusion = conclude(gist.speedup);
    const double size = fabs(log(gist.speedup.value)) / log(least);
    if (size < (conclusion == CONCLUSION_UNDECIDED ? 1 : 0.7)) {
        return STEP_SAME;
    }
    return size < 1 || conclusion == CONCLUSION_UNDECIDED ? STEP_UNDECIDED
           : conclusion == CONCLUSION_FASTER              ? STEP_FASTER
                                                          : STEP_SLOWER;
}

// Only a run that `confirms` spends time on small cases and on coverage.
static bool compare(const Search *search, guint low, guint high, bool confirms, Step *step, GError **error) {
    Settings settings = between(search, low, high);
    g_autofree char *folder =
        confirms ? g_strdup_printf("%s/%.12s", search->folder, settings.head)
                 : g_strdup_printf("%s/search/%.12s-%.12s", search->folder, settings.base, settings.head);
    g_autofree char *command = settings_line(&settings, settings.base, settings.head, NULL);
    settings.output = folder;
    settings.command = command;
    settings.shrink = confirms ? settings.shrink : 0;
    settings.searching = !confirms;
    g_autoptr(Results) results = NULL;
    pipeline_run(&settings, &results, error);
    if (results == NULL) {
        g_prefix_error(error, "%.12s against %.12s: ", settings.head, settings.base);
        return false;
    }
    const Gist gist = report_gist(results);
    *step = (Step){judge(&settings, results, gist), gist.speedup, NULL};
    step->results = confirms ? g_steal_pointer(&results) : NULL;
    progress_clear();
    fprintf(stderr, "%s: %.12s..%.12s, %u commit%s: %s\n", search->trace->name, settings.base, settings.head,
            high - low, high - low > 1 ? "s" : "", step_outcome_name(step->outcome));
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

static bool search_section(const Section *section, const GPtrArray *commits, Trace *trace, GError **error) {
    *trace =
        (Trace){section->name != NULL ? section->name : section->settings.problem, .steps = g_new0(Step, commits->len)};
    Search search = {section->settings, section->settings.output, commits, trace, NULL};
    guint low = 0, high = commits->len - 1;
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
                                 search.build_error->message);
    trace->steps[low].speedup = (Estimate){1, 1, 1};
    if (fine && !search.settings.every) {
        search_range(&search, low, high, trace->ends);
    }
    for (guint next = low + 1; fine && search.settings.every && next <= high; next++) {
        if (builds(&search, next)) {
            search_range(&search, low, next, try_range(&search, low, next, false));
            low = next;
        }
    }
    g_clear_error(&search.build_error);
    g_prefix_error(error, "%s: ", trace->name);
    return fine;
}

static void commit_free(void *commit) {
    g_free(((Commit *)commit)->id);
    g_free(commit);
}

// The first parents from TO back to FROM, or to where it branched off; the oldest first. A merge stands for its branch.
static GPtrArray *list_commits(const char *range, GError **error) {
    g_auto(GStrv) ends = g_strsplit(range, "..", 2);
    if (g_strv_length(ends) != 2 || *ends[0] == '\0' || *ends[1] == '.') {
        set_error(error, "\"%s\" is no range of commits, such as v1.0..HEAD", range);
        return NULL;
    }
    g_autofree char *root = repository_root(NULL, error);
    g_autofree char *from = root != NULL ? revision_commit(NULL, ends[0], error) : NULL;
    g_autofree char *to = from != NULL ? revision_commit(NULL, *ends[1] != '\0' ? ends[1] : "HEAD", error) : NULL;
    static const char script[] = "count=$(git rev-list --first-parent --count \"$1..$2\") && git log --first-parent "
                                 "--no-show-signature --reverse --format='%H %s' -n $((count + 1)) \"$2\" --";
    const char *const argv[] = {"sh", "-c", script, "git", from, to, NULL};
    g_autofree char *text = NULL;
    if (to == NULL || !process_run(argv, NULL, NULL, &text, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(commit_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL && strchr(*line, ' ') != NULL; line++) {
        char *id = g_strdup(*line), *space = strchr(id, ' ');
        *space = '\0';
        g_ptr_array_add(commits, g_memdup2(&(Commit){id, space + 1}, sizeof(Commit)));
    }
    return commits->len >= 2 || FAIL(error, "%s holds no commit; the older end comes first", range)
               ? g_steal_pointer(&commits)
               : NULL;
}

static bool claim_folder(const Settings *settings, GError **error) {
    if (settings->head != NULL || settings->shard.count > 1) {
        return FAIL(error, "history takes neither --head nor --shard");
    }
    g_autofree char *table = g_build_filename(settings->output, "history.csv", NULL);
    const bool is_ours = settings->force || g_file_test(table, G_FILE_TEST_EXISTS);
    return results_own_folder(settings->output, is_ours ? NULL : "--force", error);
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(Settings) settings = settings_new(PRESET_AB | PRESET_HISTORY);
    if (!settings_parse(&settings, command, argc, argv, 1, G_MAXINT, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) commits = list_commits(settings.base, error);
    g_autoptr(GPtrArray) sections = commits != NULL ? project_sections(&settings, error) : NULL;
    if (sections == NULL || !claim_folder(&settings, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree Trace *traces = g_new0(Trace, sections->len);
    bool fine = true;
    for (guint i = 0; fine && i < sections->len; i++) {
        Section *section = sections->pdata[i];
        section->settings.preset = PRESET_AB;
        fine = search_section(section, commits, &traces[i], error);
    }
    const History history = {commits, traces, sections->len, settings.every, settings.command};
    progress_clear();
    fine = fine && report_history(&history, settings.output, stdout, error);
    for (guint i = 0; i < sections->len; i++) {
        for (guint j = 0; traces[i].steps != NULL && j < commits->len; j++) {
            results_free(traces[i].steps[j].results);
        }
        g_free(traces[i].steps);
    }
    return fine ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command history_command = {
    .name = "history",
    .arguments = "FROM..TO [PROBLEM [INPUT...] --plugin FILE | BENCHMARK...] -o DIR",
    .summary = "Find the commits at which answers or speed changed",
    .example = "isobench history v1.0..HEAD -o history\n"
               "isobench history v1.0..v2.0 function samples/ --plugin unpack.c --cflags '-Isrc src/lzw.c' -o history",
    .run = run,
};
