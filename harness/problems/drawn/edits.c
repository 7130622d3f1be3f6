// Edits work on a list of all the choices of a record, in which each set is closed by a CHOICE_END.
#include "datasets/common/number.h"
#include "harness/problems/drawn/choices.h"

enum {
    FINEST = 7, // ranges are halved so many times
    MOST_LOWERED_VALUES = 24,
    MOST_EDITED_SETS = 4,
    MOST_READABLE_REALS = 80,
};

typedef enum EditKind {
    EDIT_CUT,         // removes `count` values from `first` on; or lowers a count, and cuts the like share of the rest
    EDIT_SATURATE,    // the same, with all bytes set to 0xff: a sum then overflows sooner
    EDIT_ZERO,        // zeroes `count` of the values that are not zero, from the `first` of those on
    EDIT_LOWER,       // moves value `first` towards zero by `count`, or rounds it to `count` digits; 0 makes it 1 or -1
    EDIT_LOWER_ALIKE, // the same, and every equal value with it
    EDIT_SHIFT,       // the same, and moves the next choice as far, as for the two ends of a range
    EDIT_DROP_TURNS,  // of a loop that begins by drawing the choice
} EditKind;

typedef struct Edit {
    EditKind kind;
    unsigned fineness; // coarse edits are tried first
    uint64_t first, count;
    size_t set, set_start, choice; // the last two are places in the list
} Edit;

static GArray *list_choices(const GByteArray *record) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Choice));
    for (iso_bytes rest = bytes_of_array(record); rest.size > 0;) {
        Choice choice;
        choice_take(&rest, &choice);
        g_array_append_val(list, choice);
    }
    return list;
}

static bool is_lone_integer(const Choice *choice) {
    return choice->kind == CHOICE_INTEGER && choice->count == 1;
}

// ---- Which edits there are

static void add(GArray *edits, Edit at, EditKind kind, unsigned fineness, uint64_t first, uint64_t count) {
    g_array_append_vals(edits, &(Edit){kind, fineness, first, count, at.set, at.set_start, at.choice}, 1);
}

// For ever shorter ranges of so many parts, down to a few hundred ranges.
static void add_ranges(GArray *edits, Edit at, EditKind kind, size_t parts) {
    size_t length = parts;
    for (unsigned fineness = 0; fineness <= FINEST; fineness++, length = (length + 1) / 2) {
        for (size_t first = 0; first < parts; first += length) {
            add(edits, at, kind, fineness, first, MIN(length, parts - first));
        }
        if (length <= 1) {
            break;
        }
    }
    // Trimming the ends by powers of two drops whole words, and finds an exact length where short ranges are too many.
    for (length = parts > 1 << FINEST ? 1 : 4; length < parts / 2; length *= 2) {
        add(edits, at, kind, 2, 0, length);
        add(edits, at, kind, 1, parts - length, length);
    }
}

static void add_lowerings(GArray *edits, Edit at, const Choice *choice, size_t index) {
    // Single values are sizes and modes, which decide how much else there is.
    const unsigned fineness = choice->count == 1 ? 1 : FINEST + 1;
    const int64_t value = choice_integer(choice, index);
    const uint64_t end = choice->kind == CHOICE_REAL ? 16 : value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (uint64_t step = 1; step != 0 && step < end; step *= 2) {
        if (choice->kind != CHOICE_REAL) {
            add(edits, at, EDIT_LOWER_ALIKE, FINEST + 1, index, step);
        }
        if (is_lone_integer(choice)) {
            add(edits, at, EDIT_SHIFT, FINEST + 1, index, step);
        }
        add(edits, at, EDIT_LOWER, fineness, index, step);
    }
    add(edits, at, EDIT_LOWER_ALIKE, FINEST / 2, index, 0);
    add(edits, at, EDIT_LOWER, fineness, index, 0);
}

static void add_edits_of(GArray *edits, Edit at, const Choice *choices) {
    const Choice *choice = &choices[at.choice];
    size_t longest = 0;
    bool uneven = false;
    for (const Choice *other = &choices[at.set_start]; other->kind != CHOICE_END; other++) {
        longest = MAX(longest, other->count);
        uneven = uneven || (other > choice && other->count != choice->count);
    }
    const int64_t lone = is_lone_integer(choice) ? choice_integer(choice, 0) : 0;
    const bool is_count = lone > 1 && (size_t)lone <= longest;
    const size_t parts = is_count ? (size_t)lone : choice->kind == CHOICE_RECT ? choice->count / 4 : choice->count;
    if (is_count || choice->count > 1 || choice->kind == CHOICE_BYTE) {
        add_ranges(edits, at, EDIT_CUT, parts);
    }
    // Where the turns of a loop draw different names, only the generator knows which values belong to one.
    if (at.set > 0 && uneven && choice->kind == CHOICE_INTEGER && choice->count > 1) {
        add_ranges(edits, at, EDIT_DROP_TURNS, choice->count - 1); // a lower count drops the last
    }
    for (size_t cut = parts / 2; cut > 0 && parts > 64 && (is_count || choice->kind == CHOICE_BYTE); cut /= 8) {
        add(edits, at, EDIT_SATURATE, 2, parts - cut, cut);
    }
    size_t not_zero = 0;
    for (size_t i = 0; i < choice->count; i++) {
        if (choice_integer(choice, i) != 0 && not_zero++ < MOST_LOWERED_VALUES) {
            add_lowerings(edits, at, choice, i);
        }
    }
    add_ranges(edits, at, EDIT_ZERO, not_zero);
}

// The shrinker goes from the back, so what should be tried first comes last.
static int compare_edits(const void *a, const void *b) {
    const Edit *first = a;
    const Edit *second = b;
    return first->fineness != second->fineness ? (int)second->fineness - (int)first->fineness
                                               : (int)second->choice - (int)first->choice;
}

// The shrinker asks about one workload many times over. Holding on to it keeps its address from being used again.
static const GArray *edits_of(const Workload *workload, Recorder *recorder) {
    static Workload *last;
    static GArray *edits;
    const Array *queries = &workload->queries;
    if (last != NULL && last->input == workload->input && last->queries.count == queries->count &&
        memcmp(last->queries.items, queries->items, queries->count * queries->item_size) == 0) {
        return edits;
    }
    workload_free(last);
    last = workload_copy(workload);
    edits = edits != NULL ? g_array_set_size(edits, 0) : g_array_new(FALSE, FALSE, sizeof(Edit));
    g_autoptr(GByteArray) record = g_byte_array_new();
    recorder(workload, record);
    g_autoptr(GArray) list = list_choices(record);
    const Choice *choices = &g_array_index(list, Choice, 0);
    for (Edit at = {.set = 0}; at.choice < list->len && at.set < MOST_EDITED_SETS; at.choice++) {
        if (choices[at.choice].kind != CHOICE_END) {
            add_edits_of(edits, at, choices);
        } else {
            at.set++;
            at.set_start = at.choice + 1;
        }
    }
    g_array_sort(edits, compare_edits);
    return edits;
}

// The shrinker comes to single parts of a short list first, and repeats them for as long as they help. So each band of
// fineness is a list that also counts the coarser edits. Its first part stands for no edit: the shrinker comes to that
// alone as the remainder of longer ranges, and would repeat the smallest step.
static const unsigned band_starts[EDIT_BANDS + 1] = {0, 2, 4, FINEST + 2};

size_t edits_count(const Workload *workload, Recorder *recorder, unsigned band) {
    const GArray *edits = edits_of(workload, recorder);
    size_t finer = 0;
    for (size_t left = edits->len; left > 0;) {
        const bool goes_right = g_array_index(edits, Edit, finer + left / 2).fineness >= band_starts[band + 1];
        finer += goes_right ? left / 2 + 1 : 0;
        left = goes_right ? left - left / 2 - 1 : left / 2;
    }
    return 1 + edits->len - finer;
}

// ---- What they do

static void cut(Choice *choice, size_t values_a_part, const Edit *edit) {
    const size_t size = choice_value_size(choice->kind);
    choice->count -= edit->count * values_a_part;
    uint8_t *gap = choice->values + edit->first * values_a_part * size;
    memmove(gap, gap + edit->count * values_a_part * size, (choice->count - edit->first * values_a_part) * size);
}

static void shorten(const Edit *edit, Choice *choices) {
    Choice *edited = &choices[edit->choice];
    const size_t parts = is_lone_integer(edited) ? (size_t)choice_integer(edited, 0) : 0;
    for (Choice *choice = &choices[edit->set_start]; choice->kind != CHOICE_END; choice++) {
        if (parts > 0 && choice > edited) {
            cut(choice, choice->count / parts, edit);
        }
        if (edit->kind == EDIT_SATURATE && choice->kind == CHOICE_BYTE) {
            memset(choice->values, 0xff, choice->count);
        }
    }
    if (parts > 0) {
        choice_set_integer(edited, 0, (int64_t)(parts - edit->count));
    } else {
        cut(edited, edited->kind == CHOICE_RECT ? 4 : 1, edit);
    }
}

static void zero(const Edit *edit, const Choice *choice) {
    for (size_t i = 0, rank = 0; i < choice->count && rank < edit->first + edit->count; i++) {
        if (choice_integer(choice, i) != 0 && rank++ >= edit->first) {
            choice_set_integer(choice, i, 0); // a real's zero has the same bits
        }
    }
}

static void lower(const Choice *choice, size_t index, uint64_t step) {
    int64_t value = choice_integer(choice, index);
    if (choice->kind == CHOICE_REAL) {
        char format[16];
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_snprintf(format, sizeof format, "%%.%dg", (int)step);
        g_ascii_formatd(digits, sizeof digits, format, choice_real(choice, index));
        const double real = step == 0 ? copysign(1, choice_real(choice, index)) : g_ascii_strtod(digits, NULL);
        memcpy(&value, &real, sizeof value);
    } else {
        value = step == 0 ? (value < 0 ? -1 : 1) : value < 0 ? value + (int64_t)step : value - (int64_t)step;
    }
    choice_set_integer(choice, index, value);
}

static void lower_alike(const Edit *edit, const Choice *choices, size_t count) {
    const int64_t bits = choice_integer(&choices[edit->choice], edit->first);
    for (const Choice *choice = choices; choice < choices + count; choice++) {
        for (size_t index = 0; choice->kind == choices[edit->choice].kind && index < choice->count; index++) {
            if (choice_integer(choice, index) == bits) {
                lower(choice, index, edit->count);
            }
        }
    }
}

static void apply(const Edit *edit, Choice *choices, size_t count, Turns *dropped) {
    const Choice *choice = &choices[edit->choice];
    if (edit->kind == EDIT_SHIFT && is_lone_integer(choice + 1)) {
        const uint64_t shift = choice_integer(choice, 0) < 0 ? edit->count : -edit->count;
        choice_set_integer(choice + 1, 0, (int64_t)((uint64_t)choice_integer(choice + 1, 0) + shift));
    }
    if (edit->kind == EDIT_LOWER || edit->kind == EDIT_SHIFT) {
        lower(choice, edit->first, edit->count);
    } else if (edit->kind == EDIT_LOWER_ALIKE) {
        lower_alike(edit, choices, count);
    } else if (edit->kind == EDIT_ZERO) {
        zero(edit, choice);
    } else if (edit->kind == EDIT_DROP_TURNS) {
        *dropped = (Turns){.query = edit->set - 1, edit->first, edit->count};
        memcpy(dropped->name, choice->name, choice->name_length);
    } else {
        shorten(edit, choices);
    }
}

GByteArray *edits_apply(const Workload *workload, Recorder *recorder, unsigned band, size_t first, size_t count,
                        Turns *dropped) {
    if (count > 1 || first == 0) {
        return NULL;
    }
    const GArray *edits = edits_of(workload, recorder);
    const Edit *edit = &g_array_index(edits, Edit, edits->len + first - edits_count(workload, recorder, band));
    if (edit->fineness < band_starts[band]) {
        return NULL;
    }
    g_autoptr(GByteArray) record = g_byte_array_new();
    recorder(workload, record);
    g_autoptr(GArray) list = list_choices(record);
    apply(edit, &g_array_index(list, Choice, 0), list->len, dropped);
    GByteArray *edited = g_byte_array_sized_new(record->len);
    FOR_VALUES (Choice, choice, list) {
        choice_pack(*choice, edited);
    }
    return edited;
}

// ---- Whether they have helped

// In the order of importance.
enum {
    WEIGHT_VALUES,
    WEIGHT_NOT_ZERO,
    WEIGHT_DIGITS, // of reals
    WEIGHT_MAGNITUDE,
    WEIGHT_PLACE, // what matters should come early, where it survives a lower count
    WEIGHTS,
};

static void weigh(const Workload *workload, Recorder *recorder, long double weights[WEIGHTS]) {
    g_autoptr(GByteArray) record = g_byte_array_new();
    recorder(workload, record);
    for (iso_bytes rest = bytes_of_array(record); rest.size > 0;) {
        Choice choice;
        choice_take(&rest, &choice);
        weights[WEIGHT_VALUES] += choice.count;
        for (size_t i = 0; i < choice.count; i++) {
            const int64_t value = choice_integer(&choice, i);
            if (value == 0) {
                continue;
            }
            weights[WEIGHT_NOT_ZERO]++;
            weights[WEIGHT_PLACE] += i;
            if (choice.kind != CHOICE_REAL) {
                weights[WEIGHT_MAGNITUDE] += fabsl((long double)value) + (value < 0 ? 0.5L : 0);
            } else if (choice.count <= MOST_READABLE_REALS) {
                weights[WEIGHT_DIGITS] += (long double)strlen(format_double(choice_real(&choice, i)).text);
                weights[WEIGHT_MAGNITUDE] += ceil(fmin(fabs(choice_real(&choice, i)), G_MAXDOUBLE));
            }
        }
    }
}

bool is_simpler(const Workload *first, const Workload *second, Recorder *recorder) {
    long double weights[2][WEIGHTS] = {{0}};
    weigh(first, recorder, weights[0]);
    weigh(second, recorder, weights[1]);
    size_t first_unequal = 0;
    while (first_unequal + 1 < WEIGHTS && weights[0][first_unequal] == weights[1][first_unequal]) {
        first_unequal++;
    }
    return weights[0][first_unequal] < weights[1][first_unequal];
}
