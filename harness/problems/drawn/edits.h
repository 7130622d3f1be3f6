// Small changes that may make choices simpler, for the shrinker to try one by one.
#ifndef HARNESS_PROBLEMS_DRAWN_EDITS_H
#define HARNESS_PROBLEMS_DRAWN_EDITS_H

#include "harness/problems/drawn/choices.h"

typedef enum EditKind {
    EDIT_CUT,         // removes `count` values from `first` on
    EDIT_FEWER,       // lowers a count by `count`, and cuts the like share out of the longer choices
    EDIT_SATURATE,    // the same, or a cut, with all bytes set to 0xff: a sum then overflows sooner
    EDIT_ZERO,        // zeroes `count` of the values that are not zero, from the `first` of those on
    EDIT_LOWER,       // moves value `first` towards zero by `count`, or rounds it to `count` digits; 0 makes it 1 or -1
    EDIT_LOWER_ALIKE, // the same, and every equal value with it
    EDIT_SHIFT,       // the same, and moves the next choice as far, as for the two ends of a range
    EDIT_DROP_TURNS,  // the caller's: drops `count` turns, from `first` on, of a loop that begins by drawing `choice`
    EDIT_READ_INPUT,  // the caller's: `choice` is one of a reader's reductions
} EditKind;

enum {
    EDITS_FINEST = 7,
    EDITS_FINEST_RANGES = 1 << EDITS_FINEST,
};

typedef struct ChoiceEdit {
    EditKind kind;
    unsigned fineness; // coarse edits are tried first
    guint set, choice;
    uint64_t first, count;
} ChoiceEdit;

// Adds the edit for ever shorter ranges of so many parts, down to a few hundred ranges.
void edits_add_ranges(GArray *edits, ChoiceEdit edit, size_t parts);

// The edits for sets of Choices, and those already in the array, in the order in which a Reduction wants them.
void edits_complete(GArray *edits, const GPtrArray *sets);

void edit_apply(const ChoiceEdit *edit, const GPtrArray *sets);

// The parts of a Reduction for the completed edits that are no finer than this.
size_t edits_count(const GArray *edits, unsigned fineness);
// One of those, if it is no coarser than `coarsest` and the range holds it alone.
const ChoiceEdit *edits_pick(const GArray *edits, unsigned coarsest, unsigned finest, size_t index, size_t count);

// Defines the Reductions `name` from two functions: const GArray *edits_of(const Workload *), and Workload
// *apply(const Workload *, const ChoiceEdit *). The shrinker comes to single parts of a short list first, and repeats
// them for as long as they help. So each band of fineness is a list that also counts the coarser edits.
#define DEFINE_EDIT_REDUCTIONS(name, edits_of, apply)                                \
    EDIT_BAND(name##_coarse, edits_of, apply, 0, 1)                                  \
    EDIT_BAND(name##_middle, edits_of, apply, 2, 3)                                  \
    EDIT_BAND(name##_fine, edits_of, apply, 4, EDITS_FINEST + 1)                     \
    static const Reduction name[] = {{count_##name##_coarse, apply_##name##_coarse}, \
                                     {count_##name##_middle, apply_##name##_middle}, \
                                     {count_##name##_fine, apply_##name##_fine},     \
                                     {NULL, NULL}}

#define EDIT_BAND(band, edits_of, apply, coarsest, finest)                                       \
    static size_t count_##band(const Workload *workload) {                                       \
        return edits_count(edits_of(workload), finest);                                          \
    }                                                                                            \
    static Workload *apply_##band(const Workload *workload, size_t first, size_t count) {        \
        const ChoiceEdit *edit = edits_pick(edits_of(workload), coarsest, finest, first, count); \
        return edit != NULL ? apply(workload, edit) : NULL;                                      \
    }

#endif
