#include "harness/problems/drawn/edits.h"

#include <math.h>

enum {
    MOST_LOWERED_VALUES = 24,
    MOST_EDITED_SETS = 4,
};

static void add(GArray *edits, ChoiceEdit edit, EditKind kind, unsigned fineness, uint64_t first, uint64_t count) {
    const ChoiceEdit added = {kind, fineness, edit.set, edit.choice, first, count};
    g_array_append_val(edits, added);
}

void edits_add_ranges(GArray *edits, ChoiceEdit edit, size_t parts) {
    size_t length = parts;
    for (unsigned fineness = 0; fineness <= EDITS_FINEST; fineness++, length = (length + 1) / 2) {
        for (size_t first = 0; first < parts; first += length) {
            add(edits, edit, edit.kind, fineness, first, MIN(length, parts - first));
        }
        if (length <= 1) {
            return;
        }
    }
    // Trimming the ends by powers of two finds an exact length, where short ranges would be too many.
    for (length = 1; length < parts / 2; length *= 2) {
        add(edits, edit, edit.kind, 2, 0, length);
        add(edits, edit, edit.kind, 1, parts - length, length);
    }
}

static uint64_t magnitude(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static void add_lowerings(GArray *edits, ChoiceEdit edit, const Choice *choice, size_t index) {
    // Single values are sizes and modes, which decide how much else there is.
    const unsigned fineness = choice->values->len == 1 ? 1 : EDITS_FINEST + 1;
    const uint64_t size = choice->kind == CHOICE_REAL ? 0 : magnitude(choice_integer(choice, index));
    for (uint64_t step = 1; step != 0 && step < (choice->kind == CHOICE_REAL ? 16 : size); step *= 2) {
        if (choice->kind != CHOICE_REAL) {
            add(edits, edit, EDIT_LOWER_ALIKE, EDITS_FINEST + 1, index, step);
        }
        if (choice->kind == CHOICE_INTEGER && choice->values->len == 1) {
            add(edits, edit, EDIT_SHIFT, EDITS_FINEST + 1, index, step);
        }
        add(edits, edit, EDIT_LOWER, fineness, index, step);
    }
    add(edits, edit, EDIT_LOWER_ALIKE, EDITS_FINEST / 2, index, 0);
    add(edits, edit, EDIT_LOWER, fineness, index, 0);
}

static size_t longest_choice(const Choices *choices) {
    size_t longest = 0;
    for (guint i = 0; i < choices->len; i++) {
        longest = MAX(longest, ((const Choice *)choices->pdata[i])->values->len);
    }
    return longest;
}

// Where the turns of a loop draw different names, only the generator knows which values belong to one.
static bool begins_uneven_turns(const Choices *choices, guint index) {
    const Choice *choice = choices->pdata[index];
    bool uneven = false;
    for (guint later = index + 1; later < choices->len; later++) {
        uneven = uneven || ((const Choice *)choices->pdata[later])->values->len != choice->values->len;
    }
    return uneven && choice->kind == CHOICE_INTEGER && choice->values->len > 1;
}

static void add_edits_of(GArray *edits, ChoiceEdit edit, const Choices *choices) {
    const Choice *choice = choices->pdata[edit.choice];
    const size_t count = choice->values->len;
    const int64_t lone = count == 1 && choice->kind == CHOICE_INTEGER ? choice_integer(choice, 0) : 0;
    const bool is_count = lone > 1 && (size_t)lone <= longest_choice(choices);
    const size_t parts = is_count ? (size_t)lone : choice->kind == CHOICE_RECT ? count / 4 : count;
    if (is_count || count > 1 || choice->kind == CHOICE_BYTE) {
        edit.kind = is_count ? EDIT_FEWER : EDIT_CUT;
        edits_add_ranges(edits, edit, parts);
    }
    if (edit.set > 0 && begins_uneven_turns(choices, edit.choice)) {
        edit.kind = EDIT_DROP_TURNS;
        edits_add_ranges(edits, edit, count - 1); // a lower count drops the last
    }
    for (size_t cut = parts / 2; cut > 0 && parts > 64 && (is_count || choice->kind == CHOICE_BYTE); cut /= 8) {
        add(edits, edit, EDIT_SATURATE, 2, parts - cut, cut);
    }
    size_t not_zero = 0;
    for (size_t i = 0; i < count; i++) {
        if (!choice_is_zero(choice, i) && not_zero++ < MOST_LOWERED_VALUES) {
            add_lowerings(edits, edit, choice, i);
        }
    }
    edit.kind = EDIT_ZERO;
    edits_add_ranges(edits, edit, not_zero);
}

static int finer_first(const void *first, const void *second) {
    return (int)((const ChoiceEdit *)second)->fineness - (int)((const ChoiceEdit *)first)->fineness;
}

// The shrinker goes from the back.
void edits_complete(GArray *edits, const GPtrArray *sets) {
    for (guint set = MIN(sets->len, MOST_EDITED_SETS); set-- > 0;) {
        const Choices *choices = sets->pdata[set];
        for (guint choice = choices->len; choice-- > 0;) {
            add_edits_of(edits, (ChoiceEdit){.set = set, .choice = choice}, choices);
        }
    }
    g_array_sort(edits, finer_first);
}

// The first part stands for no edit. The shrinker comes to it alone as the remainder of longer ranges, and would
// repeat the smallest step for as long as that helps.
size_t edits_count(const GArray *edits, unsigned fineness) {
    size_t finer = 0;
    for (size_t left = edits->len; left > 0;) {
        const bool goes_right = g_array_index(edits, ChoiceEdit, finer + left / 2).fineness > fineness;
        finer += goes_right ? left / 2 + 1 : 0;
        left = goes_right ? left - left / 2 - 1 : left / 2;
    }
    return 1 + edits->len - finer;
}

const ChoiceEdit *edits_pick(const GArray *edits, unsigned coarsest, unsigned finest, size_t index, size_t count) {
    if (count > 1 || index == 0) {
        return NULL;
    }
    const ChoiceEdit *edit = &g_array_index(edits, ChoiceEdit, edits->len + index - edits_count(edits, finest));
    return edit->fineness >= coarsest ? edit : NULL;
}

static void cut(Choice *choice, size_t values_a_part, const ChoiceEdit *edit) {
    g_array_remove_range(choice->values, (guint)(edit->first * values_a_part), (guint)(edit->count * values_a_part));
}

static void shorten(const ChoiceEdit *edit, const Choices *choices) {
    Choice *edited = choices->pdata[edit->choice];
    const bool is_count = edited->kind == CHOICE_INTEGER && edited->values->len == 1;
    const size_t parts = is_count ? (size_t)choice_integer(edited, 0) : 0;
    for (guint i = 0; i < choices->len; i++) {
        Choice *choice = choices->pdata[i];
        if (is_count && i > edit->choice) {
            cut(choice, choice->values->len / parts, edit);
        }
        if (edit->kind == EDIT_SATURATE && choice->kind == CHOICE_BYTE && choice->values->len > 0) {
            memset(choice->values->data, 0xff, choice->values->len);
        }
    }
    if (is_count) {
        choice_set_integer(edited, 0, (int64_t)(parts - edit->count));
    } else {
        cut(edited, edited->kind == CHOICE_RECT ? 4 : 1, edit);
    }
}

static void zero(const ChoiceEdit *edit, Choice *choice) {
    size_t rank = 0;
    for (guint i = 0; i < choice->values->len && rank < edit->first + edit->count; i++) {
        if (!choice_is_zero(choice, i) && rank++ >= edit->first) {
            choice_set_integer(choice, i, 0); // a real's zero has the same bits
        }
    }
}

static void lower(Choice *choice, size_t index, uint64_t step) {
    if (choice->kind == CHOICE_REAL) {
        char format[16];
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_snprintf(format, sizeof format, "%%.%dg", (int)step);
        double *value = choice_real(choice, index);
        *value = step == 0 ? copysign(1, *value)
                           : g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, *value), NULL);
        return;
    }
    const int64_t value = choice_integer(choice, index);
    choice_set_integer(choice, index,
                       step == 0   ? (value < 0 ? -1 : 1)
                       : value < 0 ? value + (int64_t)step
                                   : value - (int64_t)step);
}

static void lower_alike(const ChoiceEdit *edit, const GPtrArray *sets, const Choice *edited) {
    const int64_t bits = choice_integer(edited, edit->first);
    for (guint set = 0; set < sets->len; set++) {
        const Choices *choices = sets->pdata[set];
        for (guint i = 0; i < choices->len; i++) {
            Choice *choice = choices->pdata[i];
            for (guint index = 0; choice->kind == edited->kind && index < choice->values->len; index++) {
                if (choice_integer(choice, index) == bits) {
                    lower(choice, index, edit->count);
                }
            }
        }
    }
}

void edit_apply(const ChoiceEdit *edit, const GPtrArray *sets) {
    const Choices *choices = sets->pdata[edit->set];
    Choice *choice = choices->pdata[edit->choice];
    if (edit->kind == EDIT_ZERO) {
        zero(edit, choice);
    } else if (edit->kind == EDIT_LOWER) {
        lower(choice, edit->first, edit->count);
    } else if (edit->kind == EDIT_SHIFT) {
        Choice *next = choices->pdata[MIN(edit->choice + 1, choices->len - 1)];
        const uint64_t shift = choice_integer(choice, 0) < 0 ? edit->count : -edit->count;
        lower(choice, 0, edit->count);
        if (next != choice && next->kind == CHOICE_INTEGER && next->values->len == 1) {
            choice_set_integer(next, 0, (int64_t)((uint64_t)choice_integer(next, 0) + shift));
        }
    } else if (edit->kind == EDIT_LOWER_ALIKE) {
        lower_alike(edit, sets, choice);
    } else {
        shorten(edit, choices);
    }
}
