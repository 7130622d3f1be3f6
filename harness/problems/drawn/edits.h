// Small changes that may make choices simpler, for the shrinker to try one by one.
#ifndef HARNESS_PROBLEMS_DRAWN_EDITS_H
#define HARNESS_PROBLEMS_DRAWN_EDITS_H

#include "harness/problems/drawn/choices.h"

typedef enum EditKind {
    EDIT_CUT,         // removes `count` values from `first` on
    EDIT_FEWER,       // lowers a count by `count`, and cuts the like share out of the longer choices
    EDIT_SATURATE,    // the same, or a cut, with all bytes set to 0xff: a sum then overflows sooner
    EDIT_ZERO,        // zeroes `count` of the values that are not zero, from the `first` of those on
    EDIT_LOWER,       // moves value `first` towards zero by `count`, or rounds it to `count` digits; 0 makes it 1
    EDIT_LOWER_ALIKE, // the same, and every equal value with it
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

#endif
