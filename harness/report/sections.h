// The parts of the report, in their order. Each adds what the results can show, which may be nothing.
#ifndef HARNESS_REPORT_SECTIONS_H
#define HARNESS_REPORT_SECTIONS_H

#include "harness/report/wording.h"

// What a reader must know first: missing cases, an old format, trivial cases and warnings.
void add_notices(Document *document, const Survey *survey);
void add_failures(Document *document, const Survey *survey);
void add_champions(Document *document, const Survey *survey);
void add_headlines(Document *document, const Survey *survey);

typedef void ProblemSection(Document *document, const Survey *survey, const ProblemView *problem);
ProblemSection add_winners, add_answers, add_size_scaling, add_thread_scaling, add_costs, add_slowest_queries,
    add_exhibits, add_losses, add_measurements;

// The machines, the builds, and the command that repeats the run.
void add_provenance(Document *document, const Survey *survey);

// For a terminal: a case's times, and in a small run its other tables.
void add_console_case(Document *document, const Survey *survey, const CaseView *view);

// All of summary.md. A terminal has room for all that the gate found.
void add_summary(Document *document, const Survey *survey, bool on_terminal);

#endif
