// Any function from bytes to bytes. What is not here is a problem's default.
#include "harness/problems/drawn/edits.h"
#include "harness/problems/drawn/elements.h"
#include "harness/problems/drawn/values.h"
#include "harness/problems/inputs/bytes.h"

enum {
    LARGEST_CASE = 300000, // past where 16 bits, and the sums of a checksum, overflow
    MOST_MUTATIONS = 4,
    LONGEST_PATCH = 64,
};

static const iso_bytes *bytes_of(const Workload *workload) {
    return workload->input;
}

static Workload *adversarial(const Problem *problem, Random *random, uint32_t number) {
    const int64_t largest = number == 0 ? 0 : random_case_size(random, number, LARGEST_CASE);
    const size_t size = (size_t)(largest < 100 ? largest : random_integer(random, HABIT_MIXED, largest / 4, largest));
    Workload *workload = bytes_workload_new(problem, NULL, size);
    if (workload != NULL) {
        random_hard_bytes(random, (uint8_t *)bytes_of(workload)->data, size);
    }
    return workload;
}

// Headers are at the start and checksums at the end, and a place near either is likelier than another.
static void mutate_once(GArray *bytes, Random *random) {
    const guint at = (guint)random_integer(random, HABIT_MIXED, 0, bytes->len);
    const guint rest = bytes->len - at;
    const guint length = (guint)random_integer(random, HABIT_MIXED, 1, LONGEST_PATCH);
    uint8_t patch[LONGEST_PATCH];
    random_hard_bytes(random, patch, length);
    const uint32_t kind = rest > 0 ? random_below(random, 8) : 0;
    if (kind == 0) {
        g_array_insert_vals(bytes, at, patch, length);
    } else if (kind == 1) {
        g_array_set_size(bytes, at);
    } else if (kind == 2) {
        g_array_remove_range(bytes, at, MIN(length, rest));
    } else if (kind == 3) {
        memcpy(patch, bytes->data + at, MIN(length, rest));
        g_array_insert_vals(bytes, random_below(random, bytes->len), patch, MIN(length, rest));
    } else if (kind < 6) {
        memcpy(bytes->data + at, patch, kind == 4 ? 1 : MIN(length, rest));
    } else {
        g_array_index(bytes, uint8_t, at) ^= (uint8_t)(1U << random_below(random, 8));
    }
}

static Workload *mutate(const Workload *given, Random *random) {
    const iso_bytes *input = bytes_of(given);
    g_autoptr(GArray) bytes =
        g_array_append_vals(g_array_new(TRUE, FALSE, 1), input->data, (guint)MIN(input->size, INT32_MAX));
    for (int32_t left = random_chance(random, 0.6) ? 1 : random_between(random, 2, MOST_MUTATIONS); left > 0; left--) {
        mutate_once(bytes, random);
    }
    return bytes_workload_new(given->problem, bytes->data, bytes->len);
}

static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    return bytes_workload_new(problem, bytes, size);
}

// ---- The bytes shrink as drawn ones do.

static GPtrArray *sets_of(const Workload *workload) {
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Choices *choices = choices_new();
    g_array_append_vals(choices_add(choices, "input", CHOICE_BYTE)->values, bytes_of(workload)->data,
                        (guint)bytes_of(workload)->size);
    g_ptr_array_add(sets, choices);
    return sets;
}

// The shrinker asks about one workload many times over. Holding on to it keeps its address from being used again.
static const GArray *edits_of(const Workload *workload) {
    static Workload *last;
    static GArray *edits;
    if (last == NULL || last->input != workload->input) {
        workload_free(last);
        last = workload_slice(workload, 0, 0);
        edits = edits != NULL ? g_array_set_size(edits, 0) : g_array_new(FALSE, FALSE, sizeof(ChoiceEdit));
        g_autoptr(GPtrArray) sets = sets_of(workload);
        edits_complete(edits, sets);
    }
    return edits;
}

static Workload *apply_edit(const Workload *workload, const ChoiceEdit *edit) {
    g_autoptr(GPtrArray) sets = sets_of(workload);
    edit_apply(edit, sets);
    const GArray *bytes = ((const Choice *)((const Choices *)sets->pdata[0])->pdata[0])->values;
    g_autoptr(GPtrArray) before = bytes->len == bytes_of(workload)->size ? sets_of(workload) : NULL;
    return before == NULL || choices_are_simpler(sets, before)
               ? bytes_workload_new(workload->problem, bytes->data, bytes->len)
               : NULL;
}

DEFINE_EDIT_REDUCTIONS(function_reductions, edits_of, apply_edit);

static char *sketch(const Comparison *comparison) {
    GString *text = g_string_new(NULL);
    elements_sketch_input(bytes_of(comparison->workload), text);
    elements_sketch(ISO_BYTES, comparison, text);
    return g_string_free(text, FALSE);
}

#define NOISE(size, efforts)                                                                \
    {                                                                                       \
        "noise-" #size, "noise", (efforts) | EFFORT_FULL, 1, false, NULL, &(const size_t) { \
            size                                                                            \
        }                                                                                   \
    }

static const SuiteInput suite[] = {
    NOISE(16, EFFORT_NORMAL),
    NOISE(256, EFFORT_NORMAL),
    NOISE(4096, EFFORT_NORMAL | EFFORT_QUICK),
    NOISE(65536, EFFORT_NORMAL),
    NOISE(1048576, EFFORT_NORMAL),
    NOISE(16777216, 0),
    {0},
};

const Problem function_problem = {
    .name = "function",
    .summary = "any function from bytes to bytes, which --plugin or --command brings",
    .kind = &bytes_kind,
    .sets_aside = true,
    .adversarial = adversarial,
    .mutate = mutate,
    .from_bytes = from_bytes,
    .reductions = function_reductions,
    .sketch = sketch,
    .suite = suite,
};
