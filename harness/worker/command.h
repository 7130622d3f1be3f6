// What a command is given and leaves behind: its line, and the files of its cases.
#ifndef HARNESS_WORKER_COMMAND_H
#define HARNESS_WORKER_COMMAND_H

#include "harness/model/problem.h"

// Whether the line has this placeholder: "cases" for {cases}.
bool command_mentions(const char *line, const char *name);

// One case's, in a folder of their own. The command writes the last two.
typedef struct CaseFiles {
    char *folder, *input, *queries, *answer, *times; // no queries where the input implies them
    Workload *written;                               // a large input is not written again for more queries
} CaseFiles;

// Reuses files that are not all zero.
bool case_files_write(CaseFiles *files, const Workload *workload, GError **error);
bool case_files_untouched(const CaseFiles *files);
void case_files_clear(CaseFiles *files);

// Each is NAN if the command has not written it.
bool case_files_read_times(const CaseFiles *files, double *preparation, double *queries, GError **error);

// The line that runs these cases, for g_free. More than one needs {cases}.
char *command_line_for(const char *line, const CaseFiles *cases, size_t count, GError **error);

#endif
