// The process in which libFuzzer looks for cases that variants fail. It is started as
// isobench SEARCH_FLAG PROBLEM LIBRARY PLAN OPTION..., with libFuzzer preloaded, and ends at the first such case.
#ifndef HARNESS_CHECK_SEARCH_H
#define HARNESS_CHECK_SEARCH_H

#include "harness/model/problem.h"

#define SEARCH_FLAG "--search"

// The plan is a GVariant as text: the problem's flags, and the trials. A trial is the variant's library and name; the
// reference's, with no name if it cannot run here; whether to set aside what that dies on; whether other bytes
// differ; the verdicts that pass; and the tolerance.
#define SEARCH_TRIAL "(ssssbbud)"
#define SEARCH_PLAN "(a{ss}a" SEARCH_TRIAL ")"

// argv starts at PROBLEM.
int search_serve(const Problem *(*find)(const char *name, const char *library), int argc, char **argv);

#endif
