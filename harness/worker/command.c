#include "harness/worker/command.h"

#include "datasets/common/csv_table.h"
#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "harness/system/process.h"
#include "harness/system/words.h"

#include <math.h>
#include <sys/stat.h>
#include <utime.h>

// Files get this date, so that any write shows, however soon it comes.
#define STAMP ((time_t)1000000000)
// A shell's ${input} is not one.
#define PLACEHOLDER(names) "(?<!\\$)\\{(" names ")\\}"

bool command_mentions(const char *line, const char *name) {
    g_autofree char *pattern = g_strdup_printf(PLACEHOLDER("%s"), name);
    return g_regex_match_simple(pattern, line, G_REGEX_RAW, 0);
}

static bool write_stamped(const char *path, const Workload *workload, bool queries, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return false;
    }
    if (queries) {
        workload->problem->queries->write(workload, output_stream(output));
    } else {
        workload->problem->kind->write(workload, output_stream(output));
    }
    return output_commit(output, error) &&
           (utime(path, &(struct utimbuf){STAMP, STAMP}) == 0 || FAIL(error, "%s: cannot set its date", path));
}

static bool is_untouched(const char *path) {
    struct stat status;
    return path == NULL || (stat(path, &status) == 0 && status.st_mtime == STAMP);
}

bool case_files_write(CaseFiles *files, const Workload *workload, GError **error) {
    const Problem *problem = workload->problem;
    if (files->folder == NULL) {
        char *folder = process_scratch_folder(error);
        if (folder == NULL) {
            return false;
        }
        *files = (CaseFiles){folder,
                             g_build_filename(folder, problem->kind->file, NULL),
                             has_query_files(problem) ? g_build_filename(folder, "queries.csv", NULL) : NULL,
                             g_build_filename(folder, has_query_files(problem) ? "answer.csv" : "answer.bin", NULL),
                             g_build_filename(folder, "times.csv", NULL),
                             NULL};
    }
    remove(files->answer);
    remove(files->times);
    if (files->written == NULL || files->written->input != workload->input || !is_untouched(files->input)) {
        g_clear_pointer(&files->written, workload_free);
        if (!write_stamped(files->input, workload, false, error)) {
            return false;
        }
        files->written = workload_slice(workload, 0, 0);
    }
    return !has_query_files(problem) || write_stamped(files->queries, workload, true, error);
}

bool case_files_untouched(const CaseFiles *files) {
    return is_untouched(files->input) && is_untouched(files->queries);
}

void case_files_clear(CaseFiles *files) {
    if (files->folder != NULL) {
        remove_folder(files->folder);
    }
    char *paths[] = {files->folder, files->input, files->queries, files->answer, files->times};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_free(paths[i]);
    }
    workload_free(files->written);
    *files = (CaseFiles){.folder = NULL};
}

static bool read_times(const CsvRow *row, void *user, GError **error) {
    double *times = user;
    return csv_number(row, 0, &times[0], error) && csv_number(row, 1, &times[1], error) &&
           (fmin(times[0], times[1]) >= 0 || FAIL(error, "a time is negative"));
}

bool case_files_read_times(const CaseFiles *files, double *preparation, double *queries, GError **error) {
    const CsvLayout layout = {(const char *const[]){"prepare_ns", "queries_ns", NULL}, 2, false, read_times};
    double times[] = {NAN, NAN};
    const bool read =
        !g_file_test(files->times, G_FILE_TEST_EXISTS) || csv_read_file(files->times, &layout, times, error);
    *preparation = times[0];
    *queries = times[1];
    return read;
}

// Beside the first case's files.
static bool write_list(const CaseFiles *cases, size_t count, GError **error) {
    g_autofree char *path = g_build_filename(cases->folder, "cases.csv", NULL);
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return false;
    }
    FILE *stream = output_stream(output);
    fputs("input,queries,scale,answer,times\n", stream);
    for (const CaseFiles *files = cases; files < cases + count; files++) {
        const NumberText scale = format_double(files->written->scale);
        const char *fields[] = {files->input, files->queries != NULL ? files->queries : "", scale.text, files->answer,
                                files->times};
        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
            csv_write_field(stream, fields[i]);
            fputc(i + 1 < G_N_ELEMENTS(fields) ? ',' : '\n', stream);
        }
    }
    return output_commit(output, error);
}

static gboolean fill_in(const GMatchInfo *match, GString *word, void *user) {
    const CaseFiles *files = user;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const NumberText scale = format_double(files->written->scale);
    g_string_append(word, *name == 'i'   ? files->input
                          : *name == 'q' ? files->queries
                          : *name == 's' ? scale.text
                          : *name == 'a' ? files->answer
                          : *name == 't' ? files->times
                                         : files->folder);
    return FALSE;
}

char *command_line_for(const char *line, const CaseFiles *cases, size_t count, GError **error) {
    const char *added = cases->queries != NULL                  ? " {input} {queries}"
                        : cases->written->problem->kind->scaled ? " {input} {scale}"
                                                                : " {input}";
    g_auto(GStrv) words = NULL;
    // After a line break, as the line may end in a comment.
    g_autofree char *whole =
        g_strconcat(line, "\n", command_mentions(line, "input|queries|scale|answer|cases") ? "" : added, NULL);
    if ((command_mentions(line, "cases") && !write_list(cases, count, error)) ||
        !g_shell_parse_argv(whole, NULL, &words, error)) {
        return NULL;
    }
    g_autoptr(GRegex) placeholder =
        g_regex_new(PLACEHOLDER("input|queries|scale|answer|times|cases"), G_REGEX_RAW, 0, NULL);
    for (char **word = words; *word != NULL; word++) {
        g_autofree const char *given = *word;
        *word = g_regex_replace_eval(placeholder, given, -1, 0, 0, fill_in, (void *)cases, NULL);
    }
    return quote_words((const char *const *)words);
}
