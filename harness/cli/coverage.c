// Which of the lines that a change has touched are run by its cases. One more build of the head counts them.
#include "harness/cli/sides.h"

#include "harness/system/clock.h"
#include "harness/system/process.h"
#include "harness/system/terminal.h"
#include "harness/worker/compile.h"
#include "harness/worker/site.h"

#include <stdlib.h>

// While lines are left, ten times as many cases are tried, unless those before took this long.
#define ROUND_SECONDS 3.0

enum {
    FIRST_CASES = 100
};

typedef enum LineState {
    LINE_WITHOUT_CODE,
    LINE_MISSED,
    LINE_RUN,
} LineState;

// What gcov prints of the objects that name a changed file; NULL if nothing was counted. It finds a source only from
// the folder of its compilation.
static const char *list_counts(const Sides *sides, const Plugin *plugin) {
    static const char script[] =
        "[[ $(find \"$1\" \"$2\" -name '*.gcda') ]] || exit\n"
        "eval \"reader=($(<reader))\"\n"
        "find \"$1\" \"$2\" -name '*.gcno' -exec grep -lZF -e \"$3\" {} + >objects\n"
        "sort -u folders | while IFS= read -r folder; do\n"
        "    echo \"-:0:Folder:$folder\" && (cd \"$folder\" && xargs -0r \"${reader[@]}\" -t) <objects 2>/dev/null\n"
        "done; true\n";
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < sides->files->len; i++) {
        const char *name = name_of(((const ChangedFile *)sides->files->pdata[i])->path);
        g_string_append_printf(names, "%s%s", i > 0 ? "\n" : "", name);
    }
    const char *objects = folder_of(plugin->library);
    const char *const argv[] = {"bash", "-c", script, "gcov", plugin->site->home, objects, names->str, NULL};
    return process_output(argv, plugin->site->notes, NULL);
}

// The LineState of each line of a file, by number; empty if no object holds code of it. The listing has lines such as
// "12: 7:code", with "#####" or "=====" for a count of none, and "-" where there is no code.
static GArray *read_states(const char *listing, const Site *site, const char *path) {
    GArray *states = g_array_new(FALSE, TRUE, sizeof(LineState));
    const char *wanted = PATH(site->copy, path), *folder = NULL;
    bool is_inside = false;
    for (const char *line = listing; *line != '\0'; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *count = line + strspn(line, " "), *colon = count + strspn(count, "0123456789*#=-");
        char *text = NULL;
        const guint number = *colon == ':' ? (guint)strtoul(colon + 1, &text, 10) : 0;
        const char *note = number == 0 && text != NULL ? text_start(text, strcspn(text, "\n")) : "";
        if (g_str_has_prefix(note, ":Folder:")) {
            folder = note + strlen(":Folder:");
        } else if (g_str_has_prefix(note, ":Source:")) {
            is_inside = g_strcmp0(real_path(path_from(note + strlen(":Source:"), folder)), wanted) == 0;
        } else if (number > 0 && is_inside && *count != '-') {
            g_array_set_size(states, MAX(states->len, number + 1));
            LineState *state = &g_array_index(states, LineState, number);
            *state = *state == LINE_RUN || g_ascii_isdigit(*count) ? LINE_RUN : LINE_MISSED;
        }
    }
    return states;
}

// gcov knows nothing of what is not compiled: another platform's branch, an unused inline function or template. So an
// indented line that looks like a statement is missed, not without code. But a call that is always inlined has no
// count either, so one that goes on where a statement ran is left alone.
static void add_uncompiled(GArray *states, const Site *site, const char *path) {
    GRegex *statement = regex("^\\s+(?![\\s*/#]|(static|const|constexpr|using|typedef)\\b)"
                              "(if ?\\(.*[^\\\\]|(return\\b|[\\w:.>-]+\\(|[^(]*=).*;(\\s*/[/*].*)?)\\s*$");
    const char *text = file_text(PATH(site->copy, path));
    g_auto(GStrv) lines = g_strsplit(text != NULL ? text : "", "\n", -1);
    g_array_set_size(states, MAX(states->len, g_strv_length(lines) + 1));
    size_t running = 0; // the indentation of the line before, if that is a statement that was reached
    for (guint i = 0; lines[i] != NULL; i++) {
        LineState *state = &g_array_index(states, LineState, i + 1);
        const size_t indentation = strspn(lines[i], " \t");
        const bool is_statement = g_regex_match(statement, lines[i], 0, NULL);
        *state = *state == LINE_WITHOUT_CODE && is_statement && indentation != running ? LINE_MISSED : *state;
        running = is_statement && *state != LINE_MISSED && strstr(lines[i], "return") == NULL ? indentation : 0;
    }
}

static void count_hunk(const char *path, Hunk hunk, const GArray *states, Change *change) {
    const guint end = MIN(hunk.first + hunk.count, states->len);
    for (guint number = hunk.first, first_missed = 0, last_missed = 0; number <= end; number++) {
        const LineState state = number < end ? g_array_index(states, LineState, number) : LINE_WITHOUT_CODE;
        change->lines_changed += state != LINE_WITHOUT_CODE;
        change->lines_run += state == LINE_RUN;
        if (state == LINE_MISSED) {
            first_missed = first_missed > 0 ? first_missed : number;
            last_missed = number;
        } else if (first_missed > 0 && (state == LINE_RUN || number == end)) {
            list_add(change->lines_missed, first_missed == last_missed
                                               ? textf("%s:%u", path, first_missed)
                                               : textf("%s:%u-%u", path, first_missed, last_missed));
            first_missed = 0;
        }
    }
}

// Returns whether more cases could reach more lines.
static bool count_lines(const Sides *sides, const Plugin *plugin, Change *change) {
    const char *listing = list_counts(sides, plugin);
    g_autoptr(GPtrArray) unbuilt = g_ptr_array_new();
    change->lines_changed = change->lines_run = 0;
    g_ptr_array_set_size(change->lines_missed, 0);
    for (guint i = 0; listing != NULL && i < sides->files->len; i++) {
        const ChangedFile *file = sides->files->pdata[i];
        g_autoptr(GArray) states = read_states(listing, plugin->site, file->path);
        if (states->len == 0 && file->hunks->len > 0 && is_source_file(file->path)) {
            list_add(unbuilt, file->path);
        } else if (states->len > 0 || matches("\\.(h|hh|hpp|hxx|inl)$", file->path)) {
            add_uncompiled(states, plugin->site, file->path);
        }
        FOR_VALUES (Hunk, each, file->hunks) {
            count_hunk(file->path, *each, states, change);
        }
    }
    // The code differs, so such a file may have been compiled where isobench could not add its flags.
    if (listing == NULL || (change->lines_changed == 0 && unbuilt->len > 0)) {
        change->lines_changed = change->lines_run = -1;
        return false;
    }
    for (guint i = 0; i < unbuilt->len; i++) {
        list_add(change->lines_missed, unbuilt->pdata[i]);
    }
    return change->lines_run < change->lines_changed;
}

// What the checks find, or fail at, is the business of the real ones.
void coverage_measure(const Sides *sides, Checker *counted, const Guide *guide, uint64_t random_cases, Change *change) {
    const Selection *selection = counted->selection;
    const Plugin *plugin = ((const Variant *)selection->variants->pdata[0])->plugin;
    progress_set_stage("changed lines: ");
    for (guint i = 0; i < selection->jobs->len; i++) {
        g_autoptr(GError) ignored = NULL;
        check_input(counted, selection->jobs->pdata[i], &ignored);
    }
    g_autoptr(GError) error = NULL;
    bool goes_on = guide == NULL || guide_recheck(guide, counted, &error);
    for (uint64_t cases = FIRST_CASES; goes_on; cases *= 10) {
        const double start = clock_seconds();
        goes_on = random_cases > 0 && check_random(counted, (uint32_t)MIN(cases, random_cases), &error) &&
                  cases < random_cases && clock_seconds() - start < ROUND_SECONDS;
        goes_on = count_lines(sides, plugin, change) && goes_on;
    }
    progress_set_stage("");
}
