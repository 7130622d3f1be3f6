// The flags that say what is asked of the answers.
#ifndef HARNESS_CLI_CRITERIA_H
#define HARNESS_CLI_CRITERIA_H

#include "harness/check/trial.h"
#include "harness/system/words.h"

typedef struct CriteriaFlags {
    char *against, *tolerance;
    gboolean strict;
} CriteriaFlags;

// Three items of a GOptionEntry array.
// clang-format off
#define CRITERIA_ENTRIES(flags)                                                                            \
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->against,                                            \
     "Judge by this contract or variant (default: its own contract)", "NAME"},                             \
    {"strict", 0, 0, G_OPTION_ARG_NONE, &(flags)->strict,                                                  \
     "Pass only identical answers, not ties or better ones", NULL},                                        \
    {"tolerance", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->tolerance,                                        \
     "Count errors up to E, in the problem's unit, as ties", "E"}
// clang-format on

// The criteria borrow from the flags.
static inline bool criteria_parse(const CriteriaFlags *flags, Criteria *criteria, GError **error) {
    *criteria = (Criteria){.against = flags->against, .strict = flags->strict};
    return word_to_number("--tolerance", flags->tolerance, 0, 1e300, &criteria->tolerance, error);
}

static inline void criteria_flags_clear(CriteriaFlags *flags) {
    g_free(flags->against);
    g_free(flags->tolerance);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CriteriaFlags, criteria_flags_clear)

#endif
